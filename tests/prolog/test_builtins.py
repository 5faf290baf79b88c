"""Each line of the files in `goals/` gives the answers, output and error that SWI-Prolog does."""

import io
from pathlib import Path

import pytest

from tests.prolog.oracle import differences

FILES = sorted(Path(__file__).with_name("goals").glob("*.txt"))
GRAMMARS = ":- use_module([library(dcg/basics), library(dcg/high_order)])."


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_goals(swipl, tmp_path, monkeypatch, file):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert differences(swipl, tmp_path, file.read_text("utf-8").splitlines(), GRAMMARS) == []
