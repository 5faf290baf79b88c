"""How a list relation of the library is called: at once if enough is known, and else later."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, final

from relational.engine.constraints.ends import open_end
from relational.engine.delays import Delay, Stage
from relational.engine.goal import Goal
from relational.engine.terms.variables import Term
from relational.kernel import (
    Builtin,
    Call,
    Cell,
    Instruction,
    ListBypass,
    Machine,
    Procedure,
    suspension,
)
from relational.logic.compiler.definitions import Signature
from relational.logic.goals.relations import ListRule


@final
class ListCall(Delay):
    """`whole` is the relation's clauses. In `stepwise`, each recursive call comes back here."""

    stage: ClassVar[Stage] = Stage.GENERATOR

    def __init__(self, signature: Signature) -> None:
        assert isinstance(signature.rule, ListRule)
        self.signature, self.ready = signature, signature.rule.ready
        self.shortcut = signature.rule.shortcut
        arity = signature.arity
        self.whole = Procedure(signature.rule.name, arity)
        self.stepwise = Procedure(signature.rule.name, arity)
        self.enter: Callable[..., Any] = self._enter
        if length := signature.rule.direct:
            self.enter = ListBypass(self.whole, self._enter, self.ready, length)

    def _enter(self, machine: Machine, *terms: Any) -> Any:
        tails: list[Cell] = []
        for position in self.ready:
            if (tail := open_end(machine, terms[position])) is None:
                return self.shortcut(machine, self.whole, *terms)
            tails.append(tail)
        return self.wait(machine, terms, tails)

    def resume(self, machine: Machine, *terms: Any) -> Instruction:
        return Builtin(self.enter, [*terms])

    def force(self, machine: Machine, *terms: Any) -> Instruction:
        return suspension(Call(self.stepwise, [*terms]))

    def show(self, *values: Term) -> Goal:
        return self.signature.call(values)
