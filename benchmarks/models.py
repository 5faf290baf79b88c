"""Time rotas and a package resolver as goals, beside the same models written for CP-SAT.

    python benchmarks/models.py [NAME...]

Each side builds its model and proves the optimum. CP-SAT is imported before the clock starts. The
direct model has eight workers, which is its best setting here.
"""

import random
import sys
from itertools import product
from statistics import median
from time import perf_counter, process_time

from ortools.sat.python import cp_model

import relational.finite.cpsat  # noqa: F401
from relational import all_domaino, domaino, implieso, lall, num, run, var

EARLY, LATE, SHIFTS, VERSIONS = 0, 2, range(3), 10


def rota_rules(works, least, people, days, needed):
    """The comparisons of a rota, which read the same for either side."""
    for person, day in product(people, days):
        yield sum(works[person, day, shift] for shift in SHIFTS) <= 1
        if day:
            yield works[person, day - 1, LATE] + works[person, day, EARLY] <= 1
    for day, shift in product(days, SHIFTS):
        yield sum(works[person, day, shift] for person in people) == needed
    for person in people:
        total = sum(works[person, day, shift] for day in days for shift in SHIFTS)
        yield from (total >= least, total <= least + 1)


def rota(people, days, needed, seed):
    people, days, rng = range(people), range(days), random.Random(seed)
    prices = {slot: rng.randrange(10) for slot in product(people, days, SHIFTS)}

    def ours():
        cells, least = {slot: var() for slot in prices}, var()
        works = {slot: num(cell) for slot, cell in cells.items()}
        [answer] = run(
            1,
            list(cells.values()),
            all_domaino(list(cells.values()), (0, 1)),
            domaino(least, range(len(days) + 1)),
            *rota_rules(works, num(least), people, days, needed),
            minimize=sum(price * works[slot] for slot, price in prices.items()),
        )
        return sum(price * value for price, value in zip(prices.values(), answer, strict=True))

    def direct():
        model = cp_model.CpModel()
        works = {slot: model.new_bool_var("") for slot in prices}
        least = model.new_int_var(0, len(days), "")
        for rule in rota_rules(works, least, people, days, needed):
            model.add(rule)
        model.minimize(sum(price * works[slot] for slot, price in prices.items()))
        return solved(model)

    return ours, direct


def resolver(packages, seed):
    """Each version but the oldest needs a range of versions of up to two earlier packages."""
    rng, needs = random.Random(seed), {}
    for package in range(1, packages):
        others = rng.sample(range(package), min(package, 2))
        for version in range(1, VERSIONS):
            lows = [rng.randint(0, version) for _ in others]
            needs[package, version] = [
                (other, low, low + rng.randint(3, 9))
                for other, low in zip(others, lows, strict=True)
            ]

    def ours():
        cells = [var() for _ in range(packages)]
        chosen = list(map(num, cells))
        rules = [
            implieso(
                chosen[package] == version,
                lall(lall(chosen[x] >= low, chosen[x] <= high) for x, low, high in ranges),
            )
            for (package, version), ranges in needs.items()
        ]
        [answer] = run(1, cells, all_domaino(cells, range(VERSIONS)), *rules, maximize=sum(chosen))
        return sum(answer)

    def direct():
        model = cp_model.CpModel()
        chosen = [model.new_int_var(0, VERSIONS - 1, "") for _ in range(packages)]
        for (package, version), ranges in needs.items():
            is_chosen = model.new_bool_var("")
            model.add(chosen[package] == version).only_enforce_if(is_chosen)
            model.add(chosen[package] != version).only_enforce_if(~is_chosen)
            for x, low, high in ranges:
                model.add_linear_constraint(chosen[x], low, high).only_enforce_if(is_chosen)
        model.maximize(sum(chosen))
        return solved(model)

    return ours, direct


def solved(model):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 8
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("CP-SAT found no optimum")
    return round(solver.objective_value)


MODELS = {
    "rota-10x14": lambda seed: rota(10, 14, 2, seed),
    "rota-20x21": lambda seed: rota(20, 21, 4, seed),
    "rota-30x28": lambda seed: rota(30, 28, 6, seed),
    "resolver-10": lambda seed: resolver(10, seed),
    "resolver-100": lambda seed: resolver(100, seed),
}


def timed(solve):
    start, cpu = perf_counter(), process_time()
    return solve(), perf_counter() - start, process_time() - cpu


def main(names, seeds=3):
    print("| median of 3 | ours, s | CP-SAT, s | ratio | ratio of CPU time |")
    print("|---|--:|--:|--:|--:|")
    for name in names or MODELS:
        rows = []
        for seed in range(seeds):
            (best, wall, cpu), (expected, peer, peer_cpu) = map(timed, MODELS[name](seed))
            if best != expected:
                sys.exit(f"{name}: our optimum is {best}, and CP-SAT's is {expected}")
            rows.append((wall, peer, wall / peer, cpu / peer_cpu))
        wall, peer, ratio, cpu_ratio = map(median, zip(*rows, strict=True))
        print(f"| {name} | {wall:.2f} | {peer:.2f} | {ratio:.1f}x | {cpu_ratio:.1f}x |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
