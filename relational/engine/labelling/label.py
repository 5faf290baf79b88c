"""The goals that label, and which constraints a solver can be given.

The domains, and the constraints that are about their integers alone, become a `Model`. A variable
that any other constraint waits on is labelled first, here, so that the constraint has its say.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from relational.engine.constraints import narrowing
from relational.engine.constraints.arithmetic import Comparison, Either
from relational.engine.constraints.base import Constraint, constraints_of
from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.domains import (
    InDomain,
    IntegerConstraint,
    domain_of,
    replace_set,
)
from relational.engine.constraints.expressions import FormReader
from relational.engine.constraints.interval_sets import IntervalSet
from relational.engine.context import context_of
from relational.engine.control import TimeLimitError
from relational.engine.errors import OperandError
from relational.engine.labelling.model import Model
from relational.engine.labelling.pieces import Domains, Statement
from relational.engine.labelling.wishes import Bounded, Objective, Unseen, is_free, key_of
from relational.finite import Row, formulas
from relational.finite.encoding import MAX_BITS
from relational.finite.flattening import definitions, needed
from relational.kernel import (
    Builtin,
    Cell,
    Instruction,
    Machine,
    Outcome,
    Test,
    cells,
    chain,
    make_list,
    suspension,
)

# When time runs out, the best solution so far has this long to become an answer.
_GRACE_SECONDS = 1.0


def label(machine: Machine) -> Outcome:
    """Take at least one of the variables that have domains towards its values."""
    waiting = constraints_of(machine)
    domains = {each.args[0]: each.values for each in waiting if isinstance(each, InDomain)}
    return _label(machine, domains, [each for each in waiting if not isinstance(each, InDomain)])


def label_only(machine: Machine, *terms: Any) -> Outcome:
    """Give each of these terms its values, and leave other domains as they are."""
    unknown = cells(make_list([*terms]))
    domains = {cell: values for cell in unknown if (values := domain_of(machine, cell))}
    others = [each for each in constraints_of(machine) if not isinstance(each, InDomain)]
    step = Builtin(_label, [domains, others])
    return not domains or chain([step, Builtin(label_only, [*domains])]) or True


def is_numeric(machine: Machine, cell: Cell) -> bool:
    """True if a variable has constraints, and they are all of the kinds that a solver takes."""
    kinds = Bounded, Comparison, Differ, Either, IntegerConstraint
    watchers = [each for each in machine.watchers(cell) if not isinstance(each, Unseen)]
    return bool(watchers) and all(isinstance(each, kinds) for each in watchers)


def _label(machine: Machine, domains: Domains, others: list[Constraint]) -> Outcome:
    wishes = {type(each): each for each in others if is_free(machine) and each.is_silent}
    bounded, unseen = wishes.get(Bounded), wishes.get(Unseen)
    others = [each for each in others if not isinstance(each, Bounded | Unseen)]
    if bounded or unseen or (others and len(domains) > 1):
        statement, stated, blocked = statement_of(machine, domains, others)
        if not blocked:
            return Labelling(machine, statement, stated, bounded, unseen).start()
        domains = {x: domains[x] for x in blocked}
    elif len(domains) > 1:  # Nothing ties them, so they need not be looked over after each value.
        in_order = sorted(domains.items(), key=lambda pair: pair[1].size)
        return chain([Builtin(_label, [dict([pair]), []]) for pair in in_order]) or True
    x = min(domains, key=lambda cell: domains[cell].size)
    values = domains[x]
    if values.size <= MAX_BITS:
        return (machine.unify(x, value) for value in values.members())
    for either in others:
        # A disjunction has fewer cases than a wide domain has halves.
        if isinstance(either, Either) and x in either.cells():
            machine.retire(either)
            return either.cases()
    middle = (values.low + values.high) // 2
    halves = [values.at_most(middle), values.at_least(middle + 1)]
    if bounded:
        # From the wrong end, each answer would beat the last by one.
        halves.sort(key=lambda half: _least(machine, x, half, bounded.args[1]))
    return (replace_set(machine, x, half) for half in halves)


def _least(machine: Machine, x: Cell, values: IntervalSet, cost: object) -> Any:
    """The least that a cost could be, if a variable had these values."""
    state = machine.mark()
    try:
        replace_set(machine, x, values)
        return narrowing.bounds(machine, FormReader(machine).form(cost).lower())[0]
    except ZeroDivisionError:
        return 0
    finally:
        machine.restore(state)


def statement_of(
    machine: Machine, domains: Domains, constraints: Sequence[Constraint]
) -> tuple[Statement, list[Constraint], list[Cell]]:
    """What constraints say of some domains, those that say it, and the variables of the rest."""
    lowered = {each: each.lower(machine) for each in constraints}
    variables = {
        each: each.cells() if formula is None else formulas.variables(formula)
        for each, formula in lowered.items()
    }
    reaching = [each for each, held in variables.items() if not domains.keys() >= {*held}]
    defined = definitions([lowered[each] for each in reaching if each.is_exact], domains)
    given: dict[Constraint, formulas.Formula] = {}
    blocked: dict[Any, None] = {}
    for constraint, formula in lowered.items():
        held = variables[constraint]
        ours = [x for x in held if x in domains or x in defined]
        if formula is not None and len(ours) == len(held):
            given[constraint] = formula
        elif ours:
            blocked.update(dict.fromkeys(x for x in needed(ours, defined) if x in domains))
    inexact = [each for each in given if not each.is_exact]
    return Statement(domains, [*given.values()], defined, inexact), [*given], [*blocked]


class Labelling:
    """Binds the rows of a model, each as an alternative."""

    def __init__(
        self,
        machine: Machine,
        statement: Statement,
        stated: Sequence[Constraint],
        bounded: Constraint | None = None,
        unseen: Constraint | None = None,
    ) -> None:
        self.machine, self.statement, self.unseen = machine, statement, unseen
        self.key: Hashable = None
        objective, costs = self._costs(bounded)
        shown = cells(unseen.args[1]) if unseen else []
        # Under a cost that the model lacks, two rows that show the same may differ in cost.
        is_projected = (
            unseen is not None
            and (bounded is None or bool(costs))
            and set(shown) < statement.domains.keys()
        )
        self.model = Model(
            machine,
            statement,
            objective,
            costs,
            dict.fromkeys(shown) if is_projected else None,
            lambda: unseen is not None and self.key in unseen.args[0].keys,
        )
        # What every row meets need not run again, unless it gives a defined variable its value.
        defined = statement.defined
        self.met: list[Any] = [
            each
            for each, formula in zip(stated, statement.formulas, strict=True)
            if not (defined and any(x in defined for x in formulas.variables(formula)))
        ]
        # A disjunction repeats an answer for each case that holds, if repeats are wanted.
        self.repeaters: list[Any] = []
        if unseen is None and (objective is None or objective.most != 1):
            self.repeaters = [each for each in self.met if not each.is_exact]

    def _costs(self, bounded: Constraint | None) -> tuple[Objective | None, list[Any]]:
        """The objective and its costs, if the statement's variables decide them all."""
        if bounded is None:
            return None, []
        reader, (objective, *terms) = FormReader(self.machine), bounded.args
        try:
            costs = [reader.form(term).lower() for term in terms]
        except (ZeroDivisionError, OperandError):
            return None, []  # The query sees to that at its answers.
        known = self.statement.domains.keys() | self.statement.defined.keys()
        is_decided = all(known.issuperset(formulas.variables(cost)) for cost in costs)
        return (objective, costs) if is_decided and not reader.is_symbolic else (None, [])

    def start(self) -> Iterator[Any]:
        self.met += map(self.machine.restriction, self.statement.domains)
        if self.model.own.whole:
            self._retire()
            self.met = []
        return self._alternatives()

    def _retire(self) -> None:
        for constraint in self.met:
            self.machine.retire(constraint)

    def _alternatives(self) -> Iterator[Any]:
        model = self.model
        try:
            for row in model.rows():
                if row is None:
                    # If time has run out, that must be seen here, where the incumbent is.
                    self.machine.poll()
                yield self._bind(row)
        except TimeLimitError:
            if model.incumbent is not None and model.is_solution(model.incumbent):
                with context_of(self.machine).clock.postponed(_GRACE_SECONDS):
                    yield self._bind(model.incumbent)
            raise

    def _bind(self, row: Row | None) -> Outcome:
        machine, model = self.machine, self.model
        if row is None:
            return bind(machine, (), row)
        self._retire()
        bind(machine, self.statement.domains, row)
        if self.unseen:
            self.key = key_of([self.unseen.args[1]])
        if not self.repeaters:
            return True
        # Their cases multiply, so the rest are dropped as soon as there are answers enough.
        costs, steps = model.costs_of(row), list[Instruction]()
        for either in self.repeaters:
            steps += [either.cases(), Test(lambda _: model.objective.allows(costs), [])]
        return chain(steps) or True


def bind(machine: Machine, variables: Iterable[Cell], row: Row | None) -> bool | Instruction:
    """Give variables the values of a row. With none, let other branches have a turn, and fail."""
    if row is None:
        return suspension(Test(lambda _: False, []))
    return machine.unify_each([*variables], [*row])
