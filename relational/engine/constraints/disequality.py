"""Constraints that say what a term is not."""

from __future__ import annotations

from typing import Any, Final

from relational.engine.constraints import ends
from relational.engine.constraints.domains import contains, domain_of, exclude
from relational.engine.terms.border import Border, model_of
from relational.engine.terms.numbers import integer
from relational.engine.terms.values import members
from relational.kernel.machine import Machine
from relational.kernel.store import Store
from relational.kernel.terms import (
    LIST_NIL,
    NIL,
    Cell,
    Pair,
    Struct,
    cells,
    deref,
    index_key,
    is_opaque,
    make_list,
    spine,
    variant,
)

# No value is of two of these types, unless one is the other's subclass.
_CONCRETE: Final = (str, bytes, int, bool, float, complex, tuple, list, dict, set, type(None))


def differ(store: Store, a: object, b: object) -> bool:
    needed = store.trial(a, b)
    if not needed:
        return needed is None
    # All these bindings must be made to break it, so it is enough to watch one of them.
    cell, value = needed[0]
    watched = [cell, value] if isinstance(value, Cell) else [cell]
    if len(needed) > 1:
        sides = [make_list([it[side] for it in needed]) for side in (0, 1)]
        store.suspend(differ, sides, watched)
        return True
    # Prolog's `dif` leaves a domain as it is.
    if not (isinstance(value, Cell) or store.iso or domain_of(store, cell) is None):
        number = integer(value)
        return number is None or exclude(store, cell, number)
    store.suspend(differ, [cell, value], watched)
    return True


def distinct(machine: Machine, terms: object) -> bool:
    """An item that gets a value leaves this constraint, and a `differ` with each other remains."""
    items, end = spine(terms)
    if is_opaque(end):
        more = members(model_of(end), True)
        if more is None:
            return False
        border = Border(machine)
        items += spine(border.inward(members(border.outward(end), True)))[0]
    elif end is not NIL and end is not LIST_NIL and not isinstance(end, Cell):
        return False
    unknown: list[Cell] = [item for item in items if isinstance(item, Cell)]
    if len(set(unknown)) < len(unknown):
        return False
    known: list[object] = []
    # Only ground terms with one key can be the same, so not every two need be compared.
    alike: dict[object, list[object]] = {}
    partial: list[object] = []
    for item in items:
        if isinstance(item, Cell):
            continue
        known.append(item)
        if isinstance(item, (Pair, Struct)) and cells(item, machine.trail, 1):
            partial.append(item)
            continue
        parts = variant([item]) if isinstance(item, (Pair, Struct)) else (item,)
        group = alike.setdefault(tuple([index_key(part) for part in parts]), [])
        if not _differs_from(machine, item, group):
            return False
        group.append(item)
    others = [item for group in alike.values() for item in group]
    for item in partial:
        if not _differs_from(machine, item, others):
            return False
        others.append(item)

    if isinstance(end, Cell) and ends.is_open(machine, end):
        machine.suspend(distinct, [make_list(items, end)], [*unknown, end])
    elif len(unknown) > 1:
        machine.suspend(distinct, [make_list(unknown)], unknown)
    return all(_differs_from(machine, cell, known) for cell in unknown)


def _differs_from(machine: Machine, item: object, others: list[object]) -> bool:
    for other in others:
        machine.tick()
        if not differ(machine, item, other):
            return False
    return True


def absent(machine: Machine, atom: object, term: object) -> bool:
    atom = deref(atom)
    is_simple = not isinstance(atom, (Cell, Pair, Struct))
    # A term that shares its parts can be exponentially larger as a tree.
    seen: set[object] = set()
    stack = [term]
    while stack:
        term = deref(stack.pop())
        if isinstance(term, (Pair, Struct)):
            if term in seen:
                continue
            seen.add(term)
        elif isinstance(term, Cell):
            if term is atom:
                return False
            if not _is_absent_already(machine, atom, term):
                watched = [term, atom] if isinstance(atom, Cell) else [term]
                machine.suspend(absent, [atom, term], watched)
            continue
        if not is_simple:
            if not differ(machine, atom, term):
                return False
        elif not isinstance(term, (Pair, Struct)) and machine.same_atom(atom, term):
            return False
        if isinstance(term, Pair):
            stack.append(term.tail)
            stack.append(term.head)
        elif isinstance(term, Struct):
            held = model_of(term)
            if isinstance(held, (set, frozenset, range)) and isinstance(atom, Cell):
                machine.suspend(absent, [atom, term], [atom])
            elif is_simple and _is_in(atom, held):
                return False
            stack.extend(term.args)
        machine.tick()
    return True


def _is_in(atom: object, held: Any) -> bool:
    """True if the atom is in a set or a range, whose items are no parts of the term."""
    if isinstance(held, range):
        return contains(held, atom)
    return isinstance(held, (set, frozenset)) and atom in held


def _is_absent_already(store: Store, atom: object, cell: Cell) -> bool:
    for other in store.watchers(cell):
        if other.function is absent and other.args[0] is atom and other.args[1] is cell:
            return True
    return False


def has_type(store: Store, term: object, cls: Any) -> bool:
    term, end = deref(term), ends.end_of(term)
    if isinstance(end, Cell) and not ends.is_open(store, end):
        is_tuple = isinstance((), cls)
        if is_tuple != isinstance([], cls):
            return store.unify(end, NIL if is_tuple else LIST_NIL)
    if isinstance(term, Cell):
        for other in store.watchers(term):
            if other.function is has_type and other.args[0] is term:
                if other.args[1] is cls:
                    return True
                if cls in _CONCRETE and other.args[1] in _CONCRETE and disjoint(cls, other.args[1]):
                    return False
        store.suspend(has_type, [term, cls], [term])
        return True
    if not isinstance(end, Cell):
        return isinstance(Border(store).outward(term), cls)
    # It is a list, but which kind depends on how it ends.
    if cls in _CONCRETE and cls not in (tuple, list):
        return False
    store.suspend(has_type, [term, cls], [end])
    return True


def disjoint(a: Any, b: Any) -> bool:
    """True if one is a built-in type, and neither is the other's subclass."""
    if not (isinstance(a, type) and isinstance(b, type)):
        return False
    return (a in _CONCRETE or b in _CONCRETE) and not (issubclass(a, b) or issubclass(b, a))
