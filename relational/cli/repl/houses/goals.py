"""`house`, `solution` and `House`: the prompt's names for asking about the current puzzle."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any

from relational import logic
from relational.cli.repl.houses import constraint
from relational.cli.repl.syntax.variables import HOUSES
from relational.engine.control import Clock
from relational.engine.terms.variables import anonymous, is_var
from relational.export.errors import ExportError
from relational.logic import Goal, Term, ato, eq, lall, record, relation, succeed, var
from relational.logic.compiler.definitions import subgoals
from relational.logic.goals.relations import Call, Rule
from relational.logic.inspector.objects import trusted
from relational.logic.query import collected
from relational.puzzle import Puzzle, PuzzleError
from relational.puzzle.errors import cite, did_you_mean
from relational.puzzle.model.grid import Grid, fold


@lru_cache(maxsize=16)
def house_class(grid: Grid) -> type[Any]:
    """`House`: a record with a field for each category, which checks what it is given."""
    fields: list[str] = []
    for category in grid.names:
        letters = (c if f"_{c}".isidentifier() else " " for c in category)
        field = re.sub("[ _]+", "_", unicodedata.normalize("NFKC", "".join(letters))).strip("_")
        field = field if field.isidentifier() else f"c{field}"
        while field in fields or keyword.iskeyword(field):
            field += "_"
        fields.append(field)
    plain: Any = record("House", fields)

    # It never tests a variable, so `trusted` lets a relation that uses it be compiled to clauses.
    @trusted
    @wraps(plain.__new__)
    def __new__(cls: Any, /, *leading: Term, **known: Term) -> Term:
        first = spelled(dict(zip(fields, leading, strict=False)), grid).values()
        return plain.__new__(cls, *first, *leading[len(fields) :], **spelled(known, grid))

    body = {"__new__": __new__, "__slots__": (), "__module__": "__repl__", "__doc__": plain.__doc__}
    return type("House", (plain,), body)


def fields_of(grid: Grid) -> dict[str, str]:
    """The keyword of each category."""
    return dict(zip(grid.names, house_class(grid)._fields, strict=True))


class PuzzleGoals:
    """`house`, `solution` and `run`, about whichever puzzle is `current` when they run."""

    def __init__(self, current: Callable[[], Puzzle]) -> None:
        self.current, self._is_stated = current, False

        @relation
        def solution(houses: Term) -> Goal:
            """True if `houses` solves the puzzle: a tuple of `House` records, left to right."""
            if self._is_stated:
                return current().goal(houses)
            return constraint.solution(current(), houses, house_class(current().grid)._make)

        def house(number: Term = None, /, **values: Term) -> Goal:
            """True if a house of the puzzle holds these values, each given by its category.

            Its `number`, from 1, may come first: house(N, pet="fish").
            """
            if self._is_stated:
                return self._stated_alone(number, values)
            grid = current().grid
            held = {_category(word, grid): value for word, value in values.items()}
            return constraint.house(current(), anonymous() if number is None else number, held)

        class Checked(Rule):
            def __call__(self, number: Term = None, /, *more: Term, **values: Term) -> Goal:
                if more or not (number is None or is_var(number) or type(number) is int):
                    raise PuzzleError(
                        f"house takes a house's number first, not {[number, *more][-1]!r}. "
                        "Give each value with its category, as in house(N, category=Value)."
                    )
                numbers = [] if number is None else [number]
                return super().__call__(*numbers, **spelled(values, current().grid))

        @wraps(logic.run)
        def run(n: int | None, x: Term, *goals: Any, results_filter: Any = None, **how: Any) -> Any:
            logic.run(n, x, logic.fail, **{**how, "trace": None})  # It checks the arguments.
            inquiry, most = constraint.Inquiry(current()), None if results_filter else n
            answers: Iterator[Term] = inquiry.answers(x, lall(*goals), most, **how)
            answers = iter(results_filter(answers)) if results_filter else answers
            with Clock(how.get("timeout")).enforced():
                return answers if n is None else collected(n, answers)

        self.house, self.solution, self.run = Checked(house), solution, run
        self.house.follows = self.solution.follows = lambda: (current(), self._is_stated)

    @contextmanager
    def stated(self, goal: Goal) -> Iterator[Goal]:
        """`goal` for export. Within the block, `house` and `solution` are the clues as goals."""
        houses = var(HOUSES)

        def in_street(goal: Goal) -> Goal:
            if isinstance(goal, Call) and goal.head is self.house:
                return self._in_street(*arguments(goal), houses)
            if isinstance(goal, Call) and goal.head is self.solution:
                return succeed if goal.args[0] is houses else eq(goal.args[0], houses)
            return goal.with_args(
                in_street(arg) if isinstance(arg, Goal) else arg for arg in goal.args
            )

        heads = (part.head for part in subgoals(goal) if isinstance(part, Call))
        asks = any(head in (self.house, self.solution) for head in heads)
        self._is_stated = True
        try:
            yield lall(self.solution(houses), in_street(goal)) if asks else goal
        finally:
            self._is_stated = False

    def _stated_alone(self, number: Term, values: dict[str, Term]) -> Goal:
        if self.current().solve().status == "multiple":
            raise ExportError(
                "the puzzle has several solutions, and in Prolog a relation that calls house would "
                "choose its own. Give the relation the street as an argument."
            )
        return lall(self.solution(houses := anonymous()), self._in_street(number, values, houses))

    def _in_street(self, number: Term, values: dict[str, Term], houses: Term) -> Goal:
        house = house_class(self.current().grid)(**values)
        return logic.membero(house, houses) if number is None else ato(house, number, houses)


def arguments(call: Call) -> tuple[Term, dict[str, Term]]:
    """The number, or None, and the values in a call of `house`."""
    split = len(call.args) - len(call.keywords)
    return call.args[0] if split else None, dict(zip(call.keywords, call.args[split:], strict=True))


def _category(word: str, grid: Grid) -> str:
    fields = fields_of(grid)
    categories = {
        spell(field): category for spell in (fold, str) for category, field in fields.items()
    }
    return categories.get(word) or categories.get(fold(word)) or grid.category(word).name


def spelled(values: dict[str, Term], grid: Grid) -> dict[str, Term]:
    """Fields and values as the puzzle spells them. A typo is an error: `false` would mislead."""
    fields = fields_of(grid)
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
