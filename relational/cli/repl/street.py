"""`house` and `solution`: goals about the puzzle, answered by its solver.

An answer to a query is one that holds in some solution, and is given once. With few solutions,
the query runs on each. With many, it runs once on a *sketch*, a street with a variable in each
cell that is not forced, and the solver then checks the cells that each answer relies on.
"""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextvars import ContextVar
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from unification import reify, unify

from relational.logic import (
    Goal,
    Rule,
    Term,
    UndecidedError,
    ato,
    eq,
    fresh,
    lall,
    pending,
    record,
    relation,
    run,
    var,
)
from relational.logic.reify import is_var, rename, variables, variant
from relational.puzzle import Puzzle, PuzzleError
from relational.puzzle.errors import cite, did_you_mean
from relational.puzzle.formula import Compare, Number, Value
from relational.puzzle.grid import Grid, fold
from relational.puzzle.model import Houses, Model

FEW_SOLUTIONS = 32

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


def relations(current: Callable[[], Puzzle]) -> dict[str, Rule]:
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
        return goal(inquiry.street) if inquiry else lall(choose, goal(chosen))

    @relation
    def solution(houses: Term) -> Goal:
        """True if `houses` solves the puzzle: a tuple of `House` records, from left to right."""
        return on_street(lambda street: eq(houses, street))

    @relation
    def house(number: Term = None, /, **values: Term) -> Goal:
        """True if a house of the puzzle holds these values, each given by its category.

        Its `number`, from 1, may come first: house(N, pet="fish").
        """
        if not (number is None or is_var(number) or type(number) is int):
            raise PuzzleError(
                f"house takes a house's number first, not {number!r}. "
                "Give each value with its category, as in house(N, category=Value)."
            )
        pattern = _pattern(current().grid, values)
        return on_street(lambda street: ato(pattern, fresh() if number is None else number, street))

    return {"house": house, "solution": solution}


def _pattern(grid: Grid, values: dict[str, Term]) -> Term:
    """A `House` with these values. A misspelt one is an error, where `false` would mislead."""
    house = house_class(grid)
    fields = dict(zip(grid.names, house._fields, strict=True))
    categories = {fold(field): category for category, field in fields.items()}
    known: dict[str, Term] = {}
    for key, value in values.items():
        category = categories.get(fold(key)) or grid.category(key).name
        if not is_var(value):
            if not (found := grid.find(str(value), category)):
                names = grid.names[category]
                hint = did_you_mean(str(value), names, f"It has {', '.join(names)}.")
                raise PuzzleError(f"{cite(category)} has no value {cite(str(value))}. {hint}")
            value = found[0].name
        if known.setdefault(fields[category], value) is not value:
            raise PuzzleError(f"{cite(category)} is given twice.")
    return house(**known)


def _street(grid: Grid, houses: Houses) -> tuple[Term, ...]:
    rows: list[list[str]] = [[] for _ in range(grid.size)]
    for value, house in zip(grid.values, houses, strict=True):
        rows[house - 1].append(value.name)
    return tuple(map(house_class(grid)._make, rows))


class Inquiry:
    """One query's dealings with the puzzle, which is not solved unless a goal asks about it.

    Tables forget what an answer assumed of a sketch, so pass `may_sketch=False` if there are any.
    """

    def __init__(self, puzzle: Puzzle, may_sketch: bool = True, **options: Any) -> None:
        self.puzzle, self.grid = puzzle, puzzle.grid
        self.may_sketch, self.options = may_sketch, options
        # The solutions met so far, once a goal has asked.
        self.solutions: list[Houses] | None = None
        self._is_sketch = False
        # Every cell of the street, house by house, and what it holds in the sketch.
        self._cells = [(house, name) for house in range(self.grid.size) for name in self.grid.names]
        self._blanks = tuple(fresh() for _ in self._cells)
        self._given: set[Hashable] = set()

    @cached_property
    def street(self) -> Term:
        """The street that goals see."""
        found = list(islice(self._model.solutions(), FEW_SOLUTIONS + 1))
        street = _street(self.grid, found[0]) if found else ()
        if self.may_sketch and len(found) > FEW_SOLUTIONS:
            street, self._is_sketch = self._sketch(), True
        self.solutions = found
        return street

    def answers(self, term: Term, goal: Goal) -> Iterator[Term]:
        """The answers to a query. Draw them all in one context, which is the query's own."""
        _inquiry.set(self)
        for answer in self._answers(term, goal):
            if self.solutions == []:
                return
            key = _key(answer)
            if self.solutions is None or key not in self._given:
                self._given.add(key)
                yield answer

    def _answers(self, term: Term, goal: Goal) -> Iterator[Term]:
        try:
            for answer, cells in run(None, (term, self._blanks), goal, **self.options):
                yield from self._completed(answer, cells) if self._is_sketch else [answer]
        except UndecidedError:
            if not self._is_sketch:
                raise
            others = self._model.solutions()
        else:
            if self._is_sketch or not self.solutions or len(self.solutions) == 1:
                return
            others = (it for it in self._model.solutions() if it != self.solutions[0])
        for houses in others:
            self.street = _street(self.grid, houses)
            yield from run(None, term, goal, **self.options)

    @cached_property
    def _model(self) -> Model:
        return self.puzzle.model()

    @cached_property
    def _candidates(self) -> list[dict[str, Value]]:
        """For each cell, the values that it holds in some solution."""
        possible = self._model.possible_houses()
        return [
            {v.name: v for v in self.grid.categories[name].values if i + 1 in possible[v.variable]}
            for i, name in self._cells
        ]

    def _sketch(self) -> tuple[Term, ...]:
        cells = (
            blank if len(names) > 1 else next(iter(names))
            for blank, names in zip(self._blanks, self._candidates, strict=True)
        )
        house, width = house_class(self.grid), len(self.grid.names)
        return tuple(house._make(islice(cells, width)) for _ in range(self.grid.size))

    def _completed(self, answer: Term, cells: tuple[Term, ...]) -> Iterator[Term]:
        """An answer on the sketch, with each way to fill the cells that matter to it."""
        waiting = pending((answer, cells))
        if any(goal.name == "noto" for goal in waiting):
            raise UndecidedError("a negation does not show which cells it waits for")
        if _key(answer) in self._given or not self._allows(cells):
            return
        answer, cells, waiting = rename((answer, cells, waiting))
        places = {cell.token: i for i, cell in enumerate(cells) if is_var(cell)}
        shared = [cell for cell, times in Counter(filter(is_var, cells)).items() if times > 1]
        wanted = (places[t] for t in variables((answer, waiting, shared)) if t in places)
        if (place := next(wanted, None)) is None:
            yield from run(None, answer, *waiting)
            return
        for name in self._candidates[place]:
            for filled in run(None, (answer, cells), eq(cells[place], name), *waiting):
                yield from self._completed(*filled)

    def _allows(self, cells: Iterable[Term]) -> bool:
        """Whether some solution agrees with the cells that are filled."""
        assert self.solutions
        placed: dict[Value, int] = {}
        for cell, names, (i, _) in zip(cells, self._candidates, self._cells, strict=True):
            if not is_var(cell):
                value = names.get(cell) if isinstance(cell, str) else None
                if value is None or placed.setdefault(value, i + 1) != i + 1:
                    return False
        if any(all(it[v.variable] == n for v, n in placed.items()) for it in self.solutions):
            return True
        facts = self._model.lower(Compare("=", value, Number(n)) for value, n in placed.items())
        if witness := next(self._model.solutions(self._model.clues + facts), None):
            self.solutions.append(witness)
        return witness is not None


def _key(answer: Term) -> Hashable:
    return variant((answer, pending(answer)))[0]
