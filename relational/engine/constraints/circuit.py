"""A tour of all the nodes: `circuito`, and Prolog's `circuit/1`."""

from __future__ import annotations

from typing import ClassVar

from relational.engine.constraints.all_different import all_distinct
from relational.engine.constraints.base import clpfd, unbound
from relational.engine.constraints.domains import current, in_set, set_of
from relational.engine.constraints.ends import OnList
from relational.engine.constraints.interval_sets import between
from relational.finite import formulas
from relational.kernel import Machine, Store


class Circuit(OnList):
    """Each item is the node that follows its own. Nodes are numbered from `first`.

    The items differ, and each node can reach each other.
    """

    __slots__ = ()
    name = "circuito"
    is_costly = True
    first: ClassVar[int] = 0

    def start(self, machine: Machine) -> bool:
        nodes = between(self.first, self.first + len(self.items) - 1)
        for node, item in enumerate(self.items, self.first):
            if not in_set(machine, item, nodes.without(node) if nodes.size > 1 else nodes):
                return False
        machine.watch(self, unbound(self.items))
        return all_distinct(machine, self.items) and self.propagate(machine)

    def propagate(self, store: Store) -> bool:
        nodes = between(0, len(self.items) - 1)
        forward = [set_of(store, x).moved(1, -self.first).meet(nodes).members() for x in self.items]
        backward: list[list[int]] = [[] for _ in forward]
        for node, targets in enumerate(forward):
            for target in targets:
                backward[target].append(node)
        if not unbound(self.items):
            store.retire(self)
        return not forward or (_reaches_all(forward) and _reaches_all(backward))

    def lower(self, store: Store) -> formulas.Formula:
        items = [*map(current, self.items)]
        return formulas.Circuit(
            [formulas.Sum([(1, x)], -1) for x in items] if self.first else items
        )

    def as_prolog(self, store: Store) -> object:
        return clpfd("circuit", *self.args) if self.first else super().as_prolog(store)


class PrologCircuit(Circuit):
    __slots__ = ()
    name = "circuit"
    first = 1


def _reaches_all(arcs: list[list[int]]) -> bool:
    reached, seen = [0], {0}
    for node in reached:
        for target in arcs[node]:
            if target not in seen:
                seen.add(target)
                reached.append(target)
    return len(reached) == len(arcs)
