"""The goals of a clause's body, but for calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias, final

from relational.kernel import arithmetic
from relational.kernel.arithmetic import Solves
from relational.kernel.patterns import Slots, build, match
from relational.kernel.store import Store

# What a builtin's function returns. It succeeds or fails; or it gives instructions to run in its
# place; or an iterator of alternatives, each of which is drawn in the state of the call.
Outcome: TypeAlias = "bool | Instruction | Iterator[bool | Instruction]"


class Instruction:
    """One goal of a body. Its `args` are terms, until `compile_clause` makes them patterns."""

    __slots__ = ("args", "is_test", "next")

    def __init__(self, args: list[Any]) -> None:
        self.args = args
        self.next: Instruction | None = None
        self.is_test = False

    def holds(self, store: Store, slots: Slots) -> bool:
        return True


class Test(Instruction):
    """`function(machine, *args)` says whether it holds. It may bind cells and post constraints.

    Tests at the start of a body run before the call leaves a choice point (shallow backtracking).
    `expects` is a term that the first argument must look like, if that is known.
    """

    __slots__ = ("expects", "function")

    def __init__(self, function: Callable[..., Any], args: list[Any], expects: object = None):
        super().__init__(args)
        self.function = function
        self.expects = expects
        self.is_test = True

    def holds(self, store: Store, slots: Slots) -> bool:
        return bool(apply(self.function, self.args, store, slots))


@final
class Unify(Test):
    __slots__ = ()

    def __init__(self, a: object, b: object) -> None:
        super().__init__(Store.unify, [a, b])

    def holds(self, store: Store, slots: Slots) -> bool:
        return match(self.args[1], build(self.args[0], slots, store), slots, store)


@final
class Arithmetic(Test):
    """A comparison of two expressions. `function` decides it unless they come to integers."""

    __slots__ = ("left", "outcomes", "right", "solves")

    def __init__(
        self, function: Callable[..., Any], args: list[Any], comparison: str, solves: Solves
    ) -> None:
        super().__init__(function, args)
        self.outcomes = arithmetic.COMPARISONS[comparison]
        self.solves = solves
        self.left = arithmetic.expression(args[0])
        self.right = arithmetic.expression(args[1])

    def holds(self, store: Store, slots: Slots) -> bool:
        a = arithmetic.evaluate(self.left, slots)
        b = arithmetic.evaluate(self.right, slots)
        solves = self.solves
        if b is not None:
            is_term = not isinstance(self.left, arithmetic.Operation)
            if a is not None and (is_term or solves is not Solves.LEFT):
                return arithmetic.compares(self.outcomes, a, b)
            may_solve = solves is Solves.ADDEND or (is_term and solves is Solves.LEFT)
            if may_solve and arithmetic.solve(self.left, b, slots, store):
                return True
        elif a is not None and solves is Solves.ADDEND:
            return arithmetic.solve(self.right, a, slots, store) or super().holds(store, slots)
        return super().holds(store, slots)


@final
class Builtin(Instruction):
    """`function(machine, *args)` gives an `Outcome`. It may also use the machine's control."""

    __slots__ = ("function",)

    def __init__(self, function: Callable[..., Any], args: list[Any]) -> None:
        super().__init__(args)
        self.function = function


def apply(function: Callable[..., Any], args: list[Any], store: Store, slots: Slots) -> object:
    if len(args) == 1:
        return function(store, build(args[0], slots, store))
    if len(args) == 2:
        return function(store, build(args[0], slots, store), build(args[1], slots, store))
    if len(args) == 3:
        first, second = build(args[0], slots, store), build(args[1], slots, store)
        return function(store, first, second, build(args[2], slots, store))
    return function(store, *[build(arg, slots, store) for arg in args])


@final
class Cut(Instruction):
    """Drop the choices made since `barrier`: a value of `machine.choice`, or a clause's barrier.

    It is for searches that are not fair, in which the choices are still on the stack.
    """

    __slots__ = ()

    def __init__(self, barrier: object) -> None:
        super().__init__([barrier])


@final
class Await(Instruction):
    """Stop until another search has been run, which `search` does without recursion."""

    __slots__ = ("is_over", "search")

    def __init__(self, search: object) -> None:
        super().__init__([])
        self.search = search
        self.is_over = False
