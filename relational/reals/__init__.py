"""Comparisons over the real numbers, decided exactly or not at all.

    simplex   linear systems; it does not need SymPy
    numbers   the sign and the simplest form of an irrational number
    roots     every root of a function of one unknown, by rules that miss none
    systems   the values that several comparisons leave to some unknown

SymPy's own solvers are not used: where they find nothing, there may still be a solution. SymPy is
slow to import, so import the modules that use it late.
"""
