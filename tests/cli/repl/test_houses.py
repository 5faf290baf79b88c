"""Queries about the puzzle, against the same goals run on every solution in turn."""

import json
import random
from pathlib import Path

import pytest

from relational import (
    Puzzle,
    UndecidedError,
    aggregateo,
    ato,
    conda,
    domaino,
    eq,
    findallo,
    forallo,
    fresh,
    lall,
    lany,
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
)
from relational.cli.repl.houses.goals import PuzzleGoals
from relational.engine.terms.variables import anonymous, is_var

CATEGORIES = {name: [f"{name}{i}" for i in range(1, 4)] for name in "abc"}
VALUES = [value for values in CATEGORIES.values() for value in values]
House = record("House", list(CATEGORIES))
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

    @relation(tabled=True)
    def linkedo(a, b):
        c = anonymous()
        near = fresh(lambda n, m: lall(house(n, a=a), house(m, b=b), abs(num(n) - m) == 1))
        return lany(near, house(anonymous(), a=a, b=b), lall(linkedo(a, c), eq(c, b)))

    @relation(tabled=True)
    def unpairedo(a):
        return lall(membero(a, CATEGORIES["a"]), noto(pairedo(a, "b1")))

    @relation(tabled="min")
    def firsto(n):
        return lany(house(n, a="a1"), house(n, b="b1"))

    @relation
    def suffixo(name, digit):
        return eq(digit, name[1])

    @relation
    def testo(name, out):
        return eq(out, 1 if name == "a1" else 0)

    hs, z = anonymous(), anonymous()
    return [
        findallo(z, house(anonymous(), a=z), X),
        aggregateo(max, z, lany(house(1, a=z), house(2, a=z)), X),
        lall(solution(hs), aggregateo(max, z, ato(House(b=z), 2, hs), X)),
        lall(house(N, a=X), aggregateo(len, z, lall(house(z, b="b1"), num(z) < N), M)),
        forallo(house(z, a="a1"), house(z, b="b1")),
        lall(house(1, b=X), forallo(membero(z, ("a1", "a2")), noto(pairedo(z, X)))),
        noto(fresh(lambda s: lall(solution(s), nearo(s)))),
        lall(neq(X, "a1"), house(1, a=X), house(2, a=Y)),
        lall(house(1, a=z), suffixo(z, X)),
        lall(house(1, a=z), testo(z, X)),
        lall(house(1, a=z), project(lambda name: eq(X, name.upper()), z)),
        linkedo(X, Y),
        lall(house(1, a=X), linkedo(X, "b1"), house(3, b=Y)),
        lall(house(N, b="b1"), unpairedo(X), house(M, a=X)),
        lall(noto(linkedo("a1", "b1")), house(N, a="a1")),
        aggregateo(len, z, linkedo("a1", z), N),
        lall(firsto(N), house(M, a="a1")),
        lall(solution(hs), relation(tabled=True)(nearo.function)(hs), house(N, a="a1")),
        onceo(house(N, a="a1")),
        conda([house(1, a="a1"), eq(N, 1)], [house(N, b="b1")]),
        lall(house(1, a=X), conda([neq(X, "a1"), eq(N, 1)], [eq(N, 2)])),
        lall(noto(conda([house(1, a="a1"), eq(1, 2)], [eq(1, 1)])), house(1, a=X)),
        conda([noto(house(1, a="a1")), eq(N, 1)], [eq(N, 2)]),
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
    return [tuple(None if is_var(value) else value for value in answer) for answer in answers]


@pytest.mark.parametrize("seed", (1, 2, 3, 7, 11))
def test_answers_are_those_of_some_solution_each_once(seed):
    puzzle = random_puzzle(seed)
    words = PuzzleGoals(lambda: puzzle)
    goals, ask = queries(words.house, words.solution), words.run
    expected = [set() for _ in goals]
    for solution in puzzle.solutions():
        rows = tuple(House(**house) for house in solution)
        plain = queries(
            relation(lambda n, rows=rows, **values: ato(House(**values), n, rows)),
            lambda houses, rows=rows: eq(houses, rows),
        )
        for found, goal in zip(expected, plain, strict=True):
            found.update(ground(run(0, UNKNOWNS, goal)))
    refused = 0
    for goal, found in zip(goals, expected, strict=True):
        answers = ground(ask(0, UNKNOWNS, goal))
        assert (set(answers), len(answers)) == (found, len(found)), goal
        # The library's own `run` cannot split a query into cases. It must then say so.
        try:
            answers = run(0, UNKNOWNS, goal)
        except UndecidedError:
            refused += 1
        else:
            assert not found or pending(answers) or set(ground(answers)) == found, goal
    assert refused < len(goals) / 2


def test_the_goals_of_a_plain_run_share_a_solution():
    puzzle = Puzzle(CATEGORIES, ["a1 = b1", "a2 < a3"])
    house = PuzzleGoals(lambda: puzzle).house
    assert run(0, (N, M), house(N, a="a1"), house(M, b="b1")) == ((1, 1), (2, 2), (3, 3))
    assert run(0, N, noto(house(1, b="b1")), house(N, a="a1")) == (2, 3)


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


@pytest.mark.parametrize(
    ("query", "answers"),
    [
        ('noto(house(a="a1", c="c1"))', 0),
        ('noto(noto(house(a="a1", b="b1"))), house(N, c="c1")', 10),
        ('house(a=A, b="b1"), noto(house(a=A, d="d1"))', 10),
        ('forallo(house(_N, a="a1"), house(_N, c="c1")), house(1, e=E)', 10),
        ('aggregateo(len, _N, lall(house(_N, a="a1"), num(_N) < 4), Count)', 2),
        ('nexto(House(a="a0"), House(b=B), houses)', 9),
        ('noto(nexto(House(a="a1"), House(b="b1"), houses)), house(N, a="a1")', 10),
        ("house(1, d=_A), house(2, d=_B), house(3, e=_C), house(4, f=_D, g=_E, h=H)", 10),
        ('pairo("a1", C)', 1),
        ('onceo(house(N, a="a0"))', 2),
        ('membero(N, run(0, M, noto(house(1, b="b0")), house(M, a="a0")))', 1),
    ],
)
def test_countless_solutions_are_not_gone_through(says, query, answers):
    categories = {name: [f"{name}{i}" for i in range(10)] for name in "abcdefghij"}
    puzzle = {"categories": categories, "clues": ["a0 = b0 + 8", "a1 = c1"]}
    Path("big.json").write_text(json.dumps(puzzle))
    rule = ["@relation(tabled=True)", "def pairo(a, c):", "  return house(a=a, c=c)"]
    out = says(*rule, query, options=["big.json", "--timeout", 60])
    assert sum(" = " in line for line in out) == answers
