"""Terms: kanren's variables and Python's own values, and how to take them apart.

A variable is known by its token, as in kanren. A list is a tuple, a Python list, or a chain of
`cons` pairs and segments; its *end* is what the chain finishes with: `()`, `[]`, or a variable
if the tail is open.
"""

from collections import namedtuple
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import count
from typing import Any, Self, TypeAlias

from cons.core import ConsPair
from unification import Var, reify
from unification.core import _reify, _unify, unground_lvars
from unification.more import _unify_object

Term: TypeAlias = Any
Token: TypeAlias = Hashable

# The kinds of term. An ATOM is hashable and compares with `==`. A RECORD unifies field by field
# with its own class. An OBJECT is all else: dicts, sets, types registered with `unification`.
VAR, ATOM, TUPLE, LIST, PAIR, SEGMENT, RECORD, OBJECT = range(8)

_PLAIN = frozenset({str, int, float, bool, bytes, type(None)})
_new = object.__new__
_serials = count(1)


def fresh() -> Var:
    """A new variable, like `var()` but cheaper, as it is not entered in kanren's register."""
    variable = _new(Var)
    variable.token = f"_.{next(_serials)}"
    return variable


def variable_for(token: Token) -> Var:
    variable = Var._refs.get(token)
    if variable is None:
        variable = _new(Var)
        variable.token = token
    return variable


def made_from_now() -> Callable[[Token], bool]:
    """A test for the anonymous variables that are made after this moment."""
    ours, theirs = next(_serials), Var._id

    def is_new(token: Token) -> bool:
        _, mark, serial = str(token).rpartition("_")
        if not mark or not serial.removeprefix(".").isdecimal():
            return False
        return int(serial[1:]) > ours if serial[0] == "." else theirs <= int(serial) < Var._id

    return is_new


def record(name: str, fields: str | Iterable[str]) -> type[Any]:
    """A named tuple class in which each field that is left out is a fresh variable.

    >>> House = record("House", "color pet")
    >>> House(pet="cat")  # doctest: +ELLIPSIS
    House(color=~_..., pet='cat')
    """
    base: Any = namedtuple(name, fields)  # type: ignore[misc]
    names: tuple[str, ...] = base._fields
    allowed = frozenset(names)

    def __new__(cls: type[tuple[Term, ...]], /, *leading: Term, **known: Term) -> Term:
        if leading:
            if len(leading) > len(names) or not known.keys().isdisjoint(names[: len(leading)]):
                raise TypeError(f"{name} takes each of these fields once: {', '.join(names)}")
            known.update(zip(names, leading, strict=False))
        if not allowed.issuperset(known):
            stray = min(known.keys() - allowed)
            raise TypeError(f"{name} has no field {stray!r}. It has: {', '.join(names)}")
        return tuple.__new__(cls, [known[f] if f in known else fresh() for f in names])

    return type(name, (base,), {"__new__": __new__, "__slots__": ()})


class Node:
    """A goal or an expression, which can be reified and renamed like a term.

    If two of one class can differ in more than their `args`, `head` holds the difference.
    """

    __slots__ = ("args",)
    args: tuple[Term, ...]

    def check_is_term(self) -> None:
        """Raise if it must not be unified."""

    def with_args(self, args: Iterable[Term]) -> Self:
        twin = copy(self)
        twin.args = tuple(args)
        return twin


class Segment:
    """The list `items[start:stop]` followed by `rest`, never empty.

    It makes taking a tuple's tail O(1). Only the engine sees one: reifying removes them.
    `plain` is true if the items are known to pass `all_plain`.
    """

    __slots__ = ("items", "plain", "rest", "start", "stop")

    def __init__(
        self, items: Sequence[Term], start: int, stop: int, rest: Term, plain: bool
    ) -> None:
        self.items, self.start, self.stop, self.rest, self.plain = items, start, stop, rest, plain


def segment(
    items: Sequence[Term], rest: Term, start: int = 0, stop: int | None = None, plain: bool = False
) -> Term:
    stop = len(items) if stop is None else stop
    return Segment(items, start, stop, rest, plain) if start < stop else rest


def all_plain(terms: Sequence[Term]) -> bool:
    """A quick test that there is nothing to look for inside these terms."""
    return type(terms) is range or _PLAIN.issuperset(map(type, terms))


def pair(head: Term, tail: Term) -> Term:
    """`cons(head, tail)`, without its slow checks and without copying the tail."""
    cell = _new(ConsPair)
    cell.car, cell.cdr = head, tail
    return cell


def uncons(term: Term, kind: int) -> tuple[Term, Term] | None:
    """The head and tail of a list, or None if it is empty."""
    if kind == PAIR:
        return term.car, term.cdr
    if kind == SEGMENT:
        tail = segment(term.items, term.rest, term.start + 1, term.stop, term.plain)
        return term.items[term.start], tail
    return (term[0], segment(term, () if kind == TUPLE else [], 1)) if term else None


def freeze(term: Term) -> Term:
    """An argument as a term. A one-shot iterator is read now, so a goal can run more than once."""
    kind = KINDS[type(term)]
    if kind == RECORD and isinstance(term, Node):
        term.check_is_term()
    return tuple(term) if kind == OBJECT and isinstance(term, Iterator) else term


class _Kinds(dict[type, int]):
    """The kind of each class, worked out when it is first met."""

    registered = 0

    def refresh(self) -> None:
        """Forget what a later registration with `unification` may have changed."""
        registered = len(_unify.funcs) + len(_reify.funcs)
        if registered != self.registered:
            self.clear()
            self.registered = registered

    def __missing__(self, cls: type) -> int:
        self[cls] = kind = _classify(cls)
        return kind


KINDS = _Kinds()
BASES = {Var: VAR, tuple: TUPLE, list: LIST, ConsPair: PAIR, Segment: SEGMENT, Node: RECORD}


def _classify(cls: type) -> int:
    for base in cls.__mro__:
        if base in BASES:
            return BASES[base]
    if cls in _PLAIN:
        return ATOM
    if _unify.dispatch(cls, cls, dict) is _unify_object:
        return RECORD
    signatures = (*_unify.funcs, *_reify.funcs)
    if any(issubclass(cls, t) for types in signatures for t in types[:-1] if t is not object):
        return OBJECT
    if getattr(getattr(cls, "__dataclass_params__", None), "eq", False):
        return RECORD
    return ATOM if issubclass(cls, Hashable) else OBJECT


def _fields(term: Term) -> list[str]:
    if hasattr(term, "__dataclass_fields__"):
        from dataclasses import fields  # Slow to import, but the term's class has done so.

        return [field.name for field in fields(term) if field.compare and hasattr(term, field.name)]
    return list(term.__slots__) if hasattr(term, "__slots__") else sorted(vars(term))


def shape(term: Term) -> tuple[object, ...]:
    """What two records must share in order to unify."""
    if isinstance(term, Node):
        return type(term), getattr(term, "head", None), len(term.args)
    return type(term), *_fields(term)


def parts(term: Term, kind: int) -> Sequence[Term]:
    """The terms that a compound term holds."""
    if kind in (TUPLE, LIST):
        return term  # type: ignore[no-any-return]
    if kind == PAIR:
        return term.car, term.cdr
    if kind == SEGMENT:
        return [*term.items[term.start : term.stop], term.rest]
    if kind == RECORD:
        return term.args if isinstance(term, Node) else [getattr(term, f) for f in _fields(term)]
    if isinstance(term, Mapping):
        return [part for item in term.items() for part in item]
    if isinstance(term, Iterator):
        raise TypeError(f"{term!r} can be read only once, so it cannot be part of a term")
    # All that `unification` tells of a registered type is which variables it holds.
    return sorted(unground_lvars(term, {}), key=repr)


def rebuild(term: Term, kind: int, new: list[Term]) -> Term:
    """A term like `term`, but with these parts. Pairs and segments are left to `reify`."""
    if kind == TUPLE:
        return tuple.__new__(type(term), new)
    if kind == LIST:
        return new
    if isinstance(term, Node):
        return term.with_args(new)
    if kind == RECORD:
        twin = copy(term)
        for field, value in zip(_fields(term), new, strict=True):
            object.__setattr__(twin, field, value)
        return twin
    if isinstance(term, Mapping):
        twin = copy(term) if isinstance(term, dict) else {}
        twin.clear()
        for key, value in zip(new[::2], new[1::2], strict=True):
            twin[key] = value
        return twin
    changes = zip(parts(term, kind), new, strict=True)
    return reify(term, {old: value for old, value in changes if old != value})
