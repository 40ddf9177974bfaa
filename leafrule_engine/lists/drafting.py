"""Drafts one rule for a list: grows it around a row, then tunes its conditions and its place.

A draft is worth the rows that it would put right, less those that it would put wrong, less the
price of its conditions.
"""

from leafrule_engine.lists.binning import WORD
from leafrule_engine.lists.covering import Covering
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles, Ints, checked

_MOST_CONDITIONS = 12
_MOST_VALUES = 4  # Bins, in one "is one of" condition.
_VALUE_SHARE = 0.3  # Of a condition's price, for each bin of a set after the first.
_GROWING_SAMPLE = 256  # Rows of each kind. They are enough to steer a draft that is still broad.
_POLISHING_SAMPLE = 2048
_MOST_STEPS = 40
_TINY, _WORST = 1e-9, -1e300
_ONE = 1  # Compiled, it has 64 bits.


def _merit(gained: float, lost: float, is_growing: bool) -> float:
    """A growing draft will shed more of the rows it loses, so purity counts for more than size."""
    if is_growing:
        return native.sqrt(max(gained, 0.0)) - native.sqrt(max(lost, 0.0))
    return gained - lost


class Drafter:
    """Fills a list's free slots with rules, and keeps their conditions.

    `named` gives, by nominal feature, how many of its first bins a condition may name. `surcharge`
    gives, by bin, what naming it costs beyond the price of a condition. Both costs are in rows.
    """

    def __init__(self, covering: Covering, named: Ints, surcharge: Doubles, price: float) -> None:
        self._list, self._data, self.price = covering, covering.data, price
        self.is_cautious = False  # Count a row of another class as lost, even if it is wrong now.
        slots, words, bins = self._list.slots, self._data.words, self._data.bins
        self._buffers = buffers = Buffers()
        counts = checked(named, "i", self._data.features, "named")
        self._named = native.ints(buffers, "named", counts)
        costs = checked(surcharge, "d", bins, "surcharge")
        self._surcharge = native.doubles(buffers, "surcharge", costs)
        self._length = native.ints(buffers, "length", slots)
        self._feature = native.ints(buffers, "feature", slots * _MOST_CONDITIONS)
        self._mask = native.longs(buffers, "mask", slots * _MOST_CONDITIONS)
        # For the draft in hand: each condition's rows, some conditions' rows, and their tallies.
        self._passing = native.longs(buffers, "passing", _MOST_CONDITIONS * words)
        self._chosen = native.longs(buffers, "chosen", words)
        self._gained = native.doubles(buffers, "gained", bins)
        self._lost = native.doubles(buffers, "lost", bins)
        self._by_rank = native.doubles(buffers, "by_rank", slots)

    def conditions_of(self, slot: int) -> list[tuple[int, int]]:
        """Each condition's feature and mask of bins."""
        self._list.check_index(slot, self._list.slots)
        first = slot * _MOST_CONDITIONS
        return [
            (self._feature[cell], self._mask[cell])
            for cell in range(first, first + self._length[slot])
        ]

    def cost_of(self, slot: int) -> float:
        self._list.check_index(slot, self._list.slots)
        first, cost = slot * _MOST_CONDITIONS, 0.0
        for cell in range(first, first + self._length[slot]):
            cost += self.price + self._charge(self._feature[cell], self._mask[cell])
        return cost

    def redraft(self, slot: int, source: int, place: int) -> tuple[int, float]:
        """Improve on the rule in `source`. Returns the draft's best place, and its worth there."""
        self._list.check_slot(slot, False)
        self._list.check_index(source, self._list.slots)
        self._list.label[slot], self._length[slot] = self._list.label[source], self._length[source]
        for index in range(self._length[slot]):
            cell = source * _MOST_CONDITIONS + index
            self._set_condition(slot, index, self._feature[cell], self._mask[cell])
        return self._polish(slot, 0, place)

    def grow(self, slot: int, seed: int, place: int) -> tuple[int, float]:
        """Grow a rule around a seed row. Returns the draft's best place, and its worth there."""
        self._list.check_slot(slot, False)
        self._list.check_index(seed, self._data.rows)
        self._list.label[slot], self._length[slot] = self._data.labels[seed], 0
        while self._length[slot] < _MOST_CONDITIONS and self._add_condition(slot, seed, place):
            pass
        return self._polish(slot, self._length[slot] - 1, place)

    def _polish(self, slot: int, index: int, place: int) -> tuple[int, float]:
        """Go round the conditions from one on, and a place for one more, until none changes."""
        if self._length[slot] == 0:
            return 0, -1.0
        unchanged, gain = 0, 0.0
        for step in range(_MOST_STEPS + 1):
            if unchanged == 0:
                self._choose_rows(slot, -1)
                place, gain = self._best_place(self._list.label[slot])
                for word in range(self._data.words):
                    self._list.covered[word * self._list.slots + slot] = self._chosen[word]
            length = self._length[slot]
            if unchanged > length or step == _MOST_STEPS:
                break
            index %= length + 1
            unchanged = 0 if self._improve(slot, index, place) else unchanged + 1
            index += self._length[slot] >= length
        return place, gain - self.cost_of(slot)

    def _charge(self, feature: int, mask: int) -> float:
        """What a condition costs beyond its price, for the bins that it names."""
        if self._data.is_ordered[feature]:
            return 0.0
        charge = (native.count_bits(mask) - 1) * _VALUE_SHARE * self.price
        while mask:
            charge += self._surcharge[self._data.first_bin[feature] + native.lowest_bit(mask)]
            mask &= mask - 1
        return charge

    def _add_condition(self, slot: int, seed: int, place: int) -> bool:
        """Add the best condition that the seed row passes, if it makes the draft better."""
        self._choose_rows(slot, -1)
        gained = self._tally(False, self._list.label[slot], place, _GROWING_SAMPLE)
        lost = self._tally(True, self._list.label[slot], place, _GROWING_SAMPLE)
        merit, feature, mask = self._best_condition(gained, lost, seed)
        if not merit > _merit(gained, lost, True) + _TINY or not mask:
            return False
        self._set_condition(slot, self._length[slot], feature, mask)
        self._length[slot] += 1
        return True

    def _improve(self, slot: int, index: int, place: int) -> bool:
        """Drop one condition, or put the best there is in its place, if that pays."""
        length, first = self._length[slot], slot * _MOST_CONDITIONS
        self._choose_rows(slot, index)
        gained = self._tally(False, self._list.label[slot], place, _POLISHING_SAMPLE)
        lost = self._tally(True, self._list.label[slot], place, _POLISHING_SAMPLE)
        merit, feature, mask = self._best_condition(gained, lost, -1)
        as_it_is = without = gained - lost + self.price
        if index < length:
            as_it_is = self._merit_of(self._feature[first + index], self._mask[first + index])
        if index < length and length > 1 and without > max(as_it_is, merit) - _TINY:
            self._length[slot] -= 1
            feature, mask = self._feature[first + length - 1], self._mask[first + length - 1]
        elif merit > as_it_is + _TINY and index < _MOST_CONDITIONS:
            self._length[slot] = max(length, index + 1)
        else:
            return False
        self._set_condition(slot, index, feature, mask)
        return True

    def _set_condition(self, slot: int, index: int, feature: int, mask: int) -> None:
        """Give a draft a condition, and find the rows that pass it."""
        words = self._data.words
        self._feature[slot * _MOST_CONDITIONS + index] = feature
        self._mask[slot * _MOST_CONDITIONS + index] = mask
        passing = native.longs_from(self._passing, index * words)
        for word in range(words):
            passing[word] = 0
        edges = mask ^ (mask >> 1)  # The bins at which a run of bins begins or ends.
        while edges:
            line = self._data.first_bin[feature] + native.lowest_bit(edges)
            up_to = native.longs_from(self._data.up_to, line * words)
            for word in range(words):
                passing[word] ^= up_to[word]
            edges &= edges - 1
        self._list.work += words

    def _choose_rows(self, slot: int, skipped: int) -> None:
        """The rows that pass all of a draft's conditions but one."""
        chosen, words = self._chosen, self._data.words
        for word in range(words):
            chosen[word] = self._data.every_row[word]
        for index in range(self._length[slot]):
            if index != skipped:
                passing = native.longs_from(self._passing, index * words)
                for word in range(words):
                    chosen[word] &= passing[word]
        self._list.work += words * (2 + self._length[slot] // 2)

    def _tally(self, is_loss: bool, label: int, place: int, sample: int) -> float:
        """By bin and in all, the chosen rows that a rule at this place would put right, or wrong.

        Counting stops after `sample` rows, and is then scaled up. The rows are shuffled.
        """
        words, width, bins = self._data.words, self._data.features, self._data.bins
        matrix, first_bin = self._data.matrix, self._data.first_bin
        counts = self._lost if is_loss else self._gained
        for line in range(bins):
            counts[line] = 0.0
        total, seen, found, word = 0.0, 0, 0, 0
        while word < words and found < sample:
            same, wrong = self._data.of_class[label * words + word], self._list.wrong[word]
            losing = ~same if self.is_cautious else ~(same | wrong)
            bits = self._chosen[word] & (losing if is_loss else same & wrong)
            while bits:
                row = word * WORD + native.lowest_bit(bits)
                if self._list.rank[self._list.owner[row]] >= place:
                    weight = self._data.weights[row]
                    total, found = total + weight, found + 1
                    for feature in range(width):
                        counts[first_bin[feature] + matrix[row * width + feature]] += weight
                bits, seen = bits & (bits - 1), seen + 1
            word += 1
        scale = float(words) / word
        for line in range(bins if scale > 1 else 0):
            counts[line] *= scale
        self._list.work += 4 * seen + found * width + word + 2 * bins
        return total * scale

    def _merit_of(self, feature: int, mask: int) -> float:
        """A condition's merit, from the tallies."""
        merit = -self._charge(feature, mask)
        while mask:
            line = self._data.first_bin[feature] + native.lowest_bit(mask)
            merit += self._gained[line] - self._lost[line]
            mask &= mask - 1
        return merit

    def _best_condition(self, gained: float, lost: float, seed: int) -> tuple[float, int, int]:
        """From the tallies: the best condition's merit, feature and mask. A seed row must pass."""
        best, best_feature, best_mask = _WORST, 0, 0
        for feature in range(self._data.features):
            first, last = self._data.first_bin[feature], self._data.first_bin[feature + 1] - 1
            missing = last - first
            own = self._data.matrix[seed * self._data.features + feature] if seed >= 0 else -1
            if own == missing:
                merit, mask = _WORST, 0
            elif self._data.is_ordered[feature]:
                merit, mask = self._best_bound(
                    first, missing, own, gained - self._gained[last], lost - self._lost[last]
                )
            else:
                merit, mask = self._best_values(feature, missing, own)
            if (own < 0 or own == missing) and self._gained[last] > 0:
                if_missing = _merit(self._gained[last], self._lost[last], own >= 0)
                if if_missing > merit + _TINY:
                    merit, mask = if_missing, _ONE << missing
            if merit > best + _TINY:
                best, best_feature, best_mask = merit, feature, mask
        return best, best_feature, best_mask

    def _best_bound(
        self, first: int, bins: int, own: int, gained: float, lost: float
    ) -> tuple[float, int]:
        """Of neighbouring bounds that do equally well, the middle one leaves most room for error."""
        best, low, high, is_upper = _WORST, 0, 0, True
        gained_below = lost_below = 0.0
        for edge in range(bins - 1):
            if edge and edge != own and self._gained[first + edge] + self._lost[first + edge] == 0:
                high += high == edge - 1
                continue
            gained_below += self._gained[first + edge]
            lost_below += self._lost[first + edge]
            if own <= edge:
                merit = _merit(gained_below, lost_below, own >= 0)
                if merit > best + _TINY:
                    best, low, high, is_upper = merit, edge, edge, True
            if own < 0 or own > edge:
                merit = _merit(gained - gained_below, lost - lost_below, own >= 0)
                if merit > best + _TINY:
                    best, low, high, is_upper = merit, edge, edge, False
        below = (_ONE << ((low + high + (not is_upper)) // 2 + 1)) - 1
        return best, below if is_upper else ((_ONE << bins) - 1) ^ below

    def _best_values(self, feature: int, bins: int, own: int) -> tuple[float, int]:
        """Add bins one by one, while each pays its part of a condition's price."""
        first, named = self._data.first_bin[feature], min(bins, self._named[feature])
        best, mask, gained, lost = _WORST, 0, 0.0, 0.0
        for count in range(min(_MOST_VALUES, max(1, bins - 1))):
            charge, added = count * _VALUE_SHARE * self.price, -1
            allowed = _ONE << own if own >= 0 and not count else ~mask
            for value in range(named):
                if (allowed >> value) & 1 and self._gained[first + value] > 0:
                    more = self._gained[first + value] - self._surcharge[first + value]
                    merit = _merit(
                        gained + more - charge, lost + self._lost[first + value], own >= 0
                    )
                    if merit > best + _TINY:
                        best, added = merit, value
            if added < 0:
                break
            mask |= _ONE << added
            gained += self._gained[first + added] - self._surcharge[first + added]
            lost += self._lost[first + added]
        return best, mask

    def _best_place(self, label: int) -> tuple[int, float]:
        """Where in the list the chosen rows gain most, and how much. A tie goes to the later."""
        words, size, seen = self._data.words, self._list.size, 0
        for place in range(size + 1):
            self._by_rank[place] = 0.0
        for word in range(words):
            same = self._data.of_class[label * words + word]
            bits = self._chosen[word] & ~(same ^ self._list.wrong[word])
            while bits:
                row = word * WORD + native.lowest_bit(bits)
                change = self._data.weights[row] * (1 if bits & -bits & same else -1)
                self._by_rank[self._list.rank[self._list.owner[row]]] += change
                bits, seen = bits & (bits - 1), seen + 1
        best, best_place, gain = _WORST, 0, 0.0
        for place in range(size, -1, -1):
            gain += self._by_rank[place]
            if gain > best + _TINY:
                best, best_place = gain, place
        self._list.work += 4 * seen + words + 2 * size
        return best_place, best
