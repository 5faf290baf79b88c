"""What every engine is given, and how one may fail."""

from collections.abc import Mapping
from io import StringIO
from time import perf_counter
from typing import Any

from relational.engine.control import Clock
from relational.engine.errors import PicklableError
from relational.kernel import cells
from relational.prolog.syntax.writer import Writer

# How many characters of a program's output are kept, and how many of its errors in loading.
_MAX_PRINTED, _MAX_WARNINGS = 1_000_000, 3
# A first run also fills caches and loads code. That counts for little beside this many seconds.
WARMING, REPEATS = 0.1, 4


class Meter:
    """An engine's time, work and notes. It is asked for at most `limit` solutions."""

    def __init__(self, timeout: float, limit: int, warming: float = 0) -> None:
        self.timeout, self.limit = timeout, limit
        # A search that takes fewer seconds than this is repeated, and its best time is kept.
        self.warming = warming
        self.work: int | None = 0
        # The engine's own measure, if it has one.
        self.reported: float | None = None
        self.notes: list[str] = []
        # For each name that is not the puzzle's, how it was read.
        self.liberties: dict[str, str] = {}
        self._output = StringIO()
        self._warnings: list[str] = []
        # Warnings that matter only if the program is wrong.
        self._suspects: list[str] = []
        self.start()

    def start(self) -> None:
        """Start again, so that loading a library is not counted as solving."""
        self._clock, self._start = Clock(self.timeout), perf_counter()

    def step(self, pieces: int = 1) -> None:
        """Count some work, or raise TimeLimitError."""
        self.work = (self.work or 0) + pieces
        self._clock.check()

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._start

    @property
    def seconds(self) -> float:
        return self.elapsed if self.reported is None else self.reported

    def write(self, text: str) -> None:
        self._output.write(text[: _MAX_PRINTED - self._output.tell()])

    @property
    def printed(self) -> str:
        return self._output.getvalue()

    def warn(self, text: str) -> None:
        if "singleton variable" in text.casefold():
            self._suspects.append(f"the cause may be a misspelt variable: {text}")
        elif len(self._warnings) < _MAX_WARNINGS:
            self._warnings.append(f"it was loaded in spite of this: {text}")

    def counted(self, count: int) -> str:
        return f"{count} or more" if count >= self.limit else str(count)

    def note(self, *first: str | None, is_wrong: bool = False) -> str:
        """All that there is to say, a line for each thing."""
        read = f"we read {', '.join(self.liberties.values())}" if self.liberties else ""
        suspects = self._suspects[:_MAX_WARNINGS] if is_wrong else []
        lines = filter(None, [*first, read, *self.notes, *suspects, *self._warnings])
        return "\n".join(dict.fromkeys(lines))


class HopelessError(TimeoutError):
    """An engine would not finish in time, and has stopped early. The message says why."""

    OPENING, IMPATIENT = "at this rate", "it was not named"


class EngineError(PicklableError):
    """An engine broke down."""


class NotInstalledError(EngineError):
    """The message says how to install it."""


class ThrownError(EngineError):
    """A Prolog program has thrown a ball. `formal` is its text, less any context."""

    def __init__(self, message: str, formal: object) -> None:
        super().__init__(message)
        self.formal = Writer(names=dict.fromkeys(cells(formal), "_")).text(formal)


class HaltedError(EngineError):
    def __init__(self, status: object) -> None:
        super().__init__(f"the program stopped early: it called halt({status})")
        self.status = status


class WrongAnswerError(EngineError):
    """An engine gave an answer that we can read, and that is no solution of any such puzzle."""


class UnmatchedError(EngineError):
    """An answer's names or shape cannot be matched with the puzzle's, so it may well be right.

    `placed` has the house of each value that could be matched, if that is nearly all of them.
    """

    def __init__(self, message: str, placed: Mapping[Any, int] | None = None) -> None:
        super().__init__(message)
        self.placed = placed or {}
