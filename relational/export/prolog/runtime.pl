% Run Goal, and then all that it leaves waiting.
settled(Goal) :-
    waiting(Outer),
    b_setval(waiting, []),
    call(Goal),
    settle,
    b_setval(waiting, Outer).

% Run all the goals that wait: finite domains first, subqueries late.
settle :-
    force([domain, wide_domain, list, subquery, root, arithmetic, type]).

% Run the waiting goals that give values, before a condition is judged.
catch_up :-
    force([domain, wide_domain, list, root]).

force(Kinds) :-
    waiting(Newest),
    reverse(Newest, Oldest),
    (   member(Kind, Kinds),
        member(Kind-Go, Oldest), var(Go)
    ->  Go = now, force(Kinds)
    ;   true
    ).

% Put off Goal until Go is bound, as force/1 will do if nothing else does.
postpone(Kind, Go, Goal) :-
    freeze(Go, Goal),
    waiting(Others),
    b_setval(waiting, [Kind-Go|Others]).

waiting(Goals) :-
    ( nb_current(waiting, Goals) -> true ; Goals = [] ).

% Each of Vars is in Domain. Their values are tried once the other goals have run.
in_domain(Domain, Vars) :-
    \+ ( member(X, Vars), nonvar(X), \+ integer(X) ),
    Vars ins Domain,
    ( member(Y, Vars), fd_size(Y, Size), Size > 1000 -> Kind = wide_domain ; Kind = domain ),
    postpone(Kind, _, labeling([ff], Vars)).

% Post Goal if it is about variables with domains, or gives a value to one other. Else it waits.
constrain(Goal) :-
    Goal =.. [Sign, Left, Right],
    term_variables(Goal, Vars),
    exclude(fd_var, Vars, Others),
    (   Vars \== Others,
        ( Others == [] ; Sign == (#=), ( Others == [Left] ; Others == [Right] ) ),
        forall(( sub_term(Leaf, Goal), atomic(Leaf) ), integer(Leaf))
    ->  call(Goal)
    ;   nth1(Place, [#=, #\=, #<, #=<, #>, #>=], Sign),
        nth1(Place, [=:=, =\=, <, =<, >, >=], Plain)
    ->  Test =.. [Plain, Left, Right],
        holds(Test)
    ).

% Truth is 1 if Goal holds, and else 0.
truth(Goal, Truth) :-
    term_variables(Goal, Vars),
    when_ground(Vars, ( refute(Vars, Goal) -> Truth = 0 ; Truth = 1 )).

fd_truth(Goal, Truth) :-
    Truth in 0..1,
    (   Goal = constrain(Comparison),
        forall(( sub_term(X, Comparison), \+ compound(X) ), ( integer(X) ; fd_var(X) ))
    ->  Truth #<==> Comparison
    ;   truth(Goal, Truth)
    ).

% A comes before B, once both are known.
less(A, B) :-
    when_ground(A-B, ( must_be(ground, A-B), A @< B )).

% To go from each place to the one that it holds, counting from 0, visits them all.
circuit_from_0(Places) :-
    length(Places, Length),
    Last is Length - 1,
    in_domain(0..Last, Places),
    maplist(one_more, Places, Nodes),
    circuit(Nodes).

one_more(X, Y) :-
    Y #= X + 1.

% No two items of List are the same. CLP(FD) prunes more, if they all have domains.
distinct_items(List) :-
    (   is_list(List), forall(member(X, List), ( integer(X) ; fd_var(X) ))
    ->  all_different(List)
    ;   all_dif(List)
    ).

% Run Goal as soon as one of Terms is bound and is not an open list, or else last.
when_known(Terms, Goal) :-
    postpone(list, Go, Goal),
    maplist(watch(Go), Terms).

watch(Go, Term) :-
    (   var(Term)
    ->  when(nonvar(Term), watch(Go, Term))
    ;   Term = [_|Tail]
    ->  watch(Go, Tail)
    ;   Go = now
    ).

% Each of Items is an integer in one of the Ranges, which are tried if nothing else binds it.
in_ranges(Ranges, Items) :-
    maplist(domaino(Ranges), Items).

domaino(Ranges, X) :-
    (   Ranges = [Least-_|_], append(_, [_-Most], Ranges), Most - Least >= 1000
    ->  Kind = wide_domain
    ;   Kind = domain
    ),
    postpone(Kind, Go, (
        ( var(X) ; integer(X) ) -> member(Low-High, Ranges), between(Low, High, X)
    )),
    watch(Go, X).

% Run Goal as soon as Vars are ground, or else last.
when_ground(Vars, Goal) :-
    postpone(subquery, Go, Goal),
    when(ground(Vars), Go = now).

% Goal has no answer, whatever Vars become.
noto(Vars, Goal) :-
    when_ground(Vars, refute(Vars, Goal)).

refute(Vars, Goal) :-
    copy_term(Vars, Before, Old),
    (   \+ settled(Goal)
    ->  true
    ;   settled(Goal), copy_term(Vars, After, New), Before-Old =@= After-New
    ->  fail
    ;   throw(error(instantiation_error, context(noto/2, 'the negation is undecided')))
    ).

% As findall/3, where no answer may depend on what Vars become.
findallo(Vars, Template, Goal, Items) :-
    copy_term(Vars, Before, Old),
    findall(Vars-Template, (
        settled(Goal),
        (   copy_term(Vars, After, New), Before-Old =@= After-New
        ->  true
        ;   throw(error(instantiation_error, context(findallo/4, 'the list is undecided')))
        )
    ), Pairs),
    pairs_keys_values(Pairs, Copies, Items),
    maplist(=(Vars), Copies).

% Part is nowhere in Term, now or later.
absento(Part, Term) :-
    dif(Part, Term),
    freeze(Term, (
        compound(Term), \+ functor(Term, @, 1)
    ->  Term =.. [_|Args], maplist(absento(Part), Args)
    ;   true
    )).

% X is of one of the Types, or will be. In the end, one type must suit all that is asked of X.
typeo(X, Types) :-
    freeze(X, has_type(X, Types)),
    postpone(type, _, (
        waiting(All), member(Type, Types),
        \+ ( member(typed(Y, Others)-_, All), Y == X, \+ memberchk(Type, Others) )
    ->  true
    )),
    postpone(typed(X, Types), now, true).

has_type(X, Types) :-
    (   ( X == [] ; X = [_|_] ) -> Type = list
    ;   X = @(Name) -> ( Name == none -> Type = none ; Type = boolean )
    ;   compound(X) -> functor(X, Name, Arity), Type = Name/Arity
    ;   integer(X) -> Type = integer
    ;   float(X) -> Type = float
    ;   number(X) -> Type = fraction
    ;   Type = atom
    ),
    memberchk(Type, Types).

% Test holds in exact arithmetic, and divides by no zero. It waits for its variables,
% but an equation is solved for the last of them if it is linear.
holds(Test) :-
    forall(( sub_term(Leaf, Test), atomic(Leaf) ), must_be(number, Leaf)),
    \+ divides_by_zero(Test),
    term_variables(Test, Vars),
    (   Vars == []
    ->  call(Test)
    ;   Vars = [X], Test = (Left =:= Right), linear(Left - Right, Slope, Rest), Slope =\= 0
    ->  Value is -Rest rdiv Slope,
        catch(X = Value, error(type_error(integer, _), _), fail)
    ;   ( Vars = [_], Test = (_ =:= _) -> Kind = root ; Kind = arithmetic ),
        postpone(Kind, Go, retry(Vars, Test)),
        maplist(watch(Go), Vars)
    ).

divides_by_zero(Expression) :-
    sub_term(Part, Expression), compound(Part),
    (   member(Part, [_ / Zero, _ rdiv Zero, _ div Zero, _ mod Zero]), Power = -1
    ;   Part = Zero^Power
    ),
    ground(Zero-Power), \+ divides_by_zero(Zero-Power),
    Zero =:= 0, Power < 0.

retry(Vars, Test) :-
    (   maplist(var, Vars)
    ->  throw(error(instantiation_error, context(holds/1, 'give its variables domains')))
    ;   holds(Test)
    ).

% Expression is Slope * X + Rest, where X is its one variable.
linear(X, 1, 0) :- var(X), !.
linear(E, 0, Rest) :- ground(E), !, Rest is E.
linear(- A, Slope, Rest) :- linear(A * -1, Slope, Rest).
linear(A - B, Slope, Rest) :- linear(A + B * -1, Slope, Rest).
linear(A / B, Slope, Rest) :- ground(B), linear(A * (1 / B), Slope, Rest).
linear(A + B, Slope, Rest) :-
    linear(A, SA, RA), linear(B, SB, RB),
    Slope is SA + SB, Rest is RA + RB.
linear(A * B, Slope, Rest) :-
    linear(A, SA, RA), linear(B, SB, RB), SA * SB =:= 0,
    Slope is SA * RB + SB * RA, Rest is RA * RB.

% No two items of List are the same, now or later.
all_dif(List) :-
    freeze(List, ( List = [X|Xs] -> dif_each(X, Xs), all_dif(Xs) ; List = [] )).

dif_each(X, List) :-
    freeze(List, ( List = [Y|Ys] -> dif(X, Y), dif_each(X, Ys) ; true )).

% As length/2, but false where that would raise an error.
length_of(List, Length) :-
    ( var(Length) -> true ; integer(Length), Length >= 0 ),
    is_of_type(list_or_partial_list, List),
    length(List, Length).

% As permutation/2, but it draws from the list that is known, and is true of ground lists once.
permuted(Xs, Ys) :-
    (   \+ is_list(Xs) -> permutation(Ys, Xs)
    ;   ground(Xs-Ys) -> msort(Xs, Sorted), msort(Ys, Sorted)
    ;   permutation(Xs, Ys)
    ).

% X is at Index in List, counting from First, which is 0 or 1.
item_at(First, Index, List, X) :-
    ( var(Index) -> true ; integer(Index), Index >= First ),
    ( First =:= 0 -> nth0(Index, List, X) ; nth1(Index, List, X) ).

sum_of(Items, Sum) :-
    maplist(must_be(number), Items),
    sum_list(Items, Total),
    Sum = Total.

least_of(Items, Least) :-
    msort(Items, [Least|_]).

greatest_of(Items, Greatest) :-
    msort(Items, Sorted),
    last(Sorted, Greatest).

% Answer is one of those of Goal that have the min, or the max, list of Costs.
best(Extreme, Costs, Answer, Goal) :-
    findall(Costs-Answer, Goal, Pairs),
    pairs_keys(Pairs, All),
    ( Extreme == min -> least_of(All, Costs) ; greatest_of(All, Costs) ),
    member(Costs-Answer, Pairs).

% Goal has an answer. Which comes first is not the same as in Python, so none may bind Vars.
once_if_ground(Vars, Goal) :-
    must_be(ground, Vars),
    once(Goal).

% Call a tabled Goal without the constraints on its variables, which tables cannot hold.
% It may not end without their domains, so those are tried first.
unconstrained(Goal) :-
    ( copy_term(Goal, _, []) -> true ; force([domain]) ),
    copy_term_nat(Goal, Plain),
    call(Plain),
    Goal = Plain.

% A table drops the constraints of a clause that waits for it. So before that, run only those
% Goals that leave none, and keep the Rest.
run_ready(Goals, Rest) :-
    (   select(maplist(call, Earlier), Goals, Others)
    ->  append(Earlier, Others, All), run_ready(All, Rest)
    ;   select(Goal, Goals, Others), \+ leaves_constraint(Goal)
    ->  labelled(Goal), run_ready(Others, Rest)
    ;   Rest = Goals
    ).

leaves_constraint(Goal) :-
    labelled(Goal),
    waiting(Waiting),
    ( member(_-Go, Waiting), var(Go) ; copy_term(Goal, _, [_|_]) ).

labelled(Goal) :-
    b_setval(waiting, []),
    call(Goal),
    force([domain]).

% Run what run_ready/2 has left. No constraint may outlast it.
run_rest(Goals) :-
    settled(maplist(call, Goals)),
    (   copy_term(Goals, _, [])
    ->  true
    ;   throw(error(instantiation_error, context(run_rest/1, 'a table cannot hold a constraint')))
    ).

% An odd number of the Goals are true.
odd_number_of(Goals) :-
    include(call, Goals, True),
    length(True, Count),
    Count mod 2 =:= 1.

% Row is one of Rows. In SWI-Prolog 9.0, tuples_in/2 alone can let a wrong one through.
in_table(Row, Rows) :-
    tuples_in([Row], Rows),
    when(ground(Row), memberchk(Row, Rows)).

% Houses, from left to right, given each category's house numbers and its values.
street(Positions, Values, Houses) :-
    maplist(by_position, Positions, Values, Columns),
    transpose(Columns, Rows),
    maplist(row_house, Rows, Houses).

by_position(Positions, Values, Column) :-
    pairs_keys_values(Pairs, Positions, Values),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Column).

row_house(Row, House) :-
    House =.. [house|Row].
