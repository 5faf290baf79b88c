"""Any query as a program."""

from collections.abc import Iterable

from relational.engine.expressions import operand
from relational.engine.goal import GoalLike
from relational.engine.terms.values import freeze
from relational.export.errors import ExportError
from relational.export.prolog.goals import BodyWriter
from relational.export.prolog.program import ProgramWriter
from relational.export.prolog.syntax import Clause, named, struct
from relational.logic import Goal, Term, lall, num
from relational.logic.query import costs_of

_ANSWER, _COSTS = named("answer", "query"), named("costs", "query")
_QUERY = struct("query", _ANSWER)
_MAIN: Clause = struct("main"), [struct("forall", _QUERY, struct("portray_clause", _QUERY))]


def query_to_prolog(
    x: Term,
    *goals: GoalLike | Iterable[GoalLike],
    minimize: Term = None,
    maximize: Term = None,
    distinct: bool = False,
) -> str:
    """A program in which `query(X)` has the answers of `run(0, x, *goals)`, and `main` lists them.

    The keywords are those of `run`.

    >>> print(query_to_prolog(x, membero(x, (1, 2, 3)), neq(x, 2)))  # doctest: +ELLIPSIS
    % A query...
    query(X) :-
        member(X, [1, 2, 3]),
        dif(X, 2).
    ...
    """
    program, x, goal = ProgramWriter(), freeze(x), lall(*goals)
    if isinstance(x, Goal):
        raise TypeError(f"give the term to report before the goals, as in (x, {x!r})")
    costs = costs_of(minimize, maximize)

    def top() -> list[Clause]:
        body = BodyWriter(program, goal, (x, [*map(operand, costs)]))
        answer = program.values.items(x)
        stated = [body.goal(goal), struct("settle")]
        if not (costs or distinct):
            return [(struct("query", answer), stated), _MAIN]
        prices = [named("cost", ("query", number)) for number in range(len(costs))]
        priced = [num(price) == cost for price, cost in zip(prices, costs, strict=True)]
        stated += [body.goal(lall(priced)), struct("settle")] if costs else []
        chosen = struct("candidate", _COSTS, _ANSWER)
        if costs:
            chosen = struct("best", "max" if minimize is None else "min", _COSTS, _ANSWER, chosen)
        chosen = struct("distinct", _ANSWER, chosen) if distinct else chosen
        return [(_QUERY, [chosen]), (struct("candidate", prices, answer), stated), _MAIN]

    try:
        title = "A query: query/1 gives its answers, and main/0 prints them."
        return program.source(title, top, "set_prolog_flag(occurs_check, true)")
    except RecursionError:
        raise ExportError(
            "the query is nested too deeply to be written in Prolog. If a function calls itself, "
            "put it under @relation."
        ) from None
