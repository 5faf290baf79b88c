"""The grid puzzles as a practised user of each other solver would model them.

Each model takes lists of value names and clues that are already parsed, and returns up to two
solutions, as {value: house}. A clue is (kind, a, b, k), and says of the houses a and b:

    "at": a = k    "offset": a = b - k    "apart": |a - b| = k    "<": a < b    "!=": a != b
"""

import json
import re
import subprocess
from itertools import combinations, islice

FORMS = {
    "at": r"(?P<a>\w+) = (?P<k>\d+)",
    "offset": r"(?P<a>\w+) = (?P<b>\w+)(?: - (?P<k>\d+))?",
    "apart": r"\|(?P<a>\w+) - (?P<b>\w+)\| = (?P<k>\d+)",
    "<": r"(?P<a>\w+) < (?P<b>\w+)",
    "!=": r"(?P<a>\w+) != (?P<b>\w+)",
}
HOLDS = {
    "offset": lambda k: lambda a, b: a == b - k,
    "apart": lambda k: lambda a, b: abs(a - b) == k,
    "<": lambda k: lambda a, b: a < b,
    "!=": lambda k: lambda a, b: a != b,
}


def parse(clue):
    for kind, form in FORMS.items():
        if match := re.fullmatch(form, clue):
            parts = match.groupdict()
            return kind, parts["a"], parts.get("b"), int(parts.get("k") or 0)
    raise ValueError(f"the peers' models have no form for {clue!r}")


def cp_sat(groups, clues):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    house = {v: model.new_int_var(1, len(group), v) for group in groups for v in group}
    for group in groups:
        model.add_all_different(house[v] for v in group)
    for kind, a, b, k in clues:
        if kind == "at":
            model.add(house[a] == k)
        elif kind == "apart":
            gaps = cp_model.Domain.from_values([-k, k])
            model.add_linear_expression_in_domain(house[a] - house[b], gaps)
        else:
            model.add(HOLDS[kind](k)(house[a], house[b]))
    found = []

    class Collect(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.append({v: self.value(x) for v, x in house.items()})
            if len(found) == 2:
                self.stop_search()

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.linearization_level = 0
    solver.solve(model, Collect())
    return found


ASP = """
1 { at(V, H) : house(H) } 1 :- value(_, V).
1 { at(V, H) : value(C, V) } 1 :- value(C, _), house(H).
:- clue("at", A, _, K), not at(A, K).
:- clue("offset", A, B, K), at(A, H), not at(B, H + K).
:- clue("offset", A, B, K), at(B, H), not at(A, H - K).
:- clue("apart", A, B, K), at(A, H), not at(B, H + K), not at(B, H - K).
:- clue("apart", A, B, K), at(B, H), not at(A, H + K), not at(A, H - K).
:- clue("<", A, B, _), at(A, H), not at(B, G) : house(G), G > H.
:- clue("<", A, B, _), at(B, H), not at(A, G) : house(G), G < H.
:- clue("!=", A, B, _), at(A, H), at(B, H).
#show at/2.
"""


def clingo(groups, clues):
    from clingo import Control

    facts = [f"house(1..{len(groups[0])})."]
    facts += [f'value({c}, "{v}").' for c, group in enumerate(groups) for v in group]
    facts += [f'clue("{kind}", "{a}", "{b}", {k}).' for kind, a, b, k in clues]
    control = Control(["2"])
    control.add("base", [], ASP + "\n".join(facts))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        atoms = [[atom.arguments for atom in model.symbols(shown=True)] for model in models]
    return [{value.string: house.number for value, house in model} for model in atoms]


def python_constraint(groups, clues):
    from constraint import AllDifferentConstraint, InSetConstraint, Problem

    problem = Problem()
    for group in groups:
        problem.addVariables(group, range(1, len(group) + 1))
        problem.addConstraint(AllDifferentConstraint(), group)
    for kind, a, b, k in clues:
        if kind == "at":
            problem.addConstraint(InSetConstraint([k]), [a])
        else:
            problem.addConstraint(HOLDS[kind](k), [a, b])
    return list(islice(problem.getSolutionIter(), 2))


def cadical(groups, clues):
    from pysat.solvers import Cadical195

    n = len(groups[0])
    houses = range(1, n + 1)
    values = [v for group in groups for v in group]
    base = {v: i * n for i, v in enumerate(values)}
    with Cadical195() as solver:
        lines = [[base[v] + h for h in houses] for v in values]
        lines += [[base[v] + h for v in group] for group in groups for h in houses]
        for line in lines:
            solver.add_clause(line)
            for one, other in combinations(line, 2):
                solver.add_clause([-one, -other])
        for kind, a, b, k in clues:
            if kind == "at":
                solver.add_clause([base[a] + k])
                continue
            holds = HOLDS[kind](k)
            for h in houses:
                solver.add_clause([-base[a] - h, *(base[b] + g for g in houses if holds(h, g))])
                solver.add_clause([-base[b] - h, *(base[a] + g for g in houses if holds(g, h))])
        found = []
        while len(found) < 2 and solver.solve():
            true = [literal for literal in solver.get_model() if literal > 0]
            found.append({values[(literal - 1) // n]: (literal - 1) % n + 1 for literal in true})
            solver.add_clause([-literal for literal in true])
    return found


CLPFD = """
:- use_module(library(clpfd)).
solution(Vs) :- Vs = [{variables}], Vs ins 1..{n}, {constraints}, labeling([ff], Vs).
main :-
    Goal = findall(Vs, limit(2, solution(Vs)), All),
    catch(call_with_time_limit({limit}, \\+ \\+ Goal), time_limit_exceeded, halt),
    get_time(Start), Goal,
    get_time(End), Seconds is End - Start, format("[~6f, ~w]~n", [Seconds, All]).
"""
CLPFD_FORMS = {
    "at": "V{a} #= {k}",
    "same": "V{a} = V{b}",
    "offset": "V{a} #= V{b} - {k}",
    "apart": "abs(V{a} - V{b}) #= {k}",
    "<": "V{a} #< V{b}",
    "!=": "V{a} #\\= V{b}",
}


def clpfd(groups, clues, limit):
    """The solutions, and the seconds that they took inside swipl, on a second, warm run."""
    values = [v for group in groups for v in group]
    constraints = [
        CLPFD_FORMS["same" if (kind, k) == ("offset", 0) else kind].format(a=a, b=b, k=k)
        for kind, a, b, k in clues
    ]
    constraints += [f"all_different([{', '.join(f'V{v}' for v in group)}])" for group in groups]
    program = CLPFD.format(
        variables=", ".join(f"V{v}" for v in values),
        n=len(groups[0]),
        constraints=", ".join(constraints),
        limit=limit,
    )
    command = [
        "swipl",
        "-q",
        "-O",
        "-g",
        "load_files(grid, [stream(user_input)]), main",
        "-t",
        "halt",
    ]
    output = subprocess.run(
        command, input=program, text=True, capture_output=True, check=True
    ).stdout
    if not output:
        raise TimeoutError
    seconds, found = json.loads(output)
    return [dict(zip(values, houses, strict=True)) for houses in found], seconds
