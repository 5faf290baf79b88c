% The clauses of recursion.py. workload(Name, Size, Answer, Goal, Number^Digest).

workload(reverse, N, R, naive_reverse(L, R), D^(R = [D|_])) :- numlist(1, N, L).
workload(permutations, N, P, permute(L, P), D^(P = [A, B|_], D is A * B)) :- numlist(1, N, L).
workload(peano, N, M, (numeral(N, A), times(A, A, C), numeral(M, C)), M^true) :- M is N * N.
workload(binary, N, X, add_bits(0, X, _, Bits), D^sum_list(X, D)) :-
    Top is msb(N), findall(B, (between(0, Top, I), B is N >> I /\ 1), Bits).
workload(fibonacci, N, F, fib(N, F), F^true).
workload(differentiation, N, N, nth_derivative(N, (x + n(1)) * (x * (x + n(2))), _), N^true).
workload(parser, N, V, expression(Tokens, [], V), V^true) :-
    findall(T, (between(1, N, I), member(T, ['(', n(I), +, n(1), ')', +])), Tokens, [n(0)]).
workload(sorting, N, S, quicksort(L, S), D^nth0(Half, S, D)) :-
    Half is N // 2, findall(X, (between(1, N, I), X is I * 7919 mod 10007), L).
workload(queens, N, Q, place(L, [], Q), D^(Q = [A, B|_], D is A * B)) :- numlist(1, N, L).
workload(depth, N, S, size(L, S), S^true) :- numlist(1, N, L).
workload(loop, N, N, count_down(N), N^true).

concatenate([], L, L).
concatenate([H|T], L, [H|R]) :- concatenate(T, L, R).

naive_reverse([], []).
naive_reverse([H|T], R) :- naive_reverse(T, Rest), concatenate(Rest, [H], R).

pick(X, [X|T], T).
pick(X, [H|T], [H|R]) :- pick(X, T, R).

permute([], []).
permute(L, [H|T]) :- pick(H, L, R), permute(R, T).

add(z, B, B).
add(s(M), B, s(N)) :- add(M, B, N).

times(z, _, z).
times(s(M), B, C) :- times(M, B, N), add(B, N, C).

numeral(0, z) :- !.
numeral(N, s(R)) :- M is N - 1, numeral(M, R).

full_adder(0, 0, 0, 0, 0).
full_adder(0, 0, 1, 1, 0).
full_adder(0, 1, 0, 1, 0).
full_adder(0, 1, 1, 0, 1).
full_adder(1, 0, 0, 1, 0).
full_adder(1, 0, 1, 0, 1).
full_adder(1, 1, 0, 0, 1).
full_adder(1, 1, 1, 1, 1).

add_bits(0, [], [], []).
add_bits(Carry, [A|As], [B|Bs], [C|Cs]) :- full_adder(Carry, A, B, C, Out), add_bits(Out, As, Bs, Cs).

fib(0, 0) :- !.
fib(1, 1) :- !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, P), fib(B, Q), F is P + Q.

derivative(x, n(1)).
derivative(n(_), n(0)).
derivative(A + B, DA + DB) :- derivative(A, DA), derivative(B, DB).
derivative(A * B, DA * B + A * DB) :- derivative(A, DA), derivative(B, DB).

nth_derivative(0, E, E) :- !.
nth_derivative(N, E, D) :- M is N - 1, derivative(E, First), nth_derivative(M, First, D).

expression(Tokens, Rest, Value) :- factor(Tokens, After, First), more(After, Rest, First, Value).

more([+|After], Rest, Total, Value) :-
    factor(After, Later, Term), New is Total + Term, more(Later, Rest, New, Value).
more(Rest, Rest, Value, Value).

factor([n(Value)|Rest], Rest, Value).
factor(['('|After], Rest, Value) :- expression(After, [')'|Rest], Value).

split([], _, [], []).
split([H|T], P, [H|L], G) :- H =< P, !, split(T, P, L, G).
split([H|T], P, L, [H|G]) :- split(T, P, L, G).

quicksort([], []).
quicksort([H|T], S) :- split(T, H, L, G), quicksort(L, SL), quicksort(G, SG), concatenate(SL, [H|SG], S).

safe(_, [], _).
safe(Q, [R|Rs], D) :- Q =\= R + D, Q =\= R - D, E is D + 1, safe(Q, Rs, E).

place([], Board, Board).
place(Free, Placed, Board) :- pick(Q, Free, Rest), safe(Q, Placed, 1), place(Rest, [Q|Placed], Board).

size([], 0).
size([_|T], N) :- size(T, M), N is M + 1.

count_down(N) :- N > 0, !, M is N - 1, count_down(M).
count_down(N) :- N =< 0.
