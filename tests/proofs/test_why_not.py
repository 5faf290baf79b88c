"""`why_not` on Python's relations."""

import re
from itertools import product

import pytest

from relational import (
    Relation,
    aggregateo,
    conda,
    conde,
    eq,
    facts,
    fail,
    forallo,
    fresh,
    lall,
    membero,
    noto,
    num,
    project,
    relation,
    var,
    why_not,
)
from tests.proofs.programs import NUMBERS, PREDICATES, RandomProgram

x, y, z = var("x"), var("y"), var("z")
age, banned = Relation("age"), Relation("banned")
facts(age, ("Ann", 30), ("Bob", 40), ("Tim", 12))
facts(banned, ("Ann",))


@relation
def adult(person):
    return fresh(lambda years: lall(num(years) >= 18, age(person, years)))


@relation
def admitted(person):
    return conde([adult(person), noto(banned(person))], [eq(person, "root")])


@relation
def natural(n):
    return conde([eq(n, 0)], [fresh(lambda m: lall(natural(m), num(m) + 1 == n))])


@pytest.mark.parametrize("seed", range(30))
def test_the_clash_is_minimal_and_the_account_is_true(seed):
    program = RandomProgram(seed)
    made, rng = program.relations(), program.rng
    names = [name for name, rows in program.model.items() if rows] + [rng.choice(PREDICATES)]
    calls = [(rng.choice(names), *rng.choices([0, 1, 2], k=2)) for _ in range(4)]
    goals = [made[name]((x, y, z)[a], (x, y, z)[b]) for name, a, b in calls]

    def has_answer(calls):
        return any(
            all((values[a], values[b]) in program.model[name] for name, a, b in calls)
            for values in product(NUMBERS, repeat=3)
        )

    failure = why_not(*goals)
    assert (failure is None) == has_answer(calls)
    if failure is None:
        return
    core = [
        call
        for call, goal in zip(calls, goals, strict=True)
        if any(goal is kept for kept in failure.goals)
    ]
    assert failure.is_minimal and len(core) == len(failure.goals) and not has_answer(core)
    assert all(has_answer(core[:place] + core[place + 1 :]) for place in range(len(core)))
    text = failure.text(fold=False)
    assert " fails" in text
    for name, a, b, verdict in re.findall(r"(?m)(?:^|─ )(\w)\((\d), (\d)\) (holds|fails)", text):
        assert ((int(a), int(b)) in program.model[name]) == (verdict == "holds"), text


@pytest.mark.parametrize(
    ("goal", "lines"),
    [
        (admitted("Tim"), ["adult('Tim') fails", "age('Tim', 12) holds", "12 >= 18 fails"]),
        (admitted("Ann"), ["noto(banned('Ann')) fails", "banned('Ann') holds"]),
        (admitted("Zoe"), ["age('Zoe', _0) fails", "no such fact"]),
        (age("Tim", 13), ["no such fact, only age('Tim', 12)"]),
        (forallo(age(x, y), adult(x)), ["age('Tim', 12) holds", "12 >= 18 fails"]),
        (aggregateo(len, x, adult(x), 3), ["its result is 2"]),
        (
            conda([banned(x), adult(x), eq(1, 2)], [eq(x, 1)]),
            ["commits to case 1", "eq(1, 2) fails"],
        ),
        (project(lambda name: adult(name.title()), "tim"), ["12 >= 18 fails"]),
        (lall(eq(y, 1), banned(x), admitted(x)), ["├─ banned(~x)\n└─ admitted(~x)\n"]),
    ],
    ids=repr,
)
def test_it_names_what_failed(goal, lines):
    failure = why_not(goal)
    assert failure.goals == (goal,)
    assert [line for line in lines if line not in str(failure)] == []


def test_a_constraint_that_has_no_values_waits():
    assert str(why_not(num(x) > 3, num(x) < 1)).endswith(
        "~x > 3 waits\n└─ ~x < 1 fails where ~x > 3"
    )


def test_each_relation_in_a_clash_is_followed():
    child = relation(lambda person: fresh(lambda n: lall(age(person, n), num(n) < 13)))
    text = str(why_not(adult(x), child(x)))
    assert "30 < 13 fails" in text and "12 >= 18 fails" in text


def test_a_long_chain_is_followed_to_its_end():
    facts(link := Relation("link"), *((n, n + 1) for n in range(150)))

    @relation
    def reaches(a, c):
        return conde([eq(a, c)], [fresh(lambda b: lall(link(a, b), reaches(b, c)))])

    text = str(why_not(reaches(0, -1)))
    assert "link(150, _0) fails: no such fact" in text and "levels are folded" in text


def test_a_time_limit_ends_it_with_what_it_has():
    endless = [natural(x), project(lambda n: fail, x)]
    failure = why_not(*endless, timeout=0.2)
    assert failure.goals == tuple(endless) and not failure.is_proven
    assert "there may be one" in str(failure)
    clash = [membero(y, (1, 2)), num(y) > 2]
    failure = why_not(*clash, *endless, timeout=2)
    assert failure.goals == tuple(clash) and failure.is_minimal
