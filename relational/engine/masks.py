"""Searching several tables together, with one bit for each row.

To take a row strikes out every row that claims a different atom for the same place. A table with
one row left is taken at once; otherwise the search branches on the table with the fewest rows for
the failures it has caused (dom/wdeg). The masks only prune: each row that is taken is really
unified, so aliased and nested variables need no care here.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from relational.kernel import Builtin, Cell, Instruction, Machine, chain

# A set of rows. The rows of all the tables are numbered in one sequence, and each has a bit.
Mask = int


class Row(NamedTuple):
    """One answer of a goal: values for some cells, and `then` the constraints that it left.

    A *claim* gives an atom to a place, which is a cell or a position inside its value.
    """

    cells: list[Cell]
    values: list[Any]
    then: list[tuple[Any, list[Any]]]
    claims: list[tuple[object, object]]


class Node(NamedTuple):
    """The numbers of some rows to take, the rows that are then `live`, and the open tables.

    Those are in order from `start` on, as it was when the plan had had so many `failures`.
    """

    taken: list[int]
    live: Mask
    tables: list[int]
    start: int
    failures: int


class Plan:
    """The rows of all the tables. From here on, a table is its number, and so is a row."""

    def __init__(self, tables: list[list[Row]]) -> None:
        self.rows = [row for table in tables for row in table]
        self.table_of = [number for number, table in enumerate(tables) for _ in table]
        self.weights = [1] * len(tables)
        self.failures = 0
        self.masks: list[Mask] = []
        by_place: dict[object, Mask] = {}
        by_claim: dict[object, Mask] = {}
        bit = 1
        for table in tables:
            self.masks.append((bit << len(table)) - bit)
            for row in table:
                for claim in row.claims:
                    by_place[claim[0]] = by_place.get(claim[0], 0) | bit
                    by_claim[claim] = by_claim.get(claim, 0) | bit
                bit <<= 1
        # For each row, those of other tables that cannot stand beside it.
        self.rivals: list[Mask] = []
        for row, number in zip(self.rows, self.table_of, strict=True):
            rivals = 0
            for claim in row.claims:
                rivals |= by_place[claim[0]] ^ by_claim[claim]
            self.rivals.append(rivals & ~self.masks[number])

    def start(self, machine: Machine) -> object:
        """The outcome of the whole search."""
        everything = (1 << len(self.rows)) - 1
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
                if not (seen := struck & masks[table]):
                    still_open.append(table)
                    continue
                struck ^= seen
                if not (left := live & masks[table]):
                    self._blame(table)
                    return None
                last, count = left.bit_length() - 1, left.bit_count()
                if count == 1:
                    taken.append(last)
                    gone = live & rivals[last]
                else:
                    still_open.append(table)
                    if count > 2:
                        continue
                    # Of two rows one must be taken, so what both strike out is gone.
                    gone = live & rivals[last] & rivals[(left & -left).bit_length() - 1]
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
        _, live, tables, start, failures = node
        left = live & self.masks[tables[start]]
        while left:
            bit = left & -left
            left ^= bit
            row = bit.bit_length() - 1
            machine.branches += 1
            if not self.rivals[row] and failures == self.failures:
                # Nothing is struck out and nothing has failed, so the order still holds.
                child: Node | None = Node([row], live, tables, start + 1, failures)
            else:
                gone = live & self.rivals[row]
                child = self._propagate(live ^ gone, gone, tables[start + 1 :], [row])
            yield child is not None and self._take(child, machine)
