"""Goals that wait: `dif/2`, `freeze/2` and `when/2`."""

from relational.engine.constraints.disequality import differ
from relational.kernel import Cell, Instruction, Machine, Outcome, cells, deref
from relational.prolog.errors import domain_error, instantiation_error
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Module
from relational.prolog.runtime.libraries import LOGICAL, core
from relational.prolog.terms import match, parts, struct

core.test("dif/2", purity=LOGICAL, cut_free=True)(differ)


def _awaited(machine: Machine, condition: object) -> list[Cell]:
    """The cells that a condition waits for. It holds if there are none."""
    name, args = parts(condition)
    match name, len(args):
        case "nonvar", 1:
            return [term] if isinstance(term := deref(args[0]), Cell) else []
        case "ground", 1:
            return cells(args[0])[:1]
        case "?=", 2:
            bindings = machine.trial(*args) or []
            return [it for pair in bindings for it in pair if isinstance(it, Cell)]
        case "," | ";", 2:
            first, second = (_awaited(machine, it) for it in args)
            return first or second if name == "," else first and second and first + second
    if arguments.is_unbound(condition):
        raise instantiation_error()
    raise domain_error("when_condition", condition)


def _wake(machine: Machine, condition: object, goal: object, then: Instruction) -> Outcome:
    if watched := _awaited(machine, condition):
        machine.suspend(_wake, [condition, goal, then], watched)
        return True
    return then


@core.builtin("when/2", transparent=True)
def when(module: Module, machine: Machine, condition: object, goal: object) -> Outcome:
    return _wake(machine, condition, goal, running.later(module, goal))


@core.builtin("freeze/2", transparent=True)
def freeze(module: Module, machine: Machine, variable: object, goal: object) -> Outcome:
    return when(module, machine, struct("nonvar", variable), goal)


def _as_goal(machine: Machine, condition: object, goal: object, then: Instruction) -> object:
    frozen = match(condition, "nonvar", 1)
    return struct("freeze", frozen[0], goal) if frozen else struct("when", condition, goal)


core.residuals[differ] = lambda machine, a, b: struct("dif", a, b)
core.residuals[_wake] = _as_goal
