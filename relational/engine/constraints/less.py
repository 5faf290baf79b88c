"""One value is less than another, as Python has it: `lesso`."""

from __future__ import annotations

from relational.engine.constraints.base import Constraint, Postponed
from relational.engine.constraints.domains import is_integer
from relational.engine.constraints.linear import form_of, post_linear
from relational.engine.errors import OperandError
from relational.engine.goal import Kind
from relational.engine.terms.border import Border
from relational.engine.terms.data import Missing
from relational.kernel import Machine, Pair, Store, cells, deref


class Less(Constraint):
    """It waits for both values, unless they are sure to be integers."""

    __slots__ = ()
    name = "lesso"
    kind = Kind.TEST

    @classmethod
    def post(cls, machine: Machine, a: object, b: object) -> bool:
        if is_integer(machine, a) and is_integer(machine, b):
            return post_linear(machine, form_of((1, -1), [a, b], 1), "<=")
        try:
            known = is_less(machine, a, b)
        except OperandError as error:
            return Postponed.post(machine, error)
        if known is None:
            machine.watch(less := cls([a, b]), less.cells())
        return known is not False


def is_less(store: Store, a: object, b: object) -> bool | None:
    """None if that depends on a variable."""
    a, b = deref(a), deref(b)
    if a is b or isinstance(a, Missing) or isinstance(b, Missing):
        return False
    if cells(Pair(a, b), 1):
        return None
    x, y = map(Border(store).outward, (a, b))
    try:
        return bool(x < y)
    except TypeError as error:
        raise OperandError(f"lesso({x!r}, {y!r}): {error}") from None
