"""Adding, removing and looking at clauses. A call sees those that there were when it began."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from relational.kernel import Call, Clause, Machine, Outcome, Struct, deref
from relational.prolog.errors import existence_error, permission_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database, Predicate, rule
from relational.prolog.runtime.libraries import attempts, core, one_of
from relational.prolog.terms import indicator, match, parts, struct


@dataclass(frozen=True)
class _Reference:
    predicate: Predicate
    clause: Clause

    def __repr__(self) -> str:
        return f"<clause>({id(self.clause):#x})"


def _reference(term: object) -> _Reference:
    if not isinstance(term := deref(term), _Reference):
        raise type_error("db_reference", term)
    return term


def _add(database: Database, machine: Machine, term: object, out: object, at_end: bool) -> bool:
    source = rule(machine.copy(term))
    predicate = database.dynamic(arguments.goal(source.args[0])[0])
    clause = database.add(predicate, source, at_end)
    return out is None or machine.unify(out, _Reference(predicate, clause))


@core.test("assertz/1", stateful=True, iso=True)
@core.test("assertz/2 assert/1,2", stateful=True)
def assertz(database: Database, machine: Machine, term: object, out: object = None) -> bool:
    return _add(database, machine, term, out, at_end=True)


@core.test("asserta/1", stateful=True, iso=True)
@core.test("asserta/2", stateful=True)
def asserta(database: Database, machine: Machine, term: object, out: object = None) -> bool:
    return _add(database, machine, term, out, at_end=False)


@core.test("erase/1", stateful=True)
def erase(database: Database, machine: Machine, term: object) -> bool:
    reference = _reference(term)
    if not database.dynamic(reference.predicate.key).procedure.erase(reference.clause):
        raise existence_error("db_reference", term)
    return True


@core.builtin("retract/1", stateful=True, iso=True)
def retract(database: Database, machine: Machine, term: object) -> Outcome:
    pattern = rule(term)
    key, args = arguments.goal(pattern.args[0])
    if not (database.defined(key) or database.is_protected(key)):
        return False
    predicate = database.dynamic(key)

    def attempt(clause: Clause) -> bool:
        if fits := machine.unify(pattern, machine.copy(clause.source)):
            predicate.procedure.erase(clause)
        return fits

    return attempts(machine, attempt, predicate.matching(args))


@core.test("retractall/1", stateful=True, iso=True)
def retractall(database: Database, machine: Machine, term: object) -> bool:
    head = arguments.unqualified(term)
    key, args = arguments.goal(head)
    predicate = database.dynamic(key)
    for clause in predicate.matching(args):
        if machine.trial(head, machine.copy(clause.source.args[0])) is not None:
            predicate.procedure.erase(clause)
    return True


@core.test("abolish/1", stateful=True, iso=True)
@core.test("abolish/2", stateful=True)
def abolish(database: Database, machine: Machine, term: object, arity: object = None) -> bool:
    key = arguments.predicate_key(term if arity is None else struct("/", term, arity))
    database.undefine(database.define(key))
    return True


@core.builtin("clause/2", stateful=True, iso=True)
@core.builtin("clause/3", stateful=True)
def clause(
    database: Database, machine: Machine, head: object, body: object, out: object = None
) -> Outcome:
    head = arguments.unqualified(head)
    pattern = struct(":-", head, body)
    if out is not None and not arguments.is_unbound(out):
        return machine.unify(pattern, machine.copy(_reference(out).clause.source))
    key, args = arguments.goal(head)
    predicate = database.defined(key)
    if predicate is None:
        if _is_built_in(database, key):
            raise permission_error("access", "private_procedure", indicator(key))
        rules = database.libraries.rules(key) if database.libraries.offers(key) else []
        return one_of(machine, pattern, map(machine.copy, rules))
    if out is None and (mirror := predicate.mirror()):
        return Call(mirror, [*args, body])

    def attempt(clause: Clause) -> bool:
        fits = machine.unify(pattern, machine.copy(clause.source))
        return fits and (out is None or machine.unify(out, _Reference(predicate, clause)))

    return attempts(machine, attempt, predicate.matching(args))


def _is_built_in(database: Database, key: Any) -> bool:
    found = database.libraries.find(key)
    return found is not None and found.system


def _own(database: Database, name: object) -> list[Predicate]:
    """The program's predicates that have this name, or any if it is unbound."""
    return database.own(None if arguments.is_unbound(name) else deref(name))


def _head(machine: Machine, predicate: Predicate) -> object:
    name, arity = predicate.key
    return Struct(name, [machine.fresh() for _ in range(arity)]) if arity else name


@core.builtin("current_predicate/1", stateful=True, iso=True)
def current_predicate(database: Database, machine: Machine, term: object) -> Outcome:
    term = arguments.unqualified(term)
    sides = match(term, "/", 2)
    if not sides and not arguments.is_unbound(term):
        raise type_error("predicate_indicator", term)
    name, arity = (arguments.unqualified(sides[0]), sides[1]) if sides else (term, None)
    found = (indicator(it.key) for it in _own(database, name))
    return one_of(machine, struct("/", name, arity) if sides else term, found)


@core.builtin("current_predicate/2", stateful=True)
def current_head(database: Database, machine: Machine, name: object, head: object) -> Outcome:
    found = [struct("-", it.key[0], _head(machine, it)) for it in _own(database, name)]
    return one_of(machine, struct("-", name, arguments.unqualified(head)), found)


@core.builtin("predicate_property/2", stateful=True, iso=True)
def predicate_property(database: Database, machine: Machine, head: object, out: object) -> Outcome:
    head = arguments.unqualified(head)
    if not arguments.is_unbound(head) and not database.defined(key := arguments.goal(head)[0]):
        if _is_built_in(database, key):
            return one_of(machine, out, ["built_in", "system", "defined", "visible", "static"])
        return database.libraries.offers(key) and one_of(
            machine, out, ["defined", "visible", "static"]
        )
    found = [
        struct("-", _head(machine, predicate), each)
        for predicate in _own(database, parts(head)[0])
        for each in _properties(predicate)
    ]
    return one_of(machine, struct("-", head, out), found)


def _properties(predicate: Predicate) -> Iterator[object]:
    yield from ("interpreted", "visible", "defined")
    yield "dynamic" if predicate.is_dynamic else "static"
    yield struct("number_of_clauses", predicate.procedure.count)
    if predicate.is_tabled:
        yield "tabled"
