"""Files from version 0.1.0 as first released (commit a53a994) open whole, and its seeds hold.

`files/` has what that release exported and generated, and a text in each encoding that it read.
`contents.jsonl` has what it found in them. Neither may be made again with later code.
"""

import json
from pathlib import Path

import pytest

from relational import generate
from relational.reading import records

FILES = Path(__file__).with_name("files")
LINES = FILES.with_name("contents.jsonl").read_text("utf-8").splitlines()
CONTENTS = {entry["file"]: entry["puzzles"] for entry in map(json.loads, LINES)}
ENCODED = [path.name for path in sorted(FILES.glob("cafe.*.txt"))]


def contents(record):
    puzzle = record.puzzle()
    result = puzzle.solve()
    return {
        "id": record.id,
        "title": puzzle.title,
        "order_by": puzzle.order_by,
        "categories": {name: list(values) for name, values in puzzle.categories.items()},
        "clues": [[c.number, c.text, puzzle.notation.show(c.formula)] for c in puzzle.clues],
        "questions": [question.text for question in puzzle.questions],
        "status": result.status,
        "forced": result.forced,
        "answers": result.answers,
    }


@pytest.mark.parametrize("name", [*CONTENTS, *ENCODED])
def test_a_stored_file_opens_whole(name):
    expected = CONTENTS["cafe.txt" if name in ENCODED else name]
    assert [contents(record) for record in records(FILES / name)] == expected


def test_a_seed_gives_the_puzzle_that_it_gave():
    for stored in map(json.loads, (FILES / "generated.jsonl").read_text("utf-8").splitlines()):
        size, *grade, seed, number = stored["id"].split("-")
        options = {"seed": int(seed), "start": int(number), "difficulty": "".join(grade) or None}
        assert next(generate(*map(int, size.split("x")), **options))._asdict() == stored
