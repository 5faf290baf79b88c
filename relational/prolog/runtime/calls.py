"""`call/N`, for a goal that the kernel has not met before."""

from relational.kernel import Call, Instruction, Machine
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Module
from relational.prolog.terms import parts, unqualified


def call(module: Module, machine: Machine, goal: object, *extra: object) -> Instruction:
    """True if the goal is, with these arguments added."""
    name, own = parts(goal)
    if len(own) == 2 and name == ":":
        return call_in(module, machine, own[0], own[1], *extra)
    args = [*own, *extra]
    entry = module.entries.get((name, len(args))) if isinstance(name, str) else None
    if entry is not None:
        return Call(entry, args)
    return module.call((arguments.goal(goal)[0][0], len(args)), args)


def call_in(
    module: Module, machine: Machine, name: object, goal: object, *extra: object
) -> Instruction:
    """`Name:Goal`, as it is called from `module`."""
    inner, goal = unqualified(goal)
    key, args = arguments.goal(goal)
    return module.qualified(inner or name, (key[0], key[1] + len(extra)), [*args, *extra])
