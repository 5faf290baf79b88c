"""Random formulas on each solver, against trying every row."""

import os
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from relational.finite import encoding, formulas, solutions
from relational.finite.flattening import UntranslatableError
from relational.finite.formulas import (
    And,
    Apply,
    Check,
    Circuit,
    Comparison,
    Distinct,
    Element,
    Not,
    Or,
    Rows,
    Sum,
)

VARIABLES = "abcd"
SEEDS = range(int(os.environ.get("SEEDS", 60)))
INTERVALS = [[(0, 3)], [(0, 1)], [(-2, 1)], [(1, 3)], [(-3, -3), (0, 0), (2, 3)], [(2, 2)]]


def expression(rng, depth):
    kind = rng.choice(["sum", "apply", "apply", "truth", "element"]) if depth else "leaf"
    if kind == "sum":
        factors = rng.choices([1, 1, -1, 2, -3, Fraction(1, 2)], k=rng.randint(1, 3))
        return Sum([(k, expression(rng, depth - 1)) for k in factors], rng.randint(-1, 1))
    if kind == "apply":
        name = rng.choice(list(formulas.FUNCTIONS))
        if name == "**":
            return Apply(name, (expression(rng, depth - 1), rng.choice([2, 3, "a"])))
        size = 1 if name == "abs" else rng.randint(2, 3) if name in ("min", "max") else 2
        return Apply(name, [expression(rng, depth - 1) for _ in range(size)])
    if kind == "element":
        return Element(rng.choice(VARIABLES), [expression(rng, 0) for _ in range(4)])
    return formula(rng, depth - 1) if kind == "truth" else rng.choice([*VARIABLES * 2, 0, 2, -1])


def formula(rng, depth):
    kind = rng.choice([Comparison] * 8 + [Distinct, Rows, Check, Circuit] + [And, Or, Not] * depth)
    some = rng.sample(VARIABLES, rng.randint(1, 3))
    if kind is Comparison:
        sign = rng.choice(list(formulas.SIGNS))
        return Comparison(expression(rng, depth), sign, expression(rng, rng.randint(0, depth)))
    if kind is Rows:
        return Rows(some, {tuple(rng.choices(range(-1, 4), k=len(some))) for _ in range(20)})
    if kind is Check:
        return Check(some, lambda row: sum(row) % 3 > 0)
    if kind in (Distinct, Circuit):
        return kind(some)
    parts = [formula(rng, depth - 1) for _ in range(rng.randint(1, 3))]
    return Not(parts[0]) if kind is Not else kind(parts)


def problem(seed):
    rng = Random(seed)
    domains = {x: rng.choice(INTERVALS) for x in VARIABLES}
    given = [formula(rng, 2) for _ in range(rng.randint(1, 2))]
    axes = [[n for low, high in domains[x] for n in range(low, high + 1)] for x in VARIABLES]
    rows = {row: dict(zip(VARIABLES, row, strict=True)) for row in product(*axes)}
    rows = {row: own for row, own in rows.items() if all(formulas.holds(f, own) for f in given)}
    return domains, given, rows, expression(rng, 2)


@pytest.mark.parametrize("most_rows", [encoding.MAX_ROWS, 16])
def test_masks(monkeypatch, most_rows):
    monkeypatch.setattr(encoding, "MAX_ROWS", most_rows)
    solved = 0
    for seed in SEEDS:
        domains, given, rows, _ = problem(seed)
        try:
            encoded = encoding.Encoding(domains, given, {}, falling="ab"[: seed % 3])
        except encoding.TooWideError:
            continue
        assert sorted(map(encoded.row, solutions(encoded.problem))) == list(rows), seed
        solved += 1
    assert solved > len(SEEDS) / 2


def test_cpsat():
    cpsat, optimised = pytest.importorskip("relational.finite.cpsat"), 0
    for seed in SEEDS:
        domains, given, rows, cost = problem(seed)
        solver = cpsat.Solver(domains, given, {}, lambda: None)
        assert sorted(solver.solutions([], [], None, lambda _: False)) == list(rows), seed
        has_cost = Comparison(cost, "==", cost)
        costs = {
            r: formulas.value(cost, own) for r, own in rows.items() if formulas.holds(has_cost, own)
        }
        try:
            best = solver.optimum([], cost, lambda row: None)
        except UntranslatableError:
            continue
        assert (best and costs[best]) == min(costs.values(), default=None), seed
        optimised += 1
    assert optimised > len(SEEDS) / 2
