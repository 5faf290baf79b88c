"""Where the order of goals, or of answers, is part of the meaning."""

from collections.abc import Collection

from relational.engine import order
from relational.engine.expressions import Compare
from relational.engine.goal import Conjunction, Disjunction, Primitive, operands
from relational.engine.terms.variables import Token
from relational.engine.terms.walks import variables
from relational.export.errors import ExportError
from relational.export.prolog.definitions import Domains, Subquery, Use, reached, within
from relational.logic import Goal
from relational.logic.compiler.definitions import subgoals
from relational.logic.goals.relations import Call, ListRule
from relational.logic.goals.subqueries import Conda, Once


def commits(goal: Goal) -> bool:
    """True if a goal comes to `onceo` or `conda`, so that no other may be moved across it."""
    stack, seen = [goal], set()
    while stack:
        for part in subgoals(stack.pop()):
            if isinstance(part, Conda) or (
                isinstance(part, Subquery) and type(part.args[0]) is Once
            ):
                return True
            if isinstance(part, Use) and part.head not in seen:
                seen.add(part.head)
                stack.append(part.head.body)
    return False


def meets_table(goal: Goal) -> bool:
    return any(it.rule.tabled for it in reached(goal))


def recurses(goal: Goal) -> bool:
    return any(it in it.reaches for it in reached(goal))


def require_depth_first(name: str, goal: Goal, known: Collection[Token], advice: str) -> None:
    """Raise unless we give a goal's answers in Prolog's order, once the `known` have values."""
    predicates = reached(goal)
    parts = [it for body in (goal, *(it.body for it in predicates)) for it in within(body)]
    recursive = [it.rule for it in predicates if it in it.reaches and type(it.rule) is not ListRule]
    if tabled := [it.rule.name for it in predicates if it.rule.tabled]:
        cause = f"{min(tabled)} is tabled"
    elif recursive:
        cause = f"we interleave the recursion of {min(it.name for it in recursive)}"
    elif any(isinstance(it, Domains) for it in parts) and not _filters_one_domain(goal, known):
        cause = "we label domains in an order of our own"
    elif any(map(_is_planned, parts)):
        cause = "our planner reorders its goals"
    else:
        return
    raise ExportError(
        f"{name} has no translation to Prolog here. It depends on the order of its goal's "
        f"answers, which may differ there, since {cause}. {advice}"
    )


def _filters_one_domain(goal: Goal, known: Collection[Token]) -> bool:
    parts = operands(goal, Conjunction)
    are_tests = all(isinstance(it, Domains | Compare | Primitive) for it in parts)
    return are_tests and len(variables(goal).keys() - known) <= 1


def _is_planned(goal: Goal) -> bool:
    choices = (isinstance(it, Call | Use | Disjunction) for it in goal.args)
    return isinstance(goal, Conjunction) and sum(choices) >= order.ONCE.least
