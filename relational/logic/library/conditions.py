"""`implieso`, and the goals beyond comparisons that can stand as conditions."""

from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.domains import Domain, InSet
from relational.engine.constraints.less import Less
from relational.engine.expressions import Compare, Expression, as_condition, num
from relational.engine.goal import Eq, Goal, GoalLike, Primitive
from relational.engine.terms.variables import Term, is_anonymous, is_var
from relational.engine.terms.walks import variables
from relational.logic.goals.connectives import as_goal, conde, lall, lany
from relational.logic.goals.relations import Call, fresh
from relational.logic.goals.subqueries import Not, aggregateo, onceo
from relational.logic.library.lists import membero

# A condition is read whole at each waking, so a longer choice is better run as a goal.
_MAX_CHOICES = 1024


def implieso(condition: GoalLike, goal: GoalLike) -> Goal:
    """True if `condition` is false or `goal` is true. Where both are so, it is still one answer.

    >>> run(0, (x, y), all_domaino((x, y), range(2)), implieso(num(x) == 1, num(y) == 1))
    ((0, 0), (0, 1), (1, 1))
    """
    condition, goal = as_goal(condition), as_goal(goal)
    premise, conclusion = as_condition(condition), as_condition(goal)
    if premise is None:
        return fresh(
            lambda n: lall(aggregateo(len, 1, onceo(condition), n), implieso(num(n) == 1, goal))
        )
    if conclusion is None:
        return conde([num(premise) == 0], [num(premise) == 1, goal])
    return num(premise) <= num(conclusion)


@as_condition.register
def _equation(goal: Eq) -> Goal | None:
    return goal if all(map(_is_plain, goal.args)) else None


@as_condition.register
def _negation(goal: Not) -> Goal | None:
    inner = as_condition(goal.args[0])
    return None if inner is None else Compare("==", Expression("truth", inner), 0)


@as_condition.register
def _constraint(goal: Primitive) -> Goal | None:
    if goal.head is InSet.operation and isinstance(goal.args[1], Domain):
        return _choice(goal.args[0], goal.args[1].values)
    is_test = goal.head in (Differ.operation, Less.operation)
    return goal if is_test and all(map(_is_plain, goal.args)) else None


@as_condition.register
def _call(goal: Call) -> Goal | None:
    is_choice = goal.head is membero and not goal.keywords
    return _choice(*goal.args) if is_choice else None


def _choice(x: Term, items: Term) -> Goal | None:
    if not isinstance(items, tuple | list | range) or items[_MAX_CHOICES:]:
        return None
    return as_condition(lany([Eq(x, item) for item in items]))


def _is_plain(term: Term) -> bool:
    """False of a pattern such as `(1, var())`, whose variable may be local to the condition."""
    return is_var(term) or not any(map(is_anonymous, variables(term)))
