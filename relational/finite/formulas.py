"""Statements about integers, in a form that belongs to no solver.

A constraint of either language lowers itself to a `Formula`, and each solver is given that. In an
expression, a *variable* is any hashable object that is neither a number nor one of the classes
here. A formula is an expression too: it counts 1 if it holds, and 0 if not.

>>> evens = Sum([(1, Comparison(Apply("mod", (x, 2)), "==", 0)) for x in "xy"], 0)
>>> holds(Comparison(evens, "==", 1), {"x": 3, "y": 4})
True
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import trunc
from typing import Any, TypeAlias

Variable: TypeAlias = Hashable
Number: TypeAlias = int | Fraction
# A variable, a number or a `Composite`.
Expression: TypeAlias = Any

SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
# `div` and `mod` round down, as Python's do. `//` and `rem` round towards 0, as Prolog's do.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "*": operator.mul,
    "/": Fraction,
    "div": operator.floordiv,
    "mod": operator.mod,
    "//": lambda a, b: trunc(Fraction(a, b)),
    "rem": lambda a, b: a - b * trunc(Fraction(a, b)),
    "**": lambda a, b: a**b if b >= 0 else Fraction(a) ** b,
    "abs": abs,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
}

_NUMBERS = {int, Fraction}

Values: TypeAlias = Mapping[Variable, int]


class Composite:
    """An expression that is made of others."""

    __slots__ = ()

    def operands(self) -> Sequence[Expression]:
        raise NotImplementedError

    def value(self, values: Values) -> Any:
        """Raises ZeroDivisionError or IndexError where there is none."""
        raise NotImplementedError


@dataclass(slots=True, eq=False)
class Sum(Composite):
    """`constant` plus each term's expression times its coefficient."""

    terms: Sequence[tuple[Number, Expression]]
    constant: Number = 0

    def operands(self) -> Sequence[Expression]:
        return [term for _, term in self.terms]

    def value(self, values: Values) -> Any:
        return self.constant + sum([factor * value(term, values) for factor, term in self.terms])


@dataclass(slots=True, eq=False)
class Apply(Composite):
    """One of FUNCTIONS. An exponent must be an integer: a root needs a `Check`."""

    name: str
    args: Sequence[Expression]

    def operands(self) -> Sequence[Expression]:
        return self.args

    def value(self, values: Values) -> Any:
        return FUNCTIONS[self.name](*[value(arg, values) for arg in self.args])


@dataclass(slots=True, eq=False)
class Element(Composite):
    """`items[index]`, from 0."""

    index: Expression
    items: Sequence[Expression]

    def operands(self) -> Sequence[Expression]:
        return [self.index, *self.items]

    def value(self, values: Values) -> Any:
        index = value(self.index, values)
        if index < 0 or index != int(index):
            raise IndexError(index)
        return value(self.items[int(index)], values)


class Formula(Composite):
    """True or false. It is false if an expression directly inside it has no value."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Comparison(Formula):
    """`sign` is one of SIGNS."""

    left: Expression
    sign: str
    right: Expression

    def operands(self) -> Sequence[Expression]:
        return self.left, self.right

    def value(self, values: Values) -> Any:
        return SIGNS[self.sign](value(self.left, values), value(self.right, values))


@dataclass(slots=True, eq=False)
class And(Formula):
    parts: Sequence[Formula]

    def operands(self) -> Sequence[Expression]:
        return self.parts

    def value(self, values: Values) -> Any:
        return all(holds(part, values) for part in self.parts)


@dataclass(slots=True, eq=False)
class Or(Formula):
    parts: Sequence[Formula]

    def operands(self) -> Sequence[Expression]:
        return self.parts

    def value(self, values: Values) -> Any:
        return any(holds(part, values) for part in self.parts)


@dataclass(slots=True, eq=False)
class Not(Formula):
    part: Formula

    def operands(self) -> Sequence[Expression]:
        return (self.part,)

    def value(self, values: Values) -> Any:
        return not holds(self.part, values)


@dataclass(slots=True, eq=False)
class Distinct(Formula):
    """No two items are equal."""

    items: Sequence[Expression]

    def operands(self) -> Sequence[Expression]:
        return self.items

    def value(self, values: Values) -> Any:
        return len({value(item, values) for item in self.items}) == len(self.items)


@dataclass(slots=True, eq=False)
class Rows(Formula):
    """The items are one of the rows."""

    items: Sequence[Expression]
    rows: Collection[tuple[int, ...]]

    def operands(self) -> Sequence[Expression]:
        return self.items

    def value(self, values: Values) -> Any:
        return tuple([value(item, values) for item in self.items]) in self.rows


@dataclass(slots=True, eq=False)
class Circuit(Formula):
    """Going from each index to its successor, from 0, visits them all in one cycle."""

    successors: Sequence[Expression]

    def operands(self) -> Sequence[Expression]:
        return self.successors

    def value(self, values: Values) -> Any:
        following = {index: value(item, values) for index, item in enumerate(self.successors)}
        index = 0
        while index in following:
            index = following.pop(index)
        return index == 0 and not following


@dataclass(slots=True, eq=False)
class Check(Formula):
    """A Python function is true of the variables' values. A solver can only try values on it."""

    variables: Sequence[Variable]
    test: Callable[[tuple[int, ...]], bool]

    def operands(self) -> Sequence[Expression]:
        return self.variables

    def value(self, values: Values) -> Any:
        return self.test(tuple([value(variable, values) for variable in self.variables]))


def is_number(expression: Expression) -> bool:
    return type(expression) in _NUMBERS


def value(expression: Expression, values: Values) -> Any:
    """An expression's exact value. Raises ZeroDivisionError or IndexError if it has none."""
    if isinstance(expression, Composite):
        if isinstance(expression, Formula):
            return int(holds(expression, values))
        return expression.value(values)
    return expression if is_number(expression) else values[expression]


def holds(formula: Formula, values: Values) -> bool:
    try:
        return bool(formula.value(values))
    except (ZeroDivisionError, IndexError):
        return False


def walk(expression: Expression) -> Iterator[Expression]:
    """An expression and all that it is made of, from left to right."""
    stack = [expression]
    while stack:
        yield (expression := stack.pop())
        if isinstance(expression, Composite):
            stack += reversed(expression.operands())


def variables(expression: Expression) -> list[Variable]:
    """Each variable of an expression once, in the order of their first mention."""
    found: dict[Variable, None] = {}
    stack = [expression]
    while stack:
        if isinstance(part := stack.pop(), Composite):
            stack += reversed(part.operands())
        elif type(part) not in _NUMBERS:
            found[part] = None
    return list(found)
