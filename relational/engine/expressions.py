"""Arithmetic over logic variables: how it is written and printed."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from relational.engine.goal import Goal
from relational.engine.terms.numbers import OPERATIONS, exact
from relational.engine.terms.values import Node
from relational.engine.terms.variables import Term, is_var


def num(term: Term) -> Expression:
    """A variable or a number as an expression, for `+ - * / // % **`, `abs` and comparisons.

    A comparison is a goal, true if it holds in exact arithmetic over the real numbers.

    >>> run(0, x, num(x) * 9 / 5 + 32 == 100)
    (Fraction(340, 9),)
    >>> run(0, x, num(x) ** 2 == 9)
    (-3, 3)
    """
    return term if type(term) is Expression else Expression("num", operand(term))


def operand(term: Term) -> Term:
    if type(term) is Expression:
        return term.args[0] if term.head == "num" else term
    if type(term) is not int and not is_var(term):
        if getattr(term, "free_symbols", None):
            from relational.engine.symbols import from_sympy

            return from_sympy(term, Expression)
        exact(term)
    return term


def _binary(head: str, reflected: bool = False) -> Callable[[Expression, Term], Expression]:
    def method(self: Expression, other: Term) -> Expression:
        left, right = (other, self) if reflected else (self, other)
        return Expression(head, operand(left), operand(right))

    return method


def _comparison(head: str) -> Callable[[Expression, Term], Goal]:
    def method(self: Expression, other: Term) -> Goal:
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

    def min(self, *others: Term) -> Expression:
        """The least of this and the others. Python's own `min` cannot wait for values."""
        return reduce(_binary("min"), others, self)

    def max(self, *others: Term) -> Expression:
        """The greatest of this and the others."""
        return reduce(_binary("max"), others, self)

    __mul__, __rmul__ = _binary("*"), _binary("*", reflected=True)
    __truediv__, __rtruediv__ = _binary("/"), _binary("/", reflected=True)
    __floordiv__, __rfloordiv__ = _binary("//"), _binary("//", reflected=True)
    __mod__, __rmod__ = _binary("%"), _binary("%", reflected=True)
    __pow__, __rpow__ = _binary("**"), _binary("**", reflected=True)
    __eq__, __ne__ = _comparison("=="), _comparison("!=")  # type: ignore[assignment]
    __lt__, __le__ = _comparison("<"), _comparison("<=")
    __gt__, __ge__ = _comparison(">"), _comparison(">=")
    __hash__ = object.__hash__
    # So that NumPy leaves `numpy.int64(2) * num(x)` to us.
    __array_ufunc__ = None
    # And SymPy `pi * num(x)`.
    _op_priority = 100

    def check_is_term(self) -> None:
        raise TypeError(
            f"{self!r} is arithmetic, which only a comparison works out. To use its value as a "
            f"term, give that a variable: num(v) == {self!r}."
        )

    def _sympy_(self) -> Any:
        """Lets SymPy's functions take an expression, as in `sqrt(num(x))`."""
        from relational.engine.symbols import to_sympy

        return to_sympy(self)

    def __repr__(self) -> str:
        return show(self)


def show(term: Term, context: int = 0) -> str:
    if not isinstance(term, Expression):
        plain = is_var(term) or (type(term) is int and term >= 0)
        return str(term) if plain or context < 2 else f"({term})"
    head, args = term.head, term.args
    if head not in OPERATIONS or OPERATIONS[head][1] == OPERATIONS["num"][1]:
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


class Compare(Goal):
    """`left head right`, where `head` is a key of RELATIONS. False if a side is undefined."""

    __slots__ = ("head",)

    def __init__(self, head: str, left: Term, right: Term) -> None:
        self.head, self.args = head, (left, right)

    def __repr__(self) -> str:
        return f"{show(self.args[0])} {self.head} {show(self.args[1])}"
