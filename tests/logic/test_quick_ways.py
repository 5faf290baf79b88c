"""Where the machine decides a goal by itself, it gives what the goal's own function does."""

import random
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import pytest

from relational import (
    all_domaino,
    appendo,
    conda,
    conde,
    cons,
    conso,
    eq,
    fail,
    lall,
    lany,
    lesso,
    membero,
    neq,
    nullo,
    num,
    record,
    relation,
    run,
    selecto,
    var,
    vars,
)

x, y, z = var("x"), var("y"), var("z")
Node = record("Node", "left key right")


@dataclass(frozen=True)
class Box:
    item: object


VALUES = [0, 1, 1.0, True, 2**70, "a", "b", None, (), [], (1,), [1], (1, y), cons(1, y), y, z]
VALUES += [range(0), range(1, 2), {1}, Box(1), Box(y), {"k": y}, Fraction(1)]


def outcome(goal):
    try:
        return repr(run(3, (x, y, z), goal))
    except (TypeError, ValueError) as error:
        return type(error)


@pytest.mark.parametrize("goal", [neq, lesso, lambda a, b: lall(nullo(a), eq(a, b))])
def test_a_constraint_in_a_clause_is_the_one_in_a_query(goal):
    in_a_clause = relation(lambda a, b: goal(a, b))
    for a, b in product(VALUES, repeat=2):
        assert outcome(in_a_clause(a, b)) == outcome(goal(a, b)), (a, b)


def test_a_head_matches_what_an_equation_does():
    heads = [value for value in VALUES if "~" not in repr(value)]

    @relation
    def position(value, at):
        return conde(*([eq(value, head), eq(at, n)] for n, head in enumerate(heads)))

    for value in heads:
        expected = [n for n, head in enumerate(heads) if run(1, x, eq(value, head))]
        assert list(run(0, x, position(value, x))) == expected, value


@pytest.mark.parametrize("kind", [tuple, list])
@pytest.mark.parametrize("length", [0, 1, 31, 32, 33])
def test_list_relations_in_a_clause_agree_with_python(kind, length):
    items = kind(range(length))
    member, split, select = (
        relation(lambda a, b: membero(a, b)),
        relation(lambda a, b, c: appendo(a, b, c)),
        relation(lambda a, b, c: selecto(a, b, c)),
    )
    assert run(0, x, member(x, items)) == tuple(items)
    assert run(0, y, split(x, y, items)) == tuple(items[n:] for n in range(length + 1))
    assert run(0, y, select(x, items, y)) == tuple(items[:n] + items[n + 1 :] for n in items)
    assert run(0, x, member(x, y), eq(y, items)) == tuple(items)


def test_a_choice_of_comparisons_in_a_clause_waits_for_domains():
    apart = relation(lambda a, b: lall(eq(a, a), lany(num(a) + 2 <= b, num(b) + 2 <= a)))
    expected = [(a, b) for a, b in product(range(5), repeat=2) if abs(a - b) >= 2]
    assert sorted(run(0, (x, y), all_domaino((x, y), range(5)), apart(x, y))) == expected
    assert [pair for pair in product(range(5), repeat=2) if run(0, x, apart(*pair))] == expected


def test_powers_are_pythons():
    power = relation(lambda a, b, c: num(c) == num(a) ** b)
    for a, b in product(
        [-(2**28), -3, -2, -1, 1, 2, 7, 2**28 + 1, 2**56], [-2, 0, 1, 2, 3, 55, 56, 64]
    ):
        assert run(0, x, power(a, b, x)) == (Fraction(a) ** b,)


def test_guards_on_the_fields_of_a_record_build_a_search_tree():
    @relation
    def insert(key, tree, out):
        left, own, right, new = vars(4)
        node = Node(left, own, right)
        return conde(
            [eq(tree, None), eq(out, Node(None, key, None))],
            [
                eq(tree, node),
                num(key) < own,
                eq(out, Node(new, own, right)),
                insert(key, left, new),
            ],
            [eq(tree, node), num(key) >= own, eq(out, (left, own, new)), insert(key, right, new)],
        )

    @relation
    def build(keys, tree, out):
        key, rest, next_tree = vars(3)
        step = [conso(key, rest, keys), insert(key, tree, next_tree), build(rest, next_tree, out)]
        return conde([eq(keys, ()), eq(tree, out)], step)

    def in_order(tree):
        return [*in_order(tree[0]), tree[1], *in_order(tree[2])] if tree else []

    keys = tuple(random.Random(0).choices([*range(50), 2.5, 2**60], k=200))
    assert [*map(in_order, run(0, x, build(keys, None, x)))] == [sorted(keys)]


@pytest.mark.parametrize("test", [eq, lambda a, b: num(a) < b, lambda a, b: num(a) == num(b) * 2])
def test_a_simple_condition_commits_as_any_other_does(test):
    def choice(condition):
        return conda([condition, eq(x, "then")], [eq(x, "else")])

    for a, b in product([0, 1, 2, 2.5, y, z], repeat=2):
        assert outcome(choice(test(a, b))) == outcome(choice(lany(test(a, b), fail))), (a, b)


def test_a_recursion_through_conda_lets_other_branches_run():
    @relation
    def for_ever(n):
        return conda([eq(n, 0)], [eq(n, n), for_ever(n)])

    assert run(1, x, lany(for_ever(1), lall(for_ever(0), eq(x, 1))), timeout=20) == (1,)


@pytest.mark.parametrize("others", [1, 2, 40])
def test_nullo_starts_a_clause_among_any_number_of_others(others):
    @relation
    def case(items, n):
        pairs = ([eq(items, (k, var())), eq(n, k)] for k in range(others - 1))
        return conde([nullo(items), eq(n, "empty")], *pairs, [eq(n, "any")])

    for value in VALUES:
        assert ("empty" in run(0, x, case(value, x))) == bool(run(1, x, nullo(value))), value
