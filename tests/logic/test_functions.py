"""A relation's function means what it would if it were called with values, whatever it does."""

import pickle
from collections import defaultdict
from dataclasses import dataclass
from functools import partial, singledispatch
from itertools import permutations

import kanren
import pytest

from relational import (
    Relation,
    conde,
    cons,
    domaino,
    eq,
    facts,
    fresh,
    isvar,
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


@singledispatch
def kind(value):
    return "other"


kind.register(int, lambda value: "int")


def matched(n):
    match n:
        case 0:
            return "zero"
    return "other"


def guarded(n):
    try:
        return 6 // n
    except (ZeroDivisionError, TypeError):
        return "none"


LOOKS = [
    lambda n: "zero" if n == 0 else "other",
    lambda n: "zero" if 0 != n else "other",  # noqa: SIM300
    lambda n: "some" if n else "none",
    lambda n: not n,
    lambda n: n or "none",
    lambda n: n in (0, 1),
    lambda n: n in {0, 1},
    lambda n: {0: "zero"}.get(n, "other"),
    lambda n: defaultdict(str, {0: "zero"})[n],
    lambda n: (0, 1).count(n),
    lambda n: (n, 1) == (0, 1),
    lambda n: len({n, 0}),
    lambda n: isinstance(n, int),
    lambda n: type(n) is int,
    lambda n: type(n).__name__,
    lambda n: n is None,
    lambda n: hasattr(n, "real"),
    lambda n: f"{n}",
    lambda n: "%s" % n,  # noqa: UP031
    lambda n: n + 1,
    lambda n: n > 0,
    lambda n: "ab"[n % 2],
    lambda n: any([n]),
    lambda n: run(0, y, membero(y, (0, 1)), eq(y, n)),
    lambda n: kanren.run(0, y, kanren.membero(y, (0, 1)), kanren.eq(y, n)),
    isvar,
    kind,
    matched,
    guarded,
    partial(max, 1),
]


@pytest.mark.parametrize("look", LOOKS)
def test_a_function_sees_the_values_that_earlier_goals_have_given(look):
    inner = relation(lambda n, out: eq(out, look(n)))
    outer = relation(lambda out: lall(membero(n := var(), (0, 2)), inner(n, out)))
    expected = (look(0), look(2))
    assert run(0, y, eq(x, 0), inner(x, y)) == expected[:1]
    assert run(0, y, membero(x, (0, 2)), inner(x, y)) == expected
    assert run(0, y, outer(y)) == expected
    others = [membero(var(), (1,)) for _ in range(2)]
    assert run(0, y, membero(x, (0, 2)), *others, inner(x, y)) == expected


@pytest.mark.parametrize("look", LOOKS[:13])
def test_a_function_that_tests_a_variable_waits_for_its_value(look):
    inner = relation(lambda n, out: eq(out, look(n)))
    assert run(0, y, inner(x, y), membero(x, (0, 2))) == (look(0), look(2))
    assert run(0, y, domaino(x, (0, 2)), inner(x, y)) == (look(0), look(2))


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
    boxed = relation(lambda box, item: lall(eq(box, (it := var(prefix="it"),)), eq(it, item)))
    assert run(0, (x, y), boxed(x, 1), boxed(y, 2)) == (((1,), (2,)),)


def test_what_a_function_reads_may_change_between_queries():
    items, limit = [1], 5
    small = relation(lambda n: lall(membero(n, items), num(n) < limit))
    assert run(0, x, small(x)) == (1,)
    items += [2, 3]
    limit = 3
    assert run(0, x, small(x)) == (1, 2)


def test_a_plain_function_may_recurse_through_fresh():
    def last(items, item):
        return lany(
            eq(items, (item,)),
            fresh(lambda head, rest: lall(eq(items, cons(head, rest)), last(rest, item))),
        )

    assert run(0, x, last((1, 2, 3), x)) == (3,)
    assert run(0, x, noto(last((1, 2, 3), x)), membero(x, (2, 3))) == (2,)
    assert [len(it) for it in run(4, x, last(x, 1))] == [1, 2, 3, 4]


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
