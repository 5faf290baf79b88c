import json

import pytest

from relational.cli.main import main

PUZZLE = {"id": 7, "categories": {"pet": ["cat", "dog"]}, "clues": ["cat = 1"]}


@pytest.fixture
def command(capsys):
    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def pets(tmp_path):
    (tmp_path / "pets.json").write_text(json.dumps(PUZZLE))
    return tmp_path / "pets.json"


@pytest.fixture
def batch(tmp_path):
    (tmp_path / "batch.jsonl").write_text(f"{{broken\n{json.dumps(PUZZLE)}\n")
    return tmp_path / "batch.jsonl"


@pytest.mark.parametrize("form", ["text", "json", "csp"])
def test_an_export_is_solved_as_the_original_is(command, tmp_path, form):
    status, written, _ = command("export", "zebra", "--to", form)
    (tmp_path / "saved").write_text(written)
    assert status == 0
    assert command("solve", tmp_path / "saved") == command("solve", "zebra")


def test_json_export_goes_on_past_a_bad_record(command, batch):
    status, written, complaint = command("export", batch, "--to", "json")
    assert status == 2 and "batch.jsonl:1: broken JSON" in complaint
    assert json.loads(written).items() >= PUZZLE.items()


def test_a_program_holds_just_one_puzzle(command, batch):
    status, written, complaint = command("export", batch, "--to", "prolog")
    assert (status, written) == (2, "") and "several puzzles" in complaint


def test_compare_reports_each_engine(command, pets, swipl):
    status, written, _ = command("compare", pets, "--json")
    report = json.loads(written)
    assert (status, report["id"], report["agree"]) == (0, 7, True)
    assert [(it["name"], it["status"]) for it in report["engines"]] == [
        (name, "unique")
        for name in ("relational", "prolog", "clpfd", "backtracking", "kanren", "permutations")
    ]


def test_a_hopeless_engine_gives_an_estimate_and_is_no_failure(command):
    status, written, _ = command("compare", "einstein", "--engines", "backtracking,permutations")
    assert status == 0
    assert "gave up" in written and "all 24,883,200,000 grids would take" in written


def test_a_timeout_is_no_agreement(command):
    arguments = "compare", "einstein", "--engines", "permutations", "--timeout", 0.3
    status, written, _ = command(*arguments)
    assert status == 3
    assert "24,883,200,000 grids" in written and "Nothing was compared" in written
    assert json.loads(command(*arguments, "--json")[1])["agree"] is False


@pytest.mark.parametrize(
    ("program", "status", "words"),
    [
        ("solution([h(cat), h(dog)]).", 0, "The 2 engines agree."),
        ("solution([h(dog), h(cat)]).", 1, 'breaks clue 1, "cat = 1"'),
        ("solution(", 2, "Syntax error"),
    ],
)
def test_the_status_judges_a_users_program(command, pets, tmp_path, swipl, program, status, words):
    (tmp_path / "mine.pl").write_text(program)
    found = command("compare", pets, "--engines", "relational", "--prolog", tmp_path / "mine.pl")
    assert found[0] == status and words in found[1]


def test_compare_goes_on_past_a_bad_record(command, batch):
    status, written, _ = command("compare", batch, "--engines", "backtracking", "--json")
    assert status == 2
    assert [json.loads(line)["agree"] for line in written.splitlines()] == [False, True]


@pytest.mark.parametrize(
    ("option", "words"),
    [("--engines=kanran", 'Did you mean "kanren"?'), ("--prolog=absent.pl", "no file 'absent.pl'")],
)
def test_wrong_usage_is_explained(command, option, words):
    status, _, complaint = command("compare", "einstein", option)
    assert status == 2 and words in complaint
