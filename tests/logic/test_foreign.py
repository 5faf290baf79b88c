"""Mixing our goals with kanren's and with hand-written ones."""

from collections.abc import Mapping
from itertools import permutations

import kanren
import pytest
from kanren.constraints import isinstanceo
from kanren.constraints import neq as kanren_neq
from unification.core import _unify

from relational import (
    Relation,
    UndecidedError,
    appendo,
    conde,
    cons,
    conso,
    domaino,
    eq,
    isvar,
    lall,
    lany,
    membero,
    neq,
    noto,
    num,
    project,
    reify,
    relation,
    run,
    unify,
    var,
)

x, y = var("x"), var("y")


def unbound(term):
    return lambda state: [state] if isvar(reify(term, state)) else []


@relation
def deep(goal, depth):
    return deep(goal, depth - 1) if depth else goal


@pytest.mark.parametrize("wrap", [lambda g: g, lambda g: lany(g, eq(0, 1)), lambda g: deep(g, 3)])
def test_nothing_moves_across_a_foreign_goal(wrap):
    assert run(0, x, wrap(unbound(x)), eq(x, 1)) == (1,)
    assert run(0, x, membero(x, (1, 2)), wrap(unbound(x))) == ()
    assert run(0, x, domaino(x, (1, 2)), wrap(unbound(x))) == ()


def test_a_foreign_goal_runs_once_for_each_state_and_may_change_its_copy():
    seen = []

    def careless(state):
        seen.append(reify(x, state))
        for value in "ab":
            state[y] = value
            yield state
        state.clear()

    answers = run(0, (x, y), membero(x, (1, 2)), careless, membero(y, ("a", "b")))
    assert sorted(answers) == [(1, "a"), (1, "b"), (2, "a"), (2, "b")]
    assert sorted(seen) == [1, 2]


def test_a_foreign_goal_sees_plain_terms():
    def check(state):
        assert state[y] == (2, 3)
        yield unify(x, 1, state)
        yield unify(x, 2, state)

    assert run(0, x, conso(x, y, (1, 2, 3)), check) == (1,)
    assert run(0, y, appendo(x, (2,), (1, 2)), lambda s: [{**s, y: len(reify(x, s))}]) == (1,)


CONSTRAINTS = [neq(x, 1), noto(membero(x, (1,))), num(x) > 1, domaino(x, (2, 3))]


@pytest.mark.parametrize("constraint", CONSTRAINTS)
@pytest.mark.parametrize("table", [Relation, kanren.Relation])
def test_constraints_survive_foreign_goals(constraint, table):
    kanren.fact(one := table(), 1)
    for equal in (eq, kanren.eq):
        assert run(0, x, constraint, one(y), equal(x, 1)) == ()
        assert run(0, x, kanren.lall(constraint, one(y)), equal(x, 1)) == ()
        assert run(0, x, constraint, one(y), equal(x, 2)) == (2,)
    assert run(0, x, constraint, one(x)) == ()
    assert kanren.run(0, x, constraint, one(x)) == ()
    assert kanren.run(0, x, constraint, kanren.membero(x, (1, 2))) == (2,)
    assert kanren.run(0, x, constraint, one(y), eq(x, 1)) == ()


def test_kanrens_constraints_survive_our_goals():
    for runner in (run, kanren.run):
        assert runner(0, x, kanren_neq(x, 1), membero(x, (1, 2))) == (2,)
        assert runner(0, x, isinstanceo(x, str), conde([eq(x, 1)], [eq(x, "a")])) == ("a",)


def test_negating_a_foreign_goal():
    assert run(0, x, noto(kanren.membero(x, (1,))), membero(x, (1, 2))) == (2,)
    assert kanren.run(0, x, noto(kanren.eq(x, 1)), kanren.membero(x, (1, 2))) == (2,)


def test_kanrens_constraints_are_not_lost_in_a_table_or_a_negation():
    not_one = relation(tabled=True)(lambda n: kanren_neq(n, 1))
    assert run(0, x, membero(x, (1, 2)), not_one(x)) == (2,)
    for goal in (not_one(x), noto(kanren_neq(x, 1))):
        with pytest.raises(UndecidedError, match="kanren's own"):
            run(0, x, goal)


@pytest.mark.parametrize("alias", [kanren.eq(x, y), kanren.eq(y, x)])
@pytest.mark.parametrize("ours", [neq(x, 2), neq(y, 2), lall(neq(y, 2), neq(x, 3))])
def test_an_alias_that_kanren_made_is_not_turned_into_a_cycle(alias, ours):
    [state] = kanren.lall(alias, ours)({})
    assert not (x in state and y in state)
    assert run(0, (x, y), ours, alias, kanren.eq(1, 1), membero(y, (1, 2))) == ((1, 1),)


@pytest.mark.parametrize("constraint", CONSTRAINTS)
def test_kanrens_goals_check_our_constraints_whatever_comes_between(constraint):
    kanren.fact(one := kanren.Relation(), 1)
    for between in (kanren_neq(x, 5), isinstanceo(x, int), one(y)):
        for goals in permutations([constraint, between, kanren.membero(x, (1, 2))]):
            assert kanren.run(0, x, *goals) == (2,)


def test_what_kanren_wakes_is_decided_or_says_that_it_branches():
    square = num(x) ** 2 == y
    assert kanren.run(0, x, square, kanren.eq(y, -1)) == ()
    assert kanren.run(0, x, square, kanren.eq(y, 0)) == (0,)
    assert kanren.run(0, x, square, kanren.eq(y, 9), lall()) == (-3, 3)
    with pytest.raises(UndecidedError, match="several answers"):
        kanren.run(0, x, project(lambda n: membero(x, range(n)), y), kanren.eq(y, 2))


class Node:
    def __init__(self, label, note=None):
        self.label, self.note = label, note


class Pair(tuple):
    """It has no order."""


class Word(str):
    """It has no case."""


class Angle:
    __slots__ = ("degrees",)

    def __init__(self, degrees):
        self.degrees = degrees


_unify.add((Node, Node, Mapping), lambda u, v, s: unify(u.label, v.label, s))
_unify.add((Pair, Pair, Mapping), lambda u, v, s: unify((*u,), (*v,), s) or _swapped(u, v, s))
_unify.add((Word, str, Mapping), lambda u, v, s: s if u.lower() == v.lower() else False)
_unify.add((Angle, int, Mapping), lambda u, v, s: s if (u.degrees - v) % 360 == 0 else False)


def _swapped(u, v, s):
    return s if (*u,) == (*v,) else unify((*u,), v[::-1], s)


@pytest.mark.parametrize(
    ("u", "v"),
    [
        (Node(1, "a"), Node(1, "b")),
        (Node(1), Node(2)),
        (Node(x), Node(2)),
        (Node([Node(x), y]), Node([Node(y), 3])),
        (Pair((1, 2)), Pair((2, 1))),
        (Pair((1, x)), Pair((2, 1))),
        (Pair((1, x)), (1, 2)),
        (Pair((1, 2)), (2, 1)),
        (cons(x, y), Pair((1, 2))),
        (Word("Cat"), Word("CAT")),
        (Word("Cat"), "cat"),
        (Word("Cat"), "dog"),
        ((Angle(370), x), (10, 1)),
        ((Angle(370), x), (11, 1)),
    ],
)
def test_a_class_with_a_rule_of_its_own_unifies_as_in_kanren(u, v):
    expected = kanren.run(0, (x, y), kanren.eq(u, v))
    kanren.fact(table := Relation(), v)
    kanren.facts(table, *[(n,) for n in range(1000, 1020)])
    for goal in (eq(u, v), membero(u, [v]), relation(lambda a: eq(a, v))(u)):
        assert run(0, (x, y), goal) == expected
    assert len(run(0, 1, table(u))) == len(expected)
    assert len(run(0, 1, neq(u, v), eq((x, y), expected[0] if expected else (0, 0)))) != len(
        expected
    )
