"""Prolog's view of the kernel's terms, and their standard order.

An atom is a `str`, `[]` is any `Nil`, and a number is an `int`, a `float` or a `Fraction`. A list
cell is always a `Pair`, never a `Struct`.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import copysign
from typing import Any, Final, TypeAlias

from relational.kernel import CyclicTermError, Nil, Pair, Struct, deref

# A predicate's name and arity.
Key: TypeAlias = tuple[str, int]

NUMBERS: Final = (int, float, Fraction)
# A walk this long may be going round a cycle, and is then worth checking.
LONG_WALK: Final = 2**16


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


def unqualified(term: object, module: str = "") -> tuple[str, Any]:
    """The innermost atom `Module:` before a term, or else `module`, and what follows it."""
    for _ in range(LONG_WALK):
        sides = match(term, ":", 2)
        if sides is None or not isinstance(sides[0], str):
            return module, deref(term)
        module, term = sides
    raise CyclicTermError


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


def _rank(atom: object) -> int:
    """Numbers come first, then strings, `[]`, atoms, and last any other Python object."""
    kinds: tuple[Any, ...] = (NUMBERS, String, Nil, str, object)
    return next(rank for rank, kind in enumerate(kinds) if isinstance(atom, kind))


def _sign(a: Any, b: Any) -> int:
    return 0 if a == b else -1 if a < b else 1


def compare_atoms(a: Any, b: Any) -> int:
    """The standard order of atomic terms, on which `machine.compare` builds that of all terms."""
    if type(a) is String and type(b) is String:
        return _sign(a.text, b.text)
    if isinstance(a, NUMBERS) and isinstance(b, NUMBERS):
        if a < b or b < a:
            return -1 if a < b else 1
        if a != a or b != b:  # NaN is before every other number.
            return _sign(a == a, b == b)
        if sign := _sign(isinstance(b, float), isinstance(a, float)):
            return sign
        return _sign(copysign(1, a), copysign(1, b)) if isinstance(a, float) else 0
    if sign := _sign(_rank(a), _rank(b)):
        return sign
    if isinstance(a, str):
        return _sign(a, b)
    return 0 if isinstance(a, Nil) or a == b else _sign(repr(a), repr(b))
