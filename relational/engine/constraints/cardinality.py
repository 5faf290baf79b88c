"""How often each value occurs: `cardinalityo`, and Prolog's `global_cardinality/2`."""

from __future__ import annotations

from typing import Any

from relational.engine.constraints.base import clpfd, unbound
from relational.engine.constraints.domains import current, exclude, in_set, set_of
from relational.engine.constraints.ends import OnList
from relational.engine.constraints.interval_sets import between, set_from, single
from relational.engine.constraints.linear import form_of, post_linear
from relational.finite import formulas, matching
from relational.kernel import Cell, Machine, Store, Struct, make_list, spine

# A matching takes time by the square of its items: at this many, some milliseconds.
_MAX_MATCHED = 100


class Cardinality(OnList):
    """Each item is one of the keys, and each key is the value of its count of the items.

    Its second term lists pairs of a key and its count. It prunes by two matchings (Quimper and
    others, 2004): one seats each item, and one meets each need.
    """

    __slots__ = ("counts", "keys")
    name = "cardinalityo"
    is_costly = True

    def __init__(self, items: list[Any], pairs: object) -> None:
        super().__init__(items, pairs)
        rows = [spine(pair)[0] for pair in spine(pairs)[0]]
        self.keys, self.counts = [row[0] for row in rows], [row[1] for row in rows]

    def start(self, machine: Machine) -> bool:
        keys, total = set_from(sorted(self.keys)), len(self.items)
        if not (
            all(in_set(machine, item, keys) for item in self.items)
            and all(in_set(machine, count, between(0, total)) for count in self.counts)
            and post_linear(machine, form_of([1] * len(self.counts), self.counts, -total), "==")
        ):
            return False
        machine.watch(self, unbound([*self.items, *self.counts]))
        return self.propagate(machine)

    def propagate(self, store: Store) -> bool:
        rest, values = unbound(self.items), [*map(current, self.items)]
        if not rest:
            store.retire(self)
        sets = [set_of(store, cell) for cell in rest]
        # For each key: a seat for each item that may take it, and a need for each that must.
        seats: list[int] = []
        needs: list[int] = []
        first_needs: list[int] = []
        used = 0
        for key, count in zip(self.keys, self.counts, strict=True):
            sure = values.count(key)
            takers = sum([1 << at for at, allowed in enumerate(sets) if allowed.has(key)])
            if not in_set(store, count, between(sure, sure + takers.bit_count())):
                return False
            least, most = (end - sure for end in set_of(store, count).bounds())
            if len(rest) > _MAX_MATCHED:
                if not _by_count(store, rest, key, least, most):
                    return False
                continue
            seats.append(((1 << most) - 1) << used)
            used += most
            first_needs.append(len(needs) if least else -1)
            needs += [takers] * least
        if len(rest) > _MAX_MATCHED:
            return True
        choices = [
            sum([mask for key, mask in zip(self.keys, seats, strict=True) if allowed.has(key)])
            for allowed in sets
        ]
        seated = matching.supported(choices)
        # The last need stands for any key, and keeps the items that the others can spare.
        met = matching.supported([*needs, (2 << len(rest)) - 1])
        if seated is None or met is None:
            return False
        for at, cell in enumerate(rest):
            rows = zip(self.keys, seats, first_needs, strict=True)
            lost = [
                key
                for key, mask, need in rows
                if not (seated[at] & mask and (met[need] | met[-1]) >> at & 1)
            ]
            if not exclude(store, cell, lost):
                return False
        return True

    def lower(self, store: Store) -> formulas.Formula:
        items = [*map(current, self.items)]
        sums = [
            formulas.Sum([(1, formulas.Comparison(item, "==", key)) for item in items])
            for key in self.keys
        ]
        counts = zip(sums, map(current, self.counts), strict=True)
        return formulas.And([formulas.Comparison(total, "==", count) for total, count in counts])

    def as_prolog(self, store: Store) -> object:
        pairs = [Struct("-", [*pair]) for pair in zip(self.keys, self.counts, strict=True)]
        return clpfd("global_cardinality", self.args[0], make_list([*pairs]))


def _by_count(store: Store, cells: list[Cell], key: int, least: int, most: int) -> bool:
    """Give the key to none of the variables, or to all that can take it, if its count says so."""
    takers = [cell for cell in cells if set_of(store, cell).has(key)]
    if most == 0:
        return all(exclude(store, cell, (key,)) for cell in takers)
    return least < len(takers) or all(in_set(store, cell, single(key)) for cell in takers)
