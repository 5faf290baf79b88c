"""Reading characters, lines and terms, from a stream or from a text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from relational.kernel import NIL, Machine, cells, deref, make_list
from relational.prolog.builtins.streams import current_input, input_of, position_of
from relational.prolog.errors import PrologError, domain_error, permission_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.streams import Input, column_after
from relational.prolog.syntax.positions import DetailedReader
from relational.prolog.syntax.reader import TEXT_FORMS, Reader
from relational.prolog.syntax.tokens import tokens
from relational.prolog.terms import String, match, parts, struct

_CODES = TEXT_FORMS["codes"]
# The options of `read_term/2` that are more than a `Reader` keeps track of.
_DETAILS = {"subterm_positions", "comments", "var_prefix", "dotlists"}
_FLAGS = ("var_prefix", "dotlists", "cycles", "character_escapes", "backquoted_string")


def _reads(name: str, arity: int, iso: bool = False) -> Callable[[Callable[..., bool]], None]:
    """Define a predicate that reads the current input, and one that takes a stream first."""

    def define(read: Callable[..., bool]) -> None:
        def call(database: Database, machine: Machine, *args: object) -> bool:
            if len(args) == arity:
                stream = current_input(database, machine)
            else:
                stream, args = input_of(database, machine, args[0]), args[1:]
            if stream.is_past_end and stream.eof_action == "error" and name != "at_end_of_stream":
                raise permission_error("input", "past_end_of_stream", stream)
            return read(database, machine, stream, *args)

        core.test(f"{name}/{arity},{arity + 1}", stateful=True, iso=iso)(call)

    return define


def _unit(form: str, takes: bool, _: Database, machine: Machine, stream: Input, out: Any) -> bool:
    """Read a `char`, a `code` or a `byte`."""
    if form == "byte" and not stream.is_binary and stream.can_seek and stream.encoding != "octet":
        raise permission_error("input", "text_stream", stream)
    if not arguments.is_unbound(out) and deref(out) not in (-1, "end_of_file"):
        if form == "byte" and deref(out) not in range(256):
            raise type_error("in_byte", out)
        arguments.character(out, "character")
    letter = stream.take() if takes else stream.peek()
    if form == "char":
        return machine.unify(out, letter or "end_of_file")
    return machine.unify(out, ord(letter) if letter else -1)


for _form in ("char", "code", "byte"):
    _reads(f"get_{_form}", 1, iso=True)(partial(_unit, _form, True))
    _reads(f"peek_{_form}", 1, iso=True)(partial(_unit, _form, False))
_reads("get0", 1)(partial(_unit, "code", True))
_reads("at_end_of_stream", 0, iso=True)(lambda database, machine, stream: not stream.peek())


@_reads("read_line_to_string", 1)
def read_line_to_string(database: Database, machine: Machine, stream: Input, out: object) -> bool:
    line, newline = stream.until("\n")
    line = line.strip("\r")
    return machine.unify(out, String(line) if line or newline else "end_of_file")


@_reads("read_line_to_codes", 1)
def read_line_to_codes(database: Database, machine: Machine, stream: Input, out: object) -> bool:
    line, newline = stream.until("\n")
    if newline:
        return machine.unify(out, _CODES(line.removesuffix("\r")))
    return machine.unify(out, _CODES(line) if line else "end_of_file")


@core.test("read_line_to_codes/3", stateful=True)
def read_open_line(database: Database, machine: Machine, term: object, *out: object) -> bool:
    """The line keeps its newline, and its tail is left open unless it is the last."""
    line, newline = input_of(database, machine, term).until("\n")
    codes = make_list(list(map(ord, line + newline)), out[1])
    return machine.unify(out[0], codes) and bool(newline or machine.unify(out[1], NIL))


@core.test("read_string/5", stateful=True)
def read_until(database: Database, machine: Machine, term: object, *rest: object) -> bool:
    stream, (ends, pad, *out) = input_of(database, machine, term), rest
    padding = arguments.wording(pad)
    while stream.peek() and stream.peek() in padding:
        stream.take()
    text, end = stream.until(arguments.wording(ends))
    return all(map(machine.unify, out, (ord(end) if end else -1, String(text.rstrip(padding)))))


@core.test("read_string/3", stateful=True)
def read_string(database: Database, machine: Machine, term: object, size: Any, out: Any) -> bool:
    stream = input_of(database, machine, term)
    if not arguments.is_unbound(size):
        return machine.unify(out, String(stream.take(arguments.natural(size))))
    text = stream.rest()
    return machine.unify(size, len(text)) and machine.unify(out, String(text))


@core.test("peek_string/3", stateful=True)
def peek_string(database: Database, machine: Machine, term: object, size: Any, out: Any) -> bool:
    stream = input_of(database, machine, term)
    return machine.unify(out, String(stream.peek(arguments.natural(size))))


def _read_term(
    database: Database, machine: Machine, stream: Input, term: object, options: object = NIL
) -> bool:
    given = arguments.options(options, _FLAGS)
    # Counting the bytes so far takes time, so it is done only for these.
    start = position_of(stream) if given.keys() & {"term_position", "comments"} else None
    offset, line, text = stream.position, stream.line, stream.sentence()
    reader = _reader(database, machine, text, given, stream.file_name or "input")
    reader.start_at_line(line)
    if isinstance(reader, DetailedReader):
        reader.offset, reader.place_of = offset, partial(_place, start, text)
    stream.is_past_end = not reader.has_more()
    if "term_position" in given:
        first = _place(start, text, next(tokens(text)).start)
        if not machine.unify(given["term_position"], first):
            return False
    try:
        return _parse(database, machine, reader, reader.read, term, given)
    except PrologError as problem:
        if given.get("syntax_errors") != "dec10" or not _is_syntax_error(problem):
            raise
        database.warn(f"warning: {problem}")
        return _read_term(database, machine, stream, term, options)


_reads("read", 1, iso=True)(_read_term)
_reads("read_term", 2, iso=True)(_read_term)


def _place(start: object, text: str, offset: int) -> object:
    """The position in a stream of a place in a text, which was read from the position `start`."""
    if start is None:
        return "-"
    (chars, line, column, size), passed = parts(start)[1], text[:offset]
    counts = chars + offset, line + passed.count("\n"), column_after(passed, column)
    return struct("$stream_position", *counts, size + len(passed.encode(errors="replace")))


def _is_syntax_error(problem: PrologError) -> bool:
    return bool(match((match(problem.ball, "error", 2) or [None])[0], "syntax_error", 1))


def _reader(database: Database, machine: Machine, text: str, given: Any, source: str) -> Reader:
    syntax = database.module(given["module"]).syntax if "module" in given else database.syntax
    is_string = arguments.boolean(given.get("backquoted_string", "false"))
    double = given.get("double_quotes", syntax.double_quotes)
    back = given.get("back_quotes", "string" if is_string else syntax.back_quotes)
    syntax = replace(
        syntax,
        double_quotes=arguments.choice(double, "double_quotes", TEXT_FORMS),
        back_quotes=arguments.choice(back, "back_quotes", TEXT_FORMS),
    )
    if not arguments.boolean(given.get("character_escapes", "true")):
        raise domain_error("supported_option", struct("character_escapes", "false"))
    if _DETAILS.isdisjoint(given):
        return Reader(text, syntax, machine.fresh, source)
    flags = (arguments.boolean(given.get(name, "false")) for name in ("var_prefix", "dotlists"))
    return DetailedReader(text, syntax, machine.fresh, source, *flags)


def _parse(
    database: Database,
    machine: Machine,
    reader: Reader,
    take: Callable[[], object],
    term: object,
    given: dict[str, Any],
) -> bool:
    """True if `term` is what `take` gets from the reader."""
    handling = given.get("syntax_errors", "error")
    arguments.choice(handling, "syntax_errors", ("error", "fail", "quiet", "dec10"))
    try:
        read = take() if reader.has_more() else "end_of_file"
    except PrologError as problem:
        if handling == "fail":
            database.warn(f"warning: {problem}")
        elif handling != "quiet":
            raise
        return False
    found = {
        "variable_names": make_list([struct("=", *pair) for pair in reader.variables.items()]),
        "variables": make_list(cells(read)),
        "singletons": make_list([struct("=", n, reader.variables[n]) for n in reader.singletons()]),
    }
    if isinstance(reader, DetailedReader):
        found |= reader.details()
    if arguments.boolean(given.get("cycles", "false")) and (sides := match(read, "@", 2)):
        equations = [match(each, "=", 2) for each in arguments.items(sides[1])]
        read = sides[0] if all(each and machine.unify(*each) for each in equations) else read
    wanted = (machine.unify(given[name], found[name]) for name in found if name in given)
    return machine.unify(term, read) and all(wanted)


@core.test("read_term_from_atom/3", stateful=True)
def read_text(database: Database, machine: Machine, text: object, term: Any, options: Any) -> bool:
    given = arguments.options(options, _FLAGS)
    reader = _reader(database, machine, arguments.wording(text), given, "text")
    return _parse(database, machine, reader, reader.first, term, given)


@core.test("atom_to_term/3", stateful=True)
def atom_to_term(database: Database, machine: Machine, text: object, term: Any, names: Any) -> bool:
    given = {"variable_names": arguments.list_or_variable(names)}
    reader = Reader(arguments.text(text), database.syntax, machine.fresh, "text")
    return _parse(database, machine, reader, reader.first, term, given)
