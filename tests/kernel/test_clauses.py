"""Indexes against a linear scan, and clauses that change while they are being read."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter

import pytest

from relational.kernel import (
    DONE,
    UNLIMITED,
    Call,
    Cell,
    Machine,
    Procedure,
    Search,
    Store,
    Struct,
    Unify,
    compile_clause,
    deref,
    make_list,
    variant,
)


def answers(procedure, *args, machine=None):
    """The last argument of each answer."""
    machine = machine or Machine()
    last = machine.fresh()
    search = Search(machine, Call(procedure, [*args, last]))
    machine.fuel = UNLIMITED
    while search.advance() != DONE:
        yield deref(last)


def add(procedure, *head, at_end=True):
    procedure.add(clause := compile_clause(list(head), []), at_end)
    return clause


def random_term(rng, variables, openness, depth=2):
    if rng.random() < openness:
        return rng.choice(variables)
    if not depth or rng.random() < 0.5:
        return rng.choice([0, 1, 1.0, "a", 2**60, 2**60 + 1, -1, "b"])
    parts = [random_term(rng, variables, openness, depth - 1) for _ in range(rng.randrange(3))]
    return rng.choice([make_list(parts), make_list(parts[1:], *parts[:1]), Struct("f", parts)])


@pytest.mark.parametrize("seed", range(6))
def test_an_index_finds_what_a_scan_does_in_the_same_order(seed):
    rng, machine, procedure, rows = random.Random(seed), Machine(), Procedure("p", 3), []

    def args(openness):
        variables = [machine.fresh(), machine.fresh()]
        return [random_term(rng, variables, openness) for _ in range(2)]

    for number in range(250):  # It has few clauses at first, and then many.
        head, at_end = args(seed % 3 / 8), rng.random() < 0.8
        row = make_list(head), number, add(procedure, *head, number, at_end=at_end)
        rows.insert(len(rows) if at_end else 0, row)
        while rows and rng.random() < (0.9 if number % 100 == 99 else 0.2):
            assert procedure.erase(rows.pop(rng.choice((0, rng.randrange(len(rows)))))[2])
        call, start = args(0.35), machine.mark()
        expected = [n for head, n, _ in rows if machine.trial(head, make_list(call)) is not None]
        assert list(answers(procedure, *call, machine=machine)) == expected
        machine.restore(start)


def alike(rng, depth):
    """Two terms of one shape but for a few parts. Each is a function of a list of variables."""
    if not depth or rng.random() < 0.1:
        atom = rng.choice([0, "a", 2.5, 2**60])
        ours = theirs = lambda variables: atom
    else:
        parts = [alike(rng, depth - 1) for _ in range(rng.randint(1, 3))]
        join = rng.choice([make_list, lambda items: Struct("f", items)])
        ours, theirs = (
            lambda variables, side=side: join([pair[side](variables) for pair in parts])
            for side in (0, 1)
        )
    return [itemgetter(rng.randrange(30)) if rng.random() < 0.1 else own for own in (ours, theirs)]


@pytest.mark.parametrize("iso", [False, True])
def test_a_compiled_head_or_equation_binds_what_unification_does(iso):
    rng, matched = random.Random(iso), 0
    for _ in range(150):
        machine, procedure = Machine(), Procedure("p", 2)
        machine.iso, machine.always_checks = iso, True
        pattern, term = alike(rng, rng.randrange(7))
        left, right = alike(rng, rng.randrange(4))
        own, theirs = ([machine.fresh() for _ in range(30)] for _ in range(2))
        call, start = [term(theirs), make_list(theirs[:5])], machine.mark()
        expected = []
        sides = [pattern(own), make_list(own[:5]), left(own)], [*call, right(own)]
        if all(map(machine.unify, *sides)):
            expected.append(variant(call))
        machine.restore(start)

        cells = [Cell() for _ in own]
        head, body = [pattern(cells), make_list(cells[:5])], [Unify(left(cells), right(cells))]
        procedure.add(compile_clause(head, body, iso))
        search = Search(machine, Call(procedure, call))
        assert [variant(call) for _ in iter(search.advance, DONE)] == expected
        matched += len(expected)
    assert 40 < matched < 140


@pytest.mark.parametrize("size", [3, 50])
def test_a_call_sees_the_clauses_as_they_were_when_it_began(size):
    procedure = Procedure("p", 2)
    clauses = [add(procedure, "key", n) for n in range(size)]
    running = answers(procedure, "key")
    assert next(running) == 0
    add(procedure, "key", "last")
    add(procedure, "key", "first", at_end=False)
    assert all(map(procedure.erase, clauses))
    assert not procedure.erase(clauses[0])
    assert list(answers(procedure, "key")) == ["first", "last"]
    assert list(running) == list(range(1, size))


def test_a_clauses_variables_are_new_at_each_call():
    procedure, same = Procedure("same", 2), Store().fresh()
    add(procedure, same, same)
    assert [list(answers(procedure, n)) for n in range(2)] == [[0], [1]]


def test_threads_read_while_another_adds_and_erases():
    procedure = Procedure("p", 2)

    def write():
        for n in range(1500):
            add(procedure, n % 10, n)
            procedure.erase(add(procedure, "passing", n))

    def read(key):
        found = []
        while not writer.done():
            before, found = found, list(answers(procedure, key))
            assert found == list(range(key, 1500, 10))[: max(len(before), len(found))]
        return list(answers(procedure, key))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            writer = pool.submit(write)
            assert list(pool.map(read, (1, 2))) == [list(range(key, 1500, 10)) for key in (1, 2)]
    finally:
        sys.setswitchinterval(interval)
