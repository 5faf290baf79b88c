"""Calls, exceptions, global variables and the clocks."""

import math
import time
from functools import cache

from relational.kernel import (
    NIL,
    Cell,
    Compound,
    Instruction,
    Machine,
    Outcome,
    deref,
    make_list,
    substitute,
)
from relational.prolog.errors import (
    HaltError,
    PrologError,
    domain_error,
    existence_error,
    instantiation_error,
)
from relational.prolog.relations import call_relation
from relational.prolog.runtime import arguments, calls, grammar, running
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.libraries import LOGICAL, MODED, core
from relational.prolog.terms import struct

_STARTED = time.monotonic()

core.test("fail/0 false/0", iso=True, purity=LOGICAL, cut_free=True, hot=True)(running.fail)
for _arity in range(1, 12):
    core.builtin(
        f"call/{_arity}",
        transparent=True,
        iso=_arity <= 8,
        purity=MODED,
        meta=str(min(_arity - 1, 9)).ljust(_arity, "?"),
        hot=True,
    )(calls.call)
core.builtin(":/2", transparent=True)(calls.call_in)
core.builtin("catch/3", transparent=True, iso=True, meta="0?0")(running.catch)
core.builtin("catch_with_backtrace/3", transparent=True, meta="0?0")(running.catch)


@core.test("throw/1", iso=True)
def throw(machine: Machine, ball: object) -> bool:
    raise instantiation_error() if arguments.is_unbound(ball) else PrologError(ball)


@core.test("halt/1,0", iso=True)
def halt(machine: Machine, status: object = 0) -> bool:
    raise HaltError(arguments.integer(status))


@core.builtin("$on_cut/2", transparent=True)
def on_cut(module: Module, machine: Machine, cleanup: object, choice: object) -> bool:
    """Have a goal run when the latest choice is cut. Those below it must have older stamps."""
    outer, stamp = machine.on_cut, machine.choice.stamp

    def check(machine: Machine) -> object:
        if machine.choice.stamp >= stamp:
            return True
        machine.on_cut = outer
        # Only the last cut of this goal goes down far enough to run the outer cleanup.
        either = struct(";", struct("call", cleanup), "true")
        return calls.call(module, machine, struct("->", either, "true"))

    machine.on_cut = check
    return machine.unify(choice, machine.choice)


core.builtin("$choice/1")(lambda machine, out: machine.unify(out, machine.choice))
core.test("$is_latest/1")(lambda machine, choice: machine.choice is deref(choice))


@core.builtin("phrase/2,3", transparent=True, iso=True, purity=MODED, meta="2??")
@core.builtin("call_dcg/3", transparent=True, purity=MODED, meta="2??")
def phrase(
    module: Module, machine: Machine, body: object, start: object, end: object = NIL
) -> Instruction:
    if arguments.is_unbound(body):
        raise instantiation_error()
    grammar.check_lists(start, end)
    return calls.call(module, machine, grammar.phrase(body, start, end, machine.fresh))


@core.test("dcg_translate_rule/2")
def dcg_translate_rule(machine: Machine, term: object, out: object) -> bool:
    return machine.unify(out, grammar.translated(term, machine.fresh))


def _global(database: Database, name: object) -> Cell:
    """The cell of a global variable. It is older than any choice, so changes to it are trailed."""
    return database.globals[arguments.atom(name)]


@core.test("nb_setval/2", stateful=True)
def nb_setval(database: Database, machine: Machine, name: object, value: object) -> bool:
    # The copy outlives this query, so its variables are global too.
    if isinstance(value := deref(value), (Cell, Compound)):
        value = database.unshared(substitute(value, cache(lambda cell: machine.fresh_global())))
    _global(database, name).value = value
    return True


@core.test("b_setval/2", stateful=True)
def b_setval(database: Database, machine: Machine, name: object, value: object) -> bool:
    machine.assign(_global(database, name), value)
    return True


@core.test("nb_current/2", stateful=True)
def nb_current(database: Database, machine: Machine, name: object, value: object) -> bool:
    held = _global(database, name).value
    return held is not None and machine.unify(value, held)


@core.test("nb_getval/2 b_getval/2", stateful=True)
def nb_getval(database: Database, machine: Machine, name: object, value: object) -> bool:
    if (held := _global(database, name).value) is None:
        raise existence_error("variable", name)
    return machine.unify(value, held)


@core.test("nb_delete/1", stateful=True)
def nb_delete(database: Database, machine: Machine, name: object) -> bool:
    database.globals.pop(arguments.atom(name), None)
    return True


@core.test("flag/3", stateful=True)
def flag(database: Database, machine: Machine, key: object, old: object, new: object) -> bool:
    cell = database.globals["flag", arguments.goal(key)[0]]
    if not machine.unify(old, 0 if cell.value is None else cell.value):
        return False
    cell.value = deref(new) if isinstance(deref(new), str) else database.evaluate(new)
    return True


@core.test("sleep/1", stateful=True)
def sleep(database: Database, machine: Machine, seconds: object) -> bool:
    end = time.monotonic() + database.evaluate(seconds)
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, running.LOOK_INTERVAL))
        machine.poll()
    return True


@core.test("get_time/1")
def get_time(machine: Machine, now: object) -> bool:
    return machine.unify(now, time.time())


@core.test("statistics/2", stateful=True)
def statistics(database: Database, machine: Machine, key: object, value: object) -> bool:
    name = arguments.atom(key)
    cpu, wall = time.process_time(), time.monotonic() - _STARTED
    single = {"cputime": cpu, "process_cputime": cpu, "inferences": machine.calls}
    if name in single:
        return machine.unify(value, single[name])
    if name in ("memory", "global_stack", "local_stack", "core", "program"):
        return machine.unify(value, make_list([running.memory_in_use(), 0]))
    if name in ("stack", "globalused", "localused", "heapused"):
        return machine.unify(value, running.memory_in_use())
    totals = {"runtime": cpu * 1000, "walltime": wall * 1000, "real_time": time.time()}
    if name not in totals:
        raise domain_error("key", key)
    total, last = int(totals[name]), database.globals["statistics", name]
    since, last.value = total - arguments.integer(last.value or 0), total
    return machine.unify(value, make_list([total, since]))


@core.builtin("$relation/1", transparent=True)
def relation(module: Module, machine: Machine, goal: object) -> Outcome:
    """Call one of Python's relations, in a fair search that settles all it can."""
    key, args = arguments.goal(goal)
    function = module.database.relations.get(key[0])
    if not callable(function):
        raise module.missing(key)

    return call_relation(machine, function, args)


@core.builtin("call_with_time_limit/2", transparent=True)
def call_with_time_limit(module: Module, machine: Machine, limit: object, goal: object) -> bool:
    deadline, poll = time.monotonic() + module.database.evaluate(limit), machine.poll

    def check() -> None:
        nonlocal deadline
        poll()
        if time.monotonic() > deadline:
            deadline = math.inf
            raise PrologError("time_limit_exceeded")

    machine.poll = check
    try:
        return running.advance(running.nested(module, machine, goal))
    finally:
        machine.poll = poll
