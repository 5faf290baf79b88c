% A meta-interpreter that counts its steps while it sorts a list: clause/2 and call/1.

:- dynamic insertion_sort/2, insert/3.

result(Steps) :- numlist(1, 60, Up), reverse(Up, Down), prove(insertion_sort(Down, _), 0, Steps).

prove(true, N, N) :- !.
prove((A, B), N0, N) :- !, prove(A, N0, N1), prove(B, N1, N).
prove(Goal, N, N) :- primitive(Goal), !, call(Goal).
prove(Goal, N0, N) :- clause(Goal, Body), N1 is N0 + 1, prove(Body, N1, N).

primitive(_ =< _).
primitive(_ > _).

insertion_sort([], []).
insertion_sort([X|Xs], Sorted) :- insertion_sort(Xs, Rest), insert(X, Rest, Sorted).

insert(X, [], [X]).
insert(X, [Y|Ys], [X, Y|Ys]) :- X =< Y.
insert(X, [Y|Ys], [Y|Zs]) :- X > Y, insert(X, Ys, Zs).
