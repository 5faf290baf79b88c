"""The constraints that wait on a term's variables, as goals, and copies that keep them."""

from typing import TYPE_CHECKING

from relational.kernel import Machine, cells, make_list
from relational.prolog.runtime import arguments
from relational.prolog.terms import joined, operands, struct

if TYPE_CHECKING:
    from relational.engine.constraints.base import Constraint


def reachable(machine: Machine, term: object) -> list["Constraint"]:
    """The constraints that can be reached from a term: variable by variable, its domain first."""
    if not machine.has_constraints():
        return []
    from relational.engine.constraints.base import constraints_on  # It is slow to import.

    found: dict[Constraint, None] = {}
    unseen = cells(term)
    seen = set(unseen)
    for cell in unseen:
        for constraint in constraints_on(machine, cell):
            if constraint not in found:
                found[constraint] = None
                new = [other for other in constraint.cells() if other not in seen]
                unseen += new
                seen.update(new)
    return list(found)


def waiting_goals(machine: Machine, term: object) -> list[object]:
    """The goals that would post those constraints. One may name its library."""
    whole = (each.as_prolog(machine) for each in reachable(machine, term) if not each.is_silent)
    return [goal for each in whole for goal in operands(each, ",") if goal != "true"]


def copy_with_goals(machine: Machine, term: object) -> tuple[object, list[object]]:
    """A copy of a term, and the goals that constrain it as the term is constrained."""
    if not machine.has_constraints():
        return machine.copy(term), []
    copy, *goals = arguments.items(machine.copy(make_list([term, *waiting_goals(machine, term)])))
    return copy, goals


def restoring(goals: list[object], copy: object, out: object) -> object:
    """The goal that makes a copy whole, and unifies it with `out`."""
    return joined(",", [*goals, struct("=", out, copy)])
