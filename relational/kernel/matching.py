"""The operations on terms: the WAM's `get` and `put` instructions, and comparisons.

In read mode, `get_list` and `get_structure` only move a term's parts into slots, and later
operations look at those. In write mode they build the whole pattern, and skip those operations.
"""

from relational.kernel.arithmetic import FAILS, UNDECIDED, decide
from relational.kernel.code import (
    CALL,
    COMPARE,
    GET_CONSTANT,
    GET_LIST,
    GET_STRUCTURE,
    GET_VALUE,
    NEXT,
    OPCODE,
    OPERANDS,
    OTHERWISE,
    PARTS,
    PAST,
    PUT,
    PUT_COMPOUND,
    SLOT,
    TERM,
)
from relational.kernel.control import Processor
from relational.kernel.heap import Heap, follow, part
from relational.kernel.native import (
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
    build_pair,
    clashes,
    has_functor,
    is_plainly_other,
)
from relational.kernel.trail import bind
from relational.kernel.unification import checks, unify
from relational.kernel.words import ARGUMENTS, PAIR, REF, SIZE, payload, tag


@inline
def run_on_terms(machine: Processor, code: Words, slots: Words) -> Flag:
    """Run the operations on terms from the machine's counter, and say whether they all hold."""
    counter = machine.counter
    while (opcode := code[counter + OPCODE]) < CALL:
        following = code[counter + NEXT]
        if opcode == GET_LIST:
            term = follow(machine, slots[code[counter + SLOT]])
            if tag(term) == PAIR:
                slots[code[counter + PARTS]] = part(machine, term, 0)
                slots[code[counter + PARTS + 1]] = part(machine, term, 1)
                # A tuple mostly starts with a tag, and it ends with NIL.
                if code[following + OPCODE] == GET_CONSTANT and _is_met(code, slots, following):
                    following = code[following + NEXT]
            elif _write_list(machine, code, slots, counter + TERM, term):
                following = code[counter + PAST]
            else:
                return False
        elif opcode == COMPARE:
            if rarely(machine.is_woken):
                break
            verdict = decide(machine, code, slots, counter + OTHERWISE + 1)
            if verdict == FAILS:
                return False
            if rarely(verdict == UNDECIDED):
                following = code[counter + OTHERWISE]
        elif opcode == PUT:
            build_leaf(machine, slots, code[counter + TERM], code[counter + SLOT])
        elif opcode == GET_CONSTANT:
            if not _get_constant(machine, code[counter + TERM], slots[code[counter + SLOT]]):
                return False
        elif opcode == GET_VALUE:
            if not _get_value(machine, slots[code[counter + TERM]], slots[code[counter + SLOT]]):
                return False
        elif opcode == GET_STRUCTURE:
            term = follow(machine, slots[code[counter + SLOT]])
            if not _read_structure(machine, code, slots, counter, term):
                if not _write(machine, code, slots, counter + TERM, term):
                    return False
                following = code[counter + PAST]
        elif opcode == PUT_COMPOUND:
            slots[code[counter + SLOT]] = build(machine, code, slots, counter + TERM, 0)
        elif not _get_row(machine, code, slots, code[counter + OPERANDS]):
            return False
        counter = following
    machine.counter = counter
    return True


@primitive
def _is_met(code: Words, slots: Words, counter: Index) -> Flag:
    """True of a GET_CONSTANT whose slot has that very word."""
    return slots[code[counter + SLOT]] == code[counter + TERM]


@inline
def _get_constant(heap: Heap, atom: Word, term: Word) -> Flag:
    term = follow(heap, term)
    return term == atom or (bind(heap, term, atom) if tag(term) == REF else unify(heap, term, atom))


@inline
def _get_value(heap: Heap, a: Word, b: Word) -> Flag:
    """`unify`, which is mostly asked to give a variable a value that is ground."""
    a, b = follow(heap, a), follow(heap, b)
    if tag(a) == REF and b & heap.ground:
        return bind(heap, a, b)
    return bind(heap, b, a) if tag(b) == REF and a & heap.ground else unify(heap, a, b)


@cfunc
def _get_row(heap: Heap, code: Words, slots: Words, arity: Index) -> Flag:
    for position in range(arity):  # noqa: SIM110
        if not _get_constant(heap, code[position], slots[position]):
            return False
    return True


@primitive
def _read_structure(heap: Heap, code: Words, slots: Words, counter: Index, term: Word) -> Flag:
    """Read mode, if the term has the form of the operation's pattern."""
    start = payload(code[counter + TERM])
    if not has_functor(heap, code, start, term):
        return False
    for offset in range(ARGUMENTS, payload(code[start + SIZE])):
        slots[code[counter + PARTS + offset - ARGUMENTS]] = part(heap, term, offset)
    return True


@inline
def _write_list(heap: Heap, code: Words, slots: Words, template: Index, term: Word) -> Flag:
    if tag(term) == REF and (word := build_pair(heap, code, slots, template, _sought(heap, term))):
        return bind(heap, term, word)
    return _write(heap, code, slots, template, term)


@inline
def _write(heap: Heap, code: Words, slots: Words, template: Index, term: Word) -> Flag:
    """Write mode, for a term that has not the form of an operation's pattern."""
    if rarely(tag(term) != REF):
        return _match_unlike(heap, code, slots, template, term)
    word = build(heap, code, slots, template, _sought(heap, term))
    return word != 0 and bind(heap, term, word)


@primitive
def _sought(heap: Heap, variable: Word) -> Word:
    return variable if checks(heap) else 0


@cfunc
def _match_unlike(heap: Heap, code: Words, slots: Words, template: Index, term: Word) -> Flag:
    """They may still unify, if an object is involved."""
    pattern = code[template + PATTERN]
    if is_plainly_other(heap, code, pattern, term) or clashes(heap, code, pattern, term, heap.iso):
        return False
    return unify(heap, build(heap, code, slots, template, 0), term)
