"""Constraint problems over small integers.

A *variable* is an index into a list of *domains*. A domain is a bit mask: bit `v` is set while
the variable may still take the value `v`. A `Problem` is domains and constraints:

    InTable, in_table   the values are a row of a `Table`
    AllDifferent        no two values are the same
    Linear              a sum lies between two limits
    Checked             a Python function holds of the values
    AllOf, AnyOf        conjunction and disjunction of any of these

`solutions` searches it. `slices` is the same search with pauses, for a caller that has other work
to interleave, and its docstring has the options of both: the order, and a bound to optimise by.
`Network(problem, tick).root()` only propagates. Here x + 2y is made as large as can be:

>>> value = [range(4), range(0, 8, 2)]
>>> problem = Problem([0b1111, 0b1111], [AllDifferent((0, 1))])
>>> better = None
>>> for x, y in solutions(problem, order="leftmost", bound=lambda: better):
...     better = Linear((0, 1), value, x + 2 * y + 1, None)
>>> x, y
(2, 3)

Nothing here knows of time. Long-running functions call a `tick` often, which may raise.

    tables        domains as masks, and tables of rows
    constraints   what can be said, and how each narrows domains
    narrowing     the inner loops of all-different and of sums
    propagation   narrowing until no constraint has more to say
    branching     depth-first search
    search        its options, and the hand-over to SAT once it stalls
    surrogate     a bound on a sum, strengthened by the other sums
    matching      what counting shows of an all-different
    sat           the same constraints as clauses, for PySAT
    analysis      counts, possible values and minimal conflicts

Statements about integers themselves, and not about masks, can go to this solver or to another:

    formulas      what can be said, and its exact value
    flattening    expressions as sums of a solver's variables
    encoding      formulas as a `Problem`
    translation   formulas as a model for OR-Tools CP-SAT
    cpsat         searching that model, the same way on every run
"""

from relational.finite.branching import Order
from relational.finite.constraints import (
    ALWAYS,
    NEVER,
    AllDifferent,
    AllOf,
    AnyOf,
    Checked,
    Constraint,
    InTable,
    Linear,
    Problem,
    in_table,
)
from relational.finite.propagation import Network, Tick
from relational.finite.search import no_limit, slices, solutions
from relational.finite.tables import Row, Table, members

__all__ = [
    "ALWAYS",
    "NEVER",
    "AllDifferent",
    "AllOf",
    "AnyOf",
    "Checked",
    "Constraint",
    "InTable",
    "Linear",
    "Network",
    "Order",
    "Problem",
    "Row",
    "Table",
    "Tick",
    "in_table",
    "members",
    "no_limit",
    "slices",
    "solutions",
]
