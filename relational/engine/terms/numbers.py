"""Exact numbers. Those of NumPy, `decimal` and SymPy are known by the `numbers` protocols alone."""

import operator
import threading
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import isfinite
from numbers import Integral, Number, Rational
from sys import float_info
from typing import Any, TypeAlias

from relational.engine.errors import NotANumberError
from relational.kernel import Computed, Store, settled

Exact: TypeAlias = int | Fraction

# Each operation's function, and how tightly it binds when printed.
OPERATIONS: dict[str, tuple[Callable[..., Any], int]] = {
    "+": (lambda *terms: sum(terms), 1),
    "*": (operator.mul, 2),
    "/": (operator.truediv, 2),
    "//": (operator.floordiv, 2),
    "%": (operator.mod, 2),
    "neg": (operator.neg, 3),
    "**": (operator.pow, 4),
    "abs": (abs, 5),
    "min": (min, 5),
    "max": (max, 5),
    "num": (lambda term: term, 5),
}


def exact(term: Any) -> Any:
    """A number as an int or a Fraction, unless it is irrational. A float is what it prints as."""
    if type(term) is int:
        return term
    if isinstance(term, Computed):
        return exact(term.value)
    if type(term) is Fraction:
        number = term
    elif type(term) is float and isfinite(term):
        number = Fraction(*Decimal(repr(term)).as_integer_ratio())  # Fraction parses slowly.
    elif isinstance(term, Integral):
        return int(term)
    elif isinstance(term, Rational):
        number = Fraction(int(term.numerator), int(term.denominator))
    elif isinstance(term, Number) and getattr(term, "is_finite", True) is not False:
        try:
            number = Fraction(_printed(term))
        except ValueError:
            raise NotANumberError(term) from None
    elif getattr(term, "is_number", False) and term.is_finite is not False:
        return term
    else:
        raise NotANumberError(term)
    return int(number) if number.denominator == 1 else number


def _printed(number: Any) -> str:
    # A SymPy Float that was made from a float prints fewer digits than it has.
    is_double = isinstance(number, float) or (
        hasattr(number, "is_Float") and number == float(number)
    )
    return repr(float(number)) if is_double else str(number)


def integer(term: Any) -> int | None:
    """The int that a term equals, if there is one."""
    if type(term) is int:
        return term
    try:
        number = exact(term)
    except NotANumberError:
        return None
    return number if type(number) is int else None


def is_equal(number: Any, other: Any) -> bool:
    try:
        return bool(exact(number) == exact(other))
    except NotANumberError:
        return False


def _is_misprinted(number: int) -> bool:
    """True if a float either prints as this integer or equals it, but not both, as 2e23 does."""
    if not 2**float_info.mant_dig < abs(number) < float_info.max:
        return False
    return (float(number) == number) != is_equal(number, float(number))


def as_term(number: Exact, store: Store) -> object:
    """The term to bind a variable to, when this number is worked out for it."""
    if type(number) is int and not _is_misprinted(number):
        return number
    return _computed(number, store)


def _computed(number: Any, store: Store) -> Computed:
    return Computed(number, _may_meet, store.register())


class _Meetings(threading.local):
    """How often this thread has found a computed number equal to another."""

    count = 0


MEETINGS = _Meetings()


def _may_meet(number: Any, other: Any) -> bool:
    if found := is_equal(number, other):
        MEETINGS.count += 1
    return found


def exact_sum(values: Sequence[Any], store: Store) -> object:
    """The term for a sum. It is a float or a Decimal if the values are, and one can say it.

    Raises NotANumberError unless they are all finite numbers.
    """
    total = exact(sum(map(exact, values)))
    if not isinstance(total, int | Fraction):
        return total
    kinds = {type(value) for value in values if not isinstance(value, Rational)}
    if kinds and -float_info.max < total < float_info.max:
        rounded = Decimal(total.numerator) / total.denominator if Decimal in kinds else float(total)
        if is_equal(total, rounded):
            return _computed(rounded, store)
    return as_term(total, store)


class DecimalFraction(Fraction):
    """A result such as 3/10, which equals the float 0.3 that would have satisfied it."""

    def __eq__(self, other: object) -> bool:
        return is_equal(Fraction(self), other)

    __hash__ = Fraction.__hash__

    def __repr__(self) -> str:
        return repr(Fraction(self))


def as_value(term: Computed) -> Any:
    if not isinstance(met := settled(term), Computed):
        return met
    return DecimalFraction(term.value) if isinstance(term.value, Fraction) else term.value
