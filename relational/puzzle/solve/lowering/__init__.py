"""Formulas as constraints of `relational.finite`, in passes from the outside in.

    `connectives`   negations go down to the atoms, under `AllOf` and `AnyOf`
    decomposition   an `Alldiff` that is no `AllDifferent` becomes its pairs
    tabulation      an atom becomes a table or, if too large for one, a predicate
    flattening      measures and the steps of a wide calculation become auxiliary variables

Variable `Value.variable` is that value's house, counted from 0.
"""

from relational.puzzle.solve.lowering.decomposition import Lowered, Lowering

__all__ = ["Lowered", "Lowering"]
