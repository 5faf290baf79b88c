"""One value is less than another, as Python has it: `lesso`."""

from __future__ import annotations

from relational.engine.constraints.arithmetic import Comparison
from relational.engine.constraints.base import Constraint, Postponed
from relational.engine.constraints.domains import is_integer
from relational.engine.goal import Kind
from relational.engine.terms.border import Border
from relational.engine.terms.data import Missing
from relational.kernel import Machine, deref


class Less(Constraint):
    """It waits for both values, unless they are sure to be integers."""

    __slots__ = ()
    name = "lesso"
    kind = Kind.TEST

    @classmethod
    def post(cls, machine: Machine, a: object, b: object) -> bool:
        less = cls([a := deref(a), b := deref(b)])
        if a is b or isinstance(a, Missing) or isinstance(b, Missing):
            return False
        if is_integer(machine, a) and is_integer(machine, b):
            return Comparison.post(machine, a, b, "<")
        if unknown := less.cells():
            machine.watch(less, unknown)
            return True
        border = Border(machine)
        try:
            return bool(border.outward(a) < border.outward(b))
        except TypeError as error:
            return Postponed.post(machine, TypeError(f"{less.as_goal(border)!r}: {error}"))
