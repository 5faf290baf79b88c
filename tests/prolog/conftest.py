import pytest

import relational


@pytest.fixture
def load(tmp_path):
    """Consult a program's text, as the file `mine.pl`."""

    def consult(text):
        (tmp_path / "mine.pl").write_text(text, "utf-8")
        return relational.consult(tmp_path / "mine.pl")

    return consult
