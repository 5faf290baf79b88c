import json

import pytest

from relational.cli.main import main

PAIR = {"x": ["a", "b"], "y": ["c", "d"]}


@pytest.fixture
def explain(capsys):
    def explain(*arguments):
        status = main(["explain", *map(str, arguments)])
        return status, *capsys.readouterr()

    return explain


def test_text(explain):
    status, out, _ = explain("einstein")
    assert status == 0
    assert out.startswith("1. Clue 8")
    assert "Difficulty: easy." in out


def test_json_has_the_promised_fields(explain):
    record = json.loads(explain("einstein", "--json", "--why", "blue")[1])
    assert record["id"] is None
    step = record["steps"][-1]
    assert step["clues"] == [14]
    assert step["because"] == [
        {"category": "nationality", "value": "Norwegian", "house": 1, "holds": True}
    ]
    assert step["concludes"] == [{"category": "color", "value": "blue", "house": 2, "holds": True}]


def test_a_batch_goes_on_past_a_bad_record(explain, tmp_path):
    clues = [["a = 1", "a = c"], ["a = nobody"], ["a = 1"], ["a = b"]]
    lines = (json.dumps({"id": i, "categories": PAIR, "clues": c}) for i, c in enumerate(clues))
    (tmp_path / "batch.jsonl").write_text("\n".join(lines))
    status, out, _ = explain(tmp_path / "batch.jsonl", "--json")
    records = [json.loads(line) for line in out.splitlines()]
    assert status == 2
    assert [record["status"] for record in records] == ["unique", "unreadable", "multiple", "none"]
    assert "batch.jsonl:2" in records[1]["error"]
    assert records[2]["open"] == {"y": {"c": [1, 2], "d": [1, 2]}}
    assert explain(tmp_path / "batch.jsonl", "--json", "--jobs", 2)[:2] == (status, out)


def test_known_facts_may_be_in_english(explain):
    english = ["--known", "The Norwegian lives in the first house", "--known", "Milk is in house 3"]
    notation = ["--known", "Norwegian = 1", "--known", "milk = 3"]
    status, out, _ = explain("einstein", "--hint", *english)
    assert (status, out) == explain("einstein", "--hint", *notation)[:2]
    assert "puts blue in house 2" in out
    status, out, _ = explain("einstein", "--known", "The Dane drinks milk", "--json")
    assert (status, json.loads(out)["mistakes"]) == (1, ["The Dane drinks milk"])


@pytest.mark.parametrize(
    ("why", "status", "words"),
    [
        ("Dane != milk", 0, '"Dane != milk" is true. It follows from clue 3.'),
        ("The Dane does not drink milk", 0, "is true. It follows from clue 3."),
        ("The Dane drinks milk?", 1, "is false. It follows from clue 3."),
        ("Pall Mall", 0, "house 3"),
        ("Pall Mal", 2, 'Did you mean "Pall Mall"?'),
        ("gren = 1", 2, 'Did you mean "green"?'),
        ("The Dane frobs the zork", 2, '"zork" is in no category'),
    ],
)
def test_why_takes_a_value_or_a_statement(explain, why, status, words):
    found, out, err = explain("einstein", "--why", why)
    assert found == status
    assert words in out + err


def test_hints(explain):
    status, out, _ = explain("einstein", "--hint", "--known", "milk = 3")
    assert (status, out.count("\n")) == (0, 1)
    assert "puts the Norwegian in house 1" in out
    status, out, _ = explain("einstein", "--known", "milk = 2")
    assert status == 1
    assert "mistake" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--why", "fsh"], 'Did you mean "fish"?'),
        (["--known", "mlk = 3"], 'Did you mean "milk"?'),
        (["--why", "fish", "--known", "milk = 3"], "--known is for --hint"),
        (["--json", "--html", "-"], "not both"),
        (["--html", "no/such/folder/page.html"], "page.html: cannot be written"),
    ],
)
def test_wrong_usage(explain, arguments, message):
    status, out, err = explain("einstein", *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_page_is_written_but_never_over_the_puzzle(explain, tmp_path):
    puzzle = tmp_path / "pair.txt"
    puzzle.write_text("x: a, b\na = 1\n")
    assert explain(puzzle, "--html", tmp_path / "page.html")[0] == 0
    assert (tmp_path / "page.html").read_text().startswith("<!doctype html>")
    assert explain(puzzle, "--html", puzzle)[0] == 2
    assert explain(puzzle, "--html", tmp_path / "page.html")[0] == 0
    (mine := tmp_path / "index.html").write_text("<h1>Mine</h1>")
    assert (explain(puzzle, "--html", mine)[0], mine.read_text()) == (2, "<h1>Mine</h1>")
    assert puzzle.read_text() == "x: a, b\na = 1\n"
