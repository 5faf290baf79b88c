% All the answers of a goal: bagof/3, setof/3, library(aggregate), library(solution_sequences).

:- declare(findall(?, 0, -, ?), [system]).
findall(Template, Goal, List, Tail) :- findall(Template, Goal, Items), append(Items, Tail, List).

:- declare(bagof(?, ^, ?), [iso, moded]).
bagof(Template, Quantified, Bag) :-
    '$free_variables'(Template, Quantified, Goal, Free),
    (   Free == []
    ->  findall(Template, Goal, [X|Xs]), Bag = [X|Xs]
    ;   findall(Free-Template, Goal, Pairs),
        pairs_keys(Pairs, Witnesses),
        ( ground(Witnesses) -> true ; '$share_variables'(Witnesses) ),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        member(Free-Bag, Groups)
    ).

:- declare(setof(?, ^, ?), [iso, moded]).
setof(Template, Goal, Set) :- bagof(Template, Goal, Bag), sort(Bag, Set).

:- declare(aggregate_all(?, 0, ?), [moded]).
:- declare(aggregate_all(?, ?, 0, -), []).
aggregate_all(Spec, Goal, Result) :-
    (   Spec == count
    ->  '$bag'(Counter), \+ ( Goal, '$raise'(Counter), fail ), '$raise'(Counter, N), Result is N - 1
    ;   template_(Spec, Template), findall(Template, Goal, Items), aggregate_(Spec, Items, Result)
    ).
aggregate_all(Spec, Key, Goal, Result) :-
    template_(Spec, Template),
    findall(Key-Template, Goal, Pairs),
    sort(Pairs, Set),
    pairs_values(Set, Items),
    aggregate_(Spec, Items, Result).

:- declare(aggregate(?, ^, -), []).
:- declare(aggregate(?, ?, ^, -), []).
aggregate(Spec, Goal, Result) :-
    template_(Spec, Template),
    bagof(Template, Goal, Items),
    aggregate_(Spec, Items, Result).
aggregate(Spec, Key, Goal, Result) :-
    template_(Spec, Template),
    setof(Key-Template, Goal, Pairs),
    pairs_values(Pairs, Items),
    aggregate_(Spec, Items, Result).

% What to keep of each answer. A term such as r(count, sum(X)) asks for several aggregates.
template_(Spec, _) :- var(Spec), !, instantiation_error(Spec).
template_(count, 1) :- !.
template_(sum(X), X) :- !.
template_(max(X), X) :- !.
template_(min(X), X) :- !.
template_(bag(X), X) :- !.
template_(set(X), X) :- !.
template_(max(X, Witness), X-Witness) :- !.
template_(min(X, Witness), X-Witness) :- !.
template_(Spec, Templates) :-
    (   compound(Spec) -> true
    ;   atom(Spec) -> domain_error(aggregate_template, Spec)
    ;   type_error(aggregate_template, Spec)
    ),
    Spec =.. [_|Specs],
    maplist(library:template_, Specs, Templates).

aggregate_(count, Xs, Count) :- !, length(Xs, Count).
aggregate_(sum(_), Xs, Sum) :- !, sum_list(Xs, Sum).
aggregate_(bag(_), Xs, Bag) :- !, Bag = Xs.
aggregate_(set(_), Xs, Set) :- !, sort(Xs, Set).
aggregate_(max(_), Xs, Max) :- !, Xs = [X|_], max_(Xs, X, Max).
aggregate_(min(_), Xs, Min) :- !, Xs = [X|_], min_(Xs, X, Min).
aggregate_(max(_, _), Pairs, Max) :- !, best_(>, Pairs, X-Witness), Max = max(X, Witness).
aggregate_(min(_, _), Pairs, Min) :- !, best_(<, Pairs, X-Witness), Min = min(X, Witness).
aggregate_(Spec, Rows, Result) :-
    Spec =.. [Name|Specs],
    columns_(Specs, Rows, Results),
    Result =.. [Name|Results].

columns_([], _, []).
columns_([Spec|Specs], Rows, [Result|Results]) :-
    maplist(library:split_, Rows, Column, Rests),
    aggregate_(Spec, Column, Result),
    columns_(Specs, Rests, Results).

split_([X|Xs], X, Xs).

% The first pair with the best key.
best_(Order, [Key-Witness|Pairs], Best) :- Value is Key, best_(Pairs, Order, Value, Witness, Best).
best_([], _, Value, Witness, Value-Witness).
best_([Key-Other|Pairs], Order, Value, Witness, Best) :-
    New is Key,
    (   ( Order == (>) -> New > Value ; New < Value )
    ->  best_(Pairs, Order, New, Other, Best)
    ;   best_(Pairs, Order, Value, Witness, Best)
    ).

free_variables(Quantified, Template, Known, Variables) :-
    free_in_(Quantified, Template, Found, []),
    other_variables_(Known, Found, New),
    reverse(New, Reversed),
    append(Reversed, Known, Variables).

free_in_(Term, Bound, Found, Tail) :-
    (   var(Term) -> ( free_of_var(Term, Bound) -> Found = [Term|Tail] ; Found = Tail )
    ;   ( atomic(Term) ; Term = (\+ _) ) -> Found = Tail
    ;   Term = Hidden^Goal -> free_in_(Goal, Bound-Hidden, Found, Tail)
    ;   Term =.. [_|Args], foldl(library:free_in_argument_(Bound), Args, Found, Tail)
    ).

free_in_argument_(Bound, Term, Found, Tail) :- free_in_(Term, Bound, Found, Tail).

:- declare(foreach(0, 0), []).
foreach(Generator, Goal) :-
    other_variables_(Generator, Goal, Shared),
    findall(Shared-Goal, Generator, Goals),
    call_each_(Goals, Shared).

call_each_([], _).
call_each_([Shared-Goal|Goals], Shared) :- call(Goal), call_each_(Goals, Shared).

:- declare(call_nth(0, ?), []).
call_nth(Goal, N) :-
    '$bag'(Counter),
    (   var(N) -> call(Goal), '$raise'(Counter, N)
    ;   must_be(integer, N), N > 0 -> call(Goal), '$raise'(Counter, N), !
    ;   domain_error(not_less_than_one, N)
    ).

:- declare(findnsols(+, ?, 0, -), [system]).
findnsols(Size, Template, Goal, List) :-
    ( nonvar(Size), Size = count(Count) -> true ; Count = Size ),
    must_be(integer, Count),
    (   Count > 0 -> chunks_(Count, Template, Goal, List)
    ;   Count =:= 0 -> List = []
    ;   domain_error(not_less_than_zero, Count)
    ).
findnsols(Size, Template, Goal, List, Tail) :-
    findnsols(Size, Template, Goal, Items),
    append(Items, Tail, List).

chunks_(Count, Template, Goal, List) :-
    '$bag'(Bag),
    copy_term(Template-Goal, Item-Own),
    (   call_cleanup(solution_sequences:call_nth(Own, N), Last = true),
        \+ '$collect'(Bag, Item),
        ( Last == true -> ! ; N mod Count =:= 0 )
    ;   true
    ),
    '$bagged'(Bag, List).

:- declare(limit(+, 0), []).
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0, call_nth(Goal, N), ( N =:= Count -> ! ; true )
    ).

:- declare(offset(+, 0), []).
offset(Count, Goal) :-
    ( Count < 0 -> domain_error(not_less_than_zero, Count) ; true ),
    call_nth(Goal, N), N > Count.

:- declare(distinct(0), []).
:- declare(distinct(?, 0), []).
distinct(Goal) :- distinct(Goal, Goal).
distinct(Witness, Goal) :- '$bag'(Seen), call(Goal), '$is_new'(Seen, Witness).

reduced(Goal) :- distinct(Goal).
reduced(Witness, Goal, _) :- distinct(Witness, Goal).

group_by(Key, Template, Goal, Bag) :-
    other_variables_(Key-Template, Goal, Hidden),
    bagof(Template, Hidden^Goal, Bag).

:- declare(order_by(+, 0), []).
order_by(Specs, Goal) :-
    must_be(list, Specs),
    must_be(list(nonvar), Specs),
    ( Specs == [] -> domain_error(non_empty_list, Specs) ; true ),
    term_variables(Goal, Variables),
    findall(Specs-Variables, Goal, Rows),
    length(Specs, Count),
    order_rows_(Count, Specs, Rows, Sorted),
    member(Specs-Variables, Sorted).

% Stable sorts, from the last key to the first.
order_rows_(0, _, Rows, Rows) :- !.
order_rows_(N, Specs, Rows, Sorted) :-
    nth1(N, Specs, Spec),
    (   memberchk(Spec-Order, [asc(_)-(@=<), desc(_)-(@>=)])
    ->  true
    ;   domain_error(order_specifier, Spec)
    ),
    findall(Key-Row, ( member(Row, Rows), Row = Keys-_, nth1(N, Keys, Key) ), Keyed),
    sort(1, Order, Keyed, Pairs),
    pairs_values(Pairs, Next),
    M is N - 1,
    order_rows_(M, Specs, Next, Sorted).
