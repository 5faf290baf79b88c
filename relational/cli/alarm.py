"""A time limit that holds even for code that never looks at the clock."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from relational.logic import TimeLimitError
from relational.puzzle.model import time_limit

_GRACE = 0.25


@contextmanager
def limited(seconds: float | None) -> Iterator[None]:
    """Raise TimeLimitError inside the block once `seconds` have passed.

    Searches watch the clock themselves. An alarm, where there is one, catches what does not:
    a user's relation stuck in a loop, or the reading of a huge file.
    """

    def ring(*_: object) -> None:
        raise TimeLimitError(f"the search did not end within its limit of {seconds:g} s")

    can_ring = (
        hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    )
    with time_limit(seconds):
        if seconds is None or not can_ring:
            yield
            return
        previous = signal.signal(signal.SIGALRM, ring)
        try:
            signal.setitimer(signal.ITIMER_REAL, min(seconds + _GRACE, 1e8), _GRACE)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
