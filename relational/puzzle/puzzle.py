"""`Puzzle`: the ways to solve, count and explain what a `Description` says."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from relational.logic import Goal, Term
from relational.puzzle.description import Description
from relational.puzzle.model.clues import Clue, ParsedClue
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

    def solve(self, limit: int | None = 2, *, timeout: float | None = None) -> Result:
        """Find up to `limit` solutions (0 or None for all), and settle if there is just one."""
        return Result(self, limit, timeout)

    def solutions(self, *, timeout: float | None = None) -> Iterator[Solution]:
        """Every solution, one at a time."""
        return (solution(self.grid, houses) for houses in self.model(timeout).solutions())

    def count(self, *, timeout: float | None = None) -> int:
        """The number of solutions."""
        return self.model(timeout).count()

    def redundant(self, *, timeout: float | None = None) -> tuple[ParsedClue, ...]:
        """The clues that follow from the others. Any one may go, but perhaps not all together."""
        return tuple(self.clues[index] for index in self.model(timeout).redundant())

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

    def goal(self, houses: Term) -> Goal:
        """The whole puzzle as a goal: `houses` is a list of tuples, fields in category order."""
        return classic.goal(self.grid, [clue.formula for clue in self.clues], houses)
