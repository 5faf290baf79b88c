# cython: annotation_typing=False, boundscheck=False, wraparound=False
# distutils: extra_compile_args = -O1 -finline-small-functions
"""The inner loops of the constraints that searches run most. See `Constraint.narrow`."""

from collections.abc import Sequence

# Compiled, `_all_different` has two versions, and the class of these chooses between them. Most
# masks fit the one that uses machine words.
_EMPTY_WORD = _EMPTY_INTEGER = 0


def all_different(domains: list[int], scope: tuple[int, ...]) -> list[int] | None:
    """Strike out the values that are taken, and give a value to the only variable that it fits."""
    try:
        return _all_different(domains, scope, _EMPTY_WORD)
    except OverflowError:
        return _all_different(domains, scope, _EMPTY_INTEGER)


def _all_different(domains: list[int], scope: tuple[int, ...], empty: int) -> list[int] | None:
    changed: list[int] = []
    while True:
        taken = once = twice = empty
        for x in scope:
            domain = domains[x]
            twice |= once & domain
            once |= domain
            if not domain & (domain - 1):
                if taken & domain:
                    return None
                taken |= domain
        spare = once.bit_count() - len(scope)
        if spare < 0:
            return None
        # With no value to spare, one that fits a single variable must go to it.
        hidden = empty if spare else once & ~twice & ~taken
        if not (touched := hidden | taken & twice):
            return changed
        for x in scope:
            domain = domains[x]
            if domain & touched and domain & (domain - 1):
                mine = domain & hidden
                domain = mine or domain & ~taken
                if not domain or mine & (mine - 1):
                    return None
                domains[x] = domain
                changed.append(x)


def linear(
    domains: list[int],
    scope: tuple[int, ...],
    terms: Sequence[Sequence[int]],
    low: int | None,
    high: int | None,
) -> list[int] | None:
    """Narrow the ends of each domain to what the ends of the others leave possible."""
    least = most = widest = 0
    for i in range(len(scope)):
        domain, term = domains[scope[i]], terms[i]
        first, last = _lowest(domain), _highest(domain)
        small = large = term[last]
        if first != last:
            small = term[first]
            if small > large:
                small, large = large, small
            widest = max(widest, large - small)
        least += small
        most += large
    # How far any one term may rise above its least, and fall below its most.
    rise = widest if high is None else high - least
    fall = widest if low is None else most - low
    if rise < 0 or fall < 0:
        return None
    changed: list[int] = []
    if rise >= widest and fall >= widest:
        return changed
    for i in range(len(scope)):
        domain = domains[scope[i]]
        narrowed = _trimmed(domain, terms[i], rise, fall)
        if not narrowed:
            return None
        if narrowed != domain:
            domains[scope[i]] = narrowed
            changed.append(scope[i])
    return changed


def _trimmed(domain: int, term: Sequence[int], rise: int, fall: int) -> int:
    """The values whose term is within `rise` of the domain's least, and `fall` of its most."""
    first, last = _lowest(domain), _highest(domain)
    if first == last:
        return domain
    span = term[last] - term[first]
    from_first, from_last = (rise, fall) if span > 0 else (fall, rise)
    if abs(span) > from_first:
        domain &= (2 << _furthest(term, first, last, from_first)) - 1
    if abs(span) > from_last:
        domain &= -1 << _furthest(term, last, first, from_last)
    return domain


def _furthest(term: Sequence[int], near: int, far: int, reach: int) -> int:
    """By bisection, the last index on the way to `far` whose term is within `reach` of `near`'s."""
    origin = term[near]
    while abs(far - near) > 1:
        middle = (near + far) >> 1
        if abs(term[middle] - origin) > reach:
            far = middle
        else:
            near = middle
    return near


def _highest(domain: int) -> int:
    return domain.bit_length() - 1


def _lowest(domain: int) -> int:
    return _highest(domain & -domain)
