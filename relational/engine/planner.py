"""The planner: the finite choices of a conjunction are searched together, whatever their order.

Each goal is run on speculation, and its answers become a *table*. `masks` searches the tables. A
goal that has too many answers, or must not be run early, runs after those before it.
"""

from __future__ import annotations

from math import prod
from typing import Any, Final, final

from relational.engine.constraints.domains import InDomain, domain_for
from relational.engine.context import context_of
from relational.engine.delays import Stage, is_due, try_out
from relational.engine.labelling.label import is_numeric, label_only
from relational.engine.labelling.wishes import urgent_cells
from relational.engine.masks import Candidate, Candidates, Plan
from relational.engine.terms.numbers import MEETINGS
from relational.kernel import (
    Builtin,
    Cell,
    Computed,
    Instruction,
    Machine,
    Pair,
    State,
    Struct,
    Test,
    chain,
    deref,
    index_key,
    make_list,
    spine,
)

# Fewer goals than this gain less from a plan than it costs.
MIN_GOALS: Final = 3
# The most rows in a table, and in a plan. Two large tables are joined sooner by an index.
MAX_ROWS: Final = 1024
MAX_ROWS_IN_PLAN: Final = 4096
# Up to this many combinations of integers are tried sooner than a finite problem is set up.
MAX_ENUMERATED: Final = 4096
# How many parts of a compound value are read for claims.
_MAX_PARTS: Final = 64
# A goal that could not be tabulated this many times is not tried again in that query.
_MAX_FAILED_TRIALS: Final = 2
_COMPOUNDS: Final = frozenset({Pair, Struct})

# For each claim of a number, the class that it first had, and the position of that goal.
_Numbers = dict[tuple[object, object], tuple[type, int]]


def plan(machine: Machine, *goals: Struct) -> object:
    """Run goals that may go in any order. Each is a structure named by a `Functor`."""
    tables: list[Candidates] = []
    tabulated: list[Struct] = []
    floundering: list[Struct] = []
    numbers: _Numbers = {}
    rows = position = 0
    origin, meetings = machine.mark(), MEETINGS.count
    # How often trying out each step has come to nothing in this query.
    failed_trials = context_of(machine).cache.setdefault(plan, {})
    while position < len(goals) and rows < MAX_ROWS_IN_PLAN:
        goal = goals[position]
        table = _Tabulation(origin, position, numbers)
        step: Any = goal.name
        if failed_trials.get(step, 0) >= _MAX_FAILED_TRIALS:
            break
        if not try_out(machine, step.instruction(goal.args), table.add):
            if not table.flounders:
                failed_trials[step] = failed_trials.get(step, 0) + 1
                break
            floundering.append(goal)
        elif MEETINGS.count != meetings:
            break  # A row would not keep the number that a computed one has met.
        elif not table.rows:
            return False
        elif (earlier := table.twin) is not None:
            # Of equal numbers such as 2 and 2.0, a variable keeps the one that is written first.
            rest = [*goals[:earlier], *goals[earlier + 1 :]]
            return chain([*_in_order([goals[earlier]]), *_planned(rest)])
        else:
            tables.append(table)
            tabulated.append(goal)
            rows += len(table.rows)
        position += 1

    later = list(goals[position:])
    if floundering and (sure := [table for table in tables if len(table.rows) == 1]):
        # These may give the unknown lists their shape. Then all can be planned together.
        open_ = [goal for goal, table in zip(tabulated, tables, strict=True) if table not in sure]
        return chain([_search(sure), *_planned([*open_, *floundering, *later])])
    first = (
        [*_solved(machine, tables), *_planned(floundering)] if tables else _in_order(floundering)
    )
    if rows < MAX_ROWS_IN_PLAN:
        first += _in_order(later[:1])
        later = later[1:]
    return chain([*first, *_planned(later)])


def _planned(goals: list[Struct]) -> list[Instruction]:
    return [Builtin(plan, goals)] if len(goals) >= MIN_GOALS else _in_order(goals)


def _in_order(goals: list[Any]) -> list[Instruction]:
    return [goal.name.instruction(goal.args) for goal in goals]


def _solved(machine: Machine, tables: list[Candidates]) -> list[Instruction]:
    """Search the tables. Those that are only the domains of integers go to the finite solver."""
    if urgent := urgent_cells(machine):
        shown = [table for table in tables if not urgent.isdisjoint(table.rows[0].cells)]
        if 0 < len(shown) < len(tables):
            hidden = [table for table in tables if urgent.isdisjoint(table.rows[0].cells)]
            return [*_solved(machine, shown), *_solved(machine, hidden)]
    domains = [table for table in tables if _is_domain(machine, table.rows)]
    if prod([len(table.rows) for table in domains]) <= MAX_ENUMERATED:
        return [_search(tables)]
    numbers = [table.rows[0].cells[0] for table in domains]
    posted: list[Instruction] = [
        Test(InDomain.post, [number, domain_for([row.values[0] for row in table.rows])])
        for number, table in zip(numbers, domains, strict=True)
    ]
    others = [table for table in tables if table not in domains]
    return [*posted, _search(others), Builtin(label_only, numbers)]


def _is_domain(machine: Machine, rows: list[Candidate]) -> bool:
    cells = rows[0].cells
    return (
        len(cells) == 1
        and all(row.cells == cells and type(row.values[0]) is int and not row.then for row in rows)
        and len({row.values[0] for row in rows}) == len(rows)
        and is_numeric(machine, cells[0])
    )


def _search(tables: list[Candidates]) -> Instruction:
    return Builtin(Plan(tables).start, [])


@final
class _Tabulation(Candidates):
    def __init__(self, origin: State, position: int, numbers: _Numbers) -> None:
        Candidates.__init__(self, origin, MAX_ROWS)
        self.position, self.numbers = position, numbers
        self.flounders = False
        # The position of a goal that claims an equal number of another class for the same place.
        self.twin: int | None = None

    def row_of(self, machine: Machine, bound: list[Cell]) -> Candidate | None:
        values: list[Any] = [*map(deref, bound)]
        then: list[tuple[Any, list[Any]]] = []
        if machine.has_constraints() or not _COMPOUNDS.isdisjoint(map(type, values)):
            waiting = machine.constraints()
            self.flounders = any(is_due(constraint, Stage.VALUES) for constraint in waiting)
            if self.flounders:
                return None
            values += [make_list(constraint.args) for constraint in waiting]
            # The row must outlive this state, and its own variables must come without attributes.
            values = spine(machine.copy(make_list(values), self.origin))[0]
            for constraint, args in zip(waiting, values[len(bound) :], strict=True):
                then.append((constraint.post, spine(args)[0]))
            del values[len(bound) :]
        places, keys = [], []
        for cell, value in zip(bound, values, strict=True):
            for place, atom in _atoms_in(cell, value):
                if type(atom) is Computed:
                    return None  # What it has met does not outlive this state.
                places.append(place)
                keys.append(key := index_key(atom))
                if not isinstance(atom, str):
                    kind, first = self.numbers.setdefault((place, key), (type(atom), self.position))
                    if kind is not type(atom) and self.twin is None:
                        self.twin = first
        return Candidate(bound, values, then, places, keys)


def _atoms_in(cell: Cell, value: object) -> list[tuple[object, object]]:
    """The atoms near the top of a cell's value, each with its place."""
    atoms = []
    queue: list[tuple[object, object]] = [(cell, value)]
    for place, part in queue:
        if len(queue) > _MAX_PARTS:
            break
        if type(part) is Pair:
            queue += [((place, n), item) for n, item in enumerate(spine(part)[0][:_MAX_PARTS])]
        elif type(part) is Struct:
            if isinstance(part.name, (str, tuple)):
                queue += [((place, n), item) for n, item in enumerate(part.args[:_MAX_PARTS])]
        elif type(part) is not Cell:
            atoms.append((place, part))
    return atoms
