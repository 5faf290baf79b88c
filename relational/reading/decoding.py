"""Bytes to text, whichever editor saved them."""

import re

from relational.puzzle.errors import PuzzleError
from relational.puzzle.limits import MAX_PUZZLE_LENGTH

# UTF-32 spends four bytes on a character, and four on its mark.
MAX_BYTES = 4 * MAX_PUZZLE_LENGTH + 4

_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_NOT_TEXT = "this is not plain text, or is in an unknown encoding. Save it as text, in UTF-8."
TOO_LONG = (
    f"the puzzle passes the limit of {MAX_PUZZLE_LENGTH:,} characters. "
    "Put many puzzles in a .jsonl file, one a line."
)


def decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Any even number of bytes passes for UTF-16, but no puzzle in it lacks a zero byte.
    encodings = _WIDE if 0 in data else _NARROW
    # Lists of accented names and signs look like noise to the default threshold of 0.2.
    matches = from_bytes(data, cp_isolation=encodings, threshold=1.0)
    # `best` may rank mojibake above valid UTF-8, or above what a byte order mark says.
    certain = (match for match in matches if match.encoding in ("utf_8", "utf_16", "utf_32"))
    if (match := next(certain, matches.best())) is None:
        raise PuzzleError(_NOT_TEXT)
    return str(match).lstrip("\ufeff")


def checked(text: str) -> str:
    """`text`, if it is within the size limit and holds no control codes."""
    if len(text) > MAX_PUZZLE_LENGTH:
        raise PuzzleError(TOO_LONG)
    if binary := _BINARY.search(text):
        raise PuzzleError(_NOT_TEXT, text.count("\n", 0, binary.start()) + 1)
    return text
