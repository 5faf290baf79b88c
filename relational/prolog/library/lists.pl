% library(lists), library(pairs) and predsort/3. Answers come in the order that SWI-Prolog's do.

:- declare(member/2, [logical, cut_free]).
member(X, [Y|Ys]) :- member_(Ys, X, Y).

% The tail comes first, so that the last item leaves no choice point.
member_(_, X, X).
member_([Y|Ys], X, _) :- member_(Ys, X, Y).

:- declare(memberchk/2, [system, moded]).
memberchk(X, List) :- first_in_(List, X, 1000000).

% After so many items the list may be going round a cycle, and is worth checking once.
first_in_([X|_], X, _) :- !.
first_in_([_, X|_], X, _) :- !.
first_in_([_, _, X|_], X, _) :- !.
first_in_([_, _, _, X|_], X, _) :- !.
first_in_([_, _, _, _|Ys], X, Steps) :- Steps =\= 0, !, Left is Steps - 1, first_in_(Ys, X, Left).
first_in_(Ys, X, 0) :- !, ( '$list_end'(Ys, _) -> first_in_(Ys, X, -1) ; type_error(list, Ys) ).
first_in_([_|Ys], X, Steps) :- !, first_in_(Ys, X, Steps).
first_in_(End, _, _) :- End \== [], type_error(list, End).

:- declare(append/2, [moded]).
:- declare(append/3, [logical, cut_free]).
append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).
append(Lists, Whole) :- must_be(list, Lists), append_(Lists, Whole).

append_([], []).
append_([List|Lists], Whole) :- append(List, Rest, Whole), append_(Lists, Rest).

:- declare(prefix/2, [logical, cut_free]).
prefix(Part, Whole) :- append(Part, _, Whole).

:- declare(select/3, [logical, cut_free]).
:- declare(select/4, [logical, cut_free]).
select(X, [Y|Ys], Rest) :- select_(Ys, Y, X, Rest).
select(X, [X|Xs], Y, [Y|Xs]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).

select_(Ys, X, X, Ys).
select_([Z|Zs], Y, X, [Y|Rest]) :- select_(Zs, Z, X, Rest).

:- declare(selectchk/3, [moded]).
selectchk(X, Xs, Rest) :- select(X, Xs, Found), !, Rest = Found.
selectchk(X, Xs, Y, Ys) :- select(X, Xs, Y, Ys), !.

:- declare(nextto/3, [logical, cut_free]).
nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|Zs]) :- nextto(X, Y, Zs).

:- declare(delete/3, [moded]).
delete([], _, []).
delete([X|Xs], Y, Kept) :- ( X \= Y -> Kept = [X|Rest] ; Kept = Rest ), delete(Xs, Y, Rest).

:- declare(nth0/3, [logical]).
:- declare(nth0/4, [logical]).
nth0(Index, List, X) :- nth_(0, Index, List, X).
nth0(Index, List, X, Rest) :- nth_(0, Index, List, X, Rest).

:- declare(nth1/3, [logical]).
:- declare(nth1/4, [logical]).
nth1(Index, List, X) :- nth_(1, Index, List, X).
nth1(Index, List, X, Rest) :- nth_(1, Index, List, X, Rest).

nth_(First, Index, List, X) :- integer(Index), Index >= First, !, N is Index - First, at_(N, List, X).
nth_(First, Index, [Y|Ys], X) :- var(Index), !, each_at_(Ys, Y, X, First, Index).
nth_(_, Index, _, _) :- nonvar(Index), must_be(integer, Index), fail.
nth_(First, Index, List, X, Rest) :-
    (   var(Index)
    ->  each_taken_(List, X, Rest, First, Index)
    ;   ( First == 0 -> must_be(nonneg, Index) ; must_be(positive_integer, Index) ),
        N is Index - First, taken_(N, List, X, Rest)
    ).

at_(N, [_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _|Ys], X) :- N > 15, !, M is N - 16, at_(M, Ys, X).
at_(N, [_, _, _, _|Ys], X) :- N > 3, !, M is N - 4, at_(M, Ys, X).
at_(0, [X|_], X).
at_(1, [_, X|_], X).
at_(2, [_, _, X|_], X).
at_(3, [_, _, _, X|_], X).

each_at_(_, X, X, N, N).
each_at_([Y|Ys], _, X, N, Index) :- M is N + 1, each_at_(Ys, Y, X, M, Index).

taken_(0, [X|Xs], X, Xs).
taken_(N, [Y|Ys], X, [Y|Rest]) :- N > 0, M is N - 1, taken_(M, Ys, X, Rest).

each_taken_([X|Xs], X, Xs, N, N).
each_taken_([Y|Ys], X, [Y|Rest], N, Index) :- M is N + 1, each_taken_(Ys, X, Rest, M, Index).

:- declare(last/2, [logical, cut_free]).
last([X|Xs], Last) :- last_(Xs, X, Last).

last_([], Last, Last).
last_([X|Xs], _, Last) :- last_(Xs, X, Last).

proper_length(List, Length) :- is_list(List), length(List, Length).

:- declare(same_length/2, [logical, cut_free]).
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

:- declare(reverse/2, [logical, cut_free]).
reverse(Xs, Ys) :- reverse_(Xs, Ys, [], Ys).

% The second argument counts down the result, so that this ends if only that is known.
reverse_([], [], Ys, Ys).
reverse_([X|Xs], [_|Bound], Done, Ys) :- reverse_(Xs, Bound, [X|Done], Ys).

:- declare(permutation/2, [logical]).
permutation(Xs, Ys) :-
    must_be(list_or_partial_list, Xs),
    must_be(list_or_partial_list, Ys),
    same_length(Xs, Ys),
    permutation_(Xs, Ys).

permutation_([], []).
permutation_([X|Xs], [Y|Ys]) :- select_(Xs, X, Y, Rest), permutation_(Rest, Ys).

:- declare(flatten/2, [moded]).
flatten(Term, Flat) :- flatten_(Term, Items, []), Flat = Items.

flatten_(X, [X|Tail], Tail) :- var(X), !.
flatten_([], Tail, Tail) :- !.
flatten_([X|Xs], Items, Tail) :- !, flatten_(X, Items, Middle), flatten_(Xs, Middle, Tail).
flatten_(X, [X|Tail], Tail).

clumped([], []).
clumped([X|Xs], [X-Count|Runs]) :- run_(Xs, X, 1, Count, Rest), clumped(Rest, Runs).

run_([Y|Ys], X, N, Count, Rest) :- X == Y, !, M is N + 1, run_(Ys, X, M, Count, Rest).
run_(Rest, _, Count, Count, Rest).

:- declare(sum_list/2, [moded]).
sum_list(Xs, Sum) :- known_(Xs, lists:sum_list(Xs, Sum)), sum_(Xs, 0, Sum).

:- declare(sumlist/2, [moded]).
sumlist(Xs, Sum) :- sum_list(Xs, Sum).

sum_([], Sum, Sum).
sum_([X|Xs], A, Sum) :- B is A + X, sum_(Xs, B, Sum).

:- declare(max_list/2, [moded]).
max_list(List, Max) :- known_(List, lists:max_list(List, Max)), List = [X|Xs], max_(Xs, X, Max).

max_([], Max, Max).
max_([X|Xs], A, Max) :- B is max(A, X), max_(Xs, B, Max).

:- declare(min_list/2, [moded]).
min_list(List, Min) :- known_(List, lists:min_list(List, Min)), List = [X|Xs], min_(Xs, X, Min).

min_([], Min, Min).
min_([X|Xs], A, Min) :- B is min(A, X), min_(Xs, B, Min).

:- declare(max_member/2, [moded]).
max_member(Max, List) :- known_(List, lists:max_member(Max, List)), sort(0, @>=, List, [Max|_]).
max_member(AtMost, Max, List) :-
    known_(List, lists:max_member(AtMost, Max, List)),
    List = [X|Xs],
    foldl(library:greater_(AtMost), Xs, X, Max).

:- declare(min_member/2, [moded]).
min_member(Min, List) :- known_(List, lists:min_member(Min, List)), msort(List, [Min|_]).
min_member(AtMost, Min, List) :-
    known_(List, lists:min_member(AtMost, Min, List)),
    List = [X|Xs],
    foldl(library:lesser_(AtMost), Xs, X, Min).

greater_(AtMost, X, Best, Max) :- ( call(AtMost, X, Best) -> Max = Best ; Max = X ).

lesser_(AtMost, X, Best, Min) :- ( call(AtMost, Best, X) -> Min = Best ; Min = X ).

:- declare(numlist/3, [moded]).
numlist(Low, High, Numbers) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    numlist_(Low, High, Numbers).

numlist_(N, High, [N|Ns]) :- N < High, !, M is N + 1, numlist_(M, High, Ns).
numlist_(N, _, [N]).

:- declare(is_set/1, [moded]).
is_set(List) :- is_list(List), sort(List, Set), same_length(List, Set).

:- declare(list_to_set/2, [moded]).
list_to_set(List, Set) :-
    must_be(list, List),
    numbered_(List, 1, Pairs),
    sort(1, @<, Pairs, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

numbered_([], _, []).
numbered_([X|Xs], N, [X-N|Pairs]) :- M is N + 1, numbered_(Xs, M, Pairs).

:- declare(intersection/3, [moded]).
intersection(Xs, Ys, Both) :- known_(Xs, lists:intersection(Xs, Ys, Both)), shared_(Xs, Ys, Both, _).

:- declare(subtract/3, [moded]).
subtract(Xs, Ys, Left) :- known_(Xs, lists:subtract(Xs, Ys, Left)), shared_(Xs, Ys, _, Left).

:- declare(union/3, [moded]).
union(Xs, Ys, Either) :-
    known_(Xs, lists:union(Xs, Ys, Either)),
    shared_(Xs, Ys, _, Own),
    append(Own, Ys, Either).

:- declare(subset/2, [moded]).
subset(Xs, Ys) :- known_(Xs, lists:subset(Xs, Ys)), shared_(Xs, Ys, _, []).

% The items that are in Ys, and the others.
shared_([], _, [], []).
shared_([X|Xs], Ys, In, Out) :-
    (   memberchk(X, Ys)
    ->  In = [X|Ins], shared_(Xs, Ys, Ins, Out)
    ;   Out = [X|Outs], shared_(Xs, Ys, In, Outs)
    ).

merge([], Ys, Ys) :- !.
merge(Xs, [], Xs) :- !.
merge([X|Xs], [Y|Ys], [Z|Zs]) :-
    ( X @=< Y -> Z = X, merge(Xs, [Y|Ys], Zs) ; Z = Y, merge([X|Xs], Ys, Zs) ).

:- declare(pairs_keys_values/3, [logical, cut_free]).
pairs_keys_values([], [], []).
pairs_keys_values([K-V|Pairs], [K|Ks], [V|Vs]) :- pairs_keys_values(Pairs, Ks, Vs).

:- declare(pairs_keys/2, [logical, cut_free]).
pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).

:- declare(pairs_values/2, [logical, cut_free]).
pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).

transpose_pairs(Pairs, Sorted) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Flipped, Values, Keys),
    keysort(Flipped, Sorted).

map_list_to_pairs(Function, Xs, Pairs) :-
    maplist(Function, Xs, Keys),
    pairs_keys_values(Pairs, Keys, Xs).

group_pairs_by_key([], []).
group_pairs_by_key([K-V|Pairs], [K-[V|Vs]|Groups]) :-
    same_key_(Pairs, K, Vs, Rest),
    group_pairs_by_key(Rest, Groups).

same_key_([J-V|Pairs], K, [V|Vs], Rest) :- J == K, !, same_key_(Pairs, K, Vs, Rest).
same_key_(Rest, _, [], Rest).

:- declare(predsort(3, +, -), []).
predsort(Order, List, Sorted) :-
    must_be(list, List),
    length(List, Length),
    sort_front_(Length, Order, List, [], Found), !,
    Sorted = Found.

% Sort the first N items, which leaves Rest.
sort_front_(0, _, Rest, Rest, []).
sort_front_(1, _, [X|Rest], Rest, [X]).
sort_front_(N, Order, List, Rest, Sorted) :-
    N > 1, Half is N // 2, Others is N - Half,
    sort_front_(Half, Order, List, Middle, Xs),
    sort_front_(Others, Order, Middle, Rest, Ys),
    merge_by_(Xs, Ys, Order, Sorted).

merge_by_([], Ys, _, Ys) :- !.
merge_by_(Xs, [], _, Xs) :- !.
merge_by_([X|Xs], [Y|Ys], Order, Sorted) :-
    call(Order, Sign, X, Y), !,
    (   Sign = (<) -> Sorted = [X|Zs], merge_by_(Xs, [Y|Ys], Order, Zs)
    ;   Sign = (>) -> Sorted = [Y|Zs], merge_by_([X|Xs], Ys, Order, Zs)
    ;   Sign = (=), merge_by_([X|Xs], Ys, Order, Sorted)
    ).
