"""The roots of a function of one unknown, by rules that miss none.

A rule may add numbers that are no roots, as squaring an equation does, so each is tested later.
Where no rule applies, UnsolvedError is raised. Polynomials go to SymPy's exact root isolation.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import sympy
from sympy import cos, exp, log, pi, sin, tan

from relational.reals.numbers import UndefinedError, UnsolvedError, applied, sign, simplest

# For each function, the functions that give every argument at which it has some value.
_INVERSES: dict[Any, list[Any]] = {
    exp: [log],
    log: [exp],
    sympy.asin: [sin],
    sympy.acos: [cos],
    sympy.atan: [tan],
    sympy.erf: [sympy.erfinv],
    sympy.asinh: [sympy.sinh],
    sympy.acosh: [sympy.cosh],
    sympy.atanh: [sympy.tanh],
    # These give the arguments within one turn.
    sin: [sympy.asin, lambda y: pi - sympy.asin(y)],
    cos: [sympy.acos, lambda y: -sympy.acos(y)],
    tan: [sympy.atan, lambda y: pi + sympy.atan(y)],
}
# More turns than this have too many roots to be worth listing.
_MAX_TURNS = 1000
PIECEWISE = sympy.Abs, sympy.Min, sympy.Max


def in_basic_functions(f: Any) -> Any:
    """With the hyperbolic functions as exponentials, and the reciprocal ones as quotients."""
    f = f.replace(sympy.cot, lambda u: cos(u) / sin(u))
    f = f.replace(sympy.sec, lambda u: 1 / cos(u))
    f = f.replace(sympy.csc, lambda u: 1 / sin(u))
    return f.rewrite([sympy.sinh, sympy.cosh, sympy.tanh], exp)


def pieces(function: Any) -> list[Any]:
    """The expressions of which an `abs`, a `min` or a `max` is always one."""
    return [function.args[0], -function.args[0]] if function.func is sympy.Abs else [*function.args]


class Roots:
    """Finds roots in `x`, from `low` to `high` at least. None is no limit."""

    def __init__(self, x: Any, low: Any = None, high: Any = None) -> None:
        self.x, self.low, self.high = x, low, high

    def turning_points(self, f: Any) -> list[Any]:
        """Numbers between which `f` keeps one sign, or stays undefined.

        >>> x = sympy.Symbol("x", real=True)
        >>> sorted(set(Roots(x).turning_points((x - 1) / (x + 2))))
        [-2, 1]
        """
        parts = [part for part in sympy.preorder_traversal(f) if part.has(self.x)]
        edges = dict.fromkeys([f, *(edge for part in parts for edge in self._edges(part))])
        return [point for edge in edges for point in self.where(edge, sympy.S.Zero)]

    def _edges(self, part: Any) -> list[Any]:
        """Expressions that are 0 wherever this part jumps, bends or stops being real."""
        if part == self.x or part.is_Add or part.is_Mul:
            return []
        inner = part.args[0]
        if part.is_Pow and not part.exp.has(self.x):
            return [] if part.exp.is_Integer and part.exp > 0 else [inner]
        if part.is_Pow and not inner.has(self.x) and sign(inner) > 0:
            return []
        if isinstance(part, PIECEWISE):
            return [one - other for one, other in combinations(pieces(part), 2)]
        if part.func in (sympy.asin, sympy.acos, sympy.acosh, sympy.atanh):
            return [inner - 1, inner + 1]
        if part.func not in _INVERSES:
            raise UnsolvedError
        return [inner] if part.func is log else [cos(inner)] if part.func is tan else []

    def where(self, f: Any, value: Any) -> Iterator[Any]:
        """Each number at which `f` has this value, apart from pieces on which it always has."""
        x = self.x
        if not f.has(x):
            return
        if f == x:
            yield value
        elif bends := [p for p in sympy.preorder_traversal(f) if isinstance(p, PIECEWISE)]:
            for piece in pieces(bends[0]):
                yield from self.where(f.xreplace({bends[0]: piece}), value)
        elif f.is_Mul and not sign(value):
            for factor in f.args:
                yield from self.where(factor, value)
        elif sum(arg.has(x) for arg in f.args) == 1:
            [inner] = [arg for arg in f.args if arg.has(x)]
            for argument in self._undone(f, inner, value):
                yield from self.where(inner, argument)
        else:
            yield from self._zeros(sympy.together(f - value).as_numer_denom()[0])

    def _undone(self, f: Any, inner: Any, value: Any) -> list[Any]:
        """The values of `inner`, which is the one argument that has `x`, that give `f` a value."""
        if f.is_Add or f.is_Mul:
            rest = f.as_independent(self.x)[0]
            return [value - rest] if f.is_Add else [value / rest] if sign(rest) else []
        if f.is_Pow and inner == f.base:
            size = (sign(value) * value) ** (1 / f.exp) if sign(value) else value
            return [-size, size] if f.exp.is_integer is not False else [size]
        if f.is_Pow and sign(f.base) > 0 and sign(f.base - 1):
            return [log(value) / log(f.base)] if sign(value) > 0 else []
        if f.func not in _INVERSES:
            raise UnsolvedError
        found = []
        for inverse in _INVERSES[f.func]:
            try:
                found.append(applied(inverse, value))
            except UndefinedError:
                continue
        if found and f.func in (sin, cos, tan):
            return [angle + 2 * pi * turn for turn in self._turns(inner) for angle in found]
        return found

    def _turns(self, angle: Any) -> range:
        """The whole turns that an angle may make, with one to spare at each end."""
        if self.low is None or self.high is None or angle.diff(self.x).has(self.x):
            raise UnsolvedError
        ends = [int((angle.subs(self.x, end) / (2 * pi)).evalf()) for end in (self.low, self.high)]
        if abs(ends[0] - ends[1]) > _MAX_TURNS or abs(ends[0]) > 10**12:
            raise UnsolvedError
        return range(min(ends) - 2, max(ends) + 3)

    def _zeros(self, f: Any) -> Iterator[Any]:
        """The roots of a sum or a product that has no denominator, and may have `x` many times."""
        x, zero = self.x, sympy.S.Zero
        if f.is_Mul or not f.has(x):
            return self.where(f, zero)
        if f.is_polynomial(x):
            return _polynomial_roots(f.as_poly(x))
        factors = [part for part in sympy.Mul.make_args(sympy.factor(f)) if part.has(x)]
        if len(factors) > 1:
            return (root for factor in factors for root in self.where(factor, zero))
        for rule in (_without_radical, _by_logarithms, _by_exponentials):
            if (simpler := rule(f, x)) is not None:
                return self.where(simpler, zero)
        t = sympy.Dummy(real=True)
        for substitution in (_in_one_kernel, _in_one_power, _in_one_sine):
            if found := substitution(f, x, t):
                outer, inner = found
                values = Roots(t).where(outer, zero)
                return (root for value in values for root in self.where(inner, value))
        raise UnsolvedError


def _kernels(f: Any, x: Any) -> list[Any]:
    """The parts with `x` of which `f` is made by sums, products and whole powers."""
    if f.is_Add or f.is_Mul or (f.is_Pow and f.exp.is_Integer):
        return list(dict.fromkeys(kernel for arg in f.args for kernel in _kernels(arg, x)))
    return [f] if f.has(x) else []


def _polynomial_roots(polynomial: Any) -> Iterator[Any]:
    coefficients = polynomial.all_coeffs()
    while coefficients and not sign(coefficients[0]):
        del coefficients[0]
    if len(coefficients) < 2:
        return
    if all(number.is_Rational for number in coefficients):
        yield from sympy.Poly(coefficients, sympy.Symbol("x")).real_roots()
    elif len(coefficients) == 2:
        yield -coefficients[1] / coefficients[0]
    elif len(coefficients) == 3:
        a, b, c = coefficients
        if (side := sign(b * b - 4 * a * c)) >= 0:
            spread = side * sympy.sqrt(sympy.expand(b * b - 4 * a * c))
            yield from ((-b - spread) / (2 * a), (-b + spread) / (2 * a))
    elif all(number.is_algebraic for number in coefficients):
        yield from sympy.Poly(coefficients, sympy.Symbol("x"), extension=True).lift().real_roots()
    else:
        yield from _by_formula(sympy.Poly(coefficients, sympy.Symbol("x")))


def _by_formula(polynomial: Any) -> list[Any]:
    """The real roots, if a formula gives every root and each is plainly real or plainly not."""
    found = sympy.roots(polynomial)
    parts = {root: sympy.im(root.evalf(30)) for root in found}
    is_plain = all(part == 0 or (part.is_Float and abs(part) > 1e-9) for part in parts.values())
    if sum(found.values()) < polynomial.degree() or not is_plain:
        raise UnsolvedError
    return [root for root, part in parts.items() if part == 0]


def _eliminated(f: Any, t: Any, definition: Any) -> Any:
    """What is 0 wherever `f` and `definition` are, and has no `t`. None if that says nothing."""
    if f.is_polynomial(t) and definition.is_polynomial(t):
        return sympy.expand(sympy.resultant(f, definition, t)) or None
    return None


def _without_radical(f: Any, x: Any) -> Any:
    for kernel in _kernels(f, x):
        if kernel.is_Pow and kernel.exp.is_Rational:
            powers = [p for p in f.atoms(sympy.Pow) if p.base == kernel.base and p.exp.is_Rational]
            degree, t = sympy.ilcm(1, *(power.exp.q for power in powers)), sympy.Dummy()
            radicals = {p: t ** (p.exp * degree) for p in powers if not p.exp.is_Integer}
            if (
                simpler := _eliminated(f.xreplace(radicals), t, t**degree - kernel.base)
            ) is not None:
                return simpler
    return None


def _is_exponential(kernel: Any, x: Any) -> bool:
    base = kernel.as_base_exp()[0]
    return not base.has(x) and sign(base) > 0


def _exponent(kernel: Any) -> Any:
    """The logarithm of an exponential."""
    base, power = kernel.as_base_exp()
    return power * log(base)


def _by_logarithms(f: Any, x: Any) -> Any:
    """`a * b**u + c * d**v` is 0 only where the logarithms of its two terms are equal."""
    if len(f.args) != 2 or not f.is_Add:
        return None
    total = 0
    for way, term in zip((1, -1), f.args, strict=True):
        factor, rest = term.as_independent(x, as_Add=False)
        powers = [power for power in sympy.Mul.make_args(rest) if power.has(x)]
        if not sign(factor) or not all(_is_exponential(power, x) for power in powers):
            return None
        total += way * (log(sign(factor) * factor) + sum(map(_exponent, powers)))
    return total


def _by_exponentials(f: Any, x: Any) -> Any:
    """A sum of whole multiples of logarithms is the logarithm of a product."""
    constant, rest = f.as_independent(x, as_Add=True)
    terms = [term.as_independent(x, as_Add=False) for term in sympy.Add.make_args(rest)]
    unit = terms[0][0]
    if not all(part.func is log and (factor / unit).is_Rational for factor, part in terms):
        return None
    product = sympy.Mul(*(part.args[0] ** (factor / unit) for factor, part in terms))
    return product - exp(-constant / unit)


# Each of these gives an expression in `t` alone that is 0 wherever `f` is, and what `t` stands for.


def _in_one_kernel(f: Any, x: Any, t: Any) -> tuple[Any, Any] | None:
    kernel, *others = _kernels(f, x)
    if others or sum(arg.has(x) for arg in kernel.args) != 1:
        return None
    return f.xreplace({kernel: t}), kernel


def _in_one_power(f: Any, x: Any, t: Any) -> tuple[Any, Any] | None:
    """As `4**x` and `2**(x + 1)` are made of `2**x`."""
    kernels = _kernels(f, x)
    if not all(_is_exponential(kernel, x) for kernel in kernels):
        return None
    parts = [sympy.expand_mul(_exponent(k)).as_independent(x, as_Add=True) for k in kernels]
    ratios = [sympy.cancel(varying / parts[0][1]) for _, varying in parts]
    if not all(ratio.is_number and simplest(ratio).is_Rational for ratio in ratios):
        return None
    steps = sympy.ilcm(1, *(simplest(ratio).q for ratio in ratios))
    powers = {
        kernel: exp(constant) * t ** (simplest(ratio) * steps)
        for kernel, (constant, _), ratio in zip(kernels, parts, ratios, strict=True)
    }
    return f.xreplace(powers), exp(parts[0][1] / steps)


def _in_one_sine(f: Any, x: Any, t: Any) -> tuple[Any, Any] | None:
    """As sines, cosines and tangents of multiples of one angle are made of its sine."""
    f = sympy.expand_trig(f.replace(tan, lambda angle: sin(angle) / cos(angle)))
    f = sympy.together(f).as_numer_denom()[0]
    if not (kernels := _kernels(f, x)) or kernels[0].func not in (sin, cos):
        return None
    angle, c = kernels[0].args[0], sympy.Dummy()
    outer = _eliminated(f.xreplace({sin(angle): t, cos(angle): c}), c, t**2 + c**2 - 1)
    return None if outer is None or outer.has(x) else (outer, sin(angle))
