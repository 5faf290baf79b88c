"""A query's relations, each as one goal over its parameters.

A relation's clauses are its definition, which the engine runs too. A call of a relation that has
none, since it looks at its arguments, is replaced by the goal that it returns for that call.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from relational.export.errors import ExportError
from relational.logic import (
    Call,
    Conjunction,
    Connective,
    Disjunction,
    Domain,
    Eq,
    Exists,
    Foreign,
    Goal,
    ListRule,
    Not,
    Primitive,
    Rule,
    Signature,
    Stream,
    Term,
    all_domaino,
    define,
    domain_for,
    is_var,
    lists,
    neq,
    streets,
    subgoals,
    substitute,
    unfold,
    variables,
    variant,
)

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
    body: Goal = field(default_factory=lambda: Disjunction(()))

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

    def __init__(self, items: Term, integers: Term) -> None:
        if is_var(integers):
            raise ExportError(f"the domain of {items!r} is a variable. Give its integers directly.")
        domain = integers if isinstance(integers, Domain) else domain_for(integers)
        self.args, self.values = (items,), domain.values


def callees(goal: Goal) -> Iterator[Definition]:
    if isinstance(goal, Use):
        yield goal.definition
    elif isinstance(goal, Negation):
        yield from callees(goal.goal)
    elif isinstance(goal, Connective):
        for part in goal.args:
            yield from callees(part)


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
            case Conjunction() | Disjunction():
                kind, flat = type(goal), list[Goal]()
                for part in (self.resolve(part, callers) for part in goal.args):
                    flat += part.args if type(part) is kind else [part]
                return flat[0] if len(flat) == 1 else kind(flat)
            case Exists():
                return self.resolve(goal.args[0], callers)
            case Not() if type(goal.args[0]) is Eq:
                return neq(*goal.args[0].args)
            case Not():
                inner = self.resolve(goal.args[0], callers)
                return Negation(inner, tuple(variables(goal).values()))
            case Primitive() if goal.name == "domaino":
                return Domains(goal.args[:1], goal.args[1])
            case Call():
                return self._call(goal, (*callers, goal.name))
            case Foreign():
                raise ExportError(
                    f"{goal!r}{_within(callers)} is a Python function over states, which has no "
                    "translation to Prolog. Write it with @relation and the goals of relational."
                )
            case Stream():
                return self.resolve(_read_out(goal, callers), callers)
        return goal

    def _call(self, call: Call, callers: tuple[str, ...]) -> Goal:
        if call.head is all_domaino:
            return Domains(*call.args)
        if _is_library(call):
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
            body = unfold(call)
        except (TypeError, AttributeError) as error:
            raise ExportError(
                f"{call.name}{_within(callers[:-1])} has no translation to Prolog: it needs the "
                f"value of an argument in Python ({error}). Let it only pass them to goals."
            ) from error
        return self.resolve(body, callers)

    def _define(self, call: Call, callers: tuple[str, ...]) -> Definition | None:
        key = Signature.of(call)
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
        if is_general or _is_library(call) or call.head in callers:
            return True
        if not (definition := self._found.get(Signature.of(call)) or _generalised(call)):
            return False
        values = {it.token: term for it, term in zip(definition.parameters, terms, strict=True)}
        expected, body = substitute(definition.written, values), call.body()
        if variant((terms, expected)) != variant((terms, body)):
            return False
        calls = (inner for inner in subgoals(body) if isinstance(inner, Call))
        return all(self._fits(inner, (*callers, call.head)) for inner in calls)


def _generalised(call: Call) -> Definition | None:
    """The relation's clause for any terms. Arguments that are functions stay as they are."""
    signature = Signature.of(call)
    names = [*call.head.signature.parameters][: len(call.args) - len(call.keywords)]
    names += ["arg"] * (len(call.args) - len(names) - len(call.keywords)) + [*call.keywords]
    # `_fits` checks each call against it, so here a function need not be known not to look.
    found = define(signature, signature.terms(names), trusted=True)
    return found and Definition(call.head, found.parameters, found.body)


def _terms(call: Call) -> tuple[Term, ...]:
    return tuple(Signature.of(call).terms(call.args))


def _is_library(call: Call) -> bool:
    return isinstance(call.head, ListRule) or call.head is lists.lengtho


def _read_out(stream: Stream, callers: tuple[str, ...]) -> Goal:
    cases: list[Goal] = []
    while len(cases) < _MAX_EXPANSIONS:
        if not (both := stream.read().args):
            return Disjunction(cases)
        cases.append(both[0])
        stream = both[1]
    raise ExportError(
        f"a generator of alternatives{_within(callers)} may be endless, so it has no "
        "translation to Prolog. Give them in a list, or as the facts of a Relation."
    )


def _within(callers: tuple[str, ...]) -> str:
    return f", in {callers[-1]}," if callers else ""
