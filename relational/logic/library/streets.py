"""Relations on a street: a list of houses from left to right.

None looks inside a house. So over a list of tuples they give the classic form of a puzzle, and
over `(1, 2, 3, 4, 5)` they give the house numbers that a clue allows.
"""

from relational.engine.expressions import num
from relational.engine.goal import Goal
from relational.engine.terms.variables import Term, anonymous
from relational.logic.goals.connectives import conde, lall, lany
from relational.logic.goals.relations import list_relation, relation
from relational.logic.library.lists import conso, heado, indexo, lengtho, membero
from relational.logic.library.shortcuts import LONG, on_lists, precedes


@list_relation(2, shortcut=on_lists(2))
def lefto(a: Term, b: Term, houses: Term) -> Goal:
    """True if `a` is immediately left of `b`.

    >>> run(0, x, lefto(x, 3, (1, 2, 3)))
    (2,)
    """
    rest = anonymous()
    return conde(
        [conso(a, rest, houses), conso(b, anonymous(), rest)],
        [conso(anonymous(), rest, houses), lefto(a, b, rest)],
    )


@relation
def nexto(a: Term, b: Term, houses: Term) -> Goal:
    """True if `a` and `b` are neighbours.

    >>> run(0, x, nexto(x, 2, (1, 2, 3)))
    (1, 3)
    """
    return lany(lefto(a, b, houses), lefto(b, a, houses))


@list_relation(2, shortcut=precedes, direct=LONG)
def beforeo(a: Term, b: Term, houses: Term) -> Goal:
    """True if `a` is somewhere left of `b`.

    >>> run(0, x, beforeo(x, 3, (1, 2, 3, 4)))
    (1, 2)
    """
    rest = anonymous()
    return conde(
        [conso(a, rest, houses), membero(b, rest)],
        [conso(anonymous(), rest, houses), beforeo(a, b, rest)],
    )


@list_relation(3, shortcut=on_lists(3))
def in_ordero(a: Term, b: Term, c: Term, houses: Term) -> Goal:
    """True if `a` is somewhere left of `b`, and `b` of `c`."""
    rest = anonymous()
    return conde(
        [conso(a, rest, houses), beforeo(b, c, rest)],
        [conso(anonymous(), rest, houses), in_ordero(a, b, c, rest)],
    )


@relation
def betweeno(a: Term, b: Term, c: Term, houses: Term) -> Goal:
    """True if `b` is somewhere between `a` and `c`, whichever of them is on the left.

    >>> run(0, x, betweeno(4, x, 1, (1, 2, 3, 4)))
    (2, 3)
    """
    return lany(in_ordero(a, b, c, houses), in_ordero(c, b, a, houses))


@relation
def ato(a: Term, position: Term, houses: Term) -> Goal:
    """True if `a` is at `position`, counting from 1.

    >>> run(0, x, ato("b", x, ("a", "b", "c")))
    (2,)
    """
    return indexo(position, houses, a, 1)


@relation
def endo(a: Term, houses: Term) -> Goal:
    """True if `a` is the first house or the last.

    >>> run(0, x, endo(x, (1, 2, 3)))
    (1, 3)
    """
    n = anonymous()
    return conde([heado(a, houses)], [lengtho(houses, n), num(n) > 1, ato(a, n, houses)])


@relation
def distanceo(a: Term, b: Term, distance: Term, houses: Term) -> Goal:
    """True if the positions of `a` and `b` differ by `distance`.

    >>> run(0, x, distanceo(x, 3, 2, (1, 2, 3, 4, 5)))
    (1, 5)
    """
    i, j = anonymous(), anonymous()
    return lall(ato(a, i, houses), ato(b, j, houses), abs(num(i) - j) == distance)


@relation
def not_nexto(a: Term, b: Term, houses: Term) -> Goal:
    """True if `a` and `b` are in the street but are not neighbours. They may be the same house.

    >>> run(0, x, not_nexto(x, 2, (1, 2, 3, 4)))
    (2, 4)
    """
    distance = anonymous()
    return lall(distanceo(a, b, distance, houses), num(distance) != 1)
