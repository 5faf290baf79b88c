"""The constraints that are still waiting, and which of them matter to an answer."""

from __future__ import annotations

from collections.abc import Iterable

from relational.engine.constraints.base import Constraint, constraints_of
from relational.kernel import Cell, Machine


def residue(machine: Machine, visible: Iterable[Cell]) -> list[Constraint]:
    """The waiting constraints, each once, less those that can be met without touching `visible`."""
    waiting = [each for each in constraints_of(machine) if not each.is_silent]
    seen = set(visible).union(*(each.cells() for each in waiting if not each.is_harmless))
    kept: dict[object, Constraint] = {}
    for constraint in waiting:
        if constraint.matters(seen):
            kept.setdefault(constraint.key(), constraint)
    return list(kept.values())
