"""Bytes to text, whichever editor saved them."""

import re

from relational.puzzle.errors import PuzzleError
from relational.puzzle.limits import MAX_PUZZLE_LENGTH

# UTF-32 spends four bytes on a character, and four on its mark.
MAX_BYTES = 4 * MAX_PUZZLE_LENGTH + 4

# With "ascii" among them, the library stops at UTF-8 that looks clean.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_NOT_TEXT = "this is not plain text, or is in an unknown encoding. Save it as text, in UTF-8."
TOO_LONG = (
    f"the puzzle passes the limit of {MAX_PUZZLE_LENGTH:,} characters. "
    "Put many puzzles in a .jsonl file, one a line."
)


def decoded(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # At the default of 0.2, accented names look like noise; at 1, an escape code makes it UTF-16.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None:
        raise PuzzleError(_NOT_TEXT)
    return str(match).lstrip("\ufeff")


def checked(text: str) -> str:
    """`text`, if it is within the size limit and holds no control codes."""
    if len(text) > MAX_PUZZLE_LENGTH:
        raise PuzzleError(TOO_LONG)
    if binary := _BINARY.search(text):
        raise PuzzleError(_NOT_TEXT, text.count("\n", 0, binary.start()) + 1)
    return text
