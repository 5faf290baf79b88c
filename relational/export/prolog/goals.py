"""Each of our goals as one of Prolog's. Helpers in `runtime.pl` delay one that comes too early."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from copy import copy
from itertools import chain, repeat
from typing import Any, Protocol

from relational.engine.expressions import Compare
from relational.engine.goal import (
    Conjunction,
    Connective,
    Eq,
    Exists,
    Foreign,
    Generated,
    Goal,
    Primitive,
    operands,
)
from relational.engine.terms.values import spine
from relational.engine.terms.variables import Token, anonymous, is_var
from relational.engine.terms.walks import substitute, variables
from relational.export.errors import ExportError, NeedsCallerError
from relational.export.prolog.modes import Modes
from relational.export.prolog.syntax import either, joined, named, shown, struct
from relational.export.prolog.values import CONSTRAINTS, TESTS, ValueWriter
from relational.logic import Term, all_domaino, lall
from relational.logic.compiler.definitions import OpaqueError, unfold
from relational.logic.compiler.locality import Locality
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call, Delayed, ListRule, Rule
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project
from relational.logic.library import lists, streets

# Limits on inlining a function that has no clauses, and on reading a generator of alternatives.
_MAX_DEPTH, _MAX_CASES = 60, 20_000
_LIST_PREDICATES = {lists.membero: "member", lists.appendo: "append", streets.lefto: "nextto"}
_LIST_PREDICATES |= {lists.selecto: "select", lists.arrangemento: "permuted"}
_FOLDS = {len: "length_of", sum: "sum_of", min: "least_of", max: "greatest_of", sorted: "msort"}


class Predicates(Protocol):
    """What a body needs of the program that it belongs to."""

    values: ValueWriter
    is_on_a_street: bool

    def name(self, goal: Call | Lookup) -> tuple[str, list[Term]] | None:
        """The predicate that a goal calls, and its arguments. None if it has no clauses."""


class BodyWriter:
    """Writes the goals within `root`. The variables of the term `given` are known outside it."""

    def __init__(self, predicates: Predicates, root: Goal, given: Term, relation: str = "") -> None:
        self.predicates, self.values, self.relation = predicates, predicates.values, relation
        self.is_on_a_street = predicates.is_on_a_street
        self.locality = Locality(root, variables(given).__contains__)
        self.callers: tuple[str, ...] = (relation,) if relation else ()
        self.modes = Modes()
        self._taken: frozenset[Token] = frozenset()
        self._locals: list[Token] = []

    def goal(self, goal: Goal) -> Term:
        match goal:
            case Conjunction():
                return self._conjunction(operands(goal, Conjunction))
            case Connective():
                return either(map(self.goal, operands(goal, type(goal))))
            case Exists():
                names = inspect.signature(goal.head).parameters
                return self._renamed(self.goal(goal.args[0]), goal.args[1:], names)
            case Eq() if _clash(*goal.args):
                return "fail"
            case Eq():
                sides = sorted(goal.args, key=lambda side: not is_var(side))
                return struct("=", *map(self.values.term, sides))
            case Compare(head="==", args=(side, int() as number)) if is_var(side):
                return struct("=", side, int(number))
            case Compare():
                return self._comparison(goal)
            case Primitive():
                return self.primitive(goal)
            case Call() | Lookup():
                return self.call(goal)
            case Not() | ForAll() | Aggregate():
                return self.subquery(goal)
            case Once():
                first = struct(",", self.goal(goal.args[0]), struct("catch_up"))
                outer = self.locality.shared(goal)
                return struct(",", struct("catch_up"), struct("once_if_ground", outer, first))
            case Conda():
                cases = [self._case(*case.args) for case in goal.args]
                return struct(
                    ",", struct("catch_up"), joined(";", cases if cases[1:] else [*cases, "fail"])
                )
            case Project() if not variables(goal):
                return self._inlined(Call(Rule(goal.head), goal.args))
            case Project():
                raise NeedsCallerError(
                    f"{self._place(shown(goal))} calls Python with values that are known only at "
                    "run time, so it has no translation to Prolog. Write it with num and other "
                    "goals, or as facts."
                )
            case Generated():
                return self._read(goal)
            case Foreign():
                raise ExportError(
                    f"{self._place(goal)} is a Python function over states, which has no "
                    "translation to Prolog. Write it with @relation and the goals of relational."
                )
        raise ExportError(f"{goal!r} has no translation to Prolog.")

    def _place(self, what: object) -> str:
        return f"{what}, in {self.callers[-1]}," if self.callers else str(what)

    def _conjunction(self, goals: list[Goal]) -> Term:
        inner, parts = copy(self), []
        for goal in goals:
            parts.append(inner.goal(goal))
            inner.modes = inner.modes.after(goal)
        return joined(",", parts)

    def _case(self, condition: Goal, *rest: Goal) -> Term:
        judged = struct(",", self.goal(condition), struct("catch_up"))
        return struct("*->", judged, self.goal(Conjunction(rest)))

    def _renamed(self, term: Term, local: Iterable[Term], names: Iterable[str] = ()) -> Term:
        """`term` with its `local` variables renamed apart, since a Prolog clause has one scope."""
        hints = zip(local, chain(names, repeat("")), strict=False)
        new = {old.token: named(name or old.token, anonymous().token) for old, name in hints}
        self._locals += (variable.token for variable in new.values())
        return substitute(term, new) if new else term

    def _comparison(self, goal: Any) -> Term:
        values, before = self.values, list[Term]()
        values.has_arithmetic = True

        def truth(condition: Goal) -> Term:
            is_plain = isinstance(condition, Compare)
            stated = self._comparison(condition) if is_plain else self.goal(condition)
            flag = self._new("truth")
            before.append(struct("fd_truth" if values.is_finite else "truth", stated, flag))
            return flag

        sides = [values.expression(side, truth) for side in goal.args]
        if self.modes.can_evaluate(sides):
            return struct(TESTS[goal.head], *sides)
        name, signs = ("constrain", CONSTRAINTS) if values.is_finite else ("holds", TESTS)
        compared = struct(signs[goal.head], *sides)
        return joined(",", [*before, struct(name, compared)])

    def _new(self, name: str) -> Term:
        return self._renamed(variable := named(name), [variable], [name])

    def primitive(self, goal: Primitive) -> Term:
        values = self.values
        match goal.name, *goal.args:
            case "nullo", items, *_:
                return struct("=", values.term(items), [])
            case "neq", *sides:
                return struct("dif", *map(values.term, sides))
            case "absento", atom, term:
                return struct("absento", values.term(atom), values.items(term))
            case "typeo", term, cls:
                return struct("typeo", values.term(term), values.types(cls))
            case "distincto", terms:
                return struct(
                    "distinct_items" if values.is_finite else "all_dif", values.items(terms)
                )
            case "domaino", term, integers:
                return values.domains([term], integers)
            case "lesso", *sides:
                values.has_bits = True
                return struct("less", *map(values.term, sides))
            case "circuito", items if not values.has_fractions:
                values.has_arithmetic = values.has_domains = True
                return self._when_known(struct("circuit_from_0", values.items(items)), [items])
            case "cardinalityo", items, counts if not values.has_fractions:
                pairs = [struct("-", *map(values.term, pair)) for pair in counts]
                domain = values.domains(items, [pair[0] for pair in counts])
                counted = struct("global_cardinality", values.items(items), pairs)
                return self._when_known(struct(",", domain, counted), [items])
            case "circuito" | "cardinalityo", *_:
                raise ExportError(
                    f"{goal.name} needs CLP(FD), which cannot be used with fractions."
                )
        raise ExportError(
            f"{goal.name} is not made of goals, so it has no translation. If it is a consulted "
            "predicate, load its file beside the program instead."
        )

    def call(self, goal: Call | Lookup) -> Term:
        if isinstance(goal, Call) and isinstance(goal.head, ListRule):
            return self._on_lists(goal.head, goal.args[: goal.head.required])
        if isinstance(goal, Call) and goal.head is lists.lengtho:
            self.values.has_bits = True
            items, length = self.values.items(goal.args[0]), self.values.term(goal.args[1])
            return self._when_known(struct("length_of", items, length), goal.args)
        if (found := self.predicates.name(goal)) is None:
            assert isinstance(goal, Call)
            return self._inlined(goal)
        name, args = found[0], [*map(self.values.term, found[1])]
        if isinstance(goal, Lookup) or not isinstance(goal.head.tabled, str):
            return struct(name, *args)
        # A moded table must be called with its last argument free.
        best = self._new("best")
        return struct(
            ",", struct(name, *args[:-1], best), struct("unify_with_occurs_check", args[-1], best)
        )

    def _on_lists(self, rule: ListRule, args: tuple[Term, ...]) -> Term:
        if rule is lists.appendo and _clash(spine(args[1])[1], spine(args[2])[1]):
            return "fail"
        if rule is all_domaino:
            return self._when_known(self.values.domains(*args), args[:1])
        # A relation that only reads a list does not care whether it is a tuple.
        reads = rule.ready if rule in (lists.membero, streets.lefto) else ()
        self.values.makes_lists |= not reads and rule is not lists.indexo
        self.values.has_bits |= rule is lists.indexo
        terms = [
            (self.values.items if at in reads else self.values.term)(arg)
            for at, arg in enumerate(args)
        ]
        if rule is lists.indexo:
            *terms, first = terms
            is_valid = type(terms[0]) is int and terms[0] >= first
            is_valid = is_valid or (self.is_on_a_street and is_var(terms[0]))
            goal = struct(f"nth{first}", *terms) if is_valid else struct("item_at", first, *terms)
        elif rule in _LIST_PREDICATES:
            goal = struct(_LIST_PREDICATES[rule], *terms)
        else:
            found = self.predicates.name(Call(rule, args))
            assert found
            goal = struct(found[0], *terms)
        is_step = self.relation == rule.name and self.callers == (rule.name,)
        return goal if is_step else self._when_known(goal, [args[at] for at in rule.ready])

    def _when_known(self, goal: Term, enough: Iterable[Term]) -> Term:
        """`goal`, delayed unless one of the lists that are `enough` to bound it is complete."""
        ends = [spine(term)[1] for term in enough]
        is_open = all(is_var(end) and end.token not in self.modes.lists for end in ends)
        return struct("when_known", ends, goal) if is_open and not self.is_on_a_street else goal

    def _inlined(self, call: Call) -> Term:
        """The goal that a function with no clauses gives for the arguments as they are written."""
        if len(self.callers) > _MAX_DEPTH:
            raise ExportError(
                f"{call.name} has no translation to Prolog: it is recursive, and it lacks "
                "@relation, looks at its arguments in Python or uses a variable from outside. Let "
                "it be a relation that only passes its arguments to goals."
            )
        try:
            if isinstance(call.head.tabled, str) or (call.head.tabled and variables(call)):
                raise OpaqueError("it is tabled, so it must have clauses")
            body, made = unfold(call)
            if self.relation and variables(body).keys() - made - variables(call).keys():
                raise OpaqueError("it uses a variable from outside")
        except OpaqueError as error:
            advice = ", and put it under @relation" if isinstance(call.head, Delayed) else ""
            raise NeedsCallerError(
                f"{self._place(call.name)} has no translation to Prolog: it needs the value of an "
                f"argument in Python ({error}). Let it only pass them to goals{advice}."
            ) from error
        inner = copy(self)
        inner.locality = Locality(body, lambda token: token not in made)
        inner.callers, inner._taken = (*self.callers, call.name), frozenset()
        own = [variable for token, variable in variables(body).items() if token in made]
        return self._renamed(inner.goal(body), own)

    def _read(self, stream: Generated) -> Term:
        cases: list[Goal] = []
        while (both := stream.read().args) and len(cases) < _MAX_CASES:
            cases.append(both[0])
            stream = both[1]
        if both:
            raise ExportError(
                f"{self._place('a generator of alternatives')} may be endless, so it has no "
                "translation to Prolog. Give them in a list, or as the facts of a Relation."
            )
        inner = copy(self)
        inner.locality = Locality(Conjunction(cases), lambda token: True)
        return either(map(inner.goal, cases))

    def subquery(self, goal: Goal) -> Term:
        local, start = self.locality.split(goal, self._taken)[1], len(self._locals)
        inner, (first, *rest) = copy(self), goal.args
        inner.modes = self.modes.without(local)
        inner._taken = self._taken.union(() if isinstance(goal, Not) else variables(first))
        if isinstance(goal, Aggregate):
            parts = [self.values.term(first), inner.goal(rest[0])]
        else:
            parts = [inner.goal(lall(first, *map(Not, rest)))]
        parts, own = self._renamed(parts, local), set(self._locals[start:])
        held = variables(parts)
        outer = [held[token] for token in held if token not in own | self.modes.ground]
        if isinstance(goal, Aggregate):
            return self._aggregate(goal, outer, *parts)
        if isinstance(first, Eq) and not rest and own.isdisjoint(held):
            return struct("dif", *parts[0].args)
        return struct("noto", outer, *parts) if outer else struct("\\+", struct("settled", *parts))

    def _aggregate(self, goal: Aggregate, outer: list[Term], template: Term, inner: Term) -> Term:
        function, result = goal.head, self.values.term(goal.args[2])
        if function in (None, tuple, list, sorted):
            self.values.classes["list"].add(list if function in (list, sorted) else tuple)
            self.values.makes_lists = True
        if function in (None, tuple, list):
            items, inner, fold = result, struct("in_order", goal.name, inner), []
        elif function in _FOLDS:
            items = self._new("items")
            fold = [struct(_FOLDS[function], items, result)]
            self.values.has_arithmetic |= function is sum
            self.values.has_bits = True
        else:
            raise ExportError(
                f"aggregateo with {getattr(function, '__name__', function)} has no translation to "
                "Prolog, which cannot call Python. It can have len, sum, min, max, sorted or tuple."
            )
        if not outer:
            return joined(
                ",", [struct("findall", template, struct("settled", inner), items), *fold]
            )
        collect = struct("findallo", outer, template, inner, items)
        return struct("when_ground", outer, joined(",", [collect, *fold]))


def _clash(a: Term, b: Term) -> bool:
    """True if two terms differ as a tuple does from a list, which Prolog would not see."""
    (items, end), (others, other_end) = spine(a), spine(b)
    return {type(end), type(other_end)} == {tuple, list} or any(map(_clash, items, others))
