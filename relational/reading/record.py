"""One puzzle of a file, as its fields. Each key is used, refused, or named in a note."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.model.grid import fold
from relational.puzzle.notation import Relations
from relational.puzzle.puzzle import Puzzle
from relational.reading.account import Account
from relational.reading.layout import Layout, categories, clue_lines
from relational.reading.text import assemble, layout_of, parse

SHAPE = 'A record looks like {"categories": {...}, "clues": [...]} or {"text": "..."}.'

# The keys that state a puzzle, each with its type and what to say if it has another.
_KEYS = {
    "categories": (dict, 'an object, such as {"pet": ["cat", "dog"]}'),
    "clues": (list, 'a list, such as ["red = dog", "cat = 1"]'),
    "text": (str, "text"),
    "order_by": (str, "the name of a category"),
}
_SPELLINGS = {key.replace("_", ""): key for key in ("id", *_KEYS)}
# What our own commands write beside a puzzle.
_RESULTS = ("solution", "solutions", "answers", "difficulty")
_TEXT_DIFFERS = (
    'The record\'s "text" differs from its "clues", so it and its questions are not read.'
)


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
            if self.error:
                raise PuzzleError(self.error)
            return _read(self.fields, relations, left_of)
        except PuzzleError as error:
            raise self.placed(error.message, error.line) from None

    def placed(self, message: str, line: int | None) -> PuzzleError:
        """The error for a fault on a line of the record's text."""
        if self.line and line:
            message = f"line {line} of the text: {message}"
        return PuzzleError(message, self.line or line, self.source)


def usual_key(key: str) -> str:
    """A key as the docs spell it.

    >>> usual_key("orderBy"), usual_key("Author")
    ('order_by', 'Author')
    """
    return _SPELLINGS.get(re.sub(r"[\s_-]", "", key.lower()), key)


def _read(fields: Mapping[str, Any], relations: Relations, left_of: str | None) -> Account:
    notes = list(_unused_keys(fields))
    given = {key: fields[key] for key in _KEYS if fields.get(key) is not None}
    if not given.keys() & {"text", "categories"}:
        raise PuzzleError(f"the record holds no puzzle. {SHAPE}")
    if "text" not in given:
        given.setdefault("clues", None)
    for key, value in given.items():
        if not isinstance(value, _KEYS[key][0]):
            raise PuzzleError(f'"{key}" must be {_KEYS[key][1]}.')
    is_whole = "categories" in given and "clues" in given
    if is_whole:
        layout = Layout.of(given["categories"], given["clues"], given.get("order_by"))
    else:
        layout = _completed(layout_of(given["text"]), given)
    account = assemble(layout, relations, left_of)
    if not (puzzle := account.puzzle):
        return account
    if is_whole and given.get("text") and not account.unread:
        if saved := _as_saved(puzzle, given["text"]):
            puzzle = saved
        elif "solution" not in fields:  # A generated record says the same in both.
            notes.append(_TEXT_DIFFERS)
    return account._replace(puzzle=puzzle.with_notes(*notes) if notes else puzzle)


def _unused_keys(fields: Mapping[str, Any]) -> Iterator[str]:
    """A note on other keys that could hold part of a puzzle. A misspelt key is an error."""
    unused = []
    for key, value in fields.items():
        items = value if isinstance(value, list) else [value]
        is_wordy = isinstance(value, dict) or any(isinstance(item, str) for item in items)
        if key in _SPELLINGS.values() or key in _RESULTS or not is_wordy:
            continue
        from difflib import get_close_matches

        missing = [k for k, (kind, _) in _KEYS.items() if k not in fields and type(value) is kind]
        if meant := get_close_matches(key.lower()[:60], missing, n=1, cutoff=0.75):
            raise PuzzleError(f'the key {cite(key)} is not known. Did you mean "{meant[0]}"?')
        unused.append(cite(key))
    if unused:
        yield f"Not read from the record: {', '.join(unused[:10])}."


def _completed(layout: Layout, given: Mapping[str, Any]) -> Layout:
    """A text's layout, with what the record's other keys add to it."""
    if given.get("categories"):
        own = categories(layout.listings) if layout.listings else {}
        listed = {frozenset(map(fold, values)) for values in own.values()}
        keyed = Layout.of(given["categories"], []).listings
        new = [item for item in keyed if frozenset(map(fold, item.values)) not in listed]
        layout = layout._replace(listings=[*layout.listings, *new])
    said = {fold(line.text) for line in layout.lines}
    clues = (line for line in clue_lines(given.get("clues", ())) if fold(line.text) not in said)
    lines = [*layout.lines, *(line._replace(number=None) for line in clues)]
    order_by = given.get("order_by", layout.order_by)
    if layout.order_by and fold(order_by) != fold(layout.order_by):
        raise PuzzleError('"order_by" and the text\'s "order by" line differ. Remove one.')
    return layout._replace(lines=lines, order_by=order_by)


def _as_saved(puzzle: Puzzle, text: str) -> Puzzle | None:
    """A saved record's `text` adds wording and questions. It counts only if it is this puzzle."""
    folded = fold(text)
    if puzzle.clues and not any(fold(clue.notation) in folded for clue in puzzle.clues):
        return None
    with suppress(PuzzleError):
        saved = parse(text, relations=puzzle.notation.relations)
        if _statement(saved) == _statement(puzzle) and not puzzle.questions:
            return saved
    return None


def _statement(puzzle: Puzzle) -> object:
    return dict(puzzle.categories), [puzzle.notation.show(c.formula) for c in puzzle.stated_clues]
