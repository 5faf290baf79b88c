"""`call/N`. Inner loops call it, so it is compiled."""

from __future__ import annotations

from typing import Any

from relational.kernel.clauses import Call
from relational.kernel.instructions import Instruction
from relational.kernel.machine import Machine
from relational.prolog.runtime import arguments
from relational.prolog.terms import parts


def call(database: Any, machine: Machine, goal: object, *extra: object) -> Instruction:
    """True if the goal is, with these arguments added."""
    name, own = parts(goal)
    if len(own) == 2 and name == ":":
        return call_in(database, machine, own[0], own[1], *extra)
    args = own.copy()
    args.extend(extra)
    entry = database.entries.get((name, len(args))) if isinstance(name, str) else None
    if entry is not None:
        return Call(entry, args)
    made: Instruction = database.call((arguments.goal(goal)[0][0], len(args)), args)
    return made


def call_in(
    database: Any, machine: Machine, module: object, goal: object, *extra: object
) -> Instruction:
    """`Module:Goal`. For a module that is not the program's, the libraries come first."""
    (name, arity), args = arguments.goal(arguments.unqualified(goal))
    key = (name, arity + len(extra))
    is_supplied = arguments.atom(module) not in database.modules and database.libraries.has(key)
    make = database.libraries.instruction if is_supplied else database.call
    made: Instruction = make(key, [*args, *extra])
    return made
