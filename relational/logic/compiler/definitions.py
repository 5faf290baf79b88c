"""A relation as clauses: what its function returns when it is called once, on probes.

That cannot be done if the function has inputs or side effects, or if its goal holds a closure or
a variable from outside. Such a relation is *opaque*: it has no definition, and its function is
called at run time, with values.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence, Set
from contextlib import suppress
from enum import EnumMeta
from itertools import chain
from typing import NamedTuple

from unification import Var

from relational.engine.control import TimeLimitError
from relational.engine.expressions import Compare
from relational.engine.goal import Connective, Exists, Foreign, Generated, Goal
from relational.engine.terms.border import Border, is_closure
from relational.engine.terms.variables import Term, Token, is_var, new_token
from relational.engine.terms.walks import occurrences, substitute, variables
from relational.kernel import Store
from relational.logic.goals.places import Place
from relational.logic.goals.probes import ArgumentProbe, Look, Recorder
from relational.logic.goals.relations import Call, Delayed, ListRule, Rule
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project
from relational.logic.inspector.findings import Findings, Need
from relational.logic.inspector.flow import inspect
from relational.logic.inspector.objects import is_library_function
from relational.logic.inspector.skim import skim


class Signature(NamedTuple):
    """What calls must share to have one definition. Arguments that are relations or functions are
    built into it: they are `fixed`, and None stands for each of the others."""

    rule: Rule
    keywords: tuple[str, ...]
    fixed: tuple[Hashable, ...]

    @classmethod
    def of(cls, call: Call) -> Signature:
        for arg in call.args:
            if callable(arg):
                break
        else:
            return tuple.__new__(cls, (call.head, call.keywords, (None,) * len(call.args)))
        fixed = [arg if is_built_in(arg) else None for arg in call.args]
        if isinstance(call.head, ListRule):  # Its items are terms, even if they are classes.
            fixed[: call.head.required] = [None] * call.head.required
        return tuple.__new__(cls, (call.head, call.keywords, tuple(fixed)))

    @property
    def arity(self) -> int:
        return self.fixed.count(None)

    @property
    def is_library(self) -> bool:
        """True of a relation of our own that is given no function of the user's."""
        is_plain = all(fixed is None or fixed is list or fixed is tuple for fixed in self.fixed)
        return is_plain and is_library(self.rule)

    def terms(self, args: Sequence[Term]) -> Sequence[Term]:
        if self.fixed.count(None) == len(args):
            return args
        return [arg for arg, fixed in zip(args, self.fixed, strict=True) if fixed is None]

    def call(self, terms: Sequence[Term]) -> Call:
        given = iter(terms)
        args = tuple([next(given) if fixed is None else fixed for fixed in self.fixed])
        return Call(self.rule, args, self.keywords)

    def names(self) -> list[str]:
        """The name of the parameter that takes each argument."""
        count = len(self.fixed) - len(self.keywords)
        names = [*self.rule.signature.parameters, *["arg"] * count]
        return [*names[:count], *self.keywords]

    def inspect(self) -> Findings:
        if self.is_library:
            findings = Findings()
            if follows := self.rule.follows:
                findings.snapshot.watch(lambda _: follows(), self.rule)
            return findings
        end = -self.rule.extra_args or None
        return inspect(self.rule.function, self.fixed[:end], self.keywords[:end])


def inspected(signature: Signature) -> tuple[Findings, Definition | None]:
    """What a relation's function does, and its definition unless it is opaque."""
    may_skim = signature.arity == len(signature.fixed) and not signature.is_library
    if may_skim and (skimmed := skim(signature.rule.function)):
        with suppress(OpaqueError):
            return skimmed, define(signature, skimmed)
    if not (findings := signature.inspect()).impurity:
        with suppress(OpaqueError):
            return findings, define(signature, findings)
    return findings, None


def is_library(rule: Rule) -> bool:
    return rule.follows is not None or is_library_function(rule.function)


def is_built_in(arg: Term) -> bool:
    if not callable(arg) or isinstance(arg, Goal | EnumMeta) or not isinstance(arg, Hashable):
        return False
    return isinstance(arg, Rule) or not is_closure(arg)


class OpaqueError(Exception):
    """Why a relation has no clauses."""


class Definition(NamedTuple):
    """`body` holds of the `parameters`. Its other variables are its locals, new at each call.

    `goals` are those within it but the connectives. `border` has the terms of their arguments.
    """

    parameters: tuple[Var, ...]
    body: Goal
    goals: list[Goal]
    border: Border


def define(signature: Signature, findings: Findings, names: Sequence[str] = ()) -> Definition:
    """A relation's definition, whatever its side effects. `names` are for its parameters."""
    if findings.asked or findings.inputs:
        raise OpaqueError(_inputs(signature, findings))
    tokens: list[Token] = [new_token() for _ in range(signature.arity)]
    parameters = tuple(map(ArgumentProbe, zip(names, tokens, strict=True) if names else tokens))
    recorder, border = Recorder(), Border(Store())
    border.hides_goals = True
    own = {parameter.token for parameter in parameters}
    border.terms(parameters)
    try:
        body = recorder.run(signature.call(parameters).body)
        goals = [goal for goal in subgoals(body) if not isinstance(goal, Connective)]
        if not (is_hiding := any(map(hides_variables, goals))):
            border.terms(chain.from_iterable(map(_terms_in, goals)))
    except (TimeLimitError, MemoryError):
        raise
    except Exception as error:
        reason = f"it raises {type(error).__name__} unless it is given values"
        raise OpaqueError(_inputs(signature, findings) or reason) from error
    if place := _first_look(recorder, own, findings):
        raise OpaqueError(_inputs(signature, findings) or f"it looks at a variable, at {place}")
    if is_hiding or border.has_closures:
        raise OpaqueError("its goal holds a closure, a generator, or a goal function from outside")
    if shared := border.cells.keys() - own - recorder.made:
        raise OpaqueError(f"it uses ~{min(map(str, shared))}, a variable that it has not made")
    return Definition(parameters, body, goals, border)


def unfold(call: Call) -> tuple[Goal, set[Token]]:
    """The goal that a function gives for a call's arguments as they are, and the variables it made.

    OpaqueError is raised if it has an input that they leave open.
    """
    signature = Signature.of(call)
    findings, names = signature.inspect(), signature.names()
    for position, use in findings.uses.items():
        arg = call.args[position]
        if is_var(arg) if use.need is Need.VALUE else use.need is Need.GROUND and variables(arg):
            raise OpaqueError(f"{names[position]} {use.description}, at {use.place}")
    if variables([call.args[position] for position in findings.asked]):
        raise OpaqueError(findings.impurity)
    probes = {token: ArgumentProbe(token) for token in variables(call)}
    recorder = Recorder()
    try:
        body = recorder.run(substitute(call, probes).body)
    except (TypeError, AttributeError, LookupError) as error:
        raise OpaqueError(error) from error
    if place := _first_look(recorder, probes.keys(), findings):
        raise OpaqueError(f"it looks at a variable, at {place}")
    return body, recorder.made


def _first_look(recorder: Recorder, given: Set[Token], findings: Findings) -> Place | None:
    for token, look, place in recorder.reports:
        if (token in given or look is not Look.KIND) and place not in findings.printing:
            return place
    return None


def _inputs(signature: Signature, findings: Findings) -> str:
    """What a function does with each argument that it does not only pass on to goals."""
    found = {
        position: f"is an input, which {use.description} at {use.place}"
        for position, use in findings.uses.items()
    }
    found |= dict.fromkeys(findings.asked, "is given to isvar, which does not wait")
    return "; ".join(
        f"{signature.names()[position]} {found[position]}" for position in sorted(found)
    )


def hides_variables(goal: Goal) -> bool:
    """True of a goal that holds a function, which may have variables of its own."""
    if type(goal) is Call:
        return type(goal.head) is Delayed
    if isinstance(goal, (Project, Aggregate)):
        return is_closure(goal.head)
    return isinstance(goal, (Foreign, Generated))


def _terms_in(goal: Goal) -> Sequence[Term]:
    """Those of a goal itself, and not of the goals within it."""
    if isinstance(goal, Call):
        return Signature.of(goal).terms(goal.args)
    if isinstance(goal, Compare):
        return occurrences(goal)
    if isinstance(goal, _HOLDS_GOALS):
        return [arg for arg in goal.args if not isinstance(arg, Goal)]
    return goal.args


_HOLDS_GOALS = Connective, Exists, Not, ForAll, Aggregate, Once, Conda


def subgoals(goal: Goal) -> Iterator[Goal]:
    """A goal and all the goals within it."""
    stack = [goal]
    while stack:
        yield (goal := stack.pop())
        if isinstance(goal, _HOLDS_GOALS):
            stack += reversed(inner_goals(goal))


def inner_goals(goal: Goal) -> Sequence[Goal]:
    """The goals that stand directly within a goal."""
    if isinstance(goal, Connective):
        return goal.args
    if not isinstance(goal, _HOLDS_GOALS):
        return ()
    return [arg for arg in goal.args if isinstance(arg, Goal)]
