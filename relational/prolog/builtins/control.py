"""Calls, exceptions, limits and the clocks."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from relational.engine.memory import LOOK_INTERVAL, memory_in_use
from relational.kernel import (
    NIL,
    Builtin,
    Call,
    Cell,
    Dispatch,
    Instruction,
    Machine,
    Outcome,
    Procedure,
    Search,
    Unify,
    compile_clause,
    make_list,
)
from relational.prolog.errors import (
    HaltError,
    PrologError,
    describe,
    domain_error,
    instantiation_error,
)
from relational.prolog.runtime import arguments, calls, grammar, running
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.libraries import LOGICAL, MODED, core
from relational.prolog.runtime.state import state_of
from relational.prolog.terms import match

_STARTED = time.monotonic()

core.test("fail/0 false/0", iso=True, purity=LOGICAL, cut_free=True, hot=True)(running.fail)
for _arity in range(1, 12):
    core.instruction(
        f"call/{_arity}",
        iso=_arity <= 8,
        purity=MODED,
        meta=str(min(_arity - 1, 9)).ljust(_arity, "?"),
        hot=True,
    )(lambda module, args: Builtin(Dispatch(module.entries, partial(calls.call, module)), args))
core.builtin(":/2", transparent=True)(calls.call_in)
core.builtin("catch/3", transparent=True, iso=True, meta="0?0")(running.catch)
core.builtin("catch_with_backtrace/3", transparent=True, meta="0?0")(running.catch)


@core.test("throw/1", iso=True)
def throw(machine: Machine, ball: object) -> bool:
    raise instantiation_error() if arguments.is_unbound(ball) else PrologError(ball)


@core.test("$describe/2")
def describe_ball(machine: Machine, ball: object, out: object) -> bool:
    return machine.unify(out, describe(ball))


@core.test("halt/1,0", iso=True)
def halt(machine: Machine, status: object = 0) -> bool:
    raise HaltError(arguments.integer(status))


@core.builtin("$on_cut/2", transparent=True)
def on_cut(module: Module, machine: Machine, cleanup: object, choice: object) -> bool:
    """Have a goal run when the latest choice is cut."""
    machine.on_cut = running.Cleanup(module, machine, cleanup)
    return machine.unify(choice, machine.choice)


@core.test("$unwinding/1")
def unwinding(machine: Machine, ball: object) -> bool:
    thrown = state_of(machine).unwinding.value
    return thrown is not None and machine.unify(ball, thrown)


def _latest_choice() -> Procedure:
    """A procedure whose argument is the choice that was the latest at its call."""
    procedure, out, barrier = Procedure("", 1), Cell(), Cell()
    procedure.add(compile_clause([out], [Unify(out, barrier)], iso=True, barrier=barrier))
    return procedure


_CHOICE = _latest_choice()
core.instruction("$choice/1")(lambda module, args: Call(_CHOICE, args))


@core.builtin("phrase/2,3", transparent=True, iso=True, purity=MODED, meta="2??")
def phrase(
    module: Module, machine: Machine, body: object, start: object, end: object = NIL
) -> Instruction:
    grammar.check_lists(start, end)
    return call_dcg(module, machine, body, start, end)


@core.builtin("call_dcg/3", transparent=True, purity=MODED, meta="2??")
def call_dcg(
    module: Module, machine: Machine, body: object, start: object, end: object
) -> Instruction:
    module, body = module.stripped(body)
    if arguments.is_unbound(body):
        raise instantiation_error()
    return calls.call(module, machine, grammar.phrase(body, start, end, machine.fresh))


@core.test("dcg_translate_rule/2")
def dcg_translate_rule(machine: Machine, term: object, out: object) -> bool:
    is_rule = match(term, "-->", 2) is not None
    return is_rule and machine.unify(out, grammar.translated(term, machine.fresh))


@core.test("sleep/1", stateful=True)
def sleep(database: Database, machine: Machine, seconds: object) -> bool:
    end = time.monotonic() + database.evaluate(seconds)
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, LOOK_INTERVAL))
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
        return machine.unify(value, make_list([memory_in_use()[0], 0]))
    if name in ("stack", "globalused", "localused", "heapused"):
        return machine.unify(value, memory_in_use()[0])
    totals = {"runtime": cpu * 1000, "walltime": wall * 1000, "real_time": time.time()}
    if name not in totals:
        raise domain_error("key", key)
    total, last = int(totals[name]), (statistics, name)
    since, database.counters[last] = total - database.counters.get(last, 0), total
    return machine.unify(value, make_list([total, since]))


def _advance(search: Search, is_over: Callable[[], bool], ball: str) -> bool:
    """Go to a search's next answer, and throw the ball inside it once a limit is passed."""
    machine, poll = search.machine, search.machine.poll

    def check() -> None:
        poll()
        if is_over():
            machine.poll = poll
            raise PrologError(ball)

    machine.poll = check
    try:
        return running.advance(search)
    finally:
        machine.poll = poll


@core.builtin("call_with_time_limit/2", transparent=True, meta="+0")
def call_with_time_limit(module: Module, machine: Machine, limit: object, goal: object) -> bool:
    deadline = time.monotonic() + module.database.evaluate(limit)
    search = running.nested(module, machine, goal)
    return _advance(search, lambda: time.monotonic() > deadline, "time_limit_exceeded")


@core.builtin("call_with_inference_limit/3", transparent=True, meta="0+-")
def call_with_inference_limit(
    module: Module, machine: Machine, goal: object, limit: object, result: object
) -> Outcome:
    """Each answer may take `limit` inferences. Calls of built-ins do not count."""
    most, exceeded = arguments.integer(limit), "inference_limit_exceeded"

    def outcomes() -> Iterator[bool]:
        search = running.depth_first(module, machine, goal)
        while not search.is_exhausted:
            is_past = _counter(machine, most)
            try:
                is_found = _advance(search, is_past, exceeded)
                is_over = is_past()
            except PrologError as problem:
                if problem.ball != exceeded:
                    raise
                is_found, is_over = False, True  # The innermost call reports an outer limit too.
            if is_over:
                machine.restore(search.origin)
                machine.pop()
                yield machine.unify(result, exceeded)
            if is_over or not is_found:
                return
            if search.is_exhausted:
                machine.pop()
            yield machine.unify(result, "!" if search.is_exhausted else "true")

    return outcomes()


def _counter(machine: Machine, most: int) -> Callable[[], bool]:
    """A test of whether a call past the next `most` has been made, since it last said so."""
    limit = machine.calls + most

    def is_past() -> bool:
        nonlocal limit
        before, limit = limit, max(limit, machine.calls)
        return limit > before

    return is_past
