"""What a puzzle's solver says of a grid whose cells have been narrowed to some of their names."""

from collections import deque
from functools import cache, cached_property

from relational.puzzle import Puzzle, Solution
from relational.puzzle.model.formula import Compare, Not, Number
from relational.puzzle.result import solution
from relational.puzzle.solve.lowering import Lowered
from relational.puzzle.solve.solver import PuzzleSolver

Names = tuple[str, ...]
# The names that each cell may hold, house by house and then category by category.
Case = list[Names]

# Recent solutions are tried before the solver is. To try this many costs about one call of it.
_WITNESSES = 256


class Oracle:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        # How many solutions there are, up to two. It is None until `candidates` is read.
        self.solutions: int | None = None
        self._witnesses: deque[Names] = deque(maxlen=_WITNESSES)
        self._literal = cache(self._lowered)

    @cached_property
    def candidates(self) -> Case:
        """The names that each cell holds in some solution."""
        result = self.puzzle.solve()
        self._witnesses += map(_cells, result.solutions)
        self.solutions = len(result.solutions)
        return [names for house in result.candidates for names in house.values()]

    def allows(self, case: Case) -> bool:
        """Whether some solution fits a case."""
        width, candidates = len(self.puzzle.categories), self.candidates
        narrowed = [(i, names) for i, names in enumerate(case) if names is not candidates[i]]
        placed = [(i % width, *names) for i, names in enumerate(case) if len(names) == 1]
        if len(set(placed)) < len(placed):
            return False
        if any(all(witness[i] in names for i, names in narrowed) for witness in self._witnesses):
            return True
        self._solver.restart(None)  # It takes on the time limit of the search that is asking.
        literals = [
            self._literal(i, name, len(names) == 1)
            for i, names in narrowed
            for name in (names if len(names) == 1 else set(candidates[i]).difference(names))
        ]
        if found := next(self._solver.solutions([*self._solver.clues, *literals]), None):
            self._witnesses.appendleft(_cells(solution(self.puzzle.grid, found)))
        return found is not None

    @cached_property
    def _solver(self) -> PuzzleSolver:
        return self.puzzle.solver()

    def _lowered(self, index: int, name: str, holds: bool) -> Lowered:
        row, column = divmod(index, len(self.puzzle.categories))
        (value,) = self.puzzle.grid.find(name, [*self.puzzle.categories][column])
        there = Compare("=", value, Number(row + 1))
        return self._solver.lower([there if holds else Not(there)])[0]


def _cells(houses: Solution) -> Names:
    return tuple(name for house in houses for name in house.values())
