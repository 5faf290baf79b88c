"""Expressions as sums of a solver's own variables: the first step for either solver."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple, TypeAlias

from relational.finite import formulas
from relational.finite.formulas import (
    Comparison,
    Composite,
    Expression,
    Formula,
    Number,
    Sum,
    Variable,
)

# The integers that each variable may be, as rising intervals that include their ends.
Domains: TypeAlias = Mapping[Variable, Sequence[tuple[int, int]]]
# Variables that are not the solver's, each in terms of its variables and of those listed before.
Definitions: TypeAlias = dict[Variable, Sum]


class UntranslatableError(Exception):
    """CP-SAT cannot be trusted with this problem."""


class Form(NamedTuple):
    """A constant, plus each of a solver's variables times its factor, which is not 0."""

    factors: dict[int, Number]
    constant: Number

    def unit(self) -> int:
        """The least number by which it can be multiplied so that all its numbers are whole."""
        return lcm(self.constant.denominator, *[k.denominator for k in self.factors.values()])

    def times(self, factor: int) -> Form:
        """A multiple of its `unit`, in ints."""
        factors: Any = {x: int(k * factor) for x, k in self.factors.items()}
        return Form(factors, int(self.constant * factor))


def difference(left: Expression, right: Expression) -> Sum:
    if type(left) is Sum and type(right) is int:
        return Sum(left.terms, left.constant - right)
    return Sum([(1, left), (-1, right)])


def addends(expression: Expression) -> list[tuple[Number, Expression]]:
    """The terms of a sum, through any sums inside it, with their coefficients."""
    found: list[tuple[Number, Expression]] = []
    stack: list[tuple[Number, Expression]] = [(1, expression)]
    while stack:
        times, part = addend = stack.pop()
        if type(part) is Sum:
            found.append((times, part.constant))
            terms = part.terms if times == 1 else [(times * k, term) for k, term in part.terms]
            stack += reversed(terms)
        else:
            found.append(addend)
    return found


def definitions(given: Sequence[Formula | None], known: Container[Variable]) -> Definitions:
    """The other variables that equations give, once those that are `known` have values.

    >>> [total] = definitions([Comparison(Sum([(2, "total")]), "==", "x")], {"x"}).values()
    >>> formulas.value(total, {"x": 3})
    Fraction(3, 2)
    """
    found: Definitions = {}
    equations = [
        (equation, others)
        for equation in given
        if isinstance(equation, Comparison) and equation.sign == "=="
        if (others := [x for x in formulas.variables(equation) if x not in known])
    ]
    while True:
        before = len(found)
        for equation, others in (*equations, *reversed(equations)):
            if len(loose := [x for x in others if x not in found]) != 1:
                continue
            terms = addends(difference(equation.left, equation.right))
            factor = sum(k for k, term in terms if term == loose[0])
            rest = Sum([(k, term) for k, term in terms if term != loose[0]])
            if factor and loose[0] not in formulas.variables(rest):
                found[loose[0]] = Sum(
                    [(-factor if abs(factor) == 1 else Fraction(-1, factor), rest)]
                )
        if len(found) == before:
            return found


class Values(dict[Variable, Any]):
    """The values of some variables, which works out those of the defined ones when asked."""

    def __init__(self, values: Iterable[tuple[Variable, Number]], defined: Definitions) -> None:
        super().__init__(values)
        self.defined = defined

    def __missing__(self, variable: Variable) -> Number:
        # In their order, so that a long chain of definitions makes no deep recursion.
        for x in needed([variable], self.defined):
            if x not in self:
                self[x] = formulas.value(self.defined[x], self)
        return dict.__getitem__(self, variable)  # type: ignore[no-any-return]


def needed(variables: Iterable[Variable], defined: Definitions) -> list[Variable]:
    """These variables and all that go into their definitions, the defined ones last."""
    found = dict.fromkeys(variables)
    queue = [x for x in found if x in defined]
    for x in queue:
        sources = [y for y in formulas.variables(defined[x]) if y not in found]
        found.update(dict.fromkeys(sources))
        queue += [y for y in sources if y in defined]
    if not queue:
        return list(found)
    return [x for x in found if x not in defined] + [x for x in defined if x in found]


class Flattening:
    """A solver's subclass gives each variable a form, and each part that is not a sum another."""

    def __init__(self, defined: Definitions) -> None:
        self.defined = defined
        self.forms: dict[object, Form] = {}

    def auxiliary(self, node: Composite) -> Form:
        """A form that is made to equal a node, by new variables and constraints."""
        raise NotImplementedError

    def form(self, expression: Expression) -> Form:
        factors: dict[int, Number] = {}
        constant: Number = 0
        for times, part in addends(expression):
            if formulas.is_number(part):
                constant += times * part
                continue
            own = self.forms.get(part) or self._first_form(part)
            constant += times * own.constant
            for x, factor in own.factors.items():
                factors[x] = factors.get(x, 0) + times * factor
        return Form({x: factor for x, factor in factors.items() if factor}, constant)

    def _first_form(self, part: Any) -> Form:
        if isinstance(part, Composite):
            self.forms[part] = self.auxiliary(part)
        else:
            for x in needed([part], self.defined):
                if x not in self.forms:
                    self.forms[x] = self.form(self.defined[x])
        return self.forms[part]

    def limits(self, form: Form, sign: str) -> tuple[dict[int, Any], int | None, int | None]:
        """Whole factors, and the limits of their sum, for `form sign 0`. `!=` is as `==`."""
        factors, constant = form if (unit := form.unit()) == 1 else form.times(unit)
        is_strict = sign in ("<", ">")
        return (
            {x: int(factor) for x, factor in factors.items()},
            None if sign[0] == "<" else int(-constant) + is_strict,
            None if sign[0] == ">" else int(-constant) - is_strict,
        )
