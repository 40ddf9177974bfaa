"""Tables that are already in memory: data frames, NumPy arrays and lists of dicts."""

import sys
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

from example_class import LeafruleError
from leafrule.extras import require
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable, dictionary_of, from_objects
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.text import as_text
from leafrule_engine.runtime import threads

_ROWS_PER_BLOCK = 8192  # An array is turned a block at a time, which stays in the cache.


def read_memory(data: Any) -> RawTable:
    if is_frame(data):
        return RawTable("the data frame", frame_columns(data))
    rows = list(data) if isinstance(data, Iterable) else [data]
    if not all(isinstance(row, Mapping) for row in rows):
        raise LeafruleError(
            f"expected a file's name, a data frame or a list of dicts, not {type(data).__name__}"
        )
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [objects_column(str(name), [row.get(name) for row in rows]) for name in names]
    return RawTable("the list", columns)


def is_frame(data: object) -> bool:
    return hasattr(data, "columns")


def objects_column(name: str, values: Iterable[Any]) -> RawColumn:
    try:
        keys = (str(x) if isinstance(x, bool) else x for x in values)  # As a key, True is 1.
        return from_objects(name, *dictionary_of(keys))
    except TypeError:
        raise TypeError(f"{name!r}: each argument must be a string or a number") from None


def is_series(data: object) -> bool:
    return hasattr(data, "to_frame") and hasattr(data, "dtype")


def frame_columns(frame: Any, only: Collection[int] | None = None) -> list[RawColumn]:
    """A frame's columns, or only those at some places."""
    if _is_pandas(frame):
        named = frame.items()
    else:
        frame = _narwhals().from_native(frame, eager_only=True)
        named = ((series.name, series) for series in frame.iter_columns())
    return [
        series_column(str(name), series)
        for place, (name, series) in enumerate(named)
        if only is None or place in only
    ]


def series_column(name: str, series: Any) -> RawColumn:
    # Going through narwhals would take pandas as long as learning from a few thousand rows.
    if _is_pandas(series):
        return _pandas_column(sys.modules["pandas"], name, series)
    return _narwhals_column(_narwhals(), name, _narwhals().from_native(series, series_only=True))


def _is_pandas(data: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame | pandas.Series)


def _narwhals() -> Any:
    return require("narwhals", "sklearn", "reading a data frame")


def _declared(name: str, categories: Iterable[object], codes: Any) -> Cells:
    return Cells(name, [*map(as_text, categories), None], codes, declared=True)


def _pandas_column(pandas: Any, name: str, series: Any) -> RawColumn:
    """pandas codes a missing value as -1, which picks the None at the end of a list."""
    dtype = series.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        return _declared(name, dtype.categories.tolist(), _packed(series.array.codes))
    if dtype.kind in "iuf":
        is_numpy = not isinstance(dtype, pandas.api.extensions.ExtensionDtype)
        values = (
            series.to_numpy() if is_numpy else series.to_numpy("float64", na_value=float("nan"))
        )
        return array_column(name, values)
    if dtype.kind in "Mm" and not isinstance(dtype, pandas.ArrowDtype):
        in_utc = series.dt.tz_convert(None) if getattr(dtype, "tz", None) else series
        return array_column(name, in_utc.to_numpy())
    try:
        codes, values = pandas.factorize(series)
    except TypeError:
        return objects_column(name, series)
    return from_objects(name, [*values.tolist(), None], codes)


def _narwhals_column(narwhals: Any, name: str, series: Any) -> RawColumn:
    dtype = series.dtype
    if dtype.is_numeric():
        return array_column(name, series.cast(narwhals.Float64).to_numpy())
    if dtype in (narwhals.Datetime, narwhals.Date, narwhals.Duration):
        return array_column(name, series.to_numpy())
    is_enum = dtype == narwhals.Enum
    if is_enum or dtype == narwhals.Categorical:
        series = series.cast(narwhals.String)
    values = (
        list(dtype.categories)
        if is_enum
        else series.drop_nulls().unique(maintain_order=True).to_list()
    )
    if not values:
        return objects_column(name, [None] * len(series))
    places = series.replace_strict(values, range(len(values)), return_dtype=narwhals.Int32)
    codes = _packed(places.fill_null(-1).to_numpy())
    return _declared(name, values, codes) if is_enum else from_objects(name, [*values, None], codes)


def _packed(vector: Any) -> Any:
    return vector if vector.flags.c_contiguous else vector.copy()


def array_column(name: str, vector: Any) -> RawColumn:
    """A NumPy vector."""
    import numpy as np

    if vector.dtype.kind == "M":
        since = vector.astype("datetime64[us]") - np.datetime64(0, "us")
        return Numbers(name, since / np.timedelta64(1, "ms"), Kind.DATE)
    if vector.dtype.kind == "m":
        return Numbers(name, vector / np.timedelta64(1, "s"))
    if vector.dtype.kind in "iuf":
        digits = None if vector.dtype.kind == "f" else partial(_whole_numbers, name, vector)
        return Numbers(name, np.require(vector, np.float64, ["C", "A"]), as_typed=digits)
    if vector.dtype.kind == "b":
        first = bool(vector[:1].any())
        return Cells(name, [str(first), str(not first)], (vector != first).astype(np.intc))
    if pandas := sys.modules.get("pandas"):  # Its hash table is quicker than a dict.
        return _pandas_column(pandas, name, pandas.Series(vector, dtype=object, copy=False))
    return objects_column(name, vector.tolist())


def _whole_numbers(name: str, vector: Any) -> Cells:
    values, codes = dictionary_of(vector.tolist())
    return Cells(name, list(map(str, values)), codes)


def array_columns(
    matrix: Any, names: list[str], only: Collection[int] | None, n_jobs: int | None
) -> list[RawColumn]:
    """A NumPy matrix's columns, or only those at some places."""
    import numpy as np

    places = list(range(len(names))) if only is None else sorted(only)
    if matrix.dtype.kind not in "iuf" or matrix.flags.f_contiguous:
        return [array_column(names[place], matrix[:, place]) for place in places]
    turned = np.empty((len(places), len(matrix)))

    def turn(part: range) -> None:
        for first in part[::_ROWS_PER_BLOCK]:
            block = slice(first, min(first + _ROWS_PER_BLOCK, part.stop))
            for column, place in zip(turned, places, strict=True):
                column[block] = matrix[block, place]

    workers = threads.worker_count(n_jobs) if turned.size > threads.WORTH_SHARING else 1
    threads.side_by_side(turn, threads.shares(len(matrix), workers))
    return [Numbers(names[place], column) for place, column in zip(places, turned, strict=True)]
