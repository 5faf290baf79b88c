"""The garbage collector: mark, and then slide the live words down, which keeps their order of age.

It runs only between instructions, when each word in use is a root or is reached from one. The roots
are the machine's registers, and the handles that Python code still holds.
"""

from typing import Any, final

from relational.kernel.atoms import Register
from relational.kernel.heap import (
    BLOCK_SHIFT,
    FEW_PAGES,
    HUGE_PAGE,
    NOWHERE,
    NURSERY,
    OBJECT_WEIGHT,
    Handle,
    Heap,
    Stack,
    bit,
    field,
    forget_visits,
    is_marked,
    link,
    object_of,
    pop,
    protect,
    push,
    set_capacity,
    set_mark,
    size_of,
    start_epoch,
    weight,
)
from relational.kernel.native import (
    Buffer,
    Constant,
    Flag,
    Index,
    Pins,
    Word,
    WordTable,
    add_pin,
    cclass,
    cfunc,
    count_bits,
    inline,
    lowest_bit,
    pinned,
    primitive,
    rarely,
    references,
    resize,
)
from relational.kernel.trail import CLOCK, EARLIER, NEW_VALUE, OTHER, OVERWRITTEN, PLACE
from relational.kernel.words import (
    FIXED,
    INT,
    PAIR,
    RECORD,
    REF,
    SIZE,
    SOURCED,
    bits_of,
    is_pointer,
    payload,
    record,
    tag,
    tagged,
)

# Flags on the size of a trail node, during a collection: it leads to the present state; and some
# other state or node points to it.
_ON_PATH: Constant = FIXED
_JUNCTION: Constant = SOURCED
# A collection is followed by this many times as much allocation as it found alive. While that is
# under 32 MB it is twice as many, since marking a word takes far longer than touching a new one.
_GROWTH: Constant = 3
_SMALL_HEAP: Constant = 0x40_0000
# A heap that has a huge page may as well fill it. To clear one takes as long as collections that
# mark so many words, so a short query does without.
_WORTH_A_HUGE_PAGE: Constant = 50_000
# The size of a cache that keeps most objects from being pinned more than once.
_RECENT_PINS: Constant = 256


@cfunc
def collect(heap: Heap, roots: Stack) -> Pins:
    """Update `roots`, and give the old pins, to be dropped once the machine is in order again."""
    handles = held_handles(heap)
    forget_visits(heap)
    heap.stack.height = heap.proved = 0
    path = _flag_path(heap)
    _mark(heap, record(NOWHERE))
    for position in range(roots.height):
        _mark(heap, roots.words[position])
    handle: Handle
    for handle in handles:
        _mark(heap, handle.word)
    _tidy_trail(heap, path)

    slide = _Slide(heap)
    slide.compact()
    for position in range(roots.height):
        roots.words[position] = slide.moved(roots.words[position])
    heap.trail = payload(slide.moved(record(heap.trail)))
    for handle in handles:
        handle.word = slide.moved(handle.word)
    keep_handles(heap, handles)
    for block in range(slide.capacity):
        heap.marks.words[block] = 0
    protect(heap)
    _set_limit(heap, heap.top + slide.weight + 2 * OBJECT_WEIGHT * len(handles))
    return slide.pins


@cfunc
def _set_limit(heap: Heap, alive: Index) -> Flag:
    heap.alive = 8 * alive
    room = min(_GROWTH * (alive + min(alive, _SMALL_HEAP)), heap.memory_limit // 8 - heap.top)
    heap.limit = heap.top + max(room, alive // 8, NURSERY)
    heap.marked += alive
    if heap.marked < _WORTH_A_HUGE_PAGE and 4 * alive < FEW_PAGES:
        heap.limit = min(heap.limit, FEW_PAGES - NURSERY // 8)
    elif heap.limit > FEW_PAGES:
        heap.limit = max(heap.limit, min(HUGE_PAGE - NURSERY, heap.memory_limit // 8))
    if heap.capacity > 4 * heap.limit:
        set_capacity(heap, heap.limit)
    if heap.is_stressed:
        heap.limit = 0
        for address in range(heap.top, heap.capacity):
            heap.words[address] = tagged(heap.capacity << 8, PAIR)
    return True


@cfunc
def held_handles(heap: Heap) -> list[Any]:
    """Forget the terms and the handles that only the heap's own tables hold."""
    originals = list(heap.imported)
    # A term came in before its parts, so dropping it may let them go too.
    for position in range(len(originals)):
        if references(originals, position) == 2:
            del heap.imported[originals[position]]
            originals[position] = None
    handles = heap.handles.all_values()
    held: list[Any] = []
    for position in range(len(handles)):
        if references(handles, position) > 2:
            held.append(handles[position])
    if len(held) < len(handles):
        keep_handles(heap, held)
    return held


@cfunc
def keep_handles(heap: Heap, handles: list[Any]) -> Flag:
    table = WordTable(len(handles))
    handle: Handle
    for handle in handles:
        table.put(payload(handle.word), handle)
    heap.handles = table
    return True


@cfunc
def _mark(heap: Heap, word: Word) -> Flag:
    stack = heap.stack
    while True:
        address = payload(word)
        if tag(word) == PAIR:
            # The trail may point to one word of a pair, so each may be marked without the other.
            if rarely(word & SOURCED != 0):
                set_mark(heap, address + 2)
            word, tail = _reached(heap, address), _reached(heap, address + 1)
            if word and tail:
                push(stack, tail)
            word = word or tail
        elif tag(word) == REF:
            word = _reached(heap, address)
        else:
            if tag(word) == RECORD and heap.words[address + SIZE] & _ON_PATH:
                heap.words[address + SIZE] |= _JUNCTION
            elif is_pointer(word) and set_mark(heap, address + SIZE):
                size: Index = size_of(heap, word) + (word & SOURCED != 0)
                for place in range(address + size - 1, address, -1):
                    if inner := _reached(heap, place):
                        push(stack, inner)
            word = 0
        if not word:
            if not stack.height:
                return True
            word = pop(stack)


@primitive
def _reached(heap: Heap, address: Index) -> Word:
    """Mark a word, and give it if it is a pointer that was not marked. Otherwise give 0."""
    return heap.words[address] if set_mark(heap, address) and is_pointer(heap.words[address]) else 0


@cfunc
def _flag_path(heap: Heap) -> Stack:
    """The nodes that lead to the present state, newest first."""
    path, node = Stack(), heap.trail
    while node != NOWHERE:
        push(path, node)
        heap.words[node + SIZE] |= _ON_PATH
        node = field(heap, node, EARLIER)
    return path


@cfunc
def _tidy_trail(heap: Heap, path: Stack) -> Flag:
    """Mark the nodes of the path that are still needed, and unlink the others.

    A *stretch* of it runs up to a junction. No state lies within one, so it is undone as a whole or
    not at all. It need not record changes to what is newer than itself, or two changes to a place.
    And the binding of a variable that nothing can reach is never needed.
    """
    for position in range(path.height):
        if heap.words[path.words[position] + PLACE] & OVERWRITTEN:
            _mark(heap, heap.words[path.words[position] + OTHER])
    kept: Index = NOWHERE
    stretch = _Stretch()
    while path.height:
        node = pop(path)
        is_last: Flag = heap.words[node + SIZE] & _JUNCTION != 0 or not path.height
        heap.words[node + SIZE] &= ~(_ON_PATH | _JUNCTION)
        if is_last or stretch.needs(heap, node):
            link(heap, node, EARLIER, kept)
            _mark(heap, record(node))
            kept = node
        if is_last:
            stretch.clear()
    return True


@final
@cclass
class _Stretch:
    # The address and the clock of its first node, or -1, and its node for each place.
    start: Index
    clock: Index
    nodes: dict[Any, Any]

    def __init__(self) -> None:
        self.nodes = {}
        self.clear()

    @cfunc
    def clear(self) -> Flag:
        self.start = self.clock = -1
        if self.nodes:
            self.nodes.clear()
        return True

    @cfunc
    def needs(self, heap: Heap, node: Index) -> Flag:
        place = heap.words[node + PLACE]
        if self.start < 0:
            self.start = node
        if tag(place) == REF:
            if not is_marked(heap, payload(place)):
                return False
            # Python may carry a new cell over to another branch. One that it has given attributes
            # has a node for that, which undoes its binding too.
            is_new: Flag = payload(place) >= self.start
            is_held: Flag = is_new and heap.handles.get(payload(place), None) is not None
            if is_new and (not is_held or place | OVERWRITTEN in self.nodes):
                return False
            return not place & OVERWRITTEN or self.nodes.setdefault(place, node) == node
        if self.clock < 0:
            self.clock = field(heap, node, CLOCK)
        register: Register = object_of(heap, place)
        if register.stamp >= self.clock:
            return False
        first: Index = self.nodes.setdefault(place, node)
        heap.words[first + NEW_VALUE] = heap.words[node + NEW_VALUE]
        return first == node


@final
@cclass
class _Slide(Buffer):
    """For each block of the heap, how many marked words lie before it."""

    heap: Heap
    # Those of the heap before.
    pins: Pins
    recent: Buffer
    # Every word below this address is marked, and so stays where it is.
    dense: Index
    # That of the objects that are still pinned.
    weight: Index

    def __init__(self, heap: Heap) -> None:
        self.heap, self.pins, self.recent, self.weight = heap, heap.pins, Buffer(), 0
        start_epoch(heap)
        resize(self.recent, _RECENT_PINS)
        for position in range(_RECENT_PINS):
            self.recent.words[position] = 0
        resize(self, (heap.top >> BLOCK_SHIFT) + 1)
        total: Index = 0
        for block in range(self.capacity):
            self.words[block] = total
            if total == block << BLOCK_SHIFT:
                self.dense = total
            total += count_bits(heap.marks.words[block])

    @cfunc
    def compact(self) -> Flag:
        heap = self.heap
        top: Index = 0
        for block in range(self.capacity):
            bits = heap.marks.words[block]
            while bits:
                heap.words[top] = self.moved(heap.words[(block << BLOCK_SHIFT) + lowest_bit(bits)])
                top, bits = top + 1, bits & bits - 1
        heap.top = top
        return True

    @inline
    def moved(self, word: Word) -> Word:
        """A live word as it is to be. The object that it holds, if any, is pinned anew."""
        address = payload(word)
        if tag(word) == INT:
            return word
        if is_pointer(word):
            if address < self.dense:
                return word
            block = address >> BLOCK_SHIFT
            before = count_bits(self.heap.marks.words[block] & (bit(address) - 1))
            return tagged(self.words[block] + before, bits_of(word))
        recent = address >> 4 & (_RECENT_PINS - 1)  # Objects lie 16 bytes apart, at the least.
        if address and self.recent.words[recent] != address:
            self.recent.words[recent] = address
            value = pinned(self, address)
            add_pin(self.heap.pins, value)
            self.weight += weight(value)
        return word
