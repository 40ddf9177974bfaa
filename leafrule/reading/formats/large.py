"""Has pyarrow cut a large text file into cells.

It is only a short cut. Whenever pyarrow objects, or might cut differently from the `csv` module,
the caller gets None and reads the file itself, so results and messages do not depend on the size.
"""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import frozen

from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn, from_objects
from leafrule.reading.source import Source
from leafrule_engine.data.spelling import MISSING_SPELLINGS, plain_kind
from leafrule_engine.runtime.buffers import is_installed

_RELEASES = 8  # How often freed memory is handed back. Each time is slow.
_UNSAFE_TEXT = re.compile(r'[\n\r\0]|\A +"')  # An open quote, or one after a space.


def cut_large(
    source: Source,
    skip_lines: int,
    separator: str,
    names: Sequence[str],
    sample: Sequence[Sequence[str]],
    options: ReadOptions,
    declared_numeric: Sequence[bool] | None = None,
) -> list[RawColumn] | None:
    """The columns from `skip_lines` on. `sample` holds the first rows."""
    if not sample or not is_installed("pyarrow"):
        return None
    import pyarrow as pa

    if declared_numeric is None:
        gaps = [*MISSING_SPELLINGS, *options.missing]
        plain = [plain_kind(cells, gaps) for cells in zip(*sample, strict=True)]
        kinds = [None if kind is float and options.decimal == "," else kind for kind in plain]
    else:
        gaps, kinds = ["?"], [float if numeric else None for numeric in declared_numeric]
    cutter = _Cutter(source, skip_lines, separator, names, gaps, declared_numeric is None)
    while True:
        try:
            return cutter.cut(dict(enumerate(kinds)))
        except pa.ArrowInvalid as error:
            # A column that began as plain numbers may hold something else further down.
            found = re.match(r"In CSV column #(\d+)", str(error))
            if not found or kinds[int(found[1])] is None:
                return None
            kinds[int(found[1])] = None
        except UnicodeError:
            return None


@frozen
class _Cutter:
    source: Source
    skip_lines: int
    separator: str
    names: Sequence[str]
    gaps: list[str]
    has_quotes: bool

    def cut(self, kinds: dict[int, type | None]) -> list[RawColumn] | None:
        import pyarrow as pa

        columns: list[RawColumn] = []
        waiting = self._table(kinds).columns[::-1]
        for place in kinds:
            column = from_arrow(self.names[place], waiting.pop())  # Each is freed in its turn.
            if len(waiting) % (1 + len(kinds) // _RELEASES) == 0:
                pa.default_memory_pool().release_unused()
            if isinstance(column, Cells) and not _is_safe(column):
                return None
            if isinstance(column, Numbers) and self.has_quotes:
                column = Numbers(column.name, column.values, as_typed=partial(self._text, place))
            columns.append(column)
        return columns

    def _text(self, place: int) -> Cells:
        return from_arrow(self.names[place], self._table({place: None}).column(0)).cells()

    def _table(self, kinds: dict[int, type | None]) -> Any:
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        types: dict[type | None, Any] = {
            float: pa.float64(),
            int: pa.int64(),
            None: pa.dictionary(pa.int32(), pa.string()),
        }
        with self.source.binary() as stream:
            return arrow_csv.read_csv(
                stream,
                arrow_csv.ReadOptions(
                    column_names=list(map(str, range(len(self.names)))),
                    skip_rows=self.skip_lines,
                    encoding=self.source.encoding.removesuffix("-sig"),
                    block_size=max(1 << 20, 2_000 * len(self.names)),
                ),
                arrow_csv.ParseOptions(
                    delimiter=self.separator, quote_char=self.has_quotes and '"'
                ),
                arrow_csv.ConvertOptions(
                    column_types={str(place): types[kind] for place, kind in kinds.items()},
                    include_columns=list(map(str, kinds)),
                    null_values=self.gaps,
                ),
            )


def _is_safe(column: Cells) -> bool:
    texts = [text for text in column.texts if text]
    too_long = max(map(len, texts), default=0) > csv.field_size_limit()
    return not too_long and not any(map(_UNSAFE_TEXT.search, texts))


def from_arrow(name: str, column: Any) -> RawColumn:
    """A chunked pyarrow column."""
    import numpy as np
    import pyarrow as pa

    if pa.types.is_float32(column.type):  # Through its text, or 0.7 would become 0.699999988.
        column = column.cast(pa.string()).cast(pa.float64())
    if pa.types.is_floating(column.type):
        return Numbers(name, _vector(column.chunks, np.float64, np.nan))
    if pa.types.is_integer(column.type):
        values = _vector(column.chunks, np.float64, np.nan)
        return Numbers(name, values, as_typed=lambda: from_arrow(name, column.cast("str")).cells())
    if not pa.types.is_dictionary(column.type):
        with suppress(pa.ArrowNotImplementedError):
            column = column.dictionary_encode()
    if not pa.types.is_dictionary(column.type):
        return Cells(name, [None], np.zeros(len(column), np.intc), unused=f"it holds {column.type}")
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

    vector, start = np.empty(sum(map(len, chunks)), dtype), 0
    for chunk in filter(len, chunks):
        (valid, data), first, end = chunk.buffers(), chunk.offset, chunk.offset + len(chunk)
        part, start = vector[start : start + len(chunk)], start + len(chunk)
        stored = str(chunk.type).replace("halffloat", "float16")
        part[:] = np.frombuffer(data, stored, end)[first:]
        if chunk.null_count:
            part[
                np.unpackbits(np.frombuffer(valid, np.uint8), bitorder="little")[first:end] == 0
            ] = null
    return vector
