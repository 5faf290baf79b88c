% Programs in the styles that people write CLP(FD) in.

:- use_module(library(clpfd)).

factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).

ordered_factorial(N, F) :- zcompare(Order, N, 0), ordered_factorial(Order, N, F).
ordered_factorial(=, _, 1).
ordered_factorial(>, N, F) :- F #= G * N, M #= N - 1, ordered_factorial(M, G).

len([], 0).
len([_|Xs], N) :- N #> 0, N #= M + 1, len(Xs, M).

fib(0, 0).
fib(1, 1).
fib(N, F) :- N #> 1, A #= N - 1, B #= N - 2, F #= G + H, fib(A, G), fib(B, H).

hailstone(N, M) :- N #= 2 * M.
hailstone(N, M) :- N #= 2 * _ + 1, M #= 3 * N + 1.

collatz(1, 0) :- !.
collatz(N, Steps) :- hailstone(N, M), collatz(M, Fewer), Steps #= Fewer + 1.

digits(0, []).
digits(N, [D|Ds]) :- N #> 0, D #= N mod 10, M #= N // 10, digits(M, Ds).

sudoku(Name, Distinct, Rows) :-
    grid(Name, Rows),
    append(Rows, Cells), Cells ins 1..9,
    maplist(Distinct, Rows),
    transpose(Rows, Columns), maplist(Distinct, Columns),
    bands(Rows, Distinct).

bands([], _).
bands([A, B, C|Rows], Distinct) :- boxes(A, B, C, Distinct), bands(Rows, Distinct).

boxes([], [], [], _).
boxes([A, B, C|Xs], [D, E, F|Ys], [G, H, I|Zs], Distinct) :-
    call(Distinct, [A, B, C, D, E, F, G, H, I]),
    boxes(Xs, Ys, Zs, Distinct).

grid(Name, Rows) :-
    givens(Name, Text), atom_chars(Text, Chars),
    maplist([C, X]>>( C == '.' -> true ; atom_number(C, X) ), Chars, Cells),
    length(Rows, 9), maplist(same_length(Rows), Rows), append(Rows, Cells).

% One with 17 givens that needs no search, and Arto Inkala's of 2012, which does.
givens(sparse, '..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9').
givens(hard, '8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..').

queens(N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs).

safe([]).
safe([Q|Qs]) :- no_attack(Qs, Q, 1), safe(Qs).

no_attack([], _, _).
no_attack([R|Rs], Q, D) :- Q #\= R, abs(Q - R) #\= D, E #= D + 1, no_attack(Rs, Q, E).

diagonal_queens(N, Qs) :-
    length(Qs, N), Qs ins 1..N, numlist(1, N, Is),
    maplist([Q, I, U, D]>>(U #= Q + I, D #= Q - I), Qs, Is, Us, Ds),
    maplist(all_different, [Qs, Us, Ds]).

money([S, E, N, D] + [M, O, R, E] = [M, O, N, E, Y]) :-
    Letters = [S, E, N, D, M, O, R, Y], Letters ins 0..9, all_different(Letters),
    S*1000 + E*100 + N*10 + D + M*1000 + O*100 + R*10 + E #= M*10000 + O*1000 + N*100 + E*10 + Y,
    M #\= 0, S #\= 0.

number_of(Digits, N) :- foldl([D, A, B]>>(B #= 10 * A + D), Digits, 0, N).

donald(Letters) :-
    Letters = [D, O, N, A, L, G, E, R, B, T], Letters ins 0..9, all_different(Letters),
    maplist(number_of, [[D, O, N, A, L, D], [G, E, R, A, L, D], [R, O, B, E, R, T]], [X, Y, Z]),
    X + Y #= Z, D #> 0, G #> 0, R #> 0.

pythagoras(N, [A, B, C]) :- [A, B, C] ins 1..N, A #< B, A^2 + B^2 #= C^2.

grocery(Ps) :-
    Ps = [A, B, C, D], Ps ins 1..711, chain(Ps, #>=),
    A + B + C + D #= 711, A * B * C * D #= 711 * 100^3.

% A says that all three are knaves, and B that just one is a knight.
islanders([A, B, C]) :- A #<==> (#\ A #/\ #\ B #/\ #\ C), B #<==> (A + B + C #= 1).

magic_square(N, Cells) :-
    length(Rows, N), maplist(same_length(Rows), Rows), append(Rows, Cells),
    Top #= N * N, Total #= N * (Top + 1) // 2,
    Cells ins 1..Top, all_different(Cells),
    transpose(Rows, Columns), reverse(Rows, Flipped), numlist(1, N, Is),
    maplist(nth1, Is, Rows, Falling), maplist(nth1, Is, Flipped, Rising),
    append([[Falling, Rising], Rows, Columns], Lines),
    maplist(adds_to(Total), Lines).

adds_to(Total, Line) :- sum(Line, #=, Total).

magic_series(N, Xs) :-
    length(Xs, N), Last #= N - 1, Xs ins 0..Last, numlist(0, Last, Is),
    maplist(occurs(Xs), Is, Xs).

occurs(Xs, I, Count) :- maplist(is_at(I), Xs, Bs), sum(Bs, #=, Count).

is_at(I, X, B) :- X #= I #<==> B.

counted_series(N, Xs) :-
    length(Xs, N), Last #= N - 1, numlist(0, Last, Is),
    pairs_keys_values(Pairs, Is, Xs), global_cardinality(Xs, Pairs).

tour(N, Next) :-
    Size #= N * N, length(Next, Size), foldl(jumps(N), Next, 1, _), circuit(Next).

jumps(N, Next, From, After) :-
    After #= From + 1,
    findall(To, jump(N, From, To), [First|Others]),
    foldl([To, D, D \/ To]>>true, Others, First, Domain),
    Next in Domain.

jump(N, From, To) :-
    [X, Y, U, V] ins 1..N, From #= (Y - 1) * N + X, To #= (V - 1) * N + U,
    abs(X - U) #= 1 #/\ abs(Y - V) #= 2 #\/ abs(X - U) #= 2 #/\ abs(Y - V) #= 1,
    label([X, Y, U, V]).

golomb(N, Marks, Last) :-
    length(Marks, N), Top #= N * N, Marks ins 0..Top, Marks = [0|_], chain(Marks, #<),
    gaps(Marks, Gaps, []), all_different(Gaps), last(Marks, Last).

gaps([]) --> [].
gaps([X|Xs]) --> foldl(gap(X), Xs), gaps(Xs).

gap(X, Y) --> [D], { D #= Y - X }.

knapsack(Counts, Value) :-
    length(Counts, 8), Counts ins 0..2,
    scalar_product([23, 31, 29, 44, 53, 38, 63, 85], Counts, #=<, 250),
    scalar_product([92, 57, 49, 68, 60, 43, 67, 84], Counts, #=, Value).

% Each job is its steps in order, as Machine-Duration.
job_shop(Starts, End) :-
    Jobs = [[a-3, b-2, c-2], [a-2, c-1, b-4], [b-4, c-3, a-1], [c-2, a-3, b-2]],
    End in 0..30, maplist(job(End), Jobs, Nested), append(Nested, Steps),
    maplist(arg(2), Steps, Starts), Starts ins 0..30,
    maplist(machine(Steps), [a, b, c]).

job(_, [], []).
job(End, [M-D|Rest], [step(M, S, D)|Steps]) :-
    job(End, Rest, Steps),
    ( Steps = [step(_, Next, _)|_] -> S + D #=< Next ; S + D #=< End ).

machine(Steps, M) :-
    include([step(N, _, _)]>>(N == M), Steps, Own),
    maplist(arg(2), Own, Starts), maplist(arg(3), Own, Durations), serialized(Starts, Durations).

project(Starts, End) :-
    length(Starts, 5), Starts ins 0..10,
    maplist([S, D-R, task(S, D, E, R, _), E]>>true, Starts, [3-1, 2-2, 2-1, 4-2, 1-3], Tasks, Ends),
    cumulative(Tasks, [limit(3)]),
    foldl([E, A, B]>>(B #= max(A, E)), Ends, 0, End).

assignment(Jobs, Total) :-
    Table = [[9, 2, 7, 8, 4], [6, 4, 3, 7, 5], [5, 8, 1, 8, 6], [7, 6, 9, 4, 2], [3, 5, 8, 2, 9]],
    same_length(Table, Jobs), all_distinct(Jobs),
    maplist(element, Jobs, Table, Costs), sum(Costs, #=, Total).

packing(Sizes, Width, Height, Corners) :-
    maplist(square(Width, Height), Sizes, Squares, Pairs), disjoint2(Squares), append(Pairs, Corners).

square(Width, Height, S, r(X, S, Y, S), [X, Y]) :-
    X #>= 0, Y #>= 0, X + S #=< Width, Y + S #=< Height.

trip([A, B, C, D]) :-
    Trains = [[1, 2, 0, 1], [2, 3, 4, 5], [2, 3, 0, 1], [3, 4, 5, 6], [3, 4, 2, 3], [3, 4, 8, 9]],
    tuples_in([[A, B, _, T1], [B, C, T2, T3], [C, D, T4, _]], Trains), T2 #> T1, T4 #> T3.

% The ones are together.
one_block(Xs) :-
    automaton(Xs, [source(a), sink(b), sink(c)],
              [arc(a, 0, a), arc(a, 1, b), arc(b, 1, b), arc(b, 0, c), arc(c, 0, c)]).

blocks(Xs, N) :-
    automaton(Xs, _, Xs, [source(out), sink(out), sink(on)],
              [arc(out, 0, out), arc(out, 1, on, [C + 1]), arc(on, 1, on), arc(on, 0, out)],
              [C], [0], [N]).

weight(Items, Xs, N) :-
    automaton(Items, w(W), Xs, [source(s), sink(s)], [arc(s, 0, s), arc(s, 1, s, [C + W])],
              [C], [0], [N]).

all_interval(N, Xs) :-
    length(Xs, N), Xs ins 1..N, all_distinct(Xs),
    append(Front, [_], Xs), Xs = [_|Back],
    maplist([X, Y, D]>>(D #= abs(X - Y)), Front, Back, Ds), all_distinct(Ds).
