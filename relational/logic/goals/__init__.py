"""Goals, as values that can be printed, inspected, exported and compiled. None of them runs itself.

connectives   `eq`, `lall`, `lany`, `conde` and `fresh`, and the checks on what is given as a goal
relations     `@relation`
probes        variables that report being tested; `places` has the user's line for a message
facts         `Relation`
tables        the rows of data frames, cursors and records, for `Relation.of`
subqueries    negation, aggregates and committed choice
"""
