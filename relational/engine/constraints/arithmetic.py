"""Comparisons of arithmetic expressions, as constraints.

A linear one is solved for its last unknown. All of them narrow the bounds of finite domains. Only
what is left when every domain has been labelled goes to SymPy.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf, lcm
from typing import Any, Final

from relational.engine.constraints import intervals
from relational.engine.constraints.domains import domain_of, in_set, set_of
from relational.engine.constraints.expressions import NAMES, Linear, difference, divide
from relational.engine.constraints.interval_sets import set_from
from relational.engine.constraints.sums import narrow_sum, roots
from relational.engine.context import context_of
from relational.engine.errors import NotANumberError
from relational.engine.expressions import Compare, Expression
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import RELATIONS, as_term
from relational.kernel.machine import Machine
from relational.kernel.store import Store
from relational.kernel.terms import Cell, Pair, Struct, cells, deref

# A nonlinear comparison is tried at each value of its last unknown, if there are no more than this.
_MAX_TRIED: Final = 256
_FEW: Final = 8
_HEADS: Final = {name: head for head, name in NAMES.items()}


def compare(machine: Machine, left: object, right: object, sign: str) -> bool:
    """`left sign right`, where `sign` is a key of RELATIONS. False if a side is undefined."""
    try:
        return _propagate(machine, left, right, sign, True)
    except ZeroDivisionError:
        return False
    except NotANumberError as error:
        return postpone(machine, error)


def prune(machine: Machine, left: object, right: object, sign: str) -> bool:
    """Narrow domains as `compare` does, but leave nothing waiting."""
    try:
        return _propagate(machine, left, right, sign, False)
    except ZeroDivisionError:
        return False


def sweep(machine: Machine, *comparisons: Struct) -> bool:
    """Prune by each comparison in turn, and then back again.

    That settles a chain such as `a < b < c`. Posted one by one, each link would move all before it.
    """
    try:
        for it in comparisons + comparisons[::-1]:
            machine.tick()
            if not prune(machine, it.args[0], it.args[1], str(it.args[2])):
                return False
    except NotANumberError:
        pass  # It is reported when that comparison is posted.
    return True


def postpone(machine: Machine, error: Exception) -> bool:
    """Raise `error` only if this branch goes on for long, or gives an answer.

    A constraint can run before the goal that was written to guard it.
    """
    machine.suspend(postpone, [error], [])
    machine.assign(context_of(machine).error, (error, machine.steps))
    return True


def _propagate(machine: Machine, left: object, right: object, sign: str, waits: bool) -> bool:
    form = difference(left, right)
    if form is None:
        return _nonlinear(machine, left, right, sign, waits)
    if not form.factors:
        return bool(RELATIONS[sign](form.constant, 0))
    unknown = list(form.factors)
    x = unknown[0]
    if len(unknown) == 1 and sign == "==":
        return machine.unify(x, as_term(divide(-form.constant, form.factors[x]), machine))
    if waits and (len(unknown) > 1 or domain_of(machine, x) is None):
        # It waits before it narrows, so that its own narrowing wakes it to go on.
        machine.suspend(compare, [left, right, sign], unknown, sleeps=sign == "!=")
    return (sign == "!=" and len(unknown) > 1) or _narrow(machine, form, unknown, sign)


def _narrow(store: Store, form: Linear, unknown: list[Cell], sign: str) -> bool:
    """Narrow by a linear comparison, if its unknowns are sure to be integers."""
    numbers = [form.constant, *form.factors.values()]
    unit = lcm(*[it.denominator for it in numbers if not isinstance(it, int)])
    free = [it for it in unknown if domain_of(store, it) is None]
    # A sum of integers is an integer, so the variable that holds it can have a domain too.
    if free and not (sign == "==" and len(free) == unit == abs(form.factors[free[0]]) == 1):
        return True
    if sign[0] == ">":
        unit = -unit
    constant = int(form.constant * unit) + int(len(sign) == 1)
    factors = tuple([int(it * unit) for it in numbers[1:]])
    sign = "<=" if sign[0] in "<>" else sign
    if len(unknown) == 1:
        return in_set(store, unknown[0], roots(factors[0], constant, sign))
    return narrow_sum(store, factors, unknown, constant, sign)


def _nonlinear(machine: Machine, left: object, right: object, sign: str, waits: bool) -> bool:
    unknown = cells(Pair(left, right))
    if not unknown:
        return holds(left, right, sign)
    values = domain_of(machine, unknown[0]) if len(unknown) == 1 else None
    if values is None or values.size > _MAX_TRIED:
        if waits:
            machine.suspend(compare, [left, right, sign], unknown)
        return _confine(machine, left, right, sign)
    # Bounds cost as much as a few tries, and often leave only a few.
    if values.size > _FEW and not _confine(machine, left, right, sign):
        return False
    x = deref(unknown[0])
    if not isinstance(x, Cell):
        return holds(left, right, sign)
    test = tester(unknown, left, right, sign)
    return in_set(machine, x, set_from([n for n in set_of(machine, x).members() if test([n])]))


def _confine(machine: Machine, left: object, right: object, sign: str) -> bool:
    if sign == "!=":
        return True
    for side, other, direction in ((left, right, "<"), (right, left, ">")):
        x = deref(side)
        if sign == "==" and isinstance(x, Cell) and machine.restriction(x) is None:
            integers = intervals.range_of(machine, other)
            return integers is None or in_set(machine, x, integers)
        low, high = intervals.interval(machine, other)
        if sign != "==":
            low, high = (-inf, high) if sign[0] == direction else (low, inf)
        if not intervals.confine(machine, side, low, high):
            return False
    return True


def holds(left: object, right: object, sign: str) -> bool:
    """Whether a comparison is true, given a value for each of its variables."""
    try:
        form = difference(left, right)
    except ZeroDivisionError:
        return False
    if form is not None:
        return bool(RELATIONS[sign](form.constant, 0))
    from relational.engine.algebra import decide

    return decide(as_goal(Border(Store()), left, right, sign))


def tester(unknown: list[Cell], left: object, right: object, sign: str) -> Callable[[Any], bool]:
    """A function that tells whether a comparison is true at some values of its unknowns."""

    def test(values: Any) -> bool:
        try:
            for cell, value in zip(unknown, values, strict=True):
                cell.value = value
            return holds(left, right, sign)
        finally:
            for cell in unknown:
                cell.value = None

    return test


def as_goal(border: Border, left: object, right: object, sign: str) -> Compare:
    return Compare(sign, _expression(border, left), _expression(border, right))


def _expression(border: Border, term: object) -> Any:
    if not isinstance(term, Struct) or term.source is not None:
        return border.outward(term)
    args = [_expression(border, arg) for arg in term.args]
    if len(args) == 2 and term.name in ("+", "-"):
        first = args[0] if isinstance(args[0], Expression) else Expression("num", args[0])
        second = Expression("neg", args[1]) if term.name == "-" else args[1]
        return Expression("+", *(first.args if first.head in ("+", "num") else [first]), second)
    return Expression(_HEADS.get(term.name, term.name), *args)  # type: ignore[call-overload]
