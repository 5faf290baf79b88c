% Run Goal, and then all that it leaves waiting: finite domains first, subqueries late.
settled(Goal) :-
    waiting(Outer),
    b_setval(waiting, []),
    call(Goal),
    force([domain, wide_domain, list, subquery, root, arithmetic, type]),
    b_setval(waiting, Outer).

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

% Try each value of Vars, once the other goals have run.
label_last(Vars) :-
    postpone(domain, _, labeling([ff], Vars)).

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

% X is an integer in one of the Ranges. They are tried only if nothing else binds X.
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
    ->  X is -Rest rdiv Slope
    ;   ( Vars = [_], Test = (_ =:= _) -> Kind = root ; Kind = arithmetic ),
        postpone(Kind, Go, retry(Vars, Test)),
        maplist(watch(Go), Vars)
    ).

divides_by_zero(Expression) :-
    sub_term(Part, Expression), compound(Part),
    (   member(Part, [_ / Zero, _ div Zero, _ mod Zero]), Power = -1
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
has_length(List, Length) :-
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

% Call a tabled Goal without the constraints on its variables, which tables cannot hold.
unconstrained(Goal) :-
    copy_term_nat(Goal, Plain),
    call(Plain),
    Goal = Plain.

% Try each value of the variables of Term whose domains are narrow.
label_narrow(Term) :-
    term_variables(Term, Vars),
    (   member(X, Vars), fd_size(X, Size), integer(Size), Size =< 1000
    ->  indomain(X), label_narrow(Term)
    ;   true
    ).

% Keep the values that Goal gives at once, but none of its constraints.
glimpse(Goal) :-
    findall(Plain, ( once(Goal), copy_term_nat(Goal, Plain) ), [Goal]).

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
