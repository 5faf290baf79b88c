"""The kanren goal protocol: a state goes in, and a stream of states comes out.

A kanren state is a mapping from variables to terms. The last that a branch has taken over is its
*host*, which may hold more than bindings, such as kanren's own constraints.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Any

from unification import unify

from relational.engine.context import Context, context_of
from relational.engine.errors import UndecidedError
from relational.engine.goal import Foreign, State
from relational.engine.terms.variables import is_var, variable_for
from relational.engine.terms.walks import variables
from relational.kernel import Builtin, Cell, Machine, Outcome, deref, suspension
from relational.logic.border import QueryBorder


class _Waiting:
    def __repr__(self) -> str:
        return "<waiting constraints>"


# The key under which a state holds what posts our constraints again, so that a copy has it too.
WAITING = _Waiting()


def call(machine: Machine, goal: Foreign) -> Outcome:
    context = context_of(machine)
    context.forbid_speculation()
    border = QueryBorder(context)
    given = export(context, border)
    if given is False:
        return False
    before = dict(given)
    border.close()
    return _pull(machine, _states(goal, given), _Given(before))


class _Given:
    """What a foreign goal was given, which need not be unified again when it is handed back."""

    def __init__(self, state: State) -> None:
        self.state = state


def _states(goal: Foreign, given: Any) -> Iterator[State]:
    states = goal.head(given)
    if isinstance(states, Mapping) or not isinstance(states, Iterable):
        raise TypeError(f"{goal!r} must return an iterable of states, not {states!r}")
    for state in states:
        if isinstance(state, Mapping):
            yield state
        elif state is not False:  # Goals often yield what `unify` returns, unchecked.
            raise TypeError(f"{goal!r} must yield states, not {state!r}")


def _pull(machine: Machine, states: Iterator[State], given: _Given) -> Outcome:
    clock = context_of(machine).clock
    clock.check()
    with clock.enforced():
        state = next(states, None)
    if state is None:
        return False
    adopted = Builtin(adopt, [_Given(_copy(state)), given])
    return iter((adopted, suspension(Builtin(_pull, [states, given]))))


def adopt(machine: Machine, new: _Given, old: _Given) -> Outcome:
    """Take over the bindings and constraints of a kanren state."""
    context = context_of(machine)
    host: Any = new.state
    post_waiting = host.pop(WAITING) if WAITING in host else None
    border, began = QueryBorder(context), context.scope.began
    border.is_new = began.precedes if began else None
    for key, value in host.items():
        is_changed = is_var(key) and (key not in old.state or old.state[key] is not value)
        if is_changed and not machine.unify(border.inward(key), border.inward(value)):
            return False
    border.close()
    context.host = _Host(host)
    return post_waiting is None or post_waiting(context)


def adoption(state: State) -> Builtin:
    return Builtin(adopt, [_Given(_copy(state)), _Given({})])


def _copy(host: Any) -> Any:
    return host.copy() if hasattr(host, "copy") else copy(host)


def _host(context: Context) -> Any:
    held = context.host
    return held.state if isinstance(held, _Host) else {}


def export(context: Context, border: QueryBorder) -> Any:
    """The bindings as a kanren state, or False if they break its host's own constraints."""
    host = _host(context)
    known = [(own or variable_for(token), cell) for token, own, cell in context.known()]
    # One that the host has bound cannot stand for its aliases: that would close a cycle.
    free = [(variable, cell) for variable, cell in known if variable not in host]
    for variable, cell in sorted(free, key=lambda pair: deref(pair[1]) is not pair[1]):
        if isinstance(end := deref(cell), Cell):
            border.variables.setdefault(end, variable)
    new = {
        variable: border.outward(cell)
        for variable, cell in free
        if border.variables.get(deref(cell)) is not variable
    }
    if type(host) is dict:
        return host | new
    host = _copy(host)
    return unify(tuple(new), tuple(new.values()), host) if new else host


class _Host(_Given):
    def allows(self, context: Context) -> bool:
        return type(self.state) is dict or export(context, QueryBorder(context)) is not False

    def refuse_constraints(self, context: Context, what: object) -> None:
        if not hasattr(self.state, "constraints"):
            return
        state = export(context, QueryBorder(context))
        held = variables([list(store.lvar_constraints) for store in state.constraints.values()])
        if any(variable not in state for variable in held.values()):
            raise UndecidedError(
                f"{what} is tabled or negated, so it cannot leave kanren's own constraints "
                "undecided. Bind its variables first, or use the neq of relational."
            )
