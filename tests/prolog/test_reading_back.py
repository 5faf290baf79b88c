"""What we export, we read back to the same answers."""

import pytest

from relational.engine.terms.values import Structure
from relational.engine.terms.variables import is_var
from relational.export import query_to_prolog, to_prolog
from relational.reading import load as load_puzzle
from tests.export.test_prolog_queries import QUERIES, RandomQuery, ours


def plain(value):
    """As the tests of the export have it: tuples, with None for a variable."""
    if isinstance(value, list | Structure):
        return tuple(map(plain, getattr(value, "args", value)))
    return None if is_var(value) else value


def read_back(load, query):
    return [
        plain(answer["X"]) for answer in load(query_to_prolog(*query)).query("query(X)", timeout=60)
    ]


def is_plain(query):
    return "library(clpfd)" not in query_to_prolog(*query)


@pytest.mark.filterwarnings("error")
def test_queries(load):
    for name, query in QUERIES.items():
        if is_plain(query):
            assert sorted(read_back(load, query), key=repr) == ours(query), name


def test_random_queries(load):
    queries = [query for query in map(RandomQuery, range(24)) if is_plain(query.shuffled)]
    assert len(queries) > 3
    for query in queries:
        assert set(read_back(load, query.shuffled)) == set(ours(query.in_order))


def test_the_riddle(load):
    (answer,) = load(to_prolog(load_puzzle("einstein"))).query("solution(Houses)", fair=True)
    assert answer["Houses"][3].args == ("German", "green", "coffee", "Prince", "fish")
