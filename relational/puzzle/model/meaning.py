"""What a formula means, as a goal. Every solver and checker takes its meaning from here.

A relation such as `lefto` never looks inside a house. So where a comparison is one of the street
relations (`as_call`), the same goal serves a street of numbers and a street of tuples.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from relational.logic import (
    Goal,
    Term,
    ato,
    beforeo,
    betweeno,
    distanceo,
    distincto,
    endo,
    eq,
    lall,
    lany,
    lefto,
    membero,
    nexto,
    not_nexto,
    noto,
    num,
    relation,
)
from relational.puzzle.model.connectives import BackEnd
from relational.puzzle.model.formula import (
    Abs,
    Alldiff,
    Arithmetic,
    Atom,
    Call,
    Compare,
    Expression,
    Formula,
    Measure,
    Number,
    Value,
)

Terms = Mapping[Value | Measure, Term]

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@relation
def togethero(a: Term, b: Term, street: Term) -> Goal:
    """True if `a` and `b` are the same house of `street`."""
    return lall(eq(a, b), membero(a, street))


# Each built-in relation, and how many of its first arguments are houses.
_HOUSES = {
    **dict.fromkeys((membero, ato, endo), 1),
    **dict.fromkeys((togethero, lefto, nexto, not_nexto, beforeo, distanceo), 2),
    betweeno: 3,
}
BUILT_IN: dict[str, Callable[..., Any]] = {rule.name: rule for rule in _HOUSES}


def house_arguments(rule: Callable[..., Any]) -> int:
    """How many of a relation's first arguments are houses; 0 for a user's, where we cannot know."""
    return next((houses for known, houses in _HOUSES.items() if known is rule), 0)


def as_call(atom: Atom) -> Call | None:
    """The street relation that an atom states, if any: `green = white - 1` is `lefto`."""
    if isinstance(atom, Call):
        return atom
    mirrored = Compare(atom.operator.translate(_MIRROR), atom.right, atom.left)
    for comparison in (atom, mirrored):
        if found := _street_relation(comparison):
            rule, *arguments = found
            return Call(rule.name, rule, tuple(arguments))
    return None


_MIRROR = str.maketrans("<>", "><")


def _street_relation(comparison: Compare) -> tuple[Any, ...] | None:
    match comparison:
        case Compare("=", Value() as a, Value() as b):
            return togethero, a, b
        case Compare("=", Value() as a, Number(int(place)) as position) if place > 0:
            return ato, a, position
        case Compare("<", Value() as a, Value() as b):
            return beforeo, a, b
        case (
            Compare("=", Value() as a, Arithmetic("-", Value() as b, Number(1)))
            | Compare("=", Value() as b, Arithmetic("+", Value() as a, Number(1)))
            | Compare("=", Arithmetic("-", Value() as b, Value() as a), Number(1))
        ):
            return lefto, a, b
        case Compare("=", Abs(Arithmetic("-", Value() as a, Value() as b)), Number(1)):
            return nexto, a, b
    return None


def call(atom: Call, terms: Terms, street: Term) -> Goal:
    """The goal of a call over any street, whose houses `terms` gives."""
    goal: Goal = atom.relation(*(_term(argument, terms) for argument in atom.arguments), street)
    return goal


def goal(formula: Formula, terms: Terms, size: int) -> Goal:
    """The goal of a formula over the street (1, ..., size).

    `terms` holds a number or a variable for each of its unknowns. Other goals must bind those
    variables: this one may only test them. No connective gives an answer twice.
    """
    return _Goals(terms, size).meaning(formula)


class _Goals(BackEnd[Goal]):
    def __init__(self, terms: Terms, size: int) -> None:
        self.terms, self.street = terms, tuple(range(1, size + 1))

    def literal(self, atom: Atom | Alldiff, truth: bool) -> Goal:
        if isinstance(atom, Alldiff):
            holds: Goal = distincto([_term(house, self.terms) for house in atom.houses])
        elif relational := as_call(atom):
            holds = call(relational, self.terms, self.street)
        else:
            assert isinstance(atom, Compare)
            sides = _expression(atom.left, self.terms), _expression(atom.right, self.terms)
            holds = OPERATORS[atom.operator](*sides)
        return holds if truth else noto(holds)

    def conjunction(self, parts: Sequence[Goal]) -> Goal:
        return lall(*parts)

    def disjunction(self, parts: Sequence[Goal]) -> Goal:
        if len(parts) == 1:
            return parts[0]
        one, other = map(self.disjunction, (parts[: len(parts) // 2], parts[len(parts) // 2 :]))
        return lany(one, lall(noto(one), other))

    def choice(self, condition: tuple[Goal, Goal], then: Goal, otherwise: Goal) -> Goal:
        return lany(lall(condition[True], then), lall(condition[False], otherwise))


def _expression(node: Expression, terms: Terms) -> Any:
    match node:
        case Arithmetic(sign, left, right):
            return OPERATORS[sign](_expression(left, terms), _expression(right, terms))
        case Abs(operand):
            return abs(_expression(operand, terms))
    return num(_term(node, terms))


def _term(node: Value | Measure | Number, terms: Terms) -> Term:
    return node.value if isinstance(node, Number) else terms[node]
