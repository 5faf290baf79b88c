"""Watching and limiting a search: its clock, its statistics and its trace."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from math import inf
from threading import current_thread, main_thread
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NoReturn

if TYPE_CHECKING:
    from relational.engine.goal import Goal

# It is told the best costs so far as an optimisation finds them, and None when that ends.
cost_watcher: ContextVar[Callable[[tuple[Any, ...] | None], object] | None] = ContextVar(
    "cost watcher", default=None
)


class TimeLimitError(TimeoutError):
    """A search ran out of time. `answers` has those so far: under a cost, the best so far."""

    answers: tuple[Any, ...] = ()


class Clock:
    """A time limit. A search inside a foreign goal is also held to the limit outside it."""

    running: ContextVar[Clock | None] = ContextVar("clock", default=None)

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        self.deadline = inf if seconds is None else monotonic() + seconds
        self.outer = Clock.running.get()
        self.interrupted = False

    @classmethod
    def checked(cls, seconds: float | None) -> Clock:
        """A clock for a `timeout` that a user gave."""
        if seconds is not None and not seconds >= 0:
            raise ValueError(f"a time limit is a number of seconds from 0 up, not {seconds!r}")
        return cls(seconds)

    def enforced(self) -> _Enforcement:
        """Hold the searches that start inside a block to this limit too."""
        return _Enforcement(self)

    @contextmanager
    def postponed(self, seconds: float) -> Iterator[None]:
        """Give the block some seconds from now, whatever this clock and those outside it say."""
        deadline, self.deadline = self.deadline, max(self.deadline, monotonic() + seconds)
        try:
            with self.outer.postponed(seconds) if self.outer else nullcontext():
                yield
        finally:
            self.deadline = deadline

    def __enter__(self) -> None:
        """Become the running clock, and listen for a lost Ctrl-C.

        Python ignores one that lands in a finalizer, and kanren gives each variable a finalizer.
        """
        self._hook, self._token = sys.unraisablehook, Clock.running.set(self)
        if current_thread() is main_thread():
            sys.unraisablehook = self._on_unraisable

    def __exit__(self, *_: object) -> None:
        Clock.running.reset(self._token)
        if current_thread() is main_thread():
            sys.unraisablehook = self._hook

    def _on_unraisable(self, event: sys.UnraisableHookArgs) -> None:
        if event.exc_type is KeyboardInterrupt:
            self.interrupted = True
        else:
            self._hook(event)

    def remaining(self) -> float:
        """The seconds until this limit or one outside it is reached."""
        own = max(0.0, self.deadline - monotonic())
        return min(own, self.outer.remaining()) if self.outer else own

    def check(self) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        if monotonic() > self.deadline:
            self.expire()
        if self.outer:
            self.outer.check()

    def expire(self) -> NoReturn:
        raise TimeLimitError(f"the search did not end within its limit of {self.seconds:g} s")


class _Enforcement:
    """It is entered for each call of a user's function, and `contextmanager` is thrice as slow."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock

    def __enter__(self) -> None:
        self.token = Clock.running.set(self.clock)

    def __exit__(self, *_: object) -> None:
        Clock.running.reset(self.token)


class Stats:
    """The work that a search has done. Pass one to `run` as `stats=`.

    `steps` counts goals run, `calls` the calls of relations among them, `branches` the
    alternatives tried, and `failures` the dead ends.
    """

    __slots__ = ("answers", "branches", "calls", "failures", "seconds", "steps")

    def __init__(self) -> None:
        self.steps = self.calls = self.branches = self.failures = self.answers = 0
        self.seconds = 0.0

    def __repr__(self) -> str:
        return (
            f"Stats(answers={self.answers}, steps={self.steps}, calls={self.calls}, "
            f"branches={self.branches}, failures={self.failures}, seconds={self.seconds:.6f})"
        )


class Event(NamedTuple):
    """One line of a trace: a relation is called or gives an answer, or a goal fails."""

    kind: Literal["call", "answer", "fail"]
    goal: Goal
    depth: int

    def __str__(self) -> str:
        return f"{'  ' * min(self.depth, 20)}{self.kind} {self.goal!r}"
