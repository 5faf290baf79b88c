"""The session's Prolog, which may call Python's relations and ask about the puzzle."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from relational.cli.repl.houses import constraint
from relational.cli.repl.houses.goals import PuzzleGoals
from relational.cli.terminal import complain
from relational.engine.terms.values import Structure
from relational.logic import Goal, Term, lall
from relational.prolog.toplevel import TopLevel, plain
from relational.puzzle import PuzzleError


class Prolog(TopLevel):
    def __init__(self, goals: PuzzleGoals) -> None:
        self._goals = goals
        self._relations: dict[str, object] = {}
        super().__init__(complain, self._relations)

    def offer(self, relations: Mapping[str, Any]) -> None:
        """Let the program call these relations, and no others."""
        self._relations.clear()
        for name, function in relations.items():
            function = self._house if function is self._goals.house else function
            function = self._solution if function is self._goals.solution else function
            self._relations[name] = partial(self._call, function)

    def _call(self, function: Callable[..., Goal], *args: Term) -> Goal:
        return constraint.settled(self._goals.current(), lall(function(*map(plain, args))))

    def _solution(self, houses: Term) -> Goal:
        return constraint.solution(self._goals.current(), houses, partial(Structure, "house"))

    def _house(self, *args: Term) -> Goal:
        """`house(N, pet=fish)`, or a value for each category."""
        named = [arg for arg in args if isinstance(arg, Structure) and arg.name == "="]
        categories = self._goals.current().categories
        if not named and len(args) == len(categories):
            return self._goals.house(**dict(zip(categories, args, strict=True)))
        values = {str(pair.args[0]): plain(pair.args[-1]) for pair in named}
        if len(values) < len(named):
            raise PuzzleError("house is given a category twice.")
        return self._goals.house(
            *(arg for arg in args if not any(arg is n for n in named)), **values
        )
