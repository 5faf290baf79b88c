% Goal: puzzle(Owner, Street)
% Each house is an open list of pairs, in the order in which the clues come to them.
:- module(attributes, [owner/1]).

has(House, Pairs) :- maplist(attribute(House), Pairs).
attribute(House, Key-Value) :- memberchk(Key-Found, House), Found = Value.

someone(Street, Pairs) :- member(House, Street), has(House, Pairs).
left(Street, A, B) :- append(_, [X, Y|_], Street), has(X, A), has(Y, B).
beside(Street, A, B) :- left(Street, A, B) ; left(Street, B, A).

puzzle(Owner, Street) :-
    Street = [First, _, Middle, _, _],
    has(Middle, [drink-milk]),
    has(First, [nation-norwegian]),
    beside(Street, [nation-norwegian], [colour-blue]),
    left(Street, [colour-green, drink-coffee], [colour-white]),
    maplist(someone(Street), [
        [nation-english, colour-red], [nation-swedish, owns-dog], [nation-danish, drink-tea],
        [smoke-'Pall Mall', owns-birds], [colour-yellow, smoke-'Dunhill'],
        [smoke-'Blue Master', drink-beer], [nation-german, smoke-'Prince']]),
    beside(Street, [smoke-'Blend'], [owns-cats]),
    beside(Street, [owns-horse], [smoke-'Dunhill']),
    beside(Street, [smoke-'Blend'], [drink-water]),
    someone(Street, [owns-zebra, nation-Owner]).

owner(Owner) :- puzzle(Owner, _).
