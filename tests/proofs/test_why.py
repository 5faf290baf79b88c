"""`why` on Python's relations."""

from itertools import count

import pytest

from relational import (
    Relation,
    TimeLimitError,
    all_domaino,
    conda,
    conde,
    conso,
    domaino,
    eq,
    facts,
    fail,
    findallo,
    forallo,
    fresh,
    lall,
    lany,
    membero,
    neq,
    noto,
    nullo,
    num,
    onceo,
    project,
    record,
    relation,
    run,
    var,
    why,
)
from tests.proofs.programs import PREDICATES, RandomProgram, read_goal

x, y = var("x"), var("y")
road = Relation("road")
facts(road, ("a", "b", 1), ("b", "a", 2), ("b", "c", 5), ("a", "c", 9))


def below(proof):
    return [repr(part.goal) for part in proof.because]


@pytest.mark.parametrize("seed", range(30))
def test_proofs_of_random_programs_replay(seed):
    program = RandomProgram(seed)
    made = program.relations()
    for name in PREDICATES:
        proof = why(made[name](x, y))
        assert (proof is None) == (not program.model[name])
        if proof:
            assert (proof.goal.args,) == run(1, (x, y), made[name](x, y))
            program.check(proof, read_goal)
            program.check(why(made[name](*max(program.model[name]))), read_goal)


def test_several_goals_hang_under_their_lall_and_connectives_do_not_show():
    proof = why(eq(x, "b"), lany(fail, road(x, y, 5)), neq(y, "a"))
    assert (proof.goal.name, below(proof)) == ("lall", ["road('b', 'c', 5)", "neq('c', 'a')"])
    assert repr(why(lany(fail, road("a", x, 9)))) == "road('a', 'c', 9)"
    assert repr(why(eq(x, 1))) == "eq(1, 1)"
    assert why(road("c", x, y)) is None


def test_a_best_answer_is_proved_from_best_answers():
    @relation(tabled="min")
    def far(a, c, d):
        b, p, q = var(), var(), var()
        return conde([road(a, c, d)], [far(a, b, p), far(b, c, q), num(p) + q == d])

    assert below(why(far("a", "c", x))) == ["far('a', 'b', 1)", "far('b', 'c', 5)", "1 + 5 == 6"]


def test_a_tabled_proof_gets_the_values_that_come_later():
    other = relation(tabled=True)(lambda a, b: lall(neq(a, 1), road("a", b, 9)))
    assert below(why(other(x, y), membero(x, (1, 2))).because[0]) == [
        "neq(2, 1)",
        "road('a', 'c', 9)",
    ]


def test_a_proof_shares_what_a_table_does():
    @relation(tabled=True)
    def fib(n, f):
        a, b = var(), var()
        return eq(f, n) if n < 2 else lall(fib(n - 1, a), fib(n - 2, b), num(a) + b == f)

    proof = why(fib(90, x))
    assert proof.goal.args == (90, 2880067194370816120)
    assert "(as above)" in str(proof)


def test_goals_that_are_made_late_or_commit():
    def steps(a, n):
        return lany(
            eq(n, ()), fresh(lambda b, d, m: lall(conso(b, m, n), road(a, b, d), steps(b, m)))
        )

    assert [line for line in below(why(steps("a", ("b", "c")))) if "road" in line] == [
        "road('a', 'b', 1)",
        "road('b', 'c', 5)",
    ]
    wanted = "road('b', 'c', 5)"
    for goal in [
        project(lambda name: road(name.lower(), "c", y), "B"),
        onceo(road(x, "c", y)),
        conda([road("c", x, y), fail], [eq(x, "b"), road(x, "c", y)]),
        lany(road("b", "c", n - 1030) for n in count()),
    ]:
        assert repr(why(goal)) == wanted


def test_keyword_arguments_and_relations_as_arguments():
    @relation
    def twice(step, a, *, to):
        return fresh(lambda b, p, q: lall(step(a, b, p), step(b, to, q)))

    proof = why(twice(road, "a", to="c"))
    assert below(proof) == ["road('a', 'b', 1)", "road('b', 'c', 5)"]
    assert run(0, 0, proof.goal) == (0,)


def test_local_variables_stay_local():
    Pet = record("Pet", "kind name")
    assert why(noto(membero(Pet(kind="dog"), [Pet("cat", "Tom")]))).because == ()
    proof = why(forallo(road("a", x, y), num(y) < 10))
    assert below(proof) == ["road('a', 'b', 1)", "1 < 10", "road('a', 'c', 9)", "9 < 10"]
    assert below(why(findallo(x, road(x, "c", 5), y))) == ["road('b', 'c', 5)"]


def test_constraints_show_the_values_that_labelling_gives():
    proof = why(all_domaino((x, y), range(9)), lany(num(x) > 7, num(x) < 0), num(x) + y == 10)
    assert below(proof)[1:] == ["8 > 7", "8 + 2 == 10"]
    assert "provided that neq(~x, 1)" in str(why(neq(x, 1), domaino(y, range(2))))


def test_a_deep_proof_prints_folded():
    @relation
    def length(items, n):
        head, rest, m = var(), var(), var()
        return conde(
            [nullo(items), eq(n, 0)], [conso(head, rest, items), length(rest, m), num(m) + 1 == n]
        )

    proof = why(length(tuple(range(1500)), x))
    assert len(str(proof)) < 20_000
    assert "levels are folded" in str(proof) and "length((1499,), 1)" in proof._repr_html_()
    for _ in range(1500):
        proof = proof.because[0]
    assert proof.goal.args == ((), 0)


def test_text_stays_text():
    facts(said := Relation("<b>"), ("<script>\x1b[2J",))
    proof = why(relation(lambda a: said(a))(x))
    assert "<script>" not in proof._repr_html_() and "<b>" not in proof._repr_html_()
    assert "\x1b" not in str(proof)


def test_a_time_limit_holds():
    endless = relation(lambda: endless())
    with pytest.raises(TimeLimitError):
        why(endless(), timeout=0.05)
