% The workloads of engine.py.

:- use_module(library(clpfd)).
:- dynamic edge/2.
:- table path/2.

prepare(join, N) :- !, forall(between(1, N, I), (J is I * 7 mod N + 1, assertz(edge(I, J)))).
prepare(reach, N) :- !,
    forall(between(1, N, I),
           (J is I mod N + 1, K is I * 7 mod N + 1, assertz(edge(I, J)), assertz(edge(I, K)))).
prepare(_, _).

answer(splits, N, X-Y) :- numlist(1, N, L), append(X, Y, L).
answer(reverse, N, R) :- numlist(1, N, L), nrev(L, R).
answer(join, _, X-Z) :- edge(X, Y), edge(Y, Z).
answer(reach, _, X) :- path(1, X).
answer(queens, N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs), labeling([ff], Qs).
answer(money, N, Sums) :- length(Sums, N), maplist(money, Sums).

% One number for each answer, so that the sum can be checked.
digest(splits, X-_, D) :- length(X, D).
digest(reverse, [D|_], D).
digest(join, X-Z, D) :- D is X * Z mod 1000.
digest(reach, D, D).
digest(queens, [Q|_], D) :- D is Q - 1.
digest(money, Sums, D) :- flatten(Sums, Digits), sum_list(Digits, D).

nrev([], []).
nrev([H|T], R) :- nrev(T, RT), append(RT, [H], R).

path(X, Y) :- edge(X, Y).
path(X, Z) :- path(X, Y), edge(Y, Z).

safe([]).
safe([Q|Qs]) :- no_attack(Qs, Q, 1), safe(Qs).

no_attack([], _, _).
no_attack([R|Rs], Q, D) :- Q #\= R, abs(Q - R) #\= D, E is D + 1, no_attack(Rs, Q, E).

money([S, E, N, D, M, O, R, Y]) :-
    Digits = [S, E, N, D, M, O, R, Y],
    Digits ins 0..9,
    all_different(Digits),
    S #\= 0,
    M #\= 0,
    1000*S + 100*E + 10*N + D + 1000*M + 100*O + 10*R + E #= 10000*M + 1000*O + 100*N + 10*E + Y,
    labeling([ff], Digits).

bench(Name, N) :-
    findall(A, answer(money, 1, A), _),  % Loads what CLP(FD) loads on first use.
    findall(A, answer(splits, 1, A), _),
    prepare(Name, N),
    get_time(Start),
    findall(A, answer(Name, N, A), Answers),
    get_time(End),
    Seconds is End - Start,
    length(Answers, Count),
    maplist(digest(Name), Answers, Digests),
    sum_list(Digests, Sum),
    format("[~15f, ~d, ~d, 0]~n", [Seconds, Count, Sum]).
