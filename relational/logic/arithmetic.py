"""Comparisons of arithmetic expressions, as constraints.

Linear ones are solved for a last unknown, and narrow the bounds of finite domains. The others wait
for their values. Only what is left when every domain has been tried goes to SymPy.
"""

from fractions import Fraction
from math import ceil, floor
from typing import Self

from relational.logic.domains import MAX_LISTED, Domain, between, domain_of, narrow, without
from relational.logic.expressions import (
    RELATIONS,
    Exact,
    Expression,
    Linear,
    NotANumberError,
    as_term,
    exact,
    linear,
    scale,
    show,
)
from relational.logic.goal import Constraint, Goal, Occasion, Step
from relational.logic.reify import Bindings, variables
from relational.logic.search import Task
from relational.logic.state import State
from relational.logic.terms import Term, variable_for


class Compare(Constraint):
    """`left head right`, where `head` is a key of RELATIONS. False if a side is undefined."""

    __slots__ = ("head",)
    rank = 2

    def __init__(self, head: str, left: Term, right: Term) -> None:
        self.head, self.args = head, (left, right)

    @property
    def difference(self) -> Expression:
        return Expression("+", self.args[0], Expression("neg", self.args[1]))

    def step(self, task: Task) -> Step:
        try:
            return self._propagate(task)
        except NotANumberError as error:
            return task.postpone(error)

    def _propagate(self, task: Task) -> Step:
        state = task.state
        try:
            form = linear(self.difference, state.bindings)
        except ZeroDivisionError:
            return False
        if form is None:
            return self._nonlinear(task)
        unknowns, constant = form
        if not unknowns:
            return bool(RELATIONS[self.head](constant, 0))
        if len(unknowns) == 1 and self.head in ("==", "!="):
            [(token, factor)] = unknowns.items()
            x, root = variable_for(token), _divide(-constant, factor)
            if self.head == "==":
                return state.unify(x, as_term(root))
            domain = domain_of(state, x)
            if domain and (rest := without(domain, root)) is not None:
                return narrow(state, x, rest)
        # It waits before it narrows, so that its own narrowing wakes it to go on.
        state.suspend(self, unknowns)
        return self.head == "!=" or self._bound(state, form)

    def _bound(self, state: State, form: Linear) -> bool:
        """Narrow each domain to the values that the bounds of the others leave possible."""
        unknowns, constant = scale(form, -1) if self.head in (">", ">=") else form
        domains = {token: domain_of(state, variable_for(token)) for token in unknowns}
        spans = {token: _span(unknowns[token], d) for token, d in domains.items() if d}
        low = constant + sum(span[0] for span in spans.values())
        high = constant + sum(span[1] for span in spans.values())
        if len(spans) < len(unknowns):
            free = [token for token in unknowns if token not in spans]
            whole = all(k.denominator == 1 for k in (constant, *unknowns.values()))
            if self.head != "==" or len(free) > 1 or not whole or abs(unknowns[free[0]]) != 1:
                return True
            # A sum of integers is an integer, so its variable can be given a domain too.
            x, sign = variable_for(free[0]), -unknowns[free[0]]
            first, last = sorted((int(low * sign), int(high * sign)))
            if last - first >= 2**62:
                return True
            return x.token not in state.attributes and narrow(state, x, range(first, last + 1))

        for token, (least, most) in spans.items():
            factor, domain = unknowns[token], domains[token] or ()
            # The limits on `factor * x`.
            upper = least - low
            lower = most - high if self.head == "==" else least
            if lower <= least and most < upper:
                continue
            ends = sorted((_divide(lower, factor), _divide(upper, factor)))
            rest = between(domain, ceil(ends[0]), floor(ends[1])) if lower <= upper else ()
            if self.head in ("<", ">"):
                rest = without(rest, _divide(upper, factor)) or ()
            if not narrow(state, variable_for(token), rest):
                return False
        return True

    def _nonlinear(self, task: Task) -> Step:
        state = task.state
        unknowns = variables(self, state.bindings)
        if not unknowns:
            return self.holds(state.bindings)
        if len(unknowns) == 1:
            [(token, x)] = unknowns.items()
            domain = domain_of(state, x)
            if domain and len(domain) <= MAX_LISTED:
                known: Self = state.reify(self)
                return narrow(state, x, tuple(n for n in domain if known.holds({token: n})))
        return state.suspend(self, unknowns)

    def holds(self, bindings: Bindings) -> bool:
        """Whether it is true, given a value for each of its variables."""
        try:
            form = linear(self.difference, bindings)
        except ZeroDivisionError:
            return False
        if form is not None:
            return bool(RELATIONS[self.head](form[1], 0))
        from relational.logic.algebra import decide

        return decide(self, bindings)

    @classmethod
    def force(cls, waiting: list[Self], state: State, occasion: Occasion) -> Goal | None:
        from relational.logic.algebra import solve

        return solve(waiting, state.bindings)

    def __repr__(self) -> str:
        return f"{show(self.args[0])} {self.head} {show(self.args[1])}"


def _divide(a: Exact, b: Exact) -> Exact:
    return a * b if b in (1, -1) and type(a) is type(b) is int else exact(Fraction(a, b))


def _span(factor: Exact, domain: Domain) -> tuple[Exact, Exact]:
    first, last = factor * domain[0], factor * domain[-1]
    return (first, last) if factor > 0 else (last, first)
