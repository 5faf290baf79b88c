"""The bridge to Python's goals: a predicate as a relation, and a relation called from Prolog."""

from collections.abc import Callable, Sequence
from functools import partial
from inspect import Parameter, Signature
from typing import Any

from relational.engine.context import context_of
from relational.engine.goal import Goal, Kind, Operation, Primitive
from relational.engine.settle import Boundary, settle
from relational.engine.terms.variables import Term
from relational.kernel import Builtin, Cell, Instruction, Machine, Outcome, Search, Struct, chain
from relational.logic import lall
from relational.logic.compiler.expansion import expand
from relational.logic.compiler.program import program_of
from relational.logic.goals.relations import Rule
from relational.prolog.fair.search import Fair
from relational.prolog.runtime.database import Module
from relational.prolog.terms import Key

__all__ = ["Rule", "as_relation", "call_relation"]


def call_relation(machine: Machine, function: Callable[..., Any], args: Sequence[Any]) -> Outcome:
    """The answers of a Python function that gives a goal, found by a fair search of their own."""

    def start(machine: Machine) -> object:
        machine.iso = False
        program = program_of(context_of(machine))
        return expand(machine, program, lambda *values: lall(function(*values)), args)

    return Search(machine, chain([Builtin(start, []), Builtin(settle, [Boundary.END])])).outcomes()


def _run(module: Module, name: str, machine: Machine, *args: object) -> Instruction:
    if module.database.flags["occurs_check"] == "true":
        machine.always_checks = True
    return Fair.of(module).instruction((name, len(args)), list(args))


def as_relation(module: Module, name: str, arities: list[int]) -> Rule:
    """The relation of the predicates that have this name and any of these arities."""

    def maker(key: Key) -> Callable[..., Goal]:
        goal = Struct(name, [Cell(0) for _ in range(key[1])])
        is_logical = Fair.of(module).kind(goal) is not Kind.BARRIER
        kind = Kind.RECURSION if is_logical else Kind.BARRIER
        return partial(Primitive, Operation(name, partial(_run, module, name), kind))

    makers = {arity: maker((name, arity)) for arity in arities}

    def body(*args: Term) -> Goal:
        if len(args) not in makers:
            raise TypeError(f"there is no predicate {name}/{len(args)}")
        return makers[len(args)](*args)

    parameters = [
        Parameter(f"arg{at + 1}", Parameter.POSITIONAL_ONLY, default=_default(at, arities))
        for at in range(max(arities))
    ]
    vars(body).update(__signature__=Signature(parameters))
    body.__name__ = body.__qualname__ = name
    return Rule(body)


def _default(position: int, arities: list[int]) -> object:
    return Parameter.empty if position < min(arities) else None
