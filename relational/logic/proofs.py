"""`why`: goals are rewritten so that they build their own proof, and then run as any others."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial, wraps
from itertools import count, islice
from typing import Any

from relational.engine.control import Clock
from relational.engine.goal import (
    Conjunction,
    Connective,
    Disjunction,
    Eq,
    Exists,
    Generated,
    Goal,
    Kind,
    Operation,
    Primitive,
    operands,
)
from relational.engine.memory import memory_limited
from relational.engine.proofs import Proof, Unfolding, read_proofs
from relational.engine.terms.border import Border, Naming
from relational.engine.terms.variables import Term, anonymous, is_unnamed
from relational.engine.terms.walks import substitute, variables, variant
from relational.kernel import Cell, Machine, deref, spine
from relational.logic.answers import Names, Unbound, pending
from relational.logic.compiler.comparisons import is_formula
from relational.logic.compiler.definitions import hides_variables, inner_goals, is_library, subgoals
from relational.logic.compiler.locality import Locality
from relational.logic.goals.connectives import as_goal, lall
from relational.logic.goals.relations import Call, Delayed, Rule
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project
from relational.logic.query import Goals, Query, run

# Rewritten goals give their answers in nearly the same order, so the first comes soon. It never
# comes if a relation is random, and then the proof is of another answer.
_MOST_PASSED_OVER = 1000


def why(
    *goals: Goals, timeout: float | None = None, memory_limit: float | None = None
) -> Proof | None:
    """A proof of the first answer of the goals, or None if they have none.

    >>> @relation
    ... def small(n):
    ...     return lall(membero(n, (7, 2)), num(n) < 5)
    >>> why(small(x))
    small(2)
    ├─ membero(2, (7, 2))
    └─ 2 < 5
    """
    goal = Conjunction(parts := listed(goals))
    with Clock.checked(timeout).enforced(), memory_limited(memory_limit):
        shown = free_variables(goal)
        if not (answers := run(1, shown, goal)):
            return None
        prover = _Prover()
        if (found := prover.prove_answer(goal, shown, answers[0])) is None:
            return None
        prover.prove_aggregates()
    values, because = found
    whole = instance(parts[0] if len(parts) == 1 else goal, shown, values)
    is_alone = len(because) == len(operands(goal, Conjunction)) == 1
    proof = because[0] if is_alone else Proof(lambda: whole, because)
    if waiting := pending(answers[0]):
        return _Conditional(proof, [instance(each) for each in waiting])
    return proof


def listed(goals: Sequence[Goals]) -> list[Goal]:
    """The goals that were given, one by one or as one collection."""
    if len(goals) == 1 and isinstance(goals[0], Goal):
        return [goals[0]]
    whole = lall(*goals)
    return list(whole.args) if isinstance(whole, Conjunction) else [whole]


class _Conditional(Proof):
    """The proof of an answer on which constraints are left."""

    def __init__(self, proof: Proof, waiting: list[Goal]) -> None:
        super().__init__(lambda: proof.goal, proof.because)
        self._waiting = waiting

    def label(self) -> str:
        return f"{super().label()}, provided that {' and '.join(map(repr, self._waiting))}"


def free_variables(goal: Goal, locality: Locality | None = None) -> tuple[Term, ...]:
    """The variables of a goal, but for those that are local to a negation or an aggregate."""
    locality = locality or Locality(goal, lambda token: False)
    found: list[Term] = []
    stack = [goal]
    while stack:
        part = stack.pop()
        if isinstance(part, Not | ForAll | Aggregate):
            found += [locality.split(part, frozenset())[0], part.args[2:]]
        elif inner := inner_goals(part):
            stack += reversed(inner)
        else:
            found.append(part)
    return tuple(variables(found).values())


def instance(goal: Goal, shown: Sequence[Term] = (), values: Sequence[Term] = ()) -> Goal:
    """A goal with values for some variables, and with short names for those that have none."""
    given = {variable.token: value for variable, value in zip(shown, values, strict=True)}
    taken = {getattr(variable, "label", "") for variable in variables(values).values()}
    labels = (f"_{number}" for number in count() if f"_{number}" not in taken)
    for token in variables(goal):
        if token not in given:
            given[token] = Unbound(token, next(labels) if is_unnamed(token) else f"~{token}")
    return substitute(goal, given)  # type: ignore[no-any-return]


def has_closure(goal: Goal) -> bool:
    return any(map(hides_variables, subgoals(goal)))


def _bind(machine: Machine, proof: Any, entries: object) -> bool:
    # The variable is in no other term, and an occurs check would read all the values each time.
    cell = deref(proof)
    assert isinstance(cell, Cell)
    machine.bind(cell, entries)
    return True


_BIND = Operation("proof", _bind, Kind.EQUATION)


class _Site:
    """A goal of a body, and those of its variables whose values a proof records."""

    def __init__(self, prover: _Prover, goal: Goal, shown: tuple[Term, ...]) -> None:
        self.prover, self.goal, self.shown = prover, goal, shown

    def proofs(self, border: Border, values: object) -> list[Proof]:
        def goal() -> Goal:
            return instance(self.goal, self.shown, border.outward(values))

        if isinstance(self.goal, Disjunction):
            return list(_comparisons(goal()))
        proof = Proof(goal)
        if isinstance(self.goal, Aggregate | ForAll):
            self.prover.aggregates.append((proof, self, border.outward(values)))
        return [proof]


def _comparisons(formula: Goal) -> Iterator[Proof]:
    """The comparisons that make a formula of them true."""
    stack = [formula]
    while stack:
        goal = stack.pop()
        if isinstance(goal, Conjunction):
            stack += reversed(goal.args)
        elif isinstance(goal, Disjunction) and not variables(goal):
            stack.append(next(case for case in goal.args if run(1, 0, case)))
        else:
            yield Proof(partial(_itself, goal))


def _itself(goal: Goal) -> Goal:
    return goal


class _Proving(Rule):
    """A relation with one more argument, which its function is not given: the proof."""

    extra_args = 1

    def __init__(self, rule: Rule, prover: _Prover) -> None:
        super().__init__(rule.function, rule.tabled)
        self.rule, self.prover = rule, prover

    def body(self, args: Sequence[Term], keywords: tuple[str, ...] = ()) -> Goal:
        goal = self.rule.body(args[:-1], keywords[:-1])
        locality = Locality(goal, variables(args).__contains__)
        return self.prover.rewrite(goal, args[-1], locality)


class _Prover:
    def __init__(self) -> None:
        self._rules: dict[Rule, _Proving] = {}
        # The aggregates in the proof so far, under which the proofs of their items are to go.
        self.aggregates: list[tuple[Proof, _Site, tuple[Term, ...]]] = []

    def prove_answer(
        self, goal: Goal, shown: tuple[Term, ...], wanted: Term
    ) -> tuple[Term, tuple[Proof, ...]] | None:
        key, first = variant(wanted), None
        with closing(self._answers(goal, shown)) as answers:
            for values, read in islice(answers, _MOST_PASSED_OVER):
                if variant(values) == key:
                    return values, read()
                first = first or (values, read)
        return first and (first[0], first[1]())

    def prove_aggregates(self) -> None:
        """Prove each item of each aggregate, and each case of each `forallo`."""
        known: dict[object, tuple[Proof, ...]] = {}
        while self.aggregates:
            proof, site, values = self.aggregates.pop()
            goal, key = site.goal, (site, variant(values))
            first, second = goal.args[:2]
            if isinstance(goal, Aggregate):
                inner, inputs = second, variables(second).keys() - variables(first)
            else:
                inner, inputs = Conjunction((first, Once(second))), set(variables(goal))
            given = [
                pair for pair in zip(site.shown, values, strict=True) if pair[0].token in inputs
            ]
            if has_closure(inner) or variables([value for _, value in given]):
                continue
            if key not in known:
                whole = Conjunction((*[Eq(*pair) for pair in given], inner))
                answers = self._answers(whole, ())
                known[key] = tuple(item for _, read in answers for item in read())
            proof.because = known[key]

    def _answers(
        self, goal: Goal, shown: tuple[Term, ...]
    ) -> Generator[tuple[Term, Callable[[], tuple[Proof, ...]]]]:
        """The values of `shown` in each answer, with what reads the answer's proofs."""
        proof, query = anonymous(), Query(Clock())
        locality = Locality(goal, variables(shown).__contains__)
        first, answers = query.prepare(self.rewrite(goal, proof, locality), (shown, proof))
        with closing(query.solve(first)) as solutions:
            for _ in query.lazily(solutions):
                values, entries = spine(query.machine.copy(answers.term))[0]
                own: dict[Any, Term] = dict(zip(spine(values)[0], shown, strict=True))
                border = Naming(query.machine, Names(own).of)
                yield border.outward(values), partial(read_proofs, query.machine, border, entries)

    def rewrite(self, goal: Goal, proof: Term, locality: Locality) -> Goal:
        """A goal with the same answers, which also binds `proof` to the entries for its parts."""
        # A disjunction of comparisons must stay one constraint, and not branch.
        if type(goal) is Disjunction and not is_formula(goal):
            cases = operands(goal, Disjunction)
            return Disjunction(self.rewrite(case, proof, locality) for case in cases)
        parts: list[Goal] = []
        entries: list[tuple[Term, ...]] = []
        for part in operands(goal, Conjunction):
            below = anonymous()
            if all(isinstance(each, Eq | Connective | Exists) for each in subgoals(part)):
                parts.append(part)
            elif (opened := self._open(part, below, locality)) is not None:
                parts.append(opened)
                entries.append((below,))
            else:
                shown = free_variables(part, locality)
                parts.append(self._call(part, below))
                entries.append((_Site(self, part, shown), shown, below))
        return Conjunction((*parts, Primitive(_BIND, proof, tuple(entries)))) if entries else goal

    def _call(self, goal: Goal, proof: Term) -> Goal:
        if not isinstance(goal, Call) or is_library(goal.head):
            return goal
        if goal.head not in self._rules:
            self._rules[goal.head] = _Proving(goal.head, self)
        keywords = (*goal.keywords, "proof") if goal.keywords else ()
        return Call(self._rules[goal.head], (*goal.args, proof), keywords)

    def _open(self, goal: Goal, proof: Term, locality: Locality) -> Goal | None:
        """A goal that does not show itself, with its parts rewritten. For any other, None."""

        def rewritten(function: Callable[..., Any]) -> Callable[..., Goal]:
            @wraps(function)
            def later(*args: Term) -> Goal:
                made = as_goal(function(*args))
                return self.rewrite(made, proof, locality.including(made))

            return later

        match goal:
            case Disjunction() if not is_formula(goal):
                return self.rewrite(goal, proof, locality)
            case Exists():
                inner = self.rewrite(goal.args[0], proof, locality)
                return Exists(rewritten(goal.head), inner, goal.args[1:])
            case Once():
                return Once(self.rewrite(goal.args[0], proof, locality))
            case Conda():
                return Conda(self._clause(clause, proof, locality) for clause in goal.args)
            case Project():
                return Project(rewritten(goal.head), goal.args)
            case Call() if isinstance(goal.head, Delayed):
                return Call(Delayed(rewritten(goal.head.function)), goal.args)
            case Generated():
                return Call(Delayed(rewritten(goal.read)), ())
            case Call() if goal.head.is_alias:
                return self.rewrite(goal.body(), proof, locality)
            case Unfolding():
                return goal.proving(proof)
        return None

    def _clause(self, clause: Goal, proof: Term, locality: Locality) -> Goal:
        """A clause of `conda`, whose condition must stay apart from the rest."""
        first, rest = anonymous(), anonymous()
        condition = self.rewrite(clause.args[0], first, locality)
        then = self.rewrite(Conjunction(clause.args[1:]), rest, locality)
        return Conjunction((condition, then, Primitive(_BIND, proof, ((first,), (rest,)))))
