# cython: annotation_typing=False, boundscheck=False, wraparound=False
# distutils: extra_compile_args = -O1
"""Sets of integers that may have holes, and no least or no greatest member."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import Any, Final

# How far narrowing has taken a comparison. Another pass would do nothing to one that is settled.
IMPOSSIBLE, UNSETTLED, SETTLED, CERTAIN = range(4)
# The most passes over an equation before the other constraints have their turn.
_PASSES: Final = 4


class IntervalSet:
    """An inversion list: `edges` are the integers at which membership changes, in rising order.

    `low` and `high` are its least and greatest members, or 0 if it has none. `size` is -1 if it is
    infinite. A method that removes nothing returns the set itself.
    """

    __slots__ = ("edges", "has_high", "has_low", "high", "low", "size")

    edges: list[int]
    has_low: bool
    has_high: bool
    low: int
    high: int
    size: int

    def __reduce__(self) -> Any:
        return from_edges, (self.edges, self.has_low)

    def __repr__(self) -> str:
        return " | ".join([f"{low}..{high}" for low, high in self.intervals()])

    def _rank(self, number: int) -> int:
        """How many edges are at or below a number."""
        edges = self.edges
        first, last = 0, len(edges)
        while first < last:
            middle = (first + last) >> 1
            if edges[middle] <= number:
                first = middle + 1
            else:
                last = middle
        return first

    def _is_inside(self, rank: int) -> bool:
        return (rank & 1 == 1) == self.has_low

    def has(self, number: int) -> bool:
        return self._is_inside(self._rank(number))

    def at_least(self, number: int) -> IntervalSet:
        if self.has_low and number <= self.low:
            return self
        rank = self._rank(number)
        edges = self.edges[rank:]
        if self._is_inside(rank):
            edges.insert(0, number)
        return from_edges(edges)

    def at_most(self, number: int) -> IntervalSet:
        if self.has_high and number >= self.high:
            return self
        rank = self._rank(number)
        edges = self.edges[:rank]
        if self._is_inside(rank):
            edges.append(number + 1)
        return from_edges(edges, self.has_low)

    def without(self, number: int) -> IntervalSet:
        rank = self._rank(number)
        if not self._is_inside(rank):
            return self
        edges = self.edges[:]
        if rank < len(edges) and edges[rank] == number + 1:
            edges.pop(rank)
        else:
            edges.insert(rank, number + 1)
        if rank and edges[rank - 1] == number:
            edges.pop(rank - 1)
        else:
            edges.insert(rank, number)
        return from_edges(edges, self.has_low)

    def meet(self, other: IntervalSet) -> IntervalSet:
        """The intersection."""
        ours, theirs = self.edges, other.edges
        if len(theirs) == other.has_low + other.has_high:  # It is one interval.
            kept = self.at_least(other.low) if other.has_low else self
            kept = kept.at_most(other.high) if other.has_high else kept
            return kept if self.size != 0 else self
        in_ours, in_theirs = not self.has_low, not other.has_low
        has_low = self.has_low or other.has_low
        is_inside, has_lost = not has_low, in_ours and not in_theirs
        edges: list[int] = []
        i = j = 0
        while i < len(ours) or j < len(theirs):
            is_ours = j == len(theirs) or (i < len(ours) and ours[i] <= theirs[j])
            edge = ours[i] if is_ours else theirs[j]
            if is_ours:
                i, in_ours = i + 1, not in_ours
            if j < len(theirs) and theirs[j] == edge:
                j, in_theirs = j + 1, not in_theirs
            has_lost = has_lost or (in_ours and not in_theirs)
            if (in_ours and in_theirs) != is_inside:
                is_inside = not is_inside
                edges.append(edge)
        return from_edges(edges, has_low) if has_lost else self

    def complement(self) -> IntervalSet:
        return from_edges(self.edges, not self.has_low)

    def join(self, other: IntervalSet) -> IntervalSet:
        """The union."""
        return self.complement().meet(other.complement()).complement()

    def moved(self, sign: int, offset: int = 0) -> IntervalSet:
        """Each member, negated if `sign` is negative, plus `offset`."""
        if sign >= 0:
            return from_edges([edge + offset for edge in self.edges], self.has_low)
        return from_edges([offset + 1 - edge for edge in reversed(self.edges)], self.has_high)

    def bounds(self) -> tuple[Any, Any]:
        """Its two ends, which may be infinite."""
        return self.low if self.has_low else -inf, self.high if self.has_high else inf

    def intervals(self) -> list[tuple[Any, Any]]:
        ends: list[Any] = [] if self.has_low else [-inf]
        ends += self.edges
        if not self.has_high:
            ends.append(inf)
        return [(ends[at], ends[at + 1] - 1) for at in range(0, len(ends), 2)]

    def members(self) -> list[int]:
        """Those of a finite set."""
        members: list[int] = []
        for at in range(0, len(self.edges), 2):
            members.extend(range(self.edges[at], self.edges[at + 1]))
        return members


def from_edges(edges: list[int], has_low: bool = True) -> IntervalSet:
    # Compiled, this is much quicker than a call of the class.
    made, count = IntervalSet.__new__(IntervalSet), len(edges)
    made.edges, made.has_low, made.has_high = edges, has_low, (count % 2 == 0) == has_low
    made.low = edges[0] if has_low and count else 0
    made.high = edges[count - 1] - 1 if made.has_high and count else 0
    made.size = 0 if has_low and made.has_high else -1
    if made.size == 0:
        for at in range(0, count, 2):
            made.size += edges[at + 1] - edges[at]
    return made


INTEGERS: Final = from_edges([], False)
EMPTY: Final = from_edges([])
TRUTHS: Final = from_edges([0, 2])


def single(number: int) -> IntervalSet:
    return from_edges([number, number + 1])


def between(low: Any, high: Any) -> IntervalSet:
    """The integers from `low` to `high`. An end that is no integer is no limit."""
    if not isinstance(low, int):
        return from_edges([high + 1], False) if isinstance(high, int) else INTEGERS
    if not isinstance(high, int):
        return from_edges([low])
    return from_edges([low, high + 1]) if low <= high else EMPTY


def set_from(rising: Iterable[int]) -> IntervalSet:
    edges: list[int] = []
    for number in rising:
        if edges and edges[len(edges) - 1] == number:
            edges[len(edges) - 1] = number + 1
        else:
            edges += [number, number + 1]
    return from_edges(edges)


def interval_set(intervals: list[tuple[Any, Any]]) -> IntervalSet:
    """The union of some intervals, which include their ends. An end may be infinite."""
    ends: list[Any] = []
    for low, high in sorted(intervals):
        if low > high or low == inf or high == -inf:
            continue
        if ends and low <= ends[len(ends) - 1]:
            ends[len(ends) - 1] = max(ends[len(ends) - 1], high + 1)
        else:
            ends += [low, high + 1]
    edges = [end for end in ends if isinstance(end, int)]
    return from_edges(edges, not ends or ends[0] != -inf)


def sum_set(factors: tuple[int, ...], sets: list[IntervalSet], constant: int) -> IntervalSet:
    """The integers between the bounds of a sum, whose terms are each a factor times a member."""
    least, no_least, most, no_most = _extremes(factors, sets)
    return between(None if no_least else least + constant, None if no_most else most + constant)


def narrow_terms(
    factors: tuple[int, ...], sets: list[IntervalSet], low: int | None, high: int | None
) -> list[tuple[int, IntervalSet]] | None:
    """The sets that must shrink for a sum to be from `low` to `high`, with their positions.

    One that comes out empty shows that it cannot be. None if it is sure to be.
    """
    least, no_least, most, no_most = _extremes(factors, sets)
    caps = high is not None and (no_most or most > high)
    lifts = low is not None and (no_least or least < low)
    if not (caps or lifts):
        return None
    # How far the sum may rise from its least, and fall from its most.
    rise = high - least if high is not None and caps and no_least < 2 else None
    fall = most - low if low is not None and lifts and no_most < 2 else None
    if (rise is not None and not no_least and rise < 0) or (
        fall is not None and not no_most and fall < 0
    ):
        return [(0, EMPTY)]
    changes: list[tuple[int, IntervalSet]] = []
    for position, old in enumerate(sets):
        if old.size == 1:
            continue
        factor, new = factors[position], old
        if factor > 0:
            if rise is not None and not (no_least and old.has_low):
                new = new.at_most(old.low + rise // factor)
            if fall is not None and not (no_most and old.has_high):
                new = new.at_least(old.high - fall // factor)
        elif factor < 0:
            if rise is not None and not (no_least and old.has_high):
                new = new.at_least(old.high - rise // -factor)
            if fall is not None and not (no_most and old.has_low):
                new = new.at_most(old.low + fall // -factor)
        if new is not old:
            changes.append((position, new))
    return changes


def settle_terms(
    factors: tuple[int, ...], sets: list[IntervalSet], high: int, is_equation: bool
) -> tuple[list[IntervalSet], int]:
    """The sets after a few passes of `narrow_terms`, and how far that has taken the comparison."""
    new = sets
    for _ in range(_PASSES):
        changes = narrow_terms(factors, new, high if is_equation else None, high)
        if not changes:
            return new, CERTAIN if changes is None else SETTLED
        new = new[:]
        for position, values in changes:
            if values.size == 0:
                return new, IMPOSSIBLE
            new[position] = values
        if not is_equation:
            return new, SETTLED
    return new, UNSETTLED


def _extremes(factors: tuple[int, ...], sets: list[IntervalSet]) -> tuple[int, int, int, int]:
    """A sum's least, leaving out the terms that have none, and how many those are. So its most."""
    least = no_least = most = no_most = 0
    for position, values in enumerate(sets):
        factor = factors[position]
        if factor > 0:
            least += factor * values.low
            most += factor * values.high
            no_least += not values.has_low
            no_most += not values.has_high
        elif factor < 0:
            least += factor * values.high
            most += factor * values.low
            no_least += not values.has_high
            no_most += not values.has_low
    return least, no_least, most, no_most
