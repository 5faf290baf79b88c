% term_expansion/2 and goal_expansion/2: a program's say in what its terms mean as they are loaded.

expand_term(Term, Expanded) :-
    (   var(Term) -> Expanded = Term
    ;   expanded_(Term, Terms),
        ( Terms = [Only], \+ is_list(Term) -> Expanded = Only ; Expanded = Terms )
    ).

% The hooks of the module being loaded, of user and of system each have one go at a term.
expanded_(Term, Terms) :-
    hook_modules_(Modules),
    foldl(library:expand_in_, Modules, [Term], Rewritten),
    maplist(library:expand_clause_, Rewritten, Terms).

hook_modules_(Modules) :-
    prolog_load_context(module, Source),
    list_to_set([Source, user, system], Modules).

expand_in_(_, [], []).
expand_in_(Module, [Term|Terms], All) :-
    ( hook_(Module, term_expansion, Term, New) -> true ; New = Term ),
    ( is_list(New) -> append(New, Rest, All) ; All = [New|Rest] ),
    expand_in_(Module, Terms, Rest).

hook_(Module, Name, Term, New) :-
    member(Args, [[Term, _, New, _], [Term, New]]),
    Hook =.. [Name|Args],
    predicate_property(Module:Hook, defined),
    \+ predicate_property(Module:Hook, imported_from(user)),
    call(Module:Hook).

expand_clause_(Term, Clause) :-
    dcg_translate_rule(Term, Plain),
    (   nonvar(Plain), body_of_(Plain, Body, Clause, New)
    ->  expand_goal(Body, New)
    ;   Clause = Plain
    ).

body_of_((Head :- Body), Body, (Head :- New), New).
body_of_((Head => Body), Body, (Head => New), New).
body_of_((:- Body), Body, (:- New), New).
body_of_((?- Body), Body, (?- New), New).

expand_goal(Goal, New) :-
    prolog_load_context(module, Module),
    expand_goal_(Module, [], Goal, New).

% Done holds the goals that this one came from, which are not expanded again.
expand_goal_(Module, Done, Goal, New) :-
    (   \+ callable(Goal) -> New = Goal
    ;   \+ ( member(Earlier, Done), Earlier == Goal ),
        list_to_set([Module, user, system], Modules),
        member(Owner, Modules),
        hook_(Owner, goal_expansion, Goal, Next)
    ->  expand_goal_(Module, [Goal|Done], Next, New)
    ;   Goal = Other:Inner, atom(Other)
    ->  expand_goal_(Other, Done, Inner, Result), New = Other:Result
    ;   Goal \= _:_, predicate_property(Module:Goal, meta_predicate(Head))
    ->  Goal =.. [Name|Args],
        Head =.. [_|Modes],
        maplist(library:expand_argument_(Module, Done), Modes, Args, Results),
        New =.. [Name|Results]
    ;   New = Goal
    ).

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
