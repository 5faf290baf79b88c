"""The comparisons that still wait when every domain has been labelled: their unknowns are reals."""

from __future__ import annotations

from typing import Any

from relational.engine.constraints.expressions import difference, for_sympy
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import as_term, exact
from relational.kernel import Builtin, Constraint, Instruction, Machine, Unify
from relational.reals.simplex import Linear, fixed_values


def solve(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    """Goals that fail or give some unknown each of its values. None if there is no telling."""
    forms = [difference(machine, *comparison.args[:2]) for comparison in waiting]
    linear = [
        Linear(form.factors, form.constant, comparison.args[2])
        for comparison, form in zip(waiting, forms, strict=True)
        if form is not None
    ]
    if (fixed := fixed_values(linear, machine.poll)) is None:
        return [_one_of(None, [])]
    if fixed or len(linear) == len(waiting):
        return [Unify(x, _as_term(machine, value)) for x, value in fixed.items()]
    from relational.engine import algebra

    border = Border(machine)
    if found := algebra.solve([for_sympy(border, *each.args) for each in waiting]):
        return [_one_of(border.inward(found[0]), [_as_term(machine, root) for root in found[1]])]
    return []


def _as_term(machine: Machine, number: Any) -> object:
    return number if hasattr(number, "is_number") else as_term(exact(number), machine)


def _one_of(x: object, values: list[object]) -> Instruction:
    return Builtin(lambda machine: (machine.unify(x, value) for value in values), [])
