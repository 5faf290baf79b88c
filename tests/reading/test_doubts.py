"""Wordings that are settled by solving, and those that solving must not settle."""

import pytest

from relational.puzzle.errors import PuzzleError
from relational.puzzle.solve.solver import Model, time_limit
from relational.reading import parse

PAIR = "Two houses stand in a row.\nname: Ann, Ben\npet: cat, dog\nAnn = 1\n"
TRIO = "Three houses stand in a row.\nname: Ann, Ben, Cy\npet: cat, dog, fish\nAnn = 1\nBen = 2\n"
LEFT_OF = TRIO + "cat = 1\nThe cat is left of the dog."


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann scoffs at the cat.",
        "Ann lost the cat.",
        "Ann is sick of cats.",
        "Ann has a horror of cats.",
        "Ann lives in house 1 and mistrusts cats.",
        "Ann, who mistrusts cats, lives in house 1.",
    ],
)
def test_an_unknown_verb_never_decides_the_solution(sentence):
    with pytest.raises(PuzzleError, match=r"line 5: the word .* is not known"):
        parse(PAIR + sentence)


def test_an_unknown_verb_is_refused_if_only_its_denial_gives_one_solution():
    with pytest.raises(PuzzleError, match='"mistrusts" is not known'):
        parse(TRIO + "Ben = dog\ncat = 1\nAnn mistrusts the dog.")


def test_an_unknown_verb_is_trusted_if_its_denial_gives_no_single_solution():
    puzzle = parse(TRIO + "Ann pampers the cat.\ndog < fish")
    assert [house["pet"] for house in puzzle.solve().solutions[0]] == ["cat", "dog", "fish"]
    assert puzzle.notes == ('The unknown word "pampers" is read as "goes with".',)


@pytest.mark.parametrize(
    "voucher",
    [
        "Each of them pampers a different pet.",
        "Ben does not pamper the cat.",
        "The man who pampers the dog is Ben.",
    ],
)
def test_the_puzzle_itself_may_vouch_for_a_verb(voucher):
    puzzle = parse(f"{PAIR}{voucher}\nAnn pampers the cat.")
    assert puzzle.clues[-1].notation == "Ann = cat"
    assert not puzzle.notes


def test_months_that_may_run_into_the_next_year():
    lists = "name: Ann, Ben, Cy\nmonth: October, January, February\n"
    clues = "Ann left before Ben.\nBen left before Cy.\n"
    with pytest.raises(PuzzleError, match='the order of "month"'):
        parse(lists + clues)
    assert "list's" in parse(lists + clues + "Ann left in October.").notes[0]
    assert "calendar's" in parse(lists + clues + "Cy left in October.").notes[0]


def test_settling_is_held_to_the_time_limit():
    with pytest.raises(TimeoutError), time_limit(1e-9):
        parse(LEFT_OF)


def test_a_reading_that_runs_out_of_time_settles_nothing(monkeypatch):
    solutions = Model.solutions

    def slow_if_anywhere(model):
        if model.formulas[-1].operator == "<":
            raise TimeoutError
        return solutions(model)

    monkeypatch.setattr(Model, "solutions", slow_if_anywhere)
    with pytest.raises(TimeoutError):
        parse(LEFT_OF)
