"""The kinds of Python value that a term can be, and how to take each apart."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Mapping, MappingView, Sequence, Set
from copy import copy, deepcopy
from enum import EnumMeta
from functools import lru_cache
from typing import Any, Self

from cons.core import ConsPair, cons
from unification import Var, reify
from unification.core import _reify, _unify, unground_lvars
from unification.more import _unify_object

from relational.engine.terms.data import array_items, is_frame
from relational.engine.terms.iterators import read_out
from relational.engine.terms.variables import Term, Token, is_var, pickled
from relational.kernel import TUPLE_KIND, VARIABLE_KIND

# An ATOM is hashable and compares with `==`. A RECORD unifies field by field with its own class.
# An OBJECT is all else: dicts, sets, arrays, types registered with `unification`.
VAR, TUPLE = VARIABLE_KIND, TUPLE_KIND
ATOM, LIST, PAIR, NODE, RECORD, OBJECT = range(2, 8)

PLAIN = frozenset({str, int, float, bool, bytes, type(None)})


class Twin(Var):  # type: ignore[misc]
    """A variable with more to it, which still equals the plain one with its token."""

    __slots__ = ()

    def __new__(cls, token: Token = None) -> Self:
        variable: Self = object.__new__(cls)
        variable.token = token
        return variable

    def __eq__(self, other: Any) -> Any:
        return self.token == other.token if is_var(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((Var, self.token))

    def __reduce__(self) -> Any:
        state: Any = self.__getstate__()
        del state[1]["token"]  # Its slots are the second of the two.
        return *pickled(self), state


class Node:
    """A goal or an expression, whose `args` are terms. `head` holds whatever else it has."""

    __slots__ = ("args",)
    args: tuple[Term, ...]

    def check_is_term(self) -> None:
        """Raise if it must not be unified."""

    def with_args(self, args: Iterable[Term]) -> Self:
        twin = copy(self)
        twin.args = tuple(args)
        return twin


class Structure:
    """A compound term of Prolog's, such as `point(1, 2)`."""

    __slots__ = ("args", "name")
    __match_args__ = ("name", "args")

    def __init__(self, name: Any, args: Iterable[Term]) -> None:
        self.name, self.args = name, tuple(args)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Structure) and (self.name, self.args) == (other.name, other.args)

    def __hash__(self) -> int:
        return hash((self.name, self.args))

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.args))})"


class OpenList(ConsPair):  # type: ignore[misc]
    """A `cons` whose tail is unknown, which prints as `(1, 2, *_0)`."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return KINDS[type(other)] == PAIR and spine(self) == spine(other)

    __hash__ = ConsPair.__hash__

    def __repr__(self) -> str:
        items, end = spine(self)
        return f"({', '.join(map(repr, items))}, *{end!r})"

    __str__ = __repr__

    def __reduce__(self) -> Any:
        return open_list, spine(self)


def pair(head: Term, tail: Term, cls: Any = ConsPair) -> Term:
    """`cons(head, tail)`, without its slow checks and without copying the tail."""
    cell = object.__new__(cls)
    cell.car, cell.cdr = head, tail
    return cell


def open_list(items: Sequence[Term], end: Term) -> Term:
    for item in reversed(items):
        end = pair(item, end, OpenList)
    return end


def spine(term: Term) -> tuple[list[Term], Term]:
    """The items of a list, as far as they are known, and its end: `()`, `[]` or its tail."""
    items = []
    while (kind := KINDS[type(term)]) == PAIR:
        items.append(term.car)
        term = term.cdr
    return (
        ([*items, *term], () if kind == TUPLE else []) if kind in (TUPLE, LIST) else (items, term)
    )


def prepended(items: Sequence[Term], end: Term) -> Term:
    """A list with an end that is not a tuple or a list."""
    if is_var(end):
        return open_list(items, end)
    if isinstance(end, range):
        return *items, *end
    for item in reversed(items):
        end = pair(item, end) if end is None else cons(item, end)
    return end


def freeze(term: Term) -> Term:
    """An argument as a term. A one-shot iterator is read now, so a goal can run more than once."""
    kind = KINDS[type(term)]
    if kind == NODE:
        term.check_is_term()
    return read_out(term) if kind == OBJECT and isinstance(term, Iterator) else term


def frozen(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """Each of some arguments as a term. Most are that already."""
    for term in terms:
        if KINDS[type(term)] in (NODE, OBJECT):
            return tuple(map(freeze, terms))
    return terms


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
_KANRENS_PACKAGES = ("cons", "etuples", "kanren", "unification")
# A rule for a class of the user's and one of these says nothing of two of these.
_TOO_WIDE = frozenset({object, tuple, list, dict, Sequence, Iterable, Mapping, *PLAIN})
_BASES = {Var: VAR, tuple: TUPLE, list: LIST, ConsPair: PAIR, Node: NODE, Structure: RECORD}


def has_rule(cls: Any, dispatcher: Any = _unify) -> bool:
    """True if a user has told `unification` how to unify this class, or how to reify it."""
    return issubclass(cls, _users_classes(dispatcher, len(dispatcher.funcs)))


@lru_cache(maxsize=2)
def _users_classes(dispatcher: Any, rules: int) -> tuple[type, ...]:
    return tuple(
        cls
        for types, rule in dispatcher.funcs.items()
        if str(getattr(rule, "__module__", "")).partition(".")[0] not in _KANRENS_PACKAGES
        for cls in types[:-1]
        if cls not in _TOO_WIDE
    )


def _is_unifiable(cls: type) -> bool:
    # `_unify.dispatch` would first sort all its rules, which takes longer than a small query.
    rules = _unify.funcs.items()
    return any(rule is _unify_object and issubclass(cls, types[0]) for types, rule in rules)


def _classify(cls: type) -> int:
    if not issubclass(cls, Var) and has_rule(cls):
        return OBJECT
    for base in cls.__mro__:
        if base in _BASES:
            return _BASES[base]
    if cls in PLAIN:
        return ATOM
    if _is_unifiable(cls):
        return RECORD
    signatures = (*_unify.funcs, *_reify.funcs)
    if any(issubclass(cls, t) for types in signatures for t in types[:-1] if t is not object):
        return OBJECT
    if getattr(getattr(cls, "__dataclass_params__", None), "eq", False):
        return RECORD
    return ATOM if issubclass(cls, Hashable) else OBJECT


def fields(term: Term) -> list[str]:
    if hasattr(term, "__dataclass_fields__"):
        from dataclasses import fields  # Slow to import, but the term's class has done so.

        # As in kanren, `@unifiable` takes every field.
        takes_all = _is_unifiable(type(term))
        names = [field.name for field in fields(term) if field.compare or takes_all]
        return [name for name in names if hasattr(term, name)]
    return list(term.__slots__) if hasattr(term, "__slots__") else sorted(vars(term))


def parts(term: Term) -> Sequence[Term]:
    """The terms that a compound term holds."""
    kind = KINDS[type(term)]
    if kind in (TUPLE, LIST):
        return term  # type: ignore[no-any-return]
    if kind == PAIR:
        return term.car, term.cdr
    if kind == NODE or isinstance(term, Structure):
        return term.args  # type: ignore[no-any-return]
    if kind == RECORD:
        return [getattr(term, field) for field in fields(term)]
    if _hides_parts(term):
        return list({held.token: held for held in _held(term) if is_var(held)}.values())
    if isinstance(term, Mapping):
        return [part for item in term.items() for part in item]
    if isinstance(term, Iterator):
        raise TypeError(f"{term!r} can be read only once, so it cannot be part of a term")
    if isinstance(term, range):
        return ()
    # All that `unification` tells of a registered type is which variables it holds.
    return sorted(unground_lvars(term, {}), key=lambda variable: str(variable.token))


def _hides_parts(term: Term) -> bool:
    """True if a rule says how to unify an object, but none says how to find its variables."""
    return has_rule(type(term)) and not has_rule(type(term), _reify)


def _held(term: Term) -> Iterator[Term]:
    """The variables and atoms that an object holds, through its items and its attributes."""
    stack, seen = [term], {id(term)}
    while stack:
        if KINDS[type(term := stack.pop())] in (VAR, ATOM) or isinstance(term, Iterator):
            yield term
            continue
        state = object.__getstate__(term)
        states = state if isinstance(state, tuple) else (state,)
        within = [value for attributes in states for value in (attributes or {}).values()]
        within += term if isinstance(term, tuple | list | set | frozenset) else ()
        within += (*term, *term.values()) if isinstance(term, dict) else ()
        stack += (part for part in within if id(part) not in seen)
        seen.update(map(id, within))


def rebuild(term: Term, new: list[Term]) -> Term:
    """A node, record or object like `term`, but with these parts."""
    kind = KINDS[type(term)]
    if kind == NODE:
        return term.with_args(new)
    if kind == RECORD:
        twin = copy(term)
        for field, value in zip(fields(term), new, strict=True):
            object.__setattr__(twin, field, value)
        return twin
    if _hides_parts(term):
        values = {old.token: value for old, value in zip(parts(term), new, strict=True)}
        copies = {id(held): values[held.token] if is_var(held) else held for held in _held(term)}
        return deepcopy(term, copies) if values else term
    if isinstance(term, Mapping):
        twin = copy(term) if isinstance(term, dict) else {}
        twin.clear()
        for key, value in zip(new[::2], new[1::2], strict=True):
            twin[key] = value
        return twin
    changes = zip(parts(term), new, strict=True)
    changed = {old: new for old, new in changes if not (is_var(new) and new.token == old.token)}
    return reify(term, changed) if changed else term


def members(collection: Term, ordered: bool) -> Sequence[Term] | None:
    """The items of a collection that is no list itself: a set, a deque, an array, an Enum."""
    if isinstance(collection, OrderedDict):
        return list(collection.items())
    if isinstance(collection, Set) and not ordered and not isinstance(collection, MappingView):
        return _in_stable_order(collection)
    if isinstance(collection, Set | Mapping) and not isinstance(collection, MappingView):
        is_set = isinstance(collection, Set)
        advice = "Give its items in a tuple" if is_set else "Give its keys() or items()"
        raise TypeError(f"{collection!r} is not a list. {advice}.")
    if isinstance(collection, EnumMeta | MappingView):
        return list(collection)  # type: ignore[arg-type]
    is_object = KINDS[type(collection)] == OBJECT and isinstance(collection, Iterable)
    return array_items(collection) if is_object or is_frame(collection) else None


def _in_stable_order(members: Set[Term]) -> list[Term]:
    # Sorting by `repr` first settles what `<` leaves open, as it does for sets of sets.
    items = sorted(members, key=lambda item: (type(item).__name__, repr(item)))
    try:
        return sorted(items)
    except TypeError:
        return items
