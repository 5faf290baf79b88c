"""Where lists end.

A relation that makes a list cannot know whether a later goal wants a tuple or a Python list. So it
ends the list with a variable that is restricted to be empty, and the choice is made last.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from relational.engine.constraints.base import Constraint
from relational.engine.constraints.domains import IntegerConstraint
from relational.engine.goal import Goal, Kind
from relational.engine.terms.border import NONE, Border, model_of
from relational.engine.terms.values import members
from relational.kernel import (
    LIST_NIL,
    NIL,
    Cell,
    Machine,
    Nil,
    Store,
    deref,
    end_of,
    is_fixed,
    make_list,
    spine,
)


class Empty(Constraint):
    """`end` is an empty list. If left open, it takes the class of one of `like`, or `default`."""

    __slots__ = ()
    name = "nullo"
    kind = Kind.EQUATION
    is_harmless = True

    @classmethod
    def post(cls, store: Store, end: object, default: Any, like: object) -> bool:
        end = deref(end)
        if isinstance(end, Nil) or end is NONE:
            return True
        if not isinstance(end, Cell):
            model = model_of(end)
            return isinstance(model, Sequence) and len(model) == 0
        other = store.restriction(end)
        if other is None:
            store.set_restriction(end, cls([end, default, like]))
        elif not isinstance(other, Empty):
            return False
        elif like is not NIL:
            like = make_list(spine(other.args[2])[0][::-1], like)
            store.set_restriction(end, cls([end, other.args[1], like]))
        return True

    def model(self) -> Nil | None:
        """The end of the first closed list that it is to be like."""
        if self.args[2] is NIL:
            return None
        ends = map(end_of, spine(self.args[2])[0])
        return next((end for end in ends if isinstance(end, Nil)), None)

    def detached(self) -> list[Any]:
        nil = self.model()
        default = self.args[1] if nil is None else list if nil is LIST_NIL else tuple
        return [self.args[0], default, NIL]


def is_open(store: Store, end: object) -> bool:
    """True if what a list finishes with may yet become more items."""
    if not isinstance(end, Cell):
        return False
    return not isinstance(store.restriction(end), Empty)


def open_end(store: Store, term: object) -> Cell | None:
    """The tail of a list whose length is not known."""
    end = NIL if is_fixed(term) else end_of(term)
    return end if type(end) is Cell and is_open(store, end) else None


def close(store: Store, waiting: list[Empty], by_default: bool) -> bool:
    """Close some of these ends, and say whether any was. Each may be a model for others."""
    chosen: list[tuple[object, object]] = [
        (empty.args[0], nil) for empty in waiting if (nil := empty.model()) is not None
    ]
    if not chosen and by_default:
        chosen = [(empty.args[0], _empty(store, empty.args[1])) for empty in waiting]
    for end, model in chosen:
        if type(model) is Nil and (empty := store.restriction(end)):
            store.retire(empty)  # It need not wake to check this.
        store.unify(end, model)
    return bool(chosen)


def _empty(store: Store, cls: Any) -> object:
    return LIST_NIL if cls is list else NIL if cls is tuple else Border(store).inward(cls())


def items_of(store: Store, term: object) -> tuple[list[Any], Cell | None] | None:
    """The known items of a list or another collection, and its tail if it may have more."""
    items, end = spine(term)
    if isinstance(end, (Nil, Cell)):
        return items, end if isinstance(end, Cell) and is_open(store, end) else None
    if model_of(end) is None or members(model_of(end), True) is None:
        return None
    border = Border(store)
    return items + spine(border.inward(members(border.outward(end), True)))[0], None


class OnList(IntegerConstraint):
    """A constraint whose first term is a list. It `start`s once that list's length is known."""

    __slots__ = ("items",)
    start: Callable[..., bool]

    def __init__(self, items: list[Any], *others: object) -> None:
        self.args, self.items = [make_list(items), *others], items

    @classmethod
    def post(cls, machine: Machine, terms: object, *others: object) -> bool:
        found = items_of(machine, terms)
        if found is None:
            return False
        if found[1] is None:
            return cls(found[0], *others).start(machine)
        machine.watch(_Unclosed([cls, terms, *others]), [found[1]])
        return True


class _Unclosed(Constraint):
    """Its terms are a subclass of `OnList`, and those of that constraint."""

    __slots__ = ()

    @classmethod
    def post(cls, machine: Machine, kind: type[OnList], *terms: object) -> bool:
        return kind.post(machine, *terms)

    def as_goal(self, border: Border) -> Goal:
        return self.args[0].goal(*map(border.outward, self.args[1:]))  # type: ignore[no-any-return]
