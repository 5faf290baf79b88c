"""Finite integer domains.

A domain is a sorted sequence of integers: a range where it can be, so that size costs nothing.
Each variable that still has one when the other goals are done is tried at each of its values.
"""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from numbers import Number
from operator import index
from typing import Any, Self

from unification import Var

from relational.logic.core import conde, lall
from relational.logic.ends import Empty, known
from relational.logic.goal import Constraint, Eq, Goal, Occasion, OneOf, Step
from relational.logic.reify import is_var
from relational.logic.rules import builtin
from relational.logic.search import Task
from relational.logic.state import State
from relational.logic.terms import Term, freeze, fresh, pair

# A larger range is not listed in order to make a hole in it. The constraint waits instead.
MAX_LISTED = 4096

Domain = Sequence[int]


def domaino(x: Term, integers: Iterable[int]) -> Goal:
    """True if `x` is one of the integers.

    >>> run(0, x, domaino(x, range(10**9)), num(x) * 2 < 5)
    (0, 1, 2)
    """
    if isinstance(x, list | tuple):
        raise TypeError(f"domaino takes one term. For each item of {x!r}, use all_domaino.")
    return InDomain(freeze(x), _sorted(integers))


def _sorted(integers: Iterable[int]) -> Domain:
    if isinstance(integers, range):
        if integers[sys.maxsize :]:
            raise ValueError(
                f"a domain has at most {sys.maxsize:,} values: {integers} is too large"
            )
        return integers if integers.step > 0 else integers[::-1]
    try:
        return tuple(sorted(set(map(index, integers))))
    except TypeError as error:
        raise TypeError(f"a domain holds integers ({error}). For others, use membero.") from None


def _each(state: State, terms: Term, integers: Iterable[int]) -> Goal | None:
    items = known(state, terms, ordered=False)
    if items is None:
        return None
    values = _sorted(integers)
    return lall(InDomain(freeze(item), values) for item in items)


@builtin(_each)
def all_domaino(terms: Term, integers: Iterable[int]) -> Goal:
    """True if each item of the list `terms` is one of the integers.

    >>> run(0, (x, y), all_domaino((x, y), range(3)), num(x) > y)
    ((1, 0), (2, 0), (2, 1))
    """
    head, tail = fresh(), fresh()
    return conde(
        [Empty(terms)],
        [Eq(pair(head, tail), terms), domaino(head, integers), all_domaino(tail, integers)],
    )


class InDomain(Constraint):
    __slots__ = ("values",)
    name = "domaino"
    rank = 0

    def __init__(self, x: Term, values: Domain) -> None:
        self.args, self.values = (x,), values

    @property
    def head(self) -> Domain:
        return self.values

    def step(self, task: Task) -> Step:
        state = task.state
        x = state.walk(self.args[0])
        if not is_var(x):
            return contains(self.values, x)
        old = state.attributes.get(x.token)
        if old is None:
            return narrow(state, x, self.values)
        return isinstance(old, InDomain) and narrow(state, x, _intersect(old.values, self.values))

    @classmethod
    def force(cls, waiting: list[Self], state: State, occasion: Occasion) -> Goal:
        chosen = min(waiting, key=lambda goal: len(goal.values))
        return OneOf(chosen.args[0], chosen.values, len(chosen.values))

    def __repr__(self) -> str:
        return f"domaino({self.args[0]!r}, {self.values!r})"


def domain_of(state: State, x: Var) -> Domain | None:
    attribute = state.attributes.get(x.token)
    return attribute.values if isinstance(attribute, InDomain) else None


def narrow(state: State, x: Var, values: Domain) -> bool:
    """Give the unbound variable `x` this domain, which lies within any that it has."""
    if len(values) <= 1:
        return bool(values) and state.unify(x, values[0])
    old = domain_of(state, x)
    if old is None or len(values) < len(old):
        state.put("attributes", x.token, InDomain(x, values))
        state.wake(x.token)
    return True


def contains(values: Domain, term: Term) -> bool:
    number: Any = term
    if not isinstance(term, Number) or not values or number.imag:
        return False
    position = bisect_left(values, number.real)
    return position < len(values) and values[position] == number


def between(values: Domain, low: Any, high: Any) -> Domain:
    return values[bisect_left(values, low) : bisect_right(values, high)]


def without(values: Domain, term: Term) -> Domain | None:
    """The domain less one value, or None if that is too costly to write down."""
    if not contains(values, term):
        return values
    position = bisect_left(values, term.real)
    if position in (0, len(values) - 1):
        return values[:-1] if position else values[1:]
    return (*values[:position], *values[position + 1 :]) if len(values) <= MAX_LISTED else None


def _intersect(a: Domain, b: Domain) -> Domain:
    if not a or not b:
        return ()
    small, large = sorted((between(a, b[0], b[-1]), between(b, a[0], a[-1])), key=len)
    if isinstance(large, range) and large.step == 1:
        return between(small, large.start, large.stop - 1)
    return tuple(value for value in small if contains(large, value))
