"""What a refusal gives: a short report, what the other clues decide, and a faithful draft."""

import json
import pickle

import pytest

from relational.cli.main import main
from relational.export.draft import draft
from relational.puzzle.errors import PuzzleError
from relational.reading import Record, load, parse

LISTS = "Three houses stand in a row.\nname: Ida, Jon, Kit\npet: cat, dog, fish\n"
CLUES = "Ida = 1\nJon is in house 2.\nIda has the cat.\nJon rarely sees the dog.\n"
QUESTIONS = "Who has the cat?\nWho has the dog?\n"


def refusal(text):
    with pytest.raises(PuzzleError) as caught:
        parse(text)
    return caught.value


def test_the_error_holds_what_the_other_clues_decide():
    partial = pickle.loads(pickle.dumps(refusal(LISTS + CLUES + QUESTIONS))).partial
    assert (partial.status, partial.answers) == ("multiple", ["Ida", ""])
    assert partial.forced == [{"name": "Ida", "pet": "cat"}, {"name": "Jon"}, {"name": "Kit"}]


def test_a_clue_in_the_notation_leaves_a_partial_result_too():
    assert refusal("pet: cat, dog\ncat = 1\ndgo = 2").partial.status == "unique"


def test_a_doubt_is_not_settled_without_all_the_clues():
    """Adjacent would give one solution, but the unread clue may be what "anywhere" needs."""
    text = "name: Ida, Jon, Kit\nIda is in house 1.\nIda is left of Jon.\nKit shirks house 3."
    assert refusal(text).partial.forced == [{"name": "Ida"}, {}, {}]


def test_a_clue_with_a_word_in_doubt_decides_nothing():
    assert refusal(LISTS + "Ida = 1\nIda sold the cat.").partial.forced[0] == {"name": "Ida"}


@pytest.mark.parametrize(
    "line", ["Two of them have the same pet.", "One of these clues is false.", "age: 5, 6"]
)
def test_there_is_no_partial_result_if_the_rules_may_be_others(line):
    assert refusal(f"{LISTS}{line}\n{CLUES}").partial is None


def test_the_command_gives_the_partial_result(tmp_path, capsys):
    path = tmp_path / "pets.txt"
    path.write_text(LISTS + CLUES + QUESTIONS)
    assert main(["solve", str(path), "--json"]) == 2
    found = json.loads(capsys.readouterr().out)
    assert (found["status"], found["solutions"]) == ("unreadable", [])
    assert (found["partial"]["status"], found["partial"]["answers"]) == ("multiple", ["Ida", ""])
    assert len(found["partial"]["solutions"]) == 2
    assert main(["solve", str(path)]) == 2
    shown = capsys.readouterr()
    assert "? dog / fish" in shown.out
    assert "4 of 6 cells" in shown.out
    assert '"rarely"' in shown.err


@pytest.mark.parametrize("lists", ["", LISTS])
def test_a_refusal_is_short(lists):
    program = "".join(
        f"def solve_{n}(houses):\n    return houses[{n}] == Cat\n" for n in range(100)
    )
    assert len(refusal(lists + program).report) <= 7


def test_a_draft_keeps_the_words_of_the_story():
    story = "Three friends, Ida, Jon and Kit, each keep a pet (a cat, a dog or a fish)."
    text = f"{story}\nIda has the cat.\nJon rarely sees the dog."
    drafted = draft(Record({"text": text}, "").account())
    assert story in drafted
    mended = drafted.replace("??? 2. Jon rarely sees the dog.", "2. Jon != dog")
    assert parse(mended).solve().status == "unique"


def test_the_page_that_the_riddle_came_on(public_puzzles):
    result = load(public_puzzles / "einstein-post.txt").solve()
    assert result.status == "unique"
    assert result.solutions[0] == [
        dict(zip(result.puzzle.categories, row.split(), strict=True))
        for row in (
            "yellow Norwegian water dunhill cats",
            "blue Dane tea blends horses",
            "red Brit milk pallmall birds",
            "green German coffee prince fishes",
            "white Swede beer bluemaster dogs",
        )
    ]
