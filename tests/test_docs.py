"""Every snippet in the docs, and every example, does what it says."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import relational

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if fences(page, language)]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A folder that looks like the checkout, in which a snippet may write files."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_snippets(page, checkout):
    text = "\n".join(fences(page, "pycon"))
    if "swipl" in text and not shutil.which("swipl"):
        pytest.skip("swipl is not installed")
    test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=LOOSELY).run(test).failed == 0


@pytest.mark.parametrize("page", pages_with("console"))
def test_shell_transcripts(page, checkout, request):
    transcript = "".join(fences(page, "console"))
    if re.search("swipl|relational compare", transcript):
        request.getfixturevalue("swipl")
    # A command must succeed, unless `echo $?` follows it and shows its status.
    entry = r"^\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?"
    for command, expected, status in re.findall(entry, transcript, re.M):
        ended = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        is_same = doctest.OutputChecker().check_output(expected, ended.stdout, LOOSELY)
        assert is_same, (command, ended.stdout)
        assert ended.returncode == int(status or 0), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_reference_has_every_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert [name for name in relational.__all__ if not re.search(rf"`{name}\b", reference)] == []


def test_every_goal_says_when_it_is_true_and_shows_a_query():
    goals = [name for name in relational.__all__ if re.fullmatch(r".*o|n?eq|lall|lany|conde", name)]
    for name in goals:
        assert re.match(r"True if .*>>> ", inspect.getdoc(getattr(relational, name)), re.S), name


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "einstein",
            "The German owns the fish.*4 +German +green +coffee +Prince +fish.*only solution",
        ),
        ("family", "Hera Hades\n.*Ares Cronus Hera Zeus\n.*Athena Hades Harmonia\n"),
        ("knights", "^A is a knave, B is a knight, C is a knave\n$"),
        ("map_colouring", "^6 colourings"),
        ("payroll", "boss: Cleo Emil\n.*Ada +5 +360\n.*Ben +2 +155\n"),
        ("queens", "^92 solutions"),
        ("quines", r"\(\(lambda \(_0\) \(list _0 \(list \(quote quote\) _0\)\)\) \(quote"),
        ("rota", "Mon.*Sun.*Ada.*Flo.*Wishes refused: 2 of 11"),
        ("send_more", r"^9567 \+ 1085 = 10652\n$"),
        ("shortest_plan", r"^6 moves\n(.*\n){5}.*\(4, 3\)\n$"),
        ("sudoku", "^8 1 2 7 5 3 6 4 9\n.*7 9 6 3 1 8 4 5 2\n$"),
        ("street_relation", r"\(\(1, 3\),\).*2 +green +cat.*only solution"),
    ],
)
def test_examples(name, expected):
    output = subprocess.check_output([sys.executable, ROOT / "examples" / f"{name}.py"], text=True)
    assert re.search(expected, output, re.S)
