"""`format/2` and its directives."""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import floor, isfinite
from string import ascii_lowercase, digits

from relational.kernel import NIL, Compound, Machine, Nil, deref, spine
from relational.prolog.builtins import io
from relational.prolog.builtins.text import text_size
from relational.prolog.errors import PrologError, error, existence_error, instantiation_error
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.streams import Output, column_after
from relational.prolog.syntax import writer
from relational.prolog.terms import struct

_DIRECTIVE = re.compile(r"([^~]+)|~(\d+|\*|`.)?(:?)(.?)", re.DOTALL)
_TERMS = {"w": io.written, "p": io.portrayed, "q": io.quoted, "k": io.canonical}


def _complaint(message: str) -> PrologError:
    return error(struct("format", message))


class _Line:
    """Text that is held back from the last column stop, since fill may yet go into it."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self.stop = 0
        self.column = output.column
        self.pieces = [""]
        # The character that fills the gap before each piece but the first.
        self.fills: list[str] = []

    def add(self, text: str) -> None:
        self.pieces[-1] += text
        self.column = column_after(text, self.column)
        if "\n" in text:
            self.flush()

    def fill(self, letter: str) -> None:
        self.fills.append(letter)
        self.pieces.append("")

    def pad_to(self, column: int) -> None:
        if not self.fills:
            self.fill(" ")
        share, extra = divmod(max(column - self.column, 0), len(self.fills))
        for place, letter in enumerate(self.fills, 1):
            width = share + (place > len(self.fills) - extra)
            self.pieces[place] = letter * width + self.pieces[place]
        self.flush()
        # Text that ran past the stop shifts the rest of the line along.
        self.stop = self.column = column

    def flush(self) -> None:
        self.output.write("".join(self.pieces))
        self.pieces, self.fills = [""], []


@core.test("format/2,1", stateful=True)
def format_(database: Database, machine: Machine, template: object, args: object = NIL) -> bool:
    return format_to(database, machine, "current_output", template, args)


@core.test("format/3", stateful=True)
def format_to(
    database: Database, machine: Machine, sink: object, template: object, args: object
) -> bool:
    capture = io.Capture(sink) if isinstance(deref(sink), Compound) else None
    items, end = spine(args)
    rest = iter(items if isinstance(end, Nil) else [deref(args)])
    line = _Line(capture or io.output(database, sink))
    try:
        for plain, size, _, letter in _DIRECTIVE.findall(arguments.text(template)):
            if plain:
                line.add(plain)
            else:
                _obey(database, machine, line, letter, _size(size, rest), rest)
        if next(rest, None) is not None:
            raise _complaint("too many arguments")
    finally:
        line.flush()
    return capture is None or capture.deliver(machine)


def _take(rest: Iterator[object]) -> object:
    if (term := next(rest, None)) is None:
        raise _complaint("not enough arguments")
    return term


def _size(text: str, rest: Iterator[object]) -> int | None:
    if text != "*":
        return None if not text else ord(text[1]) if text[0] == "`" else text_size(int(text[:20]))
    if not isinstance(size := _take(rest), int) or size < 0:
        raise _complaint("no or negative integer for `*' argument")
    return text_size(size)


def _obey(
    database: Database,
    machine: Machine,
    line: _Line,
    letter: str,
    size: int | None,
    rest: Iterator[object],
) -> None:
    times = 1 if size is None else size
    match letter:
        case "~":
            line.add("~")
        case "n":
            line.add("\n" * times)
        case "N":
            line.add("\n" * bool(line.column))
        case "t":
            line.fill(" " if size is None else arguments.character(size))
        case "|":
            line.pad_to(line.column if size is None else size)
        case "+":
            line.pad_to(line.stop + (8 if size is None else size))
        case "i":
            _take(rest)
        case "c":
            line.add(arguments.character(_take(rest)) * times)
        case "W":
            line.add(io.with_options(database, _take(rest), _take(rest)))
        case "@":
            line.add(_output_of(database, machine, _take(rest)))
        case _ if letter and letter in "wpqkasdDIrRefg":
            line.add(_shown(database, letter, size, _take(rest)))
        case _:
            raise existence_error("format_character", letter)


def _output_of(database: Database, machine: Machine, goal: object) -> str:
    text = machine.fresh()
    capture = struct("with_output_to", struct("atom", text), struct("ignore", goal))
    return arguments.atom(running.first(database.user, machine, capture, text))


def _shown(database: Database, letter: str, size: int | None, term: object) -> str:
    if letter in _TERMS:
        return _TERMS[letter](database, term)
    if arguments.is_unbound(term):
        raise instantiation_error()
    wrong = error(struct("format_argument_type", letter, term))
    if letter in "as":
        try:
            return arguments.atomic_text(term) if letter == "a" else arguments.text(term)
        except PrologError:
            raise wrong from None
    number = database.evaluate(term)
    places = 6 if size is None else size
    if letter == "f" and (not isinstance(number, float) or not isfinite(number)):
        if isinstance(number, float):
            return str(number)
        scaled = floor(abs(number) * 10**places + Fraction(1, 2))
        return _fixed(scaled if number >= 0 else -scaled, places, "")
    if letter in "efg":
        return f"{float(number):.{places}{letter}}"
    if not isinstance(number, int):
        raise wrong
    if letter in "dD":
        return _fixed(number, size or 0, "," * (letter == "D"))
    if letter == "I":
        return _fixed(number, 0, ",").replace(",", "_")
    if size is None or not 2 <= size <= 36:
        raise _complaint("r,R requires radix specifier")
    spelled = _in_base(number, size)
    return spelled.upper() if letter == "R" else spelled


def _fixed(scaled: int, places: int, grouping: str) -> str:
    """An integer, with a point before its last `places` digits."""
    whole, fraction = divmod(abs(scaled), 10**places)
    decimals = f".{writer.number(fraction).zfill(places)}" if places else ""
    return f"{'-' * (scaled < 0)}{writer.decimal(whole):{grouping}f}{decimals}"


def _in_base(number: int, base: int) -> str:
    rest = abs(number)
    spelled: list[str] = []
    while rest or not spelled:
        rest, digit = divmod(rest, base)
        spelled.append((digits + ascii_lowercase)[digit])
    return "-" * (number < 0) + "".join(reversed(spelled))
