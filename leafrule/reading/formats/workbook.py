"""Excel and OpenDocument workbooks, which calamine opens for us."""

import io
import re
import zlib
from itertools import product
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

from attrs import evolve

from example_class import LeafruleError
from leafrule.extras import require
from leafrule.reading.formats.header import find_header
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import RawTable, from_objects
from leafrule.reading.source import Source
from leafrule_engine.data.names import find_name
from leafrule_engine.data.text import as_text
from leafrule_engine.data.vectors import dictionary_of

_HEAD_ROWS = 200
_ROOMY_CELLS = 2_000_000  # calamine makes room for every cell up to the last, filled or not.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_NO_RESULT = re.compile(rb"(?:</f>|<f\b[^>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</c>")

_DAMAGE = (BadZipFile, ElementTree.ParseError, LookupError, ValueError, zlib.error)

Merge = tuple[tuple[int, int], tuple[int, int]]  # The row and column of two corners.


def read_workbook(source: Source, options: ReadOptions) -> RawTable:
    origin, sheet, merges = _sheet(source, options.sheet)
    source, rows = evolve(source, name=origin), [list(map(_cell, row)) for row in sheet]
    while rows and all(cell is None or not str(cell).strip() for cell in rows[-1]):
        rows.pop()
    head = [
        (number, ["" if cell is None or number <= source.skip else as_text(cell) for cell in row])
        for number, row in enumerate(rows[: source.skip + _HEAD_ROWS], 1)
    ]
    first, names, notes = find_header(source, head, options.header)
    for (top, left), (bottom, right) in merges:
        if top >= first and right - left + 1 < max(2, sum(map(bool, names))):  # Or it is a remark.
            for row, place in product(rows[top : bottom + 1], range(len(names))[left : right + 1]):
                row[place] = rows[top][left]
    columns = [
        from_objects(name, *dictionary_of(row[place] for row in rows[first:]))
        for place, name in enumerate(names)
    ]
    return RawTable(source.name, columns, decimal_hint=None, notes=notes, first_row=first + 1)


def _sheet(source: Source, name: str | None) -> tuple[str, list[list[object]], list[Merge]]:
    """What messages should call the sheet, its rows, and its merged cells."""
    calamine = require("python_calamine", "excel", "reading a workbook")
    with source.binary() as stream:
        content = stream.read()
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [
            place
            for place, each in enumerate(book.sheets_metadata)
            if each.visible == calamine.SheetVisibleEnum.Visible
            and each.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        place = (
            min(shown, default=0) if name is None else find_name(name, book.sheet_names, "sheet")
        )
        _check_sheet(_sheet_xml(io.BytesIO(content), place))
        knows_merges = source.suffix != ".ods"
        sheet = book.get_sheet_by_index(place, load_merged_cells=knows_merges)
        origin = source.name
        if name is None and len(shown) > 1:
            origin += f", sheet {sheet.name!r} (the first of {len(shown)}; --sheet picks another)"
        merges = sheet.merged_cell_ranges if knows_merges else []
        return origin, sheet.to_python(skip_empty_area=False), merges
    except LeafruleError as error:
        raise source.error(None, str(error)) from None
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise source.error(None, f"this is not a workbook that can be read ({error})") from None


def _sheet_xml(content: Any, place: int) -> bytes:
    """A sheet of an .xlsx file as it is stored. Other formats give nothing."""
    if not is_zipfile(content) or "xl/workbook.xml" not in (archive := ZipFile(content)).namelist():
        return b""
    sheet = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")[place]
    (key,) = (value for name, value in sheet.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    path = {link.get("Id"): link.get("Target", "") for link in links}[key]
    return archive.read(path[1:] if path.startswith("/") else f"xl/{path}")


def _check_sheet(xml: bytes) -> None:
    """calamine reads a formula without a result as empty, and a far cell would fill memory."""
    for found in _NO_RESULT.finditer(xml) if b"<f" in xml else ():
        cell = _FILLED_CELL.match(xml, xml.rfind(b"<c ", 0, found.start()))
        if cell and b't="str"' not in cell[0]:  # A formula may well give empty text.
            where = (cell[1] + cell[2]).decode()
            advice = "open the workbook in a spreadsheet program, and save it"
            raise LeafruleError(f"the formula in {where} has no stored value; {advice}")
    stated = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml[:4096])
    if stated and _place(stated[1]) * int(stated[2]) <= _ROOMY_CELLS:
        return
    cells = _FILLED_CELL.findall(xml) or [(b"A", b"1")]
    widest = max({letters for letters, _ in cells}, key=_place)
    if _place(widest) * int(cells[-1][1]) > max(_ROOMY_CELLS, 20 * len(cells)):
        where = b"".join(max(cells, key=lambda cell: _place(cell[0]) * int(cell[1]))).decode()
        raise LeafruleError(f"the cell {where} lies far outside the table; delete it")


def _place(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1]))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).upper()  # As the sheet shows it.
    return None if value == "" else value
