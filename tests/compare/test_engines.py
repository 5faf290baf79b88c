import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from relational.compare import compare, comparison
from relational.compare.runs import LIMIT
from relational.puzzle import Puzzle
from relational.reading import load
from tests.export.samples import AWKWARD, chained, oracle, random_puzzle, solution_set

PETS = Puzzle(
    {"color": ["red", "Sky Blue", "green"], "pet": ["cat", "dog", "fish"]},
    ["red = 1", '"Sky Blue" = green - 1', "cat = red", "dog = green"],
)
RIGHT = "[h(red, cat), h(sky_blue, fish), h(green, dog)]"


def check(run, seed):
    expected, found = oracle(seed), solution_set(run.solutions)
    assert run.agrees, (seed, run)
    assert set(found) <= set(expected) and len(found) == min(len(expected), LIMIT), (seed, run.name)
    assert run.status == ["none", "unique", "multiple"][min(len(expected), 2)]


def test_the_python_engines_find_what_brute_force_does():
    for seed in range(25):
        for run in compare(random_puzzle(seed), ["backtracking", "permutations"]):
            check(run, seed)


def test_kanren_finds_what_brute_force_does():
    small = [seed for seed in range(40) if len(random_puzzle(seed).grid.values) <= 6]
    assert len(small) > 10
    for seed in small:
        check(list(compare(random_puzzle(seed), ["kanren"]))[1], seed)


def test_both_prolog_forms_agree_on_the_riddle_and_on_awkward_names(swipl):
    for puzzle in (load("einstein"), chained({"a": AWKWARD[:3], "b": AWKWARD[11:14]})):
        runs = list(compare(puzzle, ["prolog", "clpfd", "backtracking"]))
        assert [(run.status, run.agrees) for run in runs] == [("unique", True)] * 4
        assert all(run.work > 0 and run.seconds > 0 for run in runs)


def test_an_engine_that_runs_out_of_time_does_not_agree():
    _, *slow = compare(load("einstein"), ["kanren", "permutations"], timeout=0.3)
    assert [(run.status, run.agrees, run.solutions) for run in slow] == [("timeout", None, [])] * 2


def test_a_missing_prolog_is_reported_with_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    _, run = compare(PETS, ["clpfd"])
    assert (run.status, run.agrees) == ("missing", None)
    assert "install swi-prolog" in run.note.lower()


def mine(tmp_path, program, puzzle=PETS, **options):
    (tmp_path / "mine.pl").write_text(program)
    return list(compare(puzzle, [], prolog=tmp_path / "mine.pl", **options))[1]


@pytest.mark.parametrize(
    "program",
    [
        f"solution({RIGHT}). solution({RIGHT}).",
        "solution([[cat, 'RED'], [_, \"sky blue\"], [dog, green]]).",
        f"solution({RIGHT}).\nmain :- read(X), print(X), halt.\n:- initialization(main).",
        f"solution({RIGHT}).\nmain :- halt(1).\n:- initialization(main, main).",
        f":- module(mine, [solution/1]).\nsolution({RIGHT}).",
    ],
)
def test_a_right_program_agrees_however_it_is_written(swipl, tmp_path, program):
    run = mine(tmp_path, program)
    assert (run.status, run.agrees, run.note) == ("unique", True, "")


@pytest.mark.parametrize(
    ("program", "agrees", "note"),
    [
        ("solution([h(red, cat), h(sky_blue, dog), h(green, fish)]).", False, "breaks clue 4"),
        ("solution(_) :- fail.", False, "finds 0 of the solutions, and there should be 1"),
        ("solution([h(red, cat), h(sky_blue, _), h(green, _)]).", False, '"cat, _, _" for pet'),
        ("solution([h(red, cat), h(sky_blue, cod), h(green, cur)]).", None, "cat, cod, cur"),
        ("solution([h(red)]).", None, "must list 3 houses"),
        ("solution(german).", None, "not a list of houses"),
        ("answer(1).", None, "does not define solution/1"),
        (f"solution({RIGHT}).\nbroken :- (.", None, "mine.pl:2"),
        ("solution(X) :- missing(X).", None, "Unknown procedure: missing/1"),
        ("solution(_) :- halt.", None, "stopped early"),
    ],
)
def test_a_wrong_program_is_told_why(swipl, tmp_path, program, agrees, note):
    run = mine(tmp_path, program)
    assert run.agrees is agrees
    assert note in run.note


def test_a_wrong_solution_disagrees_though_the_search_goes_on_for_ever(swipl, tmp_path):
    program = "solution({}).\nsolution(_) :- repeat, fail."
    wrong = mine(
        tmp_path,
        program.format(RIGHT.replace("cat", "fish", 1).replace("e, fish", "e, cat")),
        timeout=2,
    )
    assert (wrong.status, wrong.agrees) == ("timeout", False) and "breaks clue 3" in wrong.note


def test_one_right_solution_of_several_does_not_agree(swipl, tmp_path):
    assert mine(tmp_path, f"solution({RIGHT}).", PETS.without(4)).agrees is False


def endless(tmp_path):
    """A program that writes its process id to a file, and then will not be stopped by an error."""
    return (
        f"solution(_) :- current_prolog_flag(pid, P), open('{tmp_path}/pid', write, S), "
        "write(S, P), close(S), repeat, catch(sleep(1), _, true), fail."
    )


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(tmp_path):
    try:
        status = Path("/proc", (tmp_path / "pid").read_text(), "status").read_text()
    except OSError:
        return False
    return "zombie" not in status


needs_proc = pytest.mark.skipif(not os.path.isdir("/proc"), reason="processes are found in /proc")


@needs_proc
def test_prolog_is_stopped_at_its_time_limit(swipl, tmp_path):
    assert mine(tmp_path, endless(tmp_path), timeout=1.5).status == "timeout"
    assert (tmp_path / "pid").exists() and not is_running(tmp_path)


@needs_proc
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_prolog_does_not_outlive_the_command(swipl, tmp_path, stop):
    (tmp_path / "mine.pl").write_text(endless(tmp_path))
    command = [sys.executable, "-m", "relational.cli.main", "compare", "einstein", "--prolog"]
    with subprocess.Popen(
        [*command, tmp_path / "mine.pl"],
        stdout=subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        # A background job inherits a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert soon(lambda: is_running(tmp_path))
        process.send_signal(stop)
    assert soon(lambda: not is_running(tmp_path))


def test_our_work_is_the_nodes_of_the_search_tree():
    # Propagation alone settles the first. The second's tree is binary, with 3! leaves.
    for puzzle, nodes in ((PETS, 1), (Puzzle({"x": ["a", "b", "c"]}, ["Alldiff(a, b, c)"]), 11)):
        (run,) = compare(puzzle, [])
        assert (run.work, run.unit) == (nodes, "nodes")


def test_a_naive_engine_that_was_not_named_is_soon_given_up(monkeypatch):
    monkeypatch.setattr(comparison, "DEFAULT", ("backtracking",))
    monkeypatch.setattr(comparison, "_PATIENCE", 0)
    _, run = compare(load("einstein"))
    assert run.is_estimate and "--engines backtracking" in run.note
