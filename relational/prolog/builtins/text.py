"""Atoms and strings."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from relational.kernel import Cell, Machine, Nil, Outcome, cells, deref, make_list
from relational.prolog.builtins.characters import lower, upper
from relational.prolog.errors import (
    domain_error,
    error,
    instantiation_error,
    resource_error,
    type_error,
)
from relational.prolog.runtime import arguments
from relational.prolog.runtime.arguments import atomic_text, is_unbound, spelling, text, wording
from relational.prolog.runtime.libraries import MODED, attempts, core, one_of
from relational.prolog.syntax.reader import TEXT_FORMS
from relational.prolog.syntax.tokens import number_in
from relational.prolog.terms import NUMBERS, String, struct

# A text that doubles at each step would fill the memory between two looks at it.
MAX_TEXT = 2**28

_Reading = Callable[[object], str]
_Making = Callable[[str], object]
_CHARS, _CODES = TEXT_FORMS["chars"], TEXT_FORMS["codes"]


def _number(digits: str) -> object:
    number = number_in(digits.lstrip())
    if number is None:
        raise error(struct("syntax_error", "illegal_number"))
    return number


def _number_or_atom(name: str) -> object:
    return name if (number := number_in(name)) is None else number


def _number_text(term: object) -> str:
    if not isinstance(deref(term), NUMBERS):
        raise type_error("number", term)
    return atomic_text(term)


def _spell(read: _Reading, make: _Making, form: _Making, machine: Machine, *args: object) -> bool:
    """True if the second argument spells the first, as a list of this `form`."""
    whole, letters = args
    if is_unbound(whole):
        return machine.unify(whole, make(spelling(letters)))
    if cells(letters):
        return machine.unify(letters, form(read(whole)))
    return read(whole) == (arguments.text_if_any if read is text else spelling)(letters)


def _convert(left: _Making, right: _Making, machine: Machine, a: object, b: object) -> bool:
    """True if `a` and `b` are the same text, of which one is to be a string and one an atom."""
    own, other = arguments.text_if_any(a), arguments.text_if_any(b)
    if own is not None:
        return machine.unify(b, right(own)) if other is None else own == other
    if other is None:
        culprit, form = (b, right) if is_unbound(a) else (a, left)
        raise type_error("atom" if form is str else "string", culprit)
    return machine.unify(a, left(other))


def _is(machine: Machine, term: object, value: str, make: _Making, expected: str = "") -> bool:
    """Unify a term with a text. One that is bound may have it in any atomic form."""
    if is_unbound(term):
        return machine.unify(term, make(value))
    return atomic_text(term, expected or ("atom" if make is str else "string")) == value


def _recase(change: Callable[[str], str], make: _Making, machine: Machine, *args: object) -> bool:
    return _is(machine, args[1], "".join(map(change, atomic_text(args[0], "atomic"))), make)


_standard = partial(core.test, iso=True, purity=MODED)
_extra = partial(core.test, purity=MODED)
_standard("atom_chars/2")(partial(_spell, atomic_text, str, _CHARS))
_standard("atom_codes/2")(partial(_spell, atomic_text, str, _CODES))
_extra("name/2")(partial(_spell, partial(atomic_text, expected="atomic"), _number_or_atom, _CODES))
_extra("string_chars/2")(partial(_spell, text, String, _CHARS))
_extra("string_codes/2 string_to_list/2")(partial(_spell, text, String, _CODES))
_extra("atom_string/2")(partial(_convert, str, String))
_extra("string_to_atom/2")(partial(_convert, String, str))
_extra("text_to_string/2")(lambda machine, term, out: machine.unify(out, String(wording(term))))
_extra("upcase_atom/2")(partial(_recase, upper, str))
_extra("downcase_atom/2")(partial(_recase, lower, str))
_extra("string_upper/2")(partial(_recase, upper, String))
_extra("string_lower/2")(partial(_recase, lower, String))


def _spell_number(form: _Making, machine: Machine, number: object, letters: object) -> bool:
    digits = None if is_unbound(number) else _number_text(number)
    if digits is None or not cells(letters):
        return machine.unify(number, _number(spelling(letters)))
    return machine.unify(letters, form(digits))


_standard("number_codes/2")(partial(_spell_number, _CODES))
_standard("number_chars/2")(partial(_spell_number, _CHARS))


@_extra("number_string/2")
def number_string(machine: Machine, number: object, string: object) -> bool:
    digits = None if is_unbound(number) else _number_text(number)
    if digits is not None and is_unbound(string):
        return machine.unify(string, String(digits))
    found = number_in(spelling(string))
    return found is not None and machine.unify(number, found)


@_extra("atom_number/2")
def atom_number(machine: Machine, atom: object, number: object) -> bool:
    if not isinstance(deref(atom), (str, String)):
        if is_unbound(number):
            raise type_error("atom", atom)
        return machine.unify(atom, _number_text(number))
    found = number_in(text(atom))
    return found is not None and machine.unify(number, found)


@core.test("atom_length/2", iso=True, purity=MODED)
@core.test("string_length/2", purity=MODED)
def atom_length(machine: Machine, term: object, size: object) -> bool:
    return machine.unify(len(text(term)), size if is_unbound(size) else arguments.integer(size))


@core.test("char_code/2", iso=True, purity=MODED)
def char_code(machine: Machine, letter: object, code: object) -> bool:
    if not is_unbound(letter) and not (isinstance(atom := deref(letter), str) and len(atom) == 1):
        raise type_error("character", letter)
    if is_unbound(code):
        return machine.unify(code, ord(arguments.character(letter)))
    return machine.unify(letter, arguments.character(arguments.integer(code)))


@core.builtin("string_code/3", purity=MODED)
def string_code(machine: Machine, index: object, string: object, code: object) -> Outcome:
    whole = wording(string)
    if is_unbound(index):
        pairs = (struct("-", place, ord(letter)) for place, letter in enumerate(whole, 1))
        return one_of(machine, struct("-", index, code), pairs)
    place = arguments.natural(index)
    return 0 < place <= len(whole) and machine.unify(code, ord(whole[place - 1]))


def text_size(size: int) -> int:
    if size > MAX_TEXT:
        raise resource_error(f"a text may have at most {MAX_TEXT:,} characters (resource_error).")
    return size


def _join(pieces: list[str], separator: str = "") -> str:
    text_size(sum(map(len, pieces)) + len(separator) * len(pieces))
    return separator.join(pieces)


def _concat(make: _Making, machine: Machine, a: object, b: object, whole: object) -> Outcome:
    start = None if is_unbound(a) else atomic_text(a, "atomic")
    end = None if is_unbound(b) else atomic_text(b, "atomic")
    if start is not None and end is not None:
        return _is(machine, whole, _join([start, end]), make, "atomic")
    both = atomic_text(whole, "atomic")
    if start is not None:
        return both.startswith(start) and machine.unify(b, make(both[len(start) :]))
    if end is not None:
        return both.endswith(end) and machine.unify(a, make(both[: len(both) - len(end)]))
    splits = (struct("-", make(both[:at]), make(both[at:])) for at in range(len(both) + 1))
    return one_of(machine, struct("-", a, b), splits)


core.builtin("atom_concat/3", iso=True, purity=MODED)(partial(_concat, str))
core.builtin("string_concat/3", purity=MODED)(partial(_concat, String))


def _occurrences(whole: str, part: str) -> Iterator[tuple[int, int]]:
    start = -1
    while (start := whole.find(part, start + 1)) >= 0:
        yield start, start + len(part)


def _spans(
    total: int, before: int | None, size: int | None, after: int | None
) -> Iterator[tuple[int, int]]:
    """The start and the end of each piece that may fit what is known."""
    for start in range(total + 1) if before is None else [before]:
        known = start + size if size is not None else None if after is None else total - after
        ends = range(start, total + 1) if known is None else [known]
        yield from ((start, end) for end in ends if start <= end <= total)


def _sub_text(make: _Making, machine: Machine, term: object, *rest: object) -> Outcome:
    expected = "atom" if make is str else "string"
    whole, numbers, part = atomic_text(term, expected), rest[:3], rest[3]
    before, size, after = [None if is_unbound(n) else arguments.natural(n) for n in numbers]
    wanted = None if is_unbound(part) else atomic_text(part, expected)

    def attempt(span: tuple[int, int]) -> bool:
        start, end = span
        piece = whole[start:end]
        return (
            (machine.unify(part, make(piece)) if wanted is None else piece == wanted)
            and machine.unify(numbers[0], start)
            and machine.unify(numbers[1], end - start)
            and machine.unify(numbers[2], len(whole) - end)
        )

    size = size if wanted is None else len(wanted)
    if before is None and size is not None and after is not None:
        before = len(whole) - size - after
    if before is not None and size is not None:
        return 0 <= before <= len(whole) - size and attempt((before, before + size))
    if wanted is not None:
        return attempts(machine, attempt, _occurrences(whole, wanted))
    return attempts(machine, attempt, _spans(len(whole), before, size, after))


core.builtin("sub_atom/5", iso=True, purity=MODED)(partial(_sub_text, str))
core.builtin("sub_string/5")(partial(_sub_text, String))


@core.test("atomic_list_concat/3,2 concat_atom/3,2", purity=MODED)
def atomic_list_concat(machine: Machine, term: object, *rest: object) -> bool:
    separator, whole = atomic_text(rest[0], "text") if rest[1:] else "", rest[-1]
    pieces, end = arguments.partial_list(term)
    if not isinstance(end, (Cell, Nil)):
        raise type_error("list", end)
    if isinstance(end, Nil) and Cell not in map(type, pieces):
        joined = _join([atomic_text(piece, "text") for piece in pieces], separator)
        return machine.unify(whole, joined) or arguments.text_if_any(whole) == joined
    if rest[1:] and not separator:
        raise domain_error("non_empty_atom", separator)
    if is_unbound(whole) or not rest[1:]:
        raise instantiation_error()
    return machine.unify(term, make_list(atomic_text(whole, "atomic").split(separator)))


@lru_cache
def _cutter(separators: str, padding: str) -> re.Pattern[str]:
    """A separator that is padding too takes all the padding after it along."""
    more = f"[{re.escape(padding)}]*"
    marks = (re.escape(mark) + (more if mark in padding else "") for mark in separators)
    return re.compile("|".join(marks))


@_extra("split_string/4")
def split_string(machine: Machine, term: object, at: object, pad: object, out: object) -> bool:
    whole, separators, padding = map(wording, (term, at, pad))
    pieces = _cutter(separators, padding).split(whole.strip(padding)) if separators else [whole]
    strings = make_list([String(piece.strip(padding)) for piece in pieces])
    return machine.unify(arguments.list_or_variable(out), strings)


@_extra("$normalized/2")
def normalized(machine: Machine, term: object, out: object) -> bool:
    return machine.unify(out, " ".join(atomic_text(term, "atomic").split()))
