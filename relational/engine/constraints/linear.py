"""Linear constraints on integers, plain and reified. Each says `form sign 0`, by ==, != or <=."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import gcd, lcm
from typing import Any, Final, final

from relational.engine.constraints import cycles
from relational.engine.constraints.base import clpfd
from relational.engine.constraints.domains import (
    IntegerConstraint,
    current,
    domain_term,
    exclude,
    in_set,
    replace_sets,
    set_of,
    sets_of,
)
from relational.engine.constraints.interval_sets import (
    CERTAIN,
    EMPTY,
    IMPOSSIBLE,
    INTEGERS,
    SETTLED,
    IntervalSet,
    settle_terms,
    single,
    sum_set,
)
from relational.engine.expressions import Compare, Expression, num
from relational.engine.goal import Goal
from relational.engine.terms.border import Border
from relational.finite import formulas
from relational.kernel import Cell, Machine, Store, Struct, deref

_PROLOG_SIGNS: Final = {"==": "#=", "!=": "#\\=", "<=": "#=<"}
# To post a shorter sum than this again costs more than to go on reading its known terms.
_LONG: Final = 32


@final
class LinearForm:
    """A constant, plus each unknown times its factor. The numbers are ints or Fractions.

    An unknown is a variable, or a part of an expression that is not linear.
    """

    __slots__ = ("constant", "factors")

    def __init__(self, factors: dict[Any, Any], constant: Any) -> None:
        self.factors = factors
        self.constant = constant

    @staticmethod
    def of(expression: formulas.Expression) -> LinearForm:
        """The form that lowers to this."""
        if isinstance(expression, formulas.Sum):
            return LinearForm({term: k for k, term in expression.terms}, expression.constant)
        is_known = formulas.is_number(expression)
        return LinearForm({}, expression) if is_known else LinearForm({expression: 1}, 0)

    def add(self, other: LinearForm, times: Any) -> None:
        self.constant += other.constant * times
        for unknown, factor in other.factors.items():
            self.add_term(unknown, factor * times)

    def add_term(self, unknown: Any, factor: Any) -> None:
        total = self.factors.get(unknown, 0) + factor
        # Zero times a quotient has no value if the quotient has none.
        if total or not isinstance(unknown, Cell):
            self.factors[unknown] = total
        else:
            self.factors.pop(unknown, None)

    def is_linear(self) -> bool:
        return all(isinstance(unknown, Cell) for unknown in self.factors)

    def over_integers(self, sign: str) -> tuple[LinearForm, str]:
        """`self sign 0` for whole unknowns: in whole numbers, and by ==, != or <=."""
        unit = lcm(self.constant.denominator, *[k.denominator for k in self.factors.values()])
        unit = -unit if sign[0] == ">" else unit
        factors = {unknown: int(factor * unit) for unknown, factor in self.factors.items()}
        constant = int(self.constant * unit) + (sign in ("<", ">"))
        return LinearForm(factors, constant), "<=" if sign[0] in "<>" else sign

    def lower(self) -> formulas.Expression:
        terms = [(factor, unknown) for unknown, factor in self.factors.items()]
        if len(terms) == 1 and terms[0][0] == 1 and not self.constant:
            return terms[0][1]
        return formulas.Sum(terms, self.constant) if terms else self.constant


def form_of(factors: Sequence[int], terms: Sequence[object], constant: int) -> LinearForm:
    """The form of a sum of integers, with the values that its variables have been given."""
    form = LinearForm({}, constant)
    for factor, term in zip(factors, map(current, terms), strict=True):
        if type(term) is int:
            form.constant += factor * term
        else:
            form.add_term(term, factor)
    return form


def roots(factor: int, constant: int, sign: str) -> IntervalSet:
    """The values of `x` for which `factor * x + constant sign 0`."""
    if sign == "<=":
        if factor > 0:
            return INTEGERS.at_most(-constant // factor)
        return INTEGERS.at_least(-(constant // factor))
    found = EMPTY if constant % factor else single(-constant // factor)
    return found if sign == "==" else found.complement()


def post_linear(machine: Machine, form: LinearForm, sign: str, truth: object = 1) -> bool:
    """`truth` is 1 if `form sign 0`, and otherwise 0. It picks the constraint that suits."""
    factors, cells, constant = tuple(form.factors.values()), list(form.factors), form.constant
    truth = current(truth)
    if not cells:
        return in_set(machine, truth, single(int(roots(1, constant, sign).has(0))))
    if len(cells) == 1:
        return Membership.post(machine, cells[0], roots(factors[0], constant, sign), truth)
    if isinstance(truth, Cell):
        return Reified([truth, sign, constant, factors, *cells]).start(machine)
    if not truth and sign == "<=":
        factors, constant = tuple([-factor for factor in factors]), 1 - constant
    elif not truth:
        sign = "==" if sign == "!=" else "!="
    kind = Linear
    if len(cells) == 2 and sign != "<=" and abs(factors[0] * factors[1]) == 1:
        if sign == "==" and not (constant or sum(factors)):
            return machine.unify(cells[0], cells[1])
        kind = Apart if sign == "!=" else Tied
    return kind([1, sign, constant, factors, *cells]).start(machine)


class Linear(cycles.Creeping):
    """A sum is compared with 0, by bounds consistency. One by != waits for all variables but one.

    With fewer than `fewest` variables left, it is posted again in a simpler form.
    `settled` are the last sets that it could not narrow, so that its own changes cost it little.
    """

    __slots__ = ("constant", "factors", "fewest", "settled", "truth")
    name = "linear"

    def __init__(self, args: list[Any]) -> None:
        self.args = args
        self.truth, self.sign, self.constant, self.factors, *self.terms = args
        self.fewest = min(len(self.terms), 3 if len(self.terms) < _LONG else len(self.terms) // 2)
        self.runs, self.failures, self.patience = 0, -1, cycles.PATIENCE
        self.settled: list[IntervalSet] | None = None

    @classmethod
    def post(
        cls, machine: Machine, truth: object, sign: str, constant: int, factors: Any, *terms: Any
    ) -> bool:
        return post_linear(machine, form_of(factors, terms, constant), sign, truth)

    def start(self, machine: Machine) -> bool:
        machine.watch(self, self.terms, self.sign == "!=")
        if self.sign == "==" and self.constant % gcd(*self.factors):
            return False
        return self.sign == "!=" or bool(self.propagate(machine))

    def propagate(self, machine: Machine) -> Any:
        sets, left = sets_of(machine, self.terms)
        if left < self.fewest:
            return self.restart(machine)
        if self.sign == "!=" or sets == self.settled:
            return True
        new, outcome = settle_terms(self.factors, sets, -self.constant, self.sign == "==")
        if outcome == IMPOSSIBLE:
            return False
        if outcome == CERTAIN:
            machine.retire(self)
        self.settled = new if outcome == SETTLED else None
        return new is sets or (
            replace_sets(machine, self.terms, sets, new) and self.has_narrowed(machine)
        )

    def form(self) -> LinearForm:
        return form_of(self.factors, self.terms, self.constant)

    def lower(self, store: Store) -> formulas.Formula:
        return formulas.Comparison(self.form().lower(), self.sign, 0)

    def as_goal(self, border: Border) -> Goal:
        form = self.form()
        terms = [factor * num(border.outward(cell)) for cell, factor in form.factors.items()]
        return Compare(self.sign, sum(terms), -form.constant)

    def as_prolog(self, store: Store) -> object:
        return clpfd(*self._comparison())

    def _comparison(self) -> tuple[str, object, object]:
        """As SWI-Prolog writes it, with no negative factor on either side."""
        form = self.form()
        left, right = (
            [
                cell if factor == way else Struct("*", [factor * way, cell])
                for cell, factor in form.factors.items()
                if factor * way > 0
            ]
            for way in (1, -1)
        )
        name, constant = _PROLOG_SIGNS[self.sign], form.constant
        if not left or (right and not constant and name == "#=<" and len(left + right) == 2):
            name, left, right, constant = name.replace("=<", ">="), right, left, -constant
        if right and constant > 0 and (self.sign != "<=" or len(form.factors) > 2):
            left.append(constant)
        elif constant or not right:
            right.append(-constant)
        if name == "#=" and len(left) == 1 < len(right) and {*form.factors.values()} <= {1, -1}:
            left, right = right, left
        return name, _added(left), _added(right)


def _added(terms: list[Any]) -> object:
    return reduce(lambda a, b: Struct("+", [a, b]), terms)


class _Pair(Linear):
    """Two variables with factors of 1 or -1: it compares `x` with `slope * y + offset`."""

    __slots__ = ("offset", "slope", "x", "y")

    def __init__(self, args: list[Any]) -> None:
        _, _, constant, (first, second), self.x, self.y = args
        self.slope, self.offset = slope, offset = -first * second, -first * constant
        args[2:4] = -offset, (1, -slope)
        super().__init__(args)


class Apart(_Pair):
    """`x != slope * y + offset`."""

    __slots__ = ()

    def propagate(self, machine: Machine) -> bool:
        machine.retire(self)
        y = current(self.y)
        if type(y) is int:
            return exclude(machine, self.x, (self.slope * y + self.offset,))
        x = current(self.x)
        if type(x) is int:
            return exclude(machine, y, (self.slope * (x - self.offset),))
        return self.post(machine, *self.args)


class Tied(_Pair):
    """`x == slope * y + offset`. As in SWI-Prolog, holes pass across only when a bound moves."""

    __slots__ = ()

    def start(self, machine: Machine) -> bool:
        machine.watch(self, self.terms)
        return self._tie(machine, set_of(machine, self.x), set_of(machine, self.y))

    def propagate(self, machine: Machine) -> bool:
        xs, ys = set_of(machine, self.x), set_of(machine, self.y)
        low = self.offset + (ys.low if self.slope > 0 else -ys.high)
        if xs.size == 1 or ys.size == 1:
            machine.retire(self)
        elif xs.size > 0 < ys.size and xs.low == low and xs.high - low == ys.high - ys.low:
            return True
        return self._tie(machine, xs, ys) and self.has_narrowed(machine)

    def _tie(self, machine: Machine, xs: IntervalSet, ys: IntervalSet) -> bool:
        xs = xs.meet(ys.moved(self.slope, self.offset))
        ys = xs.moved(self.slope, -self.slope * self.offset)
        return in_set(machine, self.x, xs) and in_set(machine, self.y, ys)


class Reified(Linear):
    """`truth` is 1 if the comparison holds, and otherwise 0."""

    __slots__ = ()

    def start(self, machine: Machine) -> bool:
        machine.watch(self, [*self.terms, self.truth])
        return bool(self.propagate(machine))

    def propagate(self, machine: Machine) -> Any:
        sets, left = sets_of(machine, self.terms)
        if left < self.fewest or not isinstance(deref(self.truth), Cell):
            return self.restart(machine)
        truth = truth_of(sum_set(self.factors, sets, self.constant), _ZEROS[self.sign])
        if truth is None:
            return True
        machine.retire(self)
        return machine.unify(self.truth, truth)

    def lower(self, store: Store) -> formulas.Formula:
        return formulas.Comparison(super().lower(store), "==", current(self.truth))

    def as_goal(self, border: Border) -> Goal:
        return Compare(
            "==", Expression("truth", super().as_goal(border)), border.outward(self.truth)
        )

    def as_prolog(self, store: Store) -> object:
        name, *sides = self._comparison()
        return clpfd("#<==>", Struct(name, sides), self.truth)


_ZEROS: Final = {sign: roots(1, 0, sign) for sign in _PROLOG_SIGNS}


def truth_of(values: IntervalSet, allowed: IntervalSet) -> int | None:
    """1 if all the values are allowed, 0 if none is, and otherwise None."""
    shared = values.meet(allowed)
    return 0 if shared.size == 0 else 1 if shared is values else None


class Membership(IntegerConstraint):
    """`truth` is 1 if `x` is one of `allowed`, and otherwise 0."""

    __slots__ = ()
    name = "membership"

    @classmethod
    def post(cls, store: Store, x: object, allowed: IntervalSet, truth: object) -> bool:
        x, truth = current(x), current(truth)
        if type(truth) is int:
            return in_set(store, x, allowed if truth else allowed.complement())
        known = truth_of(set_of(store, x), allowed)
        if known is None:
            store.watch(cls([x, allowed, truth]), [x, truth])
        return known is None or store.unify(truth, known)

    def propagate(self, store: Store) -> Any:
        x, allowed, truth = self.args
        is_open = isinstance(deref(truth), Cell) and truth_of(set_of(store, x), allowed) is None
        return is_open or self.restart(store)

    def lower(self, store: Store) -> formulas.Formula:
        x, cases = current(self.args[0]), list[formulas.Formula]()
        for low, high in self.args[1].intervals():
            ends = [("==", low)] if low == high else [(">=", low), ("<=", high)]
            tests = [formulas.Comparison(x, sign, end) for sign, end in ends if type(end) is int]
            cases.append(tests[0] if len(tests) == 1 else formulas.And(tests))
        inside = cases[0] if len(cases) == 1 else formulas.Or(cases)
        return formulas.Comparison(inside, "==", current(self.args[2]))

    def as_prolog(self, store: Store) -> object:
        x, values, truth = self.args
        others, test = values.complement(), Struct("in", [x, domain_term(values)])
        if values.size == 1:
            test = Struct("#=", [x, values.low])
        elif others.size == 1:
            test = Struct("#\\=", [x, others.low])
        elif len(values.edges) == 1:
            test = Struct("#>=", [x, values.low] if values.has_low else [values.high, x])
        return clpfd("#<==>", test, truth)
