"""The last rung: suppose that a cell holds, and reason on to a contradiction.

Where routine steps refute no supposition, suppositions nest. That is a backtracking search, which
always ends, and it is steered like one: towards the values that took part in recent refutations.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from relational.finite import members
from relational.puzzle.explain.cells import Mark
from relational.puzzle.explain.ladder import Board, Deduction, Ladder
from relational.puzzle.explain.proof import Refutation, concluded, prove
from relational.puzzle.explain.rules import Rule


class _Effort(NamedTuple):
    """Try so many cells at most, and choose once so many of them are refuted."""

    trials: int
    shortlist: int


_OUTERMOST, _NESTED = _Effort(150, 12), _Effort(8, 1)
# How much of a value's activity outlasts each refutation, as in a SAT solver's VSIDS.
_DECAY = 0.95


class Reasoner:
    """Climbs the whole ladder. `false` has the cells that are in no solution."""

    def __init__(self, ladder: Ladder, false: int) -> None:
        self.ladder, self.cells, self.false = ladder, ladder.cells, false
        self._activity = [1.0] * len(ladder.rows)

    def reason(self, board: Board, given: Sequence[Mark], until: Callable[[], object]) -> None:
        """Deduce until told to stop, or until there is nothing more to know."""
        ladder = self.ladder
        while not (until() or ladder.is_refuted(board)):
            deduction = ladder.routine(board)
            if not deduction and not board.candidates & self.false:
                return
            deduction = deduction or ladder.easiest(board)
            ladder.apply(board, deduction or self._suppose(board, given, self.false, _OUTERMOST))

    def _suppose(
        self, board: Board, given: Sequence[Mark], among: int, effort: _Effort
    ) -> Deduction:
        """The shortest of the refutations that routine steps give, or else one that nests."""
        if too_few := self.ladder.counting(board):
            return too_few
        ladder, known = self.ladder, [*given, *concluded(board.trail)]
        options = {
            cell: self._options(board, cell)
            for cell in members(board.candidates & among & ~board.placed)
        }
        promising = sorted(
            options, key=lambda cell: options[cell] / self._activity[cell // self.cells.size]
        )
        found: list[Refutation] = []
        stalled: dict[int, Board] = {}
        for cell in promising:
            trial = board.fork()
            ladder.mark(trial, 1 << cell, 0)
            ladder.settle(trial)
            if ladder.is_refuted(trial):
                found.append(self._refutation(cell, trial, known))
            else:
                stalled[cell] = trial
            if len(found) == effort.shortlist or len(found) + len(stalled) == effort.trials:
                break
        if found:
            best = min(
                found,
                key=lambda refutation: len(refutation.proof) * options[refutation.supposed.cell],
            )
        else:
            front = islice(stalled, _NESTED.trials)
            cell = min(
                front, key=lambda cell: (options[cell], stalled[cell].candidates.bit_count())
            )
            trial, inner = stalled[cell], [*known, Mark(cell, True)]
            while not ladder.is_refuted(trial):
                ladder.apply(trial, self._suppose(trial, inner, self.cells.consistent - 1, _NESTED))
                ladder.settle(trial)
            best = self._refutation(cell, trial, known)
        return Deduction(Rule.SUPPOSITION, best, 0, best.struck)

    def _options(self, board: Board, cell: int) -> int:
        """In the tighter of a cell's two lines. With two, refuting one settles the other."""
        variable, house = divmod(cell, self.cells.size)
        lines = self.cells.row(variable), self.cells.column(variable, house)
        return min((board.candidates & line).bit_count() for line in lines)

    def _refutation(self, cell: int, trial: Board, known: Sequence[Mark]) -> Refutation:
        supposed = Mark(cell, True)
        proof = prove(self.ladder, [*known, supposed], trial.trail, [self.cells.contradiction])
        self._activity = [1 + (activity - 1) * _DECAY for activity in self._activity]
        for x in {mark.cell // self.cells.size for step in proof for mark in step.because}:
            self._activity[x] += 1
        return Refutation(self.cells, supposed, proof)
