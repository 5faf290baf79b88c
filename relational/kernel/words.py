"""Tagged words, of which the heap and the code of clauses are made.

     63                                      6   5   4   3   2   0
    +------------------------------------------+---+---+---+-------+
    | payload: an address or an integer        | S | F | G |  tag  |
    +------------------------------------------+---+---+---+-------+

A word with one of the first four tags points into the heap:

    REF     -> [ UNBOUND, or the variable's value ]
    PAIR    -> [ head | tail ]
    STRUCT  -> [ size | name | argument ... ]
    RECORD  -> [ size | field ... ]       a frame, a choice, a trail node or the like

Unlike the WAM's, a variable never lies inside a compound term. That costs a word, and in return an
argument can be overwritten, and an unbound variable has room for its attributes.
"""

from relational.kernel.native import Constant, Flag, Index, Word, primitive

REF: Constant = 0
PAIR: Constant = 1
STRUCT: Constant = 2
RECORD: Constant = 3
UNBOUND: Constant = 4  # The payload is the address of the variable's attributes, or 0.
INT: Constant = 5
SYMBOL: Constant = 6  # The address of a Python object that no other symbol equals.
OBJECT: Constant = 7  # The address of any other Python object.

# G: the term has no unbound variable. It is a fact about the pointer, not about what it points to,
# so it is undone with the binding that holds it. Every atomic word has it, and no REF.
GROUND: Constant = 8
# F: the compound has no variable even bound, and so is the same in every state.
FIXED: Constant = 16
# S: the compound is followed by one more word, its `source`. On a REF: the variable is global.
SOURCED: Constant = 32
GLOBAL: Constant = 32

_TAG_MASK: Constant = 7
_BITS_MASK: Constant = 63
_SHIFT: Constant = 6
# An integer is a word if it lies strictly between this and its negative.
INT_LIMIT: Constant = 0x200_0000_0000_0000

# The fields of a structure.
SIZE: Constant = 0
NAME: Constant = 1
ARGUMENTS: Constant = 2


@primitive
def tag(word: Word) -> Index:
    return word & _TAG_MASK


@primitive
def bits_of(word: Word) -> Word:
    """The tag and the flags."""
    return word & _BITS_MASK


@primitive
def payload(word: Word) -> Word:
    return word >> _SHIFT


@primitive
def tagged(value: Word, bits: Word) -> Word:
    return value << _SHIFT | bits


@primitive
def small(number: Word) -> Word:
    return number << _SHIFT | GROUND | INT


@primitive
def record(address: Index) -> Word:
    return address << _SHIFT | GROUND | RECORD


@primitive
def is_small(number: Word) -> Flag:
    return -INT_LIMIT < number < INT_LIMIT


@primitive
def is_pointer(word: Word) -> Flag:
    return word & _TAG_MASK <= RECORD


@primitive
def is_compound(word: Word) -> Flag:
    return PAIR <= word & _TAG_MASK <= STRUCT


@primitive
def is_older(a: Word, b: Word) -> Flag:
    """Of two pointers. The heap is in order of age, but a global variable is older than any."""
    is_global: Flag = bits_of(a) == GLOBAL
    return payload(a) < payload(b) if is_global == (bits_of(b) == GLOBAL) else is_global
