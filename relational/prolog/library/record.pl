% library(record): `:- record point(x:integer=0, y)` defines the predicates of such terms.

record((A, B)) :- !, record(A), record(B).
record(Spec) :-
    compound_name_arguments(Spec, Name, Specs),
    maplist(library:record_field_, Specs, Fields),
    prolog_load_context(module, Module),
    findall(Clause, record_clause_(Name, Fields, Clause), Clauses),
    forall(member((Head :- _), Clauses), forget_clauses_(Head, Module)),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

forget_clauses_(Head, Module) :-
    ( Head = error:_ -> retractall(Head) ; most_general_goal(Head, Any), retractall(Module:Any) ).

record_field_(Spec, field(Name, Type, Default)) :-
    ( Spec = (Typed = Default) -> true ; Typed = Spec ),
    ( Typed = Name:Type -> true ; Name = Typed, Type = any ).

% A goal whose name is the words joined with _.
named_(Words, Args, Goal) :- atomic_list_concat(Words, '_', Name), Goal =.. [Name|Args].

record_clause_(Name, Fields, (Head :- true)) :-
    findall(Default, member(field(_, _, Default), Fields), Defaults),
    Term =.. [Name|Defaults],
    named_([default, Name], [Term], Head).
record_clause_(Name, Fields, (Head :- nonvar(X), X = Term, apply:maplist(library:is_field_, Fields, Values))) :-
    same_length(Fields, Values),
    Term =.. [Name|Values],
    named_([is, Name], [X], Head).
record_clause_(Name, _, (error:has_type(Name, X) :- Test)) :- named_([is, Name], [X], Test).
record_clause_(Name, _, (Head :- Default, Set)) :-
    member(Rest, [[], [_]]),
    named_([make, Name], [Given, New|Rest], Head),
    named_([default, Name], [Old], Default),
    named_([set, Name, fields], [Given, Old, New|Rest], Set).
record_clause_(Name, _, (Head :- apply:foldl(Set, Given, Old, New))) :-
    named_([set, Name, fields], [Given, Old, New], Head),
    named_([set, Name, field], [], Set).
record_clause_(Name, Fields, (Head :- apply:partition(library:is_named_(Fields), Given, Own, Rest), Set)) :-
    named_([set, Name, fields], [Given, Old, New, Rest], Head),
    named_([set, Name, fields], [Own, Old, New], Set).
record_clause_(Name, Fields, Clause) :-
    nth1(N, Fields, field(Field, Type, _)),
    same_length(Fields, Values),
    nth1(N, Values, Value, Others),
    nth1(N, Changed, To, Others),
    Old =.. [Name|Values],
    New =.. [Name|Changed],
    Given =.. [Field, To],
    Check = error:must_be(Type, To),
    member(Words-Args-Body, [
        [Name, Field]-[Old, Value]-true,
        [Name, data]-[Field, Old, Value]-true,
        [set, Field, of, Name]-[To, Old, New]-Check,
        [set, Name, field]-[Given, Old, New]-Check,
        [set, Field, of, Name]-[To, Term]-(Check, setarg(N, Term, To)),
        [nb, set, Field, of, Name]-[To, Term]-(Check, nb_setarg(N, Term, To))
    ]),
    named_(Words, Args, Head),
    Clause = (Head :- Body).

is_field_(field(_, Type, Default), Value) :- ( var(Value), var(Default) -> true ; is_of_type(Type, Value) ).

is_named_(Fields, Given) :- functor(Given, Name, 1), memberchk(field(Name, _, _), Fields).
