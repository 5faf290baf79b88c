import io
import json
import signal
import subprocess
import sys

import pytest

from relational.cli.main import main

PROGRAM = """
colour(red). colour('Dark Blue').
nat(0). nat(N) :- nat(M), N is M + 1.
main :- write(hello), nl, halt(5).
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.pl").write_text(PROGRAM)
    return tmp_path / "mine.pl"


@pytest.fixture
def query(file, capsys):
    return lambda *arguments: (main(["query", str(file), *arguments]), *capsys.readouterr())


@pytest.mark.parametrize(
    ("goal", "status", "shown"),
    [
        ("colour(X)", 0, "X = red ;\nX = 'Dark Blue'.\n"),
        ("?- colour(red).", 0, "true.\n"),
        ("colour(green)", 1, "false.\n"),
        (
            "X = Y, Z = [a, f(X, _)|W], V = (a :- b)",
            0,
            "X = Y,\nZ = [a, f(Y, _A)|W],\nV = (a:-b).\n",
        ),
        ("X = f(X)", 0, "X = f(X).\n"),
        ("dif(X, a)", 0, "dif(X, a).\n"),
        ("colour(X), write(X), X = red", 0, "red\nX = red ;\nDark Blue\nfalse.\n"),
        ("main", 5, "hello\n"),
    ],
)
def test_answers_are_shown_as_a_top_level_shows_them(query, goal, status, shown):
    assert query(goal) == (status, shown, "")


def test_json_has_an_answer_a_line_and_nothing_else(query):
    goal = "nat(N), write(N), X = f([a, 1.5], Y), dif(Y, a)"
    status, out, err = query(goal, "--json", "--limit", "2")
    free = {"variable": "Y"}
    rest = {"X": {"functor": "f", "args": [["a", 1.5], free]}, "Y": free}
    expected = [{"N": n, **rest, "$constraints": ["dif(Y, a)"]} for n in (0, 1)]
    assert (status, [*map(json.loads, out.splitlines())], err) == (0, expected, "01")


def test_an_error_comes_after_the_answers_before_it(query):
    status, out, err = query("member(X, [1, a]), Y is X")
    assert (status, out) == (2, "X = 1,\nY = 1 ;\n")
    assert "a/0 is not a number" in err


def test_a_file_that_cannot_be_loaded_is_an_error(query, file):
    file.write_text("p(1).\np(2 a).\np(.")
    status, out, err = query("p(X)")
    assert (status, out) == (2, "")
    assert [line.split(": syntax")[0] for line in err.splitlines()] == [
        f"{file}:2:5",
        f"{file}:3:3",
    ]
    file.unlink()
    assert query("true") == (2, "", f"{file}: cannot be read: No such file or directory.\n")


def test_the_time_limit_covers_the_query_and_the_loading(query, file):
    assert query("nat(X), X < 1", "--timeout", "0.1")[:2] == (3, "X = 0 ;\n")
    file.write_text(":- repeat, fail.")
    assert query("true", "--timeout", "0.1")[:2] == (3, "")


def test_a_program_may_read_standard_input(query, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("f(1,\n 'a. b'). yes.\nA line\n"))
    goal = "read(X), read(Y), get_char(_), read_line_to_string(user_input, L), read(Z)"
    assert query(goal)[1] == "X = f(1, 'a. b'),\nY = yes,\nL = \"A line\",\nZ = end_of_file.\n"


def test_ctrl_c_stops_a_query_that_catches_everything(file):
    goal = "writeln(go), flush_output, repeat, catch((repeat, fail), _, true), fail"
    command = [sys.executable, "-m", "relational", "query", file, goal]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"go\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


def test_a_small_query_imports_neither_kanren_nor_the_puzzles(tmp_path):
    (tmp_path / "one.pl").write_text("a(1).")
    script = """import sys; from relational.cli.main import main
main(["query", "one.pl", "a(X), append(_, _, [X]), !"]); print(*sys.modules)"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    loaded = set(done.stdout.decode().split())
    assert "relational.prolog.program" in loaded
    assert not loaded & {
        "unification",
        "relational.logic",
        "relational.puzzle",
        "relational.finite",
    }


@pytest.mark.parametrize(
    ("text", "status", "out", "err"),
    [
        (":- initialization(main, main). main(Args) :- print(Args).", 0, "[a,'-b']", ""),
        (":- initialization(go, main). :- initialization(write(1)). go :- write(2).", 0, "12", ""),
        (":- initialization((write(a), halt(4))).", 4, "a", ""),
        (":- initialization(fail, main).", 1, "", "the main goal failed"),
        (":- initialization(throw(x), main).", 2, "", "unhandled exception: x"),
        (":- write(a).", 0, "a", ""),
        ("a(1).", 2, "", "Give a GOAL"),
    ],
)
def test_a_file_with_no_goal_is_a_script(query, file, text, status, out, err):
    file.write_text(text)
    found = query("--args", "a", "-b")
    assert found[:2] == (status, out)
    assert err in found[2] and bool(err) == bool(found[2])
