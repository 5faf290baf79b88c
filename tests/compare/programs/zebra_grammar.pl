% Goal: street(S)
% A compound term for the street and a chain for each house. The answer comes several times.
:- initialization(main, main).

left(A, B) --> [A, B], rest.
left(A, B) --> [_], left(A, B).
rest --> [] | [_], rest.
next(A, B, L) :- phrase(left(A, B), L) ; phrase(left(B, A), L).

street(street(A, B, C, D, E)) :-
    L = [A, B, C, D, E],
    A = _-norwegian-_-_-_, C = _-_-_-milk-_,
    next(_-norwegian-_-_-_, blue-_-_-_-_, L),
    phrase(left(ivory-_-_-_-_, green-_-_-coffee-_), L),
    member(red-eng-_-_-_, L), member(_-spa-dog-_-_, L), member(_-ukr-_-tea-_, L),
    member(_-_-snails-_-old_gold, L), member(yellow-_-_-_-kools, L),
    member(_-_-_-orange_juice-lucky_strikes, L), member(_-jap-_-_-parliaments, L),
    next(_-_-_-_-chesterfields, _-_-fox-_-_, L), next(_-_-_-_-kools, _-_-horse-_-_, L),
    member(_, L).

main :- street(S), writeln(S).
