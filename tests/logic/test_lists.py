"""The list and street relations, in every direction."""

from collections import Counter
from enum import Enum
from itertools import combinations, permutations, product

import kanren
import numpy
import pandas
import pytest
from cons import cons
from etuples import etuple

import relational
from relational import (
    appendo,
    domaino,
    eq,
    lefto,
    lengtho,
    membero,
    pending,
    permuteo,
    relation,
    run,
    var,
)
from tests.logic.models import COUNTS, SIGNATURES

x, y, z = var("x"), var("y"), var("z")
LISTS = tuple(items for n in range(4) for items in product("ab", repeat=n))
UNIVERSE = {"T": ("a", "b"), "L": LISTS, "N": (-1, 0, 1, 2, 3)}


def truth(name):
    rows = product(*(UNIVERSE[kind] for kind in SIGNATURES[name]))
    return +Counter({row: int(COUNTS[name](*row)) for row in rows})


def one_of(term, options):
    """`membero` as a foreign goal, so that it runs before the goals that follow it."""
    return lambda state: ({**state, term: option} for option in options)


@pytest.mark.parametrize("name", COUNTS)
def test_answers_are_the_same_when_arguments_are_bound_later(name):
    args = tuple(var() for _ in SIGNATURES[name])
    domains = [membero(arg, UNIVERSE[k]) for arg, k in zip(args, SIGNATURES[name], strict=True)]
    assert Counter(run(0, args, getattr(relational, name)(*args), *domains)) == truth(name)


@pytest.mark.parametrize("name", COUNTS)
def test_answers_are_the_same_when_lists_are_bound_first(name):
    args = tuple(var() for _ in SIGNATURES[name])
    kinds = dict(zip(args, SIGNATURES[name], strict=True))
    lists = [one_of(arg, LISTS) for arg in args if kinds[arg] == "L"]
    others = [membero(arg, UNIVERSE[kinds[arg]]) for arg in args if kinds[arg] != "L"]
    goal = getattr(relational, name)(*args)
    assert Counter(run(0, args, *lists, goal, *others)) == truth(name)


@pytest.mark.parametrize("name", COUNTS)
def test_with_nothing_known_the_answers_cover_the_truth(name):
    args = tuple(var() for _ in SIGNATURES[name])
    goal = getattr(relational, name)(*args)
    covered = set()
    for answer in run(120, args, goal):
        # Answers end their lists with [], so compare item by item.
        same = []
        kinds = SIGNATURES[name]
        values = tuple(var() for _ in args)
        for term, value, kind in zip(answer, values, kinds, strict=True):
            options = [(v, v) for v in UNIVERSE[kind]]
            options += [(list(v), v) for v in LISTS] if kind == "L" else []
            same.append(membero((term, value), options))
        covered |= set(run(0, values, *same, *pending(answer)))
    assert covered == truth(name).keys()


@pytest.mark.parametrize("items", [(), (1,), (1, 2, 3), [1, 2, 3, 4]])
def test_permutations_in_both_directions(items):
    expected = tuple(map(type(items), permutations(items)))
    assert run(0, x, permuteo(items, x)) == run(0, x, permuteo(x, items)) == expected


def test_permutations_of_partly_known_and_unknown_lists():
    assert run(0, (x, y), permuteo((1, 2, 3), (3, x, y))) == ((1, 2), (2, 1))
    assert run(0, 0, permuteo((1, 1, 2), (2, 1, 1))) == (0,)
    assert run(0, 0, permuteo((1, 1, 2), (2, 2, 1))) == ()
    assert run(0, x, permuteo((1, 2), x, no_ident=True)) == ((2, 1),)
    assert run(0, x, permuteo(tuple(range(40)), (*range(39, 0, -1), x))) == (0,)
    found = run(10, (x, y), permuteo(x, y))
    assert all(Counter(a) == Counter(b) for a, b in found)
    assert any(len(a) == 2 and a != b for a, b in found)


def test_open_tails():
    first, second = run(2, y, membero(2, cons(1, y)))
    assert (first.car, second.cdr.car) == (2, 2)
    assert run(0, z, appendo((1, 2), y, z)) == (cons(1, 2, y),)
    assert run(0, (x, y), appendo(cons(1, x), y, (1, 2))) == (((), (2,)), ((2,), ()))
    assert run(1, y, lefto(1, 2, cons(1, y)))[0].car == 2
    assert run(0, x, membero(x, cons(1, 2))) == (1,)


def test_ranges_are_lists():
    assert run(0, x, appendo(range(2), range(2), x)) == ((0, 1, 0, 1),)
    assert run(0, x, appendo((0,), (x, 2), range(3))) == (1,)
    assert run(0, x, membero("a", range(10**12))) == ()
    assert run(0, x, eq(x, 10**11), membero(x, range(10**12))) == (10**11,)


def test_a_made_list_can_become_a_tuple_or_a_list():
    @relation(tabled=True)
    def same(a, b):
        return eq(a, b)

    for items in ((1, 2), [1, 2]):
        assert run(0, x, lengtho(x, 2), same(x, items)) == (items,)
        assert run(0, y, appendo(x, y, (1, 2, 3)), same(x, items)) == ((3,),)
    assert run(1, x, appendo(x, y, z, default_ConsNull=tuple)) == ((),)
    assert run(0, x, appendo(x, [3], [1, 2, 3])) == ([1, 2],)


def test_a_length_with_a_domain_ends():
    assert [len(items) for items in run(0, x, domaino(y, range(3)), lengtho(x, y))] == [0, 1, 2]


def test_collections_without_an_order_are_refused():
    with pytest.raises(TypeError, match="not a list"):
        run(0, x, lefto(x, 2, {1, 2}))
    with pytest.raises(TypeError, match="keys"):
        run(0, x, membero(x, {"a": 1}))
    assert run(0, x, membero(x, {"b": 1, "a": 2}.keys())) == ("b", "a")


Colour = Enum("Colour", "RED GREEN")


@pytest.mark.parametrize(
    "items", [numpy.array([3, 4]), pandas.Series([3, 4], [7, 8]), pandas.Index([3, 4]), Colour]
)
def test_arrays_columns_and_enums_give_their_members(items):
    first, second = items
    assert run(0, x, membero(x, items)) == run(0, x, membero(x, y), eq(y, items)) == (first, second)
    assert run(0, (x, y), lefto(first, x, items), lengtho(items, y)) == ((second, 2),)


@pytest.mark.parametrize(
    "make",
    [
        lambda k: k.appendo(etuple(1), etuple(2), x),
        lambda k: k.appendo(x, etuple(2), etuple(1, 2)),
        lambda k: k.appendo(etuple(1), x, etuple(1, 2)),
        lambda k: k.permuteo(etuple(1, 2), x),
        lambda k: k.conso(1, x, etuple(1, 2)),
        lambda k: k.conso(1, etuple(2), x),
        lambda k: k.lall(k.nullo(None), k.eq(x, ())),
    ],
)
def test_etuples_and_none_are_lists_as_in_kanren(make):
    ours, theirs = (sorted(map(tuple, k.run(0, x, make(k)))) for k in (relational, kanren))
    assert ours == theirs != []


def test_a_goal_may_be_called_on_a_state():
    assert list(relational.conso(1, (2, 3), x)({})) == list(kanren.conso(1, (2, 3), x)({}))


def test_a_long_list_and_its_tails_have_their_members_however_often_they_are_searched():
    items = tuple(n * n % 11 for n in range(80))
    found = run(0, (x, z), appendo(y, x, items), membero(z, (0, 2, 5)), membero(z, x))
    tails = (items[n:] for n in range(81))
    assert Counter(found) == Counter(
        (tail, item) for tail in tails for item in tail if item in (0, 5)
    )


def test_a_long_street_with_repeats_has_each_triple_once():
    street = tuple(n * n % 7 for n in range(45))
    triples = Counter(combinations(street, 3))
    for a, b in [(0, 1), (2, 2), (4, 3)]:
        expected = Counter({c: triples[a, b, c] + triples[c, b, a] for c in range(7)})
        assert Counter(run(0, x, relational.betweeno(a, b, x, street))) == +expected


@pytest.mark.parametrize("item", [int, list, len, membero])
def test_an_item_may_be_a_class_or_a_function(item):
    has = relational.relation(lambda a, items: membero(a, items))
    assert run(0, x, membero(item, (x,))) == run(0, x, has(item, (x,))) == (item,)
    assert run(0, x, relational.selecto(item, (1, item), x)) == ((1,),)
    assert run(0, x, relational.ntho(x, (1, item), item)) == (1,)
    assert run(0, x, relational.nexto(item, x, (item, str))) == (str,)
