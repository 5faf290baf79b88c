"""The names and the rows of whatever holds a table: a data frame, a cursor, or records."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from itertools import chain
from operator import itemgetter
from typing import Any

from relational.engine.terms.data import Missing, array_items, as_atom, frame_columns, is_frame
from relational.engine.terms.values import ATOM, KINDS, RECORD, fields
from relational.engine.terms.variables import Term

Row = tuple[Term, ...]

# Values of these types need no converting, and are never missing.
PRESENT = frozenset({str, int, bool, bytes})


def read_table(table: Any) -> tuple[tuple[Hashable, ...], list[Row]]:
    """A table's column names, which are numbers if it has none, and its rows."""
    names: Sequence[Hashable]
    columns: Sequence[Sequence[Term]]
    if hasattr(table, "fetchall"):
        names, columns = _fetched(table)
    elif is_frame(table):
        names, columns = frame_columns(table)
    elif isinstance(table, Mapping):
        names, columns = list(table), [_column(name, table[name]) for name in table]
        if len(lengths := set(map(len, columns))) > 1:
            raise ValueError(f"the columns differ in length, from {min(lengths)} to {max(lengths)}")
    elif isinstance(table, Iterable) and not isinstance(table, str | bytes):
        declared = getattr(getattr(table, "dtype", None), "names", None)
        names, columns = _transposed(array_items(table), declared)
    else:
        raise TypeError(
            "a table is a data frame, a cursor that has run a query, or dicts or named tuples, "
            f"not {table!r:.60}"
        )
    return tuple(names), list(zip(*map(_cells, columns), strict=True))


def _fetched(cursor: Any) -> tuple[Sequence[Hashable], Sequence[Sequence[Term]]]:
    if not hasattr(cursor, "description"):  # SQLAlchemy's results have `keys` in its place.
        return _transposed(cursor.fetchall(), list(cursor.keys()))
    if cursor.description is None:
        raise ValueError("the cursor has no rows to give. Execute a SELECT on it first.")
    return _transposed(cursor.fetchall(), [column[0] for column in cursor.description])


def _column(name: Hashable, values: Any) -> Sequence[Term]:
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise TypeError(
            f"a dict of columns has a list for each, but {name!r} has {values!r:.60}. "
            "Give one row in a list, and a dict's keys and values as its items()."
        )
    return array_items(values)


def _transposed(
    rows: Sequence[Any], names: Sequence[Hashable] | None
) -> tuple[Sequence[Hashable], Sequence[Sequence[Term]]]:
    """The names and the columns of some rows. A key that a dict lacks is missing."""
    classes = set(map(type, rows))
    if len({getattr(cls, "_fields", None) for cls in classes}) > 1 or any(map(_has_keys, classes)):
        if classes != {dict}:
            rows = [_as_mapping(row, number) for number, row in enumerate(rows, 1)]
        names = list(dict.fromkeys(chain.from_iterable(rows)))
        return names, [[row.get(name) for row in rows] for name in names]
    if not rows:
        return names or (), []
    if any(
        issubclass(cls, str | bytes | Set) or not hasattr(cls, "__getitem__") for cls in classes
    ):
        raise TypeError(
            f"a row is a dict or a tuple, as in [(value,) for value in ...], not {rows[0]!r:.60}"
        )
    names = names or getattr(rows[0], "_fields", range(len(rows[0])))
    if set(map(len, rows)) != {len(names)}:
        number, row = next(pair for pair in enumerate(rows, 1) if len(pair[1]) != len(names))
        raise ValueError(f"row {number} does not have {len(names)} values: {row!r:.60}")
    if hasattr(rows[0], "keys"):  # As `sqlite3.Row` has.
        names = list(rows[0].keys())
    return names, [list(map(itemgetter(place), rows)) for place in range(len(names))]


def _has_keys(cls: type) -> bool:
    return issubclass(cls, Mapping) or KINDS[cls] == RECORD


def _as_mapping(row: Any, number: int) -> Mapping[Hashable, Term]:
    if isinstance(row, Mapping):
        return row
    if not (hasattr(row, "_fields") or _has_keys(type(row))):
        raise TypeError(f"row {number} does not name its columns, as others do: {row!r:.60}")
    return {name: getattr(row, name) for name in getattr(row, "_fields", None) or fields(row)}


def _cells(column: Sequence[Term]) -> Sequence[Term]:
    if PRESENT.issuperset(map(type, column)):
        return column
    return [value if type(value) in PRESENT else cell(value) for value in column]


def cell(value: Term) -> Term:
    """A value as a table holds it. Whatever stood for a missing one, it is shown as None."""
    if type(value) is float and value == value:
        return value
    if KINDS[type(value)] == ATOM:
        value = as_atom(value)
    return Missing(None) if value is None or type(value) is Missing else value
