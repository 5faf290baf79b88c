"""English that is added to a puzzle which has been read already."""

import re
from contextlib import suppress
from typing import TypeVar

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.model.clues import Question
from relational.puzzle.puzzle import Puzzle
from relational.reading.record import Record

AnyPuzzle = TypeVar("AnyPuzzle", bound=Puzzle)


def with_sentence(puzzle: AnyPuzzle, text: str) -> AnyPuzzle:
    """The puzzle with the clues that an English text states."""
    read = _read(puzzle, text)
    if read.questions or not read.clues:
        advice = " Give a question to with_questions." if read.questions else ""
        raise PuzzleError(f"{cite(text)} is not a clue.{advice}")
    guesses = [guess for guess in read.guesses if guess in read.notes]
    return puzzle.with_clues(*read.clues).with_notes(*read.notes, guesses=guesses)


def questions_in(puzzle: Puzzle, text: str) -> tuple[Question, ...]:
    read = _read(puzzle, text if "?" in text else f"{text.rstrip('. ')}?")
    if read.clues or not read.questions:
        raise PuzzleError(f"{cite(text)} is not a question that can be read.")
    if not all(question.is_read for question in read.questions):
        raise PuzzleError(next(note for note in read.notes if note.startswith("The question")))
    return read.questions


def _read(puzzle: Puzzle, text: str) -> Puzzle:
    """What a text says of the puzzle's categories.

    It is tried alone first, so that what is clear is not bent to suit the other clues. They settle
    what is in doubt, as they would in a file.
    """
    with suppress(PuzzleError):
        if not (alone := read_after([], puzzle, text)).notes:
            return alone
    return read_after([puzzle.notation.show(c.formula) for c in puzzle.clues], puzzle, text)


def read_after(clues: list[str], puzzle: Puzzle, text: str, left_of: str | None = None) -> Puzzle:
    """What a text says when it follows these clues, over a puzzle's categories."""
    lists = {"categories": dict(puzzle.categories), "order_by": puzzle.order_by}
    record = Record({**lists, "clues": [*clues, text]}, "")
    try:
        read = record.puzzle(puzzle.notation.relations, left_of)
    except PuzzleError as error:
        raise quoting(text, error) from None
    return read.without(*(clue.number for clue in read.clues[: len(clues)]))


def quoting(text: str, error: PuzzleError) -> PuzzleError:
    """An error about a clue that has no number yet, which quotes its text instead."""
    return PuzzleError(re.sub(r"^clue \d+", lambda _: f"the clue {cite(text)}", error.message))
