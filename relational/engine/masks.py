# cython: annotation_typing=False
# distutils: extra_compile_args = -O1
"""Searching several tables together, with one bit for each row.

To take a row strikes out every row that claims a different atom for the same place. A table with
one row left is taken at once; otherwise the search branches on the table with the fewest rows for
the failures it has caused (dom/wdeg). The masks only prune: each row that is taken is really
unified, so aliased and nested variables need no care here.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from relational.kernel import Builtin, Cell, Instruction, Machine, chain, deref

# A set of rows. The rows of all the tables are numbered in one sequence, and each has a bit.
Mask = int


class Row:
    """One answer of a goal: values for some cells, and `then` the constraints that it left.

    A *claim* gives an atom to a place, which is a cell or a position inside its value.
    """

    def __init__(
        self,
        cells: list[Cell],
        values: list[Any],
        then: list[tuple[Any, list[Any]]],
        claims: list[tuple[object, object]],
    ) -> None:
        self.cells, self.values, self.then, self.claims = cells, values, then, claims


def plain_row(cells: list[Cell]) -> Row | None:
    """The row of some cells that are bound only to strings and to other cells, as most are."""
    values: list[Any] = []
    claims: list[tuple[object, object]] = []
    for cell in cells:
        value = deref(cell)
        values.append(value)
        if type(value) is str:
            claims.append((cell, value))
        elif type(value) is not Cell:
            return None
    return Row(cells, values, [], claims)


class Node:
    """The numbers of some rows to take, the rows that are then `live`, and the open tables.

    Those are in order from `start` on, as it was when the plan had had so many `failures`.
    """

    def __init__(
        self, taken: list[int], live: Mask, tables: list[int], start: int, failures: int
    ) -> None:
        self.taken, self.live, self.tables = taken, live, tables
        self.start, self.failures = start, failures


class Plan:
    """The rows of all the tables. From here on, a table is its number, and so is a row."""

    def __init__(self, tables: list[list[Row]]) -> None:
        self.rows: list[Row] = []
        self.table_of: list[int] = []
        self.weights = [1] * len(tables)
        self.failures = 0
        self.masks: list[Mask] = []
        self.rivals: list[Mask] = []
        self._index(tables)

    def _index(self, tables: list[list[Row]]) -> None:
        by_place: dict[object, Mask] = {}
        by_claim: dict[object, Mask] = {}
        bit = 1
        for number, table in enumerate(tables):
            self.rows += table
            self.table_of += [number] * len(table)
            self.masks.append((bit << len(table)) - bit)
            for row in table:
                for claim in row.claims:
                    by_place[claim[0]] = by_place.get(claim[0], 0) | bit
                    by_claim[claim] = by_claim.get(claim, 0) | bit
                bit <<= 1
        # For each row, those of other tables that cannot stand beside it.
        for row, number in zip(self.rows, self.table_of, strict=True):
            rivals = 0
            for claim in row.claims:
                rivals |= by_place[claim[0]] ^ by_claim[claim]
            self.rivals.append(rivals & ~self.masks[number])

    def start(self, machine: Machine) -> object:
        """The outcome of the whole search."""
        everything = sum(self.masks)
        node = self._propagate(everything, everything, list(range(len(self.masks))), [])
        return node is not None and self._take(node, machine)

    def _propagate(
        self, live: Mask, struck: Mask, tables: list[int], taken: list[int]
    ) -> Node | None:
        """Strike out rows until no table forces more, and put the open tables in order.

        A table is looked at only if it has rows in `struck`: those gone since it was last seen.
        """
        masks, rivals = self.masks, self.rivals
        is_changed = True
        while is_changed:
            is_changed = False
            still_open: list[int] = []
            for table in tables:
                seen = struck & masks[table]
                if not seen:
                    still_open.append(table)
                    continue
                struck ^= seen
                left = live & masks[table]
                if not left:
                    self._blame(table)
                    return None
                count = left.bit_count()
                if count > 1:
                    still_open.append(table)
                if count > 2:
                    continue
                last = left.bit_length() - 1
                gone = live & rivals[last]
                if count == 1:
                    taken.append(last)
                elif gone:
                    # Of two rows one must be taken, so what both strike out is gone.
                    gone &= rivals[(left & -left).bit_length() - 1]
                if gone:
                    live, struck, is_changed = live ^ gone, struck | gone, True
            tables = still_open
        weights = self.weights
        scores = [((live & masks[table]).bit_count() / weights[table], table) for table in tables]
        scores.sort()
        return Node(taken, live, [table for _, table in scores], 0, self.failures)

    def _blame(self, table: int) -> None:
        self.weights[table] += 1
        self.failures += 1

    def _take(self, node: Node, machine: Machine) -> object:
        """Unify the rows that a node takes, and go on to its branches, if any table is open."""
        then: list[Instruction] = []
        for number in node.taken:
            row = self.rows[number]
            if not all(map(machine.unify, row.cells, row.values)):
                self._blame(self.table_of[number])
                return False
            for post, args in row.then:
                then.append(Builtin(post, args))
        if node.start < len(node.tables):
            then.append(Builtin(partial(self._branches, node), []))
        return chain(then) or True

    def _branches(self, node: Node, machine: Machine) -> Iterator[object]:
        """An alternative for each live row of the node's first open table."""
        left = self._choices(node)
        while left:
            bit = left & -left
            left ^= bit
            machine.branches += 1
            child = self._child(node, bit.bit_length() - 1)
            yield child is not None and self._take(child, machine)

    def _choices(self, node: Node) -> Mask:
        return node.live & self.masks[node.tables[node.start]]

    def _child(self, node: Node, row: int) -> Node | None:
        if not self.rivals[row] and node.failures == self.failures:
            # Nothing is struck out and nothing has failed, so the order still holds.
            return Node([row], node.live, node.tables, node.start + 1, node.failures)
        gone = node.live & self.rivals[row]
        return self._propagate(node.live ^ gone, gone, node.tables[node.start + 1 :], [row])
