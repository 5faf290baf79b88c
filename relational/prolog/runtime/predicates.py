"""A program's predicate, and where its clauses come from."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from relational.kernel import (
    Builtin,
    Call,
    Cell,
    Clause,
    Machine,
    Outcome,
    Procedure,
    Struct,
    compile_clause,
)
from relational.prolog.runtime import compiler
from relational.prolog.terms import Key, indicator, parts, struct


class Origin(NamedTuple):
    """The file and line of a clause, what it calls the variables, and the file that was loaded."""

    place: str
    names: dict[str, Cell]
    file: Path


class Predicate:
    """Calls go to `entry`. That is `procedure`, which has the clauses, unless it is wrapped.

    Until it `is_defined`, its one clause looks for what the name means, or says that it is missing.
    Each clause's `source` is its term `Head :- Body`, whose own `source` may be its `Origin`.
    """

    def __init__(self, module: str, key: Key) -> None:
        self.module = module
        self.key = key
        self.entry = self.procedure = Procedure(key[0] or "''", key[1], suspends=True)
        # Where a file first calls it.
        self.mentioned = ""
        self.file: Path | None = None
        # What `:- table` and `:- meta_predicate` said of it.
        self.tabling: object = None
        self.meta: list[object] = []
        # If it is tabled, what has one procedure consult the tables that another fills.
        self.connect: Callable[..., None] | None = None
        # The declaration whose clause is in `entry`, if any: "table" or "det".
        self.wrapper = ""
        self.is_defined = self.is_dynamic = self.is_multifile = self.is_discontiguous = False
        self.is_non_terminal = self.is_single_sided = False
        # Whether a body starts with an equation, which the procedure's indexes take as its head's.
        self.has_equations = False
        self._mirror: Procedure | None = None
        # The generation that `mirror` was last asked for, and how often.
        self._looks = (0, 0)

    @property
    def is_tabled(self) -> bool:
        return self.tabling is not None

    @property
    def is_wrapped(self) -> bool:
        return bool(self.wrapper)

    @property
    def indicator(self) -> object:
        return qualified(self.module, indicator(self.key))

    def clear(self) -> None:
        for clause in self.procedure.clauses():
            self.procedure.erase(clause)

    def unwrap(self) -> None:
        """Forget the declaration that wraps it, and with that its clauses."""
        if self.wrapper:
            self.procedure, self.wrapper, self.tabling, self.connect = self.entry, "", None, None
            self.clear()

    def matching(self, machine: Machine, args: list[Any]) -> Iterator[Clause]:
        """The clauses whose heads may unify with these arguments."""
        if self.has_equations:
            return iter(self.procedure.clauses())
        return self.procedure.candidates(machine, args)

    def mirror(self) -> Procedure | None:
        """A fact for each clause, with its body as one more argument.

        Calling that is quicker than copying clauses, once it has been asked for often enough.
        """
        generation, looks = self._looks
        if generation != self.procedure.generation:
            self._mirror, looks = None, 0
        self._looks = (self.procedure.generation, looks + 1)
        if looks == self.procedure.count + 1:
            made = Procedure("", self.key[1] + 1)
            with suppress(RecursionError):  # A long body is too deep for a clause's head.
                for head, body in (clause.source.args for clause in self.procedure.clauses()):
                    made.add(compile_clause([*parts(head)[1], body], [], iso=True))
                self._mirror = made
        return self._mirror


def qualified(module: str, term: object) -> object:
    """A term as messages show it: with its module, unless that is `user`."""
    return term if module == "user" else struct(":", module, term)


def compiled(source: Struct, scope: compiler.Namespace) -> Clause:
    head, body = parts(source.args[0])[1], source.args[1]
    clause = compiler.compile_rule(head, body, scope)
    clause.source = source
    return clause


def on_first_call(procedure: Procedure, fill: Callable[[Procedure], None]) -> None:
    """Give an empty procedure a clause that puts the real ones in its own place."""

    def replace(machine: Machine, *args: object) -> Outcome:
        fill(procedure)
        procedure.erase(stub)
        return Call(procedure, list(args))

    head = [Cell() for _ in range(procedure.arity)]
    stub = compile_clause(head, [Builtin(replace, head)], iso=True)
    procedure.add(stub)
