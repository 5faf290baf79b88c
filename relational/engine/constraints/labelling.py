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
from relational.engine.constraints.arithmetic import as_goal, compare, prune, tester
from relational.engine.constraints.disequality import differ, distinct
from relational.engine.constraints.domains import domain_of, in_domain, replace_set, set_of
from relational.engine.constraints.expressions import Linear, difference
from relational.engine.constraints.interval_sets import IntervalSet
from relational.engine.constraints.intervals import interval, may_hold
from relational.engine.goal import Conjunction, Disjunction, Goal
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import RELATIONS
from relational.kernel import (
    Builtin,
    Cell,
    Constraint,
    Machine,
    Outcome,
    Struct,
    Test,
    cells,
    chain,
    make_list,
    spine,
    suspension,
    variant,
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


def bounded(machine: Machine, cost: Any, objective: Objective) -> bool:
    """Branch and bound: as the cost's variables are narrowed, hold it to the best so far."""
    if unknown := cells(cost):
        machine.suspend(bounded, [cost, objective], unknown)
    return objective.best is None or prune(machine, cost, objective.best, objective.sign)


def either(machine: Machine, formula: Struct, branches: Any) -> Outcome:
    """A disjunction of comparisons, which waits while domains leave several of its cases open.

    `formula` joins comparisons by ";" and ",". `branches` holds the instruction that runs it.
    """
    unknown = cells(formula)
    has_domains = unknown and all(domain_of(machine, cell) for cell in unknown)
    if has_domains and sum(_may_hold(machine, case) for case in formula.args) > 1:
        machine.suspend(either, [formula, branches], unknown)
        return True
    return _cases(branches)


def _cases(branches: Any) -> Outcome:
    return branches.name.instruction(branches.args)  # type: ignore[no-any-return]


def formula_as_goal(border: Border, formula: Any) -> Goal:
    if formula.name not in (";", ","):
        return as_goal(border, formula.args[0], formula.args[1], formula.name)
    join = Disjunction if formula.name == ";" else Conjunction
    return join(formula_as_goal(border, part) for part in formula.args)


def _may_hold(machine: Machine, formula: Any) -> bool:
    if formula.name in (";", ","):
        join = any if formula.name == ";" else all
        return join(_may_hold(machine, part) for part in formula.args)
    try:
        return may_hold(machine, formula.args[0], formula.args[1], formula.name)
    except TypeError:
        return True  # It is reported when the case is run.


def label(machine: Machine, order: finite.Order = "hardest") -> Outcome:
    """Take at least one of the variables that have domains towards its values."""
    waiting = machine.constraints()
    domains = {
        it.args[0]: set_of(machine, it.args[0]) for it in waiting if it.function is in_domain
    }
    others = [it for it in waiting if it.function is not in_domain]
    return label_these(machine, domains, others, order)


def label_only(machine: Machine, *terms: Any) -> Outcome:
    """Give each of these terms its values, and leave other domains as they are."""
    domains = {
        it: values for it in cells(make_list([*terms])) if (values := domain_of(machine, it))
    }
    others = [it for it in machine.constraints() if it.function is not in_domain]
    step = Builtin(label_these, [domains, others, "hardest"])
    return not domains or chain([step, Builtin(label_only, [*domains])]) or True


def is_numeric(machine: Machine, cell: Cell) -> bool:
    """True if a variable has constraints, and they are all of the kinds that `finite` takes."""
    functions = {it.function for it in machine.watchers(cell)}
    return bool(functions) and functions <= {bounded, compare, differ, distinct, either}


def label_these(
    machine: Machine, domains: Domains, others: list[Constraint], order: finite.Order
) -> Outcome:
    for constraint in others:
        # A disjunction has fewer cases than a wide domain has halves.
        held = cells(constraint.args[0]) if constraint.function is either else []
        if any(domains[cell].size > _MAX_BITS for cell in held if cell in domains):
            machine.retire(constraint)
            return _cases(constraint.args[1])
    model = Model(machine, domains)
    if len(model.axes) > 1 and others:
        model.lower(others)
        if not model.awkward:
            for constraint in model.exact:
                machine.retire(constraint)
            return model.solutions(order)
    cell = min(model.awkward or domains, key=lambda cell: domains[cell].size)
    goal = next((it for it in others if it.function is bounded), None)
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
    low, high = interval(machine, cost)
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
        self.defined: dict[Cell, Linear] = {}
        self.parts: list[finite.Constraint] = []
        # The constraints that every solution will meet, and the variables of those left out.
        self.exact: list[Constraint] = []
        self.awkward: dict[Cell, None] = {}
        self.goal: Constraint | None = None
        self.tables: dict[Any, finite.Table] = {}

    def lower(self, constraints: list[Constraint]) -> None:
        self._share_axes(constraints)
        self._define(constraints)
        for constraint in constraints:
            held = cells(make_list(constraint.args))
            if constraint.function is bounded:
                self.goal = constraint
            elif any(cell in self.domains or cell in self.defined for cell in held):
                try:
                    self.parts.append(self._constraint(constraint))
                except _AwkwardError:
                    self.awkward.update(dict.fromkeys(self._sources(held)))
                    continue
                if constraint.function is not either and all(it in self.axes for it in held):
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

    def _share_axes(self, constraints: list[Constraint]) -> None:
        """An all-different compares bits, so its variables must number their values alike."""
        lists = (spine(it.args[0])[0] for it in constraints if it.function is distinct)
        shared = {item for items in lists for item in items if item in self.axes}
        axis = tuple(sorted({value for cell in shared for value in self.axes[cell]}))[:: self.step]
        self.axes.update(dict.fromkeys(shared, axis))

    def _define(self, constraints: list[Constraint]) -> None:
        equations = [it for it in constraints if it.function is compare and it.args[2] == "=="]
        forms = [form for it in equations if (form := difference(*it.args[:2]))]
        while True:
            before = len(self.defined)
            for form in (*forms, *reversed(forms)):
                loose = [
                    it for it in form.factors if it not in self.axes and it not in self.defined
                ]
                if len(loose) == 1:
                    rest = Linear({}, 0)
                    rest.add(form, -1 / Fraction(form.factors[loose[0]]))
                    del rest.factors[loose[0]]
                    self.defined[loose[0]] = self._expanded(rest)
            if len(self.defined) == before:
                return

    def _expanded(self, form: Linear) -> Linear:
        whole = Linear({}, form.constant)
        for cell, factor in form.factors.items():
            if cell in self.axes:
                whole.add_cell(cell, factor)
            elif cell in self.defined:
                whole.add(self.defined[cell], factor)
            else:
                raise _AwkwardError
        return whole

    def _constraint(self, constraint: Constraint) -> finite.Constraint:
        function, args = constraint.function, constraint.args
        if function is compare:
            return self._comparison(*args)
        if function is either:
            return self._formula(args[0])
        if function is distinct or function is differ:
            items, end = spine(args[0] if function is distinct else make_list(args))
            if not isinstance(end, Cell) and all(item in self.axes for item in items):
                if function is differ:
                    return self._comparison(items[0], items[1], "!=")
                return finite.AllDifferent(tuple(self.numbers[item] for item in items))
        raise _AwkwardError

    def _formula(self, formula: Any) -> finite.Constraint:
        if formula.name not in (";", ","):
            try:
                return self._comparison(formula.args[0], formula.args[1], formula.name)
            except ZeroDivisionError:
                return finite.NEVER
            except TypeError:
                raise _AwkwardError from None
        join = finite.AnyOf if formula.name == ";" else finite.AllOf
        return join([self._formula(part) for part in formula.args])

    def _comparison(self, left: Any, right: Any, sign: str) -> finite.Constraint:
        if (form := difference(left, right)) is None:
            return self._nonlinear(left, right, sign)
        form = self._expanded(form)
        axes = tuple(self.axes[cell] for cell in form.factors)
        if len(axes) <= 2 and prod(map(len, axes)) <= _MAX_ROWS:
            table = _table(axes, tuple(form.factors.values()), form.constant, sign)
            return finite.in_table([self.numbers[cell] for cell in form.factors], table)
        if sign == "!=":
            return finite.AnyOf([self._comparison(left, right, it) for it in "<>"])
        low, high = None if sign[0] == "<" else 0, None if sign[0] == ">" else 0
        return self._sum(form, low, high, is_strict=len(sign) == 1)

    def _sum(self, form: Linear, low: Any, high: Any, is_strict: bool = False) -> finite.Constraint:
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

    def _nonlinear(self, left: Any, right: Any, sign: str) -> finite.Constraint:
        unknown = cells(make_list([left, right]))
        if not all(cell in self.axes for cell in unknown):
            raise _AwkwardError
        axes = tuple(self.axes[cell] for cell in unknown)
        scope, test = [self.numbers[cell] for cell in unknown], tester(unknown, left, right, sign)
        if prod(map(len, axes)) > _MAX_ROWS:
            raise _AwkwardError  # Its bounds prune here, and would not there.
        key = variant([left, right, sign]), axes
        if key not in self.tables:
            self.tables[key] = _rows(axes, test)
            self.machine.poll()
        return finite.in_table(scope, self.tables[key])

    def _bound(self) -> Callable[[], finite.Constraint | None] | None:
        if self.goal is None:
            return None
        cost, objective = self.goal.args

        @lru_cache(maxsize=1)
        def lowered(best: Any, sign: str) -> finite.Constraint | None:
            try:
                return None if best is None else self._comparison(cost, best, sign)
            except _AwkwardError:
                return None

        return lambda: lowered(objective.best, objective.sign)

    def solutions(self, order: finite.Order) -> Iterator[Any]:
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
