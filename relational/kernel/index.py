"""Hashing on whichever parts of its arguments a call has bound, as SWI-Prolog's JIT indexes do.

A call's *signature* says which parts those are. It has a number for each part that is looked at, in
prefix order: 0 if that gives no key, and otherwise one more than the count of its own parts that
are looked at next. Each signature gets an index when it is first met.
"""

from __future__ import annotations

from typing import Any, final

from relational.kernel.atoms import EXACT_IN_FLOAT, Opaque, index_key
from relational.kernel.code import NEVER, Clause
from relational.kernel.heap import Heap, Stack, part, push, size_of
from relational.kernel.native import (
    Buffer,
    Constant,
    Flag,
    Index,
    Word,
    Words,
    WordTable,
    cclass,
    cfunc,
    inline,
    pinned,
    primitive,
    resize,
    trashcan,
)
from relational.kernel.patterns import is_variable, pattern_size
from relational.kernel.words import (
    ARGUMENTS,
    INT,
    NAME,
    PAIR,
    STRUCT,
    SYMBOL,
    is_compound,
    payload,
    tag,
)

# How many parts of a call are looked at. It covers the state of a sliding puzzle.
MAX_PARTS: Constant = 48
_KEY_MASK: Constant = 0xFFF_FFFF_FFFF_FFFF
# A hash is never negative, so these are none.
NO_KEY: Constant = -2
_NO_MATCH: Constant = -3


@final
@trashcan(True)
@cclass
class Link:
    clause: Clause
    next: Link | None
    # The last heap's epoch in which it was pinned.
    epoch: Index


@final
@cclass
class Chain:
    """A singly linked list that grows at either end, so that a reader's place stays good."""

    first: Link | None
    last: Link


@cfunc
def add_link(chain: Chain, clause: Clause, at_end: Flag) -> Flag:
    added: Link = Link.__new__(Link)
    added.clause, added.next, added.epoch = clause, None if at_end else chain.first, 0
    if chain.first is None:
        chain.first = chain.last = added
    elif at_end:
        chain.last.next = added
        chain.last = added
    else:
        chain.first = added
    return True


@cfunc
def chain_of(clauses: list[Any]) -> Chain:
    made: Chain = Chain.__new__(Chain)
    made.first = made.last = None  # type: ignore[assignment]
    for clause in clauses:
        add_link(made, clause, True)
    return made


@cfunc
def clauses_in(chain: Chain) -> list[Any]:
    """Those that have not been erased."""
    found: list[Any] = []
    each = chain.first
    while each is not None:
        if each.clause.died == NEVER:
            found.append(each.clause)
        each = each.next
    return found


@primitive
def _mixed(key: Word, more: Word) -> Word:
    return (key * 1_000_003 + more) & _KEY_MASK


@inline
def top_key(owner: Buffer, word: Word) -> Word:
    """A hash that a term or a pattern shares with all that it unifies with, or NO_KEY."""
    if tag(word) == INT and 0 <= payload(word) < EXACT_IN_FLOAT:
        return payload(word)
    if tag(word) == PAIR:
        return PAIR
    if tag(word) == STRUCT:
        word = owner.words[payload(word) + NAME]
    elif tag(word) < INT:
        return NO_KEY
    atom = payload(word) if tag(word) == INT else pinned(owner, payload(word))
    try:
        key: Word = hash(atom if tag(word) == SYMBOL else index_key(atom))
    except TypeError:
        return NO_KEY
    return NO_KEY if type(atom) is Opaque else key & _KEY_MASK


@cfunc
def describe(heap: Heap, term: Word, is_deep: Flag, key: Word, end: Index) -> Word:
    """Stack the signature of a call's argument up to the height `end`, and mix in its keys."""
    own = top_key(heap, term) if heap.stack.height < end else NO_KEY
    if own == NO_KEY:
        push(heap.stack, 0)
        return key
    first: Index = ARGUMENTS if tag(term) == STRUCT else 0
    count = min(size_of(heap, term) - first, MAX_PARTS) if is_deep and is_compound(term) else 0
    push(heap.stack, 1 + count)
    key = _mixed(key, own)
    for offset in range(first, first + count):
        key = describe(heap, part(heap, term, offset), True, key, end)
    return key


@final
@cclass
class HashIndex(Buffer):
    """Clauses by their keys, for the signature that its words hold.

    A bucket is a chain, or else its one clause, which saves two objects for each row of a table.
    A clause with a variable where the signature has a key is *loose*, and is in every bucket.
    """

    buckets: WordTable
    loose: Chain
    # How much of the signature `_key_of` has read.
    position: Index


@cfunc
def new_index(signature: Stack, start: Index, clauses: Index) -> HashIndex:
    index: HashIndex = HashIndex.__new__(HashIndex)
    index.buckets, index.loose = WordTable(clauses), chain_of([])
    resize(index, signature.height - start)
    for position in range(index.capacity):
        index.words[position] = signature.words[start + position]
    return index


@primitive
def is_for(index: HashIndex, signature: Stack, start: Index) -> Flag:
    if index.capacity != signature.height - start:
        return False
    for position in range(index.capacity):
        if index.words[position] != signature.words[start + position]:
            return False
    return True


@cfunc
def add_to_index(index: HashIndex, clause: Clause, at_end: Flag) -> Flag:
    key: Word = 0
    index.position = 0
    for position in range(clause.arity):
        if key >= 0:
            key = _key_of(index, clause, clause.words[position], key)
    if key == NO_KEY:
        for each in index.buckets.all_keys():
            add_link(_chain_at(index, each), clause, at_end)
        add_link(index.loose, clause, at_end)
    elif key != _NO_MATCH:
        if index.loose.first is None and index.buckets.get(key, None) is None:
            index.buckets.put(key, clause)
        else:
            add_link(_chain_at(index, key), clause, at_end)
    return True


@cfunc
def _chain_at(index: HashIndex, key: Word) -> Chain:
    bucket = index.buckets.get(key, None)
    if type(bucket) is not Chain:
        bucket = chain_of(clauses_in(index.loose) if bucket is None else [bucket])
        index.buckets.put(key, bucket)
    return bucket


@cfunc
def _key_of(index: HashIndex, clause: Clause, pattern: Word, key: Word) -> Word:
    """As `describe`, for a pattern, and as far as the index's signature says."""
    count = index.words[index.position] - 1
    index.position += 1
    if count < 0:
        return key
    own = top_key(clause, pattern)
    if own == NO_KEY:
        return NO_KEY
    first: Index = ARGUMENTS if tag(pattern) == STRUCT else 0
    if count and (not is_compound(pattern) or pattern_size(clause.words, pattern) < first + count):
        return _NO_MATCH
    key = _mixed(key, own)
    for offset in range(first, first + count):
        if key >= 0:
            key = _key_of(index, clause, clause.words[payload(pattern) + offset], key)
    return key


@cfunc
def is_closed(code: Words, pattern: Word) -> Flag:
    """True if a pattern has no variable in it."""
    while is_compound(pattern):
        last = payload(pattern) + pattern_size(code, pattern) - 1
        for address in range(payload(pattern), last):
            if not is_closed(code, code[address]):
                return False
        pattern = code[last]
    return not is_variable(pattern)
