"""Random clues of every form, each with a test written in plain Python: the tests' oracle."""

import operator
from fractions import Fraction
from itertools import permutations, product
from random import Random

from relational.logic import lall, lany, lefto, nexto, relation, var

CATEGORIES = {
    "color": ["red", "sky blue", "or", "green"],
    "price": ["$12.50", "$5", "$1,000", "$10"],
    "size": ["small", "medium", "large", "huge"],
}
AMOUNTS = {"price": [Fraction(25, 2), 5, 1000, 10], "size": [1, 2, 3, 4], "color": [1, 2, 3, 4]}
ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@relation
def nearo(a, b, street):
    between = var()
    return lany(nexto(a, b, street), lall(lefto(a, between, street), lefto(between, b, street)))


class RandomPuzzle:
    """`clues` holds texts, and `tests` for each a function of {(category, value): house}."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.size, width = random.choice([(1, 2), (2, 3), (3, 2), (3, 3), (3, 3), (4, 2), (4, 2)])
        chosen = random.sample(list(CATEGORIES), width)
        self.categories = {name: CATEGORIES[name][: self.size] for name in chosen}
        self.order_by = "price" if "price" in chosen and random.random() < 0.3 else None
        self.worlds = list(self._worlds())
        hidden = random.choice(self.worlds)
        self.clues, self.tests = [], []
        for _ in range(random.randint(1, 6)):
            text, test = self.formula(random.choice([0, 0, 1, 2]))
            if test(hidden) or random.random() < 0.25:
                self.clues.append(text)
                self.tests.append(test)

    def _worlds(self):
        cells = [(name, value) for name, values in self.categories.items() for value in values]
        orders = list(permutations(range(1, self.size + 1)))
        for houses in product(orders, repeat=len(self.categories)):
            world = dict(zip(cells, sum(houses, ()), strict=True))
            rows = range(1, self.size + 1)
            prices = [self.amount(world, "price", row) for row in rows] if self.order_by else []
            if prices == sorted(prices):
                yield world

    def solutions(self, tests=None):
        """As tuples of house numbers, in the order of the categories and their values."""
        tests = self.tests if tests is None else tests
        return sorted(tuple(w.values()) for w in self.worlds if all(test(w) for test in tests))

    def amount(self, world, category, house):
        held = [world[category, value] for value in self.categories[category]].index(house)
        return AMOUNTS[category][held]

    def value(self, categories=None):
        category = self.random.choice(categories or list(self.categories))
        name = self.random.choice(self.categories[category])
        text = self.random.choice([f'"{name}"', f'{category}."{name}"', f'"{name.upper()}"'])
        return text, lambda world: world[category, name]

    def house(self):
        if self.random.random() < 0.8:
            return self.value()
        number = self.random.randint(1, self.size)
        return str(number), lambda world: number

    def expression(self, depth, measured):
        kind = self.random.random()
        if depth and kind < 0.15:
            text, inner = self.expression(depth - 1, measured)
            return self.random.choice(
                [(f"|{text}|", lambda w: abs(inner(w))), (f"-({text})", lambda w: -inner(w))]
            )
        if depth:
            sign = self.random.choice(list(ARITHMETIC))
            a, left = self.expression(depth - 1, measured)
            b, right = self.expression(self.random.randrange(depth), measured)
            return f"({a} {sign} {b})", lambda w: ARITHMETIC[sign](Fraction(left(w)), right(w))
        if kind < 0.25:
            text = self.random.choice(["0", "1", "2", "2.5", "5"])
            return f"({text} + 0)", lambda w: Fraction(text)
        if kind < 0.6 and measured:
            text, house = self.house()
            return f"{measured}({text})", lambda w: self.amount(w, measured, house(w))
        return self.value([name for name in self.categories if name != measured])

    def comparison(self):
        sign = self.random.choice(list(COMPARISONS))
        measured = self.random.choice([None, *self.categories])
        a, left = self.expression(self.random.randint(0, 2), measured)
        b, right = self.expression(self.random.randint(0, 1), measured)

        def test(world):
            try:
                return COMPARISONS[sign](left(world), right(world))
            except ZeroDivisionError:
                return False

        return f"{a} {sign} {b}", test

    def atom(self):
        if self.random.random() < 0.35:
            return self.comparison()
        k = self.random.randint(1, self.size)
        template, test = self.random.choice(
            [
                ("{a} = {b}", lambda a, b, c: a == b),
                ("{a} != {b}", lambda a, b, c: a != b),
                ("{a} = {b} - 1", lambda a, b, c: a == b - 1),
                ("{b} + 1 = {a}", lambda a, b, c: a == b + 1),
                ("{a} - {b} = 1", lambda a, b, c: a == b + 1),
                ("{a} > {b}", lambda a, b, c: a > b),
                ("{a} < {b} <= {c}", lambda a, b, c: a < b <= c),
                ("|{a} - {b}| = {k}", lambda a, b, c: abs(a - b) == k),
                ("{a} % 2 = 0", lambda a, b, c: a % 2 == 0),
                ("Alldiff({a}, {b}, {c})", lambda a, b, c: len({a, b, c}) == 3),
                ("lefto({a}, {b})", lambda a, b, c: a == b - 1),
                ("nexto({a}, {b})", lambda a, b, c: abs(a - b) == 1),
                ("not_nexto({a}, {b})", lambda a, b, c: abs(a - b) != 1),
                ("beforeo({a}, {b})", lambda a, b, c: a < b),
                ("betweeno({a}, {b}, {c})", lambda a, b, c: a < b < c or c < b < a),
                ("distanceo({a}, {b}, {k} )", lambda a, b, c: abs(a - b) == k),
                ("ato({a}, {b})", lambda a, b, c: a == b),
                ("endo({a})", lambda a, b, c: a in (1, self.size)),
                ("nearo({a}, {b})", lambda a, b, c: b - a in (-1, 1, 2)),
            ]
        )
        (a, one), (b, two), (c, three) = self.house(), self.house(), self.house()
        return template.format(a=a, b=b, c=c, k=k), lambda w: test(one(w), two(w), three(w))

    def formula(self, depth):
        if not depth:
            return self.atom()
        word = self.random.choice(["not", "and", "or", "xor"])
        if word == "not":
            text, test = self.formula(depth - 1)
            return f"not ({text})", lambda world: not test(world)
        parts = [self.formula(depth - 1) for _ in range(self.random.randint(2, 3))]
        join = {"and": all, "or": any, "xor": lambda truths: sum(truths) % 2 == 1}[word]
        text = f" {word} ".join(f"({text})" for text, _ in parts)
        return text, lambda world: join(test(world) for _, test in parts)
