"""Conjunction, and the order in which its goals run.

`Gather` reads ahead as far as the next *barrier*: a goal that may hold a foreign goal or recurse
for ever, across which nothing is moved. It runs at once the goals that never branch, and sets the
others aside. `Choose` turns those into tables, which `masks` searches together, and leaves for
last the goals whose lists are still unknown.
"""

from collections import deque
from collections.abc import Sequence

from relational.logic.goal import Connective, Control, Either, Goal, Step
from relational.logic.masks import search_tables
from relational.logic.search import Scope, Task
from relational.logic.tabulate import Row, StarvedError, Table, tabulate

# The planner's limits. Past them, goals run in the order written.
MAX_UNFOLDS = 256
MAX_ROWS_IN_PLAN = 8192

Scoped = tuple[Goal, Scope]


class All(Connective):
    __slots__ = ()
    name = "lall"
    when_empty = "succeed"
    eager = True

    def step(self, task: Task) -> Step:
        task.push(*self.args)
        return GATHER


class Gather(Control):
    def step(self, task: Task) -> Step:
        aside: list[Scoped] = []
        tracing = task.search.trace is not None
        while task.agenda:
            goal, scope, rest = task.agenda
            if _ends_conjunction(goal):
                break
            task.scope, task.agenda = scope, rest
            if goal is self:
                continue
            if goal.eager:
                outcome = task.attempt(goal) if tracing else goal.step(task)
                if outcome is False:
                    return False
                if outcome is not True:
                    task.push(outcome)
            elif goal.pure:
                aside.append((goal, scope))
            elif not tracing and (body := goal.unfold(task)) is not None:
                if body is goal:
                    aside.append((goal, scope))
                else:
                    task.push(body)
            elif (movable := self._movable(task, goal, aside)) is not None:
                aside.append((movable, scope))
            else:
                task.agenda = goal, scope, (self, scope, rest) if _goes_on(task) else rest
                break
        if aside:
            goal, task.scope = aside[0]
            task.push(goal if len(aside) == 1 else Choose(aside))
        return True

    def _movable(self, task: Task, goal: Goal, aside: list[Scoped]) -> Goal | None:
        """`goal` in a form that may be moved, if it proves to be no barrier."""
        scope = task.scope
        if scope.recursive or not (aside or _goes_on(task)):
            return None
        pure = _unfolds_to_pure(task, goal)
        task.scope = scope
        if pure:
            return goal
        try:
            table = tabulate(task, goal)
        except StarvedError:
            return None
        if table is None:
            return None
        return goal if task.search.trace else _as_goal(table)


GATHER = Gather()


def _ends_conjunction(goal: Goal) -> bool:
    return isinstance(goal, Control) and not goal.pure and goal is not GATHER


def _goes_on(task: Task) -> bool:
    """True if there is more of the conjunction on the agenda."""
    return task.agenda is not None and not _ends_conjunction(task.agenda[0])


def _unfolds_to_pure(task: Task, goal: Goal) -> bool:
    stack, unfolds = [(goal, task.scope)], 0
    while stack:
        goal, task.scope = stack.pop()
        if goal.pure:
            continue
        if isinstance(goal, Connective):
            stack += [(inner, task.scope) for inner in goal.args]
            continue
        unfolds += 1
        body = goal.unfold(task)
        if body is None or body is goal or unfolds > MAX_UNFOLDS:
            return False
        stack.append((body, task.scope))
    return True


def _as_goal(table: Table) -> Goal:
    return Either(Row(u, v, then) for u, v, then, _ in table)


class Choose(Control):
    """Run the goals `put_off` and then `goals[start:]`, which may go in any order."""

    def __init__(self, goals: list[Scoped], start: int = 0, put_off: Sequence[Scoped] = ()) -> None:
        self.goals, self.start, self.put_off = goals, start, put_off

    def step(self, task: Task) -> Step:
        goals, position, unread = self.goals, self.start, deque(self.put_off)
        tables: list[Table] = []
        starved: list[Scoped] = []
        untabled: list[Scoped] = []  # At most one: the goals after it wait for it.
        rows = 0
        while not untabled and rows < MAX_ROWS_IN_PLAN and (unread or position < len(goals)):
            if not unread:
                unread.append(goals[position])
                position += 1
            goal, task.scope = scoped = unread.popleft()
            alone = not (unread or starved or tables or position < len(goals))
            try:
                table = None if alone else tabulate(task, goal)
            except StarvedError:
                starved.append(scoped)
                continue
            if table is None or task.search.trace:
                untabled.append(scoped)
            elif not table:
                return False
            else:
                tables.append(table)
                rows += len(table)

        scope, again = task.scope, []
        if starved and (sure := [table for table in tables if len(table) == 1]):
            # These may give the unknown lists their shape. Then all can be planned together.
            again = [(_as_goal(table), scope) for table in tables if len(table) > 1]
            tables = sure
        if tables:
            first = search_tables(tables, task.search.stats)
        else:
            first, scope = (untabled or starved).pop(0)
        later = [*again, *starved, *untabled, *unread]
        if later or position < len(goals):
            task.push(Choose(goals, position, later))
        task.scope = scope
        return first
