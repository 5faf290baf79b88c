"""Variables that notice when a user's code tests them, as only a value can rightly be tested."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from relational.engine.goal import Goal
from relational.engine.terms.values import Node, Twin
from relational.engine.terms.variables import Timestamp, Token, is_var
from relational.engine.terms.walks import variables

# These packages handle variables as variables.
_LIBRARIES = ("cons", "etuples", "kanren", "multipledispatch", "sympy", "unification")


class Probe(Twin):
    """A variable that adds its token to `tested`, for as long as that is not None."""

    __slots__ = ("tested",)

    def __new__(cls, token: Token = None, tested: list[Token] | None = None) -> Probe:
        probe = super().__new__(cls, token)
        probe.tested = tested
        return probe

    def _notice(self) -> None:
        if self.tested is None:
            return
        frame: Any = sys._getframe(2)
        while frame.f_globals.get("__name__") == "abc" and frame.f_back:
            frame = frame.f_back
        module = str(frame.f_globals.get("__name__"))
        if (
            not module.startswith(("relational.logic.", "relational.engine."))
            and module.partition(".")[0] not in _LIBRARIES
        ):
            self.tested.append(self.token)

    def __eq__(self, other: Any) -> Any:
        if not issubclass(type(other), Node):  # `x == num(y)` is a goal.
            self._notice()
            if type(other) is Probe:
                other._notice()
        return self.token == other.token if is_var(other) else NotImplemented

    def __hash__(self) -> int:
        self._notice()
        return super().__hash__()

    def __bool__(self) -> bool:
        self._notice()
        return True

    def __repr__(self) -> str:
        self._notice()
        return f"~{self.token}"

    __str__ = __repr__

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks for this before it says no."""
        self._notice()
        return Probe


def call(function: Callable[[], Goal]) -> tuple[Goal, Callable[[Token], bool]]:
    """The goal that a function returns, and a test for the variables that it made in doing so."""
    moment, goal = Timestamp(), function()
    again: list[Any] = []
    end = Timestamp()

    def is_new(token: Token) -> bool:
        if moment.precedes(token, end):
            return True
        if not moment.may_precede(token):
            return False
        # A name says nothing. What the function did not make, it gives a second time too.
        if not again:
            again.append(variables(function()))
        return token not in again[0]

    return goal, is_new
