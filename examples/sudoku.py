"""A hard sudoku: nine digits, and 27 groups in which they all differ."""

from relational import all_domaino, distincto, lall, run, var

PUZZLE = """
    8........
    ..36.....
    .7..9.2..
    .5...7...
    ....457..
    ...1...3.
    ..1....68
    ..85...1.
    .9....4..
"""


def sudoku(rows):
    """True if each row, column and box has each digit once."""
    boxes = [
        [cell for row in rows[top : top + 3] for cell in row[left : left + 3]]
        for top in (0, 3, 6)
        for left in (0, 3, 6)
    ]
    return lall(
        *(all_domaino(row, range(1, 10)) for row in rows),
        *map(distincto, [*rows, *zip(*rows, strict=True), *boxes]),
    )


if __name__ == "__main__":
    grid = [[var() if mark == "." else int(mark) for mark in line] for line in PUZZLE.split()]
    [solution] = run(0, grid, sudoku(grid))
    for row in solution:
        print(*row)
