"""What a query asks of its answers as a whole: the least cost, and each value once.

Each is a constraint that knows of the answers so far, and fails a branch that can add nothing.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from relational.engine.constraints.arithmetic import prune
from relational.engine.constraints.base import Constraint
from relational.engine.constraints.expressions import difference
from relational.engine.context import context_of
from relational.engine.control import cost_watcher
from relational.finite.formulas import Number
from relational.kernel import Cell, Machine, cells, make_list, variant

Costs = tuple[Number, ...]

# So many repeats in a row take about as long as compiling a query again.
_MAX_REPEATS = 200


class Objective:
    """The least costs of any answer so far. Of two lists, the first cost that differs decides.

    A cost to maximise is negated, and then `way` is -1. Up to `most` answers of the least costs are
    sought, or with 0 all, and there are `ties` so far.
    """

    def __init__(self, way: int = 1, most: int = 1) -> None:
        self.way, self.most, self.ties = way, most, 0
        self.best: Costs | None = None
        self._reported: Costs | None = None

    @property
    def wants_ties(self) -> bool:
        return not self.most or self.ties < self.most

    def allows(self, costs: Costs) -> bool:
        return self.best is None or costs < self.best or (self.wants_ties and costs == self.best)

    def record(self, costs: Costs) -> None:
        """Count an answer that it allows."""
        self.best, self.ties = costs, self.ties + 1 if costs == self.best else 1
        self.report(costs)

    def report(self, costs: Costs) -> None:
        """Tell of the costs of an answer, or of a solution that is on its way to being one."""
        if (watcher := cost_watcher.get()) and (self._reported is None or costs < self._reported):
            self._reported = costs
            watcher(tuple(self.way * cost for cost in costs))

    def close(self) -> None:
        """Tell that the search is over."""
        if (watcher := cost_watcher.get()) and self._reported is not None:
            watcher(None)


def is_free(machine: Machine) -> bool:
    """False inside `onceo` and the like, where to pass over one answer would give another."""
    scope = context_of(machine).scope
    return not (scope.is_committed or scope.nesting)


class Bounded(Constraint):
    """Branch and bound. Its terms are an `Objective`, and the costs that it holds to the best."""

    __slots__ = ()
    name = "bounded"
    is_silent = True

    @classmethod
    def post(cls, machine: Machine, objective: Objective, *costs: Any) -> bool:
        machine.watch(bounded := cls([objective, *costs]), cells(make_list([*costs])))
        return bounded.propagate(machine)

    def propagate(self, machine: Machine) -> bool:
        objective, *costs = self.args
        if objective.best is None or not is_free(machine):
            return True
        for cost, best in zip(costs[:-1], objective.best, strict=False):
            if not prune(machine, cost, best, "<="):
                return False
            form = difference(machine, cost, best)
            if form is None or form.factors or form.constant:
                return True
        return prune(machine, costs[-1], objective.best[-1], "<=" if objective.wants_ties else "<")


class RepeatingError(Exception):
    """A search is going through choices that no answer shows, and had better start again."""


class Seen:
    """The keys of the answers so far. It is an atom to the kernel."""

    def __init__(self) -> None:
        self.keys: set[Hashable] = set()
        # The search's steps up to its latest new answer, if it has had one, and the repeats since.
        self.steps: int | None = None
        self.repeats = 0
        self.has_restarted = False

    def add(self, key: Hashable) -> bool:
        """False if it is there already."""
        is_new = key not in self.keys
        self.keys.add(key)
        return is_new

    def is_news(self, machine: Machine, key: Hashable) -> bool:
        """As `add`, for a search that can start again."""
        if not self.add(key):
            return self.repeat(machine)
        self.steps, self.repeats = machine.steps, 0
        return True

    def repeat(self, machine: Machine) -> bool:
        """Fail. Raises RepeatingError once repeats have cost more than starting again would."""
        self.repeats += 1
        if (
            self.steps is not None
            and self.repeats > _MAX_REPEATS
            and machine.steps > 2 * self.steps
        ):
            self.steps, self.has_restarted = None, True
            raise RepeatingError
        return False


class Unseen(Constraint):
    """Its terms are `Seen`, the term that a query shows, and whether a repeat may be pruned.

    It may not be while a repeat could still have a lower cost.
    """

    __slots__ = ()
    name = "unseen"
    is_silent = True

    @classmethod
    def post(cls, machine: Machine, seen: Seen, term: object, prunes: bool) -> bool:
        unknown = cells(term)
        if seen.has_restarted:
            context_of(machine).cache[Unseen] = term
        # One variable is enough to wait on, until it has a value.
        machine.watch(cls([seen, term, prunes]), unknown[-1:], True)
        is_repeat = not unknown and prunes and is_free(machine) and key_of([term]) in seen.keys
        return not is_repeat or seen.repeat(machine)


def urgent_cells(machine: Machine) -> set[Cell]:
    """The shown variables, to be chosen first if hidden choices have swamped them."""
    term = context_of(machine).cache.get(Unseen)
    return set(cells(term)) if term is not None and is_free(machine) else set()


def key_of(terms: Sequence[object]) -> Hashable:
    return variant([*terms])
