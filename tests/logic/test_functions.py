"""What a relation's function may be given, and may build."""

import pickle
from dataclasses import dataclass
from itertools import permutations

import pytest

from relational import (
    Relation,
    conde,
    cons,
    eq,
    facts,
    fresh,
    lall,
    lany,
    membero,
    neq,
    noto,
    num,
    pending,
    relation,
    run,
    var,
    vars,
)

x, y = var("x"), var("y")


@pytest.mark.parametrize("name", ["town", "town_1", "town_999999999", "_1", "_999999999", 7])
def test_a_variables_name_never_matters(name):
    facts(road := Relation("road"), ("Ayr", "Bath"))
    town = var(name)
    has_exit, closed = relation(lambda t: road(t, var())), relation(lambda: road(town, var()))
    for goal in (has_exit(town), closed()):
        [answer] = run(0, town, noto(goal))
        assert pending(answer)
        assert run(0, town, noto(goal), membero(town, ("Ayr", "Bath"))) == ("Bath",)


def test_a_variable_made_with_a_prefix_is_new_at_each_call():
    boxed = relation(lambda box, item: lall(eq(box, (held := var(prefix="it"),)), eq(held, item)))
    assert run(0, (x, y), boxed(x, 1), boxed(y, 2)) == (((1,), (2,)),)


def test_a_plain_function_may_recurse_through_fresh():
    def last(items, item):
        return lany(
            eq(items, (item,)),
            fresh(lambda head, rest: lall(eq(items, cons(head, rest)), last(rest, item))),
        )

    assert run(0, x, last((1, 2, 3), x)) == (3,)
    assert run(0, x, noto(last((1, 2, 3), x)), membero(x, (2, 3))) == (2,)
    assert [len(items) for items in run(4, x, last(x, 1))] == [1, 2, 3, 4]


def test_relations_and_goals_may_be_arguments():
    @relation
    def mapped(step, items, results):
        a, b, rest, others = vars(4)
        more = [eq(items, cons(a, rest)), eq(results, cons(b, others)), step(a, b)]
        return conde([eq(items, ()), eq(results, ())], [*more, mapped(step, rest, others)])

    for step in (lambda a, b: num(b) == num(a) + y, relation(lambda a, b: num(b) == num(a) + y)):
        for order in permutations([mapped(step, (1, 2), x), membero(y, (1, 5))]):
            assert run(0, x, *order) == ((2, 3), (6, 7))
    unless = relation(lambda goal, other: lall(noto(goal), other))
    assert run(0, x, unless(eq(x, 1), membero(x, (1, 2)))) == (2,)
    assert run(0, x, fresh(lambda a: lall(unless(eq(a, 1), membero(a, (1, 2))), eq(x, a)))) == (2,)


@dataclass(frozen=True)
class Point:
    x: object
    y: object


def test_a_function_may_build_dataclasses_and_dicts():
    swapped = relation(lambda a, b, out: eq(out, {"point": Point(b, a)}))
    assert run(0, (x, y), swapped(1, 2, x), swapped(y, 4, {"point": Point(4, 3)})) == (
        ({"point": Point(2, 1)}, 3),
    )


def test_an_answer_with_constraints_survives_pickling():
    [answer] = run(0, cons(x, y), neq(x, 1), num(x) < 3)
    copy = pickle.loads(pickle.dumps(answer))
    assert repr(copy) == repr(answer)
    assert run(0, x, *pending(copy), membero(x, (1, 2, 3))) == (2,)
