"""Any query as a program."""

from collections.abc import Iterable

from relational.export.errors import ExportError
from relational.export.prolog.definitions import Domains
from relational.export.prolog.modes import Mode, Modes
from relational.export.prolog.program import Clause, Program, conjuncts, settled
from relational.export.prolog.syntax import joined, named, struct
from relational.logic import Goal, GoalLike, Term, freeze, lall, variables

_ANSWER = struct("query", named("answer"))
_MAIN: Clause = struct("main"), [struct("forall", _ANSWER, struct("portray_clause", _ANSWER))]


def query_to_prolog(x: Term, *goals: GoalLike | Iterable[GoalLike]) -> str:
    """A program in which `query(X)` has the answers of `run(0, x, *goals)`, and `main` lists them.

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

    def top() -> list[Clause]:
        modes = Modes()
        # Domains that the query itself states are labelled at its end, as is the custom.
        own = [it for it in stated if isinstance(it, Domains) and Mode.SHAPED in modes.of(*it.args)]
        body = [program.primitives.domains(it, modes, is_labelled=True) for it in own]
        labelled = [it for it in variables(own).values() if it.token in modes.finite]
        body += program.conjunction((it for it in stated if it not in own), modes)
        body += [struct("labeling", ["ff"], labelled)] if labelled else []
        head = struct("query", program.primitives.term(x))
        return [(head, [settled(joined(",", body), modes)]), _MAIN]

    try:
        stated = conjuncts(program.resolve(lall(*goals)))
        title = "A query: query/1 gives its answers, and main/0 prints them."
        return program.source(title, top, "set_prolog_flag(occurs_check, true)")
    except RecursionError:
        raise ExportError("the query is nested too deeply to be written in Prolog.") from None
