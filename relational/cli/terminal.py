"""Exit statuses, the standard streams, and tables that fit a terminal."""

import io
import os
import sys
from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING

from relational.escaping import harmless

if TYPE_CHECKING:
    from relational.puzzle import display

# A table whose columns would be narrower than this runs off the screen instead.
_NARROWEST_COLUMN = 10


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
    """The blocks for standard output. On a terminal, tables wrap their cells to fit it.

    A pipe gets plain columns, and never waits for rich to load.
    """
    from relational.puzzle import display

    return display.text(blocks, _fitted if sys.stdout.isatty() else None)


def _fitted(table: "display.Sheet") -> list[str]:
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
