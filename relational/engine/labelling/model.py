"""The solutions of a statement, by our own search until that stalls, and then by CP-SAT.

Under an objective they come cheapest first: the least cost is found and proved before any solution
is given, so that the engine sees few. It may still refuse one, and then gets the next.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Any

from relational.engine.context import context_of
from relational.engine.labelling.pieces import Effort, Pieces, Statement, Wish
from relational.engine.labelling.wishes import Costs, Objective
from relational.finite import Row, formulas
from relational.finite.flattening import UntranslatableError, Values
from relational.finite.formulas import And, Comparison, Expression, Formula, Or
from relational.kernel import Cell, Machine

if TYPE_CHECKING:
    from relational.finite import cpsat

# The effort after which a search has stalled: about what it takes to import CP-SAT. Each solution
# that is given earns a hundredth of that.
PATIENCE = 500_000.0
# We seldom prove an optimum among more combinations than two to this power, and so wait less.
# Among fewer we wait longer: a Golomb ruler of 8 marks takes us half as long as it takes CP-SAT.
_BITS_IN_REACH = 64
# The least share of the patience goes to a first solution, for a time limit to fall back on.
_LEAST_SHARE, _MOST_SHARE = 0.15, 4
# With more variables, even the way to a first solution takes longer than CP-SAT does.
_MAX_VARIABLES = 1000
# A search that has given so many solutions is going well. It stops keeping them for a hand-over.
_MAX_KEPT = 10_000
_ADVICE = (
    "This search is slow without OR-Tools' CP-SAT solver, though its answers are the same. "
    'To install that, run: pip install "relational-logic[cpsat]"'
)


class _StalledError(Exception):
    pass


class Model:
    """A row has a value for each of the statement's domains, in their order.

    If only some variables are `shown`, `has_answered` says whether the row that was given last has
    led to an answer. The others that show the same are then passed over.
    """

    def __init__(
        self,
        machine: Machine,
        statement: Statement,
        objective: Objective | None = None,
        costs: Sequence[Expression] = (),
        shown: Collection[Cell] | None = None,
        has_answered: Callable[[], bool] = lambda: False,
    ) -> None:
        self.machine, self.statement = machine, statement
        self.objective, self.costs = objective or Objective(), costs
        self.shown, self.has_answered = shown, has_answered
        self.columns = [at for at, x in enumerate(statement.domains) if x in (shown or ())]
        self.done: set[Row] = set()
        # The best solution that has been found and not given, if the search is seeking a better.
        self.incumbent: Row | None = None
        self._costs: dict[Row, Costs] = {}  # Of the last row, which is asked about several times.
        self.solver: cpsat.Solver | None = None
        self.meter = Effort(machine, inf, self._stall)
        self.own = Pieces(machine, statement, costs, self.meter)
        # What has only tables goes to SAT if it stalls, which is lighter and does those as well.
        if costs or not self.own.whole or self.own.whole.has_sums:
            reach = _BITS_IN_REACH / max(_freedom(statement), 1) if costs else 1
            self.meter.allowed = PATIENCE * min(max(reach**4, _LEAST_SHARE), _MOST_SHARE)

    def rows(self) -> Iterator[Row | None]:
        """Each solution that the objective allows, and None when others should have a turn."""
        return self._cheapest_first() if self.costs else self._all([], [])

    def _cheapest_first(self) -> Iterator[Row | None]:
        objective, dearer = self.objective, list[Formula]()
        while True:
            extra, row = dearer.copy(), None
            if objective.best is not None:
                sign = "<=" if objective.wants_ties else "<"
                extra.append(_ranked(self.costs, sign, objective.best))
            level: list[Formula] = []
            for position, cost in enumerate(self.costs):
                if (row := (yield from self._least([*extra, *level], position))) is None:
                    return
                level.append(Comparison(cost, "==", self.costs_of(row)[position]))
            assert row is not None
            costs, self.incumbent = self.costs_of(row), None
            self.done.clear()
            for tie in self._all(level, [row], costs):
                yield tie
                if not objective.allows(costs):
                    return
            if objective.best is not None and objective.best <= costs:
                return
            dearer = [_ranked(self.costs, ">", costs)]

    def _least(self, extra: list[Formula], position: int) -> Generator[None, None, Row | None]:
        """A solution at which one of the costs is least. The incumbent, if any, meets `extra`."""
        cost, best = self.costs[position], self.incumbent
        bound: Comparison | None = None

        def tighten(row: Row) -> None:
            nonlocal best, bound
            best, bound = row, Comparison(cost, "<", self.costs_of(row)[position])

        if best is not None:
            tighten(best)
        while True:
            try:
                if self.solver:
                    # It is not told of our bound, which as a constraint can slow it.
                    row = self.solver.optimum(extra, cost, self._found)
                    best = best if row is None else self._checked(row, extra)
                else:
                    size = len(self.statement.domains)
                    if size > _MAX_VARIABLES:
                        self.meter.fail(size, size)
                    for row in self.own.rows(Wish(extra, cost, lambda: bound)):
                        if row is None:
                            yield None
                        else:
                            self._found(row)
                            tighten(row)
                            # Each decision on the way to it has still to be refuted.
                            self.meter.fail(size, size)
            except (_StalledError, UntranslatableError) as error:
                self._change_solver(error)
            else:
                self.incumbent = best
                return best

    def _found(self, row: Row) -> None:
        least = None if self.incumbent is None else self.costs_of(self.incumbent)
        costs = self.costs_of(row)
        if least is None or costs < least:
            self.incumbent = row
            self.objective.report(costs)

    def _all(
        self, extra: list[Formula], first: list[Row], costs: Costs | None = None
    ) -> Iterator[Row | None]:
        """Each solution once, from those given `first`. They all have these `costs`, if any."""
        given: dict[Row, None] = {}
        rows: Iterator[Row | None] = iter(first)
        is_searching = False
        while True:
            try:
                for row in rows:
                    if row is None:
                        yield None
                    elif row not in given and not self._is_done(row):
                        self._keep(self._checked(row, extra) if self.solver else row, given)
                        yield row
                        is_best = costs is None or costs == self.objective.best
                        if self.shown is not None and is_best and self.has_answered():
                            self.done.add(self._projected(row))
                if is_searching:
                    return
            except (_StalledError, UntranslatableError) as error:
                self._change_solver(error)
            is_searching = True
            if self.solver:
                shown: Any = self.shown
                rows = self.solver.solutions(extra, list(given), shown, self._is_done)
            else:
                rows = self.own.rows(Wish(extra, shown=self.shown, is_done=self._is_done))

    def _keep(self, row: Row, given: dict[Row, None]) -> None:
        """Note a row that another search of the same solutions must not give again."""
        meter = self.meter
        if self.solver or meter.allowed < inf or not given:
            given[row] = None
            meter.allowed = inf if len(given) > _MAX_KEPT else meter.allowed + PATIENCE / 100

    def _projected(self, row: Row) -> Row:
        return tuple([row[column] for column in self.columns])

    def _is_done(self, row: Row) -> bool:
        return bool(self.done) and self._projected(row) in self.done

    def costs_of(self, row: Row) -> Costs:
        if row not in self._costs:
            values = self._values(row)
            self._costs = {row: tuple([formulas.value(cost, values) for cost in self.costs])}
        return self._costs[row]

    def _values(self, row: Row) -> Values:
        return Values(zip(self.statement.domains, row, strict=True), self.statement.defined)

    def is_solution(self, row: Row, extra: Sequence[Formula] = ()) -> bool:
        values, (domains, given, *_) = self._values(row), self.statement
        return all(own.has(values[x]) for x, own in domains.items()) and all(
            formulas.holds(formula, values) for formula in (*given, *extra)
        )

    def _checked(self, row: Row, extra: Sequence[Formula]) -> Row:
        if not self.is_solution(row, extra):
            raise UntranslatableError("it has given a wrong solution")
        return row

    def _stall(self) -> None:
        with suppress(ImportError):
            from relational.finite import cpsat  # noqa: F401

            raise _StalledError
        if context_of(self.machine).cache.setdefault(_ADVICE, self.meter) is self.meter:
            warnings.warn(_ADVICE, stacklevel=1)

    def _change_solver(self, error: Exception) -> None:
        """To CP-SAT on a stall, and back for good if it cannot be trusted with the problem."""
        from relational.finite import cpsat

        self.solver, statement = None, self.statement
        if isinstance(error, _StalledError):
            with suppress(UntranslatableError):
                given, defined = statement.formulas, statement.defined
                self.solver = cpsat.Solver(statement.intervals(), given, defined, self.machine.poll)


def _freedom(statement: Statement) -> int:
    """About how many bits are left to choose, since each equation decides one of its variables."""
    bits = {x: (values.size - 1).bit_length() for x, values in statement.domains.items()}
    for formula in statement.formulas:
        if isinstance(formula, Comparison) and formula.sign == "==":
            held: list[Any] = [x for x in formulas.variables(formula) if x in bits]
            if held:
                del bits[max(held, key=bits.__getitem__)]
    return sum(bits.values())


def _ranked(costs: Sequence[Expression], sign: str, limits: Costs) -> Formula:
    """Lists of costs are compared by the first that differs."""
    first, limit = costs[0], limits[0]
    if len(costs) == 1:
        return Comparison(first, sign, limit)
    decides = Or([Comparison(first, sign[0], limit), _ranked(costs[1:], sign, limits[1:])])
    return And([Comparison(first, f"{sign[0]}=", limit), decides])
