"""`house`, `solution` and `House`: the prompt's words for the puzzle, whichever that is by now."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from itertools import islice
from typing import Any

from relational import logic
from relational.logic import Clock, Goal, Rule, Term, anonymous, is_var, lall, record, relation
from relational.puzzle import Puzzle, PuzzleError, street
from relational.puzzle.errors import cite, did_you_mean
from relational.puzzle.grid import Grid, fold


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


def relations(current: Callable[[], Puzzle]) -> dict[str, Any]:
    """`house`, `solution` and `run`, about whichever puzzle is `current` when they run."""

    @relation
    def solution(houses: Term) -> Goal:
        """True if `houses` solves the puzzle: a tuple of `House` records, from left to right."""
        return street.solution(current(), houses, house_class(current().grid)._make)

    def house(number: Term = None, /, **values: Term) -> Goal:
        """True if a house of the puzzle holds these values, each given by its category.

        Its `number`, from 1, may come first: house(N, pet="fish").
        """
        grid = current().grid
        held = {_category(word, grid): value for word, value in values.items()}
        return street.house(current(), anonymous() if number is None else number, held)

    class Checked(Rule):
        def __call__(self, number: Term = None, /, **values: Term) -> Goal:
            if not (number is None or is_var(number) or type(number) is int):
                raise PuzzleError(
                    f"house takes a house's number first, not {number!r}. "
                    "Give each value with its category, as in house(N, category=Value)."
                )
            numbers = [] if number is None else [number]
            return super().__call__(*numbers, **spelled(values, current().grid))

    @wraps(logic.run)
    def run(n: int | None, x: Term, *goals: Any, results_filter: Any = None, **options: Any) -> Any:
        logic.run(n, x, logic.fail, **{**options, "trace": None})  # It checks the arguments.
        answers: Iterator[Term] = street.Inquiry(current()).answers(x, lall(*goals), **options)
        answers = iter(results_filter(answers)) if results_filter else answers
        with Clock(options.get("timeout")).kept():
            return answers if n is None else tuple(islice(answers, n or None))

    return {"house": Checked(house), "solution": solution, "run": run}


def _category(word: str, grid: Grid) -> str:
    fields = dict(zip(grid.names, house_class(grid)._fields, strict=True))
    categories = {spell(field): it for spell in (fold, str) for it, field in fields.items()}
    return categories.get(word) or categories.get(fold(word)) or grid.category(word).name


def spelled(values: dict[str, Term], grid: Grid) -> dict[str, Term]:
    """Fields and values as the puzzle spells them. A typo is an error: `false` would mislead."""
    fields = dict(zip(grid.names, house_class(grid)._fields, strict=True))
    found: dict[str, Term] = {}
    for word, value in values.items():
        category = _category(word, grid)
        if fields[category] in found:
            raise PuzzleError(f"{cite(category)} is given twice.")
        if not is_var(value):
            if not (matches := grid.find(str(value), category)):
                names = grid.names[category]
                hint = did_you_mean(str(value), names, f"It has {', '.join(names)}.")
                raise PuzzleError(f"{cite(category)} has no value {cite(str(value))}. {hint}")
            value = matches[0].name
        found[fields[category]] = value
    return found
