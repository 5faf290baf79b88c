"""Variables that report being tested, which only a value can rightly be."""

from __future__ import annotations

import sys
from collections.abc import Callable
from enum import IntEnum, auto
from types import FrameType
from typing import Any, NamedTuple

from unification import Var

from relational.engine.goal import Goal
from relational.engine.terms.values import Node, Twin, parts
from relational.engine.terms.variables import (
    Token,
    is_var,
    maker,
    new_variable,
    pickled,
    variable_for,
)
from relational.logic.goals.places import BodyError, Place, is_ours, module_of, watch_recursion

TESTS_A_LOCAL = (
    "Python looks at a logic variable here, and that has no value until the goal is "
    "run. To wait for its value, write project(lambda value: goal, variable). To compare "
    "it, write eq(a, b), neq(a, b) or num(a) < b."
)
# These packages handle variables as variables.
_LIBRARIES = ("cons", "etuples", "kanren", "multipledispatch", "sympy", "unification")


class Look(IntEnum):
    """How a variable has been looked at. Each of these is surer than the last to be a test."""

    MAYBE = auto()  # It was passed to code that cannot be inspected.
    TEXT = auto()  # `f"{x}"`, which may only be for a log
    KIND = auto()  # `isinstance(x, int)`, `hash(x)`, `x == y`, which some code means of a variable
    VALUE = auto()  # `x == 1`, `if x`


class Report(NamedTuple):
    token: Token
    look: Look
    place: Place


class Recorder:
    """Makes the variables of one call of a user's function, and takes the reports of all probes."""

    def __init__(self) -> None:
        self.made: set[Token] = set()
        self.reports: list[Report] = []

    def __call__(self, token: Token) -> Probe:
        self.made.add(token)
        return Probe(token)

    def run(self, function: Callable[..., Goal], *args: Any) -> Goal:
        outer = maker.set(self)
        try:
            return function(*args)
        finally:
            maker.reset(outer)


class Probe(Twin):
    """A variable that a user's function has made."""

    __slots__ = ()

    def _report(self, look: Look) -> None:
        if isinstance(recorder := maker.get(), Recorder):
            frame = sys._getframe(2)
            while frame.f_back and _is_standard(frame):
                frame = frame.f_back
            module = module_of(frame)
            if not is_ours(module) and module.partition(".")[0] not in _LIBRARIES:
                recorder.reports.append(Report(self.token, look, Place.of(frame)))

    def __eq__(self, other: Any) -> Any:
        if is_var(other):
            self._report(Look.KIND)
            if issubclass(type(other), Probe):
                other._report(Look.KIND)
            return self.token == other.token
        if not issubclass(type(other), Node):  # `x == num(y)` is a goal.
            self._report(Look.VALUE)
        return NotImplemented

    __hash__ = Twin.__hash__

    def __bool__(self) -> bool:
        self._report(Look.VALUE)
        return True

    def __repr__(self) -> str:
        self._report(Look.TEXT)
        return f"~{self.token}"

    __str__ = __repr__

    def __reduce__(self) -> Any:
        return pickled(variable_for(self.token))


class ArgumentProbe(Probe):
    """A variable in an argument. It may yet get a value, so any test of it is worth a report."""

    __slots__ = ()

    def __hash__(self) -> int:
        self._report(Look.KIND)
        return super().__hash__()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks for this before it says no."""
        self._report(Look.KIND)
        return ArgumentProbe


def _is_standard(frame: FrameType) -> bool:
    """True of the standard library, and of the methods that it writes for a class."""
    package = module_of(frame).partition(".")[0]
    is_written = frame.f_code.co_qualname.startswith("__create_fn__")
    return is_written or package in sys.stdlib_module_names or package.startswith("namedtuple_")


def is_in_text(token: Token, goal: Goal | None) -> bool:
    """True if a string in the goal was made by formatting this variable."""
    stack, seen, mark = list[Any]((goal,)), {}, f"~{token}".casefold()
    while stack:
        if type(term := stack.pop()) is str:
            if mark in term.casefold():
                return True
        elif isinstance(term, tuple | list | dict | Node) and id(term) not in seen:
            seen[id(term)] = term
            stack += parts(term)
    return False


def checked(function: Callable[[], Goal]) -> Goal:
    """The goal that a function gives, unless it has tested a variable that it made."""
    if isinstance(maker.get(), Recorder):
        return function()  # It is part of a relation's function, which is checked as a whole.
    goal = (recorder := Recorder()).run(function)
    for token, look, place in recorder.reports:
        if look is Look.VALUE or (look is Look.TEXT and is_in_text(token, goal)):
            raise BodyError(place, TESTS_A_LOCAL)
    return goal


def _new_variable(cls: type, token: Token = None, prefix: str = "") -> Any:
    """`var()`. It is kanren's own class, so this is the only way to have it give a probe."""
    watch_recursion()
    if (token is None and cls is Var) or not isinstance(recorder := maker.get(), Recorder):
        return new_variable(cls, token, prefix)
    variable = Probe(token) if cls is Var else new_variable(cls, token, prefix)
    if token is None:
        recorder.made.add(variable.token)
    return variable


Var.__new__ = staticmethod(_new_variable)
