"""Adding, removing and looking at clauses. A call sees those that there were when it began."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from relational.kernel import (
    Builtin,
    Call,
    Cell,
    Clause,
    Compound,
    Dispatch,
    Machine,
    Outcome,
    Procedure,
    Struct,
    compile_clause,
    deref,
    detached,
)
from relational.prolog.builtins.declarations import declared
from relational.prolog.builtins.streams import current_output
from relational.prolog.errors import existence_error, permission_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database, Module, is_protected
from relational.prolog.runtime.libraries import Declaration, attempts, core, one_of
from relational.prolog.runtime.listing import predicate_text
from relational.prolog.runtime.predicates import Predicate
from relational.prolog.terms import Key, indicator, match, parts, struct, unqualified


@dataclass(frozen=True)
class _Reference:
    predicate: Predicate
    clause: Clause

    def __repr__(self) -> str:
        return f"<clause>({id(self.clause):#x})"

    def current(self, machine: Machine) -> Clause | None:
        """The clause, which may have been compiled again since. None if it has been erased."""
        source = self.clause.source
        living = self.predicate.matching(machine, parts(machine.copy(source.args[0]))[1])
        return next((clause for clause in living if clause.source is source), None)


def _reference(term: object) -> _Reference:
    if not isinstance(term := deref(term), _Reference):
        raise type_error("db_reference", term)
    return term


def _add(at_end: bool, caller: Module, machine: Machine, term: object, out: object = None) -> bool:
    term = detached(term)
    if out is None and type(term) is Struct:
        # Programs assert facts in their inner loops, so those take a short way.
        args = term.args
        if predicate := caller.dynamics.get((term.name, len(args))):
            fact = compile_clause(args, (), True)
            fact.source = Struct(":-", [term, "true"])
            predicate.procedure.add(fact, at_end)
            return True
    if out is not None:
        arguments.unbound(out)
    module, source = caller.rule(term)
    key = arguments.goal(source.args[0])[0]
    if key == ("=>", 2):
        raise permission_error("assert", "single_sided_rule", term)
    predicate = module.dynamic(key)
    clause = module.add(predicate, source, at_end)
    return out is None or machine.unify(out, _Reference(predicate, clause))


core.test("assertz/1", transparent=True, iso=True)(partial(_add, True))
core.test("assertz/2 assert/1,2", transparent=True)(partial(_add, True))
core.test("asserta/1", transparent=True, iso=True)(partial(_add, False))
core.test("asserta/2", transparent=True)(partial(_add, False))


@core.test("erase/1")
def erase(machine: Machine, term: object) -> bool:
    reference = _reference(term)
    if not reference.predicate.is_dynamic:
        raise permission_error("modify", "static_procedure", reference.predicate.indicator)
    procedure = reference.predicate.procedure
    if procedure.erase(reference.clause):
        return True
    return (clause := reference.current(machine)) is not None and procedure.erase(clause)


def _find(caller: Module, head: object) -> tuple[Module, Predicate | None, object, list[Any]]:
    """A head's module, its own or imported predicate, the bare head and its arguments."""
    if type(head) is Struct:
        args = head.args
        if predicate := caller.dynamics.get((head.name, len(args))):
            return caller, predicate, head, args
    module, head = caller.stripped(head)
    key, args = arguments.goal(head)
    predicate = module.local(key)
    if predicate and predicate.is_dynamic:
        module.dynamic(key)
    return module, predicate, head, args


def _take(machine: Machine, procedure: Procedure, pattern: object, clause: Clause) -> bool:
    if fits := machine.unify(pattern, machine.copy(clause.source)):
        procedure.erase(clause)
    return fits


@core.builtin("retract/1", transparent=True, iso=True)
def retract(caller: Module, machine: Machine, term: object) -> Outcome:
    body = "true"
    if type(term) is not Struct or term.name in (":-", ":"):
        caller, term = caller.stripped(term)
        term, body = match(term, ":-", 2) or (term, body)
    _, predicate, head, args = _find(caller, term)
    if predicate is None or not predicate.is_dynamic:
        key = arguments.goal(head)[0]
        if predicate is None and not is_protected(key):
            return False
        name = predicate.indicator if predicate else indicator(key)
        raise permission_error("modify", "static_procedure", name)
    attempt = partial(_take, machine, predicate.procedure, Struct(":-", [head, body]))
    return attempts(machine, attempt, predicate.matching(machine, args))


@core.test("retractall/1", transparent=True, iso=True)
def retractall(caller: Module, machine: Machine, term: object) -> bool:
    module, predicate, head, args = _find(caller, term)
    if predicate is None or not predicate.is_dynamic:
        predicate = module.dynamic(arguments.goal(head)[0])
    for clause in predicate.matching(machine, args):
        if machine.trial(head, machine.copy(clause.source.arg(0))) is not None:
            predicate.procedure.erase(clause)
    return True


@core.test("abolish/1", transparent=True, iso=True)
@core.test("abolish/2", transparent=True)
def abolish(caller: Module, machine: Machine, term: object, arity: object = None) -> bool:
    module, term = caller.stripped(term)
    key = arguments.predicate_key(term if arity is None else struct("/", term, arity))
    module.undefine(module.define(key))
    return True


@core.instruction("clause/2", iso=True)
def _clause(caller: Module, args: list[Any]) -> Builtin:
    return Builtin(Dispatch(caller.mirrors, partial(clause, caller)), args)


@core.builtin("clause/3", transparent=True)
def clause(
    caller: Module, machine: Machine, head: object, body: object, out: object = None
) -> Outcome:
    if out is not None and not arguments.is_unbound(out):
        reference = _reference(out)
        if reference.current(machine) is None:
            return False
        own, own_body = parts(machine.copy(reference.clause.source))[1]
        name, head = unqualified(head, caller.name)
        if match(head, ":", 2) or (isinstance(head, Cell) and name != reference.predicate.module):
            own = struct(":", reference.predicate.module, own)
        return machine.unify(head, own) and machine.unify(body, own_body)
    module, predicate, head, args = _find(caller, head)
    pattern = Struct(":-", [head, body])
    key = predicate.key if predicate else arguments.goal(head)[0]
    if (predicate := predicate or module.defined(key)) is None:
        found = _supplied(module, key)
        if found and not found.library:
            raise permission_error("access", "private_procedure", indicator(key))
        return one_of(machine, pattern, map(machine.copy, found.rules if found else ()))
    if out is None and (mirror := predicate.mirror()):
        if module is caller and predicate.module == caller.name:
            caller.mirrors[predicate.key[0], mirror.arity] = mirror
            predicate.procedure.derived = caller.mirrors
        return Call(mirror, [*args, body])

    def attempt(clause: Clause) -> bool:
        fits = machine.unify(pattern, machine.copy(clause.source))
        return fits and (out is None or machine.unify(out, _Reference(predicate, clause)))

    return attempts(machine, attempt, predicate.matching(machine, args))


@core.test("compile_predicates/1", transparent=True)
def compile_predicates(caller: Module, machine: Machine, term: object) -> bool:
    """Make dynamic predicates static."""
    for module, each, _ in declared(caller, term):
        module.define(key := arguments.predicate_key(each)).is_dynamic = False
        module.database.forget(key)
    return True


@core.test("listing/0,1", transparent=True)
def listing(caller: Module, machine: Machine, term: object = None) -> bool:
    database = caller.database
    for module, each, _ in [(caller, None, [])] if term is None else declared(caller, term):
        is_name = each is None or isinstance(each, str)
        name, arity = (each, None) if is_name else arguments.predicate_key(each)
        found = [own for own in module.known(name) if arity in (None, own.key[1])]
        if term is not None and not found:
            raise existence_error("procedure", each)
        for predicate in found:
            text = predicate_text(predicate, database.syntax.operators, module.name)
            current_output(database, machine).write(text)
    return True


def _supplied(module: Module, key: Key) -> Declaration | None:
    return None if key[0].endswith("_") else module.libraries.find(key)


def _split(caller: Module, term: object) -> tuple[object, object]:
    """The module of `Module:Term`, which may be a variable, and the term."""
    name, term = unqualified(term, caller.name)
    sides = match(term, ":", 2)
    return (sides[0], sides[1]) if sides else (name, term)


def _known(database: Database, module: object, name: object) -> Iterator[tuple[str, Predicate]]:
    """The program's predicates with a name, each with a module that has it. Any may be unbound."""
    wanted = None if arguments.is_unbound(name) else deref(name)
    if isinstance(module, Cell):
        modules = list(database.modules.values())
        return ((each.name, own) for each in modules for own in each.known(wanted))
    home = database.module(module)
    found = home.known(wanted)
    if home.parent and wanted is not None:
        found += [own for own in home.parent.known(wanted) if not home.local(own.key)]
    return ((home.name, own) for own in found)


def _head(machine: Machine, key: Key) -> object:
    return Struct(key[0], [machine.fresh() for _ in range(key[1])]) if key[1] else key[0]


@core.builtin("current_predicate/1", transparent=True, iso=True)
def current_predicate(caller: Module, machine: Machine, term: object) -> Outcome:
    module, bare = _split(caller, term)
    if isinstance(bare, Cell):
        machine.unify(bare, struct("/", machine.fresh(), machine.fresh()))
    sides = match(bare, "/", 2) or match(bare, "//", 2)
    if not sides or not (isinstance(sides[0], (Cell, str)) and isinstance(sides[1], (Cell, int))):
        raise type_error("predicate_indicator", bare)
    extra = 0 if match(bare, "/", 2) else 2
    if isinstance(sides[0], str) and isinstance(sides[1], int) and isinstance(module, str):
        home, key = caller.database.module(module), (sides[0], sides[1] + extra)
        supplied = _supplied(home, key)
        return bool(home.defined(key) or (supplied and not supplied.library))
    found = [
        struct("-", name, predicate.key[0], predicate.key[1] - extra)
        for name, predicate in _known(caller.database, module, sides[0])
        if predicate.key[1] >= extra
    ]
    return one_of(machine, struct("-", module, *sides), found)


@core.builtin("predicate_property/2", transparent=True, iso=True)
def predicate_property(caller: Module, machine: Machine, head: object, out: object) -> Outcome:
    module, head = _split(caller, head)
    if isinstance(head, Cell) or isinstance(module, Cell):
        found = [
            struct("-", name, _head(machine, predicate.key), each)
            for name, predicate in _known(caller.database, module, parts(head)[0])
            for each in _properties(name, predicate, caller.database)
        ]
        return one_of(machine, struct("-", module, head, out), found)
    if not isinstance(head, (str, Compound)):
        return False
    home, key = caller.database.module(module), arguments.goal(head)[0]
    if predicate := home.defined(key):
        if count := match(out, "number_of_rules", 1):
            bodies = [each.source.args[1] for each in predicate.procedure.clauses()]
            return machine.unify(count[0], len(bodies) - bodies.count("true"))
        return _some(machine, out, _properties(home.name, predicate, caller.database))
    if supplied := _supplied(home, key):
        return _some(machine, out, _traits(supplied))
    if modes := match(out, "meta_predicate", 1):  # It may be declared before it is defined.
        meta = home.predicate(key).meta
        return bool(meta) and machine.unify(modes[0], Struct(key[0], list(meta)))
    return deref(out) == "undefined" and bool(home.predicate(key).mentioned)


def _some(machine: Machine, out: object, properties: Iterator[object]) -> Outcome:
    """Asking for one property leaves no choice point, and works out none after it."""
    name = parts(out)[0]
    if isinstance(name, Cell):
        return one_of(machine, out, properties)
    found = next((each for each in properties if parts(each)[0] == name), None)
    return found is not None and machine.unify(out, found)


def _traits(found: Declaration) -> Iterator[object]:
    yield from ("visible", "defined", "static")
    yield struct("implementation_module", found.library or "system")
    if found.library:
        yield struct("imported_from", found.library)
        yield struct("number_of_clauses", len(found.rules))
    else:
        yield from ("built_in", "system", struct("imported_from", "system"))
    if not found.rules:
        yield "foreign"
    if found.iso:
        yield "iso"
    if found.meta:
        modes: list[object] = [int(mode) if mode.isdigit() else mode for mode in found.meta]
        yield struct("meta_predicate", Struct(found.key[0], modes[: found.key[1]]))


def _properties(module: str, predicate: Predicate, database: Database) -> Iterator[object]:
    yield from ("interpreted", "visible", "dynamic" if predicate.is_dynamic else "static")
    yield struct("implementation_module", predicate.module)
    if predicate.module != module:
        yield struct("imported_from", predicate.module)
    elif predicate.key in database.modules[module].exports:
        yield "exported"
    if predicate.meta:
        yield struct("meta_predicate", Struct(predicate.key[0], list(predicate.meta)))
        yield "transparent"
    if predicate.file is not None:
        yield struct("file", str(predicate.file.resolve()))
        origins = (clause.source.source for clause in predicate.procedure.clauses())
        if origin := next(filter(None, origins), None):
            yield struct("line_count", int(origin.place.rpartition(":")[2]))
    if predicate.is_multifile:
        yield "multifile"
    if predicate.is_discontiguous:
        yield "discontiguous"
    if predicate.is_non_terminal:
        yield "non_terminal"
    if predicate.is_single_sided:
        yield "ssu"
    if predicate.is_tabled:
        yield "tabled"
    yield struct("number_of_clauses", predicate.procedure.count - predicate.is_single_sided)
    yield "defined"
