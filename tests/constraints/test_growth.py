"""Constraints whose work must not grow with the width of a domain, or the depth of a term."""

import subprocess
import sys
from functools import reduce

import pytest

from relational import (
    Stats,
    all_domaino,
    cardinalityo,
    consult,
    domaino,
    eq,
    noto,
    num,
    run,
    var,
    vars,
)

x, y, z = var("x"), var("y"), var("z")


@pytest.fixture(scope="module")
def program():
    return consult(text=":- use_module(library(clpfd)).")


@pytest.mark.parametrize(("test", "count"), [("#> 1", 342), ("#>= 2", 342), ("#< 9", 268)])
def test_an_operation_on_one_variable_waits_once(program, test, count):
    posted = f"[A, B] ins 1..20, abs(A - B) {test}"
    (answer,) = program.query(f"aggregate_all(count, ({posted}, label([A, B])), N)", timeout=60)
    assert answer["N"] == count
    shown = next(program.answers(f"{posted}, A = 9")).goal_texts()
    assert sum("abs" in goal for goal in shown) == 1


@pytest.mark.parametrize(
    "cycle",
    [
        [num(x) < y, num(y) < x],
        [num(x) + 1 == y, num(y) < z, 2 * num(z) <= 2 * num(x) + 1],
        [2 * num(x) < 2 * num(y) + 2, 2 * num(y) + 1 <= 2 * num(x)],
    ],
)
def test_bounds_do_not_creep_round_a_cycle(cycle):
    stats = Stats()
    assert run(0, x, all_domaino((x, y, z), range(10**15)), *cycle, stats=stats, timeout=60) == ()
    assert stats.steps < 20_000


def test_nor_do_they_in_prolog(program):
    assert not list(program.query("[X, Y] ins 0..10000000000000, X #< Y, Y #< X", timeout=60))


def test_a_cycle_that_can_hold_is_not_refuted():
    goals = all_domaino((x, y), range(3000)), 1000 * num(x) <= 999 * num(y), num(y) <= x
    assert run(0, (x, y), *goals) == ((0, 0),)


def test_a_quotient_narrows_wide_domains():
    goals = all_domaino((x, y), range(10**9)), num(x) / y == 10**8, num(x) > 8 * 10**8
    assert run(0, (x, y), *goals, timeout=60) == ((9 * 10**8, 9),)


def test_a_product_by_a_negative_number_is_no_square():
    goals = all_domaino((x, y), range(1, 20)), num(y) * -1 + num(y) // -1 == num(x) % 1
    assert run(0, (x, y), *goals) == ()


@pytest.mark.parametrize(
    ("step", "result"),
    [
        (lambda a, b: a.max(b), 9),
        (lambda a, b: num(b).min(a), 0),
        (lambda a, b: (a * 10 + b) % 1000, 789),
    ],
)
def test_an_expression_may_be_folded_over_thousands_of_variables(step, result):
    items = vars(3000)
    digits = [position % 10 for position in range(3000)]
    assert run(0, x, num(x) == reduce(step, items, num(0)), eq(items, digits)) == (result,)


def test_a_deep_comparison_can_be_negated_and_used_twice():
    deep = num(x) == reduce(lambda a, b: abs(b - a), range(300), num(y))
    assert run(0, (x, y), deep, deep, domaino(y, range(2))) == ((150, 0), (149, 1))
    assert run(0, y, noto(deep), eq(x, 150), domaino(y, range(3))) == (1,)


def test_finite_domains_do_not_load_sympy_even_after_a_tabled_call():
    script = """if True:
        import sys
        from relational import *
        x, y = vars(2)
        curve = relation(lambda a, b: num(a) * b - num(a) ** 2 == num(b) % 3, tabled=True)
        root = relation(lambda a: num(a) * a == 9, tabled=True)
        digits = [membero(x, range(10)), membero(y, range(10))]
        print(run(0, y, curve(x, y), root(x), all_domaino((x, y), range(10)), minimize=y))
        print(run(0, y, curve(x, y), *digits, maximize=num(x) * y), "sympy" in sys.modules)
    """
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert shown.splitlines() == ["(3,)", "(9,) False"]


@pytest.mark.parametrize("limit", [1, 2])
def test_a_maximum_of_many_domains_is_labelled_in_few_steps(limit):
    items = vars(1000)
    most = num(items[0]).max(*items[1:])
    goal = most <= 1 if limit == 1 else most == 2
    [answer] = run(1, items, all_domaino(items, range(3)), goal, timeout=60)
    assert max(answer) == (0 if limit == 1 else 2)


def test_a_long_cardinality_is_met():
    items = vars(150)
    [answer] = run(1, items, cardinalityo(items, {0: 0, 1: 149, 2: y}), timeout=60)
    assert sorted(answer) == [1] * 149 + [2]
    assert run(0, y, cardinalityo(items, {0: 150, 1: y})) == (0,)
