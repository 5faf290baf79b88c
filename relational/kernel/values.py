"""Between terms and Python's values, where there is nothing for a front end to decide."""

from typing import Any

from relational.kernel.atoms import NIL, NIL_WORD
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
from relational.kernel.native import Constant, Flag, Index, Word, ccall, cfunc, primitive
from relational.kernel.terms import CyclicTermError, count_pairs, get, make_list, source_of
from relational.kernel.words import (
    ARGUMENTS,
    INT,
    PAIR,
    REF,
    SOURCED,
    SYMBOL,
    is_compound,
    payload,
    tag,
)

# `plain_list` leaves deeper tuples to its caller, who may then try it on each level of them.
_MAX_NESTING: Constant = 8
# A list up to this long is read again wherever it occurs, which is as quick as looking it up.
_SHORT: Constant = 32


@ccall
def plain_list(value: tuple[Any, ...], converted: dict[Any, Any], depth: Index = 0) -> Any:
    """The list for a tuple of integers, strings and such tuples, which is its source; or None.

    `converted` has each tuple and its list by the tuple's `id`, so that sharing is kept.
    """
    items = list(value)
    for position in range(len(items)):
        item = items[position]
        if type(item) is tuple and depth < _MAX_NESTING:
            known = converted.get(id(item))
            term = plain_list(item, converted, depth + 1) if known is None else known[1]
            if term is None or (item and term.source is not item):
                return None
            items[position] = term
        elif type(item) is not int and type(item) is not str:
            return None
    term = make_list(items, NIL, value)
    converted[id(value)] = value, term
    return term


@cfunc
def read(heap: Heap, term: Word, reader: Any, if_ground: Flag) -> Any:
    """A term as a Python value: see `Store.read`. With `if_ground`, a variable gives the reader."""
    stack, base = heap.stack, heap.stack.height
    forget_visits(heap)
    # The values of the parts so far. Each open compound has three words on the stack: itself, how
    # many values there were before it, and the rest of it: a list's tail, or the next offset.
    values: list[Any] = []
    # The compounds that have been met twice, by address. One that is open has no value yet.
    repeated: dict[Any, Any] = {}
    word = follow(heap, term)
    while True:
        if _is_itself(word):
            values.append(get(heap, word))
        elif if_ground and tag(word) == REF:
            stack.height = base
            return reader
        elif not is_compound(word):
            values.append(() if word == NIL_WORD else reader.atomic(get(heap, word)))
        elif isinstance(source := source_of(heap, word), tuple):
            values.append(source)
        elif (flat := _flat_tuple(heap, word)) is not None:
            values.append(flat)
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
            del values[first:]
            values.append(value)
            if repeated and payload(whole) in repeated:
                repeated[payload(whole)] = value
        if stack.height == base:
            forget_visits(heap)
            return values[0]
        spend(heap, 1)


@primitive
def _is_itself(word: Word) -> Flag:
    return tag(word) == INT or (tag(word) == SYMBOL and word != NIL_WORD)


@cfunc
def _flat_tuple(heap: Heap, word: Word) -> Any:
    """A short list of integers and strings as a tuple, or None. Most answers are made of those."""
    if word & SOURCED:
        return None
    rest = word
    length: Index = 0
    while tag(rest) == PAIR and length < _SHORT and _is_itself(part(heap, rest, 0)):
        rest, length = part(heap, rest, 1), length + 1
    if rest != NIL_WORD:
        return None
    items = [None] * length
    for position in range(length):
        items[position], word = get(heap, part(heap, word, 0)), part(heap, word, 1)
    return tuple(items)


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
