"""Searching several tables together, with one bit for each row.

To take a row strikes out every row that claims a different atom for the same place. A table with
one row left is taken at once; otherwise the search branches on the table with the fewest rows for
the failures it has caused (dom/wdeg). The masks only prune: each row that is taken is really
unified, so aliased and nested variables need no care here.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, final

from relational.kernel.compiler import chain
from relational.kernel.instructions import Builtin, Instruction
from relational.kernel.machine import Machine
from relational.kernel.terms import Cell


@final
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
        self.cells = cells
        self.values = values
        self.then = then
        self.claims = claims


@final
class _Place:
    """The rows that claim one place, and those that claim each atom for it."""

    def __init__(self) -> None:
        self.rows = 0
        self.by_atom: dict[object, int] = {}


@final
class Node:
    """Rows to take, and the tables that are then open, in order. `live` has the rows left."""

    def __init__(self, plan: Plan, taken: list[int], live: int, tables: list[int], start: int):
        self.plan = plan
        self.taken = taken
        self.live = live
        self.tables = tables
        self.start = start
        self.failures = plan.failures


@final
class Plan:
    """The rows of all the tables. From here on, a table is its number."""

    def __init__(self, tables: list[list[Row]]) -> None:
        self.rows = [row for table in tables for row in table]
        self.masks: list[int] = []
        self.table_of: list[int] = []
        for number, table in enumerate(tables):
            self.masks.append(((1 << len(table)) - 1) << len(self.table_of))
            self.table_of += [number] * len(table)
        self.weights = [1] * len(tables)
        self.failures = 0

        places: dict[object, _Place] = {}
        claimed: list[list[tuple[_Place, object]]] = []
        bit = 1
        for row in self.rows:
            claimed.append([])
            for key, atom in row.claims:
                place = places.get(key)
                if place is None:
                    places[key] = place = _Place()
                place.rows |= bit
                place.by_atom[atom] = place.by_atom.get(atom, 0) | bit
                claimed[-1].append((place, atom))
            bit <<= 1
        self.all = bit - 1
        # For each row, those that can stand beside it.
        self.allows: list[int] = []
        for claims in claimed:
            struck = 0
            for place, atom in claims:
                struck |= place.rows ^ place.by_atom[atom]
            self.allows.append(self.all ^ struck)

    def root(self) -> Node | None:
        return self.propagate(self.all, list(range(len(self.masks))), [])

    def propagate(self, live: int, tables: list[int], taken: list[int]) -> Node | None:
        """Strike out rows until no table forces more, and put the open tables in order."""
        allows, before = self.allows, 0
        while live != before:
            before = live
            still_open: list[int] = []
            for table in tables:
                left = live & self.masks[table]
                if not left:
                    self.blame(table)
                    return None
                others = left & (left - 1)
                if not others:
                    last = left.bit_length() - 1
                    taken.append(last)
                    live &= allows[last]
                    continue
                still_open.append(table)
                if not others & (others - 1):
                    # Of two rows one must be taken, so what both strike out is gone.
                    live &= allows[(left ^ others).bit_length() - 1] | allows[left.bit_length() - 1]
            tables = still_open
        scores = [((live & self.masks[it]).bit_count() / self.weights[it], it) for it in tables]
        return Node(self, taken, live, [table for _, table in sorted(scores)], 0)

    def blame(self, table: int) -> None:
        self.weights[table] += 1
        self.failures += 1


def take(machine: Machine, node: Node) -> object:
    """Unify the rows that a node takes, and go on to its branches, if any table is open."""
    plan = node.plan
    then: list[Instruction] = []
    for index in node.taken:
        row = plan.rows[index]
        for position, cell in enumerate(row.cells):
            if not machine.unify(cell, row.values[position]):
                plan.blame(plan.table_of[index])
                return False
        then += [Builtin(function, args) for function, args in row.then]
    if node.start < len(node.tables):
        then.append(Builtin(_branches, [node]))
    return chain(then) or True


def _branches(machine: Machine, node: Node) -> Iterator[object]:
    """An alternative for each live row of the node's first open table."""
    plan, tables, start = node.plan, node.tables, node.start + 1
    left = node.live & plan.masks[tables[node.start]]
    live = node.live ^ left
    while left:
        bit = left & -left
        left ^= bit
        index = bit.bit_length() - 1
        after = live & plan.allows[index]
        machine.branches += 1
        if after == live and node.failures == plan.failures:
            # Nothing is struck out and nothing has failed, so the order still holds.
            child: Node | None = Node(plan, [index], live, tables, start)
        else:
            child = plan.propagate(after, tables[start:], [index])
        yield child is not None and take(machine, child)
