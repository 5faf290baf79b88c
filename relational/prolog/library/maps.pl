% library(nb_set), on tries, and library(hashtable), on the trees of library(assoc).

empty_nb_set(nb_set(Trie)) :- ( var(Trie) -> trie_new(Trie) ; \+ trie_gen(Trie, _) ).

add_nb_set(Key, Set) :- add_nb_set(Key, Set, _).
add_nb_set(Key, nb_set(Trie), New) :-
    ( trie_lookup(Trie, Key, _) -> New = false ; New = true, trie_insert(Trie, Key) ).

size_nb_set(nb_set(Trie), Size) :- trie_property(Trie, value_count(Size)).

nb_set_to_list(nb_set(Trie), Keys) :- findall(Key, trie_gen(Trie, Key), Found), msort(Found, Keys).

gen_nb_set(Set, Key) :- nb_set_to_list(Set, Keys), member(Key, Keys).

% A hash table is ht(Tree, Size). Backtracking undoes a change to it.
ht_new(Table) :- duplicate_term(ht(t, 0), Table).

ht_is_hashtable(Table) :- nonvar(Table), Table = ht(_, _).

ht_get(ht(Tree, _), Key, Value) :- must_be(nonvar, Key), get_(Tree, Key, Value).

ht_put(Table, Key, Value) :- ht_put(Table, Key, Value, _, _).
ht_put(Table, Key, Value, Default, Old) :-
    ( ht_get(Table, Key, Found) -> Old = Found, Added = 0 ; Old = Default, Added = 1 ),
    arg(1, Table, Tree),
    put_(Tree, Key, Value, Changed, _),
    ht_change_(Table, Changed, Added).

ht_change_(Table, Tree, Added) :-
    Table = ht(_, Old), Size is Old + Added,
    setarg(1, Table, Tree),
    setarg(2, Table, Size).

ht_put_new(Table, Key, Value) :- \+ ht_get(Table, Key, _), ht_put(Table, Key, Value).

ht_update(Table, Key, Old, New) :- ht_get(Table, Key, Old), ht_put(Table, Key, New).

ht_del(Table, Key, Value) :-
    must_be(nonvar, Key),
    Table = ht(Tree, _),
    del_assoc(Key, Tree, Value, Rest),
    ht_change_(Table, Rest, -1).

ht_gen(ht(Tree, _), Key, Value) :- gen_assoc(Key, Tree, Value).

ht_keys(ht(Tree, _), Keys) :- assoc_to_keys(Tree, Keys).

ht_size(ht(_, Size), Size).

ht_pairs(Table, Pairs) :-
    (   var(Table)
    ->  must_be(list(pair), Pairs), ht_new(Table), pairs_keys_values(Pairs, Keys, Values),
        maplist(hashtable:ht_put(Table), Keys, Values)
    ;   Table = ht(Tree, _), assoc_to_list(Tree, Pairs)
    ).
