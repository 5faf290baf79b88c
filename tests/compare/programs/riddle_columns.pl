% Goal: solve(Colors, People, Drinks, Smokes, Pets)
% A list for each category. It redefines a built-in, which Prolog refuses and goes on.
length([], 0).

same(X, [X|_], Y, [Y|_]).
same(X, [_|Xs], Y, [_|Ys]) :- same(X, Xs, Y, Ys).
left(X, Xs, Y, [_|Ys]) :- same(X, Xs, Y, Ys).
next(X, Xs, Y, Ys) :- left(X, Xs, Y, Ys) ; left(Y, Ys, X, Xs).

solve(C, N, D, S, P) :-
    C = [_, _, _, _, _], N = ["Norway", _, _, _, _], D = [_, _, "Milk", _, _],
    S = [_, _, _, _, _], P = [_, _, _, _, _],
    same("England", N, "Red", C), same("Sweden", N, "Dogs", P), same("Denmark", N, "Tea", D),
    left("Green", C, "White", C), same("Green", C, "Coffee", D), next("Norway", N, "Blue", C),
    same("Pall Mall", S, "Birds", P), same("Yellow", C, "Dunhill", S),
    next("Blends", S, "Cats", P), next("Horses", P, "Dunhill", S),
    same("Bluemasters", S, "Beer", D), same("Germany", N, "Prince", S),
    next("Blends", S, "Water", D), member("Goldfish", P).
