"""`generate`: a stream of puzzles, each of which depends only on the options and its number."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count as count_from
from itertools import islice
from random import Random, SystemRandom
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite, did_you_mean
from relational.puzzle.explain.rules import GRADES
from relational.puzzle.generate import prose, themes
from relational.puzzle.generate.kinds import KINDS
from relational.puzzle.generate.setter import Setter
from relational.puzzle.generate.themes import Theme
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import Notation
from relational.puzzle.result import Solution

Categories = Mapping[str, Sequence[str]]

_USUAL_SIZE = 5


class Generated(NamedTuple):
    """A puzzle with one solution. `text` is all of it in English; `clues` are in the notation."""

    id: str
    text: str
    categories: dict[str, list[str]]
    clues: list[str]
    solution: Solution
    difficulty: str


def generate(
    houses: int | None = None,
    categories: int | None = None,
    *,
    count: int | None = None,
    seed: int | None = None,
    start: int = 0,
    difficulty: str | None = None,
    kinds: Iterable[str] | None = None,
    theme: str | Categories | None = None,
) -> Iterator[Generated]:
    """Puzzles number `start` and on, lazily: `count` of them, or with no end.

    `theme` is a built-in theme's name, or your own categories. The size is 5 by 5 by default,
    or all of your own. With no `difficulty`, puzzles come at any grade and have no spare clue.

    >>> from relational import Puzzle
    >>> made = next(generate(3, 2, seed=1, difficulty="easy"))
    >>> Puzzle(made.categories, made.clues).solve().solutions == [made.solution]
    True
    """
    series = Series(houses, categories, seed, difficulty, kinds, theme)
    _check_number("start", start, 0)
    if count is not None:
        _check_number("count", count, 0)
    return map(series.puzzle, islice(count_from(start), count))


class Series:
    """Checked options. It pickles, so any process can make any puzzle of the series."""

    def __init__(
        self,
        houses: int | None,
        categories: int | None,
        seed: int | None,
        difficulty: str | None,
        kinds: Iterable[str] | None,
        theme: str | Categories | None,
    ) -> None:
        own = None if theme is None or isinstance(theme, str) else themes.of_categories(theme)
        usual = own.size if own else (_USUAL_SIZE, _USUAL_SIZE)
        self.houses = _check_number("houses", usual[0] if houses is None else houses, 2)
        self.categories = _check_number(
            "categories", usual[1] if categories is None else categories, 1
        )
        self.is_themed_by_user = own is not None
        self.theme = own or self._built_in(theme if isinstance(theme, str) else None)
        if not self._fits(self.theme):
            most = self.theme.size
            raise PuzzleError(f"the theme has room for {most[0]} houses and {most[1]} categories.")
        self.seed = SystemRandom().randrange(10**9) if seed is None else seed
        self.difficulty = None if difficulty is None else _one_of("difficulty", difficulty, GRADES)
        wanted = KINDS if kinds is None else [kinds] if isinstance(kinds, str) else kinds
        chosen = {_one_of("kind of clue", name, KINDS) for name in wanted}
        self.kinds = [kind for name, kind in KINDS.items() if name in chosen]
        if not self.kinds:
            raise PuzzleError("give at least one kind of clue.")

    def _fits(self, theme: Theme) -> bool:
        return self.houses <= theme.size[0] and self.categories <= theme.size[1]

    def _built_in(self, name: str | None) -> Theme:
        known = themes.built_in()
        if name is None:
            name = "street" if self._fits(known["street"]) else "codes"
        return known[_one_of("theme", name, known)]

    def puzzle(self, number: int) -> Generated:
        grade = f"-{self.difficulty}" if self.difficulty else ""
        name = f"{self.houses}x{self.categories}{grade}-{self.seed}-{number}"
        random = Random(name)
        theme = self.theme.sample(self.houses, self.categories, random)
        categories = {topic.name: list(topic.values) for topic in theme.topics}
        setter = Setter(Notation(Grid(categories)), self.kinds, random)
        clues, grade = setter.clues(self.difficulty)
        houses = zip(*setter.street, strict=True)
        solution = [{value.category: value.name for value in house} for house in houses]
        notation = [clue.notation for clue in clues]
        return Generated(name, prose.text(theme, clues), categories, notation, solution, grade)


def _check_number(name: str, number: object, least: int) -> int:
    if not isinstance(number, int) or number < least:
        raise PuzzleError(f"{name} must be a whole number from {least} up, not {number!r}.")
    return number


def _one_of(what: str, name: str, choices: Iterable[str]) -> str:
    if name not in (choices := list(choices)):
        hint = did_you_mean(str(name), choices, f"Choose from {', '.join(choices)}.")
        raise PuzzleError(f"there is no {what} {cite(str(name))}. {hint}")
    return name
