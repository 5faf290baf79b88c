"""The walk that finds a term's variables. It is also the occurs check."""

from typing import Any

from relational.kernel.heap import (
    Heap,
    follow,
    forget_visits,
    is_marked,
    pop,
    push,
    set_mark,
    size_of,
)
from relational.kernel.native import Constant, Flag, Index, Word, cfunc, inline
from relational.kernel.terms import get
from relational.kernel.trail import overwrite
from relational.kernel.words import GROUND, INT, PAIR, REF, is_compound, payload, tag

# In a large term that proves ground, every so many compounds have their parts flagged, so that no
# later walk goes far. Each flag takes a trail node.
_FLAGGED_EVERY: Constant = 16


@cfunc
def scan(heap: Heap, term: Word, sought: Word, found: dict[Any, Any] | None, most: Index) -> Word:
    """Add a term's unbound variables to `found`, from left to right, until that has `most`.

    It gives 0 if it stops so, or meets the variable `sought`. Otherwise it gives the term, flagged
    if it is ground. With nothing to find, this is the occurs check.
    """
    stack, base = heap.stack, heap.stack.height
    forget_visits(heap)
    word, ground = term, GROUND
    length: Index = 0
    while True:
        word = follow(heap, word)
        if tag(word) == REF:
            ground = 0
            if found is not None:
                found[get(heap, word)] = None
            if word == sought or not most or (found is not None and len(found) == most):
                term = 0
                break
        elif is_compound(word) and not word & heap.ground and _is_new(heap, word, length):
            length += 1
            if tag(word) == PAIR:
                head, tail = heap.words[payload(word)], heap.words[payload(word) + 1]
                if not (head | tail) & heap.ground:
                    push(stack, tail)
                word = tail if head & heap.ground else head
                continue
            for address in range(payload(word) + size_of(heap, word) - 1, payload(word) - 1, -1):
                if tag(heap.words[address]) < INT and not heap.words[address] & heap.ground:
                    push(stack, heap.words[address])
        if stack.height == base:
            break
        word = pop(stack)
    stack.height = base
    # Not in Prolog, where undoing a flag could undo a later `nb_setarg` with it.
    if ground & heap.ground and length > _FLAGGED_EVERY and most and not heap.iso:
        for position in range(heap.visited.height):
            _flag_parts(heap, heap.visited.words[position])
        heap.proved = term
    forget_visits(heap)
    heap.next_poll -= length
    return term | ground if is_compound(term) else term


@inline
def _is_new(heap: Heap, compound: Word, length: Index) -> Flag:
    """A walk notes one compound in so many, which bounds what it can meet again."""
    if length > _FLAGGED_EVERY and is_marked(heap, payload(compound)):
        return False
    if not length & (_FLAGGED_EVERY - 1):
        set_mark(heap, payload(compound))
        push(heap.visited, compound)
    return True


@inline
def is_ground(heap: Heap, term: Word) -> Flag:
    return scan(heap, term, 0, None, 0) != 0


@cfunc
def flag_again(heap: Heap, choice: Index) -> Flag:
    """Backtracking has undone the flags of the last large scan. Set those that hold at the choice.

    Otherwise each way of splitting a list that a relation built would scan the rest of it.
    """
    if payload(heap.proved) < choice:
        scan(heap, heap.proved, 0, None, -1)
    heap.proved = 0
    return True


@cfunc
def _flag_parts(heap: Heap, compound: Word) -> Flag:
    for address in range(payload(compound), payload(compound) + size_of(heap, compound)):
        word = follow(heap, heap.words[address])
        if is_compound(word) and not word & GROUND:
            overwrite(heap, address, word | GROUND)
    return True
