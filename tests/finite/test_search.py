"""Random problems of every constraint, against a direct reading of what each one means."""

from itertools import combinations, islice, product
from math import inf
from operator import mul
from random import Random

import pytest

from relational.finite import (
    AllDifferent,
    AllOf,
    AnyOf,
    Checked,
    InTable,
    Linear,
    Network,
    Problem,
    Table,
    analysis,
    in_table,
    sat,
    slices,
    solutions,
)
from relational.finite.branching import SearchTree

VARIABLES, SIZE = 5, 4


KINDS = ["table", "table", "link", "link", "different", "predicate", "sum", "all", "any"]


def random_sum(random):
    """A scope, its terms, and the total of a whole assignment."""
    scope = random.choices(range(VARIABLES), k=random.randint(0, 4))
    scale = random.choice([1, 1, 10**20])
    terms = [
        sorted((scale * random.randint(-5, 5) for _ in range(SIZE)), reverse=random.random() < 0.5)
        for _ in scope
    ]
    if random.random() < 0.5:
        steps = [scale * random.choice([-3, -2, -1, 1, 2, 3]) for _ in scope]
        terms = [range(7, 7 + SIZE * step, step) for step in steps]
    return scope, terms, lambda row: sum(t[row[x]] for x, t in zip(scope, terms, strict=True))


def random_constraint(random, depth=2):
    """A constraint, and a test of a whole assignment."""
    kind = random.choice(KINDS)
    if kind == "sum":
        scope, terms, total = random_sum(random)
        low, high = sorted(total(random.choices(range(SIZE), k=VARIABLES)) for _ in range(2))
        low, high = random.choice([(low, high), (low, low), (-inf, high), (low, inf), (high, low)])
        limits = [None if abs(limit) == inf else limit for limit in (low, high)]
        return Linear(scope, terms, *limits), lambda row: low <= total(row) <= high
    if kind in ("all", "any") and depth:
        pairs = [random_constraint(random, depth - 1) for _ in range(random.randint(0, 3))]
        compound, join = (AllOf, all) if kind == "all" else (AnyOf, any)
        return compound(c for c, _ in pairs), lambda row: join(test(row) for _, test in pairs)
    scope = tuple(random.sample(range(VARIABLES), random.randint(1, 4)))
    if kind == "different":
        return AllDifferent(scope), lambda row: len({row[x] for x in scope}) == len(scope)
    if kind == "predicate":
        return Checked(scope, lambda r: sum(r) % 3 > 0), lambda r: sum(r[x] for x in scope) % 3
    scope = random.choices(range(VARIABLES), k=2 if kind == "link" else random.randint(0, 3))
    rows = {row for row in product(range(SIZE), repeat=len(scope)) if random.random() < 0.7}
    if kind == "link":
        rows = set(list(enumerate(random.sample(range(SIZE), SIZE)))[random.randint(0, 1) :])
        rows = rows if random.random() < 0.6 else {(value, value) for value in range(SIZE)}
    table = Table([SIZE] * len(scope), rows)
    return in_table(scope, table), lambda row: tuple(row[x] for x in scope) in rows


def random_problem(random):
    """A problem, and its solutions in lexicographic order."""
    domains = [random.choice([15, 15, 15, random.randint(1, 15)]) for _ in range(VARIABLES)]
    pairs = [random_constraint(random) for _ in range(random.randint(1, 5))]
    problem = Problem(domains, [constraint for constraint, _ in pairs])
    rows = product(*([v for v in range(SIZE) if domain >> v & 1] for domain in domains))
    return problem, [row for row in rows if all(test(row) for _, test in pairs)]


@pytest.mark.parametrize("seed", range(300))
def test_every_search_and_analysis_agrees_with_brute_force(seed):
    problem, expected = random_problem(Random(seed))
    assert list(solutions(problem, order="leftmost", budget=0)) == expected
    assert sorted(solutions(problem, order="smallest")) == expected
    for budget in (inf, 0, 1):
        assert sorted(solutions(problem, budget=budget)) == expected
    assert analysis.count(problem) == len(expected)
    assert analysis.possible_values(problem, range(VARIABLES)) == [
        sum({1 << row[x] for row in expected}) for x in range(VARIABLES)
    ]


@pytest.mark.parametrize("seed", range(150))
def test_a_bound_leaves_just_the_solutions_that_meet_it(seed):
    random = Random(seed)
    problem, rows = random_problem(random)
    scope, terms, cost = random_sum(random)

    def optimised(order):
        found = []

        def bound():
            return Linear(scope, terms, None, cost(found[-1]) - 1) if found else None

        for row in solutions(problem, order=order, bound=bound, budget=0):
            found.append(row)
        return found

    records = []
    for row in rows:
        if not records or cost(row) < cost(records[-1]):
            records.append(row)
    assert optimised("leftmost") == records
    for order in ("hardest", "smallest"):
        assert [*map(cost, optimised(order)[-1:])] == [*map(cost, records[-1:])]


def knapsack(weights, worths, most, is_named):
    """The best packings of up to `most` of each item, and the nodes that it took to find them."""
    items, capacity = range(len(weights)), most * sum(weights) // 2
    terms = [[worth * n for n in range(most + 1)] for worth in worths]
    loads = [[weight * n for n in range(most + 1)] for weight in weights]
    domains, constraints = [(2 << most) - 1 for _ in items], [Linear(items, loads, None, capacity)]
    objective, totals = (items, terms), range(most * sum(worths) + 1)
    if is_named:
        domains.append((1 << len(totals)) - 1)
        constraints.append(Linear([*items, len(items)], [*terms, [-n for n in totals]], 0, 0))
        objective = [len(items)], [totals]
    problem, found, nodes, bound = Problem(domains, constraints), {}, [], [None]
    for row in solutions(problem, order="leftmost", bound=lambda: bound[0], visited=nodes.append):
        worth = sum(map(mul, worths, row))
        found.setdefault(worth, []).append(row[: len(items)])
        bound[0] = Linear(*objective, worth, None)
    return found[max(found)], sum(nodes)


@pytest.mark.parametrize("seed", range(60))
def test_small_knapsacks_agree_with_brute_force(seed):
    random, most = Random(seed), seed % 3 + 1
    weights, worths = (random.choices(range(12), k=5) for _ in range(2))
    rows = product(range(most + 1), repeat=5)
    fit = [row for row in rows if sum(map(mul, weights, row)) <= most * sum(weights) // 2]
    best = max(sum(map(mul, worths, row)) for row in fit)
    expected = [row for row in fit if sum(map(mul, worths, row)) == best]
    assert knapsack(weights, worths, most, is_named=seed % 2)[0] == expected


@pytest.mark.parametrize("is_named", [False, True])
def test_a_knapsack_whose_worths_follow_its_weights_takes_few_nodes(is_named):
    random = Random(0)
    weights = random.choices(range(10, 100), k=22)
    worths = [weight + random.randint(-9, 9) for weight in weights]
    best = [0] * (sum(weights) // 2 + 1)
    for weight, worth in zip(weights, worths, strict=True):
        best[weight:] = map(max, best[weight:], [before + worth for before in best])
    packings, nodes = knapsack(weights, worths, 1, is_named)
    assert {sum(map(mul, worths, row)) for row in packings} == {best[-1]}
    assert nodes < 5000


def test_a_deep_search_of_many_variables_keeps_only_changes():
    size = 1600
    free = Problem([0b11] * size, [InTable((0, 1), Table([2, 2], [(0, 1), (1, 0)]))])
    network = Network(free, lambda: None)
    tree = SearchTree(network, network.root(), "leftmost", None, shown=[0, 1, 2])
    found = []
    while row := tree.advance(10**9, 10**9):
        found.append(row[:4])
        assert sum(len(domains) for domains, _, _ in tree.stack) < size * size / 2
        tree.skip_hidden()
    assert found == [(0, 1, 0, 0), (0, 1, 1, 0), (1, 0, 0, 0), (1, 0, 1, 0)]


def test_a_sum_narrows_wide_domains_without_branching():
    size = 100_000
    terms = [range(0, 3 * size, 3), range(0, -size, -1)]
    problem = Problem([(1 << size) - 1] * 2, [Linear((0, 1), terms, 3 * size - 5, None)])
    nodes = []
    found = list(solutions(problem, order="leftmost", visited=nodes.append))
    assert found == [(size - 1, 0), (size - 1, 1), (size - 1, 2)]
    assert sum(nodes) == 5


def test_first_fail_starts_with_the_leftmost_of_the_smallest_domains():
    found = solutions(Problem([0b111, 0b11, 0b11], []), order="smallest")
    assert list(found) == [(x, y, z) for y in range(2) for z in range(2) for x in range(3)]


def test_an_unknown_order_is_named():
    with pytest.raises(ValueError, match=r"no order 'first'.*leftmost"):
        next(solutions(Problem([1], []), order="first"))


def queens(n):
    def apart(gap):
        return Table([n, n], (r for r in product(range(n), repeat=2) if abs(r[0] - r[1]) != gap))

    diagonals = [InTable((a, b), apart(b - a)) for a, b in combinations(range(n), 2)]
    return Problem([(1 << n) - 1] * n, [AllDifferent(tuple(range(n))), *diagonals])


def pigeons(holes):
    differ = Table([holes] * 2, ((i, i) for i in range(holes))).complement
    pairs = combinations(range(holes + 1), 2)
    return Problem([(1 << holes) - 1] * (holes + 1), [InTable(pair, differ) for pair in pairs])


@pytest.mark.parametrize("budget", range(0, 16, 2))
def test_a_hand_over_in_mid_search_loses_and_repeats_nothing(budget):
    found = list(solutions(queens(8), budget=budget))
    assert len(found) == len(set(found)) == 92


def test_a_problem_too_large_for_sat_stays_with_propagation(monkeypatch):
    monkeypatch.setattr(sat, "_MAX_LITERALS", 0)
    monkeypatch.delattr(sat, "Gluecard4")
    assert len(list(solutions(queens(6), budget=0))) == 4


@pytest.mark.parametrize("budget", [inf, 0])
def test_a_tick_can_stop_a_hopeless_search(budget, monkeypatch):
    monkeypatch.setattr(sat, "_SLICE", 100)
    ticks = iter(range(260))

    def tick():
        if next(ticks, None) is None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(solutions(pigeons(20), tick, budget=budget))


@pytest.mark.parametrize("budget", [inf, 0])
def test_a_hopeless_search_pauses(budget, monkeypatch):
    monkeypatch.setattr(sat, "_SLICE", 100)
    assert list(islice(slices(pigeons(20), budget=budget), 5)) == [None] * 5


def test_searches_can_be_interleaved():
    one, other = zip(*zip(slices(queens(9)), slices(queens(9)), strict=True), strict=True)
    assert one == other
    assert len(set(one) - {None}) == 352
