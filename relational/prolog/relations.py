"""The bridge to Python's goals: a predicate as a relation, and a relation called from Prolog."""

from functools import partial
from inspect import Parameter, Signature

from relational.engine.context import context_of
from relational.engine.goal import Goal
from relational.engine.settle import Boundary, settle
from relational.engine.terms.border import Border
from relational.engine.terms.values import KINDS
from relational.engine.terms.variables import Term
from relational.kernel import Builtin, Machine, Outcome, chain
from relational.logic import lall, why
from relational.logic.compiler.expansion import expand
from relational.logic.compiler.program import program_of
from relational.logic.failures import Failure, why_not
from relational.logic.goals.relations import Rule
from relational.prolog.fair.search import Fair
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Module
from relational.prolog.runtime.libraries import core
from relational.prolog.terms import operands
from relational.prolog.why.goals import Goals, PrologGoal

__all__ = ["Failure", "Rule", "as_relation", "failure", "goals_of"]


@core.builtin("$relation/1", transparent=True)
def call_relation(module: Module, machine: Machine, goal: object) -> Outcome:
    """The answers of a Python function that gives a goal, found by a fair search of their own."""
    key, args = arguments.goal(goal)
    function = module.database.relations.get(key[0])
    if not callable(function):
        raise module.missing(key)
    KINDS.refresh()

    def start(machine: Machine) -> object:
        machine.iso = False
        program = program_of(context_of(machine))
        return expand(machine, program, lambda *values: lall(function(*values)), args)

    return running.fairly(machine, chain([Builtin(start, []), Builtin(settle, [Boundary.END])]))


def goals_of(module: Module, as_python: bool = False) -> Goals:
    return Goals(module, as_python, why)


def failure(module: Module, border: Border, goal: object) -> Failure | None:
    """Why a query has no answer. None if it has one, or has effects, which must not be repeated."""
    if Fair.of(module).has_effects(goal):
        return None
    goals = goals_of(module)
    return why_not(*[goals.literal(border, part) for part in operands(goal, ",")])


def as_relation(module: Module, name: str, arities: list[int]) -> Rule:
    """The relation of the predicates that have this name and any of these arities."""
    goals = goals_of(module, as_python=True)
    makers = {arity: partial(PrologGoal, goals, goals.operation(name, arity)) for arity in arities}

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
    rule = Rule(body)
    rule.is_alias = True
    return rule


def _default(position: int, arities: list[int]) -> object:
    return Parameter.empty if position < min(arities) else None
