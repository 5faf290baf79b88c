"""Unification and reification: kanren's rules, without its faults."""

import pickle
from collections import OrderedDict, namedtuple
from collections.abc import Mapping
from dataclasses import dataclass, field

import kanren
import pytest
from cons import cons
from etuples import etuple
from hypothesis import given, settings
from hypothesis import strategies as st
from unification.core import _reify, _unify

from relational import conde, eq, lall, membero, neq, record, run, unifiable, var

x, y, z = var("x"), var("y"), var("z")
Point = namedtuple("Point", "a b")


@dataclass
class Plain:
    a: object
    b: object


@dataclass(frozen=True, slots=True)
class Frozen:
    a: object
    b: object
    note: str = field(default="", compare=False)


@unifiable
class Marked:
    def __init__(self, a, b):
        self.a, self.b = a, b


class Custom(Marked):
    pass


_unify.add((Custom, Custom, Mapping), lambda u, v, s: _unify((u.a, u.b), (v.a, v.b), s))


@_reify.register(Custom, Mapping)
def _(o, s):
    yield Custom((yield _reify(o.a, s)), (yield _reify(o.b, s)))


@pytest.mark.parametrize("cls", [Point, Plain, Frozen, Marked, Custom])
def test_records_unify_by_field_and_keep_their_class(cls):
    assert run(0, x, eq(cls(1, x), cls(1, 2))) == (2,)
    assert run(0, x, eq(cls(0, x), cls(1, 2))) == ()
    assert run(0, x, eq(x, cls(1, x))) == ()
    assert run(0, x, neq(cls(1, x), cls(1, 2)), membero(x, (2, 3))) == (3,)
    [answer] = run(0, y, eq(y, cls(1, x)), eq(x, 2))
    assert (type(answer), answer.a, answer.b) == (cls, 1, 2)


@pytest.mark.parametrize(
    ("u", "v", "expected"),
    [
        ((1, x), (1.0, 2), (2,)),
        ((True, x), (1, 2), (2,)),
        ((1, x), [1, 2], ()),
        (cons(1, x), (1, 2), ((2,),)),
        (cons(1, x), [1, 2], ([2],)),
        (cons(x, y), "ab", ()),
        (cons(x, y), (), ()),
        (cons(x, y), range(5, 7), (5,)),
        ({"a": x, "b": 1}, {"b": 1, "a": 2}, (2,)),
        ({"a": x}, OrderedDict(a=2), (2,)),
        ({"a": x}, {"b": 2}, ()),
        ({1, x}, {1, 2}, (2,)),
        (slice(1, x), slice(1, 2), (2,)),
        (etuple(max, x), etuple(max, 2), (2,)),
        (Point(1, x), (1, 2), (2,)),
        (Plain(1, x), Frozen(1, 2), ()),
        (Frozen(1, x, "one"), Frozen(1, 2, "other"), (2,)),
    ],
)
def test_what_unifies(u, v, expected):
    assert run(0, x, eq(u, v)) == run(0, x, eq(v, u)) == expected


def test_a_dicts_keys_are_reified_too():
    assert run(0, {x: y}, eq(x, 1), eq(y, 2)) == ({1: 2},)
    assert run(0, y, eq(x, 1), eq({x: y}, {1: 2})) == (2,)
    assert run(0, x, membero(x, OrderedDict(a=1))) == (("a", 1),)


def test_terms_that_cannot_be_matched_soundly_are_refused():
    with pytest.raises(TypeError, match="several ways"):
        run(0, x, eq({x, y}, {1, 2}))
    with pytest.raises(TypeError, match="keys have values"):
        run(0, x, neq({x: 1}, {"a": 1}))
    with pytest.raises(TypeError, match="only once"):
        run(0, x, eq(x, (iter([1]),)))


def naive_unify(u, v, s):
    def resolve(t):
        return tuple(map(resolve, t)) if isinstance(t, tuple) else resolve(s[t]) if t in s else t

    def occurs(t):
        return any(map(occurs, t)) if isinstance(t, tuple) else t == u

    u, v = resolve(u), resolve(v)
    if isinstance(u, tuple) and isinstance(v, tuple):
        return len(u) == len(v) and all(naive_unify(a, b, s) for a, b in zip(u, v, strict=True))
    if not isinstance(u, var):
        u, v = v, u
    if u == v or not isinstance(u, var) or occurs(v):
        return u == v
    s[u] = v
    return True


terms = st.recursive(
    st.sampled_from([x, y, z, var("w"), 0]), lambda t: st.tuples(t, t), max_leaves=3
)


@settings(max_examples=300)
@given(st.lists(st.tuples(terms, terms), max_size=4), st.tuples(terms, terms))
def test_the_occurs_check_agrees_with_a_naive_one_after_backtracking(equations, dead_end):
    s = {}
    expected = all(naive_unify(u, v, s) for u, v in equations)
    goal = conde([eq(*dead_end), eq(0, 1)], [lall(eq(u, v) for u, v in equations)])
    assert len(run(0, 0, goal)) == expected


def test_occurs_check():
    assert run(0, x, eq(x, (x,))) == ()
    assert run(0, x, eq(x, [y]), eq(y, z), eq(z, {"k": cons(1, x)})) == ()


def test_a_term_300000_deep():
    deep, pattern = 7, x
    for _ in range(300_000):
        deep, pattern = (deep,), (pattern,)
    [answer] = run(0, y, eq(y, pattern), eq(pattern, deep))
    depth = 0
    while isinstance(answer, tuple):
        answer, depth = answer[0], depth + 1
    assert (answer, depth) == (7, 300_000)


def test_record_fills_in_what_is_left_out():
    House = record("House", "color pet")
    assert run(0, x, eq(x, House("red")), eq(x, House(pet="cat"))) == (("red", "cat"),)
    assert House() != House()
    with pytest.raises(TypeError, match=r"no field 'colour'\. It has: color, pet"):
        House(colour="red")
    with pytest.raises(TypeError, match="once"):
        House("red", color="red")


def test_inherited_slots_count_as_fields():
    @dataclass(slots=True)
    class Base:
        a: object

    @dataclass
    class Derived(Base):
        b: object

    assert run(0, x, eq(Derived(1, x), Derived(2, 3))) == ()
    assert run(0, x, eq(Derived(x, 3), Derived(2, 3))) == (2,)


def test_a_record_survives_pickling():
    pet = record("Pet", "kind name")("cat", "Tom")
    copy = pickle.loads(pickle.dumps(pet))
    assert (copy, type(copy), copy.name) == (pet, type(pet), "Tom")


def test_a_unifiable_class_has_the_fields_that_it_has_in_kanren():
    @unifiable
    @dataclass
    class Noted:
        value: object
        note: object = field(compare=False)

    for a, b in [(Noted(1, x), Noted(1, "b")), (Noted(x, "a"), Noted(1, "b"))]:
        assert run(0, x, eq(a, b)) == kanren.run(0, x, kanren.eq(a, b))
