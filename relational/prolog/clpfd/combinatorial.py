"""Constraints on lists of variables. A list is held as the arguments of a structure."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from relational.engine.constraints.domains import as_integer, clip, exclude, in_set, set_of
from relational.engine.constraints.interval_sets import interval_set, set_from
from relational.finite import matching
from relational.kernel import Cell, Store, Struct, deref
from relational.prolog.clpfd.linear import form_of, post


def unbound(terms: list[Any]) -> list[Cell]:
    found: list[Cell] = []
    for term in terms:
        term = deref(term)
        if isinstance(term, Cell):
            found.append(term)
    return found


def _gives_way(store: Store, function: Callable[..., bool], args: list[Any]) -> bool:
    """Put a costly propagator off to the next round, if cheaper ones have more to say."""
    if store.woken:
        store.suspend(function, args, store.woken[:1])
    return bool(store.woken)


def _exclude_known(store: Store, terms: list[Any]) -> list[Cell] | None:
    """Take the value of each that has one from all the others, and return those that had none."""
    rest = unbound(terms)
    known = {as_integer(deref(it)) for it in terms if not isinstance(deref(it), Cell)}
    if len(known) + len(rest) < len(terms):
        return None
    for number in known:
        for cell in rest:
            if not exclude(store, cell, number):
                return None
    return rest


def all_different(store: Store, whole: Struct, left: Struct) -> bool:
    """`left` has those of the list whose values have not been taken from the others."""
    rest = _exclude_known(store, left.args)
    if rest is not None and len(rest) > 1:
        store.suspend(all_different, [whole, Struct("", list(rest))], rest, True)
    return rest is not None


def all_distinct(store: Store, whole: Struct, left: Struct, seen: int) -> bool:
    """As `all_different`, and by Hall sets. `seen` is how many values it left the last time."""
    rest = _exclude_known(store, left.args)
    if rest is None or len(rest) < 2:
        return rest is not None
    left = Struct("", list(rest))
    if _gives_way(store, all_distinct, [whole, left, seen]):
        return True
    if _count(store, rest) != seen and not _exclude_hall_sets(store, rest):
        return False
    store.suspend(all_distinct, [whole, left, _count(store, rest)], rest)
    return True


def _count(store: Store, cells: list[Cell]) -> int:
    return sum([set_of(store, it).size for it in cells])


def _exclude_hall_sets(store: Store, cells: list[Cell]) -> bool:
    sets = [set_of(store, it) for it in cells]
    # A Hall set is k variables with k values between them, so none of them has more than k.
    sizes = sorted([it.size for it in sets if it.size > 0])
    limit = min(len(sizes), len(cells) - 1)
    while limit and sizes[limit - 1] > limit:
        limit -= 1
    if not limit:
        return True
    bits: dict[int, int] = {}
    masks: list[int] = []
    for values in sets:
        if 0 < values.size <= limit:
            masks.append(sum([bits.setdefault(n, 1 << len(bits)) for n in values.members()]))
    # The last mask stands for any of the wider variables.
    kept = matching.supported([*masks, (2 << len(bits)) - 1])
    if kept is None:
        return False
    at = 0
    for cell, values in zip(cells, sets, strict=True):
        if 0 < values.size <= limit:
            lost, at = masks[at] & ~kept[at], at + 1
        else:
            lost = ((1 << len(bits)) - 1) & ~kept[-1]
        if lost:
            for number, bit in bits.items():
                if lost & bit and not exclude(store, cell, number):
                    return False
    return True


def connected(store: Store, successors: Struct) -> bool:
    """Each node can reach each other. Nodes are numbered from 1."""
    if _gives_way(store, connected, [successors]):
        return True
    forward = [set_of(store, it).members() for it in successors.args]
    backward: list[list[int]] = [[] for _ in forward]
    for at, targets in enumerate(forward):
        for target in targets:
            backward[target - 1].append(at + 1)
    if rest := unbound(successors.args):
        store.suspend(connected, [successors], rest)
    return _reaches_all(forward) and _reaches_all(backward)


def _reaches_all(arcs: list[list[int]]) -> bool:
    reached, is_reached = [1], [at == 0 for at in range(len(arcs))]
    for node in reached:
        for target in arcs[node - 1]:
            if not is_reached[target - 1]:
                is_reached[target - 1] = True
                reached.append(target)
    return len(reached) == len(arcs)


def cardinality(store: Store, terms: Struct, keys: tuple[int, ...], counts: Struct) -> bool:
    """Each key is the value of so many of the terms. It is two matchings (Quimper and others)."""
    if _gives_way(store, cardinality, [terms, keys, counts]):
        return True
    rest = unbound(terms.args)
    if rest:
        store.suspend(cardinality, [terms, keys, counts], rest + unbound(counts.args))
    known = [deref(it) for it in terms.args if not isinstance(deref(it), Cell)]
    sets = [set_of(store, it) for it in rest]
    # For each key: the terms that may take it, a slot for each that may, and a need for each that
    # must.
    takers = [sum([1 << at for at, it in enumerate(sets) if it.has(key)]) for key in keys]
    slots: list[int] = []
    needs: list[int] = []
    first_need: list[int] = []
    used = 0
    for key, count, mask in zip(keys, counts.args, takers, strict=True):
        sure = known.count(key)
        if not clip(store, count, sure, sure + mask.bit_count()):
            return False
        allowed = set_of(store, count)
        slots.append(((1 << allowed.high - sure) - 1) << used)
        used += allowed.high - sure
        first_need.append(len(needs) if allowed.low > sure else -1)
        needs += [mask] * (allowed.low - sure)
    masks = [sum([it for key, it in zip(keys, slots, strict=True) if one.has(key)]) for one in sets]
    seated = matching.supported(masks)
    # The last need stands for any key, and keeps the terms that the others can spare.
    met = matching.supported([*needs, (2 << len(rest)) - 1])
    if seated is None or met is None:
        return False
    for key, slot, need in zip(keys, slots, first_need, strict=True):
        for at, cell in enumerate(rest):
            is_kept = seated[at] & slot and (met[need] | met[-1]) >> at & 1
            if not is_kept and not exclude(store, cell, key):
                return False
    return True


def element(store: Store, index: object, terms: Struct, value: object) -> bool:
    index = deref(index)
    if not isinstance(index, Cell):
        place = as_integer(index)
        return 0 < place <= len(terms.args) and store.unify(terms.args[place - 1], value)
    store.suspend(element, [index, terms, value], unbound([index, value, *terms.args]))
    wanted = set_of(store, value)
    low, high = wanted.bounds()
    places = set_of(store, index)
    reachable: list[tuple[Any, Any]] = []
    for place in places.members():
        item = set_of(store, terms.args[place - 1])
        if item.size == 1 or wanted.size == 1:
            fits = wanted.has(item.low) if item.size == 1 else item.has(wanted.low)
        else:
            fits = item.bounds()[0] <= high and low <= item.bounds()[1]
        if fits:
            reachable += item.intervals()
        else:
            places = places.without(place)
    return in_set(store, index, places) and in_set(store, value, interval_set(reachable))


def table(store: Store, terms: Struct, rows: tuple[tuple[int, ...], ...], seen: int) -> bool:
    """The terms are one of the rows. `seen` is how many rows the domains were last cut down to."""
    live = list(rows)
    for at, term in enumerate(terms.args):
        values = set_of(store, term)
        live = [row for row in live if values.has(row[at])]
    rest = unbound(terms.args)
    if len(live) != seen:
        for at, term in enumerate(terms.args):
            if not in_set(store, term, set_from(sorted({row[at] for row in live}))):
                return False
    if len(rest) > 1:
        store.suspend(table, [terms, tuple(live), len(live)], rest)
    return bool(live)


def ordered(store: Store, order: object, x: object, y: object) -> bool:
    """`zcompare/3`."""
    order = deref(order)
    if not isinstance(order, Cell):
        if order == "=":
            return store.unify(x, y)
        way = 1 if order == "<" else -1
        return order in ("<", ">") and post(store, form_of((way, -way), [x, y], 1), "<=")
    a, b = set_of(store, x).bounds()
    c, d = set_of(store, y).bounds()
    if b < c or a > d or a == b == c == d or deref(x) is deref(y):
        return store.unify(order, "<" if b < c else ">" if a > d else "=")
    store.suspend(ordered, [order, x, y], unbound([order, x, y]))
    return True
