"""Parquet files and Arrow tables."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve

from leafrule.extras import require
from leafrule.reading.formats.arrays import array_column
from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable, from_objects, nested_column
from leafrule.reading.source import Source


def read_parquet(source: Source) -> RawTable:
    parquet = require("pyarrow.parquet", "fast", "reading Parquet")
    import pyarrow as pa

    try:
        with source.binary() as stream:
            # In nanoseconds, Spark's usual 9999-12-31 would wrap round.
            table = parquet.ParquetFile(stream, coerce_int96_timestamp_unit="us").read()
    except pa.ArrowException as error:
        raise source.error(None, f"this is not a Parquet file that can be read ({error})") from None
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = [each for each in arrow_columns(table) if not each.name.startswith("__index_level_")]
    # pandas stores a frame's index last, where it would be taken for the class.
    return RawTable(source.name, sorted(columns, key=lambda column: column.name not in index))


def arrow_columns(table: Any) -> list[RawColumn]:
    """The columns of a table or a batch. A dictionary type declares categories."""
    import pyarrow as pa

    columns = []
    for name, arrow in zip(table.column_names, pa.table(table).columns, strict=True):
        column = from_arrow(name, arrow)
        if pa.types.is_dictionary(arrow.type):
            column = evolve(column.cells(), declared=True, ordered=bool(arrow.type.ordered))
        columns.append(column)
    return columns


def from_arrow(name: str, column: Any) -> RawColumn:
    """A chunked pyarrow column."""
    import numpy as np
    import pyarrow as pa

    held = column.type
    if pa.types.is_floating(held):
        return array_column(name, _vector(column.chunks, f"f{held.byte_width}", np.nan))
    if pa.types.is_integer(held):
        values = _vector(column.chunks, np.float64, np.nan)
        return Numbers(name, values, as_typed=lambda: from_arrow(name, column.cast("str")).cells())
    if pa.types.is_timestamp(held) or pa.types.is_date(held) or pa.types.is_duration(held):
        ticks = _vector(column.chunks, np.int64, np.iinfo(np.int64).min)  # That is NumPy's NaT.
        unit = getattr(held, "unit", "D" if held.byte_width == 4 else "ms")
        return array_column(
            name, ticks.view(f"{'m' if pa.types.is_duration(held) else 'M'}8[{unit}]")
        )
    if not pa.types.is_dictionary(held):
        with suppress(pa.ArrowNotImplementedError):
            column = column.dictionary_encode()
    if not pa.types.is_dictionary(column.type):
        return nested_column(name, len(column))
    chunks = column.unify_dictionaries().chunks
    values = chunks[0].dictionary.to_pylist() if chunks else []
    narrowest = np.min_scalar_type(len(values))
    codes = _vector([chunk.indices for chunk in chunks], narrowest, len(values))
    values += [None] * bool(column.null_count)
    if pa.types.is_string(column.type.value_type):
        return Cells(name, values, codes)
    return from_objects(name, values, codes)


def _vector(chunks: Sequence[Any], dtype: Any, null: float) -> Any:
    """Arrow's numbers as one NumPy vector. Arrow's own `to_numpy` would import pandas."""
    import numpy as np
    import pyarrow as pa

    vector, start = np.empty(sum(map(len, chunks)), dtype), 0
    for chunk in filter(len, chunks):
        (valid, data), first, end = chunk.buffers(), chunk.offset, chunk.offset + len(chunk)
        part, start = vector[start : start + len(chunk)], start + len(chunk)
        held = chunk.type
        form = "f" if pa.types.is_floating(held) else "iu"[pa.types.is_unsigned_integer(held)]
        part[:] = np.frombuffer(data, f"{form}{held.byte_width}", end)[first:]
        if chunk.null_count:
            is_known = np.unpackbits(np.frombuffer(valid, np.uint8), bitorder="little")
            part[is_known[first:end] == 0] = null
    return vector
