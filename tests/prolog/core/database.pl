:- dynamic cat/0, insect/1, legs/2, empty/1.
cat.
insect(ant).
insect(bee).
legs(A, 6) :- insect(A).
legs(A, 7) :- A, call(A).
elk(X) :- moose(X).
:- discontiguous declared/0.
word --> [w].
