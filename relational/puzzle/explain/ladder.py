"""The rules short of a supposition: find the easiest deduction that a board allows.

Every rule is monotonic: knowing more never hides what it would have found. So how far the rules
up to some rung can get does not depend on the order of the clues, and nor does a puzzle's grade.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

from relational.finite import Tick, matching, members
from relational.puzzle.explain import premises
from relational.puzzle.explain.cells import Cells
from relational.puzzle.explain.premises import (
    Both,
    CluePremise,
    HallViolator,
    Line,
    ListedClue,
    Premise,
)
from relational.puzzle.explain.rules import GRADES, Rule
from relational.puzzle.solve.lowering import Lowered
from relational.puzzle.solve.solver import PuzzleSolver

# The most pairs of cases to try for two clues together. A person would not try more.
_MOST_COMBINATIONS = 400


class Deduction(NamedTuple):
    """The cells that a rule places and strikes out. `proof` works out later what it rests on."""

    rule: Rule
    premise: Premise
    placed: int
    struck: int


@dataclass
class Board:
    """The state of the reasoning. `awake` has a bit for each routine check that may now apply."""

    candidates: int
    placed: int
    awake: int
    trail: list[Deduction] = field(default_factory=list)

    def fork(self) -> Board:
        return Board(self.candidates, self.placed, self.awake)


class Ladder:
    """The rules, over some clues."""

    def __init__(self, cells: Cells, clues: Sequence[CluePremise], tick: Tick) -> None:
        self.cells, self.clues, self.tick = cells, clues, tick
        variables = range(cells.variable_count)
        self.rows = [Line(cells, cells.row(x)) for x in variables]
        self.columns = [Line(cells, cells.column(x, x % cells.size)) for x in variables]
        # Easiest first, so the lowest bit of `Board.awake` is always the check to try next.
        self._routine: list[tuple[Callable[[Any, Board], Deduction | None], Premise]] = [
            *((self._clue_alone, clue) for clue in self.clues),
            *((self._clue_that_fails, clue) for clue in self.clues),
            *((self._last_place, row) for row in self.rows),
            *((self._last_value, column) for column in self.columns),
            *((self._clue_that_places, clue) for clue in self.clues),
            *((self._clue_that_strikes, clue) for clue in self.clues),
        ]
        self._watchers = [0] * len(variables)
        for index in range(len(self.clues), len(self._routine)):
            for x in cells.variables(self._routine[index][1].scope):
                self._watchers[x] |= 1 << index

    @classmethod
    def of(cls, solver: PuzzleSolver, clues: Sequence[Lowered] | None = None) -> Ladder:
        """The ladder for a solver's own clues, or for others that it has lowered."""
        cells, numbered = Cells(solver.grid), enumerate(solver.clues if clues is None else clues)
        return cls(
            cells, [premises.of_clue(solver, cells, *pair) for pair in numbered], solver.clock.check
        )

    def board(self) -> Board:
        pins = sum(1 << pin.cell for pin in self.cells.pins)
        return Board(self.cells.start, pins, (1 << len(self._routine)) - 1)

    def is_solved(self, board: Board) -> bool:
        return board.placed.bit_count() == len(self.rows)

    def is_refuted(self, board: Board) -> bool:
        return not board.candidates & self.cells.consistent

    def mark(self, board: Board, placed: int, struck: int) -> None:
        for cell in members(placed):
            struck |= self.cells.rivals(cell)
        for x in self.cells.variables(board.candidates & struck):
            board.awake |= self._watchers[x]
        board.candidates &= ~struck
        board.placed |= placed

    def apply(self, board: Board, deduction: Deduction) -> None:
        board.trail.append(deduction)
        self.mark(board, deduction.placed, deduction.struck)

    def easiest(self, board: Board) -> Deduction | None:
        return self.routine(board) or self.pair(board) or self.two_clues(board)

    def settle(self, board: Board) -> None:
        """Make routine deductions until there are no more, or one is a contradiction."""
        while not self.is_refuted(board) and (deduction := self.routine(board)):
            self.apply(board, deduction)

    def grade(self, ceiling: str = GRADES[-1]) -> str | None:
        """The difficulty of a puzzle with one solution, or None if it is above `ceiling`."""
        board = self.board()
        rungs = (self.routine, self.pair, self.two_clues)
        for reach, grade in enumerate(GRADES[: GRADES.index(ceiling) + 1], 1):
            while deduction := next(filter(None, (rung(board) for rung in rungs[:reach])), None):
                self.apply(board, deduction)
            if self.is_solved(board) or reach > len(rungs):
                return grade
        return None

    def routine(self, board: Board) -> Deduction | None:
        """A deduction from one line of the grid, or from one clue about its own values."""
        self.tick()
        while board.awake:
            bit = board.awake & -board.awake
            board.awake ^= bit
            check, premise = self._routine[bit.bit_length() - 1]
            if deduction := check(premise, board):
                return deduction
        return None

    def _clue_alone(self, clue: CluePremise, board: Board) -> Deduction | None:
        found = self.from_clue(Rule.CLUE_ALONE, clue, self.cells.start, board)
        # A clue that clashes with what is known, and not with itself, is for the next check.
        can_hold = found and found.struck != self.cells.consistent
        return None if can_hold and self._clue_that_fails(clue, board) else found

    def _clue_that_fails(self, clue: CluePremise, board: Board) -> Deduction | None:
        """Tried early, so that an explanation stops as soon as a clue cannot hold."""
        fails = clue.strikes(board.candidates & clue.scope) & self.cells.consistent
        return Deduction(Rule.CLUE, clue, 0, fails) if fails else None

    def _last_place(self, line: Line, board: Board) -> Deduction | None:
        return self._last(Rule.LAST_PLACE, line, board)

    def _last_value(self, line: Line, board: Board) -> Deduction | None:
        return self._last(Rule.LAST_VALUE, line, board)

    def _last(self, rule: Rule, line: Line, board: Board) -> Deduction | None:
        left = board.candidates & line.scope
        if left & (left - 1) or left & board.placed:
            return None
        return Deduction(rule, line, left, 0 if left else self.cells.consistent)

    def _clue_that_places(self, clue: CluePremise, board: Board) -> Deduction | None:
        found = self._clue_that_strikes(clue, board)
        return found if found and found.placed else None

    def _clue_that_strikes(self, clue: CluePremise, board: Board) -> Deduction | None:
        return self.from_clue(Rule.CLUE, clue, board.candidates, board)

    def from_clue(
        self, rule: Rule, clue: CluePremise, candidates: int, board: Board
    ) -> Deduction | None:
        struck = clue.strikes(candidates & clue.scope)
        if struck & self.cells.consistent:
            return Deduction(rule, clue, 0, self.cells.consistent)
        placed, kept = 0, candidates & ~struck
        for row in clue.rows:
            if (kept & row).bit_count() == 1:
                placed |= kept & row
                struck &= ~row
        placed, struck = placed & ~board.placed, struck & board.candidates
        return Deduction(rule, clue, placed, struck) if placed or struck else None

    def pair(self, board: Board) -> Deduction | None:
        """Two values fill two houses, or a clue needs a house for one or another of its values."""
        size = self.cells.size
        for premise in self._pairs(board.candidates):
            if struck := premise.refutes(board.candidates, board.candidates):
                if premise.clues:
                    struck &= self.cells.column(*divmod(members(struck)[0], size))
                return Deduction(Rule.PAIR, premise, 0, struck)
        return None

    def _pairs(self, candidates: int) -> Iterator[Premise]:
        for lines in (self.rows, self.columns):
            for first in range(0, len(lines), self.cells.size):
                category = lines[first : first + self.cells.size]
                tight = [line for line in category if (candidates & line.scope).bit_count() == 2]
                yield from (Both(*two) for two in combinations(tight, 2))
        yield from (clue for clue in self.clues if isinstance(clue, ListedClue))

    def counting(self, board: Board) -> Deduction | None:
        """More values than houses left for them. By suppositions, that takes exponential time."""
        cells = self.cells
        for first in range(0, cells.variable_count, cells.size):
            domains = [cells.domain(board.candidates, x) for x in range(first, first + cells.size)]
            if violator := matching.hall_violator(domains):
                premise = HallViolator(cells, [first + index for index in violator])
                return Deduction(Rule.COUNTING, premise, 0, cells.consistent)
        return None

    def two_clues(self, board: Board) -> Deduction | None:
        """One cell that two clues rule out, from the two with the fewest cases that do."""
        size, candidates = self.cells.size, board.candidates
        undecided = [
            (cases, clue, {x // size for x in clue.variables})
            for clue in self.clues
            if isinstance(clue, ListedClue) and len(cases := clue.cases(candidates)) > 1
        ]
        undecided.sort(key=lambda entry: len(entry[0]))
        for index, (others, other, categories) in enumerate(undecided):
            self.tick()
            for ones, one, theirs in undecided[:index]:
                if len(ones) * len(others) > _MOST_COMBINATIONS:
                    break
                if categories.isdisjoint(theirs):
                    continue
                if struck := premises.refuted_by_both(ones, others, candidates):
                    both = Both(one, other)
                    struck = struck & self.cells.consistent or struck & both.scope or struck
                    return Deduction(Rule.TWO_CLUES, both, 0, struck & -struck)
        return None
