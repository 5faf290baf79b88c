"""Places in the user's code, for messages."""

from __future__ import annotations

import os
import sys
import traceback
from collections import Counter
from itertools import count
from types import FrameType
from typing import NamedTuple

# The stack is measured at every eighth call, which leaves a recursion 12 frames for each call.
_WATCHED_EVERY, _MARGIN = 8, 100
_calls = count()


class Place(NamedTuple):
    file: str
    line: int

    @classmethod
    def of(cls, frame: FrameType) -> Place:
        return cls(frame.f_code.co_filename, frame.f_lineno)

    def __str__(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}" if self.line else self.file


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def is_ours(module: str) -> bool:
    return module.startswith(("relational.logic.", "relational.engine.", "relational.kernel."))


def caller() -> Place:
    """The line of the user's that has led to this call."""
    frame = sys._getframe(1)
    while frame.f_back and is_ours(module_of(frame)):
        frame = frame.f_back
    return Place.of(frame)


def watch_recursion() -> None:
    """Raise if a function that makes goals is about to run out of stack by calling itself."""
    if next(_calls) % _WATCHED_EVERY:
        return
    try:
        sys._getframe(sys.getrecursionlimit() - _MARGIN)
    except ValueError:
        return
    frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
    named = [frame for frame in frames if frame.f_code.co_name.isidentifier()]
    [(code, times)] = Counter(frame.f_code for frame in named).most_common(1)
    frame = [frame for frame in named if frame.f_code is code][min(1, times - 1)]
    if times > _MARGIN and not is_ours(module_of(frame)):
        raise RecursionError(
            f"{Place.of(frame)}: {code.co_name} calls itself without end while it builds a goal. "
            "Put @relation above it, so that its calls are put off until they are run."
        )


class BodyError(TypeError):
    """A function that makes goals does something that is wrong whatever it is given."""

    def __init__(self, place: Place | str, message: str = "") -> None:
        super().__init__(f"{place}: {message}" if message else place)
