% library(random). A seed gives other numbers here than in SWI-Prolog.

random(X) :- X is random_float.
random(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  High > Low, X is Low + random(High - Low)
    ;   X is Low + (High - Low) * random_float
    ).

random_between(Low, High, X) :- High >= Low, X is Low + random(High - Low + 1).

maybe :- maybe(0.5).
maybe(Chance) :- random_float < Chance.

random_member(X, List) :- random_select(X, List, _).

random_select(X, List, Rest) :-
    ( is_list(List) -> length(List, Length) ; length([X|Rest], Length) ),
    random_between(1, Length, Index),
    nth1(Index, List, X, Rest).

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
