"""Small files write, as they load, what they write in SWI-Prolog."""

import subprocess

import pytest

from relational import PrologError, consult
from relational.prolog.program import Output, Program

OPTIONS = """
    opt_type(v, verbose, boolean). opt_type(n, n, between(1, 9)). opt_type(dry_run, dry, boolean).
    opt_type(t, term, term). opt_type(name, name, integer|atom).
    try(Words) :-
        catch(argv_options(Words, P, O, []), error(O, _), P = error), print(P-O), nl.
"""
FILES = {
    "an expansion may end the file": """
        term_expansion(stop, end_of_file). :- write(a). stop. :- write(b).""",
    "a hook may expand a grammar rule": """
        term_expansion(r(X), C) :- expand_term((X --> [k]), C). r(g). :- phrase(g, L), write(L).""",
    "a branch that expands to an if-then gets no else": """
        goal_expansion(first(G), (G -> true)).
        t(X) :- first(X = 1) ; X = 2.
        :- forall(t(X), write(X)).""",
    "goals expand in guards, and under a meta-predicate that is defined later": """
        goal_expansion(old, write(new)).
        :- meta_predicate run(0).
        s, old => run(old).
        run(G) :- G.
        :- s.""",
    "no rule matches before the file has ended": """
        p(a) => write(1).
        :- catch(p(b), error(E, _), (functor(E, N, _), write(N))).
        p(b) => write(2).
        :- p(b).""",
    "a predicate has one kind of rule": """
        p(a) => write(1). p(b) :- write(2). :- p(a), catch(p(b), _, write(none)).""",
    "an uncaught exception runs the cleanups": """
        :- setup_call_cleanup(S = s, member(X, [1, 2]), write(S)), write(X), throw(error(x, _)).
        :- write(next).""",
    "an operator that is declared at run time belongs to user": """
        :- module(m, []).
        p :- op(700, xfx, zz), term_to_atom(T, 'a zz b'), writeq(T).
        :- initialization(p).""",
    "terms are written with the operators of user": """
        :- module(m, []). :- op(700, xfx, zz). :- writeq(a zz b).""",
    "listing names another module": """
        :- module(m, []).
        :- dynamic f/1.
        :- meta_predicate g(0).
        g(_).
        :- assertz(f(1)), user:import(m:f/1), listing(f/1), listing(g), user:listing(f).""",
    "a record is a type": """
        :- use_module(library(record)).
        :- record point(x:integer = 0), line(from:point).
        :- default_point(P), make_line([from(P)], L), write(L).
        :- catch(make_line([from(1)], _), error(type_error(_, E), _), write(E)).""",
    "typed options": f"""{OPTIONS}
        :- try(['-vn3', f, '--dry-run', '--no-dry_run', '-n', '4', '--', '-v']).
        :- try(['--dry_run=off', '-t', 'f(x)', '--name=1', '--name', 'a=b', -]).
        :- try(['-n', '10']), try(['-n']), try(['--nope']), try(['-x']).""",
}


@pytest.mark.parametrize("name", FILES)
def test_loading(swipl, tmp_path, name):
    path = tmp_path / "mine.pl"
    path.write_text(FILES[name])
    command = [swipl, "-q", "-f", "none", "-g", "halt", path]
    theirs = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True
    ).stdout
    pieces = []
    Program(Output(pieces.append), warn=lambda message: None).consult(path)
    assert "".join(pieces) == theirs != ""


def test_a_wrong_option_ends_a_script_with_the_options_that_there_are(capsys):
    with pytest.raises(PrologError, match=r"halt\(1\)"):
        list(consult(text=OPTIONS).query("argv_options(['-n', x], _, _)"))
    report = capsys.readouterr().err
    assert "the option n needs a value of type between(1,9), not x" in report
    assert "--dry_run (boolean)" in report
