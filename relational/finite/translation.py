"""Formulas as a model of CP-SAT's.

Every new variable is a function of the given ones, so the model has each solution once. A part that
may have no value, as a quotient, is given some value there, and has a *guard* that says if it has.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from itertools import combinations, product
from math import ceil, floor, lcm, prod
from typing import Any, cast

from ortools.sat.python import cp_model

from relational.finite import formulas
from relational.finite.encoding import MAX_ROWS
from relational.finite.flattening import (
    Definitions,
    Domains,
    Flattening,
    Form,
    UntranslatableError,
    Values,
    addends,
    difference,
    needed,
)
from relational.finite.formulas import (
    And,
    Apply,
    Comparison,
    Composite,
    Expression,
    Formula,
    Not,
    Number,
    Or,
    Sum,
    Variable,
)
from relational.finite.propagation import Tick
from relational.finite.tables import Row

# Its linear programs and its costs are in floats, which hold no larger integer exactly.
_MAX_INTEGER = 2**53


class Translation(Flattening):
    """The `model` of some formulas, whose first variables are those of `domains`."""

    def __init__(
        self, domains: Domains, given: Sequence[Formula], defined: Definitions, tick: Tick
    ) -> None:
        super().__init__(defined)
        self.domains, self.variables, self.tick = domains, list(domains), tick
        self.model = cp_model.CpModel()
        # By a variable's number: CP-SAT's object for it, and its least and greatest values.
        self.handles: list[Any] = []
        self.ends: list[tuple[int, int]] = []
        self.guards: dict[object, list[Formula]] = {}
        self.literals: dict[object, Any] = {}
        self.cost: Expression = 0
        for x, intervals in domains.items():
            self.forms[x] = self._new(*intervals)
        self._require_all(given)

    def extended(self, extra: Sequence[Formula]) -> Translation:
        """A copy, with more formulas."""
        other = copy(self)
        other.model = self.model.clone()
        numbers = range(len(self.handles))
        other.handles = [other.model.get_int_var_from_proto_index(number) for number in numbers]
        other.ends, other.forms, other.literals = [*self.ends], {**self.forms}, {**self.literals}
        other.guards = {**self.guards}
        other._require_all(extra)
        return other

    def minimize(self, cost: Expression) -> None:
        self.cost, form = cost, self.form(cost)
        self._require_all(self._guards_of(cost))
        self.model.minimize(self._expression(form.times(form.unit())))

    def cost_of(self, row: Row) -> Any:
        """The cost of a solution, which is 0 if nothing is minimised."""
        values = Values(zip(self.variables, row, strict=True), self.defined)
        return formulas.value(self.cost, values)

    def hold_cost(self, least: Number) -> None:
        self._require(Comparison(self.cost, ">=", least))

    def hint(self, row: Row) -> None:
        """Have searches start from a solution, or with an empty row from none."""
        self.model.clear_hints()  # type: ignore[no-untyped-call]
        for handle, value in zip(self.handles, row, strict=False):
            self.model.add_hint(handle, value)

    def forbid(self, rows: Sequence[Row], variables: Sequence[Variable] | None = None) -> None:
        """Rule out what these solutions have for some variables, or for all."""
        chosen = set(self.variables if variables is None else variables)
        columns = [number for number, x in enumerate(self.variables) if x in chosen]
        if rows and not columns:
            self.model.add_bool_or([])
        elif rows:
            values = dict.fromkeys(tuple([row[column] for column in columns]) for row in rows)
            self.model.add_forbidden_assignments([self.handles[x] for x in columns], list(values))

    def _require_all(self, given: Sequence[Formula]) -> None:
        for formula in given:
            self.tick()
            self._require(formula)

    def _require(self, formula: Formula) -> None:
        if isinstance(formula, And):
            self._require_all(formula.parts)
        elif isinstance(formula, Or | Not | Comparison):
            self._imply([], formula)
        elif isinstance(formula, formulas.Check):
            self._require_rows(*self._tabulated(formula))
        else:
            items = [self._whole(item) for item in formula.operands()]
            self._require_all(self._guards_of(Sum([(1, item) for item in formula.operands()])))
            if isinstance(formula, formulas.Distinct):
                self.model.add_all_different(items)
            elif isinstance(formula, formulas.Rows):
                self._require_rows(formula.items, sorted(formula.rows))
            elif len(items) < 2:
                self._require_all([Comparison(item, "==", 0) for item in formula.operands()])
            else:
                self._require_circuit(formula.operands())

    def _imply(self, conditions: list[Any], formula: Formula) -> None:
        """Require a formula where some literals are all true. That needs no literal of its own."""
        if isinstance(formula, And):
            for part in formula.parts:
                self._imply(conditions, part)
        elif isinstance(formula, Or) and formula.parts:
            *others, last = formula.parts
            self._imply([*conditions, *[~self._literal(part) for part in others]], last)
        elif isinstance(formula, Comparison) and (linear := self._if_total(formula)):
            self.model.add_linear_expression_in_domain(*linear).only_enforce_if(conditions)
        else:
            self.model.add_bool_or([self._literal(formula)]).only_enforce_if(conditions)

    def _if_total(self, comparison: Comparison) -> tuple[Any, Any] | None:
        gap = difference(comparison.left, comparison.right)
        with suppress(UntranslatableError):
            linear = self._linear(self.form(gap), comparison.sign)
            return None if self._guards_of(gap) else linear
        return None

    def _require_rows(self, items: Sequence[Expression], rows: Sequence[Row]) -> None:
        rows = [row for row in rows if all(abs(value) <= _MAX_INTEGER for value in row)]
        if items and rows:
            self.model.add_allowed_assignments([self._whole(item) for item in items], rows)
        elif not rows:
            self.model.add_bool_or([])

    def _require_circuit(self, successors: Sequence[Expression]) -> None:
        nodes = range(len(successors))
        arcs = [
            (node, other, self._literal(Comparison(successor, "==", other)))
            for node, successor in enumerate(successors)
            for other in nodes
            if other != node
        ]
        self.model.add_circuit(arcs)

    def _literal(self, formula: Formula) -> Any:
        """A Boolean that is true just where a formula holds."""
        if isinstance(formula, Not):
            return ~self._literal(formula.part)
        if isinstance(formula, And | Or):
            return self._joined([self._literal(part) for part in formula.parts], type(formula))
        if isinstance(formula, Comparison):
            gap = difference(formula.left, formula.right)
            with suppress(UntranslatableError):
                own = self._compared(self.form(gap), formula.sign)
                return self._joined([own, *map(self._literal, self._guards_of(gap))], And)
        if isinstance(formula, formulas.Distinct) and len(formula.items) > 1:
            pairs = combinations(formula.items, 2)
            return self._literal(And([Comparison(a, "!=", b) for a, b in pairs]))
        items, rows = self._tabulated(formula)
        cases = [[Comparison(x, "==", n) for x, n in zip(items, row, strict=True)] for row in rows]
        return self._literal(Or([And(case) for case in cases]))

    def _compared(self, form: Form, sign: str) -> Any:
        if sign == "!=":
            return ~self._compared(form, "==")
        if (key := (*form.factors.items(), form.constant, sign)) not in self.literals:
            total, allowed = self._linear(form, sign)
            [self.literals[key]] = self._new((0, 1)).factors
            literal = self.handles[-1]
            add = self.model.add_linear_expression_in_domain
            add(total, allowed).only_enforce_if(literal)
            add(total, allowed.complement()).only_enforce_if(~literal)
        return self.handles[self.literals[key]]

    def _joined(self, literals: list[Any], join: type[And | Or]) -> Any:
        if len(literals) == 1:
            return literals[0]
        if join is Or:
            return ~self._joined([~literal for literal in literals], And)
        self._new((0, 1))
        every = self.handles[-1]
        self.model.add_bool_and(literals).only_enforce_if(every)
        self.model.add_bool_or([every, *[~literal for literal in literals]])
        return every

    def _tabulated(self, formula: Formula) -> tuple[list[Variable], list[Row]]:
        """A formula's variables, and the values at which it holds."""
        unknown = needed(formulas.variables(formula), self.defined)
        unknown = [x for x in unknown if x in self.domains]
        ranges = [[range(low, high + 1) for low, high in self.domains[x]] for x in unknown]
        if prod(sum(map(len, each)) for each in ranges) > MAX_ROWS:
            raise UntranslatableError("a constraint that it lacks has too many cases")
        rows = product(*[[value for part in each for value in part] for each in ranges])
        values = ((row, Values(zip(unknown, row, strict=True), self.defined)) for row in rows)
        return unknown, [row for row, own in values if formulas.holds(formula, own)]

    def auxiliary(self, node: Composite) -> Form:
        if isinstance(node, Formula):
            number = self._literal(node).index
            return Form({number: 1}, 0) if number >= 0 else Form({~number: -1}, 1)
        forms = [self.form(operand) for operand in node.operands()]
        guards = self._guards_of(Sum([(1, operand) for operand in node.operands()]))
        self.guards[node] = guards
        name = node.name if isinstance(node, Apply) else "element"
        if name == "element":
            index, last = node.operands()[0], len(forms) - 2
            guards += [Comparison(index, ">=", 0), Comparison(index, "<=", last)]
            return self._element(Apply("max", (0, Apply("min", (index, last)))), forms[1:])
        if name == "abs":
            return self._extreme("max", [*forms, self.form(difference(0, node.operands()[0]))])
        if name in ("min", "max"):
            return self._extreme(name, forms)
        if name == "*":
            return self._product(*forms)
        left, right = node.operands()
        if name == "**":
            return self._power(left, forms[1], right)
        if name == "/":
            raise UntranslatableError("it has no fractions")
        guards.append(Comparison(right, "!=", 0))
        unit = lcm(forms[0].unit(), forms[1].unit())
        divisor = Sum([(unit, right), (1, Comparison(right, "==", 0))])
        if not forms[1].factors:
            divisor = Sum([], unit * forms[1].constant or 1)
        quotient, remainder = self._division(Sum([(unit, left)]), divisor, name in ("div", "mod"))
        is_quotient = name in ("div", "//")
        return self.form(quotient if is_quotient else Sum([(Fraction(1, unit), remainder)]))

    def _guards_of(self, expression: Expression) -> list[Formula]:
        """What must hold for an expression, whose form has been made, to have a value."""
        if not self.guards:
            return []
        return [guard for _, part in addends(expression) for guard in self.guards.get(part, ())]

    def _element(self, index: Expression, items: list[Form]) -> Form:
        unit = lcm(*map(Form.unit, items))
        whole = [item.times(unit) for item in items or [Form({}, 0)]]
        lows, highs = zip(*map(self._ends, whole), strict=True)
        result = self._new((min(lows), max(highs)))
        choices = [self._affine(item) for item in whole]
        self.model.add_element(self._whole(index), choices, self._expression(result))
        return _divided(result, unit)

    def _extreme(self, name: str, forms: list[Form]) -> Form:
        unit, best = lcm(*map(Form.unit, forms)), min if name == "min" else max
        whole = [form.times(unit) for form in forms]
        lows, highs = zip(*map(self._ends, whole), strict=True)
        result = self._new((best(lows), best(highs)))
        add = self.model.add_min_equality if name == "min" else self.model.add_max_equality
        add(self._expression(result), [self._expression(form) for form in whole])
        return _divided(result, unit)

    def _product(self, a: Form, b: Form) -> Form:
        if not (a.factors and b.factors):
            known, other = (b.constant, a) if a.factors else (a.constant, b)
            factors = {x: known * factor for x, factor in other.factors.items() if known}
            return Form(factors, known * other.constant)
        unit, (a, b) = a.unit() * b.unit(), (a.times(a.unit()), b.times(b.unit()))
        corners = [x * y for x in self._ends(a) for y in self._ends(b)]
        result, first = self._new((min(corners), max(corners))), self._affine(a)
        second = first if a == b else self._affine(b)
        self.model.add_multiplication_equality(self._expression(result), [first, second])
        return _divided(result, unit)

    def _power(self, base: Expression, form: Form, exponent: Expression) -> Form:
        """Its exponent picks one of a list of products."""
        low, high = self._ends(form)
        if low < 0 or high > _MAX_INTEGER.bit_length():
            raise UntranslatableError("an exponent is negative or large")
        powers = [Form({}, 1)]
        for _ in range(high):
            powers.append(self._product(powers[-1], self.form(base)))
        return powers[-1] if low == high else self._element(exponent, powers)

    def _division(self, a: Sum, b: Sum, is_floored: bool) -> tuple[Variable, Variable]:
        """The quotient and the remainder of whole numbers. `b` is never 0."""
        quotient, remainder = object(), object()
        # These hold whether or not `a` and `b` have values.
        before, self.guards = self.guards, {}
        try:
            self._divide(a, b, quotient, remainder, b if is_floored else a)
        finally:
            self.guards = before
        return quotient, remainder

    def _divide(self, a: Sum, b: Sum, quotient: object, remainder: object, leader: Sum) -> None:
        """The remainder is smaller than `b`, and has the sign of the `leader`."""
        for x, limit in ((quotient, a), (remainder, b)):
            size = max(map(abs, self._ends(self.form(limit))))
            self.forms[x] = self._new((-size, size))
        self._require_all(
            [
                Comparison(a, "==", Sum([(1, Apply("*", (quotient, b))), (1, remainder)])),
                Comparison(Apply("abs", (remainder,)), "<", Apply("abs", (b,))),
                Or([Comparison(leader, "<", 0), Comparison(remainder, ">=", 0)]),
                Or([Comparison(leader, ">", 0), Comparison(remainder, "<=", 0)]),
            ]
        )

    def _new(self, *intervals: tuple[int, int]) -> Form:
        ends = intervals[0][0], intervals[-1][1]
        if max(map(abs, ends)) > _MAX_INTEGER:
            raise UntranslatableError("a number is too large")
        if ends == (0, 1):
            self.handles.append(self.model.new_bool_var(""))
        else:
            domain = cp_model.Domain.from_intervals(intervals)
            self.handles.append(self.model.new_int_var_from_domain(domain, ""))
        self.ends.append(ends)
        return Form({len(self.handles) - 1: 1}, 0)

    def _ends(self, form: Form) -> tuple[int, int]:
        """Integers that a form lies between."""
        low = high = form.constant
        for x, factor in form.factors.items():
            least, most = self.ends[x] if factor > 0 else self.ends[x][::-1]
            low, high = low + factor * least, high + factor * most
        return floor(low), ceil(high)

    def _expression(self, form: Form) -> Any:
        """A form of whole numbers as CP-SAT has it."""
        factors, constant = cast("tuple[dict[int, int], int]", form)
        size = sum([abs(k) * max(-self.ends[x][0], self.ends[x][1], 1) for x, k in factors.items()])
        if size + abs(constant) > _MAX_INTEGER:
            raise UntranslatableError("a sum is too large")
        terms = [self.handles[x] for x in factors]
        total = cp_model.LinearExpr.weighted_sum(terms, [*factors.values()])
        return total + constant if constant else total

    def _affine(self, form: Form) -> Any:
        """The same, with one variable at most, as some of its constraints ask."""
        if len(form.factors) <= 1:
            return self._expression(form)
        named = self._expression(self._new(self._ends(form)))
        self.model.add(named == self._expression(form))
        return named

    def _whole(self, expression: Expression) -> Any:
        if (form := self.form(expression)).unit() != 1:
            raise UntranslatableError("it has no fractions")
        return self._affine(form.times(1))

    def _linear(self, form: Form, sign: str) -> tuple[Any, Any]:
        """A sum and what it may come to, for `form sign 0`."""
        factors, low, high = self.limits(form, sign)
        # No sum reaches these, so a limit beyond them may be moved to them.
        far = _MAX_INTEGER + 1
        low = -far if low is None else max(-far, min(low, far))
        high = far if high is None else max(-far, min(high, far))
        allowed = cp_model.Domain(low, high)
        return self._expression(Form(factors, 0)), allowed.complement() if sign == "!=" else allowed


def _divided(form: Form, unit: int) -> Form:
    return form if unit == 1 else Form(dict.fromkeys(form.factors, Fraction(1, unit)), 0)
