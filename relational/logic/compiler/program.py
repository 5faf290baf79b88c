"""The procedures of one query.

Relations are defined afresh for each query, since a global may have been rebound or a list changed.
Only the library's own are kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from threading import RLock
from typing import Any

from relational import kernel
from relational.engine import order, tabling
from relational.engine.context import context_of
from relational.engine.expressions import Compare
from relational.engine.goal import (
    Conjunction,
    Connective,
    Eq,
    Exists,
    Goal,
    Kind,
    Primitive,
    Stream,
)
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Token
from relational.kernel import Builtin, Instruction, Machine, Procedure
from relational.logic.compiler.body import Body
from relational.logic.compiler.definitions import (
    Definition,
    Signature,
    define,
    is_library,
    subgoals,
)
from relational.logic.compiler.expansion import OpaqueCall, Projection, expand
from relational.logic.compiler.lists import Gate
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call, Delayed, ListRule
from relational.logic.goals.subqueries import Aggregate, ForAll, Not, Project

_UNLINKED, _COMPOUND = (ListRule, Delayed), (Connective, Exists)


class _Node:
    """A relation in the call graph.

    `entry` is its procedure. `recursive_entry` is the same but suspends, for a call from a goal
    made at run time: a cycle through an opaque relation cannot be seen beforehand.
    """

    def __init__(self, signature: Signature) -> None:
        self.signature, self.definition = signature, define(signature)
        name, arity = signature.rule.name, signature.fixed.count(None)
        self.entry, self.recursive_entry = Procedure(name, arity), Procedure(name, arity, True)
        self.callees: list[_Node] = []
        self.kind = Kind.EQUATION if self.definition else Kind.OPAQUE
        self.is_late = not self.definition
        self.is_in_recursion = False


class Program:
    def __init__(self, is_traced: bool = False) -> None:
        self.is_traced = is_traced
        self._nodes: dict[Signature, _Node] = {}
        self._gates: dict[Signature, Gate] = {}
        self._kinds: dict[int, tuple[Goal, Kind]] = {}

    def compile(
        self, goal: Goal, border: Border, is_given: Callable[[Token], bool], is_late: bool = False
    ) -> Instruction | None:
        """Instructions that run a goal once."""
        self._link(goal)
        body = Body(self, border, goal, is_given)
        body.is_late = is_late
        try:
            return body.once()
        finally:
            self._kinds.clear()

    def _link(self, goal: Goal) -> None:
        """Define and compile each new relation that a goal can reach."""
        new: list[_Node] = []
        self._discover(goal, new)
        for node in new:
            if node.definition:
                node.callees = self._discover(node.definition.body, new)
                node.is_late = any(type(it) is Project for it in subgoals(node.definition.body))
        if not new:
            return
        for node in _unpeeled(new, lambda node: node.callees):
            node.is_in_recursion = True
        self._classify(new)
        for node in new:
            self._build(node)

    def _discover(self, goal: Goal, new: list[_Node]) -> list[_Node]:
        callees = []
        for call in subgoals(goal):
            if type(call) is Call and not isinstance(call.head, _UNLINKED):
                if (node := self._node(signature := Signature.of(call))) is None:
                    new.append(node := _Node(signature))
                    self._nodes[signature] = node
                callees.append(node)
        return callees

    def _node(self, signature: Signature) -> _Node | None:
        if signature in self._nodes or self is _LIBRARY or not _is_library(signature):
            return self._nodes.get(signature)
        with _LINKING:
            if signature not in _LIBRARY._nodes:
                _LIBRARY._link(signature.call([0] * signature.fixed.count(None)))
            self._nodes[signature] = node = _LIBRARY._nodes[signature]
        return node

    def _classify(self, new: list[_Node]) -> None:
        callers: dict[_Node, list[_Node]] = {node: [] for node in new}
        for node in new:
            for callee in node.callees:
                callers.get(callee, []).append(node)
        # What both reaches a cycle and is reached from one is on one, or between two.
        for node in _unpeeled([it for it in new if it.is_in_recursion], callers.__getitem__):
            node.entry.suspends = True
        work = new.copy()
        while work:
            node = work.pop()
            self._kinds.clear()
            kinds = [node.kind, self.kind(node.definition.body) if node.definition else node.kind]
            kinds += [Kind.RECURSION] if node.entry.suspends or node.signature.rule.tabled else []
            kind = max(kinds)
            is_late = node.is_late or any(callee.is_late for callee in node.callees)
            if (kind, is_late) != (node.kind, node.is_late):
                node.kind, node.is_late = kind, is_late
                work += callers[node]
        self._kinds.clear()

    def _build(self, node: _Node) -> None:
        signature, procedure = node.signature, node.entry
        name, mode = signature.rule.name, signature.rule.tabled
        if mode:
            procedure = Procedure("", procedure.arity)
            tabled = tabling.Tabled(
                name,
                procedure,
                mode if isinstance(mode, str) else "",
                proves=signature.rule.extra_args > 0,
            )
            node.entry.add(_clause(procedure.arity, tabling.call_tabled, tabled))
        if node.definition is None or not self._define(node, node.definition, procedure):
            procedure.add(_clause(procedure.arity, OpaqueCall(self._expand, signature).enter))
        if node.is_late:
            for clause in node.entry.clauses():
                node.recursive_entry.add(clause)

    def _define(self, node: _Node, definition: Definition, procedure: Procedure) -> bool:
        body = _body(self, definition)
        body.planning = order.OFTEN if node.is_in_recursion else order.ONCE
        try:
            body.define(procedure, definition.parameters)
        except RecursionError:  # Its terms are too deep for clauses.
            for clause in procedure.clauses():
                procedure.erase(clause)
            return False
        return True

    def _expand(self, goal: Goal, border: Border, is_given: Callable[[Token], bool]) -> Any:
        return self.compile(goal, border, is_given, is_late=True) or True

    def kind(self, goal: Goal) -> Kind:
        if not isinstance(goal, _COMPOUND):
            return self._own_kind(goal)
        known = self._kinds
        if id(goal) not in known:
            nested, stack = [], list[Goal]((goal,))
            while stack:
                nested.append(part := stack.pop())
                stack += [it for it in _parts(part) if _parts(it) and id(it) not in known]
            for part in reversed(nested):
                kinds = [
                    known[id(it)][1] if _parts(it) else self._own_kind(it) for it in _parts(part)
                ]
                kinds.append(self._own_kind(part))
                known[id(part)] = part, max(kinds)
        return known[id(goal)][1]

    def _own_kind(self, goal: Goal) -> Kind:
        match goal:
            case Call() if isinstance(goal.head, ListRule):
                return goal.head.kind
            case Call():
                node = None if isinstance(goal.head, Delayed) else self._node(Signature.of(goal))
                return Kind.OPAQUE if node is None else node.kind
            case Eq() | Conjunction() | Exists():
                return Kind.EQUATION
            case Connective():
                return Kind.CHOICE if len(goal.args) > 1 else Kind.EQUATION
            case Compare() | Not() | ForAll() | Aggregate():
                return Kind.TEST
            case Lookup():
                return Kind.LOOKUP
            case Primitive():
                return goal.head.kind
            case Project() | Stream():
                return Kind.OPAQUE if type(goal) is Stream else Kind.TEST
        return Kind.BARRIER

    def call(self, signature: Signature, terms: list[Any], body: Body) -> Instruction:
        if isinstance(signature.rule, ListRule):
            if body.itself and body.itself[0] == signature:
                return kernel.Call(body.itself[1], terms)
            return Builtin(_gate(signature).enter, terms)
        if isinstance(signature.rule, Delayed):
            return Builtin(_suspended, [OpaqueCall(self._expand, signature).enter, *terms])
        if (node := self._node(signature)) is None:
            self._link(signature.call(terms))
            node = self._nodes[signature]
        return kernel.Call(
            node.recursive_entry if body.is_late and node.is_late else node.entry, terms
        )

    def late(self, goal: Project | Stream, terms: list[Any], body: Body) -> Instruction:
        if isinstance(goal, Project):
            return Builtin(Projection(self._expand, goal.head, body.is_late).resume, terms)
        return Builtin(_suspended, [partial(_read, self._expand, goal)])


def _read(compile: Any, stream: Stream, machine: Machine) -> Any:
    context_of(machine).forbid_speculation()
    return expand(machine, compile, stream.read, is_repeatable=False)


def _suspended(machine: Machine, function: Callable[..., Any], *terms: Any) -> Instruction:
    return kernel.suspension(Builtin(function, [*terms]))


def _parts(goal: Goal) -> tuple[Goal, ...]:
    return (
        goal.args if isinstance(goal, Connective) else goal.args[:1] if type(goal) is Exists else ()
    )


def _body(program: Program, definition: Definition) -> Body:
    given = {parameter.token for parameter in definition.parameters}
    return Body(program, definition.border, definition.body, given.__contains__)


def _clause(arity: int, function: Callable[..., Any], *first: Any) -> kernel.Clause:
    """A clause that hands its arguments to a builtin."""
    head = [kernel.Cell(stamp) for stamp in range(arity)]
    return kernel.compile_clause(head, [Builtin(function, [*first, *head])])


def _unpeeled(nodes: list[_Node], following: Callable[[_Node], Iterable[_Node]]) -> list[_Node]:
    """What is left of a graph once each node that none leads to is taken away, again and again."""
    entries = dict.fromkeys(nodes, 0)
    for node in nodes:
        for other in following(node):
            if other in entries:
                entries[other] += 1
    free = [node for node in nodes if not entries[node]]
    for node in free:
        for other in following(node):
            if other in entries:
                entries[other] -= 1
                free += [] if entries[other] else [other]
    return [node for node in nodes if entries[node]]


def _is_library(signature: Signature) -> bool:
    return is_library(signature.rule) and all(
        it is None or it in (list, tuple) for it in signature.fixed
    )


def _gate(signature: Signature) -> Gate:
    with _LINKING:
        if (gate := _LIBRARY._gates.get(signature)) is None:
            gate = _LIBRARY._gates[signature] = Gate(signature)
            try:
                definition = define(signature, trusted=True)
                assert definition, f"{signature.rule.name} must not look at its arguments"
                for procedure in (gate.whole, gate.stepwise):
                    body = _body(_LIBRARY, definition)
                    body.planning = order.OFTEN
                    body.itself = (signature, procedure) if procedure is gate.whole else None
                    body.define(procedure, definition.parameters)
            except BaseException:
                del _LIBRARY._gates[signature]
                raise
        return gate


_LIBRARY, _LINKING = Program(), RLock()
