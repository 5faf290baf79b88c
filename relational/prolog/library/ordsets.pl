% library(ordsets)

list_to_ord_set(List, Set) :- sort(List, Set).

is_ordset(Set) :- is_list(Set), sort(Set, Sorted), Set == Sorted.

ord_empty([]).

ord_memberchk(X, [Y|Ys]) :- ( X @> Y -> ord_memberchk(X, Ys) ; X == Y ).

ord_add_element(Set, X, Larger) :- ord_union(Set, [X], Larger).

ord_insert(Set, X, Larger) :- ord_union(Set, [X], Larger).

ord_del_element(Set, X, Smaller) :- ord_subtract(Set, [X], Smaller).

ord_selectchk(X, Set, Smaller) :- ord_memberchk(X, Set), ord_del_element(Set, X, Smaller).

ord_union(Sets, Union) :- append(Sets, Items), sort(Items, Union).
ord_union([], Ys, Ys) :- !.
ord_union(Xs, [], Xs) :- !.
ord_union([X|Xs], [Y|Ys], [Z|Zs]) :-
    (   X @< Y -> Z = X, ord_union(Xs, [Y|Ys], Zs)
    ;   X == Y -> Z = X, ord_union(Xs, Ys, Zs)
    ;   Z = Y, ord_union([X|Xs], Ys, Zs)
    ).
ord_union(Xs, Ys, Union, New) :- ord_union(Xs, Ys, Union), ord_subtract(Ys, Xs, New).

ord_subtract([], _, Left) :- !, Left = [].
ord_subtract(Xs, [], Xs) :- !.
ord_subtract([X|Xs], [Y|Ys], Left) :-
    (   X @< Y -> Left = [X|Rest], ord_subtract(Xs, [Y|Ys], Rest)
    ;   X == Y -> ord_subtract(Xs, Ys, Left)
    ;   ord_subtract([X|Xs], Ys, Left)
    ).

ord_intersection([Set|Sets], Common) :- foldl(ordsets:ord_intersection, Sets, Set, Common).
ord_intersection(Xs, Ys, Both) :- ord_subtract(Xs, Ys, Own), ord_subtract(Xs, Own, Both).
ord_intersection(Xs, Ys, Both, Others) :- ord_intersection(Xs, Ys, Both), ord_subtract(Ys, Xs, Others).

ord_intersect(Xs, Ys) :- ord_intersection(Xs, Ys, [_|_]).
ord_intersect(Xs, Ys, Both) :- ord_intersection(Xs, Ys, Both).

ord_disjoint(Xs, Ys) :- ord_intersection(Xs, Ys, []).

ord_subset(Xs, Ys) :- ord_subtract(Xs, Ys, []).

ord_seteq(Xs, Ys) :- Xs == Ys.

ord_symdiff(Xs, Ys, Either) :-
    ord_subtract(Xs, Ys, As),
    ord_subtract(Ys, Xs, Bs),
    ord_union(As, Bs, Either).
