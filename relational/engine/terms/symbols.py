"""Expressions for SymPy, which is slow to import. So this module and `algebra` load late."""

from fractions import Fraction
from typing import Any

import sympy

from relational.engine.terms.numbers import OPERATIONS, exact
from relational.engine.terms.values import Node
from relational.engine.terms.variables import Term, Token, is_var


class Unknown(sympy.Symbol):  # type: ignore[misc]
    """A logic variable as a real symbol."""

    token: Token


def to_sympy(term: Term) -> Any:
    if isinstance(term, Node):
        head = term.head  # type: ignore[attr-defined]
        function = {"min": sympy.Min, "max": sympy.Max}.get(head)
        function = function or (OPERATIONS[head][0] if head in OPERATIONS else head)
        return function(*map(to_sympy, term.args))
    if is_var(term):
        token = term.token
        symbol = Unknown(f"~{token}" if isinstance(token, str) else f"~{token!r}!", real=True)
        symbol.token = token
        return symbol
    number = exact(term)
    if isinstance(number, int | Fraction):
        return sympy.Rational(number.numerator, number.denominator)
    return number
