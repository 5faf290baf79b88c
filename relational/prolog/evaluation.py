"""Arithmetic. The kernel works out the commonest operations on integers without coming here."""

import math
import operator
import random
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from relational.kernel import NIL, Cell, CyclicTermError, Nil, Pair, Provisional, Struct, deref
from relational.prolog.cycles import is_cyclic
from relational.prolog.errors import (
    evaluation_error,
    instantiation_error,
    resource_error,
    type_error,
)
from relational.prolog.terms import LONG_WALK, NUMBERS, Key, String, indicator
from relational.prolog.tokens import simplest

# Python takes some seconds to work out a power of this size, and cannot be hurried.
MAX_BITS = 2**25

# Not the `random` module's own, which is the embedding program's to seed.
generator = random.Random()


def _check_size(bits: float) -> None:
    if bits > MAX_BITS:
        raise resource_error(f"a power or a shift may have at most {MAX_BITS:,} bits")


def _divide(a: Any, b: Any) -> Any:
    if type(a) is int and type(b) is int and a % b == 0:
        return a // b
    if a == b == 0 and float in (type(a), type(b)):
        raise ValueError
    return a / b


def _quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _power(base: Any, exponent: Any) -> Any:
    if exponent == 0 or base == 1:
        return 1
    if isinstance(base, float) or not isinstance(exponent, int):
        return 1 / 0 if base == 0 and exponent < 0 else math.pow(base, exponent)
    if base == -1:
        return -1 if exponent % 2 else 1
    if exponent > 0 or isinstance(base, Fraction):
        _check_size(abs(exponent) * (max(abs(base.numerator), base.denominator).bit_length() - 1))
    return base**exponent


def _shift(value: int, places: int) -> int:
    _check_size(places if value else 0)
    return value << places if places >= 0 else value >> -places


def _round(value: Any) -> int:
    whole = math.floor(abs(Fraction(value)) + Fraction(1, 2))
    return whole if value >= 0 else -whole


def _to_integer(function: Callable[[Any], int]) -> Callable[[Any], Any]:
    return lambda x: x if isinstance(x, float) and not math.isfinite(x) else function(x)


def _extreme(choose: Callable[..., Any]) -> Callable[[Any, Any], Any]:
    return lambda a, b: (a if isinstance(a, float) else b) if a == b else choose(a, b)


def _logarithm(function: Callable[[Any], float]) -> Callable[[Any], float]:
    return lambda x: function(x) if x else -math.inf


def _rationalize(value: Any) -> Fraction:
    """The first convergent of the continued fraction that rounds to `value`."""
    rest, (top, bottom), (older_top, older_bottom) = Fraction(value), (1, 0), (0, 1)
    while True:
        whole, rest = divmod(rest, 1)
        top, older_top = whole * top + older_top, top
        bottom, older_bottom = whole * bottom + older_bottom, bottom
        if not rest or top / bottom == value:
            return Fraction(top, bottom)
        rest = 1 / rest


def _rational(function: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*numbers: Any) -> Any:
        for number in numbers:
            if isinstance(number, float):
                raise type_error("rational", number)
        return function(*numbers)

    return checked


_REAL = "sqrt sin cos tan asin acos atan exp sinh cosh tanh asinh acosh atanh erf erfc lgamma"
_ON_INTEGERS: dict[Key, Callable[..., Any]] = {
    ("//", 2): _quotient,
    ("rem", 2): lambda a, b: a - b * _quotient(a, b),
    ("mod", 2): operator.mod,
    ("div", 2): operator.floordiv,
    ("<<", 2): _shift,
    (">>", 2): lambda value, places: _shift(value, -places),
    ("/\\", 2): operator.and_,
    ("\\/", 2): operator.or_,
    ("xor", 2): operator.xor,
    ("\\", 1): operator.invert,
    ("gcd", 2): math.gcd,
    ("lcm", 2): math.lcm,
    ("msb", 1): lambda n: n.bit_length() - 1 if n > 0 else math.nan,
    ("lsb", 1): lambda n: (n & -n).bit_length() - 1 if n > 0 else math.nan,
    ("popcount", 1): int.bit_count,
    ("getbit", 2): lambda n, place: n >> place & 1,
    ("powm", 3): pow,
    ("succ", 1): lambda n: n + 1,
    ("random", 1): generator.randrange,
}
FUNCTIONS: dict[Key, Callable[..., Any]] = {
    **_ON_INTEGERS,
    **{(name, 1): getattr(math, name) for name in _REAL.split()},
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): _divide,
    ("**", 2): _power,
    ("^", 2): _power,
    ("-", 1): operator.neg,
    ("+", 1): operator.pos,
    ("eval", 1): operator.pos,
    ("abs", 1): abs,
    ("sign", 1): lambda x: type(x)((x > 0) - (x < 0)),
    ("min", 2): _extreme(min),
    ("max", 2): _extreme(max),
    ("float", 1): float,
    ("integer", 1): _to_integer(_round),
    ("round", 1): _to_integer(_round),
    ("truncate", 1): _to_integer(math.trunc),
    ("floor", 1): _to_integer(math.floor),
    ("ceiling", 1): _to_integer(math.ceil),
    ("ceil", 1): _to_integer(math.ceil),
    ("float_integer_part", 1): lambda x: type(x)(math.trunc(x)),
    ("float_fractional_part", 1): lambda x: x - math.trunc(x),
    ("rdiv", 2): _rational(Fraction),
    ("rational", 1): Fraction,
    ("rationalize", 1): _rationalize,
    ("numerator", 1): _rational(lambda x: x.numerator),
    ("denominator", 1): _rational(lambda x: x.denominator),
    ("log", 1): _logarithm(math.log),
    ("log2", 1): _logarithm(math.log2),
    ("log10", 1): _logarithm(math.log10),
    ("log", 2): lambda base, x: math.log(x) / math.log(base),
    ("atan2", 2): math.atan2,
    ("atan", 2): math.atan2,
    ("copysign", 2): lambda x, sign: abs(x) if math.copysign(1, sign) > 0 else -abs(x),
    ("nexttoward", 2): math.nextafter,
    ("pi", 0): lambda: math.pi,
    ("e", 0): lambda: math.e,
    ("inf", 0): lambda: math.inf,
    ("nan", 0): lambda: math.nan,
    ("epsilon", 0): lambda: sys.float_info.epsilon,
    ("max_integer", 0): lambda: 2**63 - 1,
    ("min_integer", 0): lambda: -(2**63),
    ("random_float", 0): generator.random,
    ("cputime", 0): time.process_time,
    ("realtime", 0): lambda: int(time.time()),
}
WITH_RATIONALS = FUNCTIONS | {
    ("/", 2): lambda a, b: _divide(a if isinstance(b, float) else a + Fraction(0), b),
    **{
        (name, 2): lambda a, b: _power(a if isinstance(a, float) else Fraction(a), b)
        for name in ("^", "**")
    },
}
# These may give a float that is not finite.
_UNCHECKED = {"inf", "nan", "min", "max", "integer", "round", "truncate", "floor", "ceiling"}


def evaluate(expression: object, functions: dict[Key, Callable[..., Any]] = FUNCTIONS) -> Any:
    expression = deref(expression)
    if isinstance(expression, (int, float)):
        return expression
    values: list[Any] = []
    # A key stands below the operands of its function. They are worked out from right to left.
    stack = [expression]
    has_no_cycle = False
    while stack:
        term = stack.pop()
        if isinstance(term, tuple):
            values.append(_apply(functions, term, [values.pop() for _ in range(term[1])]))
        elif isinstance(term := deref(term), Struct):
            stack.append((term.name, len(term.args)))
            stack += term.args
            if len(stack) > LONG_WALK and not has_no_cycle:
                if is_cyclic(expression):
                    raise CyclicTermError
                has_no_cycle = True
        elif isinstance(term, str):
            stack.append((term, 0))
        else:
            values.append(term if isinstance(term, NUMBERS) else _character(term))
    return values[0]


def _character(term: object) -> object:
    """The code of `"a"`, `[a]` or `[97]`."""
    if isinstance(term, Cell):
        raise instantiation_error()
    if isinstance(term, Provisional):  # A fraction that Python's `num` has worked out.
        return term.value
    if isinstance(term, String) and len(term.text) == 1:
        return ord(term.text)
    if isinstance(term, Pair) and isinstance(deref(term.tail), Nil):
        item = deref(term.head)
        return ord(item) if isinstance(item, str) and len(item) == 1 else evaluate(item)
    raise type_error(NIL if isinstance(term, (String, Pair)) else "evaluable", term)


def _apply(functions: dict[Key, Callable[..., Any]], key: Any, numbers: list[Any]) -> Any:
    function = functions.get(key)
    if function is None:
        raise type_error("evaluable", indicator(key))
    if key in _ON_INTEGERS:
        for number in numbers:
            if not isinstance(number, int):
                raise type_error("integer", number, key)
    try:
        result = function(*numbers)
    except ZeroDivisionError:
        raise evaluation_error("zero_divisor", key) from None
    except OverflowError:
        raise evaluation_error("float_overflow") from None
    except ValueError:
        raise evaluation_error("undefined") from None
    if not isinstance(result, float):
        return result if isinstance(result, int) else simplest(result)
    if math.isfinite(result) or key[0] in _UNCHECKED or key in (("-", 1), ("abs", 1)):
        return result
    raise evaluation_error("undefined" if math.isnan(result) else "float_overflow")
