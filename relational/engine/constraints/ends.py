"""Where lists end.

A relation that makes a list cannot know whether a later goal wants a tuple or a Python list. So it
ends the list with a variable that is restricted to be empty, and the choice is made last.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from relational.engine.terms.border import NONE, Border, model_of
from relational.kernel.store import Constraint, Store
from relational.kernel.terms import FIXED, LIST_NIL, NIL, Cell, Nil, Pair, deref, spine


def empty(store: Store, end: object, default: Any, like: object) -> bool:
    """`end` is an empty list. If left open, it takes the class of one of `like`, or `default`."""
    end = deref(end)
    if isinstance(end, Nil) or end is NONE:
        return True
    if not isinstance(end, Cell):
        model = model_of(end)
        return isinstance(model, Sequence) and len(model) == 0
    other = store.restriction(end)
    if other is None:
        store.restrict(end, empty, [end, default, like])
    elif other.function is not empty:
        return False
    elif like is not NIL:
        for model in spine(other.args[2])[0]:
            like = Pair(model, like)
        store.restrict(end, empty, [end, other.args[1], like])
    return True


def end_of(term: object) -> object:
    """What a list finishes with."""
    term = deref(term)
    while isinstance(term, Pair):
        term = deref(term.tail)
    return term


def is_open(store: Store, end: object) -> bool:
    """True if what a list finishes with may yet become more items."""
    if not isinstance(end, Cell):
        return False
    restriction = store.restriction(end)
    return restriction is None or restriction.function is not empty


def open_end(store: Store, term: object) -> Cell | None:
    """The tail of a list whose length is not known."""
    term = deref(term)
    while isinstance(term, Pair) and term.visit is not FIXED:
        term = deref(term.tail)
    return term if isinstance(term, Cell) and is_open(store, term) else None


def model(constraint: Constraint) -> Nil | None:
    """The end of the first closed list that an open end is to be like."""
    for other in spine(constraint.args[2])[0]:
        end = end_of(other)
        if isinstance(end, Nil):
            return end
    return None


def close(store: Store, waiting: list[Constraint], by_default: bool) -> bool:
    """Close some of these ends, and say whether any was. Each may be a model for others."""
    chosen: list[tuple[object, object]] = [(it.args[0], model(it)) for it in waiting]
    chosen = [it for it in chosen if it[1] is not None]
    if not chosen and by_default:
        chosen = [(it.args[0], Border(store).inward(it.args[1]())) for it in waiting]
    for end, nil in chosen:
        store.unify(end, nil)
    return bool(chosen)


def alone(constraint: Constraint) -> list[Any]:
    """The arguments of an end's restriction, without its ties to other lists."""
    nil = model(constraint)
    default = constraint.args[1] if nil is None else list if nil is LIST_NIL else tuple
    return [constraint.args[0], default, NIL]
