"""What became of each sentence of a paste, and the error if some could not be read."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.puzzle import Puzzle
from relational.puzzle.result import Result
from relational.reading.lines import Line
from relational.reading.lists import Listing

REWORD = "Reword it, write it in the notation{}, or put # before it if it is no clue."
_DRAFT = "`relational solve --draft` prints the puzzle as a file in which to mend this."
# More lines or words than this would drown a note or a refusal.
CITED = 6


class Unread(NamedTuple):
    """A line that was not read, why, and `advice` that a refusal gives only once."""

    line: Line
    cause: str
    advice: str = ""


class Refusal(PuzzleError):
    """The faults of a text. The message and the place are those of the first."""

    def __init__(self, report: Sequence[str], first: PuzzleError, read: Puzzle | None) -> None:
        super().__init__(first.message, first.line, first.source)
        self.report, self._read = report, read

    @cached_property
    def partial(self) -> Result | None:
        """What the clues that were read decide, unless the rest may change the rules."""
        return self._read.solve() if self._read else None

    def __str__(self) -> str:
        return " ".join(self.report)


class Account(NamedTuple):
    """`puzzle` holds the clues and questions that were read, or is None if the lists are at fault.

    `pending` lines can be read only once the `unread` ones are. Of the `asides`, those that
    are the `story` tell how to read the rest. `partial` holds all that is certain in spite of the
    unread lines, or is None if they may change the rules.
    """

    puzzle: Puzzle | None
    listings: Sequence[Listing] = ()
    unread: Sequence[Unread] = ()
    pending: Sequence[Line] = ()
    asides: Sequence[Line] = ()
    story: Sequence[Line] = ()
    partial: Puzzle | None = None

    def checked(self, placed: Callable[[str, int | None], PuzzleError]) -> Puzzle:
        """The puzzle, if all of it was read. `placed` gives a fault its place in a file."""
        if self.puzzle and not self.unread:
            return self.puzzle
        unread = sorted(self.unread, key=lambda item: item.line.line or 0)
        shown = unread[: CITED - 1] if len(unread) > CITED else unread
        report = [str(placed(item.cause, item.line.line)) for item in shown]
        if rest := unread[len(shown) :]:
            places = _places([item.line for item in rest])
            report.append(f"{len(rest)} more could not be read{places}.")
        advice = next((item.advice for item in unread if item.advice), "")
        first = placed(f"{unread[0].cause} {advice}".strip(), unread[0].line.line)
        raise Refusal([*report, f"{advice} {_DRAFT}".strip()], first, self.partial)


def _places(lines: Sequence[Line]) -> str:
    places = sorted({line.line for line in lines if line.line})
    cited = ", ".join(map(str, places[:CITED])) + (" and more" if places[CITED:] else "")
    return f" (line{'s' if places[1:] else ''} {cited})" if places else ""


def set_aside(lines: Sequence[Line]) -> list[str]:
    """The note for lines that might have been clues, if there are any."""
    if not lines:
        return []
    if len(lines) == 1:
        return [f"Line {lines[0].line or 0} is not read as a clue: {cite(lines[0].text)}"]
    example = f"{cite(lines[0].text)}{_places(lines)}"
    return [f"Some sentences are not read as clues, such as {example}. --show-clues lists them."]
