"""A query that runs away is stopped by time, memory or Ctrl-C, and the next one works."""

import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from relational import (
    MemoryLimitError,
    PrologError,
    TimeLimitError,
    appendo,
    conde,
    consult,
    domaino,
    eq,
    findallo,
    fresh,
    lall,
    membero,
    noto,
    num,
    project,
    relation,
    run,
    var,
    why,
)
from relational.engine.control import Clock

x, y = var("x"), var("y")
LIMIT = 2**22


@relation
def deeper(n):
    return fresh(lambda m: lall(deeper(("s", m)), membero(m, (n,))))


@relation(tabled=True)
def counting(n):
    return conde([eq(n, 0)], [fresh(lambda m: lall(counting(m), num(m) + 1 == n))])


@relation
def hoarding(kept):
    return project(lambda kept: hoarding(kept.more()), kept)


class Hoard:
    """One atom, which holds ever more of Python's memory."""

    def __init__(self, rest=None):
        self.rest, self.bulk = rest, b"x" * 10**4

    def more(self):
        return Hoard(self)


@relation
def multiplying(n):
    return fresh(lambda m: lall(num(n) * 3**5000 == m, multiplying(m)))


RUNAWAYS = {
    "a recursion": lambda: deeper(0),
    "within a negation": lambda: noto(deeper(0)),
    "a table": lambda: lall(counting(x), num(x) < 0),
    "an aggregate": lambda: findallo(y, membero(y, range(10**12)), x),
    "Python's objects": lambda: hoarding(Hoard()),
}
ENDLESS = {
    "big integers": lambda: run(1, x, multiplying(3**500_000)),
    "huge domains": lambda: run(
        1, x, domaino(x, range(10**12)), domaino(y, range(10**12)), project(lambda n: eq(n, -1), x)
    ),
    "a factorial in Prolog": lambda: next(
        consult(text="f(N, F) :- G is F * N, M is N + 1, f(M, G).").query("F is 7**400000, f(1, F)")
    ),
}


def the_next_query_works():
    return run(0, x, appendo(x, y, (1,))) == ((), (1,))


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_ends_at_its_memory_limit(name):
    # A new process has no freed memory to grow into unseen.
    code = f"from tests.logic.test_limits import *; stopped(RUNAWAYS[{name!r}]())"
    root = __file__.rpartition("tests")[0]
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path.append({root!r}); {code}"],
        check=True,
        timeout=100,
    )


def stopped(goal):
    with pytest.raises(MemoryLimitError, match="limit of 4 MB"):
        run(0, x, goal, memory_limit=LIMIT)
    assert the_next_query_works()


def test_the_limit_holds_for_proofs_and_in_prolog():
    with pytest.raises(MemoryLimitError):
        why(deeper(0), memory_limit=LIMIT)
    program = consult(text=f":- set_prolog_flag(stack_limit, {LIMIT}). p(X) :- p(s(X)), p(X).")
    with pytest.raises(PrologError, match="limit of 4 MB"):
        next(program.query("p(0)"))
    assert list(program.query("X = 1")) == [{"X": 1}]


@pytest.mark.parametrize("limit", [512, -1, float("nan")])
def test_a_limit_that_is_not_in_bytes_is_refused(limit):
    with pytest.raises(ValueError, match="number of bytes"):
        run(0, x, eq(x, 1), memory_limit=limit)


@pytest.mark.parametrize("name", ENDLESS)
def test_a_time_limit_ends_it(name):
    with pytest.raises(TimeLimitError), Clock(0.1).enforced():
        ENDLESS[name]()
    assert the_next_query_works()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_ends_it(name):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1, 0.5)
            ENDLESS[name]()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert the_next_query_works()


def test_thousands_of_lazy_queries_are_alive_at_once():
    def started(n):
        next(answers := run(None, x, appendo(x, y, (n, n + 1))))
        return answers

    queries = [started(n) for n in range(2000)]
    assert [next(answers) for answers in queries] == [(n,) for n in range(2000)]
    tracemalloc.start()
    queries = [started(n) for n in range(50)]
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < 50 * 100_000


def test_threads_run_their_own_queries_and_may_hand_one_on():
    def first(n):
        answers = run(None, x, counting(y), num(y) * n == x)
        return list(islice(answers, 100)), answers

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(first, range(1, 9)))
    finally:
        sys.setswitchinterval(interval)
    for n, (found, rest) in enumerate(results, 1):
        assert [*found, next(rest)] == list(range(0, 101 * n, n))
