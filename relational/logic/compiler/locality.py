"""Which variables are local to a negation, an aggregate or a `forallo`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Set
from functools import cached_property

from unification import Var

from relational.engine.goal import Conjunction, Exists, Goal
from relational.engine.terms.variables import Token, is_anonymous
from relational.engine.terms.walks import occurrences, variables
from relational.logic.compiler.definitions import inner_goals, subgoals
from relational.logic.goals.subqueries import Aggregate, ForAll


class Locality:
    """Answers for the subqueries within `root`. `is_given` is true of what is known outside it."""

    def __init__(self, root: Goal, is_given: Callable[[Token], bool]) -> None:
        self.root, self.is_given = root, is_given

    @cached_property
    def _counts(self) -> Counter[Token]:
        return _counts(self.root)

    @cached_property
    def _quantified(self) -> Counter[Token]:
        """How often each variable occurs as a template's, or as that of a `forallo`'s condition."""
        counts: Counter[Token] = Counter()
        # Each goal, with the variables whose occurrences in it have been counted further out.
        stack: list[tuple[Goal, frozenset[Token]]] = [(self.root, frozenset())]
        while stack:
            goal, counted = stack.pop()
            if isinstance(goal, ForAll | Aggregate):
                own, inside = variables(goal.args[0]).keys() - counted, _counts(goal.args[:2])
                counts.update({token: inside[token] for token in own})
                counted |= own
            elif isinstance(goal, Exists):
                counts.update({variable.token for variable in goal.args[1:]} - counted)
            stack += [(part, counted) for part in inner_goals(goal)]
        return counts

    def including(self, goal: Goal) -> Locality:
        return Locality(Conjunction((self.root, goal)), self.is_given)

    def shared(self, goal: Goal) -> list[Var]:
        """The variables of a part of the root that may be seen outside that part."""
        counts = _counts(goal)
        return [
            variable
            for token, variable in variables(goal).items()
            if counts[token] != self._counts[token] or self.is_given(token)
        ]

    def split(self, goal: Goal, taken: Set[Token]) -> tuple[list[Var], list[Var]]:
        """A subquery's outer variables, and its local ones. Those `taken` are an outer one's."""
        inner = goal.args[:2]
        held, counts = variables(inner), _counts(inner)
        local = {
            token
            for token in held
            if is_anonymous(token) and not self.is_given(token)
            if counts[token] >= self._counts[token]
        }
        for part in subgoals(goal):
            if isinstance(part, Exists):
                local.update(variable.token for variable in part.args[1:])
        if isinstance(goal, Aggregate):
            local.update(variables(goal.args[0]))
        # What is local to a subquery within this one is local here too, unless it is seen outside.
        for part in subgoals(goal):
            if isinstance(part, ForAll) or (part is not goal and isinstance(part, Aggregate)):
                local.update(
                    token for token in variables(part.args[0]) if self._is_private(token, taken)
                )
        outer = [variable for token, variable in held.items() if token not in local]
        return outer, [variable for token, variable in held.items() if token in local]

    def _is_private(self, token: Token, taken: Set[Token]) -> bool:
        is_seen = token in taken or self.is_given(token)
        return not is_seen and self._quantified[token] >= self._counts[token]


def _counts(term: object) -> Counter[Token]:
    return Counter(variable.token for variable in occurrences(term))
