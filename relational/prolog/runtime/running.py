"""Running a goal: exceptions, and the limits on time and memory."""

import mmap
import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from relational.engine.context import Context, context_of
from relational.engine.control import Clock
from relational.engine.errors import NotAnIntegerError
from relational.kernel import (
    DONE,
    PAUSED,
    UNLIMITED,
    Builtin,
    Choice,
    Continuation,
    Cut,
    CyclicTermError,
    Instruction,
    Machine,
    Search,
    Test,
    chain,
)
from relational.prolog.errors import HaltError, PrologError, error, resource_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.calls import call
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.residuals import copy_with_goals, restoring
from relational.prolog.terms import parts, struct

# Seconds between looks at the memory. A look takes about 15 microseconds.
LOOK_INTERVAL = 0.02
_STATM = Path("/proc/self/statm")
# The mean size of the objects that a deep recursion holds, as measured beside `_STATM`.
_BYTES_PER_BLOCK = 45


def later(module: Module, goal: object) -> Instruction:
    """As `call`, but the goal is looked at only when the instruction runs."""
    return Builtin(lambda machine: call(module, machine, goal), [])


class _Catch(NamedTuple):
    """A `catch/3` whose goal is running. It is the one slot of a continuation that leaves it."""

    guard: Choice
    catcher: object
    recovery: object
    module: Module
    # How many tables were being filled. Those that an exception cuts short must not be kept.
    tables: int


def _leave(machine: Machine) -> bool:
    frame = machine.slots[0]
    assert isinstance(frame, _Catch)
    if machine.choice is frame.guard:
        machine.cut(frame.guard.below or frame.guard)
    return True


def fail(machine: Machine) -> bool:
    return False


_LEAVE = Builtin(_leave, [])
_FAIL = Test(fail, [])


def catch(
    module: Module, machine: Machine, goal: object, catcher: object, recovery: object
) -> Instruction:
    machine.save()
    after = machine.continuation
    # This choice has nothing to offer. It keeps the state that an exception must return to.
    guard = Choice(machine.trail, Continuation(_FAIL, [], True, after))
    machine.push(guard)
    frame = _Catch(guard, catcher, recovery, module, len(context_of(machine).scope.tables))
    machine.continuation = Continuation(_LEAVE, [frame], True, after)
    return call(module, machine, goal)


def _recover(machine: Machine, problem: Exception) -> bool:
    """Go back to the innermost `catch/3` that takes the exception, if there is one."""
    thrown = _as_prolog(problem)
    if thrown is None:
        return False
    if thrown.goals is None:  # Or else a search inside this one has copied it.
        thrown.ball, thrown.goals = copy_with_goals(machine, thrown.ball)
    place: Continuation | None = machine.continuation
    while place is not None:
        if place.goal is _LEAVE and isinstance(frame := place.slots[0], _Catch):
            machine.restore(frame.guard.state)
            machine.cut(frame.guard.below or frame.guard)
            if machine.trial(frame.catcher, thrown.ball) is not None:
                while len(context_of(machine).scope.tables) > frame.tables:
                    context_of(machine).scope.tables.popitem()
                caught = restoring(thrown.goals, thrown.ball, frame.catcher)
                recovery = later(frame.module, struct(",", caught, struct("call", frame.recovery)))
                # The cut runs the cleanups of the goals that the exception has ended.
                goal = chain([Cut(machine.choice), recovery])
                machine.push(Choice(machine.trail, Continuation(goal, [], True, place.parent)))
                return True
        place = place.parent
    # The traceback would keep the whole of a deep recursion alive.
    raise thrown.with_traceback(None) from None


def _cyclic() -> PrologError:
    message = "a term holds itself, as after X = f(X), and cannot be used here."
    return error(struct("representation_error", "cyclic_term"), message=message)


def _as_prolog(problem: Exception) -> PrologError | None:
    if isinstance(problem, CyclicTermError):
        return _cyclic()
    if isinstance(problem, NotAnIntegerError):
        return type_error("integer", problem.term)
    if isinstance(problem, RecursionError):
        return resource_error(f"a clause or a goal is nested too deeply: {problem}.")
    if isinstance(problem, (MemoryError, OverflowError)):
        return resource_error("there is not enough memory.")
    if isinstance(problem, PrologError) and not isinstance(problem, HaltError):
        return problem
    return None


def memory_in_use() -> int:
    if _STATM.exists():
        return int(_STATM.read_bytes().split()[1]) * mmap.PAGESIZE
    return sys.getallocatedblocks() * _BYTES_PER_BLOCK


class _MemoryLimit:
    """Holds a query to the memory that the flag `stack_limit` allows it."""

    def __init__(self, database: Database, poll: Callable[[], object]) -> None:
        self.flags = database.flags
        self.poll = poll
        self._next_look = monotonic() + LOOK_INTERVAL
        self._start: int | None = None
        self._last = 0

    def check(self) -> None:
        self.poll()
        if monotonic() < self._next_look:
            return
        used, limit = memory_in_use(), arguments.integer(self.flags["stack_limit"])
        self._next_look = monotonic() + LOOK_INTERVAL
        self._start = min(used, self._start or used)
        # Memory that was freed may not have gone back to the system, so only growth counts.
        is_growing, self._last = used > self._last, used
        if is_growing and used - self._start > limit:
            raise resource_error(
                f"the query passed its memory limit of {limit / 2**20:,.0f} MB (resource_error). "
                "Look for a recursion that never ends, or raise the flag stack_limit."
            )


def new_machine(database: Database, timeout: float | None = None) -> Machine:
    """A machine for one query."""
    machine = Context(Clock.checked(timeout)).machine
    machine.poll = _MemoryLimit(database, machine.poll).check
    machine.iso = True
    machine.always_checks = database.flags["occurs_check"] == "true"
    return machine


def depth_first(module: Module, machine: Machine, goal: object) -> Search:
    """The search for a goal's answers in Prolog's order."""

    def begin(machine: Machine) -> Instruction:
        machine.iso = True
        return call(module, machine, goal)

    return Search(machine, Builtin(begin, []), fair=False, recover=_recover)


def advance(search: Search) -> bool:
    """Go to the next answer, which is then the machine's state, or say that there is none."""
    machine, status = search.machine, PAUSED
    fuel = machine.fuel
    while status == PAUSED:
        machine.fuel = UNLIMITED
        status = search.advance()
    machine.fuel = fuel
    return status != DONE


def nested(module: Module, machine: Machine, goal: object) -> Search:
    """The search for a goal's first answer, inside a builtin.

    Its cuts stop at a choice of its own, so that they are not taken to end any goal outside it.
    """
    return depth_first(module, machine, struct(";", struct("once", goal), "fail"))


def first(module: Module, machine: Machine, goal: object, template: object) -> object:
    """A copy of the template at the goal's first answer, or None. The state is left as it was."""
    search = nested(module, machine, goal)
    try:
        return machine.copy(template) if advance(search) else None
    finally:
        machine.restore(search.origin)


def solve(module: Module, goal: object, template: object = "true") -> object:
    """As `first`, in a query of its own."""
    machine = new_machine(module.database)
    template, goal = parts(machine.copy(struct("-", template, goal)))[1]
    return context_of(machine).timed(lambda: first(module, machine, goal, template))
