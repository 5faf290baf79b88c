"""Expressions as the kernel holds them: structures with Prolog's names, over cells and numbers."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, Final, final

from relational.engine.errors import NotANumberError
from relational.engine.sizes import multiply, power
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import exact
from relational.kernel.store import Store
from relational.kernel.terms import Cell, Pair, Struct, deref

# Python's operators that the kernel knows by other names. Minus has one argument or two.
NAMES: Final = {"//": "div", "%": "mod", "neg": "-"}


@final
class Linear:
    """A sum of multiples of variables, and a constant. Its numbers are ints or Fractions."""

    def __init__(self, factors: dict[Cell, Any], constant: Any) -> None:
        self.factors = factors
        self.constant = constant

    def add(self, other: Linear, times: Any) -> None:
        self.constant += multiply(other.constant, times)
        for cell, factor in other.factors.items():
            self.add_cell(cell, factor * times)

    def add_cell(self, cell: Cell, factor: Any) -> None:
        total = self.factors.get(cell, 0) + factor
        if total:
            self.factors[cell] = total
        else:
            self.factors.pop(cell, None)


def difference(left: object, right: object) -> Linear | None:
    """`left - right` as a linear form, if it is one. May raise ZeroDivisionError."""
    form = Linear({}, 0)
    is_linear = _add(form, left, 1)
    return form if _add(form, right, -1) and is_linear else None


def _add(form: Linear, term: object, times: Any) -> bool:
    if not isinstance(term, Struct) or term.source is not None:
        term = deref(term)
        if isinstance(term, Cell):
            form.add_cell(term, times)
            return True
        value = number(term)
        if not isinstance(value, (int, Fraction)):
            return False
        form.constant += multiply(value, times)
        return True
    name, args = term.name, term.args
    if name == "+":
        is_linear = True
        for arg in args:
            is_linear = _add(form, arg, times) and is_linear
        return is_linear
    if name == "-":
        return (len(args) == 1 or _add(form, args[0], times)) and _add(form, args[-1], -times)
    if name == "*":
        for known in (0, 1):
            factor = deref(args[known])
            if type(factor) is int:
                return _add(form, args[1 - known], multiply(times, factor))
    parts = [Linear({}, 0) for _ in args]
    for position, arg in enumerate(args):
        if not _add(parts[position], arg, 1):
            return False
    if name == "*" and not (parts[0].factors and parts[1].factors):
        known = 1 if parts[0].factors else 0
        form.add(parts[1 - known], times * parts[known].constant)
    elif name == "/" and not parts[1].factors:
        form.add(parts[0], times * divide(1, parts[1].constant))
    elif any(part.factors for part in parts):
        return False
    else:
        value = _apply(name, [part.constant for part in parts])
        if value is None:
            return False
        form.constant += value * times
    return True


def _apply(name: object, args: list[Any]) -> Any:
    a, b = args[0], args[-1]
    if name == "**":
        return power(a, int(b)) if b.denominator == 1 else None
    if name == "div":
        return a // b
    if name == "mod":
        return a % b
    if name == "abs":
        return abs(a)
    return min(a, b) if name == "min" else max(a, b) if name == "max" else None


def number(term: object) -> Any:
    if type(term) is int:
        return term
    if isinstance(term, (Pair, Struct)):
        raise NotANumberError(Border(Store()).outward(term))
    return exact(term if isinstance(term, (str, float)) else _plain(term))


def _plain(atom: object) -> Any:
    return Border(Store()).outward(atom) if not hasattr(atom, "__float__") else atom


def divide(a: Any, b: Any) -> Any:
    if type(a) is int and type(b) is int and not a % b:
        return a // b
    return exact(Fraction(a, b))
