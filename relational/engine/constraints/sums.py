"""The bounds of sums of integers, for goals' comparisons and for Prolog's alike.

A sum is its factors, its variables and a constant. It is compared with 0 by ==, != or <=.
"""

from __future__ import annotations

from typing import Any

from relational.engine.constraints.domains import replace_set, set_of
from relational.engine.constraints.interval_sets import INTEGERS, IntervalSet, single
from relational.kernel.store import Store


def roots(factor: int, constant: int, sign: str) -> IntervalSet:
    """The values of `x` for which `factor * x + constant sign 0`."""
    if sign == "<=":
        if factor > 0:
            return INTEGERS.at_most(-constant // factor)
        return INTEGERS.at_least(-(constant // factor))
    found = IntervalSet([]) if constant % factor else single(-constant // factor)
    return found if sign == "==" else found.complement()


def narrow_sum(
    store: Store, factors: tuple[int, ...], cells: list[Any], constant: int, sign: str
) -> bool:
    """Narrow each domain to the values that the bounds of the others leave possible."""
    return sign == "!=" or (
        _cap(store, factors, cells, constant, 1)
        and (sign == "<=" or _cap(store, factors, cells, constant, -1))
    )


def is_positive(
    store: Store, factors: tuple[int, ...], cells: list[Any], constant: int, way: int
) -> bool:
    """True if the bounds show that `way * sum > 0`."""
    least, endless = _least(store, factors, cells, constant, way)
    return least > 0 and not endless


def _least(
    store: Store, factors: tuple[int, ...], cells: list[Any], constant: int, way: int
) -> tuple[int, int]:
    """The least of `way * sum`, leaving out the terms that have none, and how many those are."""
    least, endless = way * constant, 0
    for at in range(len(cells)):
        factor, values = way * factors[at], set_of(store, cells[at])
        least += factor * (values.low if factor > 0 else values.high)
        if not (values.has_low if factor > 0 else values.has_high):
            endless += 1
    return least, endless


def _cap(store: Store, factors: tuple[int, ...], cells: list[Any], constant: int, way: int) -> bool:
    """Narrow by `way * sum <= 0`."""
    least, endless = _least(store, factors, cells, constant, way)
    if endless > 1:
        return True
    for at in range(len(cells)):
        factor = way * factors[at]
        new = old = set_of(store, cells[at])
        if factor > 0 and not (endless and old.has_low):
            new = old.at_most(old.low + -least // factor)
        elif factor < 0 and not (endless and old.has_high):
            new = old.at_least(old.high - least // factor)
        if new is not old and not replace_set(store, cells[at], new):
            return False
    return True
