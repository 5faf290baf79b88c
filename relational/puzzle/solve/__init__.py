"""The ways to solve a puzzle. Each takes a clue's meaning from `model`.

tables, lowering   formulas as constraints of `relational.finite`
solver             the questions that can be put to those constraints
classic            the puzzle as one goal over a list of tuples
checking           whether a clue holds for given house numbers
"""
