% library(random). A seed gives other numbers here than in SWI-Prolog.

random(X) :- X is random_float.
random(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  X is Low + random(High - Low)
    ;   must_be(number, Low), must_be(number, High), X is Low + (High - Low) * random_float
    ).

random_between(Low, High, X) :-
    must_be(integer, Low),
    must_be(integer, High),
    High >= Low,
    X is Low + random(High - Low + 1).

maybe :- maybe(0.5).
maybe(Chance) :- random_float < Chance.
maybe(K, N) :- random(N) < K.

getrand(State) :- random_property(state(State)).

setrand(State) :- set_random(state(State)).

random_member(X, List) :-
    must_be(list, List),
    length(List, Length),
    random_between(1, Length, Index),
    nth1(Index, List, X).

random_select(X, List, Rest) :-
    ( is_list(List) -> length(List, Length) ; must_be(list, Rest), length([X|Rest], Length) ),
    random_between(1, Length, Index),
    nth1(Index, List, X, Rest).

random_permutation(List, Shuffled) :-
    \+ is_list(List), is_list(Shuffled), !, random_permutation(Shuffled, List).
random_permutation(List, Shuffled) :-
    must_be(list, List),
    map_list_to_pairs(library:random_key_, List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_key_(_, Key) :- Key is random_float.

randseq(Count, Highest, Numbers) :-
    findall(N, between(1, Highest, N), All),
    random_permutation(All, Shuffled),
    length(Numbers, Count),
    prefix(Numbers, Shuffled).

randset(Count, Highest, Set) :- randseq(Count, Highest, Numbers), sort(Numbers, Set).

random_perm2(A, B, X, Y) :- ( maybe -> X-Y = A-B ; X-Y = B-A ).

random_subseq(List, Taken, Rest) :- partition(library:by_chance_(0.5), List, Taken, Rest).

random_numlist(Chance, Low, High, Numbers) :-
    findall(N, ( between(Low, High, N), maybe(Chance) ), Numbers).

by_chance_(Chance, _) :- maybe(Chance).
