"""Make puzzles with one solution, at a chosen difficulty.

kinds, themes   the forms that clues take, and what puzzles are about
setter          choosing the clues
prose           the puzzle in English
generator       the options, and the stream of puzzles
"""

from relational.puzzle.generate.generator import Generated, generate

__all__ = ["Generated", "generate"]
