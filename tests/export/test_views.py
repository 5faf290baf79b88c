import re
import subprocess
from itertools import islice

import pytest
from hypothesis import given, settings

from relational.export import to_csp, to_latex, to_sympy
from relational.puzzle import Clue, Puzzle
from relational.reading import load, parse
from tests.conftest import program
from tests.export.samples import awkward_puzzles, oracle, random_puzzle, solution_set
from tests.puzzle.random_puzzles import nearo


def test_the_csp_of_random_puzzles_reads_back():
    for seed in range(40):
        again = parse(to_csp(random_puzzle(seed)), relations=[nearo])
        assert solution_set(again.solutions()) == oracle(seed), seed


@settings(max_examples=50)
@given(awkward_puzzles())
def test_the_csp_of_any_names_reads_back(puzzle):
    again = parse(to_csp(puzzle))
    assert again.categories == puzzle.categories
    assert [c.formula for c in again.clues] == [c.formula for c in puzzle.clues]


def test_the_csp_keeps_the_question():
    assert parse(to_csp(load("einstein"))).solve().answers == ["German"]


def test_the_published_csp_comes_back_line_for_line(public_puzzles):
    published = public_puzzles / "einstein-csp.txt"
    lines = [line for line in to_csp(load(published)).splitlines() if not line.startswith("#")]
    assert [*filter(None, lines)] == [*filter(None, published.read_text().splitlines())]


@pytest.mark.parametrize("seed", range(25))
def test_sympy_accepts_just_the_solutions(seed):
    puzzle = random_puzzle(seed)
    csp, solutions = to_sympy(puzzle), oracle(seed)
    grids = [*islice(Puzzle(puzzle.categories).solutions(), 0, None, 37), *puzzle.solve().solutions]
    for grid in grids:
        assert csp.check(grid) == (solution_set([grid])[0] in solutions)


def test_sympy_refuses_what_is_no_grid():
    csp = to_sympy(Puzzle({"pet": ["cat", "dog"]}))
    assert csp.check([{"pet": "dog"}, {"pet": "cat"}])
    assert not csp.check([{"pet": "cat"}, {"pet": "cat"}])
    assert not csp.check([{"pet": "cat"}, {}, {"pet": "dog"}])


def test_latex_keeps_the_shape_of_each_clue():
    clue = Clue("Odd & far.", "not |a - (b - 1)| % 2 <= m(a) / 2 or a != 1")
    assert (
        r"\item[1.] Odd \& far.\\ $\lnot (\lvert A - (B - 1) \rvert \bmod 2 \leq "
        r"\frac{\text{m}(A)}{2}) \lor A \neq 1$"
    ) in re.sub(
        r"\\text\{n\}_\{\\text\{(.)\}\}",
        lambda match: match[1].upper(),
        to_latex(Puzzle({"n": ["a", "b"], "m": ["c", "d"]}, [clue])),
    )


def test_text_stays_text_in_latex():
    attack = r"\input{x} ^^5c $ % # & _ ~"
    document = to_latex(Puzzle({attack: [attack, "b"]}, [Clue(attack, "b = 1")], title=attack))
    safe = (
        r"\textbackslash{}input\{x\} \textasciicircum{}\textasciicircum{}5c "
        r"\$ \% \# \& \_ \textasciitilde{}"
    )
    assert document.count("input") == document.count(safe) == 6


def test_latex_builds_with_any_names(tmp_path):
    names = ["Wałęsa", "Guðrún", "Nguyễn", "Hưởng", "Ħamrun", "王", "Жора", "🐟", "−5 €", "a_b^[c]"]
    puzzle = Puzzle({"tên": names}, [Clue("[“Nguyễn”] ≠ №1", "Nguyễn != 1")], title="Łódź ả")
    (tmp_path / "a.tex").write_text(to_latex(puzzle), "utf-8")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0
    assert b"Missing character" not in (tmp_path / "a.log").read_bytes()
