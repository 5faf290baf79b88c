"""Place n queens on an n-by-n board so that none attacks another."""

from itertools import combinations

from relational import all_domaino, distincto, lall, num, run, vars


def queens(columns):
    """True if the queen of each row may stand in its column."""
    return lall(
        all_domaino(columns, range(len(columns))),
        distincto(columns),
        *(
            num(a) - b != offset
            for (i, a), (j, b) in combinations(enumerate(columns), 2)
            for offset in (i - j, j - i)
        ),
    )


if __name__ == "__main__":
    columns = vars(8)
    boards = run(0, columns, queens(columns))
    print(f"{len(boards)} solutions, such as")
    for column in boards[0]:
        print(*("Q" if square == column else "." for square in range(8)))
