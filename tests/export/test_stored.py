import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relational.export import to_json, to_text
from relational.puzzle import Clue, Puzzle
from relational.reading import Record, load, parse
from tests.export.samples import awkward_puzzles, random_puzzle, solution_set
from tests.puzzle.random_puzzles import nearo


def from_text(puzzle):
    return parse(to_text(puzzle), relations=[nearo])


def from_json(puzzle):
    return Record(json.loads(to_json(puzzle)), "record").puzzle([nearo])


both = pytest.mark.parametrize("again", [from_text, from_json])


@both
def test_random_puzzles_keep_their_solutions(again):
    for seed in range(40):
        puzzle = random_puzzle(seed)
        assert solution_set(again(puzzle).solutions()) == solution_set(puzzle.solutions()), seed


@both
@settings(max_examples=50)
@given(data=st.data())
def test_any_names_read_back(again, data):
    puzzle = data.draw(awkward_puzzles())
    copy = again(puzzle)
    assert copy.categories == puzzle.categories
    assert [c.formula for c in copy.clues] == [c.formula for c in puzzle.clues]


def test_a_quoted_last_value_keeps_its_spaces():
    puzzle = Puzzle({"a": ["x", "two\nlines"], "b": ["y", "two  spaces"]}, [])
    assert from_text(puzzle).categories == puzzle.categories


def test_title_numbers_and_wording_are_in_the_file():
    clues = ["cat = 1", Clue("The dog\nis last.", "dog = 3"), "cat < fish"]
    puzzle = Puzzle({"pet": ["cat", "dog", "fish"]}, clues, title="Pets").without(1)
    assert to_text(puzzle).splitlines() == [
        "# Pets",
        "",
        "pet: cat, dog, fish",
        "",
        '2. dog = 3     # "The dog is last."',
        "3. cat < fish",
    ]
    assert from_text(puzzle).title == "Pets"
    assert [clue.number for clue in from_text(puzzle).clues] == [2, 3]
    assert json.loads(to_json(puzzle))["text"] == to_text(puzzle)


@both
def test_a_puzzle_with_no_street_keeps_its_one_solution(again):
    puzzle = Puzzle({"who": ["Al", "Bo"], "fee": ["$9", "$5"]}, ["Al = $9"], order_by="fee")
    assert (again(puzzle).order_by, len(again(puzzle).clues)) == ("fee", 1)
    assert list(again(puzzle).solutions()) == [
        [{"who": "Bo", "fee": "$5"}, {"who": "Al", "fee": "$9"}]
    ]


@both
@pytest.mark.parametrize("name", ["einstein", "zebra"])
def test_questions_keep_their_answers(again, name):
    puzzle = load(name)
    assert again(puzzle).solve().answers == puzzle.solve().answers != []


@both
@pytest.mark.parametrize("name", ["einstein", "zebra"])
def test_saving_again_changes_nothing(again, name):
    puzzle = load(name).without(2)
    assert list(map(str, again(puzzle).clues)) == list(map(str, puzzle.clues))
    assert to_text(again(puzzle)) == to_text(puzzle)


def test_a_records_clues_are_notation_and_outrank_its_text():
    record = json.loads(to_json(load("einstein")))
    assert Puzzle(record["categories"], record["clues"]).solve().status == "unique"
    resorted = json.loads(json.dumps(record, sort_keys=True))
    assert Record(resorted, "record").puzzle().solve().answers == ["German"]
    record["clues"].pop(0)
    edited = Record(record, "record").puzzle()
    assert len(edited.clues) == 14
    assert "not read" in edited.notes[0]
