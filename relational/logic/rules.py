"""`@relation`: a function that returns a goal becomes a named relation whose calls are delayed."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, overload

from relational.logic.core import as_goal
from relational.logic.goal import Control, Goal, GoalLike, Occasion, Step
from relational.logic.reify import variables
from relational.logic.search import Scope, Task
from relational.logic.settle import Settle
from relational.logic.state import State
from relational.logic.tabling import consult
from relational.logic.terms import Term, freeze

Body = Callable[..., GoalLike]
Shortcut = Callable[..., Goal | None]


class Rule:
    """A relation defined by a function. To call it makes a goal; the function runs later."""

    def __init__(self, function: Body, tabled: bool = False) -> None:
        update_wrapper(self, function)
        self.function, self.tabled = function, tabled
        self.name: str = getattr(function, "__name__", "relation")
        # Closures made from one `def` count as one relation when recursion is looked for.
        self.origin: Any = getattr(function, "__code__", type(function))
        self._arities: set[int] = set()

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    def __call__(self, *args: Term, **named: Term) -> Goal:
        keywords: tuple[str, ...] = ()
        if named or len(args) not in self._arities:
            try:
                bound = self.signature.bind(*args, **named)
            except TypeError as error:
                raise TypeError(f"{self!r}: {error}") from None
            if not named:
                self._arities.add(len(args))
            args, keywords = (*bound.args, *bound.kwargs.values()), tuple(bound.kwargs)
        return self._call(tuple(map(freeze, args)), keywords)

    def _call(self, args: tuple[Term, ...], keywords: tuple[str, ...]) -> Goal:
        return Call(self, args, keywords)

    def __reduce__(self) -> str:
        return str(self.__dict__.get("__qualname__", self.name))

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(self.signature.parameters)})"


@overload
def relation(function: Body, /) -> Rule: ...
@overload
def relation(*, tabled: bool = False) -> Callable[[Body], Rule]: ...
def relation(function: Body | None = None, /, *, tabled: bool = False) -> Any:
    """Make a relation of a function that returns a goal. It may call itself.

    A `tabled` relation remembers its answers: it gives each once, and ends on left recursion
    and on cyclic data.

    >>> @relation
    ... def lasto(item, items):
    ...     return appendo(var(), (item,), items)
    >>> run(0, x, lasto(x, (1, 2, 3)))
    (3,)
    """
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
        """The goal that the relation's function returns for these arguments."""
        if self.keywords:
            split = len(self.args) - len(self.keywords)
            named = dict(zip(self.keywords, self.args[split:], strict=True))
            body = self.head.function(*self.args[:split], **named)
        else:
            body = self.head.function(*self.args)
        try:
            return as_goal(body)
        except TypeError as error:
            raise TypeError(f"in {self.name}: {error}") from None

    def _expand(self, task: Task) -> Goal:
        try:
            body = self.body()
        except Exception as error:
            if not variables(self):
                raise
            # The function may look inside an argument, as in `street[0]`. Show it the values.
            known = task.state.reify(self)
            try:
                body = known.body()
            except Exception:
                if not (unknown := variables(known)):
                    raise
                task.search.starved()  # The planner then leaves this call for last.
                if not task.state.attributes.keys().isdisjoint(unknown):
                    return Retry(self)
                error.add_note(f"{known!r} was given variables that have no value yet.")
                raise error from None
        callers, _, depth = task.scope
        origin = self.head.origin
        if origin in callers:
            task.raise_postponed()
            task.fuel -= 1
            task.scope = Scope(callers, True, depth + 1)
        else:
            task.scope = Scope(callers | {origin}, task.scope.recursive, depth + 1)
        return body

    def unfold(self, task: Task) -> Goal | None:
        if self.head.tabled or self.head.origin in task.scope.callers:
            return None
        try:
            body = self._expand(task)
        except Exception:
            return self  # It may need a value that comes later. If not, it raises in its turn.
        if isinstance(body, Retry):
            return self
        task.search.stats.calls += 1
        return body

    def step(self, task: Task) -> Step:
        announce(task, self)
        if not self.head.tabled:
            return self._expand(task)
        return consult(task, task.state.reify(self))

    def __repr__(self) -> str:
        labels = [""] * (len(self.args) - len(self.keywords)) + [f"{k}=" for k in self.keywords]
        shown = (f"{label}{arg!r}" for label, arg in zip(labels, self.args, strict=True))
        return f"{self.name}({', '.join(shown)})"


class Retry(Control):
    """Close open lists and try the values of domains, for a function that needs to see them."""

    def __init__(self, call: Call) -> None:
        self.call = call

    def step(self, task: Task) -> Step:
        task.push(self.call)
        return Settle(Occasion.FOREIGN)


def announce(task: Task, call: Goal) -> None:
    """Count a call, and trace it and its answers."""
    task.search.stats.calls += 1
    if task.search.trace:
        task.report("call", call)
        task.push(Exit(call))


class Exit(Control):
    def __init__(self, call: Goal) -> None:
        self.call = call

    def step(self, task: Task) -> Step:
        task.report("answer", self.call)
        return True


class Builtin(Rule):
    """A list relation of our own: a recursive definition, and a shortcut for when lists are known.

    The shortcut takes the state and the arguments. It returns a goal with the same answers as
    the definition, or None if it knows too little.
    """

    def __init__(self, function: Body, shortcut: Shortcut) -> None:
        super().__init__(function)
        self.shortcut = shortcut

    def _call(self, args: tuple[Term, ...], keywords: tuple[str, ...]) -> Goal:
        return BuiltinCall(self, args, keywords)


def builtin(shortcut: Shortcut) -> Callable[[Body], Rule]:
    return lambda function: Builtin(function, shortcut)


class BuiltinCall(Call):
    __slots__ = ()
    head: Builtin
    pure = True

    def shortcut(self, state: State) -> Goal | None:
        return self.head.shortcut(state, *self.args)

    def step(self, task: Task) -> Step:
        announce(task, self)
        goal = self.shortcut(task.state)
        if goal is not None:
            return goal
        task.search.starved()
        return self._expand(task)
