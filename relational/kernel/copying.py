"""Copying a term within the heap, with its sharing and its cycles.

For the while, each variable and compound that has been copied holds the address of its copy. The
heap's `visited` stack has two words for each: what that overwrote, and the term.
"""

from relational.kernel.heap import (
    BLOCK_SHIFT,
    Heap,
    allocate,
    field,
    follow,
    forget_visits,
    is_marked,
    new_variable,
    pop,
    push,
    set_mark,
    size_of,
)
from relational.kernel.native import Constant, Flag, Index, Word, cfunc, inline
from relational.kernel.words import (
    FIXED,
    GROUND,
    INT,
    REF,
    SOURCED,
    UNBOUND,
    bits_of,
    is_compound,
    is_older,
    payload,
    tag,
    tagged,
)

# About this many words are copied in the time of a step.
_WORDS_PER_STEP: Constant = 8


@cfunc
def copy(heap: Heap, term: Word, since: Word, shared: Word) -> Word:
    """A copy with no bound variable, and new ones for those unbound, unless older than `since`.

    `shared` says which compounds are not copied: those that are FIXED, or all that are GROUND.
    """
    stack, base = heap.stack, heap.stack.height
    forget_visits(heap)
    start = allocate(heap, 1)
    heap.words[start] = term
    flags: Word = GROUND | FIXED
    try:
        push(stack, start)
        while stack.height > base:
            place = pop(stack)
            word = follow(heap, heap.words[place])
            if tag(word) == REF:
                flags = 0
                if payload(word) < start and not (since and is_older(word, since)):
                    word = _forward(heap, word, new_variable(heap))
            elif is_compound(word) and word & shared and heap.ground:
                flags &= word
            elif is_compound(word):
                if tag(heap.words[payload(word)]) != UNBOUND:
                    _forward(heap, word, tagged(_copy_words(heap, word), UNBOUND))
                word = tagged(field(heap, payload(word), 0), bits_of(word) & ~(GROUND | FIXED))
            heap.words[place] = word
        if shared == GROUND:
            _share_ground(heap, start)
            flags &= GROUND
    finally:
        stack.height = base
        while heap.visited.height:
            word = pop(heap.visited)
            heap.words[payload(word)] = pop(heap.visited)
    heap.next_poll -= (heap.top - start) // _WORDS_PER_STEP
    word = heap.words[start]
    return word | flags if is_compound(word) else word


@inline
def _forward(heap: Heap, term: Word, word: Word) -> Word:
    push(heap.visited, heap.words[payload(term)])
    push(heap.visited, term)
    heap.words[payload(term)] = word
    return word


@cfunc
def _copy_words(heap: Heap, compound: Word) -> Index:
    """Copy a compound as it is, and stack the addresses of the words to be copied in turn."""
    size: Index = size_of(heap, compound) + (compound & SOURCED != 0)
    address = allocate(heap, size)
    for offset in range(size - 1, -1, -1):
        word = heap.words[payload(compound) + offset]
        heap.words[address + offset] = word
        if tag(word) < INT:
            push(heap.stack, address + offset)
    return address


@cfunc
def _share_ground(heap: Heap, start: Index) -> Flag:
    """Put back the original of each copy that has proved ground, as Prolog's `copy_term` does."""
    terms, count = heap.visited.words, heap.visited.height
    has_ground: Flag = False
    # A part was copied after its whole, unless it is shared.
    for position in range(count - 1, 0, -2):
        if is_compound(terms[position]):
            made = tagged(field(heap, payload(terms[position]), 0), tag(terms[position]))
            for place in range(payload(made), payload(made) + size_of(heap, made)):
                word = heap.words[place]
                if not word & GROUND and not (is_compound(word) and is_marked(heap, payload(word))):
                    break
            else:
                has_ground = set_mark(heap, payload(made))
    if not has_ground:
        return False
    for position in range(1, count, 2):
        address = field(heap, payload(terms[position]), 0)
        if is_compound(terms[position]) and is_marked(heap, address):
            heap.words[address] = terms[position] | GROUND
    for place in range(start, heap.top):
        word = heap.words[place]
        if is_compound(word) and is_marked(heap, payload(word)):
            heap.words[place] = heap.words[payload(word)]
    for block in range(start >> BLOCK_SHIFT, (heap.top >> BLOCK_SHIFT) + 1):
        heap.marks.words[block] = 0
    return True
