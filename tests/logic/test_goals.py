"""Building goals, printing them, and the errors for what is not one."""

import inspect
import subprocess
import sys
from itertools import count, pairwise

import kanren
import pytest

import relational
from relational import (
    Relation,
    conde,
    conso,
    eq,
    facts,
    lall,
    lany,
    lefto,
    membero,
    neq,
    nexto,
    noto,
    num,
    relation,
    run,
    var,
)

x, y, q = var("x"), var("y"), var("q")


def test_a_one_shot_iterator_is_read_once_when_the_goal_is_built():
    h = (1, 2, 3)
    goal = membero((x, 3), pairwise(h))
    assert run(0, x, goal) == run(0, x, goal) == (2,)
    goal = lall(eq(q, iter(h)), nexto(x, 3, iter(h)), lany(eq(y, n) for n in (4,)))
    assert run(0, (q, x, y), goal) == run(0, (q, x, y), goal) == ((h, 2, 4),)


def test_a_generator_of_alternatives_may_be_endless():
    goal = lany(eq(x, n) for n in count())
    assert run(1, x, goal, eq(x, 25_000)) == run(1, x, eq(x, 25_000), goal) == (25_000,)


@relation
def tutorial_lefto(a, b, houses):
    return membero((a, b), zip(houses, houses[1:], strict=False))  # noqa: RUF007


@pytest.mark.parametrize("left", [lefto, tutorial_lefto])
def test_a_list_may_be_bound_before_or_after(left):
    goals = eq(q, (1, 2, 3)), left(x, 3, q)
    assert run(0, x, *goals) == run(0, x, *reversed(goals)) == (2,)
    assert run(0, x, membero(q, [(1, 3), (2, 3)]), left(x, 3, q)) == (1, 2)


def test_sets_and_ranges_give_their_members_in_a_stable_order():
    assert run(0, x, membero(x, {"b", "c", "a"})) == ("a", "b", "c")
    assert run(0, x, eq(q, frozenset({2, "a", 1})), membero(x, q)) == (1, 2, "a")
    assert run(2, x, membero(x, range(10**12))) == (0, 1)


def test_empty_connectives():
    assert run(0, 1, lany()) == run(0, 1, conde()) == run(0, 1, lany(g for g in [])) == ()
    assert run(0, 1, lall()) == run(0, 1, lall(g for g in [])) == run(0, 1) == (1,)


def test_a_forgotten_bracket_is_understood():
    assert run(0, x, conde(eq(x, 1), [eq(x, 2)])) == (1, 2)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: run(0, x, (membero, x, (1, 2))), r"old tuple syntax.*membero\(a, b\)"),
        (lambda: run(0, x, eq(x, 1), (kanren.eq, x, 1)), "old tuple syntax"),
        (lambda: conde([(eq, x, 1)], [(eq, x, 2)]), "old tuple syntax"),
        (lambda: run(0, x, (lall, eq(x, 1), eq(x, 1))), "old tuple syntax"),
        (lambda: run(0, x, membero(x, (1, 2)), x != 1), "neq"),
        (lambda: eq(x, 1) and eq(y, 1), "lall"),
        (lambda: not eq(x, 1), "noto"),
        (lambda: 1 < num(x) < 3, "lall"),
        (lambda: run(0, x, membero), "Call it"),
        (lambda: run(0, x, Relation("parent")), r"parent\(...\)"),
        (lambda: run(0, x, relation(lambda a: None)(x)), "return"),
        (lambda: run(0, eq(x, 1)), "term to report"),
        (lambda: run(x, x, eq(x, 1)), "number of answers"),
        (lambda: lefto(x, y), r"lefto\(a, b, houses\): missing"),
        (lambda: num("3"), "numbers"),
        (lambda: facts(Relation(), "Ann"), "tuple"),
        (lambda: run(0, x, lambda state: state), "iterable of states"),
    ],
)
def test_mistakes_get_advice(attempt, message):
    with pytest.raises(TypeError, match=message):
        attempt()


def test_goals_print_as_they_are_written():
    goal = lany(lall(nexto(x, 2, (1, 2)), neq(x, "a")), conso(x, y, q), noto(membero(x, q)))
    assert repr(goal) == (
        "lany(lall(nexto(~x, 2, (1, 2)), neq(~x, 'a')), conso(~x, ~y, ~q), noto(membero(~x, ~q)))"
    )
    assert repr(abs(num(x) - y) * (num(q) + 1) <= -2) == "abs(~x - ~y) * (~q + 1) <= -2"
    assert (goal.name, goal.args[0].args[0].name) == ("lany", "nexto")


def test_relations_take_keywords_and_defaults():
    @relation
    def near(a, b=1, *, by=1):
        return num(a) == num(b) + by

    assert run(0, (x, y), near(x), near(b=x, a=y, by=5)) == ((2, 7),)
    assert repr(near(x, by=2)) == "near(~x, by=2)"


def test_all_of_kanrens_names_are_here_with_their_signatures():
    names = [n for n, v in vars(kanren).items() if n[0] != "_" and not inspect.ismodule(v)]
    for name in set(names) - {"version"}:
        ours, theirs = getattr(relational, name), getattr(kanren, name)
        if ours is not theirs:
            expected = list(inspect.signature(theirs).parameters)
            assert list(inspect.signature(ours).parameters)[: len(expected)] == expected
    assert relational.var is kanren.var


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_heavy_libraries_are_not_loaded_for_integer_arithmetic():
    result = python(
        "import sys; from relational import run, var, num, all_domaino; x, y = var(), var()\n"
        "print(run(0, (x, y), num(x) ** 2 + num(x) * y == 12, all_domaino((x, y), range(4))))\n"
        "print({'sympy', 'pysat', 'prompt_toolkit'} & sys.modules.keys())"
    )
    assert result.stdout == "((3, 1),)\nset()\n"


def test_the_older_kanren_fork_is_detected(tmp_path):
    (tmp_path / "kanren").mkdir()
    (tmp_path / "kanren" / "__init__.py").touch()
    (tmp_path / "kanren-0.3.0.dist-info").mkdir()
    result = python(f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import relational")
    assert "pip uninstall -y kanren" in result.stderr


@pytest.mark.parametrize(
    "build",
    [
        lambda sum_: eq(sum_, 2),
        lambda sum_: eq((sum_,), (2,)),
        lambda sum_: eq(y, (sum_,)),
        lambda sum_: neq((sum_, 0), (num(x) + 0, 0)),
        lambda sum_: relational.distincto([sum_, 2]),
        lambda sum_: relational.all_domaino([sum_], range(3)),
        lambda sum_: relational.ntho(sum_, (1, 2, 3), y),
        lambda sum_: Relation()(sum_),
    ],
)
def test_arithmetic_is_not_mistaken_for_a_structure(build):
    with pytest.raises(TypeError, match=r"num\(v\) == ~x \+"):
        run(0, x, eq(x, 1), build(num(x) + 1))


def test_a_function_that_looks_inside_an_argument_waits_for_its_value():
    first = relation(lambda item, items: eq(item, items[0]))
    assert run(0, x, relational.permuteo((1, 2), y), first(x, y)) == (1, 2)
    assert run(0, x, first(x, y), membero(y, ((1,), (2,)))) == (1, 2)
    name = relation(lambda n, text: eq(text, {1: "one", 2: "two"}[n]))
    assert run(0, x, name(y, x), relational.domaino(y, (1, 2))) == ("one", "two")
    with pytest.raises(TypeError, match="no value yet"):
        run(0, x, first(x, y))


@pytest.mark.parametrize("join", [lany, lambda goals: relational.conde([goal] for goal in goals)])
def test_an_endless_generator_is_read_only_as_far_as_the_answers_need(join):
    numbers = count()
    assert run(3, x, join(eq(x, n) for n in numbers)) == (0, 1, 2)
    assert next(numbers) <= 5
