"""A puzzle in its classic form: one goal over a list of tuples.

A clue that is a street relation becomes that relation, on houses with one field known:
`lefto((green, _), (white, _), houses)`. Any other clue looks up the numbers of its houses, and
then tests them. The Prolog export writes this same form.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping

from relational.engine.terms.variables import anonymous
from relational.logic import Goal, Term, ato, lall, lengtho, membero
from relational.puzzle.model import meaning
from relational.puzzle.model.formula import (
    Call,
    Compare,
    Connective,
    Formula,
    Measure,
    Value,
    constant,
    unknowns,
)
from relational.puzzle.model.grid import Grid
from relational.puzzle.solve import tables


class Classic(ABC):
    """The goals of one puzzle. A subclass says how its language writes the parts."""

    def __init__(self, grid: Grid, houses: Term) -> None:
        self.grid, self.houses = grid, houses
        self.placed: set[Value] = set()
        self.numbers: dict[Value | Measure, Term] = {}

    @abstractmethod
    def record(self, fields: Iterable[Term]) -> Term:
        """A house with these fields, in the order of the categories."""

    @abstractmethod
    def variable(self, unknown: Value | Measure, is_held: bool = False) -> Term:
        """For an unknown's number or, with `is_held`, for the value that a measure is of."""

    @abstractmethod
    def stated(self, goal: Goal) -> Term:
        """A goal about the street."""

    @abstractmethod
    def amount(self, category: str, name: Term, number: Term) -> Term:
        """The value `name` of a category stands for `number`."""

    @abstractmethod
    def test(self, formula: Formula) -> Term:
        """`formula` holds of the `numbers`. It succeeds at most once."""

    def house(self, *values: Value, more: Mapping[str, Term] | None = None) -> Term:
        self.placed.update(values)
        known = {value.category: value.name for value in values} | dict(more or {})
        return self.record(
            known[name] if name in known else anonymous() for name in self.grid.names
        )

    def clue(self, formula: Formula) -> Iterator[Term]:
        if isinstance(formula, Connective) and formula.operator == "and":
            for operand in formula.operands:
                yield from self.clue(operand)
        elif call := _classic_call(formula):
            values = [argument for argument in call.arguments if isinstance(argument, Value)]
            if call.relation is meaning.togethero and values[0].category != values[1].category:
                yield self.stated(membero(self.house(*values), self.houses))
            else:
                houses: meaning.Terms = {value: self.house(value) for value in values}
                yield self.stated(meaning.call(call, houses, self.houses))
        else:
            for unknown in unknowns(formula):
                if unknown not in self.numbers:
                    yield from self._look_up(unknown)
            yield self.test(formula)

    def unplaced(self) -> list[Term]:
        """Place each value that no clue names. That also makes each house hold one of each."""
        others = [value for value in self.grid.values if value not in self.placed]
        return [self.stated(membero(self.house(value), self.houses)) for value in others]

    def _look_up(self, unknown: Value | Measure) -> Iterator[Term]:
        if isinstance(unknown, Measure) and (own := tables.own_number(unknown, self.grid)):
            self.numbers[unknown] = own.value
            return
        number = self.numbers[unknown] = self.variable(unknown)
        if isinstance(unknown, Value):
            yield self.stated(ato(self.house(unknown), number, self.houses))
            return
        category, house = unknown
        held = {category: self.variable(unknown, is_held=True)}
        if isinstance(house, Value):
            yield self.stated(membero(self.house(house, more=held), self.houses))
        else:
            yield self.stated(ato(self.house(more=held), house.value, self.houses))
        yield self.amount(category, held[category], number)


def goal(grid: Grid, formulas: Iterable[Formula], houses: Term) -> Goal:
    street = _Goals(grid, houses)
    blanks = [street.house() for _ in range(grid.size)]
    # A list never unifies with a tuple, and the caller's street may be either.
    goals = [
        lengtho(houses, grid.size),
        *(ato(blank, i, houses) for i, blank in enumerate(blanks, 1)),
    ]
    goals += [ato(street.house(value), row, houses) for row, value in enumerate(grid.pinned, 1)]
    goals += [goal for formula in formulas for goal in street.clue(formula)]
    return lall(*goals, *street.unplaced())


class _Goals(Classic):
    def record(self, fields: Iterable[Term]) -> Term:
        return tuple(fields)

    def variable(self, unknown: Value | Measure, is_held: bool = False) -> Term:
        return anonymous()

    def stated(self, goal: Goal) -> Goal:
        return goal

    def amount(self, category: str, name: Term, number: Term) -> Goal:
        numbers = (constant(size).value for size in self.grid.scale(category))
        return membero((name, number), tuple(zip(self.grid.names[category], numbers, strict=True)))

    def test(self, formula: Formula) -> Goal:
        return meaning.goal(formula, self.numbers, self.grid.size)


def _classic_call(formula: Formula) -> Call | None:
    """The built-in relation that `formula` states, if it can be called on tuples."""
    call = meaning.as_call(formula) if isinstance(formula, Compare | Call) else None
    if call is None or not (houses := meaning.house_arguments(call.relation)):
        return None
    fits = all(isinstance(arg, Value) == (i < houses) for i, arg in enumerate(call.arguments))
    return call if fits else None
