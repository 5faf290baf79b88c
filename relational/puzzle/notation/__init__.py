"""Clues as text, in both directions.

names      the tokens, and how values are spelled
parser     tokens to a formula
notation   `Notation`, which parses and prints for one grid
"""

from relational.puzzle.notation.notation import Notation, Relations, numeral, show

__all__ = ["Notation", "Relations", "numeral", "show"]
