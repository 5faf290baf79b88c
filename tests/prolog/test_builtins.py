"""Each line of the files in `goals/` gives the answers, output and error that SWI-Prolog does."""

import io
from collections import defaultdict
from pathlib import Path

import pytest

from relational.prolog.runtime.libraries import Library, core
from tests.prolog.oracle import differences

FILES = sorted(Path(__file__).with_name("goals").glob("*.txt"))
GRAMMARS = ":- use_module([library(dcg/basics), library(dcg/high_order)])."


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_goals(swipl, tmp_path, monkeypatch, file):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert differences(swipl, tmp_path, file.read_text("utf-8").splitlines(), GRAMMARS) == []


def test_no_predicate_has_clauses_in_two_files():
    """They would be joined, and give each answer twice."""
    homes = defaultdict(list)
    for file in core.files:
        library = Library(file)
        for name in library._texts:
            for key in library._read(library._texts[name]):
                homes[key].append(file)
    assert {key: files for key, files in homes.items() if len(files) > 1} == {}
