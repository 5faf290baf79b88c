"""The workloads of engine.py, for relational and for stock kanren.

Each takes the library and a size. It returns the query's term, a function that builds its goal,
and one that makes a number of an answer, so that the engines' answers can be compared.
"""

import sys
from pathlib import Path

import kanren
from kanren import reify, var, vars

import relational

sys.path.append(str(Path(__file__).parents[1] / "examples"))
import queens as queens_example
import send_more


def delayed(library, function):
    if library is relational:
        return relational.relation(function)
    return lambda *args: kanren.core.Zzz(function, *args)


def guard(test, *terms):
    """Stock kanren has no arithmetic, so its programs test values in Python."""
    return lambda state: iter([state] if test(*reify(terms, state)) else [])


def splits(k, n):
    x, y = vars(2)
    return (x, y), lambda: k.appendo(x, y, tuple(range(n))), lambda answer: len(answer[0])


def reverse(k, n):
    def body(items, result):
        head, tail, rest = vars(3)
        return k.conde(
            [k.eq(items, ()), k.eq(result, ())],
            [k.conso(head, tail, items), nrev(tail, rest), k.appendo(rest, (head,), result)],
        )

    nrev, x = delayed(k, body), var()
    return x, lambda: nrev(tuple(range(1, n + 1)), x), lambda answer: answer[0]


def join(k, n):
    k.facts(edge := k.Relation(), *((i, i * 7 % n + 1) for i in range(1, n + 1)))
    x, y, z = vars(3)
    return (x, z), lambda: k.lall(edge(x, y), edge(y, z)), lambda pair: pair[0] * pair[1] % 1000


def reach(k, n):
    if k is kanren:
        raise NotImplementedError("no tabling")
    k.facts(edge := k.Relation(), *((i, i * m % n + 1) for i in range(1, n + 1) for m in (1, 7)))

    @k.relation(tabled=True)
    def path(a, c):
        return k.conde([edge(a, c)], [path(a, b := var()), edge(b, c)])

    x = var()
    return x, lambda: path(1, x), int


def queens(k, n):
    columns = vars(n)

    def safe(last, *earlier):
        return all(abs(last - column) not in (0, d) for d, column in enumerate(earlier, 1))

    def goal():
        if k is relational:
            return queens_example.queens(columns)
        steps = (
            (k.membero(q, tuple(range(n))), guard(safe, *columns[i::-1]))
            for i, q in enumerate(columns)
        )
        return k.lall(*(goal for step in steps for goal in step))

    return columns, goal, lambda answer: answer[0]


def money(k, n):
    copies = [{letter: var() for letter in "SENDMORY"} for _ in range(n)]

    def column_by_column(digit):
        """Choose the digits from the right, and test each column as soon as it is whole."""
        order, widths = "DEYNROSM", {"Y": 1, "R": 2, "O": 3, "M": 5}

        def fits(*values):
            known = dict(zip(order, values, strict=False))
            width = widths.get(order[len(values) - 1], 0)
            send, more, total = (
                int("".join(str(known.get(letter, 0)) for letter in word))
                for word in ("SEND", "MORE", "MONEY")
            )
            leading = known.get("S") != 0 and known.get("M") != 0
            return (
                len(set(values)) == len(values)
                and leading
                and (send + more - total) % 10**width == 0
            )

        for i, letter in enumerate(order):
            yield k.membero(digit[letter], tuple(range(10)))
            yield guard(fits, *(digit[known] for known in order[: i + 1]))

    def goal():
        if k is relational:
            return k.lall(send_more.addition(["SEND", "MORE"], "MONEY", digit) for digit in copies)
        return k.lall(*(goal for digit in copies for goal in column_by_column(digit)))

    return copies, goal, lambda answer: sum(sum(digit.values()) for digit in answer)


def members(k, n):
    x = var()
    return x, lambda: k.membero(x, tuple(range(n))), int


def recursion(k, n):
    """Not a tail call: each level has arithmetic left to do when the next returns."""

    @k.relation
    def size(items, length):
        rest, shorter = vars(2)
        return k.conde(
            [k.eq(items, ()), k.eq(length, 0)],
            [k.conso(var(), rest, items), size(rest, shorter), k.num(length) == k.num(shorter) + 1],
        )

    x = var()
    return x, lambda: size(tuple(range(n)), x), int
