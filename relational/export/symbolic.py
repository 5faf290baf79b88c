"""The constraint satisfaction problem as SymPy expressions. This module loads on first use."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import sympy

from relational.export.csp import variable_names
from relational.puzzle import Puzzle
from relational.puzzle.model.formula import (
    Abs,
    Alldiff,
    Arithmetic,
    Call,
    Compare,
    Connective,
    Expression,
    Formula,
    Measure,
    Not,
    Number,
    Value,
    walk,
)
from relational.puzzle.model.grid import Grid
from relational.puzzle.model.meaning import OPERATORS
from relational.puzzle.solve import tables

_CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "xor": sympy.Xor}


class CSP(NamedTuple):
    """`variables` are keyed by (category, value), `alldiff` by category and `clues` by number."""

    variables: dict[tuple[str, str], Any]
    domain: Any
    alldiff: dict[str, Any]
    clues: dict[int, Any]

    def check(self, solution: Iterable[Mapping[str, str]]) -> bool:
        """Whether SymPy finds that a list of houses meets every constraint."""
        cells = [(cell, n) for n, house in enumerate(solution, 1) for cell in house.items()]
        if sorted(cell for cell, _ in cells) != sorted(self.variables):
            return False
        numbers = {self.variables[cell]: sympy.Integer(n) for cell, n in cells}
        constraints = (*self.alldiff.values(), *self.clues.values())
        in_domain = all(number in self.domain for number in numbers.values())
        return in_domain and all(constraint.xreplace(numbers) for constraint in constraints)


def to_sympy(puzzle: Puzzle) -> CSP:
    """The puzzle's variables and constraints.

    >>> csp = to_sympy(Puzzle({"color": ["red", "green"]}, ["red = green - 1"]))
    >>> csp.clues[1]
    Eq(color_red, color_green - 1)
    >>> csp.check([{"color": "red"}, {"color": "green"}])
    True
    """
    grid, translation = puzzle.grid, _Translation(puzzle.grid)
    return CSP(
        {(value.category, value.name): symbol for value, symbol in translation.symbols.items()},
        sympy.Range(1, grid.size + 1),
        {name: translation.formula(Alldiff(values)) for name, values in grid.categories.values()},
        {clue.number: translation.formula(clue.formula) for clue in puzzle.stated_clues},
    )


class _Translation:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.symbols = {
            value: sympy.Symbol(name, integer=True) for value, name in variable_names(grid).items()
        }

    def formula(self, formula: Formula) -> Any:
        match formula:
            case Not(operand):
                return sympy.Not(self.formula(operand))
            case Connective(connective, operands):
                return _CONNECTIVES[connective](*map(self.formula, operands))
            case Alldiff(houses):
                pairs = combinations(map(self.expression, houses), 2)
                return sympy.And(*(sympy.Ne(*pair) for pair in pairs))
            case Compare(sign, left, right):
                divisors = (node.right for node in walk(formula) if _divides(node))  # type: ignore[union-attr]
                sides = self.expression(left), self.expression(right)
                comparison = sympy.Rel(*sides, "==" if sign == "=" else sign)
                return sympy.And(comparison, *(sympy.Ne(self.expression(d), 0) for d in divisors))
        return self.table(formula)

    def table(self, call: Call) -> Any:
        """A relation as the house numbers that it allows."""
        shape, slots = tables.shape(call, self.grid)
        houses = range(1, self.grid.size + 1)
        rows = tables.derive(shape, (houses,) * len(slots), self.grid.size).rows
        symbols = [self.expression(slot) for slot in slots]
        return sympy.Or(*(sympy.And(*map(sympy.Eq, symbols, (i + 1 for i in row))) for row in rows))

    def expression(self, node: Expression) -> Any:
        match node:
            case Value():
                return self.symbols[node]
            case Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Abs(operand):
                return sympy.Abs(self.expression(operand))
            case Measure(category, house):
                values, here = self.grid.categories[category].values, self.expression(house)
                return sum(
                    self.expression(Number(amount))
                    * sympy.KroneckerDelta(self.symbols[value], here)
                    for value, amount in zip(values, self.grid.scale(category), strict=True)
                )
        left, right = self.expression(node.left), self.expression(node.right)
        if not _divides(node):
            return OPERATORS[node.operator](left, right)
        # The comparison is false where the divisor is zero. There we divide by 1, not raise.
        divisor = right + sympy.KroneckerDelta(right, 0)
        return left / divisor if node.operator == "/" else sympy.Mod(left, divisor)


def _divides(node: object) -> bool:
    return isinstance(node, Arithmetic) and node.operator in "/%"
