"""Goals, as values that can be printed, inspected, exported and compiled. None of them runs itself.

goal          what a goal is, and the kinds that the compiler knows
expressions   arithmetic and its comparisons
symbols       expressions for SymPy; `algebra` reads its statements, and solves with it
connectives   `eq`, `lall`, `lany`, `conde` and `fresh`, and the checks on what is given as a goal
relations     `@relation`
facts         `Relation`
subqueries    negation, aggregates and committed choice
"""
