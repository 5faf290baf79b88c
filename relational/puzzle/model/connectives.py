"""What `not`, `and`, `or` and `xor` mean, for goals, tests and constraints alike.

Negations are pushed down to the atoms (negation normal form), and `xor` becomes a choice between
two cases. A back end then says only what its literals, conjunctions and disjunctions are.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from relational.puzzle.model.formula import Alldiff, Atom, Connective, Formula, Not

T = TypeVar("T")


class BackEnd(ABC, Generic[T]):
    """Builds a `T` of a formula. A pair of them is for a formula being false, and being true."""

    @abstractmethod
    def literal(self, atom: Atom | Alldiff, truth: bool) -> T: ...

    @abstractmethod
    def conjunction(self, parts: Sequence[T]) -> T: ...

    @abstractmethod
    def disjunction(self, parts: Sequence[T]) -> T: ...

    @abstractmethod
    def choice(self, condition: tuple[T, T], then: T, otherwise: T) -> T: ...

    def named(self, no: T, yes: T) -> tuple[T, T]:
        """An inner `xor`, which the outer one uses twice. A back end may name it to stay small."""
        return no, yes

    def meaning(self, formula: Formula, truth: bool = True) -> T:
        """What says that `formula` is true or, by `truth`, that it is false."""
        if isinstance(formula, Not):
            return self.meaning(formula.operand, not truth)
        if not isinstance(formula, Connective):
            return self.literal(formula, truth)
        if formula.operator == "xor":
            return self._xor(formula.operands)[truth]
        return self._join(formula, [self.meaning(part, truth) for part in formula.operands], truth)

    def _join(self, formula: Connective, parts: Sequence[T], truth: bool) -> T:
        is_all = (formula.operator == "and") == truth
        return self.conjunction(parts) if is_all else self.disjunction(parts)

    def _xor(self, operands: Sequence[Formula]) -> tuple[T, T]:
        halves = operands[: len(operands) // 2], operands[len(operands) // 2 :]
        first, (no, yes) = (
            self._both_ways(Connective("xor", tuple(half)) if half[1:] else half[0])
            for half in halves
        )
        return self.choice(first, yes, no), self.choice(first, no, yes)

    def _both_ways(self, formula: Formula) -> tuple[T, T]:
        match formula:
            case Not(operand):
                no, yes = self._both_ways(operand)
                return yes, no
            case Connective("xor", operands):
                return self.named(*self._xor(operands))
            case Connective(_, operands):
                noes, yeses = zip(*map(self._both_ways, operands), strict=True)
                return self._join(formula, noes, False), self._join(formula, yeses, True)
        return self.literal(formula, False), self.literal(formula, True)
