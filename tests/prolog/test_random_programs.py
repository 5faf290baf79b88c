"""Seeded programs with cuts and every control construct give SWI-Prolog's answers, in its order."""

import random

from tests.prolog.oracle import both

LEVELS = 4


def term(rng, depth=1):
    roll = rng.random()
    if roll < 0.55:
        return rng.choice("XYZ")
    if roll < 0.9 or not depth:
        return rng.choice(["a", "b", "1", "2", "1.0", "[]"])
    # What is inside is ground or anonymous, so that no term can hold itself.
    return rng.choice(["f({})", "[{}|_]"]).format(rng.choice(["a", "1", "_"]))


def goal(rng, name, level, depth):
    def inner():
        return body(rng, name, level, depth - 1)

    simple = [
        lambda: "!",
        lambda: f"{term(rng)} {rng.choice(['=', '=', chr(92) + '=', '=='])} {term(rng)}",
        lambda: f"member({term(rng)}, [1, a, 2])",
        lambda: f"between(1, 3, N), {rng.choice('XYZ')} = N, N {rng.choice(['<', '>='])} 2",
        lambda: f"{rng.choice(['var', 'nonvar', 'atom', 'integer'])}({term(rng)})",
        lambda: f"write({rng.randrange(10)})",
        lambda: rng.choice(["true", "true", "true", "fail", "throw(a)", "dif(X, Y)"]),
    ]
    calls = [lambda: f"{name}_{rng.randrange(level)}({term(rng)}, {term(rng)})"] * 3 * bool(level)
    nested = [
        lambda: f"( {inner()} ; {inner()} )",
        lambda: f"( {inner()} -> {inner()} ; {inner()} )",
        lambda: f"( {inner()} -> {inner()} ; {inner()} -> {inner()} )",
        lambda: f"( {inner()} *-> {inner()} ; {inner()} )",
        lambda: f"\\+ ( {inner()} )",
        lambda: f"{rng.choice(['call', 'once', 'ignore'])}(( {inner()} ))",
        lambda: f"catch(( {inner()} ), a, ( {inner()} ))",
        lambda: f"forall(( {inner()} ), ( {inner()} ))",
        lambda: f"findall(X, ( {inner()} ), L), length(L, Z)".replace("L", f"L{rng.randrange(99)}"),
    ]
    return rng.choice(simple + calls + nested * (depth > 0 and rng.random() < 0.6))()


def body(rng, name, level, depth):
    return ", ".join(goal(rng, name, level, depth) for _ in range(rng.choice([1, 1, 2, 3])))


def program(rng, name):
    return "".join(
        f"{name}_{level}({term(rng)}, {term(rng)}) :- {body(rng, name, level, 2)}.\n"
        for level in range(LEVELS)
        for _ in range(rng.choice([1, 2, 3, 3, 10] if level == 0 else [2, 3]))
    )


def test_programs_with_cuts(swipl, tmp_path):
    rng = random.Random(1)
    names = [f"p{number}" for number in range(120)]
    text = "".join(program(rng, name) for name in names)
    # SWI-Prolog 9.0.4 can lose the sharing in a last call such as p(X, X).
    goals = [
        f"set_prolog_flag(last_call_optimisation, false), {name}_{level}({args})"
        for name in names
        for level in range(LEVELS)
        for args in ("A, B", "A, A", "1, B")
    ]
    results = both(swipl, tmp_path, goals, text)
    assert [row for row in results if row[1] != row[2]] == []
    assert sum(ours.count("=>") > 1 for _, ours, _ in results) > len(goals) / 10
