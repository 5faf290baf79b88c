"""The kanren goal protocol, in both directions: a state goes in, and a stream of states comes out.

A kanren state is a mapping from variables to terms. Ours carry their waiting constraints in it,
under the key `WAITING`, so that whatever copies the bindings copies those too.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from typing import Any

from unification import unify

from relational.logic.answers import UndecidedError
from relational.logic.control import Clock, Stats
from relational.logic.goal import Control, Either, Goal, Occasion, Step
from relational.logic.reify import is_var, variables
from relational.logic.search import Search, Task
from relational.logic.settle import FINISH, Settle
from relational.logic.state import State
from relational.logic.terms import Segment, Term, variable_for


class _Waiting:
    def __repr__(self) -> str:
        return "<waiting constraints>"


WAITING = _Waiting()


class Foreign(Goal):
    """A goal function from outside. It gets a copy of the state, and nothing moves across it."""

    def __init__(self, function: Callable[[Any], Iterable[Any]]) -> None:
        self.args, self.head = (), function

    def step(self, task: Task) -> Step:
        task.search.commit()
        task.report("call", self)
        task.push(Enter(self))
        return Settle(Occasion.FOREIGN)

    def __repr__(self) -> str:
        name = getattr(self.head, "__qualname__", None) or repr(self.head)
        return f"<foreign goal {name}>"


class Enter(Control):
    def __init__(self, goal: Foreign) -> None:
        self.goal = goal

    def step(self, task: Task) -> Step:
        given = export(task.state)
        return given is not False and Pull(self.goal, self._states(given))

    def _states(self, given: Any) -> Iterator[Any]:
        states = self.goal.head(given)
        if isinstance(states, Mapping) or not isinstance(states, Iterable):
            raise TypeError(f"{self.goal!r} must return an iterable of states, not {states!r}")
        for state in states:
            if isinstance(state, Mapping):
                yield state
            elif state is not False:  # Goals often yield what `unify` returns, unchecked.
                raise TypeError(f"{self.goal!r} must yield states, not {state!r}")


class Pull(Control):
    """Take the next state from a foreign goal's stream."""

    def __init__(self, goal: Foreign, states: Iterator[Any], cost: int = 0) -> None:
        self.goal, self.states, self.cost = goal, states, cost

    def step(self, task: Task) -> Step:
        task.search.check()
        with task.search.clock.kept():
            state = next(self.states, None)
        if state is None:
            if not self.cost:
                task.report("fail", self.goal)
            return False
        task.fuel -= self.cost
        return Either((Adopt(state), Pull(self.goal, self.states, cost=1)))


class Adopt(Control):
    """Take over the bindings and constraints of a kanren state."""

    def __init__(self, state: Mapping[Any, Any]) -> None:
        self.host: Any = _copy(state)
        if type(self.host) is Guarded:
            self.host = dict(self.host)
        self.waiting = self.host.pop(WAITING) if WAITING in self.host else ()

    def step(self, task: Task) -> Step:
        state = task.state
        known = state.bindings
        new = [item for item in self.host.items() if is_var(item[0]) and item[0].token not in known]
        if not all(state.unify(variable, value) for variable, value in new):
            return False
        # The host may hold more than bindings, such as kanren's own constraints.
        state.put("notes", "host", (self.host, len(known)))
        task.push(*self.waiting)
        return True


def _copy(host: Any) -> Any:
    return host.copy() if hasattr(host, "copy") else copy(host)


def _host(state: State) -> tuple[Any, int]:
    """The kanren state that was last adopted, and how many of our bindings it has."""
    return state.notes.get("host") or ({}, 0)


def export(state: State) -> Any:
    """The bindings as a kanren state, or False if they break that state's own constraints."""
    host, count = _host(state)
    new = {
        variable_for(token): state.reify(value) if type(value) is Segment else value
        for token, value in state.since(count)
    }
    if type(host) is dict:
        return host | new
    host = _copy(host)
    return unify(tuple(new), tuple(new.values()), host) if new else host


def host_allows(state: State) -> bool:
    """False if our latest bindings break a constraint that a foreign goal left behind."""
    host, _ = _host(state)
    return type(host) is dict or export(state) is not False


def refuse_host_constraints(state: State, goal: Goal) -> None:
    """Kanren's own constraints live in the host state, from which we cannot carry them off."""
    if hasattr(_host(state)[0], "constraints"):
        stores = export(state).constraints.values()
        if variables([list(store.lvar_constraints) for store in stores], state.bindings):
            raise UndecidedError(
                f"{goal!r} is tabled or negated, so it cannot leave kanren's own constraints "
                "undecided. Bind its variables first, or use the neq of relational."
            )


def stream(goal: Goal, given: Mapping[Any, Any]) -> Iterator[Mapping[Any, Any]]:
    """Run one of our goals as a kanren goal."""
    return _states(Adopt(given), goal, FINISH)


def _states(*goals: Goal) -> Iterator[Mapping[Any, Any]]:
    for state in Search(Clock(), Stats()).run(State(), *goals):
        if state is None or (result := export(state)) is False:
            continue
        if waiting := state.constraints():
            result[WAITING] = tuple(waiting)
            result = Guarded(result) if type(result) is dict else result
        yield result


class Guarded(dict[Any, Any]):
    """A state whose constraints are checked whenever kanren unifies in it."""


def _unify_guarded(u: Term, v: Term, state: Guarded) -> Any:
    result = unify(u, v, dict(state))
    return False if result is False else next(_states(Adopt(result)), False)


unify.add((object, object, Guarded), _unify_guarded)
