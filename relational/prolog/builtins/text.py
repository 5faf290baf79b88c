"""Atoms, strings and characters."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from relational.kernel import Cell, Machine, Nil, Outcome, cells, deref, make_list, spine
from relational.prolog.errors import (
    domain_error,
    error,
    instantiation_error,
    resource_error,
    type_error,
)
from relational.prolog.runtime import arguments
from relational.prolog.runtime.arguments import atomic_text, is_unbound, text
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import MODED, attempts, core, one_of
from relational.prolog.syntax.reader import TEXT_FORMS, Reader
from relational.prolog.syntax.tokens import number_in
from relational.prolog.syntax.writer import Writer
from relational.prolog.terms import NUMBERS, String, parts, struct

# A text that doubles at each step would fill the memory between two looks at it.
MAX_TEXT = 2**28

_Reading = Callable[[object], str]
_Making = Callable[[str], object]
_CHARS, _CODES = TEXT_FORMS["chars"], TEXT_FORMS["codes"]


def _number(spelling: str) -> object:
    number = number_in(spelling.lstrip())
    if number is None:
        raise error(struct("syntax_error", "illegal_number"))
    return number


def _number_or_atom(spelling: str) -> object:
    return spelling if (number := number_in(spelling)) is None else number


def _number_text(term: object) -> str:
    if not isinstance(deref(term), NUMBERS):
        raise type_error("number", term)
    return atomic_text(term)


def _convert(
    read: _Reading, left: _Making, right: _Making, machine: Machine, a: object, b: object
) -> bool:
    """True if `a` and `b` are the same text, in their own forms."""
    if is_unbound(a):
        return machine.unify(a, left(text(b, "list")))
    return machine.unify(b, right(read(a))) if cells(b) else read(a) == text(b)


def _map(read: _Reading, make: _Making, machine: Machine, term: object, out: object) -> bool:
    return machine.unify(out, make(read(term)))


def _change(change: Callable[[str], str], make: _Making, *rest: Any) -> bool:
    return _map(text, lambda it: make(change(it)), *rest)


core.test("atom_chars/2", iso=True, purity=MODED)(partial(_convert, atomic_text, str, _CHARS))
core.test("atom_codes/2", iso=True, purity=MODED)(partial(_convert, atomic_text, str, _CODES))
core.test("atom_string/2", purity=MODED)(partial(_convert, text, str, String))
core.test("name/2", purity=MODED)(partial(_convert, atomic_text, _number_or_atom, _CODES))
core.test("string_chars/2", purity=MODED)(partial(_convert, text, String, _CHARS))
core.test("string_codes/2 string_to_list/2", purity=MODED)(partial(_convert, text, String, _CODES))
core.test("string_to_atom/2", purity=MODED)(partial(_convert, text, String, str))
core.test("text_to_string/2", purity=MODED)(partial(_map, text, String))
core.test("upcase_atom/2", purity=MODED)(partial(_change, str.upper, str))
core.test("downcase_atom/2", purity=MODED)(partial(_change, str.lower, str))
core.test("string_upper/2", purity=MODED)(partial(_change, str.upper, String))
core.test("string_lower/2", purity=MODED)(partial(_change, str.lower, String))


def _spell_number(form: _Making, machine: Machine, number: object, spelling: object) -> bool:
    if is_unbound(number) or not cells(spelling):
        return machine.unify(number, _number(text(spelling, "list")))
    return machine.unify(spelling, form(_number_text(number)))


core.test("number_codes/2", iso=True, purity=MODED)(partial(_spell_number, _CODES))
core.test("number_chars/2", iso=True)(partial(_spell_number, _CHARS))


@core.test("number_string/2")
def number_string(machine: Machine, number: object, string: object) -> bool:
    if is_unbound(string):
        return machine.unify(string, String(_number_text(number)))
    found = number_in(text(string))
    return found is not None and machine.unify(number, found)


@core.test("atom_number/2", purity=MODED)
def atom_number(machine: Machine, atom: object, number: object) -> bool:
    if is_unbound(atom):
        return machine.unify(atom, _number_text(number))
    found = number_in(text(atom) if isinstance(deref(atom), String) else arguments.atom(atom))
    return found is not None and machine.unify(number, found)


@core.test("atom_length/2", iso=True, purity=MODED)
@core.test("string_length/2", purity=MODED)
def atom_length(machine: Machine, term: object, size: object) -> bool:
    return machine.unify(len(text(term)), size if is_unbound(size) else arguments.integer(size))


@core.test("char_code/2", iso=True, purity=MODED)
def char_code(machine: Machine, letter: object, code: object) -> bool:
    if is_unbound(letter):
        return machine.unify(letter, arguments.character(arguments.integer(code)))
    if not isinstance(deref(letter), str):
        raise type_error("character", letter)
    return machine.unify(code, ord(arguments.character(letter)))


@core.test("string_code/3")
def string_code(machine: Machine, index: object, string: object, code: object) -> bool:
    position, whole = arguments.natural(index), text(string)
    return 0 < position <= len(whole) and machine.unify(code, ord(whole[position - 1]))


def text_size(size: int) -> int:
    if size > MAX_TEXT:
        raise resource_error(f"a text may have at most {MAX_TEXT:,} characters (resource_error).")
    return size


def _join(pieces: list[str], separator: str = "") -> str:
    text_size(sum(len(it) + len(separator) for it in pieces))
    return separator.join(pieces)


def _is(machine: Machine, term: object, spelling: str, make: _Making) -> bool:
    """Unify a term with a text. One that is bound may have it in any form."""
    return machine.unify(term, make(spelling)) if is_unbound(term) else text(term) == spelling


def _concat(make: _Making, machine: Machine, a: object, b: object, whole: object) -> Outcome:
    start, end = (None if is_unbound(it) else atomic_text(it, "atomic") for it in (a, b))
    if start is not None and end is not None:
        return _is(machine, whole, _join([start, end]), make)
    both = atomic_text(whole, "atomic")
    if start is not None:
        return both.startswith(start) and machine.unify(b, make(both[len(start) :]))
    if end is not None:
        return both.endswith(end) and machine.unify(a, make(both[: len(both) - len(end)]))
    splits = (struct("-", make(both[:at]), make(both[at:])) for at in range(len(both) + 1))
    return one_of(machine, struct("-", a, b), splits)


core.builtin("atom_concat/3", iso=True, purity=MODED)(partial(_concat, str))
core.builtin("string_concat/3", purity=MODED)(partial(_concat, String))


def _spans(
    whole: str, before: int | None, size: int | None, after: int | None, part: str | None
) -> Iterator[tuple[int, int]]:
    """The start and the length of each piece that may fit what is known."""
    size = size if part is None else len(part)
    if before is None and size is not None and after is not None:
        before = len(whole) - size - after
    if before is None and part is not None:
        found = re.finditer(f"(?={re.escape(part)})", whole)
        yield from ((it.start(), len(part)) for it in found)
        return
    for start in range(len(whole) + 1) if before is None else [before]:
        room = len(whole) - start
        known = room - after if size is None and after is not None else size
        lengths = range(room + 1) if known is None else [known]
        yield from ((start, it) for it in lengths if start >= 0 and 0 <= it <= room)


def _sub_text(make: _Making, machine: Machine, term: object, *rest: object) -> Outcome:
    whole, (*numbers, part) = text(term), rest
    before, size, after = (None if is_unbound(it) else arguments.integer(it) for it in numbers)

    def attempt(span: tuple[int, int]) -> bool:
        start, length = span
        return _is(machine, part, whole[start : start + length], make) and all(
            map(machine.unify, numbers, (start, length, len(whole) - start - length))
        )

    spans = _spans(whole, before, size, after, None if is_unbound(part) else text(part))
    return attempts(machine, attempt, spans)


core.builtin("sub_atom/5", iso=True, purity=MODED)(partial(_sub_text, str))
core.builtin("sub_string/5")(partial(_sub_text, String))


@core.test("atomic_list_concat/3,2 concat_atom/3,2", purity=MODED)
def atomic_list_concat(machine: Machine, term: object, *rest: object) -> bool:
    separator, whole = text(rest[0]) if rest[1:] else "", rest[-1]
    pieces, end = spine(term)
    if not isinstance(end, (Cell, Nil)):
        raise type_error("list", term)
    if not any(isinstance(it, Cell) for it in [*pieces, end]):
        return _is(
            machine, whole, _join([atomic_text(it, "text") for it in pieces], separator), str
        )
    if is_unbound(whole) or not rest[1:]:
        raise instantiation_error()
    if not separator:
        raise domain_error("non_empty_atom", separator)
    return machine.unify(term, make_list(text(whole).split(separator)))


@core.test("split_string/4")
def split_string(machine: Machine, term: object, at: object, pad: object, out: object) -> bool:
    separators, padding = text(at), text(pad)
    whole = text(term).strip(padding)
    # A separator that is padding too takes all the padding after it along.
    marks = (re.escape(it) + f"[{re.escape(padding)}]*" * (it in padding) for it in separators)
    pieces = re.split("|".join(marks), whole) if separators else [whole]
    return machine.unify(out, make_list([String(it.strip(padding)) for it in pieces]))


def parse(database: Database, machine: Machine, source: str, term: object, names: object) -> bool:
    """True if `source` reads as the term. `names`, unless None, pairs its variables with theirs."""
    reader = Reader(source, database.syntax, machine.fresh, "text")
    read = reader.whole() if reader.has_more() else "end_of_file"
    pairs = make_list([struct("=", *it) for it in reader.variables.items()])
    return machine.unify(term, read) and (names is None or machine.unify(names, pairs))


def _term_text(
    make: _Making, database: Database, machine: Machine, term: object, spelling: object
) -> bool:
    if is_unbound(spelling):
        writer = Writer(database.syntax.operators)
        return machine.unify(spelling, make(writer.text(term)))
    return parse(database, machine, text(spelling), term, None)


core.test("term_to_atom/2", stateful=True)(partial(_term_text, str))
core.test("term_string/2", stateful=True)(partial(_term_text, String))


@core.test("atom_to_term/3", stateful=True)
def atom_to_term(database: Database, machine: Machine, source: object, *rest: object) -> bool:
    return parse(database, machine, text(source), *rest)


def _is_graphic(letter: str) -> bool:
    return letter.isprintable() and not letter.isspace()


_CLASSES: dict[str, Callable[[str], bool]] = {
    "alnum": str.isalnum,
    "alpha": str.isalpha,
    "csym": lambda it: it.isalnum() or it == "_",
    "csymf": lambda it: it.isalpha() or it == "_",
    "ascii": str.isascii,
    "white": lambda it: it in " \t",
    "cntrl": lambda it: unicodedata.category(it) == "Cc",
    "digit": lambda it: it in "0123456789",
    "space": lambda it: it.isspace() and it not in "\x1c\x1d\x1e\x1f",
    "lower": str.islower,
    "upper": str.isupper,
    "punct": lambda it: _is_graphic(it) and not it.isalnum(),
    "graph": _is_graphic,
    "paren": lambda it: it in "()[]{}",
    "end_of_file": lambda it: False,
    "print": str.isprintable,
    "end_of_line": lambda it: it in "\n\r",
    "newline": lambda it: it == "\n",
    "period": lambda it: it in ".?!",
    "quote": lambda it: it in "'\"`",
}
# For each class with an argument, that argument: a number, a character, or None if there is none.
_VALUES: dict[str, Callable[[str], str | int | None]] = {
    "digit": lambda it: int(it) if it in "0123456789" else None,
    "xdigit": lambda it: int(it, 16) if it in "0123456789abcdefABCDEF" else None,
    "upper": lambda it: it.lower()[0] if it.isupper() else None,
    "lower": lambda it: it.upper()[0] if it.islower() else None,
    "to_lower": lambda it: it.upper()[0],
    "to_upper": lambda it: it.lower()[0],
}
_INVERSES = {"upper": "lower", "lower": "upper", "to_lower": "to_upper", "to_upper": "to_lower"}


def _char_type(form: _Making, machine: Machine, term: object, kind: object) -> Outcome:
    name, args = parts(kind)
    if len(args) > 1 or name not in (_VALUES if args else _CLASSES):
        raise type_error("char_type", kind)

    def give(out: object, value: str | int | None) -> bool:
        if isinstance(value, str):
            is_free = is_unbound(out)
            return machine.unify(out, form(value)) if is_free else value == _letter(out)
        return value is not None and machine.unify(out, value)

    def attempt(letter: str) -> bool:
        return give(term, letter) and (not args or give(args[0], _VALUES[name](letter)))

    def fits(letter: str) -> bool:
        return _VALUES[name](letter) is not None if args else _CLASSES[name](letter)

    if name in _INVERSES and args and not is_unbound(args[0]):
        inverse = _VALUES[_INVERSES[name]](_letter(args[0]))
        if is_unbound(term) or inverse == _letter(term):
            return give(term, inverse)
    if is_unbound(term):
        last = 128 if "digit" in name else sys.maxunicode + 1
        return attempts(machine, attempt, filter(fits, map(chr, range(last))))
    if deref(term) == -1:
        return bool(name == "end_of_file")
    return fits(letter := _letter(term)) and attempt(letter)


def _letter(term: object) -> str:
    return arguments.character(text(term) if isinstance(deref(term), String) else term)


core.builtin("char_type/2")(partial(_char_type, str))
core.builtin("code_type/2")(partial(_char_type, ord))
