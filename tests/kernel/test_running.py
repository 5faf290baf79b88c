"""Long searches: their memory, their depth, and how they are stopped."""

import gc
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from relational import conde, cons, eq, membero, neq, num, relation, run, var, vars

x = var("x")


@relation
def count_down(n):
    m = var()
    return conde([num(n) > 0, num(m) == num(n) - 1, count_down(m)], [eq(n, 0)])


@relation
def triangle(n, so_far, total):
    m, more = vars(2)
    step = [num(n) > 0, num(m) == num(n) - 1, num(more) == num(so_far) + n]
    return conde([eq(n, 0), eq(total, so_far)], [*step, triangle(m, more, total)])


@relation
def swap(n, pair):
    m, a, b = vars(3)
    step = [num(n) > 0, eq(pair, (a, b)), neq(a, b), num(m) == num(n) - 1]
    return conde([eq(n, 0)], [*step, swap(m, (b, a))])


@relation
def nested(n, term, depth):
    m, inner, less = vars(3)
    step = [num(n) > 0, num(m) == num(n) - 1, eq(term, cons(inner, ())), nested(m, inner, less)]
    return conde([eq(n, 0), eq(term, 0), eq(depth, 0)], [*step, num(depth) == num(less) + 1])


def peak(goal):
    tracemalloc.start()
    try:
        assert run(0, 0, goal) == (0,)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "make", [count_down, lambda n: triangle(n, 0, x), lambda n: swap(n, (1, 2))]
)
def test_a_tail_recursion_runs_in_constant_memory(make):
    _, short, long = (peak(make(n)) for n in (1, 200, 4000))
    assert long < short + 20_000


def test_a_deep_recursion_builds_a_deep_answer():
    [(term, depth)] = run(0, (x, n := var()), nested(30_000, x, n))
    for _ in range(depth):
        [term] = term
    assert (term, depth) == (0, 30_000)


def test_threads_run_queries_of_their_own_and_leave_the_collector_as_it_was():
    def query(n):
        return run(0, x, membero(m := var(), (n, n + 1)), triangle(m, 0, x))

    before = gc.get_threshold(), gc.isenabled()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(query, range(1000, 1012)))
    assert [sorted(it) for it in found] == [
        [sum(range(n + 1)), sum(range(n + 2))] for n in range(1000, 1012)
    ]
    assert (gc.get_threshold(), gc.isenabled()) == before


INTERRUPTED = """
import signal
from relational import *
signal.signal(signal.SIGALRM, signal.default_int_handler)
x, bits = var(), vars(40)
loop = relation(lambda: loop())
@relation(tabled=True)
def count(n):
    return lany(eq(n, 0), lall(count(m := var()), num(n) == num(m) + 1))
for goals in (
    [loop()],
    [noto(loop())],
    [count(x), num(x) < 0],
    [lengtho(x, 10**9)],
    [membero(bit, (0, 2)) for bit in bits] + [sum(map(num, bits)) == 41],
    [all_domaino(bits, range(9))],
):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        run(0, x, *goals)
    except KeyboardInterrupt:
        print(*run(0, x, appendo(x, (2,), (1, 2))))
"""


@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="needs an interval timer")
def test_ctrl_c_stops_every_kind_of_search():
    output = subprocess.check_output([sys.executable, "-c", INTERRUPTED], text=True, timeout=120)
    assert output.split() == ["(1,)"] * 6
