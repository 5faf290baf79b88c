"""The session's Prolog, which may call Python's relations and ask about the puzzle."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from relational.cli.repl.houses import constraint
from relational.cli.repl.houses.goals import Words
from relational.cli.terminal import complain
from relational.engine.terms.values import Structure
from relational.logic import Goal, Term, lall
from relational.prolog.toplevel import TopLevel, plain
from relational.puzzle import PuzzleError


class Prolog(TopLevel):
    def __init__(self, words: Words) -> None:
        self._words = words
        self._relations: dict[str, object] = {}
        super().__init__(complain, self._relations)

    def offer(self, relations: Mapping[str, Any]) -> None:
        """Let the program call these relations, and no others."""
        self._relations.clear()
        for name, function in relations.items():
            function = self._house if function is self._words.house else function
            function = self._solution if function is self._words.solution else function
            self._relations[name] = partial(self._call, function)

    def _call(self, function: Callable[..., Goal], *args: Term) -> Goal:
        return constraint.settled(self._words.current(), lall(function(*map(plain, args))))

    def _solution(self, houses: Term) -> Goal:
        return constraint.solution(self._words.current(), houses, partial(Structure, "house"))

    def _house(self, *args: Term) -> Goal:
        """`house(N, pet=fish)`, or a value for each category."""
        named = [it for it in args if isinstance(it, Structure) and it.name == "="]
        categories = self._words.current().categories
        if not named and len(args) == len(categories):
            return self._words.house(**dict(zip(categories, args, strict=True)))
        values = {str(it.args[0]): plain(it.args[-1]) for it in named}
        if len(values) < len(named):
            raise PuzzleError("house is given a category twice.")
        return self._words.house(*(it for it in args if not any(it is n for n in named)), **values)
