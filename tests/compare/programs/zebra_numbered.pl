% Goal: zebra(Street), member(house(_, _, Who, zebra, _, _), Street)
% Each house has its number, and the list is in order of nationality.
:- op(700, xfx, in).

X in Xs :- member(X, Xs).
apart(A, B) :- between(1, 5, A), ( B is A + 1 ; B is A - 1 ), between(1, 5, B).

zebra(S) :-
    S = [house(A, red, english, _, _, _), house(B, _, spanish, dog, _, _),
         house(C, _, ukranian, _, tea, _), house(1, _, norweigan, _, _, _),
         house(D, _, japanese, _, _, parliament)],
    permutation([2, 3, 4, 5], [A, B, C, D]),
    house(2, blue, _, _, _, _) in S,
    house(3, _, _, _, milk, _) in S,
    house(G, green, _, _, coffee, _) in S, house(I, ivory, _, _, _, _) in S, G =:= I + 1,
    house(_, _, _, snail, _, oldgold) in S,
    house(K, yellow, _, _, _, kool) in S, apart(K, H), house(H, _, _, horse, _, _) in S,
    house(_, _, _, _, oj, lucky) in S,
    house(E, _, _, _, _, chesterfield) in S, apart(E, F), house(F, _, _, fox, _, _) in S,
    format("found one~n").
