"""Arithmetic expressions. The kernel works out the commonest ones without coming here."""

import math
from random import Random
from typing import Any

from relational.engine.sizes import TooLargeError
from relational.kernel import NIL, Cell, Computed, Nil, Pair, Struct, deref
from relational.prolog.cycles import is_cyclic
from relational.prolog.errors import (
    error,
    evaluation_error,
    instantiation_error,
    resource_error,
    type_error,
)
from relational.prolog.runtime import functions
from relational.prolog.runtime.arguments import character
from relational.prolog.syntax.tokens import simplest
from relational.prolog.terms import NUMBERS, Key, String, indicator, struct

# Recursion is quicker than a stack of our own, and this deep it is far from Python's limit.
_MAX_RECURSION = 50


class Evaluator:
    """A program's arithmetic functions. Operands are worked out from right to left."""

    def __init__(self) -> None:
        # Not the `random` module's own, which is the embedding program's to seed.
        self.generator = Random()
        self.functions = functions.FUNCTIONS | functions.random_functions(self.generator)

    def prefer_rationals(self, is_on: bool) -> None:
        self.functions |= functions.WITH_RATIONALS if is_on else functions.FUNCTIONS

    def value(self, term: object, depth: int = 0) -> Any:
        term = deref(term)
        if isinstance(term, (int, float)):
            return term
        if not isinstance(term, Struct):
            return self._constant(term)
        args = term.args
        if not 0 < len(args) < 3 or depth > _MAX_RECURSION:
            return self._by_stack(term)
        last = self.value(args[-1], depth + 1)
        if len(args) == 1:
            return self._apply((term.name, 1), last)
        return self._apply((term.name, 2), self.value(args[0], depth + 1), last)

    def _by_stack(self, expression: Struct) -> object:
        if is_cyclic(expression):
            message = "an expression holds itself, as after X = X + 1 (type_error)."
            raise error(struct("type_error", "expression", expression), message=message)
        values: list[object] = []
        # None stands above a structure whose operands are being worked out.
        stack: list[Any] = [expression]
        while stack:
            term = deref(stack.pop())
            if term is None:
                whole = stack.pop()
                numbers = [values.pop() for _ in whole.args]
                values.append(self._apply((whole.name, len(numbers)), *numbers))
            elif isinstance(term, Struct):
                stack += [term, None, *term.args]
            else:
                values.append(self._constant(term))
        return values[0]

    def _constant(self, term: object) -> object:
        """The value of a term that has no operands."""
        if isinstance(term, NUMBERS):
            return term
        if isinstance(term, str):
            return self._apply((term, 0))
        if isinstance(term, Cell):
            raise instantiation_error()
        if isinstance(term, Computed):  # A fraction that Python's `num` has worked out.
            return term.value
        if isinstance(term, String) and len(term.text) == 1:
            return ord(term.text)
        if isinstance(term, Pair) and isinstance(deref(term.tail), Nil):
            if isinstance(item := deref(term.head), String):
                raise type_error("character", item)
            return ord(character(item, "character"))
        raise type_error(NIL if isinstance(term, (String, Pair)) else "evaluable", term)

    def _apply(self, key: Key, *numbers: object) -> object:
        function = self.functions.get(key)
        if function is None:
            raise type_error("evaluable", indicator(key))
        if key in functions.ON_INTEGERS:
            for number in numbers:
                if not isinstance(number, int):
                    raise type_error("integer", number, key)
        try:
            result = function(*numbers)
        except ZeroDivisionError:
            raise evaluation_error("zero_divisor", key) from None
        except TooLargeError as problem:
            raise resource_error(str(problem)) from None
        except OverflowError:
            raise evaluation_error("float_overflow") from None
        except ValueError:
            raise evaluation_error("undefined") from None
        if not isinstance(result, float):
            return result if isinstance(result, int) else simplest(result)
        if not (math.isfinite(result) or key in functions.UNCHECKED):
            raise evaluation_error("undefined" if math.isnan(result) else "float_overflow")
        return result
