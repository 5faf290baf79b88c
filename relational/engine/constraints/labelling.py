"""Labelling: giving each variable that has a domain each of its values.

The domains and their constraints become a problem for `finite`, the solver of the puzzles. What
that cannot take is labelled here first, one variable at a time: a domain too wide for a bit mask,
and the variables of a constraint that is not about integers alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm, prod
from typing import Any

from relational import finite
from relational.engine.constraints import narrowing
from relational.engine.constraints.arithmetic import Comparison, Either, prune
from relational.engine.constraints.base import Constraint, constraints_of
from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.domains import (
    InDomain,
    IntegerConstraint,
    domain_of,
    replace_set,
)
from relational.engine.constraints.expressions import Reader
from relational.engine.constraints.interval_sets import IntervalSet
from relational.engine.constraints.linear import LinearForm
from relational.engine.terms.numbers import RELATIONS
from relational.finite import formulas
from relational.kernel import (
    Builtin,
    Cell,
    Machine,
    Outcome,
    Test,
    cells,
    chain,
    make_list,
    suspension,
)

# The most values in a bit mask, and the most rows in a table. At these sizes, making one costs
# about as much as a few nodes of the search.
_MAX_BITS = 1024
_MAX_ROWS = 4096

Domains = dict[Cell, IntervalSet]


class Objective:
    """The cost that a query minimises or maximises: answers must have `cost sign best`."""

    def __init__(self, sign: str) -> None:
        self.sign = sign
        self.best: Any = None

    def allows(self, cost: Any) -> bool:
        return self.best is None or bool(RELATIONS[self.sign](cost, self.best))


class Bounded(Constraint):
    """Branch and bound: as the cost's variables are narrowed, hold it to the best so far."""

    __slots__ = ()
    name = "bounded"
    is_silent = True

    @classmethod
    def post(cls, machine: Machine, cost: Any, objective: Objective) -> bool:
        machine.watch(bounded := cls([cost, objective]), cells(cost))
        return bounded.propagate(machine)

    def propagate(self, machine: Machine) -> bool:
        cost, objective = self.args
        return objective.best is None or prune(machine, cost, objective.best, objective.sign)


def label(machine: Machine, order: finite.Order = "hardest") -> Outcome:
    """Take at least one of the variables that have domains towards its values."""
    waiting = constraints_of(machine)
    domains = {each.args[0]: each.values for each in waiting if isinstance(each, InDomain)}
    others = [each for each in waiting if not isinstance(each, InDomain)]
    return label_these(machine, domains, others, order)


def label_only(machine: Machine, *terms: Any) -> Outcome:
    """Give each of these terms its values, and leave other domains as they are."""
    domains = {
        it: values for it in cells(make_list([*terms])) if (values := domain_of(machine, it))
    }
    others = [each for each in constraints_of(machine) if not isinstance(each, InDomain)]
    step = Builtin(label_these, [domains, others, "hardest"])
    return not domains or chain([step, Builtin(label_only, [*domains])]) or True


def is_numeric(machine: Machine, cell: Cell) -> bool:
    """True if a variable has constraints, and they are all of the kinds that `finite` takes."""
    kinds, watchers = (
        (Bounded, Comparison, Differ, Either, IntegerConstraint),
        machine.watchers(cell),
    )
    return bool(watchers) and all(isinstance(each, kinds) for each in watchers)


def label_these(
    machine: Machine, domains: Domains, others: list[Constraint], order: finite.Order
) -> Outcome:
    for either in others:
        # A disjunction has fewer cases than a wide domain has halves.
        if isinstance(either, Either) and any(
            domains[cell].size > _MAX_BITS for cell in either.cells() if cell in domains
        ):
            machine.retire(either)
            return either.cases()
    model = Model(machine, domains)
    if len(model.axes) > 1 and others:
        model.lower(others)
        if not model.awkward:
            return model.solutions(order)
    cell = min(model.awkward or domains, key=lambda cell: domains[cell].size)
    goal = next((each for each in others if isinstance(each, Bounded)), None)
    return _branches(machine, cell, domains[cell], goal)


def _branches(
    machine: Machine, cell: Cell, values: IntervalSet, goal: Constraint | None
) -> Iterator[bool]:
    if values.size <= _MAX_BITS:
        return (machine.unify(cell, value) for value in values.members())
    middle = (values.low + values.high) // 2
    halves = [values.at_most(middle), values.at_least(middle + 1)]
    if goal is not None:
        # From the wrong end, each answer would beat the last by one.
        halves.sort(key=lambda half: _promise(machine, cell, half, *goal.args))
    return (replace_set(machine, cell, half) for half in halves)


def _promise(
    machine: Machine, cell: Cell, values: IntervalSet, cost: Any, objective: Objective
) -> Any:
    """The best that the cost could be with these values, such that less is better."""
    state = machine.mark()
    replace_set(machine, cell, values)
    try:
        low, high = narrowing.bounds(machine, Reader(machine).form(cost).lower())
    except ZeroDivisionError:
        low = high = 0
    machine.restore(state)
    return low if objective.sign[0] == "<" else -high


class _AwkwardError(Exception):
    """A constraint is not one that `finite` can take."""


class Model:
    """Domains and constraints as a problem. Bit `i` of a variable stands for `axes[cell][i]`."""

    def __init__(self, machine: Machine, domains: Domains, is_rising: bool = True) -> None:
        self.step = 1 if is_rising else -1
        self.machine, self.domains = machine, domains
        narrow = [cell for cell, values in domains.items() if values.size <= _MAX_BITS]
        self.axes = {cell: tuple(domains[cell].members()[:: self.step]) for cell in narrow}
        self.numbers = {cell: number for number, cell in enumerate(self.axes)}
        # Variables without a mask that an equation gives in terms of those with one.
        self.defined: dict[Cell, LinearForm] = {}
        self.parts: list[finite.Constraint] = []
        # The constraints that every solution will meet, and the variables of those left out.
        self.exact: list[Constraint] = []
        self.awkward: dict[Cell, None] = {}
        self.goal: Constraint | None = None
        self.tables: dict[Any, finite.Table] = {}

    def lower(self, constraints: list[Constraint]) -> None:
        lowered = {each: each.lower(self.machine) for each in constraints}
        self._share_axes([*lowered.values()])
        self._define([*lowered.values()])
        for constraint, formula in lowered.items():
            held: Any = constraint.cells() if formula is None else formulas.variables(formula)
            if isinstance(constraint, Bounded):
                self.goal = constraint
            elif any(cell in self.domains or cell in self.defined for cell in held):
                try:
                    self.parts.append(self._formula(formula))
                except _AwkwardError:
                    self.awkward.update(dict.fromkeys(self._sources(held)))
                    continue
                if constraint.is_exact and all(it in self.axes for it in held):
                    self.exact.append(constraint)
        for cell, form in self.defined.items():
            if values := self.domains.get(cell):
                self.parts.append(self._sum(form, values.low, values.high))

    def _sources(self, held: list[Cell]) -> Iterator[Cell]:
        for cell in held:
            if cell in self.defined:
                yield from self.defined[cell].factors
            elif cell in self.domains:
                yield cell

    def _share_axes(self, lowered: list[Any]) -> None:
        """An all-different compares bits, so its variables must number their values alike."""
        lists = (each.items for each in lowered if isinstance(each, formulas.Distinct))
        shared = {item for items in lists for item in items if item in self.axes}
        axis = tuple(sorted({value for cell in shared for value in self.axes[cell]}))[:: self.step]
        self.axes.update(dict.fromkeys(shared, axis))

    def _define(self, lowered: list[Any]) -> None:
        equations = [
            it for it in lowered if isinstance(it, formulas.Comparison) and it.sign == "=="
        ]
        forms = [form for form in map(_difference, equations) if form.is_linear()]
        while True:
            before = len(self.defined)
            for form in (*forms, *reversed(forms)):
                loose = [
                    it for it in form.factors if it not in self.axes and it not in self.defined
                ]
                if len(loose) == 1:
                    rest = LinearForm({}, 0)
                    rest.add(form, -1 / Fraction(form.factors[loose[0]]))
                    del rest.factors[loose[0]]
                    self.defined[loose[0]] = self._expanded(rest)
            if len(self.defined) == before:
                return

    def _expanded(self, form: LinearForm) -> LinearForm:
        whole = LinearForm({}, form.constant)
        for cell, factor in form.factors.items():
            if cell in self.axes:
                whole.add_term(cell, factor)
            elif cell in self.defined:
                whole.add(self.defined[cell], factor)
            else:
                raise _AwkwardError
        return whole

    def _formula(self, formula: formulas.Formula | None) -> finite.Constraint:
        if isinstance(formula, formulas.And | formulas.Or):
            join = finite.AnyOf if isinstance(formula, formulas.Or) else finite.AllOf
            return join([self._formula(part) for part in formula.parts])
        if isinstance(formula, formulas.Comparison) and (form := _difference(formula)).is_linear():
            return self._comparison(form, formula.sign)
        unknown: Any = None if formula is None else formulas.variables(formula)
        if formula is None or not all(cell in self.axes for cell in unknown):
            raise _AwkwardError
        scope = [self.numbers[cell] for cell in unknown]
        if isinstance(formula, formulas.Distinct):
            return finite.AllDifferent(tuple(scope))
        axes = tuple(self.axes[cell] for cell in unknown)
        if prod(map(len, axes)) > _MAX_ROWS:
            raise _AwkwardError  # Its bounds prune here, and would not there.
        key = _shape(formula, unknown), axes
        if key not in self.tables:
            self.tables[key] = _rows(
                axes, lambda row: formulas.holds(formula, dict(zip(unknown, row, strict=True)))
            )
            self.machine.poll()
        return finite.in_table(scope, self.tables[key])

    def _comparison(self, form: LinearForm, sign: str) -> finite.Constraint:
        form = self._expanded(form)
        axes = tuple(self.axes[cell] for cell in form.factors)
        if len(axes) <= 2 and prod(map(len, axes)) <= _MAX_ROWS:
            table = _table(axes, tuple(form.factors.values()), form.constant, sign)
            return finite.in_table([self.numbers[cell] for cell in form.factors], table)
        if sign == "!=":
            return finite.AnyOf([self._comparison(form, it) for it in "<>"])
        low, high = None if sign[0] == "<" else 0, None if sign[0] == ">" else 0
        return self._sum(form, low, high, is_strict=len(sign) == 1)

    def _sum(
        self, form: LinearForm, low: Any, high: Any, is_strict: bool = False
    ) -> finite.Constraint:
        unit = lcm(*(it.denominator for it in (form.constant, *form.factors.values())))
        terms = [
            [int(factor * unit) * value for value in self.axes[cell]]
            for cell, factor in form.factors.items()
        ]
        return finite.Linear(
            [self.numbers[cell] for cell in form.factors],
            terms,
            None if low is None else int((low - form.constant) * unit) + is_strict,
            None if high is None else int((high - form.constant) * unit) - is_strict,
        )

    def _bound(self) -> Callable[[], finite.Constraint | None] | None:
        if self.goal is None:
            return None
        cost, objective = self.goal.args

        @lru_cache(maxsize=1)
        def lowered(best: Any, sign: str) -> finite.Constraint | None:
            try:
                better = Comparison([cost, best, sign])
                return None if best is None else self._formula(better.lower(self.machine))
            except _AwkwardError:
                return None

        return lambda: lowered(objective.best, objective.sign)

    def solutions(self, order: finite.Order) -> Iterator[Any]:
        for constraint in self.exact:
            self.machine.retire(constraint)
        return self._solutions(order)

    def _solutions(self, order: finite.Order) -> Iterator[Any]:
        machine = self.machine
        masks = [_mask(axis, self.domains[cell]) for cell, axis in self.axes.items()]
        problem = finite.Problem(masks, self.parts)
        for row in finite.slices(problem, machine.poll, order=order, bound=self._bound()):
            if row is None:
                yield suspension(Test(lambda _: False, []))
                continue
            for (cell, axis), bit in zip(self.axes.items(), row, strict=True):
                machine.bind(cell, axis[bit])
            yield True


def _difference(comparison: formulas.Comparison) -> LinearForm:
    form = LinearForm.of(comparison.left)
    form.add(LinearForm.of(comparison.right), -1)
    return form


def _shape(part: Any, unknown: list[Cell]) -> object:
    """A key that formulas share if they differ only in their variables."""
    if isinstance(part, formulas.Check | formulas.Rows):
        return part
    if isinstance(part, formulas.Node):
        fields: Any = part.__slots__
        return type(part), *[_shape(getattr(part, name), unknown) for name in fields]
    if isinstance(part, list | tuple):
        return tuple([_shape(each, unknown) for each in part])
    return (Cell, unknown.index(part)) if isinstance(part, Cell) else part


def _mask(axis: Sequence[int], values: IntervalSet) -> int:
    if len(axis) == values.size:
        return (1 << len(axis)) - 1
    return sum(1 << bit for bit, value in enumerate(axis) if values.has(value))


@lru_cache(maxsize=1024)
def _table(
    axes: Sequence[Sequence[int]], factors: Sequence[Any], constant: Any, sign: str
) -> finite.Table:
    scaled = [
        [factor * value for value in axis] for factor, axis in zip(factors, axes, strict=True)
    ]
    relation = RELATIONS[sign]
    return _rows(scaled, lambda terms: relation(sum(terms), -constant))


def _rows(axes: Sequence[Sequence[int]], test: Callable[[Any], bool]) -> finite.Table:
    sizes = [len(axis) for axis in axes]
    rows = zip(product(*map(range, sizes)), product(*axes), strict=True)
    return finite.Table(sizes, [row for row, values in rows if test(values)])
