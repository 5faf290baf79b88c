"""Whole programs, in the styles that people publish. Each begins with its goal."""

from pathlib import Path

import pytest

from relational.compare import compare
from relational.reading import load

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.pl"))
PROGRAMS.append(Path(__file__).parents[2] / "examples" / "riddle.pl")
# What makes each program wrong: a clue is turned round, or left out.
FAULTS = {
    "riddle_attributes": ("drink-coffee], [colour-white]),", "drink-beer], [colour-white]),"),
    "riddle_columns": ('left("Green", C, "White", C)', 'left("White", C, "Green", C)'),
    "riddle_positions": ("Green =:= White - 1", "Green < White"),
    "riddle": ("member(h(german, _, prince, _, _), Hs),", ""),
    "riddle_select": ("h(_, _, horse, _, _), HS)", "h(_, _, cats, _, _), HS)"),
    "riddle_tagged": ("nextto(X, Y, List) :- iright(Y, X, List).", ""),
    "zebra_clpfd_numbers": ("neighbor(Kools, Horse)", "Kools #= Horse"),
    "zebra_printing": ("right_of(A, B, [B, A|_]).", "right_of(A, B, [A, B|_])."),
    "zebra_clpfd": ("Green #= Ivory + 1", "Green #= Ivory - 1"),
    "zebra_grammar": ("member(_-spa-dog-_-_, L)", "member(_-spa-_-_-_, L)"),
    "zebra_numbered": ("G =:= I + 1", "G =:= I - 1"),
}
each = pytest.mark.parametrize("path", PROGRAMS, ids=lambda it: it.stem)


def checked(path):
    puzzle = load("zebra" if path.stem.startswith("zebra") else "einstein")
    goal = path.read_text().partition("\n")[0].removeprefix("% Goal:")
    return list(compare(puzzle, [], prolog=path, goal=goal))[1]


@each
def test_a_right_program_agrees_with_a_note(swipl, path):
    run = checked(path)
    assert (run.status, run.agrees) == ("unique", True), run.note
    assert run.note.startswith("we read") and run.work > 0


@each
def test_with_no_swipl_it_runs_on_our_own_prolog(path, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    run = checked(path)
    assert (run.status, run.agrees) == ("unique", True), run.note
    assert "it ran on our own Prolog" in run.note
    assert capsys.readouterr() == ("", "")


@each
def test_a_wrong_program_disagrees(swipl, path, tmp_path):
    text, (right, wrong) = path.read_text(), FAULTS[path.stem]
    assert right in text
    (tmp_path / path.name).write_text(text.replace(right, wrong))
    assert checked(tmp_path / path.name).agrees is False


@pytest.mark.parametrize(
    ("name", "old", "new", "agrees", "words"),
    [
        ("zebra_printing", "old_golds", "winstons", False, 'what "winstons" stands for'),
        ("zebra_printing", "print_houses([]).", "print_houses([]) :- halt.", None, "Name a goal"),
        ("zebra_clpfd", "label(Vs)", "true", None, "End the goal with label"),
    ],
)
def test_what_stands_in_the_way_is_named(swipl, tmp_path, name, old, new, agrees, words):
    text = PROGRAMS[0].with_stem(name).read_text()
    (path := tmp_path / f"{name}.pl").write_text(text.replace(old, new))
    run = checked(path)
    assert run.agrees is agrees and words in run.note


def test_a_dict_is_a_house(swipl, tmp_path):
    (tmp_path / "zebra.pl").write_text(
        "% Goal: dicts(Ds)\n"
        f":- consult('{PROGRAMS[0].with_name('zebra_numbered.pl').as_posix()}').\n"
        "dicts(Ds) :- zebra(S), findall(_{at: A, c: C, n: N, p: P, d: D, s: K},"
        " member(house(A, C, N, P, D, K), S), Ds)."
    )
    assert checked(tmp_path / "zebra.pl").agrees
