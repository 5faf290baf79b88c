"""Negation, by a search for the goal that waits until its result cannot change."""

from collections.abc import Hashable, Iterable
from typing import Self

from relational.logic.answers import UndecidedError, residue
from relational.logic.core import as_goal
from relational.logic.disequality import Neq
from relational.logic.expressions import NotANumberError
from relational.logic.foreign import Foreign, host_allows, refuse_host_constraints
from relational.logic.goal import (
    Connective,
    Constraint,
    Control,
    Eq,
    Goal,
    GoalLike,
    Occasion,
    Step,
)
from relational.logic.reify import is_var, variables, variant
from relational.logic.rules import Call
from relational.logic.search import Search, Task
from relational.logic.settle import FINISH
from relational.logic.state import State
from relational.logic.terms import Token, made_from_now, variable_for

# Once an answer turns out to depend on a variable, how many turns to spend looking for a sure one.
PATIENCE = 256
# Each level takes a few frames of Python's stack.
MAX_NESTING = 150


def noto(goal: GoalLike) -> Goal:
    """True if `goal` has no answer. It waits until the goal's variables have values.

    Variables that the negated relation makes in its body are local to it, and need none.

    >>> run(0, x, noto(membero(x, (1, 3))), membero(x, (1, 2, 3)))
    (2,)
    """
    goal = as_goal(goal)
    return Neq(*goal.args) if type(goal) is Eq else Not(goal)


class Not(Constraint):
    __slots__ = ()
    name = "noto"
    rank = 3

    def __init__(self, goal: Goal) -> None:
        self.args = (goal,)

    def __repr__(self) -> str:
        return f"noto({self.args[0]!r})"

    def step(self, task: Task) -> Step:
        unknown = variables(self, task.state.bindings)
        if unknown or task.search.speculative or _holds_foreign(self.args[0]):
            return task.state.suspend(self, list(unknown)[:1])
        return Refute(self)

    @classmethod
    def force(cls, waiting: list[Self], state: State, occasion: Occasion) -> Goal | None:
        if occasion is Occasion.FOREIGN:
            return None
        state.withdraw(waiting[0])
        return Refute(waiting[0])


class Stuck(Not):
    """A negation that was tried, and depends on variables that have no value.

    Those follow the goal in `args`, since a relation may use a variable that it was not passed.
    """

    __slots__ = ()

    def __init__(self, goal: Goal, depends_on: Iterable[Token]) -> None:
        self.args = goal, *map(variable_for, depends_on)

    def step(self, task: Task) -> Step:
        return Refute(self)

    @classmethod
    def force(cls, waiting: list[Self], state: State, occasion: Occasion) -> Goal | None:
        return None


def _holds_foreign(goal: Goal) -> bool:
    """A foreign goal does not show its variables, so we cannot tell when it has their values."""
    stack = [goal]
    while stack:
        goal = stack.pop()
        if isinstance(goal, Foreign):
            return True
        if isinstance(goal, Connective):
            stack += goal.args
        elif isinstance(goal, Not):
            stack.append(goal.args[0])
    return False


class Refute(Control):
    """Begin the search for a negated goal."""

    pure = True

    def __init__(self, negation: Not) -> None:
        self.negation = negation

    def step(self, task: Task) -> Step:
        outer, goal = task.search, self.negation.args[0]
        outer.commit()
        key = None
        if isinstance(goal, Call) and goal.head.tabled:
            args, ground = variant(task.state.reify(goal.args))
            key = (goal.head, goal.keywords, args) if ground else None
        if key in outer.verdicts:
            return not outer.verdicts[key]
        if outer.nesting == MAX_NESTING:
            raise UndecidedError(
                f"negations are nested more than {MAX_NESTING} deep at "
                f"{task.state.reify(self.negation)!r}. Does a relation depend on its own negation?"
            )
        return Refutation(task, goal, key)


class Refutation(Control):
    """That search, which takes turns with the one around it. Its verdict is kept under `key`."""

    def __init__(self, task: Task, goal: Goal, key: Hashable) -> None:
        outer = task.search
        self.goal, self.key = goal, key
        self.search = Search(outer.clock, outer.stats, outer.trace, outer.nesting + 1)
        self.search.verdicts = outer.verdicts
        self.is_local = made_from_now()
        self.bound, scanned, _ = task.state.mark()
        self.turns = self.search.run(task.state.copy((self.bound, scanned, 0)), goal, FINISH)
        self.depends_on: dict[Token, None] = {}
        self.patience = PATIENCE

    def step(self, task: Task) -> Step:
        try:
            outcome = self._resume(task)
        except NotANumberError as error:
            return task.postpone(error)
        if self.key and isinstance(outcome, bool) and not self.depends_on:
            self.search.verdicts[self.key] = not outcome
        return outcome

    def _resume(self, task: Task) -> Step:
        for state in self.turns:
            if state is not None and host_allows(state):
                refuse_host_constraints(state, self.goal)
                if not (outer := self._outer_variables(state)):
                    return False
                self.depends_on |= dict.fromkeys(outer)
            self.patience -= bool(self.depends_on)
            if not self.patience:
                break
            if state is None and self.search.queue:
                task.fuel -= 1
                return self
        if not self.depends_on:
            return True
        return task.state.suspend(Stuck(self.goal, self.depends_on), self.depends_on)

    def _outer_variables(self, state: State) -> list[Token]:
        """The variables from outside that this answer binds or constrains."""
        found = []
        aliases: dict[Token, Token] = {}
        for token, _ in state.since(self.bound):
            if not self.is_local(token):
                value = state.walk(variable_for(token))
                if is_var(value) and self.is_local(value.token) and value.token not in aliases:
                    aliases[value.token] = token
                else:
                    found += [token, *self._outside(variables(value, state.bindings), aliases)]
        if state.pending:
            held = self._outside(variables(state.constraints(), state.bindings), aliases)
            waiting = residue(state, [variable_for(token) for token in held])
            if waiting:
                found += self._outside(variables(waiting), aliases) or variables(waiting)
        return found

    def _outside(self, tokens: dict[Token, object], aliases: dict[Token, Token]) -> list[Token]:
        return [aliases.get(t, t) for t in tokens if t in aliases or not self.is_local(t)]
