"""`:- table`, on the tabling of the engine, in a search that is depth first and has cuts.

The first call of a predicate on a branch fills its tables to the end, and only then has answers.
So a cut, a negation or a `findall/3` outside the recursion sees them all.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from relational.engine import tabling
from relational.engine.context import MAX_NESTING, context_of
from relational.kernel import (
    Builtin,
    Call,
    Cell,
    Cut,
    Machine,
    Outcome,
    Procedure,
    Register,
    Struct,
    Test,
    chain,
    compile_clause,
    deref,
    variant,
)
from relational.prolog.builtins.declarations import declared
from relational.prolog.errors import domain_error, permission_error
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.state import state_of
from relational.prolog.terms import indicator, match, parts, struct

# Of these, only `incremental` and `dynamic` change what a program's answers are.
_OPTIONS = ("incremental", "dynamic", "variant", "subsumptive", "shared", "private", "opaque")
# From the machine, an argument's old value and a new one, to the value that is kept.
_Join = Callable[[Machine, object, object], object]
_JOINS: dict[object, _Join] = {
    "min": lambda machine, old, new: new if machine.compare(new, old) < 0 else old,
    "max": lambda machine, old, new: new if machine.compare(new, old) > 0 else old,
    "first": lambda machine, old, new: old,
    "-": lambda machine, old, new: old,
    "last": lambda machine, old, new: new,
}


@core.test("table/1", transparent=True)
def table(caller: Module, machine: Machine, term: object) -> bool:
    for module, each, options in declared(caller, term, _OPTIONS):
        key, modes = arguments.goal(each)
        if key in (("/", 2), ("//", 2)):
            key, modes = arguments.predicate_key(each), []
        joins = {
            place: _join(module, mode)
            for place, mode in enumerate(map(deref, modes))
            if not isinstance(mode, Cell) and mode not in ("index", "+")
        }
        predicate = module.define(key)
        module.wrap(predicate, "table")
        predicate.is_dynamic |= "dynamic" in options
        named = [mode if at in joins else struct("$VAR", "_") for at, mode in enumerate(modes)]
        predicate.tabling = machine.copy(Struct(key[0], named) if joins else indicator(key))
        call = partial(_call_afresh, module.database) if "incremental" in options else _call
        predicate.connect = partial(_connect, joins, call)
        predicate.connect(predicate.entry, predicate.procedure)
    return True


@core.test("abolish_all_tables/0 abolish_private_tables/0 abolish_table_subgoals/1")
def abolish_all_tables(machine: Machine, goal: object = None) -> bool:
    context_of(machine).complete.clear()
    return True


def _join(module: Module, mode: object) -> _Join:
    if mode in _JOINS:
        return _JOINS[mode]
    if mode == "sum":
        return lambda machine, old, new: module.database.evaluate(struct("+", old, new))
    if not (given := match(mode, "lattice", 1) or match(mode, "po", 1)):
        raise domain_error("tabled_mode", mode)
    name = arguments.atom(parts((match(given[0], "/", 2) or given)[0])[0])

    def lattice(machine: Machine, old: object, new: object) -> object:
        out = machine.fresh()
        joined = running.first(module, machine, struct(name, old, new, out), out)
        return old if joined is None else joined

    def partial_order(machine: Machine, old: object, new: object) -> object:
        return old if running.first(module, machine, struct(name, old, new), "true") else new

    return partial_order if match(mode, "po", 1) else lattice


def _join_all(joins: list[_Join], machine: Machine, old: object, new: object) -> object:
    rows = zip(joins, parts(old)[1], parts(new)[1], strict=True)
    kept = Struct("modes", [join(machine, a, b) for join, a, b in rows])
    return kept if machine.compare(kept, old) else None


def _connect(
    joins: dict[int, _Join],
    call: Callable[..., Outcome],
    entry: Procedure,
    clauses: Procedure,
    proves: bool = False,
) -> None:
    """Have `entry` consult tables that `clauses` fill. The moded arguments go last, as one."""
    head = [Cell() for _ in range(entry.arity)]
    own = head[:-1] if proves else head
    packed: list[object] = [cell for place, cell in enumerate(own) if place not in joins]
    if joins:
        packed.append(Struct("modes", [head[place] for place in joins]))
    packed += head[len(own) :]
    producer = Procedure("", len(packed))
    body = [Call(clauses, list(head))]
    producer.add(compile_clause(packed, body, iso=True))
    join = partial(_join_all, list(joins.values()))
    tabled = tabling.Tabled(entry.name, producer, "join" if joins else "", join, proves, iso=True)
    entry.add(compile_clause(head, [Builtin(call, [tabled, *packed])], iso=True))


def _call(machine: Machine, tabled: tabling.Tabled, *args: object) -> Outcome:
    context = context_of(machine)
    scope = context.scope
    if tabled not in scope.optimising:
        return _complete(machine, tabled, list(args))
    is_collected = state_of(machine).collecting.value is scope.tables
    if not is_collected or scope.nesting >= MAX_NESTING // 2:
        return tabling.call_tabled(machine, tabled, *args)
    # A `findall/3` cannot wait for later answers, so the call is solved in a search of its own.
    is_open = context.cache.setdefault((_call, tabled, variant(args, True)), Register())
    if is_open.value:
        problem = permission_error("collect", "incomplete_table", tabled.name)
        problem.message = f"the table of {tabled.name} depends on a findall of its own answers."
        raise problem
    return _complete(machine, tabled, list(args), is_open)


def _call_afresh(database: Database, machine: Machine, *args: Any) -> Outcome:
    """For an incremental table: drop the tables first, if a dynamic predicate has changed."""
    version = [each.procedure.generation for each in database.predicates() if each.is_dynamic]
    if context_of(machine).cache.get(_call_afresh) != version:
        context_of(machine).cache[_call_afresh] = version
        abolish_all_tables(machine)
    return _call(machine, *args)


def _complete(
    machine: Machine, tabled: tabling.Tabled, args: list[Any], is_open: Register | None = None
) -> Iterator[Any]:
    context = context_of(machine)
    if is_open is not None:
        machine.assign(is_open, True)
    within = context.scope.optimising
    scope = context.inner(tabled.name, optimising=within if tabled in within else (*within, tabled))
    context.enter(scope)
    # The producer has run to its end before the first answer comes.
    consult = Builtin(tabling.call_tabled, [tabled, *args])
    yield chain([consult, Cut(machine.choice), Test(running.fail, [])])
    while scope.held_back:
        yield tabling.release(scope)
    tabling.finish(context, scope, True)
    machine.pop()
    yield Builtin(tabling.call_tabled, [tabled, *args])
