"""Does a formula hold for these house numbers? For plain backtracking, and for very wide clues."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from relational.puzzle.model.connectives import BackEnd
from relational.puzzle.model.formula import (
    Alldiff,
    Atom,
    Formula,
    Measure,
    Number,
    Value,
    unknowns,
    walk,
)
from relational.puzzle.model.grid import Grid
from relational.puzzle.solve import tables

# The house number, from 1, of each value, looked up by `Value.variable`.
Houses = Sequence[int] | Mapping[int, int]
Test = Callable[[Houses], bool]


class Checker(BackEnd[Test]):
    """Tests of one grid's formulas. Recent verdicts of their atoms' goals are remembered.

    >>> from relational.puzzle.notation import Notation
    >>> grid = Grid({"color": ["red", "green", "blue"]})
    >>> holds = Checker(grid).meaning(Notation(grid).parse("red < blue"))
    >>> holds([1, 2, 3]), holds({0: 3, 2: 1})
    (True, False)
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._is_true = lru_cache(maxsize=100_000)(tables.is_true)

    def needs(self, formula: Formula) -> tuple[Value, ...]:
        """The values that must be placed before `formula` can be tested."""
        needed = [node for node in walk(formula) if isinstance(node, Value)]
        for category in dict.fromkeys(u.category for u in unknowns(formula) if type(u) is Measure):
            needed += self.grid.categories[category].values
        return tuple(dict.fromkeys(needed))

    def literal(self, atom: Atom | Alldiff, truth: bool) -> Test:
        if isinstance(atom, Alldiff):
            size = len(atom.houses)
            return lambda at: (
                (len({self._number(side, at) for side in atom.houses}) == size) == truth
            )
        (shape, slots), size = tables.shape(atom, self.grid), self.grid.size
        return lambda at: (
            self._is_true(shape, tuple([self._number(side, at) for side in slots]), size) == truth
        )

    def conjunction(self, parts: Sequence[Test]) -> Test:
        return lambda houses: all(test(houses) for test in parts)

    def disjunction(self, parts: Sequence[Test]) -> Test:
        return lambda houses: any(test(houses) for test in parts)

    def choice(self, condition: tuple[Test, Test], then: Test, otherwise: Test) -> Test:
        return lambda houses: (then if condition[True](houses) else otherwise)(houses)

    def _number(self, node: Value | Number | Measure, houses: Houses) -> int | Fraction:
        if isinstance(node, Value):
            return houses[node.variable]
        if isinstance(node, Number):
            return node.value
        house = self._number(node.house, houses)
        values = self.grid.categories[node.category].values
        amounts = zip(values, self.grid.scale(node.category), strict=True)
        # Where a category's values share houses there is no solution, so any number will do.
        return next((amount for value, amount in amounts if houses[value.variable] == house), 0)
