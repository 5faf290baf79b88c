"""Negation, aggregates and committed choice, each by a search that takes turns with the query's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from relational.engine import tabling
from relational.engine.constraints.base import Constraint, Postponed, constraints_of
from relational.engine.context import context_of
from relational.engine.delays import Delay, DelayedGoal, Stage, guarded
from relational.engine.errors import NotANumberError, UndecidedError
from relational.engine.goal import Goal
from relational.engine.residue import residue
from relational.engine.settle import Boundary, settle
from relational.engine.terms.border import Border
from relational.engine.terms.data import Missing
from relational.engine.terms.numbers import exact_sum
from relational.engine.terms.variables import Term, Timestamp, Token
from relational.engine.terms.walks import substitute
from relational.kernel import (
    ANSWER,
    Builtin,
    Call,
    Cell,
    Instruction,
    Machine,
    Outcome,
    Procedure,
    Search,
    Unify,
    cells,
    chain,
    deref,
    make_list,
    spine,
)

# Once a negated goal has an answer that depends on a variable, this many more calls are spent in
# looking for a sure one. They take about as long as the rest of a small query.
_PATIENCE = 1000


class Subquery(Delay):
    """A goal that waits for its `outer` variables, and then looks at another goal's answers.

    `procedure` takes their values, and then a cell for each of the `local` variables. An aggregate
    has two more terms: its procedure gives the template last, and its own last term is the result.
    """

    stage = Stage.SUBQUERY

    def __init__(
        self, goal: Goal, outer: Sequence[Token], local: Sequence[Token], procedure: Procedure
    ) -> None:
        self.goal, self.outer, self.local, self.procedure = goal, outer, local, procedure
        # A foreign goal does not show its variables, so we cannot tell when it has their values.
        self.has_foreign = False
        # What makes the result from the list of templates, if this is an aggregate.
        self.fold: Callable[[Machine, object], object] | None = None

    def resume(self, machine: Machine, *terms: Any) -> bool | Instruction:
        unknown = cells(make_list([*terms[: len(self.outer)]]), 1)
        if unknown or self.has_foreign:
            return self.wait(machine, terms, unknown)
        return Builtin(self.force, [*terms])

    def force(self, machine: Machine, *terms: Any) -> Outcome:
        return _Run(self, machine, terms, {}).next()

    def show(self, *values: Term) -> Goal:
        goal = substitute(self.goal, dict(zip(self.outer, values, strict=False)))
        return goal.with_args((*goal.args[:-1], values[-1])) if self.fold else goal  # type: ignore[no-any-return]


class _Floundering(Delay):
    """A subquery that was tried, and depends on variables that have no value.

    Its first term lists the values of the `hidden` cells, and then those variables. A table copies
    that term, but not the closures that hold the cells.
    """

    def __init__(self, subquery: Subquery, hidden: list[Cell]) -> None:
        self.subquery, self.hidden = subquery, hidden

    def resume(self, machine: Machine, *terms: Any) -> Instruction:
        return Builtin(self.force, [*terms])

    def force(self, machine: Machine, *terms: Any) -> Outcome:
        hidden = dict(zip(self.hidden, spine(terms[0])[0], strict=False))
        return _Run(self.subquery, machine, terms[1:], hidden).next()

    def show(self, *values: Term) -> Goal:
        return self.subquery.show(*values[1:])

    def inputs(self, *terms: Any) -> list[Cell]:
        return cells(make_list(spine(terms[0])[0][len(self.hidden) :]))


class _Run:
    def __init__(
        self, subquery: Subquery, machine: Machine, terms: tuple[Any, ...], hidden: dict[Cell, Any]
    ) -> None:
        self.subquery, self.machine, self.terms, self.hidden = subquery, machine, terms, hidden
        self.context = context = context_of(machine)
        self.start = machine.mark()
        for cell, value in hidden.items():
            if deref(cell) is cell:
                machine.bind(cell, value)
        local = [machine.fresh() for _ in subquery.local]
        self.template = machine.fresh()
        renamed = {**context.scope.renamed, **dict(zip(subquery.local, local, strict=True))}
        self.scope = context.inner(subquery.goal.name, renamed=renamed, began=Timestamp())
        context.isolate()
        context.enter(self.scope)
        args = [*terms[: len(subquery.outer)], *local, self.template]
        call = Call(subquery.procedure, args[: subquery.procedure.arity])
        self.search = Search(machine, chain([call, Builtin(settle, [Boundary.END])]))
        self.found: list[object] = []
        self.constraints: list[tuple[Any, object]] = []

    def next(self) -> Instruction:
        return self.search.next(self._step)

    def _step(self, machine: Machine, found: bool) -> Outcome:
        if not found:
            tabling.finish(self.context, self.scope, is_done=True)
            machine.restore(self.start)
            return guarded(machine, self._conclude)
        if host := self.context.host:
            host.refuse_constraints(self.context, self.subquery.goal)
        if isinstance(error := self.context.error.value, tuple):
            machine.restore(self.start)
            return Postponed.post(machine, error[0])
        needed, waiting = self._needs()
        if self.subquery.fold and not needed:
            copied = machine.copy(
                make_list([self.template, *(make_list(constraint.args) for constraint in waiting)]),
                self.start,
            )
            template, *args = spine(copied)[0]
            self.found.append(template)
            self.constraints += zip((constraint.post for constraint in waiting), args, strict=True)
            return self.next()
        is_sure = not (needed or waiting) or (not self.subquery.fold and self._has_sure(needed))
        tabling.finish(self.context, self.scope, is_done=False)
        machine.restore(self.start)
        if is_sure:
            return False
        if table := self.scope.table:
            for _, _, cell in self.context.known():
                if not cell.is_older(table[1]) and (deref(cell) is not cell or cell in needed):
                    self.hidden.setdefault(cell, cell)
        terms = (make_list([*self.hidden.values(), *needed]), *self.terms)
        return _Floundering(self.subquery, list(self.hidden)).wait(machine, terms, list(needed))

    def _needs(self) -> tuple[dict[Cell, None], list[Constraint]]:
        """The variables from outside that this answer binds or constrains, and its constraints."""
        machine = self.machine
        needed = [cell for cell in machine.changes(self.search.origin) if cell.is_older(self.start)]
        waiting: list[Constraint] = []
        if machine.has_constraints():
            held = (cell for constraint in constraints_of(machine) for cell in constraint.cells())
            outer = [cell for cell in held if cell.is_older(self.start)]
            waiting = residue(
                machine, [*outer, *cells(self.template)] if self.subquery.fold else outer
            )
        others = [
            *cells(make_list(needed)),
            *(cell for constraint in waiting for cell in constraint.cells()),
        ]
        return dict.fromkeys(
            [*needed, *(cell for cell in others if cell.is_older(self.start))]
        ), waiting

    def _has_sure(self, needed: dict[Cell, None]) -> bool:
        """Whether an answer that holds for any values comes soon. Others add to `needed`."""
        machine, fuel = self.machine, self.machine.fuel
        machine.fuel = _PATIENCE
        try:
            for _ in range(_PATIENCE):
                if machine.fuel <= 0 or self.search.advance() != ANSWER:
                    break
                more, waiting = self._needs()
                if not (more or waiting):
                    return True
                needed |= more
            return False
        finally:
            machine.fuel = fuel

    def _conclude(self) -> Outcome:
        fold = self.subquery.fold
        if fold is None:
            return True
        result = fold(self.machine, make_list(self.found))
        if result is None:
            return False
        again = [Builtin(function, spine(args)[0]) for function, args in self.constraints]
        return chain([Unify(self.terms[-1], result), *again]) or True


def folding(function: Callable[[Any], Any] | None) -> Callable[[Machine, object], object]:
    """An aggregate's function, as one of terms. It gives None where there is no result."""

    def fold(machine: Machine, items: object) -> object:
        if function is None:
            return items
        if function in (sum, min, max):  # As in SQL, these pass over missing values.
            items = make_list([item for item in spine(items)[0] if type(item) is not Missing])
        border = Border(machine)
        values = border.outward(items)
        if not values and function in (min, max):
            return None
        if function is sum:
            with suppress(NotANumberError):
                return exact_sum(values, machine)
        result: Any = function(values)
        return border.inward(tuple(result) if hasattr(result, "__next__") else result)

    return fold


class CommittedChoice(Delay):
    """`onceo` or `conda`: each answer of a condition, or if it has none, the other case.

    Its terms are the values of the goal's `variables`. It cannot commit to an answer that rests on
    a function which has still to be called, so then it waits for that function's inputs.
    """

    stage = Stage.SUBQUERY

    def __init__(
        self, goal: Goal, variables: Sequence[Token], cases: Sequence[Procedure], is_once: bool
    ) -> None:
        self.goal, self.variables, self.is_once = goal, variables, is_once
        self.condition, self.then, self.otherwise = cases
        self.origin = self
        # True if the condition has only equations and comparisons, and so one answer at most.
        self.is_simple = False

    def resume(self, machine: Machine, *terms: Any) -> bool | Instruction:
        # Domains from outside are labelled first, or the condition would choose among their values.
        return chain([Builtin(settle, [Boundary.CONDITION]), Builtin(self.run, [*terms])]) or True

    def force(self, machine: Machine, *terms: Any) -> Instruction:
        return self.run(machine, *terms, is_forced=True)

    def show(self, *values: Term) -> Goal:
        return substitute(self.goal, dict(zip(self.variables, values, strict=True)))  # type: ignore[no-any-return]

    def run(self, machine: Machine, *terms: Any, is_forced: bool = False) -> Instruction:
        context = context_of(machine)
        context.forbid_speculation()
        args = [*terms[: self.condition.arity]]
        if self.is_simple and not context.host and (case := self._case(machine, args)):
            return Call(case, args)
        outer, start, before = context.scope, machine.mark(), _waiting_calls(machine)
        # A table cannot hold a goal that waits.
        is_forced = is_forced or outer.is_forced or outer.table is not None
        inner = context.inner(self.goal.name, is_committed=True, is_forced=is_forced)
        context.enter(inner)
        ending = Builtin(settle, [Boundary.CONDITION])
        search = Search(machine, chain([Call(self.condition, args), ending]))

        def step(machine: Machine, found: bool, is_first: bool = False) -> Outcome:
            tabling.finish(context, inner, is_done=not found)
            context.enter(outer)
            if not found:
                return is_first and Call(self.otherwise, args)
            waiting = _waiting_calls(machine) if is_first else {}
            if calls := [call for key, call in waiting.items() if key not in before]:
                if is_forced:
                    name, culprit = self.goal.name, calls[0].as_goal(Border(machine)).name
                    raise UndecidedError(
                        f"{name} cannot choose, since {culprit} waits for a value. Put the goal "
                        f"that gives it before the {name}."
                    )
                held = [cell for call in calls for cell in call.cells() if cell.is_older(start)]
                machine.restore(start)
                return self.wait(machine, terms, cells(make_list([*terms, *held])))
            then = Call(self.then, args)
            return then if self.is_once or search.is_exhausted else iter((then, search.next(step)))

        return search.next(lambda machine, found: step(machine, found, is_first=True))

    def _case(self, machine: Machine, args: list[Any]) -> Procedure | None:
        """Run a simple condition, and give what follows, unless a constraint has a say."""
        if machine.has_constraints():
            return None
        search, fuel = Search(machine, Call(self.condition, args), fair=False), machine.fuel
        holds, machine.fuel = search.advance() == ANSWER, fuel
        if holds and not machine.has_constraints():
            return self.then
        machine.restore(search.origin)
        return None if holds else self.otherwise


def _waiting_calls(machine: Machine) -> dict[object, DelayedGoal]:
    """The goals that wait to call Python, by keys that last until one of their cells is bound."""
    return {
        (goal.args[0].origin, *goal.cells()): goal
        for goal in (machine.constraints() if machine.has_constraints() else ())
        if isinstance(goal, DelayedGoal) and goal.args[0].origin
    }
