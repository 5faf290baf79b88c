"""The bounds of any expression, and narrowing by them (Benhamou's HC4).

An interval is two exact numbers, of which either may be infinite. It may be too wide, but never too
narrow.
"""

from __future__ import annotations

from fractions import Fraction
from math import ceil, floor, inf, isqrt
from typing import Any, Final

from relational.engine.constraints.domains import domain_of, replace_set
from relational.engine.constraints.expressions import number
from relational.engine.constraints.interval_sets import IntervalSet
from relational.kernel.store import Store
from relational.kernel.terms import Cell, Struct, deref

Interval = tuple[Any, Any]

_ALL: Final[Interval] = (-inf, inf)
# To narrow a domain by less than one part in this many costs more than to label what is left.
_SHARE: Final = 16


def interval(store: Store, term: object) -> Interval:
    if not isinstance(term, Struct):
        term = deref(term)
        if isinstance(term, Cell):
            values = domain_of(store, term)
            return _ALL if values is None else (values.low, values.high)
        value = number(term)
        return (value, value) if isinstance(value, (int, Fraction)) else _ALL
    name, parts = term.name, [interval(store, arg) for arg in term.args]
    if _ALL in parts:
        return _ALL
    (a, b), (c, d) = parts[0], parts[-1]
    if name == "+":
        return sum([it[0] for it in parts]), sum([it[1] for it in parts])
    if name == "-":
        return (-b, -a) if len(parts) == 1 else (a - d, b - c)
    if _is_square(term):
        return max(a, -b, 0) ** 2, max(-a, b) ** 2
    if name == "*":
        return _hull([a * c, a * d, b * c, b * d])
    if name == "abs":
        return max(a, -b, 0), max(-a, b)
    if name == "min":
        return min(a, c), min(b, d)
    if name == "max":
        return max(a, c), max(b, d)
    if name == "mod":
        return min(c, 0), max(d, 0)
    if name == "**" and c == d and type(c) is int and c >= 0:
        return _hull([a**c, b**c, 0**c] if a < 0 < b else [a**c, b**c])
    if (name == "/" or name == "div") and not c <= 0 <= d:
        low, high = _quotient(parts[0], parts[1])
        return (floor(low), floor(high)) if name == "div" else (low, high)
    return _ALL


def _is_square(term: Struct) -> bool:
    return term.name == "*" and deref(term.args[0]) is deref(term.args[1])


def _hull(numbers: list[Any]) -> Interval:
    return min(numbers), max(numbers)


def _quotient(a: Interval, b: Interval) -> Interval:
    return _hull([Fraction(x, y) for x in a for y in b])


def confine(store: Store, term: object, low: Any, high: Any) -> bool:
    """Narrow an expression's domains to what can give it a value from `low` to `high`."""
    least, most = interval(store, term)
    if low <= least and most <= high:
        return True
    low, high = max(low, least), min(high, most)
    if low > high:
        return False
    if least == -inf:
        if isinstance(term, Struct) and term.name == "**" and high != inf:
            # A power of two or more is above 2**n once its exponent is above n.
            is_rising = interval(store, term.args[0])[0] >= 2
            return not is_rising or confine(store, term.args[1], -inf, int(high).bit_length())
        return True
    if not isinstance(term, Struct):
        cell = deref(term)
        values = domain_of(store, cell) if isinstance(cell, Cell) else None
        if values is None:
            return True
        rest = values.at_least(ceil(low)).at_most(floor(high))
        # Bounds can creep by one for ever, as in `y % x > x`, so a wide domain must lose a share.
        is_slight = rest.size > _SHARE and values.size - rest.size < values.size // _SHARE
        return is_slight or rest is values or replace_set(store, cell, rest)
    if low == high and term.name == "*" and _is_whole(store, term):
        factor = _known_factor(term)
        if factor and low % factor:
            return False
    for position, arg in enumerate(term.args):
        wanted = _operand(store, term, position, low, high)
        if not confine(store, arg, wanted[0], wanted[1]):
            return False
    return True


def _known_factor(term: object) -> Any:
    """The product of those factors of a product that are integers already."""
    if isinstance(term, Struct) and term.name == "*":
        return _known_factor(term.args[0]) * _known_factor(term.args[1])
    term = deref(term)
    return term if type(term) is int else 1


def _operand(store: Store, term: Struct, position: int, low: Any, high: Any) -> Interval:
    """Where one argument of an operation must lie, if the result does from `low` to `high`."""
    name = term.name
    others = [interval(store, arg) for at, arg in enumerate(term.args) if at != position]
    least, most = sum([it[0] for it in others]), sum([it[1] for it in others])
    if name == "+":
        return low - most, high - least
    if name == "-":
        return (low + least, high + most) if others and not position else (least - high, most - low)
    if _is_square(term) or (name == "**" and not position and least == most == 2):
        inner, outer = isqrt(floor(low)), isqrt(ceil(high)) + 1
        if _is_whole(store, term.args[0]):
            inner, outer = inner + (inner * inner < low), isqrt(floor(high))
        a, b = interval(store, term.args[0])
        return (inner if a > -inner else -outer), (-inner if b < inner else outer)
    if name == "*" and not least <= 0 <= most:
        if _is_whole(store, term.args[position]):
            corners = [(a, b) for a in (low, high) for b in (least, most)]
            return min([-(-a // b) for a, b in corners]), max([a // b for a, b in corners])
        return _quotient((low, high), (least, most))
    if name == "*" and not low <= 0 <= high and _is_whole(store, term.args[1 - position]):
        return -max(-low, high), max(-low, high)
    if name == "abs":
        return -high, high
    if name == "min":
        return low, inf
    if name == "max":
        return -inf, high
    if name == "div" and not position and least == most > 0:
        return ceil(low) * least, (floor(high) + 1) * least
    return _ALL


def _is_whole(store: Store, term: object) -> bool:
    """True if an expression's value is sure to be an integer."""
    if isinstance(term, Struct):
        is_closed = term.name in ("+", "-", "*", "div", "mod", "abs", "min", "max")
        if term.name == "**":
            power = deref(term.args[1])
            is_closed = isinstance(power, int) and power >= 0
        return is_closed and all(_is_whole(store, arg) for arg in term.args)
    term = deref(term)
    return domain_of(store, term) is not None if isinstance(term, Cell) else type(term) is int


def range_of(store: Store, term: object) -> IntervalSet | None:
    """The integers that an expression may come to, if it can come to nothing else."""
    low, high = interval(store, term)
    if low == -inf or high - low >= 2**62 or not _is_whole(store, term):
        return None
    return IntervalSet([low, high + 1])


def may_hold(store: Store, left: object, right: object, sign: str) -> bool:
    (a, b), (c, d) = interval(store, left), interval(store, right)
    if sign == "==":
        return bool(a <= d and c <= b)
    if sign == "!=":
        return not a == b == c == d
    if sign[0] == ">":
        a, d = c, b
    return bool(a < d or (a == d and len(sign) == 2))
