"""The comparisons that still wait when every domain has been labelled: their unknowns are reals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from relational.engine.constraints.base import constraints_of
from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.expressions import difference, for_sympy
from relational.engine.constraints.linear import LinearForm
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import as_term, exact
from relational.finite import formulas
from relational.finite.formulas import OPPOSITES, Formula
from relational.kernel import Builtin, Cell, Constraint, Instruction, Machine, Unify, deref
from relational.reals.simplex import LinearCondition, fixed_values


def solve(
    machine: Machine, waiting: list[Constraint], conditions: Sequence[Formula] = ()
) -> list[Instruction]:
    """Goals that fail or give some unknown each of its values. None if there is no telling.

    `conditions` join other comparisons by and, or and not. They are only checked.
    """
    forms = [difference(machine, *comparison.args[:2]) for comparison in waiting]
    linear = [
        LinearCondition(form.factors, form.constant, comparison.args[2])
        for comparison, form in zip(waiting, forms, strict=True)
        if form is not None
    ]
    linear += _differences(machine, {x for comparison in linear for x in comparison.factors})
    fixed = fixed_values(linear, machine.poll)
    cases = [(condition, True) for condition in conditions]
    if fixed is None or (cases and not _may_hold(machine, linear, cases)):
        return [_one_of(None, [])]
    if fixed or len(linear) == len(waiting):
        return [Unify(x, _as_term(machine, value)) for x, value in fixed.items()]
    from relational.engine import algebra

    border = Border(machine)
    if found := algebra.solve([for_sympy(border, *each.args) for each in waiting]):
        return [_one_of(border.inward(found[0]), [_as_term(machine, root) for root in found[1]])]
    return []


def _differences(machine: Machine, reals: set[Cell]) -> Iterator[LinearCondition]:
    """What `neq` says of pairs of these variables."""
    for constraint in constraints_of(machine):
        if isinstance(constraint, Differ):
            a, b = map(deref, constraint.args)
            if isinstance(a, Cell) and isinstance(b, Cell) and {a, b} <= reals:
                yield LinearCondition({a: 1, b: -1}, 0, "!=")


def _may_hold(
    machine: Machine, linear: list[LinearCondition], conditions: list[tuple[Any, bool]]
) -> bool:
    """Whether some case of each formula, with its truth, can hold. What is not linear may."""
    stack = [(linear, conditions)]
    while stack:
        linear, conditions = stack.pop()
        if not conditions:
            return True
        *rest, (formula, truth) = conditions
        if isinstance(formula, formulas.Not):
            stack.append((linear, [*rest, (formula.part, not truth)]))
        elif isinstance(formula, formulas.And if truth else formulas.Or):
            stack.append((linear, [*rest, *((part, truth) for part in formula.operands())]))
        elif isinstance(formula, formulas.And | formulas.Or):
            stack += [(linear, [*rest, (part, truth)]) for part in formula.parts]
        elif isinstance(formula, formulas.Comparison) and LinearForm.of(formula.left).is_linear():
            form, sign = LinearForm.of(formula.left), formula.sign
            more = [
                *linear,
                LinearCondition(form.factors, form.constant, sign if truth else OPPOSITES[sign]),
            ]
            if fixed_values(more, machine.poll) is not None:
                stack.append((more, rest))
        else:
            stack.append((linear, rest))
    return False


def _as_term(machine: Machine, number: Any) -> object:
    return number if hasattr(number, "is_number") else as_term(exact(number), machine)


def _one_of(x: object, values: list[object]) -> Instruction:
    return Builtin(lambda machine: (machine.unify(x, value) for value in values), [])
