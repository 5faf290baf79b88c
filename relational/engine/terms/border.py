"""Python's values to the kernel's terms, and back, without recursion.

A tuple or a list becomes pairs, and a record or a dict a structure. A compound's `source` is the
value that it came from, so one that holds no variable and nothing mutable is never converted back.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Set
from functools import lru_cache
from typing import Any, Final, final

import unification

from relational.engine.terms import values
from relational.engine.terms.data import Missing, as_atom
from relational.engine.terms.numbers import DecimalFraction, as_term, as_value, exact
from relational.engine.terms.values import ATOM, KINDS, LIST, NODE, PAIR, RECORD, Structure
from relational.engine.terms.variables import new_token, variable_for
from relational.kernel import (
    LIST_NIL,
    NIL,
    Cell,
    Computed,
    Opaque,
    Pair,
    Store,
    Struct,
    cells,
    make_list,
    write,
)


@final
class _None:
    """Python's None as an atom, since to the kernel None is no term."""


NONE: Final = _None()


class Border:
    """Converts for one store. `cells` has the cell of each variable's token.

    It is the writer of `kernel.write`, and the reader of `Store.read`. A goal is a structure, or an
    atom if `hides_goals`. `has_closures` is set on meeting an atom that may hide variables.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.heap: Store | None = None
        self.cells: dict[object, object] = {}
        self.variables: dict[Cell, Any] = {}
        self.hides_goals = False
        self.has_closures = False
        # Each value that has been converted, by `id`, kept alive beside its term.
        self.converted: dict[int, tuple[object, object]] = {}

    def new_cell(self, variable: Any) -> object:
        cell = self.store.fresh()
        self.variables[cell] = variable
        return cell

    def new_variable(self, cell: Cell) -> Any:
        return variable_for(new_token())

    def variable(self, cell: Cell) -> Any:
        variable = self.variables.get(cell)
        if variable is None:
            self.variables[cell] = variable = self.new_variable(cell)
            self.cells[variable.token] = cell
        return variable

    def inward(self, value: Any) -> object:
        return write((value,), self, KINDS)[0]

    def terms(self, given: Iterable[Any]) -> list[Any]:
        """Each of some values, inward."""
        return write(given, self, KINDS)

    def atom(self, value: Any) -> object:
        """The term for a value, or None if its parts must be converted first."""
        kind = KINDS[type(value)]
        if kind == ATOM:
            if value is None:
                return NONE
            if type(value) is DecimalFraction:
                return as_term(exact(value), self.store)
            self.has_closures = self.has_closures or is_closure(value)
            return as_atom(value)
        if kind == NODE and self.hides_goals:
            value.check_is_term()
            self.has_closures = True
            return value
        return None

    parts = staticmethod(values.parts)

    def compound(self, value: Any, terms: list[object]) -> object:
        kind = KINDS[type(value)]
        if kind == PAIR:
            return Pair(terms[0], terms[1])
        if kind == LIST:
            return make_list(terms, LIST_NIL)
        if isinstance(value, Structure):
            return Struct(value.name, terms)
        if kind == NODE:
            name: object = (type(value), getattr(value, "head", None))
        elif kind == RECORD:
            name = _interned((type(value), *values.fields(value)))
        else:
            name = Opaque(_Likeness(value), _match)
        return Struct(name, terms, _Model(value))

    def is_constant(self, atom: object) -> bool:
        """False of an atom for which an answer may show another value than the one it came from."""
        return atom is not LIST_NIL and not isinstance(atom, (Computed, Missing))

    def outward(self, term: object) -> Any:
        return self.store.read(term, self)

    def sequence(self, items: list[Any], end: Any, cls: Any) -> Any:
        if type(end) is tuple:
            return tuple.__new__(cls, items)
        return items if type(end) is list else values.prepended(items, end)

    def structure(self, term: Struct, parts: list[Any]) -> Any:
        if isinstance(source := term.source, _Model):
            return values.rebuild(source.value, parts) if parts else source.value
        return Structure(term.name, parts)

    def atomic(self, term: object) -> Any:
        if isinstance(term, Cell):
            return self.variable(term)
        if term is LIST_NIL:
            return []
        if isinstance(term, Computed):
            return as_value(term)
        if isinstance(term, Missing):
            return term.value
        return None if term is NONE else term


@final
class Naming(Border):
    """A border that asks a function for the variable of each cell, each time that it meets it."""

    def __init__(self, store: Store, name: Callable[[Cell], Any]) -> None:
        super().__init__(store)
        self.name = name

    def variable(self, cell: Cell) -> Any:
        return self.name(cell)


@lru_cache(maxsize=1024)
def _interned(name: object) -> object:
    """The machine is quick to match a name that is the very same object."""
    return name


def is_closure(value: Any) -> bool:
    if not callable(value) or isinstance(value, type):
        return False
    function = getattr(value, "__wrapped__", value)
    held = ("__closure__", "__defaults__", "__kwdefaults__")
    return any(getattr(function, name, None) for name in held)


@final
class _Model:
    """The value that a structure came from, of which a copy is made with other parts."""

    def __init__(self, value: Any) -> None:
        self.value = value


@final
class _Likeness:
    """Equal for objects that are the same but for their parts."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def _blank(self) -> Any:
        if isinstance(self.value, Mapping):
            return Mapping
        count = len(values.parts(self.value))
        return values.rebuild(self.value, [(_Likeness, n) for n in range(count)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Likeness) and _same_object(self._blank(), other._blank())

    def __hash__(self) -> int:
        return 0


def _same_object(a: Any, b: Any) -> bool:
    if hasattr(a, "tolist") and hasattr(b, "tolist"):
        a, b = a.tolist(), b.tolist()
    return a is b or (a == b) is True


def is_opaque(term: object) -> bool:
    return isinstance(term, Struct) and isinstance(term.name, Opaque)


def model_of(term: object) -> Any:
    """The value that an opaque structure came from, or else None."""
    source = term.source if isinstance(term, Struct) and is_opaque(term) else None
    return source.value if isinstance(source, _Model) else None


def _match(store: Store, a: object, b: object) -> list[tuple[Any, Any]] | None:
    """The pairs that must unify for two terms to, when one is an object such as a dict."""
    border = Border(store)
    for items, other in ((model_of(a), b), (model_of(b), a)):
        if isinstance(items, range) and isinstance(other, Pair):
            rest = border.inward(items[1:]) if items[1:] else NIL
            return [(other, Pair(items[0], rest))] if items else None
    u, v = border.outward(a), border.outward(b)
    pairs: list[tuple[Any, Any]] | None
    if values.has_rule(type(u)) or values.has_rule(type(v)):
        found = unification.unify(u, v, {})
        if found is False and type(u) is not type(v):  # A clause's head may have changed the sides.
            found = unification.unify(v, u, {})
        pairs = None if found is False else list(found.items())
    elif isinstance(u, deque) and isinstance(b, Pair):
        pairs = [(tuple(u), v)]
    elif isinstance(v, deque) and isinstance(a, Pair):
        pairs = [(u, tuple(v))]
    elif isinstance(u, Mapping) and isinstance(v, Mapping):
        if cells(border.inward(list(u.keys() ^ v.keys()))):
            raise TypeError(f"{u} and {v} cannot be matched until their keys have values")
        pairs = [(u[key], v[key]) for key in u] if u.keys() == v.keys() else None
    elif not border.variables and not any(map(_is_registered, (u, v))):
        pairs = [] if _same_object(u, v) else None
    elif isinstance(u, Set) and isinstance(v, Set) and (len(u - v) > 1 or len(u) != len(v)):
        raise TypeError(f"{u} and {v} may match in several ways: use permuteo on tuples")
    else:
        found = unification.unify(u, v, {})
        pairs = None if found is False else list(found.items())
    return None if pairs is None else [(border.inward(x), border.inward(y)) for x, y in pairs]


def _is_registered(value: Any) -> bool:
    """True of an object that may unify with one that it does not equal."""
    is_object: bool = KINDS[type(value)] == values.OBJECT
    return is_object and not isinstance(value, Set) and not hasattr(value, "tolist")
