"""Relations whose inputs come late, within committed choices, and tests of global variables."""

from itertools import permutations

import pytest

from relational import (
    UndecidedError,
    conda,
    domaino,
    eq,
    fail,
    findallo,
    fresh,
    lall,
    lany,
    membero,
    num,
    onceo,
    project,
    relation,
    run,
    succeed,
    var,
)
from relational.logic.goals.places import BodyError

x, y = var("x"), var("y")


@relation
def is_none(value):
    return succeed if value is None else fail


@relation
def is_even(value):
    return succeed if (value or 0) % 2 == 0 else fail


@relation
def tagged(value, out):
    return eq(out, (value, "none" if value is None else "some"))


@relation
def choices(value, out):
    return membero(out, (1, 2) if value == 0 else (3, 4)) if value is not None else fail


@relation
def judged(value, out):
    return conda([is_none(value), eq(out, "yes")], [eq(out, "no")])


@pytest.mark.parametrize(
    "goals",
    [
        [onceo(tagged(x, y))],
        [onceo(choices(x, y))],
        [onceo(onceo(choices(x, y)))],
        [onceo(lany(lall(is_none(x), eq(y, 1)), eq(y, 2)))],
        [conda([is_none(x), eq(y, 1)], [eq(y, 2)])],
        [conda([fail], [tagged(x, y)], [eq(y, 2)])],
        [conda([project(lambda value: eq(value, 0), x), eq(y, 1)], [eq(y, 2)])],
        [judged(x, y)],
        [conda([is_even(x), eq(y, 1)], [eq(y, 2)])],
        [fresh(lambda z: lall(eq(z, x), judged(z, y)))],
        [findallo(z := var(), onceo(choices(x, z)), y)],
        [tagged(x, y), onceo(succeed)],
        [choices(x, y), onceo(membero(y, (2, 4)))],
    ],
)
@pytest.mark.parametrize(
    "values",
    [
        membero(x, (None, 0, 1)),
        domaino(x, range(3)),
        fresh(lambda n: lall(num(x) == num(n) - 1, domaino(n, range(1, 4)))),
    ],
)
def test_a_committed_choice_waits_for_an_input(goals, values):
    expected = run(0, (x, y), values, *goals)
    assert expected
    assert sorted(run(0, (x, y), *goals, values), key=repr) == sorted(expected, key=repr)


def test_a_choice_that_rests_on_no_input_runs_where_it_is_written():
    for first in permutations([is_none(x), onceo(membero(y, (1, 2)))]):
        assert run(0, y, *first, eq(y, 2), eq(x, None)) == ()


def test_a_choice_whose_input_never_comes_is_an_error():
    with pytest.raises(UndecidedError, match="conda cannot choose, since is_none waits"):
        run(0, y, judged(x, y))


@pytest.mark.parametrize(
    "function",
    [
        lambda out: eq(out, 1 if x == 1 else 2),
        lambda out: eq(out, 1 if x != 1 else 2),
        lambda out: eq(out, 1 if x is None else 2),
        lambda out: eq(out, 1 if x else 2),
        lambda out: eq(out, not x),
        lambda out: eq(out, x in (1, 2)),
        lambda out: eq(out, isinstance(x, int)),
        lambda out: eq(out, f"{x}"),
        lambda out: eq(out, str(x)),
    ],
)
def test_a_test_of_a_global_variable_is_an_error(function):
    with pytest.raises(BodyError, match=f"{function.__code__.co_firstlineno}.*project"):
        run(0, y, eq(x, 1), relation(function)(y))
