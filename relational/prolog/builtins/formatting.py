"""`format/2` and its directives."""

import re
import sys
from collections.abc import Iterator
from fractions import Fraction
from math import floor, isfinite
from string import ascii_lowercase, digits
from typing import cast

from relational.kernel import NIL, Compound, Machine, deref
from relational.prolog.builtins import writing
from relational.prolog.builtins.streams import Capture, current_output, sink_of
from relational.prolog.builtins.text import text_size
from relational.prolog.errors import (
    PrologError,
    domain_error,
    error,
    existence_error,
    type_error,
)
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.streams import Output, column_after
from relational.prolog.syntax import writer
from relational.prolog.terms import NUMBERS, struct

_DIRECTIVE = re.compile(r"([^~]+)|~(\d+|\*|`.)?(:?)(.?)", re.DOTALL)
_TERMS = {"w": writing.written, "p": writing.portrayed, "q": writing.quoted, "k": writing.canonical}
# The directives that only show their argument.
_VALUES = frozenset("wpqkasdDIrRefg")


def _complaint(message: str) -> PrologError:
    return error(struct("format", message))


def _misfit(letter: str, term: object) -> PrologError:
    return error(struct("format_argument_type", letter, term))


class _Line:
    """Text that is held back from the last column stop, since fill may yet go into it."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self.stop = 0
        self._start = output.column
        self._pieces: list[str] = []
        self.add = self._pieces.append
        # The places among the pieces where fill goes, each with its character.
        self._fills: list[tuple[int, str]] = []

    @property
    def column(self) -> int:
        """In SWI-Prolog's `format`, a tab leads to column 7, 15 and so on."""
        first, *others = "".join(self._pieces).split("\t")
        column = column_after(first, self._start)
        for text in others:
            column = column_after(text, (column + 1) | 7)
        return column

    def fill(self, letter: str) -> None:
        self._fills.append((len(self._pieces), letter))
        self.add("")

    def pad_to(self, column: int) -> None:
        if not self._fills:
            self.fill(" ")
        share, extra = divmod(max(column - self.column, 0), len(self._fills))
        # SWI-Prolog deals what is left over from the middle outwards.
        wider = {len(self._fills) // 2 + (step if step % 2 else -step) for step in range(extra)}
        for rank, (place, letter) in enumerate(self._fills):
            self._pieces[place] = letter * (share + (rank in wider))
        self.flush()
        # Text that ran past the stop shifts the rest of the line along.
        self.stop = self._start = column

    def flush(self) -> None:
        self.output.write("".join(self._pieces))
        self._pieces.clear()
        self._fills.clear()


@core.test("format/2,1", transparent=True)
def format_(module: Module, machine: Machine, template: object, args: object = NIL) -> bool:
    return _format(module, machine, current_output(module.database, machine), template, args)


@core.test("format/3", transparent=True)
def format_to(module: Module, machine: Machine, sink: object, *rest: object) -> bool:
    output = sink_of(module.database, machine, sink)
    is_new = isinstance(deref(sink), Compound)
    return _format(module, machine, output, *rest) and (
        not is_new or cast(Capture, output).deliver(machine)
    )


def _format(
    module: Module, machine: Machine, output: Output, template: object, args: object
) -> bool:
    try:
        items = arguments.items(args)
    except PrologError:
        items = [deref(args)]
    if (text := arguments.text_if_any(template)) is None or isinstance(deref(template), NUMBERS):
        raise type_error("text", template)
    rest, line = iter(items), _Line(output)
    try:
        for plain, size, _, letter in _DIRECTIVE.findall(text):
            if plain:
                line.add(plain)
            elif letter in _VALUES:
                places = _size(size, rest) if size else None
                line.add(_shown(module.database, letter, places, _take(rest)))
            elif letter != "@":
                _obey(module.database, machine, line, letter or size[-1:], _size(size, rest), rest)
            elif (written := _output_of(module, machine, _take(rest))) is None:
                return False
            else:
                line.add(written)
        if next(rest, None) is not None:
            raise _complaint("too many arguments")
    finally:
        line.flush()
    return True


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
            line.add("\n" if line.column else "")
        case "t":
            line.fill(" " if size is None else arguments.character(size))
        case "|":
            line.pad_to(line.column if size is None else size)
        case "+":
            line.pad_to(line.stop + (8 if size is None else size))
        case "i":
            _take(rest)
        case "c":
            if not isinstance(code := _take(rest), int) or code < 0:
                raise _misfit("c", code)
            line.add(arguments.character(code) * times)
        case "W":
            line.add(writing.with_options(database, machine, _take(rest), _take(rest)))
        case _:
            raise existence_error("format_character", letter or "\0")


def _output_of(module: Module, machine: Machine, goal: object) -> str | None:
    text = machine.fresh()
    capture = struct("with_output_to", struct("atom", text), goal)
    found = running.first(module, machine, capture, text)
    return None if found is None else arguments.atom(found)


def _shown(database: Database, letter: str, size: int | None, term: object) -> str:
    if letter in _TERMS:
        return _TERMS[letter](database, term)
    if letter == "d" and not size and type(term) is int:
        return writer.number(term)
    if letter in "as":
        try:
            return arguments.atomic_text(term) if letter == "a" else arguments.wording(term)[:size]
        except PrologError:
            raise _misfit(letter, term) from None
    number = database.evaluate(term)
    places = 6 if size is None else size
    if letter == "f" and (not isinstance(number, float) or not isfinite(number)):
        if isinstance(number, float):
            return str(number)
        scaled = floor(abs(number) * 10**places + Fraction(1, 2))
        return ("-" if number < 0 else "") + _fixed(scaled, places, "")
    if letter == "e" and isinstance(number, int) and abs(number) > sys.float_info.max:
        return f"{writer.decimal(number):.{places}e}"
    if letter in "efg":
        return f"{float(number):.{places}{letter}}"
    if not isinstance(number, int):
        raise _misfit(letter, term)
    if letter in "dD":
        return _fixed(number, size or 0, "," if letter == "D" else "")
    if letter == "I":
        return re.sub(rf"(?<=\d)(?=(?:\d{{{size or 3}}})+$)", "_", writer.number(number))
    if not 2 <= (size := 8 if size is None else size) <= 36:
        raise domain_error("radix", size)
    spelled = _in_base(number, size)
    return spelled.upper() if letter == "R" else spelled


def _fixed(scaled: int, places: int, grouping: str) -> str:
    """An integer, with a point before its last `places` digits."""
    whole, fraction = divmod(abs(scaled), 10**places)
    decimals = f".{writer.number(fraction).zfill(places)}" if places else ""
    return f"{'-' if scaled < 0 else ''}{writer.decimal(whole):{grouping}f}{decimals}"


def _in_base(number: int, base: int) -> str:
    rest = abs(number)
    spelled: list[str] = []
    while rest or not spelled:
        rest, digit = divmod(rest, base)
        spelled.append((digits + ascii_lowercase)[digit])
    return ("-" if number < 0 else "") + "".join(reversed(spelled))
