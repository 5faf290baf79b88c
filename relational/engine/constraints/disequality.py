"""Constraints that say what a term is not."""

from __future__ import annotations

from collections.abc import Set
from typing import Any, Final

from relational.engine.constraints import ends
from relational.engine.constraints.base import Constraint
from relational.engine.constraints.domains import contains, current, domain_of, exclude, is_integer
from relational.engine.goal import Kind
from relational.engine.terms.border import Border, model_of
from relational.engine.terms.numbers import integer
from relational.finite import formulas
from relational.kernel import (
    LIST_NIL,
    NIL,
    Cell,
    Machine,
    Pair,
    Store,
    Struct,
    deref,
    end_of,
    make_list,
    spine,
)

# No value is of two of these types, unless one is the other's subclass.
_CONCRETE: Final = (str, bytes, int, bool, float, complex, tuple, list, dict, set, type(None))


class Differ(Constraint):
    """Two terms never become the same: `neq`, and Prolog's `dif/2`."""

    __slots__ = ()
    name = "neq"
    kind = Kind.TEST
    is_harmless = True

    @classmethod
    def post(cls, store: Store, a: object, b: object) -> bool:
        needed = store.trial(a, b)
        if not needed:
            return needed is None
        # All these bindings must be made to break it, so it is enough to watch one of them.
        cell, value = needed[0]
        watched = [cell, value] if isinstance(value, Cell) else [cell]
        if len(needed) > 1:
            sides = [make_list([pair[side] for pair in needed]) for side in (0, 1)]
            store.watch(cls(sides), watched)
            return True
        # Prolog's `dif` leaves a domain as it is.
        if not (isinstance(value, Cell) or store.iso or domain_of(store, cell) is None):
            number = integer(value)
            return number is None or exclude(store, cell, (number,))
        store.watch(cls([cell, value]), watched)
        return True

    def lower(self, store: Store) -> formulas.Formula | None:
        left, right = ([side] for side in self.args)
        if isinstance(self.args[0], Pair):
            left, right = (spine(side)[0] for side in self.args)
        if not all(is_integer(store, term) for term in left + right):
            return None
        pairs = zip(map(current, left), map(current, right), strict=True)
        cases = [formulas.Comparison(a, "!=", b) for a, b in pairs]
        return cases[0] if len(cases) == 1 else formulas.Or(cases)

    def as_prolog(self, store: Store) -> object:
        if isinstance(self.args[0], Pair):  # Several variables, as SWI-Prolog shows them.
            return Struct("dif", [Struct("f", spine(side)[0]) for side in self.args])
        return Struct("dif", self.args)

    def matters(self, seen: Set[Cell]) -> bool:
        return all(cell in seen for cell in self.cells())

    def key(self) -> object:
        """`neq(x, y)` is `neq(y, x)`."""
        sides = [*map(deref, self.args)]
        return frozenset(sides) if all(isinstance(x, Cell) for x in sides) else super().key()


class Absent(Constraint):
    """An atom is nowhere in a term."""

    __slots__ = ()
    name = "absento"
    is_harmless = True

    @classmethod
    def post(cls, machine: Machine, atom: object, term: object) -> bool:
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
                    machine.watch(cls([atom, term]), watched)
                continue
            if not is_simple:
                if not Differ.post(machine, atom, term):
                    return False
            elif not isinstance(term, (Pair, Struct)) and machine.same_atom(atom, term):
                return False
            if isinstance(term, Pair):
                stack.append(term.tail)
                stack.append(term.head)
            elif isinstance(term, Struct):
                held = model_of(term)
                if isinstance(held, (set, frozenset, range)) and isinstance(atom, Cell):
                    machine.watch(cls([atom, term]), [atom])
                elif is_simple and _is_in(atom, held):
                    return False
                stack.extend(term.args)
            machine.tick()
        return True

    def matters(self, seen: Set[Cell]) -> bool:
        return all(cell in seen for cell in self.cells())


def _is_in(atom: object, held: Any) -> bool:
    """True if the atom is in a set or a range, whose items are no parts of the term."""
    if isinstance(held, range):
        return contains(held, atom)
    return isinstance(held, (set, frozenset)) and atom in held


def _is_absent_already(store: Store, atom: object, cell: Cell) -> bool:
    for other in store.watchers(cell):
        if isinstance(other, Absent) and other.args[0] is atom and other.args[1] is cell:
            return True
    return False


class HasType(Constraint):
    """A term is an instance of a class."""

    __slots__ = ()
    name = "typeo"
    is_harmless = True

    @classmethod
    def post(cls, store: Store, term: object, wanted: Any) -> bool:
        term, end = deref(term), end_of(term)
        if isinstance(end, Cell) and not ends.is_open(store, end):
            is_tuple = isinstance((), wanted)
            if is_tuple != isinstance([], wanted):
                return store.unify(end, NIL if is_tuple else LIST_NIL)
        if isinstance(term, Cell):
            for other in store.watchers(term):
                if isinstance(other, HasType) and other.args[0] is term:
                    if other.args[1] is wanted:
                        return True
                    if (
                        wanted in _CONCRETE
                        and other.args[1] in _CONCRETE
                        and disjoint(wanted, other.args[1])
                    ):
                        return False
            store.watch(cls([term, wanted]), [term])
            return True
        if not isinstance(end, Cell):
            return isinstance(Border(store).outward(term), wanted)
        # It is a list, but which kind depends on how it ends.
        if wanted in _CONCRETE and wanted not in (tuple, list):
            return False
        store.watch(cls([term, wanted]), [end])
        return True


def disjoint(a: Any, b: Any) -> bool:
    """True if one is a built-in type, and neither is the other's subclass."""
    if not (isinstance(a, type) and isinstance(b, type)):
        return False
    return (a in _CONCRETE or b in _CONCRETE) and not (issubclass(a, b) or issubclass(b, a))
