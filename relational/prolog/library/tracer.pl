% The top level's tracer: an interpreter that shows the ports of Byrd's box model.
% A cut succeeds, and on backtracking throws a ball that ends its clause's predicate.

% It shows only the predicates whose names are in Spied, or all if that is empty.
'$traced'(Goal, Spied) :- b_setval('$spied', Spied), opaque_(Goal, 0).

opaque_(Goal, Depth) :- catch(library:traced_(Goal, Depth), '$cut', fail).

traced_(Goal, _) :- var(Goal), !, call(Goal).
traced_(true, _) :- !.
traced_(!, _) :- !, ( true ; throw('$cut') ).
traced_((A, B), Depth) :- !, traced_(A, Depth), traced_(B, Depth).
traced_((Left ; Else), Depth) :- !,
    (   nonvar(Left), Left = (If -> Then)
    ->  ( opaque_(If, Depth) -> traced_(Then, Depth) ; traced_(Else, Depth) )
    ;   nonvar(Left), Left = (If *-> Then)
    ->  ( library:opaque_(If, Depth) *-> traced_(Then, Depth) ; traced_(Else, Depth) )
    ;   ( traced_(Left, Depth) ; traced_(Else, Depth) )
    ).
traced_('|'(Left, Right), Depth) :- !, traced_((Left ; Right), Depth).
traced_((If -> Then), Depth) :- !, ( opaque_(If, Depth) -> traced_(Then, Depth) ).
traced_((If *-> Then), Depth) :- !, opaque_(If, Depth), traced_(Then, Depth).
traced_(\+ Goal, Depth) :- !, \+ opaque_(Goal, Depth).
traced_(Goal, Depth) :-
    ( port_(call, Goal, Depth) ; port_(fail, Goal, Depth), fail ),
    entered_(Goal, Depth),
    ( port_(exit, Goal, Depth) ; port_(redo, Goal, Depth), fail ).

entered_(Goal, Depth) :-
    '$steps_into'(Goal), !,
    Deeper is Depth + 1,
    catch(library:resolved_(Goal, Deeper), '$cut', fail).
entered_(Goal, _) :- call(Goal).

resolved_(Goal, Depth) :- clause(Goal, Body), traced_(Body, Depth).

port_(_, Goal, _) :-
    b_getval('$spied', Spied), Spied \== [],
    functor(Goal, Name, _), \+ memberchk(Name, Spied), !.
port_(Port, Goal, Depth) :-
    Indent is 2 * min(Depth, 30),
    copy_term(Goal, Copy, _),
    numbervars(Copy, 0, _),
    format("~N~*c~w ~W~n",
           [Indent, 0' , Port, Copy, [quoted(true), numbervars(true), spacing(next_argument)]]).
