"""Narrow domains until no constraint has more to say."""

from relational.finite.constraints import (
    AllDifferent,
    Constraint,
    Image,
    InTable,
    Problem,
    Tick,
    conjuncts,
)


class Network:
    """A problem's constraints, indexed by the variables that wake them.

    Tables of two columns are most of any puzzle, so they become *arcs*, which cost one lookup
    each and run before the `others`. `watchers[x]` has a bit for each of the others that `x`
    wakes. `weights` grows for the variables of a constraint each time that it fails, which
    tells the search where the problem is hard.

    Variables that must be equal are merged: `leader[x]` stands for `x`, and only the domains of
    the `leaders` are kept up to date.
    """

    def __init__(self, problem: Problem, tick: Tick) -> None:
        self.tick = tick
        binary: list[InTable] = []
        self.others: list[Constraint] = []
        for constraint in conjuncts(problem.constraints):
            if type(constraint) is InTable and len(constraint.scope) == 2:
                binary.append(constraint)
            else:
                self.others.append(constraint)
        # The scope of an all-different is easily rewritten. The others keep their own variables.
        kept = {x for other in self.others if type(other) is not AllDifferent for x in other.scope}
        self.leader = leader = _leaders(len(problem.domains), binary, kept)
        self.leaders = [x for x, first in enumerate(leader) if x == first]
        self.start = list(problem.domains)
        for first, domain in zip(leader, problem.domains, strict=True):
            self.start[first] &= domain
        self.weights = weights = [1] * len(leader)
        self.arcs: list[list[tuple[int, Image]]] = [[] for _ in leader]
        for (x, y), table in binary:
            x, y = leader[x], leader[y]
            if x != y or not table.is_equality:
                forward, backward = table.supports
                self.arcs[x].append((y, forward))
                self.arcs[y].append((x, backward))
                weights[x] += 1
                weights[y] += 1
        self.watchers = watchers = [0] * len(leader)
        for index, other in enumerate(self.others):
            if type(other) is AllDifferent:
                other = self.others[index] = AllDifferent(tuple([leader[x] for x in other.scope]))
            for x in other.scope:
                watchers[x] |= 1 << index
                weights[x] += 1

    def root(self) -> list[int] | None:
        """All the starting domains after propagation, or None if that refutes the problem."""
        domains = self.start.copy()
        if all(domains) and self.propagate(domains, [*self.leaders], (1 << len(self.others)) - 1):
            return [domains[first] for first in self.leader]
        return None

    def propagate(self, domains: list[int], changed: list[int], awake: int) -> bool:
        """Follow up the `changed` variables and `awake` constraints, in place. False on failure."""
        arcs, watchers, others = self.arcs, self.watchers, self.others
        self.tick()
        bit = 1
        while True:
            for x in changed:  # A queue: it grows as we go.
                domain = domains[x]
                for y, partners in arcs[x]:
                    before = domains[y]
                    after = before & partners[domain]
                    if after != before:
                        if not after:
                            return self._blame((x, y))
                        domains[y] = after
                        changed.append(y)
                        awake |= watchers[y]
            narrowed = None
            while not narrowed:
                if not awake:
                    return True
                later = awake & -bit or awake  # Take turns, so that changes pile up in between.
                bit = later & -later
                constraint = others[bit.bit_length() - 1]
                if (narrowed := constraint.narrow(domains)) is None:
                    return self._blame(constraint.scope)
                awake ^= bit
                for x in narrowed:
                    awake |= watchers[x]
                if type(constraint) is AllDifferent:
                    awake &= ~bit  # It runs to its own fixed point, and quickly.
                else:
                    self.tick()
            changed = narrowed

    def _blame(self, scope: tuple[int, ...]) -> bool:
        for x in scope:
            self.weights[x] += 1
        return False


def _leaders(variables: int, binary: list[InTable], kept: set[int]) -> list[int]:
    """For each variable, one that it must equal, by union-find. Those `kept` lead themselves."""
    leader = list(range(variables))

    def find(x: int) -> int:
        while leader[x] != x:
            leader[x] = leader[leader[x]]
            x = leader[x]
        return x

    for scope, table in binary:
        if table.is_equality:
            x, y = map(find, scope)
            if y not in kept:
                leader[y] = x
            elif x not in kept:
                leader[x] = y
    return [x if x == first else find(x) for x, first in enumerate(leader)]
