"""Random sets of recursive clauses, each written three times: as goals, in Prolog, and as loops.

A relation `p(s, out, a, b)` recurses on the ground list, tree or counter `s`. Its clauses give `a`
and `b` values from 0 to 2, and build `out` from what their calls have built.
"""

import random
import re
from collections import Counter
from typing import NamedTuple

import kanren

import relational

NAMES = "pqr"


class Part(NamedTuple):
    """Prolog runs the parts of a clause in the order of `rank`. Ours are shuffled."""

    rank: int
    goal: str
    prolog: str
    loop: str


class Shape(NamedTuple):
    """How `s` is taken apart, into an item `h` and the smaller `t` and `u`."""

    empty: str
    goals: str
    prolog: str
    unpacked: str


SHAPES = {
    "list": Shape("()", "conso(h, t, s), eq(u, t)", "S = [H|T], U = T", "s[0], s[1:], s[1:]"),
    "tree": Shape("()", "eq(s, (h, t, u))", "S = [H, T, U]", "s"),
    "counter": Shape(
        "0",
        "num(s) > 0, num(t) == num(s) - 1, num(u) == num(s) // 2, num(h) == num(s) % 3",
        "S > 0, T is S - 1, U is S // 2, H is S mod 3",
        "s % 3, s - 1, s // 2",
    ),
}
# A goal on the numbers {0}, {1} and {2}, the same in Prolog, and how many answers it has.
TESTS = [
    ("eq({0}, {1})", "{0} = {1}", "{0} == {1}"),
    ("neq({0}, {1})", "dif({0}, {1})", "{0} != {1}"),
    ("neq(({0}, {1}), ({2}, 1))", "dif({0}-{1}, {2}-1)", "({0}, {1}) != ({2}, 1)"),
    ("num({0}) <= {1}", "{0} =< {1}", "{0} <= {1}"),
    ("num({0}) + {1} == {2}", "{0} + {1} =:= {2}", "{0} + {1} == {2}"),
    ("num({0}).max({1}) != {2}", "max({0}, {1}) =\\= {2}", "max({0}, {1}) != {2}"),
    ("noto(num({0}) * {1} > {2})", "{0} * {1} =< {2}", "{0} * {1} <= {2}"),
    ("lany(num({0}) < {1}, num({2}) > 0)", "({0} < {1} ; {2} > 0)", "({0} < {1}) + ({2} > 0)"),
    ("membero({0}, ({1}, {2}, 1))", "member({0}, [{1}, {2}, 1])", "({1}, {2}, 1).count({0})"),
    ("distincto(({0}, {1}))", "{0} \\== {1}", "{0} != {1}"),
    ("absento(2, ({0}, ({1},)))", "{0} < 2, {1} < 2", "2 not in ({0}, {1})"),
    ("kanren.eq({0}, {1})", "{0} = {1}", "{0} == {1}"),
    ("kanren.membero({0}, (0, 1))", "{0} < 2", "{0} < 2"),
    ("project(lambda v: neq({1}, 2 - v), {0})", "{1} =\\= 2 - {0}", "{1} != 2 - {0}"),
]
# The same for goals that look at the answers of a call {3} on the smaller {4}.
SUBQUERIES = [
    (
        "noto(fresh(lambda o: {3}({4}, o, {0}, {1})))",
        "\\+ call_({3}, {4}, _, {0}, {1})",
        "not outs({3!r}, {4}, {0}, {1})",
    ),
    (
        "fresh(lambda o, v: aggregateo(len, (o, v), {3}({4}, o, {0}, v), n)), num(n) % 3 != {1}",
        "aggregate_all(count, call_({3}, {4}, _, {0}, _), N), N mod 3 =\\= {1}",
        "sum(len(outs({3!r}, {4}, {0}, v)) for v in range(3)) % 3 != {1}",
    ),
    (
        "forallo({3}({4}, var(), {0}, w), num(w) >= {1})",
        "forall(call_({3}, {4}, _, {0}, W), W >= {1})",
        "not any(outs({3!r}, {4}, {0}, v) for v in range({1}))",
    ),
]
# SWI-Prolog wants the argument that a table optimises to be unbound.
PRELUDE = "call_(P, S, O, A, B) :- call(P, S, O, A, C), B = C.\n"


def prolog(term):
    return f"[{','.join(map(prolog, term))}]" if isinstance(term, tuple) else str(term)


class TooLargeError(Exception):
    pass


class Program:
    def __init__(self, seed, tablings=(False, False, False, True, True, "min", "max")):
        self.rng = rng = random.Random(seed)
        self.suffix = str(seed)
        self.kind = rng.choice(list(SHAPES))
        self.tabled = {name: rng.choice(tablings) for name in NAMES}
        self.python, self.prolog, self.loops, self.bags = "", "", {}, {}
        for name in NAMES:
            self._define(name)
        self.subject = self._subject(3)

    def _subject(self, depth):
        rng = self.rng
        if self.kind == "counter":
            return rng.randint(1, depth)
        if self.kind == "list":
            return tuple(rng.choices(range(3), k=rng.randint(1, depth)))
        below = (self._subject(depth - 1) if rng.random() < (depth - 1) / 3 else () for _ in "tu")
        return (rng.randrange(3), *below)

    def _define(self, name):
        rng, shape, tabled = self.rng, SHAPES[self.kind], self.tabled[name]
        kinds = [False, True, *rng.choices((False, True, True), k=rng.randrange(3))]
        rng.shuffle(kinds)
        clauses = [(is_step, *self._clause(name, is_step)) for is_step in kinds]
        head = f"{name}{self.suffix}"
        if tabled:
            mode = f"{head}/4" if tabled is True else f"{head}(_, _, _, {tabled})"
            self.prolog += f":- table {mode}.\n"
        self.loops[name], goals = [], []
        for is_step, parts, out in clauses:
            ranked = sorted(parts, key=lambda part: part.rank)
            start = shape.prolog if is_step else f"S = {'0' if shape.empty == '0' else '[]'}"
            built = out.upper().replace("(", "[").replace(",)", "]").replace(")", "]")
            body = ", ".join([start, *(part.prolog for part in ranked), f"Out = {built}"])
            self.prolog += f"{head}(S, Out, A, B) :- {body}.\n"
            loops = " ".join(part.loop for part in ranked)
            first = f"if s for h, t, u in [({shape.unpacked})]" if is_step else "if not s"
            numbers = " ".join(f"for {letter} in range(3)" for letter in "abc")
            self.loops[name].append(f"[({out}, a, b) for _ in [0] {first} {numbers} {loops}]")
            written = [f"eq(out, {out})", *(part.goal for part in parts)]
            rng.shuffle(written)
            goals.append((is_step, ", ".join(written)))

        self.python += f"@relation(tabled={tabled!r})\ndef {name}(s, out, a, b):\n"
        self.python += "    h, t, u, c, n, w, o0, o1 = vars(8)\n"
        if rng.random() < 0.3:
            steps, bases = (
                [f"[{g}]" for is_step, g in goals if is_step is kind] for kind in (True, False)
            )
            self.python += f"    if s == {shape.empty}:\n        return conde({', '.join(bases)})\n"
            self.python += f"    h, t, u = {shape.unpacked}\n    return conde({', '.join(steps)})\n"
        else:
            starts = {True: shape.goals, False: f"eq(s, {shape.empty})"}
            lines = "".join(f"        [{starts[is_step]}, {g}],\n" for is_step, g in goals)
            self.python += f"    return conde(\n{lines}    )\n"

    def _clause(self, name, is_step):
        rng, parts, outs, bound = self.rng, [], [], set()

        def numbers():
            return rng.sample([*"abcabc1", *"h" * is_step], 3)

        def test(forms, *args):
            shown = [arg + self.suffix if arg in NAMES else arg.upper() for arg in args]
            goal, text, count = forms
            loop = f"for _ in range({count.format(*args)})"
            parts.append(Part(2, goal.format(*args), text.format(*shown), loop))

        for number in range(rng.choice((1, 1, 1, 2)) if is_step else rng.random() < 0.2):
            # A call on `s` itself must lead down the alphabet or to a table.
            level = [other for other in NAMES if self.tabled[other] is True or other < name]
            level = [other for other in level if not isinstance(self.tabled[other], str)]
            if is_step and rng.random() < 0.8:
                callee, subject = rng.choice(NAMES), "tu"[number]
                outs.append(f"o{number}")
            elif level:
                callee, subject = rng.choice(level), "s"
            else:
                continue
            x, y, _ = numbers()
            bound |= {x, y}
            args = f"{subject}, o{number}, {x}, {y}"
            loop = f"for o{number} in outs({callee!r}, {subject}, {x}, {y})"
            text = f"call_({callee}{self.suffix}, {args.upper()})"
            parts.append(Part(0, f"{callee}({args})", text, loop))
        for _ in range(rng.randrange(3)):
            test(rng.choice(TESTS), *numbers())
        if is_step and rng.random() < 0.25:
            test(rng.choice(SUBQUERIES), *numbers(), rng.choice(NAMES), "t")
        for letter in sorted({*"abc"} - bound):
            values = tuple(sorted(rng.sample(range(3), rng.choice((1, 1, 2, 2, 3)))))
            goal = f"{rng.choice(['membero', 'domaino'])}({letter}, {values})"
            text = f"member({letter.upper()}, {prolog(values)})"
            parts.append(Part(1, goal, text, f"if {letter} in {values}"))
        out = rng.sample([*outs, "c"], rng.randint(0, len(outs) + 1))
        return parts, f"({', '.join(out)},)" if out else "0"

    def relations(self):
        names = {name: getattr(relational, name) for name in relational.__all__}
        exec(self.python, names := {**names, "kanren": kanren})
        return names

    def query(self, name):
        goal = f"call_({name}{self.suffix}, {prolog(self.subject)}, O, A, B)"
        return f"findall([O, A, B], {goal}, L), writeq(L), nl"

    def answers(self, name, s):
        """The multiset of `(out, a, b)`, as the least fixed point of the loops."""
        if s not in self.bags:
            self.bags[s] = bags = {name: Counter() for name in NAMES}
            while bags != (new := {name: self._round(name, s) for name in NAMES}):
                bags.update(new)
        return self.bags[s][name]

    def _round(self, name, s):
        def outs(callee, smaller, *wanted):
            return [row[0] for row in self.answers(callee, smaller).elements() if row[1:] == wanted]

        rows = [row for loop in self.loops[name] for row in eval(loop, {"s": s, "outs": outs})]
        if len(rows) > 150:
            raise TooLargeError
        if isinstance(tabled := self.tabled[name], str):
            ordered = sorted(rows, key=lambda row: row[2], reverse=tabled == "min")
            rows = {row[:2]: row for row in ordered}.values()
        return Counter(set(rows) if tabled else rows)


def parsed(line):
    """A multiset of answers, as `query` prints it."""
    return Counter(eval(re.sub(r"(?<!\[)]", ",)", line).replace("]", ")").replace("[", "(")))
