% library(apply) and library(yall)

:- declare(maplist(1, ?), [moded]).
:- declare(maplist(2, ?, ?), [moded]).
:- declare(maplist(3, ?, ?, ?), [moded]).
:- declare(maplist(4, ?, ?, ?, ?), [moded]).
maplist(_, []).
maplist(G, [A|As]) :- call(G, A), maplist(G, As).
maplist(_, [], []).
maplist(G, [A|As], [B|Bs]) :- call(G, A, B), maplist(G, As, Bs).
maplist(_, [], [], []).
maplist(G, [A|As], [B|Bs], [C|Cs]) :- call(G, A, B, C), maplist(G, As, Bs, Cs).
maplist(_, [], [], [], []).
maplist(G, [A|As], [B|Bs], [C|Cs], [D|Ds]) :- call(G, A, B, C, D), maplist(G, As, Bs, Cs, Ds).
maplist(_, [], [], [], [], []).
maplist(G, [A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es]) :-
    call(G, A, B, C, D, E),
    maplist(G, As, Bs, Cs, Ds, Es).
maplist(_, [], [], [], [], [], []).
maplist(G, [A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs]) :-
    call(G, A, B, C, D, E, F),
    maplist(G, As, Bs, Cs, Ds, Es, Fs).

:- declare(foldl(3, ?, ?, ?), [moded]).
:- declare(foldl(4, +, +, +, -), [moded]).
foldl(_, [], V, V).
foldl(G, [A|As], V0, V) :- call(G, A, V0, V1), foldl(G, As, V1, V).
foldl(_, [], [], V, V).
foldl(G, [A|As], [B|Bs], V0, V) :- call(G, A, B, V0, V1), foldl(G, As, Bs, V1, V).
foldl(_, [], [], [], V, V).
foldl(G, [A|As], [B|Bs], [C|Cs], V0, V) :- call(G, A, B, C, V0, V1), foldl(G, As, Bs, Cs, V1, V).
foldl(_, [], [], [], [], V, V).
foldl(G, [A|As], [B|Bs], [C|Cs], [D|Ds], V0, V) :-
    call(G, A, B, C, D, V0, V1),
    foldl(G, As, Bs, Cs, Ds, V1, V).

% library(thread) has these. They give the same answers when the goals take turns.
concurrent_maplist(G, As) :- maplist(library:once_(G), As).
concurrent_maplist(G, As, Bs) :- maplist(library:once_(G), As, Bs).
concurrent_maplist(G, As, Bs, Cs) :- maplist(library:once_(G), As, Bs, Cs).

concurrent_forall(Condition, Action) :- forall(Condition, Action).

once_(G, A) :- once(call(G, A)).
once_(G, A, B) :- once(call(G, A, B)).
once_(G, A, B, C) :- once(call(G, A, B, C)).

checklist(G, As) :- maplist(G, As).

scanl(_, [], V, [V]).
scanl(G, [A|As], V0, [V0|Vs]) :- call(G, A, V0, V1), scanl(G, As, V1, Vs).
scanl(_, [], [], V, [V]).
scanl(G, [A|As], [B|Bs], V0, [V0|Vs]) :- call(G, A, B, V0, V1), scanl(G, As, Bs, V1, Vs).
scanl(_, [], [], [], V, [V]).
scanl(G, [A|As], [B|Bs], [C|Cs], V0, [V0|Vs]) :-
    call(G, A, B, C, V0, V1),
    scanl(G, As, Bs, Cs, V1, Vs).
scanl(_, [], [], [], [], V, [V]).
scanl(G, [A|As], [B|Bs], [C|Cs], [D|Ds], V0, [V0|Vs]) :-
    call(G, A, B, C, D, V0, V1),
    scanl(G, As, Bs, Cs, Ds, V1, Vs).

:- declare(include(1, ?, ?), [moded]).
include(Test, Xs, In) :- partition(Test, Xs, In, _).

sublist(Test, Xs, In) :- include(Test, Xs, In).

:- declare(exclude(1, ?, ?), [moded]).
exclude(Test, Xs, Out) :- partition(Test, Xs, _, Out).

:- declare(partition(1, ?, ?, ?), [moded]).
partition(_, [], [], []).
partition(Test, [X|Xs], In, Out) :-
    (   call(Test, X)
    ->  In = [X|Ins], partition(Test, Xs, Ins, Out)
    ;   Out = [X|Outs], partition(Test, Xs, In, Outs)
    ).
partition(_, [], [], [], []).
partition(Order, [X|Xs], Less, Equal, Greater) :-
    call(Order, X, Sign),
    (   Sign == (<) -> Less = [X|Rest], partition(Order, Xs, Rest, Equal, Greater)
    ;   Sign == (=) -> Equal = [X|Rest], partition(Order, Xs, Less, Rest, Greater)
    ;   must_be(oneof([<, =, >]), Sign),
        Greater = [X|Rest], partition(Order, Xs, Less, Equal, Rest)
    ).

:- declare(convlist(2, +, -), []).
convlist(_, [], []).
convlist(G, [X|Xs], Ys) :- ( call(G, X, Y) -> Ys = [Y|Rest] ; Ys = Rest ), convlist(G, Xs, Rest).

>>(Ps, G) :- lambda_(Ps, G, []).
>>(Ps, G, A) :- lambda_(Ps, G, [A]).
>>(Ps, G, A, B) :- lambda_(Ps, G, [A, B]).
>>(Ps, G, A, B, C) :- lambda_(Ps, G, [A, B, C]).
>>(Ps, G, A, B, C, D) :- lambda_(Ps, G, [A, B, C, D]).
>>(Ps, G, A, B, C, D, E) :- lambda_(Ps, G, [A, B, C, D, E]).
>>(Ps, G, A, B, C, D, E, F) :- lambda_(Ps, G, [A, B, C, D, E, F]).
>>(Ps, G, A, B, C, D, E, F, H) :- lambda_(Ps, G, [A, B, C, D, E, F, H]).

/(Free, G) :- lambda_(Free/[], G, []).
/(Free, G, A) :- lambda_(Free/[], G, [A]).
/(Free, G, A, B) :- lambda_(Free/[], G, [A, B]).
/(Free, G, A, B, C) :- lambda_(Free/[], G, [A, B, C]).
/(Free, G, A, B, C, D) :- lambda_(Free/[], G, [A, B, C, D]).
/(Free, G, A, B, C, D, E) :- lambda_(Free/[], G, [A, B, C, D, E]).
/(Free, G, A, B, C, D, E, F) :- lambda_(Free/[], G, [A, B, C, D, E, F]).
/(Free, G, A, B, C, D, E, F, H) :- lambda_(Free/[], G, [A, B, C, D, E, F, H]).

is_lambda(Term) :-
    nonvar(Term),
    Term = (Head>>Goal),
    callable(Goal),
    ( is_list(Head) -> true ; nonvar(Head), Head = Free/Parameters, is_free_(Free), is_list(Parameters) ).

lambda_calls(Lambda, Given, Goal) :-
    ( integer(Given) -> length(Args, Given) ; Args = Given ),
    copy_term_nat(Lambda, Head>>Body),
    ( is_list(Head) -> Parameters = Head ; Head = _/Parameters ),
    ( append(Parameters, Extra, Args) -> extend_goal(Body, Extra, Goal) ; Goal = Body ).

is_free_(Free) :- nonvar(Free), ( Free = {_} -> true ; Free == {} ).

% Each call has variables of its own, but for those in Free.
lambda_(Head, Goal, Args) :-
    (   nonvar(Head), Head = Free/Parameters
    ->  ( is_free_(Free) -> true ; must_be(nonvar, Free), type_error(lambda_free, Free) )
    ;   Free = [], Parameters = Head
    ),
    copy_term_nat(lambda(Free, Parameters, Goal), lambda(Free, Own, Body)),
    ( is_list(Own) -> true ; must_be(list, Own) ),
    (   append(Own, Extra, Args)
    ->  ( Extra == [] -> call(Body) ; apply(Body, Extra) )
    ;   length(Own, Wanted), length(Args, Given), Wanted > Given,
        domain_error(lambda_parameters, Head>>(user:Goal))
    ).
