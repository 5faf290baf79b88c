import re
from copy import copy
from itertools import islice
from random import Random

import pytest

from relational import Puzzle
from relational.puzzle.explain import Rule, premises
from relational.puzzle.explain.ladder import Ladder
from tests.puzzle.explain.checker import SatPuzzle, brute_force, check, unused
from tests.puzzle.random_puzzles import RandomPuzzle, nearo


def check_against_brute_force(seed):
    sample = RandomPuzzle(seed)
    puzzle = Puzzle(sample.categories, sample.clues, relations=[nearo], order_by=sample.order_by)
    explanation = puzzle.explain()
    steps, pins = explanation.steps, ()
    if sample.order_by:
        assert steps[0].rule is Rule.ORDER
        steps, pins = steps[1:], steps[0].concludes
        assert "house" not in "".join(step.text for step in steps)
    # The steps may not lean on the order of the rows without saying so.
    unordered = copy(sample)
    unordered.order_by = None
    known = check(steps, brute_force(list(unordered._worlds()), sample.tests), pins)
    solutions = [world for world in sample.worlds if all(test(world) for test in sample.tests)]
    assert explanation.status == ["none", "unique", "multiple"][min(len(solutions), 2)]
    if not solutions:
        assert not steps[-1].concludes
        assert not unused(steps, [])
        return
    placed = {fact for fact in known if fact.holds}
    for category, value in solutions[0]:
        houses = {world[category, value] for world in solutions}
        if len(houses) == 1:
            assert (category, value, *houses, True) in placed
            continue
        taken = {fact.house for fact in placed if fact.category == category}
        struck = {fact.house for fact in known if fact[:2] == (category, value)}
        assert houses == set(range(1, sample.size + 1)) - taken - struck
        assert houses == set(explanation.open[category][value])
    if len(solutions) == 1:
        assert not unused(steps, placed)


def test_every_form_of_clue_is_explained_soundly_and_as_far_as_it_goes():
    for seed in range(150):
        check_against_brute_force(seed)


def test_so_are_clues_with_too_many_cases_to_list(monkeypatch):
    monkeypatch.setattr(premises, "_MOST_CASES", 0)
    for seed in range(150, 250):
        check_against_brute_force(seed)


@pytest.mark.parametrize("seed", range(300, 400))
def test_a_statement_is_judged_as_brute_force_judges_it(seed):
    sample = RandomPuzzle(seed)
    puzzle = Puzzle(sample.categories, sample.clues, relations=[nearo], order_by=sample.order_by)
    text, holds = sample.formula(seed % 2)
    explanation = puzzle.explain(why=text)
    truths = {holds(w) for w in sample.worlds if all(test(w) for test in sample.tests)}
    verdict = {(): "no solution", (True,): "is true.", (False,): "is false."}
    assert verdict.get(tuple(truths), "do not settle") in str(explanation)
    assert explanation.mistakes == ((text,) if truths == {False} else ())
    steps = [step for step in explanation.steps if step.rule is not Rule.ORDER]
    pins = [
        fact for step in explanation.steps if step.rule is Rule.ORDER for fact in step.concludes
    ]
    known = check(steps, brute_force(sample.worlds, sample.tests), pins)
    if truths and steps:
        fitting = (
            w for w in sample.worlds if all((w[c, v] == h) == truth for c, v, h, truth in known)
        )
        assert set(map(holds, fitting)) == truths


@pytest.fixture(scope="module")
def samples():
    sizes = [(3, 3)] * 10 + [(4, 4)] * 20 + [(5, 5)] * 8 + [(6, 5)] * 2
    samples = [SatPuzzle(seed, *size) for seed, size in enumerate(sizes)]
    puzzles = [Puzzle(sample.categories, sample.clues) for sample in samples]
    return [(s, puzzle, puzzle.explain()) for s, puzzle in zip(samples, puzzles, strict=True)]


def test_hard_puzzles_are_explained_in_full_with_nothing_spare(samples):
    for sample, _, explanation in samples:
        known = check(explanation.steps, sample.is_possible)
        solution = {(*value, house, True) for value, house in sample.solution.items()}
        assert solution <= known
        assert not unused(explanation.steps, solution)
    rules = {step.rule for *_, explanation in samples for step in explanation.steps}
    assert rules == set(Rule) - {Rule.ORDER, Rule.COUNTING}


def test_each_step_names_its_clues_and_each_clue_is_quoted(samples):
    for sample, _, explanation in samples:
        whole = str(explanation)
        for step in explanation.steps:
            for number in step.clues:
                assert re.search(rf"lue {number}\b", str(step))
                assert f'"{sample.clues[number - 1]}"' in whole


def test_the_grade_needs_no_explanation_and_ignores_the_order_of_the_clues(samples):
    for sample, _, explanation in samples:
        shuffled = Puzzle(sample.categories, Random(0).sample(sample.clues, len(sample.clues)))
        assert Ladder.of(shuffled.solver()).grade() == explanation.difficulty


def test_a_false_clue_leads_to_a_contradiction(samples):
    for sample, puzzle, _ in samples[10:34]:
        (category, value), house = next(iter(sample.solution.items()))
        steps = puzzle.with_clues(f"{value} != {house}").explain().steps
        last = len(sample.clues) + 1

        def is_possible(clues, facts, sample=sample, last=last, cell=(category, value, house)):
            extra = [(*cell, False)] if last in clues else []
            return sample.is_possible(set(clues) - {last}, [*facts, *extra])

        check(steps, is_possible)
        assert not steps[-1].concludes
        assert not unused(steps, [])


def test_a_hall_violator_is_refuted_by_counting_or_else_by_nested_suppositions(monkeypatch):
    puzzle = Puzzle({"x": list("abcdefgh")}, [f"{value} < 5" for value in "abcde"])

    def is_possible(clues, facts, placed=()):
        if len(placed) == 8:
            return True
        value = "abcdefgh"[len(placed)]
        return any(
            is_possible(clues, facts, (*placed, house))
            for house in range(1, 5 if len(placed) + 1 in clues else 9)
            if house not in placed
            and all((house == h) == holds for _, v, h, holds in facts if v == value)
        )

    steps = puzzle.explain().steps
    check(steps, is_possible)
    assert steps[-1].text == (
        "Since a, b, c, d and e can only be in house 1, 2, 3 or 4, "
        "there are too few houses for these 5 values."
    )
    monkeypatch.setattr(Ladder, "counting", lambda *_: None)
    steps = puzzle.explain().steps
    check(steps, is_possible)
    assert not steps[-1].concludes
    assert any(inner.supposes for step in steps for inner in step.steps)


def test_why_gives_the_steps_behind_one_value_and_no_others(samples):
    for sample, puzzle, explanation in samples[25:33]:
        for value, house in islice(sample.solution.items(), 0, None, 7):
            steps = puzzle.explain(why=value[1]).steps
            assert set(steps) <= set(explanation.steps)
            check(steps, sample.is_possible)
            assert (*value, house, True) in steps[-1].concludes
            used = {fact for step in steps for fact in step.because}
            assert all(used.intersection(step.concludes) for step in steps[:-1])


def test_following_hints_solves_the_puzzle(samples):
    for sample, puzzle, _ in samples[5:16]:
        known = []
        while steps := puzzle.hint(f"{v} {'=' if ok else '!='} {h}" for _, v, h, ok in known).steps:
            assert len(steps) == 1
            known = sorted(check(steps, sample.is_possible, known))
        assert {(c, v): house for c, v, house, holds in known if holds} == sample.solution


def test_a_large_hall_violator_needs_no_supposition():
    values = [f"v{i}" for i in range(30)]
    steps = Puzzle({"x": values}, [f"{v} < 20" for v in values[:20]]).explain(timeout=60).steps
    assert [step.rule for step in steps] == [Rule.CLUE_ALONE] * 20 + [Rule.COUNTING]
    assert {(fact.value, fact.house, fact.holds) for fact in steps[-1].because} == {
        (value, house, False) for value in values[:20] for house in range(20, 31)
    }
