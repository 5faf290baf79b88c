"""Where puzzles come from: text files, JSON, JSON Lines, standard input and the bundled few."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from relational.decoding import NOT_TEXT, decoded
from relational.puzzle.errors import PuzzleError, did_you_mean
from relational.puzzle.limits import MAX_PUZZLE_LENGTH
from relational.puzzle.notation import Relations
from relational.puzzle.puzzle import Puzzle
from relational.reading.lines import TOO_LONG, checked
from relational.reading.record import SHAPE, Record, usual_key

# UTF-32 spends four bytes on a character, and four on its mark.
MAX_BYTES = 4 * MAX_PUZZLE_LENGTH + 4

_BUNDLED = Path(__file__).with_name("bundled")
_FENCE = re.compile(r"^```\w*$", re.M)
# A first line like this is a whole record in a narrow encoding, so lines can be read one by one.
_STREAMED = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{[^\0\r]*\}\s*")


def bundled() -> list[str]:
    """The names of the puzzles that come with the package.

    >>> bundled()
    ['einstein', 'zebra']
    """
    return sorted(path.stem for path in _BUNDLED.glob("*.txt"))


def load(
    name: str | os.PathLike[str], *, relations: Relations = (), left_of: str | None = None
) -> Puzzle:
    """The one puzzle in a file, on standard input (`-`), or bundled under `name`."""
    first, *others = islice(records(name), 2)
    if others:
        raise PuzzleError("there are several puzzles here. Give just one.", source=first.source)
    return first.puzzle(relations, left_of)


def records(name: str | os.PathLike[str]) -> Iterator[Record]:
    """Each puzzle that `name` holds, as it is read. There is at least one, or an error."""
    name = os.fspath(name)
    source = "<stdin>" if name == "-" else name
    try:
        if not os.path.isfile(name) and name.lower() in bundled():
            yield Record({"text": (_BUNDLED / f"{name.lower()}.txt").read_text("utf-8")}, source)
            return
        with _open(name) as stream:
            yield from _records(stream, source)
    except TimeoutError:  # It is an OSError too.
        raise
    except OSError as error:
        raise PuzzleError(f"cannot be read: {error.strerror}.", source=source) from None
    except PuzzleError as error:
        raise PuzzleError(error.message, error.line, source) from None


def _open(name: str) -> AbstractContextManager[BinaryIO]:
    if name == "-":
        return nullcontext(sys.stdin.buffer)
    if not os.path.exists(name):
        hint = did_you_mean(name, bundled(), f"The bundled puzzles are {', '.join(bundled())}.")
        raise PuzzleError(f"there is no such file. {hint}")
    return open(name, "rb")


def _records(stream: BinaryIO, source: str) -> Iterator[Record]:
    suffix = Path(source).suffix.lower()
    is_batch = suffix in (".jsonl", ".ndjson")
    first = stream.readline(MAX_BYTES + 1)
    lines: Iterable[str | bytes]
    if _STREAMED.fullmatch(first):
        lines = chain([first], iter(lambda: _line(stream), b""))
    else:
        data = first + stream.read(-1 if is_batch else MAX_BYTES + 1 - len(first))
        if len(data) > MAX_BYTES and not is_batch:
            raise PuzzleError(TOO_LONG)
        text = _FENCE.sub("", re.sub("\r\n?", "\n", _text(data)))
        if not (opening := text.lstrip().partition("\n")[0].strip()):
            raise PuzzleError("there is nothing here. Give a puzzle's categories and clues.")
        is_spread = opening in ("[", "{") or opening.startswith("[{")
        if is_spread or not (is_batch or re.fullmatch(r"\{.*\}", opening)):
            is_json = suffix == ".json" or re.match(r'\s*(\{\s*"|\[\s*\{)', text)
            yield from _json(text, source, None) if is_json else [Record({"text": text}, source)]
            return
        lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if line.strip() not in ("", b"", b"```"):
            yield from _json(line.rstrip(), source, number)


def _text(data: bytes) -> str:
    if (text := decoded(data)) is None:
        raise PuzzleError(NOT_TEXT)
    return text


def _line(stream: BinaryIO) -> bytes:
    """The next line, cut just past the size limit."""
    line = rest = stream.readline(MAX_BYTES + 1)
    while rest and not rest.endswith(b"\n"):
        rest = stream.readline(MAX_BYTES)
    return line


def _json(text: str | bytes, source: str, line: int | None) -> list[Record]:
    try:
        text = checked(text if isinstance(text, str) else _text(text))
        value = json.loads(text, object_pairs_hook=_object, parse_constant=str)
        several = value if isinstance(value, list) and value and line is None else [value]
        return [Record(_fields(item), source, line or 1) for item in several]
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
        return [Record({}, source, line or error.lineno, f"broken JSON: {cause}. {SHAPE}")]
    except PuzzleError as error:
        return [Record({}, source, line or error.line, error.message)]
    except (RecursionError, ValueError):
        return [Record({}, source, line, f"the JSON is too deep, or a number too long. {SHAPE}")]


def _object(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep only the last of two equal keys, and so lose a category or its clues."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise PuzzleError(f'the key "{key[:60]}" is given twice. Rename or remove one.')
    return found


def _fields(item: object) -> dict[str, Any]:
    pairs = item.items() if isinstance(item, dict) else ()
    return _object((usual_key(key), value) for key, value in pairs)
