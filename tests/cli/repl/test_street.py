"""Queries about the puzzle, against the same goals run on every solution in turn."""

import json
import random
from contextvars import copy_context
from pathlib import Path

import pytest

from relational import (
    Puzzle,
    ato,
    domaino,
    eq,
    lall,
    lany,
    membero,
    neq,
    nexto,
    noto,
    num,
    relation,
    run,
)
from relational.cli.repl import street
from relational.logic import anonymous

CATEGORIES = {name: [f"{name}{i}" for i in range(1, 4)] for name in "abc"}
VALUES = [value for values in CATEGORIES.values() for value in values]
House = street.house_class(Puzzle(CATEGORIES).grid)
X, Y, N, M = UNKNOWNS = tuple(anonymous() for _ in range(4))


def random_puzzle(seed):
    rng = random.Random(seed)
    forms = ["{} = {}", "{} != {}", "{} < {}", "|{} - {}| = 1", "{} = 2 or {} = 1"]
    clues = [rng.choice(forms).format(*rng.sample(VALUES, 2)) for _ in range(2 + seed % 4)]
    return Puzzle(CATEGORIES, clues)


def queries(house, solution):
    @relation
    def pairedo(a, b):
        return house(anonymous(), a=a, b=b)

    @relation
    def nearo(street):
        return nexto(House(a="a1"), House(c="c2"), street)

    @relation
    def othero(n):
        return lall(house(n, b=(b := anonymous())), neq(b, "b1"), noto(house(n, c="c1")))

    hs = anonymous()
    return [
        house(N, a=X, b="b1"),
        lall(house(N, a="a1"), house(M, b="b2"), num(N) < M),
        lall(house(anonymous(), a=X, b="b1"), house(anonymous(), a=Y, c="c1"), neq(X, Y)),
        lall(house(1, a=X), house(2, a=X)),
        lall(house(1, a=X), house(2, b=X)),
        lall(house(N, a=X), membero(X, ("a2", "nothing", (Y,)))),
        lall(house(N, a="a1"), noto(house(N, b="b1"))),
        lall(house(1, a=X), noto(pairedo(X, "b2"))),
        noto(house(1, c="c1")),
        lany(house(1, a=X), house(3, b=X)),
        lall(
            house(1, a=(hidden := anonymous())), neq(hidden, "a1"), neq(hidden, "a2"), house(2, c=X)
        ),
        lall(solution(hs), nexto(House(a="a1"), House(b=X, c=Y), hs)),
        solution(X),
        lall(solution(X), noto(house(2, a="a1"))),
        lall(solution(hs), noto(nearo(hs)), house(1, c=X)),
        lall(noto(house(N, a=X)), house(N, b="b1"), house(2, a=X)),
        lall(house(N, a="a1"), noto(othero(N)), noto(house(N, c="c3"))),
        lall(house(N, a=X), noto(membero(X, ("a1", "a2"))), noto(noto(house(N, b="b1")))),
        lall(house(1, a=X), noto(noto(house(2, b="b1")))),
        lall(house(1, a=X), noto(house(2, b=X))),
        lall(house(N, a=X), noto(relation(lambda: house(N, a=X, b="b1"))())),
        lall(domaino(N, range(1, 4)), noto(house(N, a="a1"))),
    ]


def ground(answers):
    return [tuple(None if street.is_var(it) else it for it in answer) for answer in answers]


@pytest.mark.parametrize("seed", range(12))
def test_answers_are_those_of_some_solution_each_once(seed, monkeypatch):
    puzzle = random_puzzle(seed)
    goals = queries(**street.relations(lambda: puzzle))
    expected = [set() for _ in goals]
    for solution in puzzle.solutions():
        rows = tuple(House(**house) for house in solution)
        plain = queries(
            relation(lambda n, rows=rows, **values: ato(House(**values), n, rows)),
            lambda houses, rows=rows: eq(houses, rows),
        )
        for found, goal in zip(expected, plain, strict=True):
            found.update(ground(run(0, UNKNOWNS, goal)))
    for few in (1, 1000):
        monkeypatch.setattr(street, "FEW_SOLUTIONS", few)
        for goal, found in zip(goals, expected, strict=True):
            answers = street.Inquiry(puzzle).answers(UNKNOWNS, goal)
            answers = ground(copy_context().run(list, answers))
            assert (set(answers), len(answers)) == (found, len(found)), goal


def test_a_plain_run_answers_once_for_each_solution():
    puzzle = Puzzle(CATEGORIES, ["a1 = b1", "a2 < a3"])
    house = street.relations(lambda: puzzle)["house"]
    found = run(0, (N, M), house(N, a="a1"), house(M, b="b1"))
    assert len(found) == puzzle.count()
    assert set(found) == {(1, 1), (2, 2), (3, 3)}


def test_a_tabled_relation_may_ask(says):
    rule = [
        "@relation(tabled=True)",
        "def keepso(who):",
        "  return house(nationality=who, pet='fish')",
    ]
    tabled = says("drop 1 2", *rule, "keepso(Who), house(4, nationality=Who)")
    plain = says("drop 1 2", "house(4, nationality=Who, pet='fish')")
    assert sorted(tabled) == sorted(plain)


def test_a_large_puzzle_with_countless_solutions(says):
    categories = {name: [f"{name}{i}" for i in range(10)] for name in "abcdefghij"}
    Path("big.json").write_text(json.dumps({"categories": categories, "clues": ["a0 = b0 + 8"]}))
    lines = ['house(N, a="a0")', 'house(a="a0", b=B), house(N, b="b0"), num(N) > 1']
    assert says('noto(house(1, b="b0")), house(N, a="a0")', options=["big.json"])[1:] == [
        "N = 10",
        "no more answers",
    ]
    out = says(*lines, options=["big.json"])
    assert out[1:4] == ["N = 9", "N = 10", "no more answers"]
    assert sorted(out[5:-1]) == [f"B = 'b{i}', N = 2" for i in range(1, 10)]
