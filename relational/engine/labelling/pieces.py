"""Our own search of a model.

`finite` takes narrow domains, and nonlinear constraints on few values. Where it cannot take the
whole, the domains are split and the engine's constraints narrow each piece, until it can.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from relational import finite
from relational.engine.constraints import narrowing
from relational.engine.constraints.base import Constraint
from relational.engine.constraints.domains import current, in_set, is_integer, set_of
from relational.engine.constraints.interval_sets import IntervalSet, single
from relational.engine.constraints.linear import LinearForm, post_linear
from relational.finite import Row, formulas
from relational.finite.encoding import MAX_BITS, MAX_ROWS, Encoding, TooWideError
from relational.finite.flattening import Definitions, addends, difference
from relational.finite.formulas import Comparison, Expression, Formula
from relational.kernel import Cell, Machine

Domains = dict[Cell, IntervalSet]

# A piece's tables serve it alone. One of this size costs about as much as splitting it again.
_ROWS_IN_PIECE = 1024


class Statement(NamedTuple):
    """Formulas over domains, and over the variables that equations define by those.

    `inexact` are the constraints that do more than their formulas say, so must not be tried out.
    """

    domains: Domains
    formulas: list[Formula]
    defined: Definitions
    inexact: Sequence[Constraint] = ()

    def intervals(self) -> dict[Any, list[tuple[int, int]]]:
        return {x: values.intervals() for x, values in self.domains.items()}


class Wish(NamedTuple):
    """What is asked of one search. See `finite.slices` for `shown` and `is_done`."""

    extra: Sequence[Formula] = ()
    cost: Expression = None
    bound: Callable[[], Comparison | None] = lambda: None
    shown: Collection[Cell] | None = None
    is_done: Callable[[Row], bool] = lambda _: False


class Effort:
    """Counts effort, in about microseconds but the same on every run, from the first dead end on.

    When that passes `allowed`, `on_stall` is called once. It may raise.
    """

    # What these take in the compiled build: a dead end, and more for each variable; a constraint
    # that is not a table of two columns; a piece, and more for each formula.
    _DEAD_END, _VARIABLE, _TICK, _PIECE, _FORMULA = 20, 0.5, 8, 300, 50

    def __init__(self, machine: Machine, allowed: float, on_stall: Callable[[], object]) -> None:
        self.machine, self.allowed, self.on_stall = machine, allowed, on_stall
        self.spent = 0.0

    def tick(self) -> None:
        self.machine.poll()
        if self.spent:
            self._spend(self._TICK)

    def fail(self, dead_ends: int, variables: int) -> None:
        self._spend(dead_ends * (self._DEAD_END + self._VARIABLE * variables))

    def split(self, formulas: int) -> None:
        self._spend(self._PIECE + self._FORMULA * formulas)

    def _spend(self, effort: float) -> None:
        self.spent += effort
        if self.spent > self.allowed:
            self.allowed = inf
            self.on_stall()


class _Piece(NamedTuple):
    """Domains with a `change`, and what has been `assumed` of the first `cases` wide disjunctions.

    It `is_hidden` if it was split off when all that is shown had its values.
    """

    domains: Domains
    change: Domains
    assumed: tuple[Formula, ...] = ()
    cases: int = 0
    is_hidden: bool = False


class Pieces:
    """`whole` is the encoding of all the statement, if it has one. Then the machine is not used."""

    def __init__(
        self, machine: Machine, statement: Statement, costs: Sequence[Expression], meter: Effort
    ) -> None:
        self.machine, self.statement, self.costs, self.meter = machine, statement, costs, meter
        # A variable that lowers the cost as it grows is tried from its greatest value.
        self.falling = {x for factor, x in addends(costs[0]) if factor < 0} if costs else set()
        try:
            self.whole: Encoding | None = self._encoding(statement.domains, MAX_ROWS)
        except TooWideError:
            self.whole = None

    def rows(self, wish: Wish) -> Iterator[Row | None]:
        """Each solution, as a value for each domain, and None after each slice that has none."""
        if self.whole:
            yield from self._solve(self.whole, wish)
            return
        stack, disjunctions = [_Piece(self.statement.domains, {})], self._wide_disjunctions()
        while stack:
            self.meter.split(len(self.statement.formulas))
            piece = stack.pop()
            assumed = [*wish.extra, *piece.assumed, *filter(None, [wish.bound()])]
            if (narrowed := self._narrowed(piece.domains | piece.change, assumed)) is None:
                yield None
                continue
            piece = piece._replace(domains=narrowed[0])
            shown = [x for x in wish.shown or () if piece.domains[x].size > 1]
            is_hidden = wish.shown is not None and not shown
            if piece.cases < len(disjunctions) and not shown:
                stack += _cases(piece, disjunctions[piece.cases], is_hidden)[::-1]
                continue
            try:
                rows = self._rows_in(piece, wish)
            except TooWideError as error:
                awkward: Any = [x for x in error.variables if piece.domains[x].size > 1]  # type: ignore[index]
                if choices := [x for x in awkward if x in shown] or shown or awkward:
                    parts = self._parts(piece.domains, choices, wish.cost)
                    stack += [piece._replace(change=c, is_hidden=is_hidden) for c in parts[::-1]]
                continue
            for row in rows:
                yield row
                if is_hidden and row is not None and wish.is_done(row):
                    while stack and stack[-1].is_hidden:
                        stack.pop()

    def _rows_in(self, piece: _Piece, wish: Wish) -> Iterable[Row | None]:
        """Raises TooWideError. A piece of one row is checked, which is quicker than encoding it."""
        domains, extra = piece.domains, [*wish.extra, *piece.assumed]
        if self.costs or self.statement.defined or any(own.size > 1 for own in domains.values()):
            return self._solve(self._encoding(domains, _ROWS_IN_PIECE), wish._replace(extra=extra))
        values: Any = {x: own.low for x, own in domains.items()}
        holds = all(formulas.holds(each, values) for each in (*self.statement.formulas, *extra))
        return [tuple(values.values()) if holds else None]

    def _encoding(self, domains: Domains, most_rows: int) -> Encoding:
        statement = self.statement._replace(domains=domains)
        given, defined = statement.formulas, statement.defined
        intervals = statement.intervals()
        tick = self.machine.poll
        return Encoding(intervals, given, defined, self.costs, self.falling, tick, most_rows)

    def _solve(self, encoding: Encoding, wish: Wish) -> Iterator[Row | None]:
        problem, meter = encoding.problem, self.meter
        if wish.extra:
            extra = map(encoding.constraint, wish.extra)
            problem = finite.Problem(problem.domains, [*problem.constraints, *extra])

        @lru_cache(maxsize=1)
        def lowered(bound: Comparison | None) -> finite.Linear | None:
            if bound is None:
                return None
            return encoding.linear(encoding.form(difference(bound.left, bound.right)), bound.sign)

        shown = None if wish.shown is None else encoding.sources(wish.shown)
        for solution in finite.slices(
            problem,
            meter.tick,
            bound=None if wish.cost is None else lambda: lowered(wish.bound()),
            shown=None if shown is None else [encoding.numbers[x] for x in shown],
            is_done=lambda solution: (
                (row := encoding.row(solution)) is not None and wish.is_done(row)
            ),
            failed=lambda dead_ends: meter.fail(dead_ends, len(problem.domains)),
        ):
            yield None if solution is None else encoding.row(solution)

    def _wide_disjunctions(self) -> list[formulas.Or]:
        """These have fewer cases than their domains have halves."""
        wide = {x for x, values in self.statement.domains.items() if values.size > MAX_BITS}
        return [
            formula
            for formula in self.statement.formulas
            if isinstance(formula, formulas.Or) and not wide.isdisjoint(formulas.variables(formula))
        ]

    def _narrowed(
        self, domains: Domains, assumed: Sequence[Formula], cost: Expression = None
    ) -> tuple[Domains, Any] | None:
        """What the engine's constraints leave of some domains, and the least that a cost can be."""
        machine, original = self.machine, self.statement.domains
        state, iso = machine.mark(), machine.iso
        try:
            for constraint in self.statement.inexact:
                machine.retire(constraint)
            if not (
                all(in_set(machine, x, own) for x, own in domains.items() if own is not original[x])
                and machine.propagate()
                and all(_assume(machine, formula) for formula in assumed)
                and machine.propagate()
            ):
                return None
            least = -inf if cost is None else narrowing.bounds(machine, cost)[0]
            return {x: set_of(machine, x) for x in domains}, least
        finally:
            machine.restore(state)
            machine.iso = iso

    def _parts(self, domains: Domains, choices: list[Cell], cost: Expression) -> list[Domains]:
        """The parts of the smallest of some domains, in the order to search them."""
        x = min(choices, key=lambda cell: domains[cell].size)
        values = domains[x]
        if values.size <= MAX_BITS and cost is None:
            return [{x: single(value)} for value in values.members()]
        if values.size <= MAX_BITS:
            # A better bound may rule out all the rest at once.
            first = values.high if x in self.falling else values.low
            return [{x: single(first)}, {x: values.without(first)}]
        # The lowest value often does, so it is tried before any halving.
        is_untried = values.low == self.statement.domains[x].low
        middle = values.low if is_untried else (values.low + values.high) // 2
        parts = [{x: values.at_most(middle)}, {x: values.at_least(middle + 1)}]
        if cost is not None:
            # From the wrong end, each solution would beat the last by one.
            parts.sort(
                key=lambda part: (self._narrowed(domains | part, [], cost) or (part, inf))[1]
            )
        return parts


def _cases(piece: _Piece, disjunction: formulas.Or, is_hidden: bool) -> list[_Piece]:
    """A piece for each case, in which those before it are false."""
    parts = disjunction.parts
    return [
        _Piece(
            piece.domains,
            {},
            (*piece.assumed, case, *map(formulas.Not, parts[:position])),
            piece.cases + 1,
            is_hidden,
        )
        for position, case in enumerate(parts)
    ]


def _assume(machine: Machine, formula: Formula, truth: bool = True) -> bool:
    """Narrow domains by a formula, where that is simple. False if it cannot have this truth."""
    if isinstance(formula, formulas.Not):
        return _assume(machine, formula.part, not truth)
    if isinstance(formula, formulas.And if truth else formulas.Or):
        return all(_assume(machine, part, truth) for part in formula.operands())
    if not isinstance(formula, Comparison):
        return True
    form = LinearForm({}, 0)
    for factor, part in addends(difference(formula.left, formula.right)):
        form.add(LinearForm.of(current(part) if isinstance(part, Cell) else part), factor)
    if form.is_linear() and all(is_integer(machine, x) for x in form.factors):
        return post_linear(machine, *form.over_integers(formula.sign), int(truth))
    return (
        not truth
        or narrowing.narrow(machine, Comparison(form.lower(), formula.sign, 0)) is not False
    )
