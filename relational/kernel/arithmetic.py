"""Integer expressions, worked out straight from a clause's slots.

This is only the quick way. For anything but integers it gives None, and the caller falls back on
its own language's arithmetic. An expression is a structure with one of Prolog's names.
"""

from __future__ import annotations

from enum import Enum
from typing import Final, final

from relational.kernel.patterns import Again, First, Slots, StructPattern
from relational.kernel.store import Store
from relational.kernel.terms import Cell, Pair, Struct, deref

_NAMES: Final = ["+", "-", "*", "div", "mod", "//", "min", "max", "abs"]
_ADD: Final = 0
_SUBTRACT: Final = 1
_MULTIPLY: Final = 2
_FLOOR: Final = 3
_MODULO: Final = 4
_TRUNCATE: Final = 5
_MIN: Final = 6
_MAX: Final = 7
# Evaluation recurses, so a deeper expression goes the slow way.
_MAX_DEPTH: Final = 50
# A result between these may be what an unequal float prints as, so it goes the slow way too.
_EXACT_IN_FLOAT: Final = 2**53
_BEYOND_FLOAT: Final = 2**1024

# For each comparison, a bit for each outcome that meets it: less, equal, greater.
COMPARISONS: Final = {"<": 0b001, "==": 0b010, "<=": 0b011, ">": 0b100, "!=": 0b101, ">=": 0b110}


class Solves(Enum):
    """Which unknown an equation may give a value to."""

    NOTHING = 0
    LEFT = 1  # Prolog's `is`: a variable that is the whole left side.
    ADDEND = 2  # One that is added or subtracted, on either side.


@final
class Operation:
    __slots__ = ("code", "left", "right")

    def __init__(self, code: int, left: object, right: object) -> None:
        self.code = code
        self.left = left
        self.right = right


@final
class FirstItem:
    """The first item of an argument, which a guard can read before the head is matched."""

    __slots__ = ("slot",)

    def __init__(self, slot: int) -> None:
        self.slot = slot


@final
class Guard:
    """A comparison that reads only a call's arguments."""

    __slots__ = ("left", "outcomes", "right")

    def __init__(self, outcomes: int, left: object, right: object) -> None:
        self.outcomes = outcomes
        self.left = left
        self.right = right

    def is_false(self, args: Slots) -> bool:
        a, b = evaluate(self.left, args), evaluate(self.right, args)
        return a is not None and b is not None and not compares(self.outcomes, a, b)


def expression(pattern: object, depth: int = 0) -> object:
    """A pattern with each operation that is known here looked up once and for all."""
    if not isinstance(pattern, (StructPattern, Struct)) or depth > _MAX_DEPTH:
        return pattern
    if pattern.name not in _NAMES:
        return pattern
    code = _NAMES.index(str(pattern.name))
    args = [expression(arg, depth + 1) for arg in pattern.args]
    if pattern.name == "abs":
        return Operation(code, args[0], 0) if len(args) == 1 else pattern
    if code == _SUBTRACT and len(args) == 1:
        return Operation(code, 0, args[0])
    return Operation(code, args[0], args[1]) if len(args) == 2 else pattern


def from_arguments(node: object, places: dict[int, object]) -> object:
    """An expression with each slot read from its place among the arguments, if each has one."""
    if not isinstance(node, Operation):
        return (
            places.get(node.slot)
            if isinstance(node, Again)
            else node
            if type(node) is int
            else None
        )
    left, right = from_arguments(node.left, places), from_arguments(node.right, places)
    return None if left is None or right is None else Operation(node.code, left, right)


def evaluate(node: object, slots: Slots) -> int | None:
    if not isinstance(node, Operation):
        value = deref(slots[node.slot] if isinstance(node, (Again, FirstItem)) else node)
        if isinstance(node, FirstItem):
            value = deref(value.head) if isinstance(value, Pair) else None
        return value if type(value) is int else None
    a = evaluate(node.left, slots)
    if a is None:
        return None
    b = evaluate(node.right, slots)
    return None if b is None else _apply(node.code, a, b)


def _apply(code: int, a: int, b: int) -> int | None:
    if code == _ADD:
        return a + b
    if code == _SUBTRACT:
        return a - b
    if code == _MULTIPLY:
        return a * b
    if code > _TRUNCATE:
        return min(a, b) if code == _MIN else max(a, b) if code == _MAX else abs(a)
    if b == 0:
        return None
    if code == _MODULO:
        return a % b
    return a // b if code == _FLOOR or (a < 0) == (b < 0) else -(-a // b)


def compares(outcomes: int, a: int, b: int) -> bool:
    return outcomes & (0b001 if a < b else 0b010 if a == b else 0b100) != 0


def solve(node: object, value: int, slots: Slots, store: Store) -> bool:
    """Bind the one unknown addend that gives an expression this value, if there is one."""
    while isinstance(node, Operation) and node.code <= _SUBTRACT:
        sign = 1 if node.code == _ADD else -1
        right = evaluate(node.right, slots)
        if right is not None:
            node, value = node.left, value - sign * right
            continue
        left = evaluate(node.left, slots)
        if left is None:
            return False
        node, value = node.right, sign * (value - left)
    if abs(value) > _EXACT_IN_FLOAT and not store.iso and abs(value) < _BEYOND_FLOAT:
        return False
    if isinstance(node, First):
        slots[node.slot] = value
        return True
    unknown = deref(slots[node.slot] if isinstance(node, Again) else node)
    if isinstance(unknown, Cell):
        store.bind(unknown, value)
        return True
    return False
