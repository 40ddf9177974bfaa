"""The attributes' values while a tree grows, kept beside the list of rows and divided with it.

Coded columns are a matrix with one line for each place. Each sorted column is a list with the same
segments, in which a node's rows stand by rising value. An entry holds a place and a *key*. Keys
measure the distance between values in gaps, which tells nearly always, without a look at the
values themselves, whether a cut may fall between two neighbours.
"""

from typing import NamedTuple

from leafrule_engine.flat import FlatTree
from leafrule_engine.partition import Segments, borrows, copy_row
from leafrule_engine.routing import Columns
from leafrule_engine.runtime.buffers import (
    BufferList,
    Codes,
    Doubles,
    Ints,
    Longs,
    LongsList,
    longer,
    zeros,
)
from leafrule_engine.runtime.switch import Kernel, helper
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


@Kernel
def divide_cells(
    tree: FlatTree, node: int, width: int, segments: Segments, cells: Cells, part: Part
) -> None:
    """Divide the cells as the rows have just been divided."""
    first, branches = tree.first_child[node], tree.branches[node]
    start, size = segments.start[node], segments.size[node]
    moved_to, branch_of, spare, cursor = segments.moved_to, segments.branch, part.spare, part.cursor
    if part.moves_matrix and width:
        for index in range(size):
            _copy(
                cells.matrix, (start + index) * width, cells.spare, moved_to[index] * width, width
            )
        _copy(cells.spare, 0, cells.matrix, start * width, size * width)
    for number in range(part.first_sorted, part.last_sorted):
        entries = cells.entries[number]
        for branch in range(branches):
            cursor[branch] = segments.start[first + branch] - start
        cursor[branches] = 0
        for turn in range(start, start + size):
            entry = entries[turn]
            index = (entry & PLACE_MASK) - start
            branch = branch_of[index]
            place = cursor[branch]
            cursor[branch] = place + 1
            spare[place] = entry - index + moved_to[index]
        for turn in range(size):
            entries[start + turn] = spare[turn]


@helper
def _copy(source: Codes, first: int, target: Codes, place: int, count: int) -> None:
    for index in range(count):
        target[place + index] = source[first + index]


@Kernel
def take_in_lacking_rows(
    tree: FlatTree, node: int, columns: Columns, layout: Layout, segments: Segments, cells: Cells
) -> None:
    """Copy the rows that lack the parent's value to the top of a node's segment, made lighter."""
    if not borrows(tree, node, segments):
        return
    parent, rows, width = tree.parent[node], segments.rows, layout.coded_count
    first, count = segments.start[parent], segments.lacking[parent]
    start, end = segments.start[node], segments.start[node] + segments.size[node]
    for index in range(count):
        copy_row(rows, first + index, rows, end + index)
        rows.weight[end + index] *= segments.share[node]
    _copy(cells.matrix, first * width, cells.matrix, end * width, count * width)
    for number in range(layout.sorted_count):
        entries, values, own = (
            cells.entries[number],
            columns.numbers[layout.sorted[number]],
            end - 1,
        )
        for lent in range(count - 1, -1, -1):  # Merge, from the top down.
            entry = entries[first + lent] + end - first
            while own >= start and _is_above(entries[own], entry, values, rows.row):
                entries[own + lent + 1] = entries[own]
                own -= 1
            entries[own + lent + 1] = entry
    segments.size[node] += count


@helper
def _is_above(entry: int, other: int, values: Doubles, row_at: Ints) -> bool:
    key, other_key = entry >> KEY_SHIFT, other >> KEY_SHIFT
    if key != other_key or key == NO_VALUE:
        return key > other_key
    return values[row_at[entry & PLACE_MASK]] > values[row_at[other & PLACE_MASK]]
