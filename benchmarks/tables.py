"""Time `Relation.of` on each kind of table, and a join over it beside one over plain facts.

    python benchmarks/tables.py [ROWS]

Times are seconds of CPU. The join's time includes building its index. SQLite checks its answers.
"""

import sqlite3
import sys
from collections import Counter
from time import process_time

import pandas
import polars
import pyarrow

from relational import Relation, facts, run, vars

NAMES = ["id", "name", "boss", "floor"]
JOIN = "select a.name, b.name from staff a, staff b where a.boss = b.id"


def timed(function, *args):
    start = process_time()
    return function(*args), process_time() - start


def from_facts(rows):
    facts(relation := Relation(), *rows)
    return relation


def join(staff):
    name, boss, theirs, *unused = vars(6)
    goals = staff(unused[0], name, boss, unused[1]), staff(boss, theirs, *vars(2))
    return run(0, (name, theirs), *goals)


def main(size):
    rows = [(n, f"person {n}", n * 7 % size, n % 10) for n in range(size)]
    dicts = [dict(zip(NAMES, row, strict=True)) for row in rows]
    database = sqlite3.connect(":memory:")
    database.execute(f"create table staff ({', '.join(NAMES)})")
    database.executemany("insert into staff values (?, ?, ?, ?)", rows)
    expected = Counter(database.execute(JOIN))
    sources = {
        "`facts`": (from_facts, rows),
        "dicts": (Relation.of, dicts),
        "SQLite cursor": (Relation.of, database.execute("select * from staff")),
        "pandas": (Relation.of, pandas.DataFrame(dicts)),
        "Polars": (Relation.of, polars.DataFrame(dicts)),
        "Arrow": (Relation.of, pyarrow.Table.from_pylist(dicts)),
    }
    print(f"| {size:,} rows from | load | join |\n|---|--:|--:|")
    for title, (load, table) in sources.items():
        staff, loading = timed(load, table)
        answers, joining = timed(join, staff)
        assert Counter(answers) == expected
        print(f"| {title} | {loading:.2f} | {joining:.2f} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
