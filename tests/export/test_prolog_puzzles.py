import os
import re
import subprocess
from pathlib import Path

import pytest

from relational import logic
from relational.export import to_clpfd, to_prolog
from relational.logic import fail, relation, succeed
from relational.puzzle import Clue, Puzzle
from relational.reading import load
from relational.riddle import House
from tests.export.samples import AWKWARD, chained, oracle, random_puzzle, solution_set
from tests.export.swipl import answers, read_back

SEEDS = range(int(os.environ.get("RANDOM_PROGRAMS", 60)))
both = pytest.mark.parametrize("write", [to_prolog, to_clpfd])


@both
def test_random_puzzles_have_the_solutions_of_brute_force(write, swipl, tmp_path):
    programs = [write(random_puzzle(seed)) for seed in SEEDS]
    for seed, found in zip(SEEDS, answers(swipl, tmp_path, "solution", programs), strict=True):
        assert sorted(found) == oracle(seed), programs[seed]


@both
def test_we_read_back_the_same_solutions(write):
    for seed in SEEDS[::6]:
        program = write(random_puzzle(seed))
        assert sorted(read_back("solution", program)) == oracle(seed), program


def test_tables_hold_where_tuples_in_alone_goes_wrong(swipl, tmp_path):
    grid = {"size": ["s", "m", "l"], "price": ["a", "b", "c"], "color": ["red", "blue", "tan"]}
    clash = Puzzle(grid, ["s = red - 1", "ato(m, a)", "not m = 1", "beforeo(m, red)"])
    programs = [to_clpfd(clash), to_clpfd(random_puzzle(529))]
    assert [*map(sorted, answers(swipl, tmp_path, "solution", programs))] == [[], oracle(529)]


@both
def test_names_and_wording_stay_data(write, swipl, tmp_path):
    puzzles = [
        chained({AWKWARD[i]: AWKWARD[i : i + 3], "houses": ["Houses", "positions", "fail"]})
        for i in range(len(AWKWARD) - 2)
    ]
    wording = Clue("Fine.\n:- halt(9).\r*/ '", "cat = 1")
    puzzles.append(Puzzle({"pet": ["cat", "dog"]}, [wording], title="A\n:- halt(9)."))
    found = answers(swipl, tmp_path, "solution", [write(puzzle) for puzzle in puzzles])
    assert [list(each) for each in found] == [solution_set(each.solutions()) for each in puzzles]


@both
def test_main_prints_the_riddle_with_no_warning(write, swipl, tmp_path):
    (tmp_path / "riddle.pl").write_text(write(load("einstein")))
    command = [swipl, "-g", "main", "-t", "halt", "riddle.pl"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    assert done.stdout.splitlines()[3] == "house('German',green,coffee,'Prince',fish)"


@pytest.mark.parametrize(
    ("write", "goal"),
    [(to_prolog, "member(house('Brit', red, _, _, _), Houses),"), (to_clpfd, "Brit #= Red,")],
)
def test_each_clue_stands_above_its_goal(write, goal):
    assert f"    % 1. The Brit's house is red.\n    {goal}\n" in write(load("einstein"))


@relation
def foreign(a, b, street):
    return lambda state: iter([state] if 2 * a == b else [])


@relation
def in_python(a, b, street):
    return succeed if (a, b) in [(1, 2), (2, 4)] else fail


@both
@pytest.mark.parametrize("doubleo", [foreign, in_python])
def test_a_relation_with_no_clauses_is_written_as_its_table(write, doubleo, swipl, tmp_path):
    puzzle = Puzzle({"n": list("abcd")}, ["doubleo(a, b)", "c < d"], relations={"doubleo": doubleo})
    (found,) = answers(swipl, tmp_path, "solution", [write(puzzle)])
    assert sorted(found) == solution_set(puzzle.solutions())
    assert len(found) == 2


def test_both_columns_of_the_riddle_in_the_docs_solve_it(swipl, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "prolog.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.*)` \| `(.*)` \|$", page.split("## Phrase book")[0], re.M)
    prolog, python = map("\n".join, zip(*rows, strict=True))
    names = {**vars(logic), "House": House}
    exec(python, names)
    street = logic.var()
    expected = solution_set(load("einstein").solutions())
    assert [tuple(row) for row in logic.run(0, street, names["riddle"](street))] == expected
    assert answers(swipl, tmp_path, "riddle", [prolog]) == [tuple(expected)]


@both
def test_main_prints_escape_codes_and_commas_as_data(write, swipl, tmp_path):
    puzzle = Puzzle({"x": ["\x1b[2J"], "y": ["$7,500"]})
    (tmp_path / "odd.pl").write_text(write(puzzle))
    command = [swipl, "-g", "main", "-t", "halt", "odd.pl"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert "\x1b" not in done.stdout
    assert "[2J','$7,500')" in done.stdout


@pytest.mark.parametrize(
    "clue", ["|a - b| = 1", "|a - b| = 2", "a < b", "a % 2 = 0", "a = 1 or a = 3"]
)
def test_the_textbook_program_of_ordinary_clues_delays_nothing(clue):
    program = to_prolog(Puzzle({"name": ["a", "b", "c"]}, [clue]))
    assert not re.search("freeze|when|item_at", program)
