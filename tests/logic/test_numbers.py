"""Numbers as people have them: floats, NumPy's, pandas', `Decimal` and SymPy's."""

from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import numpy
import pandas
import pytest
import sympy

from relational import (
    PrologError,
    Relation,
    Stats,
    aggregateo,
    conde,
    consult,
    distincto,
    domaino,
    eq,
    facts,
    lengtho,
    membero,
    neq,
    ntho,
    num,
    pending,
    permuteo,
    relation,
    run,
    var,
)

x, y = var("x"), var("y")
X, Y = sympy.symbols("x y")


def in_any_order(term, *goals):
    """The answers, which must be the same whichever way the goals are written."""
    first, *others = (run(0, term, *order, timeout=60) for order in permutations(goals))
    assert others == [first] * len(others)
    return first


@pytest.mark.parametrize("kind", [float, numpy.float64, numpy.float32, Decimal, sympy.Float])
@pytest.mark.parametrize("text", ["2.2", "0.1", "-0.375", "6.022e23", "1e-07"])
def test_a_decimal_equals_what_it_prints_as_and_comes_back_as_it_was_given(kind, text):
    given = kind(text)
    for choice in (eq(x, given), membero(x, (7, given))):
        [answer] = in_any_order(x, choice, num(x) == float(text))
        assert answer in {float(text) if kind is numpy.float32 else given}
    assert in_any_order(y, eq(x, given), num(y) * 2 == x, num(y) == Fraction(text) / 2)
    assert in_any_order(x, eq(x, given), num(x) != float(text)) == ()
    assert in_any_order(x, neq(x, given), num(x) == float(text)) == ()


@pytest.mark.parametrize(
    "two", [2.0, numpy.int64(2), numpy.uint8(2), sympy.Integer(2), Decimal(2), Fraction(2)]
)
def test_a_whole_number_of_any_class_acts_as_an_int(two):
    assert in_any_order(x, domaino(x, range(3)), eq(x, two)) == (2,)
    assert in_any_order(x, domaino(x, (1, 2, 5)), neq(x, two)) == (1, 5)
    assert in_any_order(x, membero(x, range(10**9)), eq(x, two)) == (2,)
    assert in_any_order(x, domaino(x, range(4)), distincto((x, two, 0))) == (1, 3)
    assert run(0, x, num(x) == num(two) ** 70 + two) == (2**70 + 2,)
    assert run(0, x, ntho(two, ["a", "b", "c"], x)) == ("c",)
    assert [len(items) for items in run(0, x, lengtho(x, two))] == [2]
    facts(square := Relation(), *((n, n * n) for n in range(20)))
    assert run(0, x, square(two, x)) == (4,)


def test_a_domain_may_be_an_array_or_a_column():
    for integers in (
        numpy.arange(3),
        pandas.Series([2, 0, 1]),
        [sympy.Integer(n) for n in range(3)],
    ):
        assert run(0, x, domaino(x, integers), num(x) > 0) == (1, 2)


@pytest.mark.parametrize("step", [1, 0.1])
def test_a_join_through_arithmetic_is_indexed(step):
    facts(reading := Relation(), *((round(n * step, 1), n) for n in range(600)))
    a, b, stats = var(), var(), Stats()
    goals = reading(a, x), reading(b, y), num(b) == num(a) + step
    assert run(0, (x, y), *goals, stats=stats) == tuple((n, n + 1) for n in range(599))
    assert stats.steps + stats.branches < 20 * 600


@pytest.mark.parametrize(
    "equation",
    [
        lambda n: (-n) % (2 * n) == 3,
        lambda n: n * (n % 2) == 3,
        lambda n: 1 % n + 2 / n == 1,
        lambda n: n // 2 == n - 2,
        lambda n: n % 5 + n == 4,
        lambda n: abs(n % 3 - n) == 3,
    ],
)
def test_an_equation_with_jumps_gives_its_roots_or_stays_pending(equation):
    candidates = [Fraction(n, 2) for n in range(-12, 12) if n]
    expected = [n for n in candidates if equation(n)]
    answers = run(0, x, equation(num(x)), timeout=60)
    found = [
        n for n in candidates for answer in answers if run(1, 0, eq(answer, n), *pending(answer))
    ]
    assert found == expected


def test_what_follows_from_an_irrational_root_is_worked_out():
    squares = run(0, y, num(x) ** 3 - 3 * num(x) + 1 == 0, num(y) == num(x) ** 2, timeout=120)
    assert sorted(map(float, squares)) == pytest.approx(sorted(numpy.roots([1, 0, -3, 1]) ** 2))


@pytest.mark.parametrize(
    "statement",
    [
        sympy.oo > X,
        sympy.Eq(X, sympy.oo),
        -sympy.oo < X,
        sympy.Eq(sympy.Piecewise((X, X > 0), (-2 * X, True)), 2),
        sympy.Not((X > 0) & (X < 3)),
        sympy.Implies(X > 0, X > 2),
        sympy.Xor(X > 0, X > 2),
        sympy.Equivalent(X > 0, X > 2),
        sympy.ITE(X > 0, X > 2, X < -1),
        (X > 0) | (X > 2),
        sympy.Eq(sympy.Max(X, 1), 1),
        sympy.Eq(sympy.floor(X / 2), 1),
    ],
    ids=str,
)
def test_sympys_statements_mean_what_they_do_to_sympy(statement):
    expected = [n for n in range(-3, 5) if statement.subs(X, n)]
    assert sorted(run(0, x, statement, domaino(x, range(-3, 5)))) == expected
    assert sorted(run(0, x, membero(x, range(-3, 5)), statement)) == expected


def test_sympys_floats_and_assumptions():
    assert in_any_order(x, sympy.Eq(X, 1 / 3), eq(x, 1 / 3)) == (1 / 3,)
    for assumption in ("prime", "rational", "irrational"):
        with pytest.raises(TypeError, match=f"assumed to be {assumption}"):
            run(0, x, sympy.Eq(sympy.Symbol("x", **{assumption: True}) ** 3, Y))


@relation
def factorial(n, f):
    m, g = var(), var()
    more = [num(n) > 0, num(m) == num(n) - 1, domaino(g, range(1, 10**9)), num(f) == num(n) * g]
    return conde([eq(n, 0), eq(f, 1)], [*more, factorial(m, g)])


def test_factorial_runs_backwards_by_its_bounds():
    for f, expected in [(120, (5,)), (3628800, (10,)), (121, ())]:
        stats = Stats()
        assert (
            run(0, x, domaino(x, range(10**9)), factorial(x, f), stats=stats, timeout=5) == expected
        )
        assert stats.steps < 20_000
    assert run(1, x, factorial(x, 120), timeout=5) == (5,)


def test_an_exponent_is_bounded_by_its_power():
    wide = domaino(x, range(-2, 10**9))
    assert in_any_order(x, wide, num(2) ** x == 1024) == (10,)
    assert in_any_order(x, wide, num(3) ** x < 10) == (-2, -1, 0, 1, 2)
    assert in_any_order(x, wide, num(2) ** x == 0.5) == (-1,)


@pytest.mark.parametrize("dtype", ["Int64", "Float64", "float", "object"])
def test_a_missing_value_in_a_table_equals_no_number(dtype):
    column = pandas.Series([1, None, 2], dtype=dtype)
    facts(cell := Relation(), *column.items())
    assert run(0, x, cell(x, 2)) == run(0, x, ntho(x, column, 2)) == (2,)
    assert run(0, x, cell(x, y), neq(y, 1)) == (1, 2)


def test_a_huge_whole_result_meets_the_float_that_prints_as_it():
    product = num(x) == num(y) * 10**20
    assert in_any_order(x, eq(y, 6022), product, membero(x, (1, 6.022e23))) == (6.022e23,)
    assert run(0, x, eq(y, 6022), product) == (6022 * 10**20,)


@pytest.mark.parametrize(
    ("values", "total"),
    [
        ((0.1, 0.2), 0.3),
        ((0.1,) * 10, 1.0),
        ((1e30, 0.5), 10**30 + Fraction(1, 2)),
        ((Decimal("0.1"), 0.2), Decimal("0.3")),
        ((numpy.uint8(200), numpy.uint8(200)), 400),
        ((Fraction(1, 3), Fraction(1, 3)), Fraction(2, 3)),
        ((), 0),
    ],
)
def test_a_sum_is_as_exact_as_num(values, total):
    summed = aggregateo(sum, y, membero(y, values), x)
    [answer] = run(0, x, summed)
    assert answer == total
    assert isinstance(answer, type(total))
    assert len(in_any_order(0, summed, num(x) == sum(map(num, values), num(0)))) == 1


@pytest.mark.parametrize(
    "pair", [(2e23, int(2e23)), (0.1, Fraction(0.1)), (0.5, Fraction(1, 2)), (2.0, 2)]
)
def test_of_two_equal_numbers_the_first_written_comes_back_under_any_plan(pair):
    for first, second in (pair, pair[::-1]):
        goals = membero(x, (first, 7, 8)), membero(x, (second, 9))
        for planned in ([], [membero(y, (0, 1))]):
            for trace in (None, lambda event: None):
                answers = run(0, x, *goals, *planned, trace=trace)
                assert {type(answer) for answer in answers} == {type(first)}


@pytest.mark.parametrize(("given", "printed"), [(2e23, 2 * 10**23), (0.1, Fraction(1, 10))])
def test_a_result_is_the_number_that_it_has_met(given, printed):
    result, floats = num(x) == printed, membero(x, (given, 7))
    assert in_any_order(x, result, floats, membero(y, (0, 1)), membero(y, (1, 2))) == (given,)
    nested = permuteo((y, x), (given, 7)), membero(y, (7, 8)), membero(y, (7, 9))
    assert in_any_order(x, result, *nested) == (given,)
    assert in_any_order(x, result, floats, membero(x, (printed, 8))) == ()
    assert in_any_order(x, num(x) == Fraction(given), floats) == ()


def test_products_and_powers_have_one_limit_in_both_languages(tmp_path):
    huge = 1 << 2**24 + 1
    for too_large in (num(y) * y, num(y) ** 2, num(sympy.sqrt(2)) ** 10**10):
        with pytest.raises(OverflowError, match="at most 33,554,432 bits"):
            run(0, x, eq(y, Fraction(1, huge)), num(x) == too_large)
    (path := tmp_path / "empty.pl").touch()
    for too_large in ("Y * Y", "Y ** 2"):
        with pytest.raises(PrologError, match="at most 33,554,432 bits"):
            next(consult(path).query(f"Y is 1 rdiv (1 << 17000000), X is {too_large}"))
