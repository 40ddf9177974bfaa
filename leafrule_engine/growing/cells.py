"""The attributes' values while a tree grows, kept beside the list of rows and divided with it.

Coded columns are a matrix with one line for each place. Each sorted column is a list with the same
segments, in which a node's rows stand by rising value. An entry holds a place and a *key*. Keys
measure the distance between values in gaps, which tells nearly always, without a look at the
values themselves, whether a cut may fall between two neighbours.
"""

from typing import NamedTuple

from leafrule_engine.routing import Columns
from leafrule_engine.runtime.buffers import (
    BufferList,
    Codes,
    Ints,
    Longs,
    LongsList,
    ints,
    longer,
    zeros,
)
from leafrule_engine.runtime.switch import Kernel
from leafrule_engine.runtime.threads import PADDING, shares
from leafrule_engine.training import Layout, Ranking, Sample, gap_between

KEY_SHIFT = 32
PLACE_MASK = (1 << KEY_SHIFT) - 1
NO_VALUE = (1 << 31) - 1  # The key of a missing value, which is above all others.
_PLACES_PER_BLOCK = 512  # So that a block of the matrix stays in the cache while it is filled.


class Cells(NamedTuple):
    matrix: Codes
    spare: Codes
    entries: LongsList
    keys_per_gap: int

    def with_room(self, places: int, width: int) -> "Cells":
        for number, entries in enumerate(self.entries):  # One at a time, to spare memory.
            self.entries[number] = longer(entries, places)
        return self._replace(
            matrix=longer(self.matrix, places * width), entries=BufferList(self.entries)
        )


class Part(NamedTuple):
    """One thread's share of the columns, and its working space."""

    first_slot: int
    last_slot: int
    first_sorted: int
    last_sorted: int
    moves_matrix: bool
    spare: Longs
    cursor: Ints


def new_cells(layout: Layout, rows: int) -> Cells:
    """Empty, until `fill_cells` has run for each part."""
    cells = rows * layout.coded_count
    entries = BufferList(zeros("q", rows + 1) for _ in layout.sorted)
    return Cells(zeros("H", cells), zeros("H", cells), entries, min(256, (1 << 30) // (rows + 1)))


def new_parts(layout: Layout, rows: int, branches: int, workers: int) -> list[Part]:
    slots, scanned = shares(layout.coded_count, workers), shares(layout.sorted_count, workers)
    return [
        Part(
            coded.start,
            coded.stop,
            own.start,
            own.stop,
            moves_matrix=number == workers - 1,
            spare=zeros("q", rows if own else 0),
            cursor=ints(branches + PADDING),
        )
        for number, (coded, own) in enumerate(zip(slots, scanned[::-1], strict=True))
    ]


@Kernel
def number_places(sample: Sample, place_of: Ints) -> None:
    for place in range(sample.size):
        place_of[sample.rows[place]] = place


@Kernel
def fill_cells(
    columns: Columns,
    layout: Layout,
    ranking: Ranking,
    sample: Sample,
    place_of: Ints,
    rows: int,
    gap: float,
    cells: Cells,
    part: Part,
) -> None:
    """`place_of` is -1 for a row outside the sample."""
    width = layout.coded_count
    # Threads share the matrix by places, in the proportion of their slots.
    first, last = (
        part.first_slot * sample.size // max(1, width),
        part.last_slot * sample.size // max(1, width),
    )
    for block in range(first, last, _PLACES_PER_BLOCK):
        for slot in range(width):
            column, values = (
                columns.codes[layout.coded[slot]],
                layout.first_line[slot + 1] - layout.first_line[slot] - 1,
            )
            for place in range(block, min(block + _PLACES_PER_BLOCK, last)):
                cells.matrix[place * width + slot] = min(column[sample.rows[place]], values)
    for index in range(part.first_sorted, part.last_sorted):
        attribute, entries = layout.sorted[index], cells.entries[index]
        ranked, numbers, known = (
            ranking.rows[attribute],
            columns.numbers[attribute],
            ranking.known[attribute],
        )
        size, gaps, previous = 0, 0.0, numbers[ranked[0]]
        for turn in range(rows):
            value, place = numbers[ranked[turn]], place_of[ranked[turn]]
            if value > previous:  # Beyond two gaps, distance no longer matters.
                least = gap_between(previous, value, gap)
                gaps += (value - previous) / least if value - previous < 2 * least else 2.0
                previous = value
            key = int(gaps * cells.keys_per_gap) if turn < known else NO_VALUE
            entries[size] = key << KEY_SHIFT | max(place, 0)
            size += place >= 0
