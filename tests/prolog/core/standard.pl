:- dynamic foo/1, bar/2, legs/2.
b(X) :- Y = (write(X), X), call(Y).
a(1). a(2).
aa(1). aa(2).
twice(!) :- write('C ').
twice(true) :- write('Moss ').
goal((twice(_), !)).
goal(write('Three ')).
g(X) :- catch(p, _, write(h2)), coo(X).
p. p :- throw(b).
coo(X) :- throw(X).
car(X) :- X = 1, throw(X).
bb(1,1). bb(1,1). bb(1,2). bb(2,1). bb(2,2). bb(2,2).
d(1,1). d(1,2). d(1,1). d(2,2). d(2,1). d(2,2).
ab(1,f(_)). ab(2,f(_)).
ndet(a). ndet(b). ndet(_) :- 1 =:= 0.
cleanup_all(L) :- findall(X, retract(foo(X)), L).
digits([D|T]) --> digit(D), digits(T).
digits([D]) --> digit(D).
digit(D) --> [D], { code_type(D, digit) }.
look(X), [X] --> [X].
str --> "ab", `c`.
cutty --> [a], !, [b].
cutty --> [a, c].
opt --> ( [a] -> [b] ; [c] ).
soft(X) --> ( item(X) *-> [] ; {X = none} ).
item(1) --> []. item(2) --> [].
callp(G) --> call(G, x).
w(X, [X|T], T).
ssu(f(X), Y) => Y = X.
ssu(g(X, X), Y) => Y = same.
ssu(_, Y) => Y = other.
:- table conn/2, sp(_,_,min), lat(_,lattice(longer/3)).
conn(X,Y) :- conn(Y,X).
conn(a,b).
sp(a,b,3). sp(a,b,1). sp(b,c,1). sp(X,Z,C) :- sp(X,Y,A), sp(Y,Z,B), C is A+B.
lat(a,[1]). lat(a,[1,2]).
longer(A,B,C) :- length(A,X), length(B,Y), (X>=Y->C=A;C=B).
