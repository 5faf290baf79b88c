"""Zebra puzzles: categories, clues and their notation, and how to solve them.

A *street* is a row of *houses*, numbered from 1. Each *category* has as many *values* as there
are houses, and each house holds one value of each. A *clue* is parsed to a *formula*, whose
*atoms* are comparisons and calls of relations.

    model                    categories, clues and formulas, and what they mean
    notation                 a clue as text
    solve                    the puzzle as a finite problem, or as one goal
    explain, generate        a solution step by step; new puzzles
    description              a puzzle's categories, clues and questions, checked
    puzzle, result, display  what users hold and see
"""

from relational.puzzle.errors import PuzzleError
from relational.puzzle.model.clues import Clue, ParsedClue, Question
from relational.puzzle.puzzle import Puzzle
from relational.puzzle.result import Result, Solution

__all__ = ["Clue", "ParsedClue", "Puzzle", "PuzzleError", "Question", "Result", "Solution"]
