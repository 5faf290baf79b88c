"""Exit statuses, the standard streams, and what goes to standard error."""

import io
import os
import sys
from collections.abc import Callable
from enum import IntEnum
from time import monotonic

from relational.puzzle.errors import harmless


class Exit(IntEnum):
    """A batch exits with the highest status of its puzzles."""

    DONE = 0
    NOT_UNIQUE = 1
    BAD_INPUT = 2
    TIMEOUT = 3
    INTERRUPTED = 130

    @classmethod
    def of(cls, error: Exception) -> "Exit":
        return cls.TIMEOUT if isinstance(error, TimeoutError) else cls.BAD_INPUT


def prepare_streams() -> None:
    """Make the standard streams safe to use, whatever the locale, and even if they are closed."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def use_utf8() -> None:
    """For output that programs read back, and that the locale must therefore not mangle."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def complain(message: str) -> None:
    sys.stdout.flush()
    print(harmless(message), file=sys.stderr)


class Progress:
    """A bar on standard error, if that is a terminal and the work is not over in a moment.

    `total` is called once, when the bar is first drawn. Write output through `write`, so that it
    never lands on the bar's line.
    """

    _WIDTH, _DELAY, _INTERVAL = 30, 0.3, 0.1

    def __init__(self, total: Callable[[], int | None]) -> None:
        self._count_total = total
        self._total: int | None = None
        self._done = 0
        self._line = ""
        self._is_drawn = False
        self._next = monotonic() + self._DELAY if sys.stderr.isatty() else float("inf")

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def write(self, text: str) -> None:
        if self._is_drawn and sys.stdout.isatty():
            self.clear()
        sys.stdout.write(text)

    def advance(self) -> None:
        """One more puzzle is done."""
        sys.stdout.flush()
        self._done += 1
        if monotonic() >= self._next:
            self._next = monotonic() + self._INTERVAL
            if not self._line:
                self._total = self._count_total()
            self._line, self._is_drawn = self._bar(), False
        if self._line and not self._is_drawn:
            print(f"\r{self._line}", end="", file=sys.stderr, flush=True)
            self._is_drawn = True

    def clear(self) -> None:
        if self._is_drawn:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
            self._is_drawn = False

    def _bar(self) -> str:
        if not self._total or self._total < self._done:
            return f"{self._done:,} done"
        filled = "#" * (self._WIDTH * self._done // self._total)
        return f"[{filled:-<{self._WIDTH}}] {self._done:,} of {self._total:,}"
