"""Long searches: their memory and their depth."""

import gc
import operator
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise, product

import pytest

from relational import (
    appendo,
    conde,
    cons,
    consult,
    eq,
    membero,
    neq,
    num,
    relation,
    run,
    var,
    vars,
)
from relational.kernel import Stress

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
def test_a_tail_recursion_runs_in_constant_memory(make, monkeypatch):
    monkeypatch.setattr(Stress, "is_on", True)  # So that garbage does not hide what is kept.
    # Other threads' memory is traced too, but a leak would show each time.
    short, long = (min(peak(make(n)) for _ in range(2)) for n in (50, 1000))
    assert long < short + 12_000


@pytest.mark.parametrize(
    "step",
    [
        "member(X, [a, b]), !, X == a",
        "b_setval(count, N)",
        "setarg(1, State, s(N))",
        "atom_concat(a, N, _), _ is 2.5 * N",
        "freeze(X, true), X = N",
        "catch(throw(N), _, true), findall(X, member(X, [1, 2]), _)",
        "assertz(seen(N)), retract(seen(N)), !",
    ],
)
def test_a_loop_in_prolog_runs_in_constant_memory(step, monkeypatch):
    program = consult(
        text=f"loop(0, _) :- !. loop(N, State) :- {step}, M is N - 1, loop(M, State)."
    )
    monkeypatch.setattr(Stress, "is_on", True)

    def alive(n):
        query = program.answers(f"loop({n}, state(0))")
        next(query)
        return query.machine.alive

    assert alive(10) + 200 > alive(200)


def test_a_deep_recursion_builds_a_deep_answer():
    [(term, depth)] = run(0, (x, n := var()), nested(30_000, x, n))
    for _ in range(depth):
        [term] = term
    assert (term, depth) == (0, 30_000)


def test_the_occurs_check_holds_in_a_branch_in_which_a_long_list_is_no_longer_ground():
    @relation
    def copied(items, end, out):
        head, tail, rest = vars(3)
        step = [eq(items, cons(head, tail)), eq(out, cons(head, rest)), copied(tail, end, rest)]
        return conde([eq(items, ()), eq(out, (end,))], step)

    @relation
    def closed(end, items, other):
        return conde([eq(end, 0), copied((), items, other)], [copied((), items, end)])

    items, end = vars(2)
    assert run(0, end, copied(tuple(range(100)), end, items), closed(end, items, var())) == (0,)


def test_threads_run_queries_of_their_own_and_leave_the_collector_as_it_was():
    def query(n):
        return run(0, x, membero(m := var(), (n, n + 1)), triangle(m, 0, x))

    before = gc.get_threshold(), gc.isenabled()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(query, range(1000, 1012)))
    assert [sorted(answers) for answers in found] == [
        [sum(range(n + 1)), sum(range(n + 2))] for n in range(1000, 1012)
    ]
    assert (gc.get_threshold(), gc.isenabled()) == before


def test_gathered_answers_come_in_the_order_of_lazy_ones():
    @relation
    def tree(t):
        left, right = vars(2)
        return conde(
            [membero(t, ("a", 1.5, var()))], [eq(t, (left, right)), tree(left), tree(right)]
        )

    lazy = [*islice(run(None, x, tree(x)), 3000)]
    assert repr(run(3000, x, tree(x))) == repr(tuple(lazy))


@pytest.mark.parametrize("seed", range(20))
def test_guards_and_integer_heads_choose_the_clauses_that_python_would(seed):
    rng = random.Random(seed)
    signs = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
    cases = [(rng.choice([None, *signs]), rng.randrange(4), rng.random() < 0.3) for _ in range(6)]

    @relation
    def choose(n, m, case):
        return conde(
            *(
                [
                    eq(n, k) if sign is None else sign(num(n), num(m) + k if adds else k),
                    eq(case, at),
                ]
                for at, (sign, k, adds) in enumerate(cases)
            )
        )

    for n, m in product([*range(-1, 5), 2.0], range(-1, 2)):
        expected = [
            at
            for at, (sign, k, adds) in enumerate(cases)
            if (n == k if sign is None else sign(n, k + m * adds))
        ]
        assert list(run(0, x, choose(n, m, x))) == expected


def test_the_occurs_check_walks_shared_parts_only_so_often():
    y = var()
    terms = vars(200)
    doubled = [eq(whole, (part, part)) for part, whole in pairwise([y, *terms])]
    assert run(0, 1, *doubled, eq(x, terms[-1])) == (1,)
    assert run(0, 1, *doubled, eq(x, (terms[-1], x))) == ()
    assert run(0, 1, *doubled, eq(y, terms[-1])) == ()


@pytest.mark.parametrize("length", [1, 31, 32, 33, 5000, 40_000, 300_000])
def test_a_list_comes_back_from_a_heap_of_any_size(length):
    items = tuple((n, "a") if n % 1000 == 999 else n for n in range(length))
    assert run(0, x, appendo(items, ("end",), x)) == ((*items, "end"),)
