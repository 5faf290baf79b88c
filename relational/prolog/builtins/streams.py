"""Opening, closing and choosing streams, and asking about them."""

import io
import os
import weakref
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from relational.decoding import NOT_TEXT, decoded
from relational.kernel import Cell, Machine, Nil, Outcome, deref, make_list
from relational.prolog.builtins.text import MAX_TEXT, text_size
from relational.prolog.errors import (
    PrologError,
    domain_error,
    error,
    existence_error,
    instantiation_error,
    permission_error,
    type_error,
)
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import core, one_of
from relational.prolog.runtime.state import state_of
from relational.prolog.runtime.streams import Input, Output, Stream
from relational.prolog.syntax.reader import TEXT_FORMS
from relational.prolog.terms import String, match, operands, parts, struct

# Python's name for each of Prolog's encodings.
ENCODINGS = {
    **dict.fromkeys(("utf8", "text", "UTF-8", "utf-8"), "utf-8"),
    **dict.fromkeys(("octet", "iso_latin_1"), "latin-1"),
    **dict.fromkeys(("utf16le", "unicode_le"), "utf-16-le"),
    **dict.fromkeys(("utf16be", "unicode_be"), "utf-16-be"),
    "ascii": "ascii",
}
_EOF_ACTIONS = ("eof_code", "error", "reset")
# Settings that change nothing that a program can see.
_HINTS = ("buffer", "buffer_size", "close_on_abort", "close_on_exec", "record_position", "tty")


def current_input(database: Database, machine: Machine) -> Input:
    stream = state_of(machine).input or database.streams.input
    return database.streams.user_input if stream.is_closed else stream


def current_output(database: Database, machine: Machine) -> Output:
    stream = state_of(machine).output or database.streams.output
    return database.streams.user_output if stream.is_closed else stream


def stream_of(database: Database, machine: Machine, term: object) -> Stream:
    """The stream that a term is, or is the alias of."""
    term = deref(term)
    if isinstance(term, Stream) and not term.is_closed:
        return term
    if term in ("current_input", "current_output"):
        return (current_input if term == "current_input" else current_output)(database, machine)
    if isinstance(term, str) and term in database.streams.aliases:
        return database.streams.aliases[term]
    if isinstance(term, (str, Nil, Stream)):
        raise existence_error("stream", term)
    raise instantiation_error() if isinstance(term, Cell) else domain_error("stream_or_alias", term)


def input_of(database: Database, machine: Machine, term: object) -> Input:
    stream = stream_of(database, machine, "user_input" if deref(term) == "user" else term)
    if not isinstance(stream, Input):
        raise permission_error("input", "stream", term)
    return stream


def output_of(database: Database, machine: Machine, term: object) -> Output:
    stream = stream_of(database, machine, "user_output" if deref(term) == "user" else term)
    if not isinstance(stream, Output):
        raise permission_error("output", "stream", term)
    return stream


class Capture(Output):
    """An output that keeps its text, for a sink such as `atom(A)` or `codes(Codes, Tail)`."""

    def __init__(self, sink: object) -> None:
        self._kept = io.StringIO()
        super().__init__(lambda text: text_size(self.position) + self._kept.write(text))
        self.form, self.args = parts(sink)
        has_tail = len(self.args) == 2 and self.form in ("codes", "chars")
        if self.form not in TEXT_FORMS or not (len(self.args) == 1 or has_tail):
            raise type_error("output", sink)

    def deliver(self, machine: Machine) -> bool:
        made = TEXT_FORMS[self.form](self._kept.getvalue())
        if self.args[1:]:
            made = make_list(arguments.items(made), self.args[1])
        return machine.unify(self.args[0], made)


def sink_of(database: Database, machine: Machine, term: object) -> Output:
    """A stream, or a new `Capture`."""
    is_stream = isinstance(deref(term), (str, Nil, Stream))
    return output_of(database, machine, term) if is_stream else Capture(term)


@core.test("$sink/2", stateful=True)
def sink(database: Database, machine: Machine, term: object, stream: object) -> bool:
    return machine.unify(stream, sink_of(database, machine, term))


@core.test("$deliver/1")
def deliver(machine: Machine, term: object) -> bool:
    return not isinstance(stream := deref(term), Capture) or stream.deliver(machine)


def file_name(term: object) -> str:
    """The path that a text stands for, or some texts joined with `/`."""
    name = "/".join(map(arguments.wording, operands(term, "/")))
    if "\0" in name:
        raise domain_error("file_name", term)
    return os.path.expanduser(name)


def file_error(problem: OSError, action: str, kind: str, name: object) -> PrologError:
    if isinstance(problem, FileNotFoundError | NotADirectoryError | IsADirectoryError):
        formal = struct("existence_error", kind, name)
    else:
        formal = struct("permission_error", action, kind, name)
    ball = struct("error", formal, struct("context", Cell(), problem.strerror or ""))
    return PrologError(ball, f"cannot {action} {file_name(name)}: {problem.strerror}.")


def _read(path: str, encoding: str | None) -> str:
    with open(path, "rb") as file:
        # A device may have no end. Reading by blocks sets aside no more memory than is needed.
        blocks = list(islice(iter(partial(file.read, 2**20), b""), MAX_TEXT // 2**20 + 1))
    text_size(sum(map(len, blocks)))
    data = b"".join(blocks)
    try:
        text = data.decode(ENCODINGS[encoding or "utf8"]) if encoding or not data else decoded(data)
    except UnicodeDecodeError as problem:
        cause = f"byte {problem.start + 1} is not {encoding}. Leave the encoding out, or change it."
        raise error(struct("io_error", "read", path), message=f"{path}: {cause}") from None
    if text is None:
        raise error(struct("io_error", "read", path), message=f"{path}: {NOT_TEXT}")
    return text.removeprefix("\ufeff")


class _File(Output):
    def __init__(self, path: str, mode: str) -> None:
        flags = {"write": os.O_TRUNC, "append": os.O_APPEND, "update": 0}[mode]
        self.file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | flags, 0o666), "wb")
        self.mode = mode
        # A file that a program leaves open is closed with it, or when Python exits.
        release = weakref.finalize(self, self.file.close)
        super().__init__(
            self._write, partial(self._try, self.file.flush), partial(self._try, release)
        )

    def _write(self, text: str) -> None:
        self._try(lambda: self.file.write(text.encode(ENCODINGS[self.encoding])))

    def _try(self, action: Any) -> None:
        try:
            action()
        except (OSError, UnicodeEncodeError) as problem:
            message = f"cannot write to {self.file_name}: {problem}."
            raise error(struct("io_error", "write", self), message=message) from None


def _encoding(term: object) -> str:
    return arguments.choice(term, "encoding", ENCODINGS)


@core.test("open/3,4", stateful=True, iso=True)
def open_(
    database: Database, machine: Machine, source: object, how: object, out: object, *rest: object
) -> bool:
    given = arguments.options(rest[0]) if rest else {}
    mode = arguments.choice(how, "io_mode", ("read", "write", "append", "update"))
    arguments.unbound(out)
    if match(source, "pipe", 1):
        ball = permission_error("open", "source_sink", source).ball
        raise PrologError(ball, "the shell and other processes are not supported.")
    if (kind := arguments.atom(given.get("type", "text"))) not in ("text", "binary"):
        raise domain_error("stream_option", struct("type", kind))
    encoding = given.get("encoding", "octet" if kind == "binary" else None)
    encoding = None if encoding is None else _encoding(encoding)
    eof_action = arguments.choice(given.get("eof_action", "eof_code"), "eof_action", _EOF_ACTIONS)
    arguments.choice(given.get("newline", "posix"), "supported_newline", ("posix",))
    if "alias" in given and arguments.atom(given["alias"]) in database.streams.aliases:
        raise permission_error("open", "source_sink", struct("alias", given["alias"]))
    path = file_name(source)
    try:
        stream = Input(_read(path, encoding)) if mode == "read" else _File(path, mode)
    except OSError as problem:
        raise file_error(problem, "open", "source_sink", source) from None
    stream.file_name, stream.encoding, stream.is_binary = path, encoding or "utf8", kind == "binary"
    if isinstance(stream, Input):
        stream.eof_action = eof_action
    elif arguments.boolean(given.get("bom", "false")):
        stream.write("\ufeff")
    if "alias" in given:
        database.streams.aliases[arguments.atom(given["alias"])] = stream
    database.streams.open[stream] = None
    return machine.unify(out, stream)


@core.test("open_string/2")
def open_string(machine: Machine, text: object, out: object) -> bool:
    return machine.unify(arguments.unbound(out), Input(arguments.wording(text)))


@core.test("open_null_stream/1")
def open_null_stream(machine: Machine, out: object) -> bool:
    return machine.unify(arguments.unbound(out), Output(len))


@core.test("close/1,2", stateful=True, iso=True)
def close(database: Database, machine: Machine, term: object, *options: object) -> bool:
    stream = stream_of(database, machine, term)
    is_forced = options and arguments.options(options[0]).get("force") == "true"
    try:
        database.streams.close(stream)
    except PrologError:
        if not is_forced:
            raise
    return True


@core.test("flush_output/0,1", stateful=True, iso=True)
@core.test("ttyflush/0", stateful=True)
def flush_output(database: Database, machine: Machine, stream: object = "current_output") -> bool:
    output_of(database, machine, stream).flush()
    return True


def _is_current(alias: str, database: Database, machine: Machine, term: object) -> bool:
    stream = stream_of(database, machine, alias)
    if arguments.is_unbound(term):
        return machine.unify(term, stream)
    return stream_of(database, machine, term) is stream


core.test("current_input/1", stateful=True, iso=True)(partial(_is_current, "current_input"))
core.test("current_output/1", stateful=True, iso=True)(partial(_is_current, "current_output"))


@core.test("set_input/1", stateful=True, iso=True)
def set_input(database: Database, machine: Machine, term: object) -> bool:
    state_of(machine).input = stream = input_of(database, machine, term)
    if database.loading:  # Each directive is a query, and leaves its streams to the next.
        database.streams.input = stream
    return True


@core.test("set_output/1", stateful=True, iso=True)
def set_output(database: Database, machine: Machine, term: object) -> bool:
    state_of(machine).output = stream = output_of(database, machine, term)
    if database.loading:
        database.streams.output = stream
    return True


@core.test("is_stream/1", stateful=True)
def is_stream(database: Database, machine: Machine, term: object) -> bool:
    term = deref(term)
    if isinstance(term, str):
        return term in database.streams.aliases
    return isinstance(term, Stream) and not term.is_closed


def _bytes(stream: Stream, text: str) -> int:
    return len(text.encode(ENCODINGS[stream.encoding], "replace"))


def position_of(stream: Any) -> object:
    offset = stream.position
    if isinstance(stream, _File):
        offset = stream.file.tell()
    elif isinstance(stream, Input) and stream.can_seek and not stream.text.isascii():
        offset = _bytes(stream, stream.text[:offset])
    return struct("$stream_position", stream.position, stream.line, stream.column, offset)


def _count(field: str, database: Database, machine: Machine, term: object, out: object) -> bool:
    return machine.unify(out, getattr(stream_of(database, machine, term), field))


core.test("line_count/2", stateful=True)(partial(_count, "line"))
core.test("line_position/2", stateful=True)(partial(_count, "column"))
core.test("character_count/2", stateful=True)(partial(_count, "position"))


def _properties(database: Database, stream: Stream) -> Iterator[object]:
    if stream.file_name is not None:
        yield struct("file_name", stream.file_name)
    yield struct("mode", stream.mode)
    yield "input" if isinstance(stream, Input) else "output"
    aliases = database.streams.aliases
    yield from (struct("alias", alias) for alias in aliases if aliases[alias] is stream)
    yield struct("position", position_of(stream))
    if isinstance(stream, Input):
        is_at_end = stream.is_past_end or (stream.can_seek and not stream.peek())
        yield struct("end_of_stream", "at" if is_at_end else "not")
    yield struct("eof_action", stream.eof_action if isinstance(stream, Input) else "eof_code")
    yield struct("reposition", "true" if isinstance(stream, Input) and stream.can_seek else "false")
    yield struct("type", "binary" if stream.is_binary else "text")
    standard = list(database.streams.standard.values())
    if stream in standard:
        yield struct("file_no", standard.index(stream))
    yield struct("encoding", stream.encoding)
    yield from (struct("error", "false"), struct("newline", "posix"), struct("timeout", "infinite"))
    yield struct("buffer", "line" if stream in standard else "full")


@core.builtin("stream_property/2", stateful=True, iso=True)
def stream_property(database: Database, machine: Machine, term: object, out: object) -> Outcome:
    if not arguments.is_unbound(term):
        found = list(_properties(database, stream_of(database, machine, term)))
        return one_of(machine, out, _matching(machine, out, found))
    pairs = [
        struct("-", stream, each)
        for stream in database.streams.open
        for each in _matching(machine, out, list(_properties(database, stream)))
    ]
    return one_of(machine, struct("-", term, out), pairs)


def _matching(machine: Machine, wanted: object, terms: list[object]) -> list[object]:
    """Those that unify with `wanted`, so that the last of them leaves no choice point."""
    return [term for term in terms if machine.trial(wanted, term) is not None]


@core.test("set_stream/2", stateful=True)
def set_stream(database: Database, machine: Machine, term: object, setting: object) -> bool:
    stream, (name, args) = stream_of(database, machine, term), parts(setting)
    if isinstance(name, Cell):
        raise instantiation_error()
    match name if len(args) == 1 else None:
        case "alias":
            database.streams.aliases[arguments.atom(args[0])] = stream
        case "eof_action" if isinstance(stream, Input):
            stream.eof_action = arguments.choice(args[0], "eof_action", _EOF_ACTIONS)
        case "line_position" if isinstance(stream, Output):
            stream.column = arguments.natural(args[0])
        case "encoding" if isinstance(stream, _File) or ENCODINGS[_encoding(args[0])] == "utf-8":
            stream.encoding = _encoding(args[0])
        case _ if name not in _HINTS:
            raise domain_error("stream_attribute", setting)
    return True


def _seekable(database: Database, machine: Machine, term: object) -> Input:
    stream = stream_of(database, machine, term)
    if not (isinstance(stream, Input) and stream.can_seek):
        raise permission_error("reposition", "stream", term)
    return stream


@core.test("set_stream_position/2", stateful=True, iso=True)
def set_stream_position(database: Database, machine: Machine, term: object, place: object) -> bool:
    if arguments.is_unbound(place):
        raise instantiation_error()
    stream = _seekable(database, machine, term)
    if not (counts := match(place, "$stream_position", 4)):
        raise domain_error("stream_position", place)
    stream.seek(arguments.natural(counts[0]))
    return True


@core.test("seek/4", stateful=True)
def seek(database: Database, machine: Machine, term: object, *rest: object) -> bool:
    """Offsets are in bytes."""
    stream, (offset, method, out) = _seekable(database, machine, term), rest
    data = stream.text.encode(ENCODINGS[stream.encoding])
    origins = {"bof": 0, "current": parts(position_of(stream))[1][3], "eof": len(data)}
    target = origins[arguments.choice(method, "seek_method", origins)] + arguments.integer(offset)
    stream.seek(len(data[: arguments.natural(target)].decode(ENCODINGS[stream.encoding], "ignore")))
    return machine.unify(out, target)


@core.test("string_bytes/3")
def string_bytes(machine: Machine, string: object, codes: object, encoding: object) -> bool:
    name = ENCODINGS[_encoding(encoding)]
    try:
        if arguments.is_unbound(string):
            data = arguments.spelling(codes).encode("latin-1")
            return machine.unify(string, String(data.decode(name)))
        return machine.unify(codes, make_list(list(arguments.wording(string).encode(name))))
    except UnicodeError:
        raise error(struct("representation_error", "encoding")) from None
