"""Finite domains. Each gives a function for its goal, so that building it is timed too."""

from itertools import combinations

from relational import all_domaino, distincto, eq, lall, num, run, vars

# Arto Inkala's puzzles of 2006, 2010 and 2012. domains.pl has them too.
SUDOKUS = (
    "100007090030020008009600500005300900010080002600004000300000010040000007007000300",
    "005300000800000020070010500400005300010070006003200080060500009004000030000009700",
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400",
)


def queens(n):
    columns = vars(n)
    return (
        columns,
        lambda: lall(
            all_domaino(columns, range(1, n + 1)),
            distincto(columns),
            *(abs(num(a) - b) != j - i for (i, a), (j, b) in combinations(enumerate(columns), 2)),
        ),
    ), lambda answer: answer[0] * answer[1]


def sudoku(n):
    cells = vars(81)
    rows = [cells[i : i + 9] for i in range(0, 81, 9)]
    boxes = [[rows[r + i // 3][c + i % 3] for i in range(9)] for r in (0, 3, 6) for c in (0, 3, 6)]
    return (
        cells,
        lambda: lall(
            *(
                eq(cell, int(digit))
                for cell, digit in zip(cells, SUDOKUS[n - 1], strict=True)
                if digit != "0"
            ),
            all_domaino(cells, range(1, 10)),
            *map(distincto, [*rows, *zip(*rows, strict=True), *boxes]),
        ),
    ), lambda answer: answer[1] * answer[80]


def money(_):
    letters = s, e, n, d, m, o, r, y = vars(8)

    def word(*digits):
        return sum(num(digit) * 10**place for place, digit in enumerate(reversed(digits)))

    return (
        letters,
        lambda: lall(
            all_domaino(letters, range(10)),
            distincto(letters),
            num(s) != 0,
            num(m) != 0,
            word(s, e, n, d) + word(m, o, r, e) == word(m, o, n, e, y),
        ),
    ), sum


def magic(n):
    """All the squares with 1 in a corner, or for n = 3 with 2."""
    cells = vars(n * n)
    rows = [cells[i : i + n] for i in range(0, n * n, n)]
    lines = [*rows, *zip(*rows, strict=True), cells[:: n + 1], cells[n - 1 : -1 : n - 1]]
    return (
        cells,
        lambda: lall(
            eq(cells[0], 2 if n == 3 else 1),
            all_domaino(cells, range(1, n * n + 1)),
            distincto(cells),
            *(sum(map(num, line)) == n * (n * n + 1) // 2 for line in lines),
        ),
    ), lambda answer: answer[1] * answer[2]


# Pays for what is set up on first use, with the same queries as domains.pl.
for (term, goal), _ in (money(1), magic(3), queens(4)):
    run(1, term, goal())
