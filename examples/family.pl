% A family tree, with one rule that Prolog's own order cannot run.

parent(cronus, zeus).
parent(cronus, hera).
parent(zeus, ares).
parent(ares, harmonia).

grandparent(X, Z) :- parent(X, Y), parent(Y, Z).

ancestor(X, Z) :- ancestor(X, Y), parent(Y, Z).
ancestor(X, Y) :- parent(X, Y).
