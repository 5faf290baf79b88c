"""Progress on standard error, if that is a terminal and the work is not over in a moment."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from threading import Event, Thread
from time import monotonic
from typing import TYPE_CHECKING, Any

from relational.engine.control import cost_watcher

if TYPE_CHECKING:
    import rich.progress

# In seconds: before a batch's bar shows, before a cost does, and between two drawings of either.
_BAR_DELAY, _COST_DELAY, _INTERVAL = 0.3, 1.0, 0.1
_ERASE = "\r\x1b[K"


class Progress:
    """The bar of a batch.

    `total` is called once, when the bar is first drawn. Write output through `write`, so that it
    never lands on the bar's line.
    """

    def __init__(self, total: Callable[[], int | None]) -> None:
        self._total, self._done = total, 0
        self._bar: rich.progress.Progress | None = None
        self._is_shown = False
        self._due = monotonic() + _BAR_DELAY if sys.stderr.isatty() else inf

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def write(self, text: str) -> None:
        if self._is_shown and sys.stdout.isatty():
            self.clear()
        sys.stdout.write(text)

    def advance(self) -> None:
        """One more puzzle is done."""
        sys.stdout.flush()
        self._done += 1
        if monotonic() >= self._due or (self._bar and not self._is_shown):
            self._due = monotonic() + _INTERVAL
            self._bar = bar = self._bar or _bar(self._total())
            bar.update(bar.task_ids[0], completed=self._done)
            with bar.console.capture() as drawn:
                bar.console.print(bar)
            self._is_shown = True
            _draw(drawn.get().partition("\n")[0])

    def clear(self) -> None:
        if self._is_shown:
            _draw("")
            self._is_shown = False


def _draw(line: str) -> None:
    print(_ERASE + line, end="", file=sys.stderr, flush=True)


def _bar(total: int | None) -> "rich.progress.Progress":
    from rich import console, progress

    # It is never started: Rich's live display cannot be stopped if Ctrl-C comes as it starts.
    bar = progress.Progress(
        progress.BarColumn(30),
        progress.MofNCompleteColumn(" of "),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
    )
    bar.add_task("", total=total)
    return bar


@contextmanager
def showing_costs() -> Iterator[None]:
    """Show the best cost so far of each long optimisation inside the block."""
    line = _CostLine()
    token = cost_watcher.set(line.update if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        line.update(None)
        cost_watcher.reset(token)


class _CostLine:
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
                self.drawer = Thread(target=self._redraw, daemon=True)
                self.drawer.start()
        elif self.drawer is not None:
            self.is_over.set()
            self.drawer.join()
            self.drawer = None

    def _redraw(self) -> None:
        start = monotonic()
        if self.is_over.wait(_COST_DELAY):
            return
        while True:
            _draw(f"Best cost so far: {self.text} ({monotonic() - start:.0f} s)")
            if self.is_over.wait(_INTERVAL):
                break
        _draw("")
