"""Domains as bit masks, and tables of allowed rows."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

Row = tuple[int, ...]


def members(mask: int) -> list[int]:
    """The values in a domain, rising.

    >>> members(0b1101)
    [0, 2, 3]
    """
    values = []
    while mask:
        highest = mask.bit_length() - 1
        values.append(highest)
        mask ^= 1 << highest
    values.reverse()
    return values


class Table:
    """A set of allowed rows. Column `i` holds values below `sizes[i]`."""

    def __init__(self, sizes: Iterable[int], rows: Iterable[Row]) -> None:
        self.sizes = tuple(sizes)
        self.rows = tuple(sorted(set(rows)))
        self.is_one_to_one = len(self.sizes) == 2 and all(
            len({row[column] for row in self.rows}) == len(self.rows) for column in (0, 1)
        )
        self.is_equality = (
            self.is_one_to_one
            and self.sizes[0] == self.sizes[1] == len(self.rows)
            and all(row[0] == row[1] for row in self.rows)
        )
        # For one column: the mask of its values.
        self.values = sum([1 << row[0] for row in self.rows]) if len(self.sizes) == 1 else 0
        self._complement: Table | None = None
        self._supports: list[list[int]] = []
        self._holders: list[list[int]] = []

    @property
    def complement(self) -> Table:
        if self._complement is None:
            every = set(product(*map(range, self.sizes)))
            self._complement = Table(self.sizes, every.difference(self.rows))
        return self._complement

    @property
    def supports(self) -> list[list[int]]:
        """For two columns: the partners of each value of the first, and of the second."""
        if not self._supports:
            forward, backward = [0] * self.sizes[0], [0] * self.sizes[1]
            for x, y in self.rows:
                forward[x] |= 1 << y
                backward[y] |= 1 << x
            self._supports = [forward, backward]
        return self._supports

    @property
    def holders(self) -> list[list[int]]:
        """For each column, the rows that hold each value, as a mask of indices."""
        if not self._holders:
            columns = [[0] * size for size in self.sizes]
            for index, row in enumerate(self.rows):
                bit = 1 << index
                for column, value in enumerate(row):
                    columns[column][value] |= bit
            self._holders = columns
        return self._holders
