"""Formulas as constraints of `relational.finite`.

Variable `Value.variable` is that value's house, counted from 0. A narrow atom becomes a table,
and connectives keep their structure, with negations pushed down to the tables. Three things
need *auxiliary* variables: a measure, the steps of a wide calculation, and a long `xor`. Each is
a total function of the houses, so its definition rules nothing out and adds no solutions.
What is still too large for tables is tested as a predicate, which is slow but takes no room.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import prod
from typing import Any, NamedTuple

from relational.finite import (
    AllDifferent,
    AllOf,
    AnyOf,
    Constraint,
    InTable,
    Predicate,
    Table,
    Tick,
    in_table,
)
from relational.puzzle import tables
from relational.puzzle.checking import Checker
from relational.puzzle.formula import (
    Abs,
    Alldiff,
    Arithmetic,
    Atom,
    Call,
    Compare,
    Connective,
    Expression,
    Formula,
    Measure,
    Not,
    Number,
    Value,
    constant,
    walk,
)
from relational.puzzle.grid import Grid
from relational.puzzle.meaning import OPERATORS

# Sizes, in rows of a table. Running a goal for a row costs far more than one step of arithmetic.
NARROW_ATOM = 300
LARGEST_TABLE = 50_000
ROOM = 1_500_000
_AUXILIARY = 400
_LONGEST_AXIS = 1024


class Definition(NamedTuple):
    """An auxiliary variable with `size` values, and the constraint that fixes it."""

    variable: int
    size: int
    constraint: Constraint


class Lowered(NamedTuple):
    """One formula: its constraint, and the definitions of the auxiliary variables it uses."""

    constraint: Constraint
    definitions: tuple[Definition, ...] = ()


class _Quantity(NamedTuple):
    """A variable, and the number that each of its values stands for (None: division by zero)."""

    variable: int
    axis: Sequence[Any]


class _TooLargeError(Exception):
    pass


class Lowering:
    """Lowers the formulas of one grid. `variables` counts the values and the auxiliaries."""

    def __init__(self, grid: Grid, tick: Tick) -> None:
        self.grid, self.tick = grid, tick
        self.variables = len(grid.values)
        self._street = range(1, grid.size + 1)
        self._room = ROOM
        self._tables: dict[tuple[Atom, tuple[tables.Axis, ...]], Table] = {}
        # The same tables where all slots are houses, as in most clues: a short cut.
        self._house_tables: dict[Atom, Table] = {}
        self._measures: dict[Measure, Definition] = {}
        self._used: dict[int, Definition] = {}
        self._checker: Checker | None = None

    def lower(self, formula: Formula) -> Lowered:
        self._used = {}
        try:
            return Lowered(self._formula(formula, True), tuple(self._used.values()))
        except _TooLargeError:
            return Lowered(self._predicate(formula, True))

    def _formula(self, formula: Formula, truth: bool) -> Constraint:
        self.tick()
        match formula:
            case Compare() | Call():
                try:
                    return self._atom(formula, truth)
                except _TooLargeError:
                    return self._predicate(formula, truth)
            case Not(operand):
                return self._formula(operand, not truth)
            case Connective("xor", operands):
                return self._xor(operands, truth)
            case Connective(connective, operands):
                join = AllOf if (connective == "and") == truth else AnyOf
                return join([self._formula(operand, truth) for operand in operands])
            case Alldiff(houses):
                return self._alldiff(houses, truth)

    def _atom(self, atom: Atom, truth: bool) -> Constraint:
        shape, slots = tables.shape(atom, self.grid)
        if known := self._house_tables.get(shape):
            variables = tuple([slot.variable for slot in slots if type(slot) is Value])
            return InTable(variables, known if truth else known.complement)
        rows = self.grid.size ** len(slots)
        if len(slots) > 2 and isinstance(atom, Compare) and rows > NARROW_ATOM:
            return self._wide_comparison(atom, truth)
        if isinstance(atom, Call) and rows > LARGEST_TABLE:
            raise _TooLargeError
        quantities = [self._quantity(slot) for slot in slots]
        key = shape, tuple([axis for _, axis in quantities])
        if (table := self._tables.get(key)) is None:
            self._spend(rows)
            table = self._tables[key] = tables.derive(*key, self.grid.size)
        if slots and all(type(slot) is Value for slot in slots):
            self._house_tables[shape] = table
        return self._in_table(quantities, table if truth else table.complement)

    def _in_table(self, quantities: Sequence[_Quantity], table: Table) -> Constraint:
        variables = [variable for variable, _ in quantities]
        if len(set(variables)) < len(variables):
            self._spend(self.grid.size)
        return in_table(variables, table)

    def _alldiff(self, houses: Sequence[Value | Number], truth: bool) -> Constraint:
        variables = tuple({house.variable: 0 for house in houses if isinstance(house, Value)})
        if truth and len(variables) == len(houses):
            return AllDifferent(variables)
        self._spend(len(houses) ** 2)
        pairs = (Compare("!=", *pair) for pair in combinations(houses, 2))
        return self._formula(Connective("and", tuple(pairs)), truth)

    def _xor(self, operands: Sequence[Formula], truth: bool) -> Constraint:
        """Each side is needed both true and false, so nested ones are named, not copied."""
        first = operands[0] if len(operands) == 2 else Connective("xor", tuple(operands[:-1]))
        return _differ(self._both_ways(first), self._both_ways(operands[-1]), truth)

    def _both_ways(self, formula: Formula) -> tuple[Constraint, Constraint]:
        """Constraints for `formula` being false, and true."""
        if not any(isinstance(n, Connective) and n.operator == "xor" for n in walk(formula)):
            return self._formula(formula, False), self._formula(formula, True)
        match formula:
            case Not(operand):
                no, yes = self._both_ways(operand)
                return yes, no
            case Connective("xor", operands):
                flag = self._both_ways(operands[0])
                for other in map(self._both_ways, operands[1:]):
                    flag = self._flag(_differ(flag, other, False), _differ(flag, other, True))
                return flag
        assert isinstance(formula, Connective)
        noes, yeses = zip(*map(self._both_ways, formula.operands), strict=True)
        if formula.operator == "and":
            return AnyOf(noes), AllOf(yeses)
        return AllOf(noes), AnyOf(yeses)

    def _flag(self, no: Constraint, yes: Constraint) -> tuple[Constraint, Constraint]:
        flag = self._cases([no, yes]).variable
        return _is(flag, 0, 2), _is(flag, 1, 2)

    def _quantity(self, node: Expression) -> _Quantity:
        match node:
            case Value():
                return _Quantity(node.variable, self._street)
            case Number(value):
                return self._calculated(lambda: value, [])
            case Measure():
                return self._measure(node)
            case Abs(operand):
                return self._calculated(abs, [self._quantity(operand)])
            case Arithmetic(sign, left, right):
                sides = [self._quantity(left), self._quantity(right)]
                return self._calculated(OPERATORS[sign], sides)

    def _measure(self, measure: Measure) -> _Quantity:
        """Which of a category's values a house holds."""
        category, house = measure
        if known := tables.own_number(measure, self.grid):
            return self._quantity(known)
        axis = tuple(constant(number).value for number in self.grid.scale(category))
        if category == self.grid.order_by and isinstance(house, Value):
            return _Quantity(house.variable, tuple(sorted(axis)))
        if measure not in self._measures:
            values = self.grid.categories[category].values
            cases = [self._atom(Compare("=", value, house), True) for value in values]
            self._measures[measure] = self._cases(cases)
        definition = self._measures[measure]
        self._used[definition.variable] = definition
        return _Quantity(definition.variable, axis)

    def _wide_comparison(self, atom: Compare, truth: bool) -> Constraint:
        sides = [self._quantity(atom.left), self._quantity(atom.right)]
        outcomes = self._outcomes(OPERATORS[atom.operator], sides)
        rows = (row for row, outcome in outcomes.items() if bool(outcome) == truth)
        return self._in_table(sides, Table([len(axis) for _, axis in sides], rows))

    def _calculated(self, function: Callable[..., Any], inputs: list[_Quantity]) -> _Quantity:
        outcomes = self._outcomes(function, inputs)
        index = {outcome: i for i, outcome in enumerate(dict.fromkeys(outcomes.values()))}
        if len(index) > _LONGEST_AXIS:
            raise _TooLargeError
        result = _Quantity(self.variables, tuple(index))
        columns = [*inputs, result]
        rows = ((*row, index[outcome]) for row, outcome in outcomes.items())
        table = Table([len(axis) for _, axis in columns], rows)
        self._define(len(index), self._in_table(columns, table))
        return result

    def _outcomes(
        self, function: Callable[..., Any], inputs: list[_Quantity]
    ) -> dict[tuple[int, ...], Any]:
        """What `function` gives for each choice of its inputs' values."""
        self.tick()
        rows = prod(len(axis) for _, axis in inputs)
        if rows > LARGEST_TABLE:
            raise _TooLargeError
        self._spend(rows)
        choices = product(*(range(len(axis)) for _, axis in inputs))
        numbers = product(*(axis for _, axis in inputs))
        return dict(zip(choices, (_exactly(function, some) for some in numbers), strict=True))

    def _cases(self, cases: Sequence[Constraint]) -> Definition:
        """A new variable that tells which of `cases` holds. Exactly one always must."""
        tagged = (AllOf([case, _is(self.variables, i, len(cases))]) for i, case in enumerate(cases))
        return self._define(len(cases), AnyOf(tagged))

    def _define(self, size: int, constraint: Constraint) -> Definition:
        self._spend(_AUXILIARY)
        definition = self._used[self.variables] = Definition(self.variables, size, constraint)
        self.variables += 1
        return definition

    def _predicate(self, formula: Formula, truth: bool) -> Constraint:
        self._checker = self._checker or Checker(self.grid)
        scope = tuple(value.variable for value in self._checker.needs(formula))
        test = self._checker.test(formula)
        return Predicate(
            scope, lambda row: test({x: i + 1 for x, i in zip(scope, row, strict=True)}) == truth
        )

    def _spend(self, rows: int) -> None:
        if rows > self._room:
            raise _TooLargeError
        self._room -= rows


def _differ(
    one: tuple[Constraint, Constraint], other: tuple[Constraint, Constraint], truth: bool
) -> Constraint:
    return AnyOf([AllOf([one[True], other[not truth]]), AllOf([one[False], other[truth]])])


def _exactly(function: Callable[..., Any], numbers: Iterable[Any]) -> Any:
    if None in numbers:
        return None
    try:
        return function(*map(Fraction, numbers))
    except ZeroDivisionError:
        return None


def _is(variable: int, value: int, size: int) -> Constraint:
    return InTable((variable,), _only(value, size))


@lru_cache(maxsize=4096)
def _only(value: int, size: int) -> Table:
    return Table([size], [(value,)])
