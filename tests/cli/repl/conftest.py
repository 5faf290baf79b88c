import io
import sys

import pytest

from relational.cli.main import main


@pytest.fixture
def script(monkeypatch, capsys, tmp_path):
    """Pipe lines to `relational repl`, in an empty folder: its status, output lines and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def script(*lines, options=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines) + "\n"))
        status = main(["repl", *map(str, options)])
        out, err = capsys.readouterr()
        return status, out.splitlines(), err

    return script


@pytest.fixture
def says(script):
    """The output of a script that must have no errors."""

    def says(*lines, options=()):
        status, out, err = script(*lines, options=options)
        assert (status, err) == (0, "")
        return out

    return says
