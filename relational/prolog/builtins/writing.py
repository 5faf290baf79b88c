"""Writing terms and characters."""

import re
from collections.abc import Callable
from typing import Any

from relational.kernel import NIL, Cell, Machine, Nil, Pair, Struct, cells, deref, make_list
from relational.prolog.builtins.streams import current_output, output_of
from relational.prolog.builtins.text import text_size
from relational.prolog.errors import domain_error, permission_error, type_error
from relational.prolog.runtime import arguments, listing, running
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.residuals import reachable
from relational.prolog.runtime.streams import Output
from relational.prolog.syntax.tokens import is_variable_start
from relational.prolog.syntax.writer import Writer, must_part
from relational.prolog.terms import NUMBERS, String, match, struct

_FLAGS = """quoted ignore_ops numbervars portray portrayed dotlists no_lists brace_terms cycles
    character_escapes character_escapes_unicode fullstop nl partial""".split()  # noqa: SIM905


def written(database: Database, term: object) -> str:
    term = deref(term)
    if isinstance(term, (str, String, *NUMBERS)):
        return arguments.atomic_text(term)
    return Writer(database.user.syntax.operators, quoted=False).text(term)


def quoted(database: Database, term: object) -> str:
    return Writer(database.user.syntax.operators).text(term)


def portrayed(database: Database, term: object) -> str:
    """As `quoted`, but the program's `portray/1` is offered each part first."""
    hook = _hook(database, "portray") if database.user.defined(("portray", 1)) else None
    return Writer(database.user.syntax.operators, portray=hook, unicode_escapes=True).text(term)


def _hook(database: Database, goal: object, *extra: object) -> Callable[[object], Any]:
    """A function that gives what the goal writes for a term, or None if it fails."""

    def portray(part: object) -> Any:
        if isinstance(part, Cell):
            return None
        machine = running.new_machine(database)
        text, call = machine.fresh(), machine.copy(struct("call", goal, part, *extra))
        capture = struct("with_output_to", struct("atom", text), call)
        return running.first(database.user, machine, capture, text)

    return portray


def canonical(database: Database, term: object, lists: str = "[]") -> str:
    writer = Writer(database.user.syntax.operators, ignore_ops=True, numbervars=False, braces=False)
    writer.names, writer.lists = listing.letters(term), lists
    return writer.text(term)


def _abridged(term: object, depth: int) -> object:
    """The term with `...` for all that is over `depth` deep. Each item of a list is a step down."""
    term = deref(term)
    if depth < 1 or not isinstance(term, (Pair, Struct)):
        return "..." if depth < 1 else term
    if isinstance(term, Struct):
        return Struct(term.name, [_abridged(arg, depth - 1) for arg in term.args])
    items: list[object] = []
    while isinstance(term, Pair) and (not items or depth > 1):
        depth -= 1
        items.append(_abridged(term.head, depth))
        term = deref(term.tail)
    return make_list(items, term if isinstance(term, Nil) else _abridged(term, depth - 1))


def _names(term: object) -> dict[Cell, str]:
    names: dict[Cell, str] = {}
    for item in arguments.items(term):
        if not (sides := match(item, "=", 2)):
            raise type_error("variable_assignment", item)
        name = arguments.atom(sides[0])
        if not (re.fullmatch(r"\w+", name) and is_variable_start(name[0])):
            raise domain_error("variable_name", name)
        if isinstance(sides[1], Cell):
            names.setdefault(sides[1], name)
    return names


def _writer(database: Database, options: object, given: dict[str, Any], on: set[str]) -> Writer:
    syntax = database.module(given.get("module", "user")).syntax
    spacing = given.get("spacing", "standard")
    arguments.choice(spacing, "spacing", ("standard", "next_argument"))
    writer = Writer(
        syntax.operators,
        quoted="quoted" in on,
        ignore_ops="ignore_ops" in on,
        numbervars="numbervars" in on or ("portray" in on and "numbervars" not in given),
        comma="," if spacing == "standard" else ", ",
        names=_names(given.get("variable_names", NIL)),
        lists="." if "dotlists" in on else "[|]" if "no_lists" in on else "[]",
        unicode_escapes="character_escapes_unicode" in on | (given.keys() ^ _FLAGS),
        escapes="character_escapes" in on | (given.keys() ^ _FLAGS),
        string_quote="`" if given.get("back_quotes") == "string" else '"',
    )
    if "portray_goal" in given:
        writer.portray = _hook(database, given["portray_goal"], options)
    elif on & {"portray", "portrayed"} and database.user.defined(("portray", 1)):
        writer.portray = _hook(database, "portray")
    return writer


def with_options(
    database: Database, machine: Machine, term: object, options: object, before: str = "\n"
) -> str:
    """What `write_term/2` writes. `before` is the character that it will follow."""
    given = arguments.options(options, _FLAGS)
    on = {name for name in _FLAGS if arguments.boolean(given.get(name, "false"))}
    writer = _writer(database, options, given, on)
    priority = arguments.integer(given.get("priority", 1200))
    if not 0 <= priority <= 1200:
        raise domain_error("operator_priority", priority)
    attributes = given.get("attributes", "ignore")
    if (
        arguments.choice(attributes, "supported_attributes", ("ignore", "dots", "portray"))
        == "dots"
    ):
        waiting = (cell for cell in cells(term) if reachable(machine, cell))
        writer.names = {**writer.names, **{cell: f"{writer.text(cell)}{{...}}" for cell in waiting}}
    if (depth := arguments.integer(given.get("max_depth", 0))) > 0:
        term = _abridged(term, depth)
    text = writer.text(term, priority)
    if "partial" in on and text and must_part(before, text):
        text = f" {text}"
    if "fullstop" in on:
        text += " ." if text and must_part(text, ".") else "."
    return text + ("\n" if "nl" in on else " " if "fullstop" in on else "")


def _spaces(database: Database, term: object) -> str:
    if not isinstance(count := database.evaluate(term), int):
        raise type_error("integer_expression", term)
    return " " * text_size(count)


def _character(database: Database, term: object) -> str:
    return arguments.character(term, "character")


def _target(database: Database, machine: Machine, stream: tuple[object, ...]) -> Output:
    return output_of(database, machine, *stream) if stream else current_output(database, machine)


def _writes(name: str, arity: int, show: Callable[..., str], iso: bool = False) -> None:
    """Define a predicate that writes what `show` gives, and one that takes a stream first."""

    def write(database: Database, machine: Machine, *args: object) -> bool:
        split = len(args) - arity
        _target(database, machine, args[:split]).write(show(database, *args[split:]))
        return True

    core.test(f"{name}/{arity},{arity + 1}", stateful=True, iso=iso)(write)


def _clause(database: Database, term: object) -> str:
    return listing.clause_text(term, database.syntax.operators)


_writes("write", 1, written, iso=True)
_writes("writeln", 1, lambda database, term: written(database, term) + "\n")
_writes("print", 1, portrayed)
_writes("writeq", 1, quoted, iso=True)
_writes("write_canonical", 1, canonical, iso=True)
_writes("display", 1, lambda database, term: canonical(database, term, "'[|]'"))
_writes("portray_clause", 1, _clause)
_writes("nl", 0, lambda database: "\n", iso=True)
_writes("tab", 1, _spaces)
_writes("put_char", 1, _character, iso=True)
_writes("put_code", 1, _character, iso=True)
_writes("put", 1, _character)


@core.test("write_term/2,3", stateful=True, iso=True)
def write_term(database: Database, machine: Machine, *args: object) -> bool:
    stream = _target(database, machine, args[:-2])
    stream.write(with_options(database, machine, args[-2], args[-1], stream.last))
    return True


@core.test("put_byte/1,2", stateful=True, iso=True)
def put_byte(database: Database, machine: Machine, *args: object) -> bool:
    stream, byte = _target(database, machine, args[:-1]), deref(args[-1])
    if not (isinstance(byte, int) and 0 <= byte < 256):
        raise type_error("byte", byte)
    # The standard streams take text, of which only ASCII is the same as its bytes.
    if stream.encoding != "octet" and (stream.file_name or byte > 127):
        raise permission_error("output", "text_stream", stream)
    stream.write(chr(byte))
    return True
