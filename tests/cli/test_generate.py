import json
import os
import subprocess
import sys

import pytest

from relational import generate, parse
from relational.cli.main import main


@pytest.fixture
def relational(capsys):
    def relational(*arguments):
        status = main([*map(str, arguments)])
        return status, *capsys.readouterr()

    return relational


def test_records_have_the_promised_fields_and_solve(relational, tmp_path):
    status, out, _ = relational("generate", "--houses", 4, "--count", 3, "--seed", 1, "--json")
    records = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert [record["id"] for record in records] == ["4x5-1-0", "4x5-1-1", "4x5-1-2"]
    assert list(records[0]) == ["id", "text", "categories", "clues", "solution", "difficulty"]
    (tmp_path / "set.jsonl").write_text(out)
    solved = relational("solve", tmp_path / "set.jsonl", "--json")[1].splitlines()
    assert [json.loads(line)["solutions"] for line in solved] == [[r["solution"]] for r in records]


def test_the_text_is_a_puzzle_file(relational, tmp_path):
    (tmp_path / "puzzle.txt").write_text(relational("generate", "--seed", 1)[1])
    assert relational("solve", tmp_path / "puzzle.txt")[0] == 0


def test_the_output_is_the_same_in_any_process(relational):
    options = ["generate", "--count", "6", "--seed", "5", "--difficulty", "easy", "--json"]
    options += ["--houses", "4", "--categories", "3"]
    expected = relational(*options)[1]
    for hash_seed, jobs in ("11", "22"):
        command = [sys.executable, "-m", "relational.cli.main", *options, "--jobs", jobs]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        assert subprocess.check_output(command, env=environment, text=True) == expected
    shard = relational(*options, "--start", 4, "--count", 2)[1]
    assert shard.splitlines() == expected.splitlines()[4:]


def test_your_own_categories(relational, tmp_path):
    (tmp_path / "crew.txt").write_text("pirate: Anne, Jack, Mary\nloot: gold, rum, silk\n")
    record = json.loads(relational("generate", "--theme", tmp_path / "crew.txt", "--json")[1])
    assert record["categories"]["loot"] == ["gold", "rum", "silk"]


def test_a_text_that_would_be_misread_is_in_the_notation(relational, tmp_path):
    (tmp_path / "own.txt").write_text("house: 3, 1, 2\npet: cat, dog, fish\n")
    options = "--theme", tmp_path / "own.txt", "--json", "--seed", 1, "--count", 3
    printed = [*map(json.loads, relational("generate", *options)[1].splitlines())]
    made = generate(theme=printed[0]["categories"], seed=1, count=3)
    for record in [*printed, *(puzzle._asdict() for puzzle in made)]:
        assert parse(record["text"]).solve().solutions == [record["solution"]]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--theme", "cinma"], 2, 'Did you mean "cinema"?'),
        (["--theme", "missing.txt"], 2, "missing.txt"),
        (["--kinds", "same,lft"], 2, 'Did you mean "left"?'),
        (["--kinds", "same", "--count", 50, "--jobs", 2], 2, "Allow more kinds"),
        (["--start", -1], 2, "--start"),
        (["--houses", 65], 2, "room for 64 houses"),
        (["--houses", 12, "--timeout", 0.001], 3, "puzzle 0"),
    ],
)
def test_failures(relational, options, status, message):
    result = relational("generate", *options)
    assert result[:2] == (status, "")
    assert message in result[2]


def test_a_line_of_a_theme_that_is_no_list_is_named(relational, tmp_path):
    (theme := tmp_path / "theme.txt").write_text("pirate: Anne, Jack\nloot gold, rum\n")
    assert "loot gold, rum" in relational("generate", "--theme", theme)[2]
