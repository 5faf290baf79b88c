"""One statement about a puzzle, such as a known fact, in the notation or in English."""

import re

from relational.puzzle import Clue, Puzzle, PuzzleError
from relational.puzzle.errors import cite
from relational.puzzle.explain.phrases import PLACES
from relational.puzzle.model.grid import fold
from relational.puzzle.model.scales import ORDINALS
from relational.puzzle.notation import names
from relational.reading.additions import read_after

# The verb that makes a question of a statement: "Does the Dane drink tea?"
ASKS = re.compile(r"(?i)(?:is|are|was|does|do|did|can) +")
_FILLERS = frozenset({*"the a an is be in on at and with for , -".split(), *PLACES})  # noqa: SIM905
# In characters. It bounds the search for names, and is longer than any two names.
_LONGEST = 500


def is_about(text: str, puzzle: Puzzle) -> bool:
    """True of words that name one of the puzzle's values, and call nothing."""
    words = [] if re.search(r"\w\(", text) else names.phrases(text[:_LONGEST], puzzle.grid)
    return any(names.matches(word, puzzle.grid) for word in words)


def pairing(text: str, puzzle: Puzzle) -> str | None:
    """The notation for two things that are only set side by side, as in "fish in house 3"."""
    sides, before, grid = [], "", puzzle.grid
    ordinals = {word: str(n) for n, word in [*enumerate(ORDINALS, 1), (puzzle.size, "last")]}
    for word in names.phrases(text.removesuffix("."), grid) if len(text) <= _LONGEST else ():
        found = [] if word.isdecimal() and before in PLACES else names.matches(word, grid)
        before = word.lower()
        if len(found) == 1:
            sides.append(names.spell(found[0], grid))
        elif not found and (word.isdecimal() or before in ordinals) and puzzle.order_by is None:
            sides.append(ordinals.get(before, word))
        elif found or before not in _FILLERS:
            return None
    return " = ".join(sides) if len(sides) == 2 else None


def english(text: str, puzzle: Puzzle, left_of: str | None) -> Puzzle:
    """The text read on its own. Beside the clues, it would get the reading that suits them."""
    try:
        return read_after([], puzzle, text, left_of)
    except PuzzleError as error:
        # How many solutions each reading gives says nothing without the other clues.
        raise PuzzleError(re.sub(r" \(\w+ solutions?\)", "", error.message)) from None


def read(text: str, puzzle: Puzzle, left_of: str | None) -> str | Clue:
    """An English sentence with its notation. Other text, such as a value's name, is left as is."""
    if names.matches(text, puzzle.grid):
        return text
    if names.HAS_OPERATOR(text):
        return text.removesuffix(".")
    for own in puzzle.clues:  # A clue's own words may be readable only beside the others.
        if fold(own.text.rstrip(".")) == fold(text.rstrip(".")):
            return Clue(text, own.notation)
    sentence = re.sub(r"\?$", ".", text.strip())
    if (asks := ASKS.match(sentence)) and not names.matches(asks[0].strip(), puzzle.grid):
        sentence = sentence[asks.end() :]
    if names.matches(bare := re.sub(r"(?i)^the +|\.$", "", sentence), puzzle.grid):
        return bare
    words = text.split()
    try:
        notation = pairing(sentence, puzzle) or clue(sentence, puzzle, left_of)
    except PuzzleError:
        if words[2:]:
            raise
        # More likely a misspelt name, for which the notation has the better advice.
        return " = ".join(words) if is_about(text, puzzle) else text
    # A verdict quotes the clue's text, and a question or two bare words would read oddly there.
    return Clue(notation if asks or not words[2:] else text, notation)


def clue(text: str, puzzle: Puzzle, left_of: str | None) -> str:
    """The notation for one English statement."""
    if len(clues := english(text, puzzle, left_of).clues) != 1:
        raise PuzzleError(f"{cite(text)} must be one clue, and no question.")
    return clues[0].notation
