"""Tables that are already in memory: data frames, NumPy arrays and lists of dicts."""

import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from example_class import LeafruleError
from leafrule.extras import require
from leafrule.reading.formats import arrays
from leafrule.reading.raw import (
    Cells,
    Numbers,
    RawColumn,
    RawTable,
    from_objects,
    nested_column,
    objects_column,
)
from leafrule_engine.data.text import as_text, plain
from leafrule_engine.runtime import threads

_ROWS_PER_BLOCK = 8192  # An array is turned a block at a time, which stays in the cache.
_SMALL_FRAME = 100_000  # Cells.
_SHORT = 500  # Rows, which a dict codes in less time than pandas takes to begin.


def read_memory(data: Any) -> RawTable:
    if is_frame(data):
        return RawTable("the data frame", frame_columns(data))
    rows = list(data) if isinstance(data, Iterable) else [data]
    if not all(hasattr(row, "keys") for row in rows):
        raise _no_table(data)
    rows = [row if isinstance(row, dict) else dict(row) for row in rows]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [objects_column(str(name), [row.get(name) for row in rows]) for name in names]
    return RawTable("the list", columns)


def _no_table(data: object) -> LeafruleError:
    wanted = "a file's name, a data frame or a list of dicts"
    return LeafruleError(f"expected {wanted}, not a {type(data).__name__}")


def is_frame(data: object) -> bool:
    if hasattr(type(data), "collect"):
        raise LeafruleError(f"a {type(data).__name__} holds no rows yet; pass what collect() gives")
    return hasattr(data, "columns")


def is_series(data: object) -> bool:
    return hasattr(data, "to_frame") and hasattr(data, "dtype")


def frame_columns(frame: Any, only: Collection[int] | None = None) -> list[RawColumn]:
    """A frame's columns, or only those at some places."""
    places = range(len(frame.columns)) if only is None else sorted(only)
    if _is_from("pandas", frame, "DataFrame"):
        return _pandas_columns(frame, places)
    if _is_from("pyarrow", frame, "Table", "RecordBatch"):
        from leafrule.reading.formats.arrow import arrow_columns

        return arrow_columns(frame.select(list(places)))
    try:
        columns = list(_narwhals().from_native(frame, eager_only=True).iter_columns())
    except TypeError:
        raise _no_table(frame) from None
    return [_narwhals_column(str(columns[place].name), columns[place]) for place in places]


def series_column(name: str, series: Any) -> RawColumn:
    if _is_from("pandas", series, "Series"):
        return _pandas_column(name, series)
    return _narwhals_column(name, _narwhals().from_native(series, series_only=True))


def _is_from(library: str, data: object, *classes: str) -> bool:
    module = sys.modules.get(library)
    return module is not None and isinstance(data, tuple(getattr(module, c) for c in classes))


def _narwhals() -> Any:
    return require("narwhals", "sklearn", "reading a data frame")


def _declared(name: str, categories: Iterable[object], codes: Any, ordered: bool) -> Cells:
    """A missing value's code is -1, which picks the None at the end."""
    texts = [*(x if type(x) is str else as_text(plain(x)) for x in categories), None]
    return Cells(name, texts, _packed(codes), declared=True, ordered=ordered)


def _packed(vector: Any) -> Any:
    return vector if vector.flags.c_contiguous else vector.copy()


def _pandas_columns(frame: Any, places: Collection[int]) -> list[RawColumn]:
    """Going through narwhals would take pandas as long as learning from a few thousand rows."""
    names, types = list(map(str, frame.columns.tolist())), frame.dtypes.tolist()
    # To make a series takes longer than to copy a short column.
    held = {each.char if type(each).__module__.startswith("numpy") else "" for each in types}
    is_small = frame.size <= _SMALL_FRAME
    if is_small and held == {"O"}:
        matrix = frame.to_numpy()
        return [array_column(names[n], matrix[:, n]) for n in places]
    if is_small and held <= set("dlq"):
        rows = _packed(frame.to_numpy("float64").T)

        def typed(n: int) -> Cells:
            return arrays.typed(names[n], frame.iloc[:, n])

        return [
            Numbers(names[n], rows[n], as_typed=partial(typed, n) if types[n].kind == "i" else None)
            for n in places
        ]
    wanted, named = set(places), enumerate(frame.items())
    return [_pandas_column(names[n], series) for n, (_, series) in named if n in wanted]


def _pandas_column(name: str, series: Any) -> RawColumn:
    pandas, dtype = sys.modules["pandas"], series.dtype
    if not isinstance(dtype, pandas.api.extensions.ExtensionDtype):
        return array_column(name, series.to_numpy())
    if isinstance(dtype, pandas.CategoricalDtype):
        return _declared(
            name, _categories(dtype.categories), series.array.codes, bool(dtype.ordered)
        )
    if isinstance(dtype, pandas.ArrowDtype):
        return frame_columns(sys.modules["pyarrow"].table({name: series}))[0]
    if dtype.kind in "iuf":
        stored = getattr(dtype, "numpy_dtype", None) or dtype.subtype  # The latter if sparse.
        floats = series.to_numpy(stored if dtype.kind == "f" else "f8", na_value=float("nan"))
        return _numbers(name, floats, series if dtype.kind != "f" else None)
    if dtype.kind == "M":
        return array_column(name, series.dt.tz_convert(None).to_numpy())
    codes, values = pandas.factorize(series)
    return from_objects(name, [*values, None], codes)


def _categories(index: Any) -> Any:
    """Text is quickest as a list, but a list would widen a float32."""
    return index.tolist() if index.dtype.kind == "O" else index.array


def _numbers(name: str, floats: Any, whole_numbers: Any) -> RawColumn:
    if whole_numbers is None:
        return array_column(name, floats)
    return Numbers(name, _packed(floats), as_typed=partial(arrays.typed, name, whole_numbers))


def _narwhals_column(name: str, series: Any) -> RawColumn:
    narwhals, dtype = _narwhals(), series.dtype
    if dtype.is_float() or dtype.is_integer():
        floats = series if dtype.is_float() else series.cast(narwhals.Float64)
        return _numbers(name, floats.to_numpy(), series if dtype.is_integer() else None)
    if dtype in (narwhals.Datetime, narwhals.Date, narwhals.Duration):
        return array_column(name, series.to_numpy())
    if dtype.is_nested():
        return nested_column(name, len(series))
    is_enum, is_category = dtype == narwhals.Enum, dtype == narwhals.Categorical
    if is_enum or is_category:
        series = series.cast(narwhals.String)
    if series.dtype not in (narwhals.String, narwhals.Boolean) or series.is_null().all():
        return objects_column(name, series.to_list())
    found = dtype.categories if is_enum else series.drop_nulls().unique(maintain_order=True)
    values = list(found)
    places = series.replace_strict(values, range(len(values)), return_dtype=narwhals.Int32)
    codes = _packed(places.fill_null(-1).to_numpy())
    if is_enum or is_category:
        return _declared(name, values, codes, is_enum)
    return from_objects(name, [*values, None], codes)


def array_column(name: str, vector: Any) -> RawColumn:
    """A NumPy vector."""
    if vector.dtype.kind in "OU" and len(vector) > _SHORT and (pandas := sys.modules.get("pandas")):
        with suppress(TypeError):  # Its hash table is quicker than a dict, but takes True for 1.
            codes, values = pandas.factorize(vector.astype(object, copy=False))
            if {*map(type, values)} <= {str}:
                return Cells(name, [*values, None], codes)
    return arrays.array_column(name, vector)


def array_columns(
    matrix: Any, names: list[str], only: Collection[int] | None, n_jobs: int | None
) -> list[RawColumn]:
    """A NumPy matrix's columns, or only those at some places."""
    import numpy as np

    places = list(range(len(names))) if only is None else sorted(only)
    if matrix.dtype.kind not in "iuf" or matrix.flags.f_contiguous:
        return [array_column(names[place], matrix[:, place]) for place in places]
    turned = np.empty((len(places), len(matrix)))
    is_narrow = matrix.dtype.kind == "f" and matrix.itemsize < 8

    def turn(part: range) -> None:
        for first in part[::_ROWS_PER_BLOCK]:
            block = slice(first, min(first + _ROWS_PER_BLOCK, part.stop))
            for column, place in zip(turned, places, strict=True):
                cells = matrix[block, place]
                column[block] = arrays.short_decimals(cells) if is_narrow else cells

    workers = threads.worker_count(n_jobs) if turned.size > threads.WORTH_SHARING else 1
    threads.side_by_side(turn, threads.shares(len(matrix), workers))
    return [Numbers(names[place], column) for place, column in zip(places, turned, strict=True)]
