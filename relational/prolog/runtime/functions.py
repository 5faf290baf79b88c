"""The arithmetic functions, by name."""

import math
import operator
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from relational.engine.sizes import check_size, multiply, size_of
from relational.prolog.errors import domain_error, evaluation_error, type_error
from relational.prolog.runtime.libraries import keys_in
from relational.prolog.terms import Key


def _divide(a: Any, b: Any) -> Any:
    if isinstance(a, int) and isinstance(b, int):
        return a // b if a % b == 0 else operator.truediv(a, b)
    if not a and not b:
        raise ValueError
    return a / b


def _quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _power(base: Any, exponent: Any) -> Any:
    if exponent == 0 or (base == 1 and not isinstance(base, float)):
        return 1
    if isinstance(exponent, Fraction) and (root := _root(base, exponent.denominator)) is not None:
        return _power(root, exponent.numerator)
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


def _shift(value: int, places: int) -> int:
    check_size(places if value else 0)
    return value << places if places >= 0 else value >> -places


def _at_least(*least: int) -> Callable[[Callable[..., int]], Callable[..., int]]:
    """Refuse each argument that is below its own least value, which is 0 or 1."""

    def checked(function: Callable[..., int], *numbers: int) -> int:
        for number, bound in zip(numbers, least, strict=True):
            if number < bound:
                raise domain_error("not_less_than_one" if bound else "not_less_than_zero", number)
        return function(*numbers)

    return lambda function: partial(checked, function)


def _round(value: Any) -> int:
    whole = math.floor(abs(Fraction(value)) + Fraction(1, 2))
    return whole if value >= 0 else -whole


def _to_integer(function: Callable[[Any], int]) -> Callable[[Any], Any]:
    return lambda x: x if isinstance(x, float) and not math.isfinite(x) else function(x)


def _extreme(choose: Callable[..., Any]) -> Callable[[Any, Any], Any]:
    """NaN gives way to any number. Of two equals, -0.0 is less, or else a float is taken."""

    def extreme(a: Any, b: Any) -> Any:
        if a != b:
            return b if a != a else a if b != b else choose(a, b)
        if a == 0 and math.copysign(1, a) != math.copysign(1, b):
            return choose(a, b, key=lambda zero: math.copysign(1, zero))
        return a if isinstance(a, float) else b

    return extreme


def _integer_part(x: Any) -> Any:
    return math.modf(x)[1] if isinstance(x, float) else math.trunc(x)


def _fractional_part(x: Any) -> Any:
    return math.modf(x)[0] if isinstance(x, float) else x - math.trunc(x)


def _exactly(convert: Callable[[Any], Fraction]) -> Callable[[Any], Fraction]:
    def checked(x: Any) -> Fraction:
        if isinstance(x, float) and math.isinf(x):
            raise evaluation_error("rational_overflow")
        return convert(x)

    return checked


def _with_poles(function: Callable[[Any], float], *poles: int) -> Callable[[Any], float]:
    return lambda x: math.inf if x in poles else function(x)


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


_REAL = "sqrt sin cos tan asin acos atan exp sinh cosh tanh asinh acosh erf erfc"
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
    ("msb", 1): _at_least(1)(lambda n: n.bit_length() - 1),
    ("lsb", 1): _at_least(1)(lambda n: (n & -n).bit_length() - 1),
    ("popcount", 1): _at_least(0)(int.bit_count),
    ("getbit", 2): _at_least(0, 0)(lambda n, place: n >> place & 1),
    ("powm", 3): _at_least(0, 0, 1)(pow),
    ("succ", 1): lambda n: n + 1,
}
FUNCTIONS: dict[Key, Callable[..., Any]] = {
    **_ON_INTEGERS,
    **{(name, 1): getattr(math, name) for name in _REAL.split()},
    ("atanh", 1): _with_poles(math.atanh, -1, 1),
    ("lgamma", 1): _with_poles(math.lgamma, 0),
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): multiply,
    ("/", 2): _divide,
    ("**", 2): _power,
    ("^", 2): _power,
    ("-", 1): operator.neg,
    ("+", 1): operator.pos,
    ("eval", 1): operator.pos,
    ("abs", 1): abs,
    ("sign", 1): lambda x: x if x != x else type(x)((x > 0) - (x < 0)),
    ("min", 2): _extreme(min),
    ("max", 2): _extreme(max),
    ("float", 1): float,
    ("integer", 1): _to_integer(_round),
    ("round", 1): _to_integer(_round),
    ("truncate", 1): _to_integer(math.trunc),
    ("trunc", 1): _to_integer(math.trunc),
    ("floor", 1): _to_integer(math.floor),
    ("ceiling", 1): _to_integer(math.ceil),
    ("ceil", 1): _to_integer(math.ceil),
    ("float_integer_part", 1): _integer_part,
    ("float_fractional_part", 1): _fractional_part,
    ("rdiv", 2): _rational(Fraction),
    ("rational", 1): _exactly(Fraction),
    ("rationalize", 1): _exactly(_rationalize),
    ("numerator", 1): _rational(lambda x: x.numerator),
    ("denominator", 1): _rational(lambda x: x.denominator),
    ("log", 1): _logarithm(math.log),
    ("log2", 1): _logarithm(math.log2),
    ("log10", 1): _logarithm(math.log10),
    ("log", 2): lambda base, x: math.log(x) / math.log(base),
    ("cot", 1): lambda x: 1 / math.tan(x),
    ("acot", 1): lambda x: math.atan(1 / x),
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
    ("max_tagged_integer", 0): lambda: 2**56 - 1,
    ("min_tagged_integer", 0): lambda: -(2**56),
    ("cputime", 0): time.process_time,
    ("realtime", 0): lambda: int(time.time()),
}
ON_INTEGERS = frozenset([*_ON_INTEGERS, ("random", 1)])
# Only these may give a float that is not finite.
UNCHECKED = frozenset(
    keys_in(
        """inf/0 nan/0 -/1 +/1 eval/1 abs/1 sign/1 copysign/2 min/2 max/2 integer/1 round/1
        truncate/1 trunc/1 floor/1 ceiling/1 ceil/1"""
    )
)
# What the flag `prefer_rationals` changes.
WITH_RATIONALS: dict[Key, Callable[..., Any]] = {
    ("/", 2): lambda a, b: _divide(a if isinstance(b, float) else a + Fraction(0), b),
    **{
        (name, 2): lambda a, b: _power(a if isinstance(a, float) else Fraction(a), b)
        for name in ("^", "**")
    },
}


def random_functions(generator: Random) -> dict[Key, Callable[..., Any]]:
    return {("random", 1): _at_least(1)(generator.randrange), ("random_float", 0): generator.random}
