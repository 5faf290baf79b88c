"""The constraints that wait on a term's variables, as goals."""

from relational.kernel import Constraint, Machine, Struct, cells, make_list
from relational.prolog.database import Database
from relational.prolog.terms import struct


def residual_goals(database: Database, machine: Machine, term: object) -> list[object]:
    """The goals of the constraints that can be reached from a term, oldest first."""
    if not machine.has_constraints():
        return []
    goals: dict[Constraint, object] = {}
    unseen = cells(term)
    seen = set(unseen)
    while unseen:
        cell = unseen.pop()
        for constraint in filter(None, [machine.restriction(cell), *machine.watchers(cell)]):
            if constraint not in goals:
                goals[constraint] = goal = _goal(database, machine, constraint)
                unseen += (new := [it for it in cells(goal) if it not in seen])
                seen.update(new)
    return [goals[it] for it in sorted(goals, key=lambda it: it.stamp) if goals[it] != "true"]


def _goal(database: Database, machine: Machine, constraint: Constraint) -> object:
    for library in database.libraries.used:
        if constraint.function in library.residuals:
            return library.residuals[constraint.function](machine, *constraint.args)
    return struct("constraint", constraint.function.__name__)


def copy_with_goals(database: Database, machine: Machine, term: object) -> list[object]:
    """A copy of a term, and the list of goals that would put its constraints on the copy."""
    goals = make_list(residual_goals(database, machine, term))
    copy = machine.copy(Struct("-", [term, goals]))
    assert isinstance(copy, Struct)
    return copy.args
