"""`library(plunit)` passes and fails the tests that SWI-Prolog's does."""

from tests.prolog.oracle import both, differences

TESTS = """
test(plain) :- p(1), !.
test(failing) :- p(3).
test(value, X == 1) :- X = 1.
test(wrong, [true(X =:= 1)]) :- X = 2.
test(choice, nondet) :- p(_).
test(unwanted_choice) :- p(_).
test(all, all(X == [1, 2])) :- p(X).
test(not_all, all(X == [2, 1])) :- p(X).
test(set, set(X == [2, 1, 1])) :- p(X).
test(fails, fail) :- p(3).
test(does_not_fail, [fail]) :- p(1).
test(throws, throws(ball(_))) :- throw(ball(1)).
test(other_ball, throws(ball(1))) :- throw(ball(_)).
test(error, error(type_error(_, _))) :- atom_length(f(x), _).
test(no_error, error(_)) :- true.
test(raises) :- throw(ball).
test(blocked, blocked(why)) :- fail.
test(each, [forall(p(X)), true(Y > 1)]) :- Y is X + 1, write(X).
test(not_each, forall(p(X))) :- X < 2.
test(condition, condition(p(3))) :- fail.
test(around, [setup(X = s), cleanup(write(c))]) :- write(X).
test(assertion) :- assertion(p(3)).
test(fixme, fixme(later)) :- fail.
test(helper) :- own.
"""


def test_each_form_of_test(swipl, tmp_path):
    program = f"p(1). p(2).\n:- begin_tests(unit).\nown.\n{TESTS}:- end_tests(unit)."
    names = [line[5:].split(")")[0].split(",")[0] for line in TESTS.split("\n") if line]
    goals = [f"run_tests(unit:{name})" for name in names] + ["run_tests", "own"]
    results = both(swipl, tmp_path, goals, program)
    assert [case for case in results if case[1] != case[2]] == []
    assert sum(ours.endswith("[]") for _, ours, _ in results) == 15


def test_a_unit_sees_the_private_predicates_of_its_module(swipl, tmp_path):
    (tmp_path / "mine.pl").write_text(
        ":- module(mine, []).\n:- begin_tests(unit, [setup(write(s))]).\n"
        "test(a) :- private.\n:- end_tests(unit).\nprivate :- write(p).\n"
    )
    assert differences(swipl, tmp_path, ["run_tests"], ":- use_module(mine).") == []


def test_a_record(swipl, tmp_path):
    program = ":- use_module(library(record)).\n:- record point(x:integer=0, y=1, z), tag(name)."
    goals = [
        "default_point(P), point_y(P, Y), is_point(P), point_data(Name, P, Value)",
        "make_point([y(5)], P), set_x_of_point(3, P, Q), set_point_fields([z(1)], Q, R)",
        "make_point([x(1), other], P, Rest), make_tag([name(a)], T)",
        "make_point([x(a)], P)",
        "is_point(point(a, 1, 2))",
    ]
    assert differences(swipl, tmp_path, goals, program) == []
