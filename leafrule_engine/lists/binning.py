"""Rows whose values are cut into a few bins, for learners that try very many conditions.

A *feature* is a column as bins, of which the last is for missing values. A condition is then a mask
of bins, and a set of rows is a bitset.
"""

from array import array
from collections.abc import Sequence
from typing import Any

from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Codes, Doubles, checked

WORD = 63  # Rows in a word of a bitset, which thus stays positive as a signed 64-bit number.
MOST_BINS = 62
_WORD, _ONE = WORD, 1  # The same as 64-bit C numbers, which Python cannot import.


class BinnedRows:
    """Each feature is given as its rows' bins, its number of bins, and whether they are ordered."""

    def __init__(
        self,
        features: Sequence[tuple[Codes, int, bool]],
        labels: Codes,
        weights: Doubles,
        classes: int,
    ) -> None:
        rows, width = len(labels), len(features)
        if rows < 1 or classes < 1:
            raise LeafruleError("binning needs a row and a class")
        self.rows, self.features, self.classes = rows, width, classes
        self.words = (rows + _WORD - 1) // _WORD
        self._buffers = buffers = Buffers()
        own_labels = array("H", checked(labels, "H", rows, "labels"))  # A copy stays in range.
        self.labels = native.codes(buffers, "labels", own_labels)
        self.weights = native.doubles(buffers, "weights", checked(weights, "d", rows, "weights"))
        self.mean_weight = sum(buffers["weights"]) / rows
        self.first_bin = native.ints(buffers, "first_bin", width + 1)  # By feature, and one more.
        self.is_ordered = native.ints(buffers, "is_ordered", width)
        for feature in range(width):
            _, count, is_ordered = features[feature]
            if not 1 <= count <= MOST_BINS:
                raise LeafruleError(f"a feature has 1 to {MOST_BINS} bins, not {count}")
            self.first_bin[feature + 1] = self.first_bin[feature] + count
            self.is_ordered[feature] = is_ordered
        self.bins = self.first_bin[width]
        self.matrix = native.codes(buffers, "matrix", rows * width)  # The bins, row after row.
        # Bitsets: all rows; those of each class; and those in each bin or a lower one.
        self.every_row = native.longs(buffers, "every_row", self.words)
        self.of_class = native.longs(buffers, "of_class", self.classes * self.words)
        self.up_to = native.longs(buffers, "up_to", self.bins * self.words)
        self._mark(array("H", [0]) * rows, self.every_row, 1)
        self._mark(own_labels, self.of_class, self.classes)
        for feature in range(width):
            self._add_feature(feature, features[feature][0])

    def _mark(self, column: Codes, bitsets: Any, count: int) -> None:
        """Put each row into the bitset that its code names, of `count`."""
        buffers = Buffers()
        codes = native.codes(buffers, "codes", checked(column, "H", self.rows, "a feature"))
        for word in range(self.words):
            for bit in range(min(_WORD, self.rows - word * _WORD)):
                code = codes[word * _WORD + bit]
                if code >= count:
                    raise LeafruleError(f"a row's bin or class is {code}, of only {count}")
                bitsets[code * self.words + word] |= _ONE << bit

    def _add_feature(self, feature: int, column: Codes) -> None:
        first, end = self.first_bin[feature], self.first_bin[feature + 1]
        self._mark(column, native.longs_from(self.up_to, first * self.words), end - first)
        for cell in range((first + 1) * self.words, end * self.words):
            self.up_to[cell] |= self.up_to[cell - self.words]
        buffers = Buffers()
        bins = native.codes(buffers, "bins", column)
        for row in range(self.rows):
            self.matrix[row * self.features + feature] = bins[row]


def bin_codes(column: Codes, bin_of_code: Codes, missing_bin: int) -> Codes:
    """Each row's bin, for a nominal column."""
    buffers, values, found = Buffers(), len(bin_of_code), array("H", [0]) * len(column)
    codes = native.codes(buffers, "a nominal column", column)
    lookup = native.codes(buffers, "the values' bins", bin_of_code)
    bins = native.codes(buffers, "bins", found)
    for row in range(len(column)):
        bins[row] = lookup[codes[row]] if codes[row] < values else missing_bin
    return found


def bin_numbers(column: Doubles, edges: Doubles) -> Codes:
    """Each row's bin: that of the first edge at or above its value. NaN follows the highest bin."""
    buffers, count, found = Buffers(), len(edges), array("H", [0]) * len(column)
    values = native.doubles(buffers, "a numeric column", column)
    bounds = native.doubles(buffers, "edges", edges)
    bins = native.codes(buffers, "bins", found)
    for row in range(len(column)):
        value, low, high = values[row], 0, count
        while low < high:
            middle = (low + high) >> 1
            is_below = value <= bounds[middle]
            low = low if is_below else middle + 1
            high = middle if is_below else high
        bins[row] = low + (value != value)
    return found
