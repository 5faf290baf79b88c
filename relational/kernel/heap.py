"""The heap of one query: terms, frames, choices and trail nodes, all in order of age.

    0                 floor            boundary              top         limit
    +-------------------+-----------------+-------------------+ - - - - - -+
    | never freed by    | freed when an   | newer than the    |   a collection is due
    | backtracking      | older choice is | latest choice: no |   when top gets here
    |                   | taken           | trail is needed   |
    +-------------------+-----------------+-------------------+ - - - - - -+

No word leaves the kernel. Python code gets a `Handle`, which the collector knows and updates.
Making one raises the floor, so what Python holds outlives backtracking.

A word may hold the address of a Python object. Each such object is *pinned*: the heap keeps a
reference to it until a collection finds that no word does.
"""

from __future__ import annotations

from itertools import count
from typing import Any, final

from relational.kernel.atoms import NIL, atomic_word
from relational.kernel.native import (
    Buffer,
    Constant,
    Flag,
    Index,
    Pins,
    Public,
    Word,
    WordTable,
    add_pin,
    cclass,
    cfunc,
    inline,
    natural,
    new_pins,
    pinned,
    primitive,
    rarely,
    resize,
)
from relational.kernel.words import (
    GROUND,
    INT,
    OBJECT,
    PAIR,
    REF,
    SIZE,
    UNBOUND,
    is_older,
    payload,
    record,
    small,
    tag,
    tagged,
)

# The address of no record. A record of zeros lies there, so its fields can be read.
NOWHERE: Constant = 0
NOWHERE_SIZE: Constant = 8
# Many queries may be alive at once, and most are small.
_FIRST_CAPACITY: Constant = 256
# Up to 16 kB, a heap only doubles.
_FEW_WORDS: Constant = 2048
# The fewest words between collections: 128 kB, which a processor's cache holds.
NURSERY: Constant = 16384
# A heap that outgrows 256 kB takes 2 MB, since one huge page costs no more than those small ones.
FEW_PAGES: Constant = 0x8000
HUGE_PAGE: Constant = 0x4_0000
# Enough for an error to be reported and caught: 1 MB.
_ROOM_FOR_ERROR: Constant = 131072
# A large heap grows at once by up to 32 MB that it will fill, so that it gets huge pages.
_LONGEST_STRIDE: Constant = 0x40_0000
# SWI-Prolog's default limit on its stacks: 1 GB.
MEMORY_LIMIT: Constant = 0x4000_0000
# A small Python object weighs about this many words, and brings the next collection that nearer.
OBJECT_WEIGHT: Constant = 8
# Steps between polls: some tens of microseconds, of which the poll is about 1%.
_STEPS_PER_POLL: Constant = 2048
# A word of the bitmap of marks covers 2 ** 5 words of the heap.
BLOCK_SHIFT: Constant = 5
BLOCK_MASK: Constant = 31

EPOCHS = count(1)


class Stress:
    """For tests: while it `is_on`, new heaps collect at every chance, and spoil what they free."""

    is_on = False


class MemoryLimitError(MemoryError):
    """A query needed more than its `limit` of bytes."""

    def __init__(self, limit: int) -> None:
        super().__init__(limit)
        self.limit = limit

    def __str__(self) -> str:
        return (
            f"the query passed its memory limit of {self.limit / 2**20:,.0f} MB. "
            "Look for a recursion that never ends, or raise memory_limit."
        )


@final
@cclass
class Stack(Buffer):
    height: Index

    def __init__(self) -> None:
        self.height = 0
        resize(self, 32)


@inline
def push(stack: Stack, word: Word) -> Flag:
    if rarely(stack.height == stack.capacity):
        resize(stack, 2 * stack.capacity)
    stack.words[stack.height] = word
    stack.height += 1
    return True


@primitive
def pop(stack: Stack) -> Word:
    stack.height -= 1
    return stack.words[stack.height]


@cclass
class Heap(Buffer):
    """With `iso` set, unification is Prolog's: 1 is not 1.0, and it has no occurs check unless
    `always_checks` is set too.

    `poll` is called often, and may raise. It must be an uncompiled function, since Python sees
    Ctrl-C and lets other threads run only in those.
    """

    top: Index
    boundary: Index
    floor: Index
    limit: Index
    # How many words all collections have found alive.
    marked: Index
    # The newest node of the trail.
    trail: Index
    # The next stamp of a register, and what that was at the latest choice.
    clock: Index
    clock_boundary: Index
    # GROUND, or 0 once `setarg` may have made that flag untrue.
    ground: Word
    # A large term that was found to be ground since the last backtracking or collection, or 0.
    proved: Word
    pins: Pins
    # No other heap, and no other time between collections, has this number.
    epoch: Index
    # The one handle for each address, and the copy here of each term that came from outside.
    handles: WordTable
    imported: dict[Any, Any]
    # The attributes of the variables that have changed since constraints last ran.
    woken: list[Any]
    is_woken: Flag
    # Room for walks over terms: what is still to do, what has been seen, and a bit for each word.
    stack: Stack
    visited: Stack
    marks: Buffer
    is_closed: Flag
    is_stressed: Flag
    next_poll: Index
    iso: Public[Flag]
    always_checks: Public[Flag]
    memory_limit: Public[Index]
    # The bytes that the last collection found in use.
    alive: Public[Index]
    steps: Public[Index]
    poll: Public[Any]

    def __init__(self) -> None:
        self.stack, self.visited, self.marks = Stack(), Stack(), Buffer()
        set_capacity(self, _FIRST_CAPACITY)
        for address in range(NOWHERE_SIZE):
            self.words[address] = small(0 if address else NOWHERE_SIZE)
        self.top = self.boundary = self.floor = NOWHERE_SIZE
        self.is_stressed = Stress.is_on
        self.limit, self.memory_limit = 0 if self.is_stressed else NURSERY, MEMORY_LIMIT
        self.trail, self.alive, self.marked = NOWHERE, 0, 0
        self.clock = self.clock_boundary = 0
        self.ground, self.proved = GROUND, 0
        self.handles, self.imported, self.woken = WordTable(0), {}, []
        self.is_woken = self.is_closed = self.iso = self.always_checks = False
        self.steps, self.next_poll, self.poll = 0, _STEPS_PER_POLL, None
        start_epoch(self)


@cclass
class Handle:
    """A word of a heap, as Python code may hold it. There is one handle for an address."""

    heap: Heap
    word: Word

    def is_older(self, other: Handle) -> bool:
        """True if this was made first. What is not on a heap yet is newer than all that is."""
        if self.heap is None or other.heap is None:
            return self.heap is not None
        return is_older(self.word, other.word)


@cfunc
def attach(heap: Heap, handle: Handle, word: Word) -> Any:
    handle.heap, handle.word = heap, word
    heap.handles.put(payload(word), handle)
    heap.limit -= 2 * OBJECT_WEIGHT
    protect(heap)
    return handle


@primitive
def protect(heap: Heap) -> Flag:
    """Have all that exists now outlive backtracking, and its changes trailed."""
    heap.floor = heap.boundary = heap.top
    return True


@primitive
def protect_state(heap: Heap) -> Flag:
    """As `protect`, for registers too: the present state is one that may be returned to."""
    heap.clock_boundary = heap.clock
    return protect(heap)


@cfunc
def start_epoch(heap: Heap) -> Flag:
    heap.pins, heap.epoch = new_pins(), next(EPOCHS)
    add_pin(heap.pins, NIL)
    return True


@cfunc
def set_capacity(heap: Heap, capacity: Index) -> Flag:
    blocks = heap.marks.capacity
    resize(heap.marks, (capacity >> BLOCK_SHIFT) + 1)
    for block in range(blocks, heap.marks.capacity):
        heap.marks.words[block] = 0
    resize(heap, capacity)
    return True


@cfunc
def _grow(heap: Heap, needed: Index) -> Flag:
    # The collector holds a query to its limit. Between collections it may go half as far again.
    if needed > _ROOM_FOR_ERROR + heap.memory_limit // 16 * 3:
        set_capacity(heap, max(heap.capacity, heap.top + _ROOM_FOR_ERROR))
        raise MemoryLimitError(heap.memory_limit)
    if needed > FEW_PAGES:
        stride = min(heap.limit - needed + NURSERY // 8, _LONGEST_STRIDE)
        room = max(needed // 2, stride, HUGE_PAGE - needed)
    else:
        # Pages cost nothing until they are touched, and to copy the heap touches them.
        room = needed if needed < _FEW_WORDS else FEW_PAGES - needed
    try:
        return set_capacity(heap, needed + room)
    except MemoryError:
        # The system has less to give. Meet a lower limit, while there is room to report it.
        set_capacity(heap, needed + _ROOM_FOR_ERROR)
        heap.memory_limit, heap.limit = min(heap.memory_limit, 6 * needed), 0
        return True


@inline
def reserve(heap: Heap, size: Index) -> Flag:
    """Have room for so many words to be `taken`. The heap may grow, but nothing moves in it."""
    return not rarely(heap.top + size > heap.capacity) or _grow(heap, heap.top + size)


@primitive
def take(heap: Heap, size: Index) -> Index:
    """The address of some new words, for which there is room."""
    heap.top += size
    return natural(heap.top - size)


@inline
def allocate(heap: Heap, size: Index) -> Index:
    reserve(heap, size)
    return take(heap, size)


@inline
def new_record(heap: Heap, size: Index) -> Index:
    address = allocate(heap, size)
    heap.words[address + SIZE] = small(size)
    return address


@primitive
def take_variable(heap: Heap) -> Word:
    address = take(heap, 1)
    heap.words[address] = UNBOUND
    return tagged(address, REF)


@inline
def new_variable(heap: Heap) -> Word:
    reserve(heap, 1)
    return take_variable(heap)


@primitive
def field(heap: Heap, address: Index, offset: Index) -> Word:
    """The number or the address that a field of a record holds."""
    return payload(heap.words[address + offset])


@primitive
def link(heap: Heap, address: Index, offset: Index, other: Index) -> Flag:
    """Have a field point to another record."""
    heap.words[address + offset] = record(other)
    return True


@primitive
def follow(heap: Heap, word: Word) -> Word:
    """Dereference: the term, or if it is a bound variable, its value."""
    while tag(word) == REF:
        value = heap.words[payload(word)]
        if tag(value) == UNBOUND:
            break
        word = value
    return word


@primitive
def size_of(heap: Heap, compound: Word) -> Index:
    """Its words, but for any source."""
    return 2 if tag(compound) == PAIR else field(heap, payload(compound), SIZE)


@primitive
def part(heap: Heap, compound: Word, offset: Index) -> Word:
    """A word of a compound term, dereferenced. What is in a ground term is ground."""
    return follow(heap, heap.words[payload(compound) + offset]) | (compound & heap.ground)


@cfunc
def weight(value: Any) -> Index:
    """About how many words of memory an object takes."""
    if type(value) is str:
        return OBJECT_WEIGHT + len(value) // 8
    return OBJECT_WEIGHT + (value.bit_length() // 64 if type(value) is int else 0)


@cfunc
def put_atom(heap: Heap, atom: Any) -> Word:
    word = atomic_word(heap.pins, atom)
    if tag(word) != INT:
        heap.limit -= weight(atom)
    return word


@inline
def put_object(heap: Heap, value: Any) -> Word:
    """The word of an object that is never compared: an instruction, say."""
    heap.limit -= OBJECT_WEIGHT
    return tagged(add_pin(heap.pins, value), GROUND | OBJECT)


@inline
def object_of(heap: Heap, word: Word) -> Any:
    return pinned(heap, payload(word))


@primitive
def bit(address: Index) -> Word:
    one: Word = 1
    return one << (address & BLOCK_MASK)


@primitive
def is_marked(heap: Heap, address: Index) -> Flag:
    return heap.marks.words[address >> BLOCK_SHIFT] & bit(address) != 0


@primitive
def set_mark(heap: Heap, address: Index) -> Flag:
    """Mark a word, and say whether it was unmarked. All marks are cleared after each use."""
    bits = heap.marks.words[address >> BLOCK_SHIFT]
    heap.marks.words[address >> BLOCK_SHIFT] = bits | bit(address)
    return not bits & bit(address)


@primitive
def forget_visits(heap: Heap) -> Flag:
    while heap.visited.height:
        heap.marks.words[payload(pop(heap.visited)) >> BLOCK_SHIFT] = 0
    return True


@inline
def spend(heap: Heap, effort: Index) -> Flag:
    """Bring the next poll nearer by the time of so many steps, and poll if it is due."""
    heap.next_poll -= effort
    if rarely(heap.steps >= heap.next_poll):
        heap.next_poll = heap.steps + _STEPS_PER_POLL
        if heap.poll is not None:
            heap.poll()
    return True
