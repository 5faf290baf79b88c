% Quicksort with a difference list: comparisons and green cuts.

result(Middle) :- numbers(1000, 1, List), quick(List, Sorted, []), nth1(500, Sorted, Middle).

numbers(0, _, []) :- !.
numbers(N, Seed, [Seed|Rest]) :-
    Next is (Seed * 75 + 74) mod 65537,
    M is N - 1,
    numbers(M, Next, Rest).

quick([], Tail, Tail).
quick([Pivot|Xs], Sorted, Tail) :-
    split(Xs, Pivot, Low, High),
    quick(Low, Sorted, [Pivot|Upper]),
    quick(High, Upper, Tail).

split([], _, [], []).
split([X|Xs], Pivot, [X|Low], High) :- X =< Pivot, !, split(Xs, Pivot, Low, High).
split([X|Xs], Pivot, Low, [X|High]) :- split(Xs, Pivot, Low, High).
