"""Narrowing domains by a whole expression, with no variables for its parts (Benhamou's HC4).

A tree is built from the leaves up, and each of its nodes gets the integers that it may come to.
Then what the root must be is passed down. Denominators are cleared on the way up, so that only
integers are ever involved.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf, isqrt, lcm
from typing import Any, Final

from relational.engine.constraints.domains import InSet, replace_set, set_of
from relational.engine.constraints.expressions import is_total
from relational.engine.constraints.interval_sets import (
    EMPTY,
    INTEGERS,
    TRUTHS,
    IntervalSet,
    between,
    narrow_terms,
    set_from,
    single,
    sum_set,
)
from relational.engine.constraints.linear import truth_of
from relational.engine.constraints.operators import OPERATORS
from relational.finite import formulas
from relational.kernel import Cell, Store

# To narrow a domain by less than one part in this many costs more than to label what is left.
_SHARE: Final = 16
# Labelling a value costs more than this many trial divisions. The most take a few milliseconds.
_TRIALS_PER_VALUE: Final = 64
_MAX_TRIALS: Final = 2**16
# What the difference of two sides may be, for each sign.
_ALLOWED: Final = {
    "==": single(0),
    "!=": INTEGERS.without(0),
    "<": between(-inf, -1),
    "<=": between(-inf, 0),
    ">": between(1, inf),
    ">=": between(0, inf),
}


class _Node:
    """An integer, which is one of `values`."""

    def __init__(self, values: IntervalSet) -> None:
        self.values = values

    def narrow(self, store: Store, wanted: IntervalSet) -> bool:
        """Narrow the domains under it to what can make it one of these."""
        kept = self.values.meet(wanted)
        return kept.size != 0 and (kept is self.values or self._pass_down(store, kept))

    def _pass_down(self, store: Store, kept: IntervalSet) -> bool:
        return True


class _Variable(_Node):
    def __init__(self, store: Store, cell: Cell) -> None:
        self.cell, self.values = cell, set_of(store, cell)

    def _pass_down(self, store: Store, kept: IntervalSet) -> bool:
        values = set_of(store, self.cell)
        rest = values.meet(kept)
        # Bounds can creep by one for ever, as in `y % x > x`, so a wide domain must lose a share.
        is_slight = rest.size > _SHARE and 0 <= values.size - rest.size < values.size // _SHARE
        return is_slight or rest is values or replace_set(store, self.cell, rest)


class _Sum(_Node):
    def __init__(self, factors: Sequence[int], terms: Sequence[_Node], constant: int) -> None:
        self.factors, self.terms, self.constant = tuple(factors), terms, constant
        self.sets = [term.values for term in terms]
        is_defined = all(values.size for values in self.sets)
        self.values = sum_set(self.factors, self.sets, constant) if is_defined else EMPTY

    def _pass_down(self, store: Store, kept: IntervalSet) -> bool:
        kept = kept.moved(1, -self.constant)
        if len(self.terms) == 1:
            factor = single(self.factors[0])
            return self.terms[0].narrow(store, _TIMES.operands(self.sets[0], factor, kept)[0])
        low, high = kept.low if kept.has_low else None, kept.high if kept.has_high else None
        changes = narrow_terms(self.factors, self.sets, low, high) or []
        return all(self.terms[position].narrow(store, values) for position, values in changes)


class _Operation(_Node):
    def __init__(self, name: str, x: _Node, y: _Node) -> None:
        self.operator, self.x, self.y = OPERATORS[name], x, y
        is_defined = x.values.size and y.values.size
        self.values = self.operator.tight_image(x.values, y.values) if is_defined else EMPTY

    def _pass_down(self, store: Store, kept: IntervalSet) -> bool:
        xs, ys = self.operator.operands(self.x.values, self.y.values, kept)
        if self.operator is _TIMES and kept.size == 1 and kept.low:
            fewest = min(self.x.values.size, self.y.values.size)
            if fewest > _SHARE and isqrt(abs(kept.low)) <= min(
                fewest * _TRIALS_PER_VALUE, _MAX_TRIALS
            ):
                divisors = _divisors(abs(kept.low))
                xs, ys = divisors.meet(xs), divisors.meet(ys)
        return self.x.narrow(store, xs) and self.y.narrow(store, ys)


@lru_cache(maxsize=64)
def _divisors(number: int) -> IntervalSet:
    """Those of a positive number, of both signs."""
    small = [n for n in range(1, isqrt(number) + 1) if not number % n]
    return set_from(sorted({d for n in small for d in (n, -n, number // n, -number // n)}))


class _Divisor(_Node):
    def __init__(self, node: _Node) -> None:
        self.node, self.values = node, node.values.without(0)

    def _pass_down(self, store: Store, kept: IntervalSet) -> bool:
        return self.node.narrow(store, kept)


class _Test(_Node):
    """1 if a node is one of `allowed`. Unless it `is_total`, it may be 0 for want of a value."""

    def __init__(self, tested: _Node, allowed: IntervalSet, is_total: bool = True) -> None:
        self.tested, self.allowed, self.is_total = tested, allowed, is_total
        truth = truth_of(tested.values, allowed)
        self.values = TRUTHS if truth is None or (truth and not is_total) else single(truth)

    def _pass_down(self, store: Store, kept: IntervalSet) -> bool:
        if kept.low:
            return self.tested.narrow(store, self.allowed)
        return not self.is_total or self.tested.narrow(store, self.allowed.complement())


_TIMES: Final = OPERATORS["*"]
_ONE: Final = _Node(single(1))
# A numerator, and a denominator that is positive wherever the expression has a value.
_Ratio = tuple[_Node, _Node]


class _UnboundedError(Exception):
    """An expression has a real variable, or a part that intervals cannot follow."""


def _times(a: _Node, b: _Node) -> _Node:
    return a if b is _ONE else b if a is _ONE else _Operation("*", a, b)


def _number(number: int) -> _Node:
    return _ONE if number == 1 else _Node(single(number))


def _ratio(store: Store, expression: Any) -> _Ratio:
    if isinstance(expression, Cell):
        if not isinstance(store.restriction(expression), InSet):
            raise _UnboundedError
        return _Variable(store, expression), _ONE
    if isinstance(expression, formulas.Sum):
        return _sum(store, expression)
    if isinstance(expression, formulas.Apply):
        return _applied(store, expression.name, expression.args)
    if isinstance(expression, formulas.Formula):
        return _truth(store, expression), _ONE
    return _number(expression.numerator), _number(expression.denominator)


def _sum(store: Store, total: formulas.Sum) -> _Ratio:
    unit = lcm(total.constant.denominator, *[factor.denominator for factor, _ in total.terms])
    ratios = [(int(factor * unit), *_ratio(store, term)) for factor, term in total.terms]
    whole = [(factor, top) for factor, top, bottom in ratios if bottom is _ONE]
    above: _Node = _Sum(
        [k for k, _ in whole], [top for _, top in whole], int(total.constant * unit)
    )
    below = _ONE
    for factor, top, bottom in ratios:
        if bottom is not _ONE:
            above = _Sum([1, factor], [_times(above, bottom), _times(top, below)], 0)
            below = _times(below, bottom)
    return above, _times(below, _number(unit))


def _applied(store: Store, name: str, args: Sequence[Any]) -> _Ratio:
    if len(args) > 2:  # In halves, so that a long `max` makes no deep tree.
        middle = len(args) // 2
        args = [formulas.Apply(name, half) for half in (args[:middle], args[middle:])]
    elif name == "*" and args[0] is args[1]:
        name, args = "**", (args[0], 2)
    if name not in formulas.FUNCTIONS:
        raise _UnboundedError
    a, b = _ratio(store, args[0])
    if len(args) == 1:
        return _Operation(name, a, a) if name == "abs" else a, b
    c, d = _ratio(store, args[1])
    if name == "*":
        return _times(a, c), _times(b, d)
    if name == "**":
        if d is not _ONE or c.values.bounds()[0] < 0:
            raise _UnboundedError
        return _Operation("^", a, c), b if b is _ONE else _Operation("^", b, c)
    a, c = _times(a, d), _times(c, b)
    if name in ("/", "div", "mod"):
        c = _Divisor(c)
    if name == "/":
        sign = _Operation("max", _Operation("min", c, _ONE), _number(-1))
        return _times(a, sign), _Operation("abs", c, c)
    return _Operation(name, a, c), _ONE if name == "div" else _times(b, d)


def _truth(store: Store, formula: formulas.Formula) -> _Node:
    if isinstance(formula, formulas.Not):
        return _Sum([-1], [_truth(store, formula.part)], 1)
    if isinstance(formula, (formulas.And, formulas.Or)):
        truths = [_truth(store, part) for part in formula.parts]
        least = len(truths) if isinstance(formula, formulas.And) else 1
        return _Test(_Sum([1] * len(truths), truths, -least), _ALLOWED[">="])
    if isinstance(formula, formulas.Comparison):
        try:
            top = _ratio(store, formula.left)[0]
        except _UnboundedError:
            return _Node(TRUTHS)
        return _Test(top, _ALLOWED[formula.sign], is_total(formula.left))
    return _Node(TRUTHS)


def narrow(store: Store, formula: formulas.Formula) -> bool | None:
    """Narrow domains by a `FormReader`'s formula. True if it holds, and None if it may."""
    root = _truth(store, formula)
    if root.values.size == 1:
        return bool(root.values.low)
    return root.narrow(store, single(1)) and None


def may_hold(store: Store, formula: formulas.Formula) -> bool:
    return _truth(store, formula).values.has(1)


def integers_of(store: Store, expression: formulas.Expression) -> IntervalSet | None:
    """The integers that an expression may come to, if it can come to nothing else."""
    try:
        top, bottom = _ratio(store, expression)
    except _UnboundedError:
        return None
    return top.values if bottom is _ONE else None


def bounds(store: Store, expression: formulas.Expression) -> tuple[Any, Any]:
    """Two numbers, perhaps infinite, that an expression lies between."""
    try:
        top, bottom = _ratio(store, expression)
    except _UnboundedError:
        return -inf, inf
    divisors = bottom.values.at_least(1)
    if top.values.size <= 0 or divisors.size <= 0:
        return -inf, inf
    corners = [Fraction(a, b) for a in top.values.bounds() for b in divisors.bounds()]
    return min(corners), max(corners)
