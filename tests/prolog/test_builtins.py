"""Each line of the files in `goals/` gives the answers, output and error that SWI-Prolog does."""

import io
from pathlib import Path
from random import Random

import pytest

from relational import consult
from tests.prolog.oracle import differences

FILES = sorted(Path(__file__).with_name("goals").glob("*.txt"))
GRAMMARS = ":- use_module([library(dcg/basics), library(dcg/high_order)])."


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_goals(swipl, tmp_path, monkeypatch, file):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert differences(swipl, tmp_path, file.read_text("utf-8").splitlines(), GRAMMARS) == []


LAMBDAS = """
plain(K, R) :- maplist([Y]>>(Y = K), [R]).
shared(K, R) :- maplist({K}/[Y]>>(Y = K), [R]).
called(K, R) :- call([Y]>>(Y = K), R).
folded(K, R) :- foldl([_, _, Y]>>(Y = K), [a], 0, R).
nested(K, R) :- findall(Q, maplist(maplist([Y]>>(Y = K)), [[Q]]), R).
hiding(K, R) :- maplist([K, K]>>true, [2], R).
later(K, R) :- G = maplist([Y]>>(Y = K), [R]), G.
filtered(K, R) :- include([Y]>>(Y == K), [1], R).
keyed(K, R) :- map_list_to_pairs([_, Y]>>(Y = K), [a], R).
direct(K, R) :- >>([Y], Y = K, R).
declared(K, R) :- own([Y]>>(Y = K), R).
"""


@pytest.mark.parametrize("names", ["apply", "yall", "clpfd", "apply yall", "pairs clpfd apply"])
def test_lambdas_share_what_they_do_in_swipl_with_each_library(swipl, tmp_path, names):
    imports = "".join(f":- use_module(library({name})).\n" for name in names.split())
    own = ":- meta_predicate own(1, ?).\nown(G, X) :- call(G, X)."
    goals = [line.partition("(")[0] + "(1, R)" for line in LAMBDAS.strip().splitlines()]
    assert differences(swipl, tmp_path, goals, imports + own + LAMBDAS) == []


def test_a_variable_that_a_lambda_loses_is_named():
    with pytest.warns(match=r"Write \{K\}/") as warnings:
        consult(text=f":- use_module(library(clpfd)).{LAMBDAS}")
    assert len(warnings) == 4


def test_the_kernel_sorts_as_swipl_does(swipl, tmp_path):
    random = Random(0)
    keys = ["1", "2", "1.0", "a", "'B'", '"s"', "[]", "[1]", "f(x)", "-3", "7" * 30]
    goals = []
    for size in (*range(10), 17, 33, 100):
        pairs = ",".join(f"({random.choice(keys)})-{random.randrange(4)}" for _ in range(size))
        sorts = ["sort(", "msort(", "keysort("]
        sorts += [f"sort({key}, {order}, " for key in "012" for order in ("@<", "@=<", "@>", "@>=")]
        goals += [f"{call}[{pairs}], L)" for call in sorts]
    assert differences(swipl, tmp_path, goals) == []
