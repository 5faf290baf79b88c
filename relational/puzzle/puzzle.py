"""`Puzzle`: categories, clues and questions, checked and immutable."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING

from relational.logic import Goal, Term
from relational.puzzle import classic, display
from relational.puzzle.clues import Clue, ParsedClue, Question
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.formula import Value
from relational.puzzle.grid import Grid
from relational.puzzle.limits import MAX_CLUES, MAX_PUZZLE_LENGTH
from relational.puzzle.model import Model, time_limit
from relational.puzzle.names import qualified
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.result import Result, Solution, solution

if TYPE_CHECKING:
    from relational.puzzle.explain import Explanation


class Puzzle:
    """A zebra puzzle: a dict of value lists, and clues in the notation.

    >>> puzzle = Puzzle({"color": ["red", "blue"], "pet": ["cat", "dog"]}, ["red = dog", "cat = 1"])
    >>> puzzle.solve().solutions
    [[{'color': 'blue', 'pet': 'cat'}, {'color': 'red', 'pet': 'dog'}]]
    >>> puzzle.without(2).count()
    2

    A puzzle never changes: `with_clues` and `without` make new ones. Methods that search take a
    `timeout` in seconds, after which they raise TimeLimitError.
    """

    def __init__(
        self,
        categories: Mapping[str, Sequence[str]],
        clues: Iterable[str | Clue | ParsedClue] = (),
        *,
        questions: Iterable[Question] = (),
        relations: Relations = (),
        order_by: str | None = None,
        notes: Iterable[str] = (),
        title: str | None = None,
        guesses: Iterable[str] = (),
    ) -> None:
        self.grid = Grid(categories, order_by)
        self.notation = Notation(self.grid, relations)
        self.clues = self._parsed(clues, first=1)
        self.questions = tuple(map(self._resolved, questions))
        self._notes = tuple(notes)
        self.title = title
        # The reader's guesses, any of which may be why there is no single solution.
        self.guesses = tuple(guesses)

    @property
    def categories(self) -> Mapping[str, tuple[str, ...]]:
        return MappingProxyType(self.grid.names)

    @property
    def size(self) -> int:
        """The number of houses."""
        return self.grid.size

    @property
    def order_by(self) -> str | None:
        """The category that orders the rows of a puzzle with no street."""
        return self.grid.order_by

    @property
    def notes(self) -> tuple[str, ...]:
        """Remarks on how the puzzle was read, which the user should see with its solution."""
        for clue in self.clues:
            is_typed = clue.notation in clue.text
            if is_typed and (value := self.notation.lookalike(clue.formula)):
                note = (
                    f"A bare {value.name}, as in clue {clue.number}, is read as a number. "
                    f"For the value of that name, write {qualified(value)}."
                )
                return tuple(dict.fromkeys((*self._notes, note)))
        return self._notes

    def solve(self, limit: int | None = 2, *, timeout: float | None = None) -> Result:
        """Find up to `limit` solutions (0 or None for all), and settle if there is just one."""
        if limit is not None and limit < 0:
            raise ValueError(f"cannot find {limit} solutions. Use limit=None for all of them.")
        model = self.model(timeout)
        found = list(islice(model.solutions(), max(limit, 2) if limit else None))
        return Result(self, model, found, limit, timeout)

    def solutions(self, *, timeout: float | None = None) -> Iterator[Solution]:
        """Every solution, one at a time."""
        return (solution(self.grid, houses) for houses in self.model(timeout).solutions())

    def count(self, *, timeout: float | None = None) -> int:
        """The number of solutions."""
        return self.model(timeout).count()

    def redundant(self, *, timeout: float | None = None) -> tuple[ParsedClue, ...]:
        """The clues that follow from the others. Any one may go, but perhaps not all together."""
        return tuple(self.clues[index] for index in self.model(timeout).redundant())

    def explain(
        self, why: str | Clue | None = None, *, timeout: float | None = None
    ) -> "Explanation":
        """The solution step by step, or only the steps behind `why`: a value, or a statement."""
        from relational.puzzle.explain import Explainer

        with time_limit(timeout):
            return Explainer(self).everything() if why is None else Explainer(self).why(why)

    def hint(
        self, known: Iterable[str | Clue] = (), *, timeout: float | None = None
    ) -> "Explanation":
        """The next step from the `known` facts, such as "milk = 3", and any mistakes in them."""
        from relational.puzzle.explain import Explainer

        with time_limit(timeout):
            return Explainer(self).hint(known)

    def goal(self, houses: Term) -> Goal:
        """The whole puzzle as a goal: `houses` is a list of tuples, fields in category order."""
        return classic.goal(self.grid, [clue.formula for clue in self.clues], houses)

    def model(self, timeout: float | None = None) -> Model:
        """The puzzle as a finite problem, for tools that ask many questions of it."""
        return Model(self.grid, [clue.formula for clue in self.clues], timeout)

    def with_clues(self, *clues: str | Clue | ParsedClue) -> "Puzzle":
        """This puzzle with more clues, numbered on from its last."""
        last = max((clue.number for clue in self.clues), default=0)
        unnumbered = [
            Clue(c.text, c.notation) if isinstance(c, Clue | ParsedClue) else c for c in clues
        ]
        return self._with(self.clues + self._parsed(unnumbered, first=last + 1))

    def without(self, *numbers: int) -> "Puzzle":
        """This puzzle without the clues of these numbers. The others keep theirs."""
        if missing := set(numbers).difference(clue.number for clue in self.clues):
            raise PuzzleError(f"there is no clue {missing.pop()!r}.")
        return self._with(tuple(clue for clue in self.clues if clue.number not in numbers))

    def with_questions(self, *questions: Question) -> "Puzzle":
        """This puzzle with these questions in place of its own."""
        puzzle = copy(self)
        puzzle.questions = tuple(map(self._resolved, questions))
        return puzzle

    def with_notes(self, *notes: str) -> "Puzzle":
        """This puzzle with more remarks on how it was read."""
        puzzle = copy(self)
        puzzle._notes += notes
        return puzzle

    def with_relations(self, relations: Relations) -> "Puzzle":
        """This puzzle with more relations. Its clues call any that replace one of the same name."""
        puzzle = copy(self)
        added = Notation(self.grid, relations).relations
        puzzle.notation = Notation(self.grid, self.notation.relations | added)
        puzzle.clues = puzzle._parsed(self.clues, first=1)
        return puzzle

    def _with(self, clues: tuple[ParsedClue, ...]) -> "Puzzle":
        puzzle = copy(self)
        puzzle.clues = clues
        return puzzle

    def __repr__(self) -> str:
        return display.text(self._blocks())

    def _repr_html_(self) -> str:
        return display.html(self._blocks())

    def _blocks(self) -> list[display.Block]:
        return [
            [self.title] if self.title else [],
            [f"{name}: {', '.join(values)}" for name, values in self.categories.items()],
            [str(clue) for clue in self.clues],
            [question.text for question in self.questions],
        ]

    def _parsed(
        self, clues: Iterable[str | Clue | ParsedClue], first: int
    ) -> tuple[ParsedClue, ...]:
        if isinstance(clues, str | bytes | dict) or not hasattr(clues, "__iter__"):
            raise PuzzleError('the clues must be a list, such as ["red = dog", "cat = 1"].')
        clues = list(clues)
        if len(clues) > MAX_CLUES:
            raise PuzzleError(f"there are {len(clues):,} clues; the limit is {MAX_CLUES:,}.")
        parsed, length = [], 0
        for number, clue in enumerate(clues, first):
            if isinstance(clue, str):
                text, notation, line = clue, clue, None
            elif isinstance(clue, Clue | ParsedClue):
                text, notation, line = clue.text, clue.notation or clue.text, clue.line
                number = clue.number or number
            else:
                raise PuzzleError(f'clue {number} is not text. Write it like "red = dog".')
            if (length := length + len(notation)) > MAX_PUZZLE_LENGTH:
                raise PuzzleError(f"the clues pass the limit of {MAX_PUZZLE_LENGTH:,} characters.")
            try:
                formula = self.notation.parse(notation)
            except PuzzleError as error:
                raise PuzzleError(f"clue {number} {error.message}", line) from None
            parsed.append(ParsedClue(text, notation, number, line, formula))
        return tuple(parsed)

    def _resolved(self, question: Question) -> Question:
        text, subject, asks, line, options = question
        if options:
            return question
        try:
            if isinstance(subject, Value):
                subject = self.notation.spell(subject.category, subject.name)
            if isinstance(subject, str) and subject.isdecimal() and not self.grid.find(subject):
                subject = int(subject[:9])
            if isinstance(subject, str):
                subject = self.notation.value(subject)
            elif not 1 <= subject <= self.size:
                raise PuzzleError(f"names house {subject}, but there are {self.size} houses.")
        except PuzzleError as error:
            raise PuzzleError(f"the question {cite(text)} {error.message}", line) from None
        return question._replace(subject=subject, asks=asks and self.grid.category(asks).name)
