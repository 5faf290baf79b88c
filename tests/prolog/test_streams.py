"""What the comparisons with SWI-Prolog cannot show: odd files, typed input and separate queries."""

import gc
import io
from pathlib import Path

import pytest

from relational import PrologError

LINES = """
lines(File, Lines) :- setup_call_cleanup(open(File, read, In), rest(In, Lines), close(In)).
rest(In, Lines) :-
    read_line_to_string(In, Line),
    ( Line == end_of_file -> Lines = [] ; Lines = [Line|Others], rest(In, Others) ).
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_is_read_however_it_was_saved(load, encoding, ending):
    lines = ["café costs €5", "", "naïve"]
    Path("input.txt").write_bytes(ending.join(lines).encode(encoding))
    assert list(load(LINES).query("lines('input.txt', L)")) == [{"L": lines}]


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("open('absent.txt', read, _)", "cannot open absent.txt: No such file"),
        ("open('bad.txt', read, _, [encoding(utf8)])", "bad.txt: byte 8 is not utf8"),
        ("open('bad.txt', read, S), read(S, _), read(S, _)", "bad.txt:3:.*syntax error"),
        ("open(pipe(ls), read, _)", "shell and other processes are not supported"),
        ("working_directory(_, '..')", "no permission to change working directory"),
    ],
)
def test_an_error_names_the_file_and_the_cause(load, goal, message):
    Path("bad.txt").write_bytes("a.\n\nf('é' b).".encode("cp1252"))
    with pytest.raises(PrologError, match=message):
        list(load("").query(goal))


def test_a_file_that_is_left_open_loses_nothing(load):
    list(load("").query("open('out.txt', write, _S), write(_S, kept)"))
    gc.collect()
    assert Path("out.txt").read_text() == "kept"


def test_a_directive_leaves_its_output_to_the_next(load):
    load(":- tell('out.txt').\n:- write(a).\n:- told.")
    assert Path("out.txt").read_text() == "a"


def test_two_live_queries_have_their_own_streams(load, capsys):
    program = load("")
    first = program.query("open_null_stream(_S), set_output(_S), member(X, [a, b]), write(X)")
    next(first)
    list(program.query("write(shown)"))
    next(first)
    assert capsys.readouterr().out == "shown"


def test_two_programs_have_their_own_random_numbers(load):
    first, second = (load(":- set_random(seed(7)).") for _ in range(2))
    draws = [next(program.query("X is random(10**9)")) for program in (first, second) * 2]
    assert draws[0] == draws[1] != draws[2] == draws[3]


def test_standard_input_is_read_no_further_than_is_needed(load, monkeypatch):
    monkeypatch.setattr("sys.stdin", typed := io.StringIO("f(a,\n b). 12\nrest\n"))
    goal = "read(T), read_line_to_string(user_input, S), line_count(user_input, N)"
    [answer] = load("").query(goal)
    assert (repr(answer["T"]), answer["S"], answer["N"]) == ("f('a', 'b')", " 12", 3)
    assert typed.read() == "rest\n"
