"""Each constraint, from each language and by each way of solving it, against brute force."""

import os
import random
from collections import Counter
from functools import partial
from itertools import product

import pytest

from relational import consult, domaino, eq, lall, membero, num, relation, run, vars
from relational.engine.constraints.base import constraints_of
from relational.engine.constraints.domains import InSet
from relational.engine.goal import Kind, Operation, Primitive
from relational.finite import formulas
from relational.kernel import Cell, deref
from tests.constraints.catalogue import CATALOGUE

SEEDS = range(int(os.environ.get("SEEDS", 4)))
GOALS = [name for name, row in CATALOGUE.items() if row[1]]
PREDICATES = [name for name, row in CATALOGUE.items() if row[2]]
CASES = [("goals", name) for name in GOALS] + [("prolog", name) for name in PREDICATES]
VARIABLES = tuple(vars(4))


@pytest.fixture(scope="module")
def program():
    clauses = [f"c({PREDICATES.index(n)}, A, B, C, D) :- {CATALOGUE[n][2]}." for n in PREDICATES]
    head = ":- use_module(library(clpfd)).\n:- style_check(-singleton).\n"
    return consult(text=head + "\n".join(clauses))


class Problem(random.Random):
    """Four domains with holes, perhaps with two variables the same, and the answers."""

    def __init__(self, name, seed):
        super().__init__(f"{name} {seed}")
        self.name = name
        sizes = [self.choice([1, 2, 3, 4, 4]) if seed else 4 for _ in range(4)]
        pool = self.choice([range(4), range(-1, 4), range(-3, 5)]) if seed else range(4)
        self.domains = [sorted(self.sample(pool, size)) for size in sizes]
        self.same = self.sample(range(4), 2) if seed % 3 == 2 else [0, 0]
        self.answers = +Counter({row: self._count(row) for row in product(*self.domains)})

    def _count(self, row):
        try:
            return int(CATALOGUE[self.name][0](*row)) * (row[self.same[0]] == row[self.same[1]])
        except ZeroDivisionError:
            return 0

    def goals(self, language, program, restrict=domaino):
        """In any order, but each in a place that the compiler cannot change."""
        if language == "goals":
            constraint = CATALOGUE[self.name][1](*VARIABLES)
        else:
            constraint = program.relation("c", 5)(PREDICATES.index(self.name), *VARIABLES)
        goals = [constraint, eq(*[VARIABLES[at] for at in self.same])]
        goals += map(restrict, VARIABLES, self.domains)
        self.shuffle(goals)
        return [step for goal in goals for step in (goal, probe(lambda machine: True))]

    def text(self):
        goals = [f"c({PREDICATES.index(self.name)}, A, B, C, D)"]
        goals.append(" = ".join("ABCD"[at] for at in self.same))
        for name, values in zip("ABCD", self.domains, strict=True):
            goals.append(f"{name} in " + " \\/ ".join(f"({value})" for value in values))
        self.shuffle(goals)
        return ", ".join(goals)


def probe(function, *terms):
    return Primitive(Operation("probe", function, Kind.OPAQUE), *terms)


def from_wide(x, values):
    """The same domain, reached by narrowing one that is too wide for the finite solver."""
    holes = [num(x) != n for n in range(values[0], values[-1]) if n not in values]
    wide = domaino(x, range(-5000, 5000))
    return lall(wide, num(x) >= values[0], *holes, num(x) <= values[-1])


@pytest.mark.parametrize("restrict", [domaino, membero, from_wide])
@pytest.mark.parametrize(("language", "name"), CASES)
def test_a_query_gives_just_the_answers(program, language, name, restrict):
    for seed in SEEDS:
        problem = Problem(name, seed)
        goals = problem.goals(language, program, restrict)
        assert Counter(run(0, VARIABLES, *goals)) == problem.answers, seed


@pytest.mark.parametrize(("language", "name"), CASES)
def test_a_table_keeps_what_still_waits(program, language, name):
    """The table's answer is a copy of the constraints, which the caller's domains then meet."""
    problem = Problem(name, 0)
    if language == "prolog":
        say = partial(program.relation("c", 5), PREDICATES.index(name))
    else:
        say = CATALOGUE[name][1]
    tabled = relation(lambda a, b, c, d: say(a, b, c, d), tabled=True)
    choices = map(membero, VARIABLES, problem.domains)
    assert set(run(0, VARIABLES, tabled(*VARIABLES), *choices)) == set(problem.answers)


@pytest.mark.parametrize("name", PREDICATES)
def test_labeling_gives_them_in_order_and_so_does_a_copy(program, name):
    """A copy has only what the constraints show of themselves."""
    for seed in SEEDS:
        problem = Problem(name, seed)
        for copy in ("Xs = [A, B, C, D]", "copy_term([A, B, C, D], Xs, Gs), maplist(call, Gs)"):
            (answer,) = program.query(f"findall(Xs, ({problem.text()}, {copy}, label(Xs)), All)")
            assert [*map(tuple, answer["All"])] == sorted(problem.answers), seed


@pytest.mark.parametrize(("language", "name"), CASES)
def test_the_formulas_that_it_lowers_to_have_the_same_answers(program, language, name):
    for seed in SEEDS:
        problem, found = Problem(name, seed), set()

        def solve(machine, *terms, found=found):
            waiting = constraints_of(machine)
            domains = {each.args[0]: each.values for each in waiting if isinstance(each, InSet)}
            lowered = [each.lower(machine) for each in waiting if not isinstance(each, InSet)]
            if None in lowered or any(values.size < 0 for values in domains.values()):
                return True
            for values in assignments(domains, lowered):
                found.add(tuple(values[x] if isinstance(x, Cell) else x for x in map(deref, terms)))
            return False

        rest = run(0, VARIABLES, *problem.goals(language, program), probe(solve, *VARIABLES))
        assert found | set(rest) == set(problem.answers), seed


def assignments(domains, lowered):
    """Each formula is tried as soon as its variables have values."""
    partial, left = [{}], {formula: set(formulas.variables(formula)) for formula in lowered}
    known = set()
    while len(known) < len(domains):
        x = min(
            (x for x in domains if x not in known),
            key=lambda x: min([len(xs - known) for xs in left.values() if x in xs], default=99),
        )
        known.add(x)
        due = [formula for formula, xs in left.items() if x in xs and xs <= known]
        partial = [values | {x: n} for values in partial for n in domains[x].members()]
        partial = [values for values in partial if all(formulas.holds(f, values) for f in due)]
    return [values for values in partial if all(formulas.holds(f, values) for f in lowered)]
