"""What is sure of each variable at a point in a clause.

Our goals may be written in any order. Prolog's `\\+`, `is` and `member/2` may not, so they are
used only where their arguments are known to be ready, and elsewhere the goal is made to wait.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import Flag, auto
from functools import reduce
from operator import and_

from relational.engine.terms.values import spine
from relational.engine.terms.variables import Token, is_var
from relational.engine.terms.walks import variables
from relational.logic import Term


class Mode(Flag):
    FREE = 0
    # Not a variable, nor a list with an open tail.
    SHAPED = auto()
    # Each variable within it is ground, or will be an integer.
    INTEGRAL = auto()
    _BOUND = auto()
    GROUND = SHAPED | INTEGRAL | _BOUND


class Effect(Flag):
    """What a goal may leave behind when it succeeds."""

    NONE = 0
    CONSTRAINT = auto()
    _GOAL = auto()
    # A constraint that says nothing until `settled/1` sets it going.
    WAITING = CONSTRAINT | _GOAL


class Modes:
    """The variables of one clause. One that is not in `seen` has not been used yet."""

    def __init__(self) -> None:
        self.seen: dict[Token, Mode] = {}
        # The variables that have a CLP(FD) domain themselves.
        self.finite: set[Token] = set()
        self.effects = Effect.NONE

    def copy(self) -> Modes:
        """These modes with no effects, for a goal to be tried out on."""
        twin = Modes()
        twin.seen, twin.finite = self.seen.copy(), self.finite.copy()
        return twin

    def of(self, term: Term) -> Mode:
        modes = (self.seen.get(token, Mode.FREE) for token in variables(term))
        common = reduce(and_, modes, Mode.GROUND)
        end = spine(term)[1]
        is_shaped = not is_var(end) or Mode.SHAPED in self.seen.get(end.token, Mode.FREE)
        return common | Mode.SHAPED if is_shaped else common

    def is_ground(self, term: Term) -> bool:
        return self.of(term) == Mode.GROUND

    def learn(self, term: Term, mode: Mode = Mode.FREE) -> None:
        within = mode if mode == Mode.GROUND else mode & Mode.INTEGRAL
        for token in variables(term):
            self.seen[token] = self.seen.get(token, Mode.FREE) | within
        if is_var(end := spine(term)[1]):
            self.seen[end.token] |= mode & Mode.SHAPED

    def merge(self, branches: Iterable[Modes]) -> None:
        """Take on what holds after each of these branches."""
        branches = list(branches)
        for branch in branches:
            self.effects |= branch.effects
            for token in branch.seen:
                modes = (other.seen.get(token, Mode.FREE) for other in branches)
                self.seen[token] = reduce(and_, modes)
