"""`@relation`: a function that returns a goal becomes a named relation whose calls are delayed."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from types import FunctionType, MethodType
from typing import Any, Literal, overload
from weakref import WeakValueDictionary

from relational.engine.goal import Exists, Goal, GoalLike, Kind
from relational.engine.terms.values import frozen
from relational.engine.terms.variables import Term, anonymous
from relational.logic.goals.connectives import as_goal
from relational.logic.goals.places import BodyError, caller, watch_recursion
from relational.logic.goals.probes import checked

Body = Callable[..., GoalLike]
Tabling = bool | Literal["min", "max"]


class Rule:
    """A relation defined by a function. To call it makes a goal; the function runs later."""

    # How many last arguments of a call the function is not given. `why` adds one, for the proof.
    extra_args = 0
    # Its function only passes the arguments to one goal, which a proof shows in its place.
    is_alias = False
    # For a built-in relation that follows something, such as the REPL's puzzle: a function that
    # gives those things. It is not inspected, and is compiled again when they are others.
    follows: Callable[[], Sequence[object]] | None = None

    def __init__(self, function: Body, tabled: Tabling = False) -> None:
        update_wrapper(self, function)
        self.function, self.tabled = function, tabled
        self.name: str = getattr(function, "__name__", "relation")
        # The numbers of arguments that are known to fit, which spares a look at the signature.
        self._arities: set[int] = set()
        is_plain = type(function) is FunctionType and not function.__dict__
        if is_plain and function.__code__.co_argcount and not function.__code__.co_kwonlyargcount:
            self._arities.add(function.__code__.co_argcount)
        # What the compiler has made of it, for each kind of call.
        self.compiled: dict[Any, Any] = {}

    def __get__(self, instance: object, owner: type | None = None) -> Rule:
        """As a method, it is a relation for each instance."""
        if instance is None or not isinstance(self.function, FunctionType):
            return self
        if (bound := _methods.get((self, id(instance)))) is None:
            bound = _methods[self, id(instance)] = Rule(
                MethodType(self.function, instance), self.tabled
            )
        return bound

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    def __call__(self, *args: Term, **named: Term) -> Goal:
        watch_recursion()
        keywords: tuple[str, ...] = ()
        if named or len(args) not in self._arities:
            try:
                bound = self.signature.bind(*args, **named)
            except TypeError as error:
                raise BodyError(caller(), f"{self!r}: {error}") from None
            if isinstance(self.tabled, str) and not bound.arguments:
                raise TypeError(f"{self!r} keeps its best last argument, so it needs one")
            if not named:
                self._arities.add(len(args))
            args, keywords = (*bound.args, *bound.kwargs.values()), tuple(bound.kwargs)
        return Call(self, frozen(args), keywords)

    def body(self, args: Sequence[Term], keywords: tuple[str, ...] = ()) -> Goal:
        """The goal that the function returns. The last of `args` are passed by `keywords`."""
        split = len(args) - len(keywords)
        body = self.function(*args[:split], **dict(zip(keywords, args[split:], strict=True)))
        try:
            return as_goal(body)
        except TypeError as error:
            raise TypeError(f"in {self.name}: {error}") from None

    def __reduce__(self) -> Any:
        if isinstance(self.function, MethodType) and self in _methods.values():
            return getattr, (self.function.__self__, self.name)
        return str(self.__dict__.get("__qualname__", self.name))

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(self.signature.parameters)})"


# A bound relation keeps its instance alive, so no other can have that `id`.
_methods: WeakValueDictionary[tuple[Rule, int], Rule] = WeakValueDictionary()


@overload
def relation(function: Body, /) -> Rule: ...
@overload
def relation(*, tabled: Tabling = False) -> Callable[[Body], Rule]: ...
def relation(function: Body | None = None, /, *, tabled: Tabling = False) -> Any:
    """Make a relation of a function that returns a goal. It may call itself.

    A `tabled` relation remembers its answers: it gives each once, and ends on left recursion
    and on cyclic data. With "min" or "max" it keeps the best last argument for each value of the
    others.

    >>> @relation
    ... def lasto(item, items):
    ...     return appendo(var(), (item,), items)
    >>> run(0, x, lasto(x, (1, 2, 3)))
    (3,)
    """
    if isinstance(tabled, str) and tabled not in ("min", "max"):
        raise ValueError(f'tabled is True, False, "min" or "max", not {tabled!r}')
    if function is None:
        return lambda function: Rule(function, tabled)
    if not callable(function):
        raise TypeError(
            f"relation decorates a function, not {function!r}. For facts, use Relation."
        )
    return Rule(function, tabled)


class Call(Goal):
    """A call of `head`. The last of `args` are passed by the names in `keywords`."""

    __slots__ = ("head", "keywords")

    def __init__(self, head: Rule, args: tuple[Term, ...], keywords: tuple[str, ...] = ()) -> None:
        self.head, self.args, self.keywords = head, args, keywords

    @property
    def name(self) -> str:
        return self.head.name

    def body(self) -> Goal:
        return self.head.body(self.args, self.keywords)

    def __repr__(self) -> str:
        labels = [""] * (len(self.args) - len(self.keywords)) + [f"{k}=" for k in self.keywords]
        shown = (f"{label}{arg!r}" for label, arg in zip(labels, self.args, strict=True))
        return f"{self.name}({', '.join(shown)})"


class Delayed(Rule):
    """A function that `fresh` has put off calling. It closes over variables."""


class ListRule(Rule):
    """A recursive relation of our own, which is finite once one of the arguments `ready` is known.

    Until then it waits. Then `shortcut(machine, procedure, *terms)` calls the procedure that has
    its clauses, or gives the same answers a quicker way. Plain lists that are shorter than `direct`
    go straight to the clauses.
    """

    def __init__(
        self, function: Body, ready: tuple[int, ...], shortcut: Any, direct: int, kind: Kind
    ) -> None:
        super().__init__(function)
        self.ready, self.shortcut, self.direct, self.kind = ready, shortcut, direct, kind
        self.required = _required(function)


def list_relation(
    *ready: int, shortcut: Any, direct: int = sys.maxsize, kind: Kind = Kind.CHOICE
) -> Callable[[Body], Rule]:
    return lambda function: ListRule(function, ready, shortcut, direct, kind)


# The functions given to each `fresh` that is being built, innermost last.
_building: ContextVar[tuple[Any, ...]] = ContextVar("fresh", default=())


def fresh(function: Body) -> Goal:
    """True if the function's goal is, for some values of its parameters: they are new variables.

    >>> run(0, x, fresh(lambda a, b: lall(eq(x, (a, b)), eq(a, 1), eq(b, a))))
    ((1, 1),)
    """
    if not callable(function) or isinstance(function, Goal):
        raise TypeError(f"fresh takes a function, as in fresh(lambda a, b: goal), not {function!r}")
    return checked(lambda: _exists(function))


def _exists(function: Body) -> Goal:
    new = tuple(anonymous() for _ in range(_required(function)))
    code, around = getattr(function, "__code__", None), _building.get()
    if _recurs(code, around):
        # As in miniKanren, a plain function may call itself through `fresh`. That is put off.
        return Exists(function, Call(Delayed(function), new), new)
    token = _building.set((*around, code))
    try:
        return Exists(function, as_goal(function(*new)), new)
    finally:
        _building.reset(token)


def _required(function: Body) -> int:
    if inspect.isfunction(function) and not hasattr(function, "__wrapped__"):
        return function.__code__.co_argcount - len(function.__defaults__ or ())
    return sum(
        each.default is each.empty for each in inspect.signature(function).parameters.values()
    )


def _recurs(code: Any, around: tuple[Any, ...]) -> bool:
    """True if the `def` that holds this code has been entered again from within itself."""
    if code is None or not around or code in getattr(around[-1], "co_consts", ()):
        return False
    return any(outer is not None and _owner(outer) == _owner(code) for outer in around)


def _owner(code: Any) -> tuple[str, str]:
    return code.co_filename, code.co_qualname.partition(".<locals>.<lambda>")[0]
