"""What Python code can do with a heap. Terms come in and go out as `terms` describes them."""

from typing import Any, final

from relational.kernel.atoms import Register
from relational.kernel.constraints import (
    Attributes,
    Constraint,
    add_to_chain,
    attributed,
    attributes_of,
    skip_retired,
    unbound,
    waiting_in,
    woken_by_cell,
)
from relational.kernel.copying import copy
from relational.kernel.heap import (
    Handle,
    Heap,
    attach,
    field,
    follow,
    link,
    new_record,
    new_variable,
    protect,
    protect_state,
    size_of,
)
from relational.kernel.native import Constant, Flag, Index, Public, Word, cclass, cfunc, inline
from relational.kernel.terms import Cell, Compound, copy_in, deref, get, handle_of, put
from relational.kernel.trail import (
    EARLIER,
    OVERWRITTEN,
    PLACE,
    assign,
    bind,
    new_register,
    overwrite,
    reroot,
    wake,
)
from relational.kernel.unification import checks, compare, same_atom, unify
from relational.kernel.values import read
from relational.kernel.words import (
    ARGUMENTS,
    FIXED,
    GLOBAL,
    GROUND,
    PAIR,
    REF,
    UNBOUND,
    is_older,
    payload,
    record,
    tag,
)

# The field of a state's record that points to its trail node.
_NODE: Constant = 1


@final
@cclass
class State(Handle):
    """A state that `Store.restore` can return to. The cells that existed then are older than it."""


@cclass
class Store(Heap):
    """The state of the branch that is running.

    `order(a, b)` is the standard order of two atoms that are not both integers or both strings.
    `string` is the class of Prolog's strings, which hold their `text`.
    """

    order: Public[Any]
    string: Public[Any]
    # The chain of every constraint so far.
    posted: Register
    # Constraints stamped before this are another search's, and do not wake.
    horizon: Register

    def __init__(self) -> None:
        Heap.__init__(self)
        self.order = self.string = None
        self.posted, self.horizon = Register(), Register(0)

    def fresh(self) -> Cell:
        return handle_of(self, new_variable(self))  # type: ignore[no-any-return]

    def fresh_global(self) -> Cell:
        """A cell that counts as older than any state, and that clauses do not rename."""
        return handle_of(self, new_variable(self) | GLOBAL)  # type: ignore[no-any-return]

    def register(self) -> Register:
        """A register for this branch, and those that come from it."""
        return new_register(self)

    def assign(self, register: Register, value: object) -> None:
        """Change a register in this branch alone."""
        assign(self, register, value)

    def bind(self, cell: Cell, value: object) -> None:
        """Give an unbound cell a value, with no occurs check."""
        variable, word = unbound(self, cell), follow(self, put(self, value))
        if word != variable:
            bind(self, variable, word)

    def unify(self, a: object, b: object) -> bool:
        """Make two terms equal. A failure may leave bindings, which backtracking undoes."""
        return unify(self, put(self, a), put(self, b))

    def unify_each(self, ours: list[Any], theirs: list[Any]) -> bool:
        """Unify the items of two lists of one length, in order."""
        position: Index
        for position in range(len(ours)):
            if not unify(self, put(self, ours[position]), put(self, theirs[position])):
                return False
        return True

    def trial(self, a: object, b: object) -> list[tuple[Cell, Any]] | None:
        """The bindings that unifying would make, or None if it would fail. Nothing changes."""
        x, y = put(self, a), put(self, b)
        node, woken = self.trail, self.woken
        protect_state(self)
        now, self.woken = record(self.top), []
        try:
            if not unify(self, x, y):
                return None
            return [(cell, get(self, put(self, cell))) for cell in _bound_since(self, node, now)]
        finally:
            reroot(self, node)
            self.woken, self.is_woken = woken, bool(woken)

    def checks(self) -> bool:
        """True if unification has the occurs check just now."""
        return checks(self)

    def same_atom(self, a: object, b: object) -> bool:
        return same_atom(self, a, b)

    def compare(self, a: object, b: object) -> int:
        """-1, 0 or 1, as `a` is before, the same as, or after `b` in the standard order."""
        return compare(self, put(self, a), put(self, b), self.order)

    def copy(self, term: object, since: State | None = None) -> Any:
        """A copy that outlives this state, with new cells in place of those newer than `since`."""
        if not isinstance(term, Handle):
            return term
        word = put(self, term) if since is not None else copy_in(self, term, {}, True)
        return get(
            self, copy(self, word, 0 if since is None else since.word, 0 if self.iso else FIXED)
        )

    def adopt(self, term: object) -> Any:
        """The term as it is on this heap, to which it is copied if it comes from outside."""
        return get(self, put(self, term))

    def read(self, term: object, reader: Any) -> Any:
        """A term as a Python value, made from the inside out.

        Small integers, floats, booleans and strings stay as they are, a list is a tuple unless it
        ends with LIST_NIL, and a term whose source is a tuple is that tuple. For the rest, the
        reader has `atomic(term)`, `structure(term, values)` and `sequence(values, end, source)`. A
        shared part is read twice at most.
        """
        handle: Handle | None = term if isinstance(term, Handle) else None
        if handle is not None and handle.heap is not None:
            return read(handle.heap, handle.word, reader, False)
        return read(self, put(self, term), reader, False)

    def set_argument(self, term: Compound, position: Index, value: object, is_undone: Flag) -> bool:
        """Overwrite an argument, counted from 0. False if there is no such argument."""
        return set_argument(self, put(self, term), position, put(self, value), is_undone)

    def mark(self) -> State:
        """The present state, to which `restore` can return from any other."""
        return mark_state(self)

    def restore(self, state: State) -> None:
        reroot(self, _node_of(self, state))

    def changes(self, state: State) -> list[Cell]:
        """The cells that are older than `state`, an ancestor of this one, and were bound since."""
        return _bound_since(self, _node_of(self, state), state.word)

    def plain_values(self, cells: list[Any]) -> list[Any] | None:
        """What some cells come to, if those are all strings and cells, and no constraint waits."""
        values = cells[:]
        position: Index
        for position in range(len(cells)):
            value = values[position] = deref(cells[position])
            if type(value) is not str and type(value) is not Cell:
                return None
        return None if is_constrained(self) else values

    def watch(self, constraint: Constraint, on: Any, sleeps: Flag = False) -> None:
        """Have a new constraint wake when any of these cells is bound or restricted further.

        One that `sleeps` wakes only when one is bound.
        """
        _watch(self, constraint, on, sleeps)

    def set_restriction(self, cell: Cell, constraint: Constraint, wakes: Flag = True) -> None:
        """Replace a cell's restriction with a new one, which wakes only when the cell is bound."""
        attributes = attributed(self, cell)
        old: Constraint | None = attributes.restriction.value
        if old is not None:
            assign(self, old.retired, True)
        _watch(self, constraint, (), False)
        assign(self, attributes.restriction, constraint)
        if wakes and attributes.watchers.value is not None:
            wake(self, attributes)

    def restriction(self, term: object) -> Any:
        """That of the unbound cell that a term comes to, or None."""
        attributes = attributes_of(self, term)
        return None if attributes is None else attributes.restriction.value

    def watchers(self, term: object) -> list[Any]:
        attributes = attributes_of(self, term)
        if attributes is None:
            return []
        return waiting_in(attributes.sleepers.value, 0) + waiting_in(attributes.watchers.value, 0)

    def retire(self, constraint: Constraint) -> None:
        assign(self, _retired(constraint), True)

    def is_retired(self, constraint: Constraint) -> bool:
        return _retired(constraint).value is not None

    def constraints(self) -> list[Any]:
        """Those that are waiting, oldest first."""
        return waiting_in(self.posted.value, 0)

    def has_constraints(self) -> bool:
        return is_constrained(self)

    def isolate(self) -> None:
        """From here on, keep this branch clear of the constraints that it has so far."""
        assign(self, self.horizon, self.clock)
        assign(self, self.posted, None)


@inline
def is_constrained(store: Store) -> Flag:
    return store.posted.value is not None and skip_retired(store.posted.value) is not None


@cfunc
def mark_state(heap: Heap) -> State:
    address = new_record(heap, _NODE + 1)
    link(heap, address, _NODE, heap.trail)
    protect_state(heap)
    return attach(heap, State.__new__(State), record(address))  # type: ignore[no-any-return]


@cfunc
def address_in(heap: Heap, handle: Handle) -> Index:
    if handle.heap is not heap:
        raise ValueError("a state or a choice belongs to the query that made it")
    return payload(handle.word)


@cfunc
def _node_of(heap: Heap, state: State) -> Index:
    return field(heap, address_in(heap, state), _NODE)


@cfunc
def _bound_since(heap: Heap, earlier: Index, time: Word) -> list[Any]:
    changed: list[Any] = []
    node = heap.trail
    while node > earlier:
        place = heap.words[node + PLACE]
        if tag(place) == REF and not place & OVERWRITTEN and is_older(place, time):
            changed.append(handle_of(heap, place))
        node = field(heap, node, EARLIER)
    changed.reverse()
    return changed


@cfunc
def set_argument(heap: Heap, term: Word, position: Index, value: Word, is_undone: Flag) -> Flag:
    first: Index = 0 if tag(term) == PAIR else ARGUMENTS
    if not 0 <= position < size_of(heap, term) - first:
        return False
    old = follow(heap, heap.words[payload(term) + first + position])
    if is_undone and tag(old) == REF and heap.words[payload(old)] == UNBOUND:
        return unify(heap, old, value)  # As in SWI-Prolog, a plain variable is bound.
    value = follow(heap, value)
    if not value & GROUND:
        heap.ground = 0
    if is_undone:
        return overwrite(heap, payload(term) + first + position, value)
    heap.words[payload(term) + first + position] = value
    return protect(heap)


@cfunc
def _watch(store: Store, constraint: Constraint, on: Any, sleeps: Flag) -> Flag:
    constraint.iso, constraint.retired = store.iso, new_register(store)
    add_to_chain(store, store.posted, constraint)
    # A cell that has just been bound has still to wake its constraints, and is to wake this too.
    just_bound: dict[Any, Any] | None = None
    attributes: Attributes | None
    for cell in on:
        attributes, value = None, deref(cell)
        if value is not cell:
            just_bound = just_bound or woken_by_cell(store)
            attributes = just_bound.get(cell)
        if attributes is None and type(value) is Cell:
            attributes = attributed(store, value)
        if attributes is not None:
            add_to_chain(store, attributes.sleepers if sleeps else attributes.watchers, constraint)
    return True


@cfunc
def _retired(constraint: Constraint) -> Register:
    if constraint.retired is None:
        raise ValueError("the constraint is not being watched")
    return constraint.retired
