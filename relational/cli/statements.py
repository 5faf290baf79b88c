"""One statement about a puzzle, such as a known fact, in the notation or in English."""

import re

from relational.puzzle import Clue, Puzzle, PuzzleError, names
from relational.puzzle.errors import cite
from relational.puzzle.explain.phrases import PLACES
from relational.reading import Record

# The verb that makes a question of a statement: "Does the Dane drink tea?"
ASKS = re.compile(r"(?i)(?:is|are|does|do|can) +")
_FILLERS = frozenset({*"the a an is be in on at and with for , -".split(), *PLACES})  # noqa: SIM905


def is_about(text: str, puzzle: Puzzle) -> bool:
    """True of words that name one of the puzzle's values, and call nothing."""
    words = [] if re.search(r"\w\(", text) else names.phrases(text[:500], puzzle.grid)
    return any(names.matches(word, puzzle.grid) for word in words)


def _pairing(text: str, puzzle: Puzzle) -> str | None:
    """The notation for two things that are only set side by side, as in "fish in house 3"."""
    sides, before = [], ""
    for word in names.phrases(text[:500], puzzle.grid):
        found = [] if word.isdecimal() and before in PLACES else names.matches(word, puzzle.grid)
        if len(found) == 1:
            sides.append(names.spell(found[0], puzzle.grid))
        elif not found and word.isdecimal() and puzzle.order_by is None:
            sides.append(word)
        elif found or word.lower() not in _FILLERS:
            return None
        before = word.lower()
    return " = ".join(sides) if len(sides) == 2 and len(text) <= 500 else None


def read(text: str, puzzle: Puzzle, left_of: str | None) -> str | Clue:
    """An English sentence with its notation. Other text, such as a value's name, is left as it is.

    The sentence is read alone: beside the clues, a doubt would be settled to suit them.
    """
    if names.HAS_OPERATOR(text) or names.matches(text, puzzle.grid):
        return text
    sentence = re.sub(r"\?$", ".", text.strip())
    if (asks := ASKS.match(sentence)) and not names.matches(asks[0].strip(), puzzle.grid):
        sentence = sentence[asks.end() :]
    if names.matches(bare := re.sub(r"(?i)^the +|\.$", "", sentence), puzzle.grid):
        return bare
    if pairing := _pairing(sentence.removesuffix("."), puzzle):
        return Clue(pairing if len(text.split()) <= 2 else text, pairing)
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
