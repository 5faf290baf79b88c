"""Linear constraints, plain and reified. Each says `form sign 0`, with a sign of ==, != or <=.

While one waits, its form is held as terms: a tuple of factors, a structure of variables and a
constant.
"""

from __future__ import annotations

from typing import Any

from relational.engine.constraints.domains import as_integer, exclude, in_set, set_of
from relational.engine.constraints.expressions import Linear
from relational.engine.constraints.interval_sets import IntervalSet, single
from relational.engine.constraints.sums import is_positive, narrow_sum, roots
from relational.kernel import Cell, Store, Struct, deref


def form_of(factors: tuple[int, ...], terms: list[Any], constant: int) -> Linear:
    """The form, with the values that its variables have been given."""
    form = Linear({}, 0)
    for at in range(len(terms)):
        term = deref(terms[at])
        if isinstance(term, Cell):
            form.add_cell(term, factors[at])
        else:
            constant += factors[at] * as_integer(term)
    form.constant = constant
    return form


def _is_current(terms: Struct) -> bool:
    for term in terms.args:  # noqa: SIM110 (mypyc would not stop early)
        if not isinstance(term, Cell) or term.value is not None:
            return False
    return True


def post(store: Store, form: Linear, sign: str, truth: object = 1) -> bool:
    """`truth` is 1 if `form sign 0`, and otherwise 0."""
    factors: tuple[int, ...] = tuple(form.factors.values())
    terms: list[object] = list(form.factors)
    constant: int = form.constant
    if not terms:
        return in_set(store, truth, single(int(roots(1, constant, sign).has(0))))
    if len(terms) == 1:
        return membership(store, terms[0], roots(factors[0], constant, sign), truth)
    truth = deref(truth)
    if isinstance(truth, Cell):
        return reified(store, factors, Struct("", terms), constant, sign, truth)
    if not as_integer(truth):
        if sign == "<=":
            factors, constant = tuple([-it for it in factors]), 1 - constant
        else:
            sign = "==" if sign == "!=" else "!="
    if len(terms) == 2 and sign != "<=" and abs(factors[0] * factors[1]) == 1:
        slope, offset = -factors[0] * factors[1], -factors[0] * constant
        if sign == "!=":
            return apart(store, terms[0], slope, terms[1], offset)
        return tied(store, terms[0], slope, terms[1], offset, -1)
    return linear(store, factors, Struct("", terms), constant, sign)


def linear(store: Store, factors: tuple[int, ...], terms: Struct, constant: int, sign: str) -> bool:
    """By bounds consistency. A disequality waits for all its variables but one."""
    if not _is_current(terms):
        return post(store, form_of(factors, terms.args, constant), sign)
    cells: list[Any] = terms.args
    if sign == "<=" and is_positive(store, factors, cells, constant - 1, -1):
        return True
    store.suspend(linear, [factors, terms, constant, sign], cells, sign == "!=")
    return narrow_sum(store, factors, cells, constant, sign)


def apart(store: Store, x: object, slope: int, y: object, offset: int) -> bool:
    """`x != slope * y + offset`, where the slope is 1 or -1."""
    x, y = deref(x), deref(y)
    if not isinstance(y, Cell):
        return exclude(store, x, slope * as_integer(y) + offset)
    if not isinstance(x, Cell):
        return exclude(store, y, slope * (as_integer(x) - offset))
    if x is y:
        return post(store, form_of((1, -slope), [x, y], -offset), "!=")
    store.suspend(apart, [x, slope, y, offset], [x, y], True)
    return True


def tied(store: Store, x: object, slope: int, y: object, offset: int, seen: int) -> bool:
    """`x == slope * y + offset`, where the slope is 1 or -1.

    Holes pass across too, but only when a bound has moved: `seen` is the width at the last look.
    """
    x, y = deref(x), deref(y)
    if not isinstance(y, Cell):
        return in_set(store, x, single(slope * as_integer(y) + offset))
    if not isinstance(x, Cell):
        return in_set(store, y, single(slope * (as_integer(x) - offset)))
    if x is y:
        return post(store, form_of((1, -slope), [x, y], -offset), "==")
    if slope == 1 and offset == 0:
        return store.unify(x, y)
    xs, ys = set_of(store, x), set_of(store, y)
    if xs.size < 0 or ys.size < 0 or xs.high - xs.low != seen or ys.high - ys.low != seen:
        xs = xs.meet(ys.moved(slope, offset))
        if not (in_set(store, x, xs) and in_set(store, y, xs.moved(slope, -slope * offset))):
            return False
        seen = -1 if xs.size < 0 else xs.high - xs.low
    store.suspend(tied, [x, slope, y, offset, seen], [x, y])
    return True


def reified(
    store: Store, factors: tuple[int, ...], terms: Struct, constant: int, sign: str, truth: object
) -> bool:
    truth = deref(truth)
    if not isinstance(truth, Cell) or not _is_current(terms):
        return post(store, form_of(factors, terms.args, constant), sign, truth)
    cells: list[Any] = terms.args
    if is_positive(store, factors, cells, constant, 1):
        return store.unify(truth, int(sign == "!="))
    if is_positive(store, factors, cells, constant - int(sign == "<="), -1):
        return store.unify(truth, int(sign != "=="))
    store.suspend(reified, [factors, terms, constant, sign, truth], [*cells, truth])
    return True


def membership(store: Store, x: object, allowed: IntervalSet, truth: object) -> bool:
    """`truth` is 1 if `x` is one of these, and otherwise 0."""
    x, truth = deref(x), deref(truth)
    if not isinstance(truth, Cell):
        return in_set(store, x, allowed if as_integer(truth) else allowed.complement())
    if not isinstance(x, Cell):
        return store.unify(truth, int(allowed.has(as_integer(x))))
    values = set_of(store, x)
    shared = values.meet(allowed)
    if shared is values or shared.size == 0:
        return store.unify(truth, int(shared is values))
    store.suspend(membership, [x, allowed, truth], [x, truth])
    return True
