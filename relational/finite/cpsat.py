"""Formulas for OR-Tools CP-SAT, which adds clause learning and linear programming to the search.

It takes most of a second to import, so only a search that has stalled does that.

Its workers race, so which solution they find differs from run to run. They are therefore asked only
for facts: whether there is a solution, and the least cost. Each solution that is returned comes
from a search that is repeatable, with its effort counted in CP-SAT's *deterministic time*.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from typing import Any

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import INFEASIBLE, MODEL_INVALID, OPTIMAL

from relational.finite.flattening import Definitions, Domains, UntranslatableError
from relational.finite.formulas import Expression, Formula, Variable
from relational.finite.propagation import Tick
from relational.finite.tables import Row
from relational.finite.translation import Translation

# With fewer workers it leaves out strategies: one rota took 6 s with two, and 0.6 s with eight.
_RACE = {"num_workers": 8}
# One worker with the whole linear relaxation solves most rotas in half the time of the race.
_LINEAR = {"num_workers": 1, "linearization_level": 2}
# These take turns, each from the best that they have found, with twice the effort in each round.
_REPEATABLE = [
    _LINEAR,
    {"num_workers": 1, "interleave_search": True, "use_lns_only": True},
    {"num_workers": 1, "linearization_level": 0},
]
# In deterministic time, of which a unit is two or three seconds. A rota of 30 by 28 takes 0.3.
_FIRST_EFFORT = 0.5
# A batch of solutions is held in memory, and each costs about as much as the next.
_MAX_BATCH = 1024
# How often the clock and Ctrl-C are heeded while it works.
_POLL_SECONDS = 0.02


class Solver:
    """Searches some formulas, with further ones each time. Raises UnsupportedError."""

    def __init__(
        self, domains: Domains, given: Sequence[Formula], defined: Definitions, tick: Tick
    ) -> None:
        self.translation, self.tick = Translation(domains, given, defined, tick), tick

    def optimum(
        self, extra: Sequence[Formula], cost: Expression, report: Callable[[Row], object]
    ) -> Row | None:
        """A solution of the least cost. Others are reported on the way, as timing has it."""
        translation = self.translation.extended(extra)
        translation.minimize(cost)
        return self._find(translation, report)

    def solutions(
        self,
        extra: Sequence[Formula],
        given: Sequence[Row],
        shown: Sequence[Variable],
        is_done: Callable[[Row], bool],
    ) -> Iterator[Row]:
        """Each solution but those `given`. One that `is_done` stands for all that show as it does.

        Some of those may still come, from the same batch.
        """
        translation, size = self.translation.extended(extra), 1
        batch, is_last = list(given), False
        while not is_last:
            done = [row for row in batch if is_done(row)]
            translation.forbid([row for row in batch if not is_done(row)])
            translation.forbid(done, shown)
            batch, is_last = self._batch(translation, size) if size > 1 else ([], False)
            if not (batch or is_last):
                if (row := self._find(translation)) is None:
                    return
                batch = [row]
            yield from batch
            size = 2 if done else min(4 * size, _MAX_BATCH)

    def _batch(self, translation: Translation, size: int) -> tuple[list[Row], bool]:
        """Some solutions, and whether there are no more."""
        options = _LINEAR | {"enumerate_all_solutions": True}
        status, rows = self._run(translation, options, _FIRST_EFFORT, size=size)
        # Its own variables for tables and products may make it list one twice.
        return list(dict.fromkeys(rows)), status in (OPTIMAL, INFEASIBLE) and len(rows) < size

    def _find(
        self, translation: Translation, report: Callable[[Row], object] | None = None
    ) -> Row | None:
        status, found = self._run(translation, _LINEAR, _FIRST_EFFORT, report)
        if status in (OPTIMAL, INFEASIBLE):
            return found[-1] if found else None
        translation.hint(found[-1] if found else ())
        status, raced = self._run(translation, _RACE, None, report)
        if status == INFEASIBLE:
            return None
        if status != OPTIMAL:
            raise UntranslatableError("it gave up")
        # A repeatable search now has only to reach that cost, and need prove nothing.
        least = translation.cost_of(raced[-1])
        translation.hold_cost(least)
        attempts = ((options, 2**doubling) for doubling in count(1) for options in _REPEATABLE)
        while not (found and translation.cost_of(found[-1]) == least):
            options, times = next(attempts)
            translation.hint(found[-1] if found else ())
            status, rows = self._run(translation, options, times * _FIRST_EFFORT)
            if status == INFEASIBLE:
                raise UntranslatableError("it has contradicted itself")
            found = sorted([*found[-1:], *rows[-1:]], key=translation.cost_of, reverse=True)
        return found[-1]

    def _run(
        self,
        translation: Translation,
        options: dict[str, Any],
        effort: float | None,
        report: Callable[[Row], object] | None = None,
        size: int | None = None,
    ) -> tuple[Any, list[Row]]:
        """One search, in a thread so that `tick` can stop it: its status and its solutions."""
        solver = cp_model.CpSolver()
        # It must leave Ctrl-C to Python, and call nothing optimal that is only nearly so.
        options = options | {"catch_sigint_signal": False, "absolute_gap_limit": 0}
        if effort is not None:
            options["max_deterministic_time"] = effort
        for name, value in options.items():
            setattr(solver.parameters, name, value)
        collector, reported = _Collector(len(translation.variables), size), 0
        with ThreadPoolExecutor(1) as pool:
            search = pool.submit(solver.solve, translation.model, collector)
            try:
                while True:
                    is_over = wait([search], _POLL_SECONDS).done
                    if report and reported < (reported := len(collector.rows)):
                        report(collector.rows[reported - 1])
                    if is_over:
                        break
                    self.tick()
            finally:
                # A stop is lost if it comes before the search has begun.
                while not search.done():
                    solver.stop_search()
                    wait([search], _POLL_SECONDS)
        if (status := search.result()) == MODEL_INVALID:
            raise UntranslatableError(translation.model.validate())
        return status, collector.rows


class _Collector(cp_model.CpSolverSolutionCallback):
    """Keeps the first `width` values of each solution, and stops the search at `size` of them."""

    def __init__(self, width: int, size: int | None) -> None:
        super().__init__()
        self.width, self.size = width, size
        self.rows: list[Row] = []

    def on_solution_callback(self) -> None:
        if len(self.rows) != self.size:
            self.rows.append(tuple(self.response_proto.solution)[: self.width])
        if len(self.rows) == self.size:
            self.stop_search()
