"""Scores attributes at one node: each one's best test, its gain and its split information.

Gains are kept multiplied by the node's weight until they are recorded. Where a missing value takes
every branch, they count only the rows that have the value, which is C4.5's discount.
"""

from collections.abc import Sequence

from decision_tree_class import EPSILON
from leafrule_engine.columns.layout import CodeMatrix
from leafrule_engine.columns.ranking import Sorter
from leafrule_engine.growing import ALONE
from leafrule_engine.growing.candidates import Candidates
from leafrule_engine.growing.cuts import CutSearch, LineScan, RowScan
from leafrule_engine.growing.limits import Limits
from leafrule_engine.growing.partitioner import Partitioner
from leafrule_engine.growing.running import RunningCriterion
from leafrule_engine.growing.sorted_lists import SortedLists
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles
from leafrule_engine.runtime.task import Task
from leafrule_engine.runtime.threads import PADDING

_AHEAD = 12  # Rows whose codes are asked for before they are needed.
_NEARLY = 1e-8  # Of the node's impurity: well beyond what counts as a tie.
_MOST_ORDERS = 5  # With more than two classes, values are ordered by each of the commonest.


class Scorer(Task):
    """One thread's share of the attributes: some slots of the matrix, and some sorted lists.

    `attributes` lists those of the slots, and then those of the lists. For each slot, `is_cut`
    says that its values are in order, and `typical` is the code that a missing one counts as, or -1.
    """

    def __init__(
        self,
        rows: Partitioner,
        matrix: CodeMatrix,
        slots: range,
        lists: SortedLists,
        attributes: Sequence[int],
        is_cut: Sequence[bool],
        typical: Sequence[int],
        criterion: RunningCriterion,
        limits: Limits,
        candidates: Candidates,
    ) -> None:
        self._rows, self._matrix, self.lists, self._candidates = rows, matrix, lists, candidates
        self.criterion, self._first_slot, self._slots = criterion, slots.start, len(slots)
        self.row_scan, self.line_scan = RowScan(criterion, limits), LineScan(criterion, limits)
        self._min_leaf, self._two_way = limits.min_leaf, limits.two_way
        self._keeps_distance, self._are_repeats = limits.keeps_distance, limits.weights_are_repeats
        self._buffers = buffers = Buffers()
        self._attribute = native.ints(buffers, "attributes", len(attributes))
        for index in range(len(attributes)):
            self._attribute[index] = attributes[index]
        self._is_cut = native.ints(buffers, "is cut", self._slots)
        self._typical = native.ints(buffers, "typical", self._slots)
        self._first_cell = native.ints(buffers, "first cells", self._slots + 1)
        self._constant_from = native.ints(buffers, "constant from", self._slots)  # A depth, or -1.
        self._varying = native.ints(buffers, "varying", self._slots)
        self._varying_cell = native.ints(buffers, "varying cells", self._slots)
        most = 0
        for index in range(self._slots):
            lines = self._matrix.values[self._first_slot + index] + 1
            self._first_cell[index + 1] = self._first_cell[index] + lines * self.criterion.width
            self._is_cut[index], self._typical[index] = is_cut[index], typical[index]
            most, self._constant_from[index] = max(most, lines), -1
        self._table = native.doubles(buffers, "table", self._first_cell[self._slots] + PADDING)
        self._lines = native.ints(buffers, "lines", most + PADDING)
        self._weights = native.doubles(buffers, "weights", most + PADDING)
        self._marks = native.longs(buffers, "marks", most // 32 + PADDING)
        self._keys = native.doubles(buffers, "keys", most * self._two_way)
        self._order = native.ints(buffers, "order", most * self._two_way)
        self._ordered_weights = native.doubles(buffers, "ordered weights", most * self._two_way)
        if self._two_way:
            self._sorter = Sorter(most)
        self.node, self.depth, self.wants_only_the_best = 0, 0, False
        self.only = -1  # If not that, the one attribute to score.

    def _work(self) -> None:
        self._start, self._size = self._rows.start[self.node], self._rows.size[self.node]
        self.criterion.begin(self.node, self._rows.are_weights_whole)
        self._floor = -native.inf
        for index in range(self.lists.count):  # First, as numbers win most often.
            if Scorer._begin(self, self._attribute[self._slots + index]):
                Scorer._score_list(self, index)
        if self._list_varying():
            self._count_codes()
        for turn_of_slot in range(self._varying_count):
            index = self._varying[turn_of_slot]
            table = native.doubles_from(self._table, self._first_cell[index])
            count = Scorer._list_lines(self, index, table)
            if count == 1:
                self._constant_from[index] = self.depth
            if Scorer._begin(self, self._attribute[index]) and count > 1:
                Scorer._score_slot(self, index, table, count)
            for turn in range(count):  # The table is all zero between nodes.
                line = native.doubles_from(table, self._lines[turn] * self.criterion.width)
                for place in range(self.criterion.count):
                    line[self.criterion.present[place]] = 0.0

    def _begin(self, attribute: int) -> bool:
        if self.only >= 0 and self.only != attribute:
            return False
        self._candidates.allowed[attribute], self._candidates.low[attribute] = 0, -1
        return True

    def _list_varying(self) -> int:
        """A slot that has one value at a node is left out below it. Nodes come in pre-order."""
        count = 0
        for index in range(self._slots):
            if not 0 <= self._constant_from[index] < self.depth:
                self._constant_from[index] = -1
                self._varying[count], self._varying_cell[count] = index, self._first_cell[index]
                count += 1
            else:
                Scorer._begin(self, self._attribute[index])
        self._varying_count = count
        return count

    def _count_codes(self) -> None:
        """Into the table, which has a line of figures for each value of each slot."""
        row, pair = self._rows.row, self._rows.pair
        table, first_cell, width = self._table, self._varying_cell, self.criterion.width
        codes = native.codes_from(self._matrix.codes, self._first_slot)
        stride, slots, end = self._matrix.width, self._varying_count, self._start + self._size
        slot = self._varying
        is_number, mean = (
            self.criterion.is_number,
            self.criterion.mean if self.criterion.is_number else 0.0,
        )
        for place in range(self._start, end):
            native.prefetch(codes, row[min(place + _AHEAD, end - 1)] * stride)
            line, weight = native.codes_from(codes, row[place] * stride), pair[2 * place]
            if not is_number:
                cells = native.doubles_from(table, native.whole(pair[2 * place + 1]))
                for index in range(slots):
                    cells[first_cell[index] + line[slot[index]] * width] += weight
                continue
            distance = pair[2 * place + 1] - mean
            for index in range(slots):
                cell = first_cell[index] + line[slot[index]] * 3
                table[cell] += weight
                table[cell + 1] += weight * distance
            for index in range(slots if self.criterion.count == 3 else 0):
                table[first_cell[index] + line[slot[index]] * 3 + 2] += weight * distance * distance

    def _list_lines(self, index: int, table: Doubles) -> int:
        """List the lines that have rows, with their weights, and count them."""
        values, count = self._matrix.values[self._first_slot + index], 0
        lines, weights, width = self._lines, self._weights, self.criterion.width
        present, weighed = self.criterion.present, self.criterion.weighed
        if 2 * self._size < values * weighed:  # Then it is quicker to find them from the rows.
            codes = native.codes_from(self._matrix.codes, self._first_slot + index)
            row, marks, stride = self._rows.row, self._marks, self._matrix.width
            for place in range(self._start, self._start + self._size):
                code = codes[row[place] * stride]
                marks[code >> 5] |= native.bit(code & 31)
            for word in range((values >> 5) + 1):
                bits, marks[word] = marks[word], 0
                while bits:
                    lines[count] = 32 * word + native.lowest_bit(bits)
                    bits, count = bits & (bits - 1), count + 1
        else:
            for count in range(values + 1):
                lines[count] = count
            count = values + 1
        found = 0
        for turn in range(count):
            line, weight = lines[turn], 0.0
            for place in range(weighed):
                weight += table[line * width + present[place]]
            lines[found], weights[found] = line, weight
            found += weight > 0
        return found

    def _score_slot(self, index: int, table: Doubles, count: int) -> None:
        attribute, values = self._attribute[index], self._matrix.values[self._first_slot + index]
        if self._is_cut[index]:
            self.line_scan.lay_out(table, values, self._lines, self._weights, count)
            has_missing = self._lines[count - 1] == values and not self._two_way
            self.line_scan.known_rows = self._rows_with(index) if has_missing else self._size
            Scorer._record_cut(self, attribute, self.line_scan)
        elif self._two_way:
            self._score_groups(index, table, count)
        else:
            self._score_values(attribute, table, values, count)

    def _rows_with(self, index: int) -> int:
        """How many rows have a value, counted only as far as any limit goes."""
        slot, found, place = self._first_slot + index, 0, self._start
        while place < self._start + self._size and found <= 2 * max(self._min_leaf, 25.0):
            code = self._matrix.codes[self._rows.row[place] * self._matrix.width + slot]
            found, place = found + (code < self._matrix.values[slot]), place + 1
        return found

    def _score_list(self, index: int) -> None:
        if self.row_scan.lay_out(
            native.longs_from(self.lists.lists[index], self._start),
            self._size,
            self._rows.pair,
            self.lists.level_count[index],
            self.lists.reach[index] if self._keeps_distance else 1,
            self.lists.next_apart[index],
        ):
            Scorer._record_cut(self, self._attribute[self._slots + index], self.row_scan)

    def _score_values(self, attribute: int, table: Doubles, values: int, count: int) -> None:
        """One branch for each value."""
        if self._lines[count - 1] == values:
            count -= 1
            self.criterion.know_all_but(native.doubles_from(table, values * self.criterion.width))
        else:
            self.criterion.know_all()
        least, big_branches, sizes = max(self._min_leaf - EPSILON, EPSILON), 0, 0.0
        for turn in range(count):
            big_branches += self._weights[turn] >= least
            sizes += self.criterion.x_log_x(self._weights[turn])
        if count > 1:
            self._candidates.allowed[attribute], self._candidates.low[attribute] = (
                big_branches > 1,
                0,
            )
            self._record(
                attribute, self.criterion.lines_gain(table, self._lines, count, values), sizes
            )

    def _record_cut(self, attribute: int, search: CutSearch) -> None:
        search.floor = self._floor
        if not search.find():
            return
        self._raise_floor(search.gain)
        self._candidates.allowed[attribute] = 1
        self._candidates.low[attribute], self._candidates.high[attribute] = search.low, search.high
        self._candidates.below[attribute] = search.below
        self._candidates.missing_branch[attribute] = search.missing_branch
        if self._two_way:
            self._candidates.gains[attribute] = search.gain / self.criterion.weight
        else:
            above = self.criterion.known_weight - search.below
            sizes = self.criterion.x_log_x(search.below) + self.criterion.x_log_x(above)
            self._record(attribute, search.gain, sizes)

    def _raise_floor(self, merit: float) -> None:
        """Where only the best counts, later attributes need not find a cut that would lose."""
        if self.wants_only_the_best:
            self._floor = max(self._floor, merit - _NEARLY * self.criterion.mixed)

    def _record(self, attribute: int, gain: float, sizes: float) -> None:
        """`sizes` is the sum of x log x over the branches; the missing values are one more."""
        weight, known = self.criterion.weight, self.criterion.known_weight
        info = self.criterion.x_log_x(weight) - sizes - self.criterion.x_log_x(weight - known)
        is_some = abs(gain) * known >= EPSILON * weight
        self._candidates.gains[attribute] = gain / weight if is_some else 0.0
        self._candidates.split_info[attribute] = info / weight if info >= EPSILON else 0.0

    def _score_groups(self, index: int, table: Doubles, count: int) -> None:
        """Order the values by their mean, or by a class's share, and cut that order.

        For a number or two classes, the best of all groupings is among those cuts. "Missing" is
        one more value. By luck alone, each value past the second gains about one row's impurity.
        """
        attribute, best, tried = self._attribute[index], -native.inf, native.inf
        rows = self.criterion.weight if self._are_repeats else self._size + 0.0
        luck = (
            (count - 2 + native.sqrt(2.0 * (count - 2))) / max(rows - 1, 1.0) * self.criterion.mixed
        )
        self.line_scan.floor = self._floor + luck
        for _ in range(
            1 if self.criterion.weighed < 3 else min(self.criterion.count, _MOST_ORDERS)
        ):
            place = (
                self._next_class(tried) if self.criterion.weighed > 2 else self.criterion.present[1]
            )
            tried = self._rank_of(place)
            self._sort_lines(table, count, place)
            self.line_scan.lay_out(table, -1, self._order, self._ordered_weights, count)
            if self.line_scan.find() and self.line_scan.gain > best:
                best = self.line_scan.gain
                self._record_group(index, count)
        self._raise_floor(best - luck)
        self._candidates.gains[attribute] = best / self.criterion.weight
        self._candidates.luck[attribute] = luck / self.criterion.weight

    def _rank_of(self, label: int) -> float:
        """What orders the classes from the commonest down, the earlier first among equals."""
        return self.criterion.whole[label] * (1 - label * 1e-12)

    def _next_class(self, tried: float) -> int:
        found, most = self.criterion.present[0], -1.0
        for index in range(self.criterion.count):
            label = self.criterion.present[index]
            if most < self._rank_of(label) < tried:
                found, most = label, self._rank_of(label)
        return found

    def _sort_lines(self, table: Doubles, count: int, place: int) -> None:
        turns, width = self._sorter.rows, self.criterion.width
        for turn in range(count):
            self._keys[turn] = table[self._lines[turn] * width + place] / self._weights[turn]
            turns[turn] = turn
        self._sorter.sort(self._keys, turns, count)
        for turn in range(count):
            self._order[turn] = self._lines[turns[turn]]
            self._ordered_weights[turn] = self._weights[turns[turn]]

    def _record_group(self, index: int, count: int) -> None:
        """Name one side. The other takes all else: the missing, the typical, or the most rows."""
        attribute, values = self._attribute[index], self._matrix.values[self._first_slot + index]
        has_missing, cut = self._lines[count - 1] == values, 0
        for turn in range(count):
            cut = turn + 1 if self._order[turn] == self.line_scan.low else cut
        names_first = 2 * self.line_scan.below <= self.criterion.weight
        for turn in range(count):
            if self._order[turn] == (values if has_missing else self._typical[index]):
                names_first = turn >= cut
        bits = native.longs_from(self._candidates.bits, self._candidates.first_word[attribute])
        for word in range((values + 31) >> 5):
            bits[word] = 0
        for turn in range(0 if names_first else cut, cut if names_first else count):
            bits[self._order[turn] >> 5] |= native.bit(self._order[turn] & 31)
        is_alone = has_missing and (count - cut if names_first else cut) == 1
        self._candidates.allowed[attribute], self._candidates.low[attribute] = 1, 0
        self._candidates.missing_branch[attribute] = ALONE if is_alone else 1
