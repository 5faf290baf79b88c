"""Comparisons, and the formulas that are made of them, as the terms that constraints take."""

from __future__ import annotations

from collections.abc import Sized
from itertools import compress, groupby
from math import prod
from typing import Any

from relational.engine import planner
from relational.engine.constraints import arithmetic
from relational.engine.constraints.domains import Domain
from relational.engine.constraints.expressions import NAMES
from relational.engine.expressions import Compare, Expression
from relational.engine.goal import Conjunction, Connective, Disjunction, Eq, Goal, Kind, operands
from relational.engine.order import Item
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import exact
from relational.engine.terms.variables import Term, is_var
from relational.finite.formulas import OPPOSITES
from relational.kernel import Arithmetic, Solves, Struct, Test
from relational.logic.compiler.definitions import subgoals

# The operations that are defined for all numbers.
_TOTAL = ("+", "*", "neg", "abs", "min", "max", "num")
# A longer sum is kept flat, so that it is not a deep term. The kernel adds up only pairs.
_MAX_NESTED_SUM = 16
# From about this many inequalities, two sweeps cost less than the propagation that they may save.
_MIN_SWEPT = 12


class _Negated(Compare):
    """The negation of the opposite comparison. It differs from this one only on a missing value."""

    __slots__ = ()
    name = "compare"


def comparison(border: Border, goal: Compare) -> Arithmetic:
    solves = Solves.ADDEND if goal.head == "==" else Solves.NOTHING
    sides = [_expression(border, side) for side in goal.args]
    kind = arithmetic.Negation if isinstance(goal, _Negated) else arithmetic.Comparison
    return Arithmetic(kind.post, [*sides, goal.head], goal.head, solves)


def _expression(border: Border, term: Term) -> object:
    if type(term) is not Expression:
        return term if type(term) is int else border.inward(term) if is_var(term) else exact(term)
    if term.head == "num":
        return _expression(border, term.args[0])
    if term.head == "truth":
        return formula(border, term.args[0])
    if term.head != "+" or len(term.args) > _MAX_NESTED_SUM:
        args = [_expression(border, arg) for arg in term.args]
        return Struct(NAMES.get(term.head, term.head), args)
    total = _expression(border, term.args[0])
    for arg in term.args[1:]:
        is_negated = type(arg) is Expression and arg.head == "neg"
        addend = _expression(border, arg.args[0] if is_negated else arg)
        total = Struct("-" if is_negated else "+", [total, addend])
    return total


def formula(border: Border, goal: Goal) -> Struct:
    """Comparisons, `eq`, `neq` and `lesso`, joined by connectives."""
    if isinstance(goal, _Negated):
        return Struct("==", [formula(border, negated(goal)), 0])
    if isinstance(goal, Compare):
        return Struct(goal.head, [_expression(border, side) for side in goal.args])
    if isinstance(goal, Connective):
        parts = [formula(border, part) for part in operands(goal, type(goal))]
        return Struct(";" if isinstance(goal, Disjunction) else ",", parts)
    sides = [*map(border.inward, goal.args)]
    if goal.name == "lesso":
        return Struct("@<", sides)
    equation = Struct("=", sides)
    return equation if isinstance(goal, Eq) else Struct("\\+", [equation])


def is_formula(goal: Goal) -> bool:
    """True of a disjunction of comparisons, which domains let wait rather than branch."""
    if type(goal) is not Disjunction or len(goal.args) < 2:
        return False
    return all(isinstance(part, Connective | Compare) for part in subgoals(goal))


def is_total(goal: Goal) -> bool:
    """True of comparisons, joined in any way, of which none can be undefined."""
    stack: list[Any] = [goal]
    while stack:
        part = stack.pop()
        if isinstance(part, Expression) and part.head == "truth":
            continue
        if isinstance(part, Expression) and part.head not in _TOTAL:
            last = part.args[-1]
            if part.head not in ("/", "//", "%", "**") or type(last) is not int or last <= 0:
                return False
        elif isinstance(part, Goal) and not isinstance(part, Connective | Compare):
            return False
        stack += part.args if isinstance(part, Goal | Expression) else ()
    return True


def negated(goal: Goal) -> Goal:
    """The opposite of total comparisons, with at most one answer."""
    if isinstance(goal, Compare):
        kind = Compare if isinstance(goal, _Negated) else _Negated
        return kind(OPPOSITES[goal.head], *goal.args)
    if isinstance(goal, Disjunction):
        return Conjunction(map(negated, goal.args))
    once = [part if isinstance(part, Compare) else negated(negated(part)) for part in goal.args]
    return Disjunction(
        Conjunction((*once[:at], negated(part))) for at, part in enumerate(goal.args)
    )


def domains_first(items: list[Item]) -> list[Item]:
    """The same, but small domains go ahead of recursions, as equations do.

    A table cannot wait for them, and would take its variables for real numbers.
    """
    counts = [_points(item.goal) if item.kind is Kind.CONSTRAINT else 0 for item in items]
    if prod(filter(None, counts)) > planner.MAX_ENUMERATED:
        return items
    for item in compress(items, counts):
        item.kind = Kind.EQUATION
    return items


def _points(goal: Goal) -> int:
    """How many combinations of values a goal allows, if it states domains, and otherwise 0."""
    match goal.name, goal.args:
        case "domaino", (_, Domain(values=values)):
            return len(values)
        case "all_domaino", (tuple(terms) | list(terms), Sized() as values):
            return int(len(values) ** len(terms))
    return 0


def swept(items: list[Item]) -> list[Item]:
    """The same, but a long run of inequalities gets its domains and bounds before it is posted."""
    if len(items) < _MIN_SWEPT:
        return items
    result: list[Item] = []
    for _, group in groupby(
        items, lambda item: item.kind is Kind.CONSTRAINT or _is_inequality(item)
    ):
        run = list(group)
        if len(bounds := [*filter(_is_inequality, run)]) >= _MIN_SWEPT:
            sweep = Test(
                arithmetic.sweep, [Struct("", [*item.instruction.args]) for item in bounds]
            )
            run = [item for item in run if item.kind is Kind.CONSTRAINT]
            run += [Item(Kind.CONSTRAINT, sweep, bounds[0].goal), *bounds]
        result += run
    return result


def _is_inequality(item: Item) -> bool:
    goal = item.goal
    if not (type(goal) is Compare and isinstance(item.instruction, Arithmetic)):
        return False
    return goal.head[0] in "<>" and not goal.implication()
