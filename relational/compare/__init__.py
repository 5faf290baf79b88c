"""One puzzle on several engines, and whether they agree.

    comparison     runs the engines and judges their answers
    meter          an engine's clock and its count of work
    ours           this package's solver
    backtracking   plain backtracking, and generate-and-test
    stock          kanren as it comes
    swipl          SWI-Prolog, on the exported programs or on a user's own

An engine is a function from a puzzle and a `Meter` to the puzzle's solutions. Here a solution is
a tuple of house numbers, from 1, indexed by `Value.variable`.
"""

from relational.compare.comparison import ENGINES, Run, compare

__all__ = ["ENGINES", "Run", "compare"]
