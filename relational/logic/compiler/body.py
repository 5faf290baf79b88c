"""One goal as instructions.

The body of a definition is a *template*: it becomes clauses, whose cells are new at each call. Any
other goal runs once, on the very cells that it has. A disjunction is a call of a procedure made
for it, so the kernel knows no choice but that among clauses.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from relational import kernel
from relational.engine import order, planner, subqueries
from relational.engine.constraints import arithmetic
from relational.engine.constraints.disequality import Differ, HasType
from relational.engine.constraints.ends import Empty
from relational.engine.delays import Functor
from relational.engine.expressions import Compare
from relational.engine.goal import (
    Conjunction,
    Disjunction,
    Eq,
    Exists,
    Foreign,
    Generated,
    Goal,
    Kind,
    Primitive,
    operands,
)
from relational.engine.order import Item
from relational.engine.settle import Boundary, settle
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Term, Token, new_token, variable_for
from relational.engine.terms.walks import variables
from relational.kernel import Builtin, Bypass, Instruction, Procedure, Struct, Test
from relational.logic import foreign
from relational.logic.compiler import comparisons, tracing
from relational.logic.compiler.definitions import Signature, subgoals
from relational.logic.compiler.locality import Locality
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call, fresh
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project

_ONLY_EQUATIONS = {Kind.EQUATION}


class Linker(Protocol):
    """What a body needs of the program that it belongs to."""

    is_traced: bool

    def kind(self, goal: Goal) -> Kind: ...
    def call(
        self, signature: Signature, terms: list[Any], body: Body
    ) -> tuple[Kind, Instruction]: ...
    def late(self, goal: Project | Generated, terms: list[Any], body: Body) -> Instruction: ...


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
        self._fill(procedure, self.border.terms(parameters), self.root, True, self._taken)
        self._finish()

    def _finish(self) -> None:
        while self._unfilled:
            self._unfilled.pop()()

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
        whole = not is_split and comparisons.is_formula(goal)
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
        return self.border.terms(self.locality.shared(goal)) if self._is_template else []

    def _conjunction(self, goal: Goal) -> list[Instruction]:
        items: list[Item] = []
        stack = [goal]
        while stack:
            goal = stack.pop()
            if type(goal) is Call:
                items.append(self._call(goal))
            elif isinstance(goal, Conjunction) or (
                type(goal) is Disjunction and len(goal.args) == 1
            ):
                stack += reversed(goal.args)
            elif isinstance(goal, Exists):
                stack.append(self._open(goal))
            elif isinstance(goal, Not) and (opposite := self._opposite(goal)) is not None:
                stack.append(opposite)
            else:
                items += self._items(goal)
        kinds = {item.kind for item in items}
        if len(items) < 2 or kinds == _ONLY_EQUATIONS:
            return [item.instruction for item in items]
        if Kind.RECURSION in kinds:
            items = comparisons.domains_first(items)
        if Kind.TEST in kinds:
            items = comparisons.swept(items)
        return [*map(_instruction_of, order.arranged(items, self.planning))]

    def _call(self, goal: Call) -> Item:
        signature = Signature.of(goal)
        terms = self.border.terms(signature.terms(goal.args))
        kind, instruction = self.linker.call(signature, terms, self)
        if self.linker.is_traced:
            instruction = tracing.traced(goal, instruction, kind)
        return Item(kind, instruction, goal)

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
        is_simple = type(goal) is Eq or comparisons.is_total(goal)
        if not is_simple or self.locality.split(negation, self._taken)[1]:
            return None
        return (
            Primitive(Differ.operation, *goal.args)
            if type(goal) is Eq
            else comparisons.negated(goal)
        )

    def _items(self, goal: Goal) -> list[Item]:
        kind, instruction = self.linker.kind(goal), self._instruction(goal)
        if self.linker.is_traced:
            instruction = tracing.traced(goal, instruction, kind)
        item = Item(kind, instruction, goal, isinstance(goal, Compare) and goal.head == "==")
        if isinstance(goal, Aggregate) and goal.head is None:
            # While it waits, no other goal may settle on a Python list for its result.
            return [*self._items(Primitive(HasType.operation, goal.args[2], tuple)), item]
        if kind is not Kind.BARRIER or isinstance(goal, Disjunction):
            return [item]
        boundary = Boundary.CONDITION if isinstance(goal, Once | Conda) else Boundary.FOREIGN
        return [Item(kind, Builtin(settle, [boundary]), goal), item]

    def _instruction(self, goal: Goal) -> Instruction:
        match goal:
            case Eq():
                return kernel.Unify(*self.border.terms(goal.args))
            case Compare():
                return comparisons.comparison(self.border, goal)
            case Lookup():
                return kernel.Call(
                    goal.head.procedure(len(goal.args)), self.border.terms(goal.args)
                )
            case Primitive() if goal.head.kind <= Kind.TEST:
                expects = kernel.NIL if goal.head is Empty.operation else None
                test = Test(goal.head.function, self.border.terms(goal.args), expects)
                if self._is_template and goal.name in kernel.INTRINSICS:
                    test.intrinsic = goal.name
                return test
            case Primitive():
                return Builtin(goal.head.function, self.border.terms(goal.args))
            case Disjunction():
                return self._disjunction(goal)
            case Not() | ForAll() | Aggregate():
                return self._subquery(goal)
            case Once() | Conda():
                return self._soft_cut(goal)
            case Project() | Generated():
                return self.linker.late(goal, self.border.terms(goal.args), self)
            case Foreign():
                return Builtin(foreign.call, [goal])
        raise TypeError(f"{goal!r} is not a goal that can be run")

    def _disjunction(self, goal: Goal) -> Instruction:
        shared = self._shared(goal)
        call = kernel.Call(self._auxiliary(goal, shared, is_split=True), shared)
        if not comparisons.is_formula(goal):
            return call
        terms = [comparisons.formula(self.border, goal), Struct(Functor(call), shared)]
        either = Builtin(arithmetic.Either.post, terms)
        if not self._is_template:
            return either
        # Mostly no variable has a domain, and then the formula need not even be built.
        (waiting := Procedure("", len(shared))).add(kernel.compile_clause(shared, [either]))
        bypass = Bypass(call.procedure, lambda _, *args: kernel.Call(waiting, [*args]))
        return Builtin(bypass, shared)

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
        tokens = ([each.token for each in outer], [each.token for each in local])
        subquery = subqueries.Subquery(goal, *tokens, procedure)
        subquery.has_foreign = any(isinstance(part, Foreign) for part in subgoals(inner))
        subquery.fold = subqueries.folding(goal.head) if isinstance(goal, Aggregate) else None
        return Builtin(subquery.resume, self.border.terms([*outer, *result]))

    def _soft_cut(self, goal: Goal) -> Instruction:
        parts: tuple[Goal, ...]
        if isinstance(goal, Once):
            parts = goal.args[0], Conjunction(()), Disjunction(())
        elif goal.args:
            first, *others = goal.args[0].args
            rest = Conda(goal.args[1:]) if goal.args[1:] else Disjunction(())
            parts = first, Conjunction(others), rest
        else:
            parts = Disjunction(()), Disjunction(()), Disjunction(())
        held = variables(goal)
        terms = self.border.terms(held.values())
        cases = [self._auxiliary(part, terms if self._is_template else []) for part in parts]
        choice = subqueries.CommittedChoice(goal, [*held], cases, isinstance(goal, Once))
        is_simple = all(isinstance(part, Eq | Compare) for part in operands(parts[0], Conjunction))
        choice.is_simple = is_simple and not self.linker.is_traced
        return Builtin(choice.run, terms)


def _instruction_of(step: Item | list[Item]) -> Instruction:
    if not isinstance(step, list):
        return step.instruction
    goals = [item.instruction for item in step]
    return Builtin(planner.plan, [Struct(Functor(goal), goal.args) for goal in goals])
