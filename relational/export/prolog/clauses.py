"""A relation's body cut into clauses, and a predicate's text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile

from relational.engine.goal import Conjunction, Disjunction, Eq, operands
from relational.engine.terms.values import Structure
from relational.engine.terms.variables import is_var
from relational.engine.terms.walks import substitute, variables
from relational.export.prolog.syntax import atom, clause, comment, struct
from relational.logic import Goal, Term
from relational.logic.goals.relations import Rule

# A head, and the goals of its body.
Clause = tuple[Structure, list[Term]]


def cases(
    head: Term, body: Goal, is_barrier: Callable[[Goal], bool]
) -> Iterator[tuple[Term, list[Goal]]]:
    """A head and goals for each alternative.

    An equation before any barrier goes into the head, if it is all the use that a parameter has.
    """
    for branch in operands(body, Disjunction) or [body]:
        args, goals = head, operands(branch, Conjunction)
        movable = takewhile(lambda goal: not is_barrier(goal), goals)
        for goal in [goal for goal in movable if isinstance(goal, Eq)]:
            others = [other for other in goals if other is not goal]
            for x, value in (goal.args, goal.args[::-1]):
                if is_var(x) and x.token in variables(args).keys() - variables((value, others)):
                    args, goals = substitute(args, {x.token: value}), others
                    break
        yield args, goals


def grouped(clauses: Iterable[Clause]) -> list[str]:
    """The text of each predicate."""
    texts: dict[str, list[str]] = {}
    for head, body in clauses:
        texts.setdefault(head.name, []).append(clause(head, body))
    return ["\n".join(lines) for lines in texts.values()]


def fact_clauses(name: str, rows: Iterable[Sequence[Term]], term: Callable[[Term], Term]) -> str:
    return "\n".join(clause(struct(name, *map(term, row))) for row in sorted(rows, key=len))


def documented(rule: Rule, name: str, arity: int, clauses: Iterable[str]) -> str:
    """Clauses, below the first paragraph of their relation's docstring and its directive."""
    summary = (rule.function.__doc__ or "").split("\n\n")[0].replace("`", "")
    modes = f"({'_, ' * (arity - 1)}{rule.tabled})" if isinstance(rule.tabled, str) else f"/{arity}"
    table = f":- table {atom(name)}{modes}." if rule.tabled else ""
    return "\n".join(filter(None, [comment(summary), table, *clauses]))
