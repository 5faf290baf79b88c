"""Proofs and failures of Prolog's goals."""

import json
import re
from itertools import product

import pytest

from relational import num, relation, var, why, why_not
from relational.cli.main import main
from relational.prolog.program import Program
from tests.proofs.programs import NUMBERS, PREDICATES, RandomProgram

x, y = var("x"), var("y")
FAMILY = r"""
parent(tom, bob). parent(bob, ann). parent(bob, pat).
age(tom, 70). age(bob, 40). age(ann, 12).
left(X, Y) :- left(X, Z), parent(Z, Y).
left(X, Y) :- parent(X, Y).
kind(X, K) :- age(X, A), ( A >= 65 -> K = old ; K = young ).
minor(X, yes) :- age(X, A), A < 18, !, parent(X, _).
minor(_, no).
first(X) :- parent(bob, X), !.
first(nobody).
road(a, b, 1). road(b, a, 1). road(b, c, 2). road(a, c, 9).
:- table far(_, _, min).
far(X, Y, N) :- road(X, Y, N).
far(X, Y, N) :- far(X, Z, A), road(Z, Y, B), N is A + B.
:- dynamic known/1.
known(X) :- first(X).
down(0) :- !.
down(N) :- M is N - 1, down(M).
nested --> [a], nested, [b].
nested --> [].
"""


def loaded(text):
    program = Program()
    program.consult("test.pl", text)
    return program


def read_goal(goal):
    match goal.name, goal.args:
        case "\\+", [inner]:
            return ("not", inner.name, *inner.args)
        case "<", args:
            return ("less", *args)
        case "dif", args:
            return ("differ", *args)
        case "aggregate_all", [_, inner, n]:
            return ("count", inner.name, inner.args[0], n)
    return ("call", goal.name, *goal.args)


@pytest.mark.parametrize("seed", range(100, 120))
def test_random_programs(seed):
    random = RandomProgram(seed)
    program = loaded(f":- style_check(-singleton).\n{random.prolog()}")
    for name in PREDICATES:
        answers = list(program.answers(f"{name}(X, Y)", why=True, fair=seed % 4 > 1))
        assert {answer.proof.goal.args for answer in answers} == random.model[name]
        for answer in answers[:5]:
            random.check(answer.proof, read_goal)
        goal = program.relation(name, 2)
        if answers:
            random.check(why(goal(x, y)), read_goal)
        missing = min(set(product(NUMBERS, repeat=2)) - random.model[name], default=(9, 9))
        text = why_not(goal(*missing)).text(fold=False)
        for called, a, b, verdict in re.findall(r"─ (\w)\((\d), (\d)\) (holds|fails)", text):
            assert ((int(a), int(b)) in random.model[called]) == (verdict == "holds"), text


@pytest.mark.parametrize(
    ("goal", "proofs"),
    [
        ("first(X)", ["first(ann) | parent(bob, ann)"]),
        ("kind(bob, K)", [r"kind(bob, young) | age(bob, 40) | \+ 40 >= 65"]),
        (
            "G = first, call(G, X)",
            ["first = first, call(first, ann) | first(ann) | parent(bob, ann)"],
        ),
        ("catch((first(X), throw(x)), x, age(X, 12))", ["age(ann, 12)"]),
        ("phrase(nested, [a, b])", ["nested([a, b], []) | nested([b], [b])"]),
        (
            "far(a, c, N)",
            ["far(a, c, 3) | far(a, b, 1) | road(a, b, 1) | road(b, c, 2) | 3 is 1+2"],
        ),
        ("var(X), X = 1", ["var(1), 1 = 1 | var(_A)"]),
        (
            "bagof(C, parent(P, C), L)",
            [
                "bagof(C, parent(bob, C), [ann, pat]) | parent(bob, ann) | parent(bob, pat)",
                "bagof(C, parent(tom, C), [bob]) | parent(tom, bob)",
            ],
        ),
    ],
)
def test_control_is_that_of_the_program(goal, proofs):
    found = [str(answer.proof) for answer in loaded(FAMILY).answers(goal, why=True)]
    assert [re.sub(r"\n[│├└─ ]*", " | ", text) for text in found] == proofs


def test_clauses_that_are_asserted_on_the_way_are_seen():
    goal = "known(_), assertz((known(X) :- age(X, 70))), known(tom)"
    [answer] = loaded(FAMILY).answers(goal, why=True)
    assert "└─ known(tom)\n   └─ age(tom, 70)" in str(answer.proof)


def test_left_recursion_is_proved_by_the_fair_search():
    program = loaded(FAMILY)
    proof = why(program.relation("left", 2)("tom", "ann"), timeout=30)
    assert [repr(part.goal) for part in proof.because] == [
        "left('tom', 'bob')",
        "parent('bob', 'ann')",
    ]
    assert next(program.answers("left(tom, ann)", fair=True, why=True)).proof.because


@pytest.mark.parametrize("fair", [False, True])
def test_a_proof_goes_through_modules_and_back(fair):
    program = loaded(FAMILY)
    module = ":- module(m, [both/2]). :- meta_predicate both(1, ?). age(bob, hidden)."
    program.consult("m.pl", f"{module} both(Test, X) :- age(X, _), call(Test, X).")
    [answer] = program.answers("both(parent(tom), X)", why=True, fair=fair)
    assert [repr(part) for part in answer.proof.because] == ["age(bob, hidden)", "parent(tom, bob)"]


def test_a_relation_that_prolog_calls_shows_its_workings():
    small = relation(lambda n: num(n) < 5)
    program = Program(relations={"small": small})
    program.consult(text="pick(X) :- member(X, [7, 2]), small(X).")
    [answer] = program.answers("pick(X)", why=True)
    assert str(answer.proof).endswith("└─ small(2)\n   └─ 2 < 5")
    assert "7 < 5 fails" in str(program.why_not("pick(7)"))


def test_a_deep_proof_prints_folded():
    [answer] = loaded(FAMILY).answers("down(3000)", why=True)
    assert "levels are folded" in str(answer.proof) and str(answer.proof).endswith("down(0)")


@pytest.mark.parametrize(
    ("goal", "line"),
    [
        ("minor(ann, _)", "parent(ann, _0) fails: no such fact"),
        ("kind(bob, old)", "old = young fails"),
        ("far(a, c, 9)", "far(a, c, 3) is the best"),
        (r"\+ first(_)", "first(ann) holds"),
        ("age(X, A), first(_), A > 99", "├─ age(X, A)\n└─ A > 99\n"),
    ],
)
def test_why_not(goal, line):
    assert line in str(loaded(FAMILY).why_not(goal))


def test_the_command_runs_effects_once(tmp_path, capsys):
    (file := tmp_path / "family.pl").write_text(FAMILY)
    assert main(["query", str(file), "write(hello), age(zoe, _)", "--why"]) == 1
    assert capsys.readouterr().out == "hello\nfalse.\n"
    assert main(["query", str(file), "first(X)", "--why", "--json"]) == 0
    rows = [{"depth": 0, "goal": "first(ann)"}, {"depth": 1, "goal": "parent(bob, ann)"}]
    assert json.loads(capsys.readouterr().out) == {"X": "ann", "$proof": rows}
