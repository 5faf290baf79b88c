"""A puzzle as a finite problem, and the questions that can be put to it.

Formulas are lowered once, to `Model.clues`. A problem over any subset of them is then cheap:

>>> from itertools import islice
>>> from relational.puzzle.puzzle import Puzzle
>>> model = Puzzle({"color": ["red", "green", "blue"]}, ["red = 1", "green < blue"]).model()
>>> list(model.solutions())
[(1, 2, 3)]
>>> len(list(islice(model.solutions(model.clues[1:]), 2)))
2

Each of `clues`, with `rules`, says exactly what its formula says, and nothing that other clues
say. A solution here is a tuple of house numbers, from 1, indexed by `Value.variable`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import pairwise
from math import factorial

from relational.finite import AllDifferent, Constraint, Problem, analysis, members, search
from relational.logic.control import Clock
from relational.puzzle.formula import Compare, Formula, Not
from relational.puzzle.grid import Grid
from relational.puzzle.lowering import Lowered, Lowering

Houses = tuple[int, ...]


def time_limit(seconds: float | None) -> AbstractContextManager[None]:
    """Hold all the searches that start inside the block to one time limit."""
    return Clock(seconds).kept()


class Model:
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
        self._lowering.tick = self.clock.check
        with self.clock.kept():
            return [self._lowering.lower(formula) for formula in formulas]

    def problem(self, clues: Iterable[Lowered] | None = None) -> Problem:
        """The rules and some lowered clues: by default, the puzzle's own."""
        # An auxiliary variable that no chosen clue defines rests at one value.
        domains = self.domains + [1] * (self._lowering.variables - len(self.domains))
        constraints: list[Constraint] = [*self.rules]
        defined = {}
        for constraint, definitions in self.clues if clues is None else clues:
            constraints.append(constraint)
            for variable, size, definition in definitions:
                domains[variable] = (1 << size) - 1
                defined[variable] = definition
        return Problem(domains, [*constraints, *defined.values()])

    def solutions(
        self, clues: Iterable[Lowered] | None = None, visited: Callable[[int], object] | None = None
    ) -> Iterator[Houses]:
        rows = search.solutions(self.problem(clues), self.clock.check, visited=visited)
        values = len(self.domains)
        while True:
            # Predicates run goals as the search goes, and those must keep our time too.
            with self.clock.kept():
                row = next(rows, None)
            if row is None:
                return
            yield tuple([index + 1 for index in row[:values]])

    def is_satisfiable(self, clues: Iterable[Lowered]) -> bool:
        return next(self.solutions(clues), None) is not None

    def count(self) -> int:
        # Values that no clue mentions can swap places freely: count one order, and multiply.
        problem = self.problem()
        mentioned = {x for clue in problem.constraints[len(self.rules) :] for x in clue.scope}
        mentioned.update(value.variable for value in self.grid.pinned)
        orders = 1
        in_order: list[Formula] = []
        for category in self.grid.categories.values():
            free = [value for value in category.values if value.variable not in mentioned]
            orders *= factorial(len(free))
            in_order += (Compare("<", *pair) for pair in pairwise(free))
        problem = self.problem(self.clues + self.lower(in_order))
        with self.clock.kept():
            return orders * analysis.count(problem, self.clock.check)

    def possible_houses(self) -> list[Houses]:
        """For each value, the houses that it has in some solution."""
        with self.clock.kept():
            wanted = range(len(self.domains))
            masks = analysis.possible_values(self.problem(), wanted, self.clock.check)
        return [tuple(index + 1 for index in members(mask)) for mask in masks]

    def allows(self, formula: Formula) -> bool:
        """Whether `formula` holds in some solution."""
        return self.is_satisfiable(self.clues + self.lower([formula]))

    def conflict(self) -> list[int]:
        """If there is no solution: the indices of clues that clash, none of them spare."""
        return analysis.minimal_conflict(
            range(len(self.clues)),
            lambda chosen: not self.is_satisfiable(self.clues[index] for index in chosen),
        )

    def redundant(self) -> list[int]:
        """The indices of the clues that the other clues imply."""
        denials = self.lower(map(Not, self.formulas))
        return [
            index
            for index, denial in enumerate(denials)
            if not self.is_satisfiable([*self.clues[:index], denial, *self.clues[index + 1 :]])
        ]
