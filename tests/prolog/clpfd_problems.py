"""Random constraint problems, as the text of goals."""

import random

NAMES = "ABCD"
COMPARISONS = ["#=", "#\\=", "#<", "#=<", "#>", "#>="]
LINEAR = ["+", "-", "+", "-", "k*"]
EVERY = [*LINEAR, "*", "*", "abs", "neg", "min", "max", "//", "div", "mod", "rem", "^"]
CONNECTIVES = ["#\\/", "#/\\", "#==>", "#<==", "#<==>", "#\\"]


class Problems(random.Random):
    def __init__(self, seed, operators=EVERY, least=-4):
        super().__init__(seed)
        self.operators, self.least = operators, least

    def number(self):
        return self.randint(self.least, 6)

    def domain(self):
        low = self.randint(self.least, 2)
        high = low + self.randint(2, 7)
        return f"{low}.. {high}" + self.choice(["", "", f"\\/ {high + 2}.. {high + 3}"])

    def simple(self):
        return self.choice(NAMES) if self.random() < 0.75 else f"({self.number()})"

    def expression(self, depth):
        if not depth or self.random() < 0.25:
            return self.simple()
        name, left, right = self.choice(self.operators), *map(self.expression, [depth - 1] * 2)
        return {
            "k*": f"({self.number()}) * {left}",
            "abs": f"abs({left})",
            "neg": f"(-({left}))",
            "min": f"min({left}, {right})",
            "max": f"max({left}, {right})",
            "^": f"({self.simple()} ^ {self.choice(['2', '3', f'abs({self.simple()})'])})",
        }.get(name, f"({left} {name} {right})").join("()")

    def comparison(self):
        left, right = self.expression(self.randint(0, 2)), self.expression(1)
        return f"{left} {self.choice(COMPARISONS)} {right}"

    def formula(self, depth):
        if not depth:
            return (
                f"{self.choice(NAMES)} in {self.domain()}"
                if self.random() < 0.1
                else self.comparison()
            )
        if self.random() < 0.15:
            return f"#\\ ({self.formula(depth - 1)})"
        left, right = self.formula(depth - 1), self.formula(self.randrange(depth))
        return f"({left}) {self.choice(CONNECTIVES)} ({right})"

    def some(self, count):
        return f"[{', '.join(self.sample(NAMES, count))}]"

    def combinatorial(self):
        numbers = lambda count: [self.randint(0, 4) for _ in range(count)]  # noqa: E731
        x, y, z, w = self.sample(NAMES, 4)
        relation = self.choice(COMPARISONS)
        return self.choice(
            [
                f"all_different({self.some(self.randint(2, 4))})",
                f"all_distinct({self.some(self.randint(2, 4))})",
                f"sum({self.some(3)}, {relation}, {self.simple()})",
                f"scalar_product({numbers(3)}, {self.some(3)}, {relation}, {self.simple()})",
                f"element({x}, {numbers(4)}, {y})",
                f"element({x}, [{z}, {self.number()}, {w}], {y})",
                f"tuples_in([{self.some(3)}], {[numbers(3) for _ in range(12)]})",
                f"chain({self.some(3)}, #=<)",
                f"lex_chain([[{x}, {y}], [{z}, {w}]])",
                f"global_cardinality({self.some(4)}, [0-_, 1-{self.randint(0, 2)}, 2-1, 3-_])",
                f"circuit({self.some(4)})",
                f"serialized({self.some(3)}, {numbers(3)})",
            ]
        )

    def constraints(self):
        kinds = [self.comparison, self.comparison, self.combinatorial]
        kinds.append(lambda: self.formula(self.randint(1, 2)))
        goals = [f"{name} in {self.domain()}" for name in NAMES]
        goals += [self.choice(kinds)() for _ in range(self.randint(1, 3))]
        if self.random() < 0.3:
            self.shuffle(goals)
        return ", ".join(goals)

    def options(self, selections):
        kinds = [selections, ["up", "down"], ["step", "enum", "bisect"]]
        chosen = [self.choice(kind) for kind in kinds if self.random() < 0.7]
        for _ in range(self.choice([0, 0, 0, 1, 2])):
            chosen.append(f"{self.choice(['min', 'max'])}({self.choice(NAMES)} - {self.simple()})")
        return f"[{', '.join(chosen)}]"
