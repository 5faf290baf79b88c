"""What several comparisons over the reals leave to some unknown, where that can be told exactly.

Each method here uses the comparisons that it understands and leaves out the rest. So it may find
values that are no solutions, but it loses none.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cmp_to_key
from itertools import pairwise
from typing import Any, NamedTuple

import sympy

from relational.finite.formulas import SIGNS
from relational.reals.numbers import (
    UndefinedError,
    UnsolvedError,
    between,
    sign,
    simplest,
    value_at,
)
from relational.reals.roots import PIECEWISE, Roots, in_basic_functions, pieces
from relational.reals.simplex import LinearCondition, fixed_values

# Most inequalities that can hold do so at one of these, which is quicker to try than to find roots.
_SAMPLES = [sympy.Rational(way * n, 3) for n in (1, 4, 8, 31) for way in (1, -1)]


class Condition(NamedTuple):
    """`expression` compared with 0 by `sign`."""

    expression: Any
    sign: str


def candidates(relations: Sequence[Condition]) -> tuple[Any, list[Any]] | None:
    """Some unknown and each value that it may have, rising, if these are finitely many.

    If there is no solution, the unknown may be None.

    >>> x = sympy.Symbol("x", real=True)
    >>> candidates([Condition(x**2 - 2, "=="), Condition(x - 1, ">")])
    (x, [sqrt(2)])
    """
    if any(relation.expression.has(sympy.nan, sympy.zoo) for relation in relations):
        return None, []
    relations = [Condition(in_basic_functions(f), how) for f, how in relations]
    unknowns = sorted({x for each in relations for x in each.expression.free_symbols}, key=str)
    methods: list[Callable[[Any, Sequence[Condition]], list[Any]]] = [_alone, _by_elimination]
    for method in methods:
        for x in unknowns:
            with suppress(UnsolvedError):
                return x, method(x, relations)
    with suppress(UnsolvedError):
        return _by_simplex(relations)
    return None


def _alone(x: Any, relations: Sequence[Condition]) -> list[Any]:
    """The values of `x` that the comparisons in it alone allow.

    None of them changes its truth between two turning points, so one sample decides each gap.
    """
    own = [relation for relation in relations if relation.expression.free_symbols == {x}]
    # The simplest equation most often settles it, and then the rest need only be tested.
    own.sort(key=lambda relation: _difficulty(relation, x))
    strict = [Condition(f, {"<=": "<", ">=": ">"}.get(how, how)) for f, how in own]
    if all(how != "==" for _, how in own) and any(_all_hold(strict, x, n) for n in _SAMPLES):
        raise UnsolvedError  # They hold near it too, so there are endless solutions.
    roots, points, understood = Roots(x, *_bounds(x, own)), [sympy.S.Zero], []
    for relation in own:
        try:
            points = _rising([*points, *roots.turning_points(relation.expression)])
        except UnsolvedError:
            continue
        understood.append(relation)
        gaps = pairwise([points[0] - 2, *points, points[-1] + 2])
        if not any(_all_hold(understood, x, between(*gap)) for gap in gaps):
            return [point for point in points if _all_hold(own, x, point)]
    raise UnsolvedError


def _difficulty(relation: Condition, x: Any) -> tuple[bool, bool, int]:
    f = relation.expression
    return relation.sign != "==", f.diff(x).has(x), f.count(x)


def _bounds(x: Any, relations: list[Condition]) -> tuple[Any, Any]:
    """The limits that the polynomial comparisons in `x` put on it, or None for either."""
    plain = [relation for relation in relations if relation.expression.is_polynomial(x)]
    if len(plain) < len(relations):
        with suppress(UnsolvedError):
            ends = _rising([p for each in plain for p in Roots(x).turning_points(each.expression)])
            if ends and not any(_all_hold(plain, x, out) for out in (ends[0] - 1, ends[-1] + 1)):
                return ends[0], ends[-1]
    return None, None


def _rising(numbers: list[Any]) -> list[Any]:
    """Each number once, in the shortest of the forms that it comes in."""
    shortest_first = sorted(dict.fromkeys(map(simplest, numbers)), key=sympy.count_ops)
    rising = sorted(shortest_first, key=cmp_to_key(_order))
    return rising[:1] + [high for low, high in pairwise(rising) if sign(high - low)]


def _order(a: Any, b: Any) -> int:
    return sign(a - b)


def _all_hold(relations: list[Condition], x: Any, number: Any) -> bool:
    try:
        return all(SIGNS[how](sign(value_at(f, x, number)), 0) for f, how in relations)
    except UndefinedError:
        return False


def _by_elimination(x: Any, relations: Sequence[Condition]) -> list[Any]:
    """The values of `x` that the equations allow together, by a Gröbner basis.

    Any part that is not a polynomial, as `exp(y)` or `pi`, counts as an unknown of its own.
    """
    sides = [sympy.together(f).as_numer_denom()[0] for f, how in relations if how == "=="]
    if len(sides := [side for side in sides if side.free_symbols]) < 2:
        raise UnsolvedError
    try:
        parts = sympy.parallel_poly_from_expr(sides)[1].gens
        # A root that was found before brings its own equation, so that the rest follow from it.
        known = {root: sympy.Dummy() for root in parts if root.is_number and root.is_algebraic}
        sides += [sympy.minimal_polynomial(root, name) for root, name in known.items()]
        parts = sorted(parts, key=lambda part: (part.free_symbols <= {x}, part.is_number))
        parts = [part.xreplace(known) for part in parts]
        basis = sympy.groebner([side.xreplace(known) for side in sides], *parts, order="lex").exprs
    except sympy.polys.polyerrors.BasePolynomialError:
        raise UnsolvedError from None
    basis = [f.xreplace({name: root for root, name in known.items()}) for f in basis]
    if any(f.is_number and sign(f) for f in basis):
        return []
    return _alone(x, [*(Condition(f, "==") for f in basis), *relations])


def _by_simplex(relations: Sequence[Condition]) -> tuple[Any, list[Any]]:
    """An unknown that is fixed in each case of `abs`, `min` and `max` that can hold."""
    values: dict[Any, list[Any]] | None = None
    for fixed in _cases(relations):
        if values is None:
            values = {x: [] for x in fixed if isinstance(x, sympy.Symbol)}
        values = {x: [*held, sympy.S(fixed[x])] for x, held in values.items() if x in fixed}
        if not values:
            raise UnsolvedError
    return next(((x, _rising(held)) for x, held in (values or {}).items()), (None, []))


def _cases(relations: Sequence[Condition]) -> Iterator[dict[Any, Any]]:
    """The fixed values of each linear case. A part that is not linear counts as an unknown."""
    if (fixed := fixed_values([*map(_linear, relations)], sign_of=sign)) is None:
        return
    parts = (part for f, _ in relations for part in sympy.postorder_traversal(f))
    if (bend := next((part for part in parts if isinstance(part, PIECEWISE)), None)) is None:
        yield fixed
        return
    wins = "<=" if bend.func is sympy.Min else ">="
    for piece in pieces(bend):
        chosen = [Condition(piece - other, wins) for other in pieces(bend)]
        yield from _cases(chosen + [Condition(f.xreplace({bend: piece}), s) for f, s in relations])


def _linear(relation: Condition) -> LinearCondition:
    factors: dict[Any, Any] = {}
    for term in sympy.Add.make_args(sympy.expand_mul(relation.expression)):
        factor, part = term.as_independent(*term.free_symbols, as_Add=False)
        factor, part = (term, sympy.S.One) if term.is_number else (factor, part)
        if not factor.is_real:
            raise UnsolvedError
        factors[part] = factors.get(part, 0) + factor
    return LinearCondition(factors, factors.pop(sympy.S.One, 0), relation.sign)
