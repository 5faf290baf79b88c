"""Prolog's view of the kernel's terms, and their standard order.

An atom is a `str`, `[]` is any `Nil`, and a number is an `int`, a `float` or a `Fraction`. A list
cell is always a `Pair`, never a `Struct`.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Final, TypeAlias

from relational.kernel.terms import Cell, Nil, Pair, Struct, deref

# A predicate's name and arity.
Key: TypeAlias = tuple[str, int]

NUMBERS: Final = (int, float, Fraction)
# A walk this long may be going round a cycle, and is then worth checking.
LONG_WALK: Final = 2**16

_VARIABLE: Final = 0
_NUMBER: Final = 1
_STRING: Final = 2
_NIL: Final = 3
_ATOM: Final = 4
_FOREIGN: Final = 5
_COMPOUND: Final = 6


class String:
    """What double quotes stand for."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, String) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"String({self.text!r})"


def compound(name: object, args: list[Any]) -> object:
    return Pair(args[0], args[1]) if len(args) == 2 and name == "[|]" else Struct(name, args)


def struct(name: str, *args: object) -> Struct:
    return Struct(name, list(args))


def parts(term: object) -> tuple[Any, list[Any]]:
    """A term's name and arguments. One that is not compound is its own name."""
    term = deref(term)
    if isinstance(term, Struct):
        return term.name, term.args
    if isinstance(term, Pair):
        return "[|]", [term.head, term.tail]
    return term, []


def match(term: object, name: str, arity: int) -> list[Any] | None:
    """The arguments of a term that has this name and arity."""
    term = deref(term)
    if isinstance(term, Struct) and term.name == name and len(term.args) == arity:
        return [deref(arg) for arg in term.args]
    return None


def operands(term: object, operator: str) -> Iterator[Any]:
    """The terms that an infix operator joins, from left to right."""
    stack = [term]
    while stack:
        term = deref(stack.pop())
        sides = match(term, operator, 2)
        if sides is None:
            yield term
        else:
            stack.extend(reversed(sides))


def joined(operator: str, terms: list[Any], neutral: object = "true") -> object:
    """The terms with a right-associative operator between them."""
    whole: object = terms[-1] if terms else neutral
    for position in range(len(terms) - 2, -1, -1):
        whole = Struct(operator, [terms[position], whole])
    return whole


def indicator(key: Key) -> Struct:
    return Struct("/", [key[0], key[1]])


def _rank(term: object) -> int:
    if isinstance(term, str):
        return _ATOM
    if isinstance(term, (Struct, Pair)):
        return _COMPOUND
    if isinstance(term, Cell):
        return _VARIABLE
    if isinstance(term, Nil):
        return _NIL
    if isinstance(term, String):
        return _STRING
    return _NUMBER if isinstance(term, NUMBERS) else _FOREIGN


def _sign(a: Any, b: Any) -> int:
    return 0 if a == b else -1 if a < b else 1


def _compare_simple(a: object, b: object) -> int:
    """The order of two terms, of which at most one is compound."""
    if isinstance(a, str) and isinstance(b, str):
        return 0 if a == b else -1 if a < b else 1
    if type(a) is int and type(b) is int:
        return 0 if a == b else -1 if a < b else 1
    rank, other = _rank(a), _rank(b)
    if rank != other:
        return -1 if rank < other else 1
    if isinstance(a, Cell) and isinstance(b, Cell):
        return -1 if a.stamp < b.stamp else 1
    if isinstance(a, String) and isinstance(b, String):
        return _sign(a.text, b.text)
    if rank != _NUMBER:
        return 0 if rank == _NIL or a == b else _sign(repr(a), repr(b))
    if a != a or b != b:  # NaN is before every other number.
        return _sign(a == a, b == b)
    return _sign(a, b) or _sign(isinstance(b, float), isinstance(a, float))


def compare(a: object, b: object) -> int:
    """-1, 0 or 1, as `a` is before, the same as, or after `b` in the standard order of terms."""
    a, b = deref(a), deref(b)
    if not (isinstance(a, (Struct, Pair)) and isinstance(b, (Struct, Pair))):
        return 0 if a is b else _compare_simple(a, b)
    stack: list[object] = []
    met: set[tuple[object, object]] | None = None
    length = 0
    while True:
        a, b = deref(a), deref(b)
        if a is b:
            pass
        elif not (isinstance(a, (Struct, Pair)) and isinstance(b, (Struct, Pair))):
            order = _compare_simple(a, b)
            if order:
                return order
        elif met is None or (a, b) not in met:
            length += 1
            if length > LONG_WALK:
                met = met or set()
                met.add((a, b))
            if isinstance(a, Pair) and isinstance(b, Pair):
                # Most lists have simple items, and need no stack.
                x, y = deref(a.head), deref(b.head)
                if not (isinstance(x, (Struct, Pair)) and isinstance(y, (Struct, Pair))):
                    order = 0 if x is y else _compare_simple(x, y)
                    if order:
                        return order
                    a, b = a.tail, b.tail
                    continue
            name, args = parts(a)
            other_name, other_args = parts(b)
            position = len(args)
            if position != len(other_args):
                return -1 if position < len(other_args) else 1
            order = _compare_simple(name, other_name)
            if order:
                return order
            while position:
                position -= 1
                stack.append(args[position])
                stack.append(other_args[position])
        if not stack:
            return 0
        b = stack.pop()
        a = stack.pop()
