"""One relation as clauses, for people to read. Each goal stands where it was written."""

from collections.abc import Callable
from inspect import Parameter

from relational.engine.expressions import Compare
from relational.engine.goal import Conjunction, Connective, Eq, Exists, Primitive
from relational.engine.terms.variables import anonymous
from relational.engine.terms.walks import variables
from relational.export.errors import ExportError
from relational.export.prolog.goals import BodyWriter
from relational.export.prolog.order import lifted
from relational.export.prolog.program import ProgramWriter, documented, written
from relational.export.prolog.syntax import clause, comment, conjuncts, joined, struct
from relational.export.prolog.values import CONSTRAINTS, fd_domain
from relational.logic import Goal, Relation, Term
from relational.logic.compiler.definitions import OpaqueError, Signature, define
from relational.logic.goals.relations import Call, ListRule, Rule
from relational.logic.goals.subqueries import Aggregate, Conda, Project

_SLOW = "is called in Python at each use, which is slow"
_NAMES = {"neq": "dif", "noto": "\\+", "onceo": "once", "forallo": "forall", "findallo": "findall"}


def relation_to_prolog(relation: Relation | Callable[..., Goal], name: str | None = None) -> str:
    """The clauses of a relation, or its facts, under its own name or the one given.

    The relations that it calls keep their names. For a program that runs, see `query_to_prolog`.

    >>> print(relation_to_prolog(membero))  # doctest: +ELLIPSIS
    % True if x is an item of ls...
    membero(X, [X|_]).
    membero(X, [_|A]) :-
        membero(X, A).
    """
    program = ProgramWriter()
    program.values.has_domains = True  # Its arithmetic is in the notation of CLP(FD).
    if isinstance(relation, Relation):
        name, rows = name or relation.name, sorted(relation.facts, key=len)
        facts = (clause(struct(name, *map(program.values.term, row))) for row in rows)
        return "\n".join(facts) or f"% {name!a} has no facts."
    if not callable(relation) or isinstance(relation, Goal | type):
        raise TypeError(f"{relation!r} is not a relation")
    rule = relation if isinstance(relation, Rule) else Rule(relation)
    wanted = [
        parameter
        for parameter in rule.signature.parameters.values()
        if parameter.default is parameter.empty and parameter.kind is not Parameter.VAR_KEYWORD
    ]
    keywords = tuple(
        parameter.name for parameter in wanted if parameter.kind is Parameter.KEYWORD_ONLY
    )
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
    clauses = written(name, found, _Listing(program, found.body, found.parameters))
    listed = [clause(*lifted(head, conjuncts(body))) for head, body in clauses]
    return documented(rule, name, len(wanted), [*notes, *listed])


class _Listing(BodyWriter):
    """Goals keep their names and do not wait, and what Prolog lacks is shown as Python has it."""

    def goal(self, goal: Goal) -> Term:
        match goal:
            case Connective() | Exists():
                return super().goal(goal)
            case Conda():
                split = ((case.args[0], Conjunction(case.args[1:])) for case in goal.args)
                return joined(";", (struct("*->", *map(self.goal, case)) for case in split), "fail")
            case Compare():
                sides = (self.values.expression(side, self.goal) for side in goal.args)
                return struct("#==>" if goal.implication() else CONSTRAINTS[goal.head], *sides)
            case Primitive() if goal.name == "beyond":  # It only prunes.
                return "true"
            case Primitive() if goal.name == "nullo":
                return self.primitive(goal)
            case Primitive() if goal.name == "domaino" and not variables(goal.args[1]):
                return struct("in", self._argument(goal.args[0]), fd_domain(goal.args[1]))
        args = goal.args
        if isinstance(goal, Call) and isinstance(goal.head, ListRule):
            args = args[: goal.head.required]
        if isinstance(goal, Aggregate | Project) and goal.head:
            args = goal.head, *args
        return struct(
            "=" if isinstance(goal, Eq) else _NAMES.get(goal.name, goal.name),
            *map(self._argument, args),
        )

    def _argument(self, term: Term) -> Term:
        if isinstance(term, Goal):
            return self.goal(term)
        if isinstance(term, Relation | Rule):
            return term.name
        if isinstance(term, range) and term.step == 1 and term:
            return struct("..", term.start, term.stop - 1)
        try:
            return self.values.items(term)
        except ExportError:
            return getattr(term, "__name__", None) or repr(term)
