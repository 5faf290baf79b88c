"""The magics in a real IPython, and the example notebook in a real kernel."""

from pathlib import Path

import pytest

from relational import Puzzle

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")


@pytest.fixture
def shell(tmp_path, monkeypatch):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "relational")
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


@pytest.fixture
def cell(shell, capsys):
    def run(text):
        shell.run_cell(text)
        return capsys.readouterr()

    return run


def test_the_example_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(Path(__file__).parents[1] / "examples" / "tour.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=120).execute()
    outputs = [output for each in notebook.cells for output in each.get("outputs", ())]
    html = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    for wanted in ["<td>eel</td>", "Who has the dog? Ann", "30 &gt;= 18", "30 &lt; 18 fails"]:
        assert wanted in html
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert outputs[-1].data["text/plain"] == "('tim',)"


def test_cells_add_to_one_program_and_a_cell_may_run_again(cell):
    facts = "%%prolog\np(1). p('?- no. ').\n?- p(X), write(hi)."
    assert cell(facts) == cell(facts) == ("?- p(X), write(hi).\nhi\nX = 1\nhi\nX = '?- no. '\n", "")
    assert (
        cell("%%prolog\n?- q(2).\nq(X) :- p(X).\n?- q(1).").out
        == "?- q(2).\nfalse\n?- q(1).\ntrue\n"
    )
    assert "unknown procedure p/1" in cell("%%prolog other\n?- p(X).").err


def test_endless_answers_and_searches_stop(cell):
    assert "stopped after 20" in cell("%%prolog\n?- repeat.").out
    assert "within its limit" in cell("%%prolog --timeout 0.1\n?- repeat, fail.").err


def test_an_error_names_the_line_of_the_cell_and_shows_no_traceback(cell):
    assert cell("%%prolog\n?- true,\n true.\np(.").err.count("<cell 1>:4") == 1
    out, err = cell("%%puzzle\npet: cat, dog\nname: Ann, Ben\nAnn = cta")
    assert out == "" and "cell:4" in err and 'Did you mean "cat"' in err


def test_a_variable_of_the_user_s_is_kept(cell, shell):
    cell("prolog = 7")
    cell("%%prolog\np(1).")
    assert shell.user_ns["prolog"] == 7


def test_text_stays_text_in_a_solution():
    puzzle = Puzzle({"<i>": ["<script>", "b"]}, ["b = 2"])
    for drawn in (puzzle.solve().solutions[0], puzzle.solve(), puzzle.explain()):
        assert "&lt;script&gt;" in drawn._repr_html_()
        assert "<script>" not in drawn._repr_html_() and "<i>" not in drawn._repr_html_()
