:- dynamic cat/0, dog/0, legs/2, insect/1, foo/1, cnt/1.
cat. dog :- true.
elk(X) :- moose(X).
legs(A,6) :- insect(A).
legs(A,7) :- A, call(A).
insect(ant). insect(bee).
a(1). a(2). b(1,1). b(1,1). b(1,2). b(2,1). b(2,2). b(2,2).
twice(!) :- write('C '). twice(true) :- write('Moss ').
nd(a). nd(b). nd(_) :- 1 =:= 0.
s1(X) :- X = f(Y), Y = 1.
s2(X, Y) :- X = Y.
s3(X) :- f(Y) = X, a(Y).
s4(X) :- a(X), \+ b(X, _), (a(X) -> true ; fail).
s5(X) :- X is 1+2, X > 2, X == 3, var(X).
s6(X) :- lists:append(X, _, _), user:a(X).
s7 :- true, true.
s8(X) :- (a(X) | b(X,X)).
s9(X, Y) :- X = [H|T], Y = H-T.
s10(X) :- (a(X), a(X)), a(X).
s11(X) :- X = a, !.
s12(X), X > 0 => true.
s12(f(X)) => a(X).
g1 --> [].
g2 --> [a], g1, "bc", {a(_)}, !.
g3(X) --> ( [X] -> g1 ; \+ g1 ), call(g3, X).
g4, [p] --> [q].
g5 --> [a], [b].
