"""Patterns: the terms of a clause, which lie in its code as terms do on the heap.

A pattern has numbered *slots* in place of variables. The words of a compound one and of all its
parts lie side by side, so a term is built by copying that block in one pass.
"""

from relational.kernel.atoms import Opaque, may_equal
from relational.kernel.heap import Heap, follow, object_of, part, reserve, take, take_variable
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Word,
    Words,
    cfunc,
    inline,
    primitive,
    rarely,
)
from relational.kernel.terms import get, put
from relational.kernel.unification import is_opaque, without
from relational.kernel.words import (
    GROUND,
    INT,
    NAME,
    OBJECT,
    PAIR,
    RECORD,
    REF,
    SIZE,
    STRUCT,
    SYMBOL,
    UNBOUND,
    is_compound,
    payload,
    tag,
    tagged,
)

# Three tags mean something else in code.
FIRST: Constant = UNBOUND  # A variable's first occurrence, which fills its slot.
AGAIN: Constant = REF  # A later one, which reads the slot.
SHARED: Constant = RECORD  # The address of a term that is the same in every call.

# A *template* is four words that say how to build a compound pattern: the pattern, the LENGTH of
# its block, and the start and the end of the range of slots that first occur in it.
PATTERN: Constant = 0
LENGTH: Constant = 1
NEW_SLOTS: Constant = 2
TEMPLATE_SIZE: Constant = 4
_ONE_PAIR: Constant = 2


@primitive
def pattern_size(code: Words, pattern: Word) -> Index:
    return 2 if tag(pattern) == PAIR else payload(code[payload(pattern) + SIZE])


@primitive
def _plain_leaf(heap: Heap, slots: Words, pattern: Word, sought: Word) -> Word:
    """The term for a pattern that is no compound, given room for a variable.

    It is 0 if that would have to be copied in, or searched for the variable `sought`.
    """
    if tag(pattern) == AGAIN:
        word = follow(heap, slots[payload(pattern)])
        is_safe: Flag = word & heap.ground != 0 or not sought
        return word if is_safe or (tag(word) == REF and word != sought) else 0
    if tag(pattern) == FIRST:
        word = slots[payload(pattern)] = take_variable(heap)
        return word
    return 0 if rarely(tag(pattern) == SHARED) else pattern


@cfunc
def _walked_leaf(heap: Heap, slots: Words, pattern: Word, sought: Word) -> Word:
    if tag(pattern) == SHARED:
        word = follow(heap, put(heap, object_of(heap, pattern)))
        return without(heap, sought, word) if sought else word
    if word := without(heap, sought, follow(heap, slots[payload(pattern)])):
        slots[payload(pattern)] = word  # It may be known to be ground now.
    return word


@inline
def build_leaf(heap: Heap, slots: Words, pattern: Word, slot: Index) -> Flag:
    """Fill a slot with the term for a pattern that is no compound."""
    reserve(heap, 1)
    slots[slot] = _plain_leaf(heap, slots, pattern, 0) or _walked_leaf(heap, slots, pattern, 0)
    return True


@primitive
def build_pair(heap: Heap, code: Words, slots: Words, template: Index, sought: Word) -> Word:
    """As `build`, for a list's pattern, but quick. It is 0 unless both parts are plain leaves."""
    if code[template + LENGTH] != _ONE_PAIR or heap.top + 2 * _ONE_PAIR > heap.capacity:
        return 0
    start = payload(code[template + PATTERN])
    if not (head := _plain_leaf(heap, slots, code[start], sought)):
        return 0
    if not (tail := _plain_leaf(heap, slots, code[start + 1], sought)):
        return 0
    address = take(heap, _ONE_PAIR)
    heap.words[address], heap.words[address + 1] = head, tail
    return tagged(address, PAIR) | (head & tail & GROUND)


@cfunc
def build(heap: Heap, code: Words, slots: Words, template: Index, sought: Word) -> Word:
    """The term for the compound pattern of a template; or 0 if that holds the variable `sought`."""
    low, high = code[template + NEW_SLOTS], code[template + NEW_SLOTS + 1]
    start, length, ground = payload(code[template + PATTERN]), code[template + LENGTH], GROUND
    reserve(heap, length + high - low)
    for slot in range(low, high):
        slots[slot] = take_variable(heap)
    distance = take(heap, length) - start
    for address in range(start, start + length):
        word = pattern = code[address]
        if tag(pattern) >= INT:
            pass
        elif is_compound(pattern):
            word += tagged(distance, 0)
        elif tag(pattern) == FIRST:
            word, ground = slots[payload(pattern)], 0
        elif word := (
            _plain_leaf(heap, slots, pattern, sought) or _walked_leaf(heap, slots, pattern, sought)
        ):
            ground &= word
        else:
            return 0
        heap.words[address + distance] = word
    return code[template + PATTERN] + tagged(distance, ground)


@primitive
def has_functor(heap: Heap, code: Words, start: Index, term: Word) -> Flag:
    """True if a term has the size and the very name of a structure in code, and is not opaque."""
    return (
        tag(term) == STRUCT
        and heap.words[payload(term) + NAME] == code[start + NAME]
        and heap.words[payload(term) + SIZE] == code[start + SIZE]
        and (tag(code[start + NAME]) == SYMBOL or not is_opaque(heap, term))
    )


@primitive
def is_plainly_other(heap: Heap, code: Words, pattern: Word, term: Word) -> Flag:
    """As `clashes`, but it misses a clash that only an object can tell."""
    if tag(pattern) == STRUCT:
        name = code[payload(pattern) + NAME]
        if tag(name) != SYMBOL or tag(term) == REF:
            return False
        if tag(term) != STRUCT:
            return True
        other = heap.words[payload(term) + NAME]
        return tag(other) == SYMBOL and not has_functor(heap, code, payload(pattern), term)
    if tag(term) == STRUCT:
        return tag(heap.words[payload(term) + NAME]) == SYMBOL
    if tag(pattern) == PAIR or tag(term) == PAIR:
        return tag(term) != REF and tag(pattern) != tag(term)
    return INT <= tag(term) <= SYMBOL and tag(pattern) != OBJECT and pattern != term


@primitive
def is_variable(pattern: Word) -> Flag:
    """True of a pattern that says nothing, at a glance, of the terms that it matches."""
    return tag(pattern) == AGAIN or tag(pattern) == FIRST or tag(pattern) == SHARED


@primitive
def holds_object(words: Words, word: Word) -> Flag:
    """True of an object, and of a structure that is named by one."""
    return tag(words[payload(word) + NAME] if tag(word) == STRUCT else word) == OBJECT


@cfunc
def clashes(heap: Heap, code: Words, pattern: Word, term: Word, iso: Flag) -> Flag:
    """True if their tops show that they do not unify. Neither is a variable."""
    if is_opaque(heap, term) or (tag(pattern) == STRUCT and _names_opaque(heap, code, pattern)):
        return False
    if not is_compound(pattern) and not is_compound(term):
        return not may_equal(get(heap, pattern), get(heap, term), iso)
    if tag(pattern) != STRUCT or tag(term) != STRUCT:
        return tag(pattern) != tag(term)
    start = payload(pattern)
    return code[start + SIZE] != part(heap, term, SIZE) or not may_equal(
        get(heap, code[start + NAME]), get(heap, part(heap, term, NAME)), iso
    )


@cfunc
def _names_opaque(heap: Heap, code: Words, pattern: Word) -> Flag:
    return type(get(heap, code[payload(pattern) + NAME])) is Opaque
