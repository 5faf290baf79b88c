"""From the terms that programs write to propagators. Nothing here recurses on a term's depth."""

from math import gcd, inf
from typing import Any

from relational.engine.constraints.domains import as_integer, exclude, in_set, make_integer, set_of
from relational.engine.constraints.interval_sets import TRUTHS, IntervalSet, interval_set
from relational.engine.constraints.linear import LinearForm, Membership, form_of, post_linear
from relational.engine.constraints.nonlinear import Nonlinear
from relational.engine.constraints.operators import OPERATORS
from relational.kernel import Cell, Machine, Struct, cells, deref, substitute
from relational.prolog.errors import domain_error, instantiation_error
from relational.prolog.runtime import arguments
from relational.prolog.terms import joined, match, operands, parts, struct

# `left name right` is `way * (left - right) + constant sign 0`.
COMPARISONS = {
    "#=": (1, 0, "=="),
    "#\\=": (1, 0, "!="),
    "#=<": (1, 0, "<="),
    "#<": (1, 1, "<="),
    "#>=": (-1, 0, "<="),
    "#>": (-1, 1, "<="),
}
# Each of these is a comparison of two truths.
_CONNECTIVES = {"#<==>": "#=", "#\\": "#\\=", "#==>": "#=<", "#<==": "#>="}
# An expression with this many parts is checked for holding itself. Few are so large.
_SUSPECT = 256


def variable(machine: Machine, term: object) -> object:
    """An integer, or a variable that from now on can only be one."""
    term = deref(term)
    if not isinstance(term, Cell):
        return as_integer(term)
    make_integer(machine, term)
    return term


def _acyclic(term: object) -> object:
    """A copy with the same variables. Making it raises the error for a term that holds itself."""
    return substitute(term, deref)


def domain(term: object) -> IntervalSet:
    if cells(term):
        raise instantiation_error()
    intervals: list[tuple[Any, Any]] = []
    for part in operands(_acyclic(term), "\\/"):
        if inner := match(part, "\\", 1):
            intervals += domain(inner[0]).complement().intervals()
            continue
        ends = match(part, "..", 2)
        listed = match(part, "{}", 1)
        if ends:
            low, high = -inf if ends[0] == "inf" else ends[0], inf if ends[1] == "sup" else ends[1]
            intervals.append((low, high))
            numbers = [end for end, name in zip(ends, ("inf", "sup"), strict=True) if end != name]
        else:
            numbers = list(operands(listed[0], ",")) if listed else [part]
            intervals += [(number, number) for number in numbers]
        if not all(isinstance(number, int) for number in numbers):
            raise domain_error("clpfd_domain", term)
    return interval_set(intervals)


def rows_of(relation: object) -> list[tuple[int, ...]]:
    return [
        tuple(map(arguments.integer, arguments.items(row))) for row in arguments.items(relation)
    ]


def _is_marked(term: object) -> bool:
    return isinstance(term, Struct) and len(term.args) == 1 and term.name in ("?", "#")


def _is_simple(term: object) -> bool:
    term = deref(term)
    return isinstance(term, (Cell, int)) or _is_marked(term)


def _is_operation(term: object) -> bool:
    """False for what is linear, but for the product of an integer and a variable."""
    if not isinstance(term, Struct):
        return False
    operator = OPERATORS.get("*" if term.name == "rdiv" else str(term.name))
    if operator is None or operator.arity != len(term.args):
        return False
    if term.name == "*" and not (_is_simple(term.args[0]) and _is_simple(term.args[1])):
        return not (isinstance(deref(term.args[0]), int) or isinstance(deref(term.args[1]), int))
    return True


class _Flattening:
    """Takes a comparison apart. Each operation in it is `named` by a new variable."""

    def __init__(self, machine: Machine, sides: list[object]) -> None:
        self.machine, self.sides, self.parts = machine, sides, 0
        self.named: list[tuple[object, object]] = []

    def tick(self) -> None:
        self.machine.tick()
        self.parts += 1
        if self.parts == _SUSPECT:
            _acyclic(Struct("-", self.sides))

    def operand(self, term: object) -> object:
        term = deref(term)
        if _is_simple(term):
            return variable(self.machine, term.args[0] if isinstance(term, Struct) else term)
        self.named.append((term, cell := self.machine.fresh()))
        return cell

    def difference(self, left: object, right: object, way: int) -> LinearForm:
        form, constant = LinearForm({}, 0), 0
        stack = [(right, -way), (left, way)]
        while stack:
            self.tick()
            term, times = stack.pop()
            term = deref(term)
            if isinstance(term, int):
                constant += times * term
                continue
            if type(term) is Cell:
                make_integer(self.machine, term)
                form.add_term(term, times)
                continue
            if isinstance(term, Struct) and not _is_marked(term):
                name, args = term.name, term.args
                if len(args) == 2 and (name == "+" or name == "-"):
                    stack += [(args[1], times if name == "+" else -times), (args[0], times)]
                    continue
                if len(args) == 1 and name == "-":
                    stack.append((args[0], -times))
                    continue
                if len(args) == 2 and name == "*":
                    a, b = deref(args[0]), deref(args[1])
                    if isinstance(a, int) or isinstance(b, int):
                        a, b = (a, b) if isinstance(a, int) else (b, a)
                        stack.append((b, times * as_integer(a)))
                        continue
            if not _is_simple(term) and not _is_operation(term):
                raise domain_error("clpfd_expression", term)
            stack.append((self.operand(term), times))
        form.constant = constant
        return form

    def define(self, conditions: list[object] | None) -> bool:
        """Tie each new variable to its operation, the innermost first.

        Given `conditions`, an operation may have no value. For each that could, add the truth that
        it has one.
        """
        machine = self.machine
        steps: list[Any] = []
        for term, cell in self.named:
            self.tick()
            if isinstance(term, Struct) and _is_operation(term):
                args = [self.operand(arg) for arg in term.args]
                steps.append((term.name, args[0], args[-1], cell))
            else:
                steps.append(self.difference(term, cell, 1))
        while steps:
            step = steps.pop()
            if isinstance(step, LinearForm):
                if not _post(machine, step, "==", 1):
                    return False
                continue
            name, x, y, z = step
            if conditions is not None and (condition := _condition(machine, name, x, y)):
                # Where there is no value, the operation is on 1 instead.
                conditions.append(is_safe := _new_truth(machine))
                safe = struct("+", struct("*", is_safe, struct("-", y, 1)), 1)
                if condition.name == "#\\=":
                    safe = struct("+", struct("-", y, is_safe), 1)
                y = machine.fresh()
                if not (holds(machine, condition, is_safe) and compare("#=", machine, safe, y)):
                    return False
                x = y if name in ("msb", "lsb") else x
            if name == "rdiv":
                if not (exclude(machine, y, (0,)) and Nonlinear.post(machine, "*", z, y, x)):
                    return False
            elif not Nonlinear.post(machine, name, x, y, z):
                return False
        return True


def _condition(machine: Machine, name: str, x: object, y: object) -> Struct | None:
    """What must hold for an operation to have a value, unless it is sure to."""
    ys = set_of(machine, y)
    if name == "rdiv":
        return struct("#=", struct("mod", x, y), 0)
    if name == "^" and ys.bounds()[0] < 0:
        return struct("#\\/", struct("#>=", y, 0), struct("in", x, struct("..", -1, 1)))
    if name in ("msb", "lsb"):
        return struct("#>", y, 0)
    return struct("#\\=", y, 0) if OPERATORS[name].is_division and ys.has(0) else None


def _post(machine: Machine, form: LinearForm, sign: str, truth: object) -> bool:
    factors = tuple(form.factors.values())
    unit = gcd(*factors) if sign == "==" else 1
    if unit > 1:
        if form.constant % unit:
            return machine.unify(truth, 0)
        factors, form.constant = tuple([k // unit for k in factors]), form.constant // unit
    return post_linear(machine, form_of(factors, list(form.factors), form.constant), sign, truth)


def compare(name: str, machine: Machine, left: object, right: object, truth: object = 1) -> bool:
    flattening = _Flattening(machine, [left, right])
    truth = deref(truth)
    if name == "#=" and truth == 1:
        for side, other in ((left, right), (right, left)):
            if _is_simple(side) and _is_operation(other):
                flattening.named.append((other, flattening.operand(side)))
                return flattening.define(None)
    if name == "#\\=" and truth == 1:
        for side, other in ((left, right), (right, left)):
            if isinstance(side, int) and side > 0 and (inner := match(other, "abs", 1)):
                return compare(name, machine, inner[0], side) and compare(
                    name, machine, inner[0], -side
                )
    way, constant, sign = COMPARISONS[name]
    form = flattening.difference(left, right, way)
    form.constant += constant
    conditions: list[object] = []
    if not flattening.define(None if truth == 1 else conditions):
        return False
    if not flattening.named and sign != "==":
        return post_linear(machine, form, sign, truth)
    if not conditions:
        return _post(machine, form, sign, truth)
    conditions.append(_new_truth(machine))
    return _post(machine, form, sign, conditions[-1]) and _at_least(
        machine, len(conditions), conditions, truth
    )


def _new_truth(machine: Machine) -> Cell:
    in_set(machine, cell := machine.fresh(), TRUTHS)
    return cell


def _at_least(machine: Machine, count: int, truths: list[Any], truth: object) -> bool:
    return post_linear(machine, form_of((-1,) * len(truths), truths, count), "<=", truth)


def holds(machine: Machine, formula: object, truth: object = 1) -> bool:
    """Post that a formula of comparisons and connectives has this truth."""
    queue: list[tuple[object, object]] = [(_acyclic(formula), truth)]
    for term, truth in queue:
        machine.tick()
        name, args = parts(term)
        if len(args) == 2 and name in COMPARISONS:
            is_possible = compare(name, machine, args[0], args[1], truth)
        elif len(args) == 2 and name == "in":
            is_possible = Membership.post(
                machine, variable(machine, args[0]), domain(args[1]), truth
            )
        elif len(args) == 2 and name == "tuples_in":
            queue.append((_as_formula(args[0], args[1]), truth))
            continue
        elif len(args) == 1 and name == "#\\":
            is_possible = compare("#=", machine, _truth(machine, args[0], queue), 0, truth)
        elif len(args) == 2 and name in _CONNECTIVES:
            left, right = _truth(machine, args[0], queue), _truth(machine, args[1], queue)
            is_possible = compare(_CONNECTIVES[name], machine, left, right, truth)
        elif len(args) == 2 and (name == "#/\\" or name == "#\\/"):
            sides = list(operands(term, name))
            sides = _merged(sides) if name == "#\\/" else sides
            truths = [_truth(machine, side, queue) for side in sides]
            is_possible = _at_least(machine, 1 if name == "#\\/" else len(truths), truths, truth)
        elif term in (0, 1) if isinstance(term, int) else _is_simple(term):
            is_possible = compare("#=", machine, term, truth)
        else:
            raise domain_error("clpfd_reifiable_expression", term)
        if not is_possible:
            return False
    return True


def _truth(machine: Machine, formula: object, queue: list[tuple[object, object]]) -> Cell:
    queue.append((deref(formula), truth := _new_truth(machine)))
    return truth


def _merged(cases: list[object]) -> list[object]:
    """The cases of a disjunction, with one domain for all those that give a variable a value."""
    values: dict[Cell, list[Any]] = {}
    others: list[object] = []
    for case in cases:
        x, value = match(case, "#=", 2) or match(case, "in", 2) or [None, None]
        if isinstance(value, Cell) and match(case, "#=", 2):
            x, value = value, x
        if isinstance(x, Cell) and isinstance(value, int):
            values.setdefault(x, []).append(value)
        else:
            others.append(case)
    return [*[struct("in", x, joined("\\/", own)) for x, own in values.items()], *others]


def _as_formula(tuples: object, relation: object) -> object:
    rows = rows_of(relation)
    each: list[object] = []
    for terms in map(arguments.items, arguments.items(tuples)):
        cases = [
            joined("#/\\", [struct("#=", x, n) for x, n in zip(terms, row, strict=True)], 1)
            for row in rows
            if len(row) == len(terms)
        ]
        each.append(joined("#\\/", cases, 0))
    return joined("#/\\", each, 1)
