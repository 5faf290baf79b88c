"""Does a formula hold for these house numbers? For plain backtracking, and for very wide clues."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from relational.puzzle import tables
from relational.puzzle.formula import (
    Alldiff,
    Connective,
    Formula,
    Measure,
    Not,
    Number,
    Value,
    unknowns,
    walk,
)
from relational.puzzle.grid import Grid

# The house number, from 1, of each value, looked up by `Value.variable`.
Houses = Sequence[int] | Mapping[int, int]

_CONNECTIVES: dict[str, Callable[..., bool]] = {
    "and": all,
    "or": any,
    "xor": lambda truths: sum(truths) % 2 == 1,
}


class Checker:
    """Tests of one grid's formulas. Recent verdicts of their atoms' goals are remembered.

    >>> from relational.puzzle.notation import Notation
    >>> grid = Grid({"color": ["red", "green", "blue"]})
    >>> holds = Checker(grid).test(Notation(grid).parse("red < blue"))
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

    def test(self, formula: Formula) -> Callable[[Houses], bool]:
        """A function that says whether `formula` holds."""
        match formula:
            case Not(operand):
                negated = self.test(operand)
                return lambda houses: not negated(houses)
            case Connective(connective, operands):
                join, tests = _CONNECTIVES[connective], [self.test(part) for part in operands]
                return lambda houses: join(test(houses) for test in tests)
            case Alldiff(listed):
                return lambda houses: len({self._number(h, houses) for h in listed}) == len(listed)
        shape, slots = tables.shape(formula, self.grid)
        return lambda houses: self._is_true(
            shape, tuple([self._number(slot, houses) for slot in slots]), self.grid.size
        )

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
