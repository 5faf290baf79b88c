import random
from itertools import product
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relational import (
    Relation,
    Stats,
    appendo,
    conde,
    domaino,
    eq,
    facts,
    lall,
    lany,
    lengtho,
    membero,
    neq,
    noto,
    num,
    pending,
    relation,
    run,
    var,
)

x, y = var("x"), var("y")


def closures(edge):
    @relation(tabled=True)
    def left(a, c):
        return conde([left(a, b := var()), edge(b, c)], [edge(a, c)])

    @relation(tabled=True)
    def right(a, c):
        return conde([edge(a, b := var()), right(b, c)], [edge(a, c)])

    @relation(tabled=True)
    def double(a, c):
        return conde([double(a, b := var()), double(b, c)], [edge(a, c)])

    @relation(tabled=True)
    def mutual(a, c):
        return lany(further(a, c), edge(a, c))

    @relation
    def further(a, c):
        return lall(mutual(a, b := var()), mutual(b, c))

    return left, right, double, mutual


@settings(max_examples=40)
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=10))
def test_reachability_agrees_with_warshall(edges):
    paths = set(edges)
    for via in range(6):
        paths |= {(a, d) for a, b in paths for c, d in paths if b == via == c}
    facts(edge := Relation(), *sorted(edges))
    for path in closures(edge):
        assert sorted(run(0, (x, y), path(x, y))) == sorted(paths)
        assert sorted(run(0, x, path(x, 0))) == sorted(a for a, b in paths if b == 0)
        assert sorted(run(0, x, path(x, x))) == sorted(a for a, b in paths if a == b)
        cut_off = run(0, x, noto(path(0, x)), membero(x, range(6)))
        assert sorted(cut_off) == [n for n in range(6) if (0, n) not in paths]


def test_plain_recursion_needs_no_table_on_a_tree():
    facts(parent := Relation(), ("a", "b"), ("b", "c"), ("b", "d"))

    @relation
    def ancestor(a, c):
        return conde([parent(a, c)], [parent(a, b := var()), ancestor(b, c)])

    assert sorted(run(0, x, ancestor("a", x))) == ["b", "c", "d"]


def test_a_symmetric_rule_sees_facts_added_between_queries():
    facts(wed := Relation(), ("a", "b"))
    married = relation(tabled=True)(lambda a, b: lany(married(b, a), wed(a, b)))
    assert sorted(run(0, (x, y), married(x, y))) == [("a", "b"), ("b", "a")]
    facts(wed, ("c", "d"))
    assert run(0, x, married("d", x)) == ("c",)


def test_tables_share_work_and_go_deep():
    @relation(tabled=True)
    def fibonacci(n, f):
        a, b = var(), var()
        if n < 2:
            return eq(f, n)
        return lall(fibonacci(n - 1, a), fibonacci(n - 2, b), num(f) == num(a) + b)

    a, b = 0, 1
    for _ in range(2000):
        a, b = b, a + b
    assert run(0, x, fibonacci(2000, x)) == (a,)


def test_an_endless_table_streams_and_is_fair():
    @relation(tabled=True)
    def natural(n):
        return conde([natural(m := var()), num(n) == num(m) + 1], [eq(n, 0)])

    assert run(5, x, natural(x)) == (0, 1, 2, 3, 4)
    assert "other" in run(20, x, lany(natural(x), eq(x, "other")))


def test_constraints_are_part_of_a_tabled_answer():
    @relation(tabled=True)
    def not_one(n):
        return lall(neq(n, 1), lany(not_one(n), eq(0, 0)))

    [answer] = run(0, x, not_one(x))
    assert repr(pending(answer)) == "(neq(~x, 1),)"
    assert run(0, x, not_one(x), membero(x, (1, 2))) == (2,)


@pytest.mark.parametrize("leak", [lambda a: eq(a, y), lambda a: eq(y, 2), lambda a: neq(y, 1)])
@pytest.mark.parametrize("wrap", [lambda body: body, relation])
def test_a_variable_from_outside_is_refused(leak, wrap):
    leaky = relation(tabled=True)(lambda a: wrap(leak)(a))
    with pytest.raises(ValueError, match="Pass that as an argument"):
        run(0, x, eq(y, 1), leaky(x))


def test_a_list_that_a_table_makes_can_become_a_tuple_or_a_list():
    single = relation(tabled=True)(lambda items: lengtho(items, 1))
    for items in ((1,), [1]):
        assert run(0, x, single(x), eq(x, items)) == (items,)
    assert run(0, x, single(x), membero(1, x)) == ([1],)


def test_a_tabled_call_knows_the_domains_and_lengths_of_its_arguments():
    @relation(tabled=True)
    def triangle(n, total):
        m, rest = var(), var()
        more = [num(n) > 0, num(m) == num(n) - 1, triangle(m, rest), num(total) == num(rest) + n]
        return conde([eq(n, 0), eq(total, 0)], more)

    assert sorted(run(0, y, domaino(x, range(5)), triangle(x, y), timeout=30)) == [0, 1, 3, 6, 10]
    has_two = relation(tabled=True)(lambda items: membero(2, items))
    assert set(run(0, x, appendo(x, y, (1, 2, 3)), has_two(x), timeout=30)) == {(1, 2), (1, 2, 3)}


def test_constraints_that_print_alike_are_both_kept():
    small, big = relation(lambda n: eq(n, 1)), relation(lambda n: eq(n, 3))
    middle = relation(tabled=True)(lambda n: lall(noto(small(n)), noto(big(n))))
    assert run(0, x, middle(x), membero(x, (1, 2, 3))) == (2,)


def test_negations_share_what_they_learn_of_tabled_calls():
    @relation(tabled=True)
    def wins(heap):
        return lany(noto(wins(heap - take)) for take in (1, 2, 3) if take <= heap)

    assert sorted(run(0, x, membero(x, range(57, 62)), wins(x), timeout=30)) == [57, 58, 59, 61]


def test_a_best_value_is_final_before_it_is_used():
    @relation(tabled="max")
    def value(heap, v):
        take, rest, theirs = var(), var(), var()
        move = [membero(take, (1, 2)), num(heap) >= take, num(rest) == num(heap) - take]
        return conde([eq(heap, 0), eq(v, -1)], [*move, value(rest, theirs), num(v) == -num(theirs)])

    values = run(0, (x, y), membero(x, range(200, -1, -7)), value(x, y), timeout=60)
    assert sorted(values) == [(n, 1 if n % 3 else -1) for n in range(4, 201, 7)]


@pytest.mark.parametrize("seed", range(10))
def test_shortest_paths_agree_with_floyd(seed):
    rng = random.Random(seed)
    best = {(rng.randrange(7), rng.randrange(7)): rng.randrange(9) for _ in range(14)}
    facts(edge := Relation(), *((*ends, length) for ends, length in best.items()))
    for via, a, c in product(range(7), repeat=3):
        if (a, via) in best and (via, c) in best:
            best[a, c] = min(best.get((a, c), inf), best[a, via] + best[via, c])

    @relation(tabled="min")
    def path(first, second, a, c, d):
        b, near, far = var(), var(), var()
        legs = first(a, b, near), second(b, c, far)
        return conde([edge(a, c, d)], [*legs, num(d) == num(near) + far])

    left = relation(lambda *args: path(left, edge, *args))
    right = relation(lambda *args: path(edge, right, *args))
    double = relation(lambda *args: path(double, double, *args))
    for shortest in (left, right, double):
        assert sorted(run(0, ((x, y), d := var()), shortest(x, y, d))) == sorted(best.items())


def test_small_improvements_do_not_multiply():
    """Taken depth first, these edges give an exponential number of ever shorter paths."""
    edge = Relation()
    for n in range(14):
        facts(edge, (n, n + 1, 2 ** (15 - n)), (n, n + 0.5, 0), (n + 0.5, n + 1, 0))

    @relation(tabled="min")
    def path(a, c, d):
        b, near, far = var(), var(), var()
        return conde([edge(a, c, d)], [path(a, b, near), edge(b, c, far), num(near) + far == d])

    assert run(0, x, path(0, 14, x), stats=(stats := Stats())) == (0,)
    assert stats.steps < 10_000


def test_a_tabled_goal_takes_what_an_untabled_one_does():
    either = relation(tabled=True)(lambda a: lany(domaino(a, range(3)), eq(a, (2,))))
    assert run(0, x, either((2,)), eq(x, 1)) == (1,)
    other = relation(tabled=True)(lambda a: noto(relation(lambda: eq(a, 1))()))
    assert run(0, x, other(x), membero(x, (1, 2))) == (2,)
    unlike = relation(tabled=True)(
        lambda a, b: lall(membero(b, (1, 2)), noto(relation(lambda: eq(a, b))()))
    )
    assert sorted(run(0, (x, y), unlike(x, y), membero(x, (1, 2)))) == [(1, 2), (2, 1)]
    goals = other(x), other(y), membero(x, (1, 2)), membero(y, (1, 3))
    assert run(0, (x, y), *goals) == ((2, 3),)


def test_a_best_argument_needs_an_argument():
    with pytest.raises(TypeError, match="so it needs one"):
        relation(tabled="min")(lambda: eq(1, 1))()
