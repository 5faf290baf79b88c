# cython: annotation_typing=False, boundscheck=False, wraparound=False
# distutils: extra_compile_args = -O1 -finline-small-functions
"""The inner loops of the constraints that searches run most. See `Constraint.narrow`."""

from collections.abc import Sequence

# Compiled, the loops have two versions, and the class of these chooses between them. Most
# masks fit the one that uses machine words.
_EMPTY_WORD = _ZERO_WORD = _EMPTY_INTEGER = 0
# The size of each 10-bit mask, and the highest bit of each 16-bit one. Compiled, `bit_count` and
# `bit_length` are slow calls into Python.
_SIZES = bytes(map(int.bit_count, range(2**10)))
_HIGHEST = b"\0" + b"".join([bytes([bit]) * 2**bit for bit in range(16)])


def unsupported(partners: list[int], domain: int, values: int) -> int:
    """Those of some values that are not among the `partners` of any value of a domain."""
    try:
        left, rest = domain, values
        return _unsupported(partners, left, rest)
    except OverflowError:
        return _unsupported(partners, domain, values)


def _unsupported(partners: list[int], left: int, rest: int) -> int:
    one = 1
    while left and rest:
        highest = _highest(left)
        mask = partners[highest]
        rest &= ~mask
        left ^= one << highest
    return rest


class Arc:
    """`variable` may only take the `partners` of the values that this arc starts from."""

    variable: int
    partners: list[int]


def arc_to(variable: int, partners: list[int]) -> Arc:
    arc: Arc = Arc.__new__(Arc)  # Compiled, this is several times as quick as a constructor.
    arc.variable, arc.partners = variable, partners
    return arc


def along(arcs: list[Arc], domain: int, domains: list[int], changed: list[int]) -> int:
    """Narrow the variables that arcs lead to from a domain. Give one that has no value, or -1."""
    try:
        return _along(arcs, domain, domains, changed, _ZERO_WORD)
    except OverflowError:
        return _along(arcs, domain, domains, changed, _EMPTY_INTEGER)


def _along(arcs: list[Arc], domain: int, domains: list[int], changed: list[int], zero: int) -> int:
    own = domain
    for arc in arcs:
        values = domains[arc.variable]
        if lost := _unsupported(arc.partners, own, values):
            if lost == values:
                return arc.variable
            domains[arc.variable] = values ^ lost
            changed.append(arc.variable)
    return -1


def size(domain: int) -> int:
    """How many values it has."""
    if domain >= len(_SIZES):
        return domain.bit_count()
    short = domain
    return _SIZES[short]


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
        spare = size(once) - len(scope)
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
    fits_word: bool,
) -> list[int] | None:
    """Narrow the ends of each domain to what the ends of the others leave possible."""
    try:
        if fits_word:
            return _linear(domains, scope, terms, low, high, _ZERO_WORD)
    except OverflowError:
        pass  # A domain is still too wide. It has changed nothing.
    return _linear(domains, scope, terms, low, high, _EMPTY_INTEGER)


def _linear(
    domains: list[int],
    scope: tuple[int, ...],
    terms: Sequence[Sequence[int]],
    low: int | None,
    high: int | None,
    zero: int,
) -> list[int] | None:
    least = most = widest = zero
    for i in range(len(scope)):
        x, term = scope[i], terms[i]
        domain = domains[x]
        first, last = _lowest(domain), _highest(domain)
        large = term[last]
        small = large
        if first != last:
            small = term[first]
            if small > large:
                small, large = large, small
            widest = max(widest, large - small)
        least += small
        most += large
    # How far any one term may rise above its least, and fall below its most.
    rise = fall = widest
    if high is not None:
        rise = high
        rise -= least
    if low is not None:
        fall = low
        fall = most - fall
    if rise < 0 or fall < 0:
        return None
    changed: list[int] = []
    if rise >= widest and fall >= widest:
        return changed
    for i in range(len(scope)):
        x = scope[i]
        domain = domains[x]
        narrowed = _trimmed(domain, terms[i], rise, fall)
        if not narrowed:
            return None
        if narrowed != domain:
            domains[x] = narrowed
            changed.append(scope[i])
    return changed


def _trimmed(domain: int, term: Sequence[int], rise: int, fall: int) -> int:
    """The values whose term is within `rise` of the domain's least, and `fall` of its most."""
    first, last = _lowest(domain), _highest(domain)
    if first == last:
        return domain
    start, end = term[first], term[last]
    span = end - start
    from_first, from_last = (rise, fall) if span > 0 else (fall, rise)
    if max(span, -span) > from_first:
        beyond = _furthest(term, first, last, from_first) + 1
        domain ^= domain >> beyond << beyond
    if max(span, -span) > from_last:
        beyond = _furthest(term, last, first, from_last)
        domain = domain >> beyond << beyond
    return domain


def _furthest(term: Sequence[int], near: int, far: int, reach: int) -> int:
    """By bisection, the last index on the way to `far` whose term is within `reach` of `near`'s."""
    origin = term[near]
    while not -1 <= far - near <= 1:
        middle = (near + far) >> 1
        value = term[middle]
        if not -reach <= value - origin <= reach:
            far = middle
        else:
            near = middle
    return near


def _highest(domain: int) -> int:
    if domain >> 16:
        return domain.bit_length() - 1 if domain >> 62 else 16 + _highest(domain >> 16)
    short = domain
    return _HIGHEST[short]


def _lowest(domain: int) -> int:
    return _highest(domain & -domain)
