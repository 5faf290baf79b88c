"""Choosing among a few clauses, as the WAM's `switch_on_term` does, but on every argument.

A set of clauses is a word with a bit for each. A *test* looks at one argument, or at its first
item, and finds the set of the clauses that it does not rule out. Those are intersected.
"""

from typing import Any, final

from relational.kernel.code import Clause, may_match
from relational.kernel.heap import Heap, Stack, follow, part, push
from relational.kernel.native import (
    Buffer,
    Constant,
    Flag,
    Index,
    Pins,
    Word,
    Words,
    add_pin,
    cclass,
    cfunc,
    inline,
    lowest_bit,
    new_pins,
    pinned,
    primitive,
    rarely,
    resize,
)
from relational.kernel.patterns import holds_object, is_variable
from relational.kernel.words import NAME, PAIR, REF, SIZE, STRUCT, payload, tag

# With more clauses than this, hashing is quicker than going through a test's keys.
FEW_CLAUSES: Constant = 32

# The words of a test. After them come its keys, each with its set.
_POSITION: Constant = 0
_IS_INNER: Constant = 1
_IF_PAIR: Constant = 2
_IF_OTHER: Constant = 3
_END: Constant = 4
_KEYS: Constant = 5


@final
@cclass
class Switch(Buffer):
    """A procedure's clauses at one time. Its words are their addresses, and then its tests."""

    count: Index
    pins: Pins
    # The sets of all the clauses, of those with guards, and of those that only Python can rule out.
    everything: Word
    guarded: Word
    with_objects: Word
    # The last heap's epoch in which it was pinned.
    epoch: Index


@primitive
def first_of(switch: Switch, clauses: Word) -> Word:
    """The address of the first clause of a set."""
    return switch.words[lowest_bit(clauses)]


@primitive
def is_single(clauses: Word) -> Flag:
    """True if a set has one clause, or none."""
    return not clauses & (clauses - 1)


@primitive
def _key(words: Words, word: Word) -> Word:
    """What an atom or a structure shares with all that it unifies with, if it holds no object."""
    return (
        words[payload(word) + NAME] + words[payload(word) + SIZE] if tag(word) == STRUCT else word
    )


@inline
def select(heap: Heap, switch: Switch, args: Words) -> Word:
    """The set of the clauses that may fit some arguments."""
    words, test = switch.words, switch.count
    chosen, doubtful = switch.everything, switch.with_objects
    while test < switch.capacity:
        position = words[test + _POSITION]
        term = args[position] = follow(heap, args[position])
        if words[test + _IS_INNER]:
            term = part(heap, term, 0) if tag(term) == PAIR else REF
        if tag(term) == PAIR:
            chosen &= words[test + _IF_PAIR]
        elif rarely(holds_object(heap.words, term)):
            doubtful = chosen
        elif tag(term) != REF:
            key, at = _key(heap.words, term), test + _KEYS
            while at < words[test + _END] and words[at] != key:
                at += 2
            chosen &= words[at + 1] if at < words[test + _END] else words[test + _IF_OTHER]
        if is_single(chosen):
            return chosen
        test = words[test + _END]
    if rarely(chosen & doubtful != 0):
        return _without_clashes(heap, switch, args, chosen, chosen & doubtful)
    return chosen


@cfunc
def _without_clashes(heap: Heap, switch: Switch, args: Words, chosen: Word, doubtful: Word) -> Word:
    while doubtful:
        if not may_match(heap, pinned(switch, first_of(switch, doubtful)), args):
            chosen ^= doubtful & -doubtful
        doubtful &= doubtful - 1
    return chosen


@cfunc
def new_switch(clauses: list[Any], arity: Index) -> Switch:
    switch: Switch = Switch.__new__(Switch)
    switch.count, switch.pins, switch.epoch = len(clauses), new_pins(), 0
    switch.everything = switch.guarded = switch.with_objects = 0
    code = Stack()
    clause: Clause
    for clause in clauses:
        push(code, add_pin(switch.pins, clause))
        switch.guarded |= switch.everything + 1 if clause.guards else 0
        switch.everything = 2 * switch.everything + 1
    for position in range(arity if len(clauses) > 1 else 0):
        _add_test(switch, code, clauses, position, False)
        _add_test(switch, code, clauses, position, True)
    resize(switch, code.height)
    for address in range(code.height):
        switch.words[address] = code.words[address]
    return switch


@cfunc
def _add_test(
    switch: Switch, code: Stack, clauses: list[Any], position: Index, is_inner: Flag
) -> Flag:
    keyed: dict[Any, Any] = {}
    pairs: Word = 0
    others: Word = 0
    own: Word = 1
    clause: Clause
    for clause in clauses:
        pattern = clause.words[clause.shape + position]
        if is_inner:
            pattern = clause.words[payload(pattern)] if tag(pattern) == PAIR else REF
        if holds_object(clause.words, pattern):
            switch.with_objects |= own
            others |= own
        elif is_variable(pattern):
            others |= own
        elif tag(pattern) == PAIR:
            pairs |= own
        else:
            key = _key(clause.words, pattern)
            keyed[key] = keyed.get(key, 0) | own
        own *= 2
    if others != switch.everything and pairs != switch.everything:
        end = code.height + _KEYS + 2 * len(keyed)
        for word in (position, is_inner, pairs | others, others, end):
            push(code, word)
        for key, own in keyed.items():
            push(code, key)
            push(code, own | others)
    return True
