# cython: annotation_typing=False, boundscheck=False, wraparound=False
# distutils: extra_compile_args = -O1
"""Searching several tables together, with one bit for each row.

To take a row strikes out every row that claims a different atom for the same place. A table with
one row left is taken at once; otherwise the search branches on the table with the fewest rows for
the failures it has caused (dom/wdeg). The masks only prune: each row that is taken is really
unified, so aliased and nested variables need no care here.

The rows of all the tables are numbered in one sequence, in which each table starts a new byte. A
set of rows is a string of bytes, since compiled code reads those without making an object.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from relational.kernel import Builtin, Cell, Instruction, Machine, chain

_BIT_COUNTS = bytes([byte.bit_count() for byte in range(256)])
_NO_ROWS = bytearray()


class Candidate:
    """One answer of a goal: values for some cells, and `then` the constraints that it left.

    It *claims* each of the `atoms` that is no cell for one of the `places`. A place is a cell,
    or a position inside its value.
    """

    def __init__(
        self,
        cells: list[Cell],
        values: list[Any],
        then: Sequence[tuple[Any, list[Any]]],
        places: list[Any],
        atoms: list[Any],
    ) -> None:
        self.cells, self.values, self.then = cells, values, then
        self.places, self.atoms = places, atoms
        # The rows of other tables that cannot stand beside it, once it is in a plan.
        self.rivals = _NO_ROWS


class Candidates:
    """The answers of a goal that starts in the state `origin`, up to `most` of them."""

    def __init__(self, origin: object, most: int) -> None:
        self.origin: Any = origin
        self.most = most
        self.rows: list[Candidate] = []
        # In a plan: the range of its bytes, how many of its rows were live when last counted, and
        # one more than the failures that it has caused.
        self.start = self.end = self.count = 0
        self.weight = 1

    def add(self, machine: Machine) -> bool:
        """Make a row of the machine's state, and say whether to give up."""
        bound = machine.changes(self.origin)
        if (values := machine.plain_values(bound)) is not None:
            row: Candidate | None = Candidate(bound, values, (), bound, values)
        else:
            row = self.row_of(machine, bound)
        if row is not None:
            self.rows.append(row)
        return row is None or len(self.rows) > self.most

    def row_of(self, machine: Machine, bound: list[Cell]) -> Candidate | None:
        """The row of a state with constraints, numbers or compounds in it, if it can have one."""
        raise NotImplementedError


class Plan:
    def __init__(self, tables: list[Any]) -> None:
        self.tables = tables
        # Each row by its number, with None where a table does not fill its last byte.
        self.rows: list[Any] = []
        self._number_rows()
        self.empty = bytearray(len(self.rows) >> 3)
        self._find_rivals()

    def _number_rows(self) -> None:
        for table in self.tables:
            table.start = len(self.rows) >> 3
            self.rows += table.rows
            self.rows += [None] * (-len(self.rows) & 7)
            table.end = len(self.rows) >> 3

    def _find_rivals(self) -> None:
        # For each place, the rows that claim each atom for it.
        claimants: dict[object, dict[object, list[int]]] = {}
        for number in range(len(self.rows)):
            row = self.rows[number]
            for position in range(0 if row is None else len(row.places)):
                atom = row.atoms[position]
                if type(atom) is not Cell:
                    if (by_atom := claimants.get(row.places[position])) is None:
                        by_atom = claimants[row.places[position]] = {}
                    if (numbers := by_atom.get(atom)) is None:
                        numbers = by_atom[atom] = []
                    numbers.append(number)
        for by_atom in claimants.values():
            if len(by_atom) > 1:
                self._set_against(by_atom)
        for table in self.tables:
            for row in table.rows:
                for byte in range(table.start, min(table.end, len(row.rivals))):
                    row.rivals[byte] = 0

    def _set_against(self, by_atom: dict[object, list[int]]) -> None:
        """Make rivals of the rows that claim different atoms for one place."""
        others = self.empty.copy()
        for numbers in by_atom.values():
            _flip(others, numbers)
        for numbers in by_atom.values():
            _flip(others, numbers)
            for number in numbers:
                row = self.rows[number]
                if row.rivals is _NO_ROWS:
                    row.rivals = self.empty.copy()
                rivals, more = row.rivals, others
                for byte in range(len(others)):
                    rivals[byte] |= more[byte]
            _flip(others, numbers)

    def start(self, machine: Machine) -> object:
        """The outcome of the whole search."""
        live = self.empty.copy()
        for number in range(len(self.rows)):
            if self.rows[number] is not None:
                live[number >> 3] |= 1 << (number & 7)
        return self._node(machine, live, self.tables)

    def _node(self, machine: Machine, live: bytearray, tables: list[Any]) -> object:
        """Take the rows that are forced, and go on to branch, if any table is then open."""
        for table in tables:
            table.count = -1
        taken: list[Candidates] = []
        is_changed = True
        while is_changed:
            is_changed = False
            for table in tables:
                if table.count == 1 or table.count == (count := _count(live, table)):
                    continue
                if not count:
                    table.weight += 1
                    return False
                table.count = count
                if count <= 2:
                    first = _next_row(live, table.start << 3)
                    last = first if count == 1 else _next_row(live, first + 1)
                    is_changed |= _strike(live, self.rows[first], self.rows[last])
                if count == 1:
                    taken.append(table)
        tables = [table for table in tables if table.count != 1]
        then: list[Instruction] = []
        for table in taken:
            row = self.rows[_next_row(live, table.start << 3)]
            if not machine.unify_each(row.cells, row.values):
                table.weight += 1
                return False
            for post, args in row.then:
                then.append(Builtin(post, args))
        if tables:
            then.append(Builtin(partial(self._branches, live, tables), []))
        return chain(then) or True

    def _branches(self, live: bytearray, tables: list[Any], machine: Machine) -> Iterator[object]:
        """An alternative for each live row of the most constrained table."""
        table = _most_constrained(live, tables)
        number = (table.start << 3) - 1
        for _ in range(_count(live, table)):
            number = _next_row(live, number + 1)
            machine.branches += 1
            yield self._node(machine, _with_only(live, table, number), tables)


def _flip(rows: bytearray, numbers: list[int]) -> None:
    for number in numbers:
        rows[number >> 3] ^= 1 << (number & 7)


def _count(live: bytearray, table: Candidates) -> int:
    count = 0
    for byte in range(table.start, table.end):
        count += _BIT_COUNTS[live[byte]]
    return count


def _next_row(live: bytearray, number: int) -> int:
    """The first live row from this one on. There must be one."""
    while not live[number >> 3] >> (number & 7) & 1:
        number += 1 if live[number >> 3] else 8 - (number & 7)
    return number


def _strike(live: bytearray, one: Candidate, other: Candidate) -> bool:
    """One of these rows must be taken, so strike out the rivals of both. True if any was live."""
    rows, ours, theirs, gone = live, one.rivals, other.rivals, 0
    for byte in range(min(len(one.rivals), len(other.rivals))):
        struck = rows[byte] & ours[byte] & theirs[byte]
        rows[byte] ^= struck
        gone |= struck
    return gone != 0


def _most_constrained(live: bytearray, tables: list[Any]) -> Candidates:
    best: Candidates = tables[0]
    fewest = _count(live, best)
    for table in tables:
        count = _count(live, table)
        if count * best.weight < fewest * table.weight:
            best, fewest = table, count
    return best


def _with_only(live: bytearray, table: Candidates, number: int) -> bytearray:
    """A copy in which the table has only this row."""
    live = live.copy()
    for byte in range(table.start, table.end):
        live[byte] = 0
    live[number >> 3] = 1 << (number & 7)
    return live
