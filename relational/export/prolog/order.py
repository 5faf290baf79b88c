"""The last pass over a program: order each body, and drop the helpers that it does not need.

It also refuses a goal whose result depends on an order of answers that Prolog would not keep.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, takewhile

from relational.engine.order import ONCE
from relational.engine.terms.values import Structure
from relational.engine.terms.variables import Token, anonymous, is_var
from relational.engine.terms.walks import substitute, variables
from relational.export.errors import ExportError
from relational.export.prolog.syntax import (
    Clause,
    Comment,
    conjuncts,
    joined,
    named,
    struct,
    subterms,
)
from relational.logic import Term
from relational.logic.compiler.graphs import components
from relational.logic.goals.relations import ListRule, Rule

_DOMAINS = {"in_domain", "circuit_from_0", "in_ranges"}
# Predicates that may put off work until `settled/1`, and those that may leave any constraint.
_WAITING = {"when_known", "when_ground", "noto", "typeo", "holds", "constrain", "truth", *_DOMAINS}
_WAITING |= {"fd_truth", "less"}
_CONSTRAINING = {"dif", "all_dif", "distinct_items", "absento", *_WAITING}
_COMMITTING = {"once_if_ground", "*->"}
_CHOOSING = {";", "when_known", "member", "append", "nextto", "select", "permuted", "item_at"}
_CHOOSING |= {"nth0", "nth1", "length_of"}
# As in the compiler, equations and constraints go ahead of other goals.
_RANKS = {"=": 0, "typeo": 1, **dict.fromkeys(_DOMAINS, 1)}
# How many of the last arguments of a predicate are goals.
_GOALS = {"\\+": 1, "settled": 1, "noto": 1, "when_ground": 1, "when_known": 1, "once": 1, "*->": 2}


class Finisher:
    """Finishes the clauses of a program, once it is known what each of its predicates calls."""

    def __init__(
        self, top: list[Clause], relations: Mapping[str, tuple[Rule, list[Clause]]]
    ) -> None:
        self.rules = {name: rule for name, (rule, _) in relations.items()}
        self.bodies = {name: [body for _, body in own] for name, (_, own) in relations.items()}
        self.tabled = {name for name, rule in self.rules.items() if rule.tabled}
        # For each predicate, all that it may come to call; and the recursion that it is part of.
        self.reach: dict[str, set[str]] = {}
        self.recursions: dict[str, set[str]] = {}
        callees = {name: self.names(bodies) for name, bodies in self.bodies.items()}
        for component in components(callees, lambda name: callees[name] & callees.keys()):
            self.reach |= dict.fromkeys(
                component, self.names([self.bodies[at] for at in component])
            )
            self.recursions |= dict.fromkeys(component, self.reach[component[0]] & {*component})
        self.used = self.names([body for _, body in top])
        self.calls: set[str] = set()
        # The predicates whose calls may suspend the clause at hand, and its variables so far.
        self._suspending: set[str] = set()
        self._seen: set[Token] = set()

    def names(self, term: Term) -> set[str]:
        """All the predicates that a goal may come to call."""
        own = {part.name for part in subterms(term) if isinstance(part, Structure)}
        return own.union(*(self.reach.get(name, ()) for name in own))

    def clause(self, clause: Clause, is_relation: bool = False) -> Clause:
        """A clause as it is printed. One with comments among its goals keeps their order."""
        head, goals = clause[0], conjuncts(clause[1])
        recursion = self.recursions.get(head.name, set())
        self._suspending = recursion if recursion & self.tabled else set()
        if is_relation:
            head, goals = lifted(head, self._sorted(goals))
        self._seen = set(variables(head) if is_relation else ())
        if head.name in self.tabled and not self.names(goals) & self._suspending:
            goals = [struct("settled", joined(",", goals))]
        is_kept = any(isinstance(goal, Comment) for goal in goals)
        goals = conjuncts(map(self._goal, goals)) if is_kept else self._conjunction(goals)
        self.calls.update(part.name for part in _structures(goals))
        return head, goals

    def _sorted(self, goals: list[Term]) -> list[Term]:
        stretches = groupby(goals, lambda goal: self.names(goal).isdisjoint(_COMMITTING))
        return [
            goal
            for _, stretch in stretches
            for goal in sorted(stretch, key=lambda goal: _RANKS.get(getattr(goal, "name", ""), 2))
        ]

    def _conjunction(self, goals: list[Term]) -> list[Term]:
        """SWI-Prolog drops the constraints of a clause that a table suspends, without a word.

        So before such a call, only the goals that leave none are run. The others come last.
        """
        goals, done, held = self._sorted(conjuncts(goals)), list[Term](), list[Term]()
        if not (names := self.names(goals)) & self._suspending:
            return conjuncts(map(self._goal, goals))
        if names & _COMMITTING and names & _CONSTRAINING:
            raise ExportError(
                f"{min(self._suspending)} commits to an answer within a table, amid constraints, "
                "which SWI-Prolog cannot do. Move them out of the table."
            )
        for goal in goals:
            if not self.names(goal) & self._suspending:
                (held if self.names(goal) & _CONSTRAINING else done).append(self._goal(goal))
                continue
            if held:
                done.append(struct("run_ready", held, later := named("later", anonymous().token)))
                held = [struct("maplist", "call", later)]
            done.append(self._goal(goal))
        return conjuncts([*done, *([struct("run_rest", held)] if held else [])])

    def _goal(self, goal: Term) -> Term:
        finished = self._finished(goal) if isinstance(goal, Structure) else goal
        self._seen.update(variables(goal) if isinstance(goal, Structure) else ())
        return finished

    def _finished(self, goal: Structure) -> Term:
        match goal.name, *goal.args:
            case ",", *goals:
                return joined(",", self._conjunction(goals))
            case ";", *branches:
                return struct(";", *map(self._branch, branches))
            case ("catch_up" | "settle",) if not self.used & _WAITING:
                return "true"
            case "settled", inner if not self.names(inner) & _WAITING:
                return self._goal(inner)
            case "findall" | "findallo", *first, inner, items:
                return struct(goal.name, *first, self._goal(inner), items)
            case "in_order", name, inner:
                self._require_order(
                    name, inner, "Use aggregateo with sorted, len, sum, min or max."
                )
                return self._goal(inner)
            case "once_if_ground", outer, inner:
                if not self._why_order_differs(inner):
                    return struct("once", self._goal(inner))
                if variables(outer).keys() - self._seen:
                    self._require_order("onceo", inner, "Choose the answer by aggregateo with min.")
                return struct(goal.name, outer, self._goal(inner))
            case name, *args if name in _GOALS:
                split = len(args) - _GOALS[name]
                return struct(name, *args[:split], *map(self._goal, args[split:]))
        is_bare = goal.name not in self.tabled - self._suspending or not self.used & _CONSTRAINING
        return goal if is_bare else struct("unconstrained", goal)

    def _branch(self, goal: Term) -> Term:
        return joined(",", self._conjunction([goal]))

    def _why_order_differs(self, goal: Term) -> str | None:
        """Why Prolog may give a goal's answers in another order than we do, if it may."""
        names = self.names(goal) & self.rules.keys()
        recursive = [name for name in names if self.recursions[name]]
        own = [name for name in recursive if not isinstance(self.rules[name], ListRule)]
        if names & self.tabled:
            return f"{min(names & self.tabled)} is tabled"
        if own:
            return f"we interleave the recursion of {min(own)}"
        parts = [*_structures([goal, *(self.bodies[name] for name in names)])]
        chooses = _CHOOSING | self.rules.keys()
        if domains := [part.args[-1] for part in parts if part.name in _DOMAINS]:
            is_one = len(domains) == 1 and isinstance(domains[0], list) and len(domains[0]) == 1
            if not is_one or any(part.name in chooses for part in parts):
                return "we label domains in an order of our own"
        bodies = [part.args for part in parts if part.name == ","]
        if any(
            sum(getattr(each, "name", "") in chooses for each in conjuncts(body)) >= ONCE.least
            for body in bodies
        ):
            return "our planner reorders its goals"
        return None

    def _require_order(self, name: str, goal: Term, advice: str) -> None:
        if cause := self._why_order_differs(goal):
            raise ExportError(
                f"{name} has no translation to Prolog here. It depends on the order of its goal's "
                f"answers, which may differ there, since {cause}. {advice}"
            )


def _structures(term: Term) -> Iterator[Structure]:
    return (part for part in subterms(term) if isinstance(part, Structure))


def lifted(head: Structure, goals: Iterable[Term]) -> Clause:
    """A clause whose first equations are in its head, if they are a parameter's only use."""
    goals = list(goals)
    for equation in [*takewhile(lambda goal: getattr(goal, "name", "") == "=", goals)]:
        others = [goal for goal in goals if goal is not equation]
        for side, value in (equation.args, equation.args[::-1]):
            if is_var(side) and side.token in variables(head).keys() - variables((value, others)):
                head, goals = substitute(head, {side.token: value}), others
                break
    return head, goals
