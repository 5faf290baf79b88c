"""Disequality, domains and negation, and what an answer shows of them."""

import pytest
from cons import cons

from relational import (
    Relation,
    UndecidedError,
    absento,
    all_domaino,
    conde,
    distincto,
    domaino,
    eq,
    fact,
    facts,
    lany,
    membero,
    neq,
    noto,
    num,
    pending,
    relation,
    run,
    succeed,
    var,
    vars,
)

x, y, z = var("x"), var("y"), var("z")


def test_neq_on_pairs_excludes_only_the_pair():
    goals = neq((x, y), (1, 1)), membero(x, (1, 2)), membero(y, (1, 2))
    assert run(0, (x, y), *goals) == ((1, 2), (2, 1), (2, 2))


def test_neq_does_not_leak_between_branches():
    assert run(0, x, neq(x, 0), conde([neq(x, 1), eq(x, 2)], [eq(x, 1)])) == (2, 1)


def test_neq_sees_aliases():
    assert run(0, x, neq(x, y), eq(y, z), eq(z, x)) == ()
    assert run(0, x, neq((x, 1), (y, z)), eq(y, x), eq(z, 1)) == ()


def test_an_answer_shows_the_constraints_left_on_it():
    [(a, b)] = run(0, (x, y), neq((x, 1), (2, 1)), neq(x, z), neq(z, 3))
    assert (a, b) == (x, y)
    assert (repr(a), repr(b)) == ("~x{neq(~x, 2)}", "~y")
    assert run(0, a, *pending(a), membero(a, (1, 2))) == (1,)
    [a] = run(0, x, num(x) < y, num(y) < z)
    assert repr(pending(a)) == "(~x < ~y, ~y < ~z)"


def test_all_different():
    assert run(0, x, distincto((x, y, x))) == ()
    assert run(0, y, distincto(cons(1, x)), eq(x, (y, 2)), membero(y, (1, 2, 3))) == (3,)
    pigeons = vars(30)
    assert run(0, 0, distincto(pigeons), all_domaino(pigeons, range(29)), timeout=30) == ()


def test_domains():
    assert run(0, x, domaino(x, range(9, 0, -2)), domaino(y, (3, 4, 5)), eq(x, y)) == (3, 5)
    assert run(0, x, domaino(x, range(3)), membero(x, ("a", 1.0, 1.5, None, (1,)))) == (1,)
    assert run(3, x, domaino(x, range(10**15)), neq(x, 1), num(x) != 2) == (0, 3, 4)
    assert run(0, x, all_domaino((x, y), range(10**15)), num(x) + y == 1) == (0, 1)
    assert run(0, z, all_domaino(z, (1, 2)), eq(z, (x, 2))) == ((1, 2), (2, 2))
    assert sorted(run(3, z, all_domaino(z, (1, 2)))) == [[], [1], [2]]
    with pytest.raises(TypeError, match="all_domaino"):
        domaino((x, y), range(3))
    with pytest.raises(TypeError, match="membero"):
        domaino(x, ["a"])


parent = Relation("parent")
facts(parent, ("Ann", "Bob"), ("Bob", "Cy"))
people = membero(x, ("Ann", "Bob", "Cy"))


@relation
def has_child(person):
    return parent(person, var())


def test_negation_waits_for_values_but_not_for_local_variables():
    assert run(0, x, noto(has_child(x)), people) == ("Cy",)
    assert run(0, x, noto(noto(has_child(x))), people) == ("Ann", "Bob")


def test_negation_knows_a_variable_that_a_relation_closes_over():
    is_parent = relation(lambda: parent(x, var()))
    assert run(0, x, noto(is_parent()), people) == ("Cy",)
    assert run(0, x, noto(noto(is_parent())), people) == ("Ann", "Bob")
    assert run(0, x, noto(noto(noto(is_parent()))), people) == ("Cy",)


def test_negation_decides_what_it_can_without_values():
    assert run(0, x, noto(parent(x, "Ann"))) == (x,)
    assert run(0, x, noto(lany(eq(x, 1), succeed))) == ()
    fact(anything := Relation(), y)
    assert run(0, x, noto(anything(x))) == ()


def test_negation_never_guesses():
    [answer] = run(0, x, noto(has_child(x)))
    assert repr(pending(answer)) == "(noto(has_child(~x)),)"
    assert pending(run(0, x, noto(neq(x, 1)))[0])
    with pytest.raises(UndecidedError, match="negate a call of that relation"):
        run(0, x, people, noto(parent(x, y)))


def test_recursion_through_negation():
    @relation
    def even(n):
        m = var()
        return conde([eq(n, 0)], [num(n) > 0, num(m) == num(n) - 1, noto(even(m))])

    assert run(0, x, membero(x, (0, 1, 2, 39, 40)), even(x)) == (0, 2, 40)
    liar = relation(lambda: noto(liar()))
    with pytest.raises(UndecidedError, match="its own negation"):
        run(0, x, liar())


def test_absento_walks_what_a_term_shares_once():
    term = (x,)
    for _ in range(100):
        term = (term, term)
    assert run(0, x, absento(1, term), membero(x, (1, 2)), timeout=30) == (2,)


@pytest.mark.parametrize("holder", [range(2), {0, 1}, {"key": (0, [1])}, cons(0, 1)])
def test_absento_looks_into_any_collection(holder):
    assert run(0, x, absento(x, holder), membero(x, (1, 2))) == (2,)


def test_a_constraint_is_shown_once_though_its_term_is_shared():
    [answer] = run(0, (y, y, y), eq(y, ((x,),)), neq(x, 1))
    assert repr(answer) == "(((~x{neq(~x, 1)},),), ((~x,),), ((~x,),))"


def test_a_wide_range_with_a_step_is_narrowed_without_being_listed():
    x = var()
    sevens, elevens = domaino(x, range(5, 10**18, 7)), domaino(x, range(0, 10**18, 11))
    near = range(10**17, 10**17 + 200)
    found = run(0, x, sevens, elevens, num(x) >= near[0], num(x) <= near[-1])
    assert found == tuple(n for n in near if n % 7 == 5 and n % 11 == 0)
    assert run(3, x, sevens, neq(x, 12)) == (5, 19, 26)


@pytest.mark.parametrize("product", [0, 1, -1, 36, -36, 97, 5040, -5040])
@pytest.mark.parametrize("values", [range(-40, 41), range(-3000, 3000), range(2, 2000)])
def test_a_product_has_every_pair_of_factors(product, values):
    x, y = vars(2)
    if product == 0:
        values = values[:60]
    expected = [
        (a, b)
        for a in values
        for b in ([product // (a + 1)] if a + 1 else values)
        if b in values and (a + 1) * b == product
    ]
    found = run(0, (x, y), all_domaino((x, y), values), (num(x) + 1) * y == product)
    assert sorted(found) == expected
