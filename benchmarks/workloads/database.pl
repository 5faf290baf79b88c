% The workloads of database.py.

:- dynamic edge/2.
:- table path/2.

workload(join, N, X-Z, (edge(X, Y), edge(Y, Z)), D^(D is X * Z mod 1000)) :-
    forall(between(1, N, I), (J is I * 7 mod N + 1, assertz(edge(I, J)))).
workload(reachability, N, X, path(1, X), X^true) :-
    forall((between(1, N, I), member(M, [1, 7])), (J is I * M mod N + 1, assertz(edge(I, J)))).

path(X, Y) :- edge(X, Y).
path(X, Z) :- path(X, Y), edge(Y, Z).
