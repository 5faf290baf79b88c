"""Aggregates, committed choice, and the rule for local variables."""

import random
from collections import Counter
from itertools import combinations, permutations

import pytest

from relational import (
    Relation,
    UndecidedError,
    aggregateo,
    conda,
    conde,
    domaino,
    eq,
    facts,
    fail,
    findallo,
    forallo,
    fresh,
    lall,
    lany,
    lengtho,
    membero,
    neq,
    nexto,
    noto,
    num,
    onceo,
    pending,
    project,
    record,
    relation,
    run,
    typeo,
    var,
)
from relational.riddle import House, houses, riddle

x, y, z = var("x"), var("y"), var("z")
facts(parent := Relation("parent"), ("Ann", "Bob"), ("Ann", "Cy"), ("Bob", "Di"))
people = membero(x, ("Ann", "Bob", "Di"))


@pytest.mark.parametrize(
    ("goals", "expected"),
    [
        ([people, aggregateo(len, y, parent(x, y), z)], {("Ann", 2), ("Bob", 1), ("Di", 0)}),
        ([people, aggregateo(max, y, parent(x, y), z)], {("Ann", "Cy"), ("Bob", "Di")}),
        ([people, findallo(y, parent(x, y), z), lengtho(z, 1)], {("Bob", ("Di",))}),
        ([people, eq(y, 1), findallo(y, parent(x, y), ()), eq(z, y)], {("Di", 1)}),
        ([people, noto(fresh(lambda child: parent(x, child))), eq(z, 0)], {("Di", 0)}),
        ([people, forallo(parent(x, y), neq(y, z)), eq(z, "Cy")], {("Bob", "Cy"), ("Di", "Cy")}),
        (
            [domaino(x, range(3)), project(lambda n: eq(z, "a" * n), x), neq(z, "")],
            {(1, "a"), (2, "aa")},
        ),
    ],
)
def test_a_goal_waits_for_the_variables_that_are_not_its_own(goals, expected):
    for order in permutations(goals):
        assert Counter(run(0, (x, z), *order, timeout=60)) == Counter(expected), order


def test_a_list_that_is_being_made_takes_the_class_that_is_asked_for():
    for cls in (tuple, list):
        for order in permutations([typeo(x, cls), lengtho(x, 1), membero(1, x)]):
            assert run(0, x, *order) == (cls([1]),)
    assert run(0, z, lengtho(z, 0), findallo(y, lall(parent(y, "Ann"), neq(x, y)), z)) == ((),)


def test_an_omitted_field_is_local_unless_it_is_used_elsewhere():
    apart = noto(nexto(House(nationality=x), House(pet="fish"), houses))
    for order in permutations([riddle(houses), membero(House(nationality=x), houses), apart]):
        assert sorted(run(0, x, *order)) == ["Dane", "German", "Norwegian"]
    pet = record("Pet", "kind name")(kind="cat")
    pets = (("cat", "Tom"),)
    assert run(0, 0, noto(membero(pet, pets))) == ()
    assert run(0, pet.name, noto(membero(pet, pets)), membero(pet.name, ("Tom", "Kit"))) == ("Kit",)


def test_an_aggregate_never_guesses():
    [answer] = run(0, (x, z), aggregateo(len, y, parent(x, y), z))
    assert run(0, z, *pending(answer), eq(x, "Ann")) == (2,)
    with pytest.raises(UndecidedError):
        run(0, 0, aggregateo(len, y, parent(x, y), 2))


def test_a_subquery_that_waits_for_a_hidden_variable_names_it():
    who, child, n = var("who"), var("child"), var("n")
    count = aggregateo(len, child, parent(who, child), n)
    for shown, goals in [
        (n, [count]),
        (n, [findallo(child, parent(who, child), n)]),
        (x, [num(x) > n, count]),
        (child, [noto(parent(who, child))]),
    ]:
        with pytest.raises(UndecidedError, match="value to ~who,"):
            run(0, shown, *goals)
    [answer] = run(0, who, noto(membero(n, (0, 1))), count)
    assert run(0, who, *pending(answer), membero(who, ("Ann", "nobody"))) == ("Ann",)


@pytest.mark.parametrize("depth", range(1, 5))
@pytest.mark.parametrize("value", [0, 2])
def test_nested_conditions_share_a_variable_that_is_bound_outside(depth, value):
    def body(u):
        goal = membero(0, (u, 1))
        for _ in range(depth):
            goal = forallo(goal, fail)
        return lall(eq(u, value), goal)

    is_true = (value == 0) == (depth % 2 == 0)
    assert len(run(0, 0, fresh(body))) == is_true
    assert len(run(0, 0, relation(lambda: fresh(body))())) == is_true


def committed(rng, depth):
    """A function from two variables to a goal, and Prolog's meaning of it, on partial rows."""
    if not depth or rng.random() < 0.2:
        at, items = rng.randrange(2), tuple(rng.choices(range(3), k=rng.randrange(4)))

        def rows(row):
            return [{**row, at: item} for item in items if row.get(at, item) == item]

        if len(items) == 1:
            return lambda *xs: eq(xs[at], items[0]), rows
        return lambda *xs: membero(xs[at], items), rows
    (a, ma), (b, mb), (c, mc) = (committed(rng, depth - 1) for _ in range(3))

    def both(row):
        return [last for first in ma(row) for last in mb(first)]

    make, meaning = rng.choice(
        [
            (lambda a, b, c: lall(a, b), both),
            (lambda a, b, c: lany(a, b), lambda row: ma(row) + mb(row)),
            (lambda a, b, c: onceo(a), lambda row: ma(row)[:1]),
            (lambda a, b, c: conda([a, b], [c]), lambda row: both(row) if ma(row) else mc(row)),
        ]
    )
    return lambda *xs: make(a(*xs), b(*xs), c(*xs)), meaning


def test_onceo_and_conda_run_in_written_order():
    for seed in range(300):
        make, meaning = committed(random.Random(seed), 3)
        expected = Counter((row.get(0, x), row.get(1, y)) for row in meaning({}))
        for goal in (make(x, y), relation(make)(x, y)):
            assert Counter(run(0, (x, y), goal)) == expected, make(x, y)


def test_onceo_and_conda_take_from_an_endless_goal():
    @relation
    def natural(n):
        return conde([eq(n, 0)], [natural(m := var()), num(n) == num(m) + 1])

    assert run(0, x, onceo(lall(natural(x), num(x) > 5))) == (6,)
    assert run(3, x, conda([natural(x), num(x) % 2 == 1], [eq(x, "none")])) == (1, 3, 5)


@pytest.mark.parametrize(
    "inverse",
    [
        project(lambda n: eq(z, 1 / n), x),
        aggregateo(lambda values: 1 / values[0], y, eq(y, x), z),
        lall(noto(project(lambda n: eq(5, 1 / n), x)), eq(z, 1)),
    ],
)
def test_a_guard_protects_a_users_function_wherever_it_is_written(inverse):
    for order in permutations([membero(x, (0, 1)), membero(x, (1, 2)), inverse]):
        assert run(0, z, *order) == (1,)
    with pytest.raises(ZeroDivisionError):
        run(0, z, membero(x, (0, 1)), inverse)


def test_unions_of_types_have_an_answer_only_if_some_value_suits_them_all():
    unions = [(), int, bool, (str, int), (int, (float,)), float | str]
    for chosen in combinations(unions, 3):
        suits = any(all(isinstance(value, cls) for cls in chosen) for value in ("a", 1, True, 0.5))
        assert bool(run(0, x, *(typeo(x, cls) for cls in chosen))) == suits, chosen
