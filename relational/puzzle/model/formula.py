"""A clue as an immutable tree. Walk it with `match`; `meaning` says what it means."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple


class Value(NamedTuple):
    """The number of the house that holds a value. `variable` is its place in `Grid.values`."""

    category: str
    name: str
    variable: int


class Number(NamedTuple):
    """An exact constant: an `int` whenever it is whole."""

    value: int | Fraction


class Measure(NamedTuple):
    """`price(dog)`: the number that a house holds in a category."""

    category: str
    house: Value | Number


class Arithmetic(NamedTuple):
    """One of `+ - * / %`, exact. `-x` is `0 - x`."""

    operator: str
    left: Expression
    right: Expression


class Abs(NamedTuple):
    operand: Expression


class Compare(NamedTuple):
    """One of `= != < <= > >=`. It is false if either side divides by zero."""

    operator: str
    left: Expression
    right: Expression


class Call(NamedTuple):
    """A relation, which takes these arguments and then the street."""

    name: str
    relation: Callable[..., Any]
    arguments: tuple[Value | Number, ...]


class Alldiff(NamedTuple):
    houses: tuple[Value | Number, ...]


class Not(NamedTuple):
    operand: Formula


class Connective(NamedTuple):
    """`and`, `or` or `xor` (an odd number are true), of two or more formulas."""

    operator: str
    operands: tuple[Formula, ...]


Expression = Value | Number | Measure | Arithmetic | Abs
Atom = Compare | Call
Formula = Atom | Alldiff | Not | Connective
Node = Expression | Formula


def constant(value: int | Fraction) -> Number:
    return Number(value.numerator if value.denominator == 1 else value)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Arithmetic(_, left, right) | Compare(_, left, right):
            return left, right
        case Abs(child) | Not(child) | Measure(_, child):
            return (child,)
        case Call(_, _, several) | Alldiff(several) | Connective(_, several):
            return several
    return ()


def walk(node: Node) -> Iterator[Node]:
    """`node` and all below it, in reading order."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(children(node)))


def unknowns(node: Node) -> tuple[Value | Measure, ...]:
    """The house numbers and measures on which `node` depends, each once, in reading order."""
    if isinstance(node, Value | Measure):
        return (node,)
    return tuple(dict.fromkeys(found for child in children(node) for found in unknowns(child)))
