"""Goals that run a search of their own: negation, aggregates and committed choice.

A variable is *local* to a negation or an aggregate if it is the template's, was made by `fresh` or
a relation inside it, or is anonymous and occurs nowhere else. The goal waits for its others.
"""

from collections.abc import Callable, Iterable
from typing import Any

from relational.engine.goal import Conjunction, Goal, GoalLike, shown
from relational.engine.terms.values import freeze
from relational.engine.terms.variables import Term
from relational.logic.goals.connectives import as_goal, lall


class Not(Goal):
    __slots__ = ()
    name = "noto"

    def __init__(self, goal: Goal) -> None:
        self.args = (goal,)


class ForAll(Goal):
    __slots__ = ()
    name = "forallo"

    def __init__(self, condition: Goal, goal: Goal) -> None:
        self.args = condition, goal


class Aggregate(Goal):
    """`args` are the template, the goal and the result. `head` is the function, or None."""

    __slots__ = ("head",)

    def __init__(self, function: Callable[[Any], Any] | None, *args: Term) -> None:
        self.head, self.args = function, args

    @property
    def name(self) -> str:
        return "findallo" if self.head is None else "aggregateo"

    def __repr__(self) -> str:
        args = self.args if self.head is None else (self.head, *self.args)
        return f"{self.name}({', '.join(map(shown, args))})"


class Once(Goal):
    __slots__ = ()
    name = "onceo"

    def __init__(self, goal: Goal) -> None:
        self.args = (goal,)


class Conda(Goal):
    """`args` are conjunctions, each of a condition and the goals that follow it."""

    __slots__ = ()

    def __init__(self, clauses: Iterable[Goal]) -> None:
        self.args = tuple(clauses)


class Project(Goal):
    __slots__ = ("head",)

    def __init__(self, function: Callable[..., Any], terms: Iterable[Term]) -> None:
        self.head, self.args = function, tuple(terms)

    def __repr__(self) -> str:
        return f"project({', '.join(map(shown, (self.head, *self.args)))})"


def noto(goal: GoalLike) -> Goal:
    """True if `goal` has no answer. It waits for the variables that are not local to it.

    >>> run(0, x, noto(membero(x, (1, 3))), membero(x, (1, 2, 3)))
    (2,)
    """
    return Not(as_goal(goal))


def forallo(condition: GoalLike, goal: GoalLike) -> Goal:
    """True if `goal` holds for each answer of `condition`, whose variables it may share.

    >>> run(0, x, membero(x, (1, 3)), forallo(membero(y, (1, 2)), num(y) < x))
    (3,)
    """
    return ForAll(as_goal(condition), as_goal(goal))


def findallo(template: Term, goal: GoalLike, out: Term) -> Goal:
    """True if `out` is the tuple of the template's values, one for each answer of `goal`.

    >>> run(0, y, findallo(x, membero(x, (1, 2)), y))
    ((1, 2),)
    """
    return Aggregate(None, freeze(template), as_goal(goal), freeze(out))


def aggregateo(function: Callable[[Any], Any], template: Term, goal: GoalLike, out: Term) -> Goal:
    """True if `out` is `function` of the tuple that `findallo` gives. `min` of nothing is false.

    >>> run(0, y, aggregateo(sum, x, membero(x, (1, 2)), y))
    (3,)
    """
    return Aggregate(_checked("aggregateo", function), freeze(template), as_goal(goal), freeze(out))


def onceo(goal: GoalLike) -> Goal:
    """True if `goal` is, with only its first answer. It runs where it is written.

    >>> run(0, x, onceo(membero(x, (1, 2))))
    (1,)
    """
    return Once(as_goal(goal))


def conda(*clauses: GoalLike | Iterable[GoalLike]) -> Goal:
    """True if the first clause whose first goal succeeds is. It runs where it is written.

    >>> run(0, y, membero(x, (1, 2)), conda([eq(x, 1), eq(y, "one")], [eq(y, "other")]))
    ('one', 'other')
    """
    return Conda(clause if clause.args else Conjunction((clause,)) for clause in map(lall, clauses))


def project(function: Callable[..., GoalLike], *terms: Term) -> Goal:
    """True if the goal `function(*values)` is, once the terms have values.

    >>> run(0, y, project(lambda word: eq(y, word.upper()), x), eq(x, "fish"))
    ('FISH',)
    """
    return Project(_checked("project", function), map(freeze, terms))


def _checked(name: str, function: Any) -> Any:
    if not callable(function) or isinstance(function, Goal):
        raise TypeError(f"{name} takes a function first, not {function!r}")
    return function
