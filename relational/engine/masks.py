"""Searching several tables together, with one bit for each row.

To take a row strikes out every row that claims a different atom for the same place. A table with
one row left is taken at once; otherwise the search branches on the table with the fewest rows for
the failures it has caused (dom/wdeg). The masks only prune: each row that is taken is really
unified, so aliased and nested variables need no care here.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, final

from relational.kernel import Builtin, Cell, Instruction, Machine, chain

# Some rows, as a mask for each table that has any. A mask for each is quicker than one long mask.
Rows = dict[int, int]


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
        self.table = 0
        self.rivals: Rows | None = None


@final
class _Place:
    """The rows that claim one place, and those that claim each atom for it."""

    def __init__(self) -> None:
        self.rows: Rows = {}
        self.by_atom: dict[object, Rows] = {}


@final
class Node:
    """Rows to take, and the tables that are open from `start`. `live` has each table's rows."""

    def __init__(
        self, plan: Plan, taken: list[Row], live: list[int], tables: list[int], start: int
    ):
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
        self.tables = tables
        self.weights = [1] * len(tables)
        self.failures = 0
        self.places: dict[object, _Place] = {}
        for number, table in enumerate(tables):
            for position, row in enumerate(table):
                row.table = number
                for key, atom in row.claims:
                    place = self.places.get(key)
                    if place is None:
                        self.places[key] = place = _Place()
                    allies, bit = place.by_atom.setdefault(atom, {}), 1 << position
                    place.rows[number] = place.rows.get(number, 0) | bit
                    allies[number] = allies.get(number, 0) | bit

    def root(self) -> Node | None:
        live = [(1 << len(table)) - 1 for table in self.tables]
        return self.propagate(live, [0] * len(live), list(range(len(live))), [])

    def rivals(self, row: Row) -> Rows:
        """The rows of other tables that cannot stand beside this one."""
        if row.rivals is None:
            struck: Rows = {}
            for key, atom in row.claims:
                place = self.places[key]
                allies = place.by_atom[atom]
                for table, mask in place.rows.items():
                    if table != row.table and (mask := mask ^ allies.get(table, 0)):
                        struck[table] = struck.get(table, 0) | mask
            row.rivals = struck
        return row.rivals

    def propagate(
        self, live: list[int], seen: list[int], tables: list[int], taken: list[Row]
    ) -> Node | None:
        """Strike out rows until no table forces more, and put the open tables in order.

        `seen` has the rows that each table had when its consequences were last drawn.
        """
        is_changed = True
        while is_changed:
            is_changed = False
            still_open: list[int] = []
            for table in tables:
                left = live[table]
                if not left:
                    self.blame(table)
                    return None
                if left == seen[table]:
                    still_open.append(table)
                    continue
                seen[table], rows = left, self.tables[table]
                others, last = left & (left - 1), rows[left.bit_length() - 1]
                if not others:
                    taken.append(last)
                    is_changed = _strike(live, self.rivals(last), None) or is_changed
                    continue
                still_open.append(table)
                if not others & (others - 1):
                    # Of two rows one must be taken, so what both strike out is gone.
                    first = rows[(left ^ others).bit_length() - 1]
                    is_changed = _strike(live, self.rivals(first), self.rivals(last)) or is_changed
            tables = still_open
        scores = [(live[it].bit_count() / self.weights[it], it) for it in tables]
        return Node(self, taken, live, [table for _, table in sorted(scores)], 0)

    def blame(self, table: int) -> None:
        self.weights[table] += 1
        self.failures += 1


def _strike(live: list[int], rows: Rows, within: Rows | None) -> bool:
    """Remove these rows, or those of them that are `within` others. True if any was live."""
    is_changed = False
    for table, mask in rows.items():
        hit = live[table] & mask
        if hit and within is not None:
            hit &= within.get(table, 0)
        if hit:
            live[table] ^= hit
            is_changed = True
    return is_changed


def take(machine: Machine, node: Node) -> object:
    """Unify the rows that a node takes, and go on to its branches, if any table is open."""
    then: list[Instruction] = []
    for row in node.taken:
        for position, cell in enumerate(row.cells):
            if not machine.unify(cell, row.values[position]):
                node.plan.blame(row.table)
                return False
        for function, args in row.then:
            then.append(Builtin(function, args))
    if node.start < len(node.tables):
        then.append(Builtin(_branches, [node]))
    return chain(then) or True


def _branches(machine: Machine, node: Node) -> Iterator[object]:
    """An alternative for each live row of the node's first open table."""
    plan, tables, start = node.plan, node.tables, node.start + 1
    left = node.live[tables[node.start]]
    while left:
        bit = left & -left
        left ^= bit
        row = plan.tables[tables[node.start]][bit.bit_length() - 1]
        machine.branches += 1
        rivals = plan.rivals(row)
        if not rivals and node.failures == plan.failures:
            # Nothing is struck out and nothing has failed, so the order still holds.
            child: Node | None = Node(plan, [row], node.live, tables, start)
        else:
            live = node.live.copy()
            _strike(live, rivals, None)
            child = plan.propagate(live, node.live.copy(), tables[start:], [row])
        yield child is not None and take(machine, child)
