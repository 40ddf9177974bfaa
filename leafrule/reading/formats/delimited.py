"""CSV and its relatives: cells between commas, semicolons, tabs, bars or runs of spaces."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any

from example_class import LeafruleError
from leafrule.reading.formats.header import Header, find_header, span, usual_width
from leafrule.reading.formats.orange import apply_orange_header, has_orange_header, header_length
from leafrule.reading.options import ReadOptions
from leafrule.reading.raw import RawColumn, RawTable, Record, collect
from leafrule.reading.source import Source
from leafrule.wording import counted

_HEAD_LINES = 200
_HEAD_CHARACTERS = 300_000
_MARKS = ("|", ",", ";", "\t")  # In rising order of trust, should two fit equally.
_WIDE_SPACES, _SPACES, _NO_SEPARATOR = "  ", " ", "\x1f"
_SPACE_RUNS = {_WIDE_SPACES: r"[ \t]{2,}|\t", _SPACES: r"[ \t]+"}
_WEKA = "','"  # Commas, and cells between apostrophes.
_APOSTROPHES = re.compile(r"(?<![^,\n]) *'((?:[^'\\\n]|\\.)*)' *(?![^,\n])")
_END = "\0"  # A line that no text has. If a quote is left open, it disappears into that cell.


def read_delimited(source: Source, options: ReadOptions, expected: Collection[str]) -> RawTable:
    """`expected` holds the names of a model's columns. With them, a row of blanks is a row too."""
    lines = _first_lines(source)
    separator = _WEKA if _is_from_weka(lines) else _choose_separator(lines, expected)
    head = _cut_leniently(lines, separator)
    if len(head) < source.skip + 2:  # Let a fault in the first rows be the one that is reported.
        head = list(islice(_records(source, source.lines(), separator), len(lines)))
    if is_orange := has_orange_header(head, source.suffix):
        first, names, notes = Header(header_length(head), [cell.strip() for cell in head[0][1]], [])
    else:
        first, names, notes = find_header(source, head, options.header)
    has_header = options.header is not False
    if not has_header:
        names = [""] * max(len(names), usual_width([cells for _, cells in head])[0])
    width = len(names)
    least = span(names) or next(filter(None, (span(cells) for _, cells in head[first:])))
    records = partial(_rows, source, separator, first, least, width, has_header, bool(expected))
    columns: list[RawColumn] | None = None
    if source.is_large and separator in _MARKS and first < len(head) and not is_orange:
        from leafrule.reading.formats.large import cut_large

        sample = [cells for _, cells in head[first:] if len(cells) == width]
        columns = cut_large(source, head[first][0] - 1, separator, names, sample, options)
    hint = {",": ".", _WEKA: ".", ";": ","}.get(separator)
    columns = columns or list(collect(names, records(), source.size))
    table = RawTable(
        source.name, columns, records, decimal_hint=hint, notes=notes, places=list(range(width))
    )
    if is_orange:
        apply_orange_header(table, head)
    return table


def _is_from_weka(lines: list[str]) -> bool:
    """Weka puts cells between apostrophes, and leaves no other quote outside them."""
    text = "".join(lines)
    rest, cells = _APOSTROPHES.subn("", text) if "'" in text and "," in text else ("", 0)
    return cells > 0 and "'" not in rest and '"' not in rest


def _first_lines(source: Source) -> list[str]:
    lines, characters = [], 0
    for line in islice(source.lines(), source.skip + _HEAD_LINES):
        lines.append(line)
        characters += len(line)
        if characters > _HEAD_CHARACTERS and len(lines) > source.skip + 10:
            break
    return lines


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == _WEKA:
        lines, separator = (_APOSTROPHES.sub(_double_quoted, line) for line in lines), ","
    if separator in _SPACE_RUNS:
        run = re.compile(rf'("[^"]*")|{_SPACE_RUNS[separator]}')
        lines = (run.sub(lambda found: found[1] or "\t", line.strip()) + "\n" for line in lines)
        separator = "\t"
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _double_quoted(found: re.Match[str]) -> str:
    return '"' + re.sub(r"\\(.)", r"\1", found[1]).replace('"', '""') + '"'


def _records(source: Source, lines: Iterable[str], separator: str) -> Iterator[Record]:
    reader, line = _reader(chain(lines, ["\n", _END]), separator), 1
    try:
        for cells in reader:
            if cells and _END in cells[-1]:
                if cells != [_END]:
                    raise source.error(line, "a quote is opened and never closed")
                return
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        cause = f"a cell is over the limit of {csv.field_size_limit():,} characters"
        raise source.error(line, f"{cause}; is a quote left open?") from None


def _cut_leniently(lines: list[str], separator: str) -> list[Record]:
    """As many of the first records as can be cut: the lines may end in the middle of a cell."""
    records: list[Record] = []
    with suppress(LeafruleError):
        for record in _records(Source("", None, None, ""), lines, separator):
            records.append(record)
    return records


def _choose_separator(lines: list[str], expected: Collection[str]) -> str:
    """The one that cuts most rows into the same number of cells."""
    filled = [line.strip() for line in lines if line.strip()]
    if lines and (stated := re.match(r'"?sep=([,;|\t])', lines[0], re.IGNORECASE)):
        return stated[1]
    if filled and filled[0].strip('"').casefold() in {name.casefold() for name in expected}:
        return _NO_SEPARATOR

    def fit(separator: str) -> tuple[int, int]:
        rows = [cells for _, cells in _cut_leniently(lines, separator) if len(cells) > 1]
        width, count = usual_width(rows)
        return count, width

    present = [mark for mark in _MARKS if any(mark in line for line in filled)]
    best = max(present, key=lambda mark: (fit(mark), _MARKS.index(mark)), default=_NO_SEPARATOR)
    lines_with_best = sum(best in line for line in filled)
    if best == "\t" or lines_with_best <= len(filled) / 2:
        spaces = max(_SPACE_RUNS, key=lambda runs: fit(runs)[0])
        if fit(spaces)[0] > max(fit(best)[0] + (best == "\t") * len(filled) / 10, len(filled) / 2):
            return spaces
    elif best == "," and all(re.search(r"(?<!\d),|,(?!\d)", line) is None for line in filled):
        spaces = max(_SPACE_RUNS, key=lambda runs: fit(runs)[0])  # The commas may be decimal.
        if fit(spaces)[0] > fit(best)[0]:
            return spaces
    return best


def _rows(
    source: Source,
    separator: str,
    skip: int,
    least: int,
    width: int,
    has_header: bool,
    keeps_blanks: bool,
) -> Iterator[Record]:
    """The data, `width` cells to a row. Empty cells at the end of a row may be spare or left off.

    In a lone column, an empty line is a blank cell, unless only empty lines follow.
    """
    empty_lines: list[Record] = []
    for record in islice(_records(source, source.lines(), separator), skip, None):
        line, cells = record
        if empty_lines and cells:
            yield from empty_lines
            empty_lines.clear()
        if len(cells) == width:
            yield record
        elif span(cells) and (len(cells) < least or span(cells) > width):
            first = "the header" if has_header else "the first row"
            raise source.error(line, f"{counted(len(cells), 'cell')}, but {first} has {least}")
        elif span(cells) or (keeps_blanks and len(cells) > 1):
            yield line, (cells + [""] * width)[:width]
        elif keeps_blanks and width == 1:
            empty_lines.append((line, [""]))
