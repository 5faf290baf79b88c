"""Fair search, without recursion.

A *task* searches depth first, as Prolog does. Only what may go on for ever (recursion, foreign
streams, tables) burns *fuel*. A task that runs dry hands its oldest choice point to a new task and
waits its turn, so every branch is reached in the end, while finite choices keep their order.
Every second turn goes to the leftmost task, so fairness at most doubles the calls that depth-first
search needs to reach an answer.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from operator import length_hint
from typing import Any, Literal, NamedTuple, TypeAlias

from relational.logic.control import Clock, Event, Stats
from relational.logic.goal import Connective, Control, Goal, Step
from relational.logic.state import Mark, State
from relational.logic.terms import KINDS

STEPS_PER_CHECK = 64
# A task earns the copy of this many entries of its state with each unit of fuel that it burns.
COPIES_PER_FUEL = 16


class Scope(NamedTuple):
    """Where a goal comes from: the relations being called, and whether one has called itself."""

    callers: frozenset[Hashable] = frozenset()
    recursive: bool = False
    depth: int = 0


TOP = Scope()

# The goals still to run, as a linked list that choice points share.
Agenda: TypeAlias = "tuple[Goal, Scope, Agenda] | None"


class Search:
    """The tasks of one query, and what they share."""

    # True of a search that only tries a goal out for the planner.
    speculative = False

    def __init__(
        self,
        clock: Clock,
        stats: Stats,
        trace: Callable[[Event], object] | None = None,
        nesting: int = 0,
    ) -> None:
        KINDS.refresh()
        self.clock, self.stats, self.trace, self.nesting = clock, stats, trace, nesting
        self.queue: deque[Task] = deque()
        self.tables: dict[Hashable, Any] = {}
        # Whether each ground tabled call has an answer. Searches for negations share this.
        self.verdicts: dict[Hashable, bool] = {}
        self.unplannable: set[Hashable] = set()

    def check(self) -> None:
        self.clock.check()

    def commit(self) -> None:
        """Called before work that must not be done on speculation."""

    def starved(self) -> None:
        """Called before a goal goes ahead without what it needs, as on a list of unknown length."""

    def run(self, state: State, *goals: Goal) -> Iterator[State | None]:
        """Yield each answer's state, which is good until the next is asked for.

        None is yielded between turns, so that one search can take turns with another.
        """
        first = Task(self, state)
        first.push(*goals)
        queue = self.queue
        queue.append(first)
        leftmost: Task | None = first
        while leftmost := _first_live(leftmost):
            yield from self._turn(leftmost)
            while queue and queue[0].done:
                queue.popleft()
            if queue:
                queue.rotate(-1)
                yield from self._turn(queue[-1])
            yield None

    def _turn(self, task: Task) -> Iterator[State]:
        # Longer turns for more tasks: their number then grows only as the root of the work done.
        task.fuel = fuel = 1 + len(self.queue) // 4
        while task.advance():
            yield task.state
            task.fail()
        task.right = _first_live(task.right)
        task.credit += fuel * COPIES_PER_FUEL
        if task.choices:
            *_, sizes = task.choices[0]
            if task.credit >= sum(sizes):
                task.credit = 0
                task.split()


def _first_live(task: Task | None) -> Task | None:
    while task and task.done:
        task = task.right
    return task


class Task:
    """A depth-first search of one part of the tree. `right` is the next task in that order."""

    def __init__(self, search: Search, state: State, agenda: Agenda = None) -> None:
        self.search, self.state, self.agenda = search, state, agenda
        self.scope = TOP
        self.choices: deque[tuple[Iterator[Goal], Scope, Agenda, Mark]] = deque()
        self.right: Task | None = None
        self.fuel = self.credit = 0
        self.done = False

    def push(self, *goals: Goal) -> None:
        """Run these goals next."""
        for goal in reversed(goals):
            self.agenda = goal, self.scope, self.agenda

    def branch(self, alternatives: Iterator[Goal]) -> Goal:
        """Open a choice point. Its alternatives must not depend on the state."""
        self.choices.append((alternatives, self.scope, self.agenda, self.state.mark()))
        return BACKTRACK

    def fail(self) -> None:
        self.agenda = BACKTRACK, TOP, None

    def postpone(self, error: Exception) -> bool:
        """Raise `error` only if this branch goes on to recurse or to give an answer.

        A constraint can run before the goal that was written to guard it.
        """
        self.search.commit()
        self.state.put("notes", "error", error)
        return True

    def raise_postponed(self) -> None:
        if "error" in self.state.notes:
            raise self.state.notes["error"]

    def spawn(self, task: Task) -> None:
        task.right, self.right = self.right, task
        self.search.queue.append(task)

    def split(self) -> None:
        alternatives, scope, agenda, mark = self.choices.popleft()
        other = Task(self.search, self.state.copy(mark), agenda)
        other.scope = scope
        other.push(other.branch(alternatives))
        self.spawn(other)

    def report(self, kind: Literal["call", "answer", "fail"], goal: Goal) -> None:
        if self.search.trace and not isinstance(goal, Control | Connective):
            self.search.trace(Event(kind, self.state.reify(goal), self.scope.depth))

    def advance(self) -> bool:
        """Run until there is an answer (True), or no fuel or no alternative is left."""
        search, stats, woken = self.search, self.search.stats, self.state.woken
        goal: Goal
        while not self.done:
            stats.steps += 1
            if not stats.steps % STEPS_PER_CHECK:
                search.check()
            if woken:
                goal = woken.popleft()
            elif self.agenda is None:
                return True
            elif self.fuel <= 0:
                break
            else:
                goal, self.scope, self.agenda = self.agenda
            outcome = self.attempt(goal) if search.trace else goal.step(self)
            if outcome is False:
                stats.failures += 1
                outcome = BACKTRACK
            if outcome is BACKTRACK:
                self._backtrack()
            elif outcome is not True:
                self.agenda = outcome, self.scope, self.agenda
        return False

    def attempt(self, goal: Goal) -> Step:
        """One step of a goal, traced."""
        mark = self.state.mark()
        outcome = goal.step(self)
        if outcome is False:
            self.state.undo(mark)
            self.report("fail", goal)
        return outcome

    def _backtrack(self) -> None:
        choices = self.choices
        while choices:
            alternatives, scope, agenda, mark = choices[-1]
            goal = next(alternatives, None)
            if goal is None or not length_hint(alternatives, 1):
                choices.pop()
            if goal is not None:
                self.state.undo(mark)
                self.search.stats.branches += 1
                self.agenda = goal, scope, agenda
                return
        self.done, self.agenda = True, None
        del self.state


class Backtrack(Control):
    """Go on with the next alternative of the latest choice point."""

    def step(self, task: Task) -> Step:
        return self


BACKTRACK = Backtrack()
