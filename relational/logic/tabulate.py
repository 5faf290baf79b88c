"""Turning a goal with few answers into a table of them.

Any goal will do, a user's included: if it is not plainly a list of unifications, it is run on
speculation, and given up when that takes too long or meets something that must not be run early.
"""

from collections.abc import Hashable
from typing import TypeAlias

from relational.logic.control import Stats, TimeLimitError
from relational.logic.goal import Either, Eq, Goal, OneOf, Step
from relational.logic.search import Search, Task
from relational.logic.state import State
from relational.logic.substitution import Pairs
from relational.logic.terms import (
    ATOM,
    KINDS,
    LIST,
    OBJECT,
    RECORD,
    TUPLE,
    VAR,
    Term,
    parts,
    variable_for,
)

MAX_ROWS = 1024
MAX_STEPS = 4096
# How far inside a term to look for claims.
MAX_DEPTH = 6
MAX_WIDTH = 64

# A claim gives an atom to a place: a variable, or a position inside its value.
Claims: TypeAlias = list[tuple[Hashable, Term]]
# Each row has two terms to unify, the constraints that come with that, and what it claims.
Table: TypeAlias = list[tuple[Term, Term, tuple[Goal, ...], Claims]]


class StarvedError(Exception):
    """A goal has no table yet: it needs a list's length, or a value, that others may supply."""


class Row(Eq):
    """One answer of a goal: a unification, and the constraints that it left waiting."""

    __slots__ = ("then",)

    def __init__(self, u: Term, v: Term, then: tuple[Goal, ...]) -> None:
        self.args, self.then = (u, v), then

    def step(self, task: Task) -> Step:
        task.push(*self.then)
        return task.state.unify(*self.args)


def tabulate(task: Task, goal: Goal) -> Table | None:
    """The answers of `goal` in the task's state, in order; or None if they cannot be listed."""
    state = task.state
    table: Table = []
    stack = [goal]
    while stack:
        part = stack.pop().shortcut(state)
        if part is None:
            raise StarvedError
        if isinstance(part, OneOf):
            if len(table) + part.size > MAX_ROWS:
                return None
            [term] = part.args
            for candidate in part.candidates:
                _add(table, state, term, candidate, ())
        elif isinstance(part, Either):
            stack += reversed(part.args)
        elif isinstance(part, Eq):
            _add(table, state, part.args[0], part.args[1], getattr(part, "then", ()))
        else:
            return _speculate(task, goal)
    return table if len(table) <= MAX_ROWS else None


def _add(table: Table, state: State, u: Term, v: Term, then: tuple[Goal, ...]) -> None:
    claims: Claims = []
    if _may_unify(((u, v),), state, claims, MAX_DEPTH):
        table.append((u, v, then, claims))


def _may_unify(pairs: Pairs, state: State, claims: Claims, depth: int) -> bool:
    """False if the pairs plainly clash. Adds the claims that unifying them would make.

    It binds nothing, and looks only so deep, as a row is really unified when it is taken.
    """
    bindings, kinds = state.bindings, KINDS
    for u, v in pairs:
        while (ku := kinds[type(u)]) == VAR and u.token in bindings:
            u = bindings[u.token]
        while (kv := kinds[type(v)]) == VAR and v.token in bindings:
            v = bindings[v.token]
        if ku == VAR:
            if kv == ATOM:
                claims.append((u.token, v))
            elif kv != VAR:
                _claim_inside(claims, state, (u.token,), v)
        elif kv == VAR:
            if ku == ATOM:
                claims.append((v.token, u))
            else:
                _claim_inside(claims, state, (v.token,), u)
        elif ku == ATOM == kv:
            if u is not v and u != v:
                return False
        elif depth and OBJECT not in (ku, kv):
            inner = state.decompose(u, ku, v, kv)
            if inner is None or not _may_unify(inner, state, claims, depth - 1):
                return False
    return True


def _claim_inside(claims: Claims, state: State, path: tuple[Hashable, ...], term: Term) -> None:
    kind = KINDS[type(term)]
    if kind == ATOM:
        claims.append(((_Inside, path), term))
    elif kind in (TUPLE, LIST, RECORD) and len(path) <= MAX_DEPTH // 2:
        for index, item in enumerate(parts(term, kind)[:MAX_WIDTH]):
            _claim_inside(claims, state, (*path, index), state.walk(item))


class _Inside:
    """Keeps a path apart from a token, which may be a tuple too."""


class _GiveUpError(Exception):
    pass


class Speculation(Search):
    speculative = True

    def check(self) -> None:
        super().check()
        if self.stats.steps > MAX_STEPS:
            raise _GiveUpError

    def commit(self) -> None:
        raise _GiveUpError

    def starved(self) -> None:
        raise StarvedError


def _speculate(task: Task, goal: Goal) -> Table | None:
    search, state = task.search, task.state
    # A relation that wasted our time once will do so at each call.
    origin = task.scope.callers or goal
    if search.speculative or task.scope.recursive or origin in search.unplannable:
        return None
    trial = Task(Speculation(search.clock, Stats()), State(state), (goal, task.scope, None))
    trial.fuel = 2 * MAX_STEPS
    mark, inner = state.mark(), trial.state
    answers = []
    try:
        while trial.advance():
            added = state.since(mark[0])
            bound = tuple(variable_for(token) for token, _ in added)
            values = tuple(state.walk(value) for _, value in added)
            answers.append((bound, values, tuple(inner.constraints())))
            trial.fail()
    except (TimeLimitError, StarvedError):
        raise
    except Exception:
        # If a user's error is real, it is raised again when the goal runs in its turn.
        search.unplannable.add(origin)
        return None
    finally:
        inner.undo((mark[0], mark[1], 0))
        search.stats.steps += trial.search.stats.steps
    if len(answers) > MAX_ROWS:
        search.unplannable.add(origin)
        return None
    table: Table = []
    for answer in answers:
        _add(table, state, *answer)
    return table
