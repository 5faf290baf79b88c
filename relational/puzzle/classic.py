"""A puzzle in its classic form: one goal over a list of tuples.

A clue that is a street relation becomes that relation, on houses with one field known:
`lefto((green, _), (white, _), houses)`. Any other clue finds the numbers of its houses with
`ato`, and states its meaning about those.
"""

from collections.abc import Iterable, Iterator

from relational.logic import Goal, Term, ato, eq, fresh, lall, lany, lengtho, membero
from relational.puzzle import meaning
from relational.puzzle.formula import (
    Call,
    Compare,
    Connective,
    Formula,
    Measure,
    Value,
    constant,
    unknowns,
    walk,
)
from relational.puzzle.grid import Grid


def goal(grid: Grid, formulas: Iterable[Formula], houses: Term) -> Goal:
    street = _Street(grid, houses)
    blanks = [street.house() for _ in range(grid.size)]
    # A list never unifies with a tuple, and the caller's street may be either.
    goals = [lengtho(houses, grid.size), *(ato(it, i, houses) for i, it in enumerate(blanks, 1))]
    goals += [ato(street.house(value), row, houses) for row, value in enumerate(grid.pinned, 1)]
    placed = set(grid.pinned)
    for formula in formulas:
        goals.append(street.clue(formula))
        placed.update(node for node in walk(formula) if isinstance(node, Value))
    # "Somebody keeps fish." Once n values are placed in n houses, each house has one of each.
    goals += [membero(street.house(value), houses) for value in grid.values if value not in placed]
    return lall(*goals)


def classic_call(formula: Formula) -> Call | None:
    """The built-in relation that `formula` states, if it can be called on tuples."""
    call = meaning.as_call(formula) if isinstance(formula, Compare | Call) else None
    if call is None or not (houses := meaning.house_arguments(call.relation)):
        return None
    fits = all(isinstance(it, Value) == (i < houses) for i, it in enumerate(call.arguments))
    return call if fits else None


class _Street:
    def __init__(self, grid: Grid, houses: Term) -> None:
        self.grid, self.houses = grid, houses

    def house(self, *values: Value) -> Term:
        known = {value.category: value.name for value in values}
        return tuple(known[name] if name in known else fresh() for name in self.grid.names)

    def clue(self, formula: Formula) -> Goal:
        if isinstance(formula, Connective) and formula.operator == "and":
            return lall(*map(self.clue, formula.operands))
        call = classic_call(formula)
        if call is None:
            terms = {unknown: fresh() for unknown in unknowns(formula)}
            lookups = (goal for item in terms.items() for goal in self.look_up(*item))
            return lall(*lookups, meaning.goal(formula, terms, self.grid.size))
        values = [argument for argument in call.arguments if isinstance(argument, Value)]
        if call.relation is meaning.togethero and values[0].category != values[1].category:
            return membero(self.house(*values), self.houses)
        return meaning.call(call, {value: self.house(value) for value in values}, self.houses)

    def look_up(self, unknown: Value | Measure, number: Term) -> Iterator[Goal]:
        """Goals that bind `number` to a value's house number, or to a measure."""
        if isinstance(unknown, Value):
            yield ato(self.house(unknown), number, self.houses)
            return
        category, house = unknown
        if isinstance(house, Value):
            position = fresh()
            yield from self.look_up(house, position)
        else:
            position = house.value
        amounts = zip(self.grid.categories[category].values, self.grid.scale(category), strict=True)
        yield lany(
            *(
                lall(ato(self.house(value), position, self.houses), eq(number, constant(n).value))
                for value, n in amounts
            )
        )
