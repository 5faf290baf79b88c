% The goals that wait on variables, as a program sees them.

:- declare(copy_term/3, [system]).
copy_term(Term, Copy, Goals) :-
    '$waiting'(Term, Waiting),
    (   Waiting == []
    ->  copy_term_nat(Term, Copy), Goals = []
    ;   findall(Plain, ( shown_goals_(Waiting, Own), copy_term_nat(Term-Own, Plain) ), [Copy-Goals])
    ).

% A module's attribute_goals//1 says how its attribute shows. It may delete others as it goes.
shown_goals_([], []).
shown_goals_([Goal|Goals], Shown) :-
    (   Goal = put_attr(Variable, Module, _)
    ->  (   \+ get_attr(Variable, Module, _) -> Shown = Rest
        ;   current_predicate(Module:attribute_goals/3),
            Module:attribute_goals(Variable, Shown, Rest)
        ->  true
        ;   Shown = [Goal|Rest]
        )
    ;   Shown = [Goal|Rest]
    ),
    shown_goals_(Goals, Rest).

:- declare(frozen/2, [system]).
frozen(Term, Goal) :-
    '$waiting'(Term, Waiting),
    term_variables(Term-Waiting, Variables),
    findall(Plain, ( shown_goals_(Waiting, Own), copy_term_nat(Variables-Own, Plain) ), [Variables-Goals]),
    conjunction_(Goals, Goal).

conjunction_([], true).
conjunction_([Goal|Goals], Whole) :-
    ( Goals == [] -> Whole = Goal ; Whole = (Goal, Rest), conjunction_(Goals, Rest) ).

:- declare(call_residue_vars(0, -), [system]).
call_residue_vars(Goal, Variables) :-
    '$constraints'(Before), call(Goal), '$constrained_since'(Before, Variables).
