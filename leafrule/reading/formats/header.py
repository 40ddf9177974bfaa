"""Finds the header among a sheet's first rows, below any titles and export lines."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from leafrule.reading.raw import Record, check_width
from leafrule.reading.source import Source
from leafrule.wording import counted
from leafrule_engine.data.spelling import MISSING_SPELLINGS, is_date, is_number

_DATA_LIKE = 2 / 3  # A first row with this share of cells like the rows below is no header.
_ENOUGH_ROWS = 5  # To tell a header from a row whose values happen not to come again.
_MOST_TITLES = 8  # Export lines that are as wide as the table.
_EXPORT_SIGN = re.compile(r"(exported|generated|printed)( at| by| on|:).*", re.IGNORECASE)
_TITLE_SIGN = re.compile(  # Cells that titles have, and headers seldom do.
    r".*:|(q[1-4]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6} 20\d\d", re.IGNORECASE
)


def span(cells: Sequence[str]) -> int:
    """How many cells a row has, without the empty ones at its end."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


def usual_width(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it. A tie goes to the wider."""
    widths = Counter(len(cells) for cells in rows if span(cells))
    return max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))


class Header(NamedTuple):
    first: int  # The place of the first row of data.
    names: list[str]
    notes: list[str]


def find_header(source: Source, head: list[Record], header: bool | None) -> Header:
    places = [place for place, (_, cells) in enumerate(head) if span(cells)]
    if not places:
        raise source.error(None, "the file is empty")
    check_width(source.name, max(span(cells) for _, cells in head))
    rows = [[cell.strip() for cell in head[place][1]] for place in places]
    if header is False:
        found = next((n for n in range(len(rows)) if _may_be_data(n, rows)), 0)
        return Header(
            places[found] if found else source.skip,
            [""] * len(rows[found]),
            _skipped(found, "data"),
        )
    found = _header_among(rows, places)
    if header is None and (later := _later_names(rows, found)):
        above = [cell for cells in rows[found:later] for cell in cells]
        is_title = any(_TITLE_SIGN.fullmatch(cell) or is_date(cell) for cell in above)
        over_numbers = _stands_over_numbers(rows[later], rows[later + 1 :])
        if any(map(_EXPORT_SIGN.fullmatch, above)) or (is_title and over_numbers):
            found = later
        elif is_title or over_numbers:
            line = head[places[later]][0]
            advice = f"keep one header, pass --skip {line - 1} if it is the header, or --header if it is data"
            raise source.error(line, f"this looks like a second row of names or units; {advice}")
    if header is None and _looks_like_data(rows[found], rows[found + 1 :]):
        raise source.error(
            head[places[found]][0],
            "this looks like data, not column names; pass --no-header, or --header if they are names",
        )
    return Header(places[found] + 1, rows[found], _skipped(found, "header"))


def _skipped(rows: int, above: str) -> list[str]:
    return [f"skipped {counted(rows, 'line')} above the {above}"] if rows else []


def _is_title(cells: list[str], rows: list[list[str]]) -> bool:
    """One cell of text, or a comment, above a wider table."""
    width, _ = usual_width(rows)
    is_comment = cells[0].startswith("#") and span(cells) != width
    return is_comment or (span(cells) == 1 and max(map(span, rows)) > 1)


def _may_be_data(n: int, rows: list[list[str]]) -> bool:
    """A row whose only filled cell is like those below is no title."""
    cells = rows[n]
    is_alike = is_number(cells[0]) or _comes_again(cells[:1], rows[n + 1 :])[0]
    return not _is_title(cells, rows) or (len(cells) > 1 and is_alike)


def _header_among(rows: list[list[str]], places: list[int]) -> int:
    width, _ = usual_width(rows)
    body = [cells for cells in rows if len(cells) == width]
    used = [any(cells[column] for cells in body) for column in range(width)]

    def is_full(cells: list[str]) -> bool:
        pairs = list(zip(cells, used, strict=False))
        needed = pairs[sum(used) > 2 :]  # pandas and R give the row labels no name.
        filled = all(cell for cell, wanted in needed if wanted)
        return filled and span(cells) <= width and not any(used[len(cells) :])

    def stands_apart(n: int) -> bool:
        return n + 1 < len(rows) and places[n + 1] > places[n] + 1

    first = next((n for n, cells in enumerate(rows) if not _is_title(cells, rows)), 0)
    full = next((n for n in range(first, len(rows)) if is_full(rows[n])), first)
    # A title can have as many cells as the table, but then a blank line sets it apart.
    if stands_apart(full) and not stands_apart(full + 1) and len(rows) - full > _ENOUGH_ROWS + 1:
        full += _looks_like_names(rows[full + 1], rows[full + 2 :])
    if _looks_like_names(rows[full], rows[full + 1 :]) and (
        len(rows) - full > _ENOUGH_ROWS or 2 * span(rows[first]) <= width or stands_apart(full - 1)
    ):
        return full
    # Otherwise an earlier row is the header, with some names left blank.
    return next((n for n in range(first, full) if 2 * span(rows[n]) > width), full)


def _later_names(rows: list[list[str]], found: int) -> int | None:
    """A row soon after the header that has only words, above classes unlike any up to it."""
    width = span(rows[found])
    for later in reversed(range(found + 1, min(found + _MOST_TITLES, len(rows) - _ENOUGH_ROWS))):
        cells, below = rows[later], rows[later + 1 :]
        classes = {row[span(row) - 1] for row in below}
        if (
            span(cells) == width > 1
            and 2 * len(classes) <= len(below)
            and not any(row[span(row) - 1] in classes for row in rows[found : later + 1])
            and _looks_like_names(cells, below)
            and not any(map(is_date, cells))
            and any(map(str.isalpha, "".join(cells)))  # Not a ruled line.
        ):
            return later
    return None


def _stands_over_numbers(cells: list[str], below: list[list[str]]) -> bool:
    columns = zip(cells, *below, strict=False)
    return any(top not in MISSING_SPELLINGS and all(map(is_number, rest)) for top, *rest in columns)


def _comes_again(cells: list[str], below: list[list[str]]) -> list[bool]:
    return [
        bool(cell) and any(len(row) > column and row[column] == cell for row in below)
        for column, cell in enumerate(cells)
    ]


def _looks_like_names(cells: list[str], below: list[list[str]]) -> bool:
    return bool(below) and not any(map(is_number, cells)) and not any(_comes_again(cells, below))


def _looks_like_data(cells: list[str], below: list[list[str]]) -> bool:
    """Most cells, the class among them, are numbers or come again below.

    Whole numbers alone prove nothing: columns are often named for years, or 0, 1, 2.
    """
    cells = cells[: span(cells)]
    below = [row for row in below if row[: len(cells)] != cells] or below  # A header may repeat.
    if len(cells) < 2 or not below:
        return False
    again = _comes_again(cells, below)
    alike = [comes or is_number(cell) for comes, cell in zip(again, cells, strict=True)]
    has_fraction = any(re.search(r"\d[.,]\d", cell) for cell in cells if is_number(cell))
    is_counting = [cell for cell in cells if cell] == list(map(str, range(sum(map(bool, cells)))))
    ends_like_data = alike[-1] or (has_fraction and len(below) < _ENOUGH_ROWS)
    is_mostly_alike = sum(alike) >= _DATA_LIKE * len(cells)
    return ends_like_data and is_mostly_alike and (any(again) or has_fraction) and not is_counting
