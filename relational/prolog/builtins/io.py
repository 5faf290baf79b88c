"""Writing to the standard streams or to text, and reading standard input."""

from collections.abc import Callable
from functools import partial
from typing import Any

from relational.kernel import NIL, Cell, Machine, Nil, Pair, Struct, deref, make_list
from relational.prolog.builtins.text import parse, text_size
from relational.prolog.errors import domain_error, existence_error, instantiation_error
from relational.prolog.runtime import arguments, listing, running
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.streams import Output
from relational.prolog.syntax.reader import TEXT_FORMS
from relational.prolog.syntax.writer import Writer
from relational.prolog.terms import String, match, parts, struct


def output(database: Database, stream: object) -> Output:
    stream = deref(stream)
    if isinstance(stream, Output):
        return stream
    if stream == "current_output":
        return database.streams.current
    name = "user_output" if stream == "user" else arguments.atom(stream)
    if name not in database.streams.outputs:
        raise existence_error("stream", stream)
    return database.streams.outputs[name]


def written(database: Database, term: object) -> str:
    return Writer(database.syntax.operators, quoted=False).text(term)


def quoted(database: Database, term: object) -> str:
    return Writer(database.syntax.operators).text(term)


def portrayed(database: Database, term: object) -> str:
    """As `quoted`, but the program's `portray/1` is offered each part first."""

    def portray(part: object) -> Any:
        if isinstance(part, Cell):
            return None
        machine = running.new_machine(database)
        text, goal = machine.fresh(), struct("portray", machine.copy(part))
        capture = struct("with_output_to", struct("atom", text), goal)
        return running.first(database.user, machine, capture, text)

    hook = portray if database.user.defined(("portray", 1)) else None
    return Writer(database.syntax.operators, portray=hook).text(term)


def canonical(database: Database, term: object) -> str:
    names = listing.letters(term)
    return Writer(database.syntax.operators, ignore_ops=True, numbervars=False, names=names).text(
        term
    )


def _abridged(term: object, depth: int) -> object:
    """The term with `...` for all that is over `depth` deep. Each item of a list is a step down."""
    term = deref(term)
    if depth < 1 or not isinstance(term, (Pair, Struct)):
        return "..." if depth < 1 else term
    if isinstance(term, Struct):
        return Struct(term.name, [_abridged(it, depth - 1) for it in term.args])
    items: list[object] = []
    while isinstance(term, Pair) and (not items or depth > 1):
        depth -= 1
        items.append(_abridged(term.head, depth))
        term = deref(term.tail)
    return make_list(items, term if isinstance(term, Nil) else _abridged(term, depth - 1))


def with_options(database: Database, term: object, options: object) -> str:
    given = {name: deref(args[0]) for name, args in map(parts, arguments.items(options)) if args}
    if depth := arguments.natural(given.get("max_depth", 0)):
        term = _abridged(term, depth)
    pairs = (match(it, "=", 2) for it in arguments.items(given.get("variable_names", NIL)))
    return Writer(
        database.syntax.operators,
        quoted=given.get("quoted") == "true",
        ignore_ops=given.get("ignore_ops") == "true",
        numbervars=given.get("numbervars") == "true",
        comma=", " if given.get("spacing") == "next_argument" else ",",
        names={it[1]: arguments.atom(it[0]) for it in pairs if it and isinstance(it[1], Cell)},
    ).text(term, arguments.integer(given.get("priority", 1200))) + "".join(
        end for option, end in (("fullstop", "."), ("nl", "\n")) if given.get(option) == "true"
    )


def _spaces(database: Database, term: object) -> str:
    return " " * text_size(arguments.integer(database.evaluate(term)))


def _writes(name: str, arity: int, show: Callable[..., str], iso: bool = False) -> None:
    """Define a predicate that writes what `show` gives, and one that takes a stream first."""

    def write(database: Database, machine: Machine, *args: object) -> bool:
        stream = output(database, args[0]) if len(args) > arity else database.streams.current
        stream.write(show(database, *args[len(args) - arity :]))
        return True

    core.test(f"{name}/{arity},{arity + 1}", stateful=True, iso=iso)(write)


_writes("write", 1, written, iso=True)
_writes("writeln", 1, lambda database, term: written(database, term) + "\n")
_writes("print", 1, portrayed)
_writes("writeq", 1, quoted, iso=True)
_writes("write_canonical", 1, canonical, iso=True)
_writes("display", 1, canonical)
_writes("write_term", 2, with_options, iso=True)
_writes("nl", 0, lambda database: "\n", iso=True)
_writes("tab", 1, _spaces)
_writes(
    "portray_clause", 1, lambda database, it: listing.clause_text(it, database.syntax.operators)
)
for _name in ("put_char", "put_code", "put"):
    _writes(_name, 1, lambda database, term: arguments.character(term), iso=_name != "put")


@core.test("flush_output/0,1", stateful=True, iso=True)
@core.test("ttyflush/0", stateful=True)
def flush_output(database: Database, machine: Machine, stream: object = "current_output") -> bool:
    output(database, stream).flush()
    return True


@core.test("current_output/1", stateful=True, iso=True)
def current_output(database: Database, machine: Machine, stream: object) -> bool:
    return machine.unify(stream, database.streams.current)


@core.test("set_output/1", stateful=True, iso=True)
def set_output(database: Database, machine: Machine, stream: object) -> bool:
    database.streams.current = output(database, stream)
    return True


class Capture(Output):
    """An output that keeps its text, for a sink such as `atom(A)` or `codes(Codes, Tail)`."""

    def __init__(self, sink: object) -> None:
        self.pieces: list[str] = []
        super().__init__(self.pieces.append)
        self.form, self.args = parts(sink)
        if self.form not in TEXT_FORMS or not 0 < len(self.args) <= 2:
            raise (
                instantiation_error()
                if isinstance(self.form, Cell)
                else domain_error("output_sink", sink)
            )

    def deliver(self, machine: Machine) -> bool:
        made = TEXT_FORMS[self.form]("".join(self.pieces))
        if self.args[1:]:
            made = make_list(arguments.items(made), self.args[1])
        return machine.unify(self.args[0], made)


core.test("$capture/2")(lambda machine, sink, stream: machine.unify(stream, Capture(sink)))
core.test("$deliver/1")(lambda machine, stream: Capture.deliver(deref(stream), machine))  # type: ignore[arg-type]


def _reads(name: str, arity: int, read: Callable[..., bool], iso: bool = False) -> None:
    """Define a predicate that reads standard input, and one that names that stream first."""

    def take(database: Database, machine: Machine, *args: object) -> bool:
        if len(args) > arity and deref(args[0]) not in ("user_input", "current_input", "user"):
            raise existence_error("stream", args[0])
        return read(database, machine, *args[len(args) - arity :])

    core.test(f"{name}/{arity},{arity + 1}", stateful=True, iso=iso)(take)


def _read_term(database: Database, machine: Machine, term: object, options: object = NIL) -> bool:
    wanted = (match(option, "variable_names", 1) for option in arguments.items(options))
    names = next(filter(None, wanted), [None])[0]
    return parse(database, machine, database.streams.sentence(), term, names)


def _character(is_code: bool, takes: bool, database: Database, machine: Machine, out: Any) -> bool:
    letter = database.streams.take() if takes else database.streams.peek()
    if is_code:
        return machine.unify(out, ord(letter) if letter else -1)
    return machine.unify(out, letter or "end_of_file")


def _line(make: Callable[[str], object], end: object, database: Database, *rest: Any) -> bool:
    (line, newline), (machine, out) = database.streams.until("\n"), rest
    return bool(machine.unify(out, make(line.rstrip("\r")) if line or newline else end))


def _string(database: Database, machine: Machine, ends: object, pad: object, *out: object) -> bool:
    text, end = database.streams.until(arguments.text(ends))
    found = ord(end) if end else -1, String(text.strip(arguments.text(pad)))
    return all(map(machine.unify, out, found))


_reads("read", 1, _read_term, iso=True)
_reads("read_term", 2, _read_term, iso=True)
_reads("get_char", 1, partial(_character, False, True), iso=True)
_reads("peek_char", 1, partial(_character, False, False), iso=True)
_reads("get_code", 1, partial(_character, True, True), iso=True)
_reads("get0", 1, partial(_character, True, True))
_reads("peek_code", 1, partial(_character, True, False), iso=True)
_reads("read_string", 4, _string)
_reads("at_end_of_stream", 0, lambda database, machine: not database.streams.peek())
_reads("read_line_to_string", 1, partial(_line, String, "end_of_file"))
_reads("read_line_to_codes", 1, partial(_line, TEXT_FORMS["codes"], "end_of_file"))
core.test("current_input/1", iso=True)(lambda machine, stream: machine.unify(stream, "user_input"))
