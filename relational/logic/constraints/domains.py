"""Finite integer domains.

A domain is a sorted sequence of integers: a range where it can be, so that size costs nothing.
One may also be given as an `IntervalSet`, as Prolog's are. If that cannot be listed, the variable
is restricted by `in_set`, and is not labelled.
"""

from __future__ import annotations

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, Final, final

from relational.kernel.store import Store
from relational.kernel.terms import Cell, Provisional, cells, deref
from relational.logic.constraints.interval_sets import INTEGERS, IntervalSet, interval_set
from relational.logic.errors import NotAnIntegerError
from relational.logic.terms.border import Border
from relational.logic.terms.numbers import integer

# A larger range is not listed in order to make a hole in it. The constraint waits instead.
MAX_LISTED: Final = 4096

# An interval set with holes is listed if it has no more members than this: a few megabytes.
_MAX_MEMBERS: Final = 2**18
# A bound of an infinite set can creep for ever, as in `x > y > x > 0`. So only this many changes
# in a row wake anything. SWI-Prolog allows one for each end, and one for the holes.
_MAX_MOVES: Final = 4

Values = Sequence[int]


@final
class Domain:
    """Values as an atom, so that they pass through the kernel as they are."""

    def __init__(self, values: Values | None, intervals: IntervalSet | None = None) -> None:
        self._values = values
        self.intervals = intervals

    @property
    def values(self) -> Values:
        if self._values is None:
            whole = self.as_set()
            is_range = len(whole.edges) == 2
            self._values = range(whole.low, whole.high + 1) if is_range else tuple(whole.members())
        return self._values

    def as_set(self) -> IntervalSet:
        if self.intervals is not None:
            return self.intervals
        values = self.values
        if values and values[-1] - values[0] == len(values) - 1:
            return IntervalSet([values[0], values[-1] + 1])
        if len(values) > _MAX_MEMBERS:
            raise ValueError(f"a domain with holes may have at most {_MAX_MEMBERS:,} values here")
        return interval_set([(it, it) for it in values])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Domain) and self.values == other.values

    def __hash__(self) -> int:
        return hash(self.values)

    def __reduce__(self) -> Any:
        return Domain, (self.values,)

    def __repr__(self) -> str:
        return repr(self.values)


def domain_for(integers: Iterable[Any]) -> Domain:
    if isinstance(integers, range):
        given: Any = integers
        if given[sys.maxsize :]:
            raise ValueError(f"a domain has at most {sys.maxsize:,} values: {given} is too large")
        return Domain(given if given.step > 0 else given[::-1])
    try:
        return Domain(tuple(sorted({index(it) for it in integers})))
    except TypeError as error:
        raise TypeError(f"a domain holds integers ({error}). For others, use membero.") from None


def as_domain(store: Store, term: object) -> Domain:
    term = deref(term)
    if isinstance(term, Domain):
        return term
    if cells(term):
        raise TypeError("a domain's integers must be known by the time that it is stated")
    return domain_for(Border(store).outward(term))


def in_domain(store: Store, x: object, integers: object) -> bool:
    x, domain = deref(x), as_domain(store, integers)
    if domain.intervals is not None:
        return in_set(store, x, domain.intervals)
    if not isinstance(x, Cell):
        return contains(domain.values, x)
    if store.restriction(x) is None:
        return narrow(store, x, domain.values)
    old = domain_of(store, x)
    if old is None:
        return in_set(store, x, domain.as_set())
    return narrow(store, x, _intersect(old, domain.values))


def in_set(store: Store, x: object, allowed: IntervalSet, moves: int = 0) -> bool:
    """`x` is one of these. `moves` is how often its infinite set has been narrowed."""
    x = deref(x)
    if not isinstance(x, Cell):
        return allowed.has(as_integer(x))
    if store.restriction(x) is None:
        return replace_set(store, x, allowed)
    old = set_of(store, x)
    new = old.meet(allowed)
    return new.size != 0 and (new is old or replace_set(store, x, new))


def set_of(store: Store, x: object) -> IntervalSet:
    """The integers that a term may be."""
    x = deref(x)
    if not isinstance(x, Cell):
        number = as_integer(x)
        return IntervalSet([number, number + 1])
    restriction = store.restriction(x)
    held = INTEGERS if restriction is None else restriction.args[1]
    if isinstance(held, Domain):
        return held.as_set()
    return held if isinstance(held, IntervalSet) else IntervalSet([])


def as_integer(term: object) -> int:
    if isinstance(term, int):
        return term
    if isinstance(term, Provisional) and isinstance(term.value, int):
        return term.value
    raise NotAnIntegerError(term)


def replace_set(store: Store, x: object, allowed: IntervalSet) -> bool:
    """Give a term these values, which are fewer than `set_of` it."""
    x, size = deref(x), allowed.size
    if size == 0 or not isinstance(x, Cell):
        return size != 0
    if size == 1:
        store.bind(x, allowed.low)
    elif 0 < size <= (sys.maxsize if len(allowed.edges) == 2 else _MAX_MEMBERS):
        store.restrict(x, in_domain, [x, Domain(None, allowed)])
    else:
        moves = 0 if size > 0 else _moves(store, x) + 1
        _restrict(store, x, allowed, moves, moves <= _MAX_MOVES)
    return True


def make_integer(store: Store, x: Cell) -> None:
    """Ready a variable for a new constraint, whose narrowing is then sure to wake the others."""
    if store.restriction(x) is None or _moves(store, x):
        _restrict(store, x, set_of(store, x), 0, False)


def _moves(store: Store, x: Cell) -> int:
    restriction = store.restriction(x)
    if restriction is None or restriction.function is not in_set:
        return 0
    return int(restriction.args[2])


def _restrict(store: Store, x: Cell, allowed: IntervalSet, moves: int, wakes: bool) -> None:
    count = len(store.woken)
    store.restrict(x, in_set, [x, allowed, moves])
    if not wakes:
        del store.woken[count:]


def domain_of(store: Store, x: Cell) -> Values | None:
    restriction = store.restriction(x)
    if restriction is None or restriction.function is not in_domain:
        return None
    domain: Domain = restriction.args[1]
    return domain.values


def narrow(store: Store, x: Cell, values: Values) -> bool:
    """Give the unbound variable `x` these values, which lie within any domain that it has."""
    if len(values) <= 1:
        return len(values) == 1 and store.unify(x, values[0])
    old = domain_of(store, x)
    if old is None or len(values) < len(old):
        store.restrict(x, in_domain, [x, Domain(values)])
    return True


def contains(values: Values, term: object) -> bool:
    number = integer(term)
    if number is None or isinstance(values, range):
        return number is not None and number in values
    position = bisect_left(values, number)
    return position < len(values) and values[position] == number


def between(values: Values, low: Any, high: Any) -> Values:
    if isinstance(low, int) and isinstance(high, int) and values:
        first = values[0]
        if values[-1] - first == len(values) - 1:
            return values[max(low - first, 0) : max(high - first + 1, 0)]
    return values[bisect_left(values, low) : bisect_right(values, high)]


def without(values: Values, term: object) -> Values | None:
    """The values less one, or None if that is too costly to write down."""
    number = integer(term)
    if number is None or not contains(values, number):
        return values
    position = bisect_left(values, number)
    if position == 0:
        return values[1:]
    if position == len(values) - 1:
        return values[:-1]
    if len(values) > MAX_LISTED:
        return None
    return tuple(values[:position]) + tuple(values[position + 1 :])


def _intersect(a: Values, b: Values) -> Values:
    if not a or not b:
        return a[:0]
    small, large = between(a, b[0], b[-1]), between(b, a[0], a[-1])
    if len(small) > len(large):
        small, large = large, small
    if not small or len(large) == large[-1] - large[0] + 1:
        return between(small, large[0], large[-1]) if small else small
    return tuple(value for value in small if contains(large, value))
