"""What every engine is given, and how one may fail."""

from time import perf_counter

from relational.logic import Clock


class Meter:
    """An engine's time and work. It is asked for no more than `limit` solutions."""

    def __init__(self, timeout: float, limit: int) -> None:
        self.timeout, self.limit = timeout, limit
        self.work: int | None = 0
        # The engine's own measure, if it runs in another process.
        self.reported: float | None = None
        self.start()

    def start(self) -> None:
        """Start again, so that loading a library is not counted as solving."""
        self._clock, self._start = Clock(self.timeout), perf_counter()

    def step(self, pieces: int = 1) -> None:
        """Count some work, or raise TimeLimitError."""
        self.work = (self.work or 0) + pieces
        self._clock.check()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._start if self.reported is None else self.reported


class HopelessError(TimeoutError):
    """An engine would not finish in time, and has stopped early. The message is its estimate."""


class EngineError(Exception):
    """An engine broke down."""


class NotInstalledError(EngineError):
    """The message says how to install it."""


class WrongAnswerError(EngineError):
    """An engine gave an answer that is not a grid of the puzzle's values."""
