"""Random comparisons over narrow and wide domains, and the best answers, against brute force."""

import operator
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest

from relational import (
    Stats,
    all_domaino,
    distincto,
    domaino,
    lall,
    lany,
    membero,
    noto,
    num,
    relation,
    run,
    var,
    vars,
)

VARIABLES = var("x"), var("y"), var("z")
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
OPERATIONS = [
    *[operator.add, operator.sub, operator.mul] * 2,
    *(operator.floordiv, operator.mod, operator.truediv),
    lambda a, b: a.min(b) if hasattr(a, "min") else min(a, b),
    lambda a, b: a.max(b) if hasattr(a, "max") else max(a, b),
    lambda a, b: abs(a - b),
    lambda a, b: -a + 2 * b,
    lambda a, b: a**2 - b,
    lambda a, b: a**3 + b,
]


def expression(rng, depth):
    """A function of three numbers, or of three expressions."""
    if depth and rng.random() < 0.7:
        operation = rng.choice(OPERATIONS)
        a, b = expression(rng, depth - 1), expression(rng, depth - 1)
        return lambda kind, values: operation(a(kind, values), b(kind, values))
    position, constant = rng.randrange(4), rng.choice([*range(-3, 7), Fraction(1, 2)])
    return lambda kind, values: kind((*values, constant)[position])


def formula(rng, depth):
    """A function that makes a goal, and one that counts its answers at three numbers."""
    if depth and rng.random() < 0.5:
        goals, counts = zip(*(formula(rng, depth - 1) for _ in range(2)), strict=True)
        join, total = rng.choice([(lall, prod), (lany, sum), (lany, sum)])
        if rng.random() < 0.4:
            return (
                lambda *xs: noto(join(*(goal(*xs) for goal in goals))),
                lambda row: not total(count(row) for count in counts),
            )
        return (
            lambda *xs: join(*(goal(*xs) for goal in goals)),
            lambda row: total(count(row) for count in counts),
        )
    compare, a, b = rng.choice(COMPARISONS), expression(rng, 2), expression(rng, 1)

    def count(row):
        try:
            return compare(a(Fraction, row), b(Fraction, row))
        except ZeroDivisionError:
            return 0

    return lambda *xs: compare(a(num, xs), b(num, xs)), count


def values(rng, x):
    """A few integers, and goals that allow `x` just those."""
    low, high = rng.randint(-4, 0), rng.randint(1, 4)
    wide = domaino(x, range(-(10**9), 10**9))
    some = sorted(rng.sample(range(-5, 9), 4))
    return rng.choice(
        [
            (range(low, high), [domaino(x, range(low, high))]),
            (range(low, 9, 3), [domaino(x, range(low, 9, 3))]),
            (some, [domaino(x, some)]),
            (some, [membero(x, some)]),
            (range(low, high), [wide, num(x) >= low, noto(num(x) >= high)]),
            (range(-2, 3), [wide, num(x) * x < 9]),
            (range(-1, 4), [wide, abs(num(x) - 1) <= 2]),
            ([low, high], [wide, lany(num(x) == low, num(x) == high)]),
        ]
    )


def problem(rng):
    axes, parts = zip(*(values(rng, x) for x in VARIABLES), strict=True)
    goals, rows = [goal for part in parts for goal in part], Counter(product(*axes))
    for make, count in [formula(rng, 2) for _ in range(rng.randint(1, 2))]:
        goals.append(rng.choice([make, make, relation(make)])(*VARIABLES))
        rows = +Counter({row: times * count(row) for row, times in rows.items()})
    if rng.random() < 0.25:
        goals.append(distincto(VARIABLES))
        rows = Counter(row for row in rows.elements() if len(set(row)) == 3)
    rng.shuffle(goals)
    return goals, rows


def check_answers(seed):
    goals, rows = problem(random.Random(seed))
    assert Counter(run(0, VARIABLES, *goals, timeout=60)) == rows, goals


def check_best(seed):
    goals, rows = problem(rng := random.Random(seed))
    cost, costs = expression(rng, 2), {}
    for row in rows:
        try:
            costs[row] = cost(Fraction, row)
        except ZeroDivisionError:
            continue
    option, choose = rng.choice([("minimize", min), ("maximize", max)])
    best = choose(costs.values(), default=None)
    expected = Counter({row: rows[row] for row in costs if costs[row] == best})
    options = {option: cost(num, VARIABLES), "timeout": 60}
    assert Counter(run(0, VARIABLES, *goals, **options)) == expected, (goals, options)
    first = run(1, VARIABLES, *goals, **options)
    assert len(first) == bool(expected) and set(first) <= set(expected), (goals, options)


@pytest.mark.parametrize(("check", "seeds"), [(check_answers, 150), (check_best, 80)])
def test_agreement_with_brute_force(check, seeds):
    for seed in range(seeds):
        check(seed)


def test_the_best_of_a_wide_domain_is_not_reached_one_step_at_a_time():
    x, y, _ = VARIABLES
    wide = [domaino(term, range(10**9)) for term in (x, y)]
    assert run(0, x, wide[0], maximize=x, timeout=60) == (10**9 - 1,)
    assert run(0, x, wide[0], minimize=abs(num(x) - 123_456_789), timeout=60) == (123_456_789,)
    assert run(0, (x, y), *wide, maximize=num(x) - y, timeout=60) == ((10**9 - 1, 0),)


def test_choices_of_integers_are_solved_as_domains_are():
    rng, stats = random.Random(1), Stats()
    weights = [rng.randint(10, 99) for _ in range(22)]
    prices = [weight + rng.randint(0, 20) for weight in weights]
    best = [0] * 501
    for weight, price in zip(weights, prices, strict=True):
        best[weight:] = map(max, best[weight:], [total + price for total in best])
    taken, total = vars(22), var()
    goals = [membero(flag, (0, 1)) for flag in taken]
    goals.append(sum(map(operator.mul, map(num, taken), weights)) <= 500)
    goals.append(sum(map(operator.mul, map(num, taken), prices)) == total)
    assert run(1, total, *goals, maximize=total, stats=stats, timeout=60) == (best[-1],)
    assert stats.steps < 100_000


def test_a_choice_that_repeats_an_integer_gives_it_twice(small_budgets):
    axes = (0, 1, 1), (3, 1, 2), (2, 4.0)
    goals = map(membero, VARIABLES, axes)
    found = run(0, VARIABLES, *goals, sum(map(num, VARIABLES)) != 5)
    assert Counter(found) == Counter(row for row in product(*axes) if sum(row) != 5)


@pytest.mark.parametrize("target", [-5040, -7, 0, 625, 5040])
def test_products_and_squares_of_wide_domains_lose_no_factor(target):
    a, b = var(), var()
    values = range(-45, 46)
    for formula in (
        lambda p, q: p * q * 7,
        lambda p, q: p * p + q**2,
        lambda p, q: p * (q - 3) * p,
    ):
        found = run(0, (a, b), all_domaino((a, b), values), formula(num(a), num(b)) == target)
        assert sorted(found) == [(p, q) for p in values for q in values if formula(p, q) == target]
