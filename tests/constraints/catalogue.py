"""Every constraint on integers: what it means, and how each language says it.

A row has a Python function of four integers, a function that makes the goal from four terms, and
the Prolog goal on A, B, C and D. A language that cannot say it has None.
"""

from fractions import Fraction
from math import trunc

from relational import (
    cardinalityo,
    circuito,
    distincto,
    domaino,
    eq,
    implieso,
    lall,
    lany,
    lesso,
    membero,
    neq,
    noto,
    ntho,
    num,
    var,
)

ROWS = [(0, 1, 2), (1, 1, 0), (2, -1, 3), (2, 0, 0), (3, 2, 1), (0, 3, 3)]


def arithmetic(function, text=None):
    """A row for a comparison that reads the same on numbers and on expressions."""
    return (
        lambda *numbers: function(*map(Fraction, numbers)),
        lambda *terms: function(*map(num, terms)),
        text,
    )


def defined(function):
    try:
        return bool(function())
    except ZeroDivisionError:
        return False


def is_tour(successors):
    node, seen = 0, set()
    while 0 <= node < len(successors) and node not in seen:
        seen.add(node)
        node = successors[node]
    return node == 0 and len(seen) == len(successors)


def power(a, b):
    """Prolog's, which has no fractions."""
    return a ** abs(b) if b >= 0 or abs(a) <= 1 else None


CATALOGUE = {
    "sum =": arithmetic(lambda a, b, c, d: 2 * a + b == 3 * c - d, "2*A + B #= 3*C - D"),
    "sum <": arithmetic(lambda a, b, c, d: a - 2 * b < c + d, "A - 2*B #< C + D"),
    "sum !=": arithmetic(lambda a, b, c, d: a + b != 2 * c, "A + B #\\= 2*C"),
    "tied": arithmetic(lambda a, b, c, d: a == 2 - b, "A #= 2 - B"),
    "apart": arithmetic(lambda a, b, c, d: a != b + 1, "A #\\= B + 1"),
    "fractions": arithmetic(lambda a, b, c, d: a / 2 + b / 3 >= c - Fraction(1, 4)),
    "product": arithmetic(lambda a, b, c, d: a * b == c + d, "A * B #= C + D"),
    "square": arithmetic(lambda a, b, c, d: a * a - b**3 > c, "A*A - B^3 #> C"),
    "abs": arithmetic(lambda a, b, c, d: abs(a - b) > 1, "abs(A - B) #> 1"),
    "div": arithmetic(lambda a, b, c, d: a // b <= c, "A div B #=< C"),
    "mod": arithmetic(lambda a, b, c, d: (a + d) % b == c, "(A + D) mod B #= C"),
    "quotients": arithmetic(lambda a, b, c, d: a / b + 1 < abs(c / d)),
    "fractional mod": arithmetic(lambda a, b, c, d: (a / 2) % (b / 3) >= c // (d / 2) / 4),
    "power": arithmetic(lambda a, b, c, d: a**b <= c),
    "extremes": (
        lambda a, b, c, d: max(a, b, c) == min(d, 2) + 1,
        lambda a, b, c, d: num(a).max(b).max(c) == num(d).min(2) + 1,
        "max(max(A, B), C) #= min(D, 2) + 1",
    ),
    "//": (lambda a, b, c, d: trunc(a / b) == c, None, "A // B #= C"),
    "rem": (lambda a, b, c, d: a - b * trunc(a / b) == c, None, "A rem B #= C"),
    "rdiv": (
        lambda a, b, c, d: (b != 0 and a == b * c) == d,
        None,
        "T #<==> A rdiv B #= C, T #= D",
    ),
    "^": (lambda a, b, c, d: (power(a, b) == c) == d, None, "T #<==> A ^ B #= C, T #= D"),
    "bits": (lambda a, b, c, d: (a & b) ^ ~c < d, None, "(A /\\ B) xor (\\ C) #< D"),
    "msb": (lambda a, b, c, d: (a > 0 and a >> 1 == 1) == b, None, "T #<==> msb(A) #= 1, T #= B"),
    "reified": (
        lambda a, b, c, d: (a + b <= c) == d,
        lambda a, b, c, d: num(num(a) + b <= c) == d,
        "A + B #=< C #<==> T, T #= D",
    ),
    "reified quotient": (
        lambda a, b, c, d: defined(lambda: a // b == c) == d,
        lambda a, b, c, d: num(num(a) // b == c) == d,
        "A div B #= C #<==> T, T #= D",
    ),
    "membership": (
        lambda a, b, c, d: (a in (-1, 1, 2)) == b,
        lambda a, b, c, d: num(domaino(a, (-1, 1, 2))) == b,
        "A in -1 \\/ 1..2 #<==> T, T #= B",
    ),
    "count": (
        lambda a, b, c, d: (a == 0) + (b != c) + 2 * (c > a) == d,
        lambda a, b, c, d: num(eq(a, 0)) + num(neq(b, c)) + 2 * num(num(c) > a) == d,
        "P #<==> A #= 0, Q #<==> B #\\= C, R #<==> C #> A, P + Q + 2*R #= D",
    ),
    "implication": (
        lambda a, b, c, d: not a < b or c * d == 0,
        lambda a, b, c, d: implieso(num(a) < b, num(c) * d == 0),
        "A #< B #==> C * D #= 0",
    ),
    "connectives": (
        lambda a, b, c, d: not (a == b or c <= 0) or (d in (0, 2) and a != d) or b > 1,
        lambda a, b, c, d: implieso(
            lany(eq(a, b), noto(num(c) > 0)), lany(lall(membero(d, (0, 2)), neq(a, d)), num(b) > 1)
        ),
        "(A #= B #\\/ #\\ C #> 0) #==> (D in 0 \\/ 2 #/\\ A #\\= D) #\\/ B #> 1",
    ),
    "implication of goals": (
        lambda a, b, c, d: len({a, b, c}) < 3 or c != d,
        lambda a, b, c, d: implieso(distincto((a, b, c)), distincto((c, d))),
        None,
    ),
    "disjunction": (
        lambda a, b, c, d: (a < b) + (c == d),
        lambda a, b, c, d: lany(num(a) < b, num(c) == d),
        None,
    ),
    "dif": (
        lambda a, b, c, d: (a, b) != (c, d),
        lambda a, b, c, d: neq((a, b), (c, d)),
        "dif(A-B, C-D)",
    ),
    "less": (lambda a, b, c, d: a < b, lambda a, b, c, d: lesso(a, b), "zcompare(<, A, B)"),
    "less tuples": (
        lambda a, b, c, d: (a, b) < (c, d),
        lambda a, b, c, d: lesso((a, b), (c, d)),
        "lex_chain([[A, B, 1], [C, D, 0]])",
    ),
    "counted order": (
        lambda a, b, c, d: (a < b) + ((b, a) < (c, 1)) == d,
        lambda a, b, c, d: num(lesso(a, b)) + num(lesso((b, a), (c, 1))) == d,
        None,
    ),
    "implied order": (
        lambda a, b, c, d: not a < b or c < d,
        lambda a, b, c, d: implieso(lesso(a, b), lesso(c, d)),
        None,
    ),
    "all different": (
        lambda *items: len(set(items)) == 4,
        lambda *items: distincto(items),
        "all_different([A, B, C, D])",
    ),
    "all distinct": (lambda *items: len(set(items)) == 4, None, "all_distinct([A, B, C, D])"),
    "element": (
        lambda a, b, c, d: 0 <= a < 4 and (2, b, -1, c)[a] == d,
        lambda a, b, c, d: ntho(a, (2, b, -1, c), d),
        "I #= A + 1, element(I, [2, B, -1, C], D)",
    ),
    "table": (
        lambda a, b, c, d: (a, b, c) in ROWS,
        None,
        f"tuples_in([[A, B, C]], {[*map(list, ROWS)]})",
    ),
    "circuit": (
        lambda *items: is_tour(items),
        lambda *items: circuito(items),
        "P #= A + 1, Q #= B + 1, R #= C + 1, S #= D + 1, circuit([P, Q, R, S])",
    ),
    "cardinality": (
        lambda a, b, c, d: {a, b, c} <= {0, 1, 3} and [*map((a, b, c).count, (0, 1))] == [1, d],
        lambda a, b, c, d: cardinalityo((a, b, c), {0: 1, 1: d, 3: var()}),
        "global_cardinality([A, B, C], [0-1, 1-D, 3-_])",
    ),
}
