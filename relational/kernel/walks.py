"""Walks over a term on the heap. None recurses, and each takes a shared part once or twice."""

from typing import Any

from relational.kernel.atoms import NIL_WORD
from relational.kernel.heap import (
    Heap,
    follow,
    forget_visits,
    part,
    pop,
    push,
    set_mark,
    size_of,
    spend,
)
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Word,
    cfunc,
)
from relational.kernel.terms import CyclicTermError, count_pairs, get, source_of
from relational.kernel.trail import overwrite
from relational.kernel.words import (
    ARGUMENTS,
    GROUND,
    INT,
    PAIR,
    REF,
    SOURCED,
    SYMBOL,
    is_compound,
    payload,
    tag,
)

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
    while True:
        word = follow(heap, word)
        if tag(word) == REF:
            ground = 0
            if found is not None:
                found[get(heap, word)] = None
            if word == sought or (found is not None and len(found) == most):
                term = 0
                break
        elif is_compound(word) and not word & heap.ground and set_mark(heap, payload(word)):
            push(heap.visited, word)
            for address in range(payload(word) + size_of(heap, word) - 1, payload(word) - 1, -1):
                if tag(heap.words[address]) < INT:
                    push(stack, heap.words[address])
        if stack.height == base:
            break
        word = pop(stack)
    stack.height, length = base, heap.visited.height
    # Not in Prolog, where undoing a flag could undo a later `nb_setarg` with it.
    if ground & heap.ground and length > _FLAGGED_EVERY and not heap.iso:
        for position in range(0, length, _FLAGGED_EVERY):
            _flag_parts(heap, heap.visited.words[position])
    forget_visits(heap)
    heap.next_poll -= length
    return term | ground if is_compound(term) else term


@cfunc
def _flag_parts(heap: Heap, compound: Word) -> Flag:
    for address in range(payload(compound), payload(compound) + size_of(heap, compound)):
        word = follow(heap, heap.words[address])
        if is_compound(word) and not word & GROUND:
            overwrite(heap, address, word | GROUND)
    return True


@cfunc
def read(heap: Heap, term: Word, reader: Any) -> Any:
    """A term as a Python value. See `Store.read`."""
    stack, base = heap.stack, heap.stack.height
    forget_visits(heap)
    # The values of the parts so far. Each open compound has three words on the stack: itself, how
    # many values there were before it, and the rest of it: a list's tail, or the next offset.
    values: list[Any] = []
    # The compounds that have been met twice, by address. One that is open has no value yet.
    repeated: dict[Any, Any] = {}
    word = follow(heap, term)
    while True:
        if tag(word) == INT or (tag(word) == SYMBOL and word != NIL_WORD):
            values.append(get(heap, word))
        elif not is_compound(word):
            values.append(() if word == NIL_WORD else reader.atomic(get(heap, word)))
        elif isinstance(source := source_of(heap, word), tuple):
            values.append(source)
        elif repeated and payload(word) in repeated:
            if repeated[payload(word)] is repeated:
                raise CyclicTermError("a term that holds itself has no value in Python")
            values.append(repeated[payload(word)])
        else:
            if set_mark(heap, payload(word)):
                push(heap.visited, word)
            else:
                repeated[payload(word)] = repeated
            count_pairs(heap, word)
            push(stack, word)
            push(stack, len(values))
            push(stack, word if tag(word) == PAIR else ARGUMENTS)
        while stack.height > base and not (word := _next_part(heap)):
            pop(stack)
            first, whole = pop(stack), pop(stack)
            value = _assembled(heap, whole, values[first:], reader)
            values[first:] = (value,)
            if repeated and payload(whole) in repeated:
                repeated[payload(whole)] = value
        if stack.height == base:
            forget_visits(heap)
            return values[0]
        spend(heap, 1)


@cfunc
def _next_part(heap: Heap) -> Word:
    """The next part of the compound that `read` has open, or 0. A list's last part is its end."""
    words, top = heap.stack.words, heap.stack.height
    whole, rest = words[top - 3], words[top - 1]
    if tag(whole) == PAIR:
        is_item: Flag = tag(rest) == PAIR
        words[top - 1] = part(heap, rest, 1) if is_item else 0
        return part(heap, rest, 0) if is_item else rest
    words[top - 1] = rest + 1
    return part(heap, whole, rest) if rest < size_of(heap, whole) else 0


@cfunc
def _assembled(heap: Heap, whole: Word, parts: list[Any], reader: Any) -> Any:
    if tag(whole) != PAIR:
        return reader.structure(get(heap, whole), parts)
    end = parts.pop()
    if type(end) is tuple and not whole & SOURCED:
        return tuple(parts)
    return reader.sequence(parts, end, source_of(heap, whole))
