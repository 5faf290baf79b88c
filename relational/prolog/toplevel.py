"""What a top level needs of Prolog: a program that is typed as well as loaded, and its queries."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from relational.kernel import Cell, Machine, Pair, deref, spine
from relational.prolog.errors import HaltError, PrologError, existence_error
from relational.prolog.program import Program, Query
from relational.prolog.relations import Rule
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import Library
from relational.prolog.runtime.listing import clause_text, predicate_text
from relational.prolog.runtime.streams import standard
from relational.prolog.syntax.reader import Reader, Syntax
from relational.prolog.syntax.writer import in_quotes
from relational.prolog.terms import Key, String, match, parts

__all__ = ["HaltError", "PrologError", "TopLevel", "plain"]

# What a saved program must say again, to be read and run as it was here.
_DECLARATIONS = ("op", "set_prolog_flag", "use_module")
# No predicate of the libraries has more arguments.
_ARITIES = range(9)
# `$X`, and what may hold one that does not count: quotations, comments and longer operators.
_EARLIER = re.compile(
    r"""0'.|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|%.*|(?<![\w)\]$])\$([A-Z]\w*)"""
)
_TRACER = Library("tracer.pl")


@_TRACER.test("$steps_into/1", stateful=True)
def _steps_into(database: Database, machine: Machine, goal: object) -> bool:
    """A tabled predicate is shown as one step, as its clauses alone might never end."""
    name, args = parts(deref(goal))
    predicate = database.user.defined((name, len(args)))
    return predicate is not None and not predicate.is_tabled


def plain(term: Any) -> Any:
    """A string as a `str`, since Python has one kind of text."""
    return term.text if isinstance(term, String) else term


def _read(text: str, syntax: Syntax) -> object:
    with suppress(PrologError):
        return Reader(text, syntax, Cell, "").whole()
    return None


def _named(key: Key) -> str:
    return f"{key[0]}/{key[1]}"


class TopLevel:
    """It writes to standard output, and may call the `relations`, which may change."""

    def __init__(self, warn: Callable[[str], object], relations: Mapping[str, object]) -> None:
        self._output = standard("stdout")
        self._program = Program(self._output, warn, relations)
        self._database = self._program.database
        self._database.user.use(_TRACER)
        # The files whose predicates count as typed, and what has been declared.
        self._typed: set[Path | None] = {None}
        self._declarations: dict[str, None] = {}
        self._inputs = count(1)
        # The text of each variable's value in the last answer that gave it one.
        self.earlier: dict[str, str] = {}

    def consult(self, path: str, text: str | None = None) -> list[str]:
        """Load a file, and list its predicates."""
        self._program.consult(path, text)
        self.end_line()
        return [
            _named(predicate.key)
            for predicate in self._database.user.known()
            if predicate.file == Path(path)
        ]

    def define(self, text: str) -> list[str]:
        """Load clauses that have been typed, and list their predicates."""
        path = f"<user {next(self._inputs)}>"
        try:
            return self.consult(path, text)
        finally:
            self.adopt(path, text)

    def adopt(self, path: str, text: str) -> None:
        """Take what a file has defined and declared as typed."""
        self._typed.add(Path(path))
        self.adopt_declarations(text)

    def adopt_declarations(self, text: str) -> None:
        reader = Reader(text, self._database.syntax, Cell, "")
        while reader.has_more():
            with suppress(PrologError):
                directive = match(reader.read(), ":-", 1)
                if directive and parts(directive[0])[0] in _DECLARATIONS:
                    self._declarations[f"{text[reader.start : reader.end]}\n"] = None

    def queries(self, text: str) -> list[str]:
        """Each query of an entry, as in `a. b.` If any cannot be read, the entry is left whole."""
        reader, found = Reader(text, self._database.syntax, Cell, ""), []
        try:
            while reader.has_more():
                reader.read()
                found.append(text[reader.start : reader.end])
        except PrologError:
            return [text]
        return found

    def recalled(self, text: str) -> str:
        """A query in which each `$X` is the value that X had in the last answer to give it one."""

        def value(found: re.Match[str]) -> str:
            if found[1] and found[1] not in self.earlier:
                message = f"no earlier answer has given {found[1]} a value."
                raise existence_error("variable", found[1], message)
            return f" ({self.earlier[found[1]]})" if found[1] else found[0]

        return _EARLIER.sub(value, text)

    def answers(self, text: str, traced: Collection[str] | None = None) -> Query:
        """A trace shows the four ports of the calls of these names, or of all if there are none."""
        if traced is not None and _read(text, self._database.syntax) is not None:
            (reader := Reader(text, self._database.syntax, Cell, "")).read()
            names = ", ".join(in_quotes(name, "'") for name in traced)
            text = f"'$traced'(({text[: reader.end - 1]}\n), [{names}])."
        return self._program.answers(text)

    def why(self, text: str) -> tuple[bool, str]:
        """Whether a query has an answer, and the proof of its first or else what fails."""
        answer = next(self._program.answers(text, why=True), None)
        self.end_line()
        if answer is not None:
            return True, str(answer.proof)
        failure = self._program.why_not(text)
        return False, str(failure or "It has no answer. It has effects, so it is not taken apart.")

    def end_line(self) -> None:
        """Finish a line that the program has begun."""
        if self._output.column:
            self._output.write("\n")

    def is_clause(self, text: str) -> bool:
        name, args = parts(_read(text, self._database.syntax))
        return name in (":-", "-->") and len(args) == 2

    def files_named(self, text: str) -> list[str] | None:
        """The files that a query such as `[family].` loads; none for `make.`; else None."""
        goal = _read(text, self._database.syntax)
        name, args = parts(goal)
        if name in ("consult", "ensure_loaded") and len(args) == 1:
            goal = args[0]
        elif not isinstance(goal, Pair):
            return [] if goal == "make" and not self._database.user.defined(("make", 0)) else None
        files = [*map(plain, spine(goal)[0] if isinstance(goal, Pair) else [goal])]
        return files if all(isinstance(file, str) for file in files) else None

    def changed_relations(self) -> dict[str, Rule] | None:
        """The predicates as relations, if any rule has changed since the last call."""
        if self in self._database.derived:
            return None
        found = self._program.relations()
        self._database.derived[self] = True
        return found

    def listing(self, name: str | None = None, arity: int | None = None) -> str:
        """The clauses of the program's predicates."""
        found = (
            predicate
            for predicate in self._database.user.known(name)
            if arity in (None, predicate.key[1])
        )
        return "".join(
            predicate_text(predicate, self._database.syntax.operators) for predicate in found
        )

    def library_listing(self, name: str, arity: int | None = None) -> str:
        """The libraries' predicates of a name, with the clauses of those that have any."""
        libraries, operators = self._database.user.libraries, self._database.syntax.operators
        keys = (
            (name, count)
            for count in _ARITIES
            if arity in (None, count) and libraries.has((name, count))
        )
        return "\n".join(
            f"% {_named(key)} is in Prolog's library.\n"
            + "".join(clause_text(rule, operators) for rule in libraries.rules(key))
            for key in keys
        )

    def file_of(self, name: str) -> Path | None:
        """Where the program defines a predicate of this name."""
        return next((predicate.file for predicate in self._database.user.known(name)), None)

    def library_names(self) -> list[str]:
        return sorted(self._database.user.libraries.names())

    def typed(self) -> Iterator[tuple[str, str]]:
        """The name and the clauses of each predicate that was typed or asserted."""
        for predicate in self._database.user.own():
            if predicate.file in self._typed:
                yield _named(predicate.key), self.listing(*predicate.key)

    @property
    def declarations(self) -> str:
        return "".join(self._declarations)
