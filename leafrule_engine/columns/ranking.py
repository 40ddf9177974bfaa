"""A numeric column's different values, and each row's rank among them."""

from array import array
from typing import Any

from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles, Longs, blank, checked
from leafrule_engine.runtime.task import Task

_FEW_LEVELS = 128  # Up to this many different numbers, counting a node's rows beats scanning them.
_SLOTS = 1024  # Of the hash table that finds them: a power of two, and roomy.
_FEW_TO_SORT = 24  # By insertion.
_MANY_TO_SORT = 2048  # From here on, wider digits repay their larger tables.
_ROW_BITS = 28
_LEAST_DISTANCE = 1e-5  # C4.5 does not cut between numbers that are closer than this.


class Ranking(Task):
    """`levels` has the different values, rising. A missing value's rank is one past the last.

    A column with few levels, all well apart, is *coded*: `codes` has each row's rank. Any other is
    *sorted*: `rising` has the rows by value and, among equals, by number, with the bit `1 << 30`
    set where a new rank begins.

    C4.5 does not cut between numbers that are very close. Ranks that differ by `reach` never are;
    if that is over 1, `next_apart` has for each rank the first that is far enough above it.
    """

    def __init__(self, values: Any) -> None:
        self._buffers = Buffers()
        self._values = native.doubles(self._buffers, "values", values)
        self.rows, self.level_count, self.lowest_rows = len(values), 0, 0

    def rank(self, sorter: "Sorter") -> None:
        """Do the work. The sorter's working space serves one column after another."""
        sorter.require(self.rows)
        self._sorter, buffers = sorter, self._buffers
        self.codes = native.codes(buffers, "codes", self.rows)
        self.levels = native.doubles(buffers, "levels", _FEW_LEVELS)
        self.next_apart = native.ints(buffers, "next_apart", _FEW_LEVELS)
        self.is_coded = True
        self.run()
        if not self.is_coded:
            del buffers["codes"]
            self.rising = native.ints(buffers, "rising", self.rows)
            self.levels = native.doubles(buffers, "levels", self.rows + 1)
            self.next_apart = native.ints(buffers, "next_apart", self.rows)
            self.run()
        if self.reach == 1:
            del buffers["next_apart"]
            self.next_apart = native.ints(buffers, "next_apart", 0)
        self._sorter = None  # type: ignore[assignment]

    def _work(self) -> None:
        if self.is_coded:
            self.is_coded = self._find_few_levels()
        else:
            self._sort()
        reach, above = 1, 0
        for level in range(self.level_count):
            above = max(above, level + 1)
            while above < self.level_count and not Ranking._are_apart(self, level, above):
                above += 1
            self.next_apart[level], reach = above, max(reach, above - level)
        self.reach, self.is_coded = reach, self.is_coded and reach == 1

    def _are_apart(self, rank: int, higher: int) -> bool:
        """The distance shrinks with the values, so that a column of tiny ones can still be cut."""
        value, following = self.levels[rank], self.levels[higher]
        return value + _LEAST_DISTANCE * min(1.0, max(-value, following)) < following

    def _find_few_levels(self) -> bool:
        values, codes, levels = self._values, self.codes, self.levels
        table, rank_of, found = self._sorter.table, self._sorter.counts, 0
        for slot in range(_SLOTS):
            table[slot] = native.nan
        for row in range(self.rows):
            value, slot = values[row], _SLOTS
            if value == value:
                slot = Ranking._slot_of(self, value)
                if table[slot] != value:
                    if found == _FEW_LEVELS:
                        return False
                    table[slot], place = value, found
                    while place > 0 and levels[place - 1] > value:
                        levels[place] = levels[place - 1]
                        place -= 1
                    levels[place], found = value + 0.0, found + 1
            codes[row] = slot
        for level in range(found):
            rank_of[Ranking._slot_of(self, levels[level])] = level
        rank_of[_SLOTS] = self.level_count = found
        known = 0
        for row in range(self.rows):
            codes[row] = rank = rank_of[codes[row]]
            known += rank < found
        self.known = known
        return True

    def _slot_of(self, value: float) -> int:
        """Where a value stands in the hash table, or where it would."""
        bits, table = native.order_of(value), self._sorter.table
        slot = ((((bits >> 33) ^ bits) & 0x7FFFFFFF) * 0x61C88647 >> 22) & (_SLOTS - 1)
        while table[slot] != value and table[slot] == table[slot]:
            slot = (slot + 1) & (_SLOTS - 1)
        return slot

    def _sort(self) -> None:
        """Many columns are mostly their lowest value, such as 0, whose rows need no sorting."""
        values, entries, least = self._values, self._sorter.rows, native.inf
        lowest = known = 0
        for row in range(self.rows):
            least = values[row] if values[row] < least else least
        for row in range(self.rows):
            known, lowest = known + (values[row] == values[row]), lowest + (values[row] == least)
        self.known, self.lowest_rows = known, lowest
        low, high, absent = 0, lowest, known
        for row in range(self.rows):
            is_low, is_high = values[row] == least, values[row] > least
            entries[low if is_low else high if is_high else absent] = row
            low, high, absent = low + is_low, high + is_high, absent + 1 - is_low - is_high
        self._sorter.sort(values, native.longs_from(entries, lowest), known - lowest)
        for turn in range(lowest):
            self.rising[turn] = entries[turn] | (turn == 0) << 30
        found, self.levels[0], previous = min(lowest, 1), least + 0.0, least
        for turn in range(lowest, known):
            value = values[entries[turn]]
            self.rising[turn] = entries[turn] | (value != previous) << 30
            found += value != previous
            self.levels[found - 1] = previous = value + 0.0
        self.level_count = found
        for turn in range(known, self.rows):
            self.rising[turn] = entries[turn] | (turn == known) << 30

    def weights_by_level(self, weights: Any) -> Any:
        """The sum of the rows' weights at each level, and then that of the missing values."""
        buffers, sums, rank = Buffers(), blank("d", self.level_count + 1), -1
        weight = native.doubles(buffers, "weights", checked(weights, "d", self.rows, "weights"))
        total = native.doubles(buffers, "sums", sums)
        for turn in range(self.rows):
            if self.is_coded:
                total[self.codes[turn]] += weight[turn]
            else:
                rank += self.rising[turn] >> 30
                total[rank] += weight[self.rising[turn] & 0x3FFFFFFF]
        return sums

    def order(self) -> "array[int]":
        """All the rows by rising value, those without one last."""
        buffers, rising = Buffers(), array("i", [0]) * self.rows
        order = native.ints(buffers, "order", rising)
        next_place = native.ints(buffers, "next places", _FEW_LEVELS + 2)
        for row in range(self.rows if self.is_coded else 0):
            next_place[self.codes[row] + 1] += 1
        for level in range(_FEW_LEVELS):
            next_place[level + 1] += next_place[level]
        for turn in range(self.rows):
            if self.is_coded:
                order[next_place[self.codes[turn]]] = turn
                next_place[self.codes[turn]] += 1
            else:
                order[turn] = self.rising[turn] & 0x3FFFFFFF
        return rising

    def view(self, name: str) -> Any:
        """One of the arrays, for Python to read."""
        return self._buffers[name].toreadonly()


class Sorter:
    """A stable radix sort of row numbers by their values, with its working space."""

    def __init__(self, rows: int) -> None:
        self._buffers, self._room = Buffers(), rows
        self.rows = native.longs(self._buffers, "rows", rows)  # For the caller to fill.
        self._spare = native.longs(self._buffers, "spare", rows)
        self.counts = native.ints(self._buffers, "counts", 3 * _MANY_TO_SORT)
        self.table = native.doubles(self._buffers, "table", _SLOTS)

    def require(self, rows: int) -> None:
        if rows > min(self._room, (1 << _ROW_BITS) - 1):
            raise ValueError(f"this sorter has no room for {rows:,} rows")

    def sort(self, values: Doubles, rows: Longs, count: int) -> None:
        """By three digits from where the values begin to differ; then each run that those tie."""
        if count <= _FEW_TO_SORT:
            self._insert(values, rows, count)
            return
        least = most = values[rows[0]]
        for turn in range(count):
            least, most = min(least, values[rows[turn]]), max(most, values[rows[turn]])
        if least == most:
            return
        digit, shift = 11 if count >= _MANY_TO_SORT else 8, 0
        low, high = native.order_of(least), native.order_of(most)
        while ((high >> shift >> 1) - (low >> shift >> 1) + 1) >> (3 * digit - 1):
            shift += 1
        for turn in range(count):
            key = (native.order_of(values[rows[turn]]) >> shift) - (low >> shift)
            self._spare[turn] = key << _ROW_BITS | rows[turn]
        self._sort_keys(rows, count, digit)
        start, mask = 0, (1 << _ROW_BITS) - 1
        while start < count:
            key, end = rows[start] >> _ROW_BITS, start
            while end < count and rows[end] >> _ROW_BITS == key:
                rows[end] &= mask
                end += 1
            if shift and end - start > 1:
                self.sort(values, native.longs_from(rows, start), end - start)
            start = end

    def _sort_keys(self, rows: Longs, count: int, digit: int) -> None:
        """From the spare buffer into `rows`, by way of both."""
        counts, size, source, target = self.counts, 1 << digit, self._spare, rows
        for cell in range(3 * size):
            counts[cell] = 0
        for turn in range(count):
            key = source[turn] >> _ROW_BITS
            counts[key & (size - 1)] += 1
            counts[size + ((key >> digit) & (size - 1))] += 1
            counts[2 * size + (key >> 2 * digit)] += 1
        for place in range(3):
            starts, total = native.ints_from(counts, place * size), 0
            for cell in range(size):
                starts[cell], total = total, total + starts[cell]
            shift = _ROW_BITS + place * digit
            for turn in range(count):
                cell = (source[turn] >> shift) & (size - 1)
                target[starts[cell]] = source[turn]
                starts[cell] += 1
            source, target = target, source

    def _insert(self, values: Doubles, rows: Longs, count: int) -> None:
        for turn in range(1, count):
            row, place = rows[turn], turn
            while place > 0 and values[rows[place - 1]] > values[row]:
                rows[place] = rows[place - 1]
                place -= 1
            rows[place] = row
