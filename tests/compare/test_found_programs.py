"""Whole programs, in the styles that people publish. Each begins with its goal."""

import re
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
each = pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)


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
        ("zebra_printing", "old_golds", "winstons", True, '"winstons" as Old Gold, the one'),
        ("zebra_printing", "print_houses([]).", "print_houses([]) :- halt.", True, "it prints"),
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


ROWS = """norwegian yellow water dunhill cats
dane blue tea blends horses
brit red milk pall_mall birds
german green coffee prince fish
swede white beer blue_master dogs"""
HOUSES = [row.split() for row in ROWS.splitlines()]
TERM = "[{}]".format(", ".join(f"h({', '.join(house)})" for house in HOUSES))


def ran(tmp_path, program, goal, puzzle="einstein"):
    (tmp_path / "mine.pl").write_text(program)
    return list(compare(load(puzzle), [], prolog=tmp_path / "mine.pl", goal=goal))[1]


@pytest.mark.parametrize(
    ("program", "goal", "agrees"),
    [
        ("z(1, 5).", "z(Water, Zebra)", True),
        ("z(1, 5).", "z(Zebra, Water)", False),
        ("z(norwegian, japanese).", "z(WaterDrinker, ZebraOwner)", True),
        ("z(norwegian, japanese).", "z(A, B)", True),
        ("z([norwegian, japanese]).", "z(Answers)", True),
        ("z(japanese).", "z(Zebra)", True),
        ("z(green).", "z(ZebraHouse)", True),
        ("z(japanese). z(spaniard).", "z(Zebra)", False),
        ("zebra_owner(japanese).", "zebra_owner(Who)", True),
        ("owns(spaniard, zebra).", "owns(Who, zebra)", False),
        ("z(h(green, japanese, zebra, coffee, parliaments)).", "z(House)", True),
        ("z(h(green, japanese, zebra, tea, parliaments)).", "z(House)", False),
        ("z(japanese).", "z(Who)", None),
        ("z(nobody).", "z(Zebra)", None),
    ],
)
def test_a_goal_may_answer_only_the_questions(swipl, tmp_path, program, goal, agrees):
    run = ran(tmp_path, program, goal, "zebra")
    assert run.agrees is agrees, run.note
    assert run.status == "unmatched" if agrees is None else "no whole solution" in run.note


def printing(text):
    return f"main :- write({text!r}), nl."


@pytest.mark.parametrize(
    "program",
    [
        f"main :- print({TERM}), nl.",
        f"main :- forall(member(H, {TERM}), writeln(H)), writeln('The german owns the fish').",
        f"main :- member(H, {TERM}), writeln(H), fail.",
        f"main :- writeln({TERM.replace('fish', '_')}), halt.\n:- initialization(main).",
        printing("House Who Color\n" + ROWS.replace("_", " ").title().replace(" ", " | ")),
        printing(
            "\n".join(
                f"row {n}: {' '.join(row)}" for n, row in enumerate(zip(*HOUSES, strict=True))
            )
        ),
        printing(
            "\n".join(
                f"House {n}: the {a} in {b} likes {c}, {d} and {e}."
                for n, (a, b, c, d, e) in enumerate(HOUSES, 1)
            )
        ),
        printing("The German keeps the fish."),
    ],
    ids=range(8),
)
def test_what_a_program_prints_is_read(swipl, tmp_path, program):
    goal = "solution(Houses)" if "initialization" in program else "main"
    run = ran(tmp_path, program, goal)
    assert run.agrees and "we read what it prints" in run.note, run.note
    swapped = re.sub(
        "(?i)german|dane", lambda name: "dane" if name[0][0] in "gG" else "german", program
    )
    assert ran(tmp_path, swapped, goal).agrees is False


def test_numbers_are_read_by_the_variables_of_their_clause(swipl, tmp_path):
    program = PROGRAMS[0].with_name("zebra_clpfd_numbers.pl").read_text()
    assert ran(tmp_path, program, "zebra(A, B, C, D, E)", "zebra").agrees is True
    wrong = program.replace("Ivory + 1", "Ivory - 1")
    assert ran(tmp_path, wrong, "zebra(A, B, C, D, E)", "zebra").agrees is False


def test_more_solutions_are_counted_and_a_singleton_is_named(swipl, tmp_path):
    program = PROGRAMS[0].with_name("zebra_clpfd_numbers.pl").read_text()
    goal = program.partition("\n")[0].removeprefix("% Goal:")
    run = ran(tmp_path, program.replace("Milk #= 3", "Mlik #= 3"), goal, "zebra")
    count = load("zebra").without(8).count()
    assert run.agrees is False and f"it has {count} solutions, and there should be 1" in run.note
    assert re.search("line 5: singleton variables: .*Mlik", run.note)


def test_with_two_names_left_the_rest_is_still_judged(swipl, tmp_path):
    term = TERM.replace("dunhill", "kent").replace("prince", "winston")
    run = ran(tmp_path, f"s({term}).", "s(X)")
    assert (run.status, run.agrees) == ("unmatched", None) and "the 23 values" in run.note
    wrong = term.replace("cats", "@").replace("dogs", "cats").replace("@", "dogs")
    assert ran(tmp_path, f"s({wrong}).", "s(X)").agrees is False


def test_a_program_that_writes_a_file_is_run_once(swipl, tmp_path):
    log = (tmp_path / "log").as_posix()
    ran(tmp_path, f"s({TERM}) :- open('{log}', append, S), write(S, x), close(S).", "s(X)")
    assert (tmp_path / "log").read_text() == "x"


@pytest.mark.parametrize(
    ("program", "note"),
    [
        (f"street({TERM}).\nsolve(Hs) :- street(Hs).", "we ran solve(Hs)"),
        (f":- initialization(main, main).\nmain(_) :- print({TERM}), nl.", "we ran main([])"),
        (f"a(X) :- X = {TERM}.\nb(X) :- X = 1.\n?- a(X), print(X).", "includes starting up"),
    ],
    ids=range(3),
)
def test_with_no_goal_the_programs_own_is_found(swipl, tmp_path, program, note):
    run = ran(tmp_path, program, None)
    assert run.agrees and note in run.note, run.note


def test_with_several_goals_they_are_offered(swipl, tmp_path):
    run = ran(tmp_path, "a(X) :- c(X).\nb(Y, Z) :- c(Y-Z).\nc(_).", None)
    assert run.status == "error" and "--goal 'a(X)' or 'b(Y, Z)'" in run.note


@pytest.mark.parametrize(
    "answer",
    [
        "X = [german-fish, dane-horses]",
        "member(X, [owns(german, fish), owns(dane, horses)])",
        "write('The german in the green house has the fish'), X = done",
    ],
)
def test_a_goal_is_judged_by_what_it_gives_and_not_by_what_it_knows(swipl, tmp_path, answer):
    program = f"s(X) :- Houses = {TERM}, ground(Houses), {{}}."
    assert ran(tmp_path, program.format(answer), "s(X)").agrees is True
    wrong = answer.replace("german", "brit")
    assert ran(tmp_path, program.format(wrong), "s(X)").agrees is False
