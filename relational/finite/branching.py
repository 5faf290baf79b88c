# cython: annotation_typing=False, boundscheck=False
# distutils: extra_compile_args = -O1 -finline-small-functions
"""Depth-first search that can stop and go on: each branch gives a value, or rules it out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from relational.finite import narrowing
from relational.finite.propagation import Network
from relational.finite.tables import Row

Order = Literal["hardest", "leftmost", "smallest"]


class Decision:
    """A step down the tree: `variable` takes `value`, or does so in no solution that is left."""

    def __init__(
        self, variable: int, value: int, is_taken: bool, previous: Decision | None
    ) -> None:
        self.variable = variable
        self.value = value
        self.is_taken = is_taken
        self.previous = previous


# The stack holds so many masks in whole lists of domains, which is 8 MB, and the rest as changes.
_MAX_COPIED = 2**20


class SearchTree:
    """The search of a network from its propagated `root`.

    `stack` has the nodes still to visit. Each is its own domains, not yet propagated; the variables
    that may be open; and the last decision on its path. The first `packed` of them have only how
    their domains differ from those of the next, so that a deep search needs little memory.
    """

    def __init__(
        self,
        network: Network,
        root: list[int],
        order: Order,
        prefer: Sequence[int] | None,
        shown: Sequence[int] | None = None,
    ) -> None:
        self.network = network
        self.prefer = prefer
        self.shown = None if shown is None else {network.representative[x] for x in shown}
        self.is_leftmost = order == "leftmost"
        self.weights = network.weights if order == "hardest" else [1] * len(root)
        self.stack: list[Any] = [(root.copy(), network.variables, None)]
        self.packed = 0
        self.nodes = 0
        self.dead_ends = 0

    def advance(self, nodes: int, dead_ends: int) -> Row | None:
        """The next solution. None if the tree ends first, or one of our counts reaches these."""
        stack, network = self.stack, self.network
        while stack and self.nodes < nodes and self.dead_ends < dead_ends:
            domains, variables, path = self._pop()
            self.nodes += 1
            if not network.propagate(domains, [] if path is None else [path.variable]):
                self.dead_ends += 1
                continue
            variables = _open(variables, domains)
            if not variables:
                return tuple([domains[x].bit_length() - 1 for x in network.representative])
            first = variables
            if self.shown is not None:
                first = [x for x in variables if x in self.shown] or variables
            x = first[0] if self.is_leftmost else self._tightest(first, domains)
            choices = domains[x]
            if self.prefer is not None:
                choices = choices & self.prefer[x] or choices
            bit = choices & -choices
            without = domains.copy()
            without[x] ^= bit
            domains[x] = bit
            stack.append((without, variables, Decision(x, bit.bit_length() - 1, False, path)))
            stack.append((domains, variables, Decision(x, bit.bit_length() - 1, True, path)))
            if (len(stack) - self.packed - 2) * len(domains) > _MAX_COPIED:
                self._pack()
        return None

    def skip_hidden(self) -> None:
        """Drop the nodes that differ from the last solution only in what is not shown."""
        while self.stack and self.stack[-1][2].variable not in (self.shown or ()):
            self._pop()

    def _pack(self) -> None:
        (domains, _, path), following = self.stack[self.packed], self.stack[self.packed + 1][0]
        changes = [(x, domains[x]) for x in range(len(domains)) if domains[x] != following[x]]
        self.stack[self.packed] = changes, self.network.variables, path
        self.packed += 1

    def _pop(self) -> Any:
        node = self.stack.pop()
        if self.packed and self.packed == len(self.stack):
            (changes, variables, path), domains = self.stack[-1], node[0].copy()
            for x, domain in changes:
                domains[x] = domain
            self.stack[-1] = domains, variables, path
            self.packed -= 1
        return node

    def _tightest(self, variables: list[int], domains: list[int]) -> int:
        """The first variable with the fewest values for its weight."""
        weights = self.weights
        best, size, weight = -1, 1, 0
        for x in variables:
            values, own = narrowing.size(domains[x]), weights[x]
            if values * weight < size * own:
                best, size, weight = x, values, own
        return best

    def explored(self) -> list[list[tuple[int, int]]]:
        """Partial assignments that cover all that has been searched, and nothing else."""
        steps, path = [], self.stack[-1][2]
        while path is not None:
            steps.append(path)
            path = path.previous
        taken: list[tuple[int, int]] = []
        covered = []
        for step in reversed(steps):
            if step.is_taken:
                taken.append((step.variable, step.value))
            else:
                covered.append([*taken, (step.variable, step.value)])
        return covered


def _open(variables: list[int], domains: list[int]) -> list[int]:
    """Those of the variables that have several values."""
    found = []
    for x in variables:
        if (domain := domains[x]) & (domain - 1):
            found.append(x)
    return found
