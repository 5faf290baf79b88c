"""`run`: from goals to answers. And the same for kanren's `run`: from a state to states."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import Any, overload

from unification import unify

from relational import kernel
from relational.engine.constraints import labelling
from relational.engine.constraints.base import constraints_of
from relational.engine.constraints.expressions import difference
from relational.engine.context import Context, if_unsettled
from relational.engine.control import Clock, Event, Stats
from relational.engine.errors import UndecidedError
from relational.engine.expressions import Compare, num, operand
from relational.engine.goal import Conjunction, Goal, GoalLike, State
from relational.engine.settle import Boundary, settle
from relational.engine.terms.values import KINDS, freeze
from relational.engine.terms.variables import Term
from relational.engine.terms.walks import variables
from relational.kernel import ANSWER, DONE, UNLIMITED, Builtin, Instruction, Search
from relational.logic import foreign
from relational.logic.answers import Answers
from relational.logic.border import QueryBorder
from relational.logic.compiler import tracing
from relational.logic.compiler.program import program_of
from relational.logic.goals.connectives import lall, succeed

Goals = GoalLike | Iterable[GoalLike]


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
    trace: Callable[[Event], object] | None = None,
    stats: Stats | None = None,
    minimize: Term = None,
    maximize: Term = None,
) -> tuple[Term, ...] | Iterator[Term]:
    """The values of `x` for which all the goals are true: `n` of them, or with 0 all.

    With None for `n`, the answers come from a lazy iterator. Given a cost to `minimize` or
    `maximize`, only the best answers are given. After `timeout` seconds of search, TimeLimitError
    is raised. `trace` is called with each call, answer and failure (try `print`), and `stats`
    counts the work.

    >>> run(0, x, membero(x, (1, 2, 3)), neq(x, 2))
    (1, 3)
    >>> run(0, x, domaino(x, range(10)), minimize=abs(2 * num(x) - 7))
    (3, 4)
    """
    if n is not None and not hasattr(n, "__index__"):
        raise TypeError(f"run takes first the number of answers (0 for all), not {n!r}")
    if n is not None and n < 0:
        raise ValueError(f"run cannot give {n} answers. Ask for 0 to get them all.")
    if minimize is not None and maximize is not None:
        raise TypeError("run takes a cost to minimize or one to maximize, but not both")
    if isinstance(x, Goal):
        raise TypeError(f"run takes the term to report before the goals, as in run(0, x, {x!r})")
    query = Query(Clock.checked(timeout), trace, stats)
    x, goal = freeze(x), lall(*goals)
    if minimize is None and maximize is None:
        answers = query.answers(x, goal)
    else:
        cost, sign = (minimize, "<") if maximize is None else (maximize, ">")
        answers = query.best(x, goal, operand(num(cost)), sign, None if results_filter else n)
    if n is not None and results_filter is None:
        return query.timed(lambda: _first(n, answers))
    lazy = query.lazily(answers)
    if results_filter is not None:
        lazy = iter(results_filter(lazy))
    return lazy if n is None else tuple(islice(lazy, n or None))


def _first(n: int, answers: Generator[Term]) -> tuple[Term, ...]:
    with closing(answers):
        return tuple(islice(answers, n or None))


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

    def solve(self, *steps: Any, boundary: Boundary = Boundary.END) -> Generator[None]:
        """Stop at each answer of some instructions, or chains of them."""
        machine = self.machine
        start = [Builtin(lambda _, step: step, [step]) for step in steps if step is not None]
        ending = Builtin(if_unsettled, [settle, boundary])
        search = Search(machine, kernel.chain([*start, ending]))
        try:
            while True:
                machine.fuel = UNLIMITED
                if (status := search.advance()) == DONE:
                    return
                if status == ANSWER:
                    if self.error.value:
                        self.raise_postponed()
                    yield
        finally:
            self.close()

    def prepare(self, goal: Goal, x: Term, *more: Term) -> tuple[Instruction | None, Answers]:
        shown: list[Any] = []

        def is_given(token: Any) -> bool:
            if not shown:
                shown.append(variables((x, more)))
            return token in shown[0]

        border = QueryBorder(self)
        first = self.program.compile(goal, border, is_given)
        return first, Answers(self, border.inward(x))

    def answers(self, x: Term, goal: Goal) -> Generator[Term]:
        first, answers = self.prepare(goal, x)
        for _ in self.solve(first):
            answer = answers.read()
            if self.stats:
                self.stats.answers += 1
            yield answer

    def best(self, x: Term, goal: Goal, cost: Term, sign: str, most: int | None) -> Generator[Term]:
        """The answers of the best cost, by branch and bound. It seeks up to `most` that tie."""
        first, answers = self.prepare(goal, x, cost)
        compared: Any = _post([Compare(sign, cost, 0)], self)
        term, objective, kept = compared.args[0], labelling.Objective(sign), list[Term]()
        for _ in self.solve(Builtin(labelling.Bounded.post, [term, objective]), first):
            try:
                form = difference(self.machine, term, 0)
            except ZeroDivisionError:
                continue
            if form is None or form.factors:
                raise UndecidedError(f"the cost {num(cost)!r} must come to a rational number")
            if objective.allows(form.constant):
                kept = kept if form.constant == objective.best else []
                kept.append(answers.read())
                objective.best = form.constant
                objective.sign = sign if len(kept) == most else f"{sign}="
        if self.stats:
            self.stats.answers += len(kept)
        yield from kept

    def lazily(self, answers: Iterator[Term]) -> Iterator[Term]:
        while (answer := self.timed(lambda: next(answers, self))) is not self:
            yield answer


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
