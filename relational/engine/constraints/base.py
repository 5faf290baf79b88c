"""What every constraint can do: propagate, show itself, and lower itself for a solver."""

from __future__ import annotations

from collections.abc import Iterable, Set
from typing import Any, ClassVar, cast

from relational import kernel
from relational.engine.context import context_of
from relational.engine.goal import Goal, Kind, Operation, Primitive
from relational.engine.terms.border import Border
from relational.engine.terms.values import freeze
from relational.engine.terms.variables import Term
from relational.finite.formulas import Formula
from relational.kernel import Cell, Machine, Store, Struct, deref, make_list, variant


class Constraint(kernel.Constraint):
    """A subclass has a `name`, and a class method `post(machine, *args)`.

    That decides the constraint, or has the machine `watch` an instance of it. On waking it is
    posted again, unless the subclass has a `propagate` that does less.
    """

    __slots__ = ()
    name: ClassVar[str]
    kind: ClassVar[Kind] = Kind.CONSTRAINT
    operation: ClassVar[Operation]
    # False if it must still run once a solver has met what it lowers to.
    is_exact: ClassVar[bool] = True
    # True if it can always be met while one of its variables is free.
    is_harmless: ClassVar[bool] = False
    # True if it says nothing that an answer need show.
    is_silent: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            cls.operation = Operation(cls.name, cls.post, cls.kind)

    @classmethod
    def goal(cls, *args: Term) -> Goal:
        """The goal that posts it."""
        return Primitive(cls.operation, *map(freeze, args))

    def as_goal(self, border: Border) -> Goal:
        """The goal that would post it as it now stands."""
        return Primitive(self.operation, *map(border.outward, self.args))

    def as_prolog(self, store: Store) -> object:
        """The same, as a term for Prolog to show or call."""
        return Struct(self.name, self.args)

    def lower(self, store: Store) -> Formula | None:
        """What it says of its variables if they are integers, or None if no formula says that."""
        return None

    def detached(self) -> list[Any]:
        """Its terms, for a table to keep: without any that only tie it to the present branch."""
        return self.args

    def cells(self) -> list[Cell]:
        return kernel.cells(make_list(self.args))

    def matters(self, seen: Set[Cell]) -> bool:
        """Whether an answer that shows these variables must show it too."""
        return not (self.is_harmless and seen.isdisjoint(self.cells()))

    def key(self) -> object:
        """Constraints with equal keys say the same."""
        return type(self), variant(self.args), tuple(self.cells())


class Postponed(Constraint):
    """An error that is raised only if this branch goes on for long, or gives an answer.

    A constraint can run before the goal that was written to guard it.
    """

    __slots__ = ()
    name = "error"
    is_silent = True

    @classmethod
    def post(cls, machine: Machine, error: Exception) -> bool:
        machine.watch(cls([error]), [])
        machine.assign(context_of(machine).error, (error, machine.steps))
        return True


def constraints_of(store: Store) -> list[Constraint]:
    """The constraints of this branch, oldest first."""
    return cast("list[Constraint]", store.constraints())


def constraints_on(store: Store, cell: Cell) -> list[Constraint]:
    """Those that wait on a variable, its restriction first."""
    held = store.restriction(cell)
    return cast("list[Constraint]", ([] if held is None else [held]) + store.watchers(cell))


def unbound(terms: Iterable[object]) -> list[Cell]:
    """Those of the terms that are variables."""
    return [term for term in map(deref, terms) if isinstance(term, Cell)]


def clpfd(name: str, *args: Any) -> Struct:
    """A goal of Prolog's library(clpfd)."""
    return Struct(":", ["clpfd", Struct(name, [*args])])
