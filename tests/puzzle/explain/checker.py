"""Checks an explanation from the outside. It imports nothing of the package under test."""

from itertools import combinations, product
from random import Random

from pysat.solvers import Minisat22


def check(steps, is_possible, known=()):
    """Assert that each step is sound alone and rests on earlier ones. Return all that is known.

    `is_possible(clues, facts)` says whether some grid meets these clues and facts.
    """
    known = set(known)
    for step in steps:
        assert known.issuperset(step.because), step
        assert known.isdisjoint(step.concludes), step
        assert step.text.endswith(".")
        for *cell, holds in step.concludes:
            assert not is_possible(step.clues, [*step.because, (*cell, not holds)]), step
        if not step.concludes:
            assert step is steps[-1]
            assert not is_possible(step.clues, step.because), step
        if step.supposes:
            assert step.concludes == ((*step.supposes[:3], False),)
            assert not step.steps[-1].concludes
            assert {clue for inner in step.steps for clue in inner.clues} == set(step.clues)
            check(step.steps, is_possible, [*step.because, step.supposes])
            assert not unused(step.steps, [])
        known.update(step.concludes)
    return known


def unused(steps, goals):
    used = {*goals}.union(*(step.because for step in steps))
    return [fact for step in steps for fact in step.concludes if fact not in used]


def brute_force(worlds, tests):
    """`is_possible`, for a list of all grids and a Python test for each clue."""
    meets = [{i for i, world in enumerate(worlds) if test(world)} for test in tests]

    def is_possible(clues, facts):
        left = set(range(len(worlds))).intersection(*(meets[number - 1] for number in clues))
        return any(
            all((worlds[i][category, value] == h) == holds for category, value, h, holds in facts)
            for i in left
        )

    return is_possible


FORMS = {
    "{} = {}": lambda a, b: a == b,
    "{} != {}": lambda a, b: a != b,
    "{} = {} - 1": lambda a, b: a == b - 1,
    "{} < {}": lambda a, b: a < b,
    "|{} - {}| = 1": lambda a, b: abs(a - b) == 1,
    "|{} - {}| = 2": lambda a, b: abs(a - b) == 2,
}


class SatPuzzle:
    """A random puzzle with one solution and no spare clue, too large for brute force."""

    def __init__(self, seed, size, width):
        random, houses = Random(seed), range(1, size + 1)
        self.categories = {c: [f"{c}{i}" for i in houses] for c in "abcdefgh"[:width]}
        self.solution = {
            (category, value): house
            for category, values in self.categories.items()
            for value, house in zip(values, random.sample(houses, size), strict=True)
        }
        self._ids = {cell: i for i, cell in enumerate(product(self.solution, houses), 1)}
        self._solver = Minisat22()
        for category, values in self.categories.items():
            rows = [[self._ids[(category, value), house] for house in houses] for value in values]
            for line in (*rows, *zip(*rows, strict=True)):
                self._solver.append_formula([line, *([-a, -b] for a, b in combinations(line, 2))])
        switches = {}
        while len(switches) < 8 * len(self.solution):
            (a, b), form = random.sample(list(self.solution), 2), random.choice(list(FORMS))
            text = form.format(a[1], b[1])
            if text not in switches and FORMS[form](self.solution[a], self.solution[b]):
                switch = switches[text] = len(self._ids) + len(switches) + 2
                for x, y in product(houses, houses):
                    if not FORMS[form](x, y):
                        self._solver.add_clause([-switch, -self._ids[a, x], -self._ids[b, y]])
        other = len(self._ids) + 1
        self._solver.add_clause([-other, *(-self._ids[cell] for cell in self.solution.items())])
        assert not self._solver.solve([other, *switches.values()])
        for text in list(switches):
            if not self._solver.solve([other, *(s for t, s in switches.items() if t != text)]):
                del switches[text]
        self.clues, self._switches = list(switches), list(switches.values())

    def is_possible(self, clues, facts):
        literals = [self._ids[(c, v), h] * (1 if holds else -1) for c, v, h, holds in facts]
        return self._solver.solve([*literals, *(self._switches[number - 1] for number in clues)])
