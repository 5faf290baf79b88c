% library(ugraphs). A graph is an ordered list of Vertex-Neighbours pairs.

vertices_edges_to_ugraph(Given, Edges, Graph) :-
    must_be(list, Edges),
    pairs_keys_values(Edges, Starts, Ends),
    append([Given, Starts, Ends], All),
    sort(All, Vertices),
    sort(Edges, Sorted),
    adjacency_(Vertices, Sorted, Graph).

adjacency_([], _, []).
adjacency_([V|Vs], Edges, [V-Ns|Graph]) :- same_key_(Edges, V, Ns, Rest), adjacency_(Vs, Rest, Graph).

vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).

edges(Graph, Edges) :- findall(V-W, ( member(V-Ns, Graph), member(W, Ns) ), Edges).

ugraph_union(A, B, Union) :-
    append(A, B, Both), vertices(Both, Vs), edges(Both, Es),
    vertices_edges_to_ugraph(Vs, Es, Union).

add_vertices(Graph, Vs, Larger) :- vertices_edges_to_ugraph(Vs, [], New), ugraph_union(Graph, New, Larger).

add_edges(Graph, Es, Larger) :- vertices_edges_to_ugraph([], Es, New), ugraph_union(Graph, New, Larger).

del_vertices(Graph, Vs, Smaller) :-
    findall(V-Kept, ( member(V-Ns, Graph), \+ memberchk(V, Vs), subtract(Ns, Vs, Kept) ), Smaller).

del_edges(Graph, Gone, Smaller) :-
    vertices(Graph, Vs), edges(Graph, Es), subtract(Es, Gone, Kept),
    vertices_edges_to_ugraph(Vs, Kept, Smaller).

transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vs), edges(Graph, Es), transpose_pairs(Es, Flipped),
    vertices_edges_to_ugraph(Vs, Flipped, Transposed).

neighbours(V, [W-Ws|Graph], Ns) :- ( V == W -> Ns = Ws ; neighbours(V, Graph, Ns) ).

neighbors(V, Graph, Ns) :- neighbours(V, Graph, Ns).

reachable(V, Graph, Vs) :- reached_([V], Graph, [V], Vs).

reached_([], _, Seen, Seen).
reached_([V|Queue], Graph, Seen, All) :-
    neighbours(V, Graph, Ns),
    ord_union(Seen, Ns, More, New),
    append(New, Queue, Next),
    reached_(Next, Graph, More, All).

transitive_closure(Graph, Closure) :-
    findall(V-Vs, ( member(V-Ns, Graph), reached_(Ns, Graph, Ns, Vs) ), Closure).

% Kahn's algorithm. The vertex that was freed last goes first, as in SWI-Prolog.
top_sort(Graph, Sorted) :-
    transpose_ugraph(Graph, Transposed),
    findall(V, member(V-[], Transposed), Free),
    list_to_assoc(Transposed, Waiting),
    in_turn_(Free, Graph, Waiting, Sorted),
    same_length(Graph, Sorted).
top_sort(Graph, Tail, Sorted) :- top_sort(Graph, Vertices), append(Vertices, Tail, Sorted).

in_turn_([], _, _, []).
in_turn_([V|Free], Graph, Waiting, [V|Sorted]) :-
    neighbours(V, Graph, Ns),
    foldl(library:release_, Ns, Free-Waiting, Next-Left),
    in_turn_(Next, Graph, Left, Sorted).

release_(V, Free-Waiting, Next-Left) :-
    get_assoc(V, Waiting, [_|Others], Left, Others),
    ( Others == [] -> Next = [V|Free] ; Next = Free ).

complement(Graph, Complement) :-
    vertices(Graph, Vs),
    findall(V-Ws, ( member(V-Ns, Graph), ord_add_element(Ns, V, Own), ord_subtract(Vs, Own, Ws) ), Complement).

compose(A, B, Composed) :-
    append(A, B, Both), vertices(Both, All), sort(All, Vs),
    maplist(library:two_steps_(A, B), Vs, Composed).

two_steps_(A, B, U, U-Ws) :-
    findall(W, ( neighbours(U, A, Vs), member(V, Vs), neighbours(V, B, Ns), member(W, Ns) ), Found),
    sort(Found, Ws).

% Start comes before every vertex in the standard order.
connect_ugraph([], 0, []).
connect_ugraph([First-Ns|Rest], Start, [Start-Vs, First-Ns|Rest]) :-
    vertices([First-Ns|Rest], Vs),
    ( number(First) -> Start is First - 1 ; Start = 0 ).
