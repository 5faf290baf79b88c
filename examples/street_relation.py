"""A new street relation, used as a goal and as a puzzle's clue with no further registration."""

from relational import Puzzle, lall, lefto, relation, run, var


@relation
def sandwichedo(left, middle, right, street):
    """True if the three houses stand in a row, in this order."""
    return lall(lefto(left, middle, street), lefto(middle, right, street))


if __name__ == "__main__":
    x, y = var(), var()
    print(run(0, (x, y), sandwichedo(x, 2, y, (1, 2, 3, 4))))
    puzzle = Puzzle(
        {"color": ["red", "green", "blue"], "pet": ["cat", "dog", "fish"]},
        ["sandwichedo(red, cat, blue)", "dog < fish"],
        relations=[sandwichedo],
    )
    print(puzzle.solve())
