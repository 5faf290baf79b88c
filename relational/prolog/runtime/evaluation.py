"""Arithmetic. The kernel works out the commonest operations on integers without coming here.

It is compiled, and so has those of `functions` that inner loops call and C does not have.
"""

from __future__ import annotations

import math
import operator
import random
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Final, final

from relational.engine.sizes import TooLargeError, check_size, size_of
from relational.kernel import NIL, Cell, Computed, Machine, Nil, Pair, Struct, deref
from relational.prolog.cycles import is_cyclic
from relational.prolog.errors import (
    error,
    evaluation_error,
    instantiation_error,
    resource_error,
    type_error,
)
from relational.prolog.runtime.arguments import character
from relational.prolog.runtime.libraries import keys_in
from relational.prolog.syntax.tokens import simplest
from relational.prolog.terms import NUMBERS, String, indicator, struct

# Recursion is quicker, but compiled code does not check its stack.
_MAX_RECURSION: Final = 50
# These may give a float that is not finite.
_UNCHECKED: Final = frozenset(
    keys_in(
        """inf/0 nan/0 -/1 +/1 eval/1 abs/1 sign/1 copysign/2 min/2 max/2 integer/1 round/1
        truncate/1 trunc/1 floor/1 ceiling/1 ceil/1"""
    )
)


def divide(a: Any, b: Any) -> Any:
    if isinstance(a, int) and isinstance(b, int):
        return a // b if a % b == 0 else operator.truediv(a, b)
    if not a and not b:
        raise ValueError
    return a / b


def quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def power(base: Any, exponent: Any) -> Any:
    if exponent == 0 or (base == 1 and not isinstance(base, float)):
        return 1
    if isinstance(exponent, Fraction) and (root := _root(base, exponent.denominator)) is not None:
        return power(root, exponent.numerator)
    if isinstance(base, float) or not isinstance(exponent, int):
        if base == 0 and exponent < 0:
            raise ZeroDivisionError
        is_exact_zero = base == 0 and not isinstance(base, float)
        return 0 if is_exact_zero else math.pow(base, exponent)
    if base == -1:
        return -1 if exponent % 2 else 1
    if exponent > 0 or not isinstance(base, int):
        check_size(abs(exponent) * size_of(base))
    return operator.pow(base, exponent)


def _root(number: Any, degree: int) -> Fraction | None:
    """The root of a rational number, if that is rational too."""
    if isinstance(number, float) or (number < 0 and degree % 2 == 0):
        return None
    top, bottom = (integer_root(abs(n), degree) for n in (number.numerator, number.denominator))
    root = Fraction(top if number > 0 else -top, bottom)
    return root if root**degree == number else None


def integer_root(number: int, degree: int) -> int:
    """The root of a natural number, rounded down. It is Newton's method, from above."""
    if number.bit_length() <= degree:
        return min(number, 1)
    root = 2 << (number.bit_length() // degree)
    while (lower := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = lower
    return root


def shift(value: int, places: int) -> int:
    check_size(places if value else 0)
    return value << places if places >= 0 else value >> -places


@final
class Function:
    def __init__(self, name: str, arity: int, call: Callable[..., Any], on_integers: bool) -> None:
        self.key = (name, arity)
        self.call = call
        self.on_integers = on_integers

    def apply(self, numbers: tuple[object, ...]) -> object:
        if self.on_integers:
            for number in numbers:
                if not isinstance(number, int):
                    raise type_error("integer", number, self.key)
        try:
            result: object = self.call(*numbers)
        except ZeroDivisionError:
            raise evaluation_error("zero_divisor", self.key) from None
        except TooLargeError as problem:
            raise resource_error(str(problem)) from None
        except OverflowError:
            raise evaluation_error("float_overflow") from None
        except ValueError:
            raise evaluation_error("undefined") from None
        if not isinstance(result, float):
            return result if isinstance(result, int) else simplest(result)
        if (math.isinf(result) or math.isnan(result)) and self.key not in _UNCHECKED:
            raise evaluation_error("undefined" if math.isnan(result) else "float_overflow")
        return result


@final
class Evaluator:
    """A program's arithmetic functions: for each arity, by name."""

    def __init__(self) -> None:
        self.functions: list[dict[object, Function]] = [{}, {}, {}, {}]
        # Not the `random` module's own, which is the embedding program's to seed.
        self.generator = random.Random()

    def define(self, name: str, arity: int, call: Callable[..., Any], on_integers: bool) -> None:
        self.functions[arity][name] = Function(name, arity, call, on_integers)

    def value(self, term: object, depth: int = 0) -> object:
        """Operands are worked out from right to left, which decides among their errors."""
        term = deref(term)
        if isinstance(term, (int, float)):
            return term
        if not isinstance(term, Struct) or not 0 < len(term.args) < 3 or depth > _MAX_RECURSION:
            return self._by_stack(term)
        args = term.args
        last = self.value(args[-1], depth + 1)
        if len(args) == 1:
            return self._function(term.name, 1).apply((last,))
        first = self.value(args[0], depth + 1)
        return self._function(term.name, 2).apply((first, last))

    def _function(self, name: Any, arity: int) -> Function:
        function = self.functions[arity].get(name) if arity < len(self.functions) else None
        if function is None:
            raise type_error("evaluable", indicator((name, arity)))
        return function

    def _by_stack(self, expression: object) -> object:
        if isinstance(expression, (Struct, Pair)) and is_cyclic(expression):
            message = "an expression holds itself, as after X = X + 1 (type_error)."
            raise error(struct("type_error", "expression", expression), message=message)
        values: list[object] = []
        # None stands above a structure whose operands are being worked out.
        stack: list[Any] = [expression]
        while stack:
            term = deref(stack.pop())
            if term is None:
                whole = stack.pop()
                numbers = tuple([values.pop() for _ in whole.args])
                values.append(self._function(whole.name, len(numbers)).apply(numbers))
            elif isinstance(term, Struct):
                stack += [term, None, *term.args]
            elif isinstance(term, Pair) and isinstance(deref(term.tail), Nil):
                if isinstance(item := deref(term.head), String):
                    raise type_error("character", item)
                values.append(ord(character(item, "character")))
            elif isinstance(term, str):
                values.append(self._function(term, 0).apply(()))
            else:
                values.append(_number(term))
        return values[0]


def _number(term: object) -> object:
    if isinstance(term, NUMBERS):
        return term
    if isinstance(term, Cell):
        raise instantiation_error()
    if isinstance(term, Computed):  # A fraction that Python's `num` has worked out.
        return term.value
    if isinstance(term, String) and len(term.text) == 1:
        return ord(term.text)
    raise type_error(NIL if isinstance(term, (String, Pair)) else "evaluable", term)


def is_(evaluator: Evaluator, machine: Machine, result: object, expression: object) -> bool:
    return machine.unify(result, evaluator.value(expression))


def compares(evaluator: Evaluator, holds: Any, machine: Machine, a: object, b: object) -> object:
    x: Any = evaluator.value(a)
    y: Any = evaluator.value(b)
    if isinstance(x, float) != isinstance(y, float) and max(abs(x), abs(y)) < sys.float_info.max:
        return holds(float(x), float(y))
    return holds(x, y)
