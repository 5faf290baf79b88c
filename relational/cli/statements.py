"""One statement about a puzzle, such as a known fact, in the notation or in English."""

import re

from relational.puzzle import Clue, Puzzle, PuzzleError, names
from relational.puzzle.errors import cite
from relational.reading import Record


def read(text: str, puzzle: Puzzle, left_of: str | None) -> str | Clue:
    """An English sentence with its notation. Other text, such as a value's name, is left as it is.

    The sentence is read alone: beside the clues, a doubt would be settled to suit them.
    """
    if names.HAS_OPERATOR(text) or names.matches(text, puzzle.grid):
        return text
    sentence = re.sub(r"\?$", ".", text.strip())
    record = Record({"categories": dict(puzzle.categories), "clues": [sentence]}, "")
    try:
        clues = record.puzzle(left_of=left_of).clues
    except PuzzleError as error:
        if len(text.split()) <= 2:
            return text  # More likely a misspelt name, for which the puzzle has the better advice.
        cause = re.sub(r"^clue 1\b", "it", error.message)
        raise PuzzleError(f"cannot read {cite(text)}: {cause}") from None
    if len(clues) != 1:
        raise PuzzleError(f"cannot read {cite(text)}: it must be one statement.")
    return Clue(text, clues[0].notation)
