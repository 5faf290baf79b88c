# cython: annotation_typing=False, boundscheck=False, wraparound=False
# distutils: extra_compile_args = -O1 -finline-small-functions
"""Narrow domains until no constraint has more to say (AC-3, with a queue of variables)."""

from collections.abc import Callable

from relational.finite import narrowing
from relational.finite.constraints import ALWAYS, AllDifferent, Constraint, InTable, Linear, Problem

Tick = Callable[[], object]

# An all-different or a sum narrows in microseconds, so this many of them share one tick.
_QUICK_STEPS = 64


class Network:
    """A problem's constraints, indexed by the variables that wake them.

    Tables of two columns are most of any puzzle, so they become *arcs*, which are cheap
    and run before the `others`. `watchers[x]` has the indices of the others that `x` wakes.
    `weights` grows for the variables of a constraint each time that it fails, which tells the
    search where the problem is hard.

    With `merge`, variables that must be equal become one: `representative[x]` stands for `x`, and
    only its domain is kept up to date. Without, the network can be given a `bound` later.
    """

    def __init__(self, problem: Problem, tick: Tick, merge: bool = True) -> None:
        self.tick = tick
        binary: list[InTable] = []
        self.others: list[Constraint] = [ALWAYS]  # The first is the bound.
        for constraint in problem.constraints:
            if isinstance(constraint, InTable) and len(constraint.scope) == 2:
                binary.append(constraint)
            else:
                self.others.append(constraint)
        # The scope of an all-different is easily rewritten. The others keep their own variables.
        kept = {x for other in self.others if type(other) is not AllDifferent for x in other.scope}
        self.representative = _representatives(len(problem.domains), binary if merge else [], kept)
        self.variables = list(dict.fromkeys(self.representative))
        self.start = problem.domains.copy()
        self.weights = [1] * len(self.start)
        self.arcs: list[list[narrowing.Arc]] = [[] for _ in self.start]
        self.watchers: list[list[int]] = [[] for _ in self.start]
        self._is_awake = bytearray(len(self.others))
        self._steps = 0
        self._index(binary)

    def _index(self, binary: list[InTable]) -> None:
        representative, weights = self.representative, self.weights
        for x in range(len(representative)):
            y = representative[x]
            self.start[y] &= self.start[x]
        for link in binary:
            x, y = link.scope
            x, y = representative[x], representative[y]
            if x != y or not link.table.is_equality:
                forward, backward = link.table.supports
                self.arcs[x].append(narrowing.arc_to(y, forward))
                self.arcs[y].append(narrowing.arc_to(x, backward))
                weights[x] += 1
                weights[y] += 1
        for index, other in enumerate(self.others):
            if isinstance(other, AllDifferent):
                other = AllDifferent(tuple([representative[x] for x in other.scope]))
                self.others[index] = other
            for x in other.scope:
                self.watchers[x].append(index)
                weights[x] += 1

    def bound(self, constraint: Constraint) -> None:
        """Run `constraint` in each propagation from now on, in place of the last one given."""
        for x in self.others[0].scope:
            self.watchers[x].remove(0)
        self.others[0] = constraint
        for x in constraint.scope:
            self.watchers[x].append(0)

    def root(self) -> list[int] | None:
        """All the starting domains after propagation, or None if that refutes the problem."""
        domains = self.start.copy()
        self.tick()
        if all(domains) and self._run(domains, self.variables.copy(), [*range(len(self.others))]):
            return [domains[x] for x in self.representative]
        return None

    def propagate(self, domains: list[int], changed: list[int]) -> bool:
        """Follow up the `changed` variables, in place. False on failure."""
        return self._run(domains, changed, [0] if self.others[0] is not ALWAYS else [])

    def _run(self, domains: list[int], changed: list[int], awake: list[int]) -> bool:
        """`changed` and `awake` are queues, which grow as they are read."""
        arcs, watchers, is_awake = self.arcs, self.watchers, self._is_awake
        for index in awake:
            is_awake[index] = True
        done, settled = 0, -1
        while True:
            for x in changed:
                woken, leaving, before = watchers[x], arcs[x], len(changed)
                for index in woken:
                    if not is_awake[index] and index != settled:
                        is_awake[index] = True
                        awake.append(index)
                if leaving and (y := narrowing.along(leaving, domains[x], domains, changed)) >= 0:
                    return self._fail((x, y), awake)
                if len(changed) > before:
                    settled = -1
            if done == len(awake):
                return True
            index = awake[done]
            done += 1
            is_awake[index] = False
            constraint = self.others[index]
            if type(constraint) is AllDifferent:
                # It runs to its own fixed point, so its changes need not wake it.
                narrowed, settled = narrowing.all_different(domains, constraint.scope), index
            elif type(constraint) is Linear:
                scope, terms, low, high, fits_word = constraint.fields
                narrowed = narrowing.linear(domains, scope, terms, low, high, fits_word)
                settled = -1
            else:
                narrowed, settled = constraint.narrow(domains), -1
            if narrowed is None:
                return self._fail(constraint.scope, awake)
            changed = narrowed
            self._steps += 1
            if not self._steps % _QUICK_STEPS or not (settled >= 0 or type(constraint) is Linear):
                self.tick()

    def _fail(self, scope: tuple[int, ...], awake: list[int]) -> bool:
        for x in scope:
            self.weights[x] += 1
        for index in awake:
            self._is_awake[index] = False
        return False


def _representatives(variables: int, binary: list[InTable], kept: set[int]) -> list[int]:
    """For each variable, one that it must equal, by union-find. Those `kept` are their own."""
    parent = list(range(variables))
    for link in binary:
        if link.table.is_equality:
            x, y = _find(parent, link.scope[0]), _find(parent, link.scope[1])
            if y not in kept:
                parent[y] = x
            elif x not in kept:
                parent[x] = y
    return [_find(parent, x) for x in range(variables)]


def _find(parent: list[int], x: int) -> int:
    while parent[x] != x:
        parent[x] = parent[parent[x]]
        x = parent[x]
    return x
