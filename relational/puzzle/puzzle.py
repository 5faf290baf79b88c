"""`Puzzle`: categories, clues and questions, checked and immutable."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from relational.puzzle.clues import Clue, ParsedClue, Question
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.formula import Value
from relational.puzzle.grid import Grid
from relational.puzzle.limits import MAX_CLUES, MAX_PUZZLE_LENGTH
from relational.puzzle.notation import Notation, Relations


class Puzzle:
    """A zebra puzzle: a dict of value lists, and clues in the notation."""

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
    ) -> None:
        self.grid = Grid(categories, order_by)
        self.notation = Notation(self.grid, relations)
        self.clues = self._parsed(clues, first=1)
        self.questions = tuple(map(self._resolved, questions))
        self.notes = tuple(notes)
        self.title = title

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
        text, subject, asks, line = question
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
        return Question(text, subject, asks and self.grid.category(asks).name, line)
