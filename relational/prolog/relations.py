"""A predicate as a relation, for Python's goals and for clues."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, Signature

from relational.kernel import Cell, Instruction, Machine, Struct
from relational.logic import Goal, Kind, Operation, Primitive, Rule, Term
from relational.prolog.database import Database
from relational.prolog.fair import Fair
from relational.prolog.terms import Key


def _run(database: Database, name: str, machine: Machine, *args: object) -> Instruction:
    if database.flags["occurs_check"] == "true":
        machine.always_checks = True
    return Fair.of(database).instruction((name, len(args)), list(args))


def as_relation(database: Database, name: str, arities: list[int]) -> Rule:
    """The relation of the predicates that have this name and any of these arities."""

    def maker(key: Key) -> Callable[..., Goal]:
        goal = Struct(name, [Cell(0) for _ in range(key[1])])
        is_logical = Fair.of(database).kind(goal) is not Kind.BARRIER
        kind = Kind.RECURSION if is_logical else Kind.BARRIER
        return partial(Primitive, Operation(name, partial(_run, database, name), kind))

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
