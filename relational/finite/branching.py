# cython: annotation_typing=False, boundscheck=False
# distutils: extra_compile_args = -O1 -finline-small-functions
"""Depth-first search that can stop and go on: each branch gives a value, or rules it out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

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


# A node to visit: its own domains, not yet propagated; the variables that may be open; its path.
Node = tuple[list[int], list[int], "Decision | None"]


class Tree:
    """The search of a network from its propagated `root`. `stack` has the nodes still to visit."""

    def __init__(
        self, network: Network, root: list[int], order: Order, prefer: Sequence[int] | None
    ) -> None:
        self.network = network
        self.prefer = prefer
        self.is_leftmost = order == "leftmost"
        self.weights = network.weights if order == "hardest" else [1] * len(root)
        self.stack: list[Node] = [(root.copy(), network.variables, None)]
        self.nodes = 0
        self.dead_ends = 0

    def advance(self, nodes: int, dead_ends: int) -> Row | None:
        """The next solution. None if the tree ends first, or one of our counts reaches these."""
        stack, network = self.stack, self.network
        while stack and self.nodes < nodes and self.dead_ends < dead_ends:
            domains, variables, path = stack.pop()
            self.nodes += 1
            if not network.propagate(domains, [] if path is None else [path.variable]):
                self.dead_ends += 1
                continue
            variables = _open(variables, domains)
            if not variables:
                return tuple([domains[x].bit_length() - 1 for x in network.representative])
            x = variables[0] if self.is_leftmost else self._tightest(variables, domains)
            choices = domains[x]
            if self.prefer is not None:
                choices = choices & self.prefer[x] or choices
            bit = choices & -choices
            without = domains.copy()
            without[x] ^= bit
            domains[x] = bit
            stack.append((without, variables, Decision(x, bit.bit_length() - 1, False, path)))
            stack.append((domains, variables, Decision(x, bit.bit_length() - 1, True, path)))
        return None

    def _tightest(self, variables: list[int], domains: list[int]) -> int:
        """The first variable with the fewest values for its weight."""
        weights = self.weights
        best, size, weight = -1, 1, 0
        for x in variables:
            values, own = domains[x].bit_count(), weights[x]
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
