"""The constraints. Each has a `scope` of variables, and can `narrow` their domains."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from relational.finite import narrowing
from relational.finite.tables import Row, Table, members

# Sums of this many bits cannot overflow a machine word as they are narrowed.
_WORD_BITS = 60
# A tuple is read much sooner than a range, and up to this length costs little to make.
_SHORT = 128


class Constraint:
    """Constraints are immutable, so many problems can share one."""

    scope: tuple[int, ...]

    def narrow(self, domains: list[int]) -> list[int] | None:
        """Strike out values in place. The variables that changed, or None if this cannot hold.

        It never strikes out a value that is part of a solution, and it is exact once its whole
        scope is fixed. One call need not reach a fixed point.
        """
        raise NotImplementedError


class InTable(Constraint):
    """The variables of `scope`, one or more and distinct, take the values of a row of `table`."""

    def __init__(self, scope: tuple[int, ...], table: Table) -> None:
        self.scope = scope
        self.table = table

    def narrow(self, domains: list[int]) -> list[int] | None:
        scope, table = self.scope, self.table
        if len(scope) == 1:
            return _store(domains, scope, [domains[scope[0]] & table.values])
        if len(scope) == 2:
            first, second = domains[scope[0]], domains[scope[1]]
            forward, backward = table.supports
            narrowed = [
                first ^ narrowing.unsupported(backward, second, first),
                second ^ narrowing.unsupported(forward, first, second),
            ]
            return _store(domains, scope, narrowed)
        live = (1 << len(table.rows)) - 1
        for x, holders in zip(scope, table.holders, strict=True):
            live ^= narrowing.unsupported(holders, domains[x], live)
        if not live:
            return None
        narrowed = [
            sum(1 << value for value in members(domains[x]) if holders[value] & live)
            for x, holders in zip(scope, table.holders, strict=True)
        ]
        return _store(domains, scope, narrowed)


class Checked(Constraint):
    """`holds` is true of the values of `scope`. For what is too large for a table.

    It waits until at most one variable is open, so it prunes little but needs no memory.
    """

    def __init__(self, scope: tuple[int, ...], holds: Callable[[Row], bool]) -> None:
        self.scope = scope
        self.holds = holds

    def narrow(self, domains: list[int]) -> list[int] | None:
        if sum(1 for x in self.scope if domains[x] & (domains[x] - 1)) > 1:
            return []
        rows = list(filter(self.holds, product(*[members(domains[x]) for x in self.scope])))
        if not rows:
            return None
        narrowed = [sum(1 << value for value in set(column)) for column in zip(*rows, strict=True)]
        return _store(domains, self.scope, narrowed)


class Linear(Constraint):
    """`low <= sum(terms[i][value of scope[i]]) <= high`, where None is no limit.

    Each of `terms` never falls or never rises, so a domain's ends bound its share of the sum.
    Only the ends of domains are narrowed (bounds consistency). A variable may occur twice.

    >>> domains = [0b1111, 0b1111]
    >>> Linear((0, 1), [range(0, 8, 2), range(0, -4, -1)], 5, None).narrow(domains)
    [0, 1]
    >>> [members(domain) for domain in domains]
    [[3], [0, 1]]
    """

    def __init__(
        self,
        scope: Iterable[int],
        terms: Iterable[Sequence[int]],
        low: int | None,
        high: int | None,
    ) -> None:
        self.scope = tuple(scope)
        self.terms = tuple([tuple(term) if len(term) <= _SHORT else term for term in terms])
        self.low = low
        self.high = high
        ends = [abs(term[0]) + abs(term[-1]) for term in self.terms if term]
        fits_word = sum(ends) + abs(low or 0) + abs(high or 0) < 2**_WORD_BITS
        self.fields = self.scope, self.terms, low, high, fits_word
        if len(self.scope) != len(self.terms):
            raise ValueError(f"{len(self.scope)} variables cannot have {len(self.terms)} terms")

    def narrow(self, domains: list[int]) -> list[int] | None:
        return narrowing.linear(domains, *self.fields)


class AllDifferent(Constraint):
    """The variables of `scope` all take different values."""

    def __init__(self, scope: tuple[int, ...]) -> None:
        self.scope = scope

    def narrow(self, domains: list[int]) -> list[int] | None:
        return narrowing.all_different(domains, self.scope)


class Junction(Constraint):
    def __init__(self, parts: Iterable[Constraint]) -> None:
        self.parts = tuple(parts)
        self.scope = tuple({x: 0 for part in self.parts for x in part.scope})


class AllOf(Junction):
    """Every part holds."""

    def narrow(self, domains: list[int]) -> list[int] | None:
        changed = []
        for part in self.parts:
            if (narrowed := part.narrow(domains)) is None:
                return None
            changed += narrowed
        return changed


class AnyOf(Junction):
    """Some part holds. A value is struck out when every part strikes it out."""

    def narrow(self, domains: list[int]) -> list[int] | None:
        allowed: dict[int, int] | None = None
        for part in self.parts:
            before = [domains[x] for x in part.scope]
            if (changed := part.narrow(domains)) is not None:
                if allowed is None:
                    allowed = {x: domains[x] for x in changed}
                else:
                    allowed = {x: allowed[x] | domains[x] for x in changed if x in allowed}
            for i, x in enumerate(part.scope):
                domains[x] = before[i]
            if allowed is not None and not allowed:
                return []
        return None if allowed is None else _store(domains, tuple(allowed), [*allowed.values()])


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


class Problem:
    """Starting domains, and the constraints that a solution must meet. No `AllOf` is among them."""

    def __init__(self, domains: Iterable[int], constraints: Iterable[Constraint]) -> None:
        self.domains = list(domains)
        self.constraints = list(constraints)
        if AllOf in map(type, self.constraints):
            self.constraints = [*_flattened(self.constraints)]

    def within(self, variable: int, mask: int) -> Problem:
        narrowed = Problem(self.domains, self.constraints)
        narrowed.domains[variable] &= mask
        return narrowed


def _flattened(constraints: Iterable[Constraint]) -> Iterator[Constraint]:
    for constraint in constraints:
        if isinstance(constraint, AllOf):
            yield from _flattened(constraint.parts)
        else:
            yield constraint


def _store(domains: list[int], scope: tuple[int, ...], narrowed: list[int]) -> list[int] | None:
    changed = []
    for i, x in enumerate(scope):
        if not narrowed[i]:
            return None
        if narrowed[i] != domains[x]:
            domains[x] = narrowed[i]
            changed.append(x)
    return changed
