"""This package's solver, as `Puzzle.solve` runs it, with its steps counted.

A step is a node of the search, or a turn of a constraint that is more than a pair of values.
"""

from collections.abc import Iterator

from relational.compare.meter import Meter
from relational.finite import search
from relational.puzzle import Puzzle
from relational.puzzle.model import Houses


def propagate(puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    for row in search.solutions(puzzle.model().problem(), meter.step):
        yield tuple(index + 1 for index in row[: len(puzzle.grid.values)])
