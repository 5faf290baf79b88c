"""What a goal is, and the few goals from which the others are built."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from enum import Enum
from itertools import repeat
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self, TypeAlias

from relational.logic.reify import variables
from relational.logic.terms import Node, Term, Token

if TYPE_CHECKING:
    from relational.logic.search import Task
    from relational.logic.state import State


class Goal(Node):
    """A statement about terms: a value with a `name` and `args`, and also a kanren goal."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    # True if it is known to hold no foreign goal and no user's recursion, so that other goals
    # may be moved across it.
    pure: bool = False
    # True if it never branches, so that it may as well run at once.
    eager: ClassVar[bool] = False

    def step(self, task: Task) -> Step:
        raise NotImplementedError

    def unfold(self, task: Task) -> Goal | None:
        """The body of a relation's call, if it may be put in the call's place ahead of time.

        A call whose function fails on its arguments so far gives itself, and must wait its turn.
        """
        return None

    def shortcut(self, state: State) -> Goal | None:
        """The same goal in simpler terms, or None if for now it has endless answers."""
        return self

    def __call__(self, state: Mapping[Any, Any]) -> Iterator[Mapping[Any, Any]]:
        from relational.logic.foreign import stream

        return stream(self, state)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"{self!r} is a goal, and is neither true nor false until it is run. "
            "Write lall(a, b) for `a and b`, lany(a, b) for `a or b`, and noto(a) for `not a`."
        )

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.args))})"


# What one step of a goal comes to: success, failure, or the goal to run in its place.
Step: TypeAlias = bool | Goal
# What may stand for a goal: one of ours, or a kanren goal function.
GoalLike: TypeAlias = Goal | Callable[[Any], Iterable[Any]]


class Control(Goal):
    """A step of the engine's own work, which no user writes."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<{self.name}>"


class Eq(Goal):
    __slots__ = ()
    pure = eager = True

    def __init__(self, u: Term, v: Term) -> None:
        self.args = u, v

    def step(self, task: Task) -> Step:
        return task.state.unify(*self.args)


class Connective(Goal):
    __slots__ = ("pure",)
    when_empty: ClassVar[str]

    def __init__(self, goals: Iterable[Goal]) -> None:
        self.args = tuple(goals)
        self.pure = all(goal.pure for goal in self.args)

    def __repr__(self) -> str:
        return super().__repr__() if self.args else self.when_empty


class Either(Connective):
    __slots__ = ()
    name = "lany"
    when_empty = "fail"

    def step(self, task: Task) -> Step:
        return task.branch(iter(self.args)) if self.args else False


class OneOf(Control):
    """`term` unifies with one of `size` candidates, which may be read only once."""

    __slots__ = ("candidates", "size")
    pure = True

    def __init__(self, term: Term, candidates: Iterable[Term], size: int) -> None:
        self.args, self.candidates, self.size = (term,), candidates, size

    def step(self, task: Task) -> Step:
        if self.size == 1:
            return Eq(self.args[0], next(iter(self.candidates)))
        return self.size > 0 and task.branch(map(Eq, repeat(self.args[0]), self.candidates))


class Occasion(Enum):
    """Why constraints are forced: for a foreign goal, for a table's answer, or for the query's."""

    FOREIGN, TABLE, END = range(3)


class Constraint(Goal):
    """A goal that never branches. If it cannot be decided yet, it waits in the state."""

    __slots__ = ()
    pure = eager = True
    # When no other goal is left, the class of waiting constraint with the lowest rank is forced.
    rank: ClassVar[int] = 9
    # True if it can always be met while its variables are free, as a disequality can.
    harmless: ClassVar[bool] = False

    def touches(self, tokens: Set[Token]) -> bool:
        """False if it can be met whatever values these variables take."""
        return not tokens.isdisjoint(variables(self))

    def alone(self, state: State) -> Self:
        """An attribute without its ties to other terms, to go with its variable to a table."""
        return self

    @classmethod
    def force(cls, waiting: list[Self], state: State, occasion: Occasion) -> Goal | None:
        """A goal that takes some of these constraints further, if there is one."""
        return None
