% library(rbtrees). A tree is rb(Tree), around one of library(assoc).

% The tree inside the argument of Goal.
rb_(Outer, Goal, Tree) :-
    ( nonvar(Outer), Outer = rb(Tree), nonvar(Tree) -> true ; no_rule_(rbtrees:Goal) ).

rb_new(rb(t)).

rb_empty(rb(t)).

is_rbtree(T) :- nonvar(T), T = rb(Tree), is_assoc(Tree).

list_to_rbtree(Pairs, T) :- sort(Pairs, Sorted), ord_list_to_rbtree(Sorted, T).

ord_list_to_rbtree(Pairs, rb(Tree)) :-
    must_be(list, Pairs),
    length(Pairs, Count),
    tree_(Count, Pairs, [], _, Tree).

rb_lookup(K, V, T) :- rb_(T, rb_lookup(K, V, T), Tree), get_(Tree, K, V).

rb_in(K, V, T) :- rb_(T, rb_in(K, V, T), Tree), gen_assoc(K, Tree, V).

rb_insert(T, K, V, U) :- rb_(T, rb_insert(T, K, V, U), Tree), put_(Tree, K, V, New, _), U = rb(New).

rb_insert_new(T, K, V, U) :-
    rb_(T, rb_insert_new(T, K, V, U), Tree),
    \+ get_(Tree, K, _),
    rb_insert(T, K, V, U).

rb_update(T, K, New, U) :- rb_update(T, K, _, New, U).
rb_update(T, K, Old, New, U) :-
    rb_(T, rb_update(T, K, Old, New, U), Tree),
    get_(Tree, K, Old),
    rb_insert(T, K, New, U).

rb_apply(T, K, Goal, U) :-
    rb_(T, rb_apply(T, K, Goal, U), Tree),
    get_(Tree, K, Old),
    call(Goal, Old, New),
    rb_insert(T, K, New, U).

rb_delete(T, K, U) :- rb_delete(T, K, _, U).
rb_delete(T, K, V, U) :- rb_(T, rb_delete(T, K, V, U), Tree), del_(Tree, K, V, New, _), U = rb(New).

rb_min(T, K, V) :- rb_(T, rb_min(T, K, V), Tree), min_assoc(Tree, K, V).

rb_max(T, K, V) :- rb_(T, rb_max(T, K, V), Tree), max_assoc(Tree, K, V).

rb_del_min(T, K, V, U) :- rb_(T, rb_del_min(T, K, V, U), Tree), del_min_assoc(Tree, K, V, New), U = rb(New).

rb_del_max(T, K, V, U) :- rb_(T, rb_del_max(T, K, V, U), Tree), del_max_assoc(Tree, K, V, New), U = rb(New).

rb_next(T, K, Next, V) :- rb_(T, rb_next(T, K, Next, V), Tree), beside_(Tree, K, >, none, Next-V).

rb_previous(T, K, Last, V) :- rb_(T, rb_previous(T, K, Last, V), Tree), beside_(Tree, K, <, none, Last-V).

% The nearest pair on one side of a key that is in the tree. Above is the nearest among its ancestors.
beside_(t(K, V, _, L, R), Key, Side, Above, Pair) :-
    compare(Sign, Key, K),
    (   Sign \== (=)
    ->  ( Sign == (<) -> Tree = L ; Tree = R ),
        ( Sign == Side -> Nearest = Above ; Nearest = K-V ),
        beside_(Tree, Key, Side, Nearest, Pair)
    ;   Side == (>), min_assoc(R, J, W) -> Pair = J-W
    ;   Side == (<), max_assoc(L, J, W) -> Pair = J-W
    ;   Pair = Above
    ).

rb_visit(T, Pairs) :- rb_(T, rb_visit(T, Pairs), Tree), in_order_(Tree, Pairs, []).

rb_keys(T, Keys) :- rb_(T, rb_keys(T, Keys), Tree), assoc_to_keys(Tree, Keys).

rb_size(T, Size) :- rb_(T, rb_size(T, Size), Tree), in_order_(Tree, Pairs, []), length(Pairs, Size).

rb_fold(Goal, T, Start, End) :-
    rb_(T, rb_fold(Goal, T, Start, End), Tree),
    in_order_(Tree, Pairs, []),
    foldl(Goal, Pairs, Start, End).

rb_map(T, Goal) :- rb_(T, rb_map(T, Goal), Tree), once(map_assoc(Goal, Tree)).
rb_map(T, Goal, U) :- rb_(T, rb_map(T, Goal, U), Tree), map_assoc(Goal, Tree, New), U = rb(New).

rb_partial_map(T, Keys, Goal, U) :-
    rb_(T, rb_partial_map(T, Keys, Goal, U), _),
    is_ordset(Keys),
    foldl(library:applied_(Goal), Keys, T, U).

applied_(Goal, Key, T, U) :- once(rb_apply(T, Key, Goal, U)).

rb_clone(T, U, Pairs) :-
    rb_(T, rb_clone(T, U, Pairs), Tree),
    map_assoc(library:any_two_, Tree, New),
    U = rb(New),
    in_order_(New, Pairs, []).

any_two_(_, _).
