"""Formats that libraries open for us: Excel workbooks and Parquet files."""

import io

from attrs import evolve

from example_class import LeafruleError
from leafrule.extras import require
from leafrule.reading.formats.header import find_header
from leafrule.reading.formats.large import from_arrow
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import Cells, RawTable, dictionary_of, from_objects
from leafrule.reading.source import Source
from leafrule_engine.data.names import find_name
from leafrule_engine.data.text import as_text

_HEAD_ROWS = 200


def read_workbook(source: Source, options: ReadOptions) -> RawTable:
    origin, sheet = _sheet(source, options.sheet)
    source, rows = evolve(source, name=origin), [list(map(_cell, row)) for row in sheet]
    head = [
        (number, ["" if cell is None else as_text(cell) for cell in row])
        for number, row in enumerate(rows[:_HEAD_ROWS], 1)
    ]
    first, names, notes = find_header(source, head, options.header)
    columns = [
        from_objects(name, *dictionary_of(row[place] for row in rows[first:]))
        for place, name in enumerate(names)
    ]
    return RawTable(source.name, columns, decimal_hint=None, notes=notes, first_row=first + 1)


def _sheet(source: Source, name: str | None) -> tuple[str, list[list[object]]]:
    """What messages should call the sheet, and its rows."""
    calamine = require("python_calamine", "excel", "reading a workbook")
    with source.binary() as stream:
        content = io.BytesIO(stream.read())
    try:
        book = calamine.CalamineWorkbook.from_filelike(content)
        place = 0 if name is None else find_name(name, book.sheet_names, "sheet")
        sheet = book.get_sheet_by_index(place, load_merged_cells=False)
        origin = source.name
        if name is None and (sheets := len(book.sheet_names)) > 1:
            origin += f", sheet {sheet.name!r} (the first of {sheets}; --sheet picks another)"
        return origin, sheet.to_python(skip_empty_area=False)
    except LeafruleError as error:
        raise source.error(None, str(error)) from None
    except calamine.CalamineError as error:
        raise source.error(None, f"this is not a workbook that can be read ({error})") from None


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).upper()  # As the sheet shows it.
    return None if value == "" else value


def read_parquet(source: Source) -> RawTable:
    parquet = require("pyarrow.parquet", "fast", "reading Parquet")
    import pyarrow as pa

    try:
        with source.binary() as stream:
            table = parquet.ParquetFile(stream).read()
    except pa.ArrowException as error:
        raise source.error(None, f"this is not a Parquet file that can be read ({error})") from None
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    columns = []
    for name, arrow in zip(table.column_names, table.columns, strict=True):
        column = from_arrow(name, arrow)
        if isinstance(column, Cells) and pa.types.is_dictionary(arrow.type):
            column = evolve(column, declared=True)
        if not name.startswith("__index_level_"):
            columns.append(column)
    # pandas stores a frame's index last, where it would be taken for the class.
    return RawTable(source.name, sorted(columns, key=lambda column: column.name not in index))
