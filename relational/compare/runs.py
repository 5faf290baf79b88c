"""What one engine did."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple

from relational.compare.meter import HopelessError, Meter, NotInstalledError

Status = Literal["none", "unique", "multiple", "timeout", "missing", "error"]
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
        """Whether the engine foresaw its timeout, and stopped. The note has its estimate."""
        return self.status == "timeout" and self.note.startswith(HopelessError.OPENING)


def finished(name: str, unit: str, meter: Meter, solutions: list[Any], fault: str | None) -> Run:
    """`fault` is how it differs from ours: nothing if it agrees, and None if that is unknown."""
    status: Status = "multiple" if solutions[1:] else "unique" if solutions else "none"
    agrees = None if fault is None else not fault
    return Run(name, status, meter.seconds, meter.work, unit, solutions, agrees, meter.note(fault))


def stopped(name: str, unit: str, meter: Meter, error: Exception, fault: str | None = None) -> Run:
    agrees = False if fault else None
    if isinstance(error, TimeoutError):
        note = meter.note(str(error) * isinstance(error, HopelessError), fault)
        return Run(name, "timeout", meter.elapsed, meter.work, unit, [], agrees, note)
    status: Status = "missing" if isinstance(error, NotInstalledError) else "error"
    seconds, work = (meter.seconds, meter.work) if meter.reported is not None else (None, None)
    return Run(name, status, seconds, work, unit, [], agrees, meter.note(str(error), fault))
