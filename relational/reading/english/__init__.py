"""Puzzles in English, read by rule. Each stage imports only those above it:

lexicon     a sentence as words, and the vocabulary in `data/`
tagging     words as symbols: values, and the phrases that carry the logic
semantics   what symbols mean in this puzzle, and the account of all other words
grammar     symbols to a formula
document    the lists, story, clues and questions of a text
doubts      what has several readings is settled by solving
reader      runs them, and hands the formulas to a `Puzzle`
"""

from relational.reading.english.reader import read

__all__ = ["read"]
