"""What each goal means, in plain Python: how many answers it has for ground arguments."""

import operator
from itertools import combinations, pairwise


def positions(item, street):
    return [i for i, house in enumerate(street) if house == item]


def gaps(a, b, street):
    return [abs(i - j) for i in positions(a, street) for j in positions(b, street)]


def without_first(item, items):
    return next((items[:i] + items[i + 1 :] for i in positions(item, items)), items)


COUNTS = {
    "eq": operator.eq,
    "neq": operator.ne,
    "membero": lambda x, s: s.count(x),
    "conso": lambda h, t, s: (h, *t) == s,
    "heado": lambda h, s: s[:1] == (h,),
    "tailo": lambda t, s: bool(s) and s[1:] == t,
    "appendo": lambda a, b, s: a + b == s,
    "lengtho": lambda s, n: len(s) == n,
    "ntho": lambda i, s, x: i in positions(x, s),
    "selecto": lambda x, s, rest: sum(s[:i] + s[i + 1 :] == rest for i in positions(x, s)),
    "rembero": lambda x, s, rest: without_first(x, s) == rest,
    "distincto": lambda s: len(set(s)) == len(s),
    "lefto": lambda a, b, s: list(pairwise(s)).count((a, b)),
    "nexto": lambda a, b, s: gaps(a, b, s).count(1),
    "not_nexto": lambda a, b, s: sum(gap != 1 for gap in gaps(a, b, s)),
    "beforeo": lambda a, b, s: list(combinations(s, 2)).count((a, b)),
    "betweeno": lambda a, b, c, s: sum(
        list(combinations(s, 3)).count(order) for order in [(a, b, c), (c, b, a)]
    ),
    "ato": lambda a, n, s: n in [i + 1 for i in positions(a, s)],
    "endo": lambda a, s: sum(i in (0, len(s) - 1) for i in positions(a, s)),
    "distanceo": lambda a, b, n, s: gaps(a, b, s).count(n),
}

# The arguments of each: a Term, a List or a Number.
SIGNATURES = {
    "eq": "TT",
    "neq": "TT",
    "membero": "TL",
    "conso": "TLL",
    "heado": "TL",
    "tailo": "LL",
    "appendo": "LLL",
    "lengtho": "LN",
    "ntho": "NLT",
    "selecto": "TLL",
    "rembero": "TLL",
    "distincto": "L",
    "lefto": "TTL",
    "nexto": "TTL",
    "not_nexto": "TTL",
    "beforeo": "TTL",
    "betweeno": "TTTL",
    "ato": "TNL",
    "endo": "TL",
    "distanceo": "TTNL",
}
