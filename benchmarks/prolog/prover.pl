% A prover that rewrites a formula to if-then-else form, and then splits on its atoms.
% It takes terms apart with functor/3 and arg/3.

result(Verdict) :-
    Chain = and(implies(a, b), and(implies(b, c), and(implies(c, d), implies(d, iff(e, f))))),
    rewrite(implies(Chain, or(not(a), iff(f, e))), Normal),
    ( tautology(Normal, [], []) -> Verdict = valid ; Verdict = invalid ).

rewrite(Term, Term) :- atomic(Term), !.
rewrite(Term, Normal) :-
    functor(Term, Name, Arity),
    functor(Inner, Name, Arity),
    rewrite_arguments(Arity, Term, Inner),
    ( equal(Inner, Next) -> rewrite(Next, Normal) ; Normal = Inner ).

rewrite_arguments(0, _, _) :- !.
rewrite_arguments(N, Old, New) :-
    arg(N, Old, Before),
    arg(N, New, After),
    rewrite(Before, After),
    M is N - 1,
    rewrite_arguments(M, Old, New).

equal(and(P, Q), if(P, Q, no)).
equal(or(P, Q), if(P, yes, Q)).
equal(not(P), if(P, no, yes)).
equal(implies(P, Q), if(P, Q, yes)).
equal(iff(P, Q), and(implies(P, Q), implies(Q, P))).
equal(if(yes, P, _), P).
equal(if(no, _, Q), Q).
equal(if(if(A, B, C), P, Q), if(A, if(B, P, Q), if(C, P, Q))).

tautology(yes, _, _) :- !.
tautology(if(A, P, Q), True, False) :-
    !,
    (   among(A, True) -> tautology(P, True, False)
    ;   among(A, False) -> tautology(Q, True, False)
    ;   tautology(P, [A|True], False), tautology(Q, True, [A|False])
    ).
tautology(A, True, _) :- among(A, True).

among(X, [Y|Ys]) :- ( X == Y -> true ; among(X, Ys) ).
