"""What `Puzzle.solve` found, and what holds of all the solutions, found or not."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain, islice
from typing import Literal

from relational.puzzle import display
from relational.puzzle.description import Description
from relational.puzzle.model.clues import ParsedClue, Question
from relational.puzzle.model.formula import Compare, Not, Number, Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.solve.solver import Houses, PuzzleSolver

Solution = list[dict[str, str]]
Status = Literal["none", "unique", "multiple"]

# An open cell with more candidates than this shows only how many it has.
_LISTED_CANDIDATES = 4


class _NotebookSolution(list[dict[str, str]]):
    """A solution that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        categories = list(dict.fromkeys(chain.from_iterable(self)))
        rows = [[str(house.get(name, "")) for name in categories] for house in self]
        return display.html([display.Sheet(categories, rows)])


def solution(grid: Grid, houses: Houses) -> Solution:
    street = _NotebookSolution({} for _ in range(grid.size))
    for (category, name, _), house in zip(grid.values, houses, strict=True):
        street[house - 1][category] = name
    return street


def table(grid: Grid, street: Iterable[Mapping[str, str]]) -> display.Sheet:
    """A row for each house. Rows are numbered only where there is a street."""
    rows = [[house[category] for category in grid.names] for house in street]
    if grid.order_by is not None:
        return display.Sheet([*grid.names], rows)
    return display.Sheet(["#", *grid.names], [[str(i), *row] for i, row in enumerate(rows, 1)])


class Result:
    """`status`, and the `solutions` asked for: each a list of houses, from left to right.

    The other attributes speak of *all* the solutions, whatever the limit was. Each is worked
    out on first use, within the `timeout` that `solve` was given.
    """

    def __init__(
        self, puzzle: Description, limit: int | None = 2, timeout: float | None = None
    ) -> None:
        if limit is not None and limit < 0:
            raise ValueError(f"cannot find {limit} solutions. Use limit=None for all of them.")
        solver = puzzle.solver(timeout)
        found = list(islice(solver.solutions(), max(limit, 2) if limit else None))
        self.puzzle = puzzle
        self.status: Status = "multiple" if found[1:] else "unique" if found else "none"
        self.solutions = [solution(puzzle.grid, houses) for houses in found[: limit or None]]
        self._solver, self._found, self._timeout = solver, found, timeout
        self._is_complete = not limit or len(found) < max(limit, 2)

    @cached_property
    def candidates(self) -> list[dict[str, tuple[str, ...]]]:
        """For each house and category, the values that it holds in some solution."""
        grid = self.puzzle.grid
        if self._is_complete:
            possible = [{houses[v.variable] for houses in self._found} for v in grid.values]
        else:
            possible = self._restarted().possible_houses()
        return [
            {
                name: tuple(value.name for value in values if house in possible[value.variable])
                for name, values in grid.categories.values()
            }
            for house in range(1, grid.size + 1)
        ]

    @property
    def forced(self) -> Solution:
        """For each house, the cells that are the same in every solution."""
        return _NotebookSolution(
            {category: names[0] for category, names in house.items() if len(names) == 1}
            for house in self.candidates
        )

    @cached_property
    def conflict(self) -> tuple[ParsedClue, ...]:
        """With no solution, clues that clash, and would not if any one of them were dropped."""
        if self.status != "none":
            return ()
        return tuple(self.puzzle.clues[index] for index in self._restarted().conflict())

    @cached_property
    def possible_answers(self) -> list[tuple[str, ...]]:
        """For each question, the answers that it has in some solution."""
        solver = self._restarted()
        return [self._answers_to(question, solver) for question in self.puzzle.questions]

    @property
    def answers(self) -> list[str]:
        """For each question, its value or house number; "" unless all solutions agree on it."""
        return [options[0] if len(options) == 1 else "" for options in self.possible_answers]

    def _answers_to(self, question: Question, solver: PuzzleSolver) -> tuple[str, ...]:
        if not question.is_read:
            return ()
        if question.options:
            return self._options_of(question, solver)
        grid = self.puzzle.grid
        assert not isinstance(question.subject, str)
        subject = (
            Number(question.subject) if isinstance(question.subject, int) else question.subject
        )
        options: dict[str, Value | Number]
        if question.asks is None:
            options = {str(house): Number(house) for house in range(1, grid.size + 1)}
        else:
            options = {value.name: value for value in grid.categories[question.asks].values}

        def is_possible(option: Value | Number) -> bool:
            if any(_house(subject, houses) == _house(option, houses) for houses in self._found):
                return True
            return not self._is_complete and solver.allows(Compare("=", subject, option))

        return tuple(name for name, option in options.items() if is_possible(option))

    def _options_of(self, question: Question, solver: PuzzleSolver) -> tuple[str, ...]:
        """If all solutions agree, the options that hold are one answer, such as "Ann and Cy"."""
        possible = {name: test for name, test in question.options if solver.allows(test)}
        if self._found and not any(solver.allows(Not(test)) for test in possible.values()):
            return (" and ".join(possible) or "none",)
        return (*possible, "none") if len(possible) == 1 else tuple(possible)

    @property
    def caveat(self) -> list[str]:
        """The guesses on which a verdict of no solution, or several, rests."""
        if self.status == "unique" or not self.puzzle.guesses:
            return []
        return ["The cause may lie in the reading, and not in the puzzle.", *self.puzzle.guesses]

    def _restarted(self) -> PuzzleSolver:
        self._solver.restart(self._timeout)
        return self._solver

    def __repr__(self) -> str:
        return display.text(self.blocks())

    def _repr_html_(self) -> str:
        return display.html(self.blocks())

    def blocks(self) -> list[display.Block]:
        """The report that `repr`, notebooks and the command show."""
        notes = [note for note in self.puzzle.notes if note not in self.caveat]
        return [display.notes(notes), *self._findings(), self.caveat]

    def _findings(self) -> list[display.Block]:
        grid = self.puzzle.grid
        there = "As the clues were read, there" if self.caveat else "There"
        if self.status == "none":
            clash = "These clues clash:" if self.conflict[1:] else "This clue cannot hold:"
            return [[f"{there} is no solution. {clash}", *(f"  {clue}" for clue in self.conflict)]]
        if self.status == "unique":
            verdict = ["This is the only solution."]
            return [self.table(), verdict, self.answer_lines()]
        forced = f"{sum(map(len, self.forced))} of {len(grid.values)} cells are forced"
        verdict = [f'{there} are several solutions: {forced}, and those marked "?" are open.']
        return [self.table(), verdict, self.answer_lines()]

    def table(self) -> display.Sheet:
        """The cells that all the solutions share, and what the others may hold."""
        cells = [{name: _cell(names) for name, names in house.items()} for house in self.candidates]
        return table(self.puzzle.grid, cells)

    def answer_lines(self) -> list[str]:
        """Each question with its answer, or with the answers that it may have."""
        lines = []
        for question, options in zip(self.puzzle.questions, self.possible_answers, strict=True):
            if not question.is_read:
                answer = "Not answered: the question was not read."
            elif len(options) != 1:
                answer = f"Not settled: {' or '.join(options) or 'there is no solution'}"
            elif self.status == "multiple":
                answer = f"{options[0]}, in every solution"
            else:
                answer = options[0]
            lines.append(f"{question.stem} {answer}")
        return lines


def _house(node: Value | Number, houses: Houses) -> int:
    return houses[node.variable] if isinstance(node, Value) else int(node.value)


def _cell(names: tuple[str, ...]) -> str:
    if len(names) == 1:
        return names[0]
    return (
        f"? {' / '.join(names)}" if len(names) <= _LISTED_CANDIDATES else f"? one of {len(names)}"
    )
