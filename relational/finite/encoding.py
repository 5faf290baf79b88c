"""Formulas as a `Problem` over bit masks.

Bit `i` of a variable stands for item `i` of its *axis*. What has few combinations of values becomes
a table, and a sum becomes a `Linear`. Any other part of a sum gets a variable of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache
from itertools import compress, product, repeat
from math import prod
from operator import getitem, not_
from typing import Any

from relational.finite import formulas
from relational.finite.constraints import (
    AllDifferent,
    AllOf,
    AnyOf,
    Constraint,
    InTable,
    Linear,
    Problem,
    in_table,
)
from relational.finite.flattening import (
    Definitions,
    Domains,
    Flattening,
    Form,
    Values,
    addends,
    definitions,
    difference,
    needed,
)
from relational.finite.formulas import (
    OPPOSITES,
    Comparison,
    Composite,
    Expression,
    Formula,
    Number,
    Variable,
)
from relational.finite.propagation import Tick
from relational.finite.tables import Row, Table

# The most values in a bit mask, and the most rows in a table. At these sizes, making one costs
# about as much as a few nodes of the search.
MAX_BITS = 1024
MAX_ROWS = 4096

Axis = Sequence[Number]


class TooWideError(Exception):
    """Some of these `variables` must be narrowed before there can be a problem."""

    def __init__(self, variables: Sequence[Variable] = ()) -> None:
        self.variables = variables


class Encoding(Flattening):
    """The `problem` of some formulas. Its first variables are those of `domains` that are narrow.

    The values of a variable are tried rising, unless it is one of `falling`. Expressions that a
    later `constraint` will compare must be among the `costs`. Raises TooWideError.

    >>> encoding = Encoding({"x": [(5, 7)], "y": [(0, 9)]}, [Comparison("x", "<", "y")], {})
    >>> encoding.problem.domains, encoding.row((1, 8))
    ([7, 1023], (6, 8))
    """

    def __init__(
        self,
        domains: Domains,
        given: Sequence[Formula],
        defined: Definitions,
        costs: Sequence[Expression] = (),
        falling: Container[Variable] = (),
        tick: Tick = lambda: None,
        most_rows: int = MAX_ROWS,
    ) -> None:
        self.domains, self.tick, self.most_rows = domains, tick, min(most_rows, MAX_ROWS)
        narrow = [x for x, intervals in domains.items() if _size(intervals) <= MAX_BITS]
        self.numbers = {x: number for number, x in enumerate(narrow)}
        wide = [x for x in domains if x not in self.numbers]
        super().__init__(definitions(given, self.numbers) if wide else defined)
        if loose := [x for x in (*wide, *defined) if x not in self.defined]:
            raise TooWideError([x for x in loose if x in domains])
        self.axes: list[Axis] = [_members(domains[x]) for x in narrow]
        for (x, number), axis in zip(self.numbers.items(), self.axes, strict=True):
            self.forms[x] = Form({number: 1}, 0) if len(axis) > 1 else Form({}, axis[0])
            if x in falling:
                self.axes[number] = axis[::-1]
        self._share_axes(given, falling)
        self.masks = [_mask(self.axes[number], domains[x]) for x, number in self.numbers.items()]
        self.parts: list[Constraint] = []
        self.tables: dict[object, Any] = {}
        self.has_sums = False
        for formula in (*given, *(_within(x, domains[x]) for x in wide)):
            self.parts.append(self.constraint(formula))
        for cost in (*costs, *wide):
            try:
                self.form(cost)
            except TooWideError:
                raise TooWideError(self.sources(formulas.variables(cost))) from None
        self.problem = Problem(self.masks, self.parts)

    def row(self, solution: Row) -> Row | None:
        """A value for each of the domains. None if that of a wide one comes out as a fraction."""
        values: Any = tuple(map(getitem, self.axes, solution))
        if len(self.numbers) == len(self.domains):
            return values[: len(self.domains)]  # type: ignore[no-any-return]
        forms = [self.forms[x] for x in self.domains]
        row = [constant + sum(k * values[x] for x, k in own.items()) for own, constant in forms]
        return tuple(map(int, row)) if all(value.denominator == 1 for value in row) else None

    def sources(self, variables: Iterable[Variable]) -> list[Variable]:
        """The narrow variables that give these their values."""
        return [x for x in needed(variables, self.defined) if x in self.numbers]

    def _open(self, node: Composite) -> tuple[list[Variable], list[tuple[Variable, Number]]]:
        """Those of a node's sources that have several values, and the value of each other."""
        forms = {x: self.forms[x] for x in self.sources(formulas.variables(node))}
        fixed = [(x, form.constant) for x, form in forms.items() if not form.factors]
        return [x for x, form in forms.items() if form.factors], fixed

    def _share_axes(self, given: Sequence[Formula], falling: Container[Variable]) -> None:
        """An all-different compares bits, so its variables must number their values alike."""
        lists = [each.items for each in given if isinstance(each, formulas.Distinct)]
        shared = {x: self.numbers[x] for items in lists for x in items if x in self.numbers}
        axis = tuple(sorted({value for number in shared.values() for value in self.axes[number]}))
        is_falling = all(x in falling for x in shared)
        for number in shared.values():
            self.axes[number] = axis[:: -1 if is_falling else 1]

    def constraint(self, formula: Formula, truth: bool = True) -> Constraint:
        """That a formula holds, or that it does not."""
        if isinstance(formula, formulas.Not):
            return self.constraint(formula.part, not truth)
        if isinstance(formula, (formulas.And, formulas.Or)):
            parts = [self.constraint(part, truth) for part in formula.parts]
            return AllOf(parts) if isinstance(formula, formulas.And) == truth else AnyOf(parts)
        attempts = self._decomposed, self._tabulated
        if isinstance(formula, Comparison):
            for _, part in addends(difference(formula.left, formula.right)):
                if isinstance(part, Composite) and part not in self.forms:
                    attempts = self._tabulated, self._decomposed
        for attempt in attempts:
            try:
                return attempt(formula, truth)
            except TooWideError:
                continue
        raise TooWideError(self.sources(formulas.variables(formula)))

    def _decomposed(self, formula: Formula, truth: bool) -> Constraint:
        if isinstance(formula, Comparison):
            sign = formula.sign if truth else OPPOSITES[formula.sign]
            return self._compared(self.form(difference(formula.left, formula.right)), sign)
        scope = [self.numbers[x] for x in formula.operands() if x in self.numbers]
        if not truth or len(scope) < len(formula.operands()):
            raise TooWideError
        axes = [self.axes[x] for x in scope]
        if isinstance(formula, formulas.Distinct) and len(set(scope)) == len(scope):
            if all(axis == axes[0] for axis in axes):
                return AllDifferent(tuple(scope))
        elif isinstance(formula, formulas.Rows):
            bits = [{value: bit for bit, value in enumerate(axis)} for axis in axes]
            rows: Any = [tuple(map(dict.get, bits, row)) for row in formula.rows]
            return in_table(scope, Table(map(len, axes), [row for row in rows if None not in row]))
        raise TooWideError

    def _compared(self, form: Form, sign: str) -> Constraint:
        axes = tuple([self.axes[x] for x in form.factors])
        if len(axes) <= 2 and prod(map(len, axes)) <= self.most_rows:
            table = _linear_table(axes, tuple(form.factors.values()), form.constant, sign)
            return in_table(list(form.factors), table)
        if sign == "!=":
            return AnyOf([self._compared(form, "<"), self._compared(form, ">")])
        self.has_sums = True
        return self.linear(form, sign)

    def linear(self, form: Form, sign: str) -> Linear:
        """`form sign 0` with no table, which suits a bound that is soon replaced."""
        factors, low, high = self.limits(form, sign)
        return Linear(factors, [_scaled(self.axes[x], k) for x, k in factors.items()], low, high)

    def _tabulated(self, formula: Formula, truth: bool) -> Constraint:
        unknown, fixed = self._open(formula)
        scope = [self.numbers[x] for x in unknown]
        axes = tuple([self.axes[x] for x in scope])
        if prod(map(len, axes)) > self.most_rows:
            raise TooWideError
        if (key := (_shape(formula, unknown), axes, truth)) not in self.tables:
            self.tick()
            rows = list(product(*axes))
            try:
                columns = {x: [value] * len(rows) for x, value in fixed}
                columns.update(zip(unknown, map(list, zip(*rows, strict=True)), strict=True))
                truths = _column(formula, columns, len(rows))
            except (ZeroDivisionError, KeyError):
                each = (
                    Values([*fixed, *zip(unknown, row, strict=True)], self.defined) for row in rows
                )
                truths = [formulas.holds(formula, values) for values in each]
            self.tables[key] = _table(axes, truths if truth else map(not_, truths))
        return in_table(scope, self.tables[key])

    def auxiliary(self, node: Composite) -> Form:
        unknown, fixed = self._open(node)
        if unknown:
            return self._truth(node) if isinstance(node, Formula) else self._operation(node)
        try:
            return Form({}, formulas.value(node, Values(fixed, self.defined)))
        except (ZeroDivisionError, IndexError):
            raise TooWideError from None

    def _operation(self, node: Composite) -> Form:
        operands = [self.form(operand) for operand in node.operands()]
        name = node.name if isinstance(node, formulas.Apply) else "element"
        if name == "abs":
            name, operands = "max", [*operands, self.form(difference(0, node.operands()[0]))]
        if name in ("min", "max"):
            result = self._variable(self._values(operands))
            gaps = [_minus(operand, result) for operand in operands]
            self.parts += [self._compared(gap, ">=" if name == "min" else "<=") for gap in gaps]
            # Last first: a search fixes the early ones, which are then not looked at again.
            self.parts.append(AnyOf([self._compared(gap, "==") for gap in reversed(gaps)]))
        elif name == "element":
            index, *items = operands
            if not set(self._values([index])) <= set(range(len(items))):
                raise TooWideError
            result = self._variable(self._values(items))
            cases = ([_minus(index, Form({}, at)), _minus(x, result)] for at, x in enumerate(items))
            self.parts.append(AnyOf(AllOf(self._compared(f, "==") for f in two) for two in cases))
        else:
            result = self._function(formulas.FUNCTIONS[name], operands)
        return result

    def _truth(self, formula: Formula) -> Form:
        holds = self.constraint(formula)
        if not isinstance(holds, InTable) or prod(holds.table.sizes) > MAX_ROWS:
            flag, fails = self._variable((0, 1)), self.constraint(formula, False)
            cases = (self._compared(flag, "!="), holds), (self._compared(flag, "=="), fails)
            self.parts.append(AnyOf(map(AllOf, cases)))
            return flag
        # One comparison is often counted many times.
        if (key := (holds.scope, holds.table)) not in self.tables:
            self.tables[key] = flag = self._variable((0, 1))
            self.parts.append(InTable((*holds.scope, *flag.factors), _reified(holds.table)))
        return self.tables[key]  # type: ignore[no-any-return]

    def _function(self, function: Callable[..., Number], operands: list[Form]) -> Form:
        # An operand has at least as many values as any of its variables.
        least = [max([1, *(len(self.axes[x]) for x in form.factors)]) for form in operands]
        if prod(least) > self.most_rows:
            raise TooWideError
        axes = [self._values([operand]) for operand in operands]
        if prod(map(len, axes)) > self.most_rows:
            raise TooWideError
        try:
            results = [function(*values) for values in product(*axes)]
        except ZeroDivisionError:
            raise TooWideError from None
        axes.append(tuple(sorted(set(results))))
        *inputs, result = map(self._variable, axes)
        self.parts += [
            self._compared(_minus(*two), "==") for two in zip(operands, inputs, strict=True)
        ]
        bits = {value: bit for bit, value in enumerate(axes[-1])}
        rows = zip(product(*[range(len(axis)) for axis in axes[:-1]]), results, strict=True)
        table = Table(map(len, axes), [(*row, bits[value]) for row, value in rows])
        self.parts.append(in_table([x for form in (*inputs, result) for x in form.factors], table))
        return result

    def _values(self, forms: Iterable[Form]) -> Axis:
        """Rising numbers, among which are all that any of these forms can come to."""
        found: set[Number] = set()
        for form in forms:
            sums = {form.constant}
            for x, factor in form.factors.items():
                self.tick()
                sums = {total + factor * value for total in sums for value in self.axes[x]}
                if len(sums) > MAX_BITS:
                    raise TooWideError
            found |= sums
        return tuple(sorted(found))

    def _variable(self, axis: Axis) -> Form:
        if len(axis) > MAX_BITS:
            raise TooWideError
        self.axes.append(axis)
        self.masks.append((1 << len(axis)) - 1)
        return Form({len(self.axes) - 1: 1}, 0)


def _size(intervals: Sequence[tuple[int, int]]) -> int:
    return sum([high - low + 1 for low, high in intervals])


def _members(intervals: Sequence[tuple[int, int]]) -> Axis:
    ranges = [range(low, high + 1) for low, high in intervals]
    return ranges[0] if len(ranges) == 1 else tuple([value for each in ranges for value in each])


def _mask(axis: Axis, intervals: Sequence[tuple[int, int]]) -> int:
    """The values of an interval lie side by side on an axis, whichever way that runs."""
    mask = 0
    for low, high in intervals:
        mask |= (2 << high - low) - 1 << min(axis.index(low), axis.index(high))
    return mask


def _within(x: Variable, intervals: Sequence[tuple[int, int]]) -> Formula:
    cases = [
        formulas.And([Comparison(x, ">=", low), Comparison(x, "<=", high)])
        for low, high in intervals
    ]
    return cases[0] if len(cases) == 1 else formulas.Or(cases)


def _minus(a: Form, b: Form) -> Form:
    factors = {x: a.factors.get(x, 0) - b.factors.get(x, 0) for x in a.factors | b.factors}
    return Form({x: factor for x, factor in factors.items() if factor}, a.constant - b.constant)


def _scaled(axis: Any, factor: int) -> Sequence[int]:
    if isinstance(axis, range):
        return range(axis.start * factor, axis.stop * factor, axis.step * factor)
    return [value * factor for value in axis]


def _shape(part: Any, unknown: list[Variable]) -> object:
    """A key that formulas share if they differ only in their variables."""
    key: list[object] = []
    for each in formulas.walk(part):
        if type(each) is formulas.Sum:
            key.append((each.constant, *[factor for factor, _ in each.terms]))
        elif type(each) is Comparison:
            key.append((Comparison, each.sign))
        elif type(each) is formulas.Apply:
            key.append((formulas.Apply, each.name, len(each.args)))
        elif isinstance(each, Composite) and type(each) not in (formulas.Check, formulas.Rows):
            key.append((type(each), len(each.operands())))
        else:
            key.append((None, unknown.index(each)) if each in unknown else each)
    return tuple(key)


def _column(part: Expression, columns: dict[Variable, list[Any]], size: int) -> list[Any]:
    """An expression's value in each of many rows, which is ten times quicker than row by row.

    Raises KeyError for what is not plain arithmetic on the columns.
    """
    if formulas.is_number(part):
        return [part] * size
    if isinstance(part, formulas.Sum):
        total = [part.constant] * size
        for factor, term in part.terms:
            total = [
                a + factor * b for a, b in zip(total, _column(term, columns, size), strict=True)
            ]
        return total
    if isinstance(part, formulas.Apply):
        function = formulas.FUNCTIONS[part.name]
    elif isinstance(part, Comparison):
        function = formulas.SIGNS[part.sign]
    else:
        return columns[part]
    return list(map(function, *[_column(operand, columns, size) for operand in part.operands()]))


def _table(axes: Sequence[Axis], truths: Iterable[object]) -> Table:
    """Those of all the rows, in order, that are true."""
    sizes = [len(axis) for axis in axes]
    return Table(sizes, compress(product(*map(range, sizes)), truths))


@lru_cache(maxsize=1024)
def _linear_table(
    axes: Sequence[Axis], factors: Sequence[Number], constant: Number, sign: str
) -> Table:
    terms = [[k * value for value in axis] for k, axis in zip(factors, axes, strict=True)]
    return _table(axes, map(formulas.SIGNS[sign], map(sum, product(*terms)), repeat(-constant)))


@lru_cache(maxsize=1024)
def _reified(table: Table) -> Table:
    """Every row, and in a last column whether the table has it."""
    rows = [(*row, 1) for row in table.rows] + [(*row, 0) for row in table.complement.rows]
    return Table([*table.sizes, 2], rows)
