"""Atomic terms. Any Python object is one, unless it is a variable or a compound term."""

import operator
from collections.abc import Callable
from datetime import date, datetime
from numbers import Number
from threading import RLock
from typing import Any, final

from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Pins,
    Public,
    Word,
    add_pin,
    ccall,
    cclass,
    cfunc,
    declare,
    new_pins,
    primitive,
    references,
)
from relational.kernel.words import GROUND, INT_LIMIT, OBJECT, SYMBOL, small, tag, tagged

# Floats hold every integer up to here.
EXACT_IN_FLOAT: Constant = 0x20_0000_0000_0000
# The table of symbols is not swept below this size, which is a few megabytes.
_FEW_SYMBOLS: Constant = 32768


class Nil:
    """The empty list. Python has two: one ends a tuple, and the other a list."""

    def __reduce__(self) -> str:
        return "NIL" if self is NIL else "LIST_NIL"


NIL = Nil()
LIST_NIL = Nil()


@final
@cclass
class Register:
    """A value of the engine's own, which `Store.assign` changes for one branch.

    One that `Store.register` makes has a `stamp`, and needs no trail while it is new.
    """

    value: Public[Any]
    stamp: Index

    def __init__(self, value: object = None) -> None:
        self.value = value
        self.stamp = -1


@final
@cclass
class Opaque:
    """The name of a structure that unifies by rules of its own.

    `match` takes the store and two terms, and returns a list of pairs that must unify for them to,
    or None. Two structures are variants if their names have equal `key`s.
    """

    key: Public[Any]
    match: Public[Any]

    def __init__(self, key: object, match: Callable[..., list[tuple[Any, Any]] | None]) -> None:
        self.key = key
        self.match = match


class Computed:
    """A number that was worked out, and gives way to an equal one that it is unified with.

    So a result of 1/10 can turn out to be the user's own 0.1. The register `met` holds that.
    """

    __slots__ = ("equals", "met", "value")

    def __init__(self, value: Any, equals: Callable[[Any, Any], bool], met: Register) -> None:
        self.value = value
        self.equals = equals
        self.met = met

    def __eq__(self, other: object) -> bool:
        ours, theirs = settled(self), settled(other)
        is_open = type(ours) is Computed or type(theirs) is Computed
        return self.equals(self.value, other) and (is_open or bool(ours == theirs))

    def __hash__(self) -> int:
        return hash(index_key(self.value))


@ccall
def settled(atom: Any) -> Any:
    """The atom, or what it has given way to."""
    while type(atom) is Computed and atom.met.value is not None:
        atom = atom.met.value
    return atom


@ccall
def index_key(atom: Any) -> Any:
    """A key that atoms share if they may unify. Equal numbers of any class have the same."""
    if isinstance(atom, str) or (isinstance(atom, int) and abs(atom) < EXACT_IN_FLOAT):
        return atom
    if isinstance(atom, Nil):
        return NIL
    if isinstance(atom, Computed):
        return index_key(atom.value)
    if type(atom) is date:  # NumPy's day equals both this and its midnight.
        return datetime(atom.year, atom.month, atom.day)
    if not isinstance(atom, Number):
        return atom
    try:
        number = complex(atom)  # type: ignore[call-overload]
    except (OverflowError, ValueError):
        return atom
    return number if number == number else float


@cfunc
def may_equal(a: Any, b: Any, iso: Flag) -> Flag:
    """Whether two atoms are equal, but with no difference between the two empty lists."""
    if a is b:
        return True
    if type(a) is Nil or type(b) is Nil:
        return type(a) is type(b)
    if type(a) is Computed or type(b) is Computed:
        return bool(a == b if type(a) is Computed else b == a)
    if iso and type(a) is not type(b) and not (isinstance(a, str) and isinstance(b, str)):
        return False
    if iso and type(a) is float:
        return repr(a) == repr(b)  # NaN is itself, and 0.0 is not -0.0.
    # A missing value, such as pandas' NA, answers `==` with itself. It equals nothing else.
    result = operator.eq(a, b)
    return result is True or (result is not a and result is not b and bool(result))


@final
@cclass
class _Symbols:
    """One copy of each string, so that symbols are equal only if their words are.

    It is not `sys.intern`, since what that holds is never freed in Python 3.12.
    """

    table: dict[str, str]
    limit: Index
    lock: Any

    def __init__(self) -> None:
        self.table, self.limit, self.lock = {}, _FEW_SYMBOLS, RLock()

    @cfunc
    def intern(self, text: str) -> str:
        found = self.table.get(text)
        if found is not None:
            return found
        with self.lock:
            if len(self.table) > self.limit:
                self.sweep()
            return self.table.setdefault(text, text)

    @cfunc
    def sweep(self) -> Flag:
        """Drop the strings that nothing else holds. A thread that misses one waits for the lock."""
        texts = list(self.table)
        self.table.clear()
        try:
            for position in range(len(texts)):
                if references(texts, position) == 1:
                    texts[position] = ""
        finally:
            self.table.update(zip(texts, texts, strict=True))
        self.limit = _FEW_SYMBOLS + 2 * len(self.table)
        return True


_SYMBOLS = declare(_Symbols, _Symbols())


@cfunc
def atomic_word(pins: Pins, atom: Any) -> Word:
    """The word of an atom. It is good for as long as `pins` is kept."""
    if type(atom) is int and -INT_LIMIT < atom < INT_LIMIT:
        return small(atom)
    if type(atom) is str:
        return tagged(add_pin(pins, _SYMBOLS.intern(atom)), GROUND | SYMBOL)
    return tagged(add_pin(pins, atom), GROUND | (SYMBOL if atom is NIL else OBJECT))


NIL_WORD = declare(Word, atomic_word(new_pins(), NIL))
LIST_NIL_WORD = declare(Word, atomic_word(new_pins(), LIST_NIL))


@primitive
def is_nil(word: Word) -> Flag:
    return word in (NIL_WORD, LIST_NIL_WORD)


@primitive
def is_name(word: Word) -> Flag:
    """True of a symbol that is a string, as all but the empty list are."""
    return tag(word) == SYMBOL and word != NIL_WORD
