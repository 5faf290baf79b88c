"""A compiled clause. Its code is a block of words:

    head patterns | shape | patterns' parts, expressions, guards and operations, as they were made

An operation begins with three words: its OPCODE, how many slots are FILLED before it runs, and the
address of the NEXT. The filled slots are the lowest, so the collector knows which hold words.
"""

from typing import Any, final

from relational.kernel.arithmetic import (
    COMPARISON_SIZE,
    FAILS,
    HOLDS,
    ITEM,
    LEFT,
    OUTCOMES,
    RIGHT,
    UNDECIDED,
    evaluate,
    item_in,
    meets,
)
from relational.kernel.heap import Heap, follow, part
from relational.kernel.native import (
    Buffer,
    Constant,
    Flag,
    Index,
    Pins,
    Public,
    Word,
    Words,
    cclass,
    cfunc,
    primitive,
    share_pins,
)
from relational.kernel.patterns import (
    TEMPLATE_SIZE,
    clashes,
    holds_object,
    is_plainly_other,
    is_variable,
)
from relational.kernel.words import INT, OBJECT, PAIR, REF, payload, tag

OPCODE: Constant = 0
FILLED: Constant = 1
NEXT: Constant = 2
OPERANDS: Constant = 3

# The operations on terms, and their operands. The machine stops within a run of these only to run
# woken constraints before a comparison.
GET_LIST: Constant = 0  # A slot, a template, where to go after write mode, and slots for the parts.
GET_STRUCTURE: Constant = 1  # The same.
GET_CONSTANT: Constant = 2  # A slot and an atom.
GET_VALUE: Constant = 3  # Two slots.
GET_ROW: Constant = 4  # The arity. It matches a head that has only atoms.
PUT: Constant = 5  # A slot, and a pattern that is no compound.
PUT_COMPOUND: Constant = 6  # A slot and a template.
COMPARE: Constant = 7  # Where to go if it is undecided, and a comparison.

SLOT: Constant = 3
TERM: Constant = 4
PAST: Constant = TERM + TEMPLATE_SIZE
PARTS: Constant = PAST + 1

# The other operations. Woken constraints run before each.
CALL: Constant = 8  # A procedure, and the rest as below.
PROCEED: Constant = 9  # None. Return to the continuation.
CUT: Constant = 10  # The slot of a barrier.
INTRINSIC: Constant = 11  # Where to go if it is undecided, its number, and four slots.
WAKE: Constant = 12  # None. It does nothing more.
TEST: Constant = 13  # A function, and the rest as below.
BUILTIN: Constant = 14  # The same.
STEP: Constant = 15  # None. Run the instruction that is in the first slot.
LEAVE: Constant = 16  # None. Leave a guarded goal, whose guard and handler are in the slots.

# The operands of a call, to a procedure or to Python. SAVED is the address of a count, and then of
# the slots that the continuation needs. They come back as the lowest slots.
TARGET: Constant = 3
SAVED: Constant = 4
COUNT: Constant = 5
PASSED: Constant = 6
SAVES_NOTHING: Constant = -1  # It is the last call.
SAVES_ALL: Constant = -2
OTHERWISE: Constant = 3

# A generation that never comes.
NEVER: Constant = 0x100_0000_0000_0000


@final
@cclass
class Clause(Buffer):
    """It is visible to calls from the generation `born` until `died`: the logical update view.

    `source` is kept for whoever made it.
    """

    arity: Index
    # The most slots that it fills, or that a call in it does.
    size: Index
    # Addresses in its code. The shape is the head, with what the first tests expect of any term but
    # an object. The guards are comparisons that read only the arguments, and end with a 0.
    shape: Index
    guards: Index
    start: Index
    # Where it starts if its guards are known to hold.
    past_guards: Index
    # Whether the slot after the arguments holds the choice that its cuts go back to.
    has_barrier: Flag
    # Whether it cuts as soon as its guard holds, with nothing before that can fail.
    commits: Flag
    iso: Flag
    # The objects whose addresses its code holds, and the last heap's epoch in which it was pinned.
    pins: Pins
    epoch: Index
    born: Index
    died: Index
    source: Public[Any]


@cfunc
def may_match(heap: Heap, clause: Clause, args: Words) -> Flag:
    """False if a glance at some arguments shows that they do not fit a clause's head.

    It looks at a list's first item too, since that is where a Python tuple has its tag.
    """
    code = clause.words
    for position in range(clause.arity):
        term = follow(heap, args[position])
        pattern = code[position if tag(term) == OBJECT else clause.shape + position]
        if tag(pattern) == PAIR and tag(term) == PAIR:
            pattern = code[payload(pattern)]
            term = term if is_variable(pattern) else part(heap, term, 0)
        if is_variable(pattern) or tag(term) == REF:
            continue
        if is_plainly_other(heap, code, pattern, term):
            return False
        if holds_object(code, pattern) or holds_object(heap.words, term):
            share_pins(heap.pins, clause.pins)
            if clashes(heap, code, pattern, term, clause.iso):
                return False
    return True


@primitive
def guards_say(heap: Heap, clause: Clause, args: Words) -> Index:
    """FAILS if a guard does, HOLDS if all do, and otherwise UNDECIDED."""
    code, guard = clause.words, clause.guards
    verdict: Index = HOLDS
    while guard and code[guard + OUTCOMES]:
        a = _side_of_guard(heap, code, args, code[guard + LEFT])
        b = _side_of_guard(heap, code, args, code[guard + RIGHT])
        if tag(a) != INT or tag(b) != INT:
            verdict = UNDECIDED
        elif not meets(code[guard + OUTCOMES], a, b):
            return FAILS
        guard += COMPARISON_SIZE
    return verdict


@primitive
def _side_of_guard(heap: Heap, code: Words, args: Words, expression: Word) -> Word:
    if tag(expression) == ITEM:
        return item_in(heap, args, expression)
    return evaluate(heap, code, args, expression)
