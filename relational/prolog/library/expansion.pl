% term_expansion/2 and goal_expansion/2: a program's say in what its terms mean as they are loaded.

:- declare(expand_term/2, [system]).
expand_term(Term, Expanded) :-
    (   var(Term) -> Expanded = Term
    ;   expanded_(Term, Terms),
        (   Term = (_ --> _), Terms = [(Head :- _)], new_non_terminal_(Head, Indicator)
        ->  Expanded = [(:- non_terminal(Indicator))|Terms]
        ;   Terms = [Only], \+ is_list(Term) -> Expanded = Only
        ;   Expanded = Terms
        )
    ).

new_non_terminal_(Head, Module:Name/Arity) :-
    prolog_load_context(module, Source),
    strip_module(Source:Head, Module, Plain),
    \+ predicate_property(Module:Plain, non_terminal),
    functor(Plain, Name, Arity).

% The hooks of the module being loaded, and of those that it inherits from, each have one go.
expanded_(Term, Terms) :-
    prolog_load_context(module, Source),
    findall(Module, default_module(Source, Module), Modules),
    foldl(library:expand_in_, Modules, [Term], Rewritten),
    maplist(library:expand_clause_, Rewritten, Terms).

:- declare(default_module/2, [system]).
default_module(Module, Module).
default_module(Module, Ancestor) :- import_module(Module, Parent), default_module(Parent, Ancestor).

expand_in_(_, [], []).
expand_in_(Module, [Term|Terms], All) :-
    ( hook_(Module, term_expansion, Term, New) -> true ; New = Term ),
    ( is_list(New) -> append(New, Rest, All) ; All = [New|Rest] ),
    expand_in_(Module, Terms, Rest).

hook_(Module, Name, Term, New) :-
    member(Args, [[Term, _, New, _], [Term, New]]),
    Hook =.. [Name|Args],
    predicate_property(Module:Hook, defined),
    \+ ( predicate_property(Module:Hook, imported_from(Home)),
         ( Home == user ; default_module(Module, Home) ) ),
    call(Module:Hook).

expand_clause_(Term, Clause) :-
    ( dcg_translate_rule(Term, Plain) -> true ; Plain = Term ),
    (   nonvar(Plain), goals_of_(Plain, Goals, Clause, New)
    ->  maplist(library:expand_goal, Goals, New)
    ;   Clause = Plain
    ).

goals_of_((Head :- Body), [Body], (Head :- New), [New]).
goals_of_((Head, Guard => Body), [Guard, Body], (Head, Test => New), [Test, New]).
goals_of_((Head => Body), [Body], (Head => New), [New]).
goals_of_((:- Body), [Body], (:- New), [New]).
goals_of_((?- Body), [Body], (?- New), [New]).

:- declare(expand_goal/2, [system]).
expand_goal(Goal, New) :-
    prolog_load_context(module, Module),
    expand_goal_(Module, [], Goal, New).

% Done holds the goals that this one came from, which are not expanded again.
expand_goal_(Module, Done, Goal, New) :-
    (   \+ callable(Goal) -> New = Goal
    ;   \+ ( member(Earlier, Done), Earlier == Goal ),
        default_module(Module, Owner),
        hook_(Owner, goal_expansion, Goal, Next)
    ->  expand_goal_(Module, [Goal|Done], Next, New)
    ;   Goal = (Left ; Right), \+ is_condition_(Left)
    ->  expand_goal_(Module, Done, Left, First),
        expand_goal_(Module, Done, Right, Second),
        % A branch that has become an if-then must not take the other for its else.
        ( is_condition_(First) -> New = (First, true ; Second) ; New = (First ; Second) )
    ;   Goal = Other:Inner, atom(Other)
    ->  expand_goal_(Other, Done, Inner, Result), New = Other:Result
    ;   Goal \= _:_, predicate_property(Module:Goal, meta_predicate(Head))
    ->  Goal =.. [Name|Args],
        Head =.. [_|Modes],
        maplist(library:expand_argument_(Module, Done), Modes, Args, Results),
        New =.. [Name|Results]
    ;   New = Goal
    ).

is_condition_(Goal) :- nonvar(Goal), ( Goal = (_ -> _) ; Goal = (_ *-> _) ).

expand_argument_(Module, Done, Mode, Arg, New) :-
    (   \+ callable(Arg) -> New = Arg
    ;   Mode == (^), Arg = Variables^Goal
    ->  expand_argument_(Module, Done, Mode, Goal, Result), New = Variables^Result
    ;   ( Mode == 0 ; Mode == (^) ) -> expand_goal_(Module, Done, Arg, New)
    ;   integer(Mode), Arg \= _:_ -> expand_closure_(Module, Done, Mode, Arg, New)
    ;   New = Arg
    ).

expand_closure_(Module, Done, Count, Closure, New) :-
    length(Extra, Count),
    Closure =.. Parts,
    append(Parts, Extra, All),
    Goal =.. All,
    expand_goal_(Module, Done, Goal, Result),
    ( Result == Goal -> New = Closure ; term_variables(Closure, Free), New = {Free}/Extra>>Result ).
