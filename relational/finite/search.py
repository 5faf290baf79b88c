"""Find solutions: by propagation and branching at first, and by SAT once that stalls."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from relational.finite.constraints import Problem, Row, Tick
from relational.finite.propagation import Network

# Branching soon settles a small problem but seldom a large one, so the number of dead ends in a
# row that it is allowed is this, divided by the square of the number of variables.
_PATIENCE = 50_000


class Decision(NamedTuple):
    """A step down the search tree: `variable` takes `value`, or does so in no solution left."""

    variable: int
    value: int
    taken: bool
    previous: "Decision | None"


def no_limit() -> None:
    """The tick of a search that may take as long as it likes."""


def solutions(
    problem: Problem,
    tick: Tick = no_limit,
    *,
    budget: float | None = None,
    prefer: Sequence[int] | None = None,
    visited: Callable[[int], object] | None = None,
) -> Iterator[Row]:
    """Each solution once, lazily, as a value for every variable.

    SAT takes over after `budget` dead ends with no solution between them: at once for 0, and
    never for `math.inf`. `prefer` holds a mask of values to try first for each variable.
    `visited` is told of nodes as they are searched, and SAT's decisions count as nodes.

    >>> from relational.finite.constraints import AllDifferent
    >>> list(solutions(Problem([0b011, 0b110], [AllDifferent((0, 1))])))
    [(0, 1), (0, 2), (1, 2)]
    """
    network = Network(problem, tick)
    root = network.root()
    if root is None:
        return
    if budget is None:
        budget = max(3, _PATIENCE // (len(root) ** 2 + 1))
    dead_ends = 0
    # Each entry is a node to visit: its own domains, its variables that may be open, its path.
    stack: list[tuple[list[int], Sequence[int], Decision | None]]
    stack = [(root.copy(), network.leaders, None)]
    while stack:
        domains, variables, path = stack.pop()
        if dead_ends >= budget:
            from relational.finite import matching, sat

            if (tight := matching.tightened(Problem(root, problem.constraints), tick)) is None:
                return
            if sat.fits(problem):
                yield from sat.solutions(tight, _explored(path), tick, visited)
                return
            budget = inf
        if visited:
            visited(1)
        if path and not network.propagate(
            domains, [path.variable], network.watchers[path.variable]
        ):
            dead_ends += 1
            continue
        variables = [x for x in variables if (domain := domains[x]) & (domain - 1)]
        if not variables:
            dead_ends = 0
            yield tuple([domains[x].bit_length() - 1 for x in network.leader])
            continue
        x = _hardest(variables, domains, network.weights)
        choices = (prefer and domains[x] & prefer[x]) or domains[x]
        bit = choices & -choices
        without = domains.copy()
        without[x] ^= bit
        domains[x] = bit
        stack.append((without, variables, Decision(x, bit.bit_length() - 1, False, path)))
        stack.append((domains, variables, Decision(x, bit.bit_length() - 1, True, path)))


def _hardest(variables: list[int], domains: list[int], weights: list[int]) -> int:
    """The variable with the fewest values for its weight (dom/wdeg)."""
    scores = [domains[x].bit_count() / weights[x] for x in variables]
    return variables[scores.index(min(scores))]


def _explored(path: Decision | None) -> Iterator[list[tuple[int, int]]]:
    """Partial assignments that cover all that was searched before the node at `path`, only."""
    steps = []
    while path:
        steps.append(path)
        path = path.previous
    taken: list[tuple[int, int]] = []
    for step in reversed(steps):
        if step.taken:
            taken.append((step.variable, step.value))
        else:
            yield [*taken, (step.variable, step.value)]
