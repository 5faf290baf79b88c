"""The intrinsics that measure and sort lists. A cyclic list is left UNDECIDED."""

from relational.kernel.arithmetic import FAILS, HOLDS, UNDECIDED
from relational.kernel.atoms import NIL_WORD
from relational.kernel.heap import Heap, allocate, new_variable, part, push, size_of, spend
from relational.kernel.native import Constant, Flag, Index, Word, cfunc, inline, primitive
from relational.kernel.store import Store
from relational.kernel.terms import get, list_length, skip_pairs
from relational.kernel.unification import compare, unify
from relational.kernel.words import (
    ARGUMENTS,
    INT,
    NAME,
    PAIR,
    REF,
    STRUCT,
    payload,
    small,
    tag,
    tagged,
)

# A pair and a variable.
_BYTES_PER_ITEM: Constant = 24


@inline
def cons(heap: Heap, head: Word, tail: Word) -> Word:
    address = allocate(heap, 2)
    heap.words[address], heap.words[address + 1] = head, tail
    return tagged(address, PAIR | (head & tail & heap.ground))


@inline
def unifies(heap: Heap, a: Word, b: Word) -> Index:
    return HOLDS if unify(heap, a, b) else FAILS


@cfunc
def proper_length(heap: Heap, items: Word) -> Index:
    """The length of a list that ends with `[]`, or -1 for any other term."""
    count = list_length(heap, items)
    spend(heap, count // 8)
    return count if skip_pairs(heap, items, count) == NIL_WORD else -1


@cfunc
def measure(heap: Heap, items: Word, size: Word) -> Index:
    """`length/2`, for a list that is whole or is all to be made."""
    if tag(size) != REF and (tag(size) != INT or payload(size) < 0):
        return UNDECIDED
    if tag(items) != REF:
        count = proper_length(heap, items)
        return UNDECIDED if count < 0 else unifies(heap, size, small(count))
    if tag(size) == REF or payload(size) > heap.memory_limit // _BYTES_PER_ITEM:
        return UNDECIDED
    made: Word = NIL_WORD
    for _ in range(payload(size)):
        made = cons(heap, new_variable(heap), made)
    return unifies(heap, items, made)


@primitive
def _sort_key(heap: Heap, item: Word, key: Index) -> Word:
    return part(heap, item, ARGUMENTS + key - 1) if key else item


@cfunc
def sort(store: Store, items: Word, out: Word, key: Index, order: str, are_pairs: Flag) -> Index:
    """`sort/4`. With `are_pairs`, each item must be `Key-Value`."""
    count = proper_length(store, items)
    if count < 0:
        return UNDECIDED
    stack, base = store.stack, store.stack.height
    try:
        for _ in range(count):
            item, items = part(store, items, 0), part(store, items, 1)
            if key and not (tag(item) == STRUCT and ARGUMENTS + key <= size_of(store, item)):
                return UNDECIDED
            if are_pairs and not _is_key_value(store, item):
                return UNDECIDED
            push(stack, item)
        for _ in range(count):
            push(stack, NIL_WORD)
        first = _merge_sort(store, base, count, key, -1 if ">" in order else 1)
        keeps_all: Flag = "=" in order
        made: Word = NIL_WORD
        for place in range(first + count - 1, first - 1, -1):
            if keeps_all or place == first or _compare_at(store, place - 1, place, key):
                made = cons(store, stack.words[place], made)
    finally:
        stack.height = base
    return unifies(store, out, made)


@inline
def _is_key_value(heap: Heap, item: Word) -> Flag:
    return size_of(heap, item) == ARGUMENTS + 2 and get(heap, part(heap, item, NAME)) == "-"


@cfunc
def _compare_at(store: Store, left: Index, right: Index, key: Index) -> Index:
    """Compare the keys of the items at two places on the stack."""
    a = _sort_key(store, store.stack.words[left], key)
    b = _sort_key(store, store.stack.words[right], key)
    if tag(a) == INT and tag(b) == INT:
        return (a > b) - (a < b)
    return compare(store, a, b, store.order)


@cfunc
def _merge_sort(store: Store, source: Index, count: Index, key: Index, direction: Index) -> Index:
    """Sort some items on the stack stably, with as much room above them. It gives their place."""
    stack, target = store.stack, source + count
    width: Index = 1
    while width < count:
        left = right = middle = end = source
        for place in range(count):
            if left == middle and right == end:  # Start on the next two runs.
                left = source + place
                right = middle = min(left + width, source + count)
                end = min(middle + width, source + count)
            if left < middle and (
                right == end or direction * _compare_at(store, left, right, key) <= 0
            ):
                stack.words[target + place], left = stack.words[left], left + 1
            else:
                stack.words[target + place], right = stack.words[right], right + 1
            spend(store, 1)
        source, target, width = target, source, 2 * width
    return source
