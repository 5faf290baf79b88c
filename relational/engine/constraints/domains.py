"""Integer domains.

A variable's domain is an `IntervalSet`, held by its restriction. That is `in_domain` if the set can
be labelled, and otherwise `in_set`, as for Prolog's `X #> 0`.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, Final, final

from relational.engine.constraints.interval_sets import INTEGERS, IntervalSet, set_from, single
from relational.engine.errors import NotAnIntegerError
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import integer
from relational.kernel.store import Store
from relational.kernel.terms import Cell, Provisional, cells, deref

# A longer range with a step is not listed. It waits, and keeps the domain's ends on its steps.
MAX_LISTED: Final = 4096
# A bound of an infinite set can creep for ever, as in `x > y > x > 0`. So only this many changes
# in a row wake anything. SWI-Prolog allows one for each end, and one for the holes.
_MAX_MOVES: Final = 4
_MAX_LABELLED: Final = sys.maxsize


@final
class Domain:
    """The integers that a goal states, in rising order. It is an atom to the kernel."""

    def __init__(self, values: Sequence[int]) -> None:
        self.values = values
        self.listed: IntervalSet | None = None
        if values and values[-1] - values[0] == len(values) - 1:
            self.listed = IntervalSet([values[0], values[-1] + 1])
        elif len(values) <= MAX_LISTED or not isinstance(values, range):
            self.listed = set_from(values)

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
    if isinstance(integers, IntervalSet):
        return in_set(store, x, integers)
    domain = as_domain(store, integers)
    if domain.listed is None:
        return _in_steps(store, x, domain)
    return in_set(store, x, domain.listed)


def _in_steps(store: Store, x: object, domain: Domain) -> bool:
    x = deref(x)
    steps: Any = domain.values
    if not isinstance(x, Cell):
        return contains(steps, x)
    held = set_of(store, x).at_least(steps[0]).at_most(steps[-1])
    if held.size <= MAX_LISTED:
        return replace_set(store, x, set_from([it for it in held.members() if it in steps]))
    steps = steps[-((steps[0] - held.low) // steps.step) : (held.high - steps[0]) // steps.step + 1]
    if len(steps) <= MAX_LISTED:
        return in_set(store, x, set_from(steps))
    store.suspend(in_domain, [x, domain], [x])
    return clip(store, x, steps[0], steps[-1])


def contains(values: range, term: object) -> bool:
    number = integer(term)
    return number is not None and number in values


def in_set(store: Store, x: object, allowed: IntervalSet, moves: int = 0) -> bool:
    """`x` is one of these. `moves` is how often its infinite set has been narrowed."""
    x = deref(x)
    if not isinstance(x, Cell):
        number = as_integer(x) if store.iso else integer(x)
        return number is not None and allowed.has(number)
    if store.restriction(x) is None:
        return replace_set(store, x, allowed)
    old = set_of(store, x)
    new = old.meet(allowed)
    return new.size != 0 and (new is old or replace_set(store, x, new))


def set_of(store: Store, x: object) -> IntervalSet:
    """The integers that a term may be."""
    x = deref(x)
    if not isinstance(x, Cell):
        return single(as_integer(x))
    restriction = store.restriction(x)
    held = INTEGERS if restriction is None else restriction.args[1]
    return held if isinstance(held, IntervalSet) else IntervalSet([])


def domain_of(store: Store, x: Cell) -> IntervalSet | None:
    """The set of an unbound variable, if it has one that can be labelled."""
    restriction = store.restriction(x)
    held = None if restriction is None else restriction.args[1]
    return held if isinstance(held, IntervalSet) and 0 < held.size <= _MAX_LABELLED else None


def as_integer(term: object) -> int:
    if isinstance(term, int):
        return term
    if isinstance(term, Provisional) and isinstance(term.value, int):
        return term.value
    raise NotAnIntegerError(term)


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


def replace_set(store: Store, x: object, allowed: IntervalSet) -> bool:
    """Give a term these values, which are fewer than `set_of` it."""
    x, size = deref(x), allowed.size
    if size == 0 or not isinstance(x, Cell):
        return size != 0
    if size == 1:
        store.bind(x, allowed.low)
    elif 0 < size <= _MAX_LABELLED:
        store.restrict(x, in_domain, [x, allowed])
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
