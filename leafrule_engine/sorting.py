"""Orders a numeric column's rows: by rising value, equal values in row order, missing ones last.

With ties settled, sums run in one order whichever library sorted, and so give the same tree.
"""

from array import array
from itertools import accumulate
from math import nan

from leafrule_engine.data.attribute import MISSING
from leafrule_engine.runtime.buffers import (
    Codes,
    Doubles,
    Ints,
    codes,
    doubles,
    ints,
    rows_by_value,
)
from leafrule_engine.runtime.switch import Kernel

FEW_LEVELS = 128  # Up to this many different numbers, counting beats scanning.
_SLOTS = 1024  # Of the hash table: a power of two, and roomy.


def sort_by_comparing(values: Doubles) -> tuple[Ints, int]:
    """The rows in order, and how many have a value."""
    rising, order = rows_by_value(values), ints(len(values))
    settle_ties.run(values, len(values), rising, len(rising), ints(len(values), -1), order)
    return order, len(rising)


def sort_by_counting(values: Doubles) -> tuple[Ints, int, Doubles, Codes] | None:
    """The same, then the different values and each row's place among them; if they are few."""
    table, counts, column = doubles(_SLOTS, nan), ints(_SLOTS + 1), codes(len(values))
    used = ints(FEW_LEVELS)
    if (found := count_levels.run(values, len(values), table, counts, used, column)) < 0:
        return None
    slots = sorted(used[:found], key=table.__getitem__)
    starts = list(accumulate(map(counts.__getitem__, slots), initial=0))
    level_of, order = codes(_SLOTS + 1, MISSING), ints(len(values))
    for level, slot in enumerate(slots):
        level_of[slot], counts[slot] = level, starts[level]
    counts[_SLOTS] = starts[-1]
    place_rows.run(len(values), level_of, counts, column, order)
    return order, starts[-1], array("d", map(table.__getitem__, slots)), column


@Kernel
def count_levels(
    values: Doubles, rows: int, table: Doubles, counts: Ints, used: Ints, column: Codes
) -> int:
    """Give each row its value's slot in a hash table. Returns the slots used, or -1 if too many."""
    found = 0
    for row in range(rows):
        value, slot = values[row], _SLOTS
        if value == value:
            slot = int(min(max(value, -1e9), 1e9) * 1000.618) & (_SLOTS - 1)
            while table[slot] != value:
                if table[slot] == table[slot]:
                    slot = (slot + 1) & (_SLOTS - 1)
                elif found == FEW_LEVELS:
                    return -1
                else:
                    table[slot], used[found] = value, slot
                    found += 1
        column[row] = slot
        counts[slot] += 1
    return found


@Kernel
def place_rows(rows: int, level_of: Codes, next_place: Ints, column: Codes, order: Ints) -> None:
    for row in range(rows):
        slot = column[row]
        order[next_place[slot]] = row
        next_place[slot] += 1
        column[row] = level_of[slot]


@Kernel
def settle_ties(
    values: Doubles, rows: int, rising: Ints, known: int, run_of: Ints, order: Ints
) -> None:
    """`run_of` starts as -1, and `rising` is used up."""
    start, previous, is_settled = 0, nan, known == rows
    for place in range(known):
        order[place] = row = rising[place]
        rising[place] = place
        if values[row] == previous:
            run_of[row] = run_of[order[start]] = start
            is_settled = False
        else:
            previous, start = values[row], place
    next_missing = known
    for row in range(0 if is_settled else rows):
        if run_of[row] >= 0:
            order[rising[run_of[row]]] = row
            rising[run_of[row]] += 1
        elif values[row] != values[row]:
            order[next_missing] = row
            next_missing += 1
