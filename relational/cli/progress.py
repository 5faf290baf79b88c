"""The best cost so far of a long optimisation, on one line of a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic
from typing import Any

from relational.engine.control import cost_watcher

# The seconds before the line shows, and between two drawings of it.
_DELAY, _INTERVAL = 1.0, 0.2
_ERASE = "\r\x1b[K"


@contextmanager
def showing_costs() -> Iterator[None]:
    """Show it on standard error for the searches inside the block, if that is a terminal."""
    line = _Line()
    token = cost_watcher.set(line.update if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        line.update(None)
        cost_watcher.reset(token)


class _Line:
    """A thread draws it, since the proof that a cost is the best can be long and says nothing."""

    def __init__(self) -> None:
        self.text = ""
        self.is_over = Event()
        self.drawer: Thread | None = None

    def update(self, costs: tuple[Any, ...] | None) -> None:
        if costs is not None:
            self.text = ", ".join(f"{float(c):g}" if c % 1 else str(c) for c in costs)
            if self.drawer is None:
                self.is_over.clear()
                self.drawer = Thread(target=self._draw, daemon=True)
                self.drawer.start()
        elif self.drawer is not None:
            self.is_over.set()
            self.drawer.join()
            self.drawer = None

    def _draw(self) -> None:
        start = monotonic()
        if self.is_over.wait(_DELAY):
            return None
        while True:
            _write(f"{_ERASE}Best cost so far: {self.text} ({monotonic() - start:.0f} s)")
            if self.is_over.wait(_INTERVAL):
                return _write(_ERASE)


def _write(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()
