"""`z = x op y` for each nonlinear operation. A bound is an integer or an infinite float."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any, Final

from relational.engine.constraints.domains import as_integer, clip, exclude, in_set, set_of
from relational.engine.constraints.interval_sets import IntervalSet, interval_set, single
from relational.kernel import Cell, Store, Struct, deref
from relational.prolog.runtime.evaluation import Evaluator
from relational.prolog.runtime.functions import install

UNARY: Final = ("abs", "\\", "msb", "lsb", "popcount")
DIVISIONS: Final = ("//", "div", "mod", "rem", "rdiv")
BINARY: Final = (*DIVISIONS, "*", "^", "min", "max", "<<", ">>", "/\\", "\\/", "xor")
# A bound with more bits than this is not worth working out.
_MAX_BITS: Final = 2**16
_EVALUATOR: Final = Evaluator()
install(_EVALUATOR)


def operation(store: Store, name: str, x: object, y: object, z: object) -> bool:
    """An operation with one operand has it as both `x` and `y`."""
    x, y, z = deref(x), deref(y), deref(z)
    if name in DIVISIONS:
        if not exclude(store, y, 0):
            return False
        if name == "rdiv":
            return operation(store, "*", z, y, x)
    if not isinstance(x, Cell) and not isinstance(y, Cell):
        value = _value(name, as_integer(x), as_integer(y))
        return value is not None and in_set(store, z, single(value))
    if x is y and name == "*":
        name, y = "^", 2
    elif isinstance(y, int) and name in ("<<", ">>") and abs(y) < _MAX_BITS:
        name, y = "*" if (name == "<<") == (y > 0) else "div", 2 ** abs(y)
    elif isinstance(x, Cell) and not isinstance(y, Cell) and name in ("*", "min", "max"):
        x, y = y, x
    same = _simplified(store, name, x, y, z)
    if same is not None:
        return store.unify(z, same)
    rule = _RULES.get(name)
    if rule is not None and not rule(store, name, x, y, z):
        return False
    is_solved = not isinstance(z, Cell) and (
        name == "abs" or (name in ("^", "//", "div") and isinstance(y, int) and y > 0)
    )
    if not is_solved:
        store.suspend(operation, [name, x, y, z], _watched(x, y, z))
    return True


def _watched(x: object, y: object, z: object) -> list[Cell]:
    """Those that were unbound. One that a rule has just bound wakes the operation again."""
    return [it for it in (x, y, z) if isinstance(it, Cell)]


def _value(name: str, x: int, y: int) -> int | None:
    if name == "*":
        return x * y
    if name == "^" and y < 0 and abs(x) != 1:
        return None if x else 0
    return as_integer(_EVALUATOR.value(Struct(name, [x] if name in UNARY else [x, y])))


def _simplified(store: Store, name: str, x: object, y: object, z: object) -> object:
    """The operand or the number that the result must be, if there is one."""
    if name == "*":
        return 0 if x == 0 else y if x == 1 else None
    if name == "^":
        return 1 if x == 1 or y == 0 else x if y == 1 else None
    if name in ("//", "div"):
        return 1 if x is y else x if y == 1 else None
    if name not in ("mod", "rem", "min", "max"):
        return None
    a, b = set_of(store, x).bounds()
    if name in ("mod", "rem"):
        if x is y or y == 1 or y == -1:
            return 0
        return x if isinstance(y, int) and a >= 0 and b < y else None
    c, d = set_of(store, y).bounds()
    if b < c or d < a:
        return x if (b < c) == (name == "min") else y
    is_beaten = isinstance(x, int) and isinstance(z, int) and (z > x if name == "max" else z < x)
    return y if is_beaten else None


def _product(a: Any, b: Any) -> Any:
    if isinstance(a, int) and isinstance(b, int):
        return a * b
    return 0 if a == 0 or b == 0 else inf if (a > 0) == (b > 0) else -inf


def _floor(a: Any, b: Any) -> Any:
    """Of `a / b`, where `b` is positive."""
    return a if not isinstance(a, int) else a // b if isinstance(b, int) else 0


def _magnitudes(values: IntervalSet) -> IntervalSet:
    return _mirrored(values).at_least(0)


def _mirrored(values: IntervalSet) -> IntervalSet:
    return values.join(values.moved(-1))


def _factors(products: list[tuple[Any, Any]], c: Any, d: Any) -> list[tuple[Any, Any]]:
    """What may give one of these products with a positive factor from `c` to `d`."""
    return [
        (-max(_floor(-a, c), _floor(-a, d)), max(_floor(b, c), _floor(b, d))) for a, b in products
    ]


def _times(store: Store, name: str, x: object, y: object, z: object) -> bool:
    if isinstance(x, int):
        sign, size = 1 if x > 0 else -1, abs(x)
        scaled = [(_product(a, size), _product(b, size)) for a, b in set_of(store, y).intervals()]
        if not in_set(store, z, interval_set(scaled).moved(sign)):
            return False
        factors = interval_set(_factors(set_of(store, z).intervals(), size, size))
        return in_set(store, y, factors.moved(sign)) and (y is not z or store.unify(y, 0))
    a, b = set_of(store, x).bounds()
    c, d = set_of(store, y).bounds()
    corners = [_product(a, c), _product(a, d), _product(b, c), _product(b, d)]
    if not clip(store, z, min(corners), max(corners)):
        return False
    return _factor(store, x, y, z) and _factor(store, y, x, z)


def _factor(store: Store, x: object, y: object, z: object) -> bool:
    ys, zs = set_of(store, y), set_of(store, z)
    if zs.has(0):
        if ys.has(0):
            return True
    elif not exclude(store, x, 0) or (y is z and not store.unify(x, 1)):
        return False
    low, high = zs.bounds()
    found: list[tuple[Any, Any]] = []
    if not ys.has_high or ys.high > 0:
        c, d = ys.at_least(1).bounds()
        found += _factors([(low, high)], c, d)
    if not ys.has_low or ys.low < 0:
        c, d = ys.at_most(-1).bounds()
        found += _factors([(-high, -low)], -d, -c)
    return bool(found) and clip(store, x, min(found)[0], max([it[1] for it in found]))


def _quotients(xs: IntervalSet, y: int) -> IntervalSet:
    return interval_set([(_floor(a, y), _floor(b, y)) for a, b in xs.intervals()])


def _dividends(zs: IntervalSet, y: int) -> IntervalSet:
    return interval_set([(_product(a, y), _product(b + 1, y) - 1) for a, b in zs.intervals()])


def _towards_zero(
    image: Callable[[IntervalSet, int], IntervalSet], values: IntervalSet, y: int
) -> IntervalSet:
    """What `image` gives for a division that rounds down, but for one that truncates."""
    below = image(values.moved(-1).at_least(0), y).moved(-1)
    return below.join(image(values.at_least(0), y))


def _divide(store: Store, name: str, x: object, y: object, z: object) -> bool:
    xs, ys = set_of(store, x), set_of(store, y)
    if isinstance(y, int):
        sign, y = 1 if y > 0 else -1, abs(y)
        xs, is_floor = xs.moved(sign), name == "div"
        if not in_set(
            store, z, _quotients(xs, y) if is_floor else _towards_zero(_quotients, xs, y)
        ):
            return False
        zs = set_of(store, z)
        xs = _dividends(zs, y) if is_floor else _towards_zero(_dividends, zs, y)
        return in_set(store, x, xs.moved(sign))
    a, b = xs.bounds()
    c, d = ys.bounds()
    if a < 0 or c < 0:
        return clip(store, z, -max(-a, b), max(-a, b))
    if not (clip(store, z, 0, b) if isinstance(x, Cell) else clip(store, z, _floor(a, d), a // c)):
        return False
    low, high = set_of(store, z).bounds()
    if isinstance(x, Cell):
        return isinstance(z, Cell) or clip(store, x, low * c, _product(high + 1, d) - 1)
    return clip(store, y, a // (high + 1) + 1, a // low if low else inf)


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


def _modulo(store: Store, name: str, x: object, y: object, z: object) -> bool:
    if not isinstance(y, int):
        return True
    sign = 1 if y > 0 else -1
    if not clip(store, z, min(0, y + 1), max(0, y - 1)):
        return False
    xs = _with_residue(set_of(store, x).moved(sign), abs(y), set_of(store, z).moved(sign))
    return in_set(store, x, xs.moved(sign))


def _remainder(store: Store, name: str, x: object, y: object, z: object) -> bool:
    xs, most = set_of(store, x), _magnitudes(set_of(store, y)).bounds()[1] - 1
    a, b = xs.bounds()
    if not clip(store, z, max(min(a, 0), -most), min(max(b, 0), most)):
        return False
    if not isinstance(y, int):
        return True
    zs = set_of(store, z)
    above = _with_residue(xs.at_least(0), abs(y), zs.at_least(0))
    below = _with_residue(xs.moved(-1).at_least(0), abs(y), zs.moved(-1).at_least(0))
    xs = above.join(below.moved(-1))
    a, b = xs.bounds()
    return xs.size != 0 and clip(store, x, a, b)


def _absolute(store: Store, name: str, x: object, y: object, z: object) -> bool:
    if not in_set(store, z, _magnitudes(set_of(store, x))):
        return False
    return in_set(store, x, _mirrored(set_of(store, z)))


def _extreme(store: Store, name: str, x: object, y: object, z: object) -> bool:
    a, b = set_of(store, x).bounds()
    c, d = set_of(store, y).bounds()
    low, high = (max(a, c), max(b, d)) if name == "max" else (min(a, c), min(b, d))
    if not clip(store, z, low, high):
        return False
    low, high = set_of(store, z).bounds()
    low, high = (-inf, high) if name == "max" else (low, inf)
    return clip(store, x, low, high) and clip(store, y, low, high)


def _raised(base: Any, exponent: Any, otherwise: Any) -> Any:
    """A power, or `otherwise` if it is infinite or too large."""
    if not (isinstance(base, int) and isinstance(exponent, int)):
        return otherwise
    return base**exponent if (base.bit_length() - 1) * exponent <= _MAX_BITS else otherwise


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


def _power(store: Store, name: str, x: object, y: object, z: object) -> bool:
    xs, zs = set_of(store, x), set_of(store, z)
    if isinstance(y, int):
        if y < 0:
            return clip(store, x, -1, 1) and clip(store, z, -1, 1)
        is_even = y % 2 == 0
        a, b = (_magnitudes(xs) if is_even else xs).bounds()
        if not clip(store, z, _raised(a, y, 0 if a >= 0 else -inf), _raised(b, y, inf)):
            return False
        c, d = set_of(store, z).bounds()
        bases = interval_set([(_root(c - 1, y) + 1 if c else 0, _root(d, y))])
        if is_even and (isinstance(z, int) or xs.bounds()[0] >= 0):
            bases = _mirrored(bases)
        elif is_even:
            bases = interval_set([(-_root(d, y), _root(d, y))])
        if not in_set(store, x, bases):
            return False
        return (zs.has(0) or exclude(store, x, 0)) and (xs.has(0) or exclude(store, z, 0))
    a, b = _magnitudes(xs).bounds()
    low, high = _magnitudes(zs).bounds()
    if a >= 2 and not clip(store, y, _logarithm(low - 1, b) + 1, _logarithm(high, a)):
        return False
    c, d = set_of(store, y).bounds()
    if c >= 1 and not clip(store, x, -_root(high, c), _root(high, c)):
        return False
    if xs.bounds()[0] >= 1 and c >= 0:
        return clip(store, z, _raised(a, c, 1), _raised(b, d, inf))
    return b > 0 or clip(store, z, 0, 1)


_RULES: Final[dict[str, Callable[[Store, str, object, object, object], bool]]] = {
    "*": _times,
    "//": _divide,
    "div": _divide,
    "mod": _modulo,
    "rem": _remainder,
    "abs": _absolute,
    "min": _extreme,
    "max": _extreme,
    "^": _power,
}
