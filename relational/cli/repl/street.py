"""`house` and `solution`: goals about the puzzle, answered by its solver.

An answer to a query is one that holds in some solution, and is given once. The query runs on each.
"""

import keyword
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from unification import reify, unify

from relational.logic import (
    Goal,
    Term,
    anonymous,
    ato,
    eq,
    is_var,
    lall,
    pending,
    record,
    relation,
    run,
    var,
    variant,
)
from relational.puzzle import Puzzle, PuzzleError
from relational.puzzle.errors import cite, did_you_mean
from relational.puzzle.grid import Grid, fold
from relational.puzzle.model import Houses

_inquiry: ContextVar["Inquiry | None"] = ContextVar("inquiry", default=None)


def house_class(grid: Grid) -> type[Any]:
    """`House`: a record with a field for each category."""
    return _house_class(tuple(grid.names))


@lru_cache(maxsize=16)
def _house_class(categories: tuple[str, ...]) -> type[Any]:
    fields: list[str] = []
    for category in categories:
        letters = (c if f"_{c}".isidentifier() else " " for c in category)
        field = re.sub("[ _]+", "_", unicodedata.normalize("NFKC", "".join(letters))).strip("_")
        field = field if field.isidentifier() else f"c{field}"
        while field in fields or keyword.iskeyword(field):
            field += "_"
        fields.append(field)
    return record("House", fields)


def relations(current: Callable[[], Puzzle]) -> dict[str, Callable[..., Goal]]:
    """`house` and `solution`, about whichever puzzle is `current` when they run."""
    chosen = var("chosen solution")

    def choose(state: Any) -> Iterator[Any]:
        """Under a plain `run`, the first goal to ask picks the solution for all the others."""
        if not is_var(reify(chosen, state)):
            yield state
            return
        puzzle = current()
        for houses in puzzle.model().solutions():
            yield unify(chosen, _street(puzzle.grid, houses), state)

    def on_street(goal: Callable[[Term], Goal]) -> Goal:
        inquiry = _inquiry.get()
        return inquiry.ask(goal) if inquiry else lall(choose, goal(chosen))

    @relation
    def solution(houses: Term) -> Goal:
        """True if `houses` solves the puzzle: a tuple of `House` records, from left to right."""
        return on_street(lambda street: eq(houses, street))

    def holds(number: Term = None, /, **values: Term) -> Goal:
        pattern = house_class(current().grid)(**values)
        return on_street(
            lambda street: ato(pattern, anonymous() if number is None else number, street)
        )

    holds.__name__ = "house"
    rule = relation(holds)

    def house(number: Term = None, /, **values: Term) -> Goal:
        """True if a house of the puzzle holds these values, each given by its category.

        Its `number`, from 1, may come first: house(N, pet="fish").
        """
        if not (number is None or is_var(number) or type(number) is int):
            raise PuzzleError(
                f"house takes a house's number first, not {number!r}. "
                "Give each value with its category, as in house(N, category=Value)."
            )
        return rule(*([] if number is None else [number]), **_spelled(values, current().grid))

    return {"house": house, "solution": solution}


def _spelled(values: dict[str, Term], grid: Grid) -> dict[str, Term]:
    """Fields and values as the puzzle spells them. A typo is an error: `false` would mislead."""
    fields = dict(zip(grid.names, house_class(grid)._fields, strict=True))
    categories = {spell(field): it for spell in (fold, str) for it, field in fields.items()}
    spelled: dict[str, Term] = {}
    for word, value in values.items():
        category = categories.get(word) or categories.get(fold(word)) or grid.category(word).name
        if fields[category] in spelled:
            raise PuzzleError(f"{cite(category)} is given twice.")
        if not is_var(value):
            if not (found := grid.find(str(value), category)):
                names = grid.names[category]
                hint = did_you_mean(str(value), names, f"It has {', '.join(names)}.")
                raise PuzzleError(f"{cite(category)} has no value {cite(str(value))}. {hint}")
            value = found[0].name
        spelled[fields[category]] = value
    return spelled


def _street(grid: Grid, houses: Houses) -> tuple[Term, ...]:
    rows: list[list[str]] = [[] for _ in range(grid.size)]
    for value, house in zip(grid.values, houses, strict=True):
        rows[house - 1].append(value.name)
    return tuple(map(house_class(grid)._make, rows))


class Inquiry:
    """One query's dealings with the puzzle, which is not solved unless a goal asks about it.

    The `options` are those of `run`.
    """

    def __init__(self, puzzle: Puzzle, **options: Any) -> None:
        self.puzzle, self.grid, self.options = puzzle, puzzle.grid, options
        # The first two solutions, once a goal has asked.
        self.solutions: list[Houses] | None = None
        self._given: set[Hashable] = set()

    @cached_property
    def street(self) -> Term:
        """The street that goals see."""
        self.solutions = list(islice(self.puzzle.model().solutions(), 2))
        return _street(self.grid, self.solutions[0]) if self.solutions else ()

    def ask(self, about: Callable[[Term], Goal]) -> Goal:
        """The goal that `about` makes of the street."""
        return about(self.street)

    def answers(self, term: Term, goal: Goal) -> Iterator[Term]:
        """The answers to a query. Draw them all in one context, which is the query's own."""
        _inquiry.set(self)
        for answer in self._with_repeats(term, goal):
            if self.solutions == []:
                return
            if (
                seen := variant((answer, pending(answer)))
            ) not in self._given or not self.solutions:
                self._given.add(seen)
                yield answer

    def _with_repeats(self, term: Term, goal: Goal) -> Iterator[Term]:
        yield from run(None, term, goal, **self.options)
        for houses in islice(self.puzzle.model().solutions(), 1, None) if self.solutions else ():
            self.street = _street(self.grid, houses)
            yield from run(None, term, goal, **self.options)
