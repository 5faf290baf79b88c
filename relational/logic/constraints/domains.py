"""Finite integer domains.

A domain is a sorted sequence of integers: a range where it can be, so that size costs nothing.
"""

from __future__ import annotations

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, Final, final

from relational.kernel.store import Store
from relational.kernel.terms import Cell, cells, deref
from relational.logic.terms.border import Border
from relational.logic.terms.numbers import integer

# A larger range is not listed in order to make a hole in it. The constraint waits instead.
MAX_LISTED: Final = 4096

Values = Sequence[int]


@final
class Domain:
    """Values as an atom, so that they pass through the kernel as they are."""

    def __init__(self, values: Values) -> None:
        self.values = values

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
    if not isinstance(x, Cell):
        return contains(domain.values, x)
    if store.restriction(x) is None:
        return narrow(store, x, domain.values)
    old = domain_of(store, x)
    return old is not None and narrow(store, x, _intersect(old, domain.values))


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
