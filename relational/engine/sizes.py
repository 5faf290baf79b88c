"""The limit on the size of a number that is worked out, in either language."""

from fractions import Fraction
from typing import Any

from relational.engine.control import Clock
from relational.engine.terms.numbers import Exact

# Python takes some seconds to work out a number of this size, and cannot be hurried.
MAX_BITS = 2**25
# A product of this many bits takes a millisecond, beside which a look at the clock is nothing.
_SLOW = 2**17
_WORD = 2**63


class TooLargeError(OverflowError):
    """A product or a power would have more than MAX_BITS."""


def check_size(bits: int) -> None:
    if bits > MAX_BITS:
        raise TooLargeError(f"a product, a power or a shift may have at most {MAX_BITS:,} bits")


def size_of(number: Exact) -> int:
    """The bits that a number adds to a product, at least."""
    return max(number.numerator.bit_length(), number.denominator.bit_length()) - 1


def multiply(a: Any, b: Any) -> Any:
    """`a * b`, within the limit on size if they are exact."""
    if type(a) is int and type(b) is int and abs(a) < _WORD and abs(b) < _WORD:
        return a * b
    if type(a) is not float and type(b) is not float and (bits := size_of(a) + size_of(b)) > _SLOW:
        check_size(bits)
        if clock := Clock.running.get():
            clock.check()
    return a * b


def power(base: Exact, exponent: int) -> Any:
    """`base ** exponent`, exactly and within the limit on size."""
    check_size(abs(exponent) * size_of(base))
    return (base if exponent >= 0 else Fraction(base)) ** exponent
