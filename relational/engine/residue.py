"""The constraints that are still waiting: which of them matter, and how each reads as a goal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from relational.engine import delays
from relational.engine.constraints import arithmetic, disequality, domains, ends, labelling
from relational.engine.goal import Goal, Kind, Operation, Primitive
from relational.engine.terms.border import Border
from relational.kernel import Cell, Constraint, Machine, cells, make_list, variant

NEQ = Operation("neq", disequality.differ, Kind.TEST)
DISTINCT = Operation("distincto", disequality.distinct, Kind.CONSTRAINT)
ABSENT = Operation("absento", disequality.absent, Kind.CONSTRAINT)
TYPE = Operation("typeo", disequality.has_type, Kind.CONSTRAINT)
DOMAIN = Operation("domaino", domains.in_domain, Kind.CONSTRAINT)
EMPTY = Operation("nullo", ends.empty, Kind.EQUATION)
_OPERATIONS = {it.function: it for it in (NEQ, DISTINCT, ABSENT, TYPE, DOMAIN, EMPTY)}

# These can always be met while their variables are free.
_HARMLESS = {it.function for it in (NEQ, DISTINCT, ABSENT, TYPE, EMPTY)}


def cells_of(constraint: Constraint) -> list[Cell]:
    return cells(make_list(constraint.args))


def residue(machine: Machine, visible: Iterable[Cell]) -> list[Constraint]:
    """The waiting constraints, each once, less those that can be met without touching `visible`."""
    waiting = [
        (it, cells_of(it))
        for it in machine.constraints()
        if it.function is not labelling.bounded and it.function is not arithmetic.postpone
    ]
    seen = set(visible).union(*(held for it, held in waiting if it.function not in _HARMLESS))
    kept: dict[Any, Constraint] = {}
    for constraint, held in waiting:
        function = constraint.function
        if function in (NEQ.function, ABSENT.function):
            matters = seen.issuperset(held)
        else:
            matters = function not in _HARMLESS or not seen.isdisjoint(held)
        if matters:
            kept.setdefault(_key(constraint, held), constraint)
    return list(kept.values())


def _key(constraint: Constraint, held: list[Cell]) -> object:
    key = variant(constraint.args)
    # `neq(x, y)` is `neq(y, x)`.
    is_symmetric = constraint.function is NEQ.function and len(key) == len(held) == 2
    return constraint.function, key, frozenset(held) if is_symmetric else tuple(held)


def as_goal(border: Border, function: Any, args: list[Any]) -> Goal:
    """The goal that would post a constraint again."""
    if function is arithmetic.compare:
        return arithmetic.as_goal(border, *args)
    if function is delays.resume:
        delay: delays.Delay = args[0]
        return delay.show(*map(border.outward, args[1:]))
    if function is labelling.either:
        return labelling.formula_as_goal(border, args[0])
    name = getattr(function, "__name__", "constraint")
    operation = _OPERATIONS.get(function) or Operation(name, function, Kind.CONSTRAINT)
    return Primitive(operation, *map(border.outward, args))
