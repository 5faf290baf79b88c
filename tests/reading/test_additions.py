"""English for `with_clues` and `with_questions`."""

import pytest

from relational import PuzzleError, parse
from relational.reading import load

RIDDLE = load("einstein")


@pytest.mark.parametrize("clue", RIDDLE.clues, ids=lambda clue: str(clue.number))
def test_each_clue_of_the_riddle_can_be_put_back(clue):
    again = RIDDLE.without(clue.number).with_clues(clue.text)
    assert again.solve().solutions == RIDDLE.solve().solutions
    assert again.clues[-1].text == clue.text


def test_a_clue_that_clashes_is_not_bent_to_fit():
    result = RIDDLE.with_clues("Dane != 5", "The Brit keeps the fish.").solve()
    assert (result.status, result.conflict[-1].number) == ("none", 17)


def test_a_table_is_compared_by_its_own_categories():
    puzzle = parse("name: Ann, Ben\ntime: 9:00am, 10:00am\nage: 30, 20\nAnn arrived before Ben.")
    asked = puzzle.with_clues("Ann is 10 years younger than Ben.").with_questions("Who is 30")
    assert asked.solve().answers == ["Ben"]


def test_questions_replace_the_puzzle_s_own():
    asked = RIDDLE.with_questions("Who drinks water?", "Who lives next to the Norwegian?")
    assert asked.solve().answers == ["Norwegian", "Dane"]


@pytest.mark.parametrize(
    ("add", "text", "message"),
    [
        (RIDDLE.with_clues, "The Finn keeps the fish.", "Finn"),
        (RIDDLE.with_clues, "Who drinks water?", "with_questions"),
        (RIDDLE.with_clues, "Brit = gren", 'Did you mean "green"'),
        (RIDDLE.with_clues, "", "clue"),
        (RIDDLE.with_questions, "Why?", "Why"),
    ],
)
def test_what_cannot_be_read_is_an_error(add, text, message):
    with pytest.raises(PuzzleError, match=message):
        add(text)
