"""Comparisons of arithmetic expressions, as constraints.

A linear one is solved for its last unknown. All of them narrow the bounds of finite domains. Only
what is left when every domain has been labelled goes to SymPy.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any, Final

from relational.kernel.machine import Machine
from relational.kernel.store import Store
from relational.kernel.terms import Cell, Pair, Struct, cells, deref
from relational.logic.constraints import intervals
from relational.logic.constraints.domains import (
    Domain,
    Values,
    between,
    domain_of,
    in_domain,
    narrow,
    without,
)
from relational.logic.constraints.expressions import NAMES, Linear, difference, divide
from relational.logic.errors import NotANumberError
from relational.logic.goals.expressions import Compare, Expression
from relational.logic.terms.border import Border
from relational.logic.terms.numbers import RELATIONS, as_term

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
    machine.assign(machine.owner.error, (error, machine.steps))
    return True


def _propagate(machine: Machine, left: object, right: object, sign: str, waits: bool) -> bool:
    form = difference(left, right)
    if form is None:
        return _nonlinear(machine, left, right, sign, waits)
    if not form.factors:
        return bool(RELATIONS[sign](form.constant, 0))
    if len(form.factors) == 1:
        for x, factor in form.factors.items():
            root = divide(-form.constant, factor)
            if sign == "==":
                return machine.unify(x, as_term(root, machine))
            values = domain_of(machine, x)
            rest = None if values is None else _allowed(values, sign, root, factor > 0)
            if rest is not None:
                return narrow(machine, x, rest)
    if waits:
        # It waits before it narrows, so that its own narrowing wakes it to go on.
        machine.suspend(compare, [left, right, sign], list(form.factors))
    return sign == "!=" or _bound(machine, form, sign)


def _allowed(values: Values, sign: str, root: Any, is_rising: bool) -> Values | None:
    if sign != "!=":
        is_upper = (sign[0] == "<") == is_rising
        values = between(values, -inf, root) if is_upper else between(values, root, inf)
    return values if sign in ("<=", ">=") else without(values, root)


def _bound(store: Store, form: Linear, sign: str) -> bool:
    """Narrow each domain to the values that the bounds of the others leave possible."""
    flip = -1 if sign[0] == ">" else 1
    low = high = form.constant * flip
    spans: list[tuple[Cell, Values, Any, Any, Any]] = []
    free: list[Cell] = []
    for x, factor in form.factors.items():
        values = domain_of(store, x)
        if values is None:
            free.append(x)
            continue
        factor *= flip
        least, most = factor * values[0], factor * values[-1]
        if least > most:
            least, most = most, least
        low, high = low + least, high + most
        spans.append((x, values, factor, least, most))
    if free:
        return sign != "==" or len(free) > 1 or _give_domain(store, form, free[0], low, high)
    is_strict = len(sign) == 1
    if low > 0 or (is_strict and low == 0) or (sign == "==" and high < 0):
        return False
    for x, values, factor, least, most in spans:
        # The limits on `factor * x`.
        upper = least - low
        lower = most - high if sign == "==" else least
        if lower <= least and (most < upper or (most == upper and not is_strict)):
            continue
        first, last = (lower, upper) if factor > 0 else (upper, lower)
        rest = between(values, -(-first // factor), last // factor)
        if is_strict and not upper % factor:
            rest = without(rest, upper // factor) or rest[:0]
        if not narrow(store, x, rest):
            return False
    return True


def _give_domain(store: Store, form: Linear, x: Cell, low: Any, high: Any) -> bool:
    """A sum of integers is an integer, so the variable that holds it can have a domain too."""
    is_whole = all(k.denominator == 1 for k in [form.constant, *form.factors.values()])
    if not is_whole or abs(form.factors[x]) != 1 or high - low >= 2**62:
        return True
    first, last = (low, high) if form.factors[x] < 0 else (-high, -low)
    return in_domain(store, x, Domain(range(int(first), int(last) + 1)))


def _nonlinear(machine: Machine, left: object, right: object, sign: str, waits: bool) -> bool:
    unknown = cells(Pair(left, right))
    if not unknown:
        return holds(left, right, sign)
    values = domain_of(machine, unknown[0]) if len(unknown) == 1 else None
    if values is None or len(values) > _MAX_TRIED:
        if waits:
            machine.suspend(compare, [left, right, sign], unknown)
        return _confine(machine, left, right, sign)
    # Bounds cost as much as a few tries, and often leave only a few.
    if len(values) > _FEW and not _confine(machine, left, right, sign):
        return False
    x = deref(unknown[0])
    if not isinstance(x, Cell):
        return holds(left, right, sign)
    test = tester(unknown, left, right, sign)
    return narrow(machine, x, tuple([n for n in domain_of(machine, x) or () if test([n])]))


def _confine(machine: Machine, left: object, right: object, sign: str) -> bool:
    if sign == "!=":
        return True
    for side, other, direction in ((left, right, "<"), (right, left, ">")):
        x = deref(side)
        if sign == "==" and isinstance(x, Cell) and machine.restriction(x) is None:
            integers = intervals.range_of(machine, other)
            return integers is None or narrow(machine, x, integers)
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
    from relational.logic.goals.algebra import decide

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
