"""Random problems of every constraint, against a direct reading of what each one means."""

from itertools import combinations, product
from math import inf
from random import Random

import pytest

from relational.finite import analysis, sat
from relational.finite.constraints import (
    AllDifferent,
    AllOf,
    AnyOf,
    InTable,
    Predicate,
    Problem,
    Table,
    in_table,
)
from relational.finite.search import solutions

VARIABLES, SIZE = 5, 4


def random_constraint(random, depth=2):
    """A constraint, and a test of a whole assignment."""
    kind = random.choice(["table", "table", "link", "link", "different", "predicate", "all", "any"])
    if kind in ("all", "any") and depth:
        pairs = [random_constraint(random, depth - 1) for _ in range(random.randint(0, 3))]
        compound, join = (AllOf, all) if kind == "all" else (AnyOf, any)
        return compound(c for c, _ in pairs), lambda row: join(test(row) for _, test in pairs)
    scope = tuple(random.sample(range(VARIABLES), random.randint(1, 4)))
    if kind == "different":
        return AllDifferent(scope), lambda row: len({row[x] for x in scope}) == len(scope)
    if kind == "predicate":
        return Predicate(scope, lambda r: sum(r) % 3 > 0), lambda r: sum(r[x] for x in scope) % 3
    scope = random.choices(range(VARIABLES), k=2 if kind == "link" else random.randint(0, 3))
    rows = {row for row in product(range(SIZE), repeat=len(scope)) if random.random() < 0.7}
    if kind == "link":
        rows = set(list(enumerate(random.sample(range(SIZE), SIZE)))[random.randint(0, 1) :])
    table = Table([SIZE] * len(scope), rows)
    return in_table(scope, table), lambda row: tuple(row[x] for x in scope) in rows


@pytest.mark.parametrize("seed", range(250))
def test_every_search_and_analysis_agrees_with_brute_force(seed):
    random = Random(seed)
    domains = [random.choice([15, 15, 15, random.randint(1, 15)]) for _ in range(VARIABLES)]
    pairs = [random_constraint(random) for _ in range(random.randint(1, 5))]
    problem = Problem(domains, [constraint for constraint, _ in pairs])
    rows = product(*([v for v in range(SIZE) if domain >> v & 1] for domain in domains))
    expected = [row for row in rows if all(test(row) for _, test in pairs)]
    for budget in (inf, 0, 1):
        assert sorted(solutions(problem, budget=budget)) == expected
    assert analysis.count(problem) == len(expected)
    assert analysis.possible_values(problem, range(VARIABLES)) == [
        sum({1 << row[x] for row in expected}) for x in range(VARIABLES)
    ]


def queens(n):
    def apart(gap):
        return Table([n, n], (r for r in product(range(n), repeat=2) if abs(r[0] - r[1]) != gap))

    diagonals = [InTable((a, b), apart(b - a)) for a, b in combinations(range(n), 2)]
    return Problem([(1 << n) - 1] * n, [AllDifferent(tuple(range(n))), *diagonals])


def pigeons(holes):
    differ = Table([holes] * 2, ((i, i) for i in range(holes))).complement
    pairs = combinations(range(holes + 1), 2)
    return Problem([(1 << holes) - 1] * (holes + 1), [InTable(pair, differ) for pair in pairs])


@pytest.mark.parametrize("budget", range(0, 16, 2))
def test_a_hand_over_in_mid_search_loses_and_repeats_nothing(budget):
    found = list(solutions(queens(8), budget=budget))
    assert len(found) == len(set(found)) == 92


def test_a_problem_too_large_for_sat_stays_with_propagation(monkeypatch):
    monkeypatch.setattr(sat, "_MAX_LITERALS", 0)
    monkeypatch.delattr(sat, "Gluecard4")
    assert len(list(solutions(queens(6), budget=0))) == 4


@pytest.mark.parametrize("budget", [inf, 0])
def test_a_tick_can_stop_a_hopeless_search(budget, monkeypatch):
    monkeypatch.setattr(sat, "_SLICE", 100)
    ticks = iter(range(260))

    def tick():
        if next(ticks, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(solutions(pigeons(20), tick, budget=budget))
