import os
import subprocess
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from random import Random

import kanren
import pytest
import sympy

from relational import logic
from relational.engine.errors import NotANumberError
from relational.engine.terms.values import Structure
from relational.engine.terms.variables import anonymous, is_var
from relational.engine.terms.walks import substitute
from relational.export import ExportError, query_to_prolog, relation_to_prolog
from relational.logic import (
    Relation,
    absento,
    aggregateo,
    all_domaino,
    appendo,
    ato,
    beforeo,
    betweeno,
    cardinalityo,
    circuito,
    conda,
    conde,
    cons,
    conso,
    distanceo,
    distincto,
    domaino,
    endo,
    eq,
    facts,
    fail,
    findallo,
    forallo,
    fresh,
    implieso,
    lall,
    lany,
    lengtho,
    lesso,
    membero,
    neq,
    nexto,
    not_nexto,
    noto,
    ntho,
    nullo,
    num,
    onceo,
    permuteo,
    project,
    relation,
    rembero,
    run,
    selecto,
    succeed,
    typeo,
    var,
)
from relational.logic.compiler.definitions import subgoals
from relational.riddle import House, houses, riddle
from tests.export.samples import AWKWARD
from tests.export.swipl import answers, read_back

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


@relation
def reverse(items, before, out):
    h, t = var(), var()
    step = [eq(items, cons(h, t)), reverse(t, cons(h, before), out)]
    return conde([nullo(items), eq(before, out)], step)


@relation(tabled=True)
def descends(n):
    return lany(eq(n, 0), fresh(lambda m: lall(num(n) > 0, num(m) == num(n) - 1, descends(m))))


@relation(tabled=True)
def descending(n):
    return fresh(lambda k: lall(domaino(k, range(3)), descends(k), num(n) == 2 * num(k)))


road = table("road", ("a", "b", 5), ("a", "c", 1), ("c", "b", 1), ("b", "a", 2), ("b", "d", 1))


@relation(tabled="min")
def distance(a, b, km):
    step = fresh(lambda c, p, q: lall(distance(a, c, p), road(c, b, q), num(km) == num(p) + q))
    return lany(road(a, b, km), step)


@relation(tabled="max")
def longest_road(a, km):
    return road(a, var(), km)


@relation
def sign(n, word):
    return conda([num(n) < 0, eq(word, "minus")], [eq(n, 0), eq(word, "zero")], [eq(word, "plus")])


@relation
def first_then(a):
    return fresh(lambda b: lall(onceo(membero(b, (1, 2))), eq(a, b)))


@relation
def or_default(value, out):
    return eq(out, "default" if value is None else value)


@relation
def loud_length(items, n):
    """It has a side effect, so the engine takes it to look at its arguments."""
    CALLS[0] += 1
    rest, m = var(), var()
    step = [conso(var(), rest, items), loud_length(rest, m), num(n) == num(m) + 1]
    return conde([nullo(items), eq(n, 0)], step)


@relation
def halves(term):
    return fresh(lambda half: eq(term, Structure(";", (half, half))))


@relation
def hop(a, b):
    return lall(neq(a, b), hops(a, b), num(b) > 1)


@relation(tabled=True)
def hops(a, b):
    c = var()
    return conde([edge(a, b)], [neq(c, 3), hop(a, c), edge(c, b)], [hop(a, c), hop(c, b)])


CALLS = [0]
childless = fresh(lambda child: noto(fresh(lambda other: parent(x, other))))
someone = fresh(lambda a: lall(membero(a, (1, 2)), membero(a, (x, y))))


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
    "accumulator": (x, reverse((1, 2, 3), (), x)),
    "domain before a table": (x, domaino(x, range(3)), descends(x)),
    "derived domain before a table": (y, domaino(x, range(3)), num(y) == num(x) + 1, descends(y)),
    "domain before a table, with fractions": (
        y,
        domaino(x, range(3)),
        descends(x),
        num(x) / 2 == y,
    ),
    "wide domain before a table": (x, domaino(x, range(10**9)), path(1, x)),
    "domain before a table, in a table": (x, descending(x)),
    "names of the library": (
        x,
        *(table(name, (1, 2))(1, x) for name in ("subset", "last", "flatten")),
    ),
    "a float and its fraction": (x, eq(x, 0.5), eq(x, Fraction(1, 2))),
    "a float and a near fraction": (x, eq(x, 0.1), eq(x, Fraction(1, 10))),
    "an atom that Prolog evaluates": (x, membero(x, ("e", "pi", 2)), neq(x, "e"), num(x) == 2),
    "a guard after its arithmetic": (x, membero(x, ("e", "a", 2)), num(x) > 0, typeo(x, int)),
    "tests for None": ((x, y), or_default(None, x), or_default(1, y)),
    "side effects": (x, loud_length(("a", "b"), x)),
    "one fresh used twice": ((x, y), eq((x, y), (1, 2)), someone, someone),
    "fresh in a negation": (x, childless, parent(var(), x)),
    "omitted fields in a negation": (
        x,
        noto(eq(y, House(color="red"))),
        membero((x, y), [(1, House(*"abcde")), (2, House("a", "red", *"cde"))]),
    ),
    "types": (
        (x, y),
        typeo(x, (str, Point)),
        typeo(y, int),
        membero((x, y), [("a", 3), (Point(1, 2), 1), (None, 1), ("b", 0.5), ((), 2)]),
    ),
    "types that clash": (x, typeo(x, str), typeo(x, int)),
    "types that wait for ever": (x, typeo(x, (str, int)), typeo(x, int)),
    "type of a list": (x, typeo(x, tuple), membero(x, ((1, 2), (), "a"))),
    "absent": (
        x,
        absento("true", x),
        eq(x, (y, True)),
        membero(y, ("true", ("a", ("true",)), "b")),
    ),
    "first answer": (x, onceo(parent("Bob", x))),
    "first answer for each": ((x, y), domaino(x, range(4)), onceo(edge(x, y))),
    "first of a domain": (x, onceo(lall(domaino(x, range(50)), num(x) % 7 == 3))),
    "equation after onceo": (x, lany(first_then(2), eq(x, 1)), first_then(x)),
    "onceo as a test": (x, membero(x, (1, 4)), onceo(fresh(lambda b: path(x, b)))),
    "cases": ((x, y), domaino(x, range(-1, 2)), sign(x, y)),
    "cases in a disjunction": (x, lany(conda([eq(x, 1)]), eq(x, 2), conda())),
    "projection of values": (x, project(lambda word: eq(x, word.upper()), "fish")),
    "list for each": ((x, z), findallo(y, parent(x, y), z), membero(x, ("Ann", "Bob", "Cy"))),
    "list of permutations": (x, findallo(y, permuteo((2, 3, 1), y), x)),
    "list of permutations, backwards": (x, findallo(y, permuteo(y, (2, 3, 1)), x)),
    "one proof of a permutation": (x, aggregateo(len, y, permuteo((1, 1, 2), (2, 1, 1)), x)),
    "template used outside": ((x, y), eq(x, 9), findallo(x, edge(3, x), y)),
    "count for each": ((x, z), aggregateo(len, y, path(x, y), z), domaino(x, range(5)), num(z) > 0),
    "sum": (x, aggregateo(sum, y, membero(y, (0.5, 2.5, Fraction(1, 4), 3)), x)),
    "sum of decimals": (
        x,
        aggregateo(sum, y, fresh(lambda item: price(item, y)), z),
        num(z) == num(x) / 10,
    ),
    "least and greatest": (
        (x, y),
        aggregateo(min, (w, z), road("a", z, w), x),
        aggregateo(max, z, ancestor("Ann", z), y),
    ),
    "least of nothing": (x, aggregateo(min, y, parent("Cy", y), x)),
    "sorted": (x, aggregateo(sorted, y, path(1, y), x)),
    "aggregate that needs no value": (z, aggregateo(len, y, lany(eq(y, 1), eq(y, x)), z)),
    "for all": (x, forallo(edge(x, y), num(y) > x), domaino(x, range(5))),
    "shortest": ((x, y), distance("a", x, y)),
    "shortest, given": (x, membero(x, (2, 5)), distance("a", "b", x)),
    "longest": ((x, y), longest_road(x, y)),
    "a term that looks like a goal": (x, halves(Structure(";", (1, x)))),
    "counting": (
        (x, y, z),
        sum(num(num(v) == 0) for v in (x, y, z)) == 2,
        all_domaino((x, y, z), range(3)),
    ),
    "counting terms": (
        (x, z),
        num(eq(x, "a")) + num(lany(neq(x, "b"), eq(1, 2))) == z,
        membero(x, ("a", "b", "c")),
    ),
    "counting with fractions": (x, num(num(x) / 2 > 1) == 1, domaino(x, range(5))),
    "implication": ((x, y), implieso(num(x) == 1, num(6) // y > 2), all_domaino((x, y), range(4))),
    "implication of goals": (
        (x, y),
        implieso(edge(x, 1), membero(x, (3, 3))),
        domaino(x, range(5)),
    ),
    "less": (x, lesso(x, ("b", 2)), membero(x, [("b", 1), ("B", 9), ("b", 2), ("c",), ("b",), ()])),
    "greatest of many": (z, num(x).max(y, 2, -num(y)) == z, membero((x, y), [(1, 5), (1, -7)])),
    "circuit": ((x, y, z, w), circuito((x, y, z, w))),
    "cardinality": ((x, y, z), cardinalityo((x, y, 2), {1: 1, 2: z, 5: 0})),
    "a tuple is no list": (x, lany(eq((x, (2,)), (1, [y])), appendo((1,), (x,), [1, 2]), eq(x, 0))),
    "floor of a fraction": (z, num(x) + x == 3, num(z) == num(x) // 1 + num(x) % 1 * 4),
    "a relation between a table and itself": ((x, y), hop(x, y)),
    "True is 1": (y, eq(x, True), membero((x, y), ((1, "one"), (0, "none")))),
    "True in a sum": (y, eq(x, True), num(y) == num(x) + 2),
    "True as a length": (y, eq(x, True), lengtho(("a",), x), eq(y, "yes")),
    "no goals": (1,),
    "failure": (x, fail),
}


def plain(term):
    if isinstance(term, tuple | list):
        return tuple(map(plain, term))
    if isinstance(term, Point):
        return plain((term.x, term.y))
    if term is None or isinstance(term, bool):
        return (str(term).lower(),)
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
    assert Counter(found[name]) == Counter(ours(QUERIES[name]))


@pytest.mark.parametrize("name", QUERIES)
def test_we_read_back_the_same_answers(name):
    found = read_back("query", query_to_prolog(*QUERIES[name]))
    assert Counter(found) == Counter(ours(QUERIES[name]))


@pytest.mark.parametrize("extreme", ["minimize", "maximize"])
def test_only_the_best_answers_are_given(extreme, swipl, tmp_path):
    queries = [
        ((x, domaino(x, range(10))), abs(2 * num(x) - 9)),
        (((x, y), road(x, y, z)), z),
        ((x, membero(x, (0, 2, -4))), 1 / num(x)),
        ((x, price(x, y)), num(y).min(0.2)),
        ((x, fail), x),
        (((x, y), road(x, y, z), domaino(w, range(3))), num(z) * w),
        (((x, y), road(x, y, z), domaino(w, range(3))), (num(w) // 2, -num(z))),
        ((x, domaino(x, range(3)), domaino(w, range(3)), num(x) <= w), None),
    ]
    cases = [
        (query, {extreme: cost, "distinct": distinct})
        for query, cost in queries
        for distinct in (False, True)
    ]
    programs = [query_to_prolog(*query, **options) for query, options in cases]
    expected = [Counter(plain(run(0, *query, **options))) for query, options in cases]
    assert [*map(Counter, answers(swipl, tmp_path, "query", programs))] == expected
    assert [Counter(read_back("query", program)) for program in programs] == expected


class RandomQuery:
    """Any goals over three numbers and a list, shuffled with the goals that make those finite."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.items = var("items")
        goals = [self.goal(2) for _ in range(random.randint(1, 3))]
        for term in (x, y, z):
            goals.append(random.choice([domaino(term, range(-1, 4)), membero(term, (0, 1, 2, 3))]))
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
        return self.random.choice([*options, a + Fraction(1, 2), a.min(b), a.max(b)])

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
    queries = [RandomQuery(seed) for seed in range(int(os.environ.get("RANDOM_PROGRAMS", 60)))]
    programs = [query_to_prolog(*query.shuffled) for query in queries]
    results = answers(swipl, tmp_path, "query", programs)
    for query, program, result in zip(queries, programs, results, strict=True):
        assert not isinstance(result, str), f"{result}\n{program}"
        assert Counter(result) == Counter(ours(query.in_order)), program
    for program, result in zip(programs[::6], results[::6], strict=True):
        assert Counter(read_back("query", program)) == Counter(result), program
    assert sum(map(bool, results)) > len(results) / 3


class RandomSubqueries:
    """Goals with searches of their own, in an order that matters, over variables with values."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        sources = [
            random.choice([domaino(term, range(4)), membero(term, (3, 1, 2))]) for term in (x, y)
        ]
        goals = [self.goal([x, y], 2) for _ in range(random.randint(0, 2))]
        out = random.choice([self.aggregate, self.aggregate, self.choice])([x, y], z, 2)
        rest = [*goals, out, *[self.goal([x, y], 1)] * (random.random() < 0.3)]
        random.shuffle(rest)
        # What commits must find its variables ready. Other goals wait for them.
        commits = any(part.name in ("onceo", "conda") for part in subgoals(lall(rest)))
        cut = 0 if commits else random.randint(0, len(rest))
        self.query = (x, y, z), *rest[:cut], *sources, *rest[cut:]

    def generator(self, known, new, depth):
        choose, a = self.random.choice, self.random.choice(known)
        options = [edge(a, new), edge(new, a), membero(new, (2, a, 0, 2)), domaino(new, range(3))]
        options += [beforeo(new, a, (3, 1, 0, 2)), nexto(a, new, (0, 1, 2, 3)), path(a, new)]
        options += [ntho(new, (1, 2, 1), a), fresh(lambda rest: selecto(new, (a, 1, 3), rest))]
        goal = choose(options)
        if depth and self.random.random() < 0.3:
            goal = lany(goal, self.generator(known, new, depth - 1))
        if depth and self.random.random() < 0.5:
            goal = lall(goal, self.goal([*known, new], depth - 1))
        return goal

    def aggregate(self, known, out, depth):
        item = self.random.choice([var(), w]) if depth == 2 else var()
        goal = self.generator(known, item, depth)
        functions = [len, sum, min, max, *[tuple, None, sorted] * (out is z)]
        function = self.random.choice(functions)
        return aggregateo(function, item, goal, out) if function else findallo(item, goal, out)

    def choice(self, known, out, depth):
        first, second = (self.generator(known, out, depth - 1) for _ in range(2))
        cases = [first, self.goal([*known, out], 0)], [self.goal(known, 1), second], [eq(out, 9)]
        return self.random.choice([onceo(first), conda(*cases), conda(*cases[:2])])

    def goal(self, known, depth):
        choose, item = self.random.choice, var()
        a, b = choose(known), choose([*known, 1, 2])
        if not depth:
            tests = [neq(a, b), num(a) <= b, num(a) + b > 2, absento(a, (b, (3,))), edge(a, b)]
            return choose([*tests, typeo(a, int), noto(edge(a, anonymous())), path(a, b)])

        def some(make):
            # Built at once, since `fresh` may call its function again.
            goal = lall(make(known, item, depth - 1), self.goal([*known, item], depth - 1))
            return fresh(lambda new: substitute(goal, {item.token: new}))

        return choose(
            [
                lambda: noto(some(self.generator)),
                lambda: some(self.aggregate),
                lambda: some(self.choice) if depth > 1 else self.goal(known, 0),
                lambda: forallo(
                    self.generator(known, item, 0), self.goal([*known, item], depth - 1)
                ),
                lambda: lany(self.goal(known, depth - 1), self.goal(known, depth - 1)),
            ]
        )()


def test_random_subqueries_have_our_answers_or_say_why_not(swipl, tmp_path):
    exported, total = {}, int(os.environ.get("RANDOM_PROGRAMS", 60))
    for seed in range(total):
        query = RandomSubqueries(seed).query
        try:
            exported[query_to_prolog(*query)] = query
        except ExportError as error:
            assert "a tuple and a list" in str(error) or "depends on the order" in str(error), query
    results = answers(swipl, tmp_path, "query", [*exported])
    for (program, query), result in zip(exported.items(), results, strict=True):
        assert not isinstance(result, str), f"{result}\n{program}"
        assert Counter(result) == Counter(ours(query)), f"{query}\n{program}"
        assert Counter(read_back("query", program)) == Counter(result), program
    assert sum(map(bool, results)) > total / 3


def test_a_relation_may_have_the_name_of_any_built_in(swipl, tmp_path):
    modules = "member(M, [lists, apply, pairs, dif, when, error]), use_module(library(M))"
    defined = f"( M = system ; {modules} ), predicate_property(M:H, defined), functor(H, N, A)"
    listing = f"forall(({defined}), writeln(N/A))"
    lines = subprocess.check_output([swipl, "-g", listing, "-t", "halt"], text=True).split()
    names = [line.rsplit("/", 1) for line in sorted({*lines}) if line[0].isalpha() and "/" in line]
    rows = [(name, (7,) * int(arity)) for name, arity in names]
    goals = [table(name, row)(*(x for _ in row)) for name, row in rows]
    assert len(goals) > 500
    program = query_to_prolog(x, *goals, noto(parent(x, y)), neq(y, x), membero(y, [1]))
    assert answers(swipl, tmp_path, "query", [program]) == [(7,)]
    assert read_back("query", program) == (7,)


def test_what_prolog_cannot_decide_is_an_error_there(swipl, tmp_path):
    queries = [(x, num(x) ** 2 == 9), (x, noto(parent(x, "Bob")))]
    for result in answers(swipl, tmp_path, "query", [query_to_prolog(*query) for query in queries]):
        assert "instantiation_error" in result


def test_arithmetic_on_what_is_no_number_is_an_error_there_too(swipl, tmp_path):
    tests = [num(x) > 0, num(x) + 1 == y, 1 / num(x) > 0]
    queries = [(x, membero(x, (item, 1)), test) for item in ("e", "pi", (2,)) for test in tests]
    for query in queries:
        with pytest.raises(NotANumberError):
            run(0, *query)
    for result in answers(swipl, tmp_path, "query", [query_to_prolog(*query) for query in queries]):
        assert "type_error(number" in result


@pytest.mark.parametrize(
    ("listed", "text"),
    [
        (parent, "parent('Ann', 'Bob').\nparent('Bob', 'Cy').\nparent('Bob', 'Di')."),
        (appendo, "appendo([], Out, Out).\nappendo([A|B], S, [A|C]) :-\n    appendo(B, S, C)."),
        (conso, "conso(H, T, [H|T])."),
        (typeo, "% typeo is built in."),
        (reverse, "reverse([A|B], Before, Out) :-\n    reverse(B, [A|Before], Out)."),
        (distance, "distance(A, C, P),\n    road(C, B, Q),\n    Km #= P + Q."),
        (
            longest_road,
            ":- table longest_road(_, max).\nlongest_road(A, Km) :-\n    road(A, _, Km).",
        ),
        (sign, "( N #< 0 *-> Word = minus ; N = 0 *-> Word = zero ; Word = plus *-> true )."),
    ],
    ids=lambda case: "" if isinstance(case, str) else None,
)
def test_a_relation_is_listed_as_clauses(listed, text):
    assert relation_to_prolog(listed).endswith(text)


def test_a_relation_with_no_clauses_is_not_listed():
    for opaque in (kind, or_default, uses_outer):
        with pytest.raises(ExportError, match="has no clauses"):
            relation_to_prolog(opaque)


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


def plain_recursion(items):
    return lany(nullo(items), fresh(lambda t: lall(eq(items, cons(1, t)), plain_recursion(t))))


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
        (lall(membero(y, (None, 1)), or_default(y, x)), "value is tested with `is`"),
        (plain_recursion(x), "@relation"),
        (lall(eq(y, 1), project(lambda n: eq(x, n + 1), y)), "known only at run time"),
        (aggregateo(any, y, edge(y, 1), x), "aggregateo with any has no translation"),
        (lall(eq(x, (1, y)), eq(x, [1, y])), "both a tuple and a list"),
        (findallo(y, ancestor("Ann", y), x), "we interleave the recursion of ancestor"),
        (onceo(path(1, x)), "path is tabled"),
        (onceo(all_domaino((x, y), range(3))), "we label domains"),
        (onceo(lall(membero(term, (1, 2)) for term in (x, y, z))), "our planner"),
        (lall(membero(x, (1, 2.0)), typeo(x, int)), "written just as float is"),
        (lall(membero(x, ((1,), [2])), typeo(x, list)), "written just as tuple is"),
        (lall(membero(x, (0.1, Fraction(1, 10))), num(x) > 0), "Use only one of them"),
        (num(x) ** 0.5 == 2, "no exact translation"),
        (relation(lambda side: num(side) ** 0.5 == 2)(x), r"^~side \*\* "),
        (sympy.Eq(sympy.sin(num(x)), 0), "no exact translation"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_what_has_no_translation_is_named(goal, message):
    with pytest.raises(ExportError, match=message):
        query_to_prolog(x, goal)


@pytest.mark.parametrize(
    "goals",
    [
        (eq(x, (1, y)), eq(x, [1, 2])),
        (eq(x, ()), eq(x, [])),
        (eq(cons(y, x), (1, 2, 3)), eq(x, [2, 3])),
        (findallo(y, membero(y, (1, 2)), x), eq(x, [1, 2])),
    ],
)
def test_a_tuple_that_may_meet_a_list_is_refused(goals):
    assert run(0, x, *goals) == ()
    with pytest.raises(ExportError, match="a tuple and a list"):
        query_to_prolog(x, *goals)


def test_a_goal_whose_variables_are_bound_by_then_needs_no_helper():
    age, away = Relation("age"), Relation("away")
    facts(age, ("Ann", 30), ("Tim", 12))
    facts(away, ("Tim",))
    adult = relation(lambda who: fresh(lambda n: lall(age(who, n), num(n) >= 18, noto(away(who)))))
    program = query_to_prolog(x, adult(x))
    assert "N >= 18,\n    \\+ away(Who)." in program
    assert "helpers" not in program
