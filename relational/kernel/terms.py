"""Terms. A term is a `Cell`, a `Pair`, a `Struct`, or an *atom*: any hashable object but None."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Number
from typing import Any, Final, final

# Floats hold every integer up to here.
_EXACT_IN_FLOAT: Final = 2**53


@final
class Cell:
    """A variable, which holds its own value, or None while it is unbound.

    `stamp` is its place in the order of creation. A negative stamp marks a *global* cell, which
    every branch and every clause of a query shares.
    """

    __slots__ = ("attributes", "stamp", "value")

    def __init__(self, stamp: int) -> None:
        self.value: object = None
        self.stamp = stamp
        self.attributes: Attributes | None = None


@final
class Attributes:
    """The constraints on an unbound cell. They are held in cells, so that they are trailed.

    `restriction` is the one that says what the cell alone may be, such as its domain. `watchers`
    is a chain of pairs with those that any change wakes, and `sleepers` with those that only a
    binding does.
    """

    __slots__ = ("restriction", "sleepers", "watchers")

    def __init__(self, stamp: int) -> None:
        self.restriction = Cell(stamp)
        self.watchers = Cell(stamp)
        self.sleepers = Cell(stamp)


# What a register has for attributes, by which it is told from a variable.
REGISTER: Final = Attributes(-1)


def register(stamp: int = -1) -> Cell:
    """A cell for a value of the engine's own, which `Store.assign` changes for one branch."""
    cell = Cell(stamp)
    cell.attributes = REGISTER
    return cell


@final
class Lamp:
    """Lit while some state holds. A term points to this, since the state would make a cycle."""

    __slots__ = ("is_lit",)

    def __init__(self) -> None:
        self.is_lit = True


@final
class Trail:
    """One change to a cell, and through `parent` all the changes before it: a state.

    `other` is whichever of the old and the new value is not in the cell just now.
    """

    __slots__ = ("cell", "depth", "is_applied", "lamp", "other", "parent")

    def __init__(self, cell: Cell, other: object, parent: Trail | None, depth: int) -> None:
        self.cell = cell
        self.other = other
        self.parent = parent
        self.depth = depth
        self.is_applied = True
        self.lamp: Lamp | None = None

    def lit_lamp(self) -> Lamp:
        if self.lamp is None:
            self.lamp = Lamp()
        return self.lamp

    def switch(self) -> None:
        self.is_applied = not self.is_applied
        if self.lamp is not None:
            self.lamp.is_lit = self.is_applied


@final
class Visit:
    """One walk over a term. If it met no unbound cell, `ground_in` is its state's lamp."""

    __slots__ = ("ground_in",)

    def __init__(self, ground_in: Lamp | None) -> None:
        self.ground_in = ground_in


# The mark of a term that holds no cell at all. It is never written to, so queries can share it.
FIXED: Final = Visit(Lamp())


class Compound:
    """`visit` is the last walk that passed. `source` is kept for whoever made the term.

    Hot code tests for `(Pair, Struct)`: mypyc tells a final class by one comparison.
    """

    __slots__ = ("source", "visit")
    source: object
    visit: Visit | None


@final
class Pair(Compound):
    __slots__ = ("head", "tail")

    def __init__(self, head: object, tail: object) -> None:
        self.visit = None
        self.source = None
        self.head = head
        self.tail = tail


@final
class Struct(Compound):
    __slots__ = ("args", "name")

    def __init__(self, name: object, args: list[object]) -> None:
        self.visit = None
        self.source = None
        self.name = name
        self.args = args


@final
class Opaque:
    """The name of a structure that unifies by rules of its own.

    `match` takes the store and two terms, and returns a list of pairs that must unify for them to,
    or None. Two structures are variants if their names have equal `key`s.
    """

    __slots__ = ("key", "match")

    def __init__(self, key: object, match: Callable[..., list[tuple[Any, Any]] | None]) -> None:
        self.key = key
        self.match = match


@final
class Provisional:
    """An atom that was worked out, and gives way to an equal one that it is unified with.

    So a result of 1/10 can turn out to be the user's own 0.1. That is kept in the cell `met`.
    """

    __slots__ = ("equals", "met", "value")

    def __init__(self, value: Any, equals: Callable[[Any, Any], bool], met: Cell) -> None:
        self.value = value
        self.equals = equals
        self.met = met

    def __eq__(self, other: object) -> bool:
        return self.equals(self.value, other)

    def __hash__(self) -> int:
        return hash(index_key(self.value))


@final
class Nil:
    """The empty list. Python has two: one ends a tuple, and the other a list."""

    __slots__ = ()


NIL: Final = Nil()
LIST_NIL: Final = Nil()


class CyclicTermError(ValueError):
    """A term holds itself. Only unifying without the occurs check makes one."""


def deref(term: object) -> object:
    """The term, or if it is a bound cell, its value."""
    while isinstance(term, Cell):
        value = term.value
        if value is None:
            break
        term = value
    return term


def is_fixed(term: object) -> bool:
    """True if the term is known to hold no cell, bound or not."""
    return term.visit is FIXED if isinstance(term, (Pair, Struct)) else not isinstance(term, Cell)


def is_opaque(term: object) -> bool:
    return isinstance(term, Struct) and isinstance(term.name, Opaque)


def is_known_ground(term: Compound) -> bool:
    visit = term.visit
    if visit is None:
        return False
    lamp = visit.ground_in
    return lamp is not None and lamp.is_lit


def make_pair(head: object, tail: object) -> Pair:
    """A pair, marked if it is fixed, so that it is never walked or copied."""
    pair = Pair(head, tail)
    if is_fixed(head) and is_fixed(tail):
        pair.visit = FIXED
    return pair


def make_struct(name: object, args: list[object]) -> Struct:
    """A structure, marked if it is fixed."""
    struct = Struct(name, args)
    if all(is_fixed(arg) for arg in args):
        struct.visit = FIXED
    return struct


def make_list(items: list[Any], end: object = NIL) -> object:
    position = len(items)
    while position:
        position -= 1
        end = make_pair(items[position], end)
    return end


def spine(term: object) -> tuple[list[Any], object]:
    """The items of a list, as far as they are known, and what it ends with."""
    items: list[Any] = []
    term = deref(term)
    # Brent's cycle detection: compare with the pair that was met at the last power of two.
    earlier: object = None
    while isinstance(term, Pair):
        if term is earlier:
            raise CyclicTermError
        items.append(deref(term.head))
        if not len(items) & (len(items) - 1):
            earlier = term
        term = deref(term.tail)
    return items, term


def cells(term: object, now: Trail | None = None, most: int = -1) -> list[Cell]:
    """The unbound cells of a term, from left to right, or the first `most` of them.

    Given the state `now`, a term that has none is marked as ground for as long as that holds.
    """
    found: dict[Cell, None] = {}
    visit = Visit(None)
    stack = [term]
    while stack:
        term = deref(stack.pop())
        if isinstance(term, Cell):
            found[term] = None
            if len(found) == most:
                break
        elif (
            isinstance(term, (Pair, Struct))
            and term.visit is not visit
            and not is_known_ground(term)
        ):
            term.visit = visit
            if isinstance(term, Pair):
                stack.append(term.tail)
                stack.append(term.head)
            elif isinstance(term, Struct):
                stack.extend(reversed(term.args))
    if not found and now is not None:
        visit.ground_in = now.lit_lamp()
    return list(found)


def substitute(term: object, replace: Callable[[Cell], object]) -> object:
    """A copy of a term with no bound cell in it, and `replace(cell)` for each unbound one."""
    term = deref(term)
    if not isinstance(term, (Pair, Struct)):
        return replace(term) if isinstance(term, Cell) else term
    copies: dict[Compound, object] = {}
    parts: list[object] = []
    # None stands above a compound whose parts are being copied.
    stack: list[object] = [term]
    while stack:
        term = deref(stack.pop())
        if term is None:
            original = stack.pop()
            assert isinstance(original, (Pair, Struct))
            copies[original] = copy = _rebuilt(original, parts)
            parts.append(copy)
        elif isinstance(term, Cell):
            parts.append(replace(term))
        elif not isinstance(term, (Pair, Struct)) or term.visit is FIXED:
            parts.append(term)
        elif term in copies:
            if copies[term] is None:
                raise CyclicTermError
            parts.append(copies[term])
        else:
            copies[term] = None
            stack.append(term)
            stack.append(None)
            if isinstance(term, Pair):
                stack.append(term.tail)
                stack.append(term.head)
            elif isinstance(term, Struct):
                stack.extend(reversed(term.args))
    return parts[0]


def _rebuilt(original: Compound, parts: list[object]) -> Compound:
    """A term like `original`, whose parts are taken off the end of `parts`."""
    copy: Compound
    if isinstance(original, Struct):
        args = [parts.pop() for _ in original.args]
        args.reverse()
        copy = make_struct(original.name, args)
    else:
        tail = parts.pop()
        copy = make_pair(parts.pop(), tail)
    copy.source = original.source
    return copy


def index_key(atom: object) -> object:
    """A key that atoms share if they may unify. Equal numbers of any class have the same."""
    if isinstance(atom, str) or (
        isinstance(atom, int) and -_EXACT_IN_FLOAT < atom < _EXACT_IN_FLOAT
    ):
        return atom
    if isinstance(atom, Nil):
        return NIL
    if isinstance(atom, Provisional):
        return index_key(atom.value)
    if not isinstance(atom, Number):
        return atom
    number: Any = atom
    try:
        return complex(number)
    except (OverflowError, ValueError):
        return atom


def variant(terms: list[Any], iso: bool = False) -> tuple[object, ...]:
    """A key that lists of terms share if they differ only in which cells they have.

    It is flat, since hashing a deeply nested tuple overflows the C stack. With `iso`, 1 is not 1.0.
    """
    key: list[object] = []
    numbers: dict[Cell, int] = {}
    stack = terms[::-1]
    while stack:
        term = deref(stack.pop())
        if isinstance(term, Cell):
            key.append((Cell, numbers.setdefault(term, len(numbers))))
        elif isinstance(term, Pair):
            key.append(Pair)
            stack.append(term.tail)
            stack.append(term.head)
        elif isinstance(term, Struct):
            name = term.name
            key.append((Struct, name.key if isinstance(name, Opaque) else name, len(term.args)))
            stack.extend(reversed(term.args))
        else:
            key.append((float, term) if iso and isinstance(term, float) else term)
    return tuple(key)
