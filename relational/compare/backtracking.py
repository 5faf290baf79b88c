"""The two searches that one writes first.

`houses` maps each value that has been placed, by its `variable`, to the number of its house.
"""

from collections.abc import Callable, Iterator
from itertools import permutations, product
from math import factorial, log10
from typing import NamedTuple

from relational.compare.meter import HopelessError, Meter
from relational.puzzle import Puzzle
from relational.puzzle.model.formula import Value
from relational.puzzle.solve import checking
from relational.puzzle.solve.solver import Houses

# Generate-and-test works at a steady rate, which it knows well enough after this many seconds.
_SAMPLE = 1.0
_SECONDS_IN = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}


class ClueTest(NamedTuple):
    """A clue: the values that it speaks of, and whether it holds once they are placed."""

    values: tuple[Value, ...]
    holds: Callable[[checking.Houses], bool]


def tests(puzzle: Puzzle) -> list[ClueTest]:
    checker = checking.Checker(puzzle.grid)
    formulas = (clue.formula for clue in puzzle.stated_clues)
    return [ClueTest(checker.needs(formula), checker.meaning(formula)) for formula in formulas]


def backtrack(puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    """Fill the grid house by house and category by category, stepping back from dead ends."""
    grid, clues = puzzle.grid, tests(puzzle)
    cells = list(product(range(1, grid.size + 1), grid.categories.values()))
    houses: dict[int, int] = {}
    first_empty = dict.fromkeys(grid.categories, 1)

    def is_broken(clue: ClueTest) -> bool:
        """True if the clue is decided: it fails wherever its last value or two may go."""
        missing = [value for value in clue.values if value.variable not in houses]
        places = [range(first_empty[value.category], grid.size + 1) for value in missing]
        return len(missing) <= 2 and not any(
            clue.holds(
                houses | {needed.variable: n for needed, n in zip(missing, guess, strict=True)}
            )
            for guess in product(*places)
        )

    def fill(index: int) -> Iterator[Houses]:
        if index == len(cells):
            yield tuple(houses[value.variable] for value in grid.values)
            return
        house, (category, values) = cells[index]
        touched = [
            clue for clue in clues if not clue.values or not set(clue.values).isdisjoint(values)
        ]
        first_empty[category] += 1
        for value in values:
            if value.variable not in houses:
                meter.step()
                houses[value.variable] = house
                if not any(map(is_broken, touched)):
                    yield from fill(index + 1)
                del houses[value.variable]
        first_empty[category] -= 1

    return fill(0)


def generate_and_test(puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    """Make every grid, a permutation for each category, and only then look at the clues."""
    clues = tests(puzzle)

    def grids(categories: int) -> Iterator[Houses]:
        if not categories:
            yield ()
            return
        for others in grids(categories - 1):
            for order in permutations(range(1, puzzle.size + 1)):
                yield others + order

    # Logarithms keep huge counts in range.
    total, found = len(puzzle.categories) * log10(factorial(puzzle.size)), 0
    for tried, houses in enumerate(grids(len(puzzle.categories)), 1):
        meter.step()
        if all(clue.holds(houses) for clue in clues):
            found += 1
            yield houses
        if tried % 64 == 0 and meter.seconds > min(_SAMPLE, meter.timeout / 2):
            pace = log10(meter.seconds / tried)
            needed = min(total, log10(tried * meter.limit / found)) if found else total
            if needed + pace > log10(meter.timeout):
                raise HopelessError(_estimate(total, total + pace))


def _estimate(grids: float, seconds: float) -> str:
    def amount(logarithm: float) -> str:
        return f"{10**logarithm:,.0f}" if logarithm < 12 else f"10^{logarithm:.0f}"

    unit = next(
        (unit for unit, size in _SECONDS_IN.items() if seconds > log10(2 * size)), "seconds"
    )
    wait = amount(seconds - log10(_SECONDS_IN[unit]))
    return f"{HopelessError.OPENING}, all {amount(grids)} grids would take {wait} {unit}"
