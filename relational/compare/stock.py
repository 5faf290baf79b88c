"""The puzzle's classic goal, rebuilt from kanren's own `membero`, `eq`, `lall` and `lany`.

On a street of known length each of our list relations is a choice from a list, which is how
kanren's own zebra example puts it: "left of" is `membero((a, b), zip(houses, houses[1:]))`.
kanren has no arithmetic or negation, so those few goals stay ours: they only test what it finds.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise
from typing import Any

import kanren

from relational.compare.meter import Meter
from relational.engine.goal import Conjunction, Disjunction, Eq, operands
from relational.engine.terms.walks import substitute, variables
from relational.logic import Goal, run
from relational.logic.goals.relations import Call
from relational.logic.library import lists, streets
from relational.puzzle import Puzzle
from relational.puzzle.model import meaning
from relational.puzzle.solve.solver import Houses

# Each relation's term, and the candidates for it.
_CHOICES: dict[Any, Callable[..., tuple[Any, Any]]] = {
    lists.membero: lambda house, street: (house, tuple(street)),
    lists.indexo: lambda at, street, house, first: ((at, house), tuple(enumerate(street, first))),
    streets.lefto: lambda a, b, street: ((a, b), tuple(pairwise(street))),
    streets.beforeo: lambda a, b, street: ((a, b), tuple(combinations(street, 2))),
    streets.in_ordero: lambda a, b, c, street: ((a, b, c), tuple(combinations(street, 3))),
}


def solve(puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    grid = puzzle.grid
    street = tuple(tuple(kanren.var() for _ in grid.names) for _ in range(grid.size))

    def node(state: Any) -> Iterator[Any]:
        meter.step()
        yield state

    def stock(goal: Goal) -> Any:
        match goal:
            case Conjunction():
                return kanren.lall(*map(stock, _ordered(operands(goal, Conjunction))))
            case Disjunction():
                return kanren.lany(*map(stock, goal.args)) if goal.args else kanren.core.fail
            case Eq():
                return kanren.eq(*goal.args)
            case Call() if goal.head is lists.lengtho and goal.args[1] == grid.size:
                return kanren.core.succeed  # The street that it is given has its length.
            case Call() if goal.head in _CHOICES:
                return kanren.lall(node, kanren.membero(*_CHOICES[goal.head](*goal.args)))
            case Call() if meaning.house_arguments(goal.head):
                return stock(goal.body())
        return _borrowed(goal)

    for houses in kanren.run(None, street, stock(puzzle.goal(street))):
        cells = {
            cell: n
            for n, house in enumerate(houses, 1)
            for cell in zip(grid.names, house, strict=True)
        }
        yield tuple(cells[value.category, value.name] for value in grid.values)


def _ordered(goals: list[Goal]) -> Iterator[Goal]:
    """As one would write them: the numbered houses, then always a goal on a value already named."""
    named: set[str] = set()

    def rank(goal: Goal) -> int:
        if not (isinstance(goal, Call) and meaning.house_arguments(goal.head)):
            return 2
        if goal.head is streets.ato and type(goal.args[1]) is int:
            return 0
        return 2 if named.isdisjoint(_values(goal)) else 1

    while goals:
        yield (goal := goals.pop(min(range(len(goals)), key=lambda place: rank(goals[place]))))
        named.update(_values(goal))


def _values(goal: Goal) -> Iterator[str]:
    houses = (arg for arg in goal.args if isinstance(arg, tuple))
    return (field for house in houses for field in house if isinstance(field, str))


def _borrowed(goal: Goal) -> Any:
    """One of our goals as kanren's. It is given the values of its variables, not the state."""
    unknowns = variables(goal)

    def states(state: Any) -> Iterator[Any]:
        values = kanren.reify(tuple(unknowns.values()), state)
        known = zip(unknowns.items(), values, strict=True)
        bindings = {token: value for (token, x), value in known if value != x}
        for answer in run(None, values, substitute(goal, bindings)):
            yield from kanren.eq(values, answer)(state)

    return states
