"""The grid of candidates as one bit mask, and what is known about it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from relational.puzzle.model.grid import Grid


class Mark(NamedTuple):
    """A tick or a cross: a cell is known to hold, or known not to."""

    cell: int
    holds: bool


class Cells:
    """Cell `variable * size + house` says that a value is in a house, counted from 0.

    A set of cells is a mask. One more cell, `consistent`, is in every solution and has no rivals,
    so only a contradiction rules it out. That lets a contradiction be a conclusion like any other.
    """

    def __init__(self, grid: Grid) -> None:
        self.size = size = grid.size
        self.variable_count = len(grid.values)
        self.contradiction = Mark(len(grid.values) * size, False)
        self.consistent = 1 << self.contradiction.cell
        self._row = (1 << size) - 1
        self._column = sum(1 << value * size for value in range(size))
        self.rivals = lru_cache(maxsize=4096)(self._rivals)
        self.pins = [Mark(v.variable * size + row, True) for row, v in enumerate(grid.pinned)]
        self.start = 2 * self.consistent - 1
        self.start = self.left_by(self.pins)

    def row(self, variable: int) -> int:
        """One value, in each house."""
        return self._row << variable * self.size

    def column(self, variable: int, house: int) -> int:
        """One house, with each value of a variable's category."""
        return self._column << (variable - variable % self.size) * self.size + house

    def _rivals(self, cell: int) -> int:
        """What a cell rules out, because each house has one value of each category."""
        variable, house = divmod(cell, self.size)
        return self.row(variable) ^ self.column(variable, house)

    def ruled_out(self, mark: Mark) -> int:
        return self.rivals(mark.cell) if mark.holds else 1 << mark.cell

    def left_by(self, marks: Iterable[Mark]) -> int:
        """The candidates, if this is all that is known."""
        gone = 0
        for mark in marks:
            gone |= self.ruled_out(mark)
        return self.start & ~gone

    def domain(self, cells: int, variable: int) -> int:
        """The houses that a value has among `cells`, as a mask of `relational.finite`."""
        return cells >> variable * self.size & self._row

    def variables(self, cells: int) -> Iterator[int]:
        """The values that have any of `cells`, from the last."""
        cells &= self.consistent - 1
        while cells:
            variable = (cells.bit_length() - 1) // self.size
            yield variable
            cells &= (1 << variable * self.size) - 1
