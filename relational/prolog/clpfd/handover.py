"""A search of `labeling/2` as a problem for the finite solver."""

from typing import Any

from relational import finite
from relational.engine.constraints.base import Constraint
from relational.engine.constraints.domains import InSet, set_of
from relational.engine.constraints.linear import LinearForm
from relational.engine.labelling.label import Labelling, bind, statement_of
from relational.engine.labelling.wishes import Bounded, Objective
from relational.finite import formulas
from relational.finite.encoding import Encoding, TooWideError
from relational.kernel import Builtin, Cell, Instruction, Machine, Outcome, cells, make_list
from relational.prolog.runtime.residuals import reachable


def handover(
    machine: Machine, terms: list[Any], is_rising: bool, cost: object, objective: Objective
) -> Instruction | None:
    """An instruction that labels the terms from the left, or given a `cost`, in any order.

    It does nothing if their domains prove too wide. None if the solver would not do as we do: if a
    constraint has no formula, or a costly way of pruning that the solver lacks.
    """
    labelled = cells(make_list(terms))
    waiting = reachable(machine, make_list([*labelled, cost or 0]))
    constraints: list[Constraint] = [each for each in waiting if not isinstance(each, InSet)]
    lowered = [None if each.is_costly else each.lower(machine) for each in constraints]
    if None in lowered:
        return None
    domains = {x: set_of(machine, x) for x in _determined(labelled, lowered)}
    # Any other variable must be left open, where the solver would try its values.
    held = [each.args[0] for each in waiting if isinstance(each, InSet)]
    if not all(x in domains and domains[x].size > 0 for x in held):
        return None

    def solve(machine: Machine) -> Outcome:
        statement, stated, blocked = statement_of(machine, domains, constraints)
        if blocked:
            return True
        if cost is not None:
            return Labelling(machine, statement, stated, Bounded([objective, cost])).start()
        falling = () if is_rising else domains
        try:
            encoding = Encoding(statement.intervals(), statement.formulas, {}, (), falling)
        except TooWideError:
            return True
        if not all(x in encoding.numbers for x in labelled):
            return True
        for constraint in stated:
            machine.retire(constraint)
        solutions = finite.slices(encoding.problem, machine.poll, order="leftmost")
        return (bind(machine, domains, row and encoding.row(row)) for row in solutions)

    return Builtin(solve, [])


def _determined(labelled: list[Cell], lowered: list[Any]) -> dict[Cell, None]:
    """These variables, and then those that equations will bind once they have values."""
    known = dict.fromkeys(labelled)
    equations = []
    for formula in lowered:
        if isinstance(formula, formulas.Comparison) and formula.sign == "==":
            addends = [*LinearForm.of(formula.left).factors, formula.right]
            leaves = [part for part in formulas.walk(formula) if isinstance(part, Cell)]
            equations.append((addends, leaves))
    while True:
        before = len(known)
        for addends, leaves in (*equations, *reversed(equations)):
            others = [x for x in leaves if x not in known]
            if len(others) == 1 and others[0] in addends:
                known[others[0]] = None
        if len(known) == before:
            return known
