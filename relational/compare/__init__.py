"""One puzzle on several engines, or one Prolog program on two, and whether they agree.

    comparison     runs the engines on a puzzle, and judges their solutions
    programs       runs any Prolog program here and in SWI-Prolog
    meter, runs    an engine's clock and count of work; what it did
    ours, swipl    this package's solver and its Prolog; SWI-Prolog
    backtracking   plain backtracking, and generate-and-test
    stock          kanren as it comes
    solutions      Prolog programs as engines
    outline        the goal that runs a program
    matching       a Prolog answer as a solution, by its `shapes` and its `spelling`
    questions      an answer to the puzzle's questions alone
    printed        a solution that a program only prints

An engine is a function from a puzzle and a `Meter` to the puzzle's solutions. Here a solution is
a tuple of house numbers, from 1, indexed by `Value.variable`.
"""

from relational.compare.comparison import ENGINES, compare
from relational.compare.programs import compare_program
from relational.compare.runs import Run

__all__ = ["ENGINES", "Run", "compare", "compare_program"]
