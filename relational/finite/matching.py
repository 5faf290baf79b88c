"""What counting shows of an all-different: so many variables need as many values between them.

Branching and SAT both take exponential time to see that 13 variables do not fit in 12 values.
A matching of variables to values sees it at once, but costs too much to run at every node.
"""

from collections.abc import Sequence

from relational.finite.constraints import AllDifferent, Problem
from relational.finite.propagation import Network, Tick
from relational.finite.tables import members


def hall_violator(domains: Sequence[int]) -> list[int]:
    """The indices of some domains that have too few values between them; [] if there are none.

    >>> hall_violator([0b011, 0b111, 0b011, 0b001])
    [0, 2, 3]
    """
    return _match(domains)[1]


def supported(domains: Sequence[int]) -> list[int] | None:
    """The values that each domain can take when all differ, by Régin's method. None if none can.

    >>> [bin(domain) for domain in supported([0b011, 0b011, 0b111])]
    ['0b11', '0b11', '0b100']
    """
    owner, violator = _match(domains)
    if violator:
        return None
    # reach[v] has the values that a chain of moves can end on, if the owner of v must make room.
    reach = {value: domains[x] for value, x in owner.items()}
    for via in reach:
        for value, mask in reach.items():
            if mask >> via & 1:
                reach[value] = mask | reach[via]
    free = ~sum(1 << value for value in owner)
    narrowed = list(domains)
    for own, x in owner.items():
        for value in members(domains[x] & ~free):
            if not reach[value] & (free | 1 << own):
                narrowed[x] ^= 1 << value
    return narrowed


def tightened(problem: Problem, tick: Tick) -> Problem | None:
    """A propagated problem without the values that counting rules out, or None if it is refuted."""
    scopes = [c.scope for c in problem.constraints if type(c) is AllDifferent]
    while True:
        domains = list(problem.domains)
        for scope in scopes:
            tick()
            own = [domains[x] for x in scope]
            if (narrowed := supported(own) if _may_hold_hall_set(own) else own) is None:
                return None
            for x, domain in zip(scope, narrowed, strict=True):
                domains[x] = domain
        if domains == problem.domains:
            return problem
        if (root := Network(Problem(domains, problem.constraints), tick).root()) is None:
            return None
        problem = Problem(root, problem.constraints)


def _may_hold_hall_set(domains: Sequence[int]) -> bool:
    """Whether some k open domains have no more than k values each, as those of a Hall set do.

    Propagation has seen to the fixed domains, and to all of the open ones together.
    """
    sizes = sorted(size for domain in domains if (size := domain.bit_count()) > 1)
    return any(size <= k for k, size in enumerate(sizes[:-1], 1))


def _match(domains: Sequence[int]) -> tuple[dict[int, int], list[int]]:
    """The owner of each matched value, and the Hall violator that stopped it, if one did."""
    owner: dict[int, int] = {}
    taken = tried = 0

    def augment(x: int) -> bool:
        """Match `x` along an augmenting path, if there is one."""
        nonlocal taken, tried
        options = domains[x] & ~taken or domains[x] & ~tried
        tried |= options
        for value in members(options):
            if value not in owner or augment(owner[value]):
                owner[value] = x
                taken |= 1 << value
                return True
        return False

    for x in range(len(domains)):
        tried = 0
        if not augment(x):
            return owner, sorted([x, *(owner[value] for value in members(tried))])
    return owner, []
