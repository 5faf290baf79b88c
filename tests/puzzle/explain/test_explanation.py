import re

import pytest

from relational import Puzzle, PuzzleError, TimeLimitError
from relational.puzzle import Clue
from relational.puzzle.explain import Fact, Rule
from relational.reading import load
from tests.puzzle.random_puzzles import nearo

STREET = {"color": ["red", "green", "blue"], "pet": ["cat", "dog", "fish"]}
LONG = {"color": ["red", "green", "blue", "pink"], "pet": ["cat", "dog", "fish", "owl"]}


@pytest.fixture(scope="module")
def riddle():
    return load("einstein")


def texts(explanation, rule=None):
    return [step.text for step in explanation.steps if rule in (None, step.rule)]


def test_the_riddle_is_short_and_easy(riddle):
    explanation = riddle.explain()
    assert len(explanation.steps) <= 30
    assert explanation.difficulty == "easy"
    assert texts(explanation)[:3] == [
        'Clue 8 ("The milk drinker has the middle house") puts milk in house 3.',
        'Clue 9 ("The first house is the Norwegian\'s") puts the Norwegian in house 1.',
        "Since house 1 has the Norwegian, clue 14 "
        '("The blue house is next to the Norwegian\'s") puts blue in house 2.',
    ]
    assert explanation.steps[-1].concludes == (Fact("pet", "fish", 4, True),)
    assert "Who keeps the fish? German" in str(explanation)


def test_why_leaves_out_what_has_no_bearing(riddle):
    assert [step.clues for step in riddle.explain(why="Blue").steps] == [(9,), (14,)]
    with pytest.raises(PuzzleError, match='Did you mean "fish"'):
        riddle.explain(why="fsh")


def test_why_says_so_if_the_value_is_open():
    explanation = Puzzle(STREET, ["red < green", "cat = 1"]).explain(why="red")
    assert [step.clues for step in explanation.steps] == [(1,)]
    assert str(explanation).endswith("The clues run out here: red can be in house 1 or 2.")


def test_a_hint_goes_on_from_what_is_known(riddle):
    assert riddle.hint().steps == riddle.explain().steps[:1]
    (step,) = riddle.hint(["milk = 3 and Norwegian = 1"]).steps
    assert step.concludes == (Fact("color", "blue", 2, True),)
    assert riddle.hint("milk = 3").steps == riddle.hint(["milk = 3"]).steps


def test_a_hint_names_mistakes_and_does_not_build_on_them(riddle):
    hint = riddle.hint(["milk = 3", "Norwegian = 2", "fish != 4", "Brit = dogs", "Brit = red"])
    assert hint.mistakes == ("Norwegian = 2", "fish != 4", "Brit = dogs")
    assert hint.steps[0].concludes == (Fact("nationality", "Norwegian", 1, True),)
    assert str(hint).startswith('There is a mistake: "Norwegian = 2"')


def test_with_several_solutions_a_guess_is_no_mistake_unless_it_fits_none():
    hint = Puzzle(STREET, ["red = cat"]).hint(["red = 1", "cat = 2"])
    assert hint.mistakes == ("cat = 2",)
    assert hint.steps[0].concludes == (Fact("pet", "cat", 1, True),)


def test_a_hint_says_when_there_is_nothing_to_add():
    puzzle = Puzzle({"color": ["red", "green"]}, ["red = 1"])
    assert str(puzzle.hint(["red = 1", "green = 2"])) == "The puzzle is solved."
    assert str(puzzle.without(1).hint()) == "The clues settle nothing more."


@pytest.mark.parametrize("fact", ["mlk = 3", "milk", "", 3])
def test_a_fact_that_cannot_be_read_is_named(riddle, fact):
    with pytest.raises(PuzzleError, match="the known fact"):
        riddle.hint([fact])


def test_pairs():
    naked = Puzzle(LONG, ["red < 3", "green < 3"]).explain()
    assert naked.difficulty == "medium"
    assert texts(naked, Rule.PAIR) == [
        "Since red and green can only be in houses 1 and 2, they fill both, "
        "which rules out houses 1 and 2 for blue and pink."
    ]
    claim = Puzzle(LONG, ["red = green - 1", "red > 1"]).explain()
    assert texts(claim, Rule.PAIR) == [
        "Since red cannot be in house 1, clue 1 needs house 3 for red or "
        "green, which rules out house 3 for blue and pink."
    ]


def test_two_clues():
    explanation = Puzzle(LONG, ["red = cat", "green = cat"]).explain()
    assert texts(explanation) == [
        'Clue 1 ("red = cat") and clue 2 ("green = cat") cannot both hold.'
    ]
    assert explanation.difficulty == "hard"


def test_no_solution():
    explanation = Puzzle(STREET, ["cat = 2", "red = 1", "green < red"]).explain()
    assert texts(explanation) == [
        'Clue 2 ("red = 1") puts red in house 1.',
        'Since house 1 has red, clue 3 ("green < red") cannot hold.',
    ]
    assert "There is no solution" in str(explanation)
    assert texts(Puzzle(STREET, ["1 = 2"]).explain()) == ['Clue 1 ("1 = 2") cannot hold.']


def test_a_broken_clue_ends_the_reasoning_at_once():
    explanation = Puzzle(STREET, ["red = 2", "green = blue - 1"]).explain()
    assert texts(explanation)[1:] == [
        "Since green and blue cannot be in house 2 (taken by red), "
        'clue 2 ("green = blue - 1") cannot hold.'
    ]


def test_several_solutions():
    explanation = Puzzle(STREET, ["red = 1", "red = cat", "green < blue"]).explain()
    assert explanation.open == {"pet": {"dog": (2, 3), "fish": (2, 3)}}
    assert "The clues run out here." in str(explanation)
    assert "? dog / fish" in str(explanation)


def test_a_users_relation():
    explanation = Puzzle(STREET, ["red = 3", "nearo(red, cat)"], relations=[nearo]).explain()
    assert texts(explanation)[1] == (
        'Since house 3 has red, clue 2 ("nearo(red, cat)") puts cat in house 2.'
    )


def test_rows_go_by_their_values_where_there_is_no_street():
    categories = {"name": ["Ann", "Bo"], "price": ["$15", "$10"]}
    puzzle = Puzzle(categories, ["price(Ann) > price(Bo)"], order_by="price")
    assert texts(puzzle.explain()) == [
        "There is no street, so make a row for each value of price: $10 and $15.",
        'Clue 1 ("price(Ann) > price(Bo)") pairs Bo with $10 and Ann with $15.',
    ]
    assert puzzle.hint(["Bo = $10"]).steps[0].concludes == (Fact("name", "Ann", 2, True),)


def test_a_name_that_could_mislead_comes_with_its_category():
    categories = {"hair": ["red", "grey"], "car": ["red", "blue"], "age": ["1", "2"]}
    explanation = Puzzle(categories, ['hair.red = 1 and age."1" = 2']).explain()
    assert "puts hair red in house 1 and age 1 in house 2" in texts(explanation)[0]


def test_users_text_stays_text():
    explanation = Puzzle({"x": ["<b>", "\x1b[2J"]}, ['"<b>" = 1']).explain()
    assert "\x1b" not in str(explanation) + repr(explanation.steps)
    assert "<b>" not in explanation._repr_html_()


def test_a_time_limit_is_kept(riddle):
    with pytest.raises(TimeLimitError):
        riddle.explain(timeout=0)
    with pytest.raises(TimeLimitError):
        riddle.hint(timeout=0)


def test_notes_on_the_reading_come_with_a_why_and_with_a_mistake():
    puzzle = Puzzle({"x": ["a", "b"]}, ["a = 1"], notes=["A guess."])
    assert "Note: A guess." in repr(puzzle.explain("b"))
    assert "Note: A guess." in repr(puzzle.hint(["a = 2"]))
    assert "Note" not in repr(puzzle.hint())


@pytest.mark.parametrize(
    ("clue", "words"),
    [
        ("Ann lives on the first floor.", "puts Ann on floor 1"),
        ("Ann is in the first of the seats.", "puts Ann in seat 1"),
        ("Ann, who plays table tennis, is first.", "puts Ann in house 1"),
    ],
)
def test_a_place_goes_by_the_clues_own_word(clue, words):
    categories = {"name": ["Ann", "Ben"], "sport": ["table tennis", "golf"]}
    explanation = Puzzle(categories, [Clue(clue, "Ann = 1")]).explain(why="Ben")
    assert words in explanation.steps[0].text
    assert f"leaves {words.split()[-2]} 2 for Ben" in explanation.steps[1].text


def test_pairings_that_are_only_too_many_for_the_houses_are_no_chain():
    categories = {"a": ["a1", "a2"], "b": ["b1", "b2"], "c": ["c1", "c2"]}
    text = str(Puzzle(categories, ["a2 = c1", "b2 = c2"]).explain(why="a1 = b1"))
    assert "is false. It follows from clues 1 and 2." in text
    assert "in one house" not in text


def test_a_clue_is_quoted_once_in_each_telling(riddle):
    for explanation in (riddle.explain(), riddle.explain(why="fish")):
        quoted = re.findall(r'lue (\d+) \("', str(explanation))
        used = {number for step in explanation.steps for number in step.clues}
        assert sorted(map(int, quoted)) == sorted(used)


def test_what_a_step_says_of_a_person_is_true_of_the_solution(riddle):
    people = {house["nationality"]: house for house in riddle.solve().solutions[0]}
    upshots = re.findall(r"So the (\w+) (.*)\.", str(riddle.explain()))
    assert ("German", "keeps the fish") in upshots
    for person, deeds in upshots:
        named = {v for values in riddle.categories.values() for v in values if v in deeds}
        assert set(people[person].values()) >= named != set()
