"""Bindings, unification, and the constraints that wait on them.

Changes are recorded on a *trail tree*, so a state is a pointer to one node. To go to another state,
undo up to the common ancestor and redo down from it (Baker's rerooting). Backtracking,
interleaving, tabling and negation all work so, and none of them copies anything.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar, Final

from relational.kernel.terms import (
    REGISTER,
    Attributes,
    Cell,
    Compound,
    Nil,
    Opaque,
    Pair,
    Provisional,
    Struct,
    Trail,
    Visit,
    deref,
    is_known_ground,
    register,
    substitute,
)

# Global cells are stamped upwards from here, and so stay negative.
_FIRST_GLOBAL: Final = -(2**40)
# A unification this long may be going round a cycle, or over shared terms again and again. It then
# starts to remember what it has met. Two terms a million deep stay below it.
_LONG_UNIFICATION: Final = 2**21


class Constraint:
    """Something that could not be decided yet. It waits on cells until it is retired.

    Its `args` are terms, and `post(store, *args)` states it again, so that a copy can be made of it
    by copying those. A subclass need only define `post`. To do less work on waking than stating it
    again, it defines `propagate` too. Both return a truth value, or an instruction to run next.
    """

    __slots__ = ("args", "iso", "retired", "stamp")
    post: Callable[..., Any]
    # A costly constraint runs only when no other is woken.
    is_costly: ClassVar[bool] = False

    def __init__(self, args: list[Any]) -> None:
        self.args = args

    def _begin(self, iso: bool, stamp: int) -> None:
        self.iso, self.stamp, self.retired = iso, stamp, register(stamp)

    def propagate(self, store: Any) -> Any:
        """Called when a cell that it waits on has been bound, or restricted further."""
        return self.restart(store)

    def restart(self, store: Any) -> Any:
        """Called in place of `propagate` when such a cell has been bound to another cell."""
        store.retire(self)
        return self.post(store, *self.args)


class Store:
    """The state of the branch that is running.

    A cell stamped at or after `boundary` is newer than any state that can be returned to, so its
    changes need no trail. `floor` is as low as the boundary may go, given the marks handed out.

    With `iso` set, unification is Prolog's: 1 is not 1.0, and it has no occurs check unless
    `always_checks` is set too.
    """

    def __init__(self) -> None:
        self.clock = 0
        self.boundary = 0
        self.floor = 0
        self.iso = False
        self.always_checks = False
        self.trail = Trail(Cell(-1), None, None, 0)
        self.woken: list[Cell] = []
        self._globals = _FIRST_GLOBAL
        # Its foot is never popped. A list that is emptied gives back its memory, which is slow.
        self._stack: list[object] = [None] * 64
        # Every constraint so far, newest first, as a chain of pairs.
        self._posted = register()
        # Constraints stamped before this are another search's, and do not wake.
        self._horizon = register()

    def fresh(self) -> Cell:
        stamp = self.clock
        self.clock = stamp + 1
        return Cell(stamp)

    def fresh_global(self) -> Cell:
        self._globals += 1
        return Cell(self._globals)

    def copy(self, term: object, since: int = _FIRST_GLOBAL) -> object:
        """A copy that outlives this state, with new cells for those stamped `since` or later."""
        renamed: dict[Cell, Cell] = {}

        def rename(cell: Cell) -> object:
            if cell.stamp >= since and cell not in renamed:
                renamed[cell] = self.fresh()
            return renamed.get(cell, cell)

        return substitute(term, rename)

    def assign(self, cell: Cell, value: object) -> None:
        """Change a cell in this branch alone."""
        if cell.stamp < self.boundary:
            top = self.trail
            self.trail = Trail(cell, cell.value, top, top.depth + 1)
        cell.value = value

    def bind(self, cell: Cell, value: object) -> None:
        self.assign(cell, value)
        if cell.attributes is not None:
            self.woken.append(cell)

    def mark(self) -> Trail:
        """The present state, to which `restore` can return from any other."""
        self.floor = self.boundary = self.clock
        return self.trail

    def restore(self, state: Trail) -> int:
        """Go to a state, and say how many changes that took."""
        missing: list[Trail] | None = None
        shared = state
        while not shared.is_applied:
            if missing is None:
                missing = []
            missing.append(shared)
            assert shared.parent is not None
            shared = shared.parent
        node = self.trail
        distance = node.depth + state.depth - 2 * shared.depth
        while node is not shared:
            _flip(node)
            assert node.parent is not None
            node = node.parent
        while missing:
            _flip(missing.pop())
        self.trail = state
        if self.woken:
            self.woken.clear()
        return distance

    def lower_boundary(self, stamp: int) -> None:
        """Forget the latest changes, if no state is left that would need them undone."""
        self.boundary = boundary = max(stamp, self.floor)
        top = self.trail
        while top.cell.stamp >= boundary:
            top.switch()
            assert top.parent is not None
            self.trail = top = top.parent

    def changes(self, state: Trail) -> list[Cell]:
        """The variables bound since `state`, an ancestor of this one: at least those older."""
        changed = []
        node = self.trail
        while node is not state:
            if node.cell.attributes is not REGISTER:
                changed.append(node.cell)
            assert node.parent is not None
            node = node.parent
        changed.reverse()
        return changed

    def checks(self) -> bool:
        """True if unification has the occurs check just now."""
        return not self.iso or self.always_checks

    def occurs(self, cell: Cell, term: Compound) -> bool:
        """True if the cell is in the term. One that proves ground is not walked again."""
        if is_known_ground(term):
            return False
        visit, is_ground = Visit(None), True
        stack = self._stack
        base = len(stack)
        part: object = term
        while True:
            part = deref(part)
            if isinstance(part, Cell):
                if part is cell:
                    del stack[base:]
                    return True
                is_ground = False
            elif (
                isinstance(part, (Pair, Struct))
                and part.visit is not visit
                and not is_known_ground(part)
            ):
                part.visit = visit
                if isinstance(part, Pair):
                    head = deref(part.head)
                    if isinstance(head, (Cell, Pair, Struct)):
                        stack.append(head)
                    part = part.tail
                    continue
                if isinstance(part, Struct):
                    stack.extend(part.args)
            if len(stack) == base:
                break
            part = stack.pop()
        if is_ground:
            visit.ground_in = self.trail.lit_lamp()
        return False

    def same_atom(self, a: object, b: object) -> bool:
        if isinstance(a, str) and isinstance(b, str):
            return a == b
        if isinstance(a, Nil) or isinstance(b, Nil):
            return a is b or (self.iso and type(a) is type(b))
        if isinstance(a, Provisional):
            return self._meets(a, b)
        if isinstance(b, Provisional):
            return self._meets(b, a)
        return a is b or ((not self.iso or type(a) is type(b)) and _equal(a, b))

    def _meets(self, result: Provisional, atom: object) -> bool:
        if not result.equals(result.value, atom):
            return False
        if result.met.value is None and not isinstance(atom, Provisional):
            self.assign(result.met, atom)
        return True

    def unify(self, a: object, b: object) -> bool:
        """Make two terms equal. A failure may leave bindings, which backtracking undoes."""
        stack = self._stack
        base = len(stack)
        length = 0
        met: set[tuple[object, object]] | None = None
        while True:
            a, b = deref(a), deref(b)
            if a is b or not (isinstance(a, (Pair, Struct)) and isinstance(b, (Pair, Struct))):
                if not self._unify_leaf(a, b):
                    break
            elif met is None or (a, b) not in met:
                length += 1
                if length > _LONG_UNIFICATION:
                    met = met or set()
                    met.add((a, b))
                if isinstance(a, Pair) and isinstance(b, Pair):
                    x, y, a, b = deref(a.head), deref(b.head), a.tail, b.tail
                    if isinstance(x, (Pair, Struct)) and isinstance(y, (Pair, Struct)):
                        stack.append(a)
                        stack.append(b)
                        a, b = x, y
                    elif not self._unify_leaf(x, y):
                        break
                    continue
                if not self._decompose(a, b):
                    break
            if len(stack) == base:
                return True
            b = stack.pop()
            a = stack.pop()
        while len(stack) > base:
            stack.pop()
        return False

    def _unify_leaf(self, a: object, b: object) -> bool:
        if a is b:
            return True
        if isinstance(a, Cell):
            return self._bind_checked(a, b)
        if isinstance(b, Cell):
            return self._bind_checked(b, a)
        if isinstance(a, (Pair, Struct)) or isinstance(b, (Pair, Struct)):
            return self._decompose(a, b)
        return self.same_atom(a, b)

    def _bind_checked(self, cell: Cell, value: object) -> bool:
        if isinstance(value, Cell):
            # Bind the one that wakes nothing, or else the younger, which keeps chains short.
            is_plain = value.attributes is None
            if value.stamp > cell.stamp if is_plain == (cell.attributes is None) else is_plain:
                self.bind(value, cell)
                return True
        elif isinstance(value, (Pair, Struct)) and self.checks() and self.occurs(cell, value):
            return False
        self.bind(cell, value)
        return True

    def _decompose(self, a: object, b: object) -> bool:
        """Stack the parts that must unify for two structures to. False if they clash."""
        stack = self._stack
        name = a.name if isinstance(a, Struct) else None
        other = b.name if isinstance(b, Struct) else None
        opaque = name if isinstance(name, Opaque) else other
        if isinstance(opaque, Opaque):
            pairs = opaque.match(self, a, b)
            for pair in pairs or []:
                stack.extend(pair)
            return pairs is not None
        if not (isinstance(a, Struct) and isinstance(b, Struct) and same_name(name, other)):
            return False
        position = len(a.args)
        if position != len(b.args):
            return False
        while position:
            position -= 1
            x, y = deref(a.args[position]), deref(b.args[position])
            if isinstance(x, str) and isinstance(y, str):
                if x != y:
                    return False
            elif x is not y:
                stack.append(x)
                stack.append(y)
        return True

    def trial(self, a: object, b: object) -> list[tuple[Cell, object]] | None:
        """The bindings that unifying would make, or None if it would fail. Nothing changes."""
        state, boundary, woken = self.trail, self.boundary, self.woken
        self.boundary, self.woken = self.clock, []
        try:
            if not self.unify(a, b):
                return None
            return [(cell, cell.value) for cell in self.changes(state)]
        finally:
            self.restore(state)
            self.boundary, self.woken = boundary, woken

    def watch(self, constraint: Constraint, on: list[Cell], sleeps: bool = False) -> None:
        """Have a new constraint wake when any of these cells is bound or restricted further.

        One that `sleeps` wakes only when one is bound.
        """
        self.clock += 1
        constraint._begin(self.iso, self.clock - 1)
        self.assign(self._posted, Pair(constraint, _skip_retired(self._posted.value)))
        for cell in on:
            attributes = _attributes(cell)
            watchers = attributes.sleepers if sleeps else attributes.watchers
            self.assign(watchers, Pair(constraint, _skip_retired(watchers.value)))

    def set_restriction(self, cell: Cell, constraint: Constraint, wakes: bool = True) -> None:
        """Replace a cell's restriction with a new one, which wakes only when the cell is bound."""
        attributes = _attributes(cell)
        old = attributes.restriction.value
        if isinstance(old, Constraint):
            self.retire(old)
        self.watch(constraint, [])
        self.assign(attributes.restriction, constraint)
        if wakes and attributes.watchers.value is not None:
            self.woken.append(cell)

    def restriction(self, term: object) -> Constraint | None:
        """That of the unbound cell that a term comes to, if it has one."""
        cell = deref(term)
        attributes = cell.attributes if isinstance(cell, Cell) else None
        held = None if attributes is None else attributes.restriction.value
        return held if isinstance(held, Constraint) else None

    def watchers(self, cell: Cell) -> list[Constraint]:
        attributes = cell.attributes
        if attributes is None:
            return []
        return _waiting(attributes.sleepers.value, 0) + _waiting(attributes.watchers.value, 0)

    def retire(self, constraint: Constraint) -> None:
        self.assign(constraint.retired, True)

    def is_retired(self, constraint: Constraint) -> bool:
        return constraint.retired.value is not None

    def constraints(self) -> list[Constraint]:
        """Those that are waiting, oldest first."""
        return _waiting(self._posted.value, 0)

    def has_constraints(self) -> bool:
        return _skip_retired(self._posted.value) is not None

    def isolate(self) -> None:
        """From here on, keep this branch clear of the constraints that it has so far."""
        self.assign(self._horizon, self.clock)
        self.assign(self._posted, None)

    def rouse(self, cell: Cell) -> list[Constraint]:
        """The constraints that a change to `cell` has woken."""
        attributes, horizon = _attributes(cell), self._horizon.value
        since = horizon if isinstance(horizon, int) else 0
        roused = _waiting(attributes.watchers.value, since)
        restriction = attributes.restriction.value
        if cell.value is not None:
            if attributes.sleepers.value is not None:
                roused = _waiting(attributes.sleepers.value, since) + roused
            if isinstance(restriction, Constraint) and restriction.retired.value is None:
                roused.insert(0, restriction)
        return roused


def same_name(a: object, b: object) -> bool:
    return a is b or (a == b if isinstance(a, str) and isinstance(b, str) else _equal(a, b))


def _equal(a: object, b: object) -> bool:
    """A missing value, such as pandas' NA, answers `==` with itself. It equals nothing else."""
    if type(a) is int and type(b) is int:
        return a == b
    result: object = operator.eq(a, b)
    return result is True or (result is not a and result is not b and bool(result))


def _flip(node: Trail) -> None:
    cell = node.cell
    cell.value, node.other = node.other, cell.value
    node.switch()


def _attributes(cell: Cell) -> Attributes:
    if cell.attributes is None:
        cell.attributes = made = Attributes(cell.stamp)
        made.restriction.attributes = made.watchers.attributes = REGISTER
        made.sleepers.attributes = REGISTER
    return cell.attributes


def _skip_retired(chain: object) -> object:
    while isinstance(chain, Pair):
        constraint = chain.head
        if isinstance(constraint, Constraint) and constraint.retired.value is None:
            break
        chain = chain.tail
    return chain


def _waiting(chain: object, since: int) -> list[Constraint]:
    found: list[Constraint] = []
    while isinstance(chain, Pair):
        constraint = chain.head
        assert isinstance(constraint, Constraint)
        if constraint.stamp < since:
            break
        if constraint.retired.value is None:
            found.append(constraint)
        chain = chain.tail
    found.reverse()
    return found
