"""What became of each sentence of a paste, and the error if some could not be read."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.puzzle import Puzzle
from relational.reading.lines import Line
from relational.reading.lists import Listing

_REWORD = "Reword it, write it in the notation{}, or put # before it if it is no clue."
_DRAFT = "`relational solve --draft` prints the puzzle as a file in which to mend this."
# More lines or words than this would drown a note.
CITED = 8


class Unread(NamedTuple):
    """A line that was not read, and why. Words that stop the reading may be `reworded`.

    `examples` show the line's own values in the notation.
    """

    line: Line
    cause: str
    reworded: bool = False
    examples: str = ""


class Refusal(PuzzleError):
    """Every fault of a text. The message and the place are those of the first."""

    def __init__(self, faults: Sequence[PuzzleError], advice: str = "") -> None:
        first = faults[0]
        super().__init__(f"{first.message} {advice}".strip(), first.line, first.source)
        self.report = [*map(str, faults), f"{advice} {_DRAFT}".strip()]

    def __str__(self) -> str:
        return " ".join(self.report)


class Account(NamedTuple):
    """`puzzle` holds the clues and questions that were read, or is None if the lists are at fault.

    `pending` lines can be read only once the `unread` ones are. Of the `asides`, those that
    are the `story` tell how to read the rest.
    """

    puzzle: Puzzle | None
    listings: Sequence[Listing] = ()
    unread: Sequence[Unread] = ()
    pending: Sequence[Line] = ()
    asides: Sequence[Line] = ()
    story: Sequence[Line] = ()

    def checked(self, placed: Callable[[str, int | None], PuzzleError]) -> Puzzle:
        """The puzzle, if all of it was read. `placed` gives a fault its place in a file."""
        if self.puzzle and not self.unread:
            return self.puzzle
        unread = sorted(self.unread, key=lambda item: item.line.line or 0)
        faults = [placed(item.cause, item.line.line) for item in unread]
        examples = next((f" (such as {item.examples})" for item in unread if item.examples), "")
        is_worded = any(item.reworded for item in unread)
        raise Refusal(faults, _REWORD.format(examples) if is_worded else "")


def set_aside(lines: Sequence[Line]) -> list[str]:
    """The note for lines that might have been clues, if there are any."""
    if not lines:
        return []
    places = sorted({line.line or 0 for line in lines})
    if len(lines) == 1:
        return [f"Line {places[0]} is not read as a clue: {cite(lines[0].text)}"]
    cited = ", ".join(map(str, places[:CITED])) + " and more" * (len(places) > CITED)
    return [
        f"Some sentences are not read as clues, such as {cite(lines[0].text)} "
        f"(line{'s' * (len(places) > 1)} {cited}). --show-clues lists them."
    ]
