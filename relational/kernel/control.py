"""The machine's registers, and its frames and choices.

A *frame* is a continuation: the rest of a clause, the slots that it needs, and the frame to go on
with after that. It never changes, so any number of branches can return to it. A *choice* is a
branch still to run. Choices make a stack, which `search` may spread out into a tree.
"""

from typing import Any, cast

from relational.kernel.atoms import Register
from relational.kernel.code import FILLED, LEAVE, PROCEED, STEP, Clause
from relational.kernel.collector import collect, held_handles
from relational.kernel.compiler import Compiler
from relational.kernel.heap import (
    NOWHERE,
    OBJECT_WEIGHT,
    Stack,
    field,
    link,
    new_record,
    object_of,
    pop,
    push,
    put_object,
)
from relational.kernel.native import (
    Buffer,
    Constant,
    Flag,
    Index,
    Public,
    Word,
    Words,
    add_pin,
    address_of,
    borrowed,
    cclass,
    cfunc,
    declare,
    inline,
    primitive,
    rarely,
    resize,
    share_pins,
)
from relational.kernel.store import Store
from relational.kernel.terms import Choice
from relational.kernel.words import GROUND, OBJECT, SIZE, payload, record, small, tagged

UNLIMITED: Constant = 0x100_0000_0000_0000

# This many handles, with their terms, are not worth a collection.
_FEW_HANDLES: Constant = 256

# The fields of a frame. Its LEVEL is how many frames there are from it down.
PARENT: Constant = 1
LEVEL: Constant = 2
CLAUSE: Constant = 3
RESUMES_AT: Constant = 4
FRAME_SLOTS: Constant = 5

# The fields of a choice. LOW is the lowest level to which the machine had returned since the choice
# BELOW was made, from which `search` can tell where this one belongs in its tree.
BELOW: Constant = 1
STATE: Constant = 2
FRAME: Constant = 3
LOW: Constant = 4
KIND: Constant = 5
ALTERNATIVE: Constant = 6
CHOICE_SLOTS: Constant = 7
# If the KIND is not negative, there are more clauses to try. It is the set of them if the
# ALTERNATIVE is a switch, and the generation of the call if that is a link.
RESUMES: Constant = -1  # It returns to its frame.
GUARDS: Constant = -2  # It fails. It is there to keep a state for `unwind`.
DRAWS: Constant = -3  # It takes the next outcome of an iterator.
DRAWS_ISO: Constant = -4

# The addresses of the operations of the two clauses that belong to no procedure.
STEPPING: Constant = 0
PROCEEDING: Constant = 3
LEAVING: Constant = 6


@cclass
class Processor(Store):
    """A store, and the registers of the branch that is running in it."""

    # The word of the clause, its code, and the address in that of the operation that is next.
    clause: Word
    code: Words
    counter: Index
    # The slots of the clause, and those into which it puts the arguments of a call. They then swap.
    slots: Words
    spare: Words
    buffers: Any
    slot_count: Index
    frame: Index
    latest: Index
    low: Index
    # Words that outlast the run of a nested search, and so are roots.
    saved: Stack
    # The choice that no cut goes past, if there is one.
    fence: Register
    fuel: Public[Index]
    calls: Public[Index]
    branches: Public[Index]
    failures: Public[Index]

    def __init__(self) -> None:
        Store.__init__(self)
        self.saved, self.fence = Stack(), Register()
        self.slot_count = 0
        reserve_slots(self, 16)
        self.frame = self.latest = NOWHERE
        self.low = self.fuel = UNLIMITED
        self.calls = self.branches = self.failures = 0
        go_to(self, _PLAIN, PROCEEDING)


@cfunc
def _own_clause(iso: Flag) -> Clause:
    compiler = Compiler(0, iso)
    for opcode, filled in ((STEP, 1), (PROCEED, 0), (LEAVE, 2)):
        compiler.safe = filled
        compiler.operation(opcode, [])
    return compiler.finish([])


_PLAIN = declare(Clause, _own_clause(False))
_ISO = declare(Clause, _own_clause(True))


@cfunc
def reserve_slots(machine: Processor, count: Index) -> Flag:
    if count > machine.slot_count:
        slots, spare = Buffer(), Buffer()
        resize(slots, count)
        resize(spare, count)
        for slot in range(machine.slot_count):
            slots.words[slot] = machine.slots[slot]
        machine.slots, machine.spare = slots.words, spare.words
        machine.buffers, machine.slot_count = (slots, spare), count
    return True


@cfunc
def pin_clause(machine: Processor, clause: Clause) -> Flag:
    """Get ready to run a clause, and let the heap hold the words of its code."""
    if rarely(clause.epoch != machine.epoch):
        reserve_slots(machine, clause.size)
        add_pin(machine.pins, clause)
        share_pins(machine.pins, clause.pins)
        machine.limit -= OBJECT_WEIGHT
        clause.epoch = machine.epoch
    return True


@inline
def go_to(machine: Processor, clause: Clause, counter: Index) -> Flag:
    if rarely(clause.epoch != machine.epoch):
        pin_clause(machine, clause)
    machine.clause, machine.code = tagged(address_of(clause), GROUND | OBJECT), clause.words
    machine.counter, machine.iso = counter, clause.iso
    return True


@cfunc
def go_to_own(machine: Processor, counter: Index) -> Flag:
    return go_to(machine, _ISO if machine.iso else _PLAIN, counter)


@inline
def push_frame(machine: Processor, clause: Word, counter: Index, slots: Index) -> Index:
    """Make a frame to go on with a pinned clause, and give the address of its slots."""
    frame = new_record(machine, FRAME_SLOTS + slots)
    link(machine, frame, PARENT, machine.frame)
    machine.words[frame + LEVEL] = small(field(machine, machine.frame, LEVEL) + 1)
    machine.words[frame + CLAUSE] = clause
    machine.words[frame + RESUMES_AT] = small(counter)
    machine.frame = frame
    return frame + FRAME_SLOTS


@cfunc
def save_slots(machine: Processor, counter: Index) -> Flag:
    """Have the continuation go on at an operation of the present clause."""
    filled = machine.code[counter + FILLED]
    address = push_frame(machine, machine.clause, counter, filled)
    for slot in range(filled):
        machine.words[address + slot] = machine.slots[slot]
    return True


@cfunc
def push_own_frame(machine: Processor, counter: Index, iso: Flag, slots: Index) -> Index:
    clause = _ISO if iso else _PLAIN
    pin_clause(machine, clause)
    return push_frame(machine, tagged(address_of(clause), GROUND | OBJECT), counter, slots)


@cfunc
def push_goal(machine: Processor, goal: Any, iso: Flag) -> Flag:
    """Have the continuation run a chain of instructions first."""
    if goal is not None:
        address = push_own_frame(machine, STEPPING, iso, 1)
        machine.words[address] = put_object(machine, goal)
    return True


@cfunc
def is_leaving(machine: Processor, frame: Index) -> Flag:
    clause = object_of(machine, machine.words[frame + CLAUSE])
    return field(machine, frame, RESUMES_AT) == LEAVING and (clause is _ISO or clause is _PLAIN)


@inline
def pop_frame(machine: Processor) -> Flag:
    """Return to the continuation."""
    frame = machine.frame
    clause = borrowed(machine, payload(machine.words[frame + CLAUSE]))
    go_to(machine, cast(Clause, clause), field(machine, frame, RESUMES_AT))
    for slot in range(field(machine, frame, SIZE) - FRAME_SLOTS):
        machine.slots[slot] = machine.words[frame + FRAME_SLOTS + slot]
    machine.frame = field(machine, frame, PARENT)
    machine.low = min(machine.low, field(machine, frame, LEVEL) - 1)
    return True


@inline
def new_choice(machine: Processor, kind: Word, alternative: Word, slots: Index) -> Index:
    """A choice in the present state, with so many of the slots, that is on no stack."""
    choice = new_record(machine, CHOICE_SLOTS + slots)
    link(machine, choice, BELOW, NOWHERE)
    link(machine, choice, STATE, machine.trail)
    link(machine, choice, FRAME, machine.frame)
    machine.words[choice + LOW] = small(UNLIMITED)
    machine.words[choice + KIND] = small(kind)
    machine.words[choice + ALTERNATIVE] = alternative
    for slot in range(slots):
        machine.words[choice + CHOICE_SLOTS + slot] = machine.slots[slot]
    return choice


@primitive
def push_choice(machine: Processor, choice: Index) -> Flag:
    link(machine, choice, BELOW, machine.latest)
    machine.words[choice + LOW] = small(machine.low)
    machine.latest, machine.low = choice, UNLIMITED
    machine.boundary, machine.clock_boundary = machine.top, machine.clock
    return True


@primitive
def pop_choice(machine: Processor) -> Flag:
    machine.low = field(machine, machine.latest, LOW)
    machine.latest = field(machine, machine.latest, BELOW)
    machine.boundary = max(machine.latest, machine.floor)
    return True


@inline
def cut(machine: Processor, barrier: Index) -> Flag:
    """Drop the choices that are newer than the barrier."""
    if rarely(machine.fence.value is not None):
        fence: Choice = machine.fence.value
        barrier = max(barrier, payload(fence.word))
    while machine.latest > barrier:
        machine.latest = field(machine, machine.latest, BELOW)
    machine.boundary = max(machine.latest, machine.floor)
    return True


@cfunc
def collect_garbage(machine: Processor, filled: Index) -> Flag:
    """Collect, with so many of the slots in use.

    A dead object's handles keep their terms alive until its pin is dropped. Where that was most of
    them, collect again, or the garbage would count as alive and put the next collection off.
    """
    while _collect_once(machine, filled) > 2 * len(held_handles(machine)) + _FEW_HANDLES:
        pass
    return True


@cfunc
def _collect_once(machine: Processor, filled: Index) -> Index:
    """It gives the number of handles that were kept."""
    roots, clause = machine.saved, object_of(machine, machine.clause)
    for slot in range(filled):
        push(roots, machine.slots[slot])
    push(roots, record(machine.frame))
    push(roots, record(machine.latest))
    # It stays closed if the collection is cut short, as Ctrl-C can do when it is not compiled.
    machine.is_closed = True
    old_pins = collect(machine, roots)
    machine.latest, machine.frame = payload(pop(roots)), payload(pop(roots))
    for slot in range(filled - 1, -1, -1):
        machine.slots[slot] = pop(roots)
    pin_clause(machine, clause)
    machine.is_closed = False
    old_pins.clear()
    return len(machine.handles)
