% library(clpfd): the predicates that are made of others.

indomain(X) :- label([X]).

sum(Xs, Relation, Total) :-
    must_be(list, Xs),
    findall(1, member(_, Xs), Ones),
    scalar_product(Ones, Xs, Relation, Total).

chain(Xs, Relation) :-
    Xs ins inf..sup,
    must_be(ground, Relation),
    (   memberchk(Relation, [#=, #<, #=<, #>, #>=])
    ->  fd_neighbours_(Xs, clpfd:Relation)
    ;   domain_error(chain_relation, Relation)
    ).

fd_neighbours_([], _).
fd_neighbours_([X|Xs], Goal) :-
    ( Xs = [Y|_] -> call(Goal, X, Y), fd_neighbours_(Xs, Goal) ; true ).

fd_pairs_([], _).
fd_pairs_([X|Xs], Goal) :- maplist(call(Goal, X), Xs), fd_pairs_(Xs, Goal).

lex_chain(Lists) :-
    must_be(list(list), Lists),
    append(Lists, Xs),
    Xs ins inf..sup,
    fd_neighbours_(Lists, library:fd_lex_).

fd_lex_([], []).
fd_lex_([X|Xs], [Y|Ys]) :-
    X #=< Y,
    (   integer(X), integer(Y)
    ->  ( X =:= Y -> fd_lex_(Xs, Ys) ; true )
    ;   when(ground(X-Y), clpfd:lex_chain([[X|Xs], [Y|Ys]]))
    ).

global_cardinality(Xs, Pairs) :- global_cardinality(Xs, Pairs, []).
global_cardinality(Xs, Pairs, Options) :-
    must_be(list(list), [Xs, Pairs, Options]),
    forall(member(Pair, Pairs),
           ( Pair = Key-_ -> must_be(integer, Key) ; domain_error(gcc_pair, Pair) )),
    pairs_keys(Pairs, Keys),
    ( is_set(Keys) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    '$cardinality'(Xs, Pairs),
    (   memberchk(cost(Total, Matrix), Options), nonvar(Matrix)
    ->  maplist(library:fd_price_(Keys), Xs, Matrix, Prices), sum(Prices, #=, Total)
    ;   true
    ).

fd_domain_([], 1..0).
fd_domain_([N|Ns], Domain \/ N) :- fd_domain_(Ns, Domain).

fd_price_(Keys, X, Row, Price) :- element(At, Keys, X), element(At, Row, Price).

serialized(Starts, Durations) :-
    must_be(list(integer), Durations),
    Durations ins 0..sup,
    pairs_keys_values(Tasks, Starts, Durations),
    fd_pairs_(Tasks, library:fd_in_turn_).

fd_in_turn_(S-D, T-E) :- S + D #=< T #\/ T + E #=< S.

disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    fd_pairs_(Rectangles, library:fd_disjoint_).

fd_disjoint_(A, B) :-
    A =.. [_, X, W, Y, H],
    B =.. [_, U, V, Z, K],
    Across #<==> (X + W #=< U #\/ U + V #=< X),
    Down #<==> (Y + H #=< Z #\/ Z + K #=< Y),
    Across #\/ Down.

cumulative(Tasks) :- cumulative(Tasks, []).
cumulative(Tasks, Options) :-
    must_be(list(list), [Tasks, Options]),
    (   Options = [] -> Limit = 1
    ;   Options = [limit(Limit)] -> must_be(integer, Limit)
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    maplist(library:fd_task_, Tasks, Firsts, Lasts),
    (   min_list(Firsts, First), max_list(Lasts, Last)
    ->  numlist(First, Last, Times), maplist(library:fd_load_(Tasks, Limit), Times)
    ;   true
    ).

% The first and the last times at which a task may be running.
fd_task_(task(Start, Duration, End, Use, _), First, Last) :-
    Duration #> 0,
    Use #>= 0,
    End #= Start + Duration,
    fd_inf(Start, First),
    fd_sup(End, After),
    ( integer(First), integer(After) -> Last is After - 1 ; instantiation_error(Start) ).

fd_load_(Tasks, Limit, Time) :-
    foldl(library:fd_add_use_(Time), Tasks, 0, Load),
    Load #=< Limit.

fd_add_use_(Time, task(Start, _, End, Use, _), Load, Load + Runs * Use) :-
    Runs #<==> (Start #=< Time #/\ Time #< End).

automaton(Signs, Nodes, Arcs) :- automaton(Signs, _, Signs, Nodes, Arcs, [], [], _).
automaton(Items, Template, Signs, Nodes, Arcs, Counters, Initial, Final) :-
    must_be(list(list), [Signs, Nodes, Arcs, Counters, Initial]),
    ( var(Items) -> Items = Signs ; must_be(list, Items) ),
    maplist(library:fd_arc_(Counters), Arcs, Moves, Updates),
    findall(S, ( member(N, Nodes), arg(1, N, S) ; member(A-_-B, Moves), member(S, [A, B]) ), All),
    sort(All, States),
    findall([Arc, From, Sign, To],
            ( nth1(Arc, Moves, A-Sign-B), nth1(From, States, A), nth1(To, States, B) ),
            Rows),
    fd_state_(source, Nodes, States, First),
    fd_state_(sink, Nodes, States, Last),
    transpose(Updates, Columns),
    foldl(library:fd_move_(Rows, Template-Counters-Columns), Items, Signs, First-Initial, Last-Final).

fd_arc_(Counters, arc(From, Sign, To), From-Sign-To, Counters).
fd_arc_(_, arc(From, Sign, To, Updates), From-Sign-To, Updates).

fd_state_(Kind, Nodes, States, X) :-
    findall(At, ( member(Node, Nodes), Node =.. [Kind, State], nth1(At, States, State) ), Numbers),
    fd_domain_(Numbers, Domain),
    X in Domain.

% Each counter has a column, with its next value for each arc.
fd_move_(Rows, Scheme, Item, Sign, From-Before, To-After) :-
    tuples_in([[Arc, From, Sign, To]], Rows),
    copy_term_nat(Scheme, Template-Before-Columns),
    ignore(Template = Item),
    maplist(library:fd_count_(Arc), Columns, After).

fd_count_(Arc, Column, Next) :- maplist(clpfd:(#=), Values, Column), element(Arc, Values, Next).

transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  maplist(lists:same_length(First), Rows), fd_columns_(First, Rows, Columns)
    ;   Columns = []
    ).

fd_columns_([], _, []).
fd_columns_([_|Others], Rows, [Column|Columns]) :-
    fd_heads_(Rows, Column, Tails),
    fd_columns_(Others, Tails, Columns).

fd_heads_([], [], []).
fd_heads_([[X|Xs]|Rows], [X|Heads], [Xs|Tails]) :- fd_heads_(Rows, Heads, Tails).
