"""The WAM's `get` and `put` instructions.

In read mode, `get_list` and `get_structure` only move a term's parts into slots, and later
operations look at those. In write mode they build the whole pattern, and skip those operations.
"""

from relational.kernel.code import (
    CALL,
    GET_CONSTANT,
    GET_LIST,
    GET_STRUCTURE,
    GET_VALUE,
    NEXT,
    OPCODE,
    PARTS,
    PAST,
    PUT,
    PUT_COMPOUND,
    SLOT,
    TERM,
)
from relational.kernel.heap import Heap, follow, part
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
from relational.kernel.patterns import (
    PATTERN,
    build,
    build_leaf,
    clashes,
    has_functor,
    is_plainly_other,
)
from relational.kernel.trail import bind
from relational.kernel.unification import checks, unify
from relational.kernel.words import ARGUMENTS, PAIR, REF, SIZE, payload, tag

# The address of no operation.
MISMATCH: Constant = -2


@inline
def run_on_terms(heap: Heap, code: Words, slots: Words, counter: Index) -> Index:
    """Run the operations on terms from here, and give the address of the next one, or MISMATCH."""
    while (opcode := code[counter + OPCODE]) < CALL:
        slot, following = code[counter + SLOT], code[counter + NEXT]
        if opcode == GET_LIST:
            term = follow(heap, slots[slot])
            if tag(term) == PAIR:
                slots[code[counter + PARTS]] = part(heap, term, 0)
                slots[code[counter + PARTS + 1]] = part(heap, term, 1)
                # A tuple mostly starts with a tag, and it ends with NIL.
                if code[following + OPCODE] == GET_CONSTANT and _is_met(code, slots, following):
                    following = code[following + NEXT]
            elif _write(heap, code, slots, counter, term):
                following = code[counter + PAST]
            else:
                return MISMATCH
        elif opcode == GET_CONSTANT:
            if not _get_constant(heap, code[counter + TERM], slots[slot]):
                return MISMATCH
        elif opcode == PUT:
            slots[slot] = build_leaf(heap, slots, code[counter + TERM], 0)
        elif opcode == GET_VALUE:
            if not unify(heap, slots[code[counter + TERM]], slots[slot]):
                return MISMATCH
        elif opcode == GET_STRUCTURE:
            following = _get_structure(heap, code, slots, counter)
            if following == MISMATCH:
                return MISMATCH
        elif opcode == PUT_COMPOUND:
            slots[slot] = build(heap, code, slots, counter + TERM, 0)
        elif not _get_row(heap, code, slots, slot):
            return MISMATCH
        counter = following
    return counter


@primitive
def _is_met(code: Words, slots: Words, counter: Index) -> Flag:
    """True of a GET_CONSTANT whose slot has that very word."""
    return slots[code[counter + SLOT]] == code[counter + TERM]


@inline
def _get_constant(heap: Heap, atom: Word, term: Word) -> Flag:
    term = follow(heap, term)
    return term == atom or (bind(heap, term, atom) if tag(term) == REF else unify(heap, term, atom))


@cfunc
def _get_row(heap: Heap, code: Words, slots: Words, arity: Index) -> Flag:
    for position in range(arity):  # noqa: SIM110
        if not _get_constant(heap, code[position], slots[position]):
            return False
    return True


@inline
def _get_structure(heap: Heap, code: Words, slots: Words, counter: Index) -> Index:
    term, start = follow(heap, slots[code[counter + SLOT]]), payload(code[counter + TERM])
    if not has_functor(heap, code, start, term):
        return code[counter + PAST] if _write(heap, code, slots, counter, term) else MISMATCH
    for offset in range(ARGUMENTS, payload(code[start + SIZE])):
        slots[code[counter + PARTS + offset - ARGUMENTS]] = part(heap, term, offset)
    return code[counter + NEXT]


@inline
def _write(heap: Heap, code: Words, slots: Words, counter: Index, term: Word) -> Flag:
    """Write mode, for a term that has not the form of an operation's pattern."""
    if rarely(tag(term) != REF):
        return _match_unlike(heap, code, slots, counter + TERM, term)
    word = build(heap, code, slots, counter + TERM, term if checks(heap) else 0)
    return word != 0 and bind(heap, term, word)


@cfunc
def _match_unlike(heap: Heap, code: Words, slots: Words, template: Index, term: Word) -> Flag:
    """They may still unify, if an object is involved."""
    pattern = code[template + PATTERN]
    if is_plainly_other(heap, code, pattern, term) or clashes(heap, code, pattern, term, heap.iso):
        return False
    return unify(heap, build(heap, code, slots, template, 0), term)
