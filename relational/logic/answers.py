"""Answers, and the constraints that are still waiting on them."""

from __future__ import annotations

from relational.engine.constraints.base import Constraint
from relational.engine.context import Context
from relational.engine.delays import inputs_of
from relational.engine.errors import UndecidedError
from relational.engine.goal import Goal
from relational.engine.residue import residue
from relational.engine.terms.border import Naming
from relational.engine.terms.values import Twin
from relational.engine.terms.variables import Term, Token, is_unnamed, new_token
from relational.engine.terms.walks import occurrences
from relational.kernel import Cell, cells


class Unbound(Twin):
    """A variable in an answer, with the `constraints` left on it.

    It prints as `label`, and with those constraints that no earlier variable has `shown`.
    """

    __slots__ = ("constraints", "label", "shown")

    def __new__(cls, token: Token = None, label: str = "") -> Unbound:
        variable = super().__new__(cls, token)
        variable.label, variable.constraints, variable.shown = label, (), ()
        return variable

    def __repr__(self) -> str:
        return f"{self.label}{{{', '.join(map(repr, self.shown))}}}" if self.shown else self.label

    __str__ = __repr__


def pending(answer: Term) -> tuple[Goal, ...]:
    """The constraints under which an answer is true. Most answers have none.

    >>> pending(run(1, x, neq(x, 1))[0])
    (neq(~x, 1),)

    Those of a Prolog query's answer are texts.
    """
    if isinstance(answer, dict) and "$constraints" in answer:
        return tuple(answer["$constraints"])
    found = (getattr(variable, "constraints", ()) for variable in occurrences(answer))
    return tuple(dict.fromkeys(goal for goals in found for goal in goals))


class Names:
    """The variables of one answer. Those with no name are numbered from 0."""

    def __init__(self, own: dict[Cell, Term]) -> None:
        self.own = own
        self.given: dict[Cell, Unbound] = {}
        self.numbered = 0

    def of(self, cell: Cell) -> Unbound:
        if cell not in self.given:
            token = self.own[cell].token if cell in self.own else new_token()
            label = f"_{self.numbered}" if is_unnamed(token) else f"~{token}"
            self.numbered += is_unnamed(token)
            self.given[cell] = Unbound(token, label)
        return self.given[cell]


class Answers:
    """Reads the answers of one query."""

    def __init__(self, context: Context, term: object) -> None:
        self.machine, self.term, self.names = context.machine, term, Names(context.variables)
        self.border = Naming(context.machine, self.names.of)

    def read(self) -> Term:
        if self.names.given:
            self.names.given, self.names.numbered = {}, 0
        if self.machine.has_constraints():
            return self._constrained()
        return self.border.outward(self.term)

    def _constrained(self) -> Term:
        machine, names = self.machine, self.names
        visible = cells(self.term)
        for cell in visible:
            names.of(cell)
        marked, first = self._marked(visible, residue(machine, visible)), {}
        printed: set[Goal] = set()
        for cell, goals in marked.items():
            plain = names.given[cell]
            first[cell] = showing = Unbound(plain.token, plain.label)
            names.given[cell] = silent = Unbound(plain.token, plain.label)
            showing.constraints = silent.constraints = tuple(goals)
            showing.shown = tuple(goal for goal in goals if goal not in printed)
            printed.update(goals)
        border = Naming(machine, lambda cell: first.pop(cell, None) or names.of(cell))
        return border.outward(self.term)

    def _marked(self, visible: list[Cell], waiting: list[Constraint]) -> dict[Cell, list[Goal]]:
        """Each constraint goes on its own variables, or else on one that it is linked to."""
        marked: dict[Cell, list[Goal]] = {cell: [] for cell in visible}
        anchors = {cell: cell for cell in visible}
        left = [(each.as_goal(self.border), each.cells(), inputs_of(each)) for each in waiting]
        while left:
            unlinked = []
            for goal, held, inputs in left:
                linked = [cell for cell in held if cell in marked]
                linked = linked or [anchors[cell] for cell in held if cell in anchors][:1]
                if not linked or any(cell not in anchors for cell in inputs):
                    unlinked.append((goal, held, inputs))
                    continue
                for cell in linked:
                    marked[cell].append(goal)
                anchors |= {cell: linked[0] for cell in held if cell not in anchors}
            if len(unlinked) == len(left):
                goal, held, inputs = min(unlinked, key=lambda entry: not entry[2])
                hidden = [self.names.of(cell) for cell in inputs or held if cell not in anchors]
                raise _undecided(goal, hidden)
            left = unlinked
        return {cell: goals for cell, goals in marked.items() if goals}


def _undecided(goal: Goal, hidden: list[Unbound]) -> UndecidedError:
    names = ", ".join(map(repr, hidden)) or "its variables"
    return UndecidedError(
        f"{goal!r} cannot be decided: nothing gives a value to {names}, which the answer does not "
        "show. Bind such a variable, give it a domain, or ask for it. To make it local to a "
        "negation or an aggregate, make it with fresh inside that goal, or inside a @relation and "
        "negate a call of that relation."
    )
