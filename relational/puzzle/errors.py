"""The error for a puzzle that cannot be read, and helpers for wording it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from relational.engine.errors import PicklableError
from relational.escaping import harmless


class PuzzleError(PicklableError, ValueError):
    """What is wrong with a puzzle, and where.

    >>> print(PuzzleError("clue 4 is empty.", line=9, source="street.txt"))
    street.txt:9: clue 4 is empty.
    """

    def __init__(self, message: str, line: int | None = None, source: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.source = source

    @cached_property
    def partial(self) -> Any:
        """If only some clues could not be read, what the others decide."""
        return None

    def __str__(self) -> str:
        if self.line is None:
            place = self.source
        else:
            place = f"{self.source}:{self.line}" if self.source else f"line {self.line}"
        return harmless(f"{place}: {self.message}" if place else self.message)


def cite(text: str) -> str:
    """A user's words in quotes, cut short if they would swamp a message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the choice most like `word`.

    >>> did_you_mean("gren", ["red", "green"])
    'Did you mean "green"?'
    """
    from difflib import get_close_matches

    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word[:100].casefold(), spellings, n=1)
    return f"Did you mean {cite(spellings[close[0]])}?" if close else otherwise
