"""The constraints that wait on a term's variables, as goals."""

from relational.kernel import Constraint, Machine, Struct, cells, make_list
from relational.prolog.runtime.arguments import unqualified
from relational.prolog.runtime.database import Database
from relational.prolog.terms import struct


def residual_goals(database: Database, machine: Machine, term: object) -> list[object]:
    """As a top level shows them."""
    return [unqualified(it) for it in _goals(database, machine, term)]


def reachable(machine: Machine, term: object) -> list[Constraint]:
    """The constraints that can be reached from a term: variable by variable, its domain first."""
    found: dict[Constraint, None] = {}
    unseen = cells(term) if machine.has_constraints() else []
    seen = set(unseen)
    for cell in unseen:
        for constraint in filter(None, [machine.restriction(cell), *machine.watchers(cell)]):
            if constraint not in found:
                found[constraint] = None
                new = [it for it in cells(make_list(constraint.args)) if it not in seen]
                unseen += new
                seen.update(new)
    return list(found)


def _goals(database: Database, machine: Machine, term: object) -> list[object]:
    """A goal may name its library."""
    goals = (_goal(database, machine, it) for it in reachable(machine, term))
    return [it for it in goals if it != "true"]


def _goal(database: Database, machine: Machine, constraint: Constraint) -> object:
    for library in database.libraries:
        if constraint.function in library.residuals:
            return library.residuals[constraint.function](machine, *constraint.args)
    return struct("constraint", constraint.function.__name__)


def copy_with_goals(database: Database, machine: Machine, term: object) -> list[object]:
    """A copy of a term, and the list of goals that would put its constraints on the copy."""
    goals = make_list(_goals(database, machine, term))
    copy = machine.copy(Struct("-", [term, goals]))
    assert isinstance(copy, Struct)
    return copy.args
