"""Has pyarrow cut a large text file into cells.

It is only a short cut. Whenever pyarrow objects, or might cut differently from the `csv` module,
the caller gets None and reads the file itself, so results and messages do not depend on the size.
"""

import csv
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import IO, Any

from attrs import define, evolve, field

from leafrule.reading.formats.arrow import from_arrow
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, Numbers, RawColumn
from leafrule.reading.source import Source
from leafrule_engine.data.spelling import MISSING_SPELLINGS
from leafrule_engine.runtime.buffers import is_installed

_RELEASES = 8  # How often freed memory is handed back. Each time is slow.
_LONE_READINGS = 3  # After so many columns were wanted as text, all are read so at once.
_UNSAFE_TEXT = re.compile(r'[\n\r\0]|\A +"')  # An open quote, or one after a space.
_PLAIN = {"int64": r"-?[0-9]{1,15}", "float64": r"-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?"}
_TWO_READINGS = r"-?[1-9]\d{0,2}\.\d{3}"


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
        marks = [*MISSING_SPELLINGS, *options.missing]
        types = [_plain_type(cells, marks, options) for cells in zip(*sample, strict=True)]
    else:
        marks, types = ["?"], ["float64" if numeric else None for numeric in declared_numeric]
    cutter = _Cutter(source, skip_lines, separator, names, marks, declared_numeric is None)
    try:
        return cutter.cut(types)
    except (pa.ArrowInvalid, UnicodeError, csv.Error):
        return None


def _plain_type(cells: Sequence[str], marks: Collection[str], options: ReadOptions) -> str | None:
    """Arrow's type, if these are many different numbers that every convention reads one way."""
    texts = set(cells).difference(marks)
    if len(texts) < max(2, len(cells) // 4):
        return None
    found = next(
        (k for k, form in _PLAIN.items() if all(map(re.compile(form).fullmatch, texts))), None
    )
    is_settled = any("." in text and not re.fullmatch(_TWO_READINGS, text) for text in texts)
    return found if found == "int64" or (is_settled and options.decimal != ",") else None


@define(eq=False, repr=False)
class _Watched:
    """A stream that looks out for what pyarrow alone takes for a number: 0x1F and nan(1)."""

    stream: IO[bytes]
    is_suspect: bool
    last_line: bytes = b""
    closed: bool = False

    def read(self, size: int = -1) -> bytes:
        block = self.stream.read(size)
        for part in (self.last_line[-1:] + block[:1], block):
            signs = (b"0x", b"0X", b"n(", b"N(")
            self.is_suspect |= any(sign[1] in part and sign in part for sign in signs)
        start = max(block.rfind(b"\n"), block.rfind(b"\r"))
        self.last_line = self.last_line + block if start < 0 else block[start + 1 :]
        return block


@define(eq=False, repr=False)
class _Cutter:
    source: Source
    skip_lines: int
    separator: str
    names: Sequence[str]
    marks: list[str]
    has_quotes: bool
    _texts: dict[int, Any] = field(factory=dict)

    def cut(self, types: list[str | None]) -> list[RawColumn] | None:
        import pyarrow as pa

        columns: list[RawColumn] = []
        waiting = self._typed(types)[::-1]
        for place, name in enumerate(self.names):
            column = from_arrow(name, waiting.pop())  # Each is freed in its turn.
            if len(waiting) % (1 + len(types) // _RELEASES) == 0:
                pa.default_memory_pool().release_unused()
            if isinstance(column, Cells) and not _is_safe(column):
                return None
            if isinstance(column, Numbers) and self.has_quotes:
                column = evolve(column, as_typed=partial(self._text, place))
            columns.append(column)
        return columns

    def _typed(self, types: list[str | None]) -> list[Any]:
        """A column that began as plain numbers may hold something else further down."""
        import pyarrow as pa

        with suppress(pa.ArrowInvalid):
            columns, is_suspect = self._read(dict(enumerate(types)))
            if not (is_suspect and any(types)):
                return columns
        from pyarrow import compute

        columns, _ = self._read({place: each and "string" for place, each in enumerate(types)})
        marks = pa.array(self.marks)
        for place, (column, wanted) in enumerate(zip(columns, types, strict=True)):
            if wanted:
                known = compute.if_else(compute.is_in(column, marks), None, column)
                fits = compute.match_substring_regex(known, f"^{_PLAIN[wanted]}$")
                columns[place] = known.cast(wanted) if compute.all(fits).as_py() else column
        return columns

    def _text(self, place: int) -> Cells:
        if place not in self._texts:
            places = [place] if len(self._texts) < _LONE_READINGS else range(len(self.names))
            self._texts.update(zip(places, self._read(dict.fromkeys(places))[0], strict=True))
        return from_arrow(self.names[place], self._texts[place]).cells()

    def _read(self, types: dict[int, str | None]) -> tuple[list[Any], bool]:
        """Some columns, as these types or else as text, and whether their numbers are suspect."""
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        text, encoding = pa.dictionary(pa.int32(), pa.string()), self.source.encoding
        with self.source.binary() as stream:
            table = arrow_csv.read_csv(
                watched := _Watched(stream, not "0x".encode(encoding).endswith(b"0x")),
                arrow_csv.ReadOptions(
                    column_names=list(map(str, range(len(self.names)))),
                    skip_rows=self.skip_lines,
                    encoding=encoding.removesuffix("-sig"),
                    block_size=max(1 << 20, 2_000 * len(self.names)),
                ),
                arrow_csv.ParseOptions(
                    delimiter=self.separator, quote_char=self.has_quotes and '"'
                ),
                arrow_csv.ConvertOptions(
                    column_types={str(place): each or text for place, each in types.items()},
                    include_columns=list(map(str, types)),
                    null_values=self.marks,
                ),
            )
        # pyarrow would close a quote in which the file was cut off. This raises csv.Error.
        last_line = watched.last_line.replace(b"\0", b"").decode("latin-1")
        next(csv.reader([last_line], delimiter=self.separator, strict=True))
        return table.columns, watched.is_suspect


def _is_safe(column: Cells) -> bool:
    texts = [text for text in column.texts if text]
    too_long = max(map(len, texts), default=0) > csv.field_size_limit()
    return not too_long and not any(map(_UNSAFE_TEXT.search, texts))
