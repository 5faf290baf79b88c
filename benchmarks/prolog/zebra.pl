% The zebra puzzle, searched to the end: unifying structures, and backtracking.

result(Owners) :- findall(Owner, ( street(Hs), in(h(_, Owner, zebra, _, _), Hs) ), Owners).

street(Hs) :-
    Hs = [_, _, _, _, _],
    in(h(red, english, _, _, _), Hs),
    in(h(_, spanish, dog, _, _), Hs),
    in(h(green, _, _, coffee, _), Hs),
    in(h(_, ukrainian, _, tea, _), Hs),
    left(h(ivory, _, _, _, _), h(green, _, _, _, _), Hs),
    in(h(_, _, snails, _, old_gold), Hs),
    in(h(yellow, _, _, _, kools), Hs),
    Hs = [_, _, h(_, _, _, milk, _), _, _],
    Hs = [h(_, norwegian, _, _, _)|_],
    next(h(_, _, _, _, chesterfield), h(_, _, fox, _, _), Hs),
    next(h(_, _, _, _, kools), h(_, _, horse, _, _), Hs),
    in(h(_, _, _, orange_juice, lucky_strike), Hs),
    in(h(_, japanese, _, _, parliament), Hs),
    next(h(_, norwegian, _, _, _), h(blue, _, _, _, _), Hs).

in(X, [X|_]).
in(X, [_|Xs]) :- in(X, Xs).

left(A, B, [A, B|_]).
left(A, B, [_|Xs]) :- left(A, B, Xs).

next(A, B, Xs) :- left(A, B, Xs).
next(A, B, Xs) :- left(B, A, Xs).
