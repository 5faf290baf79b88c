import pytest

from relational.compare import compare_program, programs

PROGRAM = r"""
:- module(roads, []).
:- op(700, xfx, to).
:- table route/2.
:- initialization((writeln(loading), halt)).
a to b. b to c. c to a. c to 'é d'.
route(X, Y) :- X to Y ; route(X, Z), Z to Y.
"""


@pytest.fixture
def both(swipl, tmp_path):
    def run(goal, **options):
        (tmp_path / "roads.pl").write_text(PROGRAM, "utf-8")
        return list(compare_program(tmp_path / "roads.pl", goal, **options))

    return run


def test_both_machines_give_each_kind_of_term(both):
    terms = r"""1r3, "a", f(_, Z, Z), {a}, -(1), -1, [], '[]', (a:-b), 1.0e100, 'é\n', [a|T], 1.0"""
    ours, theirs = both(f"member(X, [{terms}]) ; X is inf ; X to 'é d'")
    assert (len(ours.solutions), theirs.agrees) == (15, True)
    assert ours.solutions == theirs.solutions


def test_work_is_counted_without_loading(both):
    ours, theirs = both("aggregate_all(count, _ to _, N)")
    assert ours.solutions == theirs.solutions == ["N = 4"]
    assert 0 < ours.work < 100 and 0 < theirs.work < 100


@pytest.mark.parametrize(
    ("goal", "status", "note"),
    [
        ("route(a, X)", "multiple", ""),
        ("route(d, _)", "none", ""),
        ("dif(X, a)", "unique", "constraints that are left"),
        ("read(X), print(X-_), nl", "unique", "it prints what we do, 2 lines"),
        ("member(X, [1, 2]), ( X = 2 -> halt ; true )", "unique", "called halt"),
        ("X = 1 ; X is 1 / 0", "error", "zero_divisor"),
    ],
)
def test_what_does_not_count_against_agreement(both, goal, status, note):
    ours, theirs = both(goal)
    assert (ours.status, theirs.status, theirs.agrees) == (status, status, True)
    assert note in theirs.note


@pytest.mark.parametrize(
    ("instead", "note"),
    [
        ("member(X, [1, 2.0, _])", 'its answer 2 is "X = 2", and ours is "X = 2.0"'),
        ("write(a), member(X, [1, 2, _])", 'it prints "" on line 2, and we print "a"'),
        ("member(X, [1, 2, a])", "its answer 3"),
        ("member(X, [1, 2, _, 2])", "it has 3 answers, and we have 4"),
        ("member(X, [1, 2, _]) ; throw(up)", "it ends with no error, and we end with up"),
    ],
)
def test_another_answer_disagrees(both, monkeypatch, instead, note):
    machine = programs.MACHINES["relational"]
    monkeypatch.setitem(
        programs.MACHINES, "relational", lambda path, _, meter: machine(path, instead, meter)
    )
    theirs = both("member(X, [1, 2, _])")[1]
    assert theirs.agrees is False and note in theirs.note


def test_endless_answers_and_endless_output_are_cut_off(both):
    assert both("between(1, inf, X), writeln(X)", limit=3)[1].agrees
    runs = both("repeat, writeln(again), fail", timeout=0.5)
    assert [(run.status, run.agrees) for run in runs] == [("timeout", None)] * 2


def test_with_no_swipl_our_answers_are_still_given(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "one.pl").write_text("one(1).")
    ours, theirs = compare_program(tmp_path / "one.pl", "one(X)")
    assert (ours.solutions, theirs.status, theirs.agrees) == (["X = 1"], "missing", None)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_both_machines_read_the_same_text(swipl, tmp_path, encoding):
    (tmp_path / "a.pl").write_text(":- encoding(utf8).\n:- include(b).\np('café €').\n", encoding)
    (tmp_path / "b.pl").write_text("p('naïve').\n", encoding)
    ours, theirs = compare_program(tmp_path / "a.pl", "p(X)")
    assert ours.solutions == theirs.solutions == ["X = naïve", "X = 'café €'"]


def test_constraints_count_as_work(both):
    goal = "#=(X, Y + 1), in(Y, '..'(0, 9)), #>(X, 9)"
    assert both(f"use_module(library(clpfd)), {goal}")[0].work > 3
