# cython: annotation_typing=False
# distutils: extra_compile_args = -O1
"""Integer domains. A variable's domain is an `IntervalSet`, which its restriction holds."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from functools import reduce
from math import inf
from operator import index
from typing import Any, Final, final

from relational.engine.constraints.base import Constraint, clpfd, constraints_on
from relational.engine.constraints.interval_sets import (
    EMPTY,
    INTEGERS,
    IntervalSet,
    between,
    set_from,
    single,
)
from relational.engine.errors import NotAnIntegerError
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import integer
from relational.finite import formulas
from relational.kernel import Cell, Computed, Store, Struct, cells, deref

# A longer range with a step is not listed.
MAX_LISTED: Final = 4096
# A bound of an infinite set can creep for ever, as in `x > y > x > 0`. So only this many changes
# in a row wake anything. SWI-Prolog allows one for each end, and one for the holes.
_MAX_MOVES: Final = 4
MAX_LABELLED: Final = sys.maxsize


@final
class Domain:
    """The integers that a goal states, in rising order. It is an atom to the kernel."""

    def __init__(self, values: Sequence[int]) -> None:
        self.values = values
        self.listed: IntervalSet | None = None
        if values and values[-1] - values[0] == len(values) - 1:
            self.listed = between(values[0], values[-1])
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
        if integers[MAX_LABELLED:]:
            raise ValueError(
                f"a domain has at most {MAX_LABELLED:,} values: {integers} is too large"
            )
        return Domain(integers if integers.step > 0 else integers[::-1])
    try:
        return Domain(tuple(sorted(set(map(index, integers)))))
    except TypeError as error:
        raise TypeError(f"a domain holds integers ({error}). For others, use membero.") from None


def as_domain(store: Store, term: object) -> Domain:
    term = deref(term)
    if isinstance(term, Domain):
        return term
    if cells(term):
        raise TypeError("a domain's integers must be known by the time that it is stated")
    return domain_for(Border(store).outward(term))


class InSet(Constraint):
    """The restriction of a variable to the integers `values`."""

    __slots__ = ("values",)
    name = "domaino"

    def __init__(self, x: Cell, values: IntervalSet) -> None:
        self.args, self.values = [x, values], values

    @classmethod
    def post(cls, store: Store, x: object, integers: object) -> bool:
        if isinstance(integers, IntervalSet):
            return in_set(store, x, integers)
        domain = as_domain(store, integers)
        if domain.listed is None:
            return InSteps.post(store, x, domain)
        return in_set(store, x, domain.listed)

    def propagate(self, store: Store) -> bool:
        store.retire(self)
        return in_set(store, self.args[0], self.values)

    def as_prolog(self, store: Store) -> object:
        return clpfd("in", self.args[0], domain_term(self.values))


class InDomain(InSet):
    """One whose values are few enough to be labelled."""

    __slots__ = ()


class Unbounded(InSet):
    """One whose values are not, as for Prolog's `X #> 0`. They have been narrowed `moves` times."""

    __slots__ = ("moves",)

    def __init__(self, x: Cell, values: IntervalSet, moves: int) -> None:
        super().__init__(x, values)
        self.moves = moves

    def as_prolog(self, store: Store) -> object:
        # That a variable is an integer goes without saying, if another constraint says so.
        others = constraints_on(store, self.args[0])[1:] if self.values is INTEGERS else []
        is_implied = any(isinstance(other, IntegerConstraint) for other in others)
        return "true" if is_implied else super().as_prolog(store)


class IntegerConstraint(Constraint):
    """A constraint on integers, and on variables that have been restricted to integers."""

    __slots__ = ()


class InSteps(IntegerConstraint):
    """A variable is in a long range with a step. Its domain's ends are kept on the steps."""

    __slots__ = ()
    name = "domaino"

    @classmethod
    def post(cls, store: Store, x: object, domain: Domain) -> bool:
        x, steps = deref(x), domain.values
        assert isinstance(steps, range)
        if not isinstance(x, Cell):
            return contains(steps, x)
        held = set_of(store, x).at_least(steps[0]).at_most(steps[-1])
        if held.size <= MAX_LISTED:
            return in_set(store, x, set_from(filter(steps.__contains__, held.members())))
        first, last = -((steps[0] - held.low) // steps.step), (held.high - steps[0]) // steps.step
        if len(steps := steps[first : last + 1]) <= MAX_LISTED:
            return in_set(store, x, set_from(steps))
        store.watch(cls([x, domain]), [x])
        return in_set(store, x, between(steps[0], steps[-1]))

    def lower(self, store: Store) -> formulas.Comparison:
        x, steps = deref(self.args[0]), self.args[1].values
        remainder = formulas.Apply("mod", (x, steps.step))
        return formulas.Comparison(remainder, "==", steps.start % steps.step)

    def as_prolog(self, store: Store) -> object:
        x, steps = self.args[0], self.args[1].values
        return clpfd("#=", Struct("mod", [x, steps.step]), steps.start % steps.step)


def contains(values: range, term: object) -> bool:
    number = integer(term)
    return number is not None and number in values


def as_integer(term: object) -> int:
    """A term as Prolog's integer."""
    if isinstance(term, int):
        return term
    if isinstance(term, Computed) and isinstance(term.value, int):
        return term.value
    raise NotAnIntegerError(term)


def current(term: object) -> Any:
    """A variable that had a domain: as it is if still unbound, and otherwise as an int.

    If its value is no integer, its domain is about to fail the branch, so any number will do.
    """
    term = deref(term)
    return term if type(term) is int or isinstance(term, Cell) else integer(term) or 0


def set_of(store: Store, x: object) -> IntervalSet:
    """The integers that a term may be."""
    held = store.restriction(x)
    if held is not None:
        return held.values if isinstance(held, InSet) else EMPTY
    x = current(x)
    return single(x) if type(x) is int else INTEGERS


def sets_of(store: Store, terms: list[Any]) -> tuple[list[IntervalSet], int]:
    """The set of each term, and how many of them have no value yet."""
    sets, unknown = [], 0
    for term in terms:
        values = set_of(store, term)
        unknown += values.size != 1
        sets.append(values)
    return sets, unknown


def domain_of(store: Store, x: object) -> IntervalSet | None:
    """The set of an unbound variable, if it has one that can be labelled."""
    held = store.restriction(x)
    return held.values if type(held) is InDomain else None


def is_integer(store: Store, term: object) -> bool:
    """True of an int, and of a variable whose domain can be labelled."""
    return type(deref(term)) is int or type(store.restriction(term)) is InDomain


def in_set(store: Store, x: object, allowed: IntervalSet) -> bool:
    """Keep a term to these integers."""
    if store.restriction(x) is not None:
        old = set_of(store, x)
        new = old.meet(allowed)
        return new.size != 0 and (new is old or replace_set(store, x, new))
    x = deref(x)
    if isinstance(x, Cell):
        return replace_set(store, x, allowed)
    number = x if type(x) is int else as_integer(x) if store.iso else integer(x)
    return number is not None and allowed.has(number)


def exclude(store: Store, x: object, numbers: Iterable[int]) -> bool:
    rest = values = set_of(store, x)
    for number in numbers:
        rest = rest.without(number)
    return rest is values or replace_set(store, x, rest)


def replace_sets(
    store: Store, terms: list[Any], old: list[IntervalSet], new: list[IntervalSet]
) -> bool:
    """Replace each set that has changed."""
    for position, term in enumerate(terms):
        if new[position] is not old[position] and not replace_set(store, term, new[position]):
            return False
    return True


def exclude_known(store: Store, terms: list[Any]) -> list[Any] | None:
    """Take the value of each integer from the others, which all have domains, until none is left.

    Returns the variables that remain, or None if two of the terms are the same integer.
    """
    while True:
        rest: list[Any] = []
        numbers: set[int] = set()
        for term in terms:
            term = current(term)
            if type(term) is not int:
                rest.append(term)
            elif term in numbers:
                return None
            else:
                numbers.add(term)
        if not numbers:
            return rest
        for term in rest:
            if not exclude(store, term, numbers):
                return None
        terms = rest


def replace_set(store: Store, x: object, allowed: IntervalSet) -> bool:
    """Give a term these values, which are fewer than `set_of` it."""
    x, size = deref(x), allowed.size
    if size == 0 or not isinstance(x, Cell):
        return size != 0
    if size == 1:
        if (held := store.restriction(x)) is not None:
            store.retire(held)  # It need not wake to check this value.
        store.bind(x, allowed.low)
    elif 0 < size <= MAX_LABELLED:
        store.set_restriction(x, InDomain(x, allowed))
    else:
        held = store.restriction(x)
        moves = 0 if size > 0 else held.moves + 1 if isinstance(held, Unbounded) else 1
        store.set_restriction(x, Unbounded(x, allowed, moves), moves <= _MAX_MOVES)
    return True


def make_integer(store: Store, x: Cell) -> None:
    """Ready a variable for a new constraint, whose narrowing is then sure to wake the others."""
    held = store.restriction(x)
    if held is None or (isinstance(held, Unbounded) and held.moves):
        store.set_restriction(x, Unbounded(x, set_of(store, x), 0), False)


def end_term(end: Any) -> object:
    return "inf" if end == -inf else "sup" if end == inf else end


def domain_term(values: IntervalSet) -> object:
    """A set as Prolog writes it."""
    parts = [
        low if low == high and values.size != 1 else Struct("..", [end_term(low), end_term(high)])
        for low, high in values.intervals()
    ]
    return reduce(lambda a, b: Struct("\\/", [a, b]), parts)
