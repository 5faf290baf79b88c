"""Mixing our goals with kanren's and with hand-written ones."""

import kanren
import pytest
from kanren.constraints import isinstanceo
from kanren.constraints import neq as kanren_neq

from relational import (
    Relation,
    UndecidedError,
    appendo,
    conde,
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
