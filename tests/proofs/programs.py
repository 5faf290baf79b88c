"""Random stratified programs, their model, and a checker of proofs. Only `relations` uses ours.

A literal is `(kind, ...)` over numbers and the variables "A" to "D":

    ("call", name, a, b)     ("not", name, a, b)     ("less", a, b)     ("differ", a, b)
    ("count", name, a, n)    n is the number of facts name(a, _)
"""

import random
from itertools import product

from relational import Relation, aggregateo, conde, eq, facts, fresh, neq, noto, num, relation, var

NUMBERS = range(4)
TABLES = ("e", "f")
STRATA = (("p", "q"), ("r", "s"))
PREDICATES = (*STRATA[0], *STRATA[1])


class RandomProgram:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        pairs = list(product(NUMBERS, repeat=2))
        self.model = {name: set(rng.sample(pairs, rng.randint(2, 6))) for name in TABLES}
        self.is_tabled = seed % 2 == 0
        self.clauses = {}
        for stratum in STRATA:
            lower = list(self.model)
            for place, name in enumerate(stratum):
                called = [*lower, *(stratum if self.is_tabled else stratum[:place])]
                self.clauses[name] = [self._clause(called, lower) for _ in range(rng.randint(1, 3))]
            self._close(stratum)

    def _clause(self, called, lower):
        rng = self.rng
        terms = [*"AABBC", rng.choice(NUMBERS)]
        body = [("call", rng.choice(called), *rng.choices(terms, k=2)) for _ in range(2)]
        body = body[: rng.randint(1, 2)]
        known = [term for literal in body for term in literal[2:]]
        for kind in rng.sample(["not", "less", "differ", "count"], rng.randint(0, 2)):
            a, b = rng.choices(known, k=2)
            if kind == "count":
                body += [(kind, rng.choice(TABLES), a, "D"), ("less", b, "D")]
            else:
                body.append((kind, rng.choice(lower), a, b) if kind == "not" else (kind, a, b))
        return tuple(rng.choices(known, k=2)), body

    def _close(self, stratum):
        self.model |= {name: set() for name in stratum}
        size = None
        while size != (size := sum(map(len, self.model.values()))):
            for name in stratum:
                self.model[name] |= {
                    head for head, body in self.instances(name) if all(map(self.holds, body))
                }

    def instances(self, name):
        for head, body in self.clauses[name]:
            used = sorted({term for part in body for term in part if term in tuple("ABCD")})
            for values in product(range(len(NUMBERS) + 1), repeat=len(used)):
                given = dict(zip(used, values, strict=True))
                head_, *body_ = (tuple(given.get(t, t) for t in part) for part in [head, *body])
                yield head_, body_

    def holds(self, literal):
        match literal:
            case "call", name, a, b:
                return (a, b) in self.model[name]
            case "not", name, a, b:
                return (a, b) not in self.model[name]
            case "less", a, b:
                return a < b
            case "differ", a, b:
                return a != b
            case "count", name, a, n:
                return n == sum(row[0] == a for row in self.model[name])

    def check(self, proof, read):
        """Replay a proof. `read` gives the literal of a goal."""
        literal, below = read(proof.goal), [read(part.goal) for part in proof.because]
        assert self.holds(literal), literal
        if literal[0] == "count":
            rows = [row for row in self.model[literal[1]] if row[0] == literal[2]]
            assert sorted(below) == sorted(("call", literal[1], *row) for row in rows)
        elif literal[0] == "call" and literal[1] in self.clauses:
            assert (literal[2:], below) in self.instances(literal[1]), (literal, below)
        else:
            assert below == []
        for part in proof.because:
            self.check(part, read)

    def relations(self):
        made = {name: Relation(name) for name in TABLES}
        for name in TABLES:
            facts(made[name], *sorted(self.model[name]))
        for name in PREDICATES:
            made[name] = self._relation(name, made)
        return made

    def _relation(self, name, made):
        def goal(literal, named):
            match [named.get(term, term) for term in literal]:
                case "call", name, a, b:
                    return made[name](a, b)
                case "not", name, a, b:
                    return noto(made[name](a, b))
                case "less", a, b:
                    return num(a) < b
                case "differ", a, b:
                    return neq(a, b)
                case "count", name, a, n:
                    return aggregateo(len, item := var(), made[name](a, item), n)

        def clause(x, y, head, body):
            def goals(a, b, c, d):
                named = {"A": a, "B": b, "C": c, "D": d}
                given = eq((x, y), tuple(named.get(term, term) for term in head))
                return conde([given, *(goal(literal, named) for literal in body)])

            return fresh(goals)

        def function(x, y):
            return conde(*[clause(x, y, *each) for each in self.clauses[name]])

        function.__name__ = name
        return relation(tabled=self.is_tabled)(function)

    def prolog(self):
        forms = {
            "call": "{}({}, {})",
            "not": "\\+ {}({}, {})",
            "less": "{} < {}",
            "differ": "dif({}, {})",
            "count": "aggregate_all(count, {}({}, _), {})",
        }
        lines = [f"{name}{row}." for name in TABLES for row in sorted(self.model[name])]
        for name in PREDICATES:
            if self.is_tabled:
                lines.append(f":- table {name}/2.")
            for (x, y), body in self.clauses[name]:
                goals = ", ".join(forms[kind].format(*rest) for kind, *rest in body)
                lines.append(f"{name}({x}, {y}) :- {goals}.")
        return "\n".join(lines)


def read_goal(goal):
    match goal.name, goal.args:
        case "noto", [inner]:
            return ("not", inner.name, *inner.args)
        case "compare", args:
            return ("less", *args)
        case "neq", args:
            return ("differ", *args)
        case "aggregateo", [_, inner, n]:
            return ("count", inner.name, inner.args[0], n)
    return ("call", goal.name, *goal.args)
