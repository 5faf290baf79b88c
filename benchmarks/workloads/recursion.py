"""Recursive programs as a user would write them, with their own list relations.

Each workload takes a size, and returns the arguments of `run`, after the number of answers, and a
function that makes a number of an answer. recursion.pl has the same clauses, with the usual cuts.
"""

from relational import conde, conso, eq, lall, num, relation, var, vars


@relation
def append(front, back, whole):
    head, tail, rest = vars(3)
    return conde(
        [eq(front, ()), eq(back, whole)],
        [conso(head, tail, front), conso(head, rest, whole), append(tail, back, rest)],
    )


@relation
def naive_reverse(items, result):
    head, tail, rest = vars(3)
    return conde(
        [eq(items, ()), eq(result, ())],
        [conso(head, tail, items), naive_reverse(tail, rest), append(rest, (head,), result)],
    )


def reverse(n):
    x = var()
    return (x, naive_reverse(tuple(range(1, n + 1)), x)), lambda answer: answer[0]


@relation
def select(item, items, others):
    head, tail, rest = vars(3)
    return conde(
        [conso(item, others, items)],
        [conso(head, tail, items), conso(head, rest, others), select(item, tail, rest)],
    )


@relation
def permutation(items, result):
    head, tail, rest = vars(3)
    return conde(
        [eq(items, ()), eq(result, ())],
        [conso(head, tail, result), select(head, items, rest), permutation(rest, tail)],
    )


def permutations(n):
    x = var()
    return (x, permutation(tuple(range(1, n + 1)), x)), lambda answer: answer[0] * answer[1]


@relation
def plus(a, b, c):
    m, n = vars(2)
    return conde([eq(a, "z"), eq(b, c)], [eq(a, ("s", m)), eq(c, ("s", n)), plus(m, b, n)])


@relation
def times(a, b, c):
    m, n = vars(2)
    return conde([eq(a, "z"), eq(c, "z")], [eq(a, ("s", m)), times(m, b, n), plus(b, n, c)])


@relation
def numeral(n, term):
    m, rest = vars(2)
    return conde(
        [eq(n, 0), eq(term, "z")],
        [num(n) > 0, eq(term, ("s", rest)), num(m) == num(n) - 1, numeral(m, rest)],
    )


def peano(n):
    a, c = vars(2)
    return (n * n, numeral(n, a), times(a, a, c), numeral(n * n, c)), int


@relation
def full_adder(carry, a, b, bit, out):
    rows = [
        (c, x, y, (c + x + y) % 2, (c + x + y) // 2) for c in (0, 1) for x in (0, 1) for y in (0, 1)
    ]
    return conde(*([*map(eq, (carry, a, b, bit, out), row)] for row in rows))


@relation
def add_bits(carry, xs, ys, zs):
    a, b, c, out, more_xs, more_ys, more_zs = vars(7)
    return conde(
        [eq(xs, ()), eq(ys, ()), eq(zs, ()), eq(carry, 0)],
        [
            conso(a, more_xs, xs),
            conso(b, more_ys, ys),
            conso(c, more_zs, zs),
            full_adder(carry, a, b, c, out),
            add_bits(out, more_xs, more_ys, more_zs),
        ],
    )


def binary(n):
    """Every way to write n as a sum, by running an adder backwards."""
    x, y = vars(2)
    return (x, add_bits(0, x, y, tuple(map(int, reversed(f"{n:b}"))))), sum


@relation
def fib(n, f):
    a, b, p, q = vars(4)
    return conde(
        [eq(n, 0), eq(f, 0)],
        [eq(n, 1), eq(f, 1)],
        [
            num(n) > 1,
            num(a) == num(n) - 1,
            num(b) == num(n) - 2,
            fib(a, p),
            fib(b, q),
            num(f) == num(p) + q,
        ],
    )


def fibonacci(n):
    x = var()
    return (x, fib(n, x)), int


@relation
def derivative(e, d):
    a, b, da, db = vars(4)
    return conde(
        [eq(e, "x"), eq(d, ("n", 1))],
        [eq(e, ("n", var())), eq(d, ("n", 0))],
        [eq(e, ("+", a, b)), eq(d, ("+", da, db)), derivative(a, da), derivative(b, db)],
        [
            eq(e, ("*", a, b)),
            eq(d, ("+", ("*", da, b), ("*", a, db))),
            derivative(a, da),
            derivative(b, db),
        ],
    )


@relation
def nth_derivative(n, e, d):
    m, first = vars(2)
    return conde(
        [eq(n, 0), eq(e, d)],
        [num(n) > 0, num(m) == num(n) - 1, derivative(e, first), nth_derivative(m, first, d)],
    )


def differentiation(n):
    polynomial = ("*", ("+", "x", ("n", 1)), ("*", "x", ("+", "x", ("n", 2))))
    return (n, nth_derivative(n, polynomial, var())), int


@relation
def expression(tokens, rest, value):
    first, after = vars(2)
    return lall(factor(tokens, after, first), more(after, rest, first, value))


@relation
def more(tokens, rest, total, value):
    after, later, term, new = vars(4)
    return conde(
        [
            conso("+", after, tokens),
            factor(after, later, term),
            num(new) == num(total) + term,
            more(later, rest, new, value),
        ],
        [eq(tokens, rest), eq(total, value)],
    )


@relation
def factor(tokens, rest, value):
    after, closed = vars(2)
    return conde(
        [conso(("n", value), rest, tokens)],
        [conso("(", after, tokens), expression(after, closed, value), conso(")", rest, closed)],
    )


def parser(n):
    tokens = [token for i in range(1, n + 1) for token in ("(", ("n", i), "+", ("n", 1), ")", "+")]
    x = var()
    return (x, expression((*tokens, ("n", 0)), (), x)), int


@relation
def partition(items, pivot, low, high):
    head, tail, rest = vars(3)
    return conde(
        [eq(items, ()), eq(low, ()), eq(high, ())],
        [
            conso(head, tail, items),
            conso(head, rest, low),
            num(head) <= pivot,
            partition(tail, pivot, rest, high),
        ],
        [
            conso(head, tail, items),
            conso(head, rest, high),
            num(head) > pivot,
            partition(tail, pivot, low, rest),
        ],
    )


@relation
def quicksort(items, result):
    head, tail, low, high, left, right, back = vars(7)
    return conde(
        [eq(items, ()), eq(result, ())],
        [
            conso(head, tail, items),
            conso(head, right, back),
            partition(tail, head, low, high),
            quicksort(low, left),
            quicksort(high, right),
            append(left, back, result),
        ],
    )


def sorting(n):
    x = var()
    items = tuple(i * 7919 % 10007 for i in range(1, n + 1))
    return (x, quicksort(items, x)), lambda answer: answer[n // 2]


@relation
def safe(queen, others, distance):
    other, rest, further = vars(3)
    return conde(
        [eq(others, ())],
        [
            conso(other, rest, others),
            num(queen) != num(other) + distance,
            num(queen) != num(other) - distance,
            num(further) == num(distance) + 1,
            safe(queen, rest, further),
        ],
    )


@relation
def place(free, placed, board):
    queen, rest, now = vars(3)
    return conde(
        [eq(free, ()), eq(placed, board)],
        [
            conso(queen, placed, now),
            select(queen, free, rest),
            safe(queen, placed, 1),
            place(rest, now, board),
        ],
    )


def queens(n):
    x = var()
    return (x, place(tuple(range(1, n + 1)), (), x)), lambda answer: answer[0] * answer[1]


@relation
def size(items, length):
    """Not a tail call: each level has arithmetic left to do when the next returns."""
    rest, shorter = vars(2)
    return conde(
        [eq(items, ()), eq(length, 0)],
        [conso(var(), rest, items), size(rest, shorter), num(length) == num(shorter) + 1],
    )


def depth(n):
    x = var()
    return (x, size(tuple(range(n)), x)), int


@relation
def count_down(n):
    m = var()
    return conde([num(n) > 0, num(m) == num(n) - 1, count_down(m)], [num(n) <= 0])


def loop(n):
    return (n, count_down(n)), int
