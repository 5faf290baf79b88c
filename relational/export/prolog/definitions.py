"""A query's goals, with each call of a relation tied to the definition that the engine runs.

A relation that has none, since it looks at its arguments, is replaced by the goal that it returns
for each call. Local variables are renamed apart, as Prolog has no way to declare them.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

from relational.engine.goal import (
    Conjunction,
    Disjunction,
    Eq,
    Exists,
    Foreign,
    Primitive,
    Stream,
    operands,
)
from relational.engine.terms.variables import Token, anonymous
from relational.engine.terms.walks import substitute, variables
from relational.export.errors import ExportError
from relational.export.prolog.syntax import named, shown
from relational.logic import Goal, Term, all_domaino, fail, lall, neq
from relational.logic.compiler.definitions import (
    Definition,
    OpaqueError,
    Signature,
    define,
    subgoals,
    unfold,
)
from relational.logic.compiler.locality import Locality
from relational.logic.goals.relations import Call, Delayed, ListRule, Rule
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project
from relational.logic.library import lists, streets

_MAX_DEPTH = 40
_MAX_EXPANSIONS = 20_000
# These only give another goal's arguments a different order, so they get no predicate.
_ALIASES = (lists.heado, lists.tailo, lists.ntho, lists.permuteo, streets.ato)
# These are predicates of Prolog's library(lists).
LIBRARY = (
    *(lists.membero, lists.appendo, lists.lengtho, lists.indexo, lists.selecto),
    *(lists.arrangemento, streets.lefto),
)
# The empty list, where it could be a tuple or a list.
EMPTY = range(0)


@dataclass(eq=False)
class Predicate:
    rule: Rule
    parameters: tuple[Term, ...]
    body: Goal = fail

    @cached_property
    def reaches(self) -> set[Predicate]:
        """The predicates that this one may come to call."""
        found: set[Predicate] = set()
        stack = [self]
        while stack:
            new = {it.head for it in within(stack.pop().body) if isinstance(it, Use)} - found
            found |= new
            stack += new
        return found


class Use(Goal):
    """A call of the predicate in `head`."""

    def __init__(self, head: Predicate, args: Iterable[Term]) -> None:
        self.head, self.args = head, tuple(args)


class Subquery(Goal):
    """The `goal` in `args`, and a tuple of those of its variables that are seen outside it."""

    def __init__(self, goal: Goal, outer: Iterable[Term]) -> None:
        self.args = goal, tuple(outer)


class Domains(Goal):
    """Each item of a list is one of some integers."""

    def __init__(self, items: Term, integers: Term) -> None:
        self.args, self.head = (items,), integers


def within(goal: Goal) -> Iterator[Goal]:
    """A resolved goal and all the goals within it."""
    for part in subgoals(goal):
        yield part
        if isinstance(part, Subquery):
            yield from within(part.args[0])


def reached(goal: Goal) -> set[Predicate]:
    uses = (it.head for it in within(goal) if isinstance(it, Use))
    return {it for predicate in uses for it in (predicate, *predicate.reaches)}


def definition_of(call: Call) -> Definition | None:
    """The engine's definition of the relation that is called, with its parameters' names."""
    signature = Signature.of(call)
    with suppress(OpaqueError):
        return define(signature, signature.inspect(), signature.terms(signature.names()))
    return None


class _Scope(NamedTuple):
    """Where a goal stands. The variables `taken` are those of the aggregates around it."""

    locality: Locality
    callers: tuple[str, ...]
    taken: frozenset[Token] = frozenset()

    def refusal(self, goal: object, cause: str) -> ExportError:
        place = f", in {self.callers[-1]}," if self.callers else ""
        return ExportError(f"{goal}{place} {cause}")


class _EndlessError(ExportError):
    pass


class Definitions:
    def __init__(self) -> None:
        # None stands for a relation that has no one clause.
        self._found: dict[Signature, Predicate | None] = {}
        self._expansions = 0
        # The variables made by renaming. Each is local to what was being resolved at the time.
        self._made: list[Token] = []

    def resolve(self, goal: Goal, given: Term, callers: tuple[str, ...] = ()) -> Goal:
        """`goal` with its connectives flat, and each call a `Use` or one of the LIBRARY.

        The variables of the term `given` are known outside it.
        """
        return self._resolve(goal, _Scope(Locality(goal, variables(given).__contains__), callers))

    def _resolve(self, goal: Goal, scope: _Scope) -> Goal:
        match goal:
            case Conjunction() | Disjunction():
                kind = type(goal)
                flat = operands(kind(self._resolve(part, scope) for part in goal.args), kind)
                return flat[0] if len(flat) == 1 else kind(flat)
            case Exists():
                inner = self._resolve(goal.args[0], scope)
                return self._renamed(inner, goal.args[1:], inspect.signature(goal.head).parameters)
            case Not() | ForAll() | Aggregate():
                return self._subquery(goal, scope)
            case Once():
                inner = Once(self._resolve(goal.args[0], scope))
                return Subquery(inner, scope.locality.shared(goal))
            case Conda():
                cases = ([self._resolve(it, scope) for it in case.args] for case in goal.args)
                return Conda(map(Conjunction, cases))
            case Primitive() if goal.name == "domaino":
                return Domains(goal.args[:1], goal.args[1])
            case Primitive() if goal.name == "nullo":
                return Eq(goal.args[0], EMPTY)
            case Call():
                return self._call(goal, scope)
            case Project() if not variables(goal):
                return self._call(Call(Rule(goal.head), goal.args), scope)
            case Project():
                raise scope.refusal(
                    shown(goal),
                    "calls Python with values that are known only at run time, so it has no "
                    "translation to Prolog. Write it with num and other goals, or as facts.",
                )
            case Foreign():
                raise scope.refusal(
                    goal,
                    "is a Python function over states, which has no translation to Prolog. "
                    "Write it with @relation and the goals of relational.",
                )
            case Stream():
                return self._inlined(_read_out(goal, scope), (), scope)
        return goal

    def _renamed(self, goal: Goal, old: Iterable[Term], names: Iterable[str] = ()) -> Goal:
        hints = zip(old, chain(names, repeat("")), strict=False)
        new = {it.token: named(name or it.token, anonymous().token) for it, name in hints}
        self._made += (it.token for it in new.values())
        return substitute(goal, new) if new else goal

    def _subquery(self, goal: Goal, scope: _Scope) -> Goal:
        local, start = scope.locality.split(goal, scope.taken)[1], len(self._made)
        first, *rest = goal.args
        if not isinstance(goal, Not):
            scope = scope._replace(taken=scope.taken.union(variables(first)))
        if isinstance(goal, Aggregate):
            goal = goal.with_args((first, self._resolve(rest[0], scope), ()))
        else:
            goal = Not(self._resolve(lall(first, *map(Not, rest)), scope))
        goal = self._renamed(goal, local)
        held, own = variables(goal), set(self._made[start:])
        if isinstance(goal, Aggregate):
            goal = goal.with_args((*goal.args[:2], rest[1]))
        elif isinstance(goal.args[0], Eq) and own.isdisjoint(held):
            return neq(*goal.args[0].args)
        return Subquery(goal, (it for token, it in held.items() if token not in own))

    def _call(self, call: Call, scope: _Scope) -> Goal:
        if call.head is all_domaino:
            return Domains(*call.args)
        call = essential(call)
        if call.head in LIBRARY:
            return call
        self._expansions += 1
        inside = scope._replace(callers=(*scope.callers, call.name))
        if len(inside.callers) > _MAX_DEPTH or self._expansions > _MAX_EXPANSIONS:
            raise _EndlessError(
                f"{call.name} has no translation to Prolog: it is recursive, and it lacks "
                "@relation, looks at its arguments in Python or uses a variable from outside. Let "
                "it be a relation that only passes its arguments to goals."
            )
        if (
            call.head not in _ALIASES
            and not isinstance(call.head, Delayed)
            and (predicate := self._define(call, inside))
        ):
            return Use(predicate, Signature.of(call).terms(call.args))
        try:
            if call.head.tabled in ("min", "max") or (call.head.tabled and variables(call)):
                raise OpaqueError("it is tabled, so it must have clauses")
            body, made = unfold(call)
        except OpaqueError as error:
            raise scope.refusal(
                call.name,
                f"has no translation to Prolog: it needs the value of an argument in Python "
                f"({error}). Let it only pass them to goals.",
            ) from error
        own = [it for token, it in variables(body).items() if token in made]
        return self._inlined(body, own, inside)

    def _inlined(self, body: Goal, own: Iterable[Term], scope: _Scope) -> Goal:
        """A goal that the engine would not see until it ran. `own` are its local variables."""
        given = variables(body).keys() - variables(list(own)).keys()
        scope = _Scope(Locality(body, given.__contains__), scope.callers)
        return self._renamed(self._resolve(body, scope), own)

    def _define(self, call: Call, scope: _Scope) -> Predicate | None:
        key = Signature.of(call)
        if key not in self._found:
            before, self._found[key] = dict(self._found), None
            if not (found := definition_of(call)):
                return None
            self._found[key] = predicate = Predicate(call.head, found.parameters)
            try:
                predicate.body = self.resolve(found.body, found.parameters, scope.callers)
            except ExportError as error:
                if isinstance(error, _EndlessError) or call.head.tabled:
                    raise
                # Its calls may give the values that it lacks. Those defined meanwhile may call it.
                hopeless = {key: None for key, found in self._found.items() if found is None}
                self._found = before | hopeless | {key: None}
        return self._found[key]


def essential(call: Call) -> Call:
    """A call of the library without its options, which only choose between a tuple and a list."""
    if not isinstance(call.head, ListRule):
        return call
    parameters = call.head.signature.parameters.values()
    return Call(call.head, call.args[: sum(it.default is it.empty for it in parameters)])


def _read_out(stream: Stream, scope: _Scope) -> Goal:
    cases: list[Goal] = []
    while len(cases) < _MAX_EXPANSIONS:
        if not (both := stream.read().args):
            return Disjunction(cases)
        cases.append(both[0])
        stream = both[1]
    raise scope.refusal(
        "a generator of alternatives",
        "may be endless, so it has no translation to Prolog. Give them in a list, or as the facts "
        "of a Relation.",
    )
