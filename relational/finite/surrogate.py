"""A bound on a sum, strengthened by the problem's own sums (Lagrangian relaxation).

In a knapsack, "worth at least v" and "weighs at most w" each rule out little alone. A weighted
sum of the two, a *surrogate constraint*, is as tight at the root as the linear relaxation. With it,
30 items take a tenth of a second, which is less than CP-SAT takes to import. Without, they stall.
"""

from fractions import Fraction

from relational.finite.constraints import AllOf, Constraint, Linear

# sum(slope * value of x for x, slope in slopes.items()) >= least
Inequality = tuple[dict[int, int], int]


class Surrogates:
    def __init__(self, constraints: list[Constraint], domains: list[int]) -> None:
        self.ends = [((mask & -mask).bit_length() - 1, mask.bit_length() - 1) for mask in domains]
        self.known = [(each, side) for each in constraints for side in self._sides(each)]

    def strengthened(self, bound: Constraint) -> Constraint:
        """`bound`, and what follows from it and the known sums together."""
        parts = [bound]
        for side in self._sides(bound):
            surrogate, used = side, set()
            # Twice over, since the bound may be on a variable that a later sum defines. Each sum
            # is used once, or an equation's second side would undo its first.
            for source, other in self.known * 2:
                if source not in used and (combined := self._combined(surrogate, other)):
                    surrogate = combined
                    used.add(source)
            if used:
                slopes = {x: slope for x, slope in surrogate[0].items() if slope}
                terms = [range(0, s * (self.ends[x][1] + 1), s) for x, s in slopes.items()]
                parts.append(Linear(slopes, terms, surrogate[1], None))
        return AllOf(parts)

    def _sides(self, constraint: Constraint) -> list[Inequality]:
        """The inequalities of a sum whose terms all go in even steps."""
        if not isinstance(constraint, Linear):
            return []
        slopes, offset = dict.fromkeys(constraint.scope, 0), 0
        for x, term in zip(constraint.scope, constraint.terms, strict=True):
            first, last = self.ends[x]
            slope = term[first + 1] - term[first] if first < last else 0
            steps = () if isinstance(term, range) else range(first, last)
            if any(term[value + 1] - term[value] != slope for value in steps):
                return []
            slopes[x] += slope
            offset += term[first] - slope * first
        return [
            ({x: sign * slope for x, slope in slopes.items()}, sign * (limit - offset))
            for sign, limit in ((1, constraint.low), (-1, constraint.high))
            if limit is not None
        ]

    def _combined(self, goal: Inequality, other: Inequality) -> Inequality | None:
        """`goal` plus the multiple of `other` that leaves it least room, by Dantzig's rule.

        Each variable starts at the end that suits `goal`. They change ends, cheapest first, until
        `other` holds, and the last one's price is the multiplier. None if no multiple helps.
        """
        slack, changes = -other[1], []
        for x, slope in other[0].items():
            (first, last), wish = self.ends[x], goal[0].get(x) or slope
            slack += slope * (last if wish > 0 else first)
            if wish * slope < 0:
                changes.append((Fraction(-wish, slope), abs(slope) * (last - first)))
        for price, gain in sorted(changes) if slack <= 0 else ():
            if (slack := slack + gain) >= 0:
                p, q = price.as_integer_ratio()
                scope = goal[0] | other[0]
                slopes = {x: q * goal[0].get(x, 0) + p * other[0].get(x, 0) for x in scope}
                return slopes, q * goal[1] + p * other[1]
        return None
