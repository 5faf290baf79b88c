"""Choosing among a few clauses, as the WAM's `switch_on_term` does, but on every argument.

A set of clauses is a word with a bit for each. A *test* looks at one argument, or at its first
item, and finds the set of the clauses that it does not rule out. Those are intersected.
"""

from typing import Any, final

from relational.kernel.arithmetic import FAILS, NO_VALUE
from relational.kernel.atoms import LIST_NIL_WORD, NIL_WORD
from relational.kernel.code import Clause, guards_say, may_match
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
    lowest_bit,
    new_pins,
    pinned,
    primitive,
    rarely,
    resize,
)
from relational.kernel.patterns import holds_object, is_variable
from relational.kernel.words import INT, NAME, OBJECT, PAIR, REF, SIZE, STRUCT, payload, tag

# With more clauses than this, hashing is quicker than going through a test's keys.
FEW_CLAUSES: Constant = 32
# On a set: only Python can tell whether its clauses fit.
IN_DOUBT: Constant = 1 << FEW_CLAUSES

# The words of a test. After them come its keys, each with its set, and 0 with that for any other.
_POSITION: Constant = 0
_IS_INNER: Constant = 1
_IF_PAIR: Constant = 2
_IF_OBJECT: Constant = 3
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
    # The address of the one clause for a pair as the argument at this position, or 0.
    if_pair: Word
    position: Index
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
    if tag(word) == STRUCT:
        return words[payload(word) + NAME] + words[payload(word) + SIZE]
    return NIL_WORD if word == LIST_NIL_WORD else word


@primitive
def has_deciding_pair(heap: Heap, switch: Switch, args: Words) -> Flag:
    """True if only the clause `if_pair` may fit, as at each step down a list."""
    if not switch.if_pair:
        return False
    term = args[switch.position] = follow(heap, args[switch.position])
    return tag(term) == PAIR


@primitive
def select(heap: Heap, switch: Switch, args: Words) -> Word:
    """The set of the clauses that may fit some arguments, which may be IN_DOUBT."""
    words, test = switch.words, switch.count
    chosen, doubtful = switch.everything, switch.with_objects
    while test < switch.capacity:
        position = words[test + _POSITION]
        term = args[position] = follow(heap, args[position])
        if words[test + _IS_INNER]:
            term = part(heap, term, 0) if tag(term) == PAIR else REF
        if tag(term) == PAIR:
            chosen &= words[test + _IF_PAIR]
        elif rarely(holds_object(heap.words, term)) and term != LIST_NIL_WORD:
            chosen &= words[test + _IF_OBJECT] if tag(term) == OBJECT else chosen
            doubtful = chosen
        elif tag(term) != REF:
            key, at = _key(heap.words, term), test + _KEYS
            while words[at] != key and words[at]:
                at += 2
            chosen &= words[at + 1]
        if is_single(chosen):
            return chosen
        test = words[test + _END]
    return chosen | IN_DOUBT if rarely(chosen & doubtful != 0) else chosen


@cfunc
def without_clashes(heap: Heap, switch: Switch, args: Words, chosen: Word) -> Word:
    """What is left of a set that is IN_DOUBT, once Python has compared the objects."""
    chosen = doubtful = chosen ^ IN_DOUBT
    while doubtful:
        if not may_match(heap, pinned(switch, first_of(switch, doubtful)), args):
            chosen ^= doubtful & -doubtful
        doubtful &= doubtful - 1
    return chosen


@cfunc
def new_switch(heap: Heap, clauses: list[Any], arity: Index) -> Switch:
    switch: Switch = Switch.__new__(Switch)
    switch.count, switch.pins, switch.epoch = len(clauses), new_pins(), 0
    switch.everything = switch.guarded = switch.with_objects = switch.if_pair = 0
    code = Stack()
    clause: Clause
    for clause in clauses:
        push(code, add_pin(switch.pins, clause))
        switch.guarded |= switch.everything + 1 if clause.guards else 0
        switch.everything = 2 * switch.everything + 1
    for position in range(arity if len(clauses) > 1 else 0):
        _add_test(heap, switch, code, clauses, position, False)
        _add_test(heap, switch, code, clauses, position, True)
    resize(switch, code.height)
    for address in range(code.height):
        switch.words[address] = code.words[address]
    return switch


@cfunc
def _add_test(
    heap: Heap, switch: Switch, code: Stack, clauses: list[Any], position: Index, is_inner: Flag
) -> Flag:
    keyed: dict[Any, Any] = {}
    pairs: Word = 0
    objects: Word = 0
    others: Word = 0
    own: Word = 1
    clause: Clause
    for clause in clauses:
        pattern = clause.words[clause.shape + position]
        if is_inner:
            pattern = clause.words[payload(pattern)] if tag(pattern) == PAIR else REF
        if holds_object(clause.words, pattern) and pattern != LIST_NIL_WORD:
            switch.with_objects |= own
            objects |= own if tag(pattern) == OBJECT else 0
            others |= own
        elif is_variable(pattern):
            others |= own
        elif tag(pattern) == PAIR:
            pairs |= own
        else:
            key = _key(clause.words, pattern)
            keyed[key] = keyed.get(key, 0) | own
        own *= 2
    if others != switch.everything and not (is_inner and pairs == switch.everything):
        if_pair = pairs | others & ~objects  # No atom equals a pair.
        if pairs and is_single(if_pair) and not is_inner and not switch.if_pair:
            switch.if_pair, switch.position = code.words[lowest_bit(pairs)], position
        end = code.height + _KEYS + 2 * len(keyed) + 2
        for word in (position, is_inner, if_pair, switch.everything & ~pairs, end):
            push(code, word)
        for key, own in keyed.items():
            push(code, key)
            may_refuse: Flag = others & switch.guarded != 0 and tag(key) == INT and not is_inner
            refusing = _refusing(heap, clauses, position, key) if may_refuse else 0
            push(code, own | others & ~refusing)
        push(code, 0)
        push(code, others)
    return True


@cfunc
def _refusing(heap: Heap, clauses: list[Any], position: Index, integer: Word) -> Word:
    """The set of those whose guards fail on an argument, as `n > 0` does on a base case's 0."""
    clause: Clause = clauses[0]
    args = Stack()
    for each in range(clause.arity):
        push(args, integer if each == position else NO_VALUE)
    refusing: Word = 0
    for clause in reversed(clauses):
        refusing = 2 * refusing + (guards_say(heap, clause, args.words) == FAILS)
    return refusing
