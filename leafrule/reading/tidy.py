"""Removes what is not data from a raw table, and makes sure that each column has its own name."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from leafrule.reading.raw import Cells, Numbers, RawColumn, RawTable, check_width
from leafrule.wording import counted
from leafrule_engine.data.attribute import Kind
from leafrule_engine.data.example_set import Column
from leafrule_engine.data.spelling import read_number
from leafrule_engine.data.text import normal_form
from leafrule_engine.data.vectors import unknown_rows
from leafrule_engine.runtime.buffers import positions_of, take

_BLANK_OR_RULED = re.compile(r"\s*(:?-{3,}:?\s*)?")
_TOTAL = re.compile(r"\s*((grand )?totals?|sum|summe|gesamt):?\s*", re.IGNORECASE)
_FOOTER_ROWS = 10
_ROUNDING = 1e-3  # A sheet adds up more digits than it shows.


def drop_filler(table: RawTable, keeps_blanks: bool) -> None:
    """Drop a sheet's empty rows, ruled lines, repeated headers, totals, and nameless empty columns."""
    filler: set[int] = set()
    if len(table.columns) > 1:
        filler.update(_rows_where(table, lambda _, text: bool(_BLANK_OR_RULED.fullmatch(text))))
        filler.update(_rows_where(table, lambda raw, text: text.strip(" \t\ufeff") == raw.name))
    if filler and keeps_blanks:
        filler.difference_update(_rows_where(table, lambda _, text: not text.strip()))
    if filler:
        table.notes.append(f"skipped {counted(len(filler), 'empty or header row')}")
    if totals := _totals(table):
        table.notes.append("skipped the row of totals")
    if filler := filler.union(totals):
        table.rows = array("i", [row for row in range(len(table)) if row not in filler])
        table.columns = [column.select(table.rows) for column in table.columns]
    kept = [place for place, column in enumerate(table.columns) if not _is_filler(column)]
    table.columns = [table.columns[place] for place in kept]
    table.places = table.places and kept


def _totals(table: RawTable) -> Sequence[int]:
    """The one row called Total, if it is near the end and most of its cells are the sums above."""
    labels = table.columns[0]
    if isinstance(labels, Cells):
        for row in range(max(2, len(table) - _FOOTER_ROWS), len(table)):
            code = labels.codes[row]
            if _TOTAL.fullmatch(labels.texts[code] or "") and labels.counts()[code] == 1:
                filled = [column for column in table.columns[1:] if _is_filled(column, row)]
                if 2 * sum(_adds_up(column, row) for column in filled) > len(filled):
                    return [row]
    return []


def _is_filled(column: RawColumn, row: int) -> bool:
    if isinstance(column, Numbers) and not math.isnan(column.values[row]):
        return True
    cells = column.cells()
    return bool((cells.texts[cells.codes[row]] or "").strip())


def _adds_up(column: RawColumn, last: int) -> bool:
    for numbers in _as_numbers(column):
        *above, total = memoryview(numbers)[: last + 1]
        if total and math.isclose(sum(x for x in above if x == x), total, rel_tol=_ROUNDING):
            return True
    return False


def _as_numbers(column: RawColumn) -> Iterator[Column]:
    """A column under each decimal mark that it could have. Words count as 0."""
    if isinstance(column, Numbers) and column.kind is Kind.NUMERIC:
        yield column.values
        return
    cells = column.cells()
    for mark in ".,":
        numbers = ((read_number((text or "").strip(), mark) or (0.0,))[0] for text in cells.texts)
        yield take(array("d", numbers), cells.codes)


def _is_filler(column: RawColumn) -> bool:
    is_empty = isinstance(column, Cells) and not any(text and text.strip() for text in column.texts)
    return is_empty and (not column.name or bool(re.fullmatch(r"Unnamed: \d+", column.name)))


def _rows_where(table: RawTable, fits: Callable[[RawColumn, str], bool]) -> Sequence[int]:
    """The rows all of whose cells fit. Usually the first column shows that there are none."""
    rows: Sequence[int] | None = None
    for column in sorted(table.columns, key=lambda each: not isinstance(each, Cells)):
        if isinstance(column, Numbers):
            rows = unknown_rows(column.values) if rows is None else rows
            rows = [row for row in rows if column.values[row] != column.values[row]]
        if rows is None or rows:  # As typed, a number that is missing may be NA, and not blank.
            cells = column.cells()
            codes = {code for code, text in enumerate(cells.texts) if fits(column, text or "")}
            if rows is None:
                rows = [row for code in codes for row in positions_of(code, cells.codes)]
            rows = [row for row in rows if cells.codes[row] in codes]
        if not rows:
            break
    return rows or []


def name_columns(table: RawTable) -> None:
    check_width(table.origin, len(table.columns))
    for place, column in enumerate(table.columns):
        if not column.name:
            table.columns[place] = evolve(column, name=f"column {place + 1}")
    for name, count in Counter(map(normal_form, table.names)).items():
        if count > 1:
            raise table.error(None, f"{count} columns are named {name!r}; give each its own name")
