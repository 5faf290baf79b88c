% library(nb_set), on tries, and library(hashtable), on the trees of library(assoc).

empty_nb_set(nb_set(Trie)) :- ( var(Trie) -> trie_new(Trie) ; \+ trie_gen(Trie, _) ).

add_nb_set(Key, Set) :- add_nb_set(Key, Set, _).
add_nb_set(Key, nb_set(Trie), New) :-
    ( trie_lookup(Trie, Key, _) -> New = false ; New = true, trie_insert(Trie, Key) ).

size_nb_set(nb_set(Trie), Size) :- trie_property(Trie, value_count(Size)).

nb_set_to_list(nb_set(Trie), Keys) :- findall(Key, trie_gen(Trie, Key), Found), msort(Found, Keys).

gen_nb_set(Set, Key) :- nb_set_to_list(Set, Keys), member(Key, Keys).

% Backtracking undoes a change to a hash table.
ht_new(Table) :- duplicate_term(ht(t), Table).

ht_is_hashtable(Table) :- nonvar(Table), Table = ht(_).

ht_get(ht(Tree), Key, Value) :- must_be(nonvar, Key), get_assoc(Key, Tree, Value).

ht_put(Table, Key, Value) :-
    must_be(nonvar, Key),
    Table = ht(Tree),
    put_assoc(Key, Tree, Value, Changed),
    setarg(1, Table, Changed).
ht_put(Table, Key, Value, Default, Old) :-
    ( ht_get(Table, Key, Found) -> Old = Found ; Old = Default ),
    ht_put(Table, Key, Value).

ht_put_new(Table, Key, Value) :- \+ ht_get(Table, Key, _), ht_put(Table, Key, Value).

ht_update(Table, Key, Old, New) :- ht_get(Table, Key, Old), ht_put(Table, Key, New).

ht_del(Table, Key, Value) :-
    must_be(nonvar, Key),
    Table = ht(Tree),
    del_assoc(Key, Tree, Value, Rest),
    setarg(1, Table, Rest).

ht_gen(ht(Tree), Key, Value) :- gen_assoc(Key, Tree, Value).

ht_keys(ht(Tree), Keys) :- assoc_to_keys(Tree, Keys).

ht_size(Table, Size) :- ht_keys(Table, Keys), length(Keys, Size).

ht_pairs(Table, Pairs) :-
    (   var(Table)
    ->  must_be(list(pair), Pairs), ht_new(Table), pairs_keys_values(Pairs, Keys, Values),
        maplist(hashtable:ht_put(Table), Keys, Values)
    ;   Table = ht(Tree), assoc_to_list(Tree, Pairs)
    ).
