"""A proof, which speaks of cells, as the steps and facts that users see."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from relational.puzzle.explain.cells import Mark
from relational.puzzle.explain.explanation import Fact, Step
from relational.puzzle.explain.proof import Inference, Refutation
from relational.puzzle.explain.wording import Wording
from relational.puzzle.model.formula import Measure, Value, walk
from relational.puzzle.model.grid import Grid


def narrated(
    proof: Sequence[Inference], words: Wording, given: Iterable[Mark] = ()
) -> tuple[Step, ...]:
    known, steps = [mark for mark in (*words.cells.pins, *given) if mark.holds], []
    for inference in proof:
        step = _step(inference, words, known)
        if isinstance(refutation := inference.premise, Refutation):
            (supposes,) = facts(words.grid, [refutation.supposed])
            inner = narrated(refutation.proof, words, [*known, refutation.supposed])
            step = replace(step, supposes=supposes, steps=inner)
        steps.append(step)
        known += (mark for mark in inference.concludes if mark.holds)
    return tuple(steps)


def _step(inference: Inference, words: Wording, known: list[Mark]) -> Step:
    (rule, premise, because, concludes), grid = inference, words.grid
    clues = [words.clues[index] for index in premise.clues]
    # A sentence need not say which row holds which ordering value, but the step rests on that.
    nodes = (node for clue in clues for node in walk(clue.formula))
    if any(isinstance(node, Value | Measure) and node.category == grid.order_by for node in nodes):
        because = (*words.cells.pins, *because)
    return Step(
        words.told(inference, (mark.cell for mark in known)),
        rule,
        tuple(clue.number for clue in clues),
        facts(grid, because),
        () if words.cells.contradiction in concludes else facts(grid, concludes),
    )


def facts(grid: Grid, marks: Iterable[Mark]) -> tuple[Fact, ...]:
    values, size = grid.values, grid.size
    return tuple(Fact(*values[cell // size][:2], cell % size + 1, holds) for cell, holds in marks)
