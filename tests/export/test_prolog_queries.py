import os
import subprocess
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from random import Random

import kanren
import pytest
import sympy

from relational import logic
from relational.export import ExportError, query_to_prolog
from relational.logic import (
    Relation,
    all_domaino,
    appendo,
    ato,
    beforeo,
    betweeno,
    conde,
    conso,
    distanceo,
    distincto,
    domaino,
    endo,
    eq,
    facts,
    fail,
    is_var,
    lall,
    lany,
    lengtho,
    membero,
    neq,
    nexto,
    not_nexto,
    noto,
    ntho,
    nullo,
    num,
    permuteo,
    relation,
    rembero,
    run,
    selecto,
    succeed,
    var,
)
from relational.riddle import House, houses, riddle
from tests.export.samples import AWKWARD
from tests.export.swipl import answers

x, y, z, w = map(var, "xyzw")


def table(name, *rows):
    made = Relation(name)
    facts(made, *rows)
    return made


edge = table("edge", (1, 2), (2, 3), (3, 1), (3, 4))
parent = table("parent", ("Ann", "Bob"), ("Bob", "Cy"), ("Bob", "Di"))
price = table("price", ("tea", 0.1), ("jam", 0.2), ("pie", 0.3))


@dataclass
class Point:
    x: object
    y: object


@relation
def ancestor(a, b):
    c = var()
    return conde([parent(a, b)], [parent(a, c), ancestor(c, b)])


@relation(tabled=True)
def path(a, b):
    c = var()
    return conde([path(a, c), edge(c, b)], [edge(a, b)])


@relation(tabled=True)
def detour(a, b):
    c = var()
    return conde([neq(b, 1), noto(edge(b, 1)), detour(a, c), edge(c, b)], [edge(a, b)])


@relation(tabled=True)
def fibonacci(n, f):
    a, b, p, q = logic.vars(4)
    steps = [num(a) == num(n) - 1, num(b) == num(n) - 2, fibonacci(a, p), fibonacci(b, q)]
    return conde([num(n) < 2, eq(n, f)], [num(n) >= 2, num(f) == num(p) + q, *steps])


@relation
def factorial(n, f):
    m, g = var(), var()
    step = [num(n) > 0, num(m) == num(n) - 1, num(f) == num(n) * g, factorial(m, g)]
    return conde([eq(n, 0), eq(f, 1)], step)


@relation
def composite(n):
    a, b = var(), var()
    return lall(all_domaino((a, b), range(2, 10)), num(a) * b == n)


@relation(tabled=True)
def small_composite(n):
    return lall(composite(n), num(n) < 10)


@relation
def has_child(a):
    return parent(a, var())


@relation
def mapo(rel, xs, ys):
    a, b, rest, others = logic.vars(4)
    step = [conso(a, rest, xs), conso(b, others, ys), rel(a, b), mapo(rel, rest, others)]
    return conde([nullo(xs), nullo(ys)], step)


@relation
def sublist(part, whole):
    front = var()
    return lall(appendo(var(), part, front), appendo(front, var(), whole))


@relation
def kind(thing, name):
    return eq(name, "text" if isinstance(thing, str) else "other")


@relation
def kind_of_first(thing, name):
    return kind(thing, name)


@relation
def countdown(n, items):
    rest = var()
    return nullo(items) if n == 0 else lall(conso(n, rest, items), countdown(n - 1, rest))


@relation
def uses_outer(a):
    return eq(a, y)


@relation
def length(item, *, label):
    return eq(item, label)


def money():
    letters = s, e, n, d, m, o, r, why = logic.vars(8)

    def word(*digits):
        return sum(num(digit) * 10**place for place, digit in enumerate(reversed(digits)))

    total = word(s, e, n, d) + word(m, o, r, e) == word(m, o, n, e, why)
    return (
        letters,
        total,
        all_domaino(letters, range(10)),
        distincto(letters),
        num(m) > 0,
        num(s) > 0,
    )


QUERIES = {
    "riddle": (x, membero(House(x, pet="fish"), houses), riddle(houses)),
    "recursion": ((x, y), ancestor(x, y)),
    "left recursion on a cycle": ((x, y), path(x, y)),
    "constraints on a tabled call": (x, neq(x, 2), domaino(x, range(4)), path(1, x)),
    "constraints across a table": (x, detour(1, x)),
    "tabled arithmetic": (x, fibonacci(30, x)),
    "domains within a table": (x, small_composite(x)),
    "arithmetic before its values": (x, factorial(20, x)),
    "local domains": (x, noto(composite(x)), domaino(x, range(2, 20))),
    "local variable in a negation": (x, noto(has_child(x)), parent(var(), x)),
    "negation that never gets values": (x, noto(parent("Cy", y)), eq(x, 1)),
    "negation refuted for any value": (x, noto(lany(eq(y, 1), succeed)), eq(x, 1)),
    "relation as an argument": (x, mapo(edge, (1, 3), x)),
    "list known last": (x, membero(x, y), lengtho(y, z), appendo(y, w, (1, 2)), num(z) > 0),
    "list known in a later call": (x, sublist(x, (1, 2, 3))),
    "length from a domain": (x, lengtho(x, y), all_domaino(x, (0, 1)), domaino(y, range(3))),
    "looks at its argument": ((x, y), kind_of_first("a", x), kind_of_first(1, y)),
    "recursion in Python": (x, countdown(3, x)),
    "variable from outside": (x, uses_outer(x), eq(y, 5)),
    "name of a built-in": (x, length(x, label="a"), table("atom", ("a",))(x)),
    "two relations of one name": ((x, y), table("r", (1,))(x), table("r", (2,))(y)),
    "no facts": (x, Relation()(x)),
    "facts with variables": (x, table("same", (y, y))(x, 1)),
    "occurs check": (x, eq(x, (1, x))),
    "whole floats": (x, membero(x, (1, 2)), eq(x, 1.0)),
    "floats": (x, membero(x, (0.5, 1e-9, -2.5))),
    "exact decimals": (x, price("tea", y), price("jam", z), price(x, w), num(y) + z <= w),
    "fraction": (x, num(x) * 9 / 5 + 32 == 100),
    "fraction from integers": (x, num(x) + x == 3),
    "division by zero": (x, membero(x, (0, 2, -3)), num(6) // x != 1),
    "negative power": (y, membero(x, (0, 2, -3)), num(x) ** -2 == y),
    "signs": (x, membero(y, (-2, 3)), num(x) == -(num(y) ** 2) - (-3) - (-num(y)) ** 3 % -4),
    "huge domain": (x, domaino(x, range(10**9)), num(x) * 2 < 5),
    "domain with holes": (x, domaino(x, (-3, -2, 0, 5)), neq(x, 0)),
    "send more money": money(),
    "sets and ranges": ((x, y), membero(x, {"a", "b"}), membero(y, range(2))),
    "dataclasses": ((x, y), eq(Point(x, 2), Point(1, y))),
    "indices out of range": (x, membero(y, (-1, 1, 9, "a")), ntho(y, ("p", "q"), x)),
    "negative length": (y, membero(y, (-1, 0)), lengtho(x, y)),
    "remove": (x, rembero(1, (1, 2, 1), x)),
    "open list of different items": (x, distincto(x), appendo(x, y, (1, 2, 1))),
    "awkward text": (x, membero(x, AWKWARD), *(neq(x, (text,)) for text in AWKWARD)),
    "awkward operands": (x, lany([eq(x, text) for text in [*AWKWARD, "table", "is", ""]])),
    "awkward relation names": (x, *(table(text, (1,))(x) for text in AWKWARD)),
    "no goals": (1,),
    "failure": (x, fail),
}


def plain(term):
    if isinstance(term, tuple | list):
        return tuple(map(plain, term))
    return None if is_var(term) else term


def ours(query):
    return sorted(plain(run(0, *query, timeout=20)), key=repr)


@pytest.fixture(scope="module")
def found(swipl, tmp_path_factory):
    programs = [query_to_prolog(*query) for query in QUERIES.values()]
    results = answers(swipl, tmp_path_factory.mktemp("queries"), "query", programs)
    return dict(zip(QUERIES, results, strict=True))


@pytest.mark.parametrize("name", QUERIES)
def test_prolog_gives_our_answers(name, found):
    assert not isinstance(found[name], str), found[name]
    assert sorted(found[name], key=repr) == ours(QUERIES[name])


class RandomQuery:
    """Any goals over three numbers and a list, shuffled with the goals that make those finite."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.items = var("items")
        goals = [self.goal(2) for _ in range(random.randint(1, 3))]
        for it in (x, y, z):
            goals.append(random.choice([domaino(it, range(-1, 4)), membero(it, (0, 1, 2, 3))]))
        goals.append(
            random.choice(
                [
                    eq(self.items, (1, x, 3)),
                    appendo(self.items, var(), (2, 1, y)),
                    selecto(var(), (1, 2, 3, z), self.items),
                    permuteo((1, 2, 3), self.items),
                ]
            )
        )
        # Our engine moves no goal across a table, so it is given an order in which it must end.
        self.in_order = (x, y, z, self.items), *reversed(goals)
        random.shuffle(goals)
        self.shuffled = (x, y, z, self.items), *goals

    def term(self):
        return self.random.choice([x, y, z, x, y, z, 1, 2])

    def expression(self, depth):
        if not depth:
            return num(self.term())
        a, b = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        options = [a + b, a - b, a * b, a - 2 * b, a // b, a % b, a / b, abs(a - b), -a, a**2]
        return self.random.choice([*options, a + Fraction(1, 2)])

    def goal(self, depth):
        choose, items = self.random.choice, self.items
        if depth and self.random.random() < 0.5:
            one, other = self.goal(depth - 1), self.goal(depth - 1)
            return choose([lany(one, other), lany(one, other), lall(one, other), noto(one)])
        a, b, c = self.term(), self.term(), self.term()
        left, right = self.expression(choose([0, 1, 2])), self.expression(choose([0, 1]))
        return choose(
            [
                *(eq(a, b), neq((a, 1), (b, c)), distincto((a, b, c)), domaino(a, (0, 2, 3))),
                *(left == right, left == right, left != right, left < right, left >= right),
                *(membero(a, items), nexto(a, b, items), beforeo(a, b, items), endo(a, items)),
                *(betweeno(a, b, c, items), distanceo(a, b, c, items), not_nexto(a, b, items)),
                *(ato(a, b, items), ntho(a, items, b), lengtho(items, a), distincto(items)),
                *(edge(a, b), path(a, b), detour(a, b), composite(a), sublist((a, b), items)),
            ]
        )


def test_random_queries_have_our_answers(swipl, tmp_path):
    queries = [RandomQuery(it) for it in range(int(os.environ.get("RANDOM_PROGRAMS", 60)))]
    programs = [query_to_prolog(*query.shuffled) for query in queries]
    results = answers(swipl, tmp_path, "query", programs)
    for query, program, result in zip(queries, programs, results, strict=True):
        assert not isinstance(result, str), f"{result}\n{program}"
        assert set(result) == set(ours(query.in_order)), program
    assert sum(map(bool, results)) > len(results) / 3


def test_a_relation_may_have_the_name_of_any_built_in(swipl, tmp_path):
    listing = "forall((predicate_property(system:H, defined), functor(H, N, A)), writeln(N/A))"
    lines = subprocess.check_output([swipl, "-g", listing, "-t", "halt"], text=True).split()
    names = [line.rsplit("/", 1) for line in lines if line[0].isalpha() and "/" in line]
    rows = [(name, (7,) * int(arity)) for name, arity in names]
    goals = [table(name, row)(*(x for _ in row)) for name, row in rows]
    assert len(goals) > 500
    assert answers(swipl, tmp_path, "query", [query_to_prolog(x, *goals)]) == [(7,)]


def test_what_prolog_cannot_decide_is_an_error_there(swipl, tmp_path):
    queries = [(x, num(x) ** 2 == 9), (x, noto(parent(x, "Bob")))]
    for result in answers(swipl, tmp_path, "query", [query_to_prolog(*it) for it in queries]):
        assert "instantiation_error" in result


def test_a_relation_reads_as_a_person_would_write_it():
    assert (
        "ancestor(A, B) :-\n    parent(A, B).\n"
        "ancestor(A, B) :-\n    parent(A, C),\n    ancestor(C, B).\n\n"
        "parent('Ann', 'Bob').\n"
    ) in query_to_prolog(x, ancestor("Ann", x))


@relation
def wraps_kanren(a):
    return kanren.eq(a, 1)


@relation
def second(items, item):
    return eq(items[1], item)


@relation
def recurses_on_outer(a):
    return lany(eq(a, y), recurses_on_outer(a))


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        (wraps_kanren(x), "in wraps_kanren, is a Python function over states"),
        (second(y, x), "second has no translation to Prolog: it needs the value of an argument"),
        (recurses_on_outer(x), "recurses_on_outer has no translation to Prolog: it is recursive"),
        (lany(eq(x, n) for n in count()), "may be endless"),
        (eq(x, {"a": 1}), "{'a': 1} has no translation"),
        (eq(x, "\ud800"), "not valid Unicode"),
        (membero(x, range(10**9)), "use domaino"),
        (num(x) ** 0.5 == 2, "no exact translation"),
        (sympy.Eq(sympy.sin(num(x)), 0), "no exact translation"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_what_has_no_translation_is_named(goal, message):
    with pytest.raises(ExportError, match=message):
        query_to_prolog(x, goal)
