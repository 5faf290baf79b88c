"""Bringing waiting constraints to a decision when no other goal is left to do it."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from itertools import product
from typing import Any, get_args

from relational.engine import delays
from relational.engine.constraints import arithmetic, disequality, ends
from relational.engine.constraints.arithmetic import Comparison
from relational.engine.constraints.domains import InDomain
from relational.engine.context import context_of
from relational.engine.delays import Stage
from relational.engine.labelling.label import label
from relational.kernel import Builtin, Cell, Constraint, Instruction, Machine, chain


class Boundary(Enum):
    """Where a branch has got to. Each kind of waiting goal is forced at some of these."""

    CONDITION = auto()  # that of `onceo` or `conda`
    FOREIGN = auto()  # a goal from outside
    TABLE = auto()  # a table, which takes an answer
    UNIFICATION = auto()  # kanren, which has unified in a state of ours
    END = auto()  # the end of a query or a subquery


def settle(machine: Machine, boundary: Boundary) -> bool | Instruction | None:
    """Force the waiting constraints, a step at a time, until none can go further."""
    waiting = machine.constraints()
    # A relation that ends its result with `nullo` leaves just that on each answer.
    if len(waiting) == 1 and type(waiting[0]) is ends.Empty and boundary is Boundary.END:
        ends.close(machine, waiting, True)
    if machine.has_constraints():
        groups: dict[object, list[Constraint]] = {}
        for constraint in waiting:
            stage = delays.stage_of(constraint)
            kind = Comparison if isinstance(constraint, Comparison) else type(constraint)
            groups.setdefault(kind if stage is None else stage, []).append(constraint)
        for key, boundaries, step in _STEPS:
            if key in groups and boundary in boundaries and (first := step(machine, groups[key])):
                return chain([*first, Builtin(settle, [boundary])])
    is_final = boundary is Boundary.END or boundary is Boundary.TABLE
    context = context_of(machine)
    return not is_final or context.host is None or context.host.allows(context)


def _label(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    return [Builtin(label, [])]


def _close(machine: Machine, waiting: list[Any], by_default: bool = True) -> list[Instruction]:
    return [Instruction([])] if ends.close(machine, waiting, by_default) else []


def _close_by_model(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    """A table leaves the others open, so that each caller has its own say."""
    return _close(machine, waiting, by_default=False)


def _close_awaited(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    """Close the lists that a delayed goal must see whole. It may bind what a generator needs."""

    def is_awaited(end: Cell) -> bool:
        return any(delays.stage_of(constraint) for constraint in machine.watchers(end))

    return _close(machine, [constraint for constraint in waiting if is_awaited(constraint.args[0])])


def _generate(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    return [Builtin(delays.force_through, [delays.stage_of(waiting[0])])]


def _force_first(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    return [Builtin(delays.force, [waiting[0]])]


def _force_all(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    return [Builtin(delays.force, [constraint]) for constraint in waiting]


def _check_types(machine: Machine, waiting: list[Constraint]) -> list[Instruction]:
    types: dict[object, list[Any]] = {}
    for constraint in waiting:
        term, cls = constraint.args
        types.setdefault(term, []).append(get_args(cls) or (cls,))
    return [] if all(map(_have_instance, types.values())) else [Builtin(lambda _: False, [])]


def _have_instance(unions: list[Any]) -> bool:
    """True if one class can be chosen from each union, such that no two are disjoint."""
    choices: set[frozenset[type]] = {frozenset()}
    for union in unions:
        choices = {
            chosen | {cls}
            for chosen, cls in product(choices, union)
            if not any(disequality.disjoint(cls, other) for other in chosen)
        }
    return bool(choices)


_ALWAYS = (Boundary.CONDITION, Boundary.FOREIGN, Boundary.TABLE, Boundary.END)
_LATE = (Boundary.FOREIGN, Boundary.TABLE, Boundary.END)
_WHOLE = (Boundary.FOREIGN, Boundary.END)
_LAST = (Boundary.TABLE, Boundary.END)
# What is forced, at which boundaries, and how: the finite and the sure before the endless.
_STEPS: list[tuple[object, tuple[Boundary, ...], Callable[..., list[Instruction]]]] = [
    (InDomain, _ALWAYS, _label),
    (ends.Empty, _ALWAYS, _close_awaited),
    (Stage.GENERATOR, _ALWAYS, _generate),
    (ends.Empty, _WHOLE, _close),
    (ends.Empty, (Boundary.TABLE,), _close_by_model),
    (Comparison, (Boundary.CONDITION, *_WHOLE), arithmetic.decide),
    (Comparison, (Boundary.TABLE,), arithmetic.decide_for_table),
    (Stage.UNSURE, _ALWAYS, _generate),
    (Stage.TESTED, _ALWAYS, _force_first),
    (Stage.VALUES, _LATE, _force_first),
    (Stage.SUBQUERY, (*_LAST, Boundary.UNIFICATION), _force_all),
    (disequality.HasType, _LAST, _check_types),
]
