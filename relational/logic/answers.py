"""Answers, and the constraints that are still waiting on them."""

from typing import Self

from unification import Var

from relational.logic.goal import Constraint, Goal
from relational.logic.reify import reify, variables, variant
from relational.logic.state import State
from relational.logic.terms import Term, Token, fresh


class UndecidedError(RuntimeError):
    """A query ended with a constraint that can be neither decided nor shown in the answer."""


class Constrained(Var):  # type: ignore[misc]
    """A variable in an answer, with the `constraints` left on it. It equals the plain one."""

    __slots__ = ("constraints",)
    constraints: tuple[Goal, ...]

    def __new__(cls, token: Token, constraints: tuple[Goal, ...] = ()) -> Self:
        variable: Self = object.__new__(cls)
        variable.token, variable.constraints = token, constraints
        return variable

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Var) and bool(self.token == other.token)

    def __hash__(self) -> int:
        return hash((Var, self.token))

    def __repr__(self) -> str:
        return f"~{self.token}{{{', '.join(map(repr, self.constraints))}}}"

    __str__ = __repr__


def pending(answer: Term) -> tuple[Goal, ...]:
    """The constraints under which an answer is true. Most answers have none.

    >>> pending(run(1, x, neq(x, 1))[0])
    (neq(~x, 1),)
    """
    found = (getattr(variable, "constraints", ()) for variable in variables(answer).values())
    return tuple(dict.fromkeys(goal for goals in found for goal in goals))


def residue(state: State, term: Term) -> list[Constraint]:
    """The waiting constraints, reified, less those that can be met without touching `term`."""
    if not state.pending:
        return []
    waiting: list[Constraint] = state.reify(list(state.pending.values()))
    visible = variables((term, [goal for goal in waiting if not goal.harmless]), state.bindings)
    kept = (goal for goal in waiting if not goal.harmless or goal.touches(visible.keys()))
    return list({(variant((goal,))[0], *variables(goal)): goal for goal in kept}.values())


def answer_in(state: State, term: Term) -> Term:
    answer = state.reify(term)
    waiting = residue(state, answer)
    if not waiting:
        return answer
    # Each constraint is shown on its own variables, or failing that on one that it is linked to.
    shown: dict[Token, list[Goal]] = {token: [] for token in variables(answer)}
    anchors = {token: token for token in shown}
    while waiting:
        unlinked = []
        for goal in waiting:
            held = variables(goal)
            linked = [token for token in held if token in shown]
            if not linked:
                linked = [anchors[token] for token in held if token in anchors][:1]
            for token in linked:
                shown[token].append(goal)
            if linked:
                anchors |= dict.fromkeys(held.keys() - anchors.keys(), linked[0])
            else:
                unlinked.append(goal)
        if len(unlinked) == len(waiting):
            raise UndecidedError(
                f"{unlinked[0]!r} cannot be decided: its variables have no values and are not in "
                "the answer. Bind them, give them domains, or ask for them. To say that there is "
                "no value for one, make it inside a @relation, and negate a call of that relation."
            )
        waiting = unlinked
    # A marked variable has the token of the one it replaces, so go by way of a stand-in.
    stand_ins = {token: fresh() for token, goals in shown.items() if goals}
    marked = {v.token: Constrained(token, tuple(shown[token])) for token, v in stand_ins.items()}
    return reify(reify(answer, stand_ins), marked)
