"""Consulting files, and querying them from Python."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import relational
from relational import PrologError, TimeLimitError
from relational.engine.terms.values import Structure
from relational.logic import var
from tests.prolog.oracle import differences

ROOT = Path(__file__).parents[2]


def values(program, goal):
    return [answer["X"] for answer in program.query(goal)]


def test_answers_are_python_values(load):
    (answer,) = load("").query('X = f(a, "s", [1, 2.5, []], 1r3, Y, [a|_Z]), _Hidden = 1.')
    tail = Structure("[|]", ("a", var("_A")))
    parts = ("a", "s", [1, 2.5, []], Fraction(1, 3), var("Y"), tail)
    assert answer == {"X": Structure("f", parts), "Y": var("Y")}


def test_queries_are_lazy_and_independent(load):
    program = load("nat(0). nat(N) :- nat(M), N is M + 1.")
    first, second = program.query("nat(X)"), program.query("nat(X)")
    assert [next(query)["X"] for query in (first, first, second, first, second)] == [0, 1, 0, 2, 1]


def test_the_database_lasts_between_queries_but_not_between_programs(load):
    program, other = load(":- dynamic seen/1."), load(":- dynamic seen/1.")
    assert list(program.query("assertz(seen(1))")) == [{}]
    assert (values(program, "seen(X)"), values(other, "seen(X)")) == ([1], [])


def test_a_programs_predicates_hide_the_librarys_from_it_alone(load):
    program = load("""
        early(X) :- between(1, 2, X).
        :- early(_), append([], [], _).
        between(_, _, mine).
        append(_, _, mine).
        forall(_, mine).
        member_(_, _, _) :- fail.
    """)
    assert values(program, "early(X) ; append(a, b, X) ; forall(a, X)") == ["mine"] * 3
    assert values(program, "append([[a], [b]], X) ; lists:append([], c, X)") == [["a", "b"], "c"]
    assert values(program, "member(X, [1])") == [1]
    with pytest.raises(PrologError, match="unknown procedure select_/4"):
        values(program, "select_([], a, X, _)")


PROGRAM = r"""
:- module(mine, [greeting//1, op(700, xfx, likes)]).
:- use_module(library(lists), [append/3]).
:- dynamic fact/1, other/2.
:- discontiguous size/2.
:- initialization(assertz(fact(last))).
:- assertz(fact(first)).
ann likes "strings".
:- set_prolog_flag(double_quotes, codes).
ann likes "codes".
:- set_prolog_flag(double_quotes, chars).
ann likes "chars".
:- set_prolog_flag(double_quotes, string).
greeting(Name) --> [hello], name(Name), ( "!" -> [] ; { true } ), \+ [more].
name(world) --> [world], !.
name(Name) --> call(word, Name).
word(Word, [Word|Rest], Rest).
article --> [the].
article --> [a], [few], [].
peek(X), [X] --> [X].
:- if(fail).
branch(if).
:- elif(true).
:- if(fail). branch(inner). :- else. branch(elif). :- endif.
:- else.
branch(else).
:- endif.
size([], Size) => Size = 0.
size([_|Xs], Size), is_list(Xs) => size(Xs, Rest), Size is Rest + 1.
term_expansion(twice(X), [made(X), made(X)]).
twice(a).
"""


def test_directives_grammars_and_expansion(swipl, tmp_path):
    program = re.sub(r":- module.*", ":- op(700, xfx, likes).", PROGRAM)
    goals = [
        *("fact(X)", "other(_, _)", "X likes Y", "branch(X)", "made(X)", "size([a, b], N)"),
        *("listing([word/3, article/2])", "clause(article(A, B), Body)"),
        *("phrase(greeting(N), [hello, world, 0'!])", "phrase(greeting(N), [hello, X], R)"),
        *("phrase(greeting(N), [hello, a, more], _)", "phrase(peek(X), [a, b], R)"),
        "catch(size(_, _), error(existence_error(Kind, _), _), true)",
    ]
    assert differences(swipl, tmp_path, goals, program) == []


def test_a_meta_interpreter_sees_the_libraries_and_print_calls_portray(swipl, tmp_path):
    program = """
        :- use_module(library(lists)).
        prove(true) :- !.
        prove((A, B)) :- !, prove(A), prove(B).
        prove(Goal) :- predicate_property(Goal, built_in), !, call(Goal).
        prove(Goal) :- clause(Goal, Body), prove(Body).
        split(A, B) :- append(A, B, [1, 2, 3]), memberchk(1, A).
        portray(secret(_)) :- write('<hidden>').
    """
    goals = ["prove(split(A, B))", """print(['A'|f(secret(1))]), format("~p ~w", [secret(2), a])"""]
    assert differences(swipl, tmp_path, goals, program) == []


def test_a_module_header_brings_its_operators(load):
    assert values(load(PROGRAM), "mine:(ann likes X), !") == ["strings"]


def test_neighbouring_files_are_loaded_once(load, tmp_path):
    (tmp_path / "a.pl").write_text(":- ensure_loaded(mine). a(1).")
    (tmp_path / "b.pl").write_text("b(2).")
    program = load("b(1). :- [a]. :- consult('a.pl'). :- include(b). b(3).")
    assert values(program, "a(X) ; b(X)") == [1, 1, 2, 3]
    program.consult(tmp_path / "mine.pl", "b(4).")
    assert values(program, "a(X) ; b(X)") == [1, 4]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("\n:- frobnicate(1).", r"mine.pl:2: warning: unknown procedure frobnicate/1"),
        (":- fail.", "mine.pl:1: warning: the directive failed: fail"),
        (":- use_module(library(http/json)).", r"library\(http/json\) is not supported"),
        (":- [absent].", "absent: cannot be read"),
        ("length([], 0).", "length/2 is built in"),
        ("p :- 1.", "expected callable"),
        (":- set_prolog_flag(iso, true).", "the flag iso cannot be true"),
        (":- initialization(halt).", "loading stopped"),
    ],
)
def test_loading_goes_on_after_a_warning(load, text, warning):
    with pytest.warns(UserWarning, match=warning):
        assert values(load(f"{text}\nok(1)."), "ok(X)") == [1]


def test_each_syntax_error_has_its_place(load):
    with pytest.raises(PrologError) as error:
        load("ok.\np(a b).\nok.\n  q :- 'never closed.\n")
    places = re.findall(r"mine.pl:(\d+):(\d+): syntax error", str(error.value))
    assert places == [("2", "5"), ("4", "8")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("p('{}').", "utf-8"),
        ("p('{}').", "utf-8-sig"),
        ("p('{}').", "utf-16"),
        ("% Un café, un croissant et deux tartines\r\np(\r\n'{}').\r\n", "cp1252"),
        ("% old\rp('{}').\r", "utf-8"),
        ("#!/bin/swipl\np('{}').%", "utf-8"),
    ],
)
@pytest.mark.parametrize("word", ["été", "×"])
def test_files_as_people_save_them(tmp_path, text, encoding, word):
    (tmp_path / "saved.pl").write_bytes(text.format(word).encode(encoding))
    assert values(relational.consult(tmp_path / "saved.pl"), "p(X)") == [word]


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("p", r"mine.pl:2: unknown procedure parnet/2.*Did you mean parent/2\?"),
        ("q(_)", "mine.pl:3: is/2: arguments are not sufficiently instantiated"),
        ("parent(a)", r"unknown procedure parent/1.*Did you mean parent/2\?"),
        ("edit(f)", "unknown procedure edit/1"),
        ("atom_length(_, _)", "atom_length/2: arguments are not sufficiently instantiated"),
        ("throw(ball)", "unhandled exception: ball"),
        ("X = f(X), assertz(r(X))", "holds itself"),
        ("X = X + 1, _ is X", "holds itself"),
        ("_ is 2 ** (2 ** 40)", "at most"),
        ("tab(10 ** 10)", "at most"),
        ("length(_, 1000000000)", "memory limit"),
        ("catch(halt(4), _, true)", r"halt\(4\)"),
        ("parent(", "query:1:8: syntax error"),
    ],
)
def test_errors_name_their_cause(load, goal, message):
    with pytest.raises(PrologError, match=message):
        list(load("parent(a, b).\np :- parnet(_, _).\nq(X) :- _ is X + 1.").query(goal))


def test_an_endless_recursion_meets_the_memory_limit(load):
    program = load(":- set_prolog_flag(stack_limit, 8_000_000). up(N) :- M is N * 2, up(M), up(N).")
    with pytest.raises(PrologError, match="memory limit of 8 MB"):
        list(program.query("up(1)"))
    assert values(program, "catch(up(1), error(resource_error(_), _), X = caught)") == ["caught"]


@pytest.mark.parametrize("goal", ["atom_codes(A, _)", "string_chars(A, _)", "length(_, 900_000)"])
def test_a_built_in_that_fills_the_heap_can_be_caught(load, goal):
    program = load(":- set_prolog_flag(stack_limit, 2_000_000).")
    caught = f"catch({goal}, error(resource_error(_), _), X = caught)"
    assert values(program, f'format(atom(A), "~*c", [500_000, 0\'a]), {caught}') == ["caught"]


def test_no_catch_holds_off_the_time_limit(load):
    with pytest.raises(TimeLimitError):
        list(load("").query("repeat, catch((repeat, fail), _, true), fail", timeout=0.05))


def test_a_copy_shares_its_ground_parts(load):
    goal = "numlist(1, 9, L), copy_term(f(V, g(L, V)), f(a, g(M, X))), same_term(L, M), var(V)"
    assert values(load(""), goal) == ["a"]


def test_deep_recursion_and_deep_terms(load):
    program = load("peano(0, z) :- !. peano(N, s(P)) :- M is N - 1, peano(M, P), true, P = P.")
    goal = """peano(5000, P), copy_term(P, Q), P == Q, assertz(big(P)), big(Q), term_to_atom(P, A),
        numlist(1, 5000, L), foldl([N, E, E + N]>>true, L, 0, Sum), X is Sum"""
    (answer,) = program.answers(goal)
    assert answer.values()["X"] == 12_502_500
    assert answer.json().count('"s"') == 10_000
    assert str(answer).count("s(") == 15_000


@pytest.mark.parametrize(
    "file", sorted(ROOT.glob("benchmarks/prolog/*.pl")), ids=lambda file: file.stem
)
def test_the_benchmarks_agree_with_swipl(swipl, tmp_path, file):
    assert differences(swipl, tmp_path, ["once(result(X))"], file.read_text()) == []


def test_deterministic_loops_leave_no_choice_points(load):
    program = load("""
        :- dynamic count/1.
        count(0).
        step(N) :- retract(count(C)), D is C + N, assertz(count(D)), catch(true, _, true),
            between(1, 1, _), member(_, [a]), nth1(2, [a, b], _), atom_concat(a, _, ab).
    """)
    query = program.answers("numlist(1, 50, L), maplist(step, L), count(X)")
    assert next(query).values()["X"] == 1275
    assert query.search.is_exhausted


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("a(1).\nb(2).\na(3).\nb(4).\na(5).", "mine.pl:3: .*clauses of a/1 are not together"),
        ("c(Foo, Bar, _Fine) :- a(Foo), a(Baz).", "singleton variables: Bar, Baz"),
        (":- set_prolog_flag(var_prefix, true).", "var_prefix cannot be true"),
        (":- table p/1 as max_answers(1).", "expected supported option"),
        (":- module(m, [p/1]).", "p/1 is exported, but not defined"),
        (":- table p/1. :- det(p/1).", "no permission to det table p/1"),
        (":- if(true).", "has no :- endif"),
        (":- set_prolog_flag(unknown, warning). :- \\+ absent.", "unknown procedure absent/0"),
    ],
)
def test_warnings(load, text, warning):
    with pytest.warns(UserWarning) as caught:
        load(text)
    assert re.search(warning, str(caught[0].message))


@pytest.mark.filterwarnings("error")
def test_style_checks_are_turned_off_for_one_file(load):
    load(":- style_check(-singleton), style_check(-discontiguous). a(X). b. a(Y).")
    load(":- discontiguous a/1. a(_X). b. a(_).")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "name"),
    [
        (":- use_module(library(chr)).\n:- chr_constraint n/1.\nn(X) <=> m(X).", "CHR"),
        (":- use_module(library(clpr)).\np(X) :- {X = 2}.", r"CLP\(R\)"),
        (":- use_module(library(clpb)).\np(X) :- sat(~X).\nq(X) :- sat(~X).", r"CLP\(B\)"),
        ("p(point{x: 1}).\np(_{y: 2}).", "dicts"),
        ("p(P, X) :- X = P.x.\nq(P, P.y).", "dicts"),
        (":- use_module(library(thread)).\ngo :- thread_create(true, _, []).", "Threads"),
        ("go :- engine_create(X, member(X, [1]), _).", "Engines"),
    ],
)
def test_what_is_left_out_gives_one_error_that_names_it(load, text, name):
    with pytest.raises(PrologError, match=f"{name} (is|are) not supported") as error:
        list(load(text).query("go"))
    assert "\n" not in str(error.value)


def test_an_answer_carries_the_goals_that_wait(load):
    program = load("""
        odd:attribute_goals(X) --> [odd(X)].
        waits(X, Y, Z) :- dif(X, a), freeze(Y, write(y)), put_attr(Z, odd, true).
    """)
    (answer,) = program.query("waits(X, Y, Z)")
    assert answer["$constraints"] == ["dif(X, a)", "freeze(Y, write(y))", "odd(Z)"]
    assert relational.pending(answer) == tuple(answer["$constraints"])


def test_live_queries_have_their_own_backtrackable_variables(load):
    program = load("own(V, X) :- b_setval(v, V), member(_, [1, 2]), b_getval(v, X).")
    first, second = program.query("own(a, X)"), program.query("own(b, X)")
    assert [next(query)["X"] for query in (first, second, first, second)] == list("abab")
    assert values(program, "nb_current(v, X)") == []


def test_bagof_runs_a_waiting_goal_once(load, capsys):
    goal = "freeze(P, write(p)), freeze(Q, write(q)), bagof(t, P = Q, _), P = 1"
    assert len(list(load("").query(goal))) == 1
    assert sorted(capsys.readouterr().out) == ["p", "q"]


def test_a_live_query_keeps_its_bindings_out_of_a_global_variable(load):
    program = load(":- nb_setval(v, f(_, kept)).")
    live = program.query("nb_getval(v, T), T = f(bound, _), setarg(2, T, set), member(X, [1, 2])")
    assert next(live)["X"] == 1
    assert values(program, "nb_getval(v, f(A, X)), var(A)") == ["kept"]
    assert next(live) == {"T": Structure("f", ("bound", "set")), "X": 2}


def test_loading_a_file_again_forgets_its_tables(load, tmp_path):
    program = load(":- table t/1. t(1). t(1).")
    program.consult(tmp_path / "mine.pl", "t(2). t(2).")
    assert values(program, "t(X)") == [2, 2]


def test_clause_sees_each_change_to_a_predicate_that_it_has_often_read(load):
    program = load(
        ":- dynamic p/1. p(1). p(2) :- q. often :- forall(between(1, 9, _), clause(p(_), _))."
    )
    read = "findall(A-B, clause(p(A), B), L), length(L, X)"
    changes = ["true", "assertz(p(3))", "retract(p(1))", "retractall(p(_)), assertz(p(4))"]
    assert [values(program, f"often, {change}, {read}") for change in changes] == [
        [2],
        [3],
        [2],
        [1],
    ]
