"""A formula as conjunctions and disjunctions of its atoms' constraints."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from relational.finite import AllDifferent, AllOf, AnyOf, Constraint, Tick
from relational.puzzle.model.connectives import BackEnd
from relational.puzzle.model.formula import Alldiff, Atom, Compare, Connective, Formula, Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.solve.lowering.flattening import Auxiliaries, Auxiliary, NoRoomError, takes
from relational.puzzle.solve.lowering.tabulation import Tabulation

Pair = tuple[Constraint, Constraint]


class Lowered(NamedTuple):
    """One formula: its constraint, and the definitions of the auxiliary variables it uses."""

    constraint: Constraint
    definitions: tuple[Auxiliary, ...] = ()


class Lowering(BackEnd[Constraint]):
    """Lowers the formulas of one grid."""

    def __init__(self, grid: Grid, tick: Tick) -> None:
        self.flattening = Auxiliaries(grid, tick)
        self.tabulation = Tabulation(grid, self.flattening)

    def lower(self, formula: Formula) -> Lowered:
        used = self.flattening.used
        used.clear()
        try:
            return Lowered(self.meaning(formula), tuple(used.values()))
        except NoRoomError:
            return Lowered(self.tabulation.predicate(formula, True))

    def literal(self, atom: Atom | Alldiff, truth: bool) -> Constraint:
        self.flattening.tick()
        if not isinstance(atom, Alldiff):
            return self.tabulation.constraint(atom, truth)
        variables = tuple({side.variable: 0 for side in atom.houses if isinstance(side, Value)})
        if truth and len(variables) == len(atom.houses):
            return AllDifferent(variables)
        self.flattening.spend(len(atom.houses) ** 2)
        pairs = (Compare("!=", *pair) for pair in combinations(atom.houses, 2))
        return self.meaning(Connective("and", tuple(pairs)), truth)

    def conjunction(self, parts: Sequence[Constraint]) -> Constraint:
        return AllOf(parts)

    def disjunction(self, parts: Sequence[Constraint]) -> Constraint:
        return AnyOf(parts)

    def choice(self, condition: Pair, then: Constraint, otherwise: Constraint) -> Constraint:
        return AnyOf([AllOf([condition[True], then]), AllOf([condition[False], otherwise])])

    def named(self, no: Constraint, yes: Constraint) -> Pair:
        flag = self.flattening.cases([no, yes]).variable
        return takes(flag, 0, 2), takes(flag, 1, 2)
