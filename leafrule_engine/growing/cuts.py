"""Finds the best place to cut a column, in one pass over a node's values in order.

Most cuts cannot win, and a bound shows that without asking the criterion. For a number or two
classes it is the squared error that the cut saves. For more classes it is the chi-squared statistic
of the cut's count table, which in bits no built-in criterion's gain exceeds.

Small methods are called through their class, which lets the compiler inline them.
"""

from decision_tree_class import EPSILON
from leafrule_engine.growing import ALONE, UNDECIDED
from leafrule_engine.growing.limits import Limits
from leafrule_engine.growing.running import RunningCriterion
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles, Ints, Longs
from leafrule_engine.runtime.threads import PADDING

SIDE_SHARE, SIDE_CAP = 0.1, 25.0  # C4.5 wants a tenth of a class's even share on each side, to 25.
_BITS_PER_NAT = 1.4426950408889634
_NARROW_MARGIN = 0.25  # Bits. At a heavier node, the scan would too often be run again.
_ROUNDING = 1e-10  # Of a node's impurity. A number has no unit that EPSILON could be in.


class CutSearch:
    """A subclass lays a column out, with the figures of its `missing` rows; `find` does the rest.

    Cuts compete from the lowest up, and a later one must be better by a margin. The winner has a
    `gain`, the ranks `low` and `high` on either side of it, and the weight `below` it.
    """

    def __init__(self, criterion: RunningCriterion, limits: Limits) -> None:
        self._criterion, self._buffers = criterion, Buffers()
        self._min_leaf, self._two_way = limits.min_leaf, limits.two_way
        self._widens_sides, self._needs_gain = limits.widens_sides, limits.needs_gain
        self._charges_for_cuts = limits.charges_for_cuts
        self._counts_rows = limits.widens_sides and not limits.weights_are_repeats
        self.missing = native.doubles(self._buffers, "missing", self._criterion.width + PADDING)
        self._inverse = native.doubles(self._buffers, "inverse", self._criterion.width + PADDING)
        self._missing_weight = 0.0
        self.floor = -native.inf  # A lower gain is of no interest.
        self.known_rows = 0  # For a count table, whose lines cannot tell.
        self.trace(0)

    def trace(self, room: int) -> None:
        """With room for so many, note each cut's ranks and gain, rather than skip the hopeless."""
        self._buffers.pop("traced", None)
        self.traced, self.traced_count = native.doubles(self._buffers, "traced", 3 * room), 0
        self._trace_room, self._is_bounded = room, self._criterion.is_bounded and not room

    def find(self) -> bool:
        CutSearch._begin(self)
        if self._missing_weight <= 0:
            self._criterion.know_all()
        elif self._two_way:
            return self._find_with_missing()
        else:
            self._criterion.know_all_but(self.missing)
        side = CutSearch._least_side(self)
        self._least = max(side - EPSILON, EPSILON)
        if self._counts_rows and not self._has_rows(2 * side - EPSILON):
            return False
        if self._charges_for_cuts:
            return self._find_worth_its_charge()
        CutSearch._scan_from(self, False)
        return self._found

    def _begin(self) -> None:
        weight, self._found, self.missing_branch = self._criterion.weight, False, UNDECIDED
        self._margin = _ROUNDING * self._criterion.mixed if self._two_way else EPSILON * weight
        self._to_beat = max(self._margin if self._needs_gain else -native.inf, self.floor)
        self._least = max(self._min_leaf - EPSILON, EPSILON)

    def _least_side(self) -> float:
        wider = SIDE_SHARE * self._criterion.known_weight / self._criterion.width
        is_wider = self._widens_sides and wider >= self._min_leaf + EPSILON
        return min(wider, SIDE_CAP) if is_wider else self._min_leaf

    def _find_worth_its_charge(self) -> bool:
        """Cuts that cannot pay the charge are passed over.

        That changes nothing, unless the first one that pays does so by less than the margin, and
        so might have lost to one of them. Then the scan is run again in full.
        """
        cuts, lowest = self._count_cuts(), self._to_beat
        if cuts == 0:
            return False
        charge = native.log2(cuts)
        takes_short_cut = charge > 0 and self._margin < _NARROW_MARGIN
        self._to_beat = charge if takes_short_cut else lowest
        CutSearch._scan_from(self, False)
        if takes_short_cut and self._found and self._first_gain <= charge + self._margin:
            self._found, self._to_beat = False, lowest
            CutSearch._scan_from(self, False)
        if self._found:
            self.gain -= charge
        return self._found and self.gain > self._margin

    def _find_with_missing(self) -> bool:
        """The rows without a value go by themselves, or with one side or the other."""
        self._criterion.know_all()
        CutSearch._set_left(self, True)
        if CutSearch._fits(self, self._missing_weight):
            CutSearch._offer(self, self._criterion.cut_gain(self._missing_weight, -1), 0, 0, 0.0)
            self.missing_branch = ALONE
        for branch in range(2):
            to_beat = self._to_beat
            CutSearch._scan_from(self, branch == 0)
            if self._to_beat > to_beat:
                self.missing_branch = branch
        return self._found

    def _set_left(self, with_missing: bool) -> None:
        left, present = self._criterion.left, self._criterion.present
        for index in range(self._criterion.count):
            left[present[index]] = self.missing[present[index]] if with_missing else 0.0

    def _scan_from(self, with_missing: bool) -> None:
        CutSearch._set_left(self, with_missing)
        self._scan(self._missing_weight if with_missing else 0.0)

    def _fits(self, below: float) -> bool:
        return below >= self._least and self._criterion.known_weight - below >= self._least

    def _offer(self, gain: float, low: int, high: int, below: float) -> None:
        if gain > self._to_beat:
            if not self._found:
                self._found, self._first_gain = True, gain
            self.gain, self.low, self.high, self.below = gain, low, high, below
            self._to_beat = gain + self._margin

    def _try(self, low: int, high: int, below: float) -> None:
        """Put a cut to the criterion, with no short cut."""
        gain = self._criterion.cut_gain(below, -1)
        if self.traced_count < self._trace_room:
            noted = native.doubles_from(self.traced, 3 * self.traced_count)
            noted[0], noted[1], noted[2] = low + 0.0, high + 0.0, gain
            self.traced_count += 1
        CutSearch._offer(self, gain, low, high, below)

    def _invert_known(self) -> float:
        """Ready the chi-squared bound, and return its running sum for `left` as it stands."""
        known, left, squares = self._criterion.known, self._criterion.left, 0.0
        for index in range(self._criterion.count):
            label = self._criterion.present[index]
            self._inverse[label] = 1.0 / max(known[label], EPSILON * EPSILON)
            squares += left[label] * left[label] * self._inverse[label]
        return squares

    def _may_win(self, squares: float, below: float, known: float) -> bool:
        spread = _BITS_PER_NAT * known * (squares * known - below * below)
        return spread > self._to_beat * below * (known - below)

    def _has_rows(self, wanted: float) -> bool:
        """C4.5 wants more than so many rows with a value, whatever they weigh."""
        return True

    def _count_cuts(self) -> int:
        return 0

    def _scan(self, below: float) -> None:
        """Move the values to the left one by one, and offer each cut that fits and may win."""


class RowScan(CutSearch):
    """Over a sorted list's entries."""

    def __init__(self, criterion: RunningCriterion, limits: Limits) -> None:
        CutSearch.__init__(self, criterion, limits)
        self._lowest = native.doubles(self._buffers, "lowest", self._criterion.width + PADDING)

    def lay_out(
        self, entries: Longs, size: int, pair: Doubles, levels: int, reach: int, next_apart: Ints
    ) -> bool:
        """Take a node's segment of a list, and tell whether it has anything to divide."""
        first, end, present = -min(entries[0], 0), size, self._criterion.present
        if first == size or (first == 0 and entries[0] >> 32 == entries[size - 1] >> 32):
            return False
        self._pair, self._reach, self._next_apart = pair, reach, next_apart
        self._missing_weight = self._lowest_weight = 0.0
        if first or entries[end - 1] >> 32 == levels:
            for index in range(self._criterion.count):
                self.missing[present[index]] = self._lowest[present[index]] = 0.0
            while end > first and entries[end - 1] >> 32 == levels:
                end -= 1
                self._missing_weight += RowScan._add(self, self.missing, entries[end])
        if first:
            for turn in range(first, end):
                RowScan._add(self, self._lowest, entries[turn])
            for index in range(self._criterion.count):
                place = present[index]
                rest = self._criterion.whole[place] - self.missing[place]
                self._lowest[place] = rest - self._lowest[place]
            self._lowest_weight = self._criterion.weight_of(self._lowest)
        self._entries, self._first, self._end = entries, first, end
        return True

    def _add(self, figures: Doubles, entry: int) -> float:
        place = 2 * (entry & 0x7FFFFFFF)
        weight, target = self._pair[place], self._pair[place + 1]
        if self._criterion.is_number:
            distance = target - self._criterion.mean
            figures[0] += weight
            figures[1] += weight * distance
            figures[2] += weight * distance * distance
        else:
            figures[native.whole(target)] += weight
        return weight

    def _has_rows(self, wanted: float) -> bool:
        return self._end > wanted

    def _is_cut(self, low: int, high: int) -> bool:
        return high - low >= self._reach or (high > low and high >= self._next_apart[low])

    def _count_cuts(self) -> int:
        entries, first, last, reach = self._entries, self._first, self._end, self._reach
        below, above = self._lowest_weight, 0.0
        while below < self._least and first < last:
            below += self._pair[2 * (entries[first] & 0x7FFFFFFF)]
            first += 1
        while above < self._least and last > first:
            last -= 1
            above += self._pair[2 * (entries[last] & 0x7FFFFFFF)]
        if above < self._least:
            return 0
        cuts = 0
        if first == self._first:  # The cut above the rows that are left out.
            cuts, first = cuts + RowScan._is_cut(self, 0, entries[first] >> 32), first + 1
        if reach == 1:  # Neither loop has a branch, so the processor does several rows at once.
            for turn in range(first, last + 1):
                cuts += native.high_half(entries[turn]) != native.high_half(entries[turn - 1])
            return cuts
        next_apart = self._next_apart
        for turn in range(first, last + 1):
            low, high = entries[turn - 1] >> 32, entries[turn] >> 32
            cuts += high >= next_apart[low & ((high - low - reach) >> 63)]  # Rank 0 if in no doubt.
        return cuts

    def _scan(self, below: float) -> None:
        if self._first == self._end:
            return
        low = 0 if self._first else self._entries[0] >> 32
        left, present = self._criterion.left, self._criterion.present
        for index in range(self._criterion.count if self._first else 0):
            left[present[index]] += self._lowest[present[index]]
        below += self._lowest_weight
        if not self._is_bounded or self._criterion.count < 2:
            self._scan_all(below, low)
        elif self._criterion.count == 2:
            self._scan_sums(below, low)
        else:
            self._scan_classes(below, low)

    def _scan_all(self, below: float, low: int) -> None:
        for turn in range(self._first, self._end):
            high = self._entries[turn] >> 32
            if RowScan._is_cut(self, low, high) and CutSearch._fits(self, below):
                CutSearch._try(self, low, high, below)
            below, low = below + RowScan._add(self, self._criterion.left, self._entries[turn]), high

    def _scan_classes(self, below: float, low: int) -> None:
        entries, pair, inverse = self._entries, self._pair, self._inverse
        left, known = self._criterion.left, self._criterion.known_weight
        squares, label, asked_at = self._invert_known(), 0, -2
        for turn in range(self._first, self._end):
            high = entries[turn] >> 32
            if (
                CutSearch._may_win(self, squares, below, known)
                and RowScan._is_cut(self, low, high)
                and CutSearch._fits(self, below)
            ):
                gain = self._criterion.cut_gain(below, label if asked_at == turn - 1 else -1)
                CutSearch._offer(self, gain, low, high, below)
                asked_at = turn
            place = 2 * (entries[turn] & 0x7FFFFFFF)
            weight, label = pair[place], native.whole(pair[place + 1])
            squares += (2 * left[label] + weight) * weight * inverse[label]
            left[label] += weight
            below, low = below + weight, high

    def _scan_sums(self, below: float, low: int) -> None:
        """Two classes are a number too: their codes. So one sum, kept in a register, is enough."""
        entries, pair, left = self._entries, self._pair, self._criterion.left
        one, other = self._criterion.present[0], self._criterion.present[1]
        known, is_number = self._criterion.known_weight, self._criterion.is_number
        origin = self._criterion.mean if is_number else one + 0.0
        unit = 1.0 if is_number else other - one + 0.0
        share = self._criterion.known[other] / max(known, EPSILON)
        mean, total = share * unit, left[other] * unit
        scale = self._criterion.bound(share) * known / (unit * unit)
        to_beat = self._to_beat / max(scale, EPSILON * EPSILON)
        for turn in range(self._first, self._end):
            high, excess = entries[turn] >> 32, total - below * mean
            may_win = excess * excess > to_beat * below * (known - below)
            if may_win and RowScan._is_cut(self, low, high) and CutSearch._fits(self, below):
                if self._criterion.has_exact_bound:
                    gain = scale * excess * excess / (below * (known - below))
                else:
                    left[other] = total / unit
                    left[one] = below - left[other]
                    gain = self._criterion.cut_gain(below, -1)
                if gain > self._to_beat:
                    CutSearch._offer(self, gain, low, high, below)
                    to_beat = self._to_beat / scale
            place = 2 * (entries[turn] & 0x7FFFFFFF)
            total += pair[place] * (pair[place + 1] - origin)
            below, low = below + pair[place], high


class LineScan(CutSearch):
    """Over the lines of a count table, one for each value and a last for the missing ones."""

    def lay_out(
        self, table: Doubles, values: int, lines: Ints, weights: Doubles, count: int
    ) -> None:
        """`lines` lists those that have rows, in the order to cut, and `weights` has theirs."""
        self._table, self._lines, self._weights, self._count = table, lines, weights, count
        self._missing_weight = 0.0
        if count and lines[count - 1] == values:
            self._count, self._missing_weight = count - 1, weights[count - 1]
            for index in range(self._criterion.count):
                place = self._criterion.present[index]
                self.missing[place] = table[values * self._criterion.width + place]

    def _has_rows(self, wanted: float) -> bool:
        return self.known_rows > wanted

    def _count_cuts(self) -> int:
        below, cuts = 0.0, 0
        for turn in range(self._count - 1):
            below += self._weights[turn]
            cuts += CutSearch._fits(self, below)
        return cuts

    def _scan(self, below: float) -> None:
        left, present, count = self._criterion.left, self._criterion.present, self._criterion.count
        known, inverse, lines = self._criterion.known_weight, self._inverse, self._lines
        if self._is_bounded and self._criterion.is_number:
            LineScan._scan_sums(self, below)
            return
        is_bounded = self._is_bounded
        if is_bounded:
            self._invert_known()
        for turn in range(self._count - 1):
            line = native.doubles_from(self._table, lines[turn] * self._criterion.width)
            below, squares = below + self._weights[turn], 0.0
            for index in range(count):
                place = present[index]
                left[place] = so_far = left[place] + line[place]
                squares += so_far * so_far * inverse[place]
            if (
                not is_bounded or CutSearch._may_win(self, squares, below, known)
            ) and CutSearch._fits(self, below):
                CutSearch._try(self, lines[turn], lines[turn + 1], below)

    def _scan_sums(self, below: float) -> None:
        """A number is measured from the node's mean, so the two sides' sums cancel."""
        total, known, lines = self._criterion.left[1], self._criterion.known_weight, self._lines
        for turn in range(self._count - 1):
            below, total = below + self._weights[turn], total + self._table[3 * lines[turn] + 1]
            saved, sides = total * total * known, below * (known - below)
            if saved > self._to_beat * sides and CutSearch._fits(self, below):
                CutSearch._offer(self, saved / sides, lines[turn], lines[turn + 1], below)
