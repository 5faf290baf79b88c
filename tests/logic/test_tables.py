"""`Relation.of`, and the values of NumPy and of data frames."""

import csv
import io
import pickle
import random
import sqlite3
from collections import Counter, namedtuple
from dataclasses import make_dataclass
from datetime import date, datetime, timedelta

import numpy
import pandas
import polars
import pyarrow
import pytest

from relational import (
    Relation,
    aggregateo,
    eq,
    fact,
    facts,
    lengtho,
    membero,
    noto,
    relation,
    run,
    var,
)

x, y, z = var("x"), var("y"), var("z")
NAMES = ("name", "boss", "floor")
STAFF = [("Ada", None, 4), ("Ben", "Ada", 4), ("Cy", "Ada", None), ("Ben", "Ada", 4)]


def dicts(rows):
    return [dict(zip(NAMES, row, strict=True)) for row in rows]


def database(rows, factory=None):
    connection = sqlite3.connect(":memory:")
    connection.row_factory = factory
    connection.execute("create table staff (name, boss, floor)")
    connection.executemany("insert into staff values (?, ?, ?)", rows)
    return connection


SOURCES = {
    "dicts": dicts,
    "sparse dicts": lambda rows: (
        {name: value for name, value in row.items() if value is not None or not number}
        for number, row in enumerate(dicts(rows))
    ),
    "columns": lambda rows: dict(zip(NAMES, zip(*rows, strict=True), strict=True)),
    "named tuples": lambda rows: list(map(namedtuple("Row", NAMES)._make, rows)),
    "dataclasses": lambda rows: [make_dataclass("Row", NAMES)(*row) for row in rows],
    "cursor": lambda rows: database(rows).execute("select * from staff"),
    "sqlite rows": lambda rows: list(database(rows, sqlite3.Row).execute("select * from staff")),
    "pandas": lambda rows: pandas.DataFrame(dicts(rows)),
    "pandas objects": lambda rows: pandas.DataFrame(dicts(rows), dtype=object),
    "pandas nullable": lambda rows: pandas.DataFrame(dicts(rows)).convert_dtypes(),
    "pandas index": lambda rows: pandas.DataFrame(dicts(rows)).set_index("name"),
    "polars": lambda rows: polars.DataFrame(dicts(rows)),
    "lazy polars": lambda rows: polars.LazyFrame(dicts(rows)),
    "arrow": lambda rows: pyarrow.Table.from_pylist(dicts(rows)),
}


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_each_kind_of_table_gives_the_same_relation(source):
    staff = Relation.of(source(STAFF))
    assert (len(staff), staff.columns, list(staff.facts)) == (4, NAMES, STAFF)
    assert run(0, (x, y, z), staff(x, y, z)) == tuple(STAFF)
    assert (
        run(0, x, staff(floor=4, name=x)) == run(0, x, staff(x, floor=4)) == ("Ada", "Ben", "Ben")
    )
    assert run(0, x, staff(name=x, boss=None)) == ("Ada",)
    assert run(0, x, staff(name=x), noto(staff(boss=x))) == ("Ben", "Cy", "Ben")
    assert run(0, y, aggregateo(len, x, staff(name=x, boss="Ada"), y)) == (3,)
    assert run(0, y, aggregateo(sum, x, staff(floor=x), y)) == (12,)


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_a_join_agrees_with_sql(source):
    choose = random.Random(1).choice
    people = ["a", "b", "c", None]
    rows = [(choose(people), choose(people), choose([1, 2, 3, None])) for _ in range(40)]
    query = (
        "select a.name, b.boss from staff a, staff b where a.boss = b.name and a.floor = b.floor"
    )
    staff, (boss, floor) = Relation.of(source(rows)), (var(), var())
    found = run(0, (x, y), staff(x, boss, floor), staff(floor=floor, name=boss, boss=y))
    assert Counter(found) == Counter(database(rows).execute(query))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda staff: staff(flor=4), "no column 'flor'. Did you mean 'floor'"),
        (lambda staff: staff(NAME=x), "Did you mean 'name'"),
        (lambda staff: staff(pay=4), "Its columns are name, boss, floor"),
        (lambda staff: staff(x, name=y), "both by position and by name"),
        (lambda staff: staff(1, 2, 3, 4), "takes 3 arguments, but is given 4"),
        (lambda staff: fact(staff, 1), "takes 3 arguments, but is given 1"),
    ],
)
def test_a_mistaken_call_is_explained(call, message):
    with pytest.raises(TypeError, match=message):
        call(Relation.of(dicts(STAFF)))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("staff.csv", "a table is"),
        (database([]), "a table is"),
        (database([]).cursor(), "Execute a SELECT"),
        ({"name": "Ada"}, "one row in a list"),
        ({"a": [1], "b": [1, 2]}, "differ in length"),
        ([(1, 2), (3,)], "row 2 does not have 2 values"),
        ([{"a": 1}, (2,)], "row 2 does not name its columns"),
        (["Ada", "Ben"], "a row is a dict or a tuple"),
    ],
)
def test_what_is_no_table_is_refused(table, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Relation.of(table)


def test_columns_that_share_a_name_are_called_by_position():
    both = Relation.of(database([]).execute("select 1 as id, 2 as id"))
    assert run(0, (x, y), both(x, y)) == ((1, 2),)
    with pytest.raises(TypeError, match="several columns named 'id'"):
        both(id=x)


def test_an_empty_table_has_no_answers():
    for table in [], database([]).execute("select * from staff"), pandas.DataFrame(columns=NAMES):
        staff = Relation.of(table)
        assert (len(staff), run(0, x, staff(name=x))) == (0, ())


def test_a_table_can_be_changed_and_pickled():
    staff = Relation.of(dicts(STAFF), "staff")
    fact(staff, "Di", None, [5])
    staff = pickle.loads(pickle.dumps(staff))
    assert repr(staff(x, y, 4)) == "staff(name=~x, boss=~y, floor=4)"
    assert run(0, z, staff("Ada", x), staff("Di", x, z)) == ()
    assert (staff.retract(boss=None), staff.retract("Ben"), staff.facts) == (2, 2, (STAFF[2],))


GAPS = [
    (["a", None], "str"),
    (["a", None], "string"),
    (["a", None], "object"),
    (["a", None], "category"),
    ([1, None], "float64"),
    ([1, None], "float32"),
    ([1, None], "Int64"),
    ([True, None], "boolean"),
    (["2024-01-01", None], "datetime64[ns]"),
    ([1, None], "timedelta64[ns]"),
]


@pytest.mark.parametrize(("values", "dtype"), GAPS)
def test_a_missing_value_joins_nothing_however_it_is_loaded(values, dtype):
    frame = pandas.DataFrame({"row": [0, 1], "key": pandas.Series(values, dtype=dtype)})

    def by_facts():
        facts(rows := Relation(), *frame.itertuples(index=False))
        return rows

    ways = [
        by_facts,
        lambda: Relation.of(frame),
        lambda: lambda row, key: membero((row, key), frame),
        lambda: lambda row, key: membero((row, key), frame.to_records(index=False)),
    ]
    for left in ways:
        assert pandas.isna(run(0, y, left()(1, y))[0])
        for right in ways:
            assert run(0, (x, y), left()(x, z), right()(y, z)) == ((0, 0),)
    assert len(run(0, x, membero(x, frame.key), membero(x, frame.key.array))) == 1


@pytest.mark.parametrize("gap", [numpy.nan, pandas.NA, pandas.NaT, numpy.datetime64("NaT")])
def test_a_missing_value_in_a_tuple_joins_nothing(gap):
    assert run(0, x, membero(x, (1, gap)), membero(x, (gap, 1))) == (1,)
    assert run(0, x, eq(x, gap))[0] is gap


@pytest.mark.parametrize(
    ("array", "items"),
    [
        (numpy.array(["2024-01-02"], "datetime64[ns]"), (datetime(2024, 1, 2),)),
        (numpy.array(["2024-01-02"], "datetime64[D]"), (date(2024, 1, 2),)),
        (numpy.array([10**9], "timedelta64[ns]"), (timedelta(seconds=1),)),
        (numpy.array([0.1], "float32"), (0.1,)),
        (polars.Series([0.1], dtype=polars.Float32), (0.1,)),
        (pandas.Series([0.1], dtype="float32"), (0.1,)),
        (pyarrow.array([1, 2]), (1, 2)),
        (pyarrow.chunked_array([[1], [2]]), (1, 2)),
        (pandas.MultiIndex.from_tuples([(1, 2)]), ((1, 2),)),
        (numpy.array([[1, 2], [3, 4]]), ((1, 2), (3, 4))),
        (pandas.DataFrame({"a": [1, 3], "b": ["x", "y"]}), ((1, "x"), (3, "y"))),
        (polars.DataFrame({"a": [1, 3], "b": ["x", "y"]}), ((1, "x"), (3, "y"))),
        (pyarrow.table({"a": [1, 3], "b": ["x", "y"]}), ((1, "x"), (3, "y"))),
    ],
)
def test_the_members_of_an_array_are_python_values(array, items):
    assert run(0, x, membero(x, array)) == items
    assert run(0, x, membero(items[-1], array), lengtho(array, x)) == (len(items),)


def test_a_numpy_scalar_finds_the_equal_value_in_an_index():
    facts(known := Relation(), *((n / 10, datetime(2024, 1, n), n) for n in range(1, 20)))
    assert run(0, x, known(numpy.float32(0.1), y, x)) == (1,)
    assert run(0, x, known(y, numpy.datetime64("2024-01-02", "ns"), x)) == (2,)


@pytest.mark.parametrize("make", [lambda: (n for n in (1, 2)), lambda: map(int, "12")])
def test_an_iterator_that_a_relation_holds_gives_its_items_each_time(make):
    items = make()
    known = relation(lambda item: membero(item, items))
    opaque = relation(lambda item: membero(item + 0, items))
    for _ in range(2):
        assert len(run(0, x, membero(x, iter("a")), known(y), known(z), opaque(2))) == 4


def test_a_spent_reader_is_an_error():
    rows = csv.reader(io.StringIO("a,b"))
    assert run(0, x, membero(x, rows)) == (["a", "b"],)
    with pytest.raises(ValueError, match="has been read"):
        membero(x, rows)
