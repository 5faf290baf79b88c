"""The few things that differ between the two builds. native.pxi is the compiled twin of this file.

The kernel is Python, typed as Cython's pure Python mode asks. To compile it, hatch_build.py joins
its files into one, so that calls between them are inlined. Here the markers do nothing:

    @cclass               a class whose annotated fields are those of a C struct
    @trashcan(True)       its objects may form a long chain, which is freed without recursion
    @cfunc, @ccall        a C function; and one that Python may call too
    @inline               a C function that is inlined
    @infallible           a C function that cannot raise, and so needs no test after each call
    @primitive            one that is both
    NAME: Constant = 1    a C constant
    name: Public[T]       a C field that Python may read and write
    declare(T, value)     a C variable of the module
    rarely(condition)     tells the C compiler to keep its registers for the other branch
"""

import sys
from array import array
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar
from typing import Final as Constant

__all__ = ["Constant"]

Word: TypeAlias = int
Index: TypeAlias = int
Flag: TypeAlias = bool
Words: TypeAlias = "array[int]"
# Python objects that are kept alive, so that words may hold their addresses.
Pins: TypeAlias = dict[int, Any]

_T = TypeVar("_T")
Public: TypeAlias = Annotated[_T, "public"]


def cfunc(definition: _T) -> _T:
    return definition


cclass = ccall = inline = infallible = primitive = cfunc
rarely = bool


def trashcan(is_used: bool) -> Callable[[_T], _T]:
    return cfunc


def declare(kind: type[_T], value: _T) -> _T:
    return value


class Buffer:
    """A block of words. Compiled, `words` is a C pointer, which `resize` may change."""

    words: Words
    capacity: Index = 0


def resize(buffer: Buffer, capacity: Index) -> None:
    """What the new words hold is not defined."""
    if not buffer.capacity:
        buffer.words = array("q")
    if capacity > buffer.capacity:
        buffer.words.frombytes(bytes(8 * (capacity - buffer.capacity)))
    del buffer.words[capacity:]
    buffer.capacity = capacity


class WordTable(dict[Word, Any]):
    """A dict whose keys are not negative. Compiled, it makes no object of a key."""

    def __init__(self, expected: Index) -> None:
        """It starts with room for so many keys."""

    put = dict.__setitem__

    def all_keys(self) -> list[Word]:
        return list(self)

    def all_values(self) -> list[Any]:
        return list(self.values())


def new_pins() -> Pins:
    return {}


def add_pin(pins: Pins, value: object) -> Word:
    """Keep an object alive, and give its address."""
    pins[id(value)] = value
    return id(value)


def share_pins(pins: Pins, others: Pins) -> None:
    """Let `pinned` find these objects too. It is for the caller to keep `others` alive."""
    pins.update(others)


def pinned(owner: Any, address: Word) -> Any:
    """The object at an address, which the `pins` of a heap, a clause or a switch hold."""
    return owner.pins[address]


def borrowed(owner: Any, address: Word) -> Any:
    """As `pinned`. Compiled, it is a bare pointer to be `cast`, and counts no reference."""
    return owner.pins[address]


def new_row(size: Index) -> Any:
    """Room for some atoms. Compiled, it is already a tuple, which no collector looks into."""
    return [None] * size


def set_item(row: Any, position: Index, atom: object) -> None:
    row[position] = atom


def references(items: list[Any], position: Index) -> Index:
    """How many references there are to an item, the list's own included."""
    return sys.getrefcount(items[position]) - 1


def count_bits(bits: Word) -> Index:
    return bits.bit_count()


def natural(number: Index) -> Index:
    """The number, which is not negative. Cython takes -1 for an error, and need not test for it."""
    return number


def address_of(value: object) -> Word:
    return id(value)


def lowest_bit(bits: Word) -> Index:
    """Its position. Some bit must be set."""
    return (bits & -bits).bit_length() - 1
