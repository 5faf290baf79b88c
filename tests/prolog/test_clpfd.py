"""`library(clpfd)`, against SWI-Prolog and against brute force."""

import contextlib
import itertools
import operator
import random
from pathlib import Path

import pytest

from tests.prolog.clpfd_problems import Problems
from tests.prolog.oracle import differences

SEEDS = 60
HERE = Path(__file__).parent
PROGRAMS = (HERE / "clpfd_programs.pl").read_text("utf-8")


@pytest.fixture
def program(load):
    return load(PROGRAMS)


def truncated(a, b):
    return int(a / b)


OPERATIONS = {
    "X * Y": operator.mul,
    "X + Y": operator.add,
    "2 * X - 3 * Y": lambda a, b: 2 * a - 3 * b,
    "X // Y": truncated,
    "X div Y": operator.floordiv,
    "X mod Y": operator.mod,
    "X rem Y": lambda a, b: a - b * truncated(a, b),
    "min(X, Y)": min,
    "max(X, Y)": max,
    "abs(X)": lambda a, b: abs(a),
    "X ^ Y": lambda a, b: a ** abs(b) if b >= 0 or abs(a) == 1 else 0 // (a == 0),
    "X << Y": lambda a, b: a << b if b >= 0 else a >> -b,
    "X >> Y": lambda a, b: a >> b if b >= 0 else a << -b,
}


@pytest.mark.parametrize("text", OPERATIONS)
def test_an_operation_has_just_its_answers_in_any_order_of_events(program, text):
    """Bounds, holes and aliases come before or after the constraint, one at a time."""
    for seed in range(SEEDS):
        chance = random.Random(seed)
        goals, ranges = [f"Z #= {text}"], {}
        for name, reach in zip("XYZ", (9, 5, 20), strict=True):
            low, high = sorted(chance.randint(-reach, reach) for _ in "ab")
            high = low if chance.random() < 0.2 else high
            hole = chance.randint(-3, 3)
            goals += [f"{name} #>= {low}", f"{name} #=< {high}", f"{name} #\\= {hole}"]
            ranges[name] = [it for it in range(low, high + 1) if it != hole]
        a, b = chance.sample("XYZ", 2) if chance.random() < 0.2 else "XX"
        goals.append(f"{a} = {b}")
        chance.shuffle(goals)
        order = chance.sample("XYZ", 3)
        expected = []
        for row in itertools.product(*map(ranges.get, order)):
            values = dict(zip(order, row, strict=True))
            with contextlib.suppress(ZeroDivisionError):
                if (
                    OPERATIONS[text](values["X"], values["Y"]) == values["Z"]
                    and values[a] == values[b]
                ):
                    expected.append(values)
        goal = f"{', '.join(goals)}, label([{', '.join(order)}])"
        assert list(program.query(goal)) == expected, goal


def test_goals_give_what_swi_prolog_gives(swipl, tmp_path):
    goals = (HERE / "clpfd_goals.txt").read_text("utf-8").splitlines()
    assert differences(swipl, tmp_path, goals, PROGRAMS) == []


def test_random_problems_give_swi_prologs_answers_in_its_order(swipl, tmp_path):
    goals = [
        f"{it.constraints()}, labeling({it.options(['leftmost'])}, [A, B, C, D])"
        for it in map(Problems, range(40))
    ]
    assert differences(swipl, tmp_path, goals, PROGRAMS) == []
