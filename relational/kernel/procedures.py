"""Procedures, and how a call finds the clauses that may fit it."""

from collections.abc import Iterator
from threading import RLock
from typing import Any, final

from relational.kernel.code import NEVER, Clause, may_match
from relational.kernel.compiler import compile_fact
from relational.kernel.heap import Heap, Stack, follow, push
from relational.kernel.index import (
    MAX_PARTS,
    Chain,
    HashIndex,
    Link,
    add_link,
    add_to_index,
    chain_of,
    clauses_in,
    describe,
    is_closed,
    is_for,
    new_index,
)
from relational.kernel.native import (
    Buffer,
    Constant,
    Flag,
    Index,
    Public,
    Word,
    Words,
    cclass,
    cfunc,
    resize,
)
from relational.kernel.patterns import is_variable
from relational.kernel.switch import FEW_CLAUSES, Switch, new_switch
from relational.kernel.terms import put

# Each index holds every clause. Past this many, a new signature is cut down to one key.
_MAX_INDEXES: Constant = 64

_CHANGING = RLock()


@final
@cclass
class Procedure(Buffer):
    """The clauses of a relation. They may change while it runs, from any thread.

    One that `suspends` may go on for ever, so each call of it uses fuel and may be made to wait
    its turn. One with no name is a disjunction or the like, and its calls are not counted.

    It has two words for each argument: how many clauses have a variable for it, and within it.
    """

    name: Public[Any]
    suspends: Public[Flag]
    arity: Public[Index]
    count: Public[Index]
    generation: Public[Index]
    # A dict of what has been worked out from its clauses, which is cleared when they change.
    derived: Public[Any]
    is_named: Flag
    erased: Index
    chain: Chain
    indexes: list[Any]
    # Made when it is called, if it has few clauses, and dropped when they change.
    switch: Switch | None

    def __init__(self, name: str, arity: Index, suspends: Flag = False) -> None:
        self.name, self.is_named, self.arity, self.suspends = name, bool(name), arity, suspends
        self.count = self.generation = self.erased = 0
        self.derived = None
        self.chain, self.indexes, self.switch = chain_of([]), [], None
        resize(self, 2 * arity + 1)
        for position in range(self.capacity):
            self.words[position] = 0

    def add(self, clause: Clause, at_end: Flag = True) -> None:
        with _CHANGING:
            _add_clause(self, clause, at_end)

    def add_facts(self, rows: dict[Any, Any]) -> None:
        """Add a clause for each row of terms, with its key as its source."""
        with _CHANGING:
            for key, row in rows.items():
                clause = compile_fact(row, False)
                clause.source = key
                _add_clause(self, clause, True)

    def erase(self, clause: Clause) -> bool:
        """Remove a clause, or say that it is gone already."""
        with _CHANGING:
            if clause.died != NEVER:
                return False
            clause.died = self.generation + 1
            self.generation += 1
            _tally(self, clause, -1)
            self.erased += 1
            if self.erased > self.count + FEW_CLAUSES:
                self.chain, self.indexes, self.erased = chain_of(self.clauses()), [], 0
        return True

    def clauses(self) -> list[Clause]:
        return clauses_in(self.chain)

    def candidates(self, heap: Heap, args: list[Any]) -> Iterator[Clause]:
        """The clauses whose heads may unify with these arguments, as of the first `next`."""
        if len(args) != self.arity:
            raise TypeError(f"{self.name} has {self.arity} arguments, not {len(args)}")
        generation, words = self.generation, words_of(heap, args)
        each = first_link(bucket_for(heap, self, words.words))
        while each is not None:
            clause = each.clause
            if clause.born <= generation < clause.died:
                words = words_of(heap, args)  # They may have moved since the last.
                if may_match(heap, clause, words.words):
                    yield clause
            each = each.next


@cfunc
def words_of(heap: Heap, terms: list[Any]) -> Stack:
    words = Stack()
    for term in terms:
        push(words, put(heap, term))
    return words


@cfunc
def _add_clause(procedure: Procedure, clause: Clause, at_end: Flag) -> Flag:
    _tally(procedure, clause, 1)
    clause.born = procedure.generation + 1
    add_link(procedure.chain, clause, at_end)
    for index in procedure.indexes:
        add_to_index(index, clause, at_end)
    procedure.generation += 1
    return True


@cfunc
def _tally(procedure: Procedure, clause: Clause, change: Index) -> Flag:
    if clause.arity != procedure.arity:
        raise TypeError(f"{procedure.name} has {procedure.arity} arguments, not {clause.arity}")
    procedure.count += change
    procedure.switch = None
    if procedure.derived is not None:
        procedure.derived.clear()
        procedure.derived = None
    for position in range(clause.arity):
        pattern = clause.words[position]
        procedure.words[2 * position] += change if is_variable(pattern) else 0
        procedure.words[2 * position + 1] += 0 if is_closed(clause.words, pattern) else change
    return True


@cfunc
def switch_of(heap: Heap, procedure: Procedure) -> Switch | None:
    if procedure.count <= FEW_CLAUSES:
        with _CHANGING:
            if procedure.count <= FEW_CLAUSES:
                procedure.switch = new_switch(heap, clauses_in(procedure.chain), procedure.arity)
            return procedure.switch
    return None


@cfunc
def first_link(bucket: Any) -> Link | None:
    chain: Chain = chain_of([bucket]) if type(bucket) is Clause else bucket
    first = chain.first
    # Erased clauses are dropped from the front, so that a queue of facts stays cheap.
    while first is not None and first.clause.died != NEVER and first.next is not None:
        chain.first = first = first.next
    return first


@cfunc
def bucket_for(heap: Heap, procedure: Procedure, args: Words) -> Any:
    """A chain that has every clause that may fit some arguments, or the one clause."""
    if procedure.count <= FEW_CLAUSES:
        return procedure.chain
    signature, start, half = heap.stack, heap.stack.height, procedure.count // 2
    index: HashIndex
    for is_cut_down in range(2):
        key: Word = 0
        has_key: Flag = False
        for position in range(procedure.arity):
            height = signature.height
            if procedure.words[2 * position] > half or (is_cut_down and has_key):
                push(signature, 0)
                continue
            is_deep: Flag = not is_cut_down and procedure.words[2 * position + 1] <= half
            term = follow(heap, args[position])
            key = describe(heap, term, is_deep, key, start + position + 2 * MAX_PARTS)
            has_key = has_key or signature.words[height] != 0
        if not has_key:
            signature.height = start
            return procedure.chain
        for index in procedure.indexes:
            if is_for(index, signature, start):
                break
        else:
            if len(procedure.indexes) >= _MAX_INDEXES and not is_cut_down:
                signature.height = start
                continue
            index = _add_index(procedure, signature, start)
        break
    signature.height = start
    return index.buckets.get(key, index.loose)


@cfunc
def _add_index(procedure: Procedure, signature: Stack, start: Index) -> HashIndex:
    index = new_index(signature, start, procedure.count)
    with _CHANGING:
        for clause in procedure.clauses():
            add_to_index(index, clause, True)
        # Stored only when whole, so that Ctrl-C cannot leave half an index.
        procedure.indexes.append(index)
    return index
