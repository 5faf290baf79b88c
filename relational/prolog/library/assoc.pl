% library(assoc): AVL trees. A tree is t, or t(Key, Value, Height, Left, Right).

empty_assoc(t).

is_assoc(Tree) :- nonvar(Tree), height_(Tree, _).

get_assoc(Key, Tree, Value) :-
    ( is_assoc(Tree) -> get_(Tree, Key, Value) ; must_be(nonvar, Tree), type_error(assoc, Tree) ).
get_assoc(Key, Tree, Old, Changed, New) :- get_assoc(Key, Tree, Old), put_(Tree, Key, New, Changed).

get_(t(K, V, _, L, R), Key, Value) :-
    compare(Sign, Key, K),
    ( Sign = (<) -> get_(L, Key, Value) ; Sign = (>) -> get_(R, Key, Value) ; Value = V ).

put_assoc(Key, Tree, Value, Changed) :- must_be(nonvar, Tree), put_(Tree, Key, Value, Changed).

put_(t, Key, Value, t(Key, Value, 1, t, t)).
put_(t(K, V, H, L, R), Key, Value, Tree) :-
    compare(Sign, Key, K),
    (   Sign = (<) -> put_(L, Key, Value, Left), balanced_(K, V, Left, R, Tree)
    ;   Sign = (>) -> put_(R, Key, Value, Right), balanced_(K, V, L, Right, Tree)
    ;   Tree = t(K, Value, H, L, R)
    ).

del_assoc(Key, t(K, V, _, L, R), Value, Tree) :-
    compare(Sign, Key, K),
    (   Sign = (<) -> del_assoc(Key, L, Value, Left), balanced_(K, V, Left, R, Tree)
    ;   Sign = (>) -> del_assoc(Key, R, Value, Right), balanced_(K, V, L, Right, Tree)
    ;   Value = V,
        ( del_min_assoc(R, J, W, Right) -> balanced_(J, W, L, Right, Tree) ; Tree = L )
    ).

del_min_assoc(Tree, Key, Value, Rest) :- min_assoc(Tree, Key, Value), del_assoc(Key, Tree, _, Rest).

del_max_assoc(Tree, Key, Value, Rest) :- max_assoc(Tree, Key, Value), del_assoc(Key, Tree, _, Rest).

min_assoc(t(K, V, _, L, _), Key, Value) :- ( L == t -> Key-Value = K-V ; min_assoc(L, Key, Value) ).

max_assoc(t(K, V, _, _, R), Key, Value) :- ( R == t -> Key-Value = K-V ; max_assoc(R, Key, Value) ).

height_(t, 0).
height_(t(_, _, H, _, _), H).

node_(K, V, L, R, t(K, V, H, L, R)) :- height_(L, A), height_(R, B), H is max(A, B) + 1.

% A node, rotated if the heights of its sides differ by two.
balanced_(K, V, L, R, Tree) :-
    height_(L, A),
    height_(R, B),
    (   A > B + 1 -> lift_left_(L, K, V, R, Tree)
    ;   B > A + 1 -> lift_right_(R, K, V, L, Tree)
    ;   H is max(A, B) + 1, Tree = t(K, V, H, L, R)
    ).

lift_left_(t(J, W, _, Outer, Inner), K, V, R, Tree) :-
    (   height_(Outer, A), Inner = t(I, U, B, X, Y), B > A
    ->  node_(J, W, Outer, X, Left), node_(K, V, Y, R, Right), node_(I, U, Left, Right, Tree)
    ;   node_(K, V, Inner, R, Right), node_(J, W, Outer, Right, Tree)
    ).

lift_right_(t(J, W, _, Inner, Outer), K, V, L, Tree) :-
    (   height_(Outer, A), Inner = t(I, U, B, X, Y), B > A
    ->  node_(K, V, L, X, Left), node_(J, W, Y, Outer, Right), node_(I, U, Left, Right, Tree)
    ;   node_(K, V, L, Inner, Left), node_(J, W, Left, Outer, Tree)
    ).

list_to_assoc(Pairs, Tree) :-
    sort(1, @<, Pairs, Unique),
    ( same_length(Pairs, Unique) -> true ; domain_error(unique_key_pairs, Pairs) ),
    foldl(library:put_pair_, Unique, t, Tree).

ord_list_to_assoc(Pairs, Tree) :- list_to_assoc(Pairs, Tree).

put_pair_(Key-Value, Tree, Changed) :- put_(Tree, Key, Value, Changed).

assoc_to_list(Tree, Pairs) :- must_be(nonvar, Tree), in_order_(Tree, Pairs, []).

in_order_(t, Pairs, Pairs).
in_order_(t(K, V, _, L, R), Pairs, Tail) :- in_order_(L, Pairs, [K-V|Rest]), in_order_(R, Rest, Tail).

assoc_to_keys(Tree, Keys) :- assoc_to_list(Tree, Pairs), pairs_keys(Pairs, Keys).

assoc_to_values(Tree, Values) :- assoc_to_list(Tree, Pairs), pairs_values(Pairs, Values).

gen_assoc(Key, Tree, Value) :- assoc_to_list(Tree, Pairs), member(Key-Value, Pairs).

map_assoc(Goal, Tree) :- assoc_to_values(Tree, Values), maplist(Goal, Values).
map_assoc(_, t, t).
map_assoc(Goal, t(K, V, H, L, R), t(K, W, H, Left, Right)) :-
    map_assoc(Goal, L, Left),
    call(Goal, V, W),
    map_assoc(Goal, R, Right).
