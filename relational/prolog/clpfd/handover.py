"""A search as a problem for `finite`, by way of the constraints that goals would have posted.

That takes sums, `all_different` and small operations, all of which it prunes no less than we do.
"""

from typing import Any

from relational.engine.constraints.arithmetic import compare
from relational.engine.constraints.disequality import distinct
from relational.engine.constraints.domains import in_domain, set_of
from relational.engine.constraints.labelling import Model, Objective, bounded
from relational.kernel import (
    Builtin,
    Cell,
    Constraint,
    Instruction,
    Machine,
    Outcome,
    Struct,
    cells,
    make_list,
)
from relational.kernel.store import _Suspended
from relational.prolog.clpfd.combinatorial import all_different
from relational.prolog.clpfd.linear import apart, linear, tied
from relational.prolog.clpfd.nonlinear import operation
from relational.prolog.runtime.residuals import reachable
from relational.prolog.terms import struct

# Those that mean the same in a goal's expression.
_OPERATIONS = ("*", "abs", "min", "max", "div", "mod")


def handover(
    machine: Machine, terms: list[Any], is_rising: bool, cost: object, objective: Objective
) -> Instruction | None:
    """An instruction that labels the terms from the left, or given a `cost`, in any order.

    It does nothing if their domains prove too wide. None if a constraint is of another kind.
    """
    labelled = cells(make_list(terms))
    waiting = reachable(machine, make_list([*labelled, cost or 0]))
    twins = {it: _twin(it) for it in waiting if it.function is not in_domain}
    constraints = [it for it in twins.values() if it]
    if len(constraints) < len(twins):
        return None
    domains = {it: set_of(machine, it) for it in _determined(labelled, list(twins))}
    # Any other variable must be left open, where `finite` would try its values.
    held = cells(make_list([arg for it in waiting for arg in it.args]))
    if not all(it in domains and domains[it].size > 0 for it in held):
        return None
    if cost is not None:
        constraints.append(_stated(bounded, cost, objective))

    def solve(machine: Machine) -> Outcome:
        model = Model(machine, domains, is_rising)
        model.lower(constraints)
        if model.awkward or not all(it in model.axes for it in labelled):
            return True
        exact = set(model.exact)
        for own, twin in twins.items():
            if twin in exact:
                machine.retire(own)
        return model.solutions("leftmost" if cost is None else "hardest")

    return Builtin(solve, [])


def _determined(labelled: list[Cell], constraints: list[Constraint]) -> dict[Cell, None]:
    """These variables, and then those that equations will bind once they have values."""
    known = dict.fromkeys(labelled)
    while True:
        before = len(known)
        for it in (*constraints, *reversed(constraints)):
            if it.function is operation:
                if all(x in known for x in cells(make_list(it.args[:3]))):
                    known |= dict.fromkeys(cells(it.args[3]))
            elif it.function is tied or (it.function is linear and it.args[3] == "=="):
                others = [x for x in cells(make_list(it.args)) if x not in known]
                if len(others) == 1:
                    known[others[0]] = None
        if len(known) == before:
            return known


def _stated(function: Any, *args: object) -> Constraint:
    return _Suspended(function, list(args))


def _twin(own: Constraint) -> Constraint | None:
    if own.function is linear:
        factors, terms, constant, sign = own.args
        products: list[object] = [struct("*", *it) for it in zip(factors, terms.args, strict=True)]
        return _stated(compare, Struct("+", products), -constant, sign)
    if own.function is apart or own.function is tied:
        x, slope, y, offset = own.args[:4]
        sign = "!=" if own.function is apart else "=="
        return _stated(compare, struct("-", x, struct("*", slope, y)), offset, sign)
    if own.function is operation and own.args[0] in _OPERATIONS:
        name, x, y, z = own.args
        return _stated(compare, Struct(name, [x] if name == "abs" else [x, y]), z, "==")
    if own.function is all_different:
        return _stated(distinct, make_list(own.args[1].args))
    return None
