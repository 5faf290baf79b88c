% library(rbtrees), on the trees of library(assoc).

rb_new(Tree) :- empty_assoc(Tree).

rb_empty(Tree) :- empty_assoc(Tree).

list_to_rbtree(Pairs, Tree) :- sort(1, @<, Pairs, Unique), list_to_assoc(Unique, Tree).

ord_list_to_rbtree(Pairs, Tree) :- list_to_assoc(Pairs, Tree).

rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).

rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).

rb_insert(Tree, Key, Value, Changed) :- put_assoc(Key, Tree, Value, Changed).

rb_insert_new(Tree, Key, Value, Changed) :- \+ get_(Tree, Key, _), put_assoc(Key, Tree, Value, Changed).

rb_update(Tree, Key, New, Changed) :- get_assoc(Key, Tree, _, Changed, New).
rb_update(Tree, Key, Old, New, Changed) :- get_assoc(Key, Tree, Old, Changed, New).

rb_delete(Tree, Key, Rest) :- del_assoc(Key, Tree, _, Rest).
rb_delete(Tree, Key, Value, Rest) :- del_assoc(Key, Tree, Value, Rest).

rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).

rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).

rb_del_min(Tree, Key, Value, Rest) :- del_min_assoc(Tree, Key, Value, Rest).

rb_del_max(Tree, Key, Value, Rest) :- del_max_assoc(Tree, Key, Value, Rest).

rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).

rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).

rb_size(Tree, Size) :- assoc_to_list(Tree, Pairs), length(Pairs, Size).

rb_fold(Goal, Tree, Start, End) :- assoc_to_list(Tree, Pairs), foldl(Goal, Pairs, Start, End).
