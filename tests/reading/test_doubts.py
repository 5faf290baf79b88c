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


LARGE = """Use the clues to find each one's day and pet.
name: Ida, Jon, Kit, Lee
day: Monday, Tuesday, Wednesday, Thursday
pet: cat, dog, fish, newt
Kit came on Wednesday and has the fish.
Lee came on Thursday and has the newt.
"""


@pytest.mark.parametrize(
    ("clues", "word"),
    [
        ("Ida was absent on Monday. / Jon has the dog.", "absent"),
        ("Ida sold the cat. / Jon came on Monday.", "sold"),
        ("Ida is ill on Monday. / Jon is ill on Tuesday. / Jon has the dog.", "ill"),
        ("The one who was absent on Monday is Ida. / Jon has the dog.", "absent"),
        ("Of Ida and Jon, one was ill on Monday and the other has the dog. / Ida = cat", "ill"),
        ("Ida's absence was on Monday. / Jon has the dog.", "absence"),
        ("The absentee on Monday was Ida. / Jon has the dog.", "absentee"),
        ("Ida has a cat allergy. / Jon came on Monday.", "allergy"),
        ("The cat hater is Ida. / Jon came on Monday.", "hater"),
        ("Ida had a cat, but sold it. / Jon came on Monday.", "sold"),
    ],
)
def test_a_large_grid_is_not_taken_to_have_one_solution(clues, word):
    with pytest.raises(PuzzleError, match=word):
        parse(LARGE + clues.replace(" / ", "\n"))


def test_a_word_is_refused_if_its_denial_gives_several_solutions():
    clues = "Ida was absent on Monday.\nJon = Tuesday or Jon = Monday\nIda != Monday or Ida = cat"
    with pytest.raises(PuzzleError, match="absent"):
        parse(LARGE + clues)


def test_a_story_that_sets_a_task_settles_no_word():
    with pytest.raises(PuzzleError, match='"cossets"'):
        parse(f"Use the clues to find each one's pet.\n{TRIO}Ann cossets the cat.\ndog < fish")


@pytest.mark.parametrize(
    "clues",
    [
        # To deny it both times gives no solution.
        "Ida cossets the cat. / Jon cossets the cat or the dog. / Ida = Monday",
        "The one who cossets the cat is Ida. / The one who cossets the dog came on Tuesday.",
    ],
)
def test_a_large_grid_may_show_what_a_word_means(clues):
    (rows,) = parse(LARGE + clues.replace(" / ", "\n")).solve().solutions
    assert rows[0] == {"name": "Ida", "day": "Monday", "pet": "cat"}


SHARED = """name: Ann, Ben, Cy
pet: cat, dog, fish
animal: cat, dog, horse
hat: red, green, blue
Ann = red
Ben = green
"""


def test_the_wording_of_other_values_breaks_no_tie():
    clues = "Ann owns a fish.\nAnn is the horse lover.\nBen owns a cat.\nBen is the dog lover."
    with pytest.raises(PuzzleError, match="more than one way"):
        parse(SHARED + clues)


def test_one_title_is_one_person():
    clues = "Ann = fish\nBen = pet.dog\nCy = horse\nThe cat lover is not Cy.\n"
    (rows,) = parse(f"{SHARED}{clues}The cat lover is not Ben.").solve().solutions
    assert [row["animal"] for row in rows if row["name"] == "Ann"] == ["cat"]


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
