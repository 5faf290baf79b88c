"""Python's values to the kernel's terms, and back, without recursion.

A tuple or a list becomes pairs, and a record or a dict a structure. A compound's `source` is the
value that it came from, so one that holds no variable and nothing mutable is never converted back.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Set
from typing import Any, Final, final

import unification

from relational.engine.terms import values
from relational.engine.terms.data import Missing, as_atom
from relational.engine.terms.numbers import DecimalFraction, as_term, as_value, exact
from relational.engine.terms.values import KINDS, Structure
from relational.engine.terms.variables import new_token, variable_for
from relational.kernel.store import Store
from relational.kernel.terms import (
    FIXED,
    LIST_NIL,
    NIL,
    Cell,
    Compound,
    CyclicTermError,
    Nil,
    Opaque,
    Pair,
    Provisional,
    Struct,
    cells,
    deref,
    is_opaque,
    make_list,
    make_pair,
    make_struct,
    spine,
)

_VAR: Final[int] = values.VAR
_ATOM: Final[int] = values.ATOM
_TUPLE: Final[int] = values.TUPLE
_LIST: Final[int] = values.LIST
_PAIR: Final[int] = values.PAIR
_NODE: Final[int] = values.NODE
_RECORD: Final[int] = values.RECORD
_KINDS: Final[Any] = KINDS


@final
class _None:
    """Python's None as an atom, since to the kernel None is no term."""


NONE: Final = _None()


class Border:
    """Converts for one store. `cells` has the cell of each variable's token.

    A subclass says what a new variable or cell becomes. A goal is a structure, or an atom if
    `hides_goals`. `has_closures` is set on meeting an atom that may hide variables.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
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
        term = self._simple(value)
        if term is not None:
            return term
        # The compound values that are open, each with its parts and the terms of those so far.
        stack: list[tuple[Any, list[Any], list[object]]] = []
        parts, terms = _parts(value), list[object]()
        while True:
            if len(terms) < len(parts):
                part = parts[len(terms)]
                term = self._simple(part)
                if term is None:
                    stack.append((value, parts, terms))
                    self.converted[id(value)] = (value, None)
                    value, parts, terms = part, _parts(part), []
                else:
                    terms.append(term)
                continue
            term = _assembled(value, terms)
            self.converted[id(value)] = (value, term)
            if not stack:
                return term
            value, parts, terms = stack.pop()
            terms.append(term)

    def _simple(self, value: Any) -> object:
        """The term for a value, or None if its parts must be converted first."""
        if type(value) is str or type(value) is int:
            return value
        kind: int = _KINDS[type(value)]
        if kind == _VAR:
            cell = self.cells.get(value.token)
            if cell is None:
                self.cells[value.token] = cell = self.new_cell(value)
            return cell
        if kind == _ATOM:
            if value is None:
                return NONE
            if type(value) is DecimalFraction:
                return as_term(exact(value), self.store)
            self.has_closures = self.has_closures or is_closure(value)
            return as_atom(value)
        if kind == _NODE and self.hides_goals:
            value.check_is_term()
            self.has_closures = True
            return value
        known = self.converted.get(id(value))
        if known is not None and known[1] is None:
            raise CyclicTermError("a term cannot hold itself")
        return None if known is None else known[1]

    def outward(self, term: object) -> Any:
        term = deref(term)
        if not isinstance(term, (Pair, Struct)):
            return self._atomic(term)
        if _is_kept(term):
            return term.source
        done: dict[Compound, Any] | None = None
        stack: list[tuple[Compound, list[Any], list[Any]]] = []
        whole: Compound = term
        parts, made = _subterms(whole), list[Any]()
        while True:
            if len(made) < len(parts):
                part = deref(parts[len(made)])
                if not isinstance(part, (Pair, Struct)):
                    made.append(self._atomic(part))
                elif _is_kept(part):
                    made.append(part.source)
                elif done is not None and part in done:
                    if done[part] is None:
                        raise CyclicTermError("a term that holds itself has no value in Python")
                    made.append(done[part])
                else:
                    done = done or {}
                    done[whole] = None
                    stack.append((whole, parts, made))
                    whole, parts, made = part, _subterms(part), []
                continue
            value = _joined(whole, made) if isinstance(whole, Pair) else _rebuilt(whole, made)
            if done is None or not stack:
                return value
            if self.is_shared(whole):
                done[whole] = value
            else:
                done.pop(whole, None)
            whole, parts, made = stack.pop()
            made.append(value)

    def is_shared(self, term: Compound) -> bool:
        """True if the value just made for a term may stand wherever else it occurs."""
        return True

    def _atomic(self, term: object) -> Any:
        if isinstance(term, Cell):
            return self.variable(term)
        if isinstance(term, Nil):
            return [] if term is LIST_NIL else ()
        if isinstance(term, Provisional):
            return as_value(term)
        if isinstance(term, Missing):
            return term.value
        return None if term is NONE else term


@final
class Naming(Border):
    """A border that asks a function for the variable of each cell, each time that it meets it.

    If the function's first answer for a cell `varies`, only a term's second value is shared.
    """

    def __init__(self, store: Store, name: Callable[[Cell], Any], varies: bool = False) -> None:
        super().__init__(store)
        self.name = name
        self.varies = varies
        self.met: set[Compound] = set()

    def variable(self, cell: Cell) -> Any:
        return self.name(cell)

    def is_shared(self, term: Compound) -> bool:
        if not self.varies or term in self.met:
            return True
        self.met.add(term)
        return False


def is_closure(value: Any) -> bool:
    if not callable(value) or isinstance(value, type):
        return False
    function = getattr(value, "__wrapped__", value)
    held = ("__closure__", "__defaults__", "__kwdefaults__")
    return any(getattr(function, name, None) for name in held)


def _parts(value: Any) -> list[Any]:
    if type(value) is tuple or type(value) is list:
        return list(value)
    return list(values.parts(value))


def _assembled(value: Any, terms: list[object]) -> object:
    kind: int = _KINDS[type(value)]
    if kind == _LIST:
        return make_list(terms, LIST_NIL)
    if kind == _TUPLE:
        term = make_list(terms)
        if isinstance(term, Pair):
            if term.visit is FIXED and all(_is_frozen(part) for part in terms):
                term.source = value
            elif type(value) is not tuple:
                term.source = type(value)
        return term
    if kind == _PAIR:
        return make_pair(terms[0], terms[1])
    if isinstance(value, Structure):
        return make_struct(value.name, terms)
    if kind == _NODE:
        name: object = (type(value), getattr(value, "head", None))
    elif kind == _RECORD:
        name = (type(value), *values.fields(value))
    else:
        name = Opaque(_Likeness(value), _match)
    struct = make_struct(name, terms)
    struct.source = _Model(value)
    return struct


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


def _is_kept(term: Compound) -> bool:
    return isinstance(term.source, tuple)


def _is_frozen(term: object) -> bool:
    if isinstance(term, (Pair, Struct)):
        return _is_kept(term)
    return term is not LIST_NIL and not isinstance(term, (Provisional, Missing))


def _subterms(term: Compound) -> list[Any]:
    if isinstance(term, Struct):
        return term.args
    items, end = spine(term)
    items.append(end)
    return items


def _joined(first: Pair, items: list[Any]) -> Any:
    """The list with these items, of which the last is its end."""
    end = items.pop()
    if type(end) is tuple:
        cls: Any = first.source
        return tuple(items) if cls is None else tuple.__new__(cls, items)
    if type(end) is list:
        return items
    return values.prepended(items, end)


def _rebuilt(term: Compound, parts: list[Any]) -> Any:
    source = term.source
    if isinstance(source, _Model):
        return values.rebuild(source.value, parts) if parts else source.value
    assert isinstance(term, Struct)
    return Structure(term.name, parts)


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
        pairs = None if found is False else list(found.items())
    elif isinstance(u, deque) and isinstance(b, Pair):
        pairs = [(tuple(u), v)]
    elif isinstance(v, deque) and isinstance(a, Pair):
        pairs = [(u, tuple(v))]
    elif isinstance(u, Mapping) and isinstance(v, Mapping):
        if cells(border.inward(list(u.keys() ^ v.keys()))):
            raise TypeError(f"{u} and {v} cannot be matched until their keys have values")
        pairs = [(u[key], v[key]) for key in u] if u.keys() == v.keys() else None
    elif not border.variables and not any(_is_registered(it) for it in (u, v)):
        pairs = [] if _same_object(u, v) else None
    elif isinstance(u, Set) and isinstance(v, Set) and (len(u - v) > 1 or len(u) != len(v)):
        raise TypeError(f"{u} and {v} may match in several ways: use permuteo on tuples")
    else:
        found = unification.unify(u, v, {})
        pairs = None if found is False else list(found.items())
    return None if pairs is None else [(border.inward(x), border.inward(y)) for x, y in pairs]


def _is_registered(value: Any) -> bool:
    """True of an object that may unify with one that it does not equal."""
    is_object: bool = _KINDS[type(value)] == values.OBJECT
    return is_object and not isinstance(value, Set) and not hasattr(value, "tolist")
