"""What a puzzle's two programs share: their variables, their arithmetic and their tables.

Arithmetic is exact, and CLP(FD) has only integers. So each category is counted in a unit that
makes its amounts whole, as cents do for dollars, and each comparison is multiplied up to match.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import product
from math import lcm, prod

from relational.export.errors import ExportError
from relational.export.prolog.syntax import Clause, named, struct
from relational.logic import Term
from relational.puzzle import ParsedClue, Puzzle
from relational.puzzle.model.formula import (
    Abs,
    Arithmetic,
    Atom,
    Call,
    Compare,
    Expression,
    Measure,
    Number,
    Value,
    unknowns,
)
from relational.puzzle.model.grid import Grid
from relational.puzzle.solve import tables

_MAX_ROWS = 1_000_000

HOUSES = named("houses")
_PRINT = struct(",", struct("maplist", struct("format", "~q~n"), HOUSES), "nl")
MAIN: Clause = struct("main"), [struct("forall", struct("solution", HOUSES), _PRINT)]


def title(puzzle: Puzzle) -> str:
    order = f"in order of {puzzle.order_by}" if puzzle.order_by else "from left to right"
    name = f"{puzzle.title.rstrip('.')}. " if puzzle.title else ""
    nodes = (node for clue in puzzle.clues for node in unknowns(clue.formula))
    measured = dict.fromkeys(node.category for node in nodes if isinstance(node, Measure))
    units = (
        f" Amounts of {category} are multiplied by {parts}, to make them whole."
        for category in measured
        if (parts := unit(category, puzzle.grid)) > 1
    )
    fields = ", ".join(puzzle.categories)
    return f"{name}A solution lists the houses {order}: house({fields}).{''.join(units)}"


def in_order(puzzle: Puzzle) -> tuple[ParsedClue, ...]:
    """The clues, after the one that orders the rows if there is no street."""
    return *puzzle.stated_clues[len(puzzle.clues) :], *puzzle.clues


@contextmanager
def naming(clue: ParsedClue) -> Iterator[None]:
    try:
        yield
    except ExportError as error:
        raise ExportError(f"clue {clue.number}: {error}") from error


def variable(node: Value | Measure | Number) -> Term:
    """What stands for a value's house number, or for the amount that a house holds."""
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Measure):
        house = node.house.name if isinstance(node.house, Value) else node.house.value
        return named(f"{node.category} of {house}", node)
    return named(node.name if node.name[0].isalpha() else f"{node.category} {node.name}", node)


def unit(category: str, grid: Grid) -> int:
    """How many parts make one: the fewest that leave all amounts whole, or a power of ten."""
    parts = lcm(*(amount.denominator for amount in grid.scale(category)))
    return next((power for power in (1, 100, 1000) if power % parts == 0), parts)


def amounts(category: str, grid: Grid) -> list[int]:
    return [int(amount * unit(category, grid)) for amount in grid.scale(category)]


def sides(atom: Atom, grid: Grid) -> tuple[Term, Term] | None:
    """A comparison's two sides over the integers, unless it divides by zero or by an unknown."""
    try:
        return _alike(atom.left, atom.right, grid)[:2] if isinstance(atom, Compare) else None
    except ZeroDivisionError:
        return None


def _scaled(node: Expression, grid: Grid) -> tuple[Term, int]:
    """An integer expression, and the positive number by which it must be divided."""
    match node:
        case Number(value):
            return value.numerator, value.denominator
        case Measure(category):
            own = tables.own_number(node, grid)
            parts = unit(category, grid)
            return int(own.value * parts) if own else variable(node), parts
        case Abs(operand):
            inner, parts = _scaled(operand, grid)
            return struct("abs", inner), parts
        case Arithmetic("*", left, right):
            (a, a_parts), (b, b_parts) = _scaled(left, grid), _scaled(right, grid)
            return struct("*", a, b), a_parts * b_parts
        case Arithmetic("/", left, right):
            (a, parts), (b, b_parts) = _scaled(left, grid), _scaled(right, grid)
            factor = Fraction(b_parts, b if isinstance(b, int) else 0)
            return _times(a, factor.numerator), parts * factor.denominator
        case Arithmetic(sign, left, right):
            a, b, parts = _alike(left, right, grid)
            if sign == "%" and not (isinstance(b, int) and b):
                raise ZeroDivisionError
            return struct("mod" if sign == "%" else sign, a, b), parts
    return variable(node), 1


def _alike(left: Expression, right: Expression, grid: Grid) -> tuple[Term, Term, int]:
    (a, a_parts), (b, b_parts) = _scaled(left, grid), _scaled(right, grid)
    parts = lcm(a_parts, b_parts)
    return _times(a, parts // a_parts), _times(b, parts // b_parts), parts


def _times(term: Term, factor: int) -> Term:
    if isinstance(term, int):
        return term * factor
    return term if factor == 1 else struct("*", factor, term)


class Tables:
    """The rows of numbers that atoms allow, as `allowed/2` facts: one for each shape of atom."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._names: dict[object, str] = {}
        self._uses: Counter[str] = Counter()
        self.facts: list[Clause] = []

    def look_up(self, atom: Atom, truth: Term = None) -> tuple[list[Term], Term, Term]:
        """An atom's variables, a variable for its rows, and the goal that binds that.

        Given a variable for its `truth`, every row is allowed, and ends in a 1 or a 0 for that.
        """
        shape, slots = tables.shape(atom, self.grid)
        categories = tuple(slot.category if isinstance(slot, Measure) else None for slot in slots)
        key = shape, categories, truth is not None
        if key not in self._names:
            name = atom.name if isinstance(atom, Call) else "comparison"
            name = name if truth is None else f"{name}_truth"
            self._uses[name] += 1
            self._names[key] = name if self._uses[name] == 1 else f"{name} {self._uses[name]}"
            self.facts.append((struct("allowed", self._names[key], self._rows(*key)), []))
        name = self._names[key]
        rows = named(f"{name} rows", name)
        row = [*map(variable, slots), *([] if truth is None else [truth])]
        return row, rows, struct("allowed", name, rows)

    def _rows(self, shape: Atom, categories: tuple[str | None, ...], has_truth: bool) -> Term:
        grid, houses = self.grid, range(1, self.grid.size + 1)
        axes = tuple(tuple(sorted({*grid.scale(name)})) if name else houses for name in categories)
        if prod(map(len, axes)) > _MAX_ROWS:
            raise ExportError(f"it would need a table of over {_MAX_ROWS:,} rows. Split it up.")
        units = [unit(name, grid) if name else 1 for name in categories]
        true = set(tables.derive(shape, axes, grid.size).rows)
        return [
            [int(axis[i] * parts) for i, axis, parts in zip(row, axes, units, strict=True)]
            + ([int(row in true)] if has_truth else [])
            for row in product(*(range(len(axis)) for axis in axes))
            if has_truth or row in true
        ]
