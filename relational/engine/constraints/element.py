"""An integer is the item of a list at an index: `ntho` on a domain, and Prolog's `element/3`."""

from __future__ import annotations

from typing import Any, ClassVar

from relational.engine.constraints.base import clpfd, unbound
from relational.engine.constraints.domains import IntegerConstraint, current, in_set, set_of
from relational.engine.constraints.interval_sets import between, interval_set, set_from
from relational.finite import formulas
from relational.kernel import Store, spine


class Element(IntegerConstraint):
    """`x` is the item at `index`, in a list of integers whose indices start at `first`."""

    __slots__ = ("items",)
    name = "ntho"
    first: ClassVar[int] = 0

    def __init__(self, args: list[Any]) -> None:
        self.args, self.items = args, spine(args[1])[0]

    @classmethod
    def post(cls, store: Store, index: object, items: object, x: object) -> bool:
        element = cls([index, items, x])
        store.watch(element, unbound([index, x, *element.items]))
        indices = between(cls.first, cls.first + len(element.items) - 1)
        return in_set(store, index, indices) and element.propagate(store)

    def propagate(self, store: Store) -> bool:
        index, _, x = self.args
        places = set_of(store, index)
        if places.size == 1:
            store.retire(self)
            at = places.low - self.first
            return 0 <= at < len(self.items) and store.unify(self.items[at], x)
        wanted = set_of(store, x)
        low, high = wanted.bounds()
        kept: list[int] = []
        reachable: list[tuple[Any, Any]] = []
        for place in places.members():
            item = set_of(store, self.items[place - self.first])
            if item.size == 1 or wanted.size == 1:
                fits = wanted.has(item.low) if item.size == 1 else item.has(wanted.low)
            else:
                fits = item.bounds()[0] <= high and low <= item.bounds()[1]
            if fits:
                kept.append(place)
                reachable += item.intervals()
        return in_set(store, index, set_from(kept)) and in_set(store, x, interval_set(reachable))

    def lower(self, store: Store) -> formulas.Formula:
        index, x = current(self.args[0]), current(self.args[2])
        index = formulas.Sum([(1, index)], -self.first) if self.first else index
        return formulas.Comparison(formulas.Element(index, [*map(current, self.items)]), "==", x)

    def as_prolog(self, store: Store) -> object:
        return clpfd("element", *self.args) if self.first else super().as_prolog(store)


class PrologElement(Element):
    __slots__ = ()
    name = "element"
    first = 1
