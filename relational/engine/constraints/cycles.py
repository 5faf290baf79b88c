"""Refuting a cycle of sums such as `x < y < x`, whose bounds would creep until they met."""

from __future__ import annotations

from fractions import Fraction
from math import gcd
from typing import Any, Final

from relational.engine.constraints.base import constraints_on, unbound
from relational.engine.constraints.domains import IntegerConstraint, set_of
from relational.kernel import Machine
from relational.reals import simplex

# So many narrowings take about as long as the simplex method on a short cycle.
PATIENCE: Final = 256


class Creeping(IntegerConstraint):
    """A comparison of a sum with 0, which counts how often it has narrowed its domains.

    If `patience` such `runs` pass with no more `failures` in the search, it looks for a cycle.
    """

    __slots__ = ("failures", "patience", "runs", "sign", "terms")
    failures: int
    patience: int
    runs: int
    sign: str
    terms: list[Any]

    def form(self) -> Any:
        """The sum, as a `LinearForm`."""
        raise NotImplementedError

    def has_narrowed(self, machine: Machine) -> bool:
        """Count a narrowing. False if it is on a cycle that has no solution even in the reals."""
        self.runs += 1
        if self.runs < self.patience:
            return True
        if self.failures != machine.failures:  # Then it has been searching, not creeping.
            self.runs, self.failures = 0, machine.failures
            return True
        cycle, cells = self._cycle(machine)
        for other in cycle:
            other.patience = 4 * self.runs
        if self.runs < 4 * len(cycle):
            return True  # A chain of this length may take so many.
        system = [other._relaxed() for other in cycle]
        for cell in cells:
            values = set_of(machine, cell)
            if values.has_low:
                system.append(simplex.LinearCondition({cell: 1}, -values.low, ">="))
            if values.has_high:
                system.append(simplex.LinearCondition({cell: 1}, -values.high, "<="))
        return simplex.fixed_values(system, machine.poll) is not None

    def _cycle(self, machine: Machine) -> tuple[list[Creeping], list[Any]]:
        """The sums that are linked to it and are creeping too, and their variables."""
        found, cells = {self: None}, unbound(self.terms)
        seen = set(cells)
        for cell in cells:
            for other in constraints_on(machine, cell):
                if isinstance(other, Creeping) and other.failures == self.failures:
                    new = [] if other in found else unbound(other.terms)
                    found[other] = None
                    cells += [x for x in new if x not in seen]
                    seen.update(new)
        return [*found], cells

    def _relaxed(self) -> simplex.LinearCondition:
        """It over the reals, but as tight as whole numbers make it."""
        form = self.form()
        unit = gcd(*form.factors.values()) or 1
        factors = {cell: factor // unit for cell, factor in form.factors.items()}
        constant = -(-form.constant // unit) if self.sign == "<=" else Fraction(form.constant, unit)
        return simplex.LinearCondition(factors, constant, self.sign)
