"""Work grows with what the answers need. It is counted in steps and in calls of functions."""

import sys
from itertools import pairwise

import pytest

from relational import (
    Relation,
    Stats,
    TimeLimitError,
    aggregateo,
    all_domaino,
    appendo,
    betweeno,
    conde,
    conso,
    distincto,
    domaino,
    eq,
    facts,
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

x, y = var("x"), var("y")


def work(n, *goals):
    """Steps miss what one builtin does, so calls of functions are counted too."""
    calls, stats = 0, Stats()

    def count(*event):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        assert run(n, 0, *goals, stats=stats, timeout=120)
    finally:
        sys.setprofile(None)
    return calls + stats.steps + stats.branches


@relation
def without_zero(items):
    head, rest = vars(2)
    more = [conso(head, rest, items), noto(membero(head, (0,))), without_zero(rest)]
    return conde([eq(items, ())], more)


@relation
def no_zero_ahead(items):
    rest = var()
    more = [conso(var(), rest, items), noto(conso(0, (), rest)), no_zero_ahead(rest)]
    return conde([eq(items, ())], more)


@relation
def even(n):
    m = var()
    return conde([eq(n, 0)], [num(n) > 0, num(m) == num(n) - 1, noto(even(m))])


@relation
def total(items, n):
    head, rest, m = vars(3)
    more = [conso(head, rest, items), num(n) == num(m) + head, total(rest, m)]
    return conde([eq(items, ()), eq(n, 0)], more)


def partly_bound_facts(n):
    facts(edge := Relation(), *(((i, "a"), i + 1) for i in range(n)))
    return 0, membero(x, range(n)), edge((x, var()), y)


def count_for_each(n):
    facts(edge := Relation(), *((i // 2, i) for i in range(2 * n)))
    return 0, membero(x, range(n)), aggregateo(len, y, edge(x, y), 2)


def chain(n):
    links = [var(f"link{i}") for i in range(n)]
    return 1, all_domaino(links, range(n)), *(num(a) < b for a, b in pairwise(links))


def chain_of_reals(n):
    links = vars(n)
    ordered = [num(a) < b for a, b in pairwise(links)]
    return 1, *ordered, *(membero(link, (i,)) for i, link in enumerate(links))


QUERIES = {
    "a join of lists": lambda n: (0, membero(x, tuple(range(n))), membero(x, tuple(range(n)))),
    "partly bound facts": partly_bound_facts,
    "an aggregate for each": count_for_each,
    "a negation at each level": lambda n: (0, without_zero(tuple(range(1, n)))),
    "a negation of each tail": lambda n: (0, no_zero_ahead(tuple(range(1, n)))),
    "nested negations": lambda n: (0, even(2 * n)),
    "a sum that waits": lambda n: (0, total(tuple(range(n)), x)),
    "lists of each length": lambda n: (n, lengtho(x, y)),
    "each split": lambda n: (n, appendo(x, y, var())),
    "many neq": lambda n: (0, *(neq(x, i) for i in range(n)), membero(x, (0, n))),
    "many neq on a domain": lambda n: (0, domaino(x, range(n + 1)), *(neq(x, i) for i in range(n))),
    "many neq left waiting": lambda n: (0, *(neq(x, i) for i in range(n))),
    "a chain of <": chain,
    "a chain of <, and then its domains": lambda n: (1, *chain(n)[2:], chain(n)[1]),
    "a chain of < on reals": chain_of_reals,
    "a long street": lambda n: (0, betweeno(0, x, n - 1, tuple(range(n)))),
    "the end of a long street": lambda n: (0, betweeno(3, n // 2, x, tuple(range(n)))),
    "distinct pairs": lambda n: (0, distincto([(i, -i) for i in range(n)])),
}


@pytest.mark.parametrize("name", QUERIES)
def test_four_times_the_size_takes_about_four_times_the_work(name):
    _, small, large = (work(*QUERIES[name](n)) for n in (9, 100, 400))
    assert large < 6 * small


def test_a_join_has_no_cliff_at_the_planners_limit():
    below, above = (work(*QUERIES["a join of lists"](n), membero(y, (1,))) for n in (1024, 1025))
    assert above < 5 * below  # Below, more of the work is compiled and so is not counted.


@pytest.mark.parametrize(
    "make",
    [
        lambda: lengtho(x, 10**8),
        lambda: distincto([(var(), var()) for _ in range(5000)]),
        lambda: conde([num(y) == n, eq(n, -1)] for n in range(10**9)),
    ],
)
def test_the_time_limit_holds_within_one_goal(make):
    with pytest.raises(TimeLimitError):
        run(0, x, make(), timeout=0.05, stats=(stats := Stats()))
    assert stats.steps < 10**7
