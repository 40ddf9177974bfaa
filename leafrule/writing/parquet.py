"""What `predict` writes as Parquet. The input's columns keep their types, or get fitting ones."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from example_class import LeafruleError
from leafrule.reading.columns import Interpreter
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Numbers, RawColumn, RawTable
from leafrule.reading.source import Source
from leafrule.writing.predictions import PARQUET_SUFFIXES, Scored, free_names
from leafrule_engine.data.attribute import Kind

_ROWS_PER_GROUP = 1 << 17
_IS_A_CODE = re.compile(r"^\s*[+0]\d|\d{16}")  # As a number, it would lose a sign or a digit.


def predictions_parquet(scored: Scored, data: str, options: ReadOptions) -> Iterator[bytes]:
    """`data` names the input."""
    given = _input(scored.table, data, options)
    added, sink = scored.added(), pa.BufferOutputStream()
    types = {"probability": pa.float64(), "rule": pa.int32(), "explanation": pa.string()}
    types["prediction"] = pa.string() if scored.classes else pa.float64()
    names = free_names(given.column_names, added)
    fields = [pa.field(name, types[key]) for name, key in zip(names, added, strict=True)]
    schema = pa.schema([*given.schema, *fields], given.schema.metadata)
    with parquet.ParquetWriter(sink, schema) as writer:
        for first in range(0, len(given), _ROWS_PER_GROUP):
            part = given.slice(first, _ROWS_PER_GROUP)
            own = [pa.array(list(islice(added[key], len(part))), types[key]) for key in added]
            writer.write_table(pa.Table.from_arrays([*part.columns, *own], schema=schema))
    yield sink.getvalue().to_pybytes()


def _input(table: RawTable, data: str, options: ReadOptions) -> Any:
    if data.lower().endswith(PARQUET_SUFFIXES):
        with Source.of(data).binary() as stream:
            return parquet.ParquetFile(stream, coerce_int96_timestamp_unit="us").read()
    interpreter = Interpreter(table, options)
    return pa.table([_typed(interpreter, raw) for raw in table.columns], names=table.names)


def _typed(interpreter: Interpreter, raw: RawColumn) -> Any:
    """Numbers become numbers where nothing is lost by it. Other text stays as it was typed."""
    try:
        attribute, column = interpreter.column(raw)
    except LeafruleError:  # The model does not test it, so it may hold anything.
        return _as_text(raw)
    is_held_as_date = isinstance(raw, Numbers) and raw.kind is Kind.DATE
    if not is_held_as_date and (attribute.kind is not Kind.NUMERIC or attribute.unit):
        return _as_text(raw)
    values = np.asarray(column)
    is_missing = np.isnan(values)
    known = np.where(is_missing, 0, values)
    if is_held_as_date:
        return pa.array(known.round().astype(np.int64), pa.timestamp("ms"), mask=is_missing)
    if not np.isfinite(known).all() or (known % 1).any():
        return pa.array(values, mask=is_missing)
    if np.abs(known).max(initial=0) > 2**53 or any(
        map(_IS_A_CODE.search, filter(None, raw.cells().texts))
    ):
        return _as_text(raw)
    return pa.array(known.astype(np.int64), mask=is_missing)


def _as_text(raw: RawColumn) -> Any:
    cells = raw.cells()
    return pa.array([text or None for text in cells.texts], pa.string()).take(
        np.asarray(cells.codes)
    )
