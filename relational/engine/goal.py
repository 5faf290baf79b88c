"""What a goal is, and the few kinds from which the others are built."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum, auto
from inspect import Parameter, Signature
from typing import Any, ClassVar, NamedTuple, NoReturn, TypeAlias

from unification import Var

from relational.engine.terms.values import Node
from relational.engine.terms.variables import Term
from relational.engine.terms.walks import substitute

State: TypeAlias = Mapping[Any, Any]


class Goal(Node):
    """A statement about terms: a value with a `name` and `args`, and also a kanren goal."""

    __slots__ = ()
    # How a goal runs under kanren. `query` supplies it, being the first module that can.
    stream: ClassVar[Callable[[Goal, State], Iterator[State]]]

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    def __call__(self, state: State) -> Iterator[State]:
        return Goal.stream(self, state)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"{self!r} is a goal, and is neither true nor false until it is run. "
            "Write lall(a, b) for `a and b`, lany(a, b) for `a or b`, and noto(a) for `not a`."
        )

    def _refuse_operator(self, *_: object) -> NoReturn:
        raise TypeError(
            "goals are not joined by operators. Write lall(a, b) for `a & b`, lany(a, b) for "
            "`a | b`, and noto(a) for `~a`."
        )

    __and__ = __rand__ = __or__ = __ror__ = __invert__ = _refuse_operator

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(shown, self.args))})"


# What may stand for a goal: one of ours, or a kanren goal function.
GoalLike: TypeAlias = Goal | Callable[[Any], Iterable[Any]]


def shown(arg: Term) -> str:
    """An argument as it was written: a class or a function by its name."""
    is_named = callable(arg) and not isinstance(arg, Goal) and hasattr(arg, "__name__")
    return str(arg.__name__) if is_named else repr(arg)


class Eq(Goal):
    __slots__ = ()

    def __init__(self, u: Term, v: Term) -> None:
        self.args = u, v


class Connective(Goal):
    __slots__ = ()
    when_empty: ClassVar[str]

    def __init__(self, goals: Iterable[Goal]) -> None:
        self.args = tuple(goals)

    def __repr__(self) -> str:
        return super().__repr__() if self.args else self.when_empty


class Conjunction(Connective):
    __slots__ = ()
    name = "lall"
    when_empty = "succeed"


class Disjunction(Connective):
    __slots__ = ()
    name = "lany"
    when_empty = "fail"


def operands(goal: Goal, kind: type[Connective]) -> list[Goal]:
    """What a goal joins with this connective, however that is nested."""
    found, stack = [], [goal]
    while stack:
        goal = stack.pop()
        if type(goal) is kind or (isinstance(goal, Connective) and len(goal.args) == 1):
            stack += reversed(goal.args)
        else:
            found.append(goal)
    return found


class Generated(Goal):
    """The alternatives that a generator has still to give. They are read one at a time."""

    __slots__ = ("_read", "_source")

    def __init__(self, source: Iterator[Goal]) -> None:
        self.args, self._source = (), source
        self._read: Goal | None = None

    def read(self) -> Goal:
        if self._read is None:
            first = next(self._source, None)
            self._read = Disjunction(() if first is None else (first, Generated(self._source)))
        return self._read

    def __repr__(self) -> str:
        return "lany(...)"


class Exists(Goal):
    """`args` are a goal and then its own variables, for which `head` has given that goal."""

    __slots__ = ("head",)
    name = "fresh"

    def __init__(self, function: Callable[..., Any], goal: Goal, variables: Iterable[Var]) -> None:
        self.head, self.args = function, (goal, *variables)

    def __reduce__(self) -> tuple[Any, ...]:
        # A lambda cannot be pickled, but what it gave can stand for it.
        return Exists, (_Template(self.args[0], self.args[1:]), self.args[0], self.args[1:])

    def __copy__(self) -> Exists:
        return Exists(self.head, self.args[0], self.args[1:])

    def __repr__(self) -> str:
        return f"fresh(lambda {', '.join(map(repr, self.args[1:]))}: {self.args[0]!r})"


class _Template:
    """The function from some of a goal's variables to that goal."""

    def __init__(self, goal: Goal, variables: tuple[Var, ...]) -> None:
        self.goal, self.variables = goal, variables

    @property
    def __signature__(self) -> Signature:
        names = (f"_{n}" for n in range(len(self.variables)))
        return Signature([Parameter(name, Parameter.POSITIONAL_ONLY) for name in names])

    def __call__(self, *new: Term) -> Any:
        tokens = [variable.token for variable in self.variables]
        return substitute(self.goal, dict(zip(tokens, new, strict=True)))


class Foreign(Goal):
    """A goal function from outside. It gets a copy of the state, and nothing moves across it."""

    __slots__ = ("head",)

    def __init__(self, function: Callable[[Any], Iterable[Any]]) -> None:
        self.args, self.head = (), function

    def __repr__(self) -> str:
        name = getattr(self.head, "__qualname__", None) or repr(self.head)
        return f"<foreign goal {name}>"


class Kind(IntEnum):
    """What the compiler may assume of a goal, in putting a conjunction in order."""

    EQUATION = auto()  # It binds, and so goes first.
    CONSTRAINT = auto()  # It never branches, and prunes as soon as it is posted.
    TEST = auto()  # It never branches, and is of use once its variables have values.
    CHOICE = auto()  # It has a finite number of answers, in any state.
    LOOKUP = auto()  # The same, but it is best left until the goals before it have run.
    RECURSION = auto()  # It may go on for ever, but means the same wherever it stands.
    OPAQUE = auto()  # Its goal is not known until it is called.
    BARRIER = auto()  # Its answers depend on when it is called.


class Operation(NamedTuple):
    """A goal that is written in Python: `function(machine, *terms)` gives a kernel `Outcome`.

    A constraint's function is what it suspends, and so a waiting one is shown as this goal.
    """

    name: str
    function: Callable[..., Any]
    kind: Kind


class Primitive(Goal):
    __slots__ = ("head",)

    def __init__(self, operation: Operation, *args: Term) -> None:
        self.head, self.args = operation, args

    @property
    def name(self) -> str:
        return self.head.name
