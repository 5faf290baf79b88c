:- use_module(library(clpfd)).
a(1). a(2).
solve(true) :- !.
solve((A,B)) :- !, solve(A), solve(B).
solve(G) :- predicate_property(G, built_in), !, G.
solve(G) :- clause(G, B), solve(B).
solve2(true) :- !.
solve2((A,B)) :- !, solve2(A), solve2(B).
solve2(G) :- predicate_property(G, imported_from(_)), !, G.
solve2(G) :- predicate_property(G, built_in), !, G.
solve2(G) :- clause(G, B), solve2(B).
:- meta_predicate mq(:,-).
mq(X, X).
lg:attr_unify_hook(V, Y) :- ( var(Y) -> write(V-var) ; write(V-Y) ).
ssu(a) => true.
ssu(f(X,X)) => true.
ssu(X), X = g(Y) => write(Y).
ssu2(X, Y), X > 0 => Y = pos.
ssu2(_, Y) => Y = other.
dg(X) :- $, a(X).
dg2(X) :- $a(X).
:- dynamic dy/1.
