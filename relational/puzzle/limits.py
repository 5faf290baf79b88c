"""How large a puzzle may be, and how long work on it may take."""

from time import monotonic

MAX_HOUSES = 64
MAX_CATEGORIES = 64
MAX_CLUES = 20_000
MAX_PUZZLE_LENGTH = 5_000_000
MAX_CLUE_LENGTH = 20_000
MAX_NAME_LENGTH = 200
MAX_NESTING = 100
MAX_DIGITS = 30


class Deadline:
    """A time limit that several calls can share. It starts to run when it is made."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        self._end = None if seconds is None else monotonic() + seconds

    @classmethod
    def of(cls, timeout: "Timeout") -> "Deadline":
        return timeout if isinstance(timeout, Deadline) else cls(timeout)

    def remaining(self) -> float | None:
        """The seconds left, or None for no limit. Raises TimeLimitError if none are left."""
        if self._end is None:
            return None
        left = self._end - monotonic()
        if left <= 0:
            raise TimeoutError(self.seconds)
        return left


Timeout = float | Deadline | None
