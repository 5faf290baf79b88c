"""Hashing on whichever parts of its arguments a call has bound, as SWI-Prolog's JIT indexes do.

A *path* leads from a list of arguments to a part of one. A call's *signature* is the paths at
which it has something to look up, and each signature gets an index when it is first met.
"""

from __future__ import annotations

from typing import Final, final

from relational.kernel.patterns import Again, First, PairPattern, StructPattern
from relational.kernel.terms import Cell, Opaque, Pair, Struct, deref, index_key, is_fixed

# How many parts of a call are looked at. It covers the state of a sliding puzzle.
_MAX_PARTS: Final = 48
# A path is a number with a digit in this base for each step, counting parts from 1.
_BASE: Final = 64


@final
class Chain:
    """A singly linked list that grows at either end, so that a reader's place stays good."""

    __slots__ = ("first", "last")

    def __init__(self) -> None:
        self.first: Link | None = None
        self.last: Link | None = None

    def add(self, item: object, at_end: bool) -> None:
        link = Link(item, None if at_end else self.first)
        if self.first is None or self.last is None:
            self.first = self.last = link
        elif at_end:
            self.last.next = link
            self.last = link
        else:
            self.first = link

    def items(self) -> list[object]:
        found = []
        link = self.first
        while link is not None:
            found.append(link.item)
            link = link.next
        return found


@final
class Link:
    __slots__ = ("item", "next")

    def __init__(self, item: object, next: Link | None) -> None:
        self.item = item
        self.next = next


@final
class Index:
    """Items by the keys of their heads. One with a variable on a path is in every bucket."""

    def __init__(self, paths: list[int]) -> None:
        self.steps = [_steps(path) for path in paths]
        self.buckets: dict[object, Chain] = {}
        self.loose = Chain()

    def add(self, item: object, head: list[object], at_end: bool) -> None:
        keys = [_key_at(steps, head) for steps in self.steps]
        if any(key is None for key in keys):
            for chain in [self.loose, *self.buckets.values()]:
                chain.add(item, at_end)
            return
        bucket = self.buckets.get(joined(keys))
        if bucket is None:
            bucket = Chain()
            if self.loose.first is not None:
                for earlier in self.loose.items():
                    bucket.add(earlier, True)
            self.buckets[joined(keys)] = bucket
        bucket.add(item, at_end)


def joined(keys: list[object]) -> object:
    return keys[0] if len(keys) == 1 else tuple(keys)


def top_key(part: object) -> object:
    """What a term or pattern shares with all that it unifies with, or None for a variable."""
    if part is None or isinstance(part, (Cell, First, Again)):
        return None
    if isinstance(part, (Pair, PairPattern)):
        return Pair
    if isinstance(part, (Struct, StructPattern)):
        return None if isinstance(part.name, Opaque) else part.name
    return index_key(part)


def is_closed(pattern: object) -> bool:
    """True if a pattern has no variable in it."""
    return not isinstance(pattern, (PairPattern, StructPattern)) and is_fixed(pattern)


def collect(term: object, path: int, deep: bool, paths: list[object], keys: list[object]) -> None:
    """Add the keys that a call's argument has, with their paths."""
    term = deref(term)
    key = top_key(term)
    if key is None or len(keys) >= _MAX_PARTS:
        return
    paths.append(path)
    keys.append(key)
    if deep and isinstance(term, Pair):
        collect(term.head, path * _BASE + 1, True, paths, keys)
        collect(term.tail, path * _BASE + 2, True, paths, keys)
    elif deep and isinstance(term, Struct):
        for step, arg in enumerate(term.args[: _BASE - 1], 1):
            collect(arg, path * _BASE + step, True, paths, keys)


def indexable(arity: int) -> int:
    """How many of a procedure's arguments have a path."""
    return min(arity, _BASE - 1)


def _steps(path: int) -> list[int]:
    steps = []
    while path:
        steps.append(path % _BASE - 1)
        path //= _BASE
    steps.reverse()
    return steps


def _key_at(steps: list[int], head: list[object]) -> object:
    part = head[steps[0]]
    for position in range(1, len(steps)):
        step = steps[position]
        if top_key(part) is None:
            return None
        if isinstance(part, (Pair, PairPattern)) and step < 2:
            part = part.tail if step else part.head
        elif isinstance(part, (Struct, StructPattern)) and step < len(part.args):
            part = part.args[step]
        else:
            return Index  # It has no such part, so no call with this signature can match it.
    return top_key(part)
