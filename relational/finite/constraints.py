"""The constraints. Each has a `scope` of variables, and can `narrow` their domains.

`narrow` strikes out values in place and returns the variables that it changed, or None if the
constraint cannot hold. It never strikes out a value that is part of a solution, and it is exact
once its whole scope is fixed. Constraints are immutable, so many problems can share one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

Domains = list[int] | dict[int, int]
Row = tuple[int, ...]
Tick = Callable[[], object]

_REMEMBERED_DOMAINS = 1024


def members(mask: int) -> Iterator[int]:
    """The values in a domain, rising.

    >>> list(members(0b1101))
    [0, 2, 3]
    """
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Image(dict[int, int]):
    """Maps a domain to the union of `masks[value]` over its values, and remembers the answer."""

    def __init__(self, masks: list[int]) -> None:
        self.masks = masks

    def __missing__(self, domain: int) -> int:
        masks, rest, union = self.masks, domain, 0
        while rest:
            highest = rest.bit_length() - 1
            union |= masks[highest]
            rest ^= 1 << highest
        if len(self) >= _REMEMBERED_DOMAINS:
            self.clear()
        self[domain] = union
        return union


class Table:
    """A set of allowed rows. Column `i` holds values below `sizes[i]`."""

    def __init__(self, sizes: Sequence[int], rows: Iterable[Row]) -> None:
        self.sizes = tuple(sizes)
        self.rows = tuple(sorted(set(rows)))

    @cached_property
    def complement(self) -> Table:
        return Table(self.sizes, set(product(*map(range, self.sizes))).difference(self.rows))

    @cached_property
    def supports(self) -> tuple[Image, Image]:
        """For two columns: the partners of a domain of the first, and of the second."""
        forward, backward = ([0] * size for size in self.sizes)
        for x, y in self.rows:
            forward[x] |= 1 << y
            backward[y] |= 1 << x
        return Image(forward), Image(backward)

    @cached_property
    def is_equality(self) -> bool:
        size = self.sizes[0]
        return self.sizes == (size, size) and self.rows == tuple((i, i) for i in range(size))

    @cached_property
    def is_one_to_one(self) -> bool:
        return len(self.sizes) == 2 and all(
            len(set(column)) == len(column) for column in zip(*self.rows, strict=True)
        )

    @cached_property
    def holders(self) -> list[list[int]]:
        """`holders[column][value]` has a bit for each row with that value in that column."""
        holders = [[0] * size for size in self.sizes]
        for index, row in enumerate(self.rows):
            bit = 1 << index
            for column, value in zip(holders, row, strict=True):
                column[value] |= bit
        return holders


class InTable(NamedTuple):
    """The variables of `scope`, one or more and distinct, take the values of a row of `table`."""

    scope: tuple[int, ...]
    table: Table

    def narrow(self, domains: Domains) -> list[int] | None:
        if len(self.scope) == 2:
            (x, y), (forward, backward) = self.scope, self.table.supports
            narrowed = [domains[x] & backward[domains[y]], domains[y] & forward[domains[x]]]
            return _store(domains, self.scope, narrowed)
        columns = list(zip(self.scope, self.table.holders, strict=True))
        live = (1 << len(self.table.rows)) - 1
        for x, holders in columns:
            live &= sum(holders[value] for value in members(domains[x]))
        if not live:
            return None
        narrowed = [
            sum(1 << value for value in members(domains[x]) if holders[value] & live)
            for x, holders in columns
        ]
        return _store(domains, self.scope, narrowed)


class Predicate(NamedTuple):
    """`holds` is true of the values of `scope`. For what is too large for a table.

    It waits until at most one variable is open, so it prunes little but needs no memory.
    """

    scope: tuple[int, ...]
    holds: Callable[[Row], bool]

    def narrow(self, domains: Domains) -> list[int] | None:
        if sum(domains[x].bit_count() > 1 for x in self.scope) > 1:
            return []
        rows = list(filter(self.holds, product(*(members(domains[x]) for x in self.scope))))
        if not rows:
            return None
        narrowed = [sum(1 << value for value in set(column)) for column in zip(*rows, strict=True)]
        return _store(domains, self.scope, narrowed)


class AllDifferent(NamedTuple):
    """The variables of `scope` all take different values."""

    scope: tuple[int, ...]

    def narrow(self, domains: Domains) -> list[int] | None:
        scope = self.scope
        changed: list[int] = []
        while True:
            taken = once = twice = 0
            for x in scope:
                domain = domains[x]
                twice |= once & domain
                once |= domain
                if not domain & (domain - 1):
                    if taken & domain:
                        return None
                    taken |= domain
            spare = once.bit_count() - len(scope)
            if spare < 0:
                return None
            # With no value to spare, one that fits a single variable must go to it.
            hidden = 0 if spare else once & ~twice & ~taken
            if not (touched := hidden | taken & twice):
                return changed
            for x in scope:
                domain = domains[x]
                if domain & touched and domain & (domain - 1):
                    mine = domain & hidden
                    domain = mine or domain & ~taken
                    if not domain or mine & (mine - 1):
                        return None
                    domains[x] = domain
                    changed.append(x)


class _Compound:
    def __init__(self, parts: Iterable[Constraint]) -> None:
        self.parts = tuple(parts)
        self.scope: tuple[int, ...] = tuple({x: 0 for part in self.parts for x in part.scope})


class AllOf(_Compound):
    """Every part holds."""

    def narrow(self, domains: Domains) -> list[int] | None:
        changed = []
        for part in self.parts:
            if (narrowed := part.narrow(domains)) is None:
                return None
            changed += narrowed
        return changed


class AnyOf(_Compound):
    """Some part holds. A value is struck out when every part strikes it out."""

    def narrow(self, domains: Domains) -> list[int] | None:
        allowed: dict[int, int] | None = None
        for part in self.parts:
            trial = {x: domains[x] for x in part.scope}
            if (changed := part.narrow(trial)) is None:
                continue
            if allowed is None:
                allowed = {x: trial[x] for x in changed}
            else:
                allowed = {x: allowed[x] | trial[x] for x in changed if x in allowed}
            if not allowed:
                return []
        return None if allowed is None else _store(domains, allowed, allowed.values())


Constraint = InTable | Predicate | AllDifferent | AllOf | AnyOf

ALWAYS, NEVER = AllOf(()), AnyOf(())


def in_table(variables: Sequence[int], table: Table) -> Constraint:
    """`InTable` for any variables: they may repeat, or there may be none."""
    if not variables:
        return ALWAYS if table.rows else NEVER
    if len(set(variables)) == len(variables):
        return InTable(tuple(variables), table)
    first = [variables.index(x) for x in variables]
    kept = sorted(set(first))
    rows = (row for row in table.rows if all(row[i] == row[j] for i, j in enumerate(first)))
    return InTable(
        tuple(variables[i] for i in kept),
        Table([table.sizes[i] for i in kept], (tuple(row[i] for i in kept) for row in rows)),
    )


class Problem(NamedTuple):
    """Starting domains, and the constraints that a solution must meet."""

    domains: Sequence[int]
    constraints: Sequence[Constraint]

    def given(self, *constraints: Constraint) -> Problem:
        return Problem(self.domains, [*self.constraints, *constraints])

    def within(self, variable: int, mask: int) -> Problem:
        domains = list(self.domains)
        domains[variable] &= mask
        return Problem(domains, self.constraints)


def conjuncts(constraints: Iterable[Constraint]) -> Iterator[Constraint]:
    """`constraints` with each `AllOf` opened up."""
    for constraint in constraints:
        if isinstance(constraint, AllOf):
            yield from conjuncts(constraint.parts)
        else:
            yield constraint


def _store(domains: Domains, scope: Iterable[int], narrowed: Iterable[int]) -> list[int] | None:
    changed = []
    for x, domain in zip(scope, narrowed, strict=True):
        if not domain:
            return None
        if domain != domains[x]:
            domains[x] = domain
            changed.append(x)
    return changed
