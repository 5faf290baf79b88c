"""Where puzzles come from: text files, JSON, JSON Lines, standard input and the bundled few."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from relational.decoding import NOT_TEXT, decoded
from relational.puzzle.errors import PuzzleError, did_you_mean
from relational.puzzle.limits import MAX_PUZZLE_LENGTH
from relational.puzzle.model.grid import fold
from relational.puzzle.notation import Relations
from relational.puzzle.pins import stated_clues
from relational.puzzle.puzzle import Puzzle
from relational.reading.account import Account
from relational.reading.layout import Layout
from relational.reading.lines import TOO_LONG, checked
from relational.reading.text import account_of, assemble, parse

# UTF-32 spends four bytes on a character, and four on its mark.
MAX_BYTES = 4 * MAX_PUZZLE_LENGTH + 4

_BUNDLED = Path(__file__).with_name("bundled")
_FENCE = re.compile(r"^```\w*$", re.M)
# A first line like this is a whole record in a narrow encoding, so lines can be read one by one.
_STREAMED = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{[^\0\r]*\}\s*")
_SHAPE = 'A record looks like {"categories": {...}, "clues": [...]} or {"text": "..."}.'


class Record(NamedTuple):
    """One puzzle of a file, not yet read. A record that is broken holds its `error`."""

    fields: dict[str, Any]
    source: str
    line: int | None = None
    error: str | None = None

    @property
    def id(self) -> Any:
        return self.fields.get("id")

    def puzzle(self, relations: Relations = (), left_of: str | None = None) -> Puzzle:
        """The record's puzzle, or a PuzzleError that says where the record is wrong."""
        return self.account(relations, left_of).checked(self.placed)

    def account(self, relations: Relations = (), left_of: str | None = None) -> Account:
        """What became of each sentence of the record, whether or not all could be read."""
        try:
            return self._read(relations, left_of)
        except PuzzleError as error:
            raise self.placed(error.message, error.line) from None

    def placed(self, message: str, line: int | None) -> PuzzleError:
        """The error for a fault on a line of the record's text."""
        if self.line and line:
            message = f"line {line} of the text: {message}"
        return PuzzleError(message, self.line or line, self.source)

    def _read(self, relations: Relations, left_of: str | None) -> Account:
        match self.fields:
            case _ if self.error:
                raise PuzzleError(self.error)
            case {"categories": dict(categories), "clues": list(clues)}:
                layout = Layout.of(categories, clues, self.fields.get("order_by"))
                found = assemble(layout, relations, left_of)
                if found.puzzle and not found.unread:
                    return found._replace(puzzle=_as_saved(found.puzzle, self.fields.get("text")))
                return found
            case {"text": str(text)}:
                return account_of(text, relations, left_of)
            case {"categories": dict()}:
                raise PuzzleError('"clues" must be a list, such as ["red = dog", "cat = 1"].')
            case {"categories": _}:
                raise PuzzleError(
                    '"categories" must be an object, such as {"pet": ["cat", "dog"]}.'
                )
        raise PuzzleError(f"the record holds no puzzle. {_SHAPE}")


def _as_saved(puzzle: Puzzle, text: object) -> Puzzle:
    """A saved record's `text` adds wording and questions. It counts only if it is this puzzle."""
    folded = fold(text) if isinstance(text, str) else ""
    if not isinstance(text, str) or not any(fold(c.notation) in folded for c in puzzle.clues):
        return puzzle
    with suppress(PuzzleError):
        saved = parse(text, relations=puzzle.notation.relations)
        if _statement(saved) == _statement(puzzle) and not puzzle.questions:
            return saved
    note = 'The record\'s "text" differs from its "clues", so it and its questions are not read.'
    return puzzle.with_notes(note)


def _statement(puzzle: Puzzle) -> object:
    return dict(puzzle.categories), [puzzle.notation.show(c.formula) for c in stated_clues(puzzle)]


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
        with _open(name) as stream:
            yield from _records(stream, source)
    except OSError as error:
        raise PuzzleError(f"cannot be read: {error.strerror}.", source=source) from None
    except PuzzleError as error:
        raise PuzzleError(error.message, error.line, source) from None


def _open(name: str) -> AbstractContextManager[BinaryIO]:
    if name == "-":
        return nullcontext(sys.stdin.buffer)
    if not os.path.isfile(name) and name.lower() in bundled():
        return open(_BUNDLED / f"{name.lower()}.txt", "rb")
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
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
        return [Record({}, source, line or error.lineno, f"broken JSON: {cause}. {_SHAPE}")]
    except PuzzleError as error:
        return [Record({}, source, line or error.line, error.message)]
    except (RecursionError, ValueError):
        return [Record({}, source, line, f"the JSON is too deep, or a number too long. {_SHAPE}")]
    several = value if isinstance(value, list) and value and line is None else [value]
    return [Record(_fields(item), source, line or 1) for item in several]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep only the last of two equal keys, and so lose a category or its clues."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise PuzzleError(f'the key "{key[:60]}" is given twice. Rename or remove one.')
    return found


def _fields(item: object) -> dict[str, Any]:
    if not isinstance(item, dict):
        return {}
    known = ("id", "categories", "clues", "text", "order_by")
    return {key.lower(): value for key, value in item.items() if key.lower() in known}
