"""Arithmetic over logic variables: how it is written and printed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, singledispatch
from typing import Any

from relational.engine.goal import Conjunction, Connective, Exists, Goal
from relational.engine.terms.numbers import OPERATIONS, exact
from relational.engine.terms.values import Node
from relational.engine.terms.variables import Term, anonymous, is_var

# What reads an expression recurses, by up to 5 frames a level, and Python allows 1,000.
_MAX_DEPTH = 64


def num(term: Term) -> Expression:
    """A variable or a number as an expression, for `+ - * / // % **`, `abs` and comparisons.

    A comparison is a goal, true if it holds in exact arithmetic over the real numbers. Given a
    comparison, `num` is 1 if that holds and otherwise 0.

    >>> run(0, x, num(x) * 9 / 5 + 32 == 100)
    (Fraction(340, 9),)
    >>> run(0, x, num(x) ** 2 == 9)
    (-3, 3)
    >>> run(0, (x, y), all_domaino((x, y), range(2)), num(num(x) == 0) + num(num(y) == 0) == 1)
    ((0, 1), (1, 0))
    """
    if isinstance(term, Goal):
        if (condition := as_condition(term)) is None:
            raise TypeError(
                f"num counts comparisons, eq, neq, lesso and their connectives, but not {term!r}. "
                "To count the answers of any goal, use aggregateo(len, ...)."
            )
        return Expression("truth", condition)
    return term if type(term) is Expression else Expression("num", operand(term))


@singledispatch
def as_condition(goal: Goal) -> Goal | None:
    """A goal as comparisons, `eq`, `neq` and `lesso` in `lall` and `lany`, if it can be said so."""
    if not isinstance(goal, Connective):
        return goal if isinstance(goal, Compare) else None
    parts = [*map(as_condition, goal.args)]
    return None if any(part is None for part in parts) else goal.with_args(parts)


def operand(term: Term) -> Term:
    if type(term) is Expression:
        return term.args[0] if term.head == "num" else term
    if type(term) is not int and not is_var(term):
        if isinstance(term, Goal):
            raise TypeError(f"{term!r} is a goal. To count it as 1 or 0, write num({term!r}).")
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
        return _compared(head, operand(self), operand(other))

    return method


def _compared(head: str, left: Term, right: Term) -> Goal:
    """A comparison. In a deep one, new variables stand for parts, so that none of it is deep."""
    level = [left, right]
    for _ in range(_MAX_DEPTH):
        if not (level := [arg for part in level if type(part) is Expression for arg in part.args]):
            return Compare(head, left, right)
    named: list[tuple[Term, Expression]] = []

    def cut(term: Term, depth: int = 0) -> Term:
        if type(term) is not Expression:
            return term
        if depth < _MAX_DEPTH:
            return term.with_args([cut(arg, depth + 1) for arg in term.args])
        named.append((anonymous(), term))
        return named[-1][0]

    goals = [Compare(head, cut(left), cut(right))]
    goals += [Compare("==", name, cut(part)) for name, part in named]
    again = partial(_compared, head, left, right)
    return Exists(again, Conjunction(reversed(goals)), [name for name, _ in named])


class Expression(Node):
    """An operation on `args`. `head` is a key of OPERATIONS, or one of SymPy's functions.

    Or it is "truth", and the one argument is a condition.
    """

    __slots__ = ("head",)

    def __init__(self, head: Any, *args: Term) -> None:
        self.head, self.args = head, args

    def __add__(self, other: Term) -> Expression:
        return self._extended("+", other)

    def _extended(self, head: str, *others: Term) -> Expression:
        """Sums, minima and maxima are kept flat, so that a long one is not a deep one."""
        args = self.args if self.head == head else (operand(self),)
        return Expression(head, *args, *map(operand, others)) if others else self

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
        return self._extended("min", *others)

    def max(self, *others: Term) -> Expression:
        """The greatest of this and the others."""
        return self._extended("max", *others)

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
    if head == "truth":
        return f"num({args[0]!r})"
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
    """`left head right`, where `head` is a key of SIGNS. False if a side is undefined."""

    __slots__ = ("head",)

    def __init__(self, head: str, left: Term, right: Term) -> None:
        self.head, self.args = head, (left, right)

    def implication(self) -> tuple[Goal, Goal] | None:
        """The two conditions, if it says that the first implies the second."""
        left, right = self.args
        if self.head == "<=" and all(getattr(side, "head", None) == "truth" for side in self.args):
            return left.args[0], right.args[0]
        return None

    def __repr__(self) -> str:
        if sides := self.implication():
            return f"implieso({sides[0]!r}, {sides[1]!r})"
        return f"{show(self.args[0])} {self.head} {show(self.args[1])}"
