"""Relations on lists. Each works in every direction, on lists of known or unknown length.

A `@builtin` is defined by recursion, which is its meaning. Its shortcut gives the same answers
at once when enough is known.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, repeat

from relational.logic.core import conde, eq, fail, lall, succeed
from relational.logic.disequality import neq
from relational.logic.domains import contains
from relational.logic.ends import Empty, is_end, items_of, known
from relational.logic.expressions import num
from relational.logic.goal import Eq, Goal, GoalLike, OneOf
from relational.logic.reify import is_var, variant
from relational.logic.rules import builtin, relation
from relational.logic.state import State
from relational.logic.terms import Term, all_plain, freeze, fresh, pair, segment

NATURALS = range(2**62)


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
    return conso(head, fresh(), coll)


@relation
def tailo(tail: Term, coll: Term) -> Goal:
    """True if `tail` is the list `coll` without its first item.

    >>> run(0, x, tailo(x, (1, 2, 3)))
    ((2, 3),)
    """
    return conso(fresh(), tail, coll)


def nullo(*args: Term, refs: Sequence[Term] | None = None, default_ConsNull: type = list) -> Goal:
    """True if the arguments are the same empty list.

    If nothing else decides its class, it takes that of one of `refs`, or `default_ConsNull`.

    >>> run(0, x, nullo(x)), run(0, x, nullo(x, refs=[(1, 2)]))
    (([],), ((),))
    """
    args = tuple(map(freeze, args))
    empty = [Empty(arg, refs or (), default_ConsNull) for arg in args[:1]]
    return empty[0] if len(args) == 1 else lall(*empty, *(eq(a, b) for a, b in pairwise(args)))


def _is_list(state: State, lst: Term, *_: Term) -> Goal | None:
    return None if known(state, lst) is None else succeed


@builtin(_is_list)
def itero(lst: Term, nullo_refs: Term = None, default_ConsNull: type = list) -> Goal:
    """True if `lst` is a list, and not one with an open tail.

    >>> [len(items) for items in run(3, x, itero(x))]
    [0, 1, 2]
    """
    rest = fresh()
    return conde(
        [nullo(lst, refs=nullo_refs, default_ConsNull=default_ConsNull)],
        [tailo(rest, lst), itero(rest, nullo_refs, default_ConsNull)],
    )


def _members(state: State, x: Term, ls: Term) -> Goal | None:
    items = known(state, ls, ordered=False)
    if items is None:
        return None
    value = state.walk(x)
    if isinstance(items, range) and not is_var(value):
        return succeed if contains(items if items.step > 0 else items[::-1], value) else fail
    if all_plain([value]) and all_plain(items):
        return OneOf(x, repeat(value, count := items.count(value)), count)
    return OneOf(x, items, len(items))


@builtin(_members)
def membero(x: Term, ls: Term) -> Goal:
    """True if `x` is an item of `ls`, which may also be a set or a range.

    >>> run(0, x, membero((x, "b"), ((1, "a"), (2, "b"))))
    (2,)
    """
    rest = fresh()
    return conde([heado(x, ls)], [tailo(rest, ls), membero(x, rest)])


def _splits(state: State, lst: Term, s: Term, out: Term, default: type = list) -> Goal | None:
    front = known(state, lst)
    if front is not None:
        return Eq(segment(front, s, plain=all_plain(front)), out)
    items, end = items_of(state, out, ordered=True)
    if not is_end(state, end):
        return None
    back = known(state, s)
    cuts = range(len(items) + 1)
    if back is not None:
        cuts = cuts[: max(0, len(cuts) - len(back))][-1:]
    nil, plain = fresh(), all_plain(items)
    splits = ((segment(items, nil, 0, i, plain), segment(items, end, i, None, plain)) for i in cuts)
    return lall(Empty(nil, (end,), default), OneOf((lst, s), splits, len(cuts)))


@builtin(_splits)
def appendo(lst: Term, s: Term, out: Term, default_ConsNull: type = list) -> Goal:
    """True if `out` is the list `lst` followed by `s`.

    >>> run(0, (x, y), appendo(x, y, (1, 2)))
    (((), (1, 2)), ((1,), (2,)), ((1, 2), ()))
    """
    head, rest, joined = fresh(), fresh(), fresh()
    return conde(
        [nullo(lst, refs=(s,), default_ConsNull=default_ConsNull), eq(s, out)],
        [
            conso(head, rest, lst),
            conso(head, joined, out),
            appendo(rest, s, joined, default_ConsNull),
        ],
    )


def _length(state: State, items: Term, n: Term) -> Goal | None:
    if (found := known(state, items, ordered=False)) is not None:
        return Eq(n, len(found))
    if is_var(n := state.walk(n)):
        return None
    if not contains(NATURALS, n):
        return fail
    nil = fresh()
    return lall(Empty(nil), Eq(items, segment([fresh() for _ in range(int(n))], nil)))


@builtin(_length)
def lengtho(items: Term, n: Term) -> Goal:
    """True if the list has `n` items.

    >>> run(0, x, lengtho((1, 2), x)), run(0, x, lengtho(x, 1), membero("a", x))
    ((2,), (['a'],))
    """
    rest, m = fresh(), fresh()
    return conde(
        [nullo(items), eq(n, 0)],
        [tailo(rest, items), num(n) == num(m) + 1, num(m) >= 0, lengtho(rest, m)],
    )


def _indexed(state: State, index: Term, items: Term, x: Term, first: int) -> Goal | None:
    found = known(state, items)
    if is_var(index := state.walk(index)):
        return None if found is None else OneOf((index, x), enumerate(found, first), len(found))
    if not contains(NATURALS[first:], index):
        return fail
    before = int(index) - first
    if found is None:
        return Eq(items, segment([*(fresh() for _ in range(before)), x], fresh()))
    return Eq(x, found[before]) if before < len(found) else fail


@builtin(_indexed)
def indexo(index: Term, items: Term, x: Term, first: int) -> Goal:
    """True if `x` is at `index` in the list, counting from the integer `first`."""
    rest, earlier = fresh(), fresh()
    return conde(
        [eq(index, first), heado(x, items)],
        [
            tailo(rest, items),
            num(index) == num(earlier) + 1,
            num(earlier) >= first,
            indexo(earlier, rest, x, first),
        ],
    )


@relation
def ntho(index: Term, items: Term, x: Term) -> Goal:
    """True if `x` is `items[index]`, counting from 0.

    >>> run(0, x, ntho(x, ("a", "b", "a"), "a"))
    (0, 2)
    """
    return indexo(index, items, x, 0)


def _selections(state: State, x: Term, items: Term, rest: Term) -> Goal | None:
    whole, end = items_of(state, items, ordered=True)
    if is_end(state, end):
        picks = (
            (item, segment(whole, segment(whole, end, i + 1), 0, i)) for i, item in enumerate(whole)
        )
        return OneOf((x, rest), picks, len(whole))
    others, end = items_of(state, rest, ordered=True)
    if not is_end(state, end):
        return None
    gaps = range(len(others) + 1)
    lists = (segment(others, segment((x,), segment(others, end, i)), 0, i) for i in gaps)
    return OneOf(items, lists, len(gaps))


@builtin(_selections)
def selecto(x: Term, items: Term, rest: Term) -> Goal:
    """True if taking one `x` out of `items` leaves `rest`.

    >>> run(0, (x, y), selecto(x, (1, 2), y))
    ((1, (2,)), (2, (1,)))
    """
    head, tail, others = fresh(), fresh(), fresh()
    return conde(
        [conso(x, rest, items)],
        [conso(head, tail, items), conso(head, others, rest), selecto(x, tail, others)],
    )


def _removals(state: State, x: Term, lst: Term, o: Term, *default: type) -> Goal | None:
    if known(state, lst) is None and known(state, o) is None:
        return None
    return lall(rembero.function(x, lst, o, *default))


@builtin(_removals)
def rembero(x: Term, lst: Term, o: Term, default_ConsNull: type = list) -> Goal:
    """True if `o` is `lst` without its first `x`, or all of `lst` if it has none.

    >>> run(0, x, rembero(1, (1, 2, 1), x))
    ((2, 1),)
    """
    head, tail, rest = fresh(), fresh(), fresh()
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


def _permutations(state: State, a: Term, b: Term, default: type = list) -> Goal | None:
    ours, theirs = known(state, a), known(state, b)
    if ours is None:
        return None if theirs is None else _permutations(state, b, a, default)
    if theirs is not None:
        if len(ours) != len(theirs):
            return fail
        keys = [[variant((item,)) for item in state.reify([*items])] for items in (ours, theirs)]
        if all(exact for key in keys for _, exact in key):
            return succeed if Counter(keys[0]) == Counter(keys[1]) else fail
    picks = [fresh() for _ in ours]
    left = [tuple(ours), *(fresh() for _ in ours)]
    nil = fresh()
    return lall(
        Empty(nil, (a,), default),
        Eq(b, segment(picks, nil)),
        *(selecto(x, items, rest) for x, (items, rest) in zip(picks, pairwise(left), strict=True)),
    )


@builtin(_permutations)
def arrangemento(a: Term, b: Term, default: type = list) -> Goal:
    """True if `b` is a permutation of `a`."""
    head, tail, rest, n = fresh(), fresh(), fresh(), fresh()
    empty = nullo(a, refs=(b,), default_ConsNull=default)
    return conde(
        [empty, nullo(b, refs=(a,), default_ConsNull=default)],
        [
            conso(head, tail, b),
            lengtho(b, n),
            lengtho(a, n),
            selecto(head, a, rest),
            arrangemento(rest, tail, default),
        ],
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
    arranged = b if inner_eq is eq else fresh()
    goals: list[GoalLike] = [arrangemento(a, arranged, default_ConsNull)]
    if no_ident:
        goals.append(neq(a, arranged))
    if inner_eq is not eq:
        goals.append(inner_eq(b, arranged))
    return lall(goals)


permuteq = permuteo
