"""Zebra puzzles: categories, clues and their notation, and how to solve them.

A *street* is a row of *houses*, numbered from 1. Each *category* has as many *values* as there
are houses, and each house holds one value of each. A *clue* is parsed to a *formula*, whose
*atoms* are comparisons and calls of relations.

    grid, scales             the categories, their names and their numbers
    formula                  a clue as a tree
    notation, names, parser  a clue as text
    connectives, meaning     what a formula means: its connectives, and its atoms as goals
    classic                  the puzzle as one goal over a list of tuples
    checking                 whether a clue holds for given house numbers
    tables, lowering, model  the puzzle as a problem for `relational.finite`
    description              a puzzle's categories, clues and questions, checked
    puzzle, result, display  what users hold and see
    street                   the puzzle as a constraint goal, which asks that problem
"""

from relational.puzzle.clues import Clue, ParsedClue, Question
from relational.puzzle.errors import PuzzleError
from relational.puzzle.puzzle import Puzzle
from relational.puzzle.result import Result, Solution

__all__ = ["Clue", "ParsedClue", "Puzzle", "PuzzleError", "Question", "Result", "Solution"]
