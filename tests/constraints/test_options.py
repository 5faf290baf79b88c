"""`distinct`, several costs and `TimeLimitError.answers`, and the hand-over to CP-SAT."""

import pickle
import random
import signal
import subprocess
import sys
import threading
from contextvars import copy_context
from itertools import combinations, permutations, product

import pytest

from relational import (
    Stats,
    TimeLimitError,
    all_domaino,
    conde,
    distincto,
    domaino,
    eq,
    findallo,
    lany,
    lengtho,
    membero,
    neq,
    num,
    onceo,
    project,
    relation,
    run,
    succeed,
    var,
    vars,
)
from relational.engine.control import Clock, cost_watcher
from relational.engine.labelling import model

x, y, z = var("x"), var("y"), var("z")
X, Y, Z = num(x), num(y), num(z)
forever = relation(lambda: forever())


def test_distinct_gives_each_value_once():
    assert run(0, x, all_domaino((x, y), range(3)), y >= X, distinct=True) == (0, 1, 2)
    assert run(0, x, membero(x, (1, 2, 1, (3,), 2, (3,))), distinct=True) == (1, 2, (3,))
    assert run(2, x, membero(x, (1, 1, 1, 2, 3)), distinct=True) == (1, 2)
    open_answers = lany(eq(x, (var(), 1)), eq(x, (var(), 1)), neq(x, 1), neq(x, 1), neq(x, 2))
    assert len(run(0, x, open_answers, distinct=True)) == 3


def test_distinct_repeats_no_case_of_a_disjunction():
    goals = [lany(k != X, k - 2 <= Y) for k in range(12)]
    stats, both = Stats(), all_domaino((x, y), range(12))
    answers = run(0, (x, y), both, *goals, distinct=True, stats=stats)
    assert sorted(answers) == [(a, b) for a in range(12) for b in range(12) if b >= a - 2]
    assert stats.steps < 10_000


@pytest.mark.parametrize("size", [10, 10**12])
def test_distinct_does_not_search_what_is_hidden(size):
    hidden = vars(12)
    goals = all_domaino(hidden, range(size)), domaino(x, range(5))
    assert run(0, x, *goals, distinct=True, timeout=60) == (0, 1, 2, 3, 4)
    below = num(hidden[0]) + hidden[1] < x
    assert run(0, x, *goals, below, distinct=True, timeout=60) == (1, 2, 3, 4)
    assert run(0, x, *goals, below, distinct=True, minimize=X // 3, timeout=60) == (1, 2)
    assert run(0, "yes", *goals, distinct=True, timeout=60) == ("yes",)


@pytest.mark.parametrize("values", ["ab", "abcdefghijklmnop"])
def test_distinct_does_not_go_through_hidden_choices(values):
    goals = [membero(hidden, tuple("0123456789")) for hidden in vars(12)]
    for position in (0, 12):
        shown = [*goals[:position], membero(x, tuple(values)), *goals[position:]]
        assert run(0, x, *shown, distinct=True, timeout=20) == tuple(values)
    endless = membero(x, tuple(values)), lengtho(y, z)
    assert run(0, (x, 0.5), *endless, distinct=True, timeout=20) == tuple(product(values, [0.5]))


def test_a_hidden_value_that_a_later_goal_refuses_loses_no_answer(solver):
    def is_seven(state):
        yield from eq(y, 7)(state)

    goals = all_domaino((x, y), range(9)), y > X
    assert sorted(run(0, x, *goals, is_seven, distinct=True)) == list(range(7))
    assert run(0, (x, y), *goals, is_seven, minimize=X + y) == ((0, 7),)


@pytest.mark.parametrize("options", [{"distinct": True}, {"maximize": x}])
def test_the_options_do_not_change_what_a_subquery_finds(options):
    first = onceo(membero(x, (1, 2, 3)))
    assert set(run(0, x, membero(y, (1, 2)), first, **options)) == {1}
    assert run(0, x, onceo(domaino(x, range(1, 4))), **options) == (1,)
    counted = findallo(y, conde([domaino(y, range(3))]), z)
    assert run(0, z, domaino(x, (1, 2)), counted, **options)[0] == (0, 1, 2)


@pytest.mark.parametrize("restrict", [domaino, membero])
def test_each_cost_decides_among_the_ties_of_those_before(solver, restrict):
    rows = [row for row in product(range(4), repeat=3) if sum(row) >= 4]
    goals = [restrict(each, range(4)) for each in (x, y, z)] + [X + y + z >= 4]
    costs = [lambda a, b, c: a + b + c, lambda a, b, c: abs(a - b), lambda a, b, c: c / 2]
    for chosen, (option, best) in zip(
        permutations(costs, 2), [("minimize", min), ("maximize", max)] * 3, strict=True
    ):
        keys = {row: [cost(*row) for cost in chosen] for row in rows}
        expected = [row for row in rows if keys[row] == best(keys.values())]
        options = {option: tuple(cost(X, Y, Z) for cost in chosen)}
        assert sorted(answers := run(0, (x, y, z), *goals, **options)) == expected
        assert run(1, (x, y, z), *goals, **options) == answers[:1]


def test_costs_over_facts_and_named_costs(solver):
    offers = membero((x, y, z), [("a", 2, 9), ("b", 1, 5), ("c", 1, 3), ("c", 1, 3), ("d", 1, 4)])
    assert run(0, x, offers, minimize=(y, z)) == ("c", "c")
    assert run(0, x, offers, minimize=[y, -Z], distinct=True) == ("b",)
    priced = all_domaino((x, y), range(5)), X + y >= 3, Z == 1.5 * X + 2.25 * Y
    assert run(0, (x, y, z), *priced, minimize=z) == ((3, 0, 4.5),)
    with pytest.raises(ValueError, match="empty"):
        run(0, x, offers, minimize=())


def test_one_best_answer_does_not_wait_for_its_repeats():
    cells = vars(40)
    goals = [lany(num(cell) >= 0, num(cell) <= 1) for cell in cells]
    for n in (1, 3):
        found = run(n, x, all_domaino([x, *cells], (0, 1)), *goals, maximize=x, timeout=60)
        assert found == (1,) * n


def test_a_time_limit_keeps_the_answers_so_far():
    goal = lany(membero(x, (3, 1, 2, 1)), forever())
    for options, expected in [
        ({}, (3, 1, 2, 1)),
        ({"minimize": x}, (1, 1)),
        ({"minimize": x, "distinct": True}, (1,)),
        ({"results_filter": lambda answers: (n for n in answers if n > 1)}, (3, 2)),
    ]:
        with pytest.raises(TimeLimitError) as caught:
            run(0, x, goal, timeout=0.2, **options)
        assert pickle.loads(pickle.dumps(caught.value)).answers == expected
    inner = project(lambda: run(0, y, lany(eq(y, 1), forever())) and succeed)
    with pytest.raises(TimeLimitError) as caught:
        run(0, x, inner, timeout=0.05)
    assert caught.value.answers == ()


def golomb(marks):
    """No solver proves the shortest ruler of many marks, but each soon finds some ruler."""
    places, gaps = vars(marks), []
    goals = [all_domaino(places, range(marks**2 * 2)), eq(places[0], 0)]
    for i, j in combinations(range(marks), 2):
        gaps.append(gap := var())
        goals += [domaino(gap, range(1, marks**2 * 2)), num(gap) == num(places[j]) - places[i]]
    return places, [*goals, distincto(gaps)]


@pytest.mark.parametrize("patience", [model.PATIENCE, float("inf")])
def test_a_time_limit_keeps_the_best_so_far_of_either_solver(monkeypatch, patience):
    pytest.importorskip("relational.finite.cpsat")
    monkeypatch.setattr(model, "PATIENCE", patience)
    rng, taken, told = random.Random(0), vars(120), []
    goals = [all_domaino(taken, (0, 1))]
    rows = [[rng.randint(1, 1000) for _ in taken] for _ in range(20)]
    total = lambda row, values: sum(k * value for k, value in zip(row, values, strict=True))  # noqa: E731
    goals += [total(row, map(num, taken)) <= sum(row) // 2 for row in rows]
    worth = [sum(column) // 20 + rng.randint(0, 50) for column in zip(*rows, strict=True)]

    def stop_at_the_first(costs):
        told.append(costs)
        Clock.running.get().deadline = 0

    (context := copy_context()).run(cost_watcher.set, stop_at_the_first)
    with pytest.raises(TimeLimitError) as caught:
        context.run(run, 1, taken, *goals, maximize=total(worth, map(num, taken)), timeout=600)
    [best] = caught.value.answers
    assert all(total(row, best) <= sum(row) // 2 for row in rows)
    assert told[-2:] == [(total(worth, best),), None]


@pytest.mark.parametrize("solver", ["cpsat"], indirect=True)
def test_ctrl_c_stops_cpsat_and_leaves_no_thread(solver):
    places, goals = golomb(14)
    threads, previous = threading.active_count(), signal.getsignal(signal.SIGALRM)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.7)
        with pytest.raises(KeyboardInterrupt):
            run(1, places, *goals, minimize=places[-1])
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert threading.active_count() == threads


@pytest.mark.parametrize("size", [2**53, 2**63, 10**30])
def test_an_integer_too_large_for_cpsat_is_never_cut_short(solver, size):
    goals = all_domaino((x, y), range(4)), y != X
    assert run(0, (x, y), *goals, minimize=size * X + (size + 1) * Y) == ((1, 0),)
    assert run(0, (x, y), *goals, size * X + y == size + 2) == ((1, 2),)
    near = all_domaino((x, y), range(size, size + 4))
    assert run(0, (x, y), near, X == Y + 3) == ((size + 3, size),)


def test_a_wrong_solution_from_cpsat_is_not_given(monkeypatch):
    cpsat = pytest.importorskip("relational.finite.cpsat")
    monkeypatch.setattr(model, "PATIENCE", 1)
    monkeypatch.setattr(cpsat.Solver, "_find", lambda *_: (0, 0, 0))
    goals = all_domaino((x, y, z), range(4)), X + y + z == 8
    assert run(1, X.args, *goals, minimize=x) == ((2,),)


@pytest.mark.parametrize("solver", ["cpsat"], indirect=True)
def test_the_race_does_not_decide_which_answer_comes(solver, monkeypatch):
    from relational.finite import cpsat

    monkeypatch.setattr(cpsat, "_FIRST_EFFORT", 1e-5)
    (places, goals), found = golomb(5), set()
    for seed in range(3):
        monkeypatch.setitem(cpsat._RACE, "random_seed", seed)
        found.add(repr(run(3, places, *goals, minimize=places[-1])))
    [answers] = map(eval, found)
    assert [ruler[-1] for ruler in answers] == [11] * 3


SCRIPT = """
import sys
from relational import *
from relational.engine.labelling import model

cells = vars(8)
goals = all_domaino(cells, range(10)), distincto(cells), sum(map(num, cells)) == 30
print(len(run(5, cells, *goals)), Puzzle({"a": ["p", "q"]}, ["p < q"]).solve().status)
assert "ortools" not in sys.modules
sys.modules["ortools"], model.PATIENCE = None, 1
for _ in range(2):
    print(run(1, cells[0], *goals, maximize=cells[0]))
"""


def test_without_cpsat_the_answers_come_with_one_warning():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True
    )
    assert done.stdout == "5 unique\n(9,)\n(9,)\n"
    assert done.stderr.count("relational-logic[cpsat]") == 1
