"""Searching several tables together, with one bit for each row.

To take a row strikes out every row that claims a different atom for the same place. A table with
one row left is taken at once; otherwise the search branches on the table with the fewest rows for
the failures it has caused (dom/wdeg). The masks only prune: each row that is taken is really
unified, so aliased and nested variables need no care here.
"""

from collections.abc import Hashable, Iterator

from relational.logic.goal import Control, Goal, Step
from relational.logic.search import Task
from relational.logic.tabulate import Table
from relational.logic.terms import Term


def search_tables(tables: list[Table]) -> Goal:
    """The goal that takes one row of each table, in every way that fits."""
    plan = Plan(tables)
    return Take(plan, (1 << len(plan.rows)) - 1, plan.tables, 0, 0)


class Plan:
    """The rows of all the tables. From here on, a table is the mask of its rows."""

    def __init__(self, tables: list[Table]) -> None:
        self.rows = [row for table in tables for row in table]
        self.tables: list[int] = []
        self.table_of: list[int] = []
        for table in tables:
            mask = ((1 << len(table)) - 1) << len(self.table_of)
            self.tables.append(mask)
            self.table_of += [mask] * len(table)
        self.weights = dict.fromkeys(self.tables, 1)
        self.failures = 0

        claimants: dict[tuple[Hashable, Term], int] = {}
        bit = 1
        for row in self.rows:
            for claim in row[3]:
                claimants[claim] = claimants.get(claim, 0) | bit
            bit <<= 1
        on_place: dict[Hashable, int] = {}
        for (place, _), rows in claimants.items():
            on_place[place] = on_place.get(place, 0) | rows
        # For each claim, the rows that can stand beside it.
        self.allows = {claim: rows | ~on_place[claim[0]] for claim, rows in claimants.items()}

    def blame(self, table: int) -> bool:
        self.weights[table] += 1
        self.failures += 1
        return False


class Take(Control):
    """Take the row `bit`, if any, and all that it forces. `tables[start:]` are still open.

    `live` holds the rows not yet struck out. `sorted_at` is the plan's count of failures when
    the tables were last put in order.
    """

    __slots__ = ("bit", "live", "plan", "sorted_at", "start", "tables")

    def __init__(
        self, plan: Plan, live: int, tables: list[int], start: int, bit: int, sorted_at: int = -1
    ) -> None:
        self.plan, self.live, self.tables, self.start = plan, live, tables, start
        self.bit, self.sorted_at = bit, sorted_at

    def step(self, task: Task) -> Step:
        plan, live, tables, start = self.plan, self.live, self.tables, self.start
        rows, allows = plan.rows, plan.allows
        taken = []
        if self.bit:
            taken.append(index := self.bit.bit_length() - 1)
            for claim in rows[index][3]:
                live &= allows[claim]

        # If nothing was struck out and nothing has failed, the order of the tables still holds.
        if live != self.live or self.sorted_at != plan.failures:
            tables, start, before = tables[start:], 0, 0
            while live != before:
                before, still_open = live, []
                for table in tables:
                    left = live & table
                    if left & (left - 1):
                        still_open.append(table)
                    elif left:
                        taken.append(index := left.bit_length() - 1)
                        for claim in rows[index][3]:
                            live &= allows[claim]
                    else:
                        return plan.blame(table)
                tables = still_open
            weights = plan.weights
            tables.sort(key=lambda table: (live & table).bit_count() / weights[table])

        if start < len(tables):
            task.push(Branch(plan, live, tables, start))
        for index in taken:
            u, v, then, _ = rows[index]
            if not task.state.unify(u, v):
                return plan.blame(plan.table_of[index])
            if then:
                task.push(*then)
        return True


class Branch(Control):
    """Try each live row of `tables[start]`. It is a step apart, so that constraints run first."""

    __slots__ = ("alternatives",)

    def __init__(self, plan: Plan, live: int, tables: list[int], start: int) -> None:
        self.alternatives = _takes(plan, live, tables, start, plan.failures)

    def step(self, task: Task) -> Step:
        return task.branch(self.alternatives)


def _takes(plan: Plan, live: int, tables: list[int], start: int, sorted_at: int) -> Iterator[Goal]:
    left = live & tables[start]
    live ^= left
    while left:
        bit = left & -left
        left ^= bit
        yield Take(plan, live, tables, start + 1, bit, sorted_at)
