import json
import pickle
from itertools import islice
from math import factorial

import pytest

import relational
from relational.logic import (
    Relation,
    TimeLimitError,
    eq,
    fact,
    fail,
    lefto,
    num,
    relation,
    run,
    succeed,
    var,
    vars,
)
from relational.puzzle import Clue, Puzzle, PuzzleError, Question
from relational.puzzle.display import width

STREET = {"color": ["red", "green", "white"], "pet": ["cat", "dog", "fish"]}
CLUES = ["red = dog", "green = white - 1", "fish = 3", "cat != 1"]
ANSWER = [("red", "dog"), ("green", "cat"), ("white", "fish")]


def grid(houses, *letters):
    return {letter: [f"{letter}{i}" for i in range(houses)] for letter in letters}


@pytest.mark.parametrize("size", ["5x5", "6x6", "10x10"])
def test_the_benchmark_grids_have_their_published_solutions(public_puzzles, size):
    for line in (public_puzzles / f"grid-{size}.jsonl").read_text().splitlines():
        record = json.loads(line)
        result = Puzzle(record["categories"], record["clues"]).solve()
        assert (result.status, result.solutions) == ("unique", [record["solution"]])


def test_a_limit_of_one_still_tells_several_from_unique():
    result = Puzzle(STREET, ["red = 1", "fish = 3"]).solve(limit=1)
    assert (result.status, len(result.solutions)) == ("multiple", 1)
    assert result.forced == [{"color": "red"}, {}, {"pet": "fish"}]


def test_an_answer_is_judged_on_all_solutions_and_not_the_first_two():
    categories = grid(4, "a", "b", "c")
    questions = [Question("Where?", name) for names in categories.values() for name in names]
    result = Puzzle(categories, ["a0 = 1"], questions=questions).solve()
    assert result.answers == ["1"] + [""] * 11
    assert "Where? 1, in every solution" in repr(result)
    assert "Where? Not settled: 2 or 3 or 4" in repr(result)


def test_adding_and_dropping_clues_leaves_the_puzzle_as_it_was():
    puzzle = Puzzle(STREET, CLUES)
    changed = puzzle.without(2).with_clues("dog = 3")
    assert [clue.number for clue in changed.solve().conflict] == [3, 5]
    assert puzzle.solve().status == "unique"
    with pytest.raises(PuzzleError, match="no clue 2"):
        changed.without(2)


def test_a_conflict_is_quoted_in_the_users_words():
    clues = [Clue("The cat is first.", "cat = 1"), "red = 2", Clue("So is the dog.", "dog = 1")]
    assert repr(Puzzle(STREET, clues).solve()).splitlines()[1:] == [
        "  1. The cat is first.",
        "  3. So is the dog.",
    ]


def test_rows_with_no_street_are_ordered_by_their_numbers():
    categories = {"price": ["$20", "$5", "$10"], "name": ["Al", "Bo", "Cy"]}
    clues = ["price(Al) = price(Bo) + 15"]
    assert Puzzle(categories, clues).count() == 6
    result = Puzzle(categories, clues, order_by="price").solve()
    assert result.status == "unique"
    assert [house["name"] for house in result.solutions[0]] == ["Bo", "Cy", "Al"]


def test_a_number_that_is_also_a_value_gets_a_note():
    categories = {"age": [3, 1, 2], "pet": STREET["pet"]}
    (note,) = Puzzle(categories, ["cat = 2"]).notes
    assert 'write age."2"' in note
    assert not Puzzle(categories, ['cat = "2"', "age(dog) = 1"]).notes


def test_a_loose_puzzle_is_counted_without_listing_it():
    assert Puzzle(grid(12, "a", "b", "c"), ["a0 = b0"]).count() == factorial(12) ** 3 // 12


def test_values_that_no_clue_mentions_cost_no_search():
    puzzle, nodes = Puzzle(grid(64, *(f"c{i}_" for i in range(64)))), []
    assert len(set(islice(puzzle.solver().solutions(visited=nodes.append), 100))) == 100
    assert sum(nodes) == 64 + 1
    assert puzzle.count() == factorial(64) ** 64
    assert "0 of 4096 cells are forced" in repr(puzzle.solve())


@pytest.mark.parametrize("shape", [list, tuple])
def test_the_goal_takes_any_kind_of_street(shape):
    puzzle, houses, unbound = Puzzle(STREET, CLUES), shape(vars(3)), var()
    assert run(0, houses, puzzle.goal(houses)) == (shape(ANSWER),)
    assert run(0, unbound, eq(unbound, houses), puzzle.goal(unbound)) == (shape(ANSWER),)


def test_the_goal_is_made_of_the_classic_relations():
    text = repr(Puzzle(STREET, ["red = dog", "green = white - 1", "|cat - red| = 1"]).goal(var()))
    assert all(call in text for call in ("membero(('red', 'dog')", "lefto(('green'", "nexto(("))


def test_a_relation_defined_again_is_not_served_stale():
    def define(flip):
        @relation
        def byo(a, b, street):
            return lefto(b, a, street) if flip else lefto(a, b, street)

        return byo

    puzzle = Puzzle({"x": ["a", "b"]}, ["byo(a, b)"], relations=[define(False)])
    assert puzzle.solve().solutions == [[{"x": "a"}, {"x": "b"}]]
    assert puzzle.with_relations([define(True)]).solve().solutions == [[{"x": "b"}, {"x": "a"}]]


def test_a_relation_sees_facts_added_since_the_last_solve():
    sunny = Relation()
    puzzle = Puzzle({"x": ["a", "b"]}, ["sun(a)"], relations={"sun": lambda a, street: sunny(a)})
    assert puzzle.count() == 0
    fact(sunny, 2)
    assert puzzle.count() == 1


def test_a_relation_may_treat_its_houses_as_numbers_or_raise():
    rules = {"odd": lambda a, street: succeed if a % 2 else fail, "bad": lambda a, street: 1 / 0}
    assert Puzzle(grid(3, "a"), ["odd(a0)"], relations=rules).count() == 4
    with pytest.raises(PuzzleError, match="the relation bad raised ZeroDivisionError"):
        Puzzle(grid(3, "a"), ["bad(a0)"], relations=rules).solve()


def test_wide_clues_are_solved_without_wide_tables():
    @relation
    def sumo(a, b, c, d, e, street):
        return num(a) + b + c + d == e

    clues = [
        " + ".join(f"a{i}" for i in range(9)) + " = 50",
        " xor ".join(f"a{i} < b{i}" for i in range(15)),
        "Alldiff(" + ", ".join(f"{'ab'[i % 2]}{i}" for i in range(12)) + ")",
        "sumo(b0, b1, a0, a1, b2)",
    ]
    (street,) = Puzzle(grid(15, "a", "b"), clues, relations=[sumo]).solve(limit=1).solutions
    at = {value: i for i, house in enumerate(street, 1) for value in house.values()}
    assert sum(at[f"a{i}"] for i in range(9)) == 50
    assert sum(at[f"a{i}"] < at[f"b{i}"] for i in range(15)) % 2 == 1
    assert len({at[f"{'ab'[i % 2]}{i}"] for i in range(12)}) == 12
    assert at["b0"] + at["b1"] + at["a0"] + at["a1"] == at["b2"]


def test_a_time_limit_stops_a_search_and_an_endless_relation():
    @relation
    def forevero(a, street):
        return forevero(a, street)

    with pytest.raises(TimeLimitError):
        Puzzle(grid(12, "a")).solve(limit=None, timeout=0.05)
    with pytest.raises(TimeLimitError):
        Puzzle(grid(2, "a"), ["forevero(a0)"], relations=[forevero]).solve(timeout=0.05)


def test_tables_align_in_any_script():
    categories = {"姓氏": ["王", "欧阳"], "drink": ["cafe\u0301", "🍵"], "end": ["|", "!"]}
    result = Puzzle(categories, ["王 = 1", '"🍵" = 2', '"|" = 1']).solve()
    _, _, first, second = repr(result).splitlines()[:4]
    assert first == "1  王    cafe\u0301   |"
    assert second == "2  欧阳  🍵     !"
    assert width(first) == width(second)


def test_users_text_stays_text():
    puzzle = Puzzle({"<i>": ["<script>\x1b[2J\n\u202e"]}, title="<b>")
    for thing in (puzzle, puzzle.solve()):
        assert "<script>\\x1b[2J\\n\\u202e" in repr(thing)
        assert "&lt;script&gt;" in thing._repr_html_()
        assert not any(tag in thing._repr_html_() for tag in ("<i>", "<b>", "<script>"))


def test_an_added_clue_that_is_not_text_is_named():
    with pytest.raises(PuzzleError, match="clue 2 is not text"):
        Puzzle({"x": ["a", "b"]}, ["a = 1"]).with_clues(["b = 2"])


def test_what_the_puzzle_functions_return_can_be_named():
    puzzle = Puzzle(STREET, CLUES)
    assert isinstance(puzzle.solve(), relational.Result)
    assert isinstance(puzzle.hint(), relational.Explanation)
    assert isinstance(next(relational.generate(2, 2)), relational.Generated)
    assert relational.Solution == list[dict[str, str]]


def test_a_puzzle_and_its_result_can_be_pickled():
    puzzle = Puzzle(STREET, [*CLUES, "red = 1 xor red = 2 xor red = 3"])
    assert pickle.loads(pickle.dumps(puzzle)).with_clues("red < 4").solve().status == "unique"
    result = puzzle.without(1).solve()
    assert pickle.loads(pickle.dumps(result)).candidates == result.candidates
