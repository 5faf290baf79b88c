"""Random finite programs, against brute force and against stock kanren."""

import operator
import random
from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import product

import kanren
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import relational as ours
from relational import Relation, conde, conso, eq, facts, lall, num, relation, run, var
from relational.engine.errors import NotANumberError
from relational.engine.terms.variables import anonymous
from tests.logic.models import COUNTS, SIGNATURES

VARIABLES = {name: var(name) for name in "xyzw"}
NUMBERS = range(3)
# `w` stands for a term or a number; the others for numbers.
VALUES = {"x": NUMBERS, "y": NUMBERS, "z": NUMBERS, "w": (0, 1, (0, 1), (1, 1), (2, (0, 1)))}
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
FORMULAS = [
    lambda a, b: a + b,
    lambda a, b: 2 * a - b,
    lambda a, b: a * b,
    lambda a, b: abs(a - b),
    lambda a, b: a / 2 - 3 * b,
    lambda a, b: a % b,
    lambda a, b: a.min(b) if hasattr(a, "min") else min(a, b),
    lambda a, b: -a // 2 + b**2,
]
# Each of these gives one of x, y and z a new meaning within its goal.
BINDERS = ["fresh", "project", "findallo", "aggregateo", "forallo"]
FOLDS = [len, sum, min, max, lambda values: len(set(values))]
Couple = ours.record("Couple", "first second")


def programs(rng, names, wrappers, depth=2):
    """A random goal, as nested tuples."""

    def number():
        return rng.choice([*NUMBERS, *"xyzxyz"])

    def term(depth=1):
        if depth and rng.random() < 0.25:
            return (term(depth - 1), term(depth - 1))
        return "w" if rng.random() < 0.15 else number()

    def items():
        return tuple(term(rng.random() < 0.3) for _ in range(rng.randrange(5)))

    if depth and rng.random() < 0.5:
        kind = rng.choice(["lall", "lany", "lany", *wrappers])
        if kind in BINDERS:
            inner = programs(rng, names, wrappers, depth - 1)
            return kind, inner, rng.choice("xyz"), rng.choice(FOLDS), number()
        size = rng.choice([1, 2, 2, 3]) if kind in ("lall", "lany") else 1
        return kind, *(programs(rng, names, wrappers, depth - 1) for _ in range(size))
    name = rng.choice(names)
    if name == "compare":
        return name, rng.choice(COMPARISONS), rng.choice(FORMULAS), number(), number(), number()
    if name == "typeo":
        return name, term(), rng.choice([int, tuple, str, (int, str)])
    if name == "absento":
        return name, number(), term(2)
    if name == "unpaired":
        return name, number(), tuple((number(), term()) for _ in range(rng.randrange(3)))
    if name == "domaino":
        return name, term(0), tuple(rng.sample(range(4), rng.randrange(4)))
    if name == "facts":
        rows = {(rng.randrange(3), rng.choice(VALUES["w"])): None for _ in range(8)}
        return name, tuple(rows), number(), term()
    kinds = SIGNATURES.get(name, "TL")
    return name, *({"T": term, "L": items, "N": number}[kind]() for kind in kinds)


def fill(term, values):
    if isinstance(term, tuple):
        return tuple([fill(item, values) for item in term])
    return values[term] if isinstance(term, str) else term


def leaves(term):
    return [leaf for part in term for leaf in leaves(part)] if type(term) is tuple else [term]


def count(program, values):
    """The number of proofs of a program, given a value for each variable."""
    name, *args = program
    if name in BINDERS:
        inner, bound, fold, result = args
        found = [n for n in NUMBERS for _ in range(count(inner, {**values, bound: n}))]
    match name:
        case "fresh":
            return len(found)
        case "project":
            return found.count(values[bound])
        case "findallo":
            return len(found) == fill(result, values)
        case "aggregateo":
            return bool(found or fold not in (min, max)) and fold(found) == fill(result, values)
        case "forallo":
            return set(found) >= set(NUMBERS) - {fill(result, values)}
        case "typeo":
            return isinstance(fill(args[0], values), args[1])
        case "unpaired":
            return fill(args[0], values) not in dict(fill(args[1], values))
        case "lall":
            return reduce(lambda proofs, arg: proofs and proofs * count(arg, values), args, 1)
        case "lany":
            return sum(count(arg, values) for arg in args)
        case "relation" | "closure" | "foreign":
            return count(args[0], values)
        case "noto":
            return not count(args[0], values)
        case "tabled":
            return min(1, count(args[0], values))
        case "compare":
            a, b, c = map(Fraction, fill(tuple(args[2:]), values))
            try:
                return args[0](args[1](a, b), c)
            except ZeroDivisionError:
                return 0
        case "domaino":
            return fill(args[0], values) in args[1]
        case "facts":
            return fill(tuple(args[1:]), values) in args[0]
        case "absento":
            return fill(args[0], values) not in leaves(fill(args[1], values))
    return COUNTS[name.removeprefix("recursive_")](*fill(tuple(args), values))


@relation
def recursive_membero(item, items):
    rest = var()
    return conde(
        [conso(item, var(), items)], [conso(var(), rest, items), recursive_membero(item, rest)]
    )


def build(program, library, variables=VARIABLES):
    name, *args = program

    def within(value):
        return build(args[0], library, {**variables, args[1]: value})

    def among(value):
        goals = [ours.membero(value, tuple(NUMBERS)), within(value)]
        return lall(goals if args[1] == "x" else goals[::-1])

    match name:
        case "fresh":
            return ours.fresh(among)
        case "project":
            return ours.project(within, variables[args[1]])
        case "findallo":
            item, out, length = var(), anonymous(), fill(args[3], variables)
            counted = ours.project(lambda items, n: eq(len(items), n), out, length)
            return lall(counted, ours.findallo(item, among(item), out))
        case "aggregateo":
            return ours.aggregateo(args[2], item := var(), among(item), fill(args[3], variables))
        case "forallo":
            other = ours.neq(item := var(), fill(args[3], variables))
            return ours.forallo(lall(other, ours.domaino(item, NUMBERS)), within(item))
        case "typeo":
            return ours.typeo(fill(args[0], variables), args[1])
        case "unpaired":
            item, items = fill(tuple(args), variables)
            return ours.noto(ours.membero(Couple(first=item), items))
        case "lall" | "lany" | "noto":
            return getattr(library, name)(*(build(arg, library, variables) for arg in args))
        case "foreign":
            return kanren.lall(build(args[0], library, variables), kanren.eq(1, 1))
        case "closure":
            return relation(lambda: build(args[0], library, variables))()
        case "relation" | "tabled":

            def body(*terms):
                return build(args[0], library, dict(zip(variables, terms, strict=True)))

            return relation(tabled=name == "tabled")(body)(*variables.values())
        case "compare":
            a, b, c = fill(tuple(args[2:]), variables)
            return args[0](args[1](num(a), num(b)), c)
        case "domaino" if args[0] != "w":
            return ours.domaino(fill(args[0], variables), args[1])
        case "domaino":
            return ours.all_domaino([fill(args[0], variables)], args[1])
        case "facts":
            facts(rows := Relation(), *args[0])
            return rows(*fill(tuple(args[1:]), variables))
        case "recursive_membero":
            return recursive_membero(*fill(tuple(args), variables))
    return getattr(library, name)(*fill(tuple(args), variables))


def query(seed, names, wrappers, generator="membero"):
    """Some random goals and one for each variable's values, in any order."""
    rng = random.Random(seed)
    goals = [programs(rng, names, wrappers) for _ in range(rng.randint(1, 3))]
    goals += [(rng.choice(["membero", generator]), n, tuple(NUMBERS)) for n in "xyz"]
    goals.append(("membero", "w", VALUES["w"]))
    rng.shuffle(goals)
    return "lall", *goals


def is_generator(goal):
    """True of a goal that gives a variable each of its values."""
    return goal[0] in ("membero", "domaino") and goal[2] == tuple(VALUES.get(goal[1], [None]))


def brute_force(program):
    name, *goals = program
    program = name, *(goal for goal in goals if not is_generator(goal))  # Each row has one proof.
    rows = product(*VALUES.values())
    return +Counter({row: int(count(program, dict(zip(VALUES, row, strict=True)))) for row in rows})


def answers(run, goal, **options):
    return Counter(run(0, tuple(VARIABLES.values()), goal, **options))


def unless_mistyped(run, goal):
    """A goal that runs in the order written may rightly object to a tuple in arithmetic."""
    try:
        return answers(run, goal)
    except NotANumberError:
        reject()


seeds = st.integers(0, 2**32)
EVERYTHING = [*COUNTS, "domaino", "facts", "recursive_membero", "compare", "compare", "neq"]
EVERYTHING += ["typeo", "absento"]


@settings(max_examples=12)
@given(seeds)
def test_kanrens_goals_agree_with_kanren_and_brute_force(seed):
    program = query(seed, ["eq", "eq", "membero"], [])
    expected = brute_force(program)
    assert answers(run, build(program, ours)) == expected
    # Kanren has no occurs check, so it must meet ground terms first.
    name, *goals = program
    program = name, *sorted(goals, key=is_generator, reverse=True)
    assert answers(kanren.run, build(program, kanren)) == expected
    assert answers(run, build(program, kanren)) == expected


@settings(max_examples=400)
@given(seeds)
def test_every_goal_agrees_with_brute_force_in_any_order(seed):
    program = query(seed, EVERYTHING, ["relation", "closure", "noto", "noto", "foreign"], "domaino")
    assert unless_mistyped(run, build(program, ours)) == brute_force(program)


@settings(max_examples=250)
@given(seeds)
def test_goals_with_local_variables_agree_with_brute_force_in_any_order(seed):
    program = query(seed, [*EVERYTHING, "unpaired"], [*BINDERS, "relation", "noto"], "domaino")
    assert unless_mistyped(run, build(program, ours)) == brute_force(program)


@settings(max_examples=100)
@given(seeds)
def test_the_planners_budgets_change_no_answer(small_budgets, seed):
    program = query(seed, EVERYTHING, ["relation", "noto", "fresh"], "domaino")
    assert unless_mistyped(run, build(program, ours)) == brute_force(program)


@settings(max_examples=100)
@given(seeds)
def test_tabled_goals_agree_with_brute_force(seed):
    program = query(seed, EVERYTHING, ["tabled", "tabled", "noto"], "domaino")
    assert unless_mistyped(run, build(program, ours)).keys() == brute_force(program).keys()


@settings(max_examples=40)
@given(seeds)
def test_tracing_changes_no_answer(seed):
    program = query(seed, EVERYTHING, ["relation", "noto"], "domaino")
    assert answers(run, build(program, ours), trace=str) == brute_force(program)


@settings(max_examples=60)
@given(seeds)
def test_our_goals_agree_with_brute_force_under_kanren(seed):
    program = query(seed, EVERYTHING, ["relation", "noto"])
    goal = kanren.lall(*(build(goal, ours) for goal in program[1:]))
    assert unless_mistyped(kanren.run, goal) == brute_force(program)


@settings(max_examples=100)
@given(seeds)
def test_streets_with_aliased_nested_and_late_cells(seed):
    rng = random.Random(seed)
    street = var()
    cells = tuple((rng.choice("xyz0"), rng.choice("xyzw")) for _ in range(4))
    cells = fill(cells, {**{n: n for n in VALUES}, "0": 0})

    def house():
        return rng.choice([0, 1, 2, *"xyz"]), rng.choice([0, 1, *"xyzw"])

    clues = [(rng.choice(["lefto", "nexto", "beforeo"]), house(), house()) for _ in range(2)]
    clues += [("membero", house()) for _ in range(2)]
    domains = [("membero", name, tuple(values)) for name, values in VALUES.items()]
    goals = [getattr(ours, name)(*fill(tuple(args), VARIABLES), street) for name, *args in clues]
    goals += [build(domain, ours) for domain in domains] + [eq(street, fill(cells, VARIABLES))]
    rng.shuffle(goals)
    expected = brute_force(("lall", *((*clue, cells) for clue in clues), *domains))
    assert answers(run, lall(goals)) == expected
