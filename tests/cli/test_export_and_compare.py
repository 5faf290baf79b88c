import json
import re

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
    assert [(run["name"], run["status"]) for run in report["engines"]] == [
        (name, "unique") for name in ("relational", "prolog", "clpfd", "backtracking")
    ]


def test_a_hopeless_engine_gives_an_estimate_and_is_no_failure(command):
    status, written, _ = command(
        "compare", "einstein", "--engines", "kanren,permutations", "--timeout", 300
    )
    assert status == 0
    # With its goals in the order of the clues, kanren makes 8,991 calls, and may run out of time.
    assert int(re.search(r"kanren.* ([\d,]+) nodes", written)[1].replace(",", "")) < 2000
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
        ("solution([h(mouse), h(rat)]).", 2, "could not be matched"),
        ("solution(", 2, "Syntax error"),
    ],
)
def test_the_status_judges_a_users_program(command, pets, tmp_path, swipl, program, status, words):
    (tmp_path / "mine.pl").write_text(program)
    found = command("compare", pets, "--engines", "relational", "--prolog", tmp_path / "mine.pl")
    assert found[0] == status and words in found[1]


def test_a_goal_says_where_a_program_has_its_solution(command, pets, tmp_path):
    (tmp_path / "mine.pl").write_text("pets(Who, [dogs-2, cats-1]) :- Who = me.")
    options = "--engines", "relational", "--prolog", tmp_path / "mine.pl"
    status, written, _ = command("compare", pets, *options, "--goal", "pets(Who, Pairs)")
    assert status == 0 and 'we read "dogs" as dog, "cats" as cat' in written
    (tmp_path / "mine.pl").write_text("pets([dogs-2, cats-1]).")
    status, written, _ = command("compare", pets, *options)
    assert status == 2 and "does not define solution/1. Name its own goal" in written


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--goal", "likes(ann, X)"], 0, "X = tea\nX = jam\n\nThe 2 engines agree."),
        (["--goal", "between(1, inf, X)", "--limit", 12], 0, "X = 10\n... and 2 more"),
        (["--goal", "X is cputime"], 1, "swipl did not give our answers"),
        (["--goal", "likes(X)"], 2, "Unknown procedure: likes/1"),
        (["--goal", "repeat, fail", "--timeout", 0.3], 3, "timed out"),
    ],
)
def test_the_status_judges_any_program(command, tmp_path, swipl, arguments, status, words):
    (tmp_path / "mine.pl").write_text("likes(ann, tea). likes(ann, jam).")
    found = command("compare", tmp_path / "mine.pl", *arguments)
    assert found[0] == status and words in found[1]


def test_a_program_is_reported_with_the_keys_of_a_puzzle(command, pets, tmp_path, swipl):
    (tmp_path / "mine.pl").write_text("likes(ann, tea).")
    report = json.loads(
        command("compare", tmp_path / "mine.pl", "--goal", "likes(A, B)", "--json")[1]
    )
    usual = json.loads(command("compare", pets, "--engines", "relational", "--json")[1])
    assert report.keys() == usual.keys() and report["agree"] is True
    for engine in report["engines"]:
        assert engine.keys() == usual["engines"][0].keys()
        assert engine["solutions"] == ["A = ann,\nB = tea"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.pl", "--goal", "true"], "absent.pl: there is no such file"),
        (["mine.pl"], "say what to run"),
        (["mine.pl", "--goal", "true", "--engines", "kanren"], "an option is for puzzles"),
        (["einstein", "--goal", "true"], "--goal needs a program"),
        (["einstein", "--limit", "2"], "--limit is for a FILE.pl"),
    ],
)
def test_options_that_do_not_fit_are_explained(command, tmp_path, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.pl").write_text("")
    status, written, complaint = command("compare", *arguments)
    assert (status, written) == (2, "") and words in complaint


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
