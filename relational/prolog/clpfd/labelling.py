"""The search of `labeling/2`, in SWI-Prolog's order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

from relational.engine.constraints.base import constraints_on, unbound
from relational.engine.constraints.domains import as_integer, in_set, replace_set, set_of, sets_of
from relational.engine.constraints.interval_sets import IntervalSet, between, single
from relational.engine.labelling.wishes import Objective
from relational.kernel import Builtin, Cell, Instruction, Machine, Outcome, chain, deref
from relational.prolog.clpfd.handover import handover
from relational.prolog.clpfd.notation import compare
from relational.prolog.errors import domain_error, instantiation_error
from relational.prolog.runtime import arguments
from relational.prolog.terms import match, struct

# So many branches take about as long as stating a problem for `finite`.
_PATIENCE = 250
# The options that rule each other out. The first of each kind is the default.
_KINDS = [
    ["leftmost", "ff", "ffc", "min", "max"],
    ["up", "down"],
    ["step", "enum", "bisect"],
]
_KEYS: dict[str, Callable[[IntervalSet], int]] = {
    "ff": lambda values: values.size,
    "min": lambda values: values.low,
    "max": lambda values: -values.high,
}
# Each is made least. It is the negation of what is to be greatest if its way is -1.
_Costs = list[tuple[Cell, int]]


def labeling(machine: Machine, options: object, variables: object) -> Outcome:
    given, terms = arguments.items(options), arguments.items(variables)
    if any(set_of(machine, x if isinstance(x, Cell) else as_integer(x)).size < 0 for x in terms):
        raise instantiation_error()
    goals = [option for option in given if match(option, "min", 1) or match(option, "max", 1)]
    strategy = _strategy([option for option in given if option not in goals], options)
    costs = [(machine.fresh(), 1 if goal.name == "min" else -1) for goal in goals]
    for (cost, way), goal in zip(costs, goals, strict=True):
        term = goal.args[0] if way > 0 else struct("-", goal.args[0])
        if not compare("#=", machine, cost, term):
            return False
    return Builtin(_label, [terms, strategy, costs])


def _strategy(options: list[Any], whole: object) -> list[str]:
    """The option of each kind. `whole` is the list to blame."""
    chosen = ["", "", ""]
    for option in options:
        if isinstance(option, Cell):
            raise instantiation_error()
        kinds = [at for at, kind in enumerate(_KINDS) if option in kind]
        if not kinds:
            raise domain_error("labeling_option", option)
        if earlier := chosen[kinds[0]]:
            fault = "nonrepeating" if earlier == option else "consistent"
            raise domain_error(f"{fault}_labeling_options", whole)
        chosen[kinds[0]] = option
    return [option or kind[0] for option, kind in zip(chosen, _KINDS, strict=True)]


def _label(machine: Machine, terms: list[Any], strategy: list[str], costs: _Costs) -> Outcome:
    if costs:
        return _cheapest_first(machine, terms, strategy, costs)
    return _Search(machine, terms, strategy, None).start(machine)


def _cheapest_first(
    machine: Machine, terms: list[Any], strategy: list[str], costs: _Costs
) -> Iterator[bool | Instruction]:
    """The answers at which the first cost is least, and then the others."""
    cost, way = costs[0]
    search = _Search(machine, terms, strategy, cost, way)
    yield Builtin(search.start, [])
    search.objective.close()
    if search.objective.best is not None:
        [least] = search.objective.best
        yield machine.unify(cost, least) and Builtin(_label, [terms, strategy, costs[1:]])
        machine.pop()
        yield in_set(machine, cost, between(least + 1, None)) and Builtin(
            _label, [terms, strategy, costs]
        )


class _Search:
    """With a `cost`, it gives no answer: it looks for the least, by branch and bound.

    A search that stalls starts again in `finite` if it can, and skips the answers that it gave.
    """

    def __init__(
        self,
        machine: Machine,
        variables: list[Any],
        strategy: list[str],
        cost: Cell | None,
        way: int = 1,
    ) -> None:
        self.variables = variables
        self.selection, self.branching = strategy[0], strategy[2]
        self.is_rising = strategy[1] == "up"
        is_counted = self.selection == "ffc"
        self.degrees = {
            x: sum(not each.is_silent for each in constraints_on(machine, x))
            for x in unbound(variables)
            if is_counted
        }
        self.cost = cost
        self.objective = Objective(way)
        # The branches that are left until it stalls, or -1 if it never will.
        self.patience = -1
        self.answers = self.repeats = 0

    def start(self, machine: Machine) -> Outcome:
        is_free = self.selection == "leftmost" or self.cost is not None
        if is_free and prod([set_of(machine, x).size for x in self.variables]) > _PATIENCE:
            other = handover(machine, self.variables, self.is_rising, self.cost, self.objective)
            if other is not None:
                return self._attempts(machine, other)
        return self._step(machine, 0)

    def _attempts(self, machine: Machine, other: Instruction) -> Iterator[bool | Instruction]:
        self.patience = _PATIENCE
        yield Builtin(self._step, [0])
        machine.pop()
        has_stalled = self.patience == 0
        self.patience, self.repeats = -1, self.answers
        yield (has_stalled and chain([other, Builtin(self._step, [0])])) or False

    def _step(self, machine: Machine, start: int) -> Outcome:
        """Branch on a variable. Those before `start` have values."""
        variables = self.variables
        while start < len(variables) and not isinstance(deref(variables[start]), Cell):
            start += 1
        if start < len(variables):
            x = variables[start] if self.selection == "leftmost" else self._select(machine, start)
            return self._branches(machine, x, Builtin(self._step, [start]))
        if self.cost is not None:
            if self.objective.allows(costs := (arguments.integer(self.cost),)):
                self.objective.record(costs)
            return False
        if self.repeats:
            self.repeats -= 1
            return False
        self.answers += 1
        return True

    def _select(self, machine: Machine, start: int) -> Cell:
        """The leftmost of the best."""
        rest = unbound(self.variables[start:])
        sets, _ = sets_of(machine, rest)
        keys: list[Any]
        if self.selection == "ffc":
            keys = [(xs.size, -self.degrees.get(x, 0)) for x, xs in zip(rest, sets, strict=True)]
        else:
            keys = list(map(_KEYS[self.selection], sets))
        return rest[keys.index(min(keys))]

    def _branches(
        self, machine: Machine, x: object, then: Instruction
    ) -> Iterator[bool | Instruction]:
        rest = set_of(machine, x)
        while True:
            first, rest = self._split(rest)
            yield self._take(machine, x, first) and then
            if self.branching != "enum" or rest.size == 1 or self.patience == 0:
                break
        machine.pop()
        yield self._take(machine, x, rest) and then

    def _split(self, values: IntervalSet) -> tuple[IntervalSet, IntervalSet]:
        if self.branching != "bisect":
            end = values.low if self.is_rising else values.high
            return single(end), values.without(end)
        total = values.low + values.high
        middle = min(total // 2 if total >= 0 else -(-total // 2), values.high - 1)
        below, above = values.at_most(middle), values.at_least(middle + 1)
        return (below, above) if self.is_rising else (above, below)

    def _take(self, machine: Machine, x: object, values: IntervalSet) -> bool:
        if self.patience == 0:
            return False
        self.patience = max(self.patience - 1, -1)
        best = self.objective.best
        return replace_set(machine, x, values) and (
            best is None or in_set(machine, self.cost, between(None, best[0] - 1))
        )
