"""The trail tree, unification and waking, against plain dictionaries."""

import random

import pytest

from relational.kernel import (
    NIL,
    Cell,
    Constraint,
    Machine,
    Pair,
    Store,
    Struct,
    cells,
    deref,
    rare_collections,
    variant,
)


def random_term(rng, variables, depth=2):
    if not depth or rng.random() < 0.4:
        return rng.choice([*variables, 0, "a", NIL])
    a, b = (random_term(rng, variables, depth - 1) for _ in range(2))
    return rng.choice([Pair(a, b), Struct("f", [a, b]), Struct("f", [a])])


def resolved(term, bindings):
    """A term as nested tuples, by the bindings given and not those in its cells."""
    if isinstance(term, Cell):
        return resolved(bindings[term], bindings) if term in bindings else term
    if isinstance(term, Pair | Struct):
        term = (".", term.head, term.tail) if isinstance(term, Pair) else (term.name, *term.args)
    return tuple(resolved(it, bindings) for it in term) if isinstance(term, tuple) else term


def leaves(term):
    return [it for part in term for it in leaves(part)] if isinstance(term, tuple) else [term]


def robinson(a, b, bindings):
    a, b = resolved(a, bindings), resolved(b, bindings)
    if isinstance(b, Cell):
        a, b = b, a
    if a == b:
        return bindings
    if isinstance(a, Cell):
        return None if a in leaves(b) else {**bindings, a: b}
    if not (isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b)):
        return None
    for pair in zip(a, b, strict=True):
        if (bindings := robinson(*pair, bindings)) is None:
            break
    return bindings


def shape(variables, bindings):
    flat = leaves(resolved(tuple(variables), bindings))
    return [("cell", flat.index(it)) if isinstance(it, Cell) else it for it in flat]


@pytest.mark.parametrize("seed", range(20))
def test_any_state_can_be_returned_to_from_any_other(seed):
    rng, store = random.Random(seed), Store()
    variables = [store.fresh() for _ in range(6)]
    # Terms are used again in other states, since they remember having been ground.
    terms = [*variables, *(random_term(rng, variables) for _ in range(12))]
    states = [(store.mark(), {})]
    for _ in range(150):
        state, model = rng.choice(states[-rng.choice((2, 100)) :])
        store.restore(state)
        a, b = rng.sample(terms, 2)
        expected = robinson(a, b, model)
        assert (store.trial(a, b) is None) == (expected is None)
        assert store.unify(a, b) == (expected is not None)
        if expected is not None:
            held = {it: it.value for it in variables if it.value is not None}
            assert shape(variables, held) == shape(variables, expected)
            unbound = [it for it in leaves(resolved(a, held)) if isinstance(it, Cell)]
            assert cells(a, store.trail) == list(dict.fromkeys(unbound))
            states.append((store.mark(), expected))


def test_going_to_a_state_costs_only_the_changes_between_them():
    store = Store()
    *shared, last = (store.fresh() for _ in range(1000))
    store.mark()
    assert all(store.unify(cell, 0) for cell in shared)
    fork = store.mark()
    store.unify(last, "left")
    left = store.mark()
    assert store.restore(fork) == 1
    store.unify(last, "right")
    assert (store.restore(left), deref(last)) == (2, "left")


def test_a_cell_newer_than_every_state_needs_no_trail():
    store = Store()
    state = store.mark()
    assert store.unify(store.fresh(), 1)
    assert store.trail is state


def test_a_constraint_wakes_once_in_each_branch_that_has_it():
    machine, seen = Machine(), []
    a, b = machine.fresh(), machine.fresh()
    before = machine.mark()

    class Noting(Constraint):
        def post(self, store, cell):
            return not seen.append(deref(cell))

    machine.watch(Noting([a]), [a, b])
    waiting = machine.mark()
    for state, value in [(waiting, 1), (before, 2), (waiting, 3)]:
        machine.restore(state)
        assert machine.unify(Pair(a, b), Pair(value, value)) and machine.propagate()
        assert machine.constraints() == []
    assert seen == [1, 3]


@rare_collections()
def test_terms_a_million_deep():
    store = Store()
    inner = store.fresh()
    open_, closed = inner, 0
    for _ in range(1_000_000):
        open_, closed = Pair(open_, NIL), Pair(closed, NIL)
    assert not store.unify(inner, open_)
    assert store.unify(open_, closed)
    assert deref(inner) == 0


def test_deep_terms_are_copied_and_keyed_without_recursion():
    store = Store()
    term = inner = store.fresh()
    for _ in range(50_000):
        term = Pair(term, NIL)
    copy = store.copy(term)
    assert variant([copy]) == variant([term])
    assert cells(copy) != cells(term) == [inner]
