"""The constraint that an integer is the result of one operator, as Prolog's expressions need."""

from __future__ import annotations

from typing import Any

from relational.engine.constraints.base import clpfd
from relational.engine.constraints.domains import (
    IntegerConstraint,
    current,
    exclude,
    in_set,
    make_integer,
    replace_set,
    sets_of,
)
from relational.engine.constraints.interval_sets import INTEGERS, IntervalSet, single
from relational.engine.constraints.operators import MAX_BITS, OPERATORS
from relational.finite import formulas
from relational.kernel import Cell, Store, Struct, deref


class Nonlinear(IntegerConstraint):
    """`z = x name y`, for the name of an operator. One with one operand has it as `x` and `y`."""

    __slots__ = ("watched",)
    name = "nonlinear"

    def __init__(self, args: list[Any]) -> None:
        self.args = args
        self.watched = [term for term in dict.fromkeys(args[1:]) if isinstance(term, Cell)]

    @classmethod
    def post(cls, store: Store, name: str, x: Any, y: Any, z: Any) -> bool:
        if OPERATORS[name].is_division and not exclude(store, y, (0,)):
            return False
        x, y, z = current(x), current(y), current(z)
        if type(x) is int and type(y) is int:
            value = OPERATORS[name].value(x, y)
            return value is not None and in_set(store, z, single(value))
        if x is y and name == "*":
            name, y = "^", 2
        elif type(y) is int and name in ("<<", ">>") and abs(y) < MAX_BITS:
            name, y = "*" if (name == "<<") == (y > 0) else "div", 2 ** abs(y)
        if type(y) is int and name in ("*", "min", "max"):
            x, y = y, x
        if isinstance(z, Cell) and store.restriction(z) is None:
            make_integer(store, z)
        constraint = cls([name, x, y, z])
        # With these, narrowing leaves the operand only values that give the result.
        is_solved = type(z) is int and (
            name == "abs" or (name in ("^", "//", "div") and type(y) is int and y > 0)
        )
        store.watch(constraint, constraint.watched)
        if is_solved:
            store.retire(constraint)
        return constraint._narrow(store)

    def propagate(self, store: Store) -> Any:
        for cell in self.watched:
            if deref(cell) is not cell:
                return self.restart(store)
        return self._narrow(store)

    def _narrow(self, store: Store) -> bool:
        name, x, y, z = self.args
        operator = OPERATORS[name]
        (xs, ys, zs), _ = sets_of(store, [x, y, z])
        same = self._same(xs, ys)
        if same is not None:
            store.retire(self)
            return store.unify(z, same)
        if not (xs.size and ys.size and zs.size):
            return False
        results = zs.meet(operator.image(xs, ys))
        if results is not zs and not replace_set(store, z, results):
            return False
        if name == "*" and (x is z or y is z):  # Then that one is 0, or the other is 1.
            other = y if x is z else x
            if type(other) is int or not results.has(0):
                return store.unify(z, 0) if type(other) is int else store.unify(other, 1)
        xs, ys = operator.operands(xs, ys, results)
        return in_set(store, x, xs) and (ys is INTEGERS or in_set(store, y, ys))

    def _same(self, xs: IntervalSet, ys: IntervalSet) -> object:
        """The operand or the number that the result must be, if there is one."""
        name, x, y, z = self.args
        if name == "*":
            return 0 if x == 0 else y if x == 1 else None
        if name == "^":
            return 1 if x == 1 or y == 0 else x if y == 1 else None
        if name in ("//", "div"):
            return 1 if x is y else x if y == 1 else None
        if name not in ("mod", "rem", "min", "max"):
            return None
        (a, b), (c, d) = xs.bounds(), ys.bounds()
        if name in ("mod", "rem"):
            return 0 if x is y or y in (1, -1) else x if c == d and a >= 0 and b < c else None
        if b < c or d < a:
            return x if (b < c) == (name == "min") else y
        is_beaten = type(x) is int and type(z) is int and (z > x if name == "max" else z < x)
        return y if is_beaten else None

    def lower(self, store: Store) -> formulas.Formula:
        name, (x, y, z) = self.args[0], map(current, self.args[1:])
        operator = OPERATORS[name]
        if name in formulas.FUNCTIONS or (name == "^" and type(y) is int and y >= 0):
            operands = (x, y)[: operator.arity]
            return formulas.Comparison(formulas.Apply(name.replace("^", "**"), operands), "==", z)
        cells = [term for term in dict.fromkeys((x, y, z)) if type(term) is not int]

        def holds(row: tuple[int, ...]) -> bool:
            a, b, c = (row[cells.index(term)] if term in cells else term for term in (x, y, z))
            return operator.value(a, b) == c

        return formulas.Check(cells, holds)

    def as_prolog(self, store: Store) -> object:
        name, x, y, z = self.args
        term = Struct(name, [x, y][: OPERATORS[name].arity])
        return clpfd("#=", z, term) if name in ("abs", "min", "max") else clpfd("#=", term, z)
