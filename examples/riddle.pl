% Goal: houses(Hs)
% Einstein's riddle in the commonest style: a term for each house. It prints as it loads, and halts.
:- initialization(main).

right_of(X, Y, [Y, X|_]).
right_of(X, Y, [_|T]) :- right_of(X, Y, T).
next_to(X, Y, L) :- right_of(X, Y, L) ; right_of(Y, X, L).

member(X, [X|_]).
member(X, [_|T]) :- member(X, T).

houses(Hs) :-
    Hs = [h(norwegian, _, _, _, _), _, h(_, _, _, milk, _), _, _],
    member(h(englishman, _, _, _, red), Hs),
    member(h(swede, dog, _, _, _), Hs),
    member(h(dane, _, _, tea, _), Hs),
    right_of(h(_, _, _, _, white), h(_, _, _, coffee, green), Hs),
    member(h(_, bird, pall_mall, _, _), Hs),
    member(h(_, _, dunhill, _, yellow), Hs),
    next_to(h(_, _, blend, _, _), h(_, cat, _, _, _), Hs),
    next_to(h(_, horse, _, _, _), h(_, _, dunhill, _, _), Hs),
    member(h(_, _, bluemasters, beer, _), Hs),
    member(h(german, _, prince, _, _), Hs),
    next_to(h(norwegian, _, _, _, _), h(_, _, _, _, blue), Hs),
    next_to(h(_, _, blend, _, _), h(_, _, _, water, _), Hs).

main :- houses(Hs), forall(member(H, Hs), (print(H), nl)), halt.
