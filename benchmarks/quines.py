"""Time 100 quines from the interpreter in examples/quines.py, and check each by evaluating it.

python benchmarks/quines.py
"""

from pathlib import Path
from runpy import run_path
from time import process_time

from relational import Stats, run, var

EXAMPLE = run_path(Path(__file__).parents[1] / "examples" / "quines.py")
COUNT, ROUNDS = 100, 3


def evaluate(expression, env):
    match expression:
        case ("quote", datum):
            return datum
        case ("list", *items):
            return tuple(evaluate(item, env) for item in items)
        case ("lambda", (name,), body):
            return lambda value: evaluate(body, env | {name: value})
        case (operator, operand):
            return evaluate(operator, env)(evaluate(operand, env))
    return env[expression]


def measure():
    program, stats, start = var(), Stats(), process_time()
    quines = run(COUNT, program, EXAMPLE["evalo"](program, (), program), stats=stats)
    seconds = process_time() - start
    assert len(quines) == COUNT and all(evaluate(quine, {}) == quine for quine in quines)
    return seconds, stats.calls


if __name__ == "__main__":
    seconds, calls = min(measure() for _ in range(ROUNDS))
    print(f"{COUNT} quines: {seconds:.2f} s, {calls:,} calls")
