"""Fairness, depth, order, and the controls on a search."""

import _thread
import os
import subprocess
import sys
import threading
from itertools import count, islice, pairwise, product

import kanren
import pytest

from relational import (
    Stats,
    TimeLimitError,
    appendo,
    conde,
    conso,
    eq,
    lall,
    lany,
    lengtho,
    membero,
    neq,
    noto,
    num,
    relation,
    run,
    var,
    vars,
)

x, y, z = var("x"), var("y"), var("z")


@relation
def loop():
    return loop()


@relation
def bush():
    return lany(bush(), lall(eq(var(), 1), bush()))


@relation
def always(term, value):
    return lany(eq(term, value), always(term, value))


@relation
def natural(n):
    """Left recursive, on purpose."""
    m = var()
    return conde([natural(m), num(n) == num(m) + 1], [eq(n, 0)])


@relation
def size(items, n):
    rest, m = var(), var()
    return conde(
        [eq(items, ()), eq(n, 0)], [conso(var(), rest, items), size(rest, m), num(n) == num(m) + 1]
    )


@pytest.mark.parametrize("endless", [loop(), bush(), noto(loop()), lall(natural(y), eq(y, -1))])
def test_a_branch_without_answers_starves_no_other(endless):
    assert set(run(2, x, lany(endless, eq(x, 1), endless, eq(x, 2)), timeout=30)) == {1, 2}
    assert run(1, x, membero(x, (1, 2)), conde([eq(x, 1), endless], [eq(x, 2)]), timeout=30) == (2,)


def test_endless_answers_are_interleaved():
    assert set(run(12, x, lany(always(x, 5), always(x, 6), always(x, 7)))) == {5, 6, 7}
    assert (2, 2) in run(100, (x, y), natural(x), natural(y))
    assert len(set(run(200, x, natural(x)))) == 200

    def evens(state):
        return ({**state, x: n} for n in count(0, 2))

    assert 1 in run(10, x, lany(evens, eq(x, 1)))


def test_finite_choices_keep_their_order():
    assert run(0, x, membero(x, range(2000))) == tuple(range(2000))
    assert run(0, (x, y), membero(x, (1, 2)), membero(y, (3, 4))) == tuple(product((1, 2), (3, 4)))


def test_a_lazy_run_gives_the_same_answers_in_the_same_order():
    goal = appendo(x, y, z)
    assert [len(a) for a in islice(run(None, x, goal), 400)] == [len(a) for a in run(400, x, goal)]
    assert run(0, x, membero(x, (1, 1, 2)), results_filter=dict.fromkeys) == (1, 2)


def test_the_order_does_not_depend_on_the_hash_seed():
    code = (
        "from relational import run, var, membero, nexto; x, y = var('x'), var('y')\n"
        "print(run(0, (x, y), membero(x, set('abcd')), nexto(x, y, tuple('dbca'))))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    }
    assert len(outputs) == 1


def test_long_conjunctions_and_lists_meet_no_recursion_limit():
    bits = vars(6000)
    assert run(1, bits[-1], *(lany(eq(b, 0), eq(b, 1)) for b in bits), eq(bits[-1], 1)) == (1,)
    assert len(run(0, x, membero(x, tuple(range(20_000))))) == 20_000
    assert run(0, x, size(tuple(range(10_000)), x)) == (10_000,)
    assert run(0, y, lengtho(x, 20_000), lengtho(x, y)) == (20_000,)
    nested = eq(x, 1)
    for _ in range(1100):
        nested = lall(lany(nested, eq(0, 1)), eq(y, 2))
    assert run(0, x, nested) == (1,)


def test_long_chains_of_aliases():
    names = vars(20_000)
    for links in (pairwise(names), ((names[0], name) for name in names)):
        assert run(0, names, *(eq(a, b) for a, b in links), eq(names[-1], 1)) == ([1] * 20_000,)


def steps(n, *goals):
    run(n, 0, *goals, stats=(stats := Stats()), timeout=30)
    return stats.steps


def test_a_late_contradiction_is_not_found_by_enumeration():
    bits = vars(30)
    free = [membero(bit, (0, 1)) for bit in bits]
    assert steps(1, *free, eq(bits[-1], 1)) < 500
    different = [(a, b) for a in range(3) for b in range(3) if a != b]
    pigeons = vars(4)
    holes = [membero((a, b), different) for i, a in enumerate(pigeons) for b in pigeons[:i]]
    assert steps(0, *free, *holes) < 5000


def test_a_users_relations_are_planned_like_ours():
    @relation
    def item(term, items):
        rest = var()
        return conde([conso(term, var(), items)], [conso(var(), rest, items), item(term, rest)])

    bits = vars(30)
    assert steps(1, *(item(bit, (0, 1)) for bit in bits), eq(bits[0], 1)) < 5000


@pytest.mark.parametrize(
    "goal", [loop(), noto(loop()), kanren.lall(loop()), membero(x, range(10**9)), natural(x)]
)
def test_time_limit(goal):
    with pytest.raises(TimeLimitError, match=r"limit of 0\.05 s"):
        run(0, x, goal, timeout=0.05)


def test_ctrl_c_leaves_everything_usable():
    goal = lany(eq(x, 1), bush())
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        run(0, x, goal, timeout=60)
    assert run(1, x, goal) == (1,)


def test_a_ctrl_c_that_lands_in_a_finalizer_is_not_lost():
    class Finalized:
        def __del__(self):
            raise KeyboardInterrupt

    @relation
    def unlucky():
        Finalized()
        return loop()

    with pytest.raises(KeyboardInterrupt):
        run(0, x, unlucky(), timeout=30)


def test_trace_and_statistics():
    @relation
    def small(n):
        return membero(n, (1, 2))

    events, stats = [], Stats()
    assert run(0, x, neq(x, 1), small(x), trace=events.append, stats=stats) == (2,)
    assert list(map(str, events)) == [
        "call small(~x)",
        "  call membero(~x, (1, 2))",
        "    fail neq(1, 1)",
        "  answer membero(2, (1, 2))",
        "answer small(2)",
    ]
    assert (stats.answers, stats.calls, stats.branches, stats.failures) == (1, 4, 2, 2)
