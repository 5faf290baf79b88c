"""Arithmetic over logic variables: how it is written, printed and worked out."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from math import isfinite
from numbers import Number
from sys import float_info
from typing import TYPE_CHECKING, Any, TypeAlias

from relational.logic.reify import Bindings, is_var, reify, walk
from relational.logic.terms import BASES, OBJECT, Node, Term, Token

if TYPE_CHECKING:
    from relational.logic.goal import Goal

Exact: TypeAlias = int | Fraction
# A sum of multiples of variables, by token, and a constant.
Linear: TypeAlias = tuple[dict[Token, Exact], Exact]

# Each operation's function, and how tightly it binds when printed.
OPERATIONS: dict[str, tuple[Callable[..., Any], int]] = {
    "+": (lambda *terms: sum(terms), 1),
    "*": (operator.mul, 2),
    "/": (operator.truediv, 2),
    "//": (operator.floordiv, 2),
    "%": (operator.mod, 2),
    "neg": (operator.neg, 3),
    "**": (operator.pow, 4),
    "abs": (abs, 5),
    "num": (lambda term: term, 5),
}
RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NotANumberError(TypeError):
    def __init__(self, term: Term) -> None:
        super().__init__(f"arithmetic needs finite real numbers, not {term!r}")


def num(term: Term) -> Expression:
    """A variable or a number as an expression, for `+ - * / // % **`, `abs` and comparisons.

    A comparison is a goal, true if it holds in exact arithmetic over the real numbers.

    >>> run(0, x, num(x) * 9 / 5 + 32 == 100)
    (Fraction(340, 9),)
    >>> run(0, x, num(x) ** 2 == 9)
    (-3, 3)
    """
    return term if isinstance(term, Expression) else Expression("num", operand(term))


def operand(term: Term) -> Term:
    if isinstance(term, Expression):
        return term.args[0] if term.head == "num" else term
    if not is_var(term):
        exact(term)
    return term


def exact(term: Term) -> Any:
    """A number as an int or a Fraction, unless it is SymPy's. A float means what it prints as."""
    if type(term) is int:
        return term
    if isinstance(term, float | Number) and not isinstance(term, complex):
        if not isinstance(term, Fraction | int):
            if not isfinite(term):  # type: ignore[arg-type]
                raise NotANumberError(term)
            term = Fraction(str(term))
        return int(term) if term.denominator == 1 else term
    if getattr(term, "is_number", False):
        return term
    raise NotANumberError(term)


class DecimalFraction(Fraction):
    """A result such as 3/10, which must unify with the float 0.3 that would have satisfied it."""

    def __eq__(self, other: object) -> bool:
        return super().__eq__(exact(other) if type(other) is float and isfinite(other) else other)

    __hash__ = Fraction.__hash__

    def __repr__(self) -> str:
        return repr(Fraction(self))


BASES[DecimalFraction] = OBJECT  # It is no atom, since it equals floats that hash differently.


def as_term(number: Exact) -> Term:
    """The term to bind a variable to, when this number is worked out for it."""
    if type(number) is int or not -float_info.max < number < float_info.max:
        return number
    return (
        DecimalFraction(number)
        if number != (near := float(number)) and exact(near) == number
        else number
    )


def _binary(head: str, reflected: bool = False) -> Callable[[Expression, Term], Expression]:
    def method(self: Expression, other: Term) -> Expression:
        left, right = (other, self) if reflected else (self, other)
        return Expression(head, operand(left), operand(right))

    return method


def _comparison(head: str) -> Callable[[Expression, Term], Goal]:
    def method(self: Expression, other: Term) -> Goal:
        from relational.logic.arithmetic import Compare

        return Compare(head, operand(self), operand(other))

    return method


class Expression(Node):
    """An operation on `args`. `head` is a key of OPERATIONS, or one of SymPy's functions."""

    __slots__ = ("head",)

    def __init__(self, head: Any, *args: Term) -> None:
        self.head, self.args = head, args

    def __add__(self, other: Term) -> Expression:
        # Sums are kept flat, so that a long one is not a deep one.
        return Expression(
            "+", *(self.args if self.head == "+" else [operand(self)]), operand(other)
        )

    def __sub__(self, other: Term) -> Expression:
        return self + Expression("neg", operand(other))

    def __radd__(self, other: Term) -> Expression:
        return num(other) + self

    def __rsub__(self, other: Term) -> Expression:
        return num(other) - self

    def __neg__(self) -> Expression:
        return Expression("neg", operand(self))

    def __abs__(self) -> Expression:
        return Expression("abs", operand(self))

    __mul__, __rmul__ = _binary("*"), _binary("*", reflected=True)
    __truediv__, __rtruediv__ = _binary("/"), _binary("/", reflected=True)
    __floordiv__, __rfloordiv__ = _binary("//"), _binary("//", reflected=True)
    __mod__, __rmod__ = _binary("%"), _binary("%", reflected=True)
    __pow__, __rpow__ = _binary("**"), _binary("**", reflected=True)
    __eq__, __ne__ = _comparison("=="), _comparison("!=")  # type: ignore[assignment]
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    __hash__ = object.__hash__

    def check_is_term(self) -> None:
        raise TypeError(
            f"{self!r} is arithmetic, which only a comparison works out. To use its value as a "
            f"term, give that a variable: num(v) == {self!r}."
        )

    def _sympy_(self) -> Any:
        """Lets SymPy's functions take an expression, as in `sqrt(num(x))`."""
        from relational.logic.algebra import to_sympy

        return to_sympy(self, {})

    def __repr__(self) -> str:
        return show(self)


def show(term: Term, context: int = 0) -> str:
    if not isinstance(term, Expression):
        plain = is_var(term) or (type(term) is int and term >= 0)
        return str(term) if plain or context < 2 else f"({term})"
    head, args = term.head, term.args
    if head not in OPERATIONS or head in ("abs", "num"):
        return f"{getattr(head, '__name__', head)}({', '.join(map(show, args))})"
    level = OPERATIONS[head][1]
    if head == "neg":
        text = "-" + show(args[0], level + 1)
    elif head == "+":
        text = show(args[0], level)
        for arg in args[1:]:
            minus = isinstance(arg, Expression) and arg.head == "neg"
            text += f" - {show(arg.args[0], 2)}" if minus else f" + {show(arg, 2)}"
    else:
        text = f"{show(args[0], level + (head == '**'))} {head} {show(args[1], level + 1)}"
    return f"({text})" if level < context else text


def linear(term: Term, bindings: Bindings) -> Linear | None:
    """`term` as a linear form over the rationals, if it is one. May raise ZeroDivisionError."""
    if type(term) is not Expression:
        term = walk(term, bindings)
        if type(term) is int:
            return {}, term
        if is_var(term):
            return {term.token: 1}, 0
        number = exact(reify(term, bindings))
        return ({}, number) if isinstance(number, int | Fraction) else None

    head = term.head
    forms = []
    for arg in term.args:
        if (form := linear(arg, bindings)) is None:
            return None
        forms.append(form)
    if head in ("+", "num"):
        return add(forms)
    if head == "neg":
        return scale(forms[0], -1)
    if head == "*" and not (forms[0][0] and forms[1][0]):
        return scale(forms[0], forms[1][1]) if forms[0][0] else scale(forms[1], forms[0][1])
    if head == "/" and not forms[1][0]:
        return scale(forms[0], 1 / Fraction(forms[1][1]))
    if head not in OPERATIONS or any(unknowns for unknowns, _ in forms):
        return None
    numbers = [exact(constant) for _, constant in forms]
    if head == "**":
        return ({}, Fraction(numbers[0]) ** numbers[1]) if type(numbers[1]) is int else None
    return {}, OPERATIONS[head][0](*numbers)


def add(forms: list[Linear]) -> Linear:
    multiples: dict[Token, Exact] = {}
    total: Exact = 0
    for unknowns, constant in forms:
        total += constant
        for token, factor in unknowns.items():
            multiples[token] = multiples.get(token, 0) + factor
            if not multiples[token]:
                del multiples[token]
    return multiples, total


def scale(form: Linear, factor: Exact) -> Linear:
    unknowns, constant = form
    return {token: k * factor for token, k in unknowns.items() if factor}, constant * factor
