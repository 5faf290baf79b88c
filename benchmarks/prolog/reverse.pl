% Naive reverse: calls and list cells, and nothing else.

result(First) :- numlist(1, 300, List), naive(List, [First|_]).

naive([], []).
naive([X|Xs], Reversed) :- naive(Xs, Rest), join(Rest, [X], Reversed).

join([], Ys, Ys).
join([X|Xs], Ys, [X|Zs]) :- join(Xs, Ys, Zs).
