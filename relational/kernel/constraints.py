"""Constraints, and the attributes through which they wait on variables."""

from typing import Any, final

from relational.kernel.atoms import Register
from relational.kernel.heap import Heap, follow, object_of, put_object
from relational.kernel.native import Flag, Index, Public, Word, cclass, cfunc
from relational.kernel.terms import Cell, handle_of, put
from relational.kernel.trail import assign, new_register, overwrite
from relational.kernel.words import REF, UNBOUND, payload, tag, tagged


@cclass
class Constraint:
    """Something that could not be decided yet. It waits on cells until it is retired.

    Its `args` are terms, and `post(store, *args)` states it again, so that a copy can be made of it
    by copying those. A subclass need only define `post`. To do less work on waking than stating it
    again, it defines `propagate` too. Both return a truth value, or an instruction to run next.
    """

    args: Public[list[Any]]
    iso: Public[Flag]
    retired: Register
    # A costly constraint runs only when no other is woken.
    is_costly = False

    def __init__(self, args: list[Any]) -> None:
        self.args = args

    @classmethod
    def post(cls, store: Any, *args: Any) -> Any:
        raise NotImplementedError

    def propagate(self, store: Any) -> Any:
        """Called when a cell that it waits on has been bound, or restricted further."""
        return self.restart(store)

    def restart(self, store: Any) -> Any:
        """Called in place of `propagate` when such a cell has been bound to another cell."""
        store.retire(self)
        return self.post(store, *self.args)


@final
@cclass
class Attributes:
    """The constraints on an unbound cell.

    `restriction` is the one that says what the cell alone may be, such as its domain. Any change
    wakes the `watchers`, and only a binding the `sleepers`. Those two are *chains*: None, or the
    newest constraint and the chain of the others.
    """

    cell: Cell
    restriction: Register
    watchers: Register
    sleepers: Register


@cfunc
def attributes_of(heap: Heap, term: Any) -> Attributes | None:
    """Those of the unbound cell that a term comes to."""
    if type(term) is not Cell:
        return None
    word = follow(heap, put(heap, term))
    if tag(word) != REF or heap.words[payload(word)] == UNBOUND:
        return None
    return object_of(heap, heap.words[payload(word)])  # type: ignore[no-any-return]


@cfunc
def attributed(heap: Heap, cell: Cell) -> Attributes:
    """The attributes of an unbound cell, which are made if it has none."""
    attributes = attributes_of(heap, cell)
    if attributes is not None:
        return attributes
    word = unbound(heap, cell)
    made: Attributes = Attributes.__new__(Attributes)
    made.cell, made.restriction = handle_of(heap, word), new_register(heap)
    made.watchers, made.sleepers = new_register(heap), new_register(heap)
    overwrite(heap, payload(word), tagged(payload(put_object(heap, made)), UNBOUND))
    return made


@cfunc
def unbound(heap: Heap, cell: Cell) -> Word:
    word = follow(heap, put(heap, cell))
    if tag(word) != REF:
        raise ValueError("the cell is bound")
    return word


@cfunc
def add_to_chain(heap: Heap, chain: Register, constraint: Constraint) -> Flag:
    return assign(heap, chain, (constraint, skip_retired(chain.value)))


@cfunc
def skip_retired(chain: Any) -> Any:
    while chain is not None:
        constraint: Constraint = chain[0]
        if constraint.retired.value is None:
            break
        chain = chain[1]
    return chain


@cfunc
def waiting_in(chain: Any, since: Index) -> list[Any]:
    """The constraints of a chain that are not retired, nor stamped before `since`, oldest first."""
    found: list[Any] = []
    while chain is not None:
        constraint: Constraint = chain[0]
        if constraint.retired.stamp < since:
            break
        if constraint.retired.value is None:
            found.append(constraint)
        chain = chain[1]
    found.reverse()
    return found


@cfunc
def woken_by_cell(heap: Heap) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    attributes: Attributes
    for attributes in heap.woken:
        found[attributes.cell] = attributes
    return found


@cfunc
def roused(heap: Heap, attributes: Attributes, since: Index) -> list[Any]:
    """The constraints that a change to a cell has woken."""
    found = waiting_in(attributes.watchers.value, since)
    if tag(heap.words[payload(attributes.cell.word)]) != UNBOUND:
        if attributes.sleepers.value is not None:
            found = waiting_in(attributes.sleepers.value, since) + found
        if attributes.restriction.value is not None:
            found.insert(0, attributes.restriction.value)
    return found
