"""The loop that runs clauses, depth first.

A clause's body is a chain of instructions over its slots. Slots are written as the body runs, and
several branches may go on from one point of it, so each return to a body works on a copy.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Final, cast, final

from relational.kernel.clauses import Call, Clause, candidate
from relational.kernel.index import Link
from relational.kernel.instructions import Await, Builtin, Cut, Instruction, apply
from relational.kernel.patterns import Again, Slots, build, match
from relational.kernel.store import Constraint, Store
from relational.kernel.terms import Cell, Trail, deref, register

ANSWER: Final = 0
DONE: Final = 1
PAUSED: Final = 2
AWAITING: Final = 3

UNLIMITED: Final = 2**60
# `poll` is called once in this many steps. That is every few microseconds, and costs about 2%.
_STEPS_PER_POLL: Final = 256
# A search with no recursion in it ends, and so keeps its order, unless it meets this many dead
# ends in a row. Other branches then get a turn.
_PATIENCE: Final = 2**16


@final
class Continuation:
    """The rest of a body, and what follows that. One with no `parent` stands for an answer."""

    __slots__ = ("goal", "iso", "level", "parent", "slots")

    def __init__(
        self, goal: Instruction | None, slots: Slots, iso: bool, parent: Continuation | None
    ) -> None:
        self.goal = goal
        self.slots = slots
        self.iso = iso
        self.parent = parent
        self.level: int = 0 if parent is None else parent.level + 1


class Choice:
    """A branch that is still to run: a state, and a continuation to go on with in it.

    `below` is the next on the stack. `low` is the lowest level to which the machine had returned
    since that one was made, from which `search` can tell where this one belongs in its tree.
    """

    __slots__ = ("below", "continuation", "low", "stamp", "state")

    def __init__(self, state: Trail, continuation: Continuation) -> None:
        self.state = state
        self.continuation = continuation
        self.below: Choice | None = None
        self.stamp = 0
        self.low = UNLIMITED

    def retry(self, machine: Machine) -> bool:
        return True


@final
class _Clauses(Choice):
    __slots__ = ("args", "generation", "link")

    def __init__(
        self, state: Trail, continuation: Continuation, link: Link, args: Slots, generation: int
    ) -> None:
        super().__init__(state, continuation)
        self.link = link
        self.args = args
        self.generation = generation

    def retry(self, machine: Machine) -> bool:
        return machine.resolve(self.link, self.args.copy(), self.generation)


@final
class _Alternatives(Choice):
    __slots__ = ("iso", "outcomes")

    def __init__(
        self, state: Trail, continuation: Continuation, outcomes: Iterator[object], iso: bool
    ) -> None:
        super().__init__(state, continuation)
        self.outcomes = outcomes
        self.iso = iso

    def retry(self, machine: Machine) -> bool:
        machine.iso = self.iso
        machine.push(self)
        outcome = next(self.outcomes, None)
        if outcome is None:
            machine.pop(self)
            machine.failures -= 1  # To run out of alternatives is no dead end of its own.
            return False
        return machine.follow(outcome)


NO_SLOTS: Final[Slots] = []
# The foot of every stack of choices.
BOTTOM: Final = Choice(Trail(Cell(-1), None, None, 0), Continuation(None, NO_SLOTS, False, None))


def _no_poll() -> None:
    pass


@final
class Machine(Store):
    """A store, and the registers of the branch that is running in it.

    `poll` is called often, and may raise. It must be an uncompiled function, since Python sees
    Ctrl-C and lets other threads run only in those. `owner` is kept for whoever made the machine.

    While `interrupt` holds a function, that is given each call of a relation that suspends, and
    its outcome takes the call's place. `on_cut` gives an outcome after each `Cut`.
    """

    def __init__(self, poll: Callable[[], object] = _no_poll, owner: Any = None) -> None:
        super().__init__()
        self.poll = poll
        self.owner = owner
        self.goal: Instruction | None = None
        self.slots = NO_SLOTS
        self.continuation = BOTTOM.continuation
        self.choice = BOTTOM
        self.low = UNLIMITED
        self.fuel = UNLIMITED
        self.interrupt = register()
        self.awaited: Await | None = None
        self.on_failure: Callable[[Machine, Constraint], object] | None = None
        self.on_cut: Callable[[Machine], object] | None = None
        self.steps = 0
        self.calls = 0
        self.branches = 0
        self.failures = 0

    def run(self) -> int:
        """Take the latest choice and go on, to an ANSWER, until it is PAUSED, or until DONE."""
        for _ in range(_PATIENCE):
            choice = self.choice
            if choice is BOTTOM:
                return DONE
            self.tick()
            self.restore(choice.state)
            self.pop(choice)
            self.continuation, self.goal = choice.continuation, None
            status = self._run_branch() if choice.retry(self) else DONE
            if status != DONE:
                return status
            self.failures += 1
        return PAUSED

    def _run_branch(self) -> int:
        while True:
            if self.woken and not self.propagate():
                return DONE
            goal = self.goal
            if goal is None:
                if not self._return():
                    return ANSWER
                continue
            if isinstance(goal, Call) and goal.procedure.suspends:
                if self.fuel <= 0:
                    return self._stop(PAUSED)
                self.fuel -= 1
            elif isinstance(goal, Await) and not goal.is_over:
                self.awaited = goal
                return self._stop(AWAITING)
            self.tick()
            self.goal = goal.next
            if not self._step(goal, self.slots):
                return DONE

    def _stop(self, status: int) -> int:
        self.save()
        self.push(Choice(self.trail, self.continuation))
        return status

    def _step(self, goal: Instruction, slots: Slots) -> bool:
        if isinstance(goal, Call):
            procedure = goal.procedure
            generation = procedure.generation
            args = procedure.blank.copy()
            for position, arg in enumerate(goal.args):
                args[position] = (
                    deref(slots[arg.slot]) if isinstance(arg, Again) else build(arg, slots, self)
                )
            if procedure.is_named:
                if procedure.suspends and self.interrupt.value is not None:
                    handler: Any = self.interrupt.value
                    return self.follow(handler(self, Call(procedure, args[: procedure.arity])))
                self.calls += 1
            self.save()
            return self.resolve(
                candidate(procedure.first(args), args, generation), args, generation
            )
        if isinstance(goal, Builtin):
            return self.follow(apply(goal.function, goal.args, self, slots))
        if isinstance(goal, Cut):
            self.cut(cast(Choice, build(goal.args[0], slots, self)))
            return self.on_cut is None or self.follow(self.on_cut(self))
        return goal.holds(self, slots)

    def tick(self) -> None:
        """Count a step."""
        self.steps += 1
        if not self.steps & (_STEPS_PER_POLL - 1):
            self.poll()

    def _return(self) -> bool:
        continuation = self.continuation
        parent = continuation.parent
        if parent is None:
            return False
        self.goal, self.slots = continuation.goal, continuation.slots.copy()
        self.iso, self.continuation = continuation.iso, parent
        if parent.level < self.low:
            self.low = parent.level
        return True

    def save(self) -> None:
        """Move the rest of the body into the continuation. After a last call there is none."""
        if self.goal is not None:
            self.continuation = Continuation(self.goal, self.slots, self.iso, self.continuation)
            self.goal = None

    def push(self, choice: Choice) -> None:
        choice.below, choice.low = self.choice, self.low
        choice.stamp = self.boundary = self.clock
        self.choice, self.low = choice, UNLIMITED

    def pop(self, choice: Choice) -> None:
        self.choice = below = choice.below or BOTTOM
        self.low = choice.low
        self.boundary = max(below.stamp, self.floor)

    def cut(self, barrier: Choice) -> None:
        self.choice = barrier
        self.lower_boundary(barrier.stamp)

    def follow(self, outcome: object) -> bool:
        """Go on as an `Outcome` says."""
        if isinstance(outcome, bool):
            return outcome
        if self.woken and not isinstance(outcome, Instruction) and not self.propagate():
            return False
        self.save()
        if isinstance(outcome, Instruction):
            self.goal, self.slots = outcome, NO_SLOTS
            return True
        outcomes = cast(Iterator[object], outcome)
        self.push(_Alternatives(self.trail, self.continuation, outcomes, self.iso))
        self.failures -= 1  # This is no dead end: backtracking takes the first alternative.
        return False

    def resolve(self, link: Link | None, args: Slots, generation: int) -> bool:
        """Enter the first clause from `link` that fits, and leave a choice if another may."""
        while link is not None:
            clause = cast(Clause, link.item)
            other = candidate(link.next, args, generation)
            if other is None:
                return self._enter(clause, args)
            self.branches += 1
            state, boundary, continuation = self.trail, self.boundary, self.continuation
            self.boundary = self.clock
            if self._enter(clause, args) and self._run_tests(args):
                if not isinstance(self.goal, Cut):
                    self.push(_Clauses(state, continuation, other, args, generation))
                return True
            self.restore(state)
            self.boundary, self.continuation = max(boundary, self.floor), continuation
            self.failures += 1
            self.tick()
            link = other
        return False

    def _enter(self, clause: Clause, slots: Slots) -> bool:
        self.goal, self.slots, self.iso = clause.body, slots, clause.iso
        if clause.barrier >= 0:
            slots[clause.barrier] = self.choice
        for position, pattern in enumerate(clause.head):
            if pattern is not None and not match(pattern, slots[position], slots, self):
                return False
        return True

    def _run_tests(self, slots: Slots) -> bool:
        while True:
            if self.woken and not self.propagate():
                return False
            goal = self.goal
            if goal is None or not goal.is_test or self.slots is not slots:
                return True
            self.goal = goal.next
            if not goal.holds(self, slots):
                return False

    def propagate(self) -> bool:
        """Run the constraints that are woken. One may give instructions, which run next."""
        iso = self.iso
        later: list[tuple[Instruction, bool]] = []
        costly: dict[Constraint, bool] = {}
        while self.woken or costly:
            # All are roused before any runs, so that one with many changed cells runs once.
            due: dict[Constraint, bool] = {}
            woken, self.woken = self.woken, []
            for cell in woken:
                is_aliased = isinstance(cell.value, Cell)
                for constraint in self.rouse(cell):
                    queue = costly if constraint.is_costly else due
                    queue[constraint] = is_aliased or queue.get(constraint, False)
            if not due and costly:
                first = next(iter(costly))
                due[first] = costly.pop(first)
            for constraint, is_aliased in due.items():
                if self.is_retired(constraint):
                    continue
                self.tick()
                self.iso = constraint.iso
                outcome = constraint.restart(self) if is_aliased else constraint.propagate(self)
                if isinstance(outcome, Instruction):
                    later.append((outcome, constraint.iso))
                elif not outcome:
                    if self.on_failure is not None:
                        self.on_failure(self, constraint)
                    return False
        self.iso = iso
        while later:
            self.save()
            self.goal, self.iso = later.pop()
            self.slots = NO_SLOTS
        return True
