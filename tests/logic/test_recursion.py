"""Random sets of recursive clauses, against brute force and against SWI-Prolog."""

import subprocess
from collections import Counter
from contextlib import suppress

import pytest

from relational import run, vars
from tests.logic.clauses import NAMES, PRELUDE, Program, TooLargeError, parsed


def small_programs(seeds, **options):
    for seed in seeds:
        with suppress(TooLargeError):
            program = Program(seed, **options)
            if program.answers("p", program.subject):
                yield program


def ours(program, name, a=None, b=None):
    answer = [
        free if given is None else given for free, given in zip(vars(3), (None, a, b), strict=True)
    ]
    goal = program.relations()[name](program.subject, *answer)
    return Counter(run(0, tuple(answer), goal, timeout=60))


def check(program):
    expected = program.answers("p", program.subject)
    assert ours(program, "p") == expected, program.python
    assert ours(program, "p", a=1) == Counter(row for row in expected.elements() if row[1] == 1)
    assert ours(program, "p", b=1) == Counter(row for row in expected.elements() if row[2] == 1)


@pytest.mark.parametrize("first", range(0, 100, 25))
def test_answers_agree_with_brute_force(first):
    for program in small_programs(range(first, first + 25)):
        check(program)


def test_answers_do_not_depend_on_the_planners_budgets(small_budgets):
    for program in small_programs(range(100, 160)):
        check(program)


def test_answers_agree_with_swi_prolog(swipl, tmp_path):
    programs = list(small_programs(range(200, 260)))
    cases = [(program, name) for program in programs for name in NAMES]
    text = ":- style_check(-singleton).\n" + PRELUDE + "".join(each.prolog for each in programs)
    text += "".join(f":- {program.query(name)}.\n" for program, name in cases)
    (path := tmp_path / "programs.pl").write_text(text)
    lines = subprocess.check_output([swipl, "-q", "-g", "halt", path], text=True).splitlines()
    assert len(cases) > 60
    for (program, name), line in zip(cases, lines, strict=True):
        assert ours(program, name) == parsed(line), program.python
