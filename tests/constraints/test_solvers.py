"""Each constraint on our own solver and on CP-SAT, with costs and with hidden variables."""

from collections import Counter

import pytest

from relational import num, run
from tests.constraints.test_catalogue import CASES, SEEDS, VARIABLES, Problem, program  # noqa: F401

A, B, C, D = map(num, VARIABLES)


@pytest.mark.parametrize(("language", "name"), CASES)
def test_all_the_answers(program, solver, language, name):  # noqa: F811
    for seed in SEEDS[:1] if solver == "cpsat" else SEEDS[:2]:
        problem = Problem(name, seed)
        assert Counter(run(0, VARIABLES, *problem.goals(language, program))) == problem.answers


@pytest.mark.parametrize(("language", "name"), CASES)
def test_the_best_answers_and_the_distinct_ones(program, solver, language, name):  # noqa: F811
    for seed in SEEDS[:1] if solver == "cpsat" else SEEDS[:2]:
        problem = Problem(name, seed)
        goals, rows = problem.goals(language, program), problem.answers
        costs = {row: (abs(row[0] - row[1]), -row[2]) for row in rows}
        best = {row: rows[row] for row in rows if costs[row] == min(costs.values())}
        assert Counter(run(0, VARIABLES, *goals, minimize=(abs(A - B), -C))) == best
        shown = run(0, VARIABLES[1], *goals, distinct=True)
        assert sorted(shown) == sorted({row[1] for row in rows})
