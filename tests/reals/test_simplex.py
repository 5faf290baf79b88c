"""The simplex method against Fourier and Motzkin's elimination."""

import random
from fractions import Fraction
from itertools import product

import pytest

from relational.reals.simplex import LinearCondition, fixed_values

UNKNOWNS = "xyz"
# Each sign as inequalities `way * sum > 0`, or `>= 0` if not strict.
SIDES = {
    ">": [(1, True)],
    ">=": [(1, False)],
    "<": [(-1, True)],
    "<=": [(-1, False)],
    "==": [(1, False), (-1, False)],
}


def has_solution(system):
    for at, (factors, constant, sign) in enumerate(system):
        if sign == "!=":
            others = system[:at] + system[at + 1 :]
            return any(
                has_solution([*others, LinearCondition(factors, constant, side)]) for side in "<>"
            )
    rows = {
        ((*(way * factors.get(x, 0) for x in UNKNOWNS), way * constant), is_strict)
        for factors, constant, sign in system
        for way, is_strict in SIDES[sign]
    }
    for i in range(len(UNKNOWNS)):
        rows = {row for row in rows if not row[0][i]} | {
            (tuple(p * -b[i] + q * a[i] for p, q in zip(a, b, strict=True)), one or other)
            for (a, one), (b, other) in product(rows, rows)
            if a[i] > 0 > b[i]
        }
    return all(row[-1] > 0 if is_strict else row[-1] >= 0 for row, is_strict in rows)


@pytest.mark.parametrize("seed", range(8))
def test_it_finds_each_contradiction_and_each_fixed_value(seed):
    rng, outcomes = random.Random(seed), set()
    for _ in range(60):
        system = [
            LinearCondition(
                {x: rng.choice([-2, -1, 1, 1]) for x in rng.sample(UNKNOWNS, rng.randint(1, 3))},
                rng.choice([0, 0, 0, 1, -1]),
                rng.choice(["<=", ">=", "<=", ">=", *SIDES, "!="]),
            )
            for _ in range(rng.randint(2, 6))
        ]
        fixed = fixed_values(system)
        outcomes.add(None if fixed is None else bool(fixed))
        assert (fixed is not None) == has_solution(system), system
        if fixed is None:
            continue
        for x, value in fixed.items():
            assert not has_solution([*system, LinearCondition({x: 1}, -value, "!=")]), system
        for x, value in product(set(UNKNOWNS) - set(fixed), [0, 1, -1, Fraction(1, 2)]):
            assert has_solution([*system, LinearCondition({x: 1}, -value, "!=")]), system
    assert outcomes == {True, False, None}


def test_a_long_cycle_of_inequalities():
    chain = [LinearCondition({n: 1, n + 1: -1}, 0, "<=") for n in range(300)]
    ends = [LinearCondition({0: 1}, -5, ">="), LinearCondition({300: 1}, -5, "<=")]
    assert fixed_values(chain + ends) == dict.fromkeys(range(301), 5)
    assert fixed_values([*chain, LinearCondition({300: 1, 0: -1}, 0, "<")]) is None
