"""A program's predicates, and the rest of its state."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from relational.kernel import (
    Builtin,
    Call,
    Cell,
    Clause,
    Instruction,
    Machine,
    Outcome,
    Procedure,
    Struct,
    compile_clause,
    make_list,
    make_struct,
)
from relational.prolog.cycles import untied
from relational.prolog.errors import PrologError, existence_error, permission_error, shown_key
from relational.prolog.runtime import arguments, compiler, functions
from relational.prolog.runtime.evaluation import Evaluator
from relational.prolog.runtime.libraries import Declaration, Library, core
from relational.prolog.runtime.streams import Streams
from relational.prolog.syntax.reader import Syntax
from relational.prolog.terms import Key, indicator, match, operands, parts

_MUTATORS = (("setarg", 3), ("nb_setarg", 3))
# A program that makes up goals may meet any number of skeletons. Few need more than this many.
_MAX_SKELETONS = 1000


class Origin(NamedTuple):
    """Where a file has a clause, and what it calls the variables."""

    place: str
    names: dict[str, Cell]


class Predicate:
    """Calls go to `entry`. That is `procedure`, which has the clauses, unless it is tabled.

    Until it `is_defined`, its one clause looks in the libraries, or says that it is missing. Each
    clause's `source` is its term `Head :- Body`, whose own `source` may be its `Origin`.
    """

    def __init__(self, key: Key) -> None:
        self.key = key
        self.entry = self.procedure = Procedure(key[0] or "''", key[1], suspends=True)
        self.mentioned = ""
        self.file: Path | None = None
        # What `:- table` said of it.
        self.tabling: object = None
        self.is_defined = self.is_dynamic = self.is_multifile = False
        # Whether a body starts with an equation, which the procedure's indexes take as its head's.
        self.has_equations = False
        self._mirror: Procedure | None = None
        # The generation that `mirror` was last asked for, and how often.
        self._looks = (0, 0)

    @property
    def is_tabled(self) -> bool:
        return self.entry is not self.procedure

    def clear(self) -> None:
        for clause in self.procedure.clauses():
            self.procedure.erase(clause)

    def matching(self, args: list[Any]) -> Iterator[Clause]:
        """The clauses whose heads may unify with these arguments."""
        if self.has_equations:
            return iter(self.procedure.clauses())
        return (it for it in self.procedure.candidates(args) if it.body or it.may_fit(args))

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
                for head, body in (it.source.args for it in self.procedure.clauses()):
                    made.add(compile_clause([*parts(head)[1], body], [], iso=True))
                self._mirror = made
        return self._mirror


def rule(term: object) -> Struct:
    """A clause as `Head :- Body`."""
    term = arguments.unqualified(term)
    head, body = match(term, ":-", 2) or (term, "true")
    return make_struct(":-", [arguments.unqualified(head), body])


class Libraries:
    """The scope of the libraries' own clauses, which a program's predicates do not disturb."""

    def __init__(self, database: "Database") -> None:
        self.database = database
        self.used: list[Library] = []
        self._procedures: dict[Key, Procedure] = {}
        self.use(core)

    def use(self, library: Library) -> None:
        if library not in self.used:
            self.used.insert(0, library)
            self.database.syntax.operators.extend(library.operators)

    def find(self, key: Key) -> Declaration | None:
        return next(filter(None, (library.find(key) for library in self.used)), None)

    def rules(self, key: Key) -> tuple[Struct, ...]:
        return found.rules if (found := self.find(key)) else ()

    def is_in_python(self, key: Key) -> bool:
        return (found := self.find(key)) is not None and found.make is not None

    def has(self, key: Key) -> bool:
        return self.is_in_python(key) or bool(self.rules(key))

    def names(self) -> set[str]:
        return {name for library in self.used for name in library.names()}

    def offers(self, key: Key) -> bool:
        """As `has`, for what a program may see."""
        return not key[0].endswith("_") and self.has(key)

    def is_built_in(self, key: Key) -> bool:
        return True

    def instruction(self, key: Key, args: list[Any], place: str = "") -> Instruction:
        if (found := self.find(key)) and found.make:
            return found.instruction(self.database, args, place)
        if key not in self._procedures:
            self._procedures[key] = Procedure(*key, suspends=True)
            on_first_call(self._procedures[key], self.fill)
        return Call(self._procedures[key], list(args))

    def fill(self, procedure: Procedure) -> None:
        """Give a procedure the library's clauses of its name."""
        key = (procedure.name, procedure.arity)
        rules = self.rules(key)
        if not rules:
            raise self.database.missing(key)
        for clause in [compiled(it, self) for it in rules]:
            procedure.add(clause)


def compiled(source: Struct, scope: compiler.Scope, unshare: bool = False) -> Clause:
    head, body = parts(source.args[0])[1], source.args[1]
    clause = compiler.compile_rule(head, body, scope, unshare)
    clause.source = source
    return clause


def on_first_call(procedure: Procedure, fill: Callable[[Procedure], None]) -> None:
    """Give an empty procedure a clause that puts the real ones in its own place."""

    def replace(machine: Machine, *args: object) -> Outcome:
        fill(procedure)
        procedure.erase(stub)
        return Call(procedure, list(args))

    head = [Cell(0) for _ in range(procedure.arity)]
    stub = compile_clause(head, [Builtin(replace, head)], iso=True)
    procedure.add(stub)


class Database:
    """It is also the scope of the program's clauses."""

    def __init__(
        self, streams: Streams, warn: Callable[[str], object], relations: Mapping[str, object]
    ) -> None:
        self.database = self
        self.streams = streams
        self.warn = warn
        self.syntax = Syntax()
        self.libraries = Libraries(self)
        self.predicates: dict[Key, Predicate] = {}
        self.evaluator = Evaluator()
        functions.install(self.evaluator)
        self.flags: dict[str, object] = {
            "argv": make_list(["relational"]),
            "bounded": "false",
            "dialect": "swi",
            "double_quotes": "string",
            "iso": "false",
            "max_integer": 2**63 - 1,
            "min_integer": -(2**63),
            "occurs_check": "false",
            "prefer_rationals": "false",
            "stack_limit": 2**30,
            "unknown": "error",
            "version": 90004,
        }
        self.globals: dict[object, Cell] = defaultdict(lambda: Cell(-1))
        self.modules = {"user"}
        # Python's relations by name, which the program may call as if they were a library's.
        self.relations = relations
        # What has been worked out from the rules, and is dropped when they change.
        self.derived: dict[object, Any] = {}
        # What `call` has found for each predicate, for the next time.
        self.entries: dict[Key, Procedure] = {}
        self._inlined: set[Key] = set()
        self._mutates = False
        self._skeletons: dict[tuple[Key, ...], Procedure] = {}

    def evaluate(self, expression: object) -> Any:
        return self.evaluator.value(expression)

    def defined(self, key: Key) -> Predicate | None:
        predicate = self.predicates.get(key)
        return predicate if predicate and predicate.is_defined else None

    def own(self, name: object = None) -> list[Predicate]:
        """The program's predicates, or those with a name."""
        return [
            it for it in self.predicates.values() if it.is_defined and name in (None, it.key[0])
        ]

    def is_built_in(self, key: Key) -> bool:
        if self.defined(key):
            return False
        self._inlined.add(key)
        return True

    def instruction(self, key: Key, args: list[Any], place: str = "") -> Instruction:
        if self.libraries.is_in_python(key) and self.is_built_in(key):
            return self.libraries.instruction(key, args, place)
        predicate = self._predicate(key)
        predicate.mentioned = predicate.mentioned or place
        return Call(predicate.entry, list(args))

    def call(self, key: Key, args: list[Any]) -> Instruction:
        """The instruction that runs a goal now. Cuts inside it are its own."""
        if key in compiler.CONNECTIVES:
            keys, leaves = compiler.skeleton(Struct(key[0], args))
            return Call(self._compiled(keys), leaves)
        is_inline = compiler.is_control(key) or self.libraries.is_in_python(key)
        if is_inline and self.is_built_in(key):
            self.entries[key] = self._compiled((key,))
        else:
            self.entries[key] = self._predicate(key).entry
        return Call(self.entries[key], args)

    def _compiled(self, keys: tuple[Key, ...]) -> Procedure:
        if keys not in self._skeletons:
            if len(self._skeletons) > _MAX_SKELETONS:
                self._skeletons.clear()
            procedure = compiler.compile_skeleton(keys, self)
            self._notice_mutators()
            self._skeletons[keys] = procedure
        return self._skeletons[keys]

    def _predicate(self, key: Key) -> Predicate:
        if key not in self.predicates:
            self.predicates[key] = predicate = Predicate(key)
            on_first_call(predicate.procedure, partial(self._autoload, key))
        return self.predicates[key]

    def _autoload(self, key: Key, procedure: Procedure) -> None:
        head = [Cell(0) for _ in range(key[1])]
        if self.libraries.is_in_python(key):
            procedure.add(compile_clause(head, [self.libraries.instruction(key, head)], iso=True))
        elif callable(self.relations.get(key[0])):
            call = self.libraries.instruction(("$relation", 1), [Struct(key[0], list(head))])
            procedure.add(compile_clause(head, [call], iso=True))
        elif self.libraries.offers(key):
            self.libraries.fill(procedure)
        elif self.flags["unknown"] != "fail":
            raise self.missing(key)

    def missing(self, key: Key) -> PrologError:
        """The error for a call of a predicate that is nowhere, with the likeliest cure."""
        known = [it.key for it in self.own()]
        known += ((key[0], arity) for arity in range(9) if self.libraries.offers((key[0], arity)))
        known += (
            (name, key[1])
            for name in get_close_matches(key[0], self.libraries.names())
            if self.libraries.has((name, key[1]))
        )
        names = get_close_matches(key[0], [name for name, _ in known], n=1, cutoff=0.8)
        near = " or ".join(shown_key(it) for it in known if it[0] in names)
        advice = f"Did you mean {near}?" if near else "Define it, as it is not built in here."
        message = f"unknown procedure {shown_key(key)} (existence_error). {advice}"
        problem = existence_error("procedure", indicator(key), message)
        problem.place = self.predicates[key].mentioned if key in self.predicates else ""
        return problem

    def is_protected(self, key: Key) -> bool:
        return (found := core.find(key)) is not None and found.iso

    def define(self, key: Key) -> Predicate:
        """The program's own predicate, which from now on hides any library's."""
        if self.is_protected(key):
            raise permission_error("modify", "static_procedure", indicator(key))
        predicate = self._predicate(key)
        if not predicate.is_defined:
            predicate.clear()
            predicate.is_defined = True
            self.derived.clear()
            if key in self._inlined:
                self.recompile()
        return predicate

    def undefine(self, predicate: Predicate) -> None:
        predicate.clear()
        predicate.is_defined = predicate.is_dynamic = False
        self.derived.clear()
        on_first_call(predicate.procedure, partial(self._autoload, predicate.key))

    def dynamic(self, key: Key) -> Predicate:
        """A predicate whose clauses may change. One that is new becomes so."""
        predicate = self.defined(key)
        if predicate is None:
            predicate = self.define(key)
            predicate.is_dynamic = True
        elif not predicate.is_dynamic:
            raise permission_error("modify", "static_procedure", indicator(key))
        return predicate

    def add(self, predicate: Predicate, source: Struct, at_end: bool = True) -> Clause:
        """Add a rule, which must have variables of its own."""
        body = source.args[1]
        if body != "true" or not predicate.is_dynamic:
            self.derived.clear()
        if body != "true":
            source.args[1] = compiler.with_calls(body)
            first = next((it for it in operands(body, ",") if it != "true"), "true")
            predicate.has_equations |= bool(match(first, "=", 2))
        origin = source.source
        scope = _Placed(self, origin.place) if isinstance(origin, Origin) else self
        clause = compiled(source, scope, self._mutates)
        predicate.procedure.add(clause, at_end)
        self._notice_mutators()
        return clause

    def _notice_mutators(self) -> None:
        if not self._mutates and not self._inlined.isdisjoint(_MUTATORS):
            self._mutates = True
            self.recompile()

    def unshared(self, copy: object) -> object:
        """A copy that `setarg/3` may change, if the program calls that."""
        return untied(copy, shares=False)[0] if self._mutates else copy

    def recompile(self) -> None:
        """Compile each rule again, since a name in it may have changed its meaning."""
        self._inlined.clear()
        self._skeletons.clear()
        self.entries.clear()
        for predicate in self.own():
            clauses = predicate.procedure.clauses()
            if self._mutates or any(it.source.args[1] != "true" for it in clauses):
                predicate.clear()
                for clause in clauses:
                    self.add(predicate, clause.source)


class _Placed:
    """The scope of a clause from a file. The errors of its goals say where it is."""

    def __init__(self, database: Database, place: str) -> None:
        self.database = database
        self.place = place

    def is_built_in(self, key: Key) -> bool:
        return self.database.is_built_in(key)

    def instruction(self, key: Key, args: list[Any]) -> Instruction:
        return self.database.instruction(key, args, self.place)
