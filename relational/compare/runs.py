"""What one engine did."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple

from relational.compare.meter import HopelessError, Meter, NotInstalledError, UnmatchedError

Status = Literal["none", "unique", "multiple", "timeout", "missing", "unmatched", "error"]
Limited = Callable[[float], AbstractContextManager[None]]

TIMEOUT = 30.0
# An engine stops at this many solutions. Which it has found by then depends on its search.
LIMIT = 100


class Run(NamedTuple):
    """`agrees` is None unless both engines finished, or this one was seen to be wrong."""

    name: str
    status: Status
    seconds: float | None
    work: int | None
    unit: str
    solutions: list[Any]
    agrees: bool | None = None
    note: str = ""

    @property
    def is_estimate(self) -> bool:
        """Whether the engine was stopped before its time limit. The note says why."""
        openings = HopelessError.OPENING, HopelessError.IMPATIENT
        return self.status == "timeout" and self.note.startswith(openings)


def finished(name: str, unit: str, meter: Meter, solutions: list[Any], fault: str | None) -> Run:
    """`fault` is how it differs from ours: nothing if it agrees, and None if that is unknown."""
    status: Status = "multiple" if solutions[1:] else "unique" if solutions else "none"
    agrees = None if fault is None else not fault
    note = meter.note(fault, is_wrong=bool(fault))
    return Run(name, status, meter.seconds, meter.work, unit, solutions, agrees, note)


def stopped(name: str, unit: str, meter: Meter, error: Exception, fault: str | None = None) -> Run:
    agrees = False if fault else None
    is_late = isinstance(error, TimeoutError)
    cause = "" if is_late and not isinstance(error, HopelessError) else str(error)
    note = meter.note(cause, fault, is_wrong=bool(fault))
    if is_late:
        return Run(name, "timeout", meter.elapsed, meter.work, unit, [], agrees, note)
    status: Status = "missing" if isinstance(error, NotInstalledError) else "error"
    status = "unmatched" if isinstance(error, UnmatchedError) else status
    work = None if meter.reported is None else meter.work
    return Run(name, status, meter.reported, work, unit, [], agrees, note)
