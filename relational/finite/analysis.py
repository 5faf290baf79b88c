"""Questions about all of a problem's solutions, answered without listing them all."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import TypeVar

from relational.finite.constraints import AllDifferent, Constraint, Problem
from relational.finite.propagation import Network, Tick
from relational.finite.search import no_limit, solutions
from relational.finite.tables import Row

Item = TypeVar("Item")


def is_satisfiable(problem: Problem, tick: Tick = no_limit) -> bool:
    return next(solutions(problem, tick), None) is not None


def count(problem: Problem, tick: Tick = no_limit) -> int:
    """The number of solutions: the product of the counts of the independent parts."""
    parts = [part for _, part in _independent_parts(problem, tick)]
    if not all(is_satisfiable(part, tick) for part in parts):
        return 0
    return prod(
        sum(1 for _ in solutions(part, tick))
        if part.constraints
        else prod(map(int.bit_count, part.domains))
        for part in parts
    )


def possible_values(problem: Problem, wanted: Sequence[int], tick: Tick = no_limit) -> list[int]:
    """For each `wanted` variable, the mask of the values that it takes in some solution."""
    seen = [0] * len(problem.domains)
    for variables, part in _independent_parts(problem, tick):
        if not _witness(part, variables, variables.intersection(wanted), seen, tick):
            return [0] * len(wanted)
    return [seen[x] for x in wanted]


def _witness(
    problem: Problem, variables: set[int], wanted: set[int], seen: list[int], tick: Tick
) -> bool:
    """Mark in `seen` every value that a `wanted` variable can take. False if there is none."""

    def find(narrowed: Problem) -> Row | None:
        # Steering for values not yet seen lets one solution vouch for many.
        solution = next(solutions(narrowed, tick, prefer=[~mask for mask in seen]), None)
        if solution is not None:
            for x in variables:
                seen[x] |= 1 << solution[x]
        return solution

    if find(problem) is None:
        return False
    if not problem.constraints:
        for x in variables:
            seen[x] = problem.domains[x]
    for x in sorted(wanted):
        while problem.domains[x] != seen[x] and find(problem.within(x, ~seen[x])):
            pass
        if problem.domains[x] != seen[x]:
            domains = Network(problem.within(x, seen[x]), tick).root()
            problem = Problem(domains or (), problem.constraints)
    return True


def _independent_parts(problem: Problem, tick: Tick) -> Iterator[tuple[set[int], Problem]]:
    """Groups of variables that no constraint joins, each with the problem on them alone."""
    domains = Network(problem, tick).root()
    if domains is None:
        yield set(), problem
        return
    # An all-different that has propagated says no more of its last open variable.
    live = [
        c
        for c in problem.constraints
        if sum(domains[x].bit_count() > 1 for x in c.scope) > (type(c) is AllDifferent)
    ]
    group_of = {x: {x} for c in live for x in c.scope if domains[x].bit_count() > 1}
    for constraint in live:
        tick()
        groups = [group_of[x] for x in constraint.scope if x in group_of]
        largest = max(groups, key=len)
        for group in groups:
            if group is not largest:
                largest |= group
                group_of.update(dict.fromkeys(group, largest))
    own: dict[int, list[Constraint]] = {}
    for constraint in live:
        group = next(group_of[x] for x in constraint.scope if x in group_of)
        own.setdefault(id(group), []).append(constraint)
    # Outside its own part a variable is given any one value, so that it adds no solutions.
    resting = [domain & -domain for domain in domains]
    free = set(range(len(domains))).difference(group_of)
    for group in (free, *{id(group): group for group in group_of.values()}.values()):
        part = [domains[x] if x in group else rest for x, rest in enumerate(resting)]
        yield group, Problem(part, own.get(id(group), []))


def minimal_conflict(items: Sequence[Item], clash: Callable[[list[Item]], bool]) -> list[Item]:
    """Some of `items`, which clash, that still clash but would not with any one left out.

    This is Junker's QuickXplain. It prefers early items, and keeps their order.

    >>> minimal_conflict(range(10), lambda chosen: {3, 7} <= set(chosen))
    [3, 7]
    """

    def needed(kept: list[Item], is_new: bool, rest: list[Item]) -> list[Item]:
        if is_new and clash(kept):
            return []
        if len(rest) <= 1:
            return rest
        early, late = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        late = needed(kept + early, True, late)
        return needed(kept + late, bool(late), early) + late

    return needed([], True, list(items))
