"""A puzzle as a finite problem, and the questions that can be put to it.

Formulas are lowered once, to `PuzzleSolver.clues`. A problem over any subset of them is then cheap:

>>> from itertools import islice
>>> from relational.puzzle.puzzle import Puzzle
>>> solver = Puzzle({"color": ["red", "green", "blue"]}, ["red = 1", "green < blue"]).solver()
>>> list(solver.solutions())
[(1, 2, 3)]
>>> len(list(islice(solver.solutions(solver.clues[1:]), 2)))
2

Each of `clues`, with `rules`, says exactly what its formula says, and nothing that other clues
say. A solution here is a tuple of house numbers, from 1, indexed by `Value.variable`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import permutations
from math import factorial, prod

from relational.engine.control import Clock
from relational.finite import AllDifferent, Constraint, Problem, Row, analysis, members, search
from relational.puzzle.model.formula import Formula, Not
from relational.puzzle.model.grid import Grid
from relational.puzzle.solve.lowering import Lowered, Lowering

Houses = tuple[int, ...]


def time_limit(seconds: float | None) -> AbstractContextManager[None]:
    """Hold all the searches that start inside the block to one time limit."""
    return Clock(seconds).enforced()


class PuzzleSolver:
    """`rules` say that each house holds one value of each category; `domains` hold the pins."""

    def __init__(
        self, grid: Grid, formulas: Sequence[Formula] = (), timeout: float | None = None
    ) -> None:
        self.grid, self.formulas = grid, formulas
        self.restart(timeout)
        self.domains = [(1 << grid.size) - 1] * len(grid.values)
        for row, value in enumerate(grid.pinned):
            self.domains[value.variable] = 1 << row
        self.rules = [
            AllDifferent(tuple(range(first, first + grid.size)))
            for first in range(0, len(grid.values), grid.size)
        ]
        self._lowering = Lowering(grid, self.clock.check)
        self.clues = self.lower(formulas)

    def restart(self, timeout: float | None) -> None:
        """Give the work that follows a time limit of its own."""
        self.clock = Clock.checked(timeout)

    def lower(self, formulas: Iterable[Formula]) -> list[Lowered]:
        """Any formulas of this grid, ready to be mixed with `clues`."""
        self._lowering.flattening.tick = self.clock.check
        with self.clock.enforced():
            return [self._lowering.lower(formula) for formula in formulas]

    def problem(self, clues: Iterable[Lowered] | None = None) -> Problem:
        """The rules and some lowered clues: by default, the puzzle's own."""
        # An auxiliary variable that no chosen clue defines is fixed at one value.
        domains = self.domains + [1] * (self._lowering.flattening.variables - len(self.domains))
        constraints: list[Constraint] = [*self.rules]
        defined = {}
        for constraint, definitions in self.clues if clues is None else clues:
            constraints.append(constraint)
            for variable, size, definition in definitions:
                domains[variable] = (1 << size) - 1
                defined[variable] = definition
        return Problem(domains, [*constraints, *defined.values()])

    def _reduced(self, clues: Iterable[Lowered] | None) -> tuple[Problem, list[list[int]]]:
        """The problem with its symmetry broken, and the groups of values that make it.

        Values of a category that no clue mentions can swap places. The first of such a group
        stays in the problem as its representative. The others are left out, fixed at one value.
        """
        problem = self.problem(clues)
        scopes = [clue.scope for clue in problem.constraints[len(self.rules) :]]
        mentioned = {value.variable for value in self.grid.pinned}.union(*scopes)
        groups = []
        for index, rule in enumerate(self.rules):
            if len(group := {*rule.scope} - mentioned) > 1:
                groups.append(sorted(group))
                omitted = group - {min(group)}
                problem.constraints[index] = AllDifferent(tuple(sorted({*rule.scope} - omitted)))
                for x in omitted:
                    problem.domains[x] = 1
        return problem, groups

    def solutions(
        self, clues: Iterable[Lowered] | None = None, visited: Callable[[int], object] | None = None
    ) -> Iterator[Houses]:
        problem, groups = self._reduced(clues)
        rows = search.solutions(problem, self.clock.check, visited=visited)
        while (row := self._next(rows)) is not None:
            yield from self._completed([index + 1 for index in row[: len(self.domains)]], groups)

    def _next(self, rows: Iterator[Row]) -> Row | None:
        # Predicates run goals as the search goes, and those must keep our time too.
        with self.clock.enforced():
            return next(rows, None)

    def _completed(self, houses: list[int], groups: list[list[int]]) -> Iterator[Houses]:
        """Each way to put the omitted values in the houses that their categories have left."""
        if not groups:
            self.clock.check()
            yield tuple(houses)
            return
        first, *omitted = groups[0]
        taken = {houses[x] for x in self.rules[first // self.grid.size].scope if x not in omitted}
        for order in permutations(sorted(set(range(1, self.grid.size + 1)) - taken)):
            for x, house in zip(omitted, order, strict=True):
                houses[x] = house
            yield from self._completed(houses, groups[1:])

    def is_satisfiable(self, clues: Iterable[Lowered]) -> bool:
        problem, _ = self._reduced(clues)
        return self._next(search.solutions(problem, self.clock.check)) is not None

    def count(self) -> int:
        problem, groups = self._reduced(None)
        orders = prod(factorial(len(group) - 1) for group in groups)
        with self.clock.enforced():
            return orders * analysis.count(problem, self.clock.check)

    def possible_houses(self) -> list[set[int]]:
        """For each value, the houses that it has in some solution."""
        problem, groups = self._reduced(None)
        with self.clock.enforced():
            masks = analysis.possible_values(problem, range(len(self.domains)), self.clock.check)
        for first, *omitted in groups:
            for x in omitted:
                masks[x] = masks[first]
        return [set(members(mask << 1)) for mask in masks]

    def allows(self, formula: Formula) -> bool:
        """Whether `formula` holds in some solution."""
        return self.is_satisfiable(self.clues + self.lower([formula]))

    def conflict(self) -> list[int]:
        """If there is no solution: the indices of clues that clash, none of them spare."""
        return analysis.minimal_conflict(
            range(len(self.clues)),
            lambda chosen: not self.is_satisfiable(self.clues[i] for i in chosen),
        )

    def redundant(self) -> list[int]:
        """The indices of the clues that the other clues imply."""
        denials = self.lower(map(Not, self.formulas))
        return [
            index
            for index, denial in enumerate(denials)
            if not self.is_satisfiable([*self.clues[:index], denial, *self.clues[index + 1 :]])
        ]
