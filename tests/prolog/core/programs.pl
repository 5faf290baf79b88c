:- dynamic q/1, cnt/1, memo/2, st/1, edge/2.
:- meta_predicate twice(0), mapl(2,?,?), wrap(:, -), bag(?, ^, -).
twice(G) :- G, G.
mapl(_, [], []).
mapl(G, [X|Xs], [Y|Ys]) :- call(G,X,Y), mapl(G,Xs,Ys).
wrap(X, X).
bag(T,G,L) :- bagof(T,G,L).
solve(true) :- !.
solve((A,B)) :- !, solve(A), solve(B).
solve((A->B;C)) :- !, (solve(A)->solve(B);solve(C)).
solve((A;B)) :- !, (solve(A);solve(B)).
solve(\+A) :- !, \+ solve(A).
solve(H) :- predicate_property(H, built_in), !, call(H).
solve(H) :- clause(H,B), solve(B).
len([],0). len([_|T],N) :- len(T,M), N is M+1.
greet --> [hi], name. name --> [bob]. name --> [].
eq1(X) :- X = f(Y), Y = 1.
eq2(X,Y) :- X = Y.
eq3(X) :- a = X, true.
:- table t/1. t(X) :- member(X,[1,2]), assertz(cnt(X)).
:- table fibt/2. fibt(0,0). fibt(1,1). fibt(N,F) :- N>1, A is N-1, B is N-2, fibt(A,X), fibt(B,Y), F is X+Y.
:- table win/1. win(X) :- mv(X,Y), \+ win(Y).
mv(X,Y) :- X > 0, member(K,[1,2]), Y is X-K, Y >= 0.
:- table cntp/2. cntp(0,1). cntp(N,C) :- N > 0, aggregate_all(sum(D), (mv(N,M), cntp(M,D)), C).
:- table best(_,max). best(0,0). best(N,V) :- N>0, findall(W,(mv(N,M),best(M,W)),Ws), max_list(Ws,U), V is U+1.
:- table reach/2. reach(X,Y) :- edge(X,Y). reach(X,Y) :- reach(X,Z), edge(Z,Y).
edge(a,b). edge(b,a).
:- table deg/2. deg(X,N) :- setof(Y, reach(X,Y), L), length(L,N).
:- table thr/1. thr(1). thr(_) :- throw(oops).
domain(X,D) :- var(D), !, get_attr(X,domain,D).
domain(X,L) :- list_to_ord_set(L,D), put_attr(Y,domain,D), X=Y.
domain:attr_unify_hook(D,Y) :- ( get_attr(Y,domain,D2) -> ord_intersection(D,D2,N), (N==[]->fail;N=[V]->Y=V;put_attr(Y,domain,N)) ; var(Y) -> put_attr(Y,domain,D) ; ord_memberchk(Y,D) ).
lazy(N,L) :- freeze(L, (L=[N|T], M is N+1, lazy(M,T))).
:- use_module(library(clpfd)).
