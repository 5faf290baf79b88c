"""Goals that wait for values, and a trial run of a goal.

A goal that would flounder if it ran now, such as `membero` on an unknown list, is *delayed*. It
wakes when it can go on, and is forced at its `stage` if nothing else has given it what it needs.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any, ClassVar, final

from relational.engine.constraints import base
from relational.engine.constraints.base import Postponed
from relational.engine.context import context_of
from relational.engine.control import TimeLimitError
from relational.engine.goal import Goal
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Term
from relational.kernel import (
    DONE,
    Builtin,
    Call,
    Cell,
    Constraint,
    Instruction,
    Machine,
    Outcome,
    Search,
    Test,
    chain,
)

# The limits of a trial run: recursive calls, and steps of any kind. A user's own `member` or `next
# to` on a street of 20 is within them, and a recursion that is not costs little beside its search.
MAX_TRIAL_CALLS = 64
MAX_TRIAL_STEPS = 8192


class Stage(IntEnum):
    """When a goal is forced. The first three are also forced before a recursion that needs them."""

    GENERATOR = 0  # It can make its own values.
    UNSURE = 1  # Its function may have no use for the value that it waits for.
    TESTED = 2  # Its function has tested a variable, but its goal may give that a value.
    VALUES = 3  # It is an error if it has no values by now.
    SUBQUERY = 4
    NEVER = 5


class Delay:
    stage: ClassVar[Stage] = Stage.NEVER
    # If it waits to call a user's function: what stays the same as it moves from stage to stage.
    origin: object = None

    def resume(self, machine: Machine, *terms: Any) -> bool | Instruction:
        """Go on, or `wait` again."""
        raise NotImplementedError

    def force(self, machine: Machine, *terms: Any) -> Any:
        """The outcome of going on regardless."""
        raise NotImplementedError

    def show(self, *values: Term) -> Goal:
        raise NotImplementedError

    def inputs(self, *terms: Any) -> list[Cell]:
        """The variables to which something else must give values, if this is ever to be decided."""
        return []

    def wait(self, machine: Machine, terms: tuple[Any, ...], on: list[Cell]) -> bool:
        machine.watch(DelayedGoal([self, *terms]), on)
        if self.stage <= Stage.TESTED and machine.interrupt.value is None:
            machine.assign(machine.interrupt, _before_recursion)
        return True


class DelayedGoal(base.Constraint):
    """A goal that waits. Its terms are a `Delay`, and those of that."""

    __slots__ = ()

    @classmethod
    def post(cls, machine: Machine, delay: Delay, *terms: Any) -> bool | Instruction:
        return delay.resume(machine, *terms)

    def as_goal(self, border: Border) -> Goal:
        delay: Delay = self.args[0]
        return delay.show(*map(border.outward, self.args[1:]))


def guarded(machine: Machine, work: Callable[[], Outcome]) -> Outcome:
    """The outcome of a user's function. It can wake before its guard, so an error waits."""
    try:
        return work()
    except (TimeLimitError, MemoryError, RecursionError):
        raise
    except Exception as error:
        return Postponed.post(machine, error)


def stage_of(constraint: Constraint) -> Stage | None:
    return constraint.args[0].stage if isinstance(constraint, DelayedGoal) else None


def inputs_of(constraint: Constraint) -> list[Cell]:
    if not isinstance(constraint, DelayedGoal):
        return []
    delay: Delay = constraint.args[0]
    return delay.inputs(*constraint.args[1:])


def force(machine: Machine, constraint: Constraint) -> Any:
    if machine.is_retired(constraint):
        return True
    machine.retire(constraint)
    return constraint.args[0].force(machine, *constraint.args[1:])


def _before_recursion(machine: Machine, call: Call) -> Instruction | None:
    """A generator may be what bounds a recursion, unless that ends by itself and may feed it."""
    machine.assign(machine.interrupt, None)
    if not any(is_due(waiting, Stage.TESTED) for waiting in machine.constraints()):
        return call
    if try_out(machine, Call(call.procedure, call.args), lambda _: False):
        return chain([call, Test(_watch_for_recursion, [])])
    return chain([Builtin(force_through, [Stage.TESTED]), call])


def _watch_for_recursion(machine: Machine) -> bool:
    machine.assign(machine.interrupt, _before_recursion)
    return True


def is_due(constraint: Constraint, last: Stage) -> bool:
    stage = stage_of(constraint)
    return stage is not None and stage <= last


def force_through(machine: Machine, last: Stage) -> bool | Instruction | None:
    """Force the goals of the stages up to `last`, and those that they leave, oldest first."""
    due = [waiting for waiting in machine.constraints() if is_due(waiting, last)]
    if not due:
        return True
    first = min(due, key=lambda waiting: waiting.args[0].stage)
    return chain([Builtin(force, [first]), Builtin(force_through, [last])])


def try_out(machine: Machine, goal: Instruction, stops: Callable[[Machine], bool]) -> bool:
    """Run a goal on speculation, clear of other constraints, and undo it. True if it ends soon.

    `stops` is called in the state of each answer, and says whether to give up.
    """
    context = context_of(machine)
    if context.speculation is not None:
        return False
    state, fuel = machine.mark(), machine.fuel
    context.speculation = machine.steps + MAX_TRIAL_STEPS
    try:
        if machine.has_constraints():
            context.isolate()
        goal.next = Test(stops, [])
        machine.fuel = MAX_TRIAL_CALLS
        return Search(machine, goal, fair=False).advance() == DONE
    except (TimeLimitError, MemoryError):
        raise
    except Exception:
        return False  # If a user's error is real, it is raised again when the goal has its turn.
    finally:
        context.speculation, machine.fuel = None, fuel
        machine.restore(state)


@final
class Functor:
    """An instruction without its terms. A structure with this for its name is a goal as a term."""

    def __init__(self, model: Instruction) -> None:
        self.is_finite = False
        self.procedure = model.procedure if isinstance(model, Call) else None
        self.function: Any = getattr(model, "function", None)

    def instruction(self, terms: list[Any]) -> Instruction:
        return (
            Builtin(self.function, terms) if self.procedure is None else Call(self.procedure, terms)
        )
