"""Searching several tables together, with one bit for each row.

To take a row strikes out every row that claims a different atom for the same place. A table with
one row left is taken at once; otherwise the search branches on the table with the fewest rows for
the failures it has caused (dom/wdeg). The masks only prune: each row that is taken is really
unified, so aliased and nested variables need no care here.
"""

from collections.abc import Hashable, Iterator

from relational.logic.control import Stats
from relational.logic.goal import Control, Either, Goal, Step
from relational.logic.search import Task
from relational.logic.tabulate import Table
from relational.logic.terms import Term


def search_tables(tables: list[Table], stats: Stats) -> Goal:
    """The goal that takes one row of each table, in every way that fits."""
    plan = Plan(tables, stats)
    take = plan.propagate((1 << len(plan.rows)) - 1, list(plan.weights), [])
    return Either(()) if take is None else take


class Plan:
    """The rows of all the tables. From here on, a table is the mask of its rows.

    `live` is always the mask of the rows that are not struck out.
    """

    def __init__(self, tables: list[Table], stats: Stats) -> None:
        self.stats = stats
        self.rows = [row for table in tables for row in table]
        self.table_of: list[int] = []
        for table in tables:
            self.table_of += [((1 << len(table)) - 1) << len(self.table_of)] * len(table)
        self.weights = dict.fromkeys(self.table_of, 1)
        self.failures = 0

        claimants: dict[tuple[Hashable, Term], int] = {}
        bit = 1
        for _, _, _, claims in self.rows:
            for claim in claims:
                claimants[claim] = claimants.get(claim, 0) | bit
            bit <<= 1
        on_place: dict[Hashable, int] = {}
        for (place, _), rows in claimants.items():
            on_place[place] = on_place.get(place, 0) | rows
        # For each row, those that can stand beside it.
        self.allows: list[int] = []
        for _, _, _, claims in self.rows:
            struck = 0
            for claim in claims:
                struck |= on_place[claim[0]] ^ claimants[claim]
            self.allows.append(~struck)

    def propagate(self, live: int, tables: list[int], taken: list[int]) -> "Take | None":
        """Strike out rows until no table forces more, and put the open tables in order."""
        allows, before = self.allows, 0
        while live != before:
            before, still_open = live, []
            for table in tables:
                left = live & table
                if others := left & (left - 1):
                    still_open.append(table)
                    if not others & (others - 1):
                        # Of two rows one must be taken, so what both strike out is gone.
                        first, last = (left ^ others).bit_length() - 1, left.bit_length() - 1
                        live &= allows[first] | allows[last]
                elif left:
                    taken.append(index := left.bit_length() - 1)
                    live &= allows[index]
                else:
                    self.blame(table)
                    return None
            tables = still_open
        weights = self.weights
        tables.sort(key=lambda table: (live & table).bit_count() / weights[table])
        return Take(self, taken, self._branches(live, tables, 0, self.failures) if tables else None)

    def _branches(self, live: int, tables: list[int], start: int, failures: int) -> Iterator[Goal]:
        """A goal for each live row of `tables[start]`. Those before it are closed."""
        left = live & tables[start]
        live ^= left
        start += 1
        while left:
            left ^= (bit := left & -left)
            index = bit.bit_length() - 1
            after = live & self.allows[index]
            if after == live and failures == self.failures and start < len(tables):
                # Nothing is struck out and nothing has failed, so the order still holds.
                yield Take(self, [index], self._branches(live, tables, start, failures))
            elif (take := self.propagate(after, tables[start:], [index])) is not None:
                yield take
            else:
                self.stats.branches += 1
                self.stats.failures += 1

    def blame(self, table: int) -> None:
        self.weights[table] += 1
        self.failures += 1


class Take(Control):
    """Unify the rows that are `taken`, then go on to the `branches`, if any table is open."""

    __slots__ = ("branches", "plan", "taken")

    def __init__(self, plan: Plan, taken: list[int], branches: Iterator[Goal] | None) -> None:
        self.plan, self.taken, self.branches = plan, taken, branches

    def step(self, task: Task) -> Step:
        plan, state = self.plan, task.state
        waiting: tuple[Goal, ...] = ()
        for index in self.taken:
            u, v, then, _ = plan.rows[index]
            if not state.unify(u, v):
                plan.blame(plan.table_of[index])
                return False
            waiting += then
        if not (waiting or state.woken):
            return self.branches is None or task.branch(self.branches)
        # Constraints run before the search branches.
        if self.branches is not None:
            task.push(Take(plan, [], self.branches))
        task.push(*waiting)
        return True
