"""Expressions to SymPy and back. It is slow to import, so this module and `algebra` load late."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from unification import var

from relational.engine.sizes import check_size, size_of
from relational.engine.terms.numbers import OPERATIONS, exact
from relational.engine.terms.values import Node
from relational.engine.terms.variables import Term, Token, is_var, variable_for


class Unknown(sympy.Symbol):  # type: ignore[misc]
    """A logic variable as a real symbol."""

    token: Token


def function_of(head: Any) -> Any:
    """The function that an expression's head stands for, as one of SymPy's expressions."""
    own = {"min": sympy.Min, "max": sympy.Max, "+": sympy.Add, "**": _power}
    return own.get(head) or (OPERATIONS[head][0] if head in OPERATIONS else head)


def _power(base: Any, exponent: Any) -> Any:
    if exponent.is_Rational and base.is_number:
        # SymPy works out the powers of the fractions inside a base at once.
        check_size(int(abs(exponent) * max(map(size_of, base.atoms(sympy.Rational)), default=0)))
    return base**exponent


def to_sympy(term: Term) -> Any:
    if isinstance(term, Node):
        return function_of(term.head)(*map(to_sympy, term.args))  # type: ignore[attr-defined]
    if is_var(term):
        token = term.token
        symbol = Unknown(f"~{token}" if isinstance(token, str) else f"~{token!r}!", real=True)
        symbol.token = token
        return symbol
    number = exact(term)
    if isinstance(number, int | Fraction):
        return sympy.Rational(number.numerator, number.denominator)
    return number


def from_sympy(expression: Any, node: Callable[..., Term]) -> Term:
    """One of SymPy's expressions as one of ours, whose operations are made by `node`."""
    if isinstance(expression, Unknown):
        return variable_for(expression.token)
    if expression.is_Symbol:
        return var(str(expression) if not expression.is_Dummy else expression)
    if expression.is_Rational:
        return exact(Fraction(int(expression.p), int(expression.q)))
    if expression.is_Float or not expression.args:
        return exact(expression)
    args = [from_sympy(arg, node) for arg in expression.args]
    if expression.is_Mul:
        return reduce(lambda a, b: node("*", a, b), args)
    if isinstance(expression, sympy.Min | sympy.Max):
        return reduce(lambda a, b: node(expression.func.__name__.lower(), a, b), args)
    heads = {sympy.Add: "+", sympy.Pow: "**", sympy.Abs: "abs", sympy.Mod: "%"}
    return node(heads.get(expression.func, expression.func), *args)
