% Delimited continuations. An interpreter runs the goal of reset/3, and keeps the goals that are
% still to run in a list, which is then the continuation. Each has its module and its cut's barrier.

:- declare(reset(0, ?, -), [system]).
reset(Goal, Ball, Continuation) :-
    context_module(Module),
    '$choice'(Barrier),
    resume_([goal(Module, Goal, Barrier)], Outcome),
    (   Outcome = shifted(Thrown, Rest)
    ->  ( Thrown = Ball -> Continuation = call_continuation(Rest) ; shift(Thrown) )
    ;   Continuation = 0
    ).

:- declare(shift/1, [system]).
shift(Ball) :- throw(error(existence_error(reset, Ball), context(shift/1, 'No matching reset/3 call'))).

:- declare(call_continuation/1, [system]).
call_continuation(Goals) :-
    '$choice'(Barrier),
    with_barrier_(Goals, Barrier, [], Own),
    resume_(Own, Outcome),
    ( Outcome = shifted(Ball, _) -> shift(Ball) ; true ).

with_barrier_([], _, Rest, Rest).
with_barrier_([goal(Module, Goal, _)|Goals], Barrier, Rest, [goal(Module, Goal, Barrier)|Own]) :-
    with_barrier_(Goals, Barrier, Rest, Own).

resume_([], done).
resume_([goal(Module, Goal, Barrier)|Rest], Outcome) :-
    must_be(callable, Goal),
    (   Goal = shift(Ball)
    ->  with_barrier_(Rest, none, [], Kept), Outcome = shifted(Ball, Kept)
    ;   Goal = reset(Inner, Wanted, Continuation)
    ->  '$choice'(Now),
        resume_([goal(Module, Inner, Now)], Result),
        (   Result == done -> Continuation = 0, resume_(Rest, Outcome)
        ;   Result = shifted(Wanted, Left)
        ->  Continuation = call_continuation(Left), resume_(Rest, Outcome)
        ;   Result = shifted(Ball, Left),
            Again = goal(Module, reset(call_continuation(Left), Wanted, Continuation), none),
            with_barrier_([Again|Rest], none, [], Kept), Outcome = shifted(Ball, Kept)
        )
    ;   Goal == !
    ->  '$cut'(Barrier), resume_(Rest, Outcome)
    ;   '$choice'(Now), step_(Goal, Module, Barrier, Now, Rest, Next), resume_(Next, Outcome)
    ).

% Now is the barrier of any cut that is local to the goal.
step_((A, B), M, Cut, _, Rest, [goal(M, A, Cut), goal(M, B, Cut)|Rest]) :- !.
step_((Left ; Else), M, Cut, Now, Rest, Next) :- nonvar(Left), Left = (If -> Then), !,
    ( Next = [goal(M, call(If), Now), goal(M, !, Now), goal(M, Then, Cut)|Rest]
    ; Next = [goal(M, Else, Cut)|Rest]
    ).
step_((Left ; Else), M, Cut, _, Rest, [goal(M, Goal, Cut)|Rest]) :- nonvar(Left), Left = (If *-> Then), !,
    ( M:If *-> Goal = Then ; Goal = Else ).
step_((A ; B), M, Cut, _, Rest, [goal(M, Goal, Cut)|Rest]) :- !, ( Goal = A ; Goal = B ).
step_((If -> Then), M, Cut, Now, Rest, Next) :- !, step_((If -> Then ; fail), M, Cut, Now, Rest, Next).
step_(M:Goal, _, Cut, _, Rest, [goal(M, Goal, Cut)|Rest]) :- !.
step_(call_continuation(Goals), _, _, Now, Rest, Next) :- !, with_barrier_(Goals, Now, Rest, Next).
step_(Goal, M, _, Now, Rest, [goal(M, Plain, Now)|Rest]) :- opened_(Goal, Plain), !.
step_(Goal, M, _, Now, Rest, [goal(Home, Body, Now)|Rest]) :- interpreted_(M, Goal, Home), !,
    clause(M:Goal, Body).
step_(Goal, M, _, _, Rest, Rest) :- M:Goal.

opened_(once(Goal), (call(Goal) -> true)).
opened_(ignore(Goal), (call(Goal) -> true ; true)).
opened_(phrase(Body, List), phrase(Body, List, [])).
opened_(phrase(Body, List, End), Goal) :-
    nonvar(Body), dcg_translate_rule((phrase --> Body), (phrase(List, End) :- Goal)).
opened_(Call, Goal) :- compound(Call), Call =.. [call, Closure|Extra], extended_(Closure, Extra, Goal).

extended_(Closure, Extra, Goal) :-
    (   \+ callable(Closure) -> fail
    ;   Closure = Module:Inner -> extended_(Inner, Extra, Plain), Goal = Module:Plain
    ;   Closure =.. Parts, append(Parts, Extra, All), Goal =.. All
    ).

% A shift inside any other goal, such as findall/3, finds no reset.
interpreted_(Module, Goal, Home) :-
    (   predicate_property(Module:Goal, interpreted)
    ->  \+ predicate_property(Module:Goal, tabled),
        (   predicate_property(Module:Goal, imported_from(Home))
        ->  \+ predicate_property(Module:Goal, meta_predicate(_))
        ;   Home = Module
        )
    ;   functor(Goal, Name, _), memberchk(Name, [maplist, foldl]), Home = Module
    ).
