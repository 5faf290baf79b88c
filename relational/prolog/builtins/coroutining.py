"""Goals that wait: `dif/2`, `freeze/2` and `when/2`."""

from relational.engine.constraints.base import Constraint
from relational.engine.constraints.disequality import Differ
from relational.kernel import Cell, Instruction, Machine, Outcome, Store, cells, deref
from relational.prolog.errors import domain_error, instantiation_error
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Module
from relational.prolog.runtime.libraries import LOGICAL, core
from relational.prolog.terms import match, parts, struct

core.test("dif/2", purity=LOGICAL, cut_free=True)(Differ.post)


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


class _When(Constraint):
    """A goal that waits for a condition. `then` runs it."""

    __slots__ = ()
    name = "when"

    @classmethod
    def post(cls, machine: Machine, condition: object, goal: object, then: Instruction) -> Outcome:
        if watched := _awaited(machine, condition):
            machine.watch(cls([condition, goal, then]), watched)
            return True
        return then

    def as_prolog(self, store: Store) -> object:
        condition, goal, _ = self.args
        frozen = match(condition, "nonvar", 1)
        return struct("freeze", frozen[0], goal) if frozen else struct("when", condition, goal)


@core.builtin("when/2", transparent=True)
def when(module: Module, machine: Machine, condition: object, goal: object) -> Outcome:
    return _When.post(machine, condition, goal, running.later(module, goal))


@core.builtin("freeze/2", transparent=True)
def freeze(module: Module, machine: Machine, variable: object, goal: object) -> Outcome:
    return when(module, machine, struct("nonvar", variable), goal)
