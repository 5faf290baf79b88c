"""What a puzzle says: its categories, clues and questions, checked and immutable."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from types import MappingProxyType
from typing import Self

from relational.puzzle import display
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.limits import MAX_CLUES, MAX_PUZZLE_LENGTH
from relational.puzzle.model.clues import Clue, ParsedClue, Question
from relational.puzzle.model.formula import Compare, Connective, Number, Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.notation.names import qualified
from relational.puzzle.solve.solver import PuzzleSolver


class Description:
    """A `Puzzle` less its ways of solving, which is all that results and explanations need."""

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

    @property
    def stated_clues(self) -> tuple[ParsedClue, ...]:
        """The clues, and if there is no street, one more that puts the rows in order.

        This is for formats and engines that know nothing of `order_by`.
        """
        pins = [Compare("=", value, Number(row)) for row, value in enumerate(self.grid.pinned, 1)]
        if not pins:
            return self.clues
        formula = Connective("and", tuple(pins)) if pins[1:] else pins[0]
        text = f"There is no street: the rows are in order of {self.order_by}."
        clue = ParsedClue(text, self.notation.show(formula), self._next_number, None, formula)
        return *self.clues, clue

    @property
    def _next_number(self) -> int:
        return max((clue.number for clue in self.clues), default=0) + 1

    def solver(self, timeout: float | None = None) -> PuzzleSolver:
        """The puzzle as a finite problem, for tools that ask many questions of it."""
        return PuzzleSolver(self.grid, [clue.formula for clue in self.clues], timeout)

    def with_clues(self, *clues: str | Clue | ParsedClue) -> Self:
        """This puzzle with more clues, numbered on from its last."""
        unnumbered = [
            Clue(c.text, c.notation) if isinstance(c, Clue | ParsedClue) else c for c in clues
        ]
        return self.with_parsed(self.clues + self._parsed(unnumbered, first=self._next_number))

    def without(self, *numbers: int) -> Self:
        """This puzzle without the clues of these numbers. The others keep theirs."""
        if missing := set(numbers).difference(clue.number for clue in self.clues):
            raise PuzzleError(f"there is no clue {missing.pop()!r}.")
        return self.with_parsed(clue for clue in self.clues if clue.number not in numbers)

    def with_questions(self, *questions: Question) -> Self:
        """This puzzle with these questions in place of its own."""
        puzzle = copy(self)
        puzzle.questions = tuple(map(self._resolved, questions))
        return puzzle

    def with_notes(self, *notes: str, guesses: Iterable[str] = ()) -> Self:
        """This puzzle with more remarks on how it was read."""
        puzzle = copy(self)
        puzzle._notes += notes
        puzzle.guesses += tuple(guesses)
        return puzzle

    def with_relations(self, relations: Relations) -> Self:
        """This puzzle with more relations. Its clues call any that replace one of the same name."""
        puzzle = copy(self)
        added = Notation(self.grid, relations).relations
        puzzle.notation = Notation(self.grid, self.notation.relations | added)
        puzzle.clues = puzzle._parsed(self.clues, first=1)
        return puzzle

    def with_parsed(self, clues: Iterable[ParsedClue]) -> Self:
        """This puzzle with other clues, whose formulas are over these same lists."""
        puzzle = copy(self)
        puzzle.clues = tuple(clues)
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
        text, subject, asks, line, options, is_read = question
        if options or not is_read:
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
