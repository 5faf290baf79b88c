"""Changes to the heap, and how they are undone and redone.

Each change is a node of a *trail tree*, which points to the change before it. So a state is the
address of one node. To go to another state, undo up to the common ancestor and redo down from it
(Baker's rerooting). Backtracking, interleaving, tabling and negation all work so, and none of them
copies anything. A parent is older than its child, so addresses alone find the common ancestor.
"""

from typing import Any

from relational.kernel.atoms import Register
from relational.kernel.heap import Heap, field, link, new_record, object_of, pop, push, put_object
from relational.kernel.native import Constant, Flag, Index, Word, cfunc, inline, rarely
from relational.kernel.words import FIXED, REF, UNBOUND, payload, small, tag, tagged

# The fields of a trail node. PLACE is the word that changed, and OTHER is whichever of its old and
# new values is not there just now.
EARLIER: Constant = 1
PLACE: Constant = 2
OTHER: Constant = 3
_NODE_SIZE: Constant = 4
# The PLACE may be a register instead. OTHER is then the old value, and there are two more fields.
NEW_VALUE: Constant = 4
CLOCK: Constant = 5
_REGISTER_NODE_SIZE: Constant = 6
# On a PLACE: the change does not bind a variable.
OVERWRITTEN: Constant = FIXED


@inline
def _change(heap: Heap, place: Word, value: Word) -> Flag:
    address = payload(place)
    if address < heap.boundary:
        node = new_record(heap, _NODE_SIZE)
        link(heap, node, EARLIER, heap.trail)
        heap.words[node + PLACE] = place
        heap.words[node + OTHER] = heap.words[address]
        heap.trail = node
    heap.words[address] = value
    return True


@inline
def bind(heap: Heap, variable: Word, value: Word) -> Flag:
    held = heap.words[payload(variable)]
    if rarely(held != UNBOUND):
        wake(heap, object_of(heap, held))
    return _change(heap, variable, value)


@cfunc
def wake(heap: Heap, attributes: Any) -> Flag:
    heap.woken.append(attributes)
    heap.is_woken = True
    return True


@cfunc
def overwrite(heap: Heap, address: Index, value: Word) -> Flag:
    """Change a word in this branch alone."""
    return _change(heap, tagged(address, OVERWRITTEN | REF), value)


@cfunc
def assign(heap: Heap, register: Register, value: object) -> Flag:
    """Change a register in this branch alone."""
    if register.stamp < heap.clock_boundary:
        node = new_record(heap, _REGISTER_NODE_SIZE)
        link(heap, node, EARLIER, heap.trail)
        heap.words[node + PLACE] = put_object(heap, register)
        heap.words[node + OTHER] = put_object(heap, register.value)
        heap.words[node + NEW_VALUE] = put_object(heap, value)
        heap.words[node + CLOCK] = small(heap.clock)
        heap.trail = node
    register.value = value
    return True


@cfunc
def new_register(heap: Heap) -> Register:
    register: Register = Register.__new__(Register)
    register.value, register.stamp = None, heap.clock
    heap.clock += 1
    return register


@inline
def _flip(heap: Heap, node: Index, value: Index) -> Flag:
    """Undo or redo a change. `value` is the field that a register is to be set from."""
    place = heap.words[node + PLACE]
    if tag(place) == REF:
        held = heap.words[payload(place)]
        heap.words[payload(place)] = heap.words[node + OTHER]
        heap.words[node + OTHER] = held
        return True
    return _set_register(heap, place, heap.words[node + value])


@cfunc
def _set_register(heap: Heap, place: Word, value: Word) -> Flag:
    register: Register = object_of(heap, place)
    register.value = object_of(heap, value)
    return True


@cfunc
def reroot(heap: Heap, state: Index) -> Index:
    """Go to a state, and say how many changes that took."""
    here, there = heap.trail, state
    changes: Index = 0
    missing: Index = 0
    while here != there:
        if here > there:
            _flip(heap, here, OTHER)
            here = heap.trail = field(heap, here, EARLIER)
            changes += 1
        else:
            push(heap.stack, there)
            there = field(heap, there, EARLIER)
            missing += 1
    for _ in range(missing):
        heap.trail = pop(heap.stack)
        _flip(heap, heap.trail, NEW_VALUE)
    if rarely(heap.is_woken):
        heap.woken.clear()
        heap.is_woken = False
    return changes + missing
