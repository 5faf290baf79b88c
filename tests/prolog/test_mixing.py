"""The fair search, predicates as relations, and relations as predicates."""

import random
from itertools import islice
from pathlib import Path

import pytest

from relational import (
    PrologError,
    Puzzle,
    domaino,
    eq,
    lall,
    membero,
    noto,
    num,
    relation,
    run,
    var,
)
from relational.cli.main import main
from relational.engine.terms.values import Structure
from relational.prolog.program import Program
from relational.prolog.runtime.streams import Output
from tests.prolog.test_random_programs import LEVELS
from tests.prolog.test_random_programs import program as random_program

ROOT = Path(__file__).parents[2]
FAMILY = (ROOT / "examples" / "family.pl").read_text()
x, y = var("x"), var("y")


def fairly(program, goal, most=None):
    return [answer["X"] for answer in islice(program.query(goal, fair=True, timeout=60), most)]


def test_a_left_recursion_yields_its_answers(load):
    found = fairly(load(FAMILY), "ancestor(cronus, X)", 4)
    assert sorted(found) == ["ares", "harmonia", "hera", "zeus"]


def test_a_left_recursive_grammar_parses(load):
    program = load("sum(A + B) --> sum(A), [+], [B]. sum(N) --> [N].")
    for goal in "phrase(sum(S), [1, +, 2])", "call(sum, S, [1, +, 2], [])":
        assert str(next(program.answers(goal, fair=True, timeout=30))) == "S = 1+2"
    with pytest.raises(PrologError, match="expected list"):
        next(program.query('Text = "1+2", phrase(sum(_), Text)', fair=True))


def test_an_endless_branch_hides_no_answer(load):
    program = load("""
        loop :- loop.
        stuck :- stuck, !.
        size([_|T], N) :- size(T, M), N is M + 1.
        size([], 0).
    """)
    assert fairly(program, "( loop ; stuck ; X = found )", 1) == ["found"]
    assert fairly(program, "size(_, X), X > 2, !") == [3]


def test_what_is_no_goal_is_still_an_error(load):
    with pytest.raises(PrologError, match="expected callable"):
        fairly(load(""), "findall(X, 1, X)")


def test_cuts_and_effects_keep_prologs_order(load, capsys):
    program = load("""
        deep(0, late).
        deep(N, X) :- N > 0, M is N - 1, deep(M, X).
        either(X) :- deep(200, X).
        either(soon).
        first(X) :- either(X), !.
        say :- either(X), write(X), fail.
    """)
    assert fairly(program, "either(X)") == ["soon", "late"]
    assert fairly(program, "first(X)") == ["late"]
    assert fairly(program, "findall(Y, either(Y), X)") == [["late", "soon"]]
    assert (fairly(program, "say"), capsys.readouterr().out) == ([], "latesoon")


def test_the_riddle_takes_few_steps_in_any_clue_order(load):
    text = (ROOT / "benchmarks" / "prolog" / "zebra.pl").read_text()
    before, rest = text.split("street(Hs) :-\n")
    clues, after = rest.split(".\n", 1)
    rng = random.Random(1)
    for _ in range(5):
        shuffled = ",\n".join(rng.sample(clues.split(",\n"), 15))
        program = load(f"{before}street(Hs) :-\n{shuffled}.\n{after}")
        query = program.answers("street(_Hs), in(h(_, X, zebra, _, _), _Hs)", fair=True)
        assert [answer.values() for answer in query] == [{"X": "japanese"}]
        assert query.machine.calls < 500  # Prolog's order takes over 30,000.


@pytest.mark.filterwarnings("ignore:.*singleton variables")
def test_random_programs_have_the_same_answers_in_either_order():
    rng = random.Random(2)
    for _ in range(30):
        text = random_program(rng, "p")
        for impure, pure in (("write(", "integer("), ("throw(a)", "fail"), ("length(", "\\=(")):
            text = text.replace(impure, pure)
        program = Program(Output(print))
        program.consult("random.pl", text)
        for goal in (f"p_{level}(A, B), p_0(B, C), p_1(C, _)" for level in range(LEVELS)):
            ours, theirs = (
                sorted(repr(answer) for answer in program.query(goal, fair=fair))
                for fair in (True, False)
            )
            assert ours == theirs, (goal, text)


def test_a_predicate_is_a_relation(load):
    program = load(FAMILY + "half(N, H) :- 0 is N mod 2, !, H is N // 2.\nwrap(X, f([X])).")
    parent, ancestor, half, wrap = (
        program.relation(name, 2) for name in ("parent", "ancestor", "half", "wrap")
    )
    assert run(0, x, parent(x, y), membero(y, ("hera", "ares"))) == ("cronus", "zeus")
    assert set(run(2, x, ancestor("zeus", x))) == {"ares", "harmonia"}
    assert run(0, x, parent("cronus", x), noto(parent(x, "ares"))) == ("hera",)
    assert run(0, (x, y), domaino(x, range(1, 5)), half(x, y), num(y) > 1) == ((4, 2),)
    assert run(0, y, wrap([1, x], y), eq(x, 2)) == (Structure("f", [([1, 2],)]),)
    assert run(0, x, program.relation("append", 3)(x, (2,), (1, 2))) == ((1,),)
    with pytest.raises(PrologError, match="not sufficiently instantiated"):
        run(0, x, half(x, 1))
    with pytest.raises(PrologError, match="Did you mean parent/2"):
        program.relation("parent", 3)


def test_an_effect_is_never_run_on_speculation(load, capsys):
    say = load("say(X) :- member(X, [1, 2]), write(X).").relation("say", 1)
    goals = [membero(x, (1, 2)), membero(y, (3,)), say(x), membero(x, (2, 5))]
    assert (run(0, x, *goals), capsys.readouterr().out) == ((2,), "12")


def test_prolog_calls_pythons_relations():
    @relation
    def small(n):
        return lall(domaino(n, range(9)), num(n) * n < 5)

    program = Program(relations={"small": small, "membero": membero})
    program.consult("mine.pl", "big(X) :- member(X, [1, 7]), \\+ small(X).")
    assert [answer["X"] for answer in program.query("small(X), X > 0 ; big(X)")] == [1, 2, 7]
    assert list(program.query("membero(f(X), [g(1), f(2), f(3)]), !, 1 \\= 1.0")) == [{"X": 2}]
    assert program.listing("big") == "big(X) :-\n    member(X, [1, 7]),\n    \\+ small(X).\n\n"


CLUES = """
twice(A, B, Street) :- nth1(I, Street, A), J is 2 * I, nth1(J, Street, B).
left(A, B, Street) :- append(_, [A, B|_], Street).
broken(A, _) :- missing(A).
"""


def test_a_predicate_is_a_clue(load, tmp_path, capsys):
    relations = load(CLUES).relations()
    categories = {"pet": ["cat", "dog", "fish"]}
    puzzle = Puzzle(categories, ["twice(cat, dog)", "left(dog, fish)"], relations=relations)
    assert len(puzzle.solve().solutions) == 1
    file = tmp_path / "pets.txt"
    command = ["solve", str(file), "--relations", str(tmp_path / "mine.pl")]
    file.write_text("pet: cat, dog, fish\n\ntwice(cat, dog)\n")
    assert main(command) == 0
    assert "2  dog" in capsys.readouterr().out
    file.write_text("pet: cat, dog, fish\n\nbroken(cat)\n")
    assert main(command) == 2
    assert "mine.pl:4: unknown procedure missing/1" in capsys.readouterr().err


@pytest.mark.parametrize("tabled", [False, True])
def test_a_frozen_goal_that_python_wakes_keeps_its_cuts_and_its_variables(load, tabled):
    program = load("small(A, B) :- freeze(A, ( member(A, [1, 2]) -> B = y(A) ; B = n )).")
    small = program.relation("small", 2)
    wrapped = relation(lambda a, b: small(a, b), tabled=tabled)
    x, y = var(), var()
    answers = run(0, (x, y), wrapped(x, y), membero(x, range(2)))
    assert sorted(map(str, answers)) == ["(0, 'n')", "(1, y(1))"]
