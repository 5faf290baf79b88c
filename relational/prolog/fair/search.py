"""Pure predicates under the fair search and the planner.

Each gets a second procedure, whose clauses take turns and whose logical goals are planned together.
A cut is safe only in a depth-first search, so any other goal runs in one of its own.
"""

from typing import Any

from relational.engine import order, planner
from relational.engine.context import context_of
from relational.engine.delays import Functor
from relational.engine.goal import Kind
from relational.kernel import (
    NIL,
    Builtin,
    Call,
    Clause,
    Instruction,
    Machine,
    Outcome,
    Procedure,
    Struct,
    Test,
    cells,
    deref,
)
from relational.prolog.fair.purity import Analysis, key_of
from relational.prolog.runtime import arguments, compiler, grammar, running
from relational.prolog.runtime.database import Module
from relational.prolog.runtime.libraries import Purity, core, keys_in
from relational.prolog.runtime.predicates import Predicate, on_first_call
from relational.prolog.terms import Key, joined, match, operands, parts, struct

_CALLS = frozenset(keys_in("call/1,2,3,4 phrase/2,3"))


class Fair:
    """The scope of a module's fair procedures, for one version of the program."""

    def __init__(self, module: Module, analysis: Analysis) -> None:
        self.module = module
        self.analysis = analysis
        self._procedures: dict[Predicate, Procedure] = {}

    @classmethod
    def of(cls, module: Module) -> "Fair":
        derived = module.database.derived
        if (cls, module) not in derived:
            analysis = derived.setdefault(Analysis, Analysis(module.database))
            derived[cls, module] = cls(module, analysis)
        made: Fair = derived[cls, module]
        return made

    def is_built_in(self, key: Key) -> bool:
        return False

    def instruction(self, key: Key, args: list[Any]) -> Instruction:
        if key[0] == "$plan":
            return Builtin(planner.plan, list(map(self._step, args)))
        goal = args[0] if key == ("$in_order", 1) else Struct(key[0], args)
        predicate = self.module.defined(key)
        if predicate and self.analysis.is_free(predicate):
            return Call(self._procedure(predicate), list(args))
        if key in _CALLS and not predicate and (opened := self._opened(key, args)):
            return opened
        has_effects = self.has_effects(goal)
        if not (predicate or has_effects or core.is_control(key) or key[0] == "$in_order"):
            direct = self.module.instruction(key, args)
            found = self.module.libraries.find(key)
            if isinstance(direct, Test) or (found and found.cut_free):
                return direct
        return Builtin(self._in_order, [has_effects, goal])

    def has_effects(self, goal: object) -> bool:
        return self.analysis.purity(self.module, goal) is Purity.EFFECTFUL

    def rule(self, clause: Clause) -> tuple[list[Any], object]:
        """The arguments of a clause's head, and its body."""
        head, body = clause.source.args
        return parts(head)[1], body

    def _opened(self, key: Key, args: list[Any]) -> Instruction | None:
        """For `call/N` or `phrase/3` of a predicate whose clauses may take turns, its call."""
        name, own = parts(args[0])
        args = [*own, *args[1:], NIL] if key == ("phrase", 2) else [*own, *args[1:]]
        predicate = self.module.defined((name, len(args)))
        if not (predicate and self.analysis.is_free(predicate)):
            return None
        call = Call(self._procedure(predicate), args)
        return Builtin(_phrase, [call.procedure, *args]) if key[0] == "phrase" else call

    def _in_order(self, machine: Machine, has_effects: bool, goal: object) -> Outcome:
        if has_effects:
            context_of(machine).forbid_speculation()  # Never on speculation.
        return running.depth_first(self.module, machine, goal).outcomes()

    def _step(self, goal: object) -> Struct:
        key, args = arguments.goal(goal)
        call = self.call(goal) if core.is_control(key) else self.instruction(key, args)
        return Struct(Functor(call), call.args)

    def call(self, body: object, planning: order.Planning | None = None) -> Call:
        """A call of a procedure that is made for a body."""
        head = cells(body)
        procedure = Procedure("", len(head))
        body = body if planning is None else self._arranged(body, planning)
        procedure.add(compiler.compile_rule(head, body, self))
        return Call(procedure, head)

    def _procedure(self, predicate: Predicate, extra: int = 0) -> Procedure:
        if not self.analysis.bodies(predicate):
            return predicate.entry
        if predicate.module != self.module.name:
            return Fair.of(self.module.database.modules[predicate.module])._procedure(predicate)

        def fill(procedure: Procedure) -> None:
            planning = order.OFTEN if self.analysis.is_recursive(predicate) else order.ONCE
            sources = map(self.rule, predicate.procedure.clauses())
            rules = [(head, self._arranged(body, planning)) for head, body in sources]
            for clause in [compiler.compile_rule(*rule, self) for rule in rules]:
                procedure.add(clause)

        if predicate not in self._procedures:
            name, arity = predicate.key
            self._procedures[predicate] = Procedure(name, arity + extra, suspends=True)
            on_first_call(self._procedures[predicate], fill)
        return self._procedures[predicate]

    def _arranged(self, body: object, planning: order.Planning) -> object:
        """A body with its equations first, and with `'$plan'` around each run of logical goals."""
        items = [
            order.Item(self.kind(goal), Instruction([self._inside(goal, planning)]))
            for goal in operands(body, ",")
        ]
        goals = [
            Struct("$plan", [each.instruction.args[0] for each in run])
            if isinstance(run, list)
            else run.instruction.args[0]
            for run in order.arranged(items, planning)
        ]
        return joined(",", goals)

    def _inside(self, goal: object, planning: order.Planning) -> object:
        if sides := match(goal, ";", 2) or match(goal, "|", 2):
            return Struct(";", [self._arranged(side, planning) for side in sides])
        return struct("$in_order", goal) if key_of(goal) in compiler.CONNECTIVES else goal

    def kind(self, goal: object) -> Kind:
        if self.analysis.purity(self.module, goal) is not Purity.LOGICAL:
            return Kind.BARRIER
        key, args = arguments.goal(goal)
        if predicate := self.module.defined(key):
            return Kind.RECURSION if self.analysis.bodies(predicate) else Kind.LOOKUP
        if key == ("=", 2) or (key == ("length", 2) and isinstance(deref(args[1]), int)):
            return Kind.EQUATION
        return Kind.CONSTRAINT if key == ("dif", 2) else Kind.RECURSION


def _phrase(machine: Machine, nonterminal: Procedure, *args: object) -> Outcome:
    grammar.check_lists(*args[-2:])
    return Call(nonterminal, list(args))


def fair_query(module: Module, goal: object) -> object:
    """A goal whose first conjuncts are searched fairly, as far as one with a cut or an effect."""
    compiler.skeleton(goal)
    analysis, goals = Fair.of(module).analysis, list(operands(goal, ","))
    count = next(
        (at for at, each in enumerate(goals) if not analysis.is_free_body(module, each)), len(goals)
    )
    return joined(",", [struct("$fair", joined(",", goals[:count])), *goals[count:]])


@core.builtin("$fair/1", transparent=True)
def _search(module: Module, machine: Machine, goal: object) -> Outcome:
    return running.fairly(machine, Fair.of(module).call(goal, order.ONCE))
