"""Patterns: the terms of a clause, with numbered *slots* in place of its variables.

Whatever holds no slot stands for itself, so any term is a pattern too. As in the Warren Abstract
Machine, matching builds nothing unless it meets an unbound cell.
"""

from __future__ import annotations

from typing import final

from relational.kernel.store import Store, same_name
from relational.kernel.terms import (
    Cell,
    Nil,
    Opaque,
    Pair,
    Provisional,
    Struct,
    deref,
    is_opaque,
)

Slots = list[object]


@final
class First:
    """A variable's first occurrence, which fills its slot."""

    __slots__ = ("slot",)

    def __init__(self, slot: int) -> None:
        self.slot = slot


@final
class Again:
    """A later occurrence, which reads the slot."""

    __slots__ = ("slot",)

    def __init__(self, slot: int) -> None:
        self.slot = slot


@final
class PairPattern:
    __slots__ = ("head", "source", "tail")

    def __init__(self, head: object, tail: object, source: object) -> None:
        self.head = head
        self.tail = tail
        self.source = source


@final
class StructPattern:
    __slots__ = ("args", "name", "source")

    def __init__(self, name: object, args: list[object], source: object) -> None:
        self.name = name
        self.args = args
        self.source = source


def build(pattern: object, slots: Slots, store: Store) -> object:
    """The term that a pattern stands for."""
    if isinstance(pattern, Again):
        return slots[pattern.slot]
    if isinstance(pattern, First):
        slots[pattern.slot] = cell = store.fresh()
        return cell
    if isinstance(pattern, PairPattern):
        whole = last = Pair(deref(build(pattern.head, slots, store)), None)
        whole.source = pattern.source
        rest = pattern.tail
        while isinstance(rest, PairPattern):
            last.tail = pair = Pair(deref(build(rest.head, slots, store)), None)
            last, rest = pair, rest.tail
        last.tail = deref(build(rest, slots, store))
        return whole
    if isinstance(pattern, StructPattern):
        struct = Struct(pattern.name, [deref(build(arg, slots, store)) for arg in pattern.args])
        struct.source = pattern.source
        return struct
    return pattern


def match(pattern: object, term: object, slots: Slots, store: Store) -> bool:
    """Unify a pattern with a term."""
    while True:
        if isinstance(pattern, First):
            slots[pattern.slot] = term
            return True
        if isinstance(pattern, Again):
            return store.unify(slots[pattern.slot], term)
        term = deref(term)
        if isinstance(pattern, PairPattern):
            if not isinstance(term, Pair):
                return _match_by_building(pattern, term, slots, store)
            if not match(pattern.head, term.head, slots, store):
                return False
            pattern, term = pattern.tail, term.tail
        elif isinstance(pattern, StructPattern):
            if not isinstance(term, Struct) or not same_name(pattern.name, term.name):
                return _match_by_building(pattern, term, slots, store)
            if is_opaque(term) or len(pattern.args) != len(term.args):
                return store.unify(build(pattern, slots, store), term)
            for position, arg in enumerate(pattern.args):
                if not match(arg, term.args[position], slots, store):
                    return False
            return True
        else:
            return pattern is term or store.unify(pattern, term)


def _match_by_building(pattern: object, term: object, slots: Slots, store: Store) -> bool:
    if not isinstance(term, Cell):
        return not clashes(pattern, term) and store.unify(build(pattern, slots, store), term)
    built = build(pattern, slots, store)
    if store.checks() and _holds(pattern, term, slots, store):
        return False
    store.bind(term, built)
    return True


def _holds(pattern: object, cell: Cell, slots: Slots, store: Store) -> bool:
    """The occurs check, on only those parts of a term just built that are not new."""
    while isinstance(pattern, PairPattern):
        if _holds(pattern.head, cell, slots, store):
            return True
        pattern = pattern.tail
    if isinstance(pattern, StructPattern):
        return any(_holds(arg, cell, slots, store) for arg in pattern.args)
    term = deref(slots[pattern.slot] if isinstance(pattern, Again) else pattern)
    return term is cell or (isinstance(term, (Pair, Struct)) and store.occurs(cell, term))


def clashes(pattern: object, term: object) -> bool:
    """True if a glance shows that they do not unify.

    It looks at a list's first item too, since that is where a Python tuple has its tag.
    """
    term = deref(term)
    if isinstance(term, Pair):
        if isinstance(pattern, PairPattern):
            return _clash_on_top(pattern.head, deref(term.head))
        if isinstance(pattern, Pair):
            return _clash_on_top(pattern.head, deref(term.head))
    return _clash_on_top(pattern, term)


def _clash_on_top(pattern: object, term: object) -> bool:
    if pattern is term or isinstance(term, Cell) or isinstance(pattern, (First, Again, Cell)):
        return False
    if isinstance(pattern, (PairPattern, Pair)):
        return not isinstance(term, Pair) and not is_opaque(term)
    if isinstance(pattern, StructPattern):
        return _name_clashes(pattern.name, term)
    if isinstance(pattern, Struct):
        return _name_clashes(pattern.name, term)
    if isinstance(term, (Pair, Struct)):
        return not is_opaque(term)
    if isinstance(pattern, Nil) or isinstance(term, Nil):
        return type(pattern) is not type(term)
    return not (same_name(term, pattern) if type(term) is Provisional else same_name(pattern, term))


def _name_clashes(name: object, term: object) -> bool:
    if isinstance(name, Opaque) or is_opaque(term):
        return False
    return not (isinstance(term, Struct) and same_name(name, term.name))
