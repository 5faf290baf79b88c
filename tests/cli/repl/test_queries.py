import os
import subprocess
import sys

import pytest

END = "no more answers"
LASTO = ["@relation", "def lasto(x, xs):", "    return appendo(var(), (x,), xs)"]
LOOP = ["@relation", "def loopo(x):", "    return loopo(x)"]
COMMAND = [sys.executable, "-m", "relational.cli.main", "repl"]


@pytest.mark.parametrize(
    ("query", "output"),
    [
        ('house(nationality=Who, pet="fish")', ["Who = 'German'", END]),
        ('house(N, pet="FISH")', ["N = 4", END]),
        ('nexto(House(pet="cats"), House(color=C), houses)', ["C = 'blue'", END]),
        ("solution(_Hs), ato(House(Who), 1, _Hs)", ["Who = 'Norwegian'", END]),
        ("Who keeps the fish?", ['# house(nationality=Who, pet="fish")', "Who = 'German'", END]),
        ("membero(X, (1, 2, 1))", ["X = 1", "X = 2", "X = 1", END]),
        ("membero(X, (1, 2, 3)), num(X) > 1, neq(X, 3)", ["X = 2", END]),
        ("?- membero(X, (1,))", ["X = 1", END]),
        ("appendo(X, Y, (1,))", ["X = (), Y = (1,)", "X = (1,), Y = ()", END]),
        ("appendo((1, 2), Y, Z)", ["Z = (1, 2, *Y)", END]),
        ("membero(1, (1, 1))", ["true"]),
        ("membero(3, (1, 2))", ["false"]),
        ("eq((_, _), (1, 2))", ["true"]),
        ("eq((_A, _A), (1, 2))", ["false"]),
        ("eq(X, Y)", ["X = Y", END]),
        ("eq(X, [Y, _])", ["X = [Y, _1]", END]),
        ("neq(X, 1)", ["neq(X, 1)", END]),
        ("eq(Z, 0), num(X) + Y == 3", ["Z = 0, X + Y == 3", END]),
        ("lall(*[neq(X, N) for N in (1, 2)]), membero(X, (1, 2, 3))", ["X = 3", END]),
        ("lall(eq(A, 1),\n\n  eq(B, 2))", ["A = 1, B = 2", END]),
        ("membero(X, (1, 2, 3)),\n  neq(X, 1),\nneq(X, 2)", ["X = 3", END]),
        ("eq(X, 1),\n\n7", ["X = 1", END, "7"]),
        (
            "membero(House, houses)",
            ["# House is a class, and so no variable. Choose another name.", "false"],
        ),
        ("import sympy\nsympy.Eq(sympy.sqrt(num(X)), 3)", ["X = 9", END]),
        ("x = var()\ngoal = eq(x, 1)\ngoal", ["x = 1", END]),
        ("Limit = 2\nmembero(X, range(Limit))", ["X = 0", "X = 1", END]),
        ("for _ in range(2): pass\neq(_, 5)", ["true"]),
        ("import kanren\nkanren.eq(X, 1)", ["X = 1", END]),
        ("eq(houses[2].drink, D)", ["D = 'milk'", END]),
        ("lany(*[eq(h.pet, P) for h in houses[:2]])", ["P = 'cats'", "P = 'horses'", END]),
        ('lefto(House("german"), House(Color=C), houses)', ["C = 'white'", END]),
        ("solution(_Hs), eq(_Hs[-1].color, C)", ["C = 'white'", END]),
        ('membero(_H, houses), eq(_H.drink, "milk"), eq(_H.color, C)', ["C = 'red'", END]),
        ('eq(houses[1].nationality, "dane")', ["# The puzzle spells 'dane' as 'Dane'.", "false"]),
        ('house(1, nationality="dane")', ["false"]),
        (
            'nexto("fish", X, houses)',
            ["# `houses` holds records, not values. Write House(pet='fish').", "false"],
        ),
        ("who owns the fish", ['# house(nationality=Who, pet="fish")', "Who = 'German'", END]),
        ("eq((H, *T), (1, 2))", ["H = 1, T = (2,)", END]),
        ("eq([H, *T], [1, 2])", ["H = 1, T = [2]", END]),
        ("eq(X, (1, *(2, *_0)))", ["X = (1, 2, *_1)", END]),
        ("eq(X, (1, *range(2)))", ["X = (1, 0, 1)", END]),
        ("run(0, T, eq((1, *T), (1, 2)))", ["((2,),)"]),
        ("fresh(lambda a: eq(X, (a, a)))", ["X = (_1, _1)", END]),
        ("findallo(X, membero(X, (1, 2)), L)", ["L = (1, 2)", END]),
        ("aggregateo(max, N, house(N, pet=_), Last)", ["Last = 5", END]),
        ("membero(X, (1, 2)), noto(membero((X, _), [(1, 3)]))", ["X = 2", END]),
        ("found = run(0, X, membero(X, (1, 2)))\nfound", ["(1, 2)"]),
    ],
)
def test_query(says, query, output):
    assert says(query) == output


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("Typo", "name 'Typo' is not defined"),
        ("print(Typo)", "name 'Typo' is not defined"),
        ("Typo == 1", "name 'Typo' is not defined"),
        ("(1, Typo)", "name 'Typo' is not defined"),
        ("(lambda x: x)(Typo)", "name 'Typo' is not defined"),
        ("eq(X, Fraction(1, 2))", "name 'Fraction' is not defined"),
        ("goal = eq(X, 1)", "only in a query"),
        ("Puzle", "Did you mean Puzzle?"),
        ("house(pet=fish)", "write 'fish', in quotes"),
        ('house(pet="fsh")', 'Did you mean "fish"?'),
        ('house(pets="fish")', 'Did you mean "pet"?'),
        ('house(House, pet="fish")', "takes a house's number first"),
        ("membero(X, (1, 2)), X > 1", "num(X) > 1"),
        ("membero(X, (1, 2)), X != 1", "neq(a, b)"),
        ('membero(House(pet="fsh"), houses)', 'Did you mean "fish"?'),
        ("eq([H|T], [1])", "(H, *T)"),
        ("eq([1|T], [1])", "(H, *T)"),
        ("eq([a | T], [1])", "(H, *T)"),
        ("eq((*Init, 2), (1, 2))", "use appendo"),
        ("Typo.pet", "name 'Typo' is not defined"),
        ("1 +* 2", "SyntaxError"),
        ("\0", "null bytes"),
        ("1 / 0", "ZeroDivisionError"),
        (";", "no query to go on with"),
        (":cuont", 'Did you mean "count"?'),
    ],
)
def test_an_error_names_its_line_and_the_script_goes_on(script, line, complaint):
    status, out, err = script("kept = 7", line, "kept")
    assert (status, out) == (2, ["7"])
    assert err.startswith("<stdin>:2:")
    assert complaint in err
    assert "relational/" not in err


def test_a_typo_changes_nothing(script):
    lines = ["xs, r = [], Relation()", "xs.append(Tom)", "fact(r, Tom)", "xs, r.facts", "Tom"]
    _, out, err = script(*lines)
    assert out == ["([], ())"]
    assert err.count("NameError") == 3


def test_an_unquoted_value_is_pointed_out(says):
    assert "write 'German', in quotes" in says("house(nationality=German, pet=P)")[0]


@pytest.mark.parametrize("gap", [[], [""], ["", "# a comment", ""]])
def test_a_definition_needs_no_blank_line_after_it(says, gap):
    assert says(*LASTO, *gap, "lasto(X, (1, 2))", *LASTO, *gap, "count") == [
        "X = 2",
        END,
        "1 solution",
    ]


def test_plain_python(says):
    source = '''
from dataclasses import dataclass
@dataclass
class Point:
    x: int

    y: int
eq(Point(1, Y), Point(X, 2))
text = """
count
"""
text
try:
    Nothing
except NameError:
    print("caught")
else:
    print("missed")
for i in range(2):
    print(i)'''
    assert says(source) == ["Y = 2, X = 1", END, r"'\ncount\n'", "caught", "0", "1"]


def test_names_of_commands_can_be_python_names(says):
    lines = ["count = [", "3]", "count", ":count", "import time", "time.time() > 0"]
    assert says(*lines, "def add(a, b): return a + b", "add(1, 2)", "add fish = 4")[:5] == [
        "[3]",
        "1 solution",
        "True",
        "3",
        "Added 16. fish = 4",
    ]


def test_an_error_in_a_relation_shows_the_users_line(script):
    _, _, err = script("@relation", "def bado(x):", "    return eq(x, 1 / 0)", "bado(X)")
    assert "line 3, in bado\n    return eq(x, 1 / 0)" in err


def test_an_endless_query_stops_and_can_go_on(says):
    out = says("lengtho(_, N)", ";", "1 + 1")
    assert out[:101] == [*(f"N = {n}" for n in range(100)), out[100]]
    assert out[100].startswith("stopped after 100 answers")
    assert (out[101], out[-1], len(out)) == ("N = 100", "2", 203)


def test_a_star_gives_all_the_rest(says):
    assert says("membero(X, range(350))", "*", ";")[-3:] == ["X = 349", END, END]


def test_a_search_that_times_out_does_not_pass_for_ended(script):
    lines = [*LOOP, "lany(eq(X, 1), loopo(X))", ";", "eq(X, 2)"]
    status, out, err = script(*lines, options=["--timeout", 0.1])
    assert (status, out) == (3, ["X = 1", "X = 2", END])
    assert "did not end within its limit" in err


def test_the_time_between_answers_does_not_count(says):
    lines = ["membero(X, range(300))", "import time; time.sleep(0.6)", "*"]
    assert says(*lines, options=["--timeout", 0.5])[-2:] == ["X = 299", END]


def test_trace_and_time(says):
    out = says(*LASTO, "trace lasto(X, (1, 2))", "time lasto(X, (1, 2))", "time count")
    assert out[0] == "call lasto(X, (1, 2))"
    assert "answer lasto(2, (1, 2))" in out
    assert out[-5:-3] == ["X = 2", END]
    assert " ms; steps: " in out[-3]
    assert out[-2] == "1 solution"


@pytest.mark.parametrize("word", ["exit", "quit", "exit()", "quit()", "halt."])
def test_leaving(says, word):
    assert says("1", word, "2") == ["1"]


def test_help(says):
    overview = "\n".join(says("help"))
    assert 'house(nationality=Who, pet="fish")' in overview
    assert all(word in overview for word in ("undo", "why WHAT", "why not", "membero", "lall"))
    for asking in ("help nexto", "help(nexto)", "nexto?"):
        assert says(asking)[:2] == ["nexto(a, b, houses)", "True if `a` and `b` are neighbours."]
    assert says("help drop")[0].startswith("drop NUMBER")


def test_a_real_pipe_is_plain_and_may_be_closed():
    with subprocess.Popen(COMMAND, stdin=-1, stdout=-1, stderr=-1) as process:
        process.stdin.write(b"\xef\xbb\xbfeq(X, 1)\r\nlengtho(_, N)\n*\n")
        process.stdin.close()
        assert process.stdout.readline() == b"X = 1\n"
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


def test_a_script_is_utf8_with_any_line_ends_in_any_locale():
    script = 'eq(len("é"), N)\req(X, 2)\r'.encode() + 'eq(X, "é")'.encode("cp1252")
    locale = os.environ | {"PYTHONIOENCODING": "ascii"}
    ended = subprocess.run(COMMAND, input=script, capture_output=True, env=locale)
    assert ended.stdout.decode().splitlines() == ["N = 1", END, "X = 2", END]
    assert ended.stderr.startswith(b"<stdin>:3: this is not UTF-8")


def test_an_assigned_capital_is_pointed_out_once(says):
    out = says("X = 1", "membero(X, [1, 2])", "membero(X, [1, 2])", "del X", "membero(X, [1])")
    assert "X is now a Python name" in out[0]
    assert "eq(X, ...)" in out[1]
    assert out[2:] == ["true", "true", "X = 1", END]


def test_a_recursion_with_no_decorator_is_pointed_out(script):
    _, _, err = script(*LOOP[1:], "loopo(X)")
    assert "loopo calls itself" in err
    assert "@relation" in err
    assert err.count("\n") == 1


def test_the_options_of_a_model(says, script):
    both = "all_domaino((X, Y), range(4))"
    assert says(f"run(0, X, {both}, num(X) < Y, distinct=True)") == ["(0, 1, 2)"]
    assert says(f"run(2, (X, Y), {both}, maximize=(num(X) // 2, -num(Y)))") == ["((2, 0), (3, 0))"]
    # There are 2 ** 60 answers that tie.
    many = (
        "cells = [var() for _ in range(60)]",
        "run(1, X, all_domaino([X, *cells], (0, 1)), maximize=X)",
    )
    assert says(*many) == ["(1,)"]
    endless = "loop = relation(lambda: loop())"
    query = "run(0, X, lany(membero(X, (3, 2)), loop()), minimize=X, timeout=0.2)"
    status, _, errors = script(endless, query)
    assert (status, errors.splitlines()[-1]) == (3, "So far: (2,)")
