% library(heaps): pairing heaps. A tree is nil, or t(Key, Priority, Trees).

empty_heap(heap(nil, 0)).

singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

heap_size(heap(_, Size), Size).

min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).
min_of_heap(Heap, P, K, Q, L) :- get_from_heap(Heap, P, K, Rest), min_of_heap(Rest, Q, L).

is_heap(Heap) :- nonvar(Heap), Heap = heap(Tree, Size), nonvar(Tree), integer(Size).

add_to_heap(Heap, Priority, Key, Larger) :-
    singleton_heap(One, Priority, Key),
    merge_heaps(Heap, One, Larger).

merge_heaps(heap(A, M), heap(B, N), heap(Tree, Size)) :- meld_(A, B, Tree), Size is M + N.

get_from_heap(heap(t(Key, Priority, Trees), N), Priority, Key, heap(Tree, Size)) :-
    meld_pairs_(Trees, Tree),
    Size is N - 1.

list_to_heap(Pairs, Heap) :- foldl(library:add_pair_, Pairs, heap(nil, 0), Heap).

add_pair_(Priority-Key, Heap, Larger) :- add_to_heap(Heap, Priority, Key, Larger).

heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Smaller)
    ->  Pairs = [Priority-Key|Rest], heap_to_list(Smaller, Rest)
    ;   Pairs = []
    ).

delete_from_heap(Heap, Priority, Key, Smaller) :-
    get_from_heap(Heap, P, K, Rest),
    (   K = Key
    ->  Priority = P, Smaller = Rest
    ;   delete_from_heap(Rest, Priority, Key, Others), add_to_heap(Others, P, K, Smaller)
    ).

meld_(nil, Tree, Tree) :- !.
meld_(Tree, nil, Tree) :- !.
meld_(A, B, Tree) :-
    A = t(J, P, As),
    B = t(K, Q, Bs),
    ( P @< Q -> Tree = t(J, P, [B|As]) ; Tree = t(K, Q, [A|Bs]) ).

meld_pairs_([], nil).
meld_pairs_([Tree], Tree) :- !.
meld_pairs_([A, B|Trees], Tree) :-
    meld_(A, B, Pair),
    meld_pairs_(Trees, Rest),
    meld_(Pair, Rest, Tree).
