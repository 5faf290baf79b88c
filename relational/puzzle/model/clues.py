"""Clues and questions, in the user's words and with their place in the user's text."""

from typing import NamedTuple

from relational.puzzle.model.formula import Formula, Value


class Clue(NamedTuple):
    """A clue as it is given to a `Puzzle`.

    `number` is its place in the list unless it is given, and `notation` is `text` unless the
    text is prose.
    """

    text: str
    notation: str | None = None
    number: int | None = None
    line: int | None = None


class ParsedClue(NamedTuple):
    """A clue as a `Puzzle` holds it. It may be given to another puzzle as it is."""

    text: str
    notation: str
    number: int
    line: int | None
    formula: Formula

    def __str__(self) -> str:
        return f"{self.number}. {self.text}"

    def __repr__(self) -> str:
        return f"<Clue {self.number}: {self.text!r}>"


class Question(NamedTuple):
    """What does the house of `subject` hold in the category `asks`? With None, which house is it?

    `subject` is a house number, or a value's name: bare, quoted or qualified. In
    `Puzzle.questions`, a name has become its `Value`. A question about a neighbour, or with
    statements to choose from, has `options` instead: each answer, and when it is right.
    One whose English was not understood keeps its place, and has no answer.
    """

    text: str
    subject: str | int | Value
    asks: str | None = None
    line: int | None = None
    options: tuple[tuple[str, Formula], ...] = ()
    is_read: bool = True

    @property
    def stem(self) -> str:
        """The question without any choices that are listed after it."""
        return self.text.partition(" (A) ")[0]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Question: {self.text!r}>"
