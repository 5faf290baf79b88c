"""How a query asks about the puzzle.

goals        `house`, `solution` and `House`, which follow the current puzzle
constraint   the puzzle's solver as a constraint on the cells that those goals look at
oracle       whether a solution fits the cells as they have been narrowed
"""
