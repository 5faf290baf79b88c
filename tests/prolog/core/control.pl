cut_in_body(X) :- member(X, [1, 2]), !.
cut_in_variable(X) :- G = !, member(X, [1, 2]), G.
cut_in_module(X) :- member(X, [1, 2]), user:( true, ! ).
loop :- loop.
count(0) :- !.
count(N) :- M is N - 1, count(M).

:- det(single/1).
single(1).
single(2).
single(3) :- member(_, [a, b]).

yield_all([]).
yield_all([X|Xs]) :- shift(yield(X)), yield_all(Xs).
collect(Goal, Xs) :-
    reset(Goal, yield(X), Rest),
    ( Rest == 0 -> Xs = [] ; Xs = [X|More], collect(Rest, More) ).
with_state(Goal, Old, New) :-
    reset(Goal, Ball, Rest),
    (   Rest == 0 -> New = Old
    ;   Ball = get(Old) -> with_state(Rest, Old, New)
    ;   Ball = put(Next), with_state(Rest, Next, New)
    ).
increment :- shift(get(N)), ( N > 1 -> true ; M is N + 1, shift(put(M)) ).

greater(X, Y, Max), X >= Y => Max = X.
greater(_, Y, Max) => Max = Y.
first([X|_], Y) => Y = X.

peano(0).
peano(s(N)) :- peano(N).
link(a, b). link(b, a). link(b, c). link(c, d).
route(X, X, [X]).
route(X, Z, [X|Path]) :- link(X, Y), route(Y, Z, Path).
down(0) :- !.
down(N) :- M is N - 1, down(M).
first_yield(X) :- member(X, [1,2]), shift(yield(X)), !.
tools:greeting --> [hello].
