"""`eq` and the connectives, with kanren's signatures, and the checks on what is given as a goal."""

import sys
from collections.abc import Iterable, Iterator
from gc import get_referents
from itertools import count, cycle, islice, repeat
from operator import length_hint
from types import GeneratorType
from typing import Any

from relational.engine.goal import (
    Conjunction,
    Disjunction,
    Eq,
    Foreign,
    Generated,
    Goal,
    GoalLike,
)
from relational.engine.terms.values import freeze
from relational.engine.terms.variables import Term
from relational.logic.goals.places import watch_recursion

# The most alternatives that are read from a generator before they are needed.
BATCH = 10_000

succeed: Goal = Conjunction(())
fail: Goal = Disjunction(())


def eq(u: Term, v: Term) -> Goal:
    """True if `u` and `v` unify.

    >>> run(0, x, eq((1, x), (1, 2)))
    (2,)
    """
    watch_recursion()
    return Eq(freeze(u), freeze(v))


def lall(*goals: GoalLike | Iterable[GoalLike]) -> Goal:
    """True if all the goals are. They may also be given as one iterable.

    >>> run(0, x, lall(eq(x, y), eq(y, 1)))
    (1,)
    """
    return Conjunction(map(as_goal, _unpack(goals)))


def lany(*goals: GoalLike | Iterable[GoalLike]) -> Goal:
    """True if any of the goals is. They may also be given as one iterable.

    >>> run(0, x, lany(eq(x, 1), eq(x, 2)))
    (1, 2)
    """
    given = _unpack(goals)
    if not isinstance(given, Iterator):
        return Disjunction(map(as_goal, given))
    alternatives = map(as_goal, given)
    if _may_be_endless(given):
        return Generated(alternatives)
    batch = list(islice(alternatives, BATCH))
    return Disjunction(batch if len(batch) < BATCH else [*batch, Generated(alternatives)])


def conde(*goals: GoalLike | Iterable[Any]) -> Goal:
    """True if all the goals of any one clause are. A clause of one goal needs no brackets.

    >>> run(0, (x, y), conde([eq(x, 1), eq(y, 2)], [eq(x, 3), eq(y, 4)]))
    ((1, 2), (3, 4))
    """
    if len(goals) == 1 and isinstance(goals[0], Iterator):
        return lany(map(lall, goals[0]))
    return Disjunction(map(lall, goals))


def _may_be_endless(items: Iterator[Any]) -> bool:
    """False of a comprehension over collections.

    That is read at once, since the variables that it closes over may be about to change.
    """
    if isinstance(items, GeneratorType) and items.__name__ != "<genexpr>":
        return True
    if isinstance(items, count | cycle | repeat) or length_hint(items) > BATCH:
        return True
    held = (part for source in get_referents(items) for part in _unwrapped(source))
    return any(isinstance(inner, Iterator) and _may_be_endless(inner) for inner in held)


def _unwrapped(source: object) -> Iterable[object]:
    return source[:8] if type(source) is tuple else (source,)  # As `zip` and `map` hold theirs.


def _unpack(goals: tuple[Any, ...]) -> Iterable[Any]:
    if len(goals) != 1 or callable(only := goals[0]) or _is_tuple_syntax(only):
        return goals
    return only if hasattr(only, "__iter__") and not isinstance(only, str) else goals


def _makes_goals(thing: object) -> bool:
    """True of a relation or connective itself, as opposed to a call of it."""
    if isinstance(thing, Goal):
        return False
    modules = getattr(thing, "__module__", None) or "", type(thing).__module__
    return any(module.startswith(("relational.logic.", "relational.engine.")) for module in modules)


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
        from relational.engine.algebra import from_sympy

        return from_sympy(thing)
    elif callable(thing):
        return Foreign(thing)
    elif thing is None:
        advice = "Does a function lack its `return`?"
    else:
        advice = "Make one with eq, membero or another relation."
    raise TypeError(f"{thing!r} is not a goal. {advice}")
