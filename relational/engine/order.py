"""The order in which the goals of a conjunction run.

Equations go first, as far as the last goal that could see it. A constraint goes ahead of the finite
choices before it, and a test to just after those that give its variables values. The choices keep
their order, but a run of them is handed to the planner. Nothing is moved later than it was written.
"""

from __future__ import annotations

from itertools import groupby
from typing import Any, NamedTuple

from relational.engine.goal import Kind
from relational.kernel import Cell, Instruction, cells, make_list

_EQUATION = Kind.EQUATION
_EAGER = (_EQUATION, Kind.CONSTRAINT, Kind.TEST)
_FINITE = (Kind.CHOICE, Kind.LOOKUP)
_PURE = (*_EAGER, *_FINITE, Kind.RECURSION)
_PLANNED = (Kind.CHOICE, Kind.RECURSION, Kind.OPAQUE)


class Item:
    """A goal and its instruction. One that `solves` can do with one unknown fewer than it has."""

    __slots__ = ("goal", "instruction", "kind", "solves")

    def __init__(
        self, kind: Kind, instruction: Instruction, goal: Any = None, solves: bool = False
    ) -> None:
        self.kind, self.instruction, self.goal, self.solves = kind, instruction, goal, solves


class Planning(NamedTuple):
    """How many goals make a plan worth its cost, and of which kinds."""

    least: int
    kinds: tuple[Kind, ...]


# Within a recursion a conjunction runs many times, and trying out its goals each time seldom pays.
ONCE, OFTEN = Planning(3, _PLANNED), Planning(5, (Kind.CHOICE,))


def arranged(items: list[Item], planning: Planning) -> list[Item | list[Item]]:
    """The items in order. A list among them is for the planner."""
    kinds = [item.kind for item in items]
    if kinds != sorted(kinds):
        items = _equations_first(items)
        if Kind.TEST in kinds or Kind.CONSTRAINT in kinds:
            items = _eager_early(items, planning)
    if sum(map(kinds.count, planning.kinds)) < planning.least:
        return [*items]
    steps: list[Item | list[Item]] = []
    for is_planned, group in groupby(items, lambda item: item.kind in planning.kinds):
        run = list(group)
        steps += [run] if is_planned and len(run) >= planning.least else run
    return steps


def _equations_first(items: list[Item]) -> list[Item]:
    ordered: list[Item] = []
    rest: list[Item] = []
    for item in items:
        (ordered if item.kind is _EQUATION else rest).append(item)
        if item.kind not in _PURE:
            ordered += rest
            rest = []
    return ordered + rest


def _eager_early(items: list[Item], planning: Planning) -> list[Item]:
    ordered: list[Item] = []
    for is_finite, group in groupby(
        items, lambda item: item.kind in _EAGER or item.kind in _FINITE
    ):
        stretch = list(group)
        if not is_finite:
            ordered += stretch
        elif [item.kind for item in stretch].count(Kind.CHOICE) >= planning.least:
            ordered += sorted(stretch, key=lambda item: item.kind not in _EAGER)
        else:
            ordered += _tests_early(stretch)
    return ordered


def _tests_early(items: list[Item]) -> list[Item]:
    choices = [item for item in items if item.kind in _FINITE]
    if all(item.kind in _FINITE for item in items[len(items) - len(choices) :]):
        return items
    # For each cell, how many choices have run once one has mentioned it.
    ready: dict[Cell, int] = {}
    placed: list[tuple[Any, Item]] = []
    passed = 0
    for item in items:
        held = cells(make_list(item.instruction.args))
        if item.kind in _FINITE:
            passed += 1
            place, order = passed, 0
        else:
            needs = sorted(ready.get(cell, -1) for cell in held) if item.kind is Kind.TEST else []
            if item.solves and -1 not in needs:
                needs = needs[:-1]
            place, order = max([0, *needs]), 1
        for cell in held:
            if item.kind in _FINITE or item.solves:
                ready.setdefault(cell, place)
        placed.append(((place, order), item))
    return [item for _, item in sorted(placed, key=lambda entry: entry[0])]
