"""Exit statuses, the standard streams, and what rich draws on a terminal. A pipe never loads it."""

import io
import os
import sys
from collections.abc import Callable, Iterable
from enum import IntEnum
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from relational.escaping import harmless

if TYPE_CHECKING:
    import rich.progress

    from relational.puzzle import display

# A table whose columns would be narrower than this runs off the screen instead.
_NARROWEST_COLUMN = 10
# The seconds before the progress bar shows, and between two drawings of it.
_DELAY, _INTERVAL = 0.3, 0.1


class Exit(IntEnum):
    """A batch exits with the highest status of its puzzles."""

    DONE = 0
    NOT_UNIQUE = NO_ANSWER = 1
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


def formatted(blocks: Iterable["display.Block"]) -> str:
    """The blocks for standard output. On a terminal, tables wrap their cells to fit it."""
    from relational.puzzle import display

    return display.text(blocks, _fitted if sys.stdout.isatty() else None)


def _fitted(table: "display.Table") -> list[str]:
    from rich import box, console, text
    from rich.table import Column, Table

    header, *rows = (
        [text.Text(harmless(cell)) for cell in row] for row in (table.header, *table.rows)
    )
    columns = (Column(name, overflow="fold") for name in header)
    drawn = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        drawn.add_row(*row)
    screen = console.Console()
    screen.width = max(screen.width, _NARROWEST_COLUMN * len(header))
    with screen.capture() as capture:
        screen.print(drawn)
    return capture.get().splitlines()


class Progress:
    """A bar on standard error, if that is a terminal and the work is not over in a moment.

    `total` is called once, when the bar is first drawn. Write output through `write`, so that it
    never lands on the bar's line.
    """

    def __init__(self, total: Callable[[], int | None]) -> None:
        self._total, self._done = total, 0
        self._bar: rich.progress.Progress | None = None
        self._due = monotonic() + _DELAY if sys.stderr.isatty() else inf

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def write(self, text: str) -> None:
        if self._bar and sys.stdout.isatty():
            self.clear()
        sys.stdout.write(text)

    def advance(self) -> None:
        """One more puzzle is done."""
        sys.stdout.flush()
        self._done += 1
        if monotonic() >= self._due or (self._bar and not self._bar.live.is_started):
            self._due = monotonic() + _INTERVAL
            self._bar = bar = self._bar or _bar(self._total())
            bar.update(bar.task_ids[0], completed=self._done, refresh=True)
            bar.start()

    def clear(self) -> None:
        if self._bar and self._bar.live.is_started:
            self._bar.stop()


def _bar(total: int | None) -> "rich.progress.Progress":
    from rich import console, progress

    # It draws only when told to: a thread of its own would not mix with forked workers.
    bar = progress.Progress(
        progress.BarColumn(30),
        progress.MofNCompleteColumn(" of "),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=total)
    return bar
