% library(assoc): AVL trees. A tree is t, or t(Key, Value, Balance, Left, Right).
% Balance is < if the left side is the taller, > if the right is, and otherwise -.

empty_assoc(t).

is_assoc(Tree) :-
    height_(Tree, _),
    assoc_to_keys(Tree, Keys),
    sort(Keys, Sorted),
    Keys == Sorted.

% It fails unless each node has the balance that it claims.
height_(Tree, Height) :-
    nonvar(Tree),
    (   Tree == t -> Height = 0
    ;   Tree = t(_, _, Balance, L, R), height_(L, Left), height_(R, Right),
        abs(Left - Right) =< 1,
        ( Left > Right -> Balance == (<) ; Left < Right -> Balance == (>) ; Balance == (-) ),
        Height is max(Left, Right) + 1
    ).

is_node_(Tree) :- nonvar(Tree), ( Tree = t(_, _, _, _, _) -> true ; Tree == t ).

tree_in_(Tree, Goal) :- ( is_node_(Tree) -> true ; no_rule_(assoc:Goal) ).

get_assoc(Key, Tree, Value) :-
    ( is_node_(Tree) -> get_(Tree, Key, Value) ; must_be(nonvar, Tree), type_error(btree, Tree) ).
get_assoc(Key, Tree, Old, Changed, New) :-
    get_assoc(Key, Tree, Old),
    put_assoc(Key, Tree, New, Changed).

get_(t(K, V, _, L, R), Key, Value) :-
    compare(Sign, Key, K),
    ( Sign = (<) -> get_(L, Key, Value) ; Sign = (>) -> get_(R, Key, Value) ; Value = V ).

put_assoc(Key, Tree, Value, Changed) :-
    tree_in_(Tree, put_assoc(Key, Tree, Value, Changed)),
    put_(Tree, Key, Value, Changed, _).

% The last argument says whether the height is the `same`, or is one `more` or `less`.
put_(t, Key, Value, t(Key, Value, -, t, t), more).
put_(t(K, V, B, L, R), Key, Value, Tree, Change) :-
    compare(Sign, Key, K),
    (   Sign = (<) -> put_(L, Key, Value, Left, C), mend_(C, <, t(K, V, B, Left, R), Tree, Change)
    ;   Sign = (>) -> put_(R, Key, Value, Right, C), mend_(C, >, t(K, V, B, L, Right), Tree, Change)
    ;   Tree = t(K, Value, B, L, R), Change = same
    ).

del_assoc(Key, Tree, Value, Rest) :-
    tree_in_(Tree, del_assoc(Key, Tree, Value, Rest)),
    del_(Tree, Key, Value, Rest, _).

del_(t(K, V, B, L, R), Key, Value, Tree, Change) :-
    compare(Sign, Key, K),
    (   Sign = (<) -> del_(L, Key, Value, Left, C), mend_(C, <, t(K, V, B, Left, R), Tree, Change)
    ;   Sign = (>) -> del_(R, Key, Value, Right, C), mend_(C, >, t(K, V, B, L, Right), Tree, Change)
    ;   L == t -> Value = V, Tree = R, Change = less
    ;   R == t -> Value = V, Tree = L, Change = less
    ;   B == (>)
    ->  Value = V, min_assoc(R, J, W), del_(R, J, _, Right, C),
        mend_(C, >, t(J, W, B, L, Right), Tree, Change)
    ;   Value = V, max_assoc(L, J, W), del_(L, J, _, Left, C),
        mend_(C, <, t(J, W, B, Left, R), Tree, Change)
    ).

% Balance a node after the height of one side has changed.
mend_(same, _, Tree, Tree, same).
mend_(more, Side, Node, Tree, Change) :-
    tilt_(Side, Node, Tree),
    ( Node = t(_, _, -, _, _) -> Change = more ; Change = same ).
mend_(less, Side, Node, Tree, Change) :-
    ( Side == (<) -> tilt_(>, Node, Tree) ; tilt_(<, Node, Tree) ),
    ( Tree = t(_, _, -, _, _) -> Change = less ; Change = same ).

tilt_(Side, t(K, V, B, L, R), Tree) :-
    (   B == (-) -> Tree = t(K, V, Side, L, R)
    ;   B \== Side -> Tree = t(K, V, -, L, R)
    ;   Side == (<) -> lift_left_(L, K, V, R, Tree)
    ;   lift_right_(R, K, V, L, Tree)
    ).

lift_left_(t(J, W, <, X, Y), K, V, R, t(J, W, -, X, t(K, V, -, Y, R))) :- !.
lift_left_(t(J, W, -, X, Y), K, V, R, t(J, W, >, X, t(K, V, <, Y, R))) :- !.
lift_left_(t(J, W, >, X, t(I, U, B, Y, Z)), K, V, R, t(I, U, -, t(J, W, P, X, Y), t(K, V, Q, Z, R))) :-
    sides_(B, P, Q).

lift_right_(t(J, W, >, X, Y), K, V, L, t(J, W, -, t(K, V, -, L, X), Y)) :- !.
lift_right_(t(J, W, -, X, Y), K, V, L, t(J, W, <, t(K, V, >, L, X), Y)) :- !.
lift_right_(t(J, W, <, t(I, U, B, X, Y), Z), K, V, L, t(I, U, -, t(K, V, P, L, X), t(J, W, Q, Y, Z))) :-
    sides_(B, P, Q).

% The balances of the two sides after a double rotation, from that of the node which rose.
sides_(<, -, >).
sides_(-, -, -).
sides_(>, <, -).

del_min_assoc(Tree, Key, Value, Rest) :- min_assoc(Tree, Key, Value), del_assoc(Key, Tree, _, Rest).

del_max_assoc(Tree, Key, Value, Rest) :- max_assoc(Tree, Key, Value), del_assoc(Key, Tree, _, Rest).

min_assoc(Tree, Key, Value) :-
    tree_in_(Tree, min_assoc(Tree, Key, Value)),
    Tree = t(K, V, _, L, _),
    ( L == t -> Key-Value = K-V ; min_assoc(L, Key, Value) ).

max_assoc(Tree, Key, Value) :-
    tree_in_(Tree, max_assoc(Tree, Key, Value)),
    Tree = t(K, V, _, _, R),
    ( R == t -> Key-Value = K-V ; max_assoc(R, Key, Value) ).

list_to_assoc(Pairs, Tree) :-
    keysort(Pairs, Sorted),
    sort(1, @<, Sorted, Unique),
    ( same_length(Pairs, Unique) -> true ; domain_error(unique_key_pairs, Pairs) ),
    length(Unique, Count),
    tree_(Count, Unique, [], _, Tree).

ord_list_to_assoc(Pairs, Tree) :-
    (   is_list(Pairs), pairs_keys(Pairs, Keys), is_ordset(Keys)
    ->  length(Pairs, Count), tree_(Count, Pairs, [], _, Tree)
    ;   must_be(nonvar, Pairs), domain_error(key_ordered_pairs, Pairs)
    ).

% A tree of the first N pairs, which leaves Rest.
tree_(0, Rest, Rest, 0, t) :- !.
tree_(N, Pairs, Rest, Height, t(K, V, B, L, R)) :-
    Half is N // 2, Others is N - Half - 1,
    tree_(Half, Pairs, [K-V|Middle], Left, L),
    tree_(Others, Middle, Rest, Right, R),
    Height is Left + 1,
    ( Left > Right -> B = (<) ; B = (-) ).

assoc_to_list(Tree, Pairs) :- must_be(nonvar, Tree), in_order_(Tree, Pairs, []).

in_order_(t, Pairs, Pairs).
in_order_(t(K, V, _, L, R), Pairs, Tail) :- in_order_(L, Pairs, [K-V|Rest]), in_order_(R, Rest, Tail).

assoc_to_keys(Tree, Keys) :- assoc_to_list(Tree, Pairs), pairs_keys(Pairs, Keys).

assoc_to_values(Tree, Values) :- assoc_to_list(Tree, Pairs), pairs_values(Pairs, Values).

gen_assoc(Key, Tree, Value) :-
    tree_in_(Tree, gen_assoc(Key, Tree, Value)),
    ( ground(Key) -> get_(Tree, Key, Value) ; in_order_(Tree, Pairs, []), member(Key-Value, Pairs) ).

map_assoc(Goal, Tree) :-
    tree_in_(Tree, map_assoc(Goal, Tree)),
    assoc_to_values(Tree, Values),
    maplist(Goal, Values).
map_assoc(Goal, Tree, Mapped) :- tree_in_(Tree, map_assoc(Goal, Tree, Mapped)), map_(Tree, Goal, Mapped).

map_(t, _, t).
map_(t(K, V, B, L, R), Goal, t(K, W, B, Left, Right)) :-
    map_(L, Goal, Left),
    call(Goal, V, W),
    map_(R, Goal, Right).
