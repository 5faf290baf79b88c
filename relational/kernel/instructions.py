"""The goals of a clause's body, as a front end writes them. Their `args` are terms.

`compile_clause` turns them into code. They can also run as they are, on the very cells that they
have: `chain` links them for that.
"""

from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any, TypeAlias, final

from relational.kernel.native import Flag, Public, cclass, trashcan

# What a builtin's function returns. It succeeds or fails; or it gives instructions to run in its
# place; or an iterator of alternatives, each of which is drawn in the state of the call.
Outcome: TypeAlias = "bool | Instruction | Iterator[bool | Instruction]"


class Solves(Enum):
    """Which unknown an equation may give a value to."""

    NOTHING = 0
    LEFT = 1  # Prolog's `is`: a variable that is the whole left side.
    ADDEND = 2  # One that is added or subtracted, on either side.


@trashcan(True)
@cclass
class Instruction:
    """A goal. This one itself succeeds, and does nothing."""

    args: Public[Any]
    next: Public[Any]

    def __init__(self, args: list[Any]) -> None:
        self.args, self.next = args, None


@final
@cclass
class Call(Instruction):
    procedure: Public[Any]

    def __init__(self, procedure: Any, args: list[Any]) -> None:
        self.args, self.next, self.procedure = args, None, procedure


@cclass
class Callout(Instruction):
    """A goal that calls `function(machine, *args)`.

    If it is one of the `INTRINSICS`, and says which, the machine does the common cases by itself.
    Where those are all the cases, it needs no function.
    """

    function: Public[Any]
    intrinsic: Public[str]
    # The clause that it has been compiled to, if it has run as it is.
    clause: Any

    def __init__(
        self, function: Callable[..., Any] | None, args: list[Any], intrinsic: str = ""
    ) -> None:
        self.args, self.next, self.clause = args, None, None
        self.function, self.intrinsic = function, intrinsic


@final
@cclass
class Dispatch:
    """The function of `call/N` or `clause/2`. It is passed over for a goal that is in `procedures`.

    That is a dict by name and arity, which may change.
    """

    procedures: dict[Any, Any]
    function: Public[Any]

    def __init__(self, procedures: dict[Any, Any], function: Callable[..., Any]) -> None:
        self.procedures, self.function = procedures, function

    def __call__(self, *args: object) -> Any:
        return self.function(*args)


@final
@cclass
class Builtin(Callout):
    """Its function gives an `Outcome`, and may use the machine's control."""


@cclass
class Test(Callout):
    """Its function says whether it holds. It may bind cells and post constraints.

    `expects` is an atom that the first argument must look like, unless that is a Python object.
    """

    expects: Public[Any]

    def __init__(
        self, function: Callable[..., Any] | None, args: list[Any], expects: object = None
    ) -> None:
        Callout.__init__(self, function, args)
        self.expects = expects


def _unify_terms(store: Any, a: object, b: object) -> Any:
    return store.unify(a, b)


@final
@cclass
class Unify(Test):
    def __init__(self, a: object, b: object) -> None:
        Test.__init__(self, _unify_terms, [a, b])


@final
@cclass
class Arithmetic(Test):
    """A comparison of two expressions, by Python's sign for it. See `arithmetic`.

    With `floats`, those are added and compared as they are, and need no call of the function.
    """

    sign: str
    solves: Any
    floats: Flag

    def __init__(
        self,
        function: Callable[..., Any],
        args: list[Any],
        sign: str,
        solves: Solves,
        floats: Flag = False,
    ) -> None:
        Test.__init__(self, function, args)
        self.sign, self.solves, self.floats = sign, solves, floats


@final
@cclass
class Cut(Instruction):
    """Drop the choices made since `barrier`: a value of `machine.choice`, or a clause's barrier.

    It is for searches that are not fair, in which the choices are still on the stack.
    """

    def __init__(self, barrier: object) -> None:
        Instruction.__init__(self, [barrier])


@final
@cclass
class Await(Instruction):
    """Stop until another search has been run, which `search` does without recursion."""

    search: Any
    is_over: Flag

    def __init__(self, search: object) -> None:
        Instruction.__init__(self, [])
        self.search, self.is_over = search, False


def chain(instructions: list[Instruction]) -> Instruction | None:
    """The first of these, linked to the others."""
    for position in range(1, len(instructions)):
        instructions[position - 1].next = instructions[position]
    return instructions[0] if instructions else None
