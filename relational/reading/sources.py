"""Where puzzles come from: text files, JSON, JSON Lines, standard input and the bundled few."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, cast

from relational.puzzle.errors import PuzzleError, did_you_mean
from relational.puzzle.limits import MAX_PUZZLE_LENGTH
from relational.puzzle.notation import Relations
from relational.puzzle.pins import stated_clues
from relational.puzzle.puzzle import Puzzle
from relational.reading import decoding
from relational.reading.layout import Layout
from relational.reading.text import assemble, parse

_BUNDLED = Path(__file__).with_name("bundled")
_FENCE = re.compile(r"^```\w*$", re.M)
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
        try:
            return self._read(relations, left_of)
        except PuzzleError as error:
            if self.line and error.line:
                message = f"line {error.line} of the text: {error.message}"
                raise PuzzleError(message, self.line, self.source) from None
            raise PuzzleError(error.message, self.line or error.line, self.source) from None

    def _read(self, relations: Relations, left_of: str | None) -> Puzzle:
        match self.fields:
            case _ if self.error:
                raise PuzzleError(self.error)
            case {"categories": dict(categories), "clues": list(clues)}:
                puzzle = assemble(Layout.of(categories, clues), relations, left_of)
                return _as_saved(puzzle, self.fields.get("text"))
            case {"text": str(text)}:
                return parse(text, relations=relations, left_of=left_of)
            case {"categories": dict()}:
                raise PuzzleError('"clues" must be a list, such as ["red = dog", "cat = 1"].')
            case {"categories": _}:
                raise PuzzleError(
                    '"categories" must be an object, such as {"pet": ["cat", "dog"]}.'
                )
        raise PuzzleError(f"the record holds no puzzle. {_SHAPE}")


def _as_saved(puzzle: Puzzle, text: object) -> Puzzle:
    """A saved record's `text` adds wording and questions. It counts only if it is this puzzle."""
    if not isinstance(text, str) or not any(clue.notation in text for clue in puzzle.clues):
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
            yield from _records(decoding.lines(stream), source)
    except OSError as error:
        raise PuzzleError(f"cannot be read: {error.strerror}.", source=source) from None
    except PuzzleError as error:
        raise PuzzleError(error.message, error.line, source) from None


def _open(name: str) -> AbstractContextManager[io.BufferedReader]:
    if name == "-":
        stream = sys.stdin.buffer
        if not isinstance(stream, io.BufferedReader):
            stream = io.BufferedReader(cast(io.RawIOBase, stream))
        return nullcontext(stream)
    if not os.path.isfile(name) and name.lower() in bundled():
        return open(_BUNDLED / f"{name.lower()}.txt", "rb")
    if not os.path.exists(name):
        hint = did_you_mean(name, bundled(), f"The bundled puzzles are {', '.join(bundled())}.")
        raise PuzzleError(f"there is no such file. {hint}")
    return open(name, "rb")


def _records(lines: Iterator[str], source: str) -> Iterator[Record]:
    blanks = 0
    for first in lines:
        if first.strip():
            break
        blanks += 1
    else:
        raise PuzzleError("there is nothing here. Give a puzzle's categories and clues.")
    suffix = Path(source).suffix.lower()
    is_spread = first.strip() in ("[", "{") or first.startswith("[{")
    if not is_spread and (suffix in (".jsonl", ".ndjson") or re.fullmatch(r"\s*\{.*\}\s*", first)):
        for number, line in enumerate(chain([first], lines), blanks + 1):
            if line.strip() and not _FENCE.match(line):
                yield from _json(line.rstrip("\n"), source, number)
        return
    text = _FENCE.sub("", "\n" * blanks + _whole(chain([first], lines)))
    if suffix == ".json" or re.match(r'\s*(\{\s*"|\[\s*\{)', text):
        yield from _json(text, source, None)
    else:
        yield Record({"text": text}, source)


def _whole(lines: Iterable[str]) -> str:
    """The lines as one text. Reading stops as soon as it is too long."""
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > MAX_PUZZLE_LENGTH:
            break
    return text.getvalue()


def _json(text: str, source: str, line: int | None) -> list[Record]:
    try:
        value = json.loads(decoding.checked(text), object_pairs_hook=_object, parse_constant=str)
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
    known = ("id", "categories", "clues", "text")
    return {key.lower(): value for key, value in item.items() if key.lower() in known}
