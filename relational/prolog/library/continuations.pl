% Delimited continuations. An interpreter runs the goal of reset/3, and keeps the goals that are
% still to run in a list, which is then the continuation. Each has its module and its cut's barrier.
% That of a cut in the goal of reset/3 or call/1 itself is direct(Barrier), and a shift loses it.

:- declare(reset(0, ?, -), [system]).
reset(Goal, Ball, Continuation) :-
    context_module(Module),
    '$choice'(Barrier),
    resume_([goal(Module, Goal, direct(Barrier))], Outcome),
    (   Outcome = shifted(Thrown, Rest)
    ->  ( Thrown = Ball -> Continuation = call_continuation(Rest) ; shift(Thrown) )
    ;   Continuation = 0
    ).

:- declare(shift/1, [system]).
shift(Ball) :- throw(error(existence_error(reset, Ball), context(shift/1, 'No matching reset/3 call'))).

:- declare(call_continuation/1, [system]).
call_continuation(Goals) :-
    '$choice'(Barrier),
    with_barrier_(Goals, Barrier, [], Own),
    resume_(Own, Outcome),
    ( Outcome = shifted(Ball, _) -> shift(Ball) ; true ).

with_barrier_([], _, Rest, Rest).
with_barrier_([goal(Module, Goal, Old)|Goals], Barrier, Rest, [goal(Module, Goal, New)|Own]) :-
    ( Old = direct(_) -> New = direct(lost) ; New = Barrier ),
    with_barrier_(Goals, Barrier, Rest, Own).

resume_([], done).
resume_([goal(Module, Goal, Barrier)|Rest], Outcome) :-
    must_be(callable, Goal),
    (   Goal = shift(Ball)
    ->  with_barrier_(Rest, none, [], Kept), Outcome = shifted(Ball, Kept)
    ;   Goal = reset(Inner, Wanted, Continuation)
    ->  '$choice'(Now),
        resume_([goal(Module, Inner, direct(Now))], Result),
        (   Result == done -> Continuation = 0, resume_(Rest, Outcome)
        ;   Result = shifted(Wanted, Left)
        ->  Continuation = call_continuation(Left), resume_(Rest, Outcome)
        ;   Result = shifted(Ball, Left),
            Again = goal(Module, reset(call_continuation(Left), Wanted, Continuation), none),
            with_barrier_([Again|Rest], none, [], Kept), Outcome = shifted(Ball, Kept)
        )
    ;   Goal = catch(Inner, Catcher, Recovery)
    ->  '$choice'(Now),
        catch(library:resume_([goal(Module, Inner, direct(Now))], Result), Catcher, Result = caught),
        (   Result = shifted(Ball, Left)
        ->  with_barrier_(Rest, none, [], Kept), append(Left, Kept, All), Outcome = shifted(Ball, All)
        ;   Result == caught -> resume_([goal(Module, call(Recovery), Now)|Rest], Outcome)
        ;   resume_(Rest, Outcome)
        )
    ;   Goal == !
    ->  cut_to_(Barrier), resume_(Rest, Outcome)
    ;   '$choice'(Now), step_(Goal, Module, Barrier, Now, Rest, Next), resume_(Next, Outcome)
    ).

cut_to_(direct(lost)) :- !,
    throw(error(permission_error(cut, continuation, !),
                context(shift/1, 'move the cut or the condition into a predicate'))).
cut_to_(direct(Barrier)) :- !, '$cut'(Barrier).
cut_to_(Barrier) :- '$cut'(Barrier).

% Now is the barrier of any cut that is local to the goal.
step_((A, B), M, Cut, _, Rest, [goal(M, A, Cut), goal(M, B, Cut)|Rest]) :- !.
step_((Left ; Else), M, Cut, Now, Rest, Next) :- nonvar(Left), Left = (If -> Then), !,
    ( Cut = direct(_) -> Own = direct(Now) ; Own = Now ),
    ( Next = [goal(M, call(If), Now), goal(M, !, Own), goal(M, Then, Cut)|Rest]
    ; Next = [goal(M, Else, Cut)|Rest]
    ).
step_((Left ; Else), M, Cut, _, Rest, [goal(M, Goal, Cut)|Rest]) :- nonvar(Left), Left = (If *-> Then), !,
    ( M:If *-> Goal = Then ; Goal = Else ).
step_((A ; B), M, Cut, _, Rest, [goal(M, Goal, Cut)|Rest]) :- !, ( Goal = A ; Goal = B ).
step_((If -> Then), M, Cut, Now, Rest, Next) :- !, step_((If -> Then ; fail), M, Cut, Now, Rest, Next).
step_(M:Goal, _, Cut, _, Rest, [goal(M, Goal, Cut)|Rest]) :- !.
step_(call_continuation(Goals), _, _, Now, Rest, Next) :- !, with_barrier_(Goals, Now, Rest, Next).
step_(call(Goal), M, _, Now, Rest, [goal(M, Goal, direct(Now))|Rest]) :- !.
step_(Goal, M, _, Now, Rest, [goal(M, Plain, Now)|Rest]) :- opened_(Goal, Plain), !.
step_(Goal, M, _, Now, Rest, [goal(Home, Body, Now)|Rest]) :- interpreted_(M, Goal, Home), !,
    clause(M:Goal, Body).
step_(Goal, M, _, _, Rest, Rest) :- M:Goal.

opened_(once(Goal), (call(Goal) -> true)).
opened_(ignore(Goal), (call(Goal) -> true ; true)).
opened_(phrase(Body, List), phrase(Body, List, [])).
opened_(phrase(Body, List, End), Goal) :-
    nonvar(Body), dcg_translate_rule((phrase --> Body), (phrase(List, End) :- Goal)).
opened_(Call, Goal) :- compound(Call), Call =.. [call, Closure|Extra], extended_(Closure, Extra, Goal).

extended_(Closure, Extra, Goal) :-
    (   \+ callable(Closure) -> fail
    ;   Closure = Module:Inner -> extended_(Inner, Extra, Plain), Goal = Module:Plain
    ;   Closure =.. Parts, append(Parts, Extra, All), Goal =.. All
    ).

% A shift inside any other goal, such as findall/3, finds no reset.
interpreted_(Module, Goal, Home) :-
    (   predicate_property(Module:Goal, interpreted)
    ->  \+ predicate_property(Module:Goal, tabled),
        (   predicate_property(Module:Goal, imported_from(Home))
        ->  \+ predicate_property(Module:Goal, meta_predicate(_))
        ;   Home = Module
        )
    ;   functor(Goal, Name, _), memberchk(Name, [maplist, foldl]), Home = Module
    ).

% An interpreter runs the goal, and keeps the greatest depth since its last answer in Reached.
:- declare(call_with_depth_limit(0, +, -), [system]).
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    context_module(Module),
    duplicate_term(reached(0), Reached),
    (   '$choice'(Before),
        deepen_call_(Goal, Module, 1, Limit-Reached),
        '$choice'(After),
        arg(1, Reached, Depth),
        nb_setarg(1, Reached, 0),
        ( Before == After -> ! ; true ),
        Result is max(Depth, 1)
    ;   arg(1, Reached, Depth), Depth > Limit, Result = depth_limit_exceeded
    ).

% A connective that is called takes a level, as the clause that SWI-Prolog makes of it does.
deepen_call_(Goal, M, Depth, Bound) :-
    must_be(callable, Goal),
    strip_module(Goal, _, Plain),
    (   memberchk(Plain, [(_, _), (_ ; _), (_ -> _), (_ *-> _), \+ _])
    ->  reach_(Depth, Bound), Inner is Depth + 1
    ;   Inner = Depth
    ),
    deepen_body_(Goal, M, Inner, Bound).

deepen_body_(Goal, M, Depth, Bound) :- '$choice'(Cut), deepen_(Goal, M, Cut, Depth, Bound).

deepen_(Goal, _, _, _, _) :- var(Goal), !, instantiation_error(Goal).
deepen_(true, _, _, _, _) :- !.
deepen_(!, _, Cut, _, _) :- !, '$cut'(Cut).
deepen_(M:Goal, _, Cut, D, B) :- !, deepen_(Goal, M, Cut, D, B).
deepen_((X, Y), M, Cut, D, B) :- !, deepen_(X, M, Cut, D, B), deepen_(Y, M, Cut, D, B).
deepen_((Left ; Else), M, Cut, D, B) :- !,
    (   nonvar(Left), Left = (If -> Then)
    ->  ( deepen_body_(If, M, D, B) -> Next = Then ; Next = Else )
    ;   nonvar(Left), Left = (If *-> Then)
    ->  ( deepen_body_(If, M, D, B) *-> Next = Then ; Next = Else )
    ;   ( Next = Left ; Next = Else )
    ),
    deepen_(Next, M, Cut, D, B).
deepen_((If -> Then), M, Cut, D, B) :- !, deepen_((If -> Then ; fail), M, Cut, D, B).
deepen_((If *-> Then), M, Cut, D, B) :- !, deepen_((If *-> Then ; fail), M, Cut, D, B).
deepen_(\+ Goal, M, _, D, B) :- !, \+ deepen_body_(Goal, M, D, B).
deepen_(X = Y, _, _, _, _) :- !, X = Y.
deepen_(Goal, M, _, D, B) :- opened_(Goal, Plain), !, deepen_call_(Plain, M, D, B).
deepen_(Goal, M, _, Depth, Bound) :-
    reach_(Depth, Bound),
    Inner is Depth + 1,
    (   interpreted_(M, Goal, Home)
    ->  '$choice'(Cut), clause(M:Goal, Body), deepen_(Body, Home, Cut, Inner, Bound)
    ;   predicate_property(M:Goal, meta_predicate(Head)), predicate_property(M:Goal, system)
    ->  Goal =.. [Name|Args], Head =.. [_|Modes],
        maplist(library:deepened_(M, Inner, Bound), Modes, Args, Limited),
        Call =.. [Name|Limited], M:Call
    ;   M:Goal
    ).

deepened_(M, Depth, Bound, Mode, Arg, Limited) :-
    (   Mode == (^), nonvar(Arg), Arg = Free^Goal
    ->  deepened_(M, Depth, Bound, Mode, Goal, Inner), Limited = Free^Inner
    ;   ( Mode == 0 ; Mode == (^) )
    ->  Limited = library:deepen_call_(Arg, M, Depth, Bound)
    ;   Limited = Arg
    ).

reach_(Depth, Limit-Reached) :-
    ( arg(1, Reached, Most), Depth > Most -> nb_setarg(1, Reached, Depth) ; true ),
    Depth =< Limit.
