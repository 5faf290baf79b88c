"""The signs and the simplest forms of SymPy's numbers.

Digits show that a number is not 0. That it is 0 has to be proved, by algebra.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

# A number that still looks like 0 to the last of these, and cannot be proved so, is undecided.
_DIGITS = 30, 1000
# A root that looks like a fraction with a denominator up to this is tried as one.
_MAX_DENOMINATOR = 10**9


class UnsolvedError(Exception):
    """No exact method here can tell."""


class UndefinedError(Exception):
    """An expression has no real value."""


def sign(number: Any) -> int:
    """-1, 0 or 1, for a real number.

    >>> sign(sympy.log(6) - sympy.log(2) - sympy.log(3)), sign(sympy.pi - 3)
    (0, 1)
    """
    if isinstance(number, int | Fraction) or number.is_Rational:
        return int(number.numerator > 0) - int(number.numerator < 0)
    return _irrational_sign(number)


@lru_cache(maxsize=1024)
def _irrational_sign(number: Any) -> int:
    if _is_multiple_of_its_polynomial(number):
        return 0
    for digits in _DIGITS:
        # What rounding leaves of a 0 changes with the precision. True digits do not.
        rough, fine = (sympy.re(number.evalf(n, maxn=2 * n)) for n in (digits // 2, digits))
        if fine.is_Float and fine.is_comparable and abs(rough - fine) < abs(fine) / 10**6:
            return 1 if fine > 0 else -1
        if any(form == 0 for form in _forms(number)):
            return 0
    raise UnsolvedError(f"SymPy cannot tell the sign of {number}")


def _is_multiple_of_its_polynomial(number: Any) -> bool:
    """The quick proof of 0, for a number that is made of one root that has no formula."""
    if len(roots := number.atoms(sympy.CRootOf)) != 1:
        return False
    [root], x = roots, sympy.Dummy()
    top = sympy.together(number.xreplace({root: x})).as_numer_denom()[0]
    return bool(top.is_polynomial(x) and sympy.rem(top, root.poly.as_expr(x), x) == 0)


def _forms(number: Any) -> Iterator[Any]:
    """Numbers that are 0 only if this one is, from the cheapest to make."""
    yield sympy.expand(number)
    if number.has(sympy.sinh, sympy.cosh, sympy.tanh):
        yield sign(number.rewrite([sympy.sinh, sympy.cosh, sympy.tanh], sympy.exp))
    if number.is_algebraic and not number.has(sympy.Function):
        yield sympy.minimal_polynomial(number, polys=True).TC()
    as_exponentials = number.replace(
        lambda part: part.is_Pow and not part.exp.is_Rational and part.base.is_positive,
        lambda power: sympy.exp(sympy.cancel(_over_primes(power.exp * sympy.log(power.base)))),
    )
    yield sympy.cancel(_over_primes(as_exponentials))
    if len(terms := sympy.Add.make_args(number)) == 2 and sign(terms[0]) == -sign(terms[1]) != 0:
        one, other = (sympy.log(term * sign(term)) for term in terms)
        yield sympy.cancel(_over_primes(sympy.expand_log(one - other)))
    yield sympy.simplify(sympy.logcombine(number))


def _over_primes(number: Any) -> Any:
    """With the logarithm of each fraction as a sum of those of its small factors."""

    def split(logarithm: Any) -> Any:
        factors = sympy.factorrat(logarithm.args[0], limit=2**15)
        return sympy.Add(*(times * sympy.log(factor) for factor, times in factors.items()))

    return number.replace(lambda part: part.func is sympy.log and part.args[0].is_Rational, split)


def simplest(number: Any) -> Any:
    """A real number as a fraction, if it can be shown to be a small one.

    >>> simplest(sympy.log(8) / sympy.log(4))
    3/2
    """
    if number.is_Rational or not (value := sympy.re(number.evalf(_DIGITS[0]))).is_Number:
        return number
    if not abs(value) < _MAX_DENOMINATOR:
        return number
    guess = sympy.Rational(value if abs(value) > 1e-30 else 0).limit_denominator(_MAX_DENOMINATOR)
    try:
        return guess if abs(value - guess) < 1e-21 and not sign(number - guess) else number
    except UnsolvedError:
        return number


def applied(function: Callable[..., Any], *numbers: Any) -> Any:
    """A function of real numbers, in its simplest form. Raises UndefinedError unless it is real."""
    try:
        result = function(*numbers)
    except ZeroDivisionError:
        raise UndefinedError from None
    if not result.is_real:
        value = result.evalf()
        if not value.is_finite or (sympy.im(value).is_comparable and sympy.im(value) != 0):
            raise UndefinedError
    return simplest(result)


def value_at(expression: Any, x: Any, number: Any) -> Any:
    """An expression where `x` is `number`. Raises UndefinedError unless each part is real."""
    if not expression.has(x):
        return expression
    if expression == x:
        return number
    return applied(expression.func, *(value_at(arg, x, number) for arg in expression.args))


def between(low: Any, high: Any) -> Any:
    """A fraction strictly between two real numbers."""
    digits = 1
    while True:
        middle = sympy.Rational(sympy.re(((low + high) / 2).evalf(digits := 2 * digits)))
        if sign(middle - low) > 0 and sign(high - middle) > 0:
            return middle
