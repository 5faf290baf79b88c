"""Domains as bit masks, and tables of allowed rows, indexed by them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import product
from operator import or_
from typing import Final

from relational.finite import narrowing

Row = tuple[int, ...]

# Every domain of ten values is remembered, and a table's memory stays near 100 KB a column.
_REMEMBERED_DOMAINS: Final = 1024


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


class Image:
    """Maps a domain to the union of `masks[value]` over its values. `known` has recent answers."""

    def __init__(self, masks: list[int]) -> None:
        self.masks = masks
        # Most tables allow much, so a few values of a domain already reach all that any can.
        self.whole = reduce(or_, masks, 0)
        self.known: dict[int, int] = {}

    def of(self, domain: int) -> int:
        if (known := self.known.get(domain)) is not None:
            return known
        union = narrowing.union(self.masks, domain, self.whole)
        if len(self.known) >= _REMEMBERED_DOMAINS:
            self.known.clear()
        self.known[domain] = union
        return union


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
        self._supports: list[Image] = []
        self._holders: list[Image] = []

    @property
    def complement(self) -> Table:
        if self._complement is None:
            every = set(product(*map(range, self.sizes)))
            self._complement = Table(self.sizes, every.difference(self.rows))
        return self._complement

    @property
    def supports(self) -> list[Image]:
        """For two columns: the partners of a domain of the first, and of the second."""
        if not self._supports:
            forward, backward = [0] * self.sizes[0], [0] * self.sizes[1]
            for x, y in self.rows:
                forward[x] |= 1 << y
                backward[y] |= 1 << x
            self._supports = [Image(forward), Image(backward)]
        return self._supports

    @property
    def holders(self) -> list[Image]:
        """For each column, the rows that hold some value of a domain, as a mask of indices."""
        if not self._holders:
            columns = [[0] * size for size in self.sizes]
            for index, row in enumerate(self.rows):
                bit = 1 << index
                for column, value in enumerate(row):
                    columns[column][value] |= bit
            self._holders = [Image(masks) for masks in columns]
        return self._holders
