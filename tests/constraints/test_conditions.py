"""Counting, implication and order, on values that are not integers with domains."""

from datetime import date
from itertools import permutations

import pytest

from relational import (
    Relation,
    all_domaino,
    appendo,
    cardinalityo,
    circuito,
    domaino,
    eq,
    fail,
    fresh,
    implieso,
    lall,
    lany,
    lengtho,
    lesso,
    membero,
    neq,
    noto,
    ntho,
    num,
    pending,
    run,
    var,
)

x, y, n = var("x"), var("y"), var("n")


def in_any_order(term, *goals):
    """The answers, which must be the same in each order of the goals."""
    (answers,) = {tuple(sorted(run(0, term, *order), key=repr)) for order in permutations(goals)}
    return answers


def test_implications_repeat_no_answer():
    rules = [implieso(num(x) == k, num(y) >= k - 2) for k in range(12)]
    found = run(0, (x, y), all_domaino((x, y), range(12)), *rules)
    assert sorted(found) == [(a, b) for a in range(12) for b in range(12) if b >= a - 2]


def test_an_implication_waits_as_one_constraint():
    [(answer, _)] = run(0, (x, y), implieso(num(x) > 0, neq(y, "a")))
    assert repr(pending(answer)) == "(implieso(~x > 0, neq(~y, 'a')),)"
    assert run(0, x, *pending(answer), eq(y, "a"), membero(x, (0, 1))) == (0,)


def test_a_conclusion_gives_its_values_once():
    rule = implieso(eq(x, "a"), lany(membero(y, (1, 2, 2)), num(y) == 1))
    assert in_any_order(y, rule, eq(x, "a")) == (1, 2)


def test_any_goals_may_stand_in_an_implication():
    ends_in_one = fresh(lambda front: appendo(front, (1,), x))
    rule = implieso(ends_in_one, lengtho(x, y))
    choices = membero(x, ((1, 1), (2,))), membero(y, (1, 2))
    assert in_any_order((x, y), rule, *choices) == (((1, 1), 2), ((2,), 1), ((2,), 2))


def test_an_equation_is_counted_again_when_its_sides_grow():
    goals = num(n) == num(eq(x, (1, 2))), eq(x, (1, y)), membero(y, (2, 3))
    assert in_any_order((y, n), *goals) == ((2, 1), (3, 0))


def test_counting_a_comparison_of_reals_splits_them():
    assert repr(run(0, (x, n), num(n) == num(num(x) > 0))) == "((~x{~x <= 0}, 0), (~x{~x > 0}, 1))"


@pytest.mark.parametrize(
    "low",
    [
        noto(num(y) > 20),
        num(num(y) > 20) == 0,
        implieso(num(y) > 20, fail),
        noto(lall(num(y) > 20, num(y) < 99)),
    ],
)
def test_a_negated_comparison_is_true_of_a_missing_value(low):
    pay = Relation.of([{"who": "a", "pay": 10}, {"who": "b", "pay": 30}, {"who": "c"}])
    assert in_any_order(x, pay(x, y), low) == ("a", "c")


def test_what_cannot_be_counted_is_named():
    with pytest.raises(TypeError, match="aggregateo"):
        num(appendo(x, y, n))
    with pytest.raises(TypeError, match=r"write num\(~x > 0\)"):
        num(y) + (num(x) > 0)
    with pytest.raises(TypeError, match="dict from integers"):
        cardinalityo((x, y), {"a": 1})


@pytest.mark.parametrize("values", [("ant", "bee"), (date(2020, 1, 9), date(2020, 2, 1)), (0.5, 1)])
def test_lesso_is_pythons_order(values):
    assert in_any_order((x, y), lesso(x, y), membero(x, values), membero(y, values)) == (values,)


def test_lesso_can_be_counted_and_implied():
    words = membero(x, ("ant", "bee")), membero(y, ("ant", "bee"))
    assert in_any_order((x, y), num(lesso(x, y)) == 1, *words) == (("ant", "bee"),)
    assert in_any_order(x, implieso(lesso(x, "b"), lesso(y, x)), eq(y, "z"), words[0]) == ("bee",)


def test_lesso_of_unlike_values_is_an_error_unless_it_is_guarded():
    with pytest.raises(TypeError, match=r"lesso\('a', 3\)"):
        run(0, x, lesso(x, 3), membero(x, ("a", 1)))
    assert run(0, x, lesso(x, 3), membero(x, ("a", 1)), neq(x, "a")) == (1,)


def test_a_constraint_on_a_list_waits_for_its_length():
    assert in_any_order(x, circuito(x), lengtho(x, 3), eq(x, (1, y, n))) == ((1, 2, 0),)


def test_ntho_on_a_domain_does_not_branch():
    indices = [var() for _ in range(40)]
    items = [var() for _ in indices]
    lookups = [ntho(index, (5, 3, 4), item) for index, item in zip(indices, items, strict=True)]
    goals = all_domaino(indices, range(9)), *lookups, sum(map(num, items)) == 120
    assert run(0, indices, *goals, timeout=60) == ([1] * 40,)
    assert run(0, y, domaino(x, range(2)), ntho(x, ("a", 1.5), y)) == ("a", 1.5)
