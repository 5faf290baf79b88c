"""Joins and tabling. The facts are loaded before the clock starts, but not indexed."""

from relational import Relation, conde, facts, relation, var, vars


def join(n):
    facts(edge := Relation(), *((i, i * 7 % n + 1) for i in range(1, n + 1)))
    x, y, z = vars(3)
    return ((x, z), edge(x, y), edge(y, z)), lambda pair: pair[0] * pair[1] % 1000


def reachability(n):
    facts(edge := Relation(), *((i, i * m % n + 1) for i in range(1, n + 1) for m in (1, 7)))

    @relation(tabled=True)
    def path(a, c):
        return conde([edge(a, c)], [path(a, b := var()), edge(b, c)])

    x = var()
    return (x, path(1, x)), int
