import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relational import Relation, Stats, eq, fact, facts, noto, relation, run, var

x, y, z = var("x"), var("y"), var("z")


def test_a_facts_variables_are_fresh_at_each_use():
    fact(same := Relation(), y, y)
    assert run(0, 0, same(1, 1), same(2, 2), eq(y, 3)) == (0,)
    assert run(0, 0, same(1, 2)) == ()


def test_a_join_uses_the_arguments_bound_at_run_time():
    facts(edge := Relation(), *((n, (n + 1, "next")) for n in range(1000)))
    stats = Stats()
    found = run(0, (x, z), edge(x, (y, "next")), edge(y, (z, "next")), stats=stats)
    assert found == tuple((n, n + 2) for n in range(999))
    assert stats.branches < 3000


def test_a_running_lookup_is_not_disturbed_by_changes():
    facts(number := Relation(), (1,), (2,), (3,))
    answers = run(None, x, number(x))
    assert next(answers) == 1
    number.retract(2)
    fact(number, 4)
    assert list(answers) == [2, 3]
    assert run(0, x, number(x)) == (1, 3, 4)


ANY = object()
cells = st.sampled_from([0, 1, 1.0, "a", (0,), [0], {"k": 0}, ANY])
rows = st.lists(cells, min_size=1, max_size=2).map(tuple)


@given(st.lists(st.tuples(st.sampled_from(["add", "add", "retract", "ask"]), rows), max_size=25))
def test_any_history_agrees_with_a_plain_list(history):
    def terms(row):
        return tuple(var() if cell is ANY else cell for cell in row)

    def fits(row, pattern):
        pairs = zip(row, pattern, strict=False)
        return len(row) == len(pattern) and all(a is ANY or b is ANY or a == b for a, b in pairs)

    relation, model = Relation(), [(2,), (2, 2)]
    facts(relation, *model)
    for action, row in history:
        matches = [old for old in model if fits(old, row)]
        if action == "add":
            fact(relation, *terms(row))
            model += [] if row in model else [row]
        elif action == "retract":
            assert relation.retract(*terms(row)) == len(matches)
            model = [old for old in model if old not in matches]
        else:
            query = terms(row)
            found = run(0, query, relation(*query))
            found = [tuple(ANY if isinstance(c, var) else c for c in answer) for answer in found]
            merged = [zip(old, row, strict=True) for old in matches]
            assert found == [tuple(b if a is ANY else a for a, b in pairs) for pairs in merged]


def test_a_fact_stays_as_it_was_given():
    fact(holds := Relation(), "bag", row := [1, [2]])
    row[1].append(3)
    run(1, x, holds("bag", x))[0].append(4)
    assert run(0, x, holds("bag", x)) == ([1, [2]],)
    assert pickle.loads(pickle.dumps(holds)).facts == holds.facts
    assert (holds.retract("bag", row), holds.retract("bag", x), holds.facts) == (0, 1, ())


def test_a_query_may_run_while_another_thread_adds_facts():
    edge, found = Relation(), ()
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(facts, edge, *((n, n + 1) for n in range(2000)))
        while len(found) < 1999 and (not writer.done() or writer.result() is None):
            found = run(0, x, edge(x, y), edge(y, z))
            assert found == tuple(range(len(found)))


def test_a_call_with_the_wrong_number_of_arguments_is_an_error():
    deny = Relation("deny")
    early = noto(deny(x, "vault", "read"))
    within = relation(lambda who: noto(deny(who)))
    fact(deny, "eve", "vault")
    with pytest.raises(TypeError, match=r"deny takes 2 arguments, but is given 3.*deny\('eve'"):
        run(0, x, eq(x, "eve"), early)
    for mistake in [lambda: run(0, x, within("eve")), lambda: deny(x), lambda: deny.retract(x)]:
        with pytest.raises(TypeError, match="deny takes 2 arguments, but is given 1"):
            mistake()
    deny.retract(x, y)
    assert run(0, x, deny(x, y)) == ()


PAIRS = [("a", "b"), ("b", "c")]


@pytest.mark.parametrize(
    ("row", "advice"),
    [
        (PAIRS, r"\*rows"),
        (set(PAIRS), r"\*rows"),
        (zip("ab", "bc", strict=True), r"\*rows"),
        (dict(PAIRS).items(), r"\*rows"),
        ([], r"\*rows"),
        (dict(PAIRS), r"Relation\.of"),
        ({"a", "b"}, "no order"),
        ("ab", r"write \('ab',\)"),
    ],
)
def test_what_is_not_one_row_is_refused(row, advice):
    with pytest.raises(TypeError, match=advice):
        facts(edge := Relation(), row)
    assert edge.facts == ()
