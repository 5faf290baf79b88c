"""A relation's clauses are kept between queries, and never give an answer that is out of date."""

import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace

import pytest

from relational import Relation, conde, eq, fact, fail, lall, lany, membero, relation, run, var
from relational.logic.compiler import program
from relational.logic.compiler.graphs import components

x = var("x")
LIMIT = 1


@dataclass
class Box:
    item: object


class Settings:
    limit = 1

    def get(self):
        return self.limit


def a_global(monkeypatch):
    return lambda: LIMIT, lambda: monkeypatch.setattr(sys.modules[__name__], "LIMIT", 2)


def a_built_in(monkeypatch):
    return lambda: len("a"), lambda: monkeypatch.setitem(globals(), "len", lambda _: 2)


def a_closure(_):
    def change():
        nonlocal limit
        limit = 2

    limit = 1
    return lambda: limit, change


def a_list_within(_):
    rows = ({"key": [1]},)
    return lambda: rows, lambda: rows[0]["key"].append(2)


def an_equal_item(_):
    items = [1]
    return lambda: items, lambda: items.__setitem__(0, True)


def a_key(_):
    table = {"a": 1}
    return lambda: table.get("b"), lambda: table.update(b=2)


def a_set(_):
    items = {1}
    return lambda: sorted(items), lambda: items.add(2)


def a_deque(_):
    items = deque([1])
    return lambda: items[-1], lambda: items.append(2)


def a_field(_):
    box = Box(1)
    return lambda: box, lambda: setattr(box, "item", 2)


def a_namespace(_):
    space = SimpleNamespace(limit=1)
    return lambda: space.limit, lambda: setattr(space, "limit", 2)


def a_class(monkeypatch):
    settings = Settings()
    return lambda: settings.get(), lambda: monkeypatch.setattr(Settings, "limit", 2)


def a_method(_):
    settings = Settings()
    return lambda: settings.get(), lambda: setattr(settings, "get", lambda: 2)


def a_default(_):
    def read(limit=1):
        return limit

    return read, lambda: setattr(read, "__defaults__", (2,))


def reloaded_code(_):
    def read():
        return 1

    return read, lambda: setattr(read, "__code__", (lambda: 2).__code__)


def an_iterator(_):
    numbers = iter([1, 1, 1, 1, 2, 2])
    return lambda: next(numbers), lambda: None


@pytest.mark.parametrize(
    "source",
    [
        *(a_global, a_built_in, a_closure, a_list_within, an_equal_item, a_key, a_set, a_deque),
        *(a_field, a_namespace, a_class, a_method, a_default, reloaded_code, an_iterator),
    ],
)
def test_a_change_is_seen_by_the_next_query(source, monkeypatch):
    read, change = source(monkeypatch)
    inner = relation(lambda out: eq(out, read()))
    outer = relation(lambda out: lany(inner(out), fail))
    before = repr((read(),))
    assert repr(run(0, x, outer(x))) == repr(run(0, x, outer(x))) == before
    read()
    change()
    assert before != repr(run(0, x, outer(x))) == repr((read(),))


def test_new_facts_and_a_redefined_relation_are_seen():
    table = Relation("table")
    inner = relation(lambda out: table(out))
    outer = relation(tabled=True)(lambda out: inner(out))
    assert run(0, x, outer(x)) == ()
    fact(table, 1)
    assert run(0, x, outer(x)) == (1,)
    inner = relation(lambda out: eq(out, 2))
    assert run(0, x, outer(x)) == (2,)


def test_a_branch_that_was_dead_is_inspected_once_it_lives():
    is_strict = False
    known = relation(lambda v: fail if is_strict and v is None else lall())
    assert run(0, x, known(x), membero(x, (None, 1))) == (None, 1)
    is_strict = True
    assert run(0, x, known(x), membero(x, (None, 1))) == (1,)


@relation
def below(n, numbers):
    rest = var()
    return conde([membero(n, numbers)], [eq(numbers, (0, rest)), below(n, rest)])


def test_a_relation_is_compiled_once_and_shared_by_threads(monkeypatch):
    def ask(n):
        return run(0, x, below(x, (0, (n,))))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(50))) == [(0, (n,), n) for n in range(50)]
    monkeypatch.setattr(program, "Compiled", None)
    assert ask(7) == (0, (7,), 7)


@pytest.mark.parametrize("seed", range(30))
def test_components_are_those_of_mutual_reach(seed):
    random = Random(seed)
    edges = {vertex: random.sample(range(9), random.randint(0, 2)) for vertex in range(9)}
    reach = {vertex: {vertex, *others} for vertex, others in edges.items()}
    for via in edges:
        reach = {
            vertex: found | reach[via] if via in found else found for vertex, found in reach.items()
        }
    done = set()
    for component in components(edges, edges.get):
        first = component[0]
        assert set(component) == {other for other in reach[first] if first in reach[other]}
        done.update(component)
        assert reach[first] <= done
    assert done == set(edges)


def test_an_opaque_relation_is_inspected_once_and_called_in_each_query():
    numbers = iter(range(3))

    @relation
    def ticket(out):
        return eq(out, next(numbers))

    assert run(0, x, ticket(x)) == (0,)
    kept = list(ticket.compiled.values())
    assert run(0, x, ticket(x)) == (1,)
    assert list(ticket.compiled.values()) == kept
