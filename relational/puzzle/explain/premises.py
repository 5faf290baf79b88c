"""What a step can argue from: a line of the grid, a clue, two of those together, or counting.

Nearly every argument is one by *cases*: list the ways in which the premise can still hold, and
rule out what all of them rule out. A clue's cases come from its constraint in the puzzle's solver.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import groupby
from math import inf, perm, prod
from operator import or_
from typing import NamedTuple

from relational.finite import AllDifferent, AllOf, InTable, Problem, members, search
from relational.puzzle.explain.cells import Cells
from relational.puzzle.solve.lowering import Lowered
from relational.puzzle.solve.solver import PuzzleSolver

# A clue's cases are listed if there can be no more than this many, in no more than this room.
_MOST_CASES = 3000
_MOST_BITS = 4_000_000


class Case(NamedTuple):
    """Some cells that hold together, and all their rivals."""

    cells: int
    rivals: int


class Premise(ABC):
    """It depends only on the cells of `scope`. `clues` are indices into the puzzle's clues."""

    scope: int
    clues: tuple[int, ...] = ()

    @abstractmethod
    def refutes(self, candidates: int, among: int) -> int:
        """The cells of `among` that cannot hold: all of them, if the premise itself cannot."""


class Cases(Premise):
    """A premise whose cases can be listed."""

    @abstractmethod
    def cases(self, candidates: int) -> list[Case]: ...

    def refutes(self, candidates: int, among: int) -> int:
        for case in self.cases(candidates):
            among &= case.rivals
        return among


class Line(Cases):
    """A value is in some house, or a house has some value of a category."""

    def __init__(self, cells: Cells, scope: int) -> None:
        self.cells, self.scope = cells, scope

    def cases(self, candidates: int) -> list[Case]:
        return [
            Case(1 << cell, self.cells.rivals(cell)) for cell in members(candidates & self.scope)
        ]


class HallViolator(Premise):
    """Some values of one category need a house each, and have too few between them."""

    def __init__(self, cells: Cells, variables: Sequence[int]) -> None:
        self.cells, self.variables = cells, variables
        self.scope = sum(map(cells.row, variables))

    def houses(self, candidates: int) -> int:
        return reduce(or_, (self.cells.domain(candidates, x) for x in self.variables))

    def refutes(self, candidates: int, among: int) -> int:
        return among if self.houses(candidates).bit_count() < len(self.variables) else 0


class Both(Premise):
    def __init__(self, one: Cases, other: Cases) -> None:
        self.parts = one, other
        self.scope = one.scope | other.scope
        self.clues = tuple(sorted(one.clues + other.clues))

    def refutes(self, candidates: int, among: int) -> int:
        one, other = self.parts
        return refuted_by_both(one.cases(candidates), other.cases(candidates), among)


def refuted_by_both(ones: list[Case], others: list[Case], among: int) -> int:
    """The cells of `among` that are ruled out wherever a case of each list fits the other."""
    for _, rivals in ones:
        if among & rivals != among:
            for cells, more in others:
                if not cells & rivals:
                    among &= rivals | more
                    if not among:
                        return 0
    return among


class CluePremise(Premise):
    """A clue about the values `variables`. `strikes` remembers what it refutes of their cells."""

    def __init__(self, cells: Cells, index: int, variables: Sequence[int]) -> None:
        self.cells, self.clues, self.variables = cells, (index,), variables
        self.rows = [cells.row(variable) for variable in variables]
        self.scope = sum(self.rows) | cells.consistent
        self.strikes = lru_cache(maxsize=1024)(lambda own: self.refutes(own, own))


class ListedClue(CluePremise, Cases):
    def __init__(
        self, cells: Cells, index: int, variables: Sequence[int], rows: Iterable[Sequence[int]]
    ) -> None:
        super().__init__(cells, index, variables)
        self._cases = []
        for row in rows:
            held = rivals = 0
            for variable, house in zip(variables, row, strict=True):
                held |= 1 << variable * cells.size + house
                rivals |= cells.rivals(variable * cells.size + house)
            if not held & rivals:
                self._cases.append(Case(held, rivals))

    def cases(self, candidates: int) -> list[Case]:
        gone = self.scope & ~candidates
        return [case for case in self._cases if not case.cells & gone]


class WideClue(CluePremise):
    """A clue with too many cases. Propagation finds less, but is exact once all is placed."""

    def __init__(
        self, cells: Cells, index: int, variables: Sequence[int], problem: Problem
    ) -> None:
        super().__init__(cells, index, variables)
        self._constraint = AllOf(problem.constraints)
        self._domains = problem.domains

    def refutes(self, candidates: int, among: int) -> int:
        domains = self._domains.copy()
        for x in self.variables:
            domains[x] = self.cells.domain(candidates, x)
        if not all(domains):
            return among
        while changed := self._constraint.narrow(domains):
            pass
        if changed is None:
            return among
        kept = (
            sum(domains[x] << x * self.cells.size for x in self.variables) | self.cells.consistent
        )
        return among & self.scope & ~kept


def of_clue(solver: PuzzleSolver, cells: Cells, index: int, clue: Lowered) -> CluePremise:
    """A clue as a premise. It knows that values of one category are in different houses."""
    constraint, definitions = clue
    most = min(_MOST_CASES, _MOST_BITS // cells.consistent.bit_length())
    if isinstance(constraint, InTable) and not definitions and len(constraint.table.rows) <= most:
        return ListedClue(cells, index, constraint.scope, constraint.table.rows)
    own = AllOf([constraint, *(definition.constraint for definition in definitions)])
    variables = [x for x in own.scope if x < cells.variable_count]
    groups = [tuple(group) for _, group in groupby(sorted(variables), lambda x: x // cells.size)]
    # Every other variable is fixed at one value, so that each case is found just once.
    start = solver.problem([clue]).domains
    domains = [mask if x in own.scope else 1 for x, mask in enumerate(start)]
    problem = Problem(domains, [own, *map(AllDifferent, groups)])
    free = ([x for x in group if domains[x].bit_count() > 1] for group in groups)
    if prod(perm(cells.size, len(group)) for group in free) > most:
        return WideClue(cells, index, variables, problem)
    found = search.solutions(problem, solver.clock.check, budget=inf)
    return ListedClue(cells, index, variables, ([row[x] for x in variables] for row in found))
