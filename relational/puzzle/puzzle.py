"""`Puzzle`: the ways to solve, count and explain what a `Description` says."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Self

from relational.logic import Goal, Term
from relational.logic.inspector.objects import trusted
from relational.puzzle.description import Description
from relational.puzzle.errors import PuzzleError
from relational.puzzle.model.clues import Clue, ParsedClue, Question
from relational.puzzle.notation.names import HAS_OPERATOR
from relational.puzzle.result import Result, Solution, solution
from relational.puzzle.solve import classic
from relational.puzzle.solve.solver import time_limit

if TYPE_CHECKING:
    from relational.puzzle.explain import Explanation


class Puzzle(Description):
    """A zebra puzzle: a dict of value lists, and clues in the notation.

    >>> puzzle = Puzzle({"color": ["red", "blue"], "pet": ["cat", "dog"]}, ["red = dog", "cat = 1"])
    >>> puzzle.solve().solutions
    [[{'color': 'blue', 'pet': 'cat'}, {'color': 'red', 'pet': 'dog'}]]
    >>> puzzle.without(2).count()
    2

    A puzzle never changes: `with_clues` and `without` make new ones. Methods that search take a
    `timeout` in seconds, after which they raise TimeLimitError.
    """

    def with_clues(self, *clues: str | Clue | ParsedClue) -> Self:
        """This puzzle with more clues, in the notation or in English, numbered on from its last."""
        try:
            return super().with_clues(*clues)
        except PuzzleError:
            if not any(map(_is_prose, clues)):
                raise
        from relational.reading.additions import with_sentence

        puzzle = self
        for clue in clues:
            try:
                puzzle = Description.with_clues(puzzle, clue)
            except PuzzleError:
                if not _is_prose(clue):
                    raise
                puzzle = with_sentence(puzzle, str(clue))
        return puzzle

    def with_questions(self, *questions: str | Question) -> Self:
        """This puzzle with these questions, which may be in English, in place of its own."""
        from relational.reading.additions import questions_in

        read = (questions_in(self, each) if isinstance(each, str) else [each] for each in questions)
        return super().with_questions(*chain.from_iterable(read))

    def solve(self, limit: int | None = 2, *, timeout: float | None = None) -> Result:
        """Find up to `limit` solutions (0 or None for all), and settle if there is just one."""
        return Result(self, limit, timeout)

    def solutions(self, *, timeout: float | None = None) -> Iterator[Solution]:
        """Every solution, one at a time."""
        return (solution(self.grid, houses) for houses in self.solver(timeout).solutions())

    def count(self, *, timeout: float | None = None) -> int:
        """The number of solutions."""
        return self.solver(timeout).count()

    def redundant(self, *, timeout: float | None = None) -> tuple[ParsedClue, ...]:
        """The clues that follow from the others. Any one may go, but perhaps not all together."""
        return tuple(self.clues[index] for index in self.solver(timeout).redundant())

    def explain(
        self, why: str | Clue | None = None, *, timeout: float | None = None
    ) -> "Explanation":
        """The solution step by step, or only the steps behind `why`: a value, or a statement."""
        from relational.puzzle.explain import Explainer

        with time_limit(timeout):
            return Explainer(self).everything() if why is None else Explainer(self).why(why)

    def hint(
        self, known: Iterable[str | Clue] = (), *, timeout: float | None = None
    ) -> "Explanation":
        """The next step from the `known` facts, such as "milk = 3", and any mistakes in them."""
        from relational.puzzle.explain import Explainer

        with time_limit(timeout):
            return Explainer(self).hint(known)

    @trusted
    def goal(self, houses: Term) -> Goal:
        """The whole puzzle as a goal: `houses` is a list of tuples, fields in category order."""
        return classic.goal(self.grid, [clue.formula for clue in self.clues], houses)


def _is_prose(clue: object) -> bool:
    return isinstance(clue, str) and not HAS_OPERATOR(clue)
