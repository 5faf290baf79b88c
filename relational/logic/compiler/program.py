"""The procedures of one query.

A relation's procedure is kept from one query to the next, for as long as nothing that it was made
from has changed. It depends on no query, so the answers do not depend on what was asked before.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from relational import kernel
from relational.engine import order, tabling
from relational.engine.context import Context, context_of
from relational.engine.expressions import Compare
from relational.engine.goal import (
    Connective,
    Disjunction,
    Eq,
    Exists,
    Generated,
    Goal,
    Kind,
    Primitive,
)
from relational.engine.terms.border import Border
from relational.engine.terms.values import KINDS
from relational.engine.terms.variables import Token
from relational.kernel import Builtin, Instruction, Machine, Procedure, Store
from relational.logic.compiler.body import Body
from relational.logic.compiler.definitions import (
    Definition,
    Signature,
    define,
    inspected,
    subgoals,
)
from relational.logic.compiler.expansion import OpaqueCall, Projection, read_stream
from relational.logic.compiler.graphs import components
from relational.logic.compiler.lists import ListCall
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call, Delayed, ListRule
from relational.logic.goals.subqueries import Aggregate, ForAll, Not, Project
from relational.logic.inspector.findings import Findings

T = TypeVar("T")
# A relation that is given a new function in each query keeps only so many of its versions.
_MAX_VERSIONS = 64
_JOINS = Connective, Exists
_TESTS = Compare, Not, ForAll, Aggregate, Project
_OTHER_KINDS: dict[type, Kind] = {Lookup: Kind.LOOKUP, Generated: Kind.OPAQUE}


class Compiled:
    """A relation, for one signature. It has no `definition` if it is opaque."""

    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.findings, self.definition = inspected(signature)
        goals = self.definition.goals if self.definition else []
        self.callees: list[Compiled] = []
        self.kind = Kind.EQUATION if self.definition else Kind.OPAQUE
        self.is_recursive = False
        # True if it may come to call Python for a goal, which may close a cycle unforeseen.
        self.expands = not self.definition or any(type(goal) is Project for goal in goals)
        # By how the procedure is planned, and whether it suspends.
        self.procedures: dict[tuple[order.Planning, bool], Procedure] = {}
        self._lookups = {
            (goal.head, len(goal.args)): goal.head.procedure(len(goal.args))
            for goal in goals
            if type(goal) is Lookup
        }
        self._registered = KINDS.registered

    def is_current(self) -> bool:
        for (facts, arity), procedure in self._lookups.items():
            if facts.procedure(arity) is not procedure:
                return False
        snapshot = self.findings.snapshot
        # An impure function is called at each use, so its goal cannot go stale.
        if not (snapshot.is_complete or self.findings.impurity):
            return False
        return self._registered == KINDS.registered and snapshot.is_current()


class Procedures:
    """A traced program compiles the user's relations for itself, and shares only the library's."""

    def __init__(self, is_traced: bool = False) -> None:
        self.is_traced = is_traced
        self._relations: dict[Signature, Compiled] = {}
        # What the goals of each opaque relation have called so far.
        self._late_callees: dict[Compiled, set[Compiled]] = {}
        self._kinds: dict[int, tuple[Goal, Kind]] = {}
        # Other queries see a procedure only once it is whole, and all those that it calls.
        self._procedures: dict[tuple[Compiled, order.Planning, bool], Procedure] = {}
        self._list_calls: dict[Signature, ListCall] = {}
        self._unfilled: list[Callable[[], None]] = []

    def compile(
        self, goal: Goal, border: Border, is_given: Callable[[Token], bool], is_late: bool = False
    ) -> Instruction | None:
        """Instructions that run a goal once."""
        body = Body(self, border, goal, is_given)
        body.is_late = is_late
        return self._whole(body.once)

    def compile_late(
        self,
        goal: Goal,
        border: Border,
        is_given: Callable[[Token], bool],
        caller: Signature | None,
    ) -> Any:
        """The outcome of a goal that was made while the query ran."""
        if caller in self._relations:
            callees = self._late_callees.setdefault(self._relations[caller], set())
            callees.update(map(self.relation, _calls(subgoals(goal))))
        return self.compile(goal, border, is_given, is_late=True) or True

    def leads_to(self, goal: Goal, signature: Signature) -> bool:
        """True if a goal is known to come to a call of this relation."""
        found = components(
            map(self.relation, _calls(subgoals(goal))),
            lambda caller: (*caller.callees, *self._late_callees.get(caller, ())),
        )
        return any(each.signature == signature for component in found for each in component)

    def _whole(self, build: Callable[[], T]) -> T:
        """Build something, and then all the procedures that it calls."""
        try:
            built = build()
            while self._unfilled:
                self._unfilled.pop()()
            for (relation, planning, suspends), procedure in self._procedures.items():
                relation.procedures[planning, suspends] = procedure
            for signature, list_call in self._list_calls.items():
                signature.rule.compiled[signature] = list_call
            return built
        finally:
            self._kinds, self._procedures, self._list_calls, self._unfilled = {}, {}, {}, []

    def _is_shared(self, signature: Signature) -> bool:
        return not self.is_traced or signature.is_library

    def relation(self, signature: Signature) -> Compiled:
        """A relation, as this query has it."""
        if known := self._relations.get(signature):
            return known
        if not self._reuse(signature):
            self._link(signature)
        return self._relations[signature]

    def _reuse(self, signature: Signature) -> bool:
        """Take a relation from an earlier query, if it and all that it calls are unchanged."""
        kept = signature.rule.compiled.get(signature)
        if kept is None or not self._is_shared(signature):
            return False
        found: dict[Signature, Compiled] = {}
        stack = [kept]
        while stack:
            relation = stack.pop()
            known = self._relations.get(relation.signature) or found.get(relation.signature)
            if known is None and relation.is_current():
                found[relation.signature] = relation
                stack += relation.callees
            elif known is not relation:
                return False
        self._relations |= found
        return True

    def _link(self, signature: Signature) -> None:
        """Define a relation and each new one that it can reach, and find their recursions."""
        new = {signature: Compiled(signature)}
        for relation in (pending := list(new.values())):
            for callee in _calls(relation.definition.goals) if relation.definition else ():
                if callee not in new and callee not in self._relations and not self._reuse(callee):
                    new[callee] = Compiled(callee)
                    pending.append(new[callee])
                relation.callees.append(new.get(callee) or self._relations[callee])
        self._relations |= new
        for component in components(
            pending, lambda caller: (each for each in caller.callees if each.signature in new)
        ):
            self._classify(component)
        for each, relation in new.items():
            if self._is_shared(each):
                if len(each.rule.compiled) >= _MAX_VERSIONS:
                    each.rule.compiled.clear()
                each.rule.compiled[each] = relation

    def _classify(self, component: list[Compiled]) -> None:
        """Say what relations are, once that is known of all the others that they call."""
        first = component[0]
        is_recursive = len(component) > 1 or first in first.callees
        kinds = [self.kind(each.definition.body) for each in component if each.definition]
        if is_recursive or first.signature.rule.tabled:
            kinds.append(Kind.RECURSION)
        kind = max([first.kind, *kinds])
        expands = any(other.expands for each in component for other in (each, *each.callees))
        for each in component:
            each.kind, each.is_recursive, each.expands = kind, is_recursive, expands
        self._kinds = {}

    def kind(self, goal: Goal) -> Kind:
        if isinstance(goal, Eq):
            return Kind.EQUATION
        if isinstance(goal, _JOINS):
            return (self._kinds.get(id(goal)) or self._joined_kind(goal))[1]
        if isinstance(goal, Primitive):
            return goal.head.kind
        if isinstance(goal, Call):
            if isinstance(goal.head, ListRule):
                return goal.head.kind
            is_delayed = isinstance(goal.head, Delayed)
            return Kind.OPAQUE if is_delayed else self.relation(Signature.of(goal)).kind
        if isinstance(goal, _TESTS):
            return Kind.TEST
        return _OTHER_KINDS.get(type(goal), Kind.BARRIER)

    def _joined_kind(self, goal: Goal) -> tuple[Goal, Kind]:
        """From the inside out, so that deep nesting needs no recursion."""
        known, nested = self._kinds, [goal]
        for whole in nested:
            nested += [
                part for part in _parts(whole) if isinstance(part, _JOINS) and id(part) not in known
            ]
        for whole in reversed(nested):
            own = Kind.CHOICE if type(whole) is Disjunction and whole.args[1:] else Kind.EQUATION
            known[id(whole)] = whole, max([own, *map(self.kind, _parts(whole))])
        return known[id(goal)]

    def call(self, signature: Signature, terms: list[Any], body: Body) -> tuple[Kind, Instruction]:
        rule = signature.rule
        if isinstance(rule, ListRule):
            if body.itself and body.itself[0] == signature:
                return rule.kind, kernel.Call(body.itself[1], terms)
            list_call = rule.compiled.get(signature) or self._list_call(signature)
            return rule.kind, Builtin(list_call.enter, terms)
        if isinstance(rule, Delayed):
            enter = OpaqueCall(_program, signature, Findings()).enter
            return Kind.OPAQUE, Builtin(_suspended, [enter, *terms])
        relation = self.relation(signature)
        is_often = relation.is_recursive or (body.planning is order.OFTEN and not rule.tabled)
        suspends = relation.is_recursive or (body.is_late and relation.expands)
        procedure = self._procedure(relation, order.OFTEN if is_often else order.ONCE, suspends)
        return relation.kind, kernel.Call(procedure, terms)

    def late(self, goal: Project | Generated, terms: list[Any], body: Body) -> Instruction:
        if isinstance(goal, Project):
            return Builtin(Projection(_program, goal.head, body.is_late).resume, terms)
        return Builtin(_suspended, [read_stream, _program, goal.read])

    def _procedure(self, relation: Compiled, planning: order.Planning, suspends: bool) -> Procedure:
        key, signature = (relation, planning, suspends), relation.signature
        if procedure := relation.procedures.get(key[1:]) or self._procedures.get(key):
            return procedure
        if self.is_traced and signature.is_library:
            library = Procedures()
            return library._whole(lambda: library._procedure(*key))
        # This one only passes its calls on, since there must be one table for them all.
        is_relay = suspends and not relation.is_recursive
        name = "" if is_relay else signature.rule.name
        procedure = self._procedures[key] = Procedure(name, signature.arity, suspends)
        fill = self._relay if is_relay else self._fill
        self._unfilled.append(lambda: fill(procedure, relation, planning))
        return procedure

    def _relay(self, procedure: Procedure, relation: Compiled, planning: order.Planning) -> None:
        target = self._procedure(relation, planning, False)
        procedure.add(_clause(procedure.arity, lambda head: kernel.Call(target, head)))

    def _fill(self, procedure: Procedure, relation: Compiled, planning: order.Planning) -> None:
        signature, arity = relation.signature, procedure.arity
        if mode := signature.rule.tabled:
            entry, procedure = procedure, Procedure("", arity)
            rule, best = signature.rule, mode if isinstance(mode, str) else ""
            tabled = tabling.Tabled(rule.name, procedure, best, proves=rule.extra_args > 0)
            entry.add(_clause(arity, lambda head: Builtin(tabling.call_tabled, [tabled, *head])))
        if relation.definition:
            try:
                return self._define(procedure, relation.definition, planning)
            except RecursionError:  # Its terms are too deep for clauses.
                for clause in procedure.clauses():
                    procedure.erase(clause)
        opaque = OpaqueCall(_program, signature, relation.findings)
        return procedure.add(_clause(arity, lambda head: Builtin(opaque.enter, head)))

    def _define(
        self,
        procedure: Procedure,
        definition: Definition,
        planning: order.Planning,
        itself: Signature | None = None,
    ) -> None:
        given = {parameter.token for parameter in definition.parameters}
        body = Body(self, definition.border, definition.body, given.__contains__)
        body.planning, body.itself = planning, itself and (itself, procedure)
        body.define(procedure, definition.parameters)

    def _list_call(self, signature: Signature) -> ListCall:
        if list_call := self._list_calls.get(signature):
            return list_call
        if self.is_traced:
            library = Procedures()
            return library._whole(lambda: library._list_call(signature))
        list_call = self._list_calls[signature] = ListCall(signature)
        definition = define(signature, Findings())
        self._define(list_call.whole, definition, order.OFTEN, signature)
        self._define(list_call.stepwise, definition, order.OFTEN)
        return list_call


def program_of(context: Context) -> Procedures:
    """The procedures that have been compiled from Python's goals for a query."""
    if Procedures not in context.cache:
        context.cache[Procedures] = Procedures(is_traced=context.trace is not None)
    program: Procedures = context.cache[Procedures]
    return program


def _program(machine: Machine) -> Procedures:
    return program_of(context_of(machine))


def _suspended(machine: Machine, function: Callable[..., Any], *terms: Any) -> Instruction:
    return kernel.suspension(Builtin(function, [*terms]))


def _calls(goals: Iterable[Goal]) -> list[Signature]:
    """The relations that are called, less the library's on lists and those that `fresh` makes."""
    calls = [goal for goal in goals if type(goal) is Call]
    return [Signature.of(call) for call in calls if not isinstance(call.head, (ListRule, Delayed))]


def _parts(goal: Goal) -> tuple[Goal, ...]:
    return goal.args[:1] if type(goal) is Exists else goal.args


def _clause(arity: int, goal: Callable[[list[Any]], Instruction]) -> kernel.Clause:
    """A clause that hands its arguments to one goal."""
    store = Store()
    head = [store.fresh() for _ in range(arity)]
    return kernel.compile_clause(head, [goal(head.copy())])
