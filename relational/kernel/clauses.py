"""Clauses and procedures, and how a call finds the clauses that may fit it."""

from __future__ import annotations

from collections.abc import Iterator
from threading import Lock
from typing import Any, Final, cast, final

from relational.kernel import index
from relational.kernel.arithmetic import Guard
from relational.kernel.index import Chain, Index, Link
from relational.kernel.instructions import Instruction
from relational.kernel.patterns import Slots, clashes

_NEVER: Final = 2**60
# Up to this many clauses, looking at each is as quick as hashing.
_FEW_CLAUSES: Final = 8
# Each index holds every clause. Past this many, a new signature is cut down to one key.
_MAX_INDEXES: Final = 64


@final
class Clause:
    """A pattern for each argument (None for any), and a body. The first slots hold the arguments.

    `shape` and `guards` are what can be seen at a glance of whether it fits a call. It is visible
    to calls from the generation `born` until `died` (the logical update view). `barrier` is the
    slot for what its cuts cut back to, or -1. `source` is kept for whoever made it.
    """

    __slots__ = (
        *("barrier", "body", "born", "died", "guards"),
        *("head", "iso", "shape", "size", "source"),
    )

    def __init__(self, head: list[object], body: Instruction | None, size: int, iso: bool) -> None:
        self.head = head
        self.shape = head
        self.body = body
        self.size = size
        self.iso = iso
        self.guards: list[Guard] | None = None
        self.barrier = -1
        self.born = 0
        self.died = _NEVER
        self.source: Any = None

    def may_fit(self, args: Slots) -> bool:
        for position, pattern in enumerate(self.shape):
            if pattern is not None and clashes(pattern, args[position]):
                return False
        guards = self.guards
        return guards is None or not any(guard.is_false(args) for guard in guards)


def candidate(link: Link | None, args: Slots, generation: int) -> Link | None:
    while link is not None:
        clause = cast(Clause, link.item)
        if clause.born <= generation < clause.died and clause.may_fit(args):
            break
        link = link.next
    return link


_CHANGING: Final = Lock()


@final
class Procedure:
    """The clauses of a relation. They may change while it runs, from any thread.

    One that `suspends` may go on for ever, so each call of it uses fuel and may be made to wait
    its turn. One with no name is a disjunction or the like, and its calls are not counted.
    """

    def __init__(self, name: str, arity: int, suspends: bool = False) -> None:
        self.name = name
        self.is_named = bool(name)
        self.arity = arity
        # As many slots as any of its clauses needs.
        self.blank: Slots = [None] * arity
        self.suspends = suspends
        self.generation = 0
        self.count = 0
        self._erased = 0
        self._clauses = Chain()
        self._indexes: dict[object, Index] = {}
        # For each argument, how many clauses have a variable for it, and how many within it.
        self._bare = [0] * arity
        self._open = [0] * arity

    def add(self, clause: Clause, at_end: bool = True) -> None:
        with _CHANGING:
            clause.born = self.generation + 1
            if clause.size > len(self.blank):
                self.blank = [None] * clause.size
            self._tally(clause, 1)
            self._clauses.add(clause, at_end)
            for each in self._indexes.values():
                each.add(clause, clause.shape, at_end)
            self.generation += 1

    def erase(self, clause: Clause) -> bool:
        """Remove a clause, or say that it is gone already."""
        with _CHANGING:
            if clause.died != _NEVER:
                return False
            clause.died = self.generation + 1
            self.generation += 1
            self._tally(clause, -1)
            self._erased += 1
            if self._erased > self.count + _FEW_CLAUSES:
                living = Chain()
                for other in self.clauses():
                    living.add(other, True)
                self._clauses, self._indexes, self._erased = living, {}, 0
        return True

    def _tally(self, clause: Clause, change: int) -> None:
        self.count += change
        for position, pattern in enumerate(clause.shape):
            if index.top_key(pattern) is None:
                self._bare[position] += change
                self._open[position] += change
            elif not index.is_closed(pattern):
                self._open[position] += change

    def clauses(self) -> list[Clause]:
        return [it for it in cast(list[Clause], self._clauses.items()) if it.died == _NEVER]

    def candidates(self, args: list[Any]) -> Iterator[Clause]:
        """The clauses whose heads may unify with these arguments, as of the first `next`."""
        generation, link = self.generation, self.first(args)
        while link is not None:
            clause = cast(Clause, link.item)
            if clause.born <= generation < clause.died:
                yield clause
            link = link.next

    def first(self, args: Slots) -> Link | None:
        """The start of a chain that has every clause that may fit."""
        chain = self._clauses if self.count <= _FEW_CLAUSES else self._bucket(args)
        link = chain.first
        # Erased clauses are dropped from the front, so that a queue of facts stays cheap.
        while self._erased and link is not None and cast(Clause, link.item).died != _NEVER:
            if link.next is None:
                break
            chain.first = link = link.next
        return link

    def _bucket(self, args: Slots) -> Chain:
        paths: list[object] = []
        keys: list[object] = []
        half = self.count // 2
        for position in range(index.indexable(self.arity)):
            if self._bare[position] <= half:
                deep = self._open[position] <= half
                index.collect(args[position], position + 1, deep, paths, keys)
        if not keys:
            return self._clauses
        found = self._indexes.get(index.joined(paths))
        if found is None:
            if len(self._indexes) >= _MAX_INDEXES:
                paths, keys = paths[:1], keys[:1]
            found = self._indexes.get(index.joined(paths)) or self._new_index(paths)
        bucket = found.buckets.get(index.joined(keys))
        return found.loose if bucket is None else bucket

    def _new_index(self, paths: list[object]) -> Index:
        with _CHANGING:
            made = Index(cast(list[int], paths))
            for clause in self.clauses():
                made.add(clause, clause.shape, True)
            # Stored only when whole, so that Ctrl-C cannot leave half an index.
            self._indexes[index.joined(paths)] = made
        return made


@final
class Call(Instruction):
    __slots__ = ("procedure",)

    def __init__(self, procedure: Procedure, args: list[Any]) -> None:
        super().__init__(args)
        self.procedure = procedure
