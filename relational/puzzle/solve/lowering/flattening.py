"""Expressions as *auxiliary* variables, each defined by a small constraint.

Each is a total function of the houses, so its definition rules nothing out and adds no solutions.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

from relational.finite import AllOf, AnyOf, Constraint, InTable, Table, Tick, in_table
from relational.puzzle.model.formula import (
    Abs,
    Compare,
    Expression,
    Measure,
    Number,
    Value,
    constant,
)
from relational.puzzle.model.grid import Grid
from relational.puzzle.model.meaning import OPERATORS
from relational.puzzle.solve import tables

# In rows: the most in one table, the most in a whole puzzle, and what one auxiliary is charged.
LARGEST_TABLE = 50_000
ROOM = 1_500_000
_AUXILIARY = 400
_LONGEST_AXIS = 1024

# A variable, and the number that each of its values stands for (None: division by zero).
Quantity = tuple[int, Sequence[Any]]


class Auxiliary(NamedTuple):
    """An auxiliary variable with `size` values, and the constraint that fixes it."""

    variable: int
    size: int
    constraint: Constraint


class NoRoomError(Exception):
    """A table would be too large, or there is no room left for it."""


class Auxiliaries:
    """`variables` counts the values and the auxiliaries. `used` gathers the latter as they are."""

    def __init__(self, grid: Grid, tick: Tick) -> None:
        self.grid, self.tick = grid, tick
        self.variables = len(grid.values)
        self.used: dict[int, Auxiliary] = {}
        self._room = ROOM
        self._measures: dict[Measure, Auxiliary] = {}

    def quantity(self, node: Expression) -> Quantity:
        if isinstance(node, Value):
            return node.variable, range(1, self.grid.size + 1)
        match node:
            case Number(value):
                return self._calculated(lambda: value, [])
            case Measure():
                return self._measure(node)
            case Abs(operand):
                return self._calculated(abs, [self.quantity(operand)])
        sides = [self.quantity(node.left), self.quantity(node.right)]
        return self._calculated(OPERATORS[node.operator], sides)

    def comparison(self, atom: Compare, truth: bool) -> Constraint:
        sides = [self.quantity(atom.left), self.quantity(atom.right)]
        outcomes = self._outcomes(OPERATORS[atom.operator], sides)
        rows = (row for row, outcome in outcomes.items() if bool(outcome) == truth)
        return self.in_table(sides, Table([len(axis) for _, axis in sides], rows))

    def cases(self, cases: Sequence[Constraint]) -> Auxiliary:
        """A new variable that tells which of `cases` holds. Exactly one always must."""
        tag, size = self.variables, len(cases)
        tagged = (AllOf([case, takes(tag, i, size)]) for i, case in enumerate(cases))
        return self._define(size, AnyOf(tagged))

    def in_table(self, quantities: Sequence[Quantity], table: Table) -> Constraint:
        variables = [variable for variable, _ in quantities]
        if len(set(variables)) < len(variables):
            self.spend(self.grid.size)
        return in_table(variables, table)

    def spend(self, rows: int) -> None:
        if rows > self._room:
            raise NoRoomError
        self._room -= rows

    def _measure(self, measure: Measure) -> Quantity:
        """Which of a category's values a house holds."""
        (category, house), size = measure, self.grid.size
        if known := tables.own_number(measure, self.grid):
            return self.quantity(known)
        axis = tuple(constant(number).value for number in self.grid.scale(category))
        if category == self.grid.order_by and isinstance(house, Value):
            return house.variable, tuple(sorted(axis))
        if measure not in self._measures:
            cases = [
                InTable((value.variable, house.variable), _equality(size))
                if isinstance(house, Value)
                else takes(value.variable, int(house.value) - 1, size)
                for value in self.grid.categories[category].values
            ]
            self._measures[measure] = self.cases(cases)
        definition = self._measures[measure]
        self.used[definition.variable] = definition
        return definition.variable, axis

    def _calculated(self, function: Callable[..., Any], inputs: list[Quantity]) -> Quantity:
        outcomes = self._outcomes(function, inputs)
        index = {outcome: i for i, outcome in enumerate(dict.fromkeys(outcomes.values()))}
        if len(index) > _LONGEST_AXIS:
            raise NoRoomError
        columns = [*inputs, (self.variables, tuple(index))]
        rows = ((*row, index[outcome]) for row, outcome in outcomes.items())
        table = Table([len(axis) for _, axis in columns], rows)
        self._define(len(index), self.in_table(columns, table))
        return columns[-1]

    def _outcomes(self, function: Callable[..., Any], inputs: list[Quantity]) -> dict[Any, Any]:
        """What `function` gives for each choice of its inputs' values."""
        self.tick()
        rows = prod(len(axis) for _, axis in inputs)
        if rows > LARGEST_TABLE:
            raise NoRoomError
        self.spend(rows)
        choices = product(*(range(len(axis)) for _, axis in inputs))
        numbers = product(*(axis for _, axis in inputs))
        return dict(zip(choices, (_exactly(function, some) for some in numbers), strict=True))

    def _define(self, size: int, constraint: Constraint) -> Auxiliary:
        self.spend(_AUXILIARY)
        definition = self.used[self.variables] = Auxiliary(self.variables, size, constraint)
        self.variables += 1
        return definition


def takes(variable: int, value: int, size: int) -> Constraint:
    return InTable((variable,), _only(value, size))


@lru_cache(maxsize=4096)
def _only(value: int, size: int) -> Table:
    return Table([size], [(value,)])


@lru_cache(maxsize=64)
def _equality(size: int) -> Table:
    return Table([size, size], [(value, value) for value in range(size)])


def _exactly(function: Callable[..., Any], numbers: Iterable[Any]) -> Any:
    if None in numbers:
        return None
    try:
        return function(*map(Fraction, numbers))
    except ZeroDivisionError:
        return None
