"""`run`: from goals to answers. And the same for kanren's `run`: from a state to states."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import Any, overload

from unification import unify

from relational import kernel
from relational.engine.constraints.base import constraints_of
from relational.engine.constraints.expressions import difference
from relational.engine.context import Context
from relational.engine.control import Clock, Event, Stats, TimeLimitError
from relational.engine.errors import UndecidedError
from relational.engine.expressions import Compare, Expression, num, operand
from relational.engine.goal import Conjunction, Goal, GoalLike, State
from relational.engine.labelling.wishes import (
    Bounded,
    Costs,
    Objective,
    RepeatingError,
    Seen,
    Unseen,
    key_of,
)
from relational.engine.memory import checked_limit
from relational.engine.settle import Boundary, settle
from relational.engine.terms.values import KINDS, freeze
from relational.engine.terms.variables import Term
from relational.engine.terms.walks import variables
from relational.kernel import ANSWER, DONE, UNLIMITED, Builtin, Instruction, Search, cells
from relational.logic import foreign
from relational.logic.answers import Answers, pending
from relational.logic.border import QueryBorder, first_border
from relational.logic.compiler import tracing
from relational.logic.compiler.program import program_of
from relational.logic.goals.connectives import lall, succeed

Goals = GoalLike | Iterable[GoalLike]


Advance = Callable[[Search], int]


@overload
def run(n: int, x: Term, *goals: Goals, **options: Any) -> tuple[Term, ...]: ...
@overload
def run(n: None, x: Term, *goals: Goals, **options: Any) -> Iterator[Term]: ...
def run(  # type: ignore[misc]
    n: int | None,
    x: Term,
    *goals: Goals,
    results_filter: Callable[[Iterator[Term]], Iterable[Term]] | None = None,
    timeout: float | None = None,
    memory_limit: float | None = None,
    trace: Callable[[Event], object] | None = None,
    stats: Stats | None = None,
    minimize: Term = None,
    maximize: Term = None,
    distinct: bool = False,
) -> tuple[Term, ...] | Iterator[Term]:
    """The values of `x` for which all the goals are true: `n` of them, or with 0 all.

    With None for `n`, the answers come from a lazy iterator. With `distinct`, each comes once.
    Given a cost to `minimize` or `maximize`, only the best answers are given; of a tuple of costs,
    each decides where those before it tie. After `timeout` seconds of search, TimeLimitError is
    raised, with the `answers` so far; past `memory_limit` bytes (1 GB), MemoryLimitError. `trace`
    is called with each call, answer and failure (try `print`), and `stats` counts the work.

    >>> run(0, x, membero(x, (1, 2, 3)), neq(x, 2))
    (1, 3)
    >>> run(0, x, domaino(x, range(10)), minimize=abs(2 * num(x) - 7))
    (3, 4)
    """
    if n is not None and not hasattr(n, "__index__"):
        raise TypeError(f"run takes first the number of answers (0 for all), not {n!r}")
    if n is not None and n < 0:
        raise ValueError(f"run cannot give {n} answers. Ask for 0 to get them all.")
    costs = costs_of(minimize, maximize)
    if isinstance(x, Goal):
        raise TypeError(f"run takes the term to report before the goals, as in run(0, x, {x!r})")
    query = Query(Clock.checked(timeout), trace, stats)
    query.machine.memory_limit = checked_limit(memory_limit)
    x, goal = freeze(x), lall(*goals)
    if n is not None and not (costs or distinct or results_filter):
        return query.timed(lambda: query.gathered(n, x, goal))
    if costs:
        objective = Objective(1 if maximize is None else -1, 0 if results_filter else n or 0)
        answers = query.best(x, goal, costs, objective, distinct)
    else:
        answers = query.answers(x, goal)
    if n is not None and results_filter is None and (costs or not distinct):
        return query.timed(lambda: _first(n, answers))
    lazy = _each_once(query, x, goal) if distinct and not costs else query.lazily(answers)
    if results_filter is not None:
        lazy = iter(results_filter(lazy))
    return lazy if n is None else collected(n, lazy)


def costs_of(minimize: Term, maximize: Term) -> list[Expression]:
    """The costs that `run` was given, in order."""
    if minimize is not None and maximize is not None:
        raise TypeError(
            "give costs to minimize or to maximize, but not both. To mix them, negate some: "
            "minimize=(a, -num(b))."
        )
    given = maximize if minimize is None else minimize
    if isinstance(given, tuple | list):
        if not given:
            raise ValueError("the list of costs is empty")
        return [num(cost) for cost in given]
    return [] if given is None else [num(given)]


def _each_once(query: Query, x: Term, goal: Goal) -> Iterator[Term]:
    """A search that gives only repeats starts again, and then fails as soon as it would repeat."""
    seen, limit = Seen(), query.machine.memory_limit
    while True:
        with suppress(RepeatingError), closing(query.answers(x, goal, seen)) as answers:
            yield from query.lazily(answers)
            return
        query = Query(query.clock, query.trace, query.stats)
        query.machine.memory_limit = limit


def _first(n: int, answers: Generator[Term]) -> tuple[Term, ...]:
    with closing(answers):
        return collected(n, answers)


def collected(n: int, answers: Iterator[Term]) -> tuple[Term, ...]:
    """The first `n` answers, or all. If time runs out, the error has those so far."""
    found: list[Term] = []
    try:
        found.extend(islice(answers, n or None))
    except TimeLimitError as error:
        error.answers = tuple(found) or error.answers
        raise
    return tuple(found)


def _post(goals: Iterable[Goal], context: Context) -> Any:
    """The outcome of some goals whose variables are the query's own."""
    goal = Conjunction(goals)
    return program_of(context).compile(goal, QueryBorder(context), lambda _: True) or True


class Query(Context):
    """A query of Python's goals."""

    def __init__(
        self,
        clock: Clock,
        trace: Callable[[Event], object] | None = None,
        stats: Stats | None = None,
    ) -> None:
        KINDS.refresh()
        super().__init__(clock, trace, stats)
        self.program = program_of(self)
        self.machine.on_failure = tracing.report_failure if trace else None

    def solve(
        self, *steps: Any, boundary: Boundary = Boundary.END, advance: Advance = Search.advance
    ) -> Generator[None]:
        """Stop at each answer of some instructions, or chains of them."""
        machine = self.machine
        start = [Builtin(lambda _, step: step, [step]) for step in steps if step is not None]
        search = Search(machine, kernel.chain([*start, self.unless_settled(settle, boundary)]))
        try:
            while True:
                machine.fuel = UNLIMITED
                if (status := advance(search)) == DONE:
                    return
                if status == ANSWER:
                    if self.error.value:
                        self.raise_postponed()
                    yield
        finally:
            self.close()

    def gathered(self, n: int, x: Term, goal: Goal) -> tuple[Term, ...]:
        """The first answers, or with 0 all. The kernel reads the plain ones without stopping."""
        first, answers = self.prepare(goal, x)
        found: list[Term] = []
        term, most = self.machine.adopt(answers.term), min(n, UNLIMITED)

        def advance(search: Search) -> int:
            return search.gather(term, answers.border, found, most, self.error)

        try:
            with closing(self.solve(first, advance=advance)) as others:
                for _ in others:
                    found.append(answers.read())
                    if len(found) == n:
                        break
        except TimeLimitError as error:
            error.answers = tuple(found)
            raise
        finally:
            if self.stats:
                self.stats.answers += len(found)
        return tuple(found)

    def prepare(self, goal: Goal, x: Term, *more: Term) -> tuple[Instruction | None, Answers]:
        shown: list[Any] = []

        def is_given(token: Any) -> bool:
            if not shown:
                shown.append(variables((x, more)))
            return token in shown[0]

        border = first_border(self)
        first = self.program.compile(goal, border, is_given)
        return first, Answers(self, border.inward(x))

    def answers(self, x: Term, goal: Goal, seen: Seen | None = None) -> Generator[Term]:
        """All the answers, or those that have not been `seen`."""
        first, answers = self.prepare(goal, x)
        unseen = seen and Builtin(Unseen.post, [seen, answers.term, True])
        try:
            for _ in self.solve(unseen, first):
                answer = answers.read()
                if seen is None or seen.is_news(self.machine, _key(answers, answer)):
                    if self.stats:
                        self.stats.answers += 1
                    yield answer
        except TimeLimitError as error:
            error.answers = ()  # Any that it has are those of a query inside this one.
            raise

    def best(
        self, x: Term, goal: Goal, costs: list[Expression], objective: Objective, distinct: bool
    ) -> Generator[Term]:
        """The answers of the best costs, by branch and bound."""
        first, answers = self.prepare(goal, x, *map(operand, costs))
        least = [operand(cost if objective.way > 0 else -cost) for cost in costs]
        terms = [_post([Compare("<", cost, 0)], self).args[0] for cost in least]
        seen, kept = Seen(), list[Term]()
        unseen = Builtin(Unseen.post, [seen, answers.term, False]) if distinct else None
        try:
            for _ in self.solve(Builtin(Bounded.post, [objective, *terms]), unseen, first):
                if (values := self._values(terms, costs)) is None or not objective.allows(values):
                    continue
                answer = answers.read()
                if values != objective.best:
                    seen.keys, kept = set(), []
                if not distinct or seen.add(_key(answers, answer)):
                    kept.append(answer)
                    objective.record(values)
        except TimeLimitError as error:
            error.answers = tuple(kept)
            raise
        finally:
            objective.close()
        if self.stats:
            self.stats.answers += len(kept)
        yield from kept

    def _values(self, terms: list[Any], costs: list[Expression]) -> Costs | None:
        """What the terms of some costs come to at an answer. None if one has no value."""
        values = []
        for term, cost in zip(terms, costs, strict=True):
            try:
                form = difference(self.machine, term, 0)
            except ZeroDivisionError:
                return None
            if form is None or form.factors:
                raise UndecidedError(f"the cost {cost!r} must come to a rational number")
            values.append(form.constant)
        return tuple(values)

    def lazily(self, answers: Iterator[Term]) -> Iterator[Term]:
        while (answer := self.timed(lambda: next(answers, self))) is not self:
            yield answer


def _key(answers: Answers, answer: Term) -> Hashable:
    """Answers are the same if they differ only in the names of their variables."""
    key = key_of([answers.term])
    if cells(answers.term) and (constraints := pending(answer)):
        return key, frozenset(map(repr, constraints))
    return key


def _stream(goal: Goal, given: State) -> Iterator[State]:
    """Run one of our goals as a kanren goal."""
    return _states(given, goal, Boundary.END)


def _states(given: State, goal: Goal, boundary: Boundary) -> Iterator[State]:
    query = Query(Clock())
    machine = query.machine
    for _ in query.solve(foreign.adoption(given), _post([goal], query), boundary=boundary):
        border = QueryBorder(query)
        if (state := foreign.export(query, border)) is False:
            continue
        if waiting := constraints_of(machine):
            state[foreign.WAITING] = partial(_post, [each.as_goal(border) for each in waiting])
        yield state


def _unify_checked(u: Term, v: Term, state: dict[Any, Any]) -> Any:
    """kanren's `unify`, which also runs the goals of ours that wait in the state.

    kanren's goals copy a state into a plain dict, so no class of our own could do this.
    """
    result = _unify_unchecked(u, v, state)
    if result is False or foreign.WAITING not in result:
        return result
    for boundary in (Boundary.END, Boundary.UNIFICATION):
        if len(states := list(islice(_states(result, succeed, boundary), 2))) < 2:
            return states[0] if states else False
    raise UndecidedError(
        f"unifying {u!r} and {v!r} wakes a goal that has several answers, and kanren's unify can "
        "give only one. Put that goal after kanren's, or use the run of relational."
    )


Goal.stream = _stream
_unify_unchecked = unify.dispatch(object, object, dict)
unify.add((object, object, dict), _unify_checked)
