"""Patterns: the terms of a clause, which lie in its code as terms do on the heap.

A pattern has numbered *slots* in place of variables. As in the Warren Abstract Machine, matching
one builds nothing unless it meets an unbound variable. These functions recurse on all but the last
part of a compound, and the compiler keeps that shallow.
"""

from relational.kernel.atoms import Opaque, may_equal
from relational.kernel.heap import Heap, allocate, follow, new_variable, object_of, part
from relational.kernel.native import Constant, Flag, Index, Word, Words, cfunc, inline, primitive
from relational.kernel.terms import get, put
from relational.kernel.trail import bind
from relational.kernel.unification import checks, is_opaque, unify, without
from relational.kernel.words import (
    GROUND,
    INT,
    NAME,
    OBJECT,
    PAIR,
    RECORD,
    REF,
    SIZE,
    SOURCED,
    STRUCT,
    SYMBOL,
    UNBOUND,
    bits_of,
    is_compound,
    payload,
    tag,
    tagged,
)

# Three tags mean something else in code.
FIRST: Constant = UNBOUND  # A variable's first occurrence, which fills its slot.
AGAIN: Constant = REF  # A later one, which reads the slot.
SHARED: Constant = RECORD  # The address of a term that is the same in every call.


@primitive
def pattern_size(code: Words, pattern: Word) -> Index:
    return 2 if tag(pattern) == PAIR else payload(code[payload(pattern) + SIZE])


@inline
def build(heap: Heap, code: Words, slots: Words, pattern: Word, sought: Word) -> Word:
    """The term that a pattern stands for, dereferenced; or 0 if it holds the variable `sought`."""
    if tag(pattern) == AGAIN:
        word = follow(heap, slots[payload(pattern)])
        if sought and (word := without(heap, sought, word)):
            slots[payload(pattern)] = word  # It may be known to be ground now.
        return word
    if tag(pattern) == FIRST:
        word = slots[payload(pattern)] = new_variable(heap)
        return word
    return pattern if tag(pattern) >= INT else _build_whole(heap, code, slots, pattern, sought)


@cfunc
def _build_whole(heap: Heap, code: Words, slots: Words, pattern: Word, sought: Word) -> Word:
    if tag(pattern) == SHARED:
        word = follow(heap, put(heap, object_of(heap, pattern)))
        return without(heap, sought, word) if sought else word
    whole: Word = tagged(heap.top, bits_of(pattern))
    ground: Word = GROUND
    while True:
        start, last = payload(pattern), pattern_size(code, pattern) - 1
        address = allocate(heap, last + 2 if pattern & SOURCED else last + 1)
        if pattern & SOURCED:
            heap.words[address + last + 1] = code[start + last + 1]
        for offset in range(last):
            word = code[start + offset]
            if tag(word) < INT and not (word := build(heap, code, slots, word, sought)):
                return 0
            heap.words[address + offset] = word
            ground &= word
        pattern = code[start + last]
        if not is_compound(pattern):
            word = heap.words[address + last] = build(heap, code, slots, pattern, sought)
            return whole | (ground & word) if word else 0
        heap.words[address + last] = tagged(heap.top, bits_of(pattern))


@inline
def match_head(heap: Heap, code: Words, slots: Words, arity: Index) -> Flag:
    """Unify the arguments in the slots with a head. What the head of a list needs is spelt out."""
    for position in range(arity):
        pattern, term = code[position], slots[position]
        if tag(pattern) == PAIR:
            term = follow(heap, term)
            while tag(pattern) == PAIR and tag(term) == PAIR:
                if not match(heap, code, slots, code[payload(pattern)], part(heap, term, 0)):
                    return False
                pattern, term = code[payload(pattern) + 1], part(heap, term, 1)
            is_built: Flag = bits_of(pattern) == PAIR and tag(term) == REF
            if is_built and tag(tail := code[payload(pattern) + 1]) == FIRST:
                sought = term if checks(heap) else 0
                if not (head := build(heap, code, slots, code[payload(pattern)], sought)):
                    return False
                address = allocate(heap, 3)
                heap.words[address], heap.words[address + 2] = head, UNBOUND
                heap.words[address + 1] = slots[payload(tail)] = tagged(address + 2, REF)
                bind(heap, term, tagged(address, PAIR))
                continue
        if not match(heap, code, slots, pattern, term):
            return False
    return True


@inline
def match(heap: Heap, code: Words, slots: Words, pattern: Word, term: Word) -> Flag:
    """Unify a pattern with a term."""
    if tag(pattern) == FIRST:
        slots[payload(pattern)] = term
        return True
    if tag(pattern) == AGAIN:
        return unify(heap, slots[payload(pattern)], term)
    if tag(pattern) >= INT:
        return pattern == term or unify(heap, pattern, term)
    return _match_whole(heap, code, slots, pattern, term)


@cfunc
def _match_whole(heap: Heap, code: Words, slots: Words, pattern: Word, term: Word) -> Flag:
    term = follow(heap, term)
    while is_compound(pattern):
        start = payload(pattern)
        if tag(term) == REF:
            word = _build_whole(heap, code, slots, pattern, term if checks(heap) else 0)
            return word != 0 and bind(heap, term, word)
        if tag(pattern) == PAIR and tag(term) == PAIR:
            if not match(heap, code, slots, code[start], part(heap, term, 0)):
                return False
            pattern, term = code[start + 1], part(heap, term, 1)
        elif tag(pattern) == STRUCT and _has_functor(heap, code, start, term):
            last = pattern_size(code, pattern) - 1
            for offset in range(NAME + 1, last):
                if not match(heap, code, slots, code[start + offset], part(heap, term, offset)):
                    return False
            pattern, term = code[start + last], part(heap, term, last)
        elif clashes(heap, code, pattern, term, heap.iso):
            return False
        else:
            break
    if is_compound(pattern) or tag(pattern) == SHARED:
        return unify(heap, _build_whole(heap, code, slots, pattern, 0), term)
    return match(heap, code, slots, pattern, term)


@primitive
def _has_functor(heap: Heap, code: Words, start: Index, term: Word) -> Flag:
    """True if a term has the size and the name of a structure in code, and that is a symbol."""
    return (
        tag(term) == STRUCT
        and heap.words[payload(term) + NAME] == code[start + NAME]
        and heap.words[payload(term) + SIZE] == code[start + SIZE]
        and tag(code[start + NAME]) == SYMBOL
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
        return tag(other) == SYMBOL and not _has_functor(heap, code, payload(pattern), term)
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
