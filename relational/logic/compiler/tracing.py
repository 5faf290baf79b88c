"""Instructions that report what runs, for `run(trace=...)`.

The planner's trials are shown as the calls that they are. Their answers are shown when the plan
takes them, since that is when they come to hold.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from relational.engine.constraints.base import Constraint
from relational.engine.constraints.expressions import as_comparison
from relational.engine.context import context_of
from relational.engine.control import Event
from relational.engine.delays import Functor
from relational.engine.expressions import Compare
from relational.engine.goal import Eq, Foreign, Goal, Kind, Primitive
from relational.engine.terms.border import Border
from relational.kernel import Builtin, Instruction, Machine, Test, chain
from relational.logic.border import QueryBorder
from relational.logic.compiler.definitions import Signature
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call


class Traced:
    """One goal of a body, and its instruction."""

    def __init__(self, goal: Goal, instruction: Instruction) -> None:
        self.goal, self.step = goal, Functor(instruction)
        self.is_test = isinstance(instruction, Test)

    def show(self, border: Border, terms: list[Any]) -> Goal:
        """The goal, with the values that its terms have by now."""
        if isinstance(self.goal, Compare):
            return as_comparison(border, *terms)
        if isinstance(self.goal, Call):
            return Signature.of(self.goal).call([*map(border.outward, terms)])
        return (
            self.goal
            if isinstance(self.goal, Foreign)
            else self.goal.with_args(map(border.outward, terms))
        )

    def run(self, machine: Machine, *terms: Any) -> Any:
        if not self.is_test:
            return self._call(machine, [*terms])
        before = machine.mark()
        if self.step.function(machine, *terms):
            return True
        machine.restore(before)
        _report(machine, "fail", self, [*terms])
        return False

    def _call(self, machine: Machine, terms: list[Any]) -> Iterator[Instruction | None]:
        context = context_of(machine)
        depth, answered = _depth(machine), []
        _report(machine, "call", self, terms)

        def leave(machine: Machine, *terms: Any) -> bool:
            machine.assign(context.depth, depth)
            answered.append(True)
            return _Answer.post(machine, self, depth, *terms)

        machine.assign(context.depth, depth + 1)
        yield chain([self.step.instruction(terms), Test(leave, terms)])
        if not answered and self.step.is_finite:
            _report(machine, "fail", self, terms)


class _Answer(Constraint):
    """An answer to report. One that is found on speculation waits until it is really taken."""

    __slots__ = ()

    @classmethod
    def post(cls, machine: Machine, traced: Traced, depth: int, *terms: Any) -> bool:
        if context_of(machine).speculation is None:
            _report(machine, "answer", traced, [*terms], depth)
        else:
            machine.watch(cls([traced, depth, *terms]), [])
        return True


def _depth(machine: Machine) -> int:
    depth = context_of(machine).depth.value
    return depth if isinstance(depth, int) else 0


def _report(
    machine: Machine,
    kind: Literal["call", "answer", "fail"],
    traced: Traced,
    terms: list[Any],
    depth: int | None = None,
) -> None:
    context = context_of(machine)
    assert context.trace
    goal = traced.show(QueryBorder(context), terms)
    context.trace(Event(kind, goal, _depth(machine) if depth is None else depth))


def report_failure(machine: Machine, constraint: Any) -> None:
    context = context_of(machine)
    assert context.trace
    goal = constraint.as_goal(QueryBorder(context))
    context.trace(Event("fail", goal, _depth(machine)))


def traced(goal: Goal, instruction: Instruction, kind: Kind) -> Instruction:
    """An instruction that runs a goal's and reports it, unless the goal only joins others."""
    if not isinstance(goal, Call | Compare | Eq | Lookup | Primitive | Foreign):
        return instruction
    watcher = Traced(goal, instruction)
    watcher.step.is_finite = kind <= Kind.LOOKUP  # Only a finite call is known to fail.
    return (Test if watcher.is_test else Builtin)(watcher.run, instruction.args)
