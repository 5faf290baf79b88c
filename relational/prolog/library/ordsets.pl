% library(ordsets)

list_to_ord_set(List, Set) :- sort(List, Set).

is_ordset(Set) :- is_list(Set), sort(Set, Sorted), Set == Sorted.

ord_empty([]).

% It strides four items at a time, and then two, and looks back from the first that is not less.
ord_memberchk(X, Set) :-
    (   Set = [A, B, C, D|Rest]
    ->  (   X @> D -> ord_memberchk(X, Rest)
        ;   X == D -> true
        ;   X @> B -> X == C
        ;   X == B -> true
        ;   X == A
        )
    ;   Set = [A, B|Rest]
    ->  ( X @> B -> ord_memberchk(X, Rest) ; X == B -> true ; X == A )
    ;   Set = [A], X == A
    ).

ord_add_element([], X, [X]).
ord_add_element([Y|Ys], X, Larger) :-
    (   Y @< X -> Larger = [Y|Rest], ord_add_element(Ys, X, Rest)
    ;   Y == X -> Larger = [Y|Ys]
    ;   Larger = [X, Y|Ys]
    ).

ord_insert(Set, X, Larger) :- ord_add_element(Set, X, Larger).

ord_del_element(Set, X, Smaller) :- difference_(Set, [X], Smaller).

ord_selectchk(X, Set, Smaller) :-
    ( var(X) -> ord_memberchk(X, Set), ord_del_element(Set, X, Smaller) ; selectchk(X, Set, Smaller) ).

ord_union(Sets, Union) :-
    known_(Sets, ordsets:ord_union(Sets, Union)),
    must_be(list(list), Sets),
    union_all_(Sets, Union).
ord_union(Xs, Ys, Union) :-
    ( is_list(Xs), ( Xs == [] ; nonvar(Ys) ) -> union_(Xs, Ys, Union) ; no_rule_(ordsets:ord_union(Xs, Ys, Union)) ).
ord_union(Xs, Ys, Union, New) :- ord_union(Xs, Ys, Union), difference_(Ys, Xs, New).

% Each half is merged first, so an item takes part in few merges.
union_all_([], []) :- !.
union_all_([Set], Set) :- !.
union_all_(Sets, Union) :-
    length(Sets, Count), Half is Count // 2, length(Front, Half), append(Front, Back, Sets),
    union_all_(Front, Xs), union_all_(Back, Ys), union_(Xs, Ys, Union).

union_([], Ys, Ys) :- !.
union_(Xs, [], Xs) :- !.
union_([X|Xs], [Y|Ys], [Z|Zs]) :-
    (   X @< Y -> Z = X, union_(Xs, [Y|Ys], Zs)
    ;   X == Y -> Z = X, union_(Xs, Ys, Zs)
    ;   Z = Y, union_([X|Xs], Ys, Zs)
    ).

ord_subtract(Xs, Ys, Left) :- known_(Xs, ordsets:ord_subtract(Xs, Ys, Left)), difference_(Xs, Ys, Left).

difference_([], _, Left) :- !, Left = [].
difference_(Xs, [], Xs) :- !.
difference_([X|Xs], [Y|Ys], Left) :-
    (   X @< Y -> Left = [X|Rest], difference_(Xs, [Y|Ys], Rest)
    ;   X == Y -> difference_(Xs, Ys, Left)
    ;   difference_([X|Xs], Ys, Left)
    ).

ord_intersection(Sets, Common) :-
    must_be(list, Sets),
    must_be(list(list), Sets),
    Sets = [Set|Others],
    foldl(ordsets:ord_intersection, Others, Set, Common).
ord_intersection(Xs, Ys, Both) :- difference_(Xs, Ys, Own), difference_(Xs, Own, Both).
ord_intersection(Xs, Ys, Both, Others) :- ord_intersection(Xs, Ys, Both), ord_subtract(Ys, Xs, Others).

ord_intersect(Xs, Ys) :- ord_intersection(Xs, Ys, [_|_]).
ord_intersect(Xs, Ys, Both) :- ord_intersection(Xs, Ys, Both).

ord_disjoint(Xs, Ys) :- ord_intersection(Xs, Ys, []).

ord_subset(Xs, Ys) :- difference_(Xs, Ys, []).

ord_seteq(Xs, Ys) :- Xs == Ys.

ord_symdiff(Xs, Ys, Either) :-
    ord_subtract(Xs, Ys, As),
    ord_subtract(Ys, Xs, Bs),
    ord_union(As, Bs, Either).
