"""The constraints that wait on a term's variables, as goals."""

from relational.kernel import Constraint, Machine, Struct, cells, make_list
from relational.prolog.arguments import unqualified
from relational.prolog.database import Database
from relational.prolog.terms import struct


def residual_goals(database: Database, machine: Machine, term: object) -> list[object]:
    """The goals of the constraints that can be reached from a term, as a top level shows them."""
    return [unqualified(it) for it in _reachable(database, machine, term)]


def _reachable(database: Database, machine: Machine, term: object) -> list[object]:
    """Variable by variable, each with its domain first. A goal may name its library."""
    if not machine.has_constraints():
        return []
    goals: dict[Constraint, object] = {}
    unseen = cells(term)
    seen = set(unseen)
    for cell in unseen:
        for constraint in filter(None, [machine.restriction(cell), *machine.watchers(cell)]):
            if constraint not in goals:
                goals[constraint] = goal = _goal(database, machine, constraint)
                unseen += (new := [it for it in cells(goal) if it not in seen])
                seen.update(new)
    return [goal for goal in goals.values() if goal != "true"]


def _goal(database: Database, machine: Machine, constraint: Constraint) -> object:
    for library in database.libraries.used:
        if constraint.function in library.residuals:
            return library.residuals[constraint.function](machine, *constraint.args)
    return struct("constraint", constraint.function.__name__)


def copy_with_goals(database: Database, machine: Machine, term: object) -> list[object]:
    """A copy of a term, and the list of goals that would put its constraints on the copy."""
    goals = make_list(_reachable(database, machine, term))
    copy = machine.copy(Struct("-", [term, goals]))
    assert isinstance(copy, Struct)
    return copy.args
