"""Wordings that are settled by solving, and those that solving must not settle."""

import pytest

from relational.puzzle.errors import PuzzleError
from relational.puzzle.solve.solver import PuzzleSolver, time_limit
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
    with pytest.raises(PuzzleError, match=r"line 5: clue 2 has .*, which is not known"):
        parse(PAIR + sentence)


def test_an_unknown_verb_is_refused_if_only_its_denial_gives_one_solution():
    with pytest.raises(PuzzleError, match='"mistrusts", which is not known'):
        parse(TRIO + "Ben = dog\ncat = 1\nAnn mistrusts the dog.")


@pytest.mark.parametrize(
    "posing",
    [
        "Use the clues to find each one's pet.",
        "hat: red, green, blue\nAnn = red\nBen = green\ncar: Kia, Fiat, Audi\nKia = 1\nFiat = 2",
    ],
)
def test_only_a_puzzle_that_is_posed_as_one_settles_a_verb_by_having_one_solution(posing):
    clues = "Ann cossets the cat.\ndog < fish"
    with pytest.raises(PuzzleError, match='"cossets"'):
        parse(TRIO + clues)
    puzzle = parse(f"{TRIO}{clues}\n{posing}")
    assert [house["pet"] for house in puzzle.solve().solutions[0]] == ["cat", "dog", "fish"]


@pytest.mark.parametrize(
    ("clues", "word"),
    [
        ("Ben mistrusts the dog. / Ann has the cat.", "mistrusts"),
        ("The one who mistrusts the dog is Ben. / Ann has the cat.", "mistrusts"),
        ("Ben mistrusts the dog. / Ben flees the cat.", "mistrusts"),
        ("Ann envies the cat owner. / dog < fish", "envies"),
    ],
)
def test_a_posed_puzzle_is_refused_if_another_reading_solves_it_too(clues, word):
    with pytest.raises(PuzzleError, match=word):
        parse(f"Use the clues to find each one's pet.\n{TRIO}" + clues.replace(" / ", "\n"))


def test_an_unknown_verb_does_no_harm_where_the_other_clues_say_as_much():
    assert parse(PAIR + "cat = 1\nAnn cossets the cat.").solve().status == "unique"


def test_a_verb_of_the_story_is_known():
    puzzle = parse(f"{PAIR}Each of them cossets a different pet.\nAnn cossets the cat.")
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
    solutions = PuzzleSolver.solutions

    def slow_if_anywhere(model):
        if model.formulas[-1].operator == "<":
            raise TimeoutError
        return solutions(model)

    monkeypatch.setattr(PuzzleSolver, "solutions", slow_if_anywhere)
    with pytest.raises(TimeoutError):
        parse(LEFT_OF)
