"""Relations on lists. Each works in every direction, on lists of known or unknown length.

Each is defined by its clauses. One that recurses waits until a list or a number that ends it is
known, or until nothing else is left to do.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.ends import Empty
from relational.engine.expressions import num
from relational.engine.goal import Eq, Goal, GoalLike, Kind, Operation, Primitive
from relational.engine.terms.values import freeze, pair
from relational.engine.terms.variables import Term, anonymous, is_var
from relational.logic.goals.connectives import conde, eq, lall
from relational.logic.goals.relations import list_relation, relation
from relational.logic.library import shortcuts

# It only prunes: a count need not go on once it has passed the number that is wanted.
_BEYOND = Operation("beyond", shortcuts.may_be_beyond, Kind.CONSTRAINT)


def neq(u: Term, v: Term) -> Goal:
    """True if `u` and `v` differ, now and whatever their variables become.

    >>> run(0, (x, y), neq((x, y), (1, 1)), membero(x, (1, 2)), membero(y, (1, 2)))
    ((1, 2), (2, 1), (2, 2))
    """
    return Differ.goal(u, v)


class Conso(Eq):
    """An `eq` that prints as it was written."""

    __slots__ = ()

    def __repr__(self) -> str:
        cell, whole = self.args
        head, tail = (cell[0], cell[1:]) if isinstance(cell, Sequence) else (cell.car, cell.cdr)
        return f"conso({head!r}, {tail!r}, {whole!r})"


def conso(h: Term, t: Term, r: Term) -> Goal:
    """True if the list `r` has the head `h` and the tail `t`.

    >>> run(0, (x, y), conso(x, y, (1, 2, 3)))
    ((1, (2, 3)),)
    """
    return Conso(pair(freeze(h), [] if t is None else freeze(t)), freeze(r))


@relation
def heado(head: Term, coll: Term) -> Goal:
    """True if `head` is the first item of the list `coll`.

    >>> run(0, x, heado(x, (1, 2, 3)))
    (1,)
    """
    return conso(head, anonymous(), coll)


@relation
def tailo(tail: Term, coll: Term) -> Goal:
    """True if `tail` is the list `coll` without its first item.

    >>> run(0, x, tailo(x, (1, 2, 3)))
    ((2, 3),)
    """
    return conso(anonymous(), tail, coll)


def nullo(*args: Term, refs: Sequence[Term] | None = None, default_ConsNull: type = list) -> Goal:
    """True if the arguments are the same empty list.

    If nothing else decides its class, it takes that of one of `refs`, or `default_ConsNull`.

    >>> run(0, x, nullo(x)), run(0, x, nullo(x, refs=[(1, 2)]))
    (([],), ((),))
    """
    args = tuple(map(freeze, args))
    like = () if refs is None else refs if is_var(refs) else tuple(refs)
    empty = [Primitive(Empty.operation, arg, default_ConsNull, like) for arg in args[:1]]
    return empty[0] if len(args) == 1 else lall(*empty, *(eq(a, b) for a, b in pairwise(args)))


@list_relation(0, shortcut=shortcuts.on_lists(0))
def itero(lst: Term, nullo_refs: Term = None, default_ConsNull: type = list) -> Goal:
    """True if `lst` is a list, and not one with an open tail.

    >>> [len(items) for items in run(3, x, itero(x))]
    [0, 1, 2]
    """
    rest = anonymous()
    return conde(
        [nullo(lst, refs=nullo_refs, default_ConsNull=default_ConsNull)],
        [conso(anonymous(), rest, lst), itero(rest, nullo_refs, default_ConsNull)],
    )


@list_relation(1, shortcut=shortcuts.member, direct=shortcuts.LONG)
def membero(x: Term, ls: Term) -> Goal:
    """True if `x` is an item of `ls`, which may also be a set or a range.

    >>> run(0, x, membero((x, "b"), ((1, "a"), (2, "b"))))
    (2,)
    """
    rest = anonymous()
    return conde([conso(x, anonymous(), ls)], [conso(anonymous(), rest, ls), membero(x, rest)])


@list_relation(0, 2, shortcut=shortcuts.on_lists(0, 2))
def appendo(lst: Term, s: Term, out: Term, default_ConsNull: type = list) -> Goal:
    """True if `out` is the list `lst` followed by `s`.

    >>> run(0, (x, y), appendo(x, y, (1, 2)))
    (((), (1, 2)), ((1,), (2,)), ((1, 2), ()))
    """
    head, rest, joined = anonymous(), anonymous(), anonymous()
    return conde(
        [nullo(lst, refs=(s,), default_ConsNull=default_ConsNull), eq(s, out)],
        [
            conso(head, rest, lst),
            conso(head, joined, out),
            appendo(rest, s, joined, default_ConsNull),
        ],
    )


@relation
def lengtho(items: Term, n: Term) -> Goal:
    """True if the list has `n` items.

    >>> run(0, x, lengtho((1, 2), x)), run(0, x, lengtho(x, 1), membero("a", x))
    ((2,), (['a'],))
    """
    return counto(items, n, 0)


@list_relation(0, 1, shortcut=shortcuts.count, direct=0)
def counto(items: Term, n: Term, before: Term) -> Goal:
    """True if `n` is the length of the list, plus the integer `before`."""
    rest, after = anonymous(), anonymous()
    return conde(
        [nullo(items), eq(n, before)],
        [
            conso(anonymous(), rest, items),
            Primitive(_BEYOND, n, before),
            num(after) == num(before) + 1,
            counto(rest, n, after),
        ],
    )


@list_relation(0, 1, shortcut=shortcuts.index, direct=0)
def indexo(index: Term, items: Term, x: Term, first: int) -> Goal:
    """True if `x` is at `index` in the list, counting from the integer `first`."""
    rest, second = anonymous(), anonymous()
    return conde(
        [eq(index, first), conso(x, anonymous(), items)],
        [
            conso(anonymous(), rest, items),
            Primitive(_BEYOND, index, first),
            num(second) == num(first) + 1,
            indexo(index, rest, x, second),
        ],
    )


@relation
def ntho(index: Term, items: Term, x: Term) -> Goal:
    """True if `x` is `items[index]`, counting from 0.

    >>> run(0, x, ntho(x, ("a", "b", "a"), "a"))
    (0, 2)
    """
    return indexo(index, items, x, 0)


@list_relation(1, 2, shortcut=shortcuts.on_lists(1, 2))
def selecto(x: Term, items: Term, rest: Term) -> Goal:
    """True if taking one `x` out of `items` leaves `rest`.

    >>> run(0, (x, y), selecto(x, (1, 2), y))
    ((1, (2,)), (2, (1,)))
    """
    head, tail, others = anonymous(), anonymous(), anonymous()
    return conde(
        [conso(x, rest, items)],
        [conso(head, tail, items), conso(head, others, rest), selecto(x, tail, others)],
    )


@list_relation(1, 2, shortcut=shortcuts.on_lists(1, 2))
def rembero(x: Term, lst: Term, o: Term, default_ConsNull: type = list) -> Goal:
    """True if `o` is `lst` without its first `x`, or all of `lst` if it has none.

    >>> run(0, x, rembero(1, (1, 2, 1), x))
    ((2, 1),)
    """
    head, tail, rest = anonymous(), anonymous(), anonymous()
    return conde(
        [nullo(lst, o, default_ConsNull=default_ConsNull)],
        [conso(x, o, lst)],
        [
            conso(head, tail, lst),
            neq(head, x),
            conso(head, rest, o),
            rembero(x, tail, rest, default_ConsNull),
        ],
    )


@list_relation(0, 1, shortcut=shortcuts.permutation, direct=0)
def arrangemento(a: Term, b: Term, default: type = list) -> Goal:
    """True if `b` is a permutation of `a`."""
    head, tail, rest = anonymous(), anonymous(), anonymous()
    empty = nullo(a, refs=(b,), default_ConsNull=default)
    return conde(
        [empty, nullo(b, refs=(a,), default_ConsNull=default)],
        [conso(head, tail, b), selecto(head, a, rest), arrangemento(rest, tail, default)],
    )


@relation
def permuteo(
    a: Term,
    b: Term,
    inner_eq: Callable[[Term, Term], GoalLike] = eq,
    default_ConsNull: type = list,
    no_ident: bool = False,
) -> Goal:
    """True if `b` is a permutation of `a`, by `inner_eq`; with `no_ident`, not `a` itself.

    >>> run(0, x, permuteo((1, 2, 3), x), heado(2, x))
    ((2, 1, 3), (2, 3, 1))
    """
    arranged = b if inner_eq is eq else anonymous()
    goals: list[GoalLike] = [arrangemento(a, arranged, default_ConsNull)]
    if no_ident:
        goals.append(neq(a, arranged))
    if inner_eq is not eq:
        goals.append(inner_eq(b, arranged))
    return lall(goals)


permuteq = permuteo
