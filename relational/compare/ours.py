"""This package's solver, as `Puzzle.solve` runs it, with the nodes of its search counted."""

from collections.abc import Iterator

from relational.compare.meter import Meter
from relational.puzzle import Puzzle
from relational.puzzle.model import Houses


def propagate(puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    return puzzle.model().solutions(visited=meter.step)
