"""Running a goal, and its exceptions."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import NamedTuple

from relational.engine.context import Context, context_of
from relational.engine.control import Clock, TimeLimitError
from relational.engine.errors import NotAnIntegerError
from relational.kernel import (
    DONE,
    PAUSED,
    UNLIMITED,
    Builtin,
    Cut,
    CyclicTermError,
    Instruction,
    Machine,
    MemoryLimitError,
    Outcome,
    Search,
    Test,
    chain,
    detached,
)
from relational.prolog.errors import HaltError, PrologError, error, resource_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.calls import call
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.residuals import copy_with_goals, restoring
from relational.prolog.runtime.state import QueryState, state_of
from relational.prolog.terms import String, compare_atoms, parts, struct


def later(module: Module, goal: object) -> Instruction:
    """As `call`, but the goal is looked at only when the instruction runs."""
    return Builtin(lambda machine: call(module, machine, goal), [])


def in_order(module: Module, goal: object) -> Instruction:
    """As `later`, for a goal that may be woken in a fair search, where a cut would not prune."""

    def run(machine: Machine) -> Outcome:
        if state_of(machine).is_depth_first:
            return call(module, machine, goal)
        return depth_first(module, machine, goal).outcomes()

    return Builtin(run, [])


def fairly(machine: Machine, goal: Instruction | None) -> Outcome:
    """The answers of a fair search inside a Prolog query."""
    state_of(machine).is_depth_first = False
    return Search(machine, goal).outcomes()


class _Catch(NamedTuple):
    """A `catch/3` whose goal is running."""

    catcher: object
    recovery: object
    module: Module
    # How many tables were being filled. Those that an exception cuts short must not be kept.
    tables: int


def fail(machine: Machine) -> bool:
    return False


def catch(
    module: Module, machine: Machine, goal: object, catcher: object, recovery: object
) -> Instruction:
    machine.guard(_Catch(catcher, recovery, module, len(context_of(machine).scope.tables)))
    return call(module, machine, goal)


def _recover(machine: Machine, problem: Exception) -> bool:
    """Go back to the innermost `catch/3` that takes the exception, if there is one."""
    thrown = _as_prolog(problem)
    if thrown is None:
        return False
    if thrown.goals is None:  # Or else a search inside this one has copied it.
        thrown.ball, thrown.goals = copy_with_goals(machine, thrown.ball)
    while (handler := machine.unwind()) is not None:
        if machine.trial(handler.catcher, thrown.ball) is not None:
            while len(context_of(machine).scope.tables) > handler.tables:
                context_of(machine).scope.tables.popitem()
            caught = restoring(thrown.goals, thrown.ball, handler.catcher)
            recovery = later(handler.module, struct(",", caught, struct("call", handler.recovery)))
            machine.iso = True
            # The cut runs the cleanups of the goals that the exception has ended.
            unwinding = partial(_set_unwinding, state_of(machine))
            cleanups = [Test(unwinding, [thrown.ball]), Cut(machine.choice), Test(unwinding, [])]
            steps = [*cleanups, recovery] if machine.on_cut else [recovery]
            machine.push(machine.branch(chain(steps)))
            return True
    raise thrown.with_traceback(None) from None


def _set_unwinding(state: QueryState, machine: Machine, ball: object = None) -> bool:
    machine.assign(state.unwinding, ball)
    return True


class Cleanup:
    """A goal that runs when the latest choice is cut. It is the machine's `on_cut` until then."""

    def __init__(self, module: Module, machine: Machine, goal: object) -> None:
        self.module, self.goal = module, goal
        self.choice, self.start, self.outer = machine.choice, machine.mark(), machine.on_cut

    def __call__(self, machine: Machine) -> Outcome:
        if not machine.choice.is_older(self.choice):
            return True
        machine.on_cut, goal = self.outer, self.goal
        if state_of(machine).unwinding.value is not None:
            # The exception has undone the bindings of the set-up, which the goal needs.
            here = machine.mark()
            machine.restore(self.start)
            goal = machine.copy(goal)
            machine.restore(here)
        # Only the last cut of this goal goes down far enough to run the outer cleanup.
        either = struct(";", struct("call", goal), "true")
        return call(self.module, machine, struct("->", either, "true"))


def clean_up(machine: Machine, ball: object = None) -> None:
    """Run the cleanups that are still due when a query is given up, or an exception ends it."""
    while cleanup := machine.on_cut:
        machine.on_cut = cleanup.outer
        if ball is not None:
            machine.restore(cleanup.start)
            _set_unwinding(state_of(machine), machine, ball)
        first(cleanup.module, machine, cleanup.goal, "true")


@contextmanager
def cleaning_up(machine: Machine) -> Iterator[None]:
    """As in SWI-Prolog, `halt` runs no cleanup."""
    try:
        yield
    except (PrologError, TimeLimitError) as problem:
        if not isinstance(problem, HaltError):
            clean_up(machine, getattr(problem, "ball", "time_limit_exceeded"))
        raise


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
    if isinstance(problem, MemoryLimitError):
        return resource_error(
            f"the query passed its memory limit of {problem.limit / 2**20:,.0f} MB "
            "(resource_error). Look for a recursion that never ends, or raise the flag stack_limit."
        )
    if isinstance(problem, (MemoryError, OverflowError)):
        return resource_error("there is not enough memory.")
    if isinstance(problem, PrologError) and not isinstance(problem, HaltError):
        return problem
    return None


def new_machine(database: Database, timeout: float | None = None) -> Machine:
    """A machine for one query."""
    machine = Context(Clock.checked(timeout)).machine
    machine.iso, machine.order, machine.string = True, compare_atoms, String
    machine.memory_limit = min(arguments.integer(database.flags["stack_limit"]), sys.maxsize)
    machine.always_checks = database.flags["occurs_check"] == "true"
    state_of(machine).is_depth_first = True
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
    with closing(machine), cleaning_up(machine):
        found = context_of(machine).timed(lambda: first(module, machine, goal, template))
        return detached(found)
