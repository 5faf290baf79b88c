"""`neq` and all-different."""

from collections.abc import Set
from itertools import combinations, product

from relational.logic.domains import MAX_LISTED, domain_of, narrow, without
from relational.logic.ends import is_end, items_of
from relational.logic.goal import Constraint, Goal, Step
from relational.logic.planner import All
from relational.logic.reify import is_var, variables
from relational.logic.search import Task
from relational.logic.terms import ATOM, KINDS, VAR, Term, Token, freeze, segment, variable_for


def neq(u: Term, v: Term) -> Goal:
    """True if `u` and `v` differ, now and whatever their variables become.

    >>> run(0, (x, y), neq((x, y), (1, 1)), membero(x, (1, 2)), membero(y, (1, 2)))
    ((1, 2), (2, 1), (2, 2))
    """
    return Neq(freeze(u), freeze(v))


def distincto(terms: Term) -> Goal:
    """True if no two items of the list `terms` are the same.

    >>> run(0, (x, y), distincto((x, y, 1)), all_domaino((x, y), range(1, 4)))
    ((2, 3), (3, 2))
    """
    return Distinct(freeze(terms))


class Neq(Constraint):
    __slots__ = ()
    harmless = True

    def __init__(self, u: Term, v: Term) -> None:
        self.args = u, v

    def step(self, task: Task) -> Step:
        state = task.state
        needed = state.trial(*self.args)
        if not needed:
            return needed is None
        # All these bindings must be made to break it, so it is enough to watch one of them.
        token, value = needed[-1]
        x = variable_for(token)
        watched = (token, value.token) if is_var(value) else (token,)
        if len(needed) > 1:
            xs, values = zip(*((variable_for(t), v) for t, v in reversed(needed)), strict=True)
            return state.suspend(Neq(xs, values), watched)
        domain = None if is_var(value) else domain_of(state, x)
        if domain and (rest := without(domain, value)) is not None:
            return narrow(state, x, rest)
        return state.suspend(Neq(x, value), watched)

    def touches(self, tokens: Set[Token]) -> bool:
        return tokens >= variables(self).keys()


class Distinct(Constraint):
    """Each item that gets a value leaves this constraint, and a `neq` with each other remains."""

    __slots__ = ()
    name = "distincto"
    harmless = True

    def __init__(self, terms: Term) -> None:
        self.args = (terms,)

    def step(self, task: Task) -> Step:
        state = task.state
        items, end = items_of(state, self.args[0])
        items = [state.walk(item) for item in items]
        unknown = [item for item in items if KINDS[type(item)] == VAR]
        atoms = [item for item in items if KINDS[type(item)] == ATOM]
        compounds = [item for item in items if KINDS[type(item)] not in (VAR, ATOM)]
        tokens = {x.token for x in unknown}
        if len(tokens) < len(unknown) or len(set(atoms)) < len(atoms):
            return False

        if not is_end(state, end):
            if not is_var(end):
                return False
            state.suspend(Distinct(segment(items, end)), [*(x.token for x in unknown), end.token])
        elif len(unknown) > 1:
            domains = [d for x in unknown if (d := domain_of(state, x)) and len(d) <= MAX_LISTED]
            if len(set().union(*domains)) < len(domains):
                return False
            state.suspend(Distinct(tuple(unknown)), (x.token for x in unknown))
        pairs = (
            *product(unknown, atoms + compounds),
            *product(compounds, atoms),
            *combinations(compounds, 2),
        )
        return All(Neq(u, v) for u, v in pairs)
