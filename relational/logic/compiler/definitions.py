"""A relation as clauses: what its function returns when it is called once, on probes.

That fails if the function could look at its arguments, as in `len(street)` or `if n == 0`, or if
its goal holds a closure or a variable from outside. Such a relation is *opaque*: it has no
definition, and its function is called at run time, with values.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from enum import EnumMeta
from typing import NamedTuple

from unification import Var

from relational.engine.control import TimeLimitError
from relational.engine.expressions import Compare
from relational.engine.goal import Connective, Exists, Foreign, Goal, Stream
from relational.engine.terms.border import Border, is_closure
from relational.engine.terms.variables import Term, Token, new_token
from relational.engine.terms.walks import occurrences, substitute, variables
from relational.kernel import Store
from relational.logic.compiler import probes
from relational.logic.compiler.inspection import is_transparent
from relational.logic.goals.relations import Call, Delayed, ListRule, Rule
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project


class Signature(NamedTuple):
    """What calls must share to have one definition. Arguments that are relations or functions are
    built into it: they are `fixed`, and None stands for each of the others."""

    rule: Rule
    keywords: tuple[str, ...]
    fixed: tuple[Hashable, ...]

    @classmethod
    def of(cls, call: Call) -> Signature:
        if not any(map(callable, call.args)):
            return tuple.__new__(cls, (call.head, call.keywords, (None,) * len(call.args)))
        fixed = [arg if is_built_in(arg) else None for arg in call.args]
        if isinstance(call.head, ListRule):  # Its items are terms, even if they are classes.
            fixed[: call.head.required] = [None] * call.head.required
        return tuple.__new__(cls, (call.head, call.keywords, tuple(fixed)))

    def terms(self, args: Sequence[Term]) -> list[Term]:
        if self.fixed.count(None) == len(args):
            return list(args)
        return [arg for arg, it in zip(args, self.fixed, strict=True) if it is None]

    def call(self, terms: Sequence[Term]) -> Call:
        given = iter(terms)
        args = tuple([next(given) if it is None else it for it in self.fixed])
        return Call(self.rule, args, self.keywords)


def is_library(rule: Rule) -> bool:
    return str(rule.__module__).startswith("relational.logic.library.")


def is_built_in(arg: Term) -> bool:
    if not callable(arg) or isinstance(arg, Goal | EnumMeta) or not isinstance(arg, Hashable):
        return False
    return isinstance(arg, Rule) or not is_closure(arg)


class Definition(NamedTuple):
    """`body` holds of the `parameters`. Its other variables are its locals, new at each call.

    `border` has the kernel's term for each argument in it.
    """

    parameters: tuple[Var, ...]
    body: Goal
    border: Border


def is_noticed(signature: Signature) -> bool:
    """True if a probe would notice any test that the function makes of it."""
    rule, functions = signature.rule, [it for it in signature.fixed if it is not None]
    return is_transparent(*functions, *[] if is_library(rule) else [rule.function])


def define(
    signature: Signature, names: Sequence[str] = (), trusted: bool = False
) -> Definition | None:
    """A relation's definition, or None if it is opaque. `names` are for its parameters."""
    rule = signature.rule
    if isinstance(rule, Delayed):
        return None
    if not (trusted or is_noticed(signature)):
        return None
    tested: list[Token] = []
    tokens = [new_token() for it in signature.fixed if it is None]
    parameters = tuple(
        probes.Probe(it, tested) for it in (zip(names, tokens, strict=True) if names else tokens)
    )
    try:
        body, is_new = probes.call(signature.call(parameters).body)
        for probe in parameters:
            probe.tested = None
        border = Border(Store())
        border.hides_goals = True
        border.inward(parameters)
        own = set(border.cells)
        if tested or not all(_is_closed(goal, border) for goal in subgoals(body)):
            return None
        is_local = all(map(is_new, border.cells.keys() - own))
    except TimeLimitError:
        raise
    except Exception:
        return None
    return Definition(parameters, body, border) if is_local and not border.has_closures else None


def unfold(call: Call) -> Goal:
    """The goal that a call's function returns for its arguments as they are written."""
    tested: list[Token] = []
    given = {token: probes.Probe(token, tested) for token in variables(call.args)}
    body = substitute(call, given).body()
    for probe in given.values():
        probe.tested = None
    if tested:
        raise TypeError(f"it tests the variable ~{tested[0]}")
    return body  # type: ignore[no-any-return]


def _is_closed(goal: Goal, border: Border) -> bool:
    """False if a goal may hide variables. Those that it shows are entered in `border`."""
    if isinstance(goal, Foreign | Stream):
        return False
    if isinstance(goal, Project | Aggregate) and is_closure(goal.head):
        return False
    terms: Sequence[Term] = goal.args
    if isinstance(goal, Call):
        if isinstance(goal.head, Delayed):
            return False
        terms = [arg for arg in terms if not is_built_in(arg)]
    elif isinstance(goal, Compare):
        terms = occurrences(goal)
    elif isinstance(goal, _HOLDS_GOALS):
        terms = [arg for arg in terms if not isinstance(arg, Goal)]
    for term in terms:
        border.inward(term)
    return True


_HOLDS_GOALS = Connective | Exists | Not | ForAll | Aggregate | Once | Conda


def subgoals(goal: Goal) -> Iterator[Goal]:
    """A goal and all the goals within it."""
    stack = [goal]
    while stack:
        yield (goal := stack.pop())
        stack += reversed(inner_goals(goal))


def inner_goals(goal: Goal) -> list[Goal]:
    """The goals that stand directly within a goal."""
    if not isinstance(goal, _HOLDS_GOALS):
        return []
    return [arg for arg in goal.args if isinstance(arg, Goal)]
