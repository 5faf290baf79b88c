"""Interval arithmetic: what each nonlinear operator does to sets of integers, in both directions.

A set may come out too large, but never too small. The order of `labeling([ff], ...)` depends on
how much has been pruned, so `image` and `operands` prune about as much as SWI-Prolog does, even
where they could do more. A bound is an integer or an infinite float.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from math import inf
from typing import Any, Final

from relational.engine import sizes
from relational.engine.constraints.interval_sets import (
    INTEGERS,
    TRUTHS,
    IntervalSet,
    between,
    interval_set,
    single,
)

# A bound with more bits than this is not worth working out.
MAX_BITS: Final = 2**16

Sets = tuple[IntervalSet, IntervalSet]


class Propagator:
    """`z = x name y`, by Prolog's names. One with a single operand has it as both `x` and `y`.

    `value` gives None where there is no result. The other methods take sets that are not empty, and
    no 0 for a divisor.
    """

    is_division = False

    def __init__(self, name: str, value: Callable[[int, int], int | None], arity: int = 2) -> None:
        self.name, self.value, self.arity = name, value, arity

    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        """What the result may be."""
        return INTEGERS

    def tight_image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        """The same, with the bounds that SWI-Prolog does not find."""
        return self.image(xs, ys)

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        """Sets that the operands must also be in, for the result to be in `zs`."""
        return INTEGERS, INTEGERS


class Times(Propagator):
    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        if xs.size > 1 < ys.size and xs.low >= 0 <= ys.low:
            return between(xs.low * ys.low, xs.high * ys.high)
        if ys.size == 1:
            xs, ys = ys, xs
        if xs.size == 1:
            size = abs(xs.low)
            scaled = [(_product(a, size), _product(b, size)) for a, b in ys.intervals()]
            return interval_set(scaled).moved(xs.low)
        corners = [_product(a, b) for a in xs.bounds() for b in ys.bounds()]
        return between(min(corners), max(corners))

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        return self._factor(ys, zs), self._factor(xs, zs)

    def _factor(self, ys: IntervalSet, zs: IntervalSet) -> IntervalSet:
        """What may give one of `zs` when multiplied by one of `ys`."""
        if ys.size > 0 < zs.size and ys.low > 0 < zs.low and (ys.size > 1 or len(zs.edges) == 2):
            return between(-(-zs.low // ys.high), zs.high // ys.low)
        if zs.has(0) and ys.has(0):
            return INTEGERS
        if ys.size == 1 and ys.low:
            size = abs(ys.low)
            return interval_set([_factors(*ends, size, size) for ends in zs.intervals()]).moved(
                ys.low
            )
        low, high = zs.bounds()
        found = []
        if (positive := ys.at_least(1)).size:
            found.append(_factors(low, high, *positive.bounds()))
        if (negative := ys.moved(-1).at_least(1)).size:
            found.append(_factors(-high, -low, *negative.bounds()))
        lows, highs = zip(*found, strict=True) if found else ((1,), (0,))
        factors = between(min(lows), max(highs))
        return factors if zs.has(0) else factors.without(0)


class Quotient(Propagator):
    """`div`, which rounds down, and `//`, which rounds towards 0."""

    is_division = True

    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        if ys.size == 1:
            return self._rounded(_quotients, xs.moved(ys.low), abs(ys.low))
        (a, b), (c, d) = xs.bounds(), ys.bounds()
        if a < 0 or c < 0:
            return between(-max(-a, b), max(-a, b))
        return between(_floor(a, d), a // c) if xs.size == 1 else between(0, b)

    def tight_image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        if ys.size <= 1 or xs.size < 0:
            return self.image(xs, ys)
        divisors = [
            y for part in (ys.at_most(0), ys.at_least(0)) if part.size for y in part.bounds()
        ]
        corners: list[Any] = [self.value(x, y) for x in xs.bounds() for y in divisors]
        return between(min(corners), max(corners))

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        if ys.size == 1:
            return self._rounded(_dividends, zs, abs(ys.low)).moved(ys.low), INTEGERS
        (a, _), (c, d), (low, high) = xs.bounds(), ys.bounds(), zs.bounds()
        if a >= 0 and c >= 0 and xs.size == 1:
            return INTEGERS, between(a // (high + 1) + 1, a // low if low else inf)
        if a >= 0 and c >= 0 and zs.size == 1:
            return between(low * c, _product(high + 1, d) - 1), INTEGERS
        return INTEGERS, INTEGERS

    def _rounded(
        self, floored: Callable[[IntervalSet, int], IntervalSet], values: IntervalSet, y: int
    ) -> IntervalSet:
        """What `floored` gives for `div`, but for this operator."""
        if self.name == "div":
            return floored(values, y)
        below = floored(values.moved(-1).at_least(0), y).moved(-1)
        return below.join(floored(values.at_least(0), y))


class Modulo(Propagator):
    is_division = True

    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        return self.tight_image(xs, ys) if ys.size == 1 else INTEGERS

    def tight_image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        c, d = ys.bounds()
        return between(min(0, c + 1), max(0, d - 1))

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        if ys.size != 1:
            return INTEGERS, INTEGERS
        y = ys.low
        return _with_residue(xs.moved(y), abs(y), zs.moved(y)).moved(y), INTEGERS


class Remainder(Propagator):
    is_division = True

    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        (a, b), most = xs.bounds(), _magnitudes(ys).bounds()[1] - 1
        return between(max(min(a, 0), -most), min(max(b, 0), most))

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        if ys.size != 1:
            return INTEGERS, INTEGERS
        above = _with_residue(xs.at_least(0), abs(ys.low), zs.at_least(0))
        below = _with_residue(xs.moved(-1).at_least(0), abs(ys.low), zs.moved(-1).at_least(0))
        return above.join(below.moved(-1)), INTEGERS


class Absolute(Propagator):
    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        return _magnitudes(xs)

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        return _mirrored(zs), INTEGERS


class Extreme(Propagator):
    """`min` and `max`."""

    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        return between(*map(self.value, xs.bounds(), ys.bounds()))

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        low, high = zs.bounds()
        limit = between(-inf, high) if self.name == "max" else between(low, inf)
        return limit, limit


class Power(Propagator):
    def image(self, xs: IntervalSet, ys: IntervalSet) -> IntervalSet:
        (a, b), (c, d) = xs.bounds(), ys.bounds()
        if ys.size != 1:
            if a >= 1 and c >= 0:
                return between(_raised(a, c, 1), _raised(b, d, inf))
            return TRUTHS if a == b == 0 else INTEGERS
        if c <= 0:
            return between(-1, 1) if c else single(1)
        a, b = (xs if c % 2 else _magnitudes(xs)).bounds()
        powers = between(_raised(a, c, 0 if a >= 0 else -inf), _raised(b, c, inf))
        return powers if xs.has(0) else powers.without(0)

    def operands(self, xs: IntervalSet, ys: IntervalSet, zs: IntervalSet) -> Sets:
        if ys.size == 1:
            return self._bases(xs, ys.low, zs), INTEGERS
        (a, b), (low, high) = _magnitudes(xs).bounds(), _magnitudes(zs).bounds()
        if a >= 2:
            ys = ys.meet(between(_logarithm(low - 1, b) + 1, _logarithm(high, a)))
        c = ys.bounds()[0]
        return between(-_root(high, c), _root(high, c)) if c >= 1 else INTEGERS, ys

    def _bases(self, xs: IntervalSet, y: int, zs: IntervalSet) -> IntervalSet:
        if y <= 0:
            return between(-1, 1) if y else INTEGERS
        low, high = zs.bounds()
        bases = between(_root(low - 1, y) + 1 if low else 0, _root(high, y))
        if y % 2 == 0:
            is_split = zs.size == 1 or xs.bounds()[0] >= 0 or xs.bounds()[1] <= 0
            bases = _mirrored(bases) if is_split else between(-_root(high, y), _root(high, y))
        return bases if zs.has(0) else bases.without(0)


def _product(a: Any, b: Any) -> Any:
    if isinstance(a, int) and isinstance(b, int):
        return a * b
    return 0 if a == 0 or b == 0 else inf if (a > 0) == (b > 0) else -inf


def _floor(a: Any, b: Any) -> Any:
    """Of `a / b`, where `b` is positive."""
    return a if not isinstance(a, int) else a // b if isinstance(b, int) else 0


def _mirrored(values: IntervalSet) -> IntervalSet:
    return values.join(values.moved(-1))


def _magnitudes(values: IntervalSet) -> IntervalSet:
    return _mirrored(values).at_least(0)


def _factors(a: Any, b: Any, c: Any, d: Any) -> tuple[Any, Any]:
    """The bounds of what gives a product from `a` to `b` with a positive factor from `c` to `d`."""
    return -max(_floor(-a, c), _floor(-a, d)), max(_floor(b, c), _floor(b, d))


def _quotients(xs: IntervalSet, y: int) -> IntervalSet:
    return interval_set([(_floor(a, y), _floor(b, y)) for a, b in xs.intervals()])


def _dividends(zs: IntervalSet, y: int) -> IntervalSet:
    return interval_set([(_product(a, y), _product(b + 1, y) - 1) for a, b in zs.intervals()])


def _with_residue(xs: IntervalSet, y: int, residues: IntervalSet) -> IntervalSet:
    """Move the ends of `xs` in, until they lie between the ends of the residues modulo `y`."""
    low, high = residues.low, residues.high
    if residues.size == 0:
        return residues
    if xs.has_low and not low <= xs.low % y <= high:
        xs = xs.at_least(xs.low + (low - xs.low) % y)
    if xs.has_high and not low <= xs.high % y <= high:
        xs = xs.at_most(xs.high - (xs.high - high) % y)
    return xs


def _raised(base: Any, exponent: Any, otherwise: Any) -> Any:
    """A power, or `otherwise` if it is infinite or too large."""
    if not (isinstance(base, int) and isinstance(exponent, int)):
        return otherwise
    return base**exponent if (base.bit_length() - 1) * exponent <= MAX_BITS else otherwise


def _root(number: Any, degree: int) -> Any:
    """The greatest integer whose power is at most `number`, by Newton's method."""
    if not isinstance(number, int) or number == 0:
        return number
    if number < 0:
        return -_root(-number - 1, degree) - 1
    if degree >= number.bit_length():
        return 1
    root = 1 << -(-number.bit_length() // degree)
    while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = better
    return root


def _logarithm(number: Any, base: Any) -> Any:
    """The greatest exponent whose power is at most `number`. It is -1 if there is none."""
    if not isinstance(number, int):
        return number
    exponent = -1
    while number > 0:
        exponent, number = exponent + 1, _floor(number, base)
    return exponent


def _truncated(x: int, y: int) -> int:
    return x // y if (x < 0) == (y < 0) else -(-x // y)


def _power(x: int, y: int) -> int | None:
    """SWI-Prolog has 0 for a negative power of 0."""
    return sizes.power(x, abs(y)) if y >= 0 or abs(x) <= 1 else None


def _shift(x: int, places: int) -> int:
    sizes.check_size(places if x else 0)
    return x << places if places >= 0 else x >> -places


OPERATORS: Final = {
    each.name: each
    for each in (
        Times("*", sizes.multiply),
        Quotient("div", operator.floordiv),
        Quotient("//", _truncated),
        Modulo("mod", operator.mod),
        Remainder("rem", lambda x, y: x - y * _truncated(x, y)),
        Absolute("abs", lambda x, _: abs(x), 1),
        Extreme("min", min),
        Extreme("max", max),
        Power("^", _power),
        Propagator("<<", _shift),
        Propagator(">>", lambda x, places: _shift(x, -places)),
        Propagator("/\\", operator.and_),
        Propagator("\\/", operator.or_),
        Propagator("xor", operator.xor),
        Propagator("\\", lambda x, _: ~x, 1),
        Propagator("msb", lambda x, _: x.bit_length() - 1 if x > 0 else None, 1),
        Propagator("lsb", lambda x, _: (x & -x).bit_length() - 1 if x > 0 else None, 1),
        Propagator("popcount", lambda x, _: x.bit_count(), 1),
    )
}
