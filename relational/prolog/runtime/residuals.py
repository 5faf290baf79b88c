"""The constraints that wait on a term's variables, as goals."""

from relational.engine.constraints.base import Constraint, constraints_on
from relational.kernel import Machine, Struct, cells, make_list
from relational.prolog.runtime.arguments import unqualified


def residual_goals(machine: Machine, term: object) -> list[object]:
    """As a top level shows them."""
    return [unqualified(it) for it in _goals(machine, term)]


def reachable(machine: Machine, term: object) -> list[Constraint]:
    """The constraints that can be reached from a term: variable by variable, its domain first."""
    found: dict[Constraint, None] = {}
    unseen = cells(term) if machine.has_constraints() else []
    seen = set(unseen)
    for cell in unseen:
        for constraint in constraints_on(machine, cell):
            if constraint not in found:
                found[constraint] = None
                new = [other for other in constraint.cells() if other not in seen]
                unseen += new
                seen.update(new)
    return list(found)


def _goals(machine: Machine, term: object) -> list[object]:
    """A goal may name its library."""
    goals = (each.as_prolog(machine) for each in reachable(machine, term) if not each.is_silent)
    return [goal for goal in goals if goal != "true"]


def copy_with_goals(machine: Machine, term: object) -> list[object]:
    """A copy of a term, and the list of goals that would put its constraints on the copy."""
    goals = make_list(_goals(machine, term))
    copy = machine.copy(Struct("-", [term, goals]))
    assert isinstance(copy, Struct)
    return copy.args
