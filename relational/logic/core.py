"""`eq` and the connectives, with kanren's signatures, and the checks on what is given as a goal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any

from relational.logic.foreign import Foreign
from relational.logic.goal import Either, Eq, Goal, GoalLike, Step
from relational.logic.planner import All
from relational.logic.search import Task
from relational.logic.terms import Term, freeze

# A generator of alternatives may be endless, so it is read this many at a time.
BATCH = 10_000

succeed: Goal = All(())
fail: Goal = Either(())


def eq(u: Term, v: Term) -> Goal:
    """True if `u` and `v` unify.

    >>> run(0, x, eq((1, x), (1, 2)))
    (2,)
    """
    return Eq(freeze(u), freeze(v))


def lall(*goals: GoalLike | Iterable[GoalLike]) -> Goal:
    """True if all the goals are. They may also be given as one iterable.

    >>> run(0, x, lall(eq(x, y), eq(y, 1)))
    (1,)
    """
    return All(map(as_goal, _unpack(goals)))


def lany(*goals: GoalLike | Iterable[GoalLike]) -> Goal:
    """True if any of the goals is. They may also be given as one iterable.

    >>> run(0, x, lany(eq(x, 1), eq(x, 2)))
    (1, 2)
    """
    given = _unpack(goals)
    if not isinstance(given, Iterator):
        return Either(map(as_goal, given))
    batch = list(map(as_goal, islice(given, BATCH)))
    return Either(batch if len(batch) < BATCH else [*batch, More(cache(lambda: lany(given)))])


def conde(*goals: GoalLike | Iterable[Any]) -> Goal:
    """True if all the goals of any one clause are. A clause of one goal needs no brackets.

    >>> run(0, (x, y), conde([eq(x, 1), eq(y, 2)], [eq(x, 3), eq(y, 4)]))
    ((1, 2), (3, 4))
    """
    if len(goals) == 1 and isinstance(goals[0], Iterator):
        return lany(map(lall, goals[0]))
    return Either(map(lall, goals))


class More(Goal):
    """The alternatives that a generator has still to give."""

    def __init__(self, read: Callable[[], Goal]) -> None:
        self.args, self.head = (), read

    def step(self, task: Task) -> Step:
        task.search.commit()
        task.fuel -= 1
        return self.head()


def _unpack(goals: tuple[Any, ...]) -> Iterable[Any]:
    if len(goals) != 1 or callable(only := goals[0]) or _is_tuple_syntax(only):
        return goals
    return only if hasattr(only, "__iter__") and not isinstance(only, str) else goals


def _makes_goals(thing: object) -> bool:
    """True of a relation or connective itself, as opposed to a call of it."""
    if isinstance(thing, Goal):
        return False
    modules = getattr(thing, "__module__", None) or "", type(thing).__module__
    return any(module.startswith(f"{__package__}.") for module in modules)


def _is_tuple_syntax(thing: object) -> bool:
    if not (isinstance(thing, tuple) and thing and callable(head := thing[0])):
        return False
    return _makes_goals(head) or not (isinstance(head, Goal) or all(map(callable, thing)))


def _name(function: object) -> str:
    return str(getattr(function, "__name__", None) or getattr(function, "name", "relation"))


def as_goal(thing: Any) -> Goal:
    """`thing` as one of our goals, or a TypeError that says what to write instead."""
    if isinstance(thing, Goal):
        return thing
    if isinstance(thing, bool):
        advice = "Python has already compared the terms: write eq(a, b) or neq(a, b)."
    elif _is_tuple_syntax(thing):
        name = _name(thing[0])
        advice = f"The old tuple syntax ({name}, a, b) is gone: write {name}(a, b)."
    elif isinstance(thing, list | tuple):
        advice = "Join several goals with lall or lany."
    elif callable(thing) and _makes_goals(thing):
        advice = f"Call it with its arguments: {_name(thing)}(...)."
    elif "sympy" in sys.modules and isinstance(thing, sys.modules["sympy"].Basic):
        from relational.logic.algebra import from_sympy

        return from_sympy(thing)
    elif callable(thing):
        return Foreign(thing)
    elif thing is None:
        advice = "Does a function lack its `return`?"
    else:
        advice = "Make one with eq, membero or another relation."
    raise TypeError(f"{thing!r} is not a goal. {advice}")
