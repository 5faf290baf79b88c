"""A query's relations, each as one goal over its parameters.

A relation is a Python function, so its clause is what it returns when called with variables. That
fails if it looks at its arguments, as in `len(street)` or `if n == 0`, or uses a variable from
outside. A call of such a relation is replaced by the goal that it returns for that call.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from unification import Var

from relational.export.errors import ExportError
from relational.logic import Goal, Rule, Term, domaino, fresh, lists, streets
from relational.logic.core import More
from relational.logic.domains import Domain, InDomain, all_domaino
from relational.logic.foreign import Foreign
from relational.logic.goal import Connective, Either
from relational.logic.negation import Not
from relational.logic.planner import All
from relational.logic.reify import is_var, reify, variables, variant
from relational.logic.rules import Builtin, Call
from relational.logic.terms import made_from_now

_MAX_DEPTH = 100
_MAX_EXPANSIONS = 20_000
# These only give another goal's arguments a different order, so they get no predicate.
_ALIASES = (lists.heado, lists.tailo, lists.ntho, lists.permuteo, streets.ato)
# These are predicates of Prolog's library(lists).
LIBRARY = (
    *(lists.membero, lists.appendo, lists.lengtho, lists.indexo, lists.selecto),
    *(lists.arrangemento, streets.lefto),
)


@dataclass(eq=False)
class Definition:
    rule: Rule
    parameters: tuple[Term, ...]
    written: Goal
    body: Goal = field(default_factory=lambda: Either(()))

    @cached_property
    def reaches(self) -> set[Definition]:
        """The definitions that this one may come to call."""
        found: set[Definition] = set()
        stack = [self]
        while stack:
            new = set(callees(stack.pop().body)) - found
            found |= new
            stack += new
        return found


class Use(Goal):
    """A call of a `Definition`."""

    def __init__(self, definition: Definition, args: tuple[Term, ...]) -> None:
        self.definition, self.args = definition, args


class Negation(Goal):
    """`goal` has no answer. Its variables other than `args` are local to it."""

    def __init__(self, goal: Goal, args: tuple[Term, ...]) -> None:
        self.goal, self.args = goal, args


class Domains(Goal):
    """Each item of a list is one of the `values`."""

    def __init__(self, items: Term, values: Domain) -> None:
        self.args, self.values = (items,), values


def callees(goal: Goal) -> Iterator[Definition]:
    if isinstance(goal, Use):
        yield goal.definition
    elif isinstance(goal, Negation):
        yield from callees(goal.goal)
    elif isinstance(goal, Connective):
        for part in goal.args:
            yield from callees(part)


class _Parameter(Var):  # type: ignore[misc]
    """A variable that objects to being tested by Python, as only a value can be."""

    __hash__ = Var.__hash__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Var):
            raise TypeError("a parameter is compared in Python")
        return bool(self.token == other.token)

    def __bool__(self) -> bool:
        raise TypeError("a parameter is tested in Python")


class _EndlessError(ExportError):
    pass


class Definitions:
    def __init__(self) -> None:
        # None stands for a relation that has no one clause.
        self._found: dict[Hashable, Definition | None] = {}
        self._expansions = 0

    def resolve(self, goal: Goal, callers: tuple[str, ...] = ()) -> Goal:
        """`goal` with its connectives flat, and each call a `Use` or one of the LIBRARY."""
        match goal:
            case All() | Either():
                kind, flat = type(goal), list[Goal]()
                for part in (self.resolve(part, callers) for part in goal.args):
                    flat += part.args if type(part) is kind else [part]
                return flat[0] if len(flat) == 1 else kind(flat)
            case Not():
                inner = self.resolve(goal.args[0], callers)
                return Negation(inner, tuple(variables(goal).values()))
            case InDomain():
                return Domains(goal.args, goal.values)
            case Call():
                return self._call(goal, (*callers, goal.name))
            case Foreign():
                raise ExportError(
                    f"{goal!r}{_within(callers)} is a Python function over states, which has no "
                    "translation to Prolog. Write it with @relation and the goals of relational."
                )
            case More():
                raise ExportError(
                    f"a generator of alternatives{_within(callers)} may be endless, so it has no "
                    "translation to Prolog. Give them in a list, or as the facts of a Relation."
                )
        return goal

    def _call(self, call: Call, callers: tuple[str, ...]) -> Goal:
        if call.head is all_domaino:
            if is_var(call.args[1]):
                raise ExportError(f"{call!r} has a variable for its integers. Give them directly.")
            return self.resolve(domaino(fresh(), call.args[1])).with_args(call.args[:1])
        if isinstance(call.head, Builtin):
            # What is optional only chooses between a tuple and a list.
            parameters = call.head.signature.parameters.values()
            call = Call(call.head, call.args[: sum(it.default is it.empty for it in parameters)])
        if call.head in LIBRARY:
            return call
        self._expansions += 1
        if len(callers) > _MAX_DEPTH or self._expansions > _MAX_EXPANSIONS:
            raise _EndlessError(
                f"{call.name} has no translation to Prolog: it is recursive, and it looks at its "
                "arguments in Python or uses a variable from outside. Let it only pass its "
                "arguments to goals."
            )
        definition = None if call.head in _ALIASES else self._define(call, callers)
        if definition and self._fits(call, ()):
            return Use(definition, _terms(call))
        try:
            if call.head.tabled and variables(call):
                raise TypeError("a tabled relation is given the values of its variables")
            body = call.body()
        except (TypeError, AttributeError) as error:
            raise ExportError(
                f"{call.name}{_within(callers[:-1])} has no translation to Prolog: it needs the "
                f"value of an argument in Python ({error}). Let it only pass them to goals."
            ) from error
        return self.resolve(body, callers)

    def _define(self, call: Call, callers: tuple[str, ...]) -> Definition | None:
        key = _key(call)
        if key not in self._found:
            before = dict(self._found)
            self._found[key] = definition = _generalised(call)
            try:
                if definition:
                    definition.body = self.resolve(definition.written, callers)
            except ExportError as error:
                if isinstance(error, _EndlessError) or call.head.tabled:
                    raise
                # Those defined meanwhile may call this one.
                hopeless = {key: None for key, found in self._found.items() if found is None}
                self._found = before | hopeless | {key: None}
        return self._found[key]

    def _fits(self, call: Call, callers: tuple[Rule, ...]) -> bool:
        """Whether a call, and those that it makes, return what their definitions say."""
        terms = _terms(call)
        is_general = all(map(is_var, terms)) and len(variables(terms)) == len(terms)
        if is_general or isinstance(call.head, Builtin) or call.head in callers:
            return True
        if not (definition := self._found.get(_key(call)) or _generalised(call)):
            return False
        # The parameters go by way of new variables, since a recursive call may hold them itself.
        stand_ins = {it.token: fresh() for it in definition.parameters}
        values = {it.token: term for it, term in zip(stand_ins.values(), terms, strict=True)}
        expected, body = reify(reify(definition.written, stand_ins), values), call.body()
        if variant(reify((terms, expected), {})) != variant(reify((terms, body), {})):
            return False
        return all(self._fits(inner, (*callers, call.head)) for inner in _calls(body))


def _generalised(call: Call) -> Definition | None:
    """The relation's clause for any terms. Arguments that are functions stay as they are."""
    is_local = made_from_now()
    names = [*call.head.signature.parameters][: len(call.args) - len(call.keywords)]
    names += ["arg"] * (len(call.args) - len(names) - len(call.keywords)) + [*call.keywords]
    general = call.with_args(
        arg if callable(arg) else _Parameter((name, fresh().token))
        for name, arg in zip(names, call.args, strict=True)
    )
    try:
        written = general.body()
    except Exception:
        return None
    own = variables(_terms(general))
    if not all(token in own or is_local(token) for token in variables(written)):
        return None
    return Definition(call.head, _terms(general), written)


def _key(call: Call) -> Hashable:
    return call.head, call.keywords, *(arg if callable(arg) else None for arg in call.args)


def _terms(call: Call) -> tuple[Term, ...]:
    return tuple(arg for arg in call.args if not callable(arg))


def _calls(goal: Goal) -> Iterator[Call]:
    if isinstance(goal, Call):
        yield goal
    elif isinstance(goal, Connective | Not):
        for part in goal.args:
            yield from _calls(part)


def _within(callers: tuple[str, ...]) -> str:
    return f", in {callers[-1]}," if callers else ""
