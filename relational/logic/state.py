"""The state of one branch of a search: bindings, and the constraints that wait on them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from itertools import count, islice
from typing import TYPE_CHECKING, Any, TypeAlias

from relational.logic.substitution import Substitution
from relational.logic.terms import Term, Token

if TYPE_CHECKING:
    from relational.logic.goal import Constraint

Mark: TypeAlias = tuple[int, int, int]

_tickets = count()


class State(Substitution):
    """A substitution with a constraint store. The store changes only through `put`.

    - `attributes`: what is known of an unbound variable alone, such as its domain.
    - `pending`: the other constraints, by ticket. A ticket is void once its constraint wakes.
    - `watchers`: for each variable, a linked list of the tickets that wait on it.
    - `notes`: what must be undone with the rest but is no constraint.
    - `woken`: the constraints to run before any other goal.
    """

    __slots__ = ("attributes", "notes", "outer", "pending", "trail", "watchers", "woken")

    def __init__(self, outer: State | None = None) -> None:
        """Given `outer`, work on its bindings in place but keep clear of its constraints."""
        super().__init__()
        if outer:
            self.bindings, self.seen = outer.bindings, outer.seen
        self.outer = outer
        self.attributes: dict[Token, Constraint] = {}
        self.pending: dict[int, Constraint] = {}
        self.watchers: dict[Token, Any] = {}
        self.notes: dict[str, Any] = {}
        self.trail: list[tuple[str, Any, Any, Any]] = []
        self.woken: deque[Constraint] = deque()

    def unify(self, u: Term, v: Term) -> bool:
        """Unify two terms, and wake the constraints on the variables that this binds."""
        if not (self.watchers or self.attributes):
            return self.match(u, v)
        before = len(self.bindings)
        if not self.match(u, v):
            return False
        for token, _ in self.since(before):
            if token in self.attributes:
                self.woken.appendleft(self.attributes[token])
                self.put("attributes", token, None)
            self.wake(token)
        return True

    def suspend(self, constraint: Constraint, tokens: Iterable[Token]) -> bool:
        """Run `constraint` again when any of these variables is bound or narrowed."""
        ticket = next(_tickets)
        self.put("pending", ticket, constraint)
        for token in tokens:
            self.put("watchers", token, (ticket, self.watchers.get(token)))
        return True

    def wake(self, token: Token) -> None:
        waiting = self.watchers.get(token)
        if waiting:
            self.put("watchers", token, None)
        while waiting:
            ticket, waiting = waiting
            if ticket in self.pending:
                self.woken.append(self.pending[ticket])
                self.put("pending", ticket, None)

    def withdraw(self, constraint: Constraint) -> None:
        ticket = next(ticket for ticket, other in self.pending.items() if other is constraint)
        self.put("pending", ticket, None)

    def constraints(self) -> list[Constraint]:
        return [*self.attributes.values(), *self.pending.values()]

    def put(self, store: str, key: Any, value: Any) -> None:
        """Set an entry of the named store, or with None remove it."""
        entries = getattr(self, store)
        self.trail.append((store, key, entries.pop(key, None), value))
        if value is not None:
            entries[key] = value

    def mark(self) -> Mark:
        return len(self.bindings), len(self.seen), len(self.trail)

    def undo(self, mark: Mark) -> None:
        bindings, seen, trail = self.bindings, self.seen, self.trail
        bound, scanned, changes = mark
        while len(bindings) > bound:
            bindings.popitem()
        while len(seen) > scanned:
            seen.popitem()
        while len(trail) > changes:
            store, key, old, _ = trail.pop()
            if old is None:
                getattr(self, store).pop(key, None)
            else:
                getattr(self, store)[key] = old
        self.woken.clear()

    def copy(self, mark: Mark) -> State:
        """This state as it was at `mark`, in time that does not depend on what came after."""
        twin = State()
        twin.bindings = dict(islice(self.bindings.items(), mark[0]))
        twin.seen = dict(islice(self.seen.items(), mark[1]))
        for store, key, _, value in islice(self.trail, mark[2]):
            twin.put(store, key, value)
        return twin
