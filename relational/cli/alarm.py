"""A time limit that holds even for code that never looks at the clock."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from relational.engine.control import Clock

_GRACE = 0.25


@contextmanager
def limited(seconds: float | None) -> Iterator[None]:
    """Raise TimeLimitError inside the block once `seconds` have passed.

    Searches watch the clock themselves. An alarm, where there is one, catches what does not:
    a user's relation stuck in a loop, or the reading of a huge file.
    """

    clock = Clock(seconds)
    can_ring = (
        hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    )
    with clock.enforced():
        if seconds is None or not can_ring:
            yield
            return
        previous = signal.signal(signal.SIGALRM, lambda *_: clock.check())
        try:
            signal.setitimer(signal.ITIMER_REAL, min(seconds + _GRACE, 1e8), _GRACE)
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
