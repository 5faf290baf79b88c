"""Narrow domains until no constraint has more to say."""

from relational.finite.constraints import Constraint, Image, InTable, Problem, Tick, conjuncts


class Network:
    """A problem's constraints, indexed by the variables that wake them.

    Tables of two columns are most of any puzzle, so they become *arcs*, which cost one lookup
    each and run before all other constraints. `weights` grows for the variables of a constraint
    each time that it fails, which tells the search where the problem is hard.
    """

    def __init__(self, problem: Problem, tick: Tick) -> None:
        self.tick = tick
        self.start = problem.domains
        self.arcs: list[list[tuple[int, Image]]] = [[] for _ in problem.domains]
        self.watchers: list[list[int]] = [[] for _ in problem.domains]
        self.others: list[Constraint] = []
        for constraint in conjuncts(problem.constraints):
            if isinstance(constraint, InTable) and len(constraint.scope) == 2:
                (x, y), (forward, backward) = constraint.scope, constraint.table.supports
                self.arcs[x].append((y, forward))
                self.arcs[y].append((x, backward))
            else:
                for x in constraint.scope:
                    self.watchers[x].append(len(self.others))
                self.others.append(constraint)
        self.weights = [
            len(arcs) + len(watchers) or 1
            for arcs, watchers in zip(self.arcs, self.watchers, strict=True)
        ]

    def root(self) -> list[int] | None:
        """The starting domains after propagation, or None if that refutes the problem."""
        domains = list(self.start)
        everything = set(range(len(domains))), set(range(len(self.others)))
        return domains if all(domains) and self.propagate(domains, *everything) else None

    def propagate(self, domains: list[int], changed: set[int], awake: set[int]) -> bool:
        """Follow up the `changed` variables and `awake` constraints, in place. False on failure."""
        arcs, watchers, others, tick = self.arcs, self.watchers, self.others, self.tick
        while True:
            while changed:
                x = changed.pop()
                domain = domains[x]
                for y, partners in arcs[x]:
                    before = domains[y]
                    after = before & partners[domain]
                    if after != before:
                        if not after:
                            return self._blame((x, y))
                        domains[y] = after
                        changed.add(y)
                awake.update(watchers[x])
            tick()
            if not awake:
                return True
            constraint = others[awake.pop()]
            if (narrowed := constraint.narrow(domains)) is None:
                return self._blame(constraint.scope)
            changed.update(narrowed)

    def _blame(self, scope: tuple[int, ...]) -> bool:
        for x in scope:
            self.weights[x] += 1
        return False
