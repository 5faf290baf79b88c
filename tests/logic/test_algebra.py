"""Equations without finite domains."""

import signal
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import permutations

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Eq, cos, log, pi, sin, sqrt

from relational import (
    Relation,
    TimeLimitError,
    UndecidedError,
    eq,
    facts,
    implieso,
    membero,
    neq,
    noto,
    num,
    pending,
    run,
    var,
)

x, y, z = var("x"), var("y"), var("z")
X, Y, Z = num(x), num(y), num(z)


def test_an_equation_runs_in_any_direction_exactly():
    c, f = sympy.symbols("x y")
    for law in (Y == X * 9 / 5 + 32, Eq(f, c * 9 / 5 + 32), Eq(f, 1.8 * c + 32)):
        assert run(0, x, law, eq(y, 100)) == (Fraction(340, 9),)
        assert run(0, x, eq(y, 98.6), law) == (37,)
        assert run(0, y, law, eq(x, 100)) == (212,)
        assert run(0, x, law, eq(x, y)) == (-40,)


@pytest.mark.parametrize(
    ("goals", "expected"),
    [
        ([X**2 == 9], [-3, 3]),
        ([X**2 == 9, X > 0], [3]),
        ([X**2 == 2], [-sqrt(2), sqrt(2)]),
        ([X**2 == -1], []),
        ([(X - 1) ** 2 == 0], [1]),
        ([(X**2 - 1) / (X - 1) == 2], []),
        ([abs(X - 1) == 2], [-1, 3]),
        ([2**X == 8], [3]),
        ([Eq(sqrt(X), 3)], [9]),
        ([Eq(sqrt(X), -3)], []),
        ([X >= 3, X <= 3], [3]),
        ([X > 3, X < 2], []),
        ([X + y == 10, X - y == 2], [6]),
        ([X + y == 10, X + y == 2], []),
        ([X * y == 6, X + y == 5], [2, 3]),
        ([X**2 + Y**2 == 1, y == X, Y > 0], [sqrt(2) / 2]),
        ([Y**2 == 2, Y * y == X], [2, 2]),
        ([y == X**2, membero(y, (0, 4))], [0, -2, 2]),
        ([Eq(sympy.Symbol("x", positive=True) ** 2, 4)], [2]),
        ([Eq(2 * sympy.Symbol("x", integer=True), 1)], []),
        ([Eq(sin(X), cos(X)), X > 0, X < 3], [pi / 4]),
        ([Eq(sin(X), 0.5), X > 0, X < 7], [pi / 6, 5 * pi / 6, 13 * pi / 6]),
        ([1.05**X == 2], [log(2) / log(sympy.Rational(21, 20))]),
        ([(1 + X) ** 10 == 2, X > 0], [sympy.root(2, 10) - 1]),
        ([4**X - 3 * 2**X + 2 == 0], [0, 1]),
        ([4**X == 8 ** (X - 1)], [3]),
        ([Eq(log(X) + log(X - 1), log(6))], [3]),
        ([X + sqrt(X) == 6], [4]),
        ([Eq(sympy.sinh(X) + sympy.cosh(X), 2)], [log(2)]),
        ([Eq(sympy.cot(X), 1), X > 0, X < 3], [pi / 4]),
        ([pi * X**2 == X**4, X > 1], [sqrt(pi)]),
        ([pi * X**2 == pi, X < 0], [-1]),
        ([abs(X) == X, X <= 0], [0]),
        ([X**2 <= 0], [0]),
        ([1 / X < 0, X > 0], []),
        ([Y == 2**X, Y + 2**X == 8], [2]),
        ([y > X, x > Y], []),
        ([y >= X, z >= Y, Z + x <= 2 * X, X + y == 4], [2]),
        ([y >= X, x >= Y, y != X], []),
        ([Y + sqrt(2) > X, Y + 2 < X], []),
        ([abs(X - y) < 1, X > Y + 2], []),
        ([Y - x >= 0, Y - x <= 0, neq(x, y)], []),
        ([implieso(X > 0, X > 5), X > 1, X < 2], []),
        ([implieso(X - y > 0, Y > 5), implieso(X - y <= 0, X > 5), X + y < 10], []),
        ([X.max(y) <= 0, X.min(y) >= 0], [0]),
        ([X * y > 1, X * y < 0], []),
    ],
)
def test_all_the_real_roots_and_no_others(goals, expected):
    assert list(run(0, x, *goals)) == list(run(0, x, *reversed(goals))) == expected


@pytest.mark.parametrize("equation", [num(0.1) + 0.2 == X, X * 10 == 3, X**3 == 0.027])
@pytest.mark.parametrize("value", [0.3, Fraction(3, 10)])
def test_a_result_matches_the_float_that_prints_as_it(equation, value):
    facts(price := Relation(), (0.25, "pen"), (value, "ink"))
    for goal in (eq((x, y), (value, "ink")), price(x, y), membero((x, y), price.facts)):
        assert run(0, y, equation, goal) == run(0, y, goal, equation) == ("ink",)
    assert repr(run(0, x, equation)) == "(Fraction(3, 10),)"


def test_each_root_comes_once():
    assert len(run(0, (x, y), X**2 + Y**2 == 1, Y == X**2)) == 2


def test_a_root_that_has_no_formula():
    [root] = run(0, x, X**5 - x - 1 == 0)
    assert float(root) == pytest.approx(1.1673039782614187)


@pytest.mark.parametrize(
    "goals",
    [
        [X + y == 10],
        [X > 3],
        [y > X, Y < X + 1],
        [0**X == 0],
        [implieso(X > 0, X > 5), X > 1, X < 6],
        [Eq(sin(X), 0)],
        [sin(X) > 0, X > 7],
        [(X - 1) * (X**3 - 3 * X + 1) < 0, X > 1],
        [2**X == X**2],
    ],
)
def test_endless_solutions_stay_on_the_answer(goals):
    [answer] = run(0, x, *goals)
    assert len(pending(answer)) == len(goals)


def test_what_a_system_fixes_is_found_though_the_rest_is_open():
    [(a, b, _)] = run(0, (x, y, z), X + y + z == 3, Y + z == 1)
    assert a == 2
    assert pending(b)


def test_an_answer_never_hides_an_undecided_constraint():
    with pytest.raises(UndecidedError):
        run(0, x, eq(x, 1), Y * z > 1, Y**Z < 1)


def test_arithmetic_on_other_things_is_an_error():
    with pytest.raises(TypeError, match="numbers, not 'a'"):
        run(0, x, X < 3, eq(x, "a"))


def test_a_guard_protects_arithmetic_wherever_it_is_written():
    facts(small := Relation(), (1,), (2,))
    for goals in permutations([membero(x, (1, "a")), small(x), X > 0, noto(X > 1)]):
        assert run(0, x, *goals) == (1,)


@settings(max_examples=25)
@given(st.tuples(*[st.integers(-4, 4)] * 6))
def test_two_linear_equations_agree_with_cramers_rule(numbers):
    a, b, c, d, e, f = numbers
    if determinant := a * d - b * c:
        expected = Fraction(e * d - b * f, determinant), Fraction(a * f - e * c, determinant)
        assert run(0, (x, y), a * X + b * Y == e, c * X + d * Y == f) == (expected,)


# SymPy would take hours to factor this.
HARD = X**3000 - 7 * X**31 + X == 3


def test_the_time_limit_holds_inside_sympy_in_any_thread():
    with pytest.raises(TimeLimitError):
        run(0, x, HARD, timeout=0.1)
    with ThreadPoolExecutor() as pool, pytest.raises(TimeLimitError):
        pool.submit(run, 0, x, HARD, timeout=0.1).result()
    assert run(0, x, X**2 == 4, timeout=60) == (-2, 2)


@pytest.mark.parametrize("timeout", [None, 1000])
def test_ctrl_c_stops_sympy(timeout):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        with pytest.raises(KeyboardInterrupt):
            run(0, x, HARD, timeout=timeout)
    finally:
        signal.signal(signal.SIGALRM, previous)
