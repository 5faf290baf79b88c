"""The limit on a query's memory.

The machine holds its own heap to the limit. Tables and the like are Python's objects, so the growth
of the whole process is watched too.
"""

import mmap
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from relational.kernel import MEMORY_LIMIT, Machine, MemoryLimitError

if sys.platform != "win32":
    import resource

# Seconds between looks at the memory. A look takes about 15 microseconds.
LOOK_INTERVAL = 0.02
# The mean size of the objects that a large table holds, for a system that has no /proc.
_BYTES_PER_BLOCK = 45
# An object may be far larger than the heap can tell. So it collects after this much growth.
_BYTES_PER_COLLECTION = 2**27

# The limit, in bytes, of each query that starts from here on.
current_limit: ContextVar[int] = ContextVar("memory_limit", default=MEMORY_LIMIT)


@contextmanager
def memory_limited(limit: float | None) -> Iterator[None]:
    """Give the queries that start inside the block a `memory_limit` that a user gave."""
    token = current_limit.set(checked_limit(limit))
    try:
        yield
    finally:
        current_limit.reset(token)


def checked_limit(limit: float | None) -> int:
    if limit is None:
        return current_limit.get()
    # A smaller number is more likely meant as megabytes.
    if not limit >= 2**20:
        raise ValueError(f"memory_limit is a number of bytes from 2**20 up, not {limit!r}")
    return int(min(limit, sys.maxsize // 2))


def memory_in_use() -> tuple[int, int]:
    """The bytes that the process uses, and those that `ulimit -v` still leaves it."""
    try:
        with open("/proc/self/statm", "rb", buffering=0) as statistics:
            mapped, used = (int(pages) * mmap.PAGESIZE for pages in statistics.read().split()[:2])
    except OSError:
        return sys.getallocatedblocks() * _BYTES_PER_BLOCK, sys.maxsize
    most = resource.getrlimit(resource.RLIMIT_AS)[0]
    return used, sys.maxsize if most == resource.RLIM_INFINITY else most - mapped


class MemoryWatch:
    """Adds up how much the process grows while one query runs."""

    def __init__(self) -> None:
        self._next_look = monotonic() + LOOK_INTERVAL
        self._last: int | None = None
        self._grown = self._collected_at = 0

    def resume(self) -> None:
        """What the caller has done with memory since the last answer is not the query's."""
        if monotonic() >= self._next_look:
            self._last = None

    def check(self, machine: Machine) -> None:
        if monotonic() < self._next_look:
            return
        used, left = memory_in_use()
        self._grown = max(0, self._grown + used - (self._last or used))
        self._last, self._next_look = used, monotonic() + LOOK_INTERVAL
        # A dict doubles as it grows, so stop while there is room for that, and to report it.
        if self._grown > (limit := min(machine.memory_limit, 2 * left)):
            # What is freed may not go back to the system, so start again, for `catch/3`.
            self._grown = self._collected_at = 0
            raise MemoryLimitError(limit)
        if self._grown > 2 * self._collected_at + _BYTES_PER_COLLECTION:
            self._collected_at = self._grown
            machine.collect_soon()
