"""On infinite trees, our first answers take at most 10 times the calls of a textbook search.

Each program is a function of the library `k` that it is written in.
"""

import random
from itertools import islice, permutations, product

import pytest

import relational
from relational import Stats, run
from relational.engine.delays import MAX_TRIAL_CALLS
from tests.logic import textbook


def table(k, rows):
    return k.relation(lambda *args: k.conde(*([k.eq(args, row)] for row in rows)))


def towns(k):
    road = table(k, [pair for n in range(7) for pair in ((n, n + 1), (n + 1, n))])

    @k.relation
    def route(a, c):
        b = k.var()
        return k.conde([road(a, c)], [road(a, b), route(b, c)])

    return route(0, 7)


def plan(k, moves, start, goal):
    move = table(k, moves)

    @k.relation
    def path(state, states):
        after, rest = k.var(), k.var()
        return k.conde(
            [k.eq(state, goal), k.eq(states, ())],
            [move(state, after), k.eq(states, k.cons(after, rest)), path(after, rest)],
        )

    return path(start, k.var())


def river(k):
    banks = product((0, 1), repeat=4)
    safe = [(man, w, g, c) for man, w, g, c in banks if man == g or w != g != c]
    moves = [
        (a, b)
        for a, b in permutations(safe, 2)
        if a[0] != b[0] and [u for u, v in zip(a, b, strict=True) if u != v][1:] in ([], [a[0]])
    ]
    return plan(k, moves, (0, 0, 0, 0), (1, 1, 1, 1))


def jugs(k):
    def after(a, b):
        ab, ba = min(a, 3 - b), min(b, 4 - a)
        return (4, b), (a, 3), (0, b), (a, 0), (a - ab, b + ab), (a + ba, b - ba)

    states = product(range(5), range(4))
    moves = [(old, new) for old in states for new in dict.fromkeys(after(*old)) if new != old]
    return plan(k, moves, (0, 0), (4, 2))


def words(k):
    @k.relation
    def w(n, goal):
        return k.conde([k.eq(n, goal)], *([w((letter, n), goal)] for letter in "abc"))

    return w((), ("c", ("c", ("c", ()))))


def palindromes(k):
    @k.relation
    def append(a, b, c):
        h, t, r = k.var(), k.var(), k.var()
        longer = [k.eq(a, k.cons(h, t)), k.eq(c, k.cons(h, r)), append(t, b, r)]
        return k.conde([k.eq(a, ()), k.eq(b, c)], longer)

    @k.relation
    def reverse(a, b):
        h, t, r = k.var(), k.var(), k.var()
        longer = [k.eq(a, k.cons(h, t)), reverse(t, r), append(r, (h,), b)]
        return k.conde([k.eq(a, ()), k.eq(b, ())], longer)

    return reverse(items := k.var(), items)


def types(k):
    """The terms of the simply typed lambda calculus that have the type of composition."""

    @k.relation
    def bound(env, index, kind):
        rest, less = k.var(), k.var()
        outer = [k.eq(env, (k.var(), rest)), k.eq(index, (less,)), bound(rest, less, kind)]
        return k.conde([k.eq(env, (kind, rest)), k.eq(index, 0)], outer)

    @k.relation
    def typed(env, term, kind):
        f, g, a, b = k.var(), k.var(), k.var(), k.var()
        return k.conde(
            [k.eq(term, ("var", f)), bound(env, f, kind)],
            [k.eq(term, ("fun", f)), k.eq(kind, (a, b)), typed((a, env), f, b)],
            [k.eq(term, ("app", f, g)), typed(env, f, (a, kind)), typed(env, g, a)],
        )

    return typed((), k.var(), (("b", "c"), (("a", "b"), ("a", "c"))))


def factors(k):
    """Of 1001, with the binary arithmetic of Kiselyov, Byrd, Friedman and Shan (2008)."""
    bits = product((0, 1), repeat=3)
    adder = table(k, [(*row, sum(row) % 2, sum(row) // 2) for row in bits])
    conde, cons, eq = k.conde, k.cons, k.eq

    def fresh(n):
        return [k.var() for _ in range(n)]

    def positive(n):
        return eq(n, cons(*fresh(2)))

    def several(n):
        return eq(n, cons(k.var(), cons(*fresh(2))))

    @k.relation
    def add(carry, n, m, r):
        a, b, c, e, x, y, z = fresh(7)
        halves = [eq(n, cons(a, x)), eq(m, cons(b, y)), eq(r, cons(c, z)), positive(y), positive(z)]
        rest = [adder(carry, a, b, c, e), add(e, x, y, z)]
        return conde(
            [eq(carry, 0), eq(m, ()), eq(n, r)],
            [eq(carry, 0), eq(n, ()), eq(m, r), positive(m)],
            [eq(carry, 1), eq(m, ()), add(0, n, (1,), r)],
            [eq(carry, 1), eq(n, ()), positive(m), add(0, (1,), m, r)],
            [eq(n, (1,)), eq(m, (1,)), eq(r, (a, c)), adder(carry, 1, 1, a, c)],
            [eq(n, (1,)), *halves, *rest],
            [eq(m, (1,)), several(n), several(r), add(carry, (1,), n, r)],
            [several(n), *halves, *rest],
        )

    @k.relation
    def shorter(q, p, n, m):
        x, y, z = fresh(3)
        tails = [eq(q, cons(k.var(), x)), eq(p, cons(k.var(), y))]
        return conde(
            [eq(q, ()), positive(p)],
            [*tails, eq(n, ()), eq(m, cons(k.var(), z)), shorter(x, y, z, ())],
            [*tails, eq(n, cons(k.var(), z)), shorter(x, y, z, m)],
        )

    @k.relation
    def times(n, m, p):
        x, y, z, q = fresh(4)
        odd = [eq(n, cons(1, x)), positive(x)]
        return conde(
            [eq(n, ()), eq(p, ())],
            [positive(n), eq(m, ()), eq(p, ())],
            [eq(n, (1,)), positive(m), eq(m, p)],
            [several(n), eq(m, (1,)), eq(n, p)],
            [
                eq(n, cons(0, x)),
                positive(x),
                eq(p, cons(0, z)),
                positive(z),
                several(m),
                times(x, m, z),
            ],
            [*odd, eq(m, cons(0, y)), positive(y), times(m, n, p)],
            [
                *odd,
                eq(m, cons(1, y)),
                positive(y),
                shorter(q, p, n, m),
                times(x, m, q),
                add(0, cons(0, q), m, p),
            ],
        )

    return times(*fresh(2), tuple(1001 >> n & 1 for n in range(10)))


def random_program(seed):
    """Three relations that call each other on any terms. They are source text, as a user's are."""
    rng = random.Random(seed)

    def term(depth):
        if depth and rng.random() < 0.5:
            parts = [term(depth - 1) for _ in range(rng.randint(1, 2))]
            return f"({rng.choice('fg')!r}, {', '.join(parts)})"
        return rng.choice("ababcd0")

    def clause(calls):
        goals = [f"eq({rng.choice('ab')}, {term(2)})" for _ in range(rng.randrange(3))]
        goals += [f"{rng.choice('pqr')}({term(1)}, {term(1)})" for _ in range(calls)]
        return f"[{', '.join(goals)}]"

    source = ""
    for name in "pqr":
        clauses = [clause(n) for n in [0, 1, *rng.choices((1, 1, 2, 3), k=rng.randrange(3))]]
        rng.shuffle(clauses)
        source += f"@relation\ndef {name}(a, b):\n    c, d = var(), var()\n"
        source += f"    return conde({', '.join(clauses)})\n"

    def program(k):
        exec(
            source, names := {name: getattr(k, name) for name in ("relation", "var", "conde", "eq")}
        )
        return names["p"](("f", ("g", 0, k.var())), k.var())

    return program


def ratios(program, answers, most):
    """Our calls over the textbook's, at each of the first answers that it finds within `most`."""
    theirs = list(islice(textbook.costs(program(textbook), most), answers))
    ours = run(None, 0, program(relational), stats=(stats := Stats()), timeout=60)
    return [stats.calls / calls for calls, _ in zip(theirs, ours, strict=False)]


@pytest.mark.parametrize(
    ("program", "answers"),
    [(towns, 3), (river, 3), (jugs, 1), (words, 1), (palindromes, 8), (types, 1), (factors, 4)],
)
def test_classic_programs(program, answers):
    found = ratios(program, answers, 100_000)
    assert len(found) == answers
    assert max(found) <= 10


@pytest.mark.parametrize("size", [2, 3, 8])
def test_trying_out_endless_goals_costs_only_a_constant_for_each(size):
    """The planner's trials are calls too, so here the very first answers miss the factor of 10."""

    def program(k):
        natural = k.relation(
            lambda n: k.conde([k.eq(n, 0)], [k.eq(n, (m := k.var(),)), natural(m)])
        )
        return k.lall(*(natural(k.var()) for _ in range(size)))

    assert ratios(program, 300, 100_000)[-1] <= 10
    assert ratios(program, 1, 100_000)[0] <= 10 + MAX_TRIAL_CALLS


def test_random_programs():
    found = {seed: ratios(random_program(seed), 10, 300) for seed in range(100)}
    assert sum(len(answers) == 10 for answers in found.values()) > 30
    assert [seed for seed, answers in found.items() if max(answers, default=0) > 10] == []
