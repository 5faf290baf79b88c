"""Bytes to text, whichever editor saved them."""

import codecs
import io
import re
from collections.abc import Iterator

from relational.puzzle.errors import PuzzleError
from relational.puzzle.limits import MAX_PUZZLE_LENGTH

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_UNDECODED = re.compile("[\udc80-\udcff]+")
_NOT_TEXT = "this is not plain text. Save the puzzle as a text file, in UTF-8."


def lines(stream: io.BufferedReader) -> Iterator[str]:
    """The lines of `stream`, each cut just past the size limit. `checked` finishes the job."""
    encoding = _encoding(stream.peek(256)[:256])
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    reader = io.TextIOWrapper(stream, encoding, errors)
    try:
        while line := reader.readline(MAX_PUZZLE_LENGTH + 1):
            yield line.lstrip("\ufeff")
            while line and not line.endswith("\n"):
                line = reader.readline(MAX_PUZZLE_LENGTH)
    except UnicodeError:
        raise PuzzleError(_NOT_TEXT) from None
    finally:
        if not stream.closed:
            reader.detach()


def checked(text: str) -> str:
    """`text` within the size limit, with the bytes that were not UTF-8 read as Windows-1252."""
    if len(text) > MAX_PUZZLE_LENGTH:
        raise PuzzleError(
            f"the puzzle passes the limit of {MAX_PUZZLE_LENGTH:,} characters. "
            "Put many puzzles in a .jsonl file, one a line."
        )
    if binary := _BINARY.search(text):
        raise PuzzleError(_NOT_TEXT, _line_of(binary))
    return _UNDECODED.sub(_western, text)


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of each Latin letter.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 > 10 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _western(run: re.Match[str]) -> str:
    """Accents and quotes come a few at a time. A longer run is some other script's encoding."""
    text = run[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")
    if len(text) > 3 or "\ufffd" in text:
        raise PuzzleError("the text is in an unknown encoding. Save it as UTF-8.", _line_of(run))
    return text


def _line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1
