"""Time CLP(FD) programs beside `swipl -O`, and check that the answers agree.

    python benchmarks/clpfd.py [NAME ...]

Install the package first, not as editable, so that it is compiled. The method is `prolog.py`'s.
"""

import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from prolog import DRIVER, OURS, measure

PROGRAMS = Path(__file__).parents[1] / "tests" / "prolog" / "clpfd_programs.pl"
# Each goal's first answer is `X`.
GOALS = {
    "SEND+MORE": "money(X), term_variables(X, V), label(V)",
    "DONALD+GERALD": "donald(X), labeling([ff], X)",
    "7-11": "grocery(X), labeling([ff], X)",
    "sudoku, 17 givens": "sudoku(sparse, all_distinct, X)",
    "sudoku, Inkala": "sudoku(hard, all_distinct, X), append(X, V), labeling([ff], V)",
    "sudoku, all_different": "sudoku(hard, all_different, X), append(X, V), label(V)",
    "9 queens, all": "findall(Q, (queens(9, Q), label(Q)), X)",
    "30 queens, ff": "queens(30, X), labeling([ff], X)",
    "magic squares": "findall(Q, (magic_square(4, Q), Q = [1|_], label(Q)), X)",
    "knight's tour": "tour(6, X), labeling([ff], X)",
    "Golomb ruler": "golomb(7, X, Last), labeling([min(Last)], X)",
    "knapsack": "knapsack(X, Value), labeling([max(Value)], X)",
    "job shop": "job_shop(X, End), labeling([ff, min(End)], [End|X])",
    "factorial backwards": "factorial(25, F), factorial(X, F)",
    "Fibonacci": "fib(16, X)",
}


def main(names):
    print(subprocess.check_output([*OURS, "--version"], text=True))
    print("| Program | ms | `swipl -O`, ms | Times as fast |\n|---|--:|--:|--:|")
    ratios = []
    for name in names or GOALS:
        goal = f"assertz((result(X) :- {GOALS[name]})), {DRIVER}"
        ours, result = measure([*OURS, "query", PROGRAMS, goal])
        theirs, expected = measure(["swipl", "-O", "-g", goal, PROGRAMS])
        assert result == expected, f"{name}: {result} against SWI-Prolog's {expected}"
        ratios.append(theirs / ours)
        print(f"| {name} | {ours * 1e3:.1f} | {theirs * 1e3:.1f} | {ratios[-1]:.1f} |", flush=True)
    print(f"| geometric mean | | | {geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
