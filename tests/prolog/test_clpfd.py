"""`library(clpfd)`, against SWI-Prolog and against brute force."""

import contextlib
import itertools
import operator
import random
from pathlib import Path

import pytest

from relational import all_domaino, finite, neq, num, run, var
from relational.prolog.errors import PrologError
from tests.prolog.clpfd_problems import Problems
from tests.prolog.oracle import differences

SEEDS = 40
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
            ranges[name] = [n for n in range(low, high + 1) if n != hole]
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
        f"{problem.constraints()}, labeling({problem.options(['leftmost'])}, [A, B, C, D])"
        for problem in map(Problems, range(40))
    ]
    assert differences(swipl, tmp_path, goals, PROGRAMS) == []


# Each is a constraint on three variables and a number, and what it means.
SHARED = {
    "X + K #\\= Y": lambda x, y, z, k: x + k != y,
    "X + 2 * Y #=< 3 * Z + K": lambda x, y, z, k: x + 2 * y <= 3 * z + k,
    "X + Y #\\= Z + K": lambda x, y, z, k: x + y != z + k,
    "X * Y #>= Z - K": lambda x, y, z, k: x * y >= z - k,
    "abs(X - Y) #\\= max(Z, K)": lambda x, y, z, k: abs(x - y) != max(z, k),
    "(X + Y) mod 3 #\\= Z div 2": lambda x, y, z, k: (x + y) % 3 != z // 2,
    "all_different([X, Y, Z])": lambda x, y, z, k: len({x, y, z}) == 3,
}


@pytest.fixture
def handovers(monkeypatch):
    """The problems that `finite` is given."""
    problems, slices = [], finite.slices

    def noted(problem, *args, **options):
        problems.append(problem)
        return slices(problem, *args, **options)

    monkeypatch.setattr(finite, "slices", noted)
    return problems


@pytest.mark.parametrize("branching", ["step", "enum", "bisect"])
@pytest.mark.parametrize("way", ["up", "down"])
def test_a_long_search_goes_on_in_the_finite_solver(program, handovers, way, branching):
    chance = random.Random(way + branching)
    values = [-2, -1, 0, 1, 2, 4][:: 1 if way == "up" else -1]
    goals, rows = (
        ["Xs = [A, B, C, D, E], Xs ins -2..2 \\/ 4"],
        itertools.product(values, repeat=5),
    )
    for text in chance.sample(list(SHARED), 3):
        places, k = chance.sample(range(5), 3), chance.randint(0, 2)
        names = "".join("ABCDE"[place] for place in places)
        goals.append(text.translate(str.maketrans("XYZK", f"{names}{k}")))
        rows = [row for row in rows if SHARED[text](*[row[place] for place in places], k)]
    goal = f"findall(Xs, ({', '.join(goals)}, labeling([{way}, {branching}], Xs)), Rows)"
    (answer,) = program.query(goal)
    assert answer["Rows"] == list(map(list, rows))
    assert handovers


def test_the_finite_solver_finds_the_least_cost(program, handovers):
    answer = next(program.query("golomb(7, Marks, Last), labeling([min(Last)], Marks)"))
    assert answer["Marks"] == [0, 1, 4, 10, 18, 23, 25]
    assert handovers


def test_a_long_search_leaves_other_variables_open(program):
    goal = "Xs = [A, _, _, _], Xs ins 1..6, Y in 0..9, Y #> A, label(Xs), var(Y)"
    assert next(program.query(f"aggregate_all(count, ({goal}), N)"))["N"] == 6**4


def test_a_long_search_keeps_an_operation_that_has_no_bounds(program):
    goal = "Xs = [A, B, _, _], Xs ins 1..7, B mod A #\\= B, label(Xs)"
    assert next(program.query(f"aggregate_all(count, ({goal}), N)"))["N"] == 28 * 7**2


@pytest.mark.parametrize(
    ("goal", "shown"),
    [
        ("X #> 3, X #\\= 5", "X in 4\\/6..sup"),
        ("X #= Y + 2", "Y+2#=X"),
        ("X #= 2 * Y + 1", "X#=2*Y+1"),
        ("X + Y #> Z", "Z+1#=<X+Y"),
        ("X #= Y * Z", "Y*Z#=X"),
        ("[X, Y] ins 1..5, X #< Y", "X in 1..4, X#=<Y+ -1, Y in 2..5"),
        ("[X, Y] ins 1..3, all_different([X, Y])", "X in 1..3, all_different([X, Y]), Y in 1..3"),
    ],
)
def test_waiting_constraints_show_as_in_swi_prolog(program, goal, shown):
    assert ", ".join(next(program.answers(goal)).goal_texts()) == shown


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("X #> 0, label([X])", "label/1: .*instantiation_error"),
        ("labeling([random_value(1)], [])", "labeling/2: .*random_value"),
        ("fd_set(X, Set)", "unknown procedure fd_set/2"),
    ],
)
def test_an_error_names_its_predicate(program, goal, message):
    with pytest.raises(PrologError, match=message):
        list(program.query(goal))


def test_prolog_and_goals_share_their_domains(load):
    less = load(":- use_module(library(clpfd)).\nless(X, Y) :- X #< Y.").relation("less", 2)
    x, y = var(), var()
    goals = less(x, y), all_domaino((x, y), range(4)), neq(x, 1), num(y) > 1
    assert set(run(0, (x, y), *goals)) == {(0, 2), (0, 3), (2, 3)}
