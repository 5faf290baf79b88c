"""Every way of solving agrees with brute force, on the whole solution set."""

from math import inf

import pytest

from relational.finite.search import solutions
from relational.logic import run, var
from relational.puzzle import Puzzle, Question
from relational.puzzle.solve.checking import Checker
from relational.puzzle.solve.lowering import flattening, tabulation
from tests.puzzle.random_puzzles import RandomPuzzle, nearo


def case(seed, **options):
    oracle = RandomPuzzle(seed)
    options |= {"relations": [nearo], "order_by": oracle.order_by}
    return oracle, Puzzle(oracle.categories, oracle.clues, **options)


def numbered(puzzle, street):
    """A list of houses as the house number of each value."""
    where = {cell: i for i, house in enumerate(street, 1) for cell in house.items()}
    return tuple(where[value.category, value.name] for value in puzzle.grid.values)


def searched(puzzle, budget):
    rows = solutions(puzzle.solver().problem(), budget=budget)
    return sorted(tuple(i + 1 for i in row[: len(puzzle.grid.values)]) for row in rows)


@pytest.mark.parametrize("seed", range(120))
def test_propagation_sat_and_brute_force_agree(seed):
    oracle, puzzle = case(seed)
    expected = oracle.solutions()
    assert searched(puzzle, budget=inf) == expected
    assert searched(puzzle, budget=0) == expected
    assert searched(puzzle, budget=1) == expected
    assert sorted(numbered(puzzle, s) for s in puzzle.solve(limit=None).solutions) == expected
    assert puzzle.solve(limit=1).status == ["none", "unique", "multiple"][min(len(expected), 2)]
    assert puzzle.count() == len(expected)


@pytest.mark.parametrize("seed", range(200, 260))
@pytest.mark.parametrize("limit", ["NARROW_ATOM", "ROOM"])
def test_the_lowerings_of_large_clues_agree(seed, limit, monkeypatch):
    module, size = (flattening, seed % 3 * 300) if limit == "ROOM" else (tabulation, 0)
    monkeypatch.setattr(module, limit, size)
    oracle, puzzle = case(seed)
    assert searched(puzzle, budget=inf) == searched(puzzle, budget=0) == oracle.solutions()


@pytest.mark.parametrize("seed", range(300, 360))
def test_the_classic_goal_has_the_same_solutions(seed):
    oracle, puzzle = case(seed)
    houses = var()
    streets = (
        [dict(zip(puzzle.categories, house, strict=True)) for house in street]
        for street in run(0, houses, puzzle.goal(houses))
    )
    assert sorted(numbered(puzzle, street) for street in streets) == oracle.solutions()


@pytest.mark.parametrize("seed", range(400, 430))
def test_the_checker_agrees_from_the_values_it_says_it_needs(seed):
    oracle, puzzle = case(seed)
    checker = Checker(puzzle.grid)
    for clue, expected in zip(puzzle.clues, oracle.tests, strict=True):
        holds, needs = checker.meaning(clue.formula), checker.needs(clue.formula)
        for world in oracle.worlds[::7]:
            assert holds({v.variable: world[v.category, v.name] for v in needs}) == expected(world)


@pytest.mark.parametrize("seed", range(500, 580))
def test_the_diagnosis_is_true_of_all_solutions(seed):
    first, *_, last = RandomPuzzle(seed).categories
    subject = RandomPuzzle(seed).categories[first][0]
    questions = [Question("?", subject, last), Question("?", subject), Question("?", 1, last)]
    oracle, puzzle = case(seed, questions=questions)
    result, tests = puzzle.solve(), oracle.tests
    worlds = [world for world in oracle.worlds if all(test(world) for test in tests)]

    def held(category, house):
        values = oracle.categories[category]
        return tuple(v for v in values if any(w[category, v] == house(w) for w in worlds))

    assert result.candidates == [
        {category: held(category, lambda _, i=i: i) for category in oracle.categories}
        for i in range(1, oracle.size + 1)
    ]
    assert result.possible_answers == [
        held(last, lambda world: world[first, subject]),
        tuple(sorted({str(world[first, subject]) for world in worlds})),
        held(last, lambda _: 1),
    ]
    assert [clue.number - 1 for clue in puzzle.redundant()] == [
        i
        for i in range(len(tests))
        if len(oracle.solutions(tests[:i] + tests[i + 1 :])) == len(worlds)
    ]
    clashing = [tests[clue.number - 1] for clue in result.conflict]
    assert bool(clashing) == (not worlds)
    assert bool(oracle.solutions(clashing)) == bool(worlds)
    assert all(oracle.solutions(clashing[:i] + clashing[i + 1 :]) for i in range(len(clashing)))


@pytest.mark.parametrize("seed", range(600, 700))
def test_a_printed_clue_reads_back(seed):
    _, puzzle = case(seed)
    for clue in puzzle.clues:
        assert puzzle.notation.parse(puzzle.notation.show(clue.formula)) == clue.formula
