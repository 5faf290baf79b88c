"""One goal as instructions.

The body of a definition is a *template*: it becomes clauses, whose cells are new at each call. Any
other goal runs once, on the very cells that it has. A disjunction is a call of a procedure made
for it, so the kernel knows no choice but that among clauses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Sized
from functools import partial
from itertools import groupby
from math import prod
from typing import Any, Protocol

from relational import kernel
from relational.engine import order, planner, subqueries
from relational.engine.constraints import arithmetic
from relational.engine.constraints.disequality import Differ, HasType
from relational.engine.constraints.domains import Domain
from relational.engine.constraints.ends import Empty
from relational.engine.constraints.expressions import NAMES, OPPOSITES, as_comparison
from relational.engine.delays import Step
from relational.engine.expressions import Compare, Expression
from relational.engine.goal import (
    Conjunction,
    Connective,
    Disjunction,
    Eq,
    Exists,
    Foreign,
    Goal,
    Kind,
    Primitive,
    Stream,
    operands,
)
from relational.engine.order import Item
from relational.engine.settle import Boundary, settle
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import exact
from relational.engine.terms.variables import Term, Token, is_var, new_token, variable_for
from relational.engine.terms.walks import variables
from relational.kernel import Arithmetic, Builtin, Instruction, Procedure, Solves, Struct, Test
from relational.logic import foreign
from relational.logic.compiler import tracing
from relational.logic.compiler.definitions import Signature, subgoals
from relational.logic.compiler.locality import Locality
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call, fresh
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project

_TOTAL = ("+", "*", "neg", "abs", "min", "max", "num")
# A longer sum is kept flat, so that it is not a deep term. The kernel adds up only pairs.
_MAX_NESTED_SUM = 16
# From about this many inequalities, two sweeps cost less than the propagation that they may save.
_MIN_SWEPT = 12


class Linker(Protocol):
    """What a body needs of the program that it belongs to."""

    is_traced: bool

    def kind(self, goal: Goal) -> Kind: ...
    def call(self, signature: Signature, terms: list[Any], body: Body) -> Instruction: ...
    def late(self, goal: Project | Stream, terms: list[Any], body: Body) -> Instruction: ...


class Body:
    """Compiles `root`. It is `is_late` if it was made while the query ran."""

    def __init__(
        self, linker: Linker, border: Border, root: Goal, is_given: Callable[[Token], bool]
    ):
        self.linker, self.border, self.root = linker, border, root
        self.locality = Locality(root, is_given)
        self.planning = order.ONCE
        self.is_late = False
        # The procedure that a library relation's calls of itself go straight to, if any.
        self.itself: tuple[Signature, Procedure] | None = None
        self._is_template = False
        self._taken: frozenset[Token] = frozenset()
        self._opened: set[Token] = set()
        # Procedures are filled from a queue, so that deep nesting needs no recursion.
        self._unfilled: list[Callable[[], None]] = []

    def once(self) -> Instruction | None:
        first = kernel.chain(self._conjunction(self.root))
        self._finish()
        return first

    def define(self, procedure: Procedure, parameters: Sequence[Term]) -> None:
        self._fill(procedure, self._terms(parameters), self.root, True, self._taken)
        self._finish()

    def _finish(self) -> None:
        while self._unfilled:
            self._unfilled.pop()()

    def _terms(self, values: Iterable[Term]) -> list[Any]:
        return [*map(self.border.inward, values)]

    def _fill(
        self,
        procedure: Procedure,
        head: list[Any],
        goal: Goal,
        is_template: bool,
        taken: frozenset[Token],
        is_split: bool = False,
    ) -> None:
        self._is_template, self._taken = is_template, taken
        whole = not is_split and is_formula(goal)
        for case in [goal] if whole else operands(goal, Disjunction):
            body = self._conjunction(case)
            if is_template:
                procedure.add(kernel.compile_clause(head, body))
            else:
                procedure.add(kernel.clause_of(kernel.chain(body)))

    def _auxiliary(self, goal: Goal, head: list[Any], is_split: bool = False) -> Procedure:
        procedure = Procedure("", len(head))
        fill = partial(self._fill, procedure, head, goal, self._is_template, self._taken, is_split)
        self._unfilled.append(fill)
        return procedure

    def _shared(self, goal: Goal) -> list[Any]:
        """The cells that an auxiliary procedure for `goal` must be passed."""
        return self._terms(self.locality.shared(goal)) if self._is_template else []

    def _conjunction(self, goal: Goal) -> list[Instruction]:
        items: list[Item] = []
        stack = [goal]
        while stack:
            goal = stack.pop()
            if isinstance(goal, Conjunction) or (type(goal) is Disjunction and len(goal.args) == 1):
                stack += reversed(goal.args)
            elif isinstance(goal, Exists):
                stack.append(self._open(goal))
            elif isinstance(goal, Not) and (opposite := self._opposite(goal)) is not None:
                stack.append(opposite)
            else:
                items += self._items(goal)
        if len(items) < 2:
            return [item.instruction for item in items]
        return [
            Builtin(planner.plan, [*map(_as_term, it)]) if type(it) is list else it.instruction  # type: ignore[union-attr]
            for it in order.arranged(_swept(_domains_first(items)), self.planning)
        ]

    def _open(self, goal: Exists) -> Goal:
        """The goal within `fresh`. One that is used twice has new variables each time."""
        tokens = {variable.token for variable in goal.args[1:]}
        is_old = self.is_late and any(map(self.locality.is_given, tokens))
        if is_old or not tokens.isdisjoint(self._opened):
            again = fresh(goal.head)
            self.locality = self.locality.including(again)
            return again.args[0]  # type: ignore[no-any-return]
        self._opened |= tokens
        return goal.args[0]  # type: ignore[no-any-return]

    def _opposite(self, negation: Not) -> Goal | None:
        """A negation as a constraint that propagates, if it can be said as one."""
        goal = negation.args[0]
        is_simple = type(goal) is Eq or _is_total(goal)
        if not is_simple or self.locality.split(negation, self._taken)[1]:
            return None
        return Primitive(Differ.operation, *goal.args) if type(goal) is Eq else _negated(goal)

    def _items(self, goal: Goal) -> list[Item]:
        kind, instruction = self.linker.kind(goal), self._instruction(goal)
        if self.linker.is_traced and (show := _shower(goal, instruction)):
            instruction = tracing.traced(instruction, show, kind <= Kind.LOOKUP)
        item = Item(kind, instruction, goal, isinstance(goal, Compare) and goal.head == "==")
        if isinstance(goal, Aggregate) and goal.head is None:
            # While it waits, no other goal may settle on a Python list for its result.
            return [*self._items(Primitive(HasType.operation, goal.args[2], tuple)), item]
        if kind is not Kind.BARRIER or isinstance(goal, Call | Disjunction):
            return [item]
        boundary = Boundary.CONDITION if isinstance(goal, Once | Conda) else Boundary.FOREIGN
        return [Item(kind, Builtin(settle, [boundary]), goal), item]

    def _instruction(self, goal: Goal) -> Instruction:
        match goal:
            case Eq():
                return kernel.Unify(*self._terms(goal.args))
            case Call():
                signature = Signature.of(goal)
                return self.linker.call(signature, self._terms(signature.terms(goal.args)), self)
            case Compare():
                solves = Solves.ADDEND if goal.head == "==" else Solves.NOTHING
                args = [*map(self._expression, goal.args), goal.head]
                return Arithmetic(arithmetic.Comparison.post, args, goal.head, solves)
            case Lookup():
                return kernel.Call(goal.head.procedure(len(goal.args)), self._terms(goal.args))
            case Primitive() if goal.head.kind <= Kind.TEST:
                expects = kernel.NIL if goal.head is Empty.operation else None
                return Test(goal.head.function, self._terms(goal.args), expects)
            case Primitive():
                return Builtin(goal.head.function, self._terms(goal.args))
            case Disjunction():
                return self._disjunction(goal)
            case Not() | ForAll() | Aggregate():
                return self._subquery(goal)
            case Once() | Conda():
                return self._committed(goal)
            case Project() | Stream():
                return self.linker.late(goal, self._terms(goal.args), self)
            case Foreign():
                return Builtin(foreign.call, [goal])
        raise TypeError(f"{goal!r} is not a goal that can be run")

    def _expression(self, term: Term) -> object:
        if not isinstance(term, Expression):
            return self.border.inward(term) if is_var(term) else exact(term)
        if term.head == "num":
            return self._expression(term.args[0])
        if term.head == "truth":
            return self._formula(term.args[0])
        if term.head != "+" or len(term.args) > _MAX_NESTED_SUM:
            return Struct(NAMES.get(term.head, term.head), [*map(self._expression, term.args)])
        total = self._expression(term.args[0])
        for arg in term.args[1:]:
            is_negated = isinstance(arg, Expression) and arg.head == "neg"
            addend = self._expression(arg.args[0] if is_negated else arg)
            total = Struct("-" if is_negated else "+", [total, addend])
        return total

    def _disjunction(self, goal: Goal) -> Instruction:
        shared = self._shared(goal)
        call = kernel.Call(self._auxiliary(goal, shared, is_split=True), shared)
        if not is_formula(goal):
            return call
        return Builtin(arithmetic.Either.post, [self._formula(goal), Struct(Step(call), shared)])

    def _formula(self, goal: Goal) -> Struct:
        if isinstance(goal, Compare):
            return Struct(goal.head, [*map(self._expression, goal.args)])
        if not isinstance(goal, Connective):
            equation = Struct("=", self._terms(goal.args))
            return equation if isinstance(goal, Eq) else Struct("\\+", [equation])
        kind = Disjunction if isinstance(goal, Disjunction) else Conjunction
        return Struct(
            ";" if kind is Disjunction else ",", [*map(self._formula, operands(goal, kind))]
        )

    def _subquery(self, goal: Goal) -> Instruction:
        outer, local = self.locality.split(goal, self._taken)
        # Its variables are new at each run, so it is a template even within a goal that is not.
        border = Border(self.border.store)
        border.hides_goals = True
        inner, head, result = goal.args[0], [*outer, *local], []
        if isinstance(goal, ForAll):
            inner = Conjunction((inner, Not(goal.args[1])))
        elif isinstance(goal, Aggregate):
            head.append(template := variable_for(new_token()))
            inner, result = Conjunction((goal.args[1], Eq(template, inner))), [goal.args[2]]
        body = Body(self.linker, border, inner, self.locality.is_given)
        body.locality, body.planning, body.is_late = self.locality, self.planning, self.is_late
        body._opened = self._opened
        body._taken = self._taken.union(() if isinstance(goal, Not) else variables(goal.args[0]))
        procedure = Procedure("", len(head))
        body.define(procedure, head)
        tokens = ([it.token for it in outer], [it.token for it in local])
        subquery = subqueries.Subquery(goal, *tokens, procedure)
        subquery.has_foreign = any(isinstance(it, Foreign) for it in subgoals(inner))
        subquery.fold = subqueries.folding(goal.head) if isinstance(goal, Aggregate) else None
        return Builtin(subquery.resume, self._terms([*outer, *result]))

    def _committed(self, goal: Goal) -> Instruction:
        parts: tuple[Goal, ...]
        if isinstance(goal, Once):
            parts = goal.args[0], Conjunction(()), Disjunction(())
        elif goal.args:
            first, *others = goal.args[0].args
            rest = Conda(goal.args[1:]) if goal.args[1:] else Disjunction(())
            parts = first, Conjunction(others), rest
        else:
            parts = Disjunction(()), Disjunction(()), Disjunction(())
        shared = self._terms(variables(goal).values()) if self._is_template else []
        procedures = [self._auxiliary(part, shared) for part in parts]
        cases = subqueries.Cases(goal.name, procedures, isinstance(goal, Once))
        return Builtin(subqueries.soft_cut, [cases, *shared])


def _domains_first(items: list[Item]) -> list[Item]:
    """The same, but small domains go ahead of recursions, as equations do.

    A table cannot wait for them, and would take its variables for real numbers.
    """
    if not any(item.kind is Kind.RECURSION for item in items):
        return items
    counts = [_points(item.goal) if item.kind is Kind.CONSTRAINT else 0 for item in items]
    if prod(filter(None, counts)) > planner.MAX_ENUMERATED:
        return items
    pairs = zip(items, counts, strict=True)
    return [item._replace(kind=Kind.EQUATION) if count else item for item, count in pairs]


def _points(goal: Goal) -> int:
    """How many combinations of values a goal allows, if it states domains, and otherwise 0."""
    match goal.name, goal.args:
        case "domaino", (_, Domain(values=values)):
            return len(values)
        case "all_domaino", (tuple(terms) | list(terms), Sized() as values):
            return int(len(values) ** len(terms))
    return 0


def _swept(items: list[Item]) -> list[Item]:
    """The same, but a long run of inequalities gets its domains and bounds before it is posted."""
    if sum(type(it.goal) is Compare for it in items) < _MIN_SWEPT:
        return items
    result: list[Item] = []
    for _, group in groupby(items, lambda it: it.kind is Kind.CONSTRAINT or _is_inequality(it)):
        run = list(group)
        if len(bounds := [it for it in run if _is_inequality(it)]) >= _MIN_SWEPT:
            sweep = Test(arithmetic.sweep, [Struct("", [*it.instruction.args]) for it in bounds])
            run = [it for it in run if it.kind is Kind.CONSTRAINT]
            run += [Item(Kind.CONSTRAINT, sweep, bounds[0].goal), *bounds]
        result += run
    return result


def _is_inequality(item: Item) -> bool:
    goal = item.goal
    is_plain = isinstance(item.instruction, Arithmetic) and isinstance(goal, Compare)
    return is_plain and goal.head[0] in "<>" and not goal.implication()  # type: ignore[attr-defined]


def _as_term(item: Item) -> Struct:
    return Struct(Step(item.instruction), item.instruction.args)


def is_formula(goal: Goal) -> bool:
    """True of a disjunction of comparisons, which domains let wait rather than branch."""
    if type(goal) is not Disjunction or len(goal.args) < 2:
        return False
    return all(isinstance(it, Connective | Compare) for it in subgoals(goal))


def _is_total(goal: Goal) -> bool:
    """True of comparisons, joined in any way, of which none can be undefined."""
    stack: list[Any] = [goal]
    while stack:
        part = stack.pop()
        if isinstance(part, Expression) and part.head == "truth":
            continue
        if isinstance(part, Expression) and part.head not in _TOTAL:
            last = part.args[-1]
            if part.head not in ("/", "//", "%", "**") or type(last) is not int or last <= 0:
                return False
        elif isinstance(part, Goal) and not isinstance(part, Connective | Compare):
            return False
        stack += part.args if isinstance(part, Goal | Expression) else ()
    return True


def _negated(goal: Goal) -> Goal:
    """The opposite of total comparisons, with at most one answer."""
    if isinstance(goal, Compare):
        return Compare(OPPOSITES[goal.head], *goal.args)
    if isinstance(goal, Disjunction):
        return Conjunction(map(_negated, goal.args))
    once = [it if isinstance(it, Compare) else _negated(_negated(it)) for it in goal.args]
    return Disjunction(Conjunction((*once[:n], _negated(it))) for n, it in enumerate(goal.args))


def _shower(goal: Goal, instruction: Any) -> Callable[[Border, list[Any]], Goal] | None:
    """How a trace shows a goal, given the terms of its instruction."""
    if isinstance(goal, Call):
        return lambda border, terms: Signature.of(goal).call([*map(border.outward, terms)])
    if isinstance(goal, Compare):
        return lambda border, terms: as_comparison(border, *terms)
    if isinstance(goal, Eq | Lookup | Primitive):
        return lambda border, terms: goal.with_args(map(border.outward, terms))
    return (lambda border, terms: goal) if isinstance(goal, Foreign) else None
