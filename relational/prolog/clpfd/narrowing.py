"""The steps that all propagators take. Their terms are integers or variables."""

from __future__ import annotations

from typing import Any

from relational.kernel import Cell, Store, deref
from relational.logic import IntervalSet, as_integer, replace_set, set_of


def clip(store: Store, x: object, low: Any, high: Any) -> bool:
    """Hold `x` from `low` to `high`. An end that is no integer is no limit."""
    new = old = set_of(store, x)
    if isinstance(low, int):
        new = new.at_least(low)
    if isinstance(high, int):
        new = new.at_most(high)
    return new is old or replace_set(store, x, new)


def exclude(store: Store, x: object, number: int) -> bool:
    x = deref(x)
    if not isinstance(x, Cell):
        return as_integer(x) != number
    old = set_of(store, x)
    new = old.without(number)
    return new is old or replace_set(store, x, new)


def unbound(terms: list[Any]) -> list[Cell]:
    found: list[Cell] = []
    for term in terms:
        term = deref(term)
        if isinstance(term, Cell):
            found.append(term)
    return found


def single(number: int) -> IntervalSet:
    return IntervalSet([number, number + 1])
