"""Find solutions: by propagation and branching at first, and by SAT once that stalls.

This module is not compiled. A search comes back to it every few hundred nodes, which is when
Python sees Ctrl-C and lets other threads run.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from math import inf, prod
from typing import Any, get_args

from relational.finite.branching import Order, SearchTree
from relational.finite.constraints import Constraint, Problem
from relational.finite.propagation import Network, Tick
from relational.finite.surrogate import Surrogates
from relational.finite.tables import Row

# About a millisecond of search, beside which a pause costs nothing.
_SLICE = 200
_ORDERS = get_args(Order)


def no_limit() -> None:
    """The tick of a search that may take as long as it likes."""


def solutions(problem: Problem, tick: Tick = no_limit, **options: Any) -> Iterator[Row]:
    """Each solution once, lazily, as a value for every variable. See `slices` for the options.

    >>> from relational.finite.constraints import AllDifferent
    >>> list(solutions(Problem([0b011, 0b110], [AllDifferent((0, 1))]), order="leftmost"))
    [(0, 1), (0, 2), (1, 2)]
    """
    return (row for row in slices(problem, tick, **options) if row is not None)


def slices(
    problem: Problem,
    tick: Tick = no_limit,
    *,
    order: Order = "hardest",
    bound: Callable[[], Constraint | None] | None = None,
    budget: float | None = None,
    prefer: Sequence[int] | None = None,
    shown: Sequence[int] | None = None,
    is_done: Callable[[Row], bool] = lambda _: False,
    visited: Callable[[int], object] | None = None,
    failed: Callable[[int], object] | None = None,
) -> Iterator[Row | None]:
    """Each solution once, and None whenever a slice of the search has found none.

    `order` picks the variable to branch on: the "hardest" (dom/wdeg), the "leftmost" that is
    open, so that solutions come in lexicographic order, or the leftmost of the "smallest"
    (first-fail). Values are tried rising, but those of the mask `prefer[variable]` first.

    `bound` is asked before the first slice and after each yield. A constraint that it returns
    holds of every later solution. It must imply those that it returned before, and rule out the
    solutions so far. A `Linear` prunes best, since it is combined with the problem's own.

    Variables that are `shown` get their values first. `is_done` is then asked after each solution
    is yielded: if so, the others that show the same are skipped.

    The search has stalled once it has met `budget` dead ends for each solution, found or sought:
    at once for 0, and never for `math.inf`. SAT then takes over, if the order is "hardest" and
    there is no `bound` and no `Linear`. `visited` is told of nodes as they are searched, and
    SAT's decisions count as nodes. `failed` is told of dead ends.
    """
    if order not in _ORDERS:
        raise ValueError(f"there is no order {order!r}. Use one of {', '.join(_ORDERS)}.")
    network = Network(problem, tick, merge=bound is None)
    if (root := network.root()) is None:
        return
    if budget is None:
        budget = _patience(prod([root[x].bit_count() for x in network.variables]).bit_length())
    allowed = budget
    tree = SearchTree(network, root, order, prefer, shown)
    surrogates = Surrogates(problem.constraints, root) if bound else None
    latest = None
    while tree.stack:
        if tree.dead_ends >= allowed:
            from relational.finite import matching, sat

            if (tight := matching.tightened(Problem(root, problem.constraints), tick)) is None:
                return
            if order == "hardest" and not bound and sat.fits(problem):
                yield from sat.solutions(tight, tree.explored(), tick, visited, shown, is_done)
                return
            allowed = inf
        if bound and surrogates and (constraint := bound()) and constraint is not latest:
            network.bound(surrogates.strengthened(latest := constraint))
        tick()
        before, dead_ends = tree.nodes, tree.dead_ends
        row = tree.advance(before + _SLICE, int(min(allowed, sys.maxsize >> 1)))
        if visited:
            visited(tree.nodes - before)
        if failed:
            failed(tree.dead_ends - dead_ends)
        yield row
        if row is not None:
            allowed += budget
            if shown is not None and is_done(row):
                tree.skip_hidden()


def _patience(bits: int) -> float:
    """How many dead ends are worth meeting in a search space of 2 ** bits, before SAT is tried.

    Branching settles a hard sudoku (120 bits) in under 250, which take as long as encoding it.
    It seldom settles a grid of 10 by 10 (215 bits) as soon as SAT does.
    """
    return min(max(3, 1 << max(0, 250 - bits) // 15), 1000)
