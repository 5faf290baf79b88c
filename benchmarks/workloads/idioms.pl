% The workloads of idioms.py.

workload(reverse, N, R, naive_reverse(L, R), D^(R = [D|_])) :- numlist(1, N, L).
workload(duplicates, N, U, unique(L, U), D^length(U, D)) :- numlist(1, N, L).
workload(tree, N, N, insert_all(L, nil, _), N^true) :-
    findall(X, (between(1, N, I), X is I * 7919 mod 10007), L).
workload(collatz, N, X, (member(X, L), hailstones(X)), X^true) :- numlist(1, N, L).
workload(permutations, N, P, permute(L, P), D^(P = [A, B|_], D is A * B)) :- numlist(1, N, L).
workload(negation, N, X, (member(X, L), \+ member(X, M)), X^true) :-
    numlist(1, N, L), numlist(1, 20, M).
workload(commitment, N, N, count_down(N), N^true).
workload(floats, N, S, total(L, 0, S), D^(D is truncate(S))) :-
    findall(X, (between(1, N, I), X is I / 4.0), L).

naive_reverse([], []).
naive_reverse([H|T], R) :- naive_reverse(T, Rest), append(Rest, [H], R).

without([], _, []).
without([H|T], X, R) :- ( H == X -> R = Rest ; R = [H|Rest] ), without(T, X, Rest).

unique([], []).
unique([H|T], [H|R]) :- without(T, H, Others), unique(Others, R).

insert(nil, K, node(nil, K, nil)).
insert(node(L, Own, R), K, Tree) :-
    (   K < Own
    ->  Tree = node(New, Own, R), insert(L, K, New)
    ;   Tree = node(L, Own, New), insert(R, K, New)
    ).

insert_all([], Tree, Tree).
insert_all([K|Ks], Tree, Result) :- insert(Tree, K, Larger), insert_all(Ks, Larger, Result).

hailstones(1) :- !.
hailstones(N) :- ( N mod 2 =:= 0 -> M is N // 2 ; M is 3 * N + 1 ), hailstones(M).

permute([], []).
permute(L, [H|T]) :- select(H, L, R), permute(R, T).

count_down(N) :- ( N = 0 *-> true ; M is N - 1, count_down(M) ).

total([], Total, Total).
total([H|T], SoFar, Total) :- More is SoFar + H, total(T, More, Total).
