"""Random comparisons in one real unknown, against their values in floating point on a grid."""

import math
import random
from itertools import pairwise

import pytest
import sympy

from relational import num, pending, run, var

x, X = var("x"), sympy.Symbol("x", real=True)
UNARY = [
    *[abs, sympy.sqrt, sympy.log, sympy.exp, sympy.sin, sympy.cos, sympy.atan],
    *[lambda u: u**2, lambda u: u**3, lambda u: 2**u],
]
BINARY = [sympy.Add, sympy.Add, sympy.Mul, sympy.Mul, sympy.Max, lambda u, v: u / v]


def expression(rng, depth):
    if depth == 0:
        return rng.choice([X, X, -X, X - 1, sympy.Rational(rng.randint(1, 6), 2)])
    if rng.random() < 0.4:
        return rng.choice(UNARY)(expression(rng, depth - 1))
    return rng.choice(BINARY)(expression(rng, depth - 1), expression(rng, rng.randrange(depth)))


def sampler(f):
    function = sympy.lambdify(X, f, "math")

    def value(point):
        try:
            return float(function(point))
        except (ArithmeticError, ValueError):
            return math.nan

    return value


@pytest.mark.parametrize("seed", range(60))
def test_no_solution_is_missed_and_no_root_is_false(seed):
    rng = random.Random(seed)
    f, sign = expression(rng, 2) - rng.randint(0, 2), rng.choice(["==", "==", "<", ">"])
    low = rng.randint(-4, 2)
    goal = sympy.Rel(f, 0, sign, evaluate=False)
    answers = run(0, x, goal, num(x) > low, num(x) < low + 3, timeout=60)
    value, grid = sampler(f), [low + 3 * n / 307 for n in range(1, 307)]
    if sign != "==":
        holds_somewhere = any(value(point) * (1 if sign == ">" else -1) > 0 for point in grid)
        assert len(answers) == 1 if holds_somewhere else all(map(pending, answers))
    elif not any(map(pending, answers)):
        assert all(abs(value(float(root))) < 1e-6 for root in answers)
        for a, b in pairwise(grid):
            if value(a) * value(b) < 0 and abs(value(a) - value(b)) < 1:
                assert any(a <= root <= b for root in answers)
