% Every way to place seven queens: backtracking over a list.

result(Count) :- numlist(1, 7, Rows), findall(Qs, place(Rows, [], Qs), All), length(All, Count).

place([], Placed, Placed).
place(Free, Placed, Qs) :-
    take(Q, Free, Rest),
    safe(Placed, Q, 1),
    place(Rest, [Q|Placed], Qs).

take(X, [X|Xs], Xs).
take(X, [Y|Ys], [Y|Zs]) :- take(X, Ys, Zs).

safe([], _, _).
safe([P|Ps], Q, Gap) :-
    Q =\= P + Gap,
    Q =\= P - Gap,
    Next is Gap + 1,
    safe(Ps, Q, Next).
