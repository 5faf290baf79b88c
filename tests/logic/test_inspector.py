"""For each way that Python can look at a value, a relation agrees with the plain function."""

import json
import logging
import operator
import re
from collections import defaultdict
from collections.abc import Sized
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial, singledispatch, wraps
from itertools import combinations, pairwise, permutations, starmap
from types import SimpleNamespace
from typing import NamedTuple

import kanren
import pytest

from relational import (
    Puzzle,
    Relation,
    Stats,
    UndecidedError,
    all_domaino,
    conde,
    cons,
    domaino,
    eq,
    export,
    facts,
    fail,
    fresh,
    isvar,
    lall,
    lany,
    membero,
    neq,
    noto,
    num,
    onceo,
    pending,
    project,
    record,
    relation,
    run,
    succeed,
    var,
    vars,
)
from relational.logic.compiler.definitions import Signature
from relational.logic.compiler.program import Compiled
from relational.logic.inspector import bytecode, flow

x, y, z = var("x"), var("y"), var("z")
DEBUG = False
VALUES = (None, 0, 2, "7", (1, 2))
House = record("House", "color pet")


class Row(NamedTuple):
    value: object

    def is_missing(self):
        return self.value is None

    def holds(self, value):
        return value is self.value

    @property
    def kind(self):
        return type(self.value).__name__


class Color(Enum):
    RED = None

    def fits(self, value):
        return value is self.value


class Defaults(dict):
    def get(self, key):
        return key is None

    def __missing__(self, key):
        return type(key) is int


class Lenient(dict):
    def __getitem__(self, key):
        return key is None


@dataclass
class Checked:
    value: object

    def __post_init__(self):
        self.is_missing = self.value is None


class Plain:
    limit = 3

    def check(self, value):
        return value is None

    @staticmethod
    def static(value):
        return value is None

    @classmethod
    def of_class(cls, value):
        return value is None

    def __call__(self, value):
        return value is None


@singledispatch
def kind(value):
    return "other"


kind.register(int, lambda value: "int")


def is_none(value):
    return value is None


def decorated(function):
    @wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


def matched(v):
    match v:
        case None:
            return "none"
        case [first, _]:
            return first
        case str():
            return "text"
    return "other"


def converted(v):
    try:
        return int(v)
    except TypeError:
        return "no number"


def caught_further_out(v):
    try:
        return size(v)
    except TypeError:
        return "no size"


def size(v):
    return len(v)


def suppressed(v):
    with suppress(TypeError):
        return len(v)
    return "no size"


def through_a_list(v):
    held = []
    add = held.append
    add(v)
    return held[0] is None


def through_a_dict(v):
    held = {}
    held["key"] = [v]
    return any(item is None for items in held.values() for item in items)


def through_a_slice(v):
    held = [0]
    held[:] = [v]
    return held[0] is None


def through_a_loop(v):
    first = second = 1
    for _ in range(3):
        first, second = second, v
    return first is None


def through_a_closure(v):
    seen = 1

    def remember():
        nonlocal seen
        seen = v

    remember()
    return seen is None


def through_a_generator(v):
    def items():
        yield from (v,)

    return next(items()) is None


def imported(v):
    from operator import is_

    return is_(v, None)


def innermost(term):
    return innermost(term[0]) if type(term) is list else term is None


row, defaults, lenient, plain = Row(None), Defaults(), Lenient(), Plain()
space, helpers, cached = SimpleNamespace(check=is_none), {"none": is_none}, cache(is_none)

LOOKS = {
    "==": lambda v: v == 0,
    "!= reflected": lambda v: 0 != v,  # noqa: SIM300
    "if": lambda v: "some" if v else "none",
    "not": lambda v: not v,
    "or": lambda v: v or "none",
    "in a tuple": lambda v: v in (0, 1),
    "in a set": lambda v: v in {0, 1},
    "dict.get": lambda v: {0: "zero"}.get(v, "other"),
    "defaultdict": lambda v: defaultdict(str, {0: "zero"})[v],
    "count": lambda v: (0, 1).count(v),
    "tuples": lambda v: (v, 1) == (0, 1),
    "set": lambda v: len({v, 0}),
    "any": lambda v: any([v]),
    "isinstance": lambda v: isinstance(v, int),
    "isinstance of an ABC": lambda v: isinstance(v, Sized),
    "type": lambda v: type(v) is int,
    "type's name": lambda v: type(v).__name__,
    "__class__": lambda v: v.__class__ is int,
    "map of type": lambda v: [*map(type, [v])] == [int],
    "key": lambda v: max([v], key=is_none) is None,
    "is None": lambda v: v is None,
    "if is None": lambda v: "none" if v is None else "some",
    "is not None": lambda v: "some" if v is not None else "none",
    "is True": lambda v: v is True,
    "id": lambda v: id(v) == id(None),
    "callable": lambda v: callable(v),
    "hasattr": lambda v: hasattr(v, "real"),
    "getattr": lambda v: getattr(v, "real", "none"),
    "f-string": lambda v: f"{v} years",
    "%": lambda v: "%s" % (v,),  # noqa: UP031
    "format": lambda v: "{}".format(v),  # noqa: UP032
    "length of its text": lambda v: len(repr(v)),
    "json": lambda v: json.dumps(v, default=lambda _: 1),
    "re": lambda v: bool(re.match(r"\d", str(v))),
    "attribute of a module": lambda v: operator.is_(*[v], None),
    "item of a global": lambda v: helpers["none"](v),
    "starmap": lambda v: next(starmap(is_none, [(v,)])),
    "dict of pairs": lambda v: dict([(1, v)])[1] is None,  # noqa: C406
    "exception": lambda v: ValueError(v).args[0] is None,
    "locals": lambda v: locals()["v"] is None,
    "operator": lambda v: operator.is_(v, None),
    "nested run": lambda v: run(0, y, membero(y, (0, 1)), eq(y, v)),
    "kanren's run": lambda v: kanren.run(0, y, kanren.membero(y, (0, 1)), kanren.eq(y, v)),
    "named tuple's method": lambda v: Row(v).is_missing(),
    "named tuple's property": lambda v: Row(v).kind,
    "method of a named tuple": lambda v: row.holds(v),
    "method of an Enum": lambda v: Color.RED.fits(v),
    "loop over an Enum": lambda v: [color.fits(v) for color in Color],
    "method of a dict": lambda v: defaults.get(v),
    "__missing__": lambda v: defaults[v],
    "__getitem__": lambda v: lenient[v],
    "__post_init__": lambda v: Checked(v).is_missing,
    "method": lambda v: plain.check(v),
    "static method": lambda v: Plain.static(v),
    "class method": lambda v: plain.of_class(v),
    "__call__": plain,
    "namespace": lambda v: space.check(v),
    "table of functions": lambda v: [check(v) for check in helpers.values()],
    "keyword": lambda v: is_none(value=v),
    "unpacked": lambda v: is_none(*[v]),
    "default": lambda v: (lambda held=v: held is None)(),
    "recursive helper": lambda v: innermost([[v]]),
    "cache": cached,
    "decorator": decorated(is_none),
    "partial": partial(operator.is_, None),
    **{
        function.__name__: function
        for function in (
            *(kind, matched, converted, caught_further_out, suppressed, imported),
            *(through_a_list, through_a_dict, through_a_loop, through_a_closure),
            *(through_a_generator, through_a_slice),
        )
    },
}


def answers(term, *goals):
    return sorted(run(0, term, *goals, timeout=20), key=repr)


@pytest.mark.parametrize("name", LOOKS)
def test_a_relation_agrees_with_its_function_in_every_order(name):
    look = LOOKS[name]
    inner = relation(lambda v, out: eq(out, look(v)))
    outer = relation(lambda out: lall(inner(v := var(), out), membero(v, VALUES)))
    expected = sorted(((value, look(value)) for value in VALUES), key=repr)
    for goals in permutations([inner(x, y), membero(z, VALUES), eq(x, z)]):
        assert answers((x, y), *goals) == expected
    assert answers(y, outer(y)) == sorted(map(look, VALUES), key=repr)
    assert run(0, y, inner(x, y), domaino(x, (0, 2))) == (look(0), look(2))
    others = [membero(var(), (1,)) for _ in range(2)]
    assert answers((x, y), inner(x, y), *others, membero(x, VALUES)) == expected


@pytest.mark.parametrize("name", LOOKS)
def test_one_call_may_give_the_input_of_another(name):
    look = LOOKS[name]
    inner = relation(lambda v, out: eq(out, look(v)))
    given = relation(lambda v, out: eq(out, converted(v) if v is not None else None))
    for goals in permutations([inner(x, y), given(z, x), given(None, z)]):
        assert run(0, y, *goals) == (look(None),)


def test_an_input_waits_through_a_table_a_negation_and_a_commitment():
    def known(v):
        return fail if v is None else succeed

    for goal in (relation(tabled=True)(known)(x), noto(noto(relation(known)(x)))):
        assert run(0, x, goal, membero(x, (None, 3))) == (3,)
    assert run(0, x, onceo(relation(known)(x)), membero(x, (None, 3))) == (3,)


@relation
def member(item, items):
    first, rest = vars(2)
    return lall(eq(items, cons(first, rest)), lany(eq(item, first), member(item, rest)))


@pytest.mark.parametrize("tabled", [False, True])
@pytest.mark.parametrize(
    "look", [lambda v: "none" if v is None else v, lambda v: (v, operator.is_(v, None))]
)
def test_an_input_waits_for_a_long_recursion_or_a_foreign_goal(look, tabled):
    inner, values = relation(tabled=tabled)(lambda v, out: eq(out, look(v))), (*range(99), None)
    for source in (member(x, values), kanren.membero(x, values[-3:])):
        for goals in permutations([inner(x, y), source]):
            assert look(None) in answers(y, *goals)


def test_a_part_of_an_argument_is_waited_for():
    has_color = relation(lambda house: fail if house.color is None else succeed)
    by_property = relation(lambda rows, out: eq(out, rows[0].kind))
    by_operator = relation(lambda table, key, out: eq(out, table[key]))
    assert run(0, x, has_color(House(color=x)), membero(x, (None, "red"))) == ("red",)
    assert run(0, y, by_property([Row(x)], y), eq(x, 1)) == ("int",)
    assert run(0, y, by_operator(lenient, x, y), eq(x, None)) == (True,)


def test_a_closure_waits_for_the_arguments_that_it_closes_over():
    same = relation(lambda a, b: project(lambda value: succeed if value == a else fail, b))
    assert run(0, x, same(x, 2), membero(x, (1, 2))) == (2,)


@pytest.mark.parametrize("name", ["==", "if", "is None", "isinstance", "f-string", "dict.get"])
def test_a_test_of_what_never_gets_a_value_is_left_undecided(name):
    inner = relation(lambda v, out: eq(out, LOOKS[name](v)))
    direct = relation(lambda v, out: eq(out, v is None))
    for goal in (inner(x, y), direct(x, y)):
        assert pending(run(0, (x, y), goal)[0])
        with pytest.raises(UndecidedError):
            run(0, 1, goal)


def test_a_function_may_give_a_value_to_the_variable_that_it_has_tested():
    @relation
    def first(items, out=None):
        return eq(items, cons(var() if out is None else out, var()))

    known = relation(lambda v: fail if v is None else membero(v, (None, 3)))
    assert run(0, x, first((1, 2), x), first((3,))) == (1,)
    assert run(0, x, known(x)) == (3,)


def test_isvar_asks_without_waiting():
    asked = relation(lambda v, out: eq(out, "open" if isvar(v) or v is None else "known"))
    assert run(0, y, asked(x, y), membero(x, (1,))) == ("open",)
    assert run(0, y, membero(x, (1,)), asked(x, y)) == ("known",)


SEEN = []


@pytest.mark.parametrize(
    "show",
    [
        lambda *args: print(*args),
        lambda *args: print(f"called with {args}"),
        lambda *args: print(text := f"called with {args}", len(text)),
        lambda *args: logging.getLogger("test").debug("%s", args),
        lambda *args: SEEN.append(args),
        lambda *args: SEEN.append(str(args)),
    ],
)
def test_a_function_that_only_shows_its_arguments_runs(show):
    @relation
    def append(front, back, whole):
        head, rest, others = vars(3)
        show(front, back, whole, head)
        step = [eq(front, cons(head, rest)), eq(whole, cons(head, others))]
        return conde([eq(front, ()), eq(back, whole)], [*step, append(rest, back, others)])

    assert run(0, x, append((1,), (2,), x)) == ((1, 2),)
    assert answers(x, append(x, y, (1, 2))) == [(), (1, 2), (1,)]
    assert not pending(run(1, (x, y, z), append(x, y, z))[0])


def test_a_loop_over_variables_posts_its_constraints_before_the_search(capsys):
    @relation
    def ascending(items):
        print(items)
        goals = []
        for a, b in pairwise(items):
            goals.append(num(a) < b)
        return lall(goals)

    items, stats = tuple(vars(9)), Stats()
    assert run(0, items, all_domaino(items, range(9)), ascending(items), stats=stats, timeout=20)
    assert stats.steps < 1000


def helper_with_a_default(items, head=None):
    return eq(items, cons(var() if head is None else head, var()))


def pairs_differ(a, b):
    cells = {name: var() for name in "pqr"}
    numbers = {cell: number for number, cell in enumerate(cells.values())}
    goals = [neq(p, q) for p in numbers for q in numbers if p is not q and p != q]
    goals += [eq(a, cells["p"])]
    goals.extend(eq(b, cell) for cell in list(cells.values())[1:2])
    return lall(*goals)


def with_dead_print(a, b):
    if DEBUG:
        print(a, b)
    if not plain.limit > 2 or DEBUG is True:
        SEEN.append(a is None)
    return eq(a, b)


STEPS = {"same": eq, "other": neq}
PUZZLE = Puzzle({"color": ["red", "blue"]}, ["red = 1"])
LOGICAL = [
    lambda a, b: PUZZLE.goal(a),
    pairs_differ,
    with_dead_print,
    decorated(pairs_differ),
    lambda a, b: helper_with_a_default(a, var()),
    lambda a, b: lall(num(p) != q for p, q in combinations((a, b, var()), 2)),
    lambda a, b: sum(num(cell) * k for k, cell in enumerate([a, b])) <= plain.limit,
    lambda a, b: lany([step(a, b) for step in STEPS.values()]),
    lambda a, b: eq(Row(a), House(pet=b)._replace(color=Color.RED)),
    lambda a, b: fresh(lambda c, d: lall(map(partial_eq, (a, b), (c, d)))),
    lambda a, b: eq({"key": a}, Row(b).value),
]


def partial_eq(a, b):
    return eq(a, b)


@pytest.mark.parametrize("function", LOGICAL)
def test_a_function_that_only_passes_its_arguments_on_is_compiled(function):
    compiled = Compiled(Signature.of(relation(function)(x, y)))
    assert compiled.definition, (compiled.findings.impurity, compiled.findings.uses)


@pytest.mark.parametrize("instruction", ["IS_OP", "LOAD_GLOBAL", "BUILD_TUPLE"])
def test_an_instruction_that_is_not_known_counts_as_a_use(instruction, monkeypatch):
    monkeypatch.delitem(bytecode.OPERATIONS, instruction)
    bytecode.listing.cache_clear()
    try:
        is_set = relation(lambda flag, out: eq((out,), (flag is True,)))
        assert run(0, y, is_set(x, y), membero(x, (True, None))) == (True, False)
    finally:
        bytecode.listing.cache_clear()


def line_of(function, below=0):
    return f"test_inspector.py:{function.__code__.co_firstlineno + below}: "


MISTAKES = [
    lambda n: n != None,  # noqa: E711
    lambda n: n is None,
    lambda n: "none" if n is None else "some",
    lambda n: 1 if n else 0,
    lambda n: n in (1, 2),
    lambda n: n in {1, 2},
    lambda n: n > 3,
    lambda n: n + 1,
    lambda n: n.upper(),
    lambda n: type(n) is int,
    lambda n: isinstance(n, int),
    lambda n: f"{n} years",
    lambda n: f"{n:>3}",
    lambda n: str(n).upper(),
    lambda n: {"key": [n]}["key"][0] == 1,
]


@pytest.mark.parametrize("look", MISTAKES)
def test_a_look_at_a_local_variable_is_an_error_with_its_line(look):
    for function in (
        lambda out: lall(eq(n := var(), 1), eq(out, look(n))),
        lambda out: eq(out, look(vars(2)[1])),
        lambda out: fresh(lambda n: eq(out, look(n))),
    ):
        with pytest.raises(TypeError, match=line_of(look) + ".*project"):
            run(0, x, relation(function)(x))


@pytest.mark.parametrize("look", [MISTAKES[0], lambda n: f"{n} years"])
def test_so_is_one_at_a_named_variable_or_in_fresh_alone(look):
    with pytest.raises(TypeError, match=line_of(look)):
        fresh(lambda n: eq(x, look(n)))
    with pytest.raises(TypeError, match=line_of(look)):
        run(0, x, relation(lambda out: eq(out, look(var("n"))))(x))


def test_a_closure_that_tests_a_local_variable_is_an_error():
    def same(a):
        b = var()
        return lall(eq(b, 1), project(lambda value: succeed if value == b else fail, a))

    with pytest.raises(TypeError, match=line_of(same, 2)):
        run(0, x, relation(same)(1))


@pytest.mark.parametrize(
    "wrong",
    [
        lambda a: noto(membero(a)),
        lambda a: noto(road(a)),
        lambda a: eq(a),
    ],
)
def test_a_wrong_number_of_arguments_is_an_error_with_its_line(wrong):
    with pytest.raises(TypeError, match=line_of(wrong) + ".*argument"):
        run(0, x, relation(wrong)(x))


def test_a_goal_that_is_dropped_is_an_error_with_its_line():
    def dropped(a):
        neq(a, 1)
        return membero(a, (1, 2))

    def kept(a):
        def add(goal):
            goals.append(goal)
            return goal

        goals = []
        add(neq(a, 1))
        return lall(*goals, membero(a, (1, 2)))

    with pytest.raises(TypeError, match=line_of(dropped, 1) + ".*lall"):
        run(0, x, relation(dropped)(x))
    assert run(0, x, relation(kept)(x)) == (2,)


road = Relation("road")
facts(road, ("a", "b"), ("b", "c"), ("c", "d"))


def test_a_shared_variable_in_a_recursion_is_an_error_with_its_line():
    @relation
    def named(a, c):
        return conde([road(a, c)], [road(a, var("b")), named(var("b"), c)])

    @relation
    def there(a, c):
        return conde([road(a, c)], [road(a, z), back(z, c)])

    back = relation(lambda a, c: there(a, c) if a else fail)
    for rule in (named, there):
        with pytest.raises(ValueError, match=line_of(rule.function, 2) + ".*recursive.*var"):
            run(0, x, rule("a", x))
    assert run(0, z, relation(lambda a: road(a, z))("a")) == ("b",)


def test_a_recursion_that_is_no_relation_says_so():
    def route(a, c):
        return conde([road(a, c)], [road(a, b := var()), route(b, c)])

    for query in (lambda: route(x, y), lambda: run(0, x, relation(route)(x, y))):
        with pytest.raises(RecursionError, match=line_of(route, 1) + "route .*@relation"):
            query()


@pytest.mark.parametrize("join", [operator.and_, operator.or_, lambda a, b: ~a])
def test_an_operator_on_goals_says_what_to_write(join):
    with pytest.raises(TypeError, match="lall"):
        join(eq(x, 1), eq(y, 1))


def test_a_method_may_be_a_relation():
    class Graph:
        def __init__(self, *edges):
            self.edges = list(edges)

        @relation(tabled=True)
        def path(self, a, c):
            b = var()
            return lany(self.edge(a, c), lall(self.path(a, b), self.edge(b, c)))

        def edge(self, a, b):
            return membero((a, b), self.edges)

    loop, line = Graph((1, 2), (2, 1)), Graph((1, 3))
    assert (answers(x, loop.path(1, x)), answers(x, line.path(1, x))) == ([1, 2], [3])
    line.edges.append((3, 4))
    assert answers(x, line.path(1, x)) == [3, 4]
    assert Compiled(Signature.of(line.path(x, y))).definition


def test_a_listing_says_what_was_found():
    def known(v, size, out):
        return fail if v is None else eq(out, [0] * size)

    def loud(a):
        print(a)
        return eq(a, 1)

    with pytest.raises(export.ExportError) as caught:
        export.relation_to_prolog(known)
    assert f"v is an input, which is tested with `is` at {line_of(known, 1)[:-2]}" in str(
        caught.value
    )
    assert "size is an input" in str(caught.value) and "out is" not in str(caught.value)
    listed = " ".join(export.relation_to_prolog(loud).replace("%", "").split())
    assert f"slow: it prints, at {line_of(loud, 1)[:-2]}. loud(1)." in listed


def test_a_function_that_is_too_long_to_inspect_waits_for_its_arguments(monkeypatch):
    monkeypatch.setattr(flow, "_MAX_STEPS", 1)

    @relation
    def known(v, out):
        return eq(out, v is not None)

    @relation
    def chain(n):
        return succeed if n == 0 else lall(eq(z, n), chain(n - 1))

    assert set(run(0, (x, y), known(x, y), membero(x, (None, 1)))) == {(None, False), (1, True)}
    with pytest.raises(ValueError, match="all its calls would share"):
        run(0, z, chain(2))


def test_a_long_helper_is_read_only_while_that_may_spare_a_wait():
    lines = "".join(f"    if n == {n}:\n        return eq(v, {n})\n" for n in range(200))
    exec(f"def helper(n, v):\n{lines}", names := {"eq": eq})
    helper = names["helper"]
    assert not flow.inspect(lambda v: print("called") or helper(7, v), [None]).inputs
    findings = flow.inspect(lambda v: helper(len(json.dumps(v)), v), [None])
    assert list(findings.inputs) == [0] and findings.sharing  # It has assumed the worst.


def test_an_input_that_was_a_variable_may_be_put_in_a_tuple():
    @relation
    def wrapped(items, out):
        return eq(out, (items, len(items)))

    assert run(0, y, wrapped(x, y), membero(x, ((1, 2), (3,)))) == (((1, 2), 2), ((3,), 1))
