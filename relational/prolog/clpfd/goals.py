"""Waiting propagators as goals, for the top level to show and for a copy of a term to run."""

from collections.abc import Callable
from functools import reduce
from math import inf
from typing import Any

from relational.engine.constraints.domains import Domain, in_domain, in_set
from relational.engine.constraints.interval_sets import IntervalSet
from relational.kernel import Struct, make_list
from relational.prolog.clpfd import combinatorial, linear, nonlinear
from relational.prolog.terms import struct

_NAMES = {"==": "#=", "!=": "#\\=", "<=": "#=<"}


def end_term(end: Any) -> object:
    return "inf" if end == -inf else "sup" if end == inf else end


def domain_term(values: IntervalSet) -> object:
    parts = [
        low if low == high and values.size != 1 else struct("..", end_term(low), end_term(high))
        for low, high in values.intervals()
    ]
    return _chained("\\/", parts)


def _chained(operator: str, terms: list[Any]) -> object:
    return reduce(lambda a, b: struct(operator, a, b), terms)


def _comparison(factors: tuple[int, ...], terms: Struct, constant: int, sign: str) -> object:
    """With no negative factor on either side."""
    form = linear.form_of(factors, terms.args, constant)
    left, right = (
        [x if k == way else struct("*", k * way, x) for x, k in form.factors.items() if k * way > 0]
        for way in (1, -1)
    )
    name, constant = _NAMES[sign], form.constant
    if not left or (right and not constant and name == "#=<" and len(left + right) == 2):
        name, left, right, constant = name.replace("=<", ">="), right, left, -constant
    if right and constant > 0 and (sign != "<=" or len(form.factors) > 2):
        left.append(constant)
    elif constant or not right:
        right.append(-constant)
    if name == "#=" and len(left) == 1 < len(right) and {*form.factors.values()} <= {1, -1}:
        left, right = right, left
    return struct(name, _chained("+", left), _chained("+", right))


def _pair(sign: str) -> Callable[..., object]:
    return lambda x, slope, y, offset, seen=0: _comparison(
        (1, -slope), Struct("", [x, y]), -offset, sign
    )


def _membership(x: object, values: IntervalSet, truth: object) -> object:
    others, test = values.complement(), struct("in", x, domain_term(values))
    if values.size == 1 or others.size == 1:
        test = struct("#=", x, values.low) if values.size == 1 else struct("#\\=", x, others.low)
    elif len(values.edges) == 1:
        test = struct("#>=", x, values.low) if values.has_low else struct("#>=", values.high, x)
    return struct("#<==>", test, truth)


def _operation(name: str, x: object, y: object, z: object) -> object:
    term = Struct(name, [x] if name in nonlinear.UNARY else [x, y])
    return struct("#=", z, term) if name in ("abs", "min", "max") else struct("#=", term, z)


def _cardinality(terms: Struct, keys: tuple[int, ...], counts: Struct) -> object:
    pairs = [struct("-", *it) for it in zip(keys, counts.args, strict=True)]
    return struct("global_cardinality", make_list(terms.args), make_list(pairs))


def _table(terms: Struct, rows: tuple[tuple[int, ...], ...], seen: int) -> object:
    relation = make_list([make_list(list(it)) for it in rows])
    return struct("tuples_in", make_list([make_list(terms.args)]), relation)


def _on_list(name: str) -> Callable[..., object]:
    return lambda terms, *_: struct(name, make_list(terms.args))


def _domain(x: object, values: Domain | IntervalSet, moves: int = 0) -> object:
    if isinstance(values, Domain):  # A range with a step, from `domaino`.
        first, second = values.values[:2]
        return struct("#=", struct("mod", x, second - first), first % (second - first))
    return struct("in", x, domain_term(values))


# For each propagator, from its arguments to its goal.
GOALS: dict[object, Callable[..., object]] = {
    in_domain: _domain,
    in_set: _domain,
    linear.linear: _comparison,
    linear.apart: _pair("!="),
    linear.tied: _pair("=="),
    linear.reified: lambda *args: struct("#<==>", _comparison(*args[:-1]), args[-1]),
    linear.membership: _membership,
    nonlinear.operation: _operation,
    combinatorial.all_different: _on_list("all_different"),
    combinatorial.all_distinct: _on_list("all_distinct"),
    combinatorial.connected: _on_list("circuit"),
    combinatorial.cardinality: _cardinality,
    combinatorial.element: lambda at, terms, x: struct("element", at, make_list(terms.args), x),
    combinatorial.table: _table,
    combinatorial.ordered: lambda *args: struct("zcompare", *args),
}
