"""Each line of the files in `core/` gives the answers, output and error that SWI-Prolog does.

A file's goals run beside the program of its name. A line that starts with `%` is known to differ.
"""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from relational.engine.control import TimeLimitError
from relational.prolog.errors import PrologError
from relational.prolog.program import Program
from relational.prolog.runtime.libraries import core
from tests.prolog.oracle import differences

FILES = sorted(Path(__file__).with_name("core").glob("*.txt"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_goals(swipl, tmp_path, file):
    goals = [line for line in file.read_text("utf-8").splitlines() if not line.startswith("%")]
    program = file.with_suffix(".pl")
    text = program.read_text("utf-8") if program.exists() else ""
    assert differences(swipl, tmp_path, goals, text) == []


def test_no_predicate_of_the_library_is_defined_twice():
    Program()
    in_prolog = [
        found.key
        for texts in core._texts.values()
        for file, text in texts.items()
        for found in core._read(file, text)
    ]
    counts = Counter([*in_prolog, *core._in_python])
    assert [key for key, count in counts.items() if count > 1] == []


def test_each_predicate_of_a_deferred_module_is_listed():
    script = """
import importlib, relational.prolog.program
from relational.prolog.runtime.libraries import core
before = set(core._in_python)
for module in set(core._deferred.values()) - {"relational.prolog.relations"}:
    importlib.import_module(module)
print(*{name for name, _ in core._in_python.keys() - before} - core._deferred.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_cut_that_a_shift_has_parted_from_its_choices_is_an_error():
    with pytest.raises(PrologError, match="no permission to cut"):
        list(Program().query("reset((member(X, [1,2]), shift(a), !), _, K), K"))


def test_nb_setarg_drops_no_constraint_in_silence():
    with pytest.raises(PrologError, match="cannot keep the constraints"):
        list(Program().query("T = f(a), dif(X, b), nb_setarg(1, T, g(X))"))


@pytest.mark.parametrize(
    "goal",
    ["G = m:G, call(G)", "G = m:G, assertz(G)", "G = _^G, bagof(_, G, _)", "G = (true, G), G"],
)
def test_a_goal_that_holds_itself_is_an_error(goal):
    with pytest.raises(PrologError, match="holds itself"):
        list(Program().query(goal))


@pytest.mark.parametrize("goal", ["get_attr(X, freeze, _)", "del_attr(X, freeze)"])
def test_a_frozen_goal_is_not_taken_for_a_missing_attribute(goal):
    with pytest.raises(PrologError, match="private attribute freeze"):
        list(Program().query(f"freeze(X, true), {goal}"))


def test_a_query_that_is_given_up_or_runs_out_of_time_cleans_up():
    program = Program()
    goal = "setup_call_cleanup(assertz(busy, R), repeat, erase(R))"
    answers = program.query(goal)
    next(answers)
    assert list(program.query("busy")) == [{}]
    answers.close()
    assert list(program.query("busy")) == []
    with pytest.raises(TimeLimitError):
        list(program.query(f"{goal}, fail", timeout=0.01))
    assert list(program.query("busy")) == []
