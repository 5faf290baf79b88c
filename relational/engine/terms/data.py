"""Values from NumPy, data frames and databases. Nothing is imported for a user who has none.

A scalar acts as the equal Python value. A missing value, whatever stands for it, equals no other.
"""

import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, final

from relational.engine.terms.variables import Term

# The units of NumPy's times that Python's own cannot hold.
_FINE_UNITS = ("ns]", "ps]", "fs]", "as]")


@final
class Missing:
    """The atom for one gap in the data. It equals only itself, and an answer shows its `value`."""

    __slots__ = ("value",)

    def __init__(self, value: Term) -> None:
        self.value = value

    def __repr__(self) -> str:
        return repr(self.value)


def as_atom(value: Term) -> Term:
    """A hashable value as the kernel holds it. NaN, NaT and NA are each a new `Missing`."""
    cls = type(value)
    if cls.__module__ == "numpy":
        return Missing(value) if value != value else _from_numpy(value)
    if issubclass(cls, float | Decimal):
        return value if value == value else Missing(value)
    return Missing(value) if cls.__name__ in ("NAType", "NaTType") else value


def _from_numpy(value: Any) -> Term:
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if kind == "f" and value.itemsize < 8:
        return float(str(value))  # A float means the decimal that it prints as.
    if kind in ("M", "m") and value.dtype.str.endswith(_FINE_UNITS):
        if pandas := sys.modules.get("pandas"):
            return pandas.Timestamp(value) if kind == "M" else pandas.Timedelta(value)
        coarse = value.astype(f"{kind}8[us]")
        return coarse.item() if coarse == value else value
    return value.item() if kind in ("b", "m", "S", "U") else value


def with_gaps(values: Iterable[Term]) -> list[Term]:
    """The cells of a table, in which None is missing too."""
    return [Missing(None) if value is None else value for value in values]


def is_frame(value: Term) -> bool:
    return hasattr(type(value), "columns")


def frame_columns(table: Any) -> tuple[list[Any], list[list[Term]]]:
    """The names and the columns of a data frame. A pandas index that has a name is among them."""
    import narwhals

    if any(getattr(getattr(table, "index", None), "names", ())):
        unseen = [name for name in table.index.names if name and name not in table.columns]
        table = table.reset_index(unseen) if unseen else table
    frame = narwhals.from_native(table)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    return frame.columns, [_series_items(series) for series in frame.iter_columns()]


def _series_items(series: Any) -> list[Term]:
    import narwhals

    if series.dtype == narwhals.Float32:
        series = series.cast(narwhals.String).cast(narwhals.Float64)
    return with_gaps(series.to_list())


def array_items(array: Any) -> Sequence[Term]:
    """The items of an array or a column, or as tuples the rows of a matrix or a data frame."""
    if is_frame(array):
        return list(zip(*frame_columns(array)[1], strict=True))
    package = type(array).__module__.partition(".")[0]
    if package == "numpy":
        return _numpy_items(array)
    if package not in ("pandas", "polars", "pyarrow"):
        return list(array)
    import narwhals

    if package == "pandas":
        is_index = hasattr(array, "to_flat_index")
        array = sys.modules["pandas"].Series(array.to_flat_index() if is_index else array)
    elif package == "pyarrow":
        array = sys.modules["pyarrow"].chunked_array(getattr(array, "chunks", [array]), array.type)
    return _series_items(narwhals.from_native(array, series_only=True))


def _numpy_items(array: Any) -> Sequence[Term]:
    if array.ndim > 1:
        # The rows of a `numpy.matrix` are matrices, but those of its `A` are flat.
        return [tuple(_numpy_items(row)) for row in getattr(array, "A", array)]
    if names := array.dtype.names:
        return list(zip(*(_numpy_items(array[name]) for name in names), strict=True))
    items = array.tolist()
    # `tolist` widens a short float, and turns a time in nanoseconds into an integer.
    if array.dtype.str.endswith(("f2", "f4", *_FINE_UNITS)):
        pairs = zip(items, array, strict=True)
        items = [None if item is None else _from_numpy(scalar) for item, scalar in pairs]
    return with_gaps(items)
