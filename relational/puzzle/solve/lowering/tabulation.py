"""An atom as a table, which atoms of one shape share, or else as a predicate."""

from functools import cached_property
from typing import Any

from relational.finite import Checked, Constraint, InTable, Table
from relational.puzzle.model.formula import Abs, Arithmetic, Atom, Call, Compare, Formula, Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.solve import tables
from relational.puzzle.solve.checking import Checker
from relational.puzzle.solve.lowering.flattening import LARGEST_TABLE, Auxiliaries, NoRoomError

# In rows of a table. Running a goal for a row costs far more than one step of arithmetic.
NARROW_ATOM = 300


class Tabulation:
    def __init__(self, grid: Grid, flattening: Auxiliaries) -> None:
        self.grid, self.flattening = grid, flattening
        self._tables: dict[tuple[Atom, tuple[tables.Axis, ...]], Table] = {}
        # The same tables where all slots are houses, as in most clues, by `_outline`.
        self._house_tables: dict[object, Table] = {}

    def constraint(self, atom: Atom, truth: bool) -> Constraint:
        variables: dict[int, int] = {}
        if known := self._house_tables.get(outline := _outline(atom, variables)):
            return InTable(tuple(variables), known if truth else known.complement)
        shape, slots = tables.shape(atom, self.grid)
        flattening, rows = self.flattening, self.grid.size ** len(slots)
        try:
            if len(slots) > 2 and isinstance(atom, Compare) and rows > NARROW_ATOM:
                return flattening.comparison(atom, truth)
            if isinstance(atom, Call) and rows > LARGEST_TABLE:
                raise NoRoomError
            quantities = [flattening.quantity(slot) for slot in slots]
            key = shape, tuple([axis for _, axis in quantities])
            if (table := self._tables.get(key)) is None:
                flattening.spend(rows)
                table = self._tables[key] = tables.derive(*key, self.grid.size)
            if slots and [getattr(slot, "variable", None) for slot in slots] == [*variables]:
                self._house_tables[outline] = table
            return flattening.in_table(quantities, table if truth else table.complement)
        except NoRoomError:
            return self.predicate(atom, truth)

    def predicate(self, formula: Formula, truth: bool) -> Constraint:
        """A test of `formula` once its values are placed, which is slow but takes no room."""
        scope = tuple(value.variable for value in self._checker.needs(formula))
        test = self._checker.meaning(formula, truth)
        return Checked(scope, lambda row: test({x: i + 1 for x, i in zip(scope, row, strict=True)}))

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.grid)


def _outline(node: Any, variables: dict[int, int]) -> object:
    """A key for an atom's shape that skips building it: a tenth of the time of a 5 by 5 puzzle.

    `variables` is filled with the slot of each value's variable.
    """
    kind = type(node)
    if kind is Value:
        return variables.setdefault(node.variable, len(variables))
    if kind is Compare or kind is Arithmetic:
        return node.operator, _outline(node.left, variables), _outline(node.right, variables)
    if kind is Abs:
        return Abs, _outline(node.operand, variables)
    if kind is Call:
        return node.name, node.relation, *[_outline(each, variables) for each in node.arguments]
    return node
