"""What `Puzzle.explain` and `Puzzle.hint` return."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relational.puzzle import display
from relational.puzzle.description import Description
from relational.puzzle.explain.rules import Rule
from relational.puzzle.result import Status


class Fact(NamedTuple):
    """A value is in a house, counted from 1, or is not. With no street, `house` is a row."""

    category: str
    value: str
    house: int
    holds: bool


@dataclass(frozen=True, repr=False)
class Step:
    """`concludes` follows from the `clues` of these numbers, `because`, and one-of-each.

    A step that concludes nothing is a contradiction. A supposition has `steps` of its own, which
    lead from the fact that it `supposes` to one.
    """

    text: str
    rule: Rule
    clues: tuple[int, ...]
    because: tuple[Fact, ...]
    concludes: tuple[Fact, ...]
    supposes: Fact | None = None
    steps: tuple[Step, ...] = ()

    def __repr__(self) -> str:
        return display.text([[self.text, *_lines(self.steps, "", "    ")]])


@dataclass(frozen=True, repr=False)
class Explanation:
    """The `steps`, and the `status` of the puzzle: "unique", "multiple" or "none".

    `open` gives the houses that each unsettled value may have, by category and value.
    A hint starts from the facts that are `known`, and lists the `mistakes` that it left out.
    With no solution, `conflict` has the numbers of the clues that clash.
    """

    puzzle: Description
    status: Status
    steps: tuple[Step, ...]
    open: dict[str, dict[str, tuple[int, ...]]]
    ending: Sequence[display.Block] = ()
    known: tuple[Fact, ...] = ()
    mistakes: tuple[str, ...] = ()
    opening: Sequence[str] = ()
    conflict: tuple[int, ...] = ()

    @property
    def hardest_rule(self) -> Rule:
        rules = (step.rule for step in self.steps)
        return max(rules, key=lambda rule: rule.rung, default=Rule.CLUE_ALONE)

    @property
    def difficulty(self) -> str:
        """The grade of the hardest rule in the steps: "easy", "medium", "hard" or "expert"."""
        return self.hardest_rule.grade

    def blocks(self) -> list[display.Block]:
        """The report that `repr` and notebooks show."""
        return [list(self.opening), list(_lines(self.steps, "", "")), *self.ending]

    def __repr__(self) -> str:
        return display.text(self.blocks())

    def _repr_html_(self) -> str:
        return display.html(self.blocks())


def _lines(steps: Sequence[Step], prefix: str, indent: str) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        yield f"{indent}{prefix}{number}. {step.text}"
        yield from _lines(step.steps, f"{prefix}{number}.", f"{indent}    ")
