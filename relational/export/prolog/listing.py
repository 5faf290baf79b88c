"""One relation as clauses, for people to read. Each goal stands where it was written."""

from collections.abc import Callable
from inspect import Parameter, signature

from relational.engine.expressions import Compare
from relational.engine.goal import Conjunction, Connective, Eq, Exists, Primitive, operands
from relational.engine.terms.variables import anonymous, is_var
from relational.engine.terms.walks import substitute, variables
from relational.export.errors import ExportError
from relational.export.prolog.clauses import cases, documented, fact_clauses
from relational.export.prolog.definitions import EMPTY, Domains, essential
from relational.export.prolog.primitives import CONSTRAINTS, Primitives, fd_domain
from relational.export.prolog.syntax import clause, comment, either, joined, named, struct
from relational.logic import Goal, Relation, Term
from relational.logic.compiler.definitions import OpaqueError, Signature, define, subgoals
from relational.logic.goals.relations import Call, Rule
from relational.logic.goals.subqueries import Aggregate, Conda, Once, Project

_SLOW = "is called in Python at each use, which is slow"
_NAMES = {
    "neq": "dif",
    "noto": "\\+",
    "onceo": "once",
    "forallo": "forall",
    "findallo": "findall",
}


def relation_to_prolog(relation: Relation | Callable[..., Goal], name: str | None = None) -> str:
    """The clauses of a relation, or its facts, under its own name or the one given.

    The relations that it calls keep their names. For a program that runs, see `query_to_prolog`.

    >>> print(relation_to_prolog(membero))  # doctest: +ELLIPSIS
    % True if x is an item of ls...
    membero(X, [X|_]).
    membero(X, [_|A]) :-
        membero(X, A).
    """
    writer = _Listing()
    if isinstance(relation, Relation):
        name = name or relation.name
        return fact_clauses(name, relation.facts, writer.term) or f"% {name!a} has no facts."
    if not callable(relation) or isinstance(relation, Goal | type):
        raise TypeError(f"{relation!r} is not a relation")
    rule = relation if isinstance(relation, Rule) else Rule(relation)
    wanted = [
        it
        for it in rule.signature.parameters.values()
        if it.default is it.empty and it.kind is not Parameter.VAR_KEYWORD
    ]
    keywords = tuple(it.name for it in wanted if it.kind is Parameter.KEYWORD_ONLY)
    name = name or rule.name
    kind = Signature.of(Call(rule, tuple(anonymous() for _ in wanted), keywords))
    findings, is_ours = kind.inspect(), str(rule.__module__).startswith("relational.logic.")
    built_in = "\n".join([documented(rule, name, 0, []), comment(f"{name} is built in.")])
    try:
        found = define(kind, findings, kind.names())
    except OpaqueError as error:
        if is_ours:
            return built_in
        raise ExportError(f"{name} has no clauses, and {_SLOW}: {error}.") from None
    if is_ours and found.body.name == rule.name and not isinstance(found.body, Eq):
        return built_in
    notes = [comment(f"{name} {_SLOW}: {findings.impurity}.")] if findings.impurity else []
    clauses = [
        (struct(name, *map(writer.term, head)), [*map(writer.goal, goals)])
        for head, goals in cases(found.parameters, _plain(found.body), _may_commit)
    ]
    return documented(rule, name, len(wanted), [*notes, *(clause(*it) for it in clauses)])


def _may_commit(goal: Goal) -> bool:
    return any(isinstance(it, Call | Once | Conda) for it in subgoals(goal))


def _plain(goal: Goal) -> Goal:
    """A goal with no `fresh`, whose variables get their names, and nothing that only prunes."""
    if isinstance(goal, Exists):
        hints = zip(goal.args[1:], signature(goal.head).parameters, strict=False)
        names = {it.token: named(name, it.token) for it, name in hints}
        return _plain(substitute(goal.args[0], names))
    if isinstance(goal, Primitive) and goal.name == "beyond":
        return Conjunction(())
    if isinstance(goal, Primitive) and goal.name == "nullo":
        return Eq(goal.args[0], EMPTY)
    if len(list(subgoals(goal))) == 1:
        return goal
    return goal.with_args(_plain(it) if isinstance(it, Goal) else it for it in goal.args)


class _Listing(Primitives):
    def goal(self, goal: Goal) -> Term:
        match goal:
            case Connective():
                parts = map(self.goal, operands(goal, type(goal)))
                return joined(",", parts) if isinstance(goal, Conjunction) else either(parts)
            case Conda():
                split = ((it.args[0], Conjunction(it.args[1:])) for it in goal.args)
                return joined(";", (struct("*->", *map(self.goal, it)) for it in split), "fail")
            case Eq():
                return struct("=", *map(self._argument, goal.args))
            case Compare():
                return struct(CONSTRAINTS[goal.head], *map(self.expression, goal.args))
            case Primitive() if goal.name == "domaino" and not variables(goal.args[1]):
                return struct("in", self.term(goal.args[0]), fd_domain(Domains(*goal.args)))
        args = essential(goal).args if isinstance(goal, Call) else goal.args
        if isinstance(goal, Aggregate | Project) and goal.head:
            args = goal.head, *args
        return struct(_NAMES.get(goal.name, goal.name), *map(self._argument, args))

    def _argument(self, term: Term) -> Term:
        if isinstance(term, Goal):
            return self.goal(term)
        if isinstance(term, Relation | Rule):
            return term.name
        if isinstance(term, range) and term.step == 1 and term:
            return struct("..", term.start, term.stop - 1)
        try:
            return term if is_var(term) else self.items(term)
        except ExportError:
            return getattr(term, "__name__", None) or repr(term)
