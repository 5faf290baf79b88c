"""The ways in which a Prolog term may hold a solution.

A *table* is a list or a compound term whose items have one shape. It is cut into columns, however
deep they lie. One column may give the house numbers, and otherwise the order of the items does. So
a list of houses, of `red-3` pairs, or of one category's values, is each a table.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relational.engine.terms.values import Structure
from relational.engine.terms.variables import is_var
from relational.logic import Term
from relational.prolog.syntax.writer import number
from relational.puzzle.model.scales import CARDINALS, ORDINALS

# How deep a table may lie within an answer, and a field within an item.
_DEPTH = 5
_CHAINS = ("[|]", ",", "-", "/", ":", "+")
_NUMBER_WORDS = {word: n for words in (CARDINALS[1:], ORDINALS) for n, word in enumerate(words, 1)}


class Placement(NamedTuple):
    """A name in a house, counted from 1. Either is None where the answer has a variable."""

    name: str | None
    house: int | None


class Column(NamedTuple):
    """`label` is the key or functor that the entries stood under. A `mixed` column is not one
    category's."""

    label: str
    entries: list[Placement]
    is_mixed: bool = False


def readings(term: Term, size: int) -> Iterator[list[Column]]:
    """Each set of columns that a term may be meant as, the likelier first."""
    level = [("", term)]
    items = parts(term)
    if len(items) > size and not len(items) % size and not any(map(parts, items)):
        for step in (size, len(items) // size):
            yield from readings([items[i : i + step] for i in range(0, len(items), step)], size)
    for _ in range(_DEPTH):
        for is_numbered in (True, False):
            yield [
                column for label, part in level for column in _table(part, label, size, is_numbered)
            ]
        level = [(_label(whole) or label, part) for label, whole in level for part in parts(whole)]
    if len(items) == size:
        # Each house may have its values in an order of its own.
        named = [
            Placement(_name(cell), n) for n, house in enumerate(items, 1) for cell in parts(house)
        ]
        yield [Column("", named, is_mixed=True)]


def house_number(term: Term) -> int | None:
    """3, for `3`, `three`, `third` or `house3`."""
    if not isinstance(term, str):
        return term if type(term) is int else None
    digits = re.fullmatch(r"(?:h|house|pos|position)?[_ ]?(\d{1,9})(?:st|nd|rd|th)?", term.lower())
    return int(digits[1]) if digits else _NUMBER_WORDS.get(term.lower())


def with_texts(term: Term, depth: int = _DEPTH) -> Term:
    """A term with an atom for each list of characters or codes, as double quotes may give."""
    if isinstance(term, list) and term[1:]:
        letters = [chr(code) if type(code) is int and 32 <= code < 256 else code for code in term]
        if all(isinstance(letter, str) and len(letter) == 1 for letter in letters):
            return "".join(letters)
    if not (depth and _is_compound(term)):
        return term
    if isinstance(term, list):
        return [with_texts(item, depth - 1) for item in term]
    return Structure(term.name, tuple(with_texts(arg, depth - 1) for arg in term.args))


def atoms(term: Term) -> list[str]:
    found, stack = [], [term]
    while stack:
        found += [term] if isinstance(term := stack.pop(), str) else []
        stack += reversed(parts(term))
    return found


def parts(term: Term) -> Sequence[Term]:
    """The items of a list, as far as it goes, or of a chain such as `a-b-c`; or the arguments."""
    if not isinstance(term, Structure):
        return term if isinstance(term, list) else ()
    if term.name not in _CHAINS or len(term.args) != 2:
        return term.args
    sign, is_leftward, found = term.name, term.name in "-/+", []
    while isinstance(term, Structure) and term.name == sign and len(term.args) == 2:
        term, item = term.args if is_leftward else term.args[::-1]
        found.append(item)
    if is_leftward:
        return [term, *found[::-1]]
    return found if sign == "[|]" else [*found, term]


def _label(term: Term) -> str:
    """The key of `color-X`, `color=X`, `[color, X]` or `color(X)`."""
    if isinstance(term, Structure) and term.name.isalnum() and not _is_pair(term):
        return str(term.name)
    return parts(term)[0] if _is_pair(term) else ""


def _is_pair(term: Term) -> bool:
    return len(sides := parts(term)) == 2 and isinstance(sides[0], str)


def _name(term: Term) -> str | None:
    if is_var(term) or term is None:
        return None
    return term if isinstance(term, str) else repr(term) if _is_compound(term) else number(term)


def _is_compound(term: Term) -> bool:
    return isinstance(term, Structure | list)


def _table(term: Term, label: str, size: int, is_numbered: bool) -> list[Column]:
    items = [_as_pair(item, term) for item in parts(term)]
    columns = [*_columns(items, _label(term) or label, _DEPTH)]
    if not is_numbered:
        houses: Sequence[int | None] = range(1, size + 1)
    elif numbered := {
        i: own for i, column in enumerate(columns) if (own := _houses(column[1], size))
    }:
        # In `3-1` the house is last. Among more fields it is first, unless another counts up.
        rising = [place for place, own in numbered.items() if own == [*range(1, size + 1)]]
        chosen = max(numbered) if len(columns) == 2 else min(rising or numbered)
        houses = numbered[chosen]
        del columns[chosen]
    else:
        return []
    if len(houses) != len(items):
        return []
    if len(items) > size and len(columns) == 2:
        # As in `at(color, red, 3)`, one column names the categories of the other.
        keys, names = sorted(
            (column[1] for column in columns), key=lambda cells: len({*map(_name, cells)})
        )
        groups: dict[str, list[Placement]] = {}
        for key, name, house in zip(keys, names, houses, strict=True):
            groups.setdefault(_name(key) or "", []).append(Placement(_name(name), house))
        return [Column(key, entries, len(entries) > size) for key, entries in groups.items()]
    return [
        Column(key, [*map(Placement, map(_name, cells), houses)], len(items) > size)
        for key, cells in columns
    ]


def _as_pair(item: Term, table: Term) -> Term:
    """`red(3)` as `[red, 3]`."""
    is_tagged = isinstance(item, Structure) and len(item.args) == 1 and not parts(item.args[0])
    if is_tagged and any(getattr(other, "name", item.name) != item.name for other in parts(table)):
        return [item.name, *item.args]
    return item


def _houses(cells: Sequence[Term], size: int) -> list[int | None] | None:
    """The houses that a column numbers, if it does. It may count from 0."""
    numbers = [house_number(cell) for cell in cells]
    houses = [None if number is None else number + (0 in numbers) for number in numbers]
    known = [house for house, cell in zip(houses, cells, strict=True) if _name(cell) is not None]
    return houses if known and all(house in range(1, size + 1) for house in known) else None


def _columns(cells: list[Term], label: str, depth: int) -> Iterator[tuple[str, list[Term]]]:
    """The columns of atoms, numbers and variables within some terms of one shape."""
    known = [cell for cell in cells if _is_compound(cell)]
    if not known:
        yield label, cells
        return
    if not depth or any(_name(cell) is not None for cell in cells if not _is_compound(cell)):
        return
    width = max(len(parts(cell)) for cell in known)
    keyed = [{_label(field): field for field in parts(cell) if not is_var(field)} for cell in cells]
    keys = dict.fromkeys(key for fields in keyed for key in fields)
    is_distinct = all(
        len(fields) == sum(not is_var(field) for field in parts(cell))
        for fields, cell in zip(keyed, cells, strict=True)
    )
    if "" not in keys and is_distinct and 0 < len(keys) <= width:
        for key in keys:
            yield from _columns([fields.get(key) for fields in keyed], key, depth - 1)
        return
    for place in range(width):
        part = [[*parts(cell)[place:], None][0] for cell in cells]
        if place or part.count(label) != len(known):  # A pair's key is no column.
            yield from _columns(part, label, depth - 1)
