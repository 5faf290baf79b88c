"""Linear comparisons over the reals: whether they can hold together, and which values they fix.

Equations are eliminated by Gauss's method. Inequalities go to the dual simplex method under
Bland's rule, in exact arithmetic. Each is held strictly, by a margin that is positive but smaller
than any number (Dutertre and de Moura's delta). If that fails by no more than the margin, the
inequalities to blame can hold only as equations, and the system is solved again with those.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

# A sum, as the coefficient of each column. None is 0. Column `i` below the number of comparisons
# is the slack of comparison `i`, and the columns above those are the unknowns.
Form = dict[int, Any]
_CONSTANT, _MARGIN = -1, -2


class LinearCondition(NamedTuple):
    """The sum of `constant` and each unknown times its factor, compared with 0 by `sign`."""

    factors: Mapping[Any, Any]
    constant: Any
    sign: str


def _rational_sign(number: Fraction) -> int:
    return number.numerator


def fixed_values(
    comparisons: Sequence[LinearCondition],
    tick: Callable[[], object] = lambda: None,
    sign_of: Callable[[Any], int] = _rational_sign,
) -> dict[Hashable, Any] | None:
    """The unknowns that can have just one value, with it. None if there is no solution.

    Numbers may be of any exact kind, given a `sign_of` them.

    >>> at_least_two, at_most_two = (LinearCondition({"x": 1}, -2, sign) for sign in (">=", "<="))
    >>> fixed_values([at_least_two, at_most_two, LinearCondition({"x": 1, "y": -1}, 0, "<")])
    {'x': Fraction(2, 1)}
    >>> fixed_values([at_least_two, LinearCondition({"x": 1}, -2, "<")]) is None
    True
    """
    unknowns = dict.fromkeys(x for comparison in comparisons for x in comparison.factors)
    columns = {x: column for column, x in enumerate(unknowns, len(comparisons))}
    signs = [comparison.sign for comparison in comparisons]
    while True:
        tableau = _Tableau(len(comparisons), tick, sign_of)
        for slack, (factors, constant, _) in enumerate(comparisons):
            form = {columns[x]: factor for x, factor in factors.items()} | {_CONSTANT: constant}
            tableau.add(slack, {}, form, Fraction(-1 if signs[slack][0] == "<" else 1))
        if not all(tableau.equate(slack) for slack, sign in enumerate(signs) if sign == "=="):
            return None
        # What is left after the equations is convex, so only a `!=` that they refute can fail.
        if not all(tableau.take(slack) for slack, sign in enumerate(signs) if sign == "!="):
            return None
        solved = {x: tableau.take(columns[x]) for x in unknowns if columns[x] in tableau.rows}
        if (conflict := tableau.conflict()) is None:
            fixed = {x: form for x, form in solved.items() if form.keys() <= {_CONSTANT}}
            return {x: form.get(_CONSTANT, Fraction(0)) for x, form in fixed.items()}
        blamed, is_close = conflict
        if not is_close or any(signs[slack] in ("<", ">") for slack in blamed):
            return None
        for slack in blamed:
            signs[slack] = "=="


class _Tableau:
    """`rows` gives each basic column in terms of the others. `users` has the rows of each other."""

    def __init__(
        self, slacks: int, tick: Callable[[], object], sign_of: Callable[[Any], int]
    ) -> None:
        self.slacks, self.tick, self.sign_of = slacks, tick, sign_of
        self.rows: dict[int, Form] = {}
        self.users: dict[int, set[int]] = defaultdict(set)

    def add(self, name: int, row: Form, form: Form, times: Any) -> None:
        """Make `row` plus a multiple of `form` the row of `name`."""
        self.rows[name] = row
        for column, factor in form.items():
            row[column] = row.get(column, 0) + times * factor
            if self.sign_of(row[column]):
                self.users[column].add(name)
            else:
                self.users[column].discard(name)
                del row[column]

    def take(self, name: int) -> Form:
        form = self.rows.pop(name)
        for column in form:
            self.users[column].discard(name)
        return form

    def pivot(self, name: int, column: int, is_zero: bool = False) -> None:
        """Solve the row of `name` for `column`, and put that in its place in the others."""
        self.tick()
        form = self.take(name)
        times = -1 / form.pop(column)
        self.add(column, {}, form if is_zero else form | {name: -1}, times)
        for user in self.users.pop(column, ()):
            row = self.rows[user]
            self.add(user, row, self.rows[column], row.pop(column))

    def equate(self, slack: int) -> bool:
        """Make a row 0. False if it is some other constant."""
        if (unknown := self._unknown(slack)) is None:
            return not self.take(slack)
        self.pivot(slack, unknown, is_zero=True)
        return True

    def conflict(self) -> tuple[list[int], bool] | None:
        """Slacks that cannot all be positive, if there are such, and whether they can all be 0."""
        for slack, row in list(self.rows.items()):
            self.add(slack, row, {_MARGIN: -1}, Fraction(1))
        for slack in list(self.rows):
            # An unknown has no bounds, so once it is basic its row has no more to say.
            if (unknown := self._unknown(slack)) is not None:
                self.pivot(slack, unknown)
                self.take(unknown)
        while broken := [slack for slack, row in self.rows.items() if self._is_negative(row)]:
            row = self.rows[slack := min(broken)]
            others = [column for column in row if column >= 0]
            if not (rising := [column for column in others if self.sign_of(row[column]) > 0]):
                return [slack, *others], _CONSTANT not in row
            self.pivot(slack, min(rising))
        return None

    def _unknown(self, slack: int) -> int | None:
        """The unknown of a row that the fewest others have, so that the rows stay sparse."""
        unknowns = [column for column in self.rows[slack] if column >= self.slacks]
        return min(unknowns, key=lambda column: len(self.users[column]), default=None)

    def _is_negative(self, row: Form) -> bool:
        """Whether a basic column is below 0 while all the others are 0."""
        value = row.get(_CONSTANT, row.get(_MARGIN))
        return value is not None and self.sign_of(value) < 0
