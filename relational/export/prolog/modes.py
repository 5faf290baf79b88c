"""What the earlier goals of a conjunction show of its variables, so that a goal need not wait."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from relational.engine.goal import Eq, Goal
from relational.engine.terms.values import Structure
from relational.engine.terms.variables import Token, is_var
from relational.engine.terms.walks import variables
from relational.export.prolog.syntax import subterms
from relational.logic import Term, lengtho, membero
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call

# On integers and rationals, these are exact and raise no error.
_TOTAL = {"+", "-", "*", "abs", "min", "max"}


class Modes(NamedTuple):
    """The variables that are by now lists of known length, that are ground, and integers."""

    lists: frozenset[Token] = frozenset()
    ground: frozenset[Token] = frozenset()
    integers: frozenset[Token] = frozenset()

    def after(self, goal: Goal) -> "Modes":
        lists, ground, integers = map(set, self)
        if isinstance(goal, Call) and goal.head is lengtho and type(goal.args[1]) is int:
            lists.update(variables(goal.args[0]) if is_var(goal.args[0]) else ())
        for term, values in _choices(goal):
            if not variables(values):
                ground.update(variables(term))
            if is_var(term) and all(type(value) is int for value in values):
                integers.add(term.token)
            if is_var(term) and all(isinstance(value, tuple | list) for value in values):
                lists.add(term.token)
        return Modes(*map(frozenset, (lists, ground, integers)))

    def without(self, local: Iterable[Term]) -> "Modes":
        tokens = {variable.token for variable in local}
        return Modes(*(known - tokens for known in self))

    def can_evaluate(self, expressions: list[Term]) -> bool:
        """True if Prolog's own arithmetic gives these their exact values here."""

        def is_safe(part: Term) -> bool:
            if isinstance(part, Structure):
                return part.name in _TOTAL
            return part.token in self.integers if is_var(part) else type(part) in (int, Fraction)

        return all(is_safe(part) for term in expressions for part in subterms(term))


def _choices(goal: Goal) -> Iterable[tuple[Term, Sequence[Term]]]:
    """Each term that a goal unifies at once, with the values that it may be given."""
    match goal:
        case Eq(args=(a, b)):
            return (a, [b]), (b, [a])
        case Call(args=(item, tuple() | list() as items, *_)) if goal.head is membero:
            return [(item, items)]
        case Lookup():
            rows = (row for row in goal.head.facts if len(row) == len(goal.args))
            return zip(goal.args, zip(*rows, strict=True), strict=False)
    return ()
