"""Each constraint on our own solver and on CP-SAT, with costs and with hidden variables."""

from collections import Counter

import pytest

from relational import num, run
from tests.constraints.test_catalogue import (  # noqa: F401
    CASES,
    GOALS,
    SEEDS,
    VARIABLES,
    Problem,
    program,
)

A, B, C, _ = map(num, VARIABLES)
# These ways are slow on small problems, so they have a quarter as many.
FEW_SEEDS = SEEDS[: len(SEEDS) // 4]


@pytest.mark.parametrize("solver", ["pieces", "cpsat"], indirect=True)
@pytest.mark.parametrize(("language", "name"), CASES)
def test_all_the_answers(program, solver, language, name):  # noqa: F811
    for seed in FEW_SEEDS:
        problem = Problem(name, seed)
        assert Counter(run(0, VARIABLES, *problem.goals(language, program))) == problem.answers


@pytest.mark.parametrize("name", GOALS)
def test_the_best_answers_and_the_distinct_ones(solver, name):
    for seed in FEW_SEEDS:
        problem = Problem(name, seed)
        goals, rows = problem.goals("goals", None), problem.answers
        costs = {row: (abs(row[0] - row[1]), -row[2]) for row in rows}
        best = {row: rows[row] for row in rows if costs[row] == min(costs.values())}
        assert Counter(run(0, VARIABLES, *goals, minimize=(abs(A - B), -C))) == best
        shown = run(0, VARIABLES[1], *goals, distinct=True)
        assert sorted(shown) == sorted({row[1] for row in rows})
