"""Arithmetic, worked out straight from a clause's slots.

This is only the quick way, for integers and for Prolog's floats. Anything else, and every error, is
left UNDECIDED, and the instruction then falls back on its own language's arithmetic.

An expression is a pattern, with an OPERATION for each structure whose name is in `OPERATIONS`.
"""

from math import isfinite
from typing import Any

from relational.kernel.atoms import EXACT_IN_FLOAT
from relational.kernel.heap import Heap, follow, object_of, put_atom, spend, weight
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Word,
    Words,
    cfunc,
    infallible,
    inline,
    primitive,
)
from relational.kernel.patterns import AGAIN, FIRST
from relational.kernel.terms import Cell, get
from relational.kernel.trail import bind
from relational.kernel.words import (
    INT,
    INT_LIMIT,
    OBJECT,
    PAIR,
    RECORD,
    REF,
    STRUCT,
    is_small,
    payload,
    small,
    tag,
)

FAILS: Constant = 0
HOLDS: Constant = 1
UNDECIDED: Constant = 2

# The address in code of an operator and two operands.
OPERATION: Constant = STRUCT
# An item of the list in a slot, which a guard can read before the head is matched. Its payload is
# the slot times ITEMS, plus the item's position.
ITEM: Constant = PAIR
ITEMS: Constant = 8
NO_VALUE: Constant = RECORD

_ADD: Constant = 0
SUBTRACT: Constant = 1
_MULTIPLY: Constant = 2
_DIVIDE: Constant = 3
_FLOOR: Constant = 4
_MODULO: Constant = 5
_TRUNCATE: Constant = 6
_REMAINDER: Constant = 7
_MIN: Constant = 8
_MAX: Constant = 9
ABS: Constant = 10
_AND: Constant = 11
_OR: Constant = 12
_XOR: Constant = 13
_SHIFT_RIGHT: Constant = 14
_SHIFT_LEFT: Constant = 15
_POWER: Constant = 16
_NAMES = r"+ - * / div mod // rem min max abs /\ \/ xor >> << **"
OPERATIONS = {name: operator for operator, name in enumerate(_NAMES.split())} | {"^": _POWER}

# A comparison in code has five words. OUTCOMES has a bit for each of less, equal and greater.
OUTCOMES: Constant = 0
SOLVES: Constant = 1
LEFT: Constant = 2
RIGHT: Constant = 3
_FLOATS: Constant = 4
COMPARISON_SIZE: Constant = 5
COMPARISONS = {"<": 0b001, "==": 0b010, "<=": 0b011, ">": 0b100, "!=": 0b101, ">=": 0b110}
# A value of `Solves`.
_SOLVES_ADDEND: Constant = 2

# Longer integers are multiplied the slow way, which has a limit on their size. This is 128 kB.
_MOST_WORDS: Constant = 16384
_BEYOND_FLOAT = 2 ** int("1024")


@primitive
def meets(outcomes: Word, a: Word, b: Word) -> Flag:
    return outcomes & (0b001 if a < b else 0b010 if a == b else 0b100) != 0


@inline
def decide(heap: Heap, code: Words, slots: Words, comparison: Index) -> Index:
    """Whether a comparison FAILS or HOLDS, perhaps by giving a value to an unknown."""
    left, right = code[comparison + LEFT], code[comparison + RIGHT]
    if tag(right) == OPERATION and code[payload(right)] <= SUBTRACT:
        b = _operate(heap, code, slots, payload(right))  # The commonest case is worth inlining.
    else:
        b = evaluate(heap, code, slots, right)
    if tag(b) == INT:
        a = evaluate(heap, code, slots, left)
        if tag(a) == INT:
            return HOLDS if meets(code[comparison + OUTCOMES], a, b) else FAILS
        if code[comparison + SOLVES] and _is_plain(heap, payload(b)) and _give(heap, slots, a, b):
            return HOLDS
    return _decide_rest(heap, code, slots, comparison, b)


@cfunc
def _decide_rest(heap: Heap, code: Words, slots: Words, comparison: Index, b: Word) -> Index:
    """As `decide`, where the right side is `b`, and is not simply to be compared or assigned."""
    left, solves = code[comparison + LEFT], code[comparison + SOLVES]
    if tag(b) == INT and solves and _solve(heap, code, slots, left, payload(b)):
        return HOLDS
    a = evaluate(heap, code, slots, left)
    is_reversed: Flag = tag(a) == INT and solves == _SOLVES_ADDEND
    if is_reversed and _solve(heap, code, slots, code[comparison + RIGHT], payload(a)):
        return HOLDS
    return _decide_objects(heap, code, slots, comparison)


@primitive
def _is_plain(heap: Heap, value: Word) -> Flag:
    """In Python's arithmetic, a larger result may be what an unequal float prints as."""
    return -EXACT_IN_FLOAT <= value <= EXACT_IN_FLOAT or heap.iso


@primitive
def evaluate(heap: Heap, code: Words, slots: Words, expression: Word) -> Word:
    """The value of an expression. An operation has one only if it and its parts are all INTs."""
    if tag(expression) == AGAIN:
        return follow(heap, slots[payload(expression)])
    return expression if tag(expression) >= FIRST else _work_out(heap, code, slots, expression)


@infallible
def _work_out(heap: Heap, code: Words, slots: Words, expression: Word) -> Word:
    if tag(expression) == OPERATION:
        return _operate(heap, code, slots, payload(expression))
    if tag(expression) == ITEM:
        return item_in(heap, slots, expression)
    cell: Cell = object_of(heap, expression)
    return follow(heap, cell.word) if cell.heap is heap else NO_VALUE


@primitive
def item_in(heap: Heap, slots: Words, expression: Word) -> Word:
    items = follow(heap, slots[payload(expression) // ITEMS])
    for _ in range(payload(expression) % ITEMS):
        items = follow(heap, heap.words[payload(items) + 1]) if tag(items) == PAIR else NO_VALUE
    return follow(heap, heap.words[payload(items)]) if tag(items) == PAIR else NO_VALUE


@primitive
def _operate(heap: Heap, code: Words, slots: Words, operation: Index) -> Word:
    a = evaluate(heap, code, slots, code[operation + 1])
    b = evaluate(heap, code, slots, code[operation + 2])
    if tag(a) != INT or tag(b) != INT:
        return NO_VALUE
    result = _apply(code[operation], payload(a), payload(b))
    return small(result) if is_small(result) else NO_VALUE


@primitive
def _apply(operator: Word, a: Word, b: Word) -> Word:
    """The result, or else a number that is not small."""
    if operator == _ADD:
        return a + b
    if operator == SUBTRACT:
        return a - b
    if operator == _MULTIPLY:
        return _product(a, b)
    if operator <= _REMAINDER:
        if not b or operator == _DIVIDE:
            return INT_LIMIT
        quotient = a // b
        if operator >= _TRUNCATE and quotient < 0 and quotient * b != a:
            quotient += 1
        return quotient if operator in (_FLOOR, _TRUNCATE) else a - quotient * b
    if operator <= ABS:
        return min(a, b) if operator == _MIN else max(a, b) if operator == _MAX else max(a, -a)
    if operator <= _XOR:
        return a & b if operator == _AND else a | b if operator == _OR else a ^ b
    if not 0 <= b < 56:
        return INT_LIMIT
    if operator == _POWER:
        power: Word = 1
        for _ in range(b):
            power = _product(power, a)
        return power
    if operator == _SHIFT_RIGHT:
        return a >> b
    return a << b if max(a, -a) < INT_LIMIT >> b else INT_LIMIT


@primitive
def _product(a: Word, b: Word) -> Word:
    return a * b if abs(float(a) * float(b)) < INT_LIMIT else INT_LIMIT


@cfunc
def _solve(heap: Heap, code: Words, slots: Words, expression: Word, value: Word) -> Flag:
    """Bind the one unknown addend that gives an expression this value, if there is one."""
    while tag(expression) == OPERATION and code[payload(expression)] <= SUBTRACT:
        start = payload(expression)
        sign: Word = 1 if code[start] == _ADD else -1
        if tag(right := evaluate(heap, code, slots, code[start + 2])) == INT:
            expression, value = code[start + 1], value - sign * payload(right)
        elif tag(left := evaluate(heap, code, slots, code[start + 1])) == INT:
            expression, value = code[start + 2], sign * (value - payload(left))
        else:
            return False
        if not is_small(value):
            return False
    unknown = evaluate(heap, code, slots, expression)
    return _is_plain(heap, value) and _give(heap, slots, unknown, small(value))


@inline
def _give(heap: Heap, slots: Words, unknown: Word, value: Word) -> Flag:
    """Give a value to what an expression has come to, if that is a variable."""
    if tag(unknown) == FIRST:
        slots[payload(unknown)] = value
        return True
    return tag(unknown) == REF and bind(heap, unknown, value)


@cfunc
def _decide_objects(heap: Heap, code: Words, slots: Words, comparison: Index) -> Index:
    """As `decide`, with long integers and floats."""
    left, solves = code[comparison + LEFT], code[comparison + SOLVES]
    floats: Flag = code[comparison + _FLOATS] != 0
    b = _number(heap, code, slots, code[comparison + RIGHT], floats)
    if b is None:
        return UNDECIDED
    a = _number(heap, code, slots, left, floats)
    if a is None:
        is_plain = solves and (heap.iso or not EXACT_IN_FLOAT < abs(b) < _BEYOND_FLOAT)
        unknown = evaluate(heap, code, slots, left)
        return HOLDS if is_plain and _give(heap, slots, unknown, put_atom(heap, b)) else UNDECIDED
    # A language may round a long integer to compare it with a float. And `is` tells 1 from 1.0.
    if (type(a) is float or type(b) is float) and (solves or max(abs(a), abs(b)) > EXACT_IN_FLOAT):
        return UNDECIDED
    return HOLDS if meets(code[comparison + OUTCOMES], a > b, a < b) else FAILS


@cfunc
def _number(heap: Heap, code: Words, slots: Words, expression: Word, floats: Flag) -> Any:
    """The value of an expression, or None."""
    if tag(expression) != OPERATION:
        word = evaluate(heap, code, slots, expression)
        result = get(heap, word) if tag(word) == INT or tag(word) == OBJECT else None
    else:
        start = payload(expression)
        a = _number(heap, code, slots, code[start + 1], floats)
        b = None if a is None else _number(heap, code, slots, code[start + 2], floats)
        result = None if b is None else _apply_to_objects(heap, code[start], a, b)
    if type(result) is float:
        return result if floats and isfinite(result) else None
    return result if type(result) is int else None


@cfunc
def _apply_to_objects(heap: Heap, operator: Word, a: Any, b: Any) -> Any:
    are_integers = type(a) is int and type(b) is int
    size = weight(a) + weight(b)
    spend(heap, size)
    try:
        if operator <= SUBTRACT:
            # `-x` is written `0 - x`, which is wrong for a float zero.
            return a + b if operator == _ADD else a - b if are_integers or a or b else None
        if size > _MOST_WORDS:
            return None
        if operator == _MULTIPLY:
            return a * b
        if not are_integers:
            return a / b if operator == _DIVIDE else None
        if operator == _FLOOR or (operator == _TRUNCATE and (a < 0) == (b < 0)):
            return a // b
        return a % b if operator == _MODULO else a & b if operator == _AND else None
    except ArithmeticError:
        return None
