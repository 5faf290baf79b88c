% Symbolic differentiation, five times over: choosing clauses by functor, and building terms.

result(Size) :- derive(5, (x^3 + 2 * x) * sin(x) / log(x + 1), Term), leaves(Term, 0, Size).

derive(0, Term, Term) :- !.
derive(N, Term, Result) :- d(Term, x, Next), M is N - 1, derive(M, Next, Result).

d(U + V, X, DU + DV) :- !, d(U, X, DU), d(V, X, DV).
d(U - V, X, DU - DV) :- !, d(U, X, DU), d(V, X, DV).
d(U * V, X, DU * V + U * DV) :- !, d(U, X, DU), d(V, X, DV).
d(U / V, X, (DU * V - U * DV) / V^2) :- !, d(U, X, DU), d(V, X, DV).
d(U^N, X, N * U^M * DU) :- !, integer(N), M is N - 1, d(U, X, DU).
d(-U, X, -DU) :- !, d(U, X, DU).
d(sin(U), X, cos(U) * DU) :- !, d(U, X, DU).
d(cos(U), X, -sin(U) * DU) :- !, d(U, X, DU).
d(log(U), X, DU / U) :- !, d(U, X, DU).
d(X, X, 1) :- !.
d(_, _, 0).

% Only along the left edge, so that the time goes to the derivatives.
leaves(Term, N, N) :- atomic(Term), !.
leaves(Term, N, Size) :- arg(1, Term, Left), M is N + 1, leaves(Left, M, Size).
