"""Recursive programs that use the library's goals. idioms.pl has them as Prolog's users would."""

from relational import (
    appendo,
    conda,
    conde,
    conso,
    eq,
    membero,
    neq,
    noto,
    nullo,
    num,
    record,
    relation,
    selecto,
    var,
    vars,
)

Node = record("Node", "left key right")


def upto(n):
    return tuple(range(1, n + 1))


@relation
def naive_reverse(items, result):
    head, tail, rest = vars(3)
    return conde(
        [eq(items, ()), eq(result, ())],
        [conso(head, tail, items), naive_reverse(tail, rest), appendo(rest, (head,), result)],
    )


def reverse(n):
    return (x := var(), naive_reverse(upto(n), x)), lambda answer: answer[0]


@relation
def without(item, items, result):
    head, tail, rest = vars(3)
    kept = [conso(head, tail, items), neq(head, item), conso(head, rest, result)]
    return conde(
        [eq(items, ()), eq(result, ())],
        [conso(item, tail, items), without(item, tail, result)],
        [*kept, without(item, tail, rest)],
    )


@relation
def unique(items, result):
    head, tail, others, rest = vars(4)
    step = [conso(head, tail, items), conso(head, rest, result), without(head, tail, others)]
    return conde([eq(items, ()), eq(result, ())], [*step, unique(others, rest)])


def duplicates(n):
    return (x := var(), unique(upto(n), x)), len


@relation
def insert(key, tree, result):
    left, own, right, new = vars(4)
    node = eq(tree, Node(left, own, right))
    return conde(
        [eq(tree, None), eq(result, Node(None, key, None))],
        [node, num(key) < own, eq(result, Node(new, own, right)), insert(key, left, new)],
        [node, num(key) >= own, eq(result, Node(left, own, new)), insert(key, right, new)],
    )


@relation
def insert_all(keys, tree, result):
    key, rest, larger = vars(3)
    step = [conso(key, rest, keys), insert(key, tree, larger), insert_all(rest, larger, result)]
    return conde([eq(keys, ()), eq(tree, result)], step)


def tree(n):
    return (n, insert_all(tuple(i * 7919 % 10007 for i in upto(n)), None, var())), int


@relation
def hailstones(n):
    m = var()
    even, odd = [num(n) % 2 == 0, m == num(n) // 2], [num(n) % 2 == 1, m == 3 * num(n) + 1]
    return conde([eq(n, 1)], [num(n) > 1, conde(even, odd), hailstones(m)])


def collatz(n):
    return (x := var(), membero(x, upto(n)), hailstones(x)), int


@relation
def permutation(items, result):
    head, tail, rest = vars(3)
    return conde(
        [nullo(items), nullo(result)],
        [conso(head, tail, result), selecto(head, items, rest), permutation(rest, tail)],
    )


def permutations(n):
    return (x := var(), permutation(upto(n), x)), lambda answer: answer[0] * answer[1]


def negation(n):
    return (x := var(), membero(x, upto(n)), noto(membero(x, upto(20)))), int


@relation
def count_down(n):
    m = var()
    return conda([eq(n, 0)], [num(m) == num(n) - 1, count_down(m)])


def commitment(n):
    return (n, count_down(n)), int


@relation
def total(items, so_far, result):
    head, tail, more = vars(3)
    step = [conso(head, tail, items), num(more) == num(so_far) + head, total(tail, more, result)]
    return conde([eq(items, ()), eq(so_far, result)], step)


def floats(n):
    return (x := var(), total(tuple(i / 4 for i in upto(n)), 0, x)), int
