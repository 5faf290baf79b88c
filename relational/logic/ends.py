"""Where lists end.

A relation that makes a list cannot know whether a later goal wants a tuple or a Python list. So it
ends the list with a variable that is constrained to be empty, and the choice is made last.
"""

from collections import OrderedDict
from collections.abc import Mapping, MappingView, Sequence, Set
from typing import Self

from relational.logic.goal import Constraint, Eq, Goal, Occasion, Step
from relational.logic.planner import All
from relational.logic.reify import is_var
from relational.logic.search import Task
from relational.logic.state import State
from relational.logic.terms import KINDS, LIST, OBJECT, TUPLE, Term


class Empty(Constraint):
    """`end` is an empty list. If left open, it takes the class of one of `like`, or `default`."""

    __slots__ = ("head",)
    name = "nullo"
    rank = 1

    def __init__(self, end: Term, like: Sequence[Term] = (), default: type = list) -> None:
        self.args, self.head = (end, *like), default

    def step(self, task: Task) -> Step:
        state = task.state
        end = state.walk(self.args[0])
        if not is_var(end):
            return isinstance(end, Sequence) and not isinstance(end, str | bytes) and not end
        other = state.attributes.get(end.token)
        if other is None:
            state.put("attributes", end.token, Empty(end, self.args[1:], self.head))
            state.wake(end.token)
        elif isinstance(other, Empty):
            like = (*other.args[1:], *self.args[1:])
            state.put("attributes", end.token, Empty(end, like, other.head))
        return other is None or isinstance(other, Empty)

    def alone(self, state: State) -> Self:
        model = self._model(state)
        return type(self)(self.args[0], (), self.head if model is None else type(model))

    @classmethod
    def force(cls, waiting: list[Self], state: State, occasion: Occasion) -> Goal | None:
        # Those with a model go first, as each may be a model for others.
        goals = [Eq(e.args[0], end) for e in waiting if (end := e._model(state)) is not None]
        if not goals and occasion is not Occasion.TABLE:  # There, each caller has its own say.
            goals = [Eq(e.args[0], e.head()) for e in waiting]
        return All(goals) if goals[1:] else goals[0] if goals else None

    def _model(self, state: State) -> Term:
        ends = (state.spine(other)[1] for other in self.args[1:])
        return next((end for end in ends if KINDS[type(end)] in (TUPLE, LIST)), None)


def is_end(state: State, end: Term) -> bool:
    """True if what a spine finishes with is sure to be an empty list."""
    if not is_var(end):
        return KINDS[type(end)] in (TUPLE, LIST)
    if isinstance(state.attributes.get(end.token), Empty):
        return True
    return state.outer is not None and is_end(state.outer, end)


def items_of(state: State, term: Term, ordered: bool = False) -> tuple[Sequence[Term], Term]:
    """Like `spine`, but it reads any sequence, and also a set unless order matters."""
    items, end = state.spine(term)
    if KINDS[type(end)] != OBJECT:
        return items, end
    if isinstance(end, Sequence):
        return [*items, *end] if items else end, ()
    if isinstance(end, OrderedDict):
        return [*items, *end.items()], ()
    if isinstance(end, MappingView):
        return [*items, *end], ()  # type: ignore[misc]
    if isinstance(end, Set) and not ordered:
        return [*items, *_in_stable_order(end)], ()
    if isinstance(end, Set | Mapping):
        advice = (
            "Give its items in a tuple" if isinstance(end, Set) else "Give its keys() or items()"
        )
        raise TypeError(f"{end!r} is not a list. {advice}.")
    return items, end


def known(state: State, term: Term, ordered: bool = True) -> Sequence[Term] | None:
    """The items of a list, if its length is known."""
    items, end = items_of(state, term, ordered)
    return items if is_end(state, end) else None


def _in_stable_order(members: Set[Term]) -> list[Term]:
    # Sorting by `repr` first settles what `<` leaves open, as it does for sets of sets.
    items = sorted(members, key=lambda item: (type(item).__name__, repr(item)))
    try:
        return sorted(items)
    except TypeError:
        return items
