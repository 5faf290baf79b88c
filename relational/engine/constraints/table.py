"""Some integers are one of the rows of a table: Prolog's `tuples_in/2`."""

from __future__ import annotations

from relational.engine.constraints.base import clpfd, unbound
from relational.engine.constraints.domains import IntegerConstraint, current, in_set, set_of
from relational.engine.constraints.interval_sets import set_from
from relational.finite import formulas
from relational.kernel import Store, make_list

Rows = tuple[tuple[int, ...], ...]


class TuplesIn(IntegerConstraint):
    """Its terms are the rows that are left, and then the items."""

    __slots__ = ()
    name = "tuples_in"

    @classmethod
    def post(cls, store: Store, rows: Rows, *items: object) -> bool:
        rows = _possible(store, rows, items)
        if len(rest := unbound(items)) > 1:
            store.watch(cls([rows, *items]), rest)
        columns = zip(items, zip(*rows, strict=True), strict=True)
        return bool(rows) and all(
            in_set(store, item, set_from(sorted(set(column)))) for item, column in columns
        )

    def propagate(self, store: Store) -> bool:
        rows, *items = self.args
        left = _possible(store, rows, items)
        if len(left) == len(rows) and len(unbound(items)) > 1:
            return True
        store.retire(self)
        return self.post(store, left, *items)

    def lower(self, store: Store) -> formulas.Formula:
        return formulas.Rows([*map(current, self.args[1:])], set(self.args[0]))

    def as_prolog(self, store: Store) -> object:
        rows = make_list([make_list([*row]) for row in self.args[0]])
        return clpfd(self.name, make_list([make_list(self.args[1:])]), rows)


def _possible(store: Store, rows: Rows, items: tuple[object, ...] | list[object]) -> Rows:
    for position, item in enumerate(items):
        values = set_of(store, item)
        rows = tuple([row for row in rows if values.has(row[position])])
    return rows
