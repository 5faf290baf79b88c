"""A program's modules, and the state that they share.

A name in a clause is resolved when the clause is compiled: to the module's own predicate, to one
that it imports, to one of its parent, or else to a library's. If the name later comes to mean
something else, the clauses are compiled again. So a call never looks a module up.

As in SWI-Prolog, a parent's dynamic predicate is imported by the first call of it. Until then,
`assertz/1` and its kin take the name for the module's own.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from relational.kernel import (
    Call,
    Cell,
    Clause,
    Instruction,
    Procedure,
    Struct,
    compile_clause,
    deref,
)
from relational.prolog.errors import PrologError, permission_error, type_error
from relational.prolog.runtime import arguments, compiler, flags
from relational.prolog.runtime.autoload import Libraries
from relational.prolog.runtime.evaluation import Evaluator
from relational.prolog.runtime.libraries import Library, core, is_library_name
from relational.prolog.runtime.predicates import Origin, Predicate, compiled, on_first_call
from relational.prolog.runtime.state import QueryState
from relational.prolog.runtime.streams import Streams
from relational.prolog.syntax.reader import Syntax
from relational.prolog.terms import Key, indicator, match, operands, parts, struct, unqualified

STYLE_CHECKS = ("singleton", "discontiguous")
# A term of these is no fact, whatever predicates a program has.
_SYNTAX = ((":-", 2), (":", 2))
# A program that makes up goals may meet any number of skeletons. Few need more than this many.
_MAX_SKELETONS = 1000


@dataclass
class Source:
    """A file that has been loaded, or is being loaded."""

    path: Path
    # The module that its clauses go to, and the place of the last term read.
    module: "Module"
    origin: Origin
    # The warnings that `style_check/1` has left on.
    checks: set[str]
    modified: float | None = None
    # The goals to run once it is loaded.
    goals: list[tuple[Origin, object]] = field(default_factory=list)


class Global:
    """The value of a global variable, and the goals that put its constraints back."""

    def __init__(self, value: object, owner: QueryState) -> None:
        self.value = value
        # The query in whose memory the value is.
        self.owner = owner
        self.goals: tuple[object, ...] = ()


class Database:
    def __init__(
        self, streams: Streams, warn: Callable[[str], object], relations: Mapping[str, object]
    ) -> None:
        self.streams = streams
        self.warn = warn
        # Python's relations by name, which the program may call as if they were a library's.
        self.relations = relations
        self.libraries: list[Library] = [core]
        self.user = Module(self, "user", None)
        self.modules = {"user": self.user}
        # The files by their absolute paths, and those that are being loaded, innermost last.
        self.sources: dict[Path, Source] = {}
        self.loading: list[Source] = []
        # The warnings that a file starts with.
        self.checks = set(STYLE_CHECKS)
        # The predicates whose lambdas are compiled: see `lambdas`.
        self.lambda_callers: set[str] = set()
        # The goal of `initialization(Goal, main)`.
        self.main: object = None
        self.evaluator = Evaluator()
        self.flags = flags.defaults()
        self.globals: dict[str, Global] = {}
        # The values of `flag/3`, and what `statistics/2` last gave.
        self.counters: dict[object, Any] = {}
        # What has been worked out from the rules, and is dropped when they change.
        self.derived: dict[object, Any] = {}
        # The names that compiled clauses take to mean something other than their module's own.
        self.assumed: set[Key] = set()
        # Every name that any module has defined.
        self.names: set[Key] = set()

    @property
    def source_module(self) -> "Module":
        return self.loading[-1].module if self.loading else self.user

    @property
    def syntax(self) -> Syntax:
        """What terms are read and written by. A module's own holds only while it is loaded."""
        return self.source_module.syntax

    def evaluate(self, expression: object) -> Any:
        return self.evaluator.value(expression)

    def module(self, name: object) -> "Module":
        """The module of a name, which is made if it is new."""
        if not isinstance(name := deref(name), str):
            raise type_error("module", name)
        if name not in self.modules:
            self.modules[name] = Module(self, name, self.user)
        return self.modules[name]

    def predicates(self) -> list[Predicate]:
        return [predicate for module in self.modules.values() for predicate in module.own()]

    def forget(self, key: Key) -> None:
        """Drop all that rests on what a name has meant so far."""
        self.derived.clear()
        for module in self.modules.values():
            module.forget(key)
        if key in self.assumed:
            self.recompile()

    def recompile(self) -> None:
        self.assumed.clear()
        for module in list(self.modules.values()):
            module.recompile()


class Module:
    """Predicates by name. It is also the scope of their clauses."""

    def __init__(self, database: Database, name: str, parent: "Module | None") -> None:
        self.database = database
        self.name = name
        # This is `user`, but for a unit of tests it is the module around that.
        self.parent = parent
        self.syntax: Syntax = parent.syntax.copy() if parent else Syntax()
        self.libraries = Libraries(self, database.libraries)
        # The file that declares it, and what it exports: predicates, and terms `op(P, T, Name)`.
        self.file: Path | None = None
        self.exports: list[Key] = []
        self.operators: list[object] = []
        # For each predicate that it imports, the module that has it.
        self.imports: dict[Key, Module] = {}
        # The value of the flag `unknown`, if it has one of its own.
        self.unknown: object = None
        # What `call` has found for each predicate, for the next time.
        self.entries: dict[Key, Procedure] = {}
        # The same for `clause/2`: the mirror of each, by the name and arity that it has.
        self.mirrors: dict[Key, Procedure] = {}
        # The dynamic predicates that `assert` and its kin have met, for the next time.
        self.dynamics: dict[Key, Predicate] = {}
        self._predicates: dict[Key, Predicate] = {}
        self._wrappers: dict[Procedure, Procedure] = {}
        self._skeletons: dict[tuple[Key, ...], Procedure] = {}

    def stripped(self, term: object) -> tuple["Module", object]:
        """The module that a term names, or else this one, and the term without any `Module:`."""
        name, term = unqualified(term, self.name)
        if sides := match(term, ":", 2):
            raise type_error("module", sides[0])
        return self.database.module(name), term

    def rule(self, term: object) -> tuple["Module", Struct]:
        """The module that a clause belongs to, and the clause as `Head :- Body`."""
        outer, term = self.stripped(term)
        head, body = match(term, ":-", 2) or (term, "true")
        module, head = outer.stripped(head)
        if module is not outer and body != "true":
            body = struct(":", outer.name, body)
        return module, Struct(":-", [head, body])

    def use(self, library: Library) -> None:
        self.syntax.operators.extend(library.operators)
        if library not in self.database.libraries:
            self.database.libraries.insert(0, library)

    def own(self, name: object = None) -> list[Predicate]:
        """The predicates that it defines, or those with a name."""
        found = self._predicates.values()
        return [each for each in found if each.is_defined and name in (None, each.key[0])]

    def known(self, name: object = None) -> list[Predicate]:
        """As `own`, with those that it imports."""
        imported = (self.local(key) for key in self.imports if name in (None, key[0]))
        return self.own(name) + list(filter(None, imported))

    def home(self, key: Key) -> "Module":
        """The module that a predicate is imported from, or else this one."""
        return self.imports.get(key, self)

    def local(self, key: Key) -> Predicate | None:
        """The predicate that it defines or imports."""
        predicate = self.imports.get(key, self)._predicates.get(key)
        return predicate if predicate and predicate.is_defined else None

    def defined(self, key: Key) -> Predicate | None:
        """The program's predicate that a goal here would call."""
        return self.local(key) or (self.parent.defined(key) if self.parent else None)

    def modes(self, key: Key) -> list[object]:
        """What `meta_predicate/1` has said of a predicate, which need not be defined yet."""
        predicate = self.defined(key) or self._predicates.get(key)
        return predicate.meta if predicate else []

    def _called(self, key: Key) -> Predicate | None:
        """As `defined`, for a goal that is running."""
        predicate = self.defined(key)
        if predicate and predicate.is_dynamic and not self.local(key):
            self.imports[key] = self.database.modules[predicate.module]
        return predicate

    def is_built_in(self, key: Key) -> bool:
        if self.defined(key):
            return False
        self.database.assumed.add(key)
        return True

    def instruction(self, key: Key, args: list[Any], place: str = "") -> Instruction:
        if key == (":", 2) and _is_plain_call(*args):
            return self.qualified(args[0], *arguments.goal(args[1]), place)
        if self.libraries.is_in_python(key) and self.is_built_in(key):
            return self.libraries.instruction(key, args, place)
        predicate = self.defined(key)
        if predicate is None or (predicate.is_dynamic and not self.local(key)):
            predicate = self.predicate(key)
        predicate.mentioned = predicate.mentioned or place
        if predicate.module != self.name:
            self.database.assumed.add(key)
        if predicate.meta:
            return self.meta_call(predicate, predicate.entry, args)
        return Call(predicate.entry, list(args))

    def meta_call(self, predicate: Predicate, procedure: Procedure, args: list[Any]) -> Call:
        """A call that first puts `Module:` before each argument that is declared to be a goal."""
        if procedure not in self._wrappers:
            head: list[object] = [Cell() for _ in args]
            passed, body = head.copy(), []
            for position, mode in enumerate(predicate.meta):
                if isinstance(mode, int) or mode in (":", "^", "//"):
                    passed[position] = Cell()
                    own = [self.name, head[position], passed[position]]
                    body.append(self.libraries.instruction(("qualified_", 3), own))
            self._wrappers[procedure] = wrapper = Procedure("", len(args))
            wrapper.add(compile_clause(head, [*body, Call(procedure, passed)], iso=True))
        return Call(self._wrappers[procedure], list(args))

    def qualified(self, name: object, key: Key, args: list[Any], place: str = "") -> Instruction:
        """The instruction for `Name:Goal`. A library's name means this module's copy of it."""
        other = self.database.module(name)
        if is_library_name(other.name) and not (other.file or other.local(key)):
            other = self
            if self.libraries.has(key):
                return self.libraries.instruction(key, args, place)
        return (
            other.call(key, args) if core.is_control(key) else other.instruction(key, args, place)
        )

    def call(self, key: Key, args: list[Any]) -> Instruction:
        """The instruction that runs a goal now. Cuts inside it are its own."""
        if key in compiler.CONNECTIVES:
            keys, leaves = compiler.skeleton(body := Struct(key[0], args))
            if len(keys) > 2 * compiler.LONG_BODY and ("!", 0) not in keys:
                keys, leaves = compiler.skeleton(compiler.in_parts(body))
            return Call(self._compiled(keys), leaves)
        predicate = self._called(key)
        if predicate and not predicate.meta:
            self.entries[key] = predicate.entry
        elif predicate or core.is_control(key) or self.libraries.is_in_python(key):
            self.entries[key] = self._compiled((key,))
        else:
            self.entries[key] = self.predicate(key).entry
        return Call(self.entries[key], args)

    def _compiled(self, keys: tuple[Key, ...]) -> Procedure:
        if keys not in self._skeletons:
            if len(self._skeletons) > _MAX_SKELETONS:
                self._skeletons.clear()
            procedure = compiler.compile_skeleton(keys, self)
            self._skeletons[keys] = procedure
        return self._skeletons[keys]

    def predicate(self, key: Key) -> Predicate:
        """Its own predicate, which need not be defined."""
        if key not in self._predicates:
            self._predicates[key] = predicate = Predicate(self.name, key)
            on_first_call(predicate.procedure, partial(self._autoload, key))
        return self._predicates[key]

    def _autoload(self, key: Key, procedure: Procedure) -> None:
        head = [Cell() for _ in range(key[1])]
        if self._called(key) or self.libraries.is_in_python(key):
            call = self.instruction(key, head)
        elif callable(self.database.relations.get(key[0])):
            call = self.libraries.instruction(("$relation", 1), [Struct(key[0], list(head))])
        elif self.libraries.offers(key):
            self.libraries.fill(procedure)
            return
        else:
            unknown = self.unknown or self.database.user.unknown
            if unknown == "warning":
                self.database.warn(f"warning: {self.missing(key)}")
            elif unknown != "fail":
                raise self.missing(key)
            return
        procedure.add(compile_clause(head, [call], iso=True))

    def missing(self, key: Key) -> PrologError:
        problem = self.libraries.missing(self.name, key, self.database.predicates())
        problem.place = self._predicates[key].mentioned if key in self._predicates else ""
        return problem

    def define(self, key: Key) -> Predicate:
        """Its own predicate, which from now on hides any other of the name."""
        predicate = self._predicates.get(key)
        if predicate is None or not predicate.is_defined:
            if is_protected(key):
                raise permission_error("modify", "static_procedure", indicator(key))
            predicate = self.predicate(key)
            predicate.clear()
            predicate.is_defined = True
            self.database.names.add(key)
            self.imports.pop(key, None)
            self.database.forget(key)
        return predicate

    def declare_meta(self, key: Key, modes: list[object]) -> None:
        is_called = key in self._predicates
        self.predicate(key).meta = modes
        if is_called:
            self.database.recompile()

    def undefine(self, predicate: Predicate) -> None:
        predicate.clear()
        predicate.unwrap()
        predicate.file = None
        predicate.is_defined = predicate.is_dynamic = predicate.is_single_sided = False
        self.database.forget(predicate.key)

    def dynamic(self, key: Key) -> Predicate:
        """A predicate whose clauses may change. One that is new becomes so."""
        predicate = self.local(key)
        if predicate is None:
            predicate = self.home(key).define(key)
            predicate.is_dynamic = True
        elif not predicate.is_dynamic:
            raise permission_error("modify", "static_procedure", predicate.indicator)
        if key not in _SYNTAX:
            self.dynamics[key] = predicate
        return predicate

    def add(self, predicate: Predicate, source: Struct, at_end: bool = True) -> Clause:
        """Add a rule, which must have variables of its own. Its body is in this module."""
        database, body = self.database, source.args[1]
        if body != "true" or not predicate.is_dynamic:
            database.derived.clear()
        if body != "true":
            if predicate.module != self.name:
                source.args[1] = struct(":", self.name, body)
                return database.modules[predicate.module].add(predicate, source, at_end)
            source.args[1] = compiler.normalised(body, self.name)
            first = next((goal for goal in operands(body, ",") if goal != "true"), "true")
            predicate.has_equations |= bool(match(first, "=", 2))
        origin = source.source
        scope = _Placed(self, origin.place) if isinstance(origin, Origin) else self
        clause = compiled(source, scope)
        predicate.procedure.add(clause, at_end)
        return clause

    def wrap(self, predicate: Predicate, wrapper: str) -> None:
        """Move a predicate's clauses to a procedure of their own, and leave its entry empty."""
        if predicate.wrapper not in ("", wrapper):
            raise permission_error(wrapper, predicate.wrapper, predicate.indicator)
        predicate.wrapper = wrapper
        sources = [clause.source for clause in predicate.procedure.clauses()]
        predicate.clear()
        for clause in predicate.entry.clauses():
            predicate.entry.erase(clause)
        predicate.procedure = Procedure("", predicate.key[1])
        for source in sources:
            self.add(predicate, source)
        self.database.derived.clear()

    def forget(self, key: Key) -> None:
        self.entries.pop(key, None)
        self.mirrors.clear()
        self.dynamics.pop(key, None)
        predicate = self._predicates.get(key)
        if predicate and not predicate.is_defined:
            predicate.clear()
            on_first_call(predicate.procedure, partial(self._autoload, key))

    def recompile(self) -> None:
        self._skeletons.clear()
        self._wrappers.clear()
        self.entries.clear()
        for predicate in self.own():
            sources = [clause.source for clause in predicate.procedure.clauses()]
            if any(source.args[1] != "true" for source in sources):
                predicate.clear()
                for source in sources:
                    self.add(predicate, source)


def is_protected(key: Key) -> bool:
    found = core.find(key)
    return found is not None and found.iso


def _is_plain_call(module: object, goal: object) -> bool:
    """True if `Module:Goal` can be resolved before it runs."""
    name, args = parts(goal)
    is_named = isinstance(deref(module), str) and isinstance(name, str)
    return is_named and not core.is_control((name, len(args)))


class _Placed:
    """The scope of a clause from a file. The errors of its goals say where it is."""

    def __init__(self, module: Module, place: str) -> None:
        self.module = module
        self.place = place

    def is_built_in(self, key: Key) -> bool:
        return self.module.is_built_in(key)

    def instruction(self, key: Key, args: list[Any]) -> Instruction:
        return self.module.instruction(key, args, self.place)
