"""Holding code that never looks at the clock, as SymPy's does not, to the time limit.

A thread waits for the deadline, and then has the interpreter raise an exception in the one that
works, just as Ctrl-C would. Unlike a signal, that reaches any thread and takes nothing from the
program around it.
"""

import ctypes
from collections.abc import Callable
from math import inf
from threading import TIMEOUT_MAX, Lock, Thread, get_ident
from time import monotonic
from typing import TypeVar

from relational.engine.control import Clock

Result = TypeVar("Result")

# Python drops an exception that lands in a finalizer, so it is raised again this often.
_RETRY_SECONDS = 0.1


class _Overdue(BaseException):
    """Not an Exception, so that the code that it stops does not catch it."""


def within_time_limit(work: Callable[[], Result]) -> Result:
    """Do some work. Raises TimeLimitError if the running search's time ends first."""
    clock = _first_to_end(Clock.running.get())
    if clock is None or clock.deadline == inf:
        return work()
    clock.check()
    worker, working = ctypes.c_ulong(get_ident()), Lock()

    def watch() -> None:
        seconds = min(max(clock.deadline - monotonic(), 0), TIMEOUT_MAX)
        while not working.acquire(timeout=seconds):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(worker, ctypes.py_object(_Overdue))
            seconds = _RETRY_SECONDS

    watcher = Thread(target=watch, daemon=True)
    try:
        try:
            with working:
                watcher.start()
                return work()
        finally:
            # It may raise just as the work ends, and that must land here.
            if watcher.is_alive():
                watcher.join()
    except _Overdue:
        clock.expire()


def _first_to_end(clock: Clock | None) -> Clock | None:
    outer = clock and _first_to_end(clock.outer)
    return outer if clock and outer and outer.deadline < clock.deadline else clock
