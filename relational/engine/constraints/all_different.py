"""No two items are the same: `distincto`, and Prolog's `all_different/1` and `all_distinct/1`."""

from __future__ import annotations

from typing import Any

from relational.engine.constraints.base import Constraint, clpfd, unbound
from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.domains import (
    InSet,
    IntegerConstraint,
    exclude,
    exclude_known,
    sets_of,
)
from relational.engine.constraints.ends import items_of
from relational.engine.constraints.interval_sets import IntervalSet
from relational.engine.goal import Goal
from relational.engine.terms.border import Border
from relational.finite import formulas, matching
from relational.kernel import (
    NIL,
    Cell,
    Machine,
    Pair,
    Register,
    Store,
    Struct,
    cells,
    deref,
    index_key,
    make_list,
    variant,
)


class Distinct(Constraint):
    """The goal, on a list of any terms. It waits as this only while the list may grow."""

    __slots__ = ()
    name = "distincto"
    is_harmless = True

    @classmethod
    def post(cls, machine: Machine, terms: object) -> bool:
        found = items_of(machine, terms)
        if found is None:
            return False
        items, end = found
        if end is None:
            return AllDifferent.post(machine, NIL, *items)
        unknown = unbound(items)
        machine.watch(cls([make_list(items, end)]), [*unknown, end])
        return len(set(unknown)) == len(unknown) and _separate(machine, items) is not None


class AllDifferent(IntegerConstraint):
    """An item that gets a value leaves it, and that value is taken from the others.

    Its first term is the list as Prolog wrote it, or NIL. The others are the items. If they all
    have domains, `left` holds those that had no value at the last look.
    """

    __slots__ = ("left",)
    name = "all_different"
    is_harmless = True

    def __init__(self, args: list[Any], left: Register | None) -> None:
        self.args, self.left = args, left

    @classmethod
    def post(cls, machine: Machine, whole: object, *items: object) -> bool:
        rest = _separate(machine, items)
        # SWI-Prolog lets a variable stand twice until it has a value.
        if rest is None or (whole is NIL and len(set(rest)) < len(rest)):
            return False
        if len(rest) > 1:
            left = None
            if all(isinstance(machine.restriction(cell), InSet) for cell in rest):
                machine.assign(left := machine.register(), rest)
            machine.watch(cls([whole, *rest], left), rest, True)
        return True

    def propagate(self, machine: Machine) -> Any:
        if self.left is None:
            return self.restart(machine)
        rest = exclude_known(machine, self.left.value)
        if rest is not None and len(rest) < 2:
            machine.retire(self)
        elif rest is not None and len(rest) < len(self.left.value):
            machine.assign(self.left, rest)
        return rest is not None

    def lower(self, store: Store) -> formulas.Formula:
        return formulas.Distinct(unbound(self.args[1:]))

    def as_goal(self, border: Border) -> Goal:
        return Distinct.goal(border.outward(make_list(unbound(self.args[1:]))))

    def as_prolog(self, store: Store) -> object:
        whole, *items = self.args
        return clpfd(self.name, make_list(items) if whole is NIL else whole)


def _separate(machine: Machine, items: Any) -> list[Cell] | None:
    """Make each item that is no variable differ from all the others, and return the variables."""
    rest: list[Cell] = []
    numbers: list[int] = []
    others: list[object] = []
    for item in items:
        item = deref(item)
        if type(item) is int:
            numbers.append(item)
        elif isinstance(item, Cell):
            rest.append(item)
        else:
            others.append(item)
    if len(set(numbers)) < len(numbers) or (others and not _apart(machine, [*numbers, *others])):
        return None
    for cell in rest if numbers or others else ():
        if isinstance(machine.restriction(cell), InSet):
            if not exclude(machine, cell, numbers) or (
                others and not _differs(machine, cell, others)
            ):
                return None
        elif not _differs(machine, cell, [*numbers, *others]):
            return None
    return rest


def _apart(machine: Machine, terms: list[object]) -> bool:
    # Only ground terms with one key can be the same, so not every two need be compared.
    alike: dict[object, list[object]] = {}
    partial: list[object] = []
    for term in terms:
        if isinstance(term, (Pair, Struct)) and cells(term, 1):
            partial.append(term)
            continue
        parts = variant([term]) if isinstance(term, (Pair, Struct)) else (term,)
        group = alike.setdefault(tuple(map(index_key, parts)), [])
        if not _differs(machine, term, group):
            return False
        group.append(term)
    others = [term for group in alike.values() for term in group]
    for term in partial:
        if not _differs(machine, term, others):
            return False
        others.append(term)
    return True


def _differs(machine: Machine, term: object, others: list[object]) -> bool:
    for other in others:
        machine.tick()
        if not Differ.post(machine, term, other):
            return False
    return True


class AllDistinct(AllDifferent):
    """The same for integers, with `HallSets` beside it."""

    __slots__ = ()
    name = "all_distinct"


def all_distinct(machine: Machine, items: list[Any]) -> bool:
    return AllDistinct.post(machine, make_list(items), *items) and HallSets.post(machine, *items)


class HallSets(IntegerConstraint):
    """If k of some different integers have only k values between them, no other can have those.

    `pruned` are the sets that it last left, in whichever branch. There is no more to do for those.
    """

    __slots__ = ("pruned",)
    name = "hall_sets"
    is_costly = is_silent = True

    def __init__(self, args: list[Any]) -> None:
        self.args, self.pruned = args, list[IntervalSet]()

    @classmethod
    def post(cls, store: Store, *items: object) -> bool:
        constraint = cls(unbound(items))
        store.watch(constraint, constraint.args)
        return constraint.propagate(store)

    def propagate(self, store: Store) -> bool:
        rest = unbound(self.args)
        if len(rest) < 2:
            store.retire(self)
            return True
        sets, _ = sets_of(store, rest)
        if sets == self.pruned:
            return True
        losses = _hall_losses(sets)
        if losses is None or not all(exclude(store, rest[at], lost) for at, lost in losses):
            return False
        self.pruned = sets_of(store, rest)[0] if losses else sets
        return True

    def lower(self, store: Store) -> formulas.Formula:
        return formulas.And(())


def _hall_losses(sets: list[IntervalSet]) -> list[tuple[int, list[int]]] | None:
    """The position of each set that has values which it cannot take, and those values."""
    # A Hall set is k variables with k values between them, so none of them has more than k.
    sizes = sorted([values.size for values in sets if values.size > 0])
    limit = min(len(sizes), len(sets) - 1)
    while limit and sizes[limit - 1] > limit:
        limit -= 1
    if not limit:
        return []
    bits: dict[int, int] = {}
    masks = {
        position: sum([bits.setdefault(number, 1 << len(bits)) for number in values.members()])
        for position, values in enumerate(sets)
        if 0 < values.size <= limit
    }
    # The last mask stands for any of the wider variables.
    anything = (2 << len(bits)) - 1
    supported = matching.supported([*masks.values(), anything])
    if supported is None:
        return None
    kept = dict(zip(masks, supported, strict=False))
    return [
        (position, [number for number, bit in bits.items() if lost & bit])
        for position in range(len(sets))
        if (lost := masks.get(position, anything) & ~kept.get(position, supported[-1]))
    ]
