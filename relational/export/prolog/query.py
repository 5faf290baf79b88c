"""Any query as a program."""

from collections.abc import Iterable

from relational.engine.goal import Conjunction, GoalLike, operands
from relational.engine.terms.values import freeze
from relational.engine.terms.variables import anonymous
from relational.engine.terms.walks import variables
from relational.export.errors import ExportError
from relational.export.prolog.clauses import Clause
from relational.export.prolog.definitions import Domains
from relational.export.prolog.modes import Mode, Modes
from relational.export.prolog.order import commits
from relational.export.prolog.program import Program
from relational.export.prolog.subqueries import settled
from relational.export.prolog.syntax import joined, named, struct
from relational.logic import Goal, Term, lall, num

_ANSWER, _COST, _ALL = (named(it, "query") for it in ("answer", "cost", "candidates"))
_QUERY = struct("query", _ANSWER)
_MAIN: Clause = struct("main"), [struct("forall", _QUERY, struct("portray_clause", _QUERY))]


def query_to_prolog(
    x: Term, *goals: GoalLike | Iterable[GoalLike], minimize: Term = None, maximize: Term = None
) -> str:
    """A program in which `query(X)` has the answers of `run(0, x, *goals)`, and `main` lists them.

    Given a cost to `minimize` or `maximize`, it has only the best answers, as `run` does.

    >>> print(query_to_prolog(x, membero(x, (1, 2, 3)), neq(x, 2)))  # doctest: +ELLIPSIS
    % A query...
    query(X) :-
        member(X, [1, 2, 3]),
        dif(X, 2).
    ...
    """
    program, x = Program(), freeze(x)
    if isinstance(x, Goal):
        raise TypeError(f"give the term to report before the goals, as in (x, {x!r})")
    if minimize is not None and maximize is not None:
        raise TypeError("give a cost to minimize or one to maximize, but not both")
    cost = maximize if minimize is None else minimize

    def top() -> list[Clause]:
        modes, stated = Modes(), operands(goal, Conjunction)
        # Domains that the query itself states are labelled at its end, as is the custom.
        own = [it for it in stated if isinstance(it, Domains) and Mode.SHAPED in modes.of(*it.args)]
        own = [] if commits(goal) else own
        body = [program.primitives.domains(it, modes, is_labelled=True) for it in own]
        labelled = [it for it in variables(own).values() if it.token in modes.finite]
        body += program.conjunction((it for it in stated if it not in own), modes)
        body += [struct("labeling", ["ff"], labelled)] if labelled else []
        answer, whole = program.primitives.term(x), settled(joined(",", body), modes)
        if cost is None:
            return [(struct("query", answer), [whole]), _MAIN]
        priced = struct("holds", struct("=:=", _COST, program.primitives.expression(num(cost))))
        program.primitives.has_arithmetic = True
        candidate = struct("candidate", _COST, answer), [whole, struct("settled", priced)]
        return [_best("max" if minimize is None else "min"), candidate, _MAIN]

    try:
        goal = program.resolve(lall(*goals), (x, cost))
        title = "A query: query/1 gives its answers, and main/0 prints them."
        return program.source(title, top, "set_prolog_flag(occurs_check, true)")
    except RecursionError:
        raise ExportError(
            "the query is nested too deeply to be written in Prolog. If a function calls itself, "
            "put it under @relation."
        ) from None


def _best(extreme: str) -> Clause:
    cost, answer, best = (named(it, "best") for it in ("each cost", "each", "best"))
    return _QUERY, [
        struct("findall", struct("-", cost, answer), struct("candidate", cost, answer), _ALL),
        struct(f"{extreme}_member", struct("-", best, anonymous()), _ALL),
        struct("member", struct("-", best, _ANSWER), _ALL),
    ]
