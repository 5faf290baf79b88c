"""The puzzle's classic goal, rebuilt from kanren's own `membero`, `eq`, `lall` and `lany`.

On a street of known length each of our list relations is a choice from a list, which is how
kanren's own zebra example puts it: "left of" is `membero((a, b), zip(houses, houses[1:]))`.
kanren has no arithmetic or negation, so those few goals stay ours: they only test what it finds.
"""

from collections.abc import Iterator
from typing import Any

import kanren

from relational.compare.meter import Meter
from relational.logic import Goal, run
from relational.logic.goal import Either, Eq, OneOf
from relational.logic.planner import All
from relational.logic.reify import reify, variables
from relational.logic.rules import BuiltinCall, Call
from relational.logic.state import State
from relational.puzzle import Puzzle, meaning
from relational.puzzle.model import Houses


def solve(puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    grid = puzzle.grid
    street = tuple(tuple(kanren.var() for _ in grid.names) for _ in range(grid.size))

    def node(state: Any) -> Iterator[Any]:
        meter.step()
        yield state

    def stock(goal: Goal) -> Any:
        match goal:
            case All():
                return kanren.lall(*map(stock, goal.args))
            case Either():
                return kanren.lany(*map(stock, goal.args)) if goal.args else kanren.core.fail
            case Eq():
                return kanren.eq(*reify(goal.args, {}))
            case OneOf():
                return kanren.lall(node, kanren.membero(goal.args[0], tuple(goal.candidates)))
            case BuiltinCall() if (choice := goal.shortcut(State())) is not None:
                return stock(choice)
            case Call() if type(goal) is Call and _is_built_in(goal):
                return stock(goal.body())
        return _borrowed(goal)

    for houses in kanren.run(None, street, stock(puzzle.goal(street))):
        cells = {
            cell: n for n, it in enumerate(houses, 1) for cell in zip(grid.names, it, strict=True)
        }
        yield tuple(cells[value.category, value.name] for value in grid.values)


def _is_built_in(call: Call) -> bool:
    return bool(meaning.house_arguments(call.head))


def _borrowed(goal: Goal) -> Any:
    """One of our goals as kanren's. It is given the values of its variables, not the state."""
    unknowns = variables(goal)

    def states(state: Any) -> Iterator[Any]:
        values = kanren.reify(tuple(unknowns.values()), state)
        known = zip(unknowns.items(), values, strict=True)
        bindings = {token: value for (token, x), value in known if value != x}
        for answer in run(None, values, reify(goal, bindings)):
            yield from kanren.eq(values, answer)(state)

    return states
