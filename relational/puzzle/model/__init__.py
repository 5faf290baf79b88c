"""What a puzzle is made of, and what its clues mean.

grid, scales, units    the categories, their names and their numbers
clues, formula         a clue in the user's words, and as a tree
connectives, meaning   what a formula means: its connectives, and its atoms as goals
"""
