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
OTHERS = {
    "other.pl": """:- module(other, [shared/1, op(200, xfx, zz)]).
        :- dynamic shared/1. shared(a zz b).""",
    "facts.pl": ":- dynamic fact/1. fact(filed). other(new). portray(filed) :- write(theirs).",
}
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
    "a module shares a dynamic predicate of user once it has called it": """
        :- dynamic k/1, j/1.
        k(1). j(1).
        m:(next :- k(X), retract(k(X)), Y is X + 1, assertz(k(Y))).
        m:(own :- retractall(j(_)), assertz(j(2)), forall(j(X), write(X))).
        :- m:next, m:next, m:own, forall((k(X) ; j(X)), write(X)).""",
    "a unit of tests inherits predicates and hooks": """
        :- module(m, []).
        term_expansion(old, new).
        :- begin_tests(a). :- op(700, xfx, zz). old.
        test(x) :- new, later, context_module(M), term_string(T, "a zz b", [module(M)]), write(T).
        :- end_tests(a).
        later.
        :- run_tests.""",
    "a declaration hides an import": """
        :- use_module(other, except([op(_, _, _)])).
        :- dynamic shared/1.
        :- assertz(shared(mine)), forall(other:shared(X), writeq(X)).""",
    "a file replaces clauses from elsewhere, and keeps those asserted since": """
        :- dynamic other/1. other(old).
        :- consult(facts), forall(other(X), write(X)), assertz(fact(new)), consult(facts).
        portray(new) :- write(mine).
        :- setof(X, fact(X), L), print(L).""",
    "a reference outlives a new meaning for a name in its clause": """
        :- assertz((p(X) :- succ(0, X)), R), assertz(succ(a, b)),
           erase(R), \\+ p(_), write(gone).""",
    "a cut under a module that is a variable cuts the clause": """
        t(M) :- member(X, [1, 2]), M:(write(X), !). :- forall(t(user), true).""",
    "a shift passes a catch": """
        p :- catch((shift(1), write(a)), _, write(no)), catch(throw(x), x, shift(2)), write(b).
        :- reset(p, A, K), write(A), reset(K, B, J), write(B), J.""",
    "a link is no copy": """
        :- L = [0], Q = q(L), nb_linkval(k, L),
           forall(member(X, [1, 2]), (
               arg(1, Q, T), nb_setarg(2, T, [X]), arg(2, T, N), nb_linkarg(1, Q, N))),
           nb_getval(k, V), write(V).""",
    "typed options": f"""{OPTIONS}
        :- try(['-vn3', f, '--dry-run', '--no-dry_run', '-n', '4', '--', '-v']).
        :- try(['--dry_run=off', '-t', 'f(x)', '--name=1', '--name', 'a=b', -]).
        :- try(['-n', '10']), try(['-n']), try(['--nope']), try(['-x']).""",
}


@pytest.mark.parametrize("name", FILES)
def test_loading(swipl, tmp_path, name):
    path = tmp_path / "mine.pl"
    for file, text in (OTHERS | {path.name: FILES[name]}).items():
        (tmp_path / file).write_text(text)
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
