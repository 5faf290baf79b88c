"""Prolog at the prompt, alone and mixed with Python."""

import json
from pathlib import Path

import pytest

from relational.cli.main import main
from relational.cli.repl.commands import guide

END = "no more answers"
FAMILY = """
parent(ann, bob). parent(ann, cy). parent(bob, di).
grand(X, Z) :- parent(X, Y), parent(Y, Z).
solve(done). count(a, 1). class(c). fact(0, 1).
"""
AFTER_PYTHON = "# This X is Prolog's. The line that set X had no stop, and was Python."
GIVEN_A_TUPLE = "# A full stop makes this Prolog. Give membero [1, 2] for (1, 2), or drop the stop."
SPIED = [
    "Tracing parent. `notrace` ends that.",
    *("  call parent(ann, A)", "  exit parent(ann, bob)"),
    *("  call parent(bob, di)", "  exit parent(bob, di)"),
    *("true.", "true."),
]
TRACED = ["Tracing each query. `notrace` ends that.", "call 1<2", "exit 1<2", "true.", "true."]
ROADS = ["road = Relation('road')", "facts(road, ('a', 'b'), ('b', 'c'))"]


@pytest.fixture
def asks(says):
    Path("family.pl").write_text(FAMILY)
    return lambda *lines: says(*ROADS, *lines, options=["--relations", "family.pl"])


@pytest.mark.parametrize(
    ("query", "output"),
    [
        ("parent(ann, X).", ["X = bob", "X = cy."]),
        ("?- parent(bob, X).  % a comment", ["X = di."]),
        ("parent(di, _).", ["false."]),
        ("grand(_, _).", ["true."]),
        ("X = 1.", ["X = 1."]),
        ("X is 1 + 2.", ["X = 3."]),
        ("1 < 2.", ["true."]),
        ("var(_).", ["true."]),
        ("float(1.0).", ["true."]),
        ('format("~w", [1]).', ["1", "true."]),
        ("X = 1,\nY is X + 1.", ["X = 1, Y = 2."]),
        ("parent(X, di),\n  parent(Y, X), !.", ["X = bob, Y = ann."]),
        ("( 1 > 2\n-> X = a\n; X = b\n).", ["X = b."]),
        ("X = a ;\nX = b.", ["X = a", "X = b."]),
        ("% only a comment", []),
        ("use_module(library(clpfd)).\n3 #= X + 1.", ["true.", "X = 2."]),
        ("dif(X, a).", ["dif(X, a)."]),
        ("solve(X).", ["X = done."]),
        ("count(a, X).", ["X = 1."]),
        ("class(X).", ["X = c."]),
        ("fact(0, X).", ["X = 1."]),
        ("count", ["1 solution"]),
        ("count parent(_, _).", ["3 answers"]),
        ("write(a), halt.\n7", ["a"]),
        # Prolog on Python's relations, and on the puzzle.
        ("findall(X-Y, road(X, Y), L).", ["L = [a-b, b-c]."]),
        ('road("a", X), X \\= c, !.', ["X = b."]),
        ("membero(X, [1, 2]), X > 1.", ["X = 2", END]),
        ("eq([H|T], [1, 2]).", ["H = 1, T = [2]", END]),
        ("house(nationality=Who, pet=fish), !.", ["Who = 'German'."]),
        ("house(N, nationality=german), !.", ["N = 4."]),
        ("house(Who, _, _, _, fish), !.", ["Who = 'German'."]),
        ("solution(_Hs), last(_Hs, house(Who, _, _, _, _)), !.", ["Who = 'Swede'."]),
        (
            "solution(Hs), member(house(dane, _, _, _, _), Hs).",
            ["# The puzzle spells 'dane' as 'Dane'.", "false."],
        ),
        ("house(nationality=dane, pet=fish).", ["false."]),
        # Python on the program.
        ("parent('ann', X), neq(X, 'bob')", ["X = 'cy'", END]),
        ("membero(X, ('ann', 'bob')), noto(grand(X, _))", ["X = 'bob'", END]),
        ("assertz(likes(a, b)).\nlikes(X, _)", ["true.", "X = 'a'", END]),
        # One rule tells the two apart.
        ('print("a").', ['"a"', "true."]),
        ("X = 1\nvar(X).", [AFTER_PYTHON, "true."]),
        ("X = 7 % 2.", ["X = 7."]),
        ("X =\n3.", ["X = 3."]),
        ("X is 1 +\n2.", ["X = 3."]),
        ("atom(a),\n% c\natom(b).", ["true."]),
        ("a = a. b = c.", ["true.", "false."]),
        ("X = 'a. b'.  % it's one", ["X = 'a. b'."]),
        ("x = [1.,\n 2.\n]\nx", ["[1.0, 2.0]"]),
        ("membero(X, (1, 2)).", [GIVEN_A_TUPLE, "false."]),
        ("L = [1, 'A'].\nX = f($L, '$L').", ["L = [1, 'A'].", "X = f([1, 'A'], '$L')."]),
        ("spy(parent/2).\ngrand(ann, di).\nnodebug.\ngrand(ann, di).", SPIED),
        ("trace.\n1 < 2.\nnotrace.\n1 < 2.", TRACED),
        ("table parent(ann, X), Y = 1.", ["X    Y", "---  -", "bob  1", "cy   1", "2 answers"]),
        ("table road(X, Y)", ["X    Y", "---  ---", "'a'  'b'", "'b'  'c'", "2 answers"]),
        ("table path/2.", ["true."]),
        ("ls.", ["family.pl"]),
        ("3  # A sentence.", ["3"]),
    ],
)
def test_query(asks, query, output):
    assert asks(query) == output


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("member(X, [1])", "end it with a full stop"),
        ("parent(ann, X)", "For the atom, write 'ann'"),
        ("parent(X).", "Did you mean parent/2?"),
        ("X is a + 1.", "type_error"),
        ("X #= 1 + 2.", "library(clpfd)"),
        ("X in 1..3.", "library(clpfd)"),
        ("foo bar.", "syntax error"),
        ("p(X) :- q(X).", "enter [user]. first"),
        ("likes(mary, wine).", "enter [user]. first"),
        ("member(X [1]).", "syntax error"),
        ("house(pet=fsh).", 'Did you mean "fish"?'),
        ("house(pet=fish, pet=cats).", "twice"),
        ("len([1]).", "For Python, leave it out"),
        ("run(X).", "unknown procedure run/1"),
        ("X = $Y.", "no earlier answer"),
        ("edit(parent).", "family.pl: needs a terminal"),
        ("[missing].", "no such file"),
    ],
)
def test_an_error_names_its_cause(script, line, complaint):
    Path("family.pl").write_text(FAMILY)
    status, out, err = script("load family.pl", line, "7")
    assert (status, out[-1]) == (2, "7")
    assert complaint in err


@pytest.mark.parametrize("how", ["load p.pl", "load p", "[p].", "consult('p.pl').", "['p.pl']."])
@pytest.mark.parametrize("again", ["reload", "make.", "[p]."])
def test_loading_again(script, how, again):
    Path("p.pl").write_text("p(1). old(1).")
    rewrite = "n = __import__('pathlib').Path('p.pl').write_text('p(2).')"
    _, out, err = script(how, "p(X).", rewrite, again, "p(X).", "p(X)", "old(X)")
    assert [line for line in out if line[0] == "X"] == ["X = 1.", "X = 2.", "X = 2"]
    assert err == "<stdin>:7: NameError: name 'old' is not defined\n"


def test_a_load_says_what_it_hides_and_what_it_cannot_read(script):
    Path("p.pl").write_text("len([], 0).")
    Path("q.pl").write_text("good(1).\nbad(.")
    _, out, err = script("load p.pl", "load q.pl", "good(X)")
    assert out == [
        "Loaded p.pl: len/2",
        "# In Python, these now mean the predicates: len.",
        "X = 1",
        END,
    ]
    assert "q.pl:2:5: syntax error" in err


def test_a_predicate_is_a_clue_and_may_ask_about_the_puzzle(says):
    clauses = [
        "[user].",
        "odd(N, _) :- 1 is N mod 2.",
        "keeps(W, P) :- house(nationality=W, pet=P).",
        "",
    ]
    out = says(*clauses, "keeps(W, 'fish')", "add odd(fish)")
    assert (out[1], out[-1]) == ("W = 'German'", "The puzzle has no solution.")


def test_the_goals_of_a_query_share_a_solution(says):
    puzzle = {
        "categories": {"a": ["a1", "a2", "a3"], "b": ["b1", "b2", "b3"]},
        "clues": ["a1 = b1"],
    }
    Path("p.json").write_text(json.dumps(puzzle))
    rule = ["@relation", "def lacks(n, a):", "  return noto(house(n, a=a))"]
    clauses = ["[user].", "at(N, B) :- house(N, b=B).", ""]
    queries = {
        "house(N, a=a1), house(M, b=b1).": {(1, 1), (2, 2), (3, 3)},
        "lacks(1, a1), house(N, b=b1), lacks(2, a1), house(M, a=a1).": {(3, 3)},
        "lacks(1, a1), lacks(2, a1), lacks(3, a1), N = 0, M = 0.": set(),
        "at(N, 'b1'), noto(at(1, 'b1')), house(M, a='a1')": {(2, 2), (3, 3)},
        "house(M, a='a1'), project(lambda m: at(N, 'b1'), M)": {(1, 1), (2, 2), (3, 3)},
    }
    for query, pairs in queries.items():
        out = says(*rule, *clauses, query, options=["p.json"])
        found = [
            dict(part.split(" = ") for part in line.split(", ")) for line in out if " = " in line
        ]
        assert {(int(answer["N"]), int(answer["M"])) for answer in found} == pairs, query


def test_listing(asks):
    assert asks("listing grand") == ["grand(X, Z) :-", "    parent(X, Y),", "    parent(Y, Z)."]
    assert asks("listing(count/2).") == ["count(a, 1)."]
    assert asks("listing road") == ["road(a, b).", "road(b, c)."]
    assert "membero(X, [X|_])." in asks("listing membero")
    opaque = ["@relation", "def zeroo(n, out):", "    return eq(out, n == 0)"]
    assert asks(*opaque, "listing zeroo")[1:] == opaque
    assert {"road(a, b).", "class(c).", "parent(ann, bob)."} <= set(asks("listing"))


def test_typed_clauses_are_saved_and_read_back(says):
    clauses = [":- op(700, xfx, to).", ":- table path/2.", "a to b. b to a."]
    clauses += ["path(X, Z) :- path(X, Y), Y to Z.", "path(X, Y) :- X to Y.", "end_of_file."]
    says("[user].", *clauses, "assertz(seen(1)).", "save mine.pl")
    says("load mine.pl", "assertz(seen(2)).", "save mine.pl")
    out = says("[mine].", "count path(a, _).", "findall(X, seen(X), L).")
    assert out[1:] == ["2 answers", "L = [1, 2]."]


@pytest.mark.parametrize("line", ["listing append/3", "help(append)."])
def test_the_library_is_shown(says, line):
    assert "append([], A, A)." in says(line)


@pytest.mark.parametrize("line", ["trace grand(ann, di).", "trace, grand(ann, di).  % why?"])
def test_a_trace_shows_the_ports(asks, line):
    assert asks(line) == [
        "call grand(ann, di)",
        "  call parent(ann, A)",
        "  exit parent(ann, bob)",
        "  call parent(bob, di)",
        "  exit parent(bob, di)",
        "exit grand(ann, di)",
        "true.",
    ]


@pytest.mark.parametrize(
    "body",
    [
        "n(X), X > 1, !",
        "( n(X), ! ; X = 0 )",
        "( n(X), ! | X = 0 )",
        "n(Y), ( Y > 1 -> !, n(X) ; X = no )",
        "( n(X), !, X > 1 -> true ; X = else )",
        "( n(X) *-> X > 1 ; X = else )",
        "n(X), \\+ ( n(Y), !, Y < X )",
        "G = ( n(X), ! ), G",
        "catch(( n(X), X > 1, throw(X) ), E, X = caught(E))",
        "first(X)",
        "loops(X)",
    ],
)
def test_a_trace_changes_no_answer(says, body):
    program = ":- table loops/1. loops(X) :- loops(X) ; X = 1. n(1). n(2). n(3)."
    Path("p.pl").write_text(f"{program} first(X) :- n(X), !. p(X) :- {body}. p(last).")
    outputs = (says("load p.pl", f"{how}p(X).") for how in ("", "trace "))
    plain, traced = (
        [line.rstrip(".") for line in out if line.startswith("X = ")] for out in outputs
    )
    assert traced == plain != []


def test_a_query_is_compared_with_swipl(script, swipl):
    Path("family.pl").write_text(FAMILY)
    _, out, err = script("compare grand(X, Y).", "load family.pl", "compare grand(X, Y).")
    assert "load exactly one .pl file" in err
    assert out[-1] == "The 2 engines agree."


def test_a_program_may_be_named_in_the_place_of_a_puzzle(script, capsys):
    Path("one.pl").write_text(":- initialization(main, main).\na(1).\nmain(A) :- print(A).")
    assert script("a(X).", "halt(3).", "7", options=["one.pl"]) == (3, ["X = 1."], "")
    assert (main(["one.pl", "a", "--b"]), capsys.readouterr().out) == (0, "[a,'--b']")


@pytest.mark.parametrize("query", ["grand(ann, {}).", "grand('ann', '{}')"])
def test_why_and_why_not(asks, query):
    def said(line):
        return [text.replace("'", "") for text in asks(line)]

    proof = ["grand(ann, di)", "├─ parent(ann, bob)", "└─ parent(bob, di)"]
    assert said(f"why {query.replace('{}', 'di')}") == proof
    assert said(f"why not {query.replace('{}', 'di')}") == ["It has an answer:", *proof]
    failure = said(f"why not {query.replace('{}', 'cy')}")
    assert any("parent(bob, cy) fails" in line for line in failure)


def test_each_described_predicate_is_there_and_is_found(says):
    described = Path(guide.__file__).with_name("predicates.txt").read_text().splitlines()
    goals = [line.partition(":")[0].replace(", ...", "") for line in described]
    checks = (f"predicate_property({goal}, defined), !." for goal in goals)
    assert "false." not in says(*checks)
    assert says("help(append).")[0].startswith("append(Front, Back, List): ")
    assert any(line.startswith("keysort(") for line in says("apropos(sort)."))
