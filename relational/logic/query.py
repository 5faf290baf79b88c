"""`run`: from goals to answers."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from time import monotonic
from typing import Any, overload

from relational.logic.answers import answer_in
from relational.logic.control import Clock, Event, Stats
from relational.logic.core import lall
from relational.logic.foreign import host_allows
from relational.logic.goal import Goal, GoalLike
from relational.logic.search import Search
from relational.logic.settle import FINISH
from relational.logic.state import State
from relational.logic.terms import Term, freeze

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
) -> tuple[Term, ...] | Iterator[Term]:
    """The values of `x` for which all the goals are true: `n` of them, or with 0 all.

    With None for `n`, the answers come from a lazy iterator. After `timeout` seconds of search,
    TimeLimitError is raised. `trace` is called with each call, answer and failure (try `print`),
    and `stats` counts the work.

    >>> run(0, x, membero(x, (1, 2, 3)), neq(x, 2))
    (1, 3)
    """
    if n is not None and not hasattr(n, "__index__"):
        raise TypeError(f"run takes first the number of answers (0 for all), not {n!r}")
    if n is not None and n < 0:
        raise ValueError(f"run cannot give {n} answers. Ask for 0 to get them all.")
    clock = Clock.checked(timeout)
    if isinstance(x, Goal):
        raise TypeError(f"run takes the term to report before the goals, as in run(0, x, {x!r})")
    search = Search(clock, stats or Stats(), trace)
    answers = _answers(search, freeze(x), lall(*goals), monotonic())
    if results_filter is not None:
        answers = iter(results_filter(answers))
    return answers if n is None else tuple(islice(answers, n or None))


def _answers(search: Search, term: Term, goal: Goal, paused: float) -> Iterator[Term]:
    stats, clock = search.stats, search.clock
    states = (s for s in search.run(State(), goal, FINISH) if s is not None and host_allows(s))
    while True:
        # The time that the caller takes between answers is not the search's.
        resumed = monotonic()
        clock.deadline += resumed - paused
        try:
            with clock:
                if (state := next(states, None)) is None:
                    return
                answer = answer_in(state, term)
        finally:
            paused = monotonic()
            stats.seconds += paused - resumed
        stats.answers += 1
        yield answer
