% DONALD + GERALD = ROBERT, column by column: generate and test, with arithmetic.

result(Digits) :- findall(Found, sum(Found), Digits).

sum([D, O, N, A, L, G, E, R, B, T]) :-
    column([D, L, A, N, O, D], [D, L, A, R, E, G], [T, R, E, B, O, R], 0, [0,1,2,3,4,5,6,7,8,9]),
    D > 0, G > 0.

column([], [], [], 0, _).
column([X|Xs], [Y|Ys], [Z|Zs], Carry, Free) :-
    digit(X, Free, Free1),
    digit(Y, Free1, Free2),
    Total is X + Y + Carry,
    Units is Total mod 10,
    ( var(Z) -> Z = Units, pick(Z, Free2, Free3) ; Z =:= Units, Free3 = Free2 ),
    Next is Total // 10,
    column(Xs, Ys, Zs, Next, Free3).

digit(X, Free, Free) :- nonvar(X), !.
digit(X, Free, Rest) :- pick(X, Free, Rest).

pick(X, [X|Xs], Xs).
pick(X, [Y|Ys], [Y|Zs]) :- pick(X, Ys, Zs).
