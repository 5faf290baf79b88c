"""The trail tree, unification, waking and the collector, against plain dictionaries."""

import itertools
import pickle
import random
import weakref

import pytest

from relational.kernel import (
    ANSWER,
    NIL,
    Cell,
    Constraint,
    Machine,
    Pair,
    Register,
    Search,
    Store,
    Struct,
    cells,
    deref,
    detached,
    make_list,
    spine,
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
    return tuple(resolved(part, bindings) for part in term) if isinstance(term, tuple) else term


def current(term):
    """The same, by the bindings that its cells have."""
    term = deref(term)
    if isinstance(term, Pair):
        return ".", current(term.head), current(term.tail)
    return (term.name, *map(current, term.args)) if isinstance(term, Struct) else term


def collect(machine):
    machine.collect_soon()
    assert Search(machine, None).advance() == ANSWER


def leaves(term):
    return [leaf for part in term for leaf in leaves(part)] if isinstance(term, tuple) else [term]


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
    return [("cell", flat.index(leaf)) if isinstance(leaf, Cell) else leaf for leaf in flat]


@pytest.mark.parametrize("seed", range(20))
def test_any_state_can_be_returned_to_from_any_other(seed):
    rng, store = random.Random(seed), Machine()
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
            assert shape(map(current, variables), {}) == shape(variables, expected)
            unbound = [leaf for leaf in leaves(current(a)) if isinstance(leaf, Cell)]
            assert cells(a) == list(dict.fromkeys(unbound))
            states.append((store.mark(), expected))
        if rng.random() < 0.2:
            states = rng.sample(states, (len(states) + 1) // 2)
            collect(store)


@pytest.mark.parametrize("seed", range(10))
def test_registers_and_arguments_follow_the_state_through_collections(seed):
    rng, machine = random.Random(seed), Machine()
    registers, term = [Register(0) for _ in range(3)], machine.adopt(Struct("f", [0, 0, 0]))
    states = [(machine.mark(), [0] * 6)]
    for step in range(100):
        state, model = rng.choice(states[-rng.choice((1, 100)) :])
        machine.restore(state)
        model = model.copy()
        for _ in range(rng.randrange(8)):
            model[place := rng.randrange(6)] = value = rng.choice([step, str(step), 2**70 + step])
            if place < 3:
                machine.assign(registers[place], value)
            else:
                machine.set_argument(term, place - 3, value, True)
        if rng.random() < 0.3:
            states = rng.sample(states, (len(states) + 1) // 2)
            collect(machine)
        assert [*(register.value for register in registers), *term.args] == model
        states.append((machine.mark(), model))


def test_a_handle_keeps_its_term_and_its_identity_through_a_collection():
    machine = Machine()
    kept = [machine.adopt(make_list([n, machine.fresh(), str(n)])) for n in range(300)][::7]
    unknown = [spine(term)[0][1] for term in kept]
    collect(machine)
    assert [spine(term)[0] for term in kept] == [
        [7 * n, cell, str(7 * n)] for n, cell in enumerate(unknown)
    ]
    assert all(a.is_older(b) for a, b in itertools.pairwise(unknown))


def test_an_atom_is_let_go_once_no_term_holds_it():
    class Atom:
        pass

    machine, held, dropped = Machine(), Atom(), Atom()
    term = machine.adopt(Pair(held, NIL))
    machine.adopt(Pair(dropped, NIL))
    held, dropped = weakref.ref(held), weakref.ref(dropped)
    collect(machine)
    assert (term.head, dropped()) == (held(), None)


def test_terms_outlive_their_query_and_go_into_another():
    first, second = Machine(), Machine()
    cell = first.fresh()
    first.unify(inner := first.fresh(), 2**80)
    term = Struct("f", [cell, cell, Pair(inner, "a")])
    copies = first.copy(term), detached(term)
    first.close()
    for copy in copies:
        assert second.unify(copy, Struct("f", [1, result := second.fresh(), second.fresh()]))
        assert (deref(result), current(copy.arg(2))) == (1, (".", 2**80, "a"))


def test_a_term_can_be_pickled():
    store = Store()
    term = store.adopt(Struct("f", [make_list([1, "a"]), cell := store.fresh(), cell]))
    assert variant([pickle.loads(pickle.dumps(term))]) == variant([term])


def test_a_copy_keeps_sharing_and_cycles():
    store = Store()
    store.iso, term = True, store.fresh()
    store.unify(term, Struct("f", [term, store.fresh()]))
    for _ in range(200):
        term = Pair(term, term)
    copy = store.copy(term)
    assert copy.head is copy.tail
    assert len(cells(copy)) == 1 and cells(copy) != cells(term)
    assert store.unify(copy, term)


def test_a_constraint_wakes_once_in_each_branch_that_has_it():
    machine, seen = Machine(), []
    a, b = machine.fresh(), machine.fresh()
    before = machine.mark()

    class Watcher(Constraint):
        @classmethod
        def post(cls, machine, cell):
            return not seen.append(deref(cell))

    machine.watch(Watcher([a]), [a, b])
    waiting = machine.mark()
    for state, value in [(waiting, 1), (before, 2), (waiting, 3)]:
        machine.restore(state)
        assert machine.unify(Pair(a, b), Pair(value, value)) and machine.propagate()
        assert machine.constraints() == []
    assert seen == [1, 3]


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
