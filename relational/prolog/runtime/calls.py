"""`call/N`. Inner loops call it, so it is compiled."""

from __future__ import annotations

from typing import Any

from relational.kernel import Call, Instruction, Machine
from relational.prolog.runtime import arguments
from relational.prolog.terms import parts, unqualified


def call(module: Any, machine: Machine, goal: object, *extra: object) -> Instruction:
    """True if the goal is, with these arguments added."""
    name, own = parts(goal)
    if len(own) == 2 and name == ":":
        return call_in(module, machine, own[0], own[1], *extra)
    args = own.copy()
    args.extend(extra)
    entry = module.entries.get((name, len(args))) if isinstance(name, str) else None
    if entry is not None:
        return Call(entry, args)
    made: Instruction = module.call((arguments.goal(goal)[0][0], len(args)), args)
    return made


def call_in(
    module: Any, machine: Machine, name: object, goal: object, *extra: object
) -> Instruction:
    """`Name:Goal`, as it is called from `module`."""
    inner, goal = unqualified(goal)
    name = inner or name
    key, args = arguments.goal(goal)
    made: Instruction = module.qualified(name, (key[0], key[1] + len(extra)), [*args, *extra])
    return made
