"""Clauses that build their own proof, in the form that `engine.proofs` describes.

Each goal of a body becomes `'$prove'(Prover, Goal, Proof)`, and the control constructs stay as they
are. So cuts and effects are those of the program, which runs only once.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from relational.engine import order
from relational.engine.goal import Kind
from relational.engine.proofs import Site
from relational.kernel import (
    NIL,
    Builtin,
    Call,
    Cell,
    Clause,
    Instruction,
    Machine,
    Outcome,
    Procedure,
    Struct,
    Test,
    chain,
    deref,
    make_list,
    spine,
)
from relational.prolog.fair.search import Fair
from relational.prolog.runtime import arguments, calls, compiler, grammar, running
from relational.prolog.runtime.database import Module
from relational.prolog.runtime.libraries import core, keys_in
from relational.prolog.runtime.predicates import Predicate
from relational.prolog.terms import Key, compound, joined, match, operands, parts, struct

_UNSHOWN = frozenset(keys_in("=/2 !/0 true/0"))
# These may be false of the values that come later, so they are shown as they were called.
_TESTS = frozenset(keys_in(r"\+/1 not/1 var/1 \=/2 \==/2"))
# The goals of these take their place in a proof. The numbers are the places of the goals.
_WRAPPERS = {("once", 1): (0,), ("ignore", 1): (0,), ("catch", 3): (0, 2), ("^", 2): (1,)}
# Under these go the proofs of all the answers that they looked at.
_AGGREGATES = {
    **dict.fromkeys(keys_in("findall/3,4 bagof/3 setof/3 aggregate_all/3 aggregate/3"), (1,)),
    ("forall", 2): (0, 1),
}


class Prover:
    """Proves a module's goals in Prolog's order. `site` shows one, and `of` gives other provers."""

    def __init__(self, module: Module, site: Site, of: Callable[[Module], "Prover"]) -> None:
        self.module, self.site, self.of = module, site, of
        self._procedures: dict[Predicate, tuple[int, Procedure]] = {}
        self._clauses: dict[Clause, Clause] = {}

    @cached_property
    def fair(self) -> "_FairProver":
        return _FairProver(self)

    def goal(self, goal: object, proof: object) -> Struct:
        return struct("$prove", self, goal, proof)

    def rewritten(self, body: object, proof: object, fresh: Any = Cell) -> object:
        """A body that also binds `proof` to the entries for its goals."""
        goals: list[object] = []
        entries: list[object] = []
        for goal in operands(body, ","):
            key, args = (("call", 1), []) if isinstance(goal, Cell) else arguments.goal(goal)
            if key not in _UNSHOWN:
                entries.append(make_list([below := fresh()]))
                is_branching = key in compiler.CONNECTIVES and key != ("\\+", 1)
                goal = (
                    self._branches(key, args, below, fresh)
                    if is_branching
                    else self.goal(goal, below)
                )
            goals.append(goal)
        return joined(",", [*goals, struct("=", proof, make_list(entries))] if entries else goals)

    def _branches(self, key: Key, args: list[Any], proof: object, fresh: Any) -> Struct:
        left, right = args
        if key[0] in ("->", "*->"):
            first, rest = fresh(), fresh()
            both = struct("=", proof, make_list([make_list([first]), make_list([rest])]))
            then = struct(",", self.rewritten(right, rest, fresh), both)
            return struct(key[0], self.rewritten(left, first, fresh), then)
        if not (sides := match(left, "->", 2) or match(left, "*->", 2)):
            return Struct(";", [self.rewritten(side, proof, fresh) for side in args])
        otherwise = struct(",", struct("$refuted", sides[0]), right)
        cases = self._branches((parts(left)[0], 2), sides, proof, fresh)
        return struct(";", cases, self.rewritten(otherwise, proof, fresh))

    def prove(self, machine: Machine, goal: object, proof: object) -> Outcome:
        goal = self.unwrapped(machine, goal)
        key, args = arguments.goal(goal)
        if key == (":", 2) and (module := self.module.stripped(goal)[0]).own():
            return self.of(module).prove(machine, self.module.stripped(goal)[1], proof)
        if predicate := self.module.defined(key):
            return self.entered(machine, goal, proof, self.home(predicate)._procedure(predicate))
        if key == ("$fair", 1):
            body = self.rewritten(args[0], proof, machine.fresh)
            return running.fairly(machine, self.fair.call(body, order.ONCE))
        if key == ("$refuted", 1):
            return self.show(machine, machine.copy(struct("\\+", *args)), proof)
        if key in _AGGREGATES:
            return self._aggregate(machine, goal, proof)
        if key in _TESTS:
            self.show(machine, machine.copy(goal), proof)
        elif key in compiler.CONNECTIVES:
            compiler.skeleton(goal)
            goal = self.rewritten(goal, proof, machine.fresh)
        elif key in _WRAPPERS:
            inner = [
                self.goal(arg, proof) if at in _WRAPPERS[key] else arg
                for at, arg in enumerate(args)
            ]
            goal = Struct(key[0], inner)
        elif key not in _UNSHOWN:
            self.show(machine, goal, proof)
        return calls.call(self.module, machine, goal)

    def unwrapped(self, machine: Machine, goal: object) -> object:
        """The goal that a call of `call/N` or `phrase/2,3` comes to."""
        while True:
            (name, _), args = arguments.goal(goal)
            if not args or arguments.is_unbound(args[0]):
                return deref(goal)
            if name == "call":
                goal = _extended(args[0], args[1:])
            elif name == "phrase" and len(args) in (2, 3):
                start, end = [*args[1:], NIL][:2]
                grammar.check_lists(start, end)
                goal = grammar.phrase(args[0], start, end, machine.fresh)
            else:
                return deref(goal)

    def show(self, machine: Machine, goal: object, proof: object, below: object = NIL) -> bool:
        return machine.unify(proof, make_list([make_list([self.site, goal, below])]))

    def entered(
        self, machine: Machine, goal: object, proof: object, procedure: Procedure | None
    ) -> Instruction:
        """Show a call of the program's predicate, and make it: with no `procedure`, as it is."""
        self.show(machine, goal, proof, below := machine.fresh())
        if procedure is None:
            return calls.call(self.module, machine, goal)
        key, args = arguments.goal(goal)
        if (predicate := self.module.defined(key)) and predicate.meta:
            return self.module.meta_call(predicate, procedure, [*args, below])
        return Call(procedure, [*args, below])

    def home(self, predicate: Predicate) -> "Prover":
        return self.of(self.module.database.modules[predicate.module])

    def _procedure(self, predicate: Predicate) -> Procedure | None:
        """The predicate with one more argument, for the proof. Facts need none."""
        if not Fair.of(self.module).analysis.bodies(predicate):
            return None
        generation, (name, arity) = predicate.procedure.generation, predicate.key
        if self._procedures.get(predicate, (None,))[0] != generation:
            entry = procedure = Procedure(name, arity + 1, suspends=True)
            if predicate.connect:
                predicate.connect(entry, procedure := Procedure("", arity + 1), proves=True)
            for clause in predicate.procedure.clauses():
                if clause not in self._clauses:
                    self._clauses[clause] = compiler.compile_rule(*self.rule(clause), self.module)
                procedure.add(self._clauses[clause])
            self._procedures[predicate] = generation, entry
        return self._procedures[predicate][1]

    def rule(self, clause: Clause) -> tuple[list[Any], object]:
        """The arguments of a clause's head, and its body, both rewritten."""
        (head, body), proof = clause.source.args, Cell()
        return [*parts(head)[1], proof], self.rewritten(body, proof)

    def _aggregate(self, machine: Machine, goal: object, proof: object) -> Outcome:
        (key, args), below = arguments.goal(goal), machine.fresh()
        items, args = _Items(self), list(args)
        for place in _AGGREGATES[key]:
            args[place] = items.noting(args[place])
        self.show(machine, goal, proof, below)
        call = Builtin(lambda machine: calls.call(self.module, machine, Struct(key[0], args)), [])
        return chain([call, Test(items.deliver, [below])]) or True


def _extended(closure: object, extra: list[Any]) -> object:
    if sides := match(closure, ":", 2):
        return struct(":", sides[0], _extended(sides[1], extra))
    (name, _), own = arguments.goal(closure)
    return compound(name, [*own, *extra])


class _Items:
    """The proofs of the answers that an aggregate has looked at."""

    def __init__(self, prover: Prover) -> None:
        self.prover = prover
        # Each goal, with a copy of it and of its proof at an answer.
        self._found: list[tuple[object, list[Any]]] = []

    def noting(self, goal: object) -> Struct:
        """The goal, with no variable added, as `bagof/3` would group by that."""
        if sides := match(goal, "^", 2):
            return struct("^", sides[0], self.noting(sides[1]))
        return struct("$noting", self, goal)

    def run(self, machine: Machine, goal: object) -> Outcome:
        def note(machine: Machine, proof: object) -> bool:
            self._found.append((goal, spine(machine.copy(make_list([goal, proof])))[0]))
            return True

        proof = machine.fresh()
        return chain([Builtin(self.prover.prove, [goal, proof]), Test(note, [proof])]) or True

    def deliver(self, machine: Machine, below: object) -> bool:
        """`bagof/3` has an answer for each group, and has bound what tells them apart."""
        own = [
            proof for goal, (copy, proof) in self._found if machine.trial(goal, copy) is not None
        ]
        return machine.unify(below, make_list([make_list([proof]) for proof in own]))


class _FairProver(Fair):
    """The scope of the rewritten clauses of pure predicates, which take turns and are planned."""

    def __init__(self, prover: Prover) -> None:
        super().__init__(prover.module, Fair.of(prover.module).analysis)
        self.prover = prover

    def instruction(self, key: Key, args: list[Any]) -> Instruction:
        if key == ("$prove", 3):
            return Builtin(self.prove, args[1:])
        return super().instruction(key, args)

    def kind(self, goal: object) -> Kind:
        proved = match(goal, "$prove", 3)
        return super().kind(proved[1] if proved else goal)

    def rule(self, clause: Clause) -> tuple[list[Any], object]:
        return self.prover.rule(clause)

    def prove(self, machine: Machine, goal: object, proof: object) -> Outcome:
        prover, goal = self.prover, self.prover.unwrapped(machine, goal)
        key, args = arguments.goal(goal)
        predicate = self.module.defined(key)
        if predicate and self.analysis.is_free(predicate):
            has_rules = self.analysis.bodies(predicate)
            procedure = (
                prover.home(predicate).fair._procedure(predicate, extra=1) if has_rules else None
            )
            return prover.entered(machine, goal, proof, procedure)
        if not predicate and (found := self.module.libraries.find(key)) and found.cut_free:
            if key not in _UNSHOWN:
                prover.show(machine, goal, proof)
            return super().instruction(key, args)
        return self._in_order(machine, self.has_effects(goal), prover.goal(goal, proof))


@core.builtin("$prove/3")
def _prove(machine: Machine, prover: Prover, goal: object, proof: object) -> Outcome:
    return prover.prove(machine, goal, proof)


@core.builtin("$noting/2")
def _noting(machine: Machine, items: _Items, goal: object) -> Outcome:
    return items.run(machine, goal)
