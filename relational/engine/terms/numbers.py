"""Exact numbers. Those of NumPy, `decimal` and SymPy are known by the `numbers` protocols alone."""

import operator
from collections.abc import Callable
from fractions import Fraction
from numbers import Integral, Number, Rational
from sys import float_info
from typing import Any, TypeAlias

from relational.engine.errors import NotANumberError
from relational.kernel import Provisional, Store, register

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
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def exact(term: Any) -> Any:
    """A number as an int or a Fraction, unless it is irrational. A float is what it prints as."""
    if type(term) is int:
        return term
    if isinstance(term, Provisional):
        return term.value
    if isinstance(term, Integral):
        return int(term)
    if isinstance(term, Rational):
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


def is_equal(number: Exact, other: Any) -> bool:
    try:
        return bool(number == exact(other))
    except NotANumberError:
        return False


def _is_misprinted(number: int) -> bool:
    """True if a float prints as this integer and yet does not equal it, as 6.022e23 does."""
    is_inexact = abs(number) < float_info.max and float(number) != number
    return is_inexact and exact(float(number)) == number


def as_term(number: Exact, store: Store) -> object:
    """The term to bind a variable to, when this number is worked out for it."""
    if type(number) is int and not _is_misprinted(number):
        return number
    return Provisional(number, is_equal, register(store.fresh().stamp))


class DecimalFraction(Fraction):
    """A result such as 3/10, which equals the float 0.3 that would have satisfied it."""

    def __eq__(self, other: object) -> bool:
        return is_equal(Fraction(self), other)

    __hash__ = Fraction.__hash__

    def __repr__(self) -> str:
        return repr(Fraction(self))


def as_value(term: Provisional) -> Any:
    if term.met.value is not None:
        return term.met.value
    return term.value if type(term.value) is int else DecimalFraction(term.value)
