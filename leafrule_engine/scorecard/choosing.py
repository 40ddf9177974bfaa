"""Finds the terms that may be worth a line, and chooses among them by what they gain after refitting."""

from collections.abc import Sequence
from typing import Any

from example_class import LeafruleError
from leafrule_engine.lists.binning import MOST_BINS, WORD
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles, checked
from leafrule_engine.scorecard.adding import Design

_WORD, _MOST_BINS = WORD, MOST_BINS
_ROUNDING = 1e-9  # A variance below this share of the sums that it came from is not to be trusted.
_SUMS = 5  # Of a bin, for straight effects: of h, h x, h x x, g and g x.
_NONE = -1


class Scanner:
    """Reads a design's residuals. A gain here is a fall in deviance, with no other line refitted.

    Both sides of a condition need `least_hessian`. `ridge` is added to a rule's variance. A group
    of values pays `bit_price` for each bit that it takes to choose it, and a bound within a column's
    own pays `knot_price`.
    """

    def __init__(self, design: Design, least_hessian: float) -> None:
        self._design, self._data, self._least = design, design.data, least_hessian
        self._buffers = buffers = Buffers()
        self._gradient = native.doubles(buffers, "gradient", self._data.rows)
        self._histogram = native.doubles(buffers, "histogram", 2 * self._data.bins)
        self._order = native.ints(buffers, "order", _MOST_BINS)
        self._sums = native.doubles(buffers, "sums", _SUMS * (_MOST_BINS + 1))
        self._knots = native.doubles(buffers, "knots", _MOST_BINS)
        self.ridge = self.bit_price = self.knot_price = 0.0

    def focus(self, term: int, points: float) -> None:
        """Take the residuals of the last fit, as they would be without one term's points."""
        gradient, rows = self._gradient, self._data.rows
        for row in range(rows):
            gradient[row] = 0.0
        self._design.add(range(self._design.size)[term], points, gradient)
        total = whole = 0.0
        for row in range(rows):
            gradient[row] = self._design.gradient[row] + gradient[row] * self._design.hessian[row]
            total, whole = total + gradient[row], whole + self._design.hessian[row]
        mean, self._whole = total / whole, whole
        for row in range(rows):
            gradient[row] -= mean * self._design.hessian[row]

    # ---- Conditions

    def best_tests(self, parent: Any, is_contrast: bool) -> list[tuple[float, int, int]]:
        """The gain, feature and mask of each feature's best test, added to the parent's conditions.

        The rows that pass are set against the parent's others, or else against all others.
        """
        buffers = Buffers()
        self._count(native.longs(buffers, "rows", checked(parent, "q", self._data.words, "rows")))
        self._is_contrast, self._g, self._h = is_contrast, 0.0, 0.0
        for place in range(self._data.first_bin[min(1, self._data.features)]):
            self._g += self._histogram[2 * place]
            self._h += self._histogram[2 * place + 1]
        found = []
        for feature in range(self._data.features):
            first = self._data.first_bin[feature]
            bins = native.doubles_from(self._histogram, 2 * first)
            count = self._data.first_bin[feature + 1] - first
            self._gain, self._mask, self._every = 0.0, 0, native.bit(count) - 1
            if self._data.is_ordered[feature]:
                self._try_cuts(bins, count - 1)
            else:
                self._try_groups(bins, count)
            if self._mask:
                found.append((self._gain, feature, self._mask))
        return found

    def _count(self, rows: Any) -> None:
        histogram, width, first_bin = self._histogram, self._data.features, self._data.first_bin
        for place in range(2 * self._data.bins):
            histogram[place] = 0.0
        for word in range(self._data.words):
            bits = rows[word] & self._data.every_row[word]
            while bits:
                row = word * _WORD + native.lowest_bit(bits)
                bins = native.codes_from(self._data.matrix, row * width)
                gradient, hessian = self._gradient[row], self._design.hessian[row]
                for feature in range(width):
                    cell = native.doubles_from(histogram, 2 * (first_bin[feature] + bins[feature]))
                    cell[0], cell[1] = cell[0] + gradient, cell[1] + hessian
                bits &= bits - 1

    def _try_cuts(self, bins: Doubles, missing: int) -> None:
        """Missing values go either way, or stand alone."""
        g = h = 0.0
        missing_g, missing_h = bins[2 * missing], bins[2 * missing + 1]
        self._try(missing_g, missing_h, native.bit(missing), 0.0)
        for place in range(missing - 1):
            if bins[2 * place + 1]:
                g, h, mask = g + bins[2 * place], h + bins[2 * place + 1], native.bit(place + 1) - 1
                self._try(g, h, mask, 0.0)
                if missing_h:
                    self._try(g + missing_g, h + missing_h, mask | native.bit(missing), 0.0)

    def _try_groups(self, bins: Doubles, count: int) -> None:
        """Each value alone, and each run from one end of the values in order of mean residual."""
        order, used = self._order, 0
        for code in range(count):
            if bins[2 * code + 1]:
                self._try(bins[2 * code], bins[2 * code + 1], native.bit(code), 0.0)
                place, mean = used, self._mean_of(bins, code)
                while place and self._mean_of(bins, order[place - 1]) > mean:
                    order[place] = order[place - 1]
                    place -= 1
                order[place], used = code, used + 1
        g = h = bits = 0.0
        mask = native.whole(0.0)
        for place in range(used - 1):
            g, h = g + bins[2 * order[place]], h + bins[2 * order[place] + 1]
            mask |= native.bit(order[place])
            bits += native.log2((used - place) / (place + 1.0)) if place else 0.0
            self._try(g, h, mask, self.bit_price * max(0.0, bits))

    def _mean_of(self, bins: Doubles, code: int) -> float:
        """Shrunk, so that a value with few rows stands near the middle."""
        hessian = bins[2 * code + 1]
        return (bins[2 * code] - hessian * self._g / self._h) / (hessian + self._least + 1.0)

    def _try(self, g: float, h: float, mask: int, price: float) -> None:
        """A division of the parent's rows. The side kept is the one that gains more by itself."""
        other_g, other_h = self._g - g, self._h - h
        if min(h, other_h) <= max(self._least, _ROUNDING * self._h):
            return
        own, other = self._gain_of(g, h, self._whole), self._gain_of(other_g, other_h, self._whole)
        gain = max(own, other)
        if self._is_contrast:
            gain = self._gain_of(g - h * self._g / self._h, h, self._h)
        if gain - price > self._gain * (1 + _ROUNDING):
            is_tie = abs(own - other) <= 1000 * _ROUNDING * own
            is_own = h <= other_h * (1 + _ROUNDING) if is_tie else own > other
            self._gain, self._mask = gain - price, mask if is_own else self._every ^ mask

    def _gain_of(self, g: float, h: float, among: float) -> float:
        return g * g / (max(h * (1 - h / among), _ROUNDING * among) + self.ridge)

    # ---- Straight effects

    def best_stretches(
        self, feature: int, column: Doubles, knots: Sequence[float], median: float, usual: int
    ) -> list[tuple[float, int, int]]:
        """The gain and the two knots of the best straight effect: alone, and beside the whole one.

        Bin b lies between knots b and b + 1. A missing number counts as the median, in bin `usual`.
        """
        feature, last = range(self._data.features)[feature], len(knots) - 1
        if last != self._data.first_bin[feature + 1] - self._data.first_bin[feature] - 1:
            raise LeafruleError("a straight effect needs a knot at each end of each bin")
        buffers, low, high = Buffers(), knots[0], knots[-1]
        cells = native.doubles(buffers, "cells", checked(column, "d", self._data.rows, "a column"))
        for place in range(last + 1):
            self._knots[place] = (knots[place] - low) / (high - low)
        self._sum_bins(feature, cells, low, high, median, range(last)[usual])
        return [self._best_stretch(last, False), self._best_stretch(last, True)]

    def _sum_bins(
        self, feature: int, cells: Doubles, low: float, high: float, median: float, usual: int
    ) -> None:
        """`_sums` gets, for each knot, those of the rows below it. x runs from 0 to 1."""
        sums, width = self._sums, self._data.features
        missing = self._data.first_bin[feature + 1] - self._data.first_bin[feature] - 1
        for place in range(_SUMS * (missing + 1)):
            sums[place] = 0.0
        scale = 1.0 / (high - low)
        for row in range(self._data.rows):
            code, cell = self._data.matrix[row * width + feature], cells[row]
            x = (min(max(median if code == missing else cell, low), high) - low) * scale
            own = native.doubles_from(sums, _SUMS * (1 + (usual if code == missing else code)))
            g, h = self._gradient[row], self._design.hessian[row]
            own[0], own[1], own[2] = own[0] + h, own[1] + h * x, own[2] + h * x * x
            own[3], own[4] = own[3] + g, own[4] + g * x
        for place in range(_SUMS, _SUMS * (missing + 1)):
            sums[place] += sums[place - _SUMS]

    def _best_stretch(self, last: int, is_beside: bool) -> tuple[float, int, int]:
        """It must pass a knot on its way, as a rule says better what lies between two."""
        knots, best, best_first, best_end = self._knots, 0.0, 0, 0
        for first in range(last):
            for end in range(first + 2, last + 1):
                if knots[first] < knots[first + 1] and knots[end - 1] < knots[end]:
                    gain = self._stretch_gain(first, end, last, is_beside)
                    gain -= self.knot_price if knots[first] > 0 else 0.0
                    gain -= self.knot_price if knots[end] < 1 else 0.0
                    if gain > best * (1 + _ROUNDING):
                        best, best_first, best_end = gain, first, end
        return best, best_first, best_end

    def _stretch_gain(self, first: int, end: int, last: int, is_beside: bool) -> float:
        """The term is x, held between a and b."""
        a, b = self._knots[first], self._knots[end]
        below = native.doubles_from(self._sums, _SUMS * first)
        upto = native.doubles_from(self._sums, _SUMS * end)
        every = native.doubles_from(self._sums, _SUMS * last)
        above, squares = every[0] - upto[0], upto[2] - below[2]
        total = a * below[0] + upto[1] - below[1] + b * above
        g = a * below[3] + upto[4] - below[4] + b * (every[3] - upto[3])
        variance = a * a * below[0] + squares + b * b * above - total * total / every[0]
        whole_variance = every[2] - every[1] * every[1] / every[0]
        if is_beside and whole_variance > 0:
            shared = a * below[1] + squares + b * (every[1] - upto[1]) - total * every[1] / every[0]
            g -= shared / whole_variance * every[4]
            variance -= shared * shared / whole_variance
        return g * g / variance if variance > _ROUNDING * every[0] else 0.0


class Stepwise:
    """Least squares by the sweep operator, where a term enters or leaves in one pass of the matrix.

    It minimises p (gram + ridges) p - 2 p (gram points + slopes), over the p of the terms that are
    in. A term's row holds, while it is out, what the others leave unexplained of it; and while it
    is in, its points and minus the inverse matrix. Term 0 is the start, and never leaves.
    """

    def __init__(
        self, gram: Doubles, slopes: Doubles, points: Sequence[float], ridges: Sequence[float]
    ) -> None:
        """The terms that have `points`, which are the first, begin in."""
        self._buffers = buffers = Buffers()
        self._size = len(slopes)
        size, width = self._size, self._size + 1
        given = native.doubles(buffers, "gram", checked(gram, "d", size * size, "the matrix"))
        self._matrix = native.doubles(buffers, "matrix", width * width)
        self._is_in = native.ints(buffers, "is in", size)
        self._least = native.doubles(buffers, "least", size)
        old = native.doubles(buffers, "points", size)
        for term in range(len(points)):
            old[range(size)[term]] = points[term]
        for term in range(size):
            total = 0.0
            for other in range(size):
                self._matrix[term * width + other] = given[term * size + other]
                total += given[term * size + other] * old[other]
            self._matrix[term * width + term] += ridges[term]
            self._least[term] = _ROUNDING * given[term * size + term]
            self._matrix[term * width + size] = total + slopes[term]
            self._matrix[size * width + term] = self._matrix[term * width + size]
        for term in range(len(points)):
            if self._at(term, term) > self._least[term]:
                self._sweep(term)

    def _at(self, one: int, other: int) -> float:
        return self._matrix[one * (self._size + 1) + other]

    def _sweep(self, term: int) -> None:
        width, pivot = self._size + 1, self._at(term, term)
        own = native.doubles_from(self._matrix, term * width)
        scale = (-1.0 if self._is_in[term] else 1.0) / pivot
        for one in range(width):
            if one != term:
                line, factor = native.doubles_from(self._matrix, one * width), own[one] / pivot
                for other in range(width):
                    line[other] -= factor * own[other]
                line[term] = own[one] * scale
        for other in range(width):
            own[other] *= scale
        own[term], self._is_in[term] = -1.0 / pivot, 1 - self._is_in[term]

    def points(self) -> dict[int, float]:
        """Of the terms that are in."""
        return {x: self._at(x, self._size) for x in range(self._size) if self._is_in[x]}

    def choose(
        self, prices: Doubles, features: Sequence[Sequence[int]], fees: Doubles, most: int
    ) -> None:
        """Add, drop or swap terms while that pays, with at most so many in besides the start.

        Each term has its price, and each feature a fee, which is paid once if any term uses it.
        """
        buffers, size = self._buffers, self._size
        self._prices = native.doubles(buffers, "prices", checked(prices, "d", size, "prices"))
        self._fees = native.doubles(buffers, "fees", fees)
        self._uses = native.ints(buffers, "uses", len(fees))
        self._first = native.ints(buffers, "first", size + 1)
        self._features = native.ints(buffers, "features", sum(map(len, features)))
        for term in range(size):
            self._first[term + 1] = self._first[term]
            for feature in features[term]:
                self._features[self._first[term + 1]] = range(len(fees))[feature]
                self._first[term + 1] += 1
            if term and self._is_in[term]:
                self._use(term, 1)
        for _ in range(4 * size):  # Each move pays, so only rounding could make them go round.
            self._find_move(self._count() < most)
            if self._leaving == self._entering and not self._find_merger():
                break
            self._move(self._leaving, -1)
            self._move(self._entering, 1)

    def _count(self) -> int:
        count = 0
        for term in range(1, self._size):
            count += self._is_in[term]
        return count

    def _find_merger(self) -> bool:
        """Drop a term, if a swap then more than repays that: one line may do the work of two."""
        for term in range(1, self._size):
            if self._is_in[term]:
                points = self._at(term, self._size)
                profit = self._use(term, -1) + points * points / self._at(term, term)
                self._sweep(term)
                self._profit, self._leaving, self._entering = -profit, _NONE, _NONE
                self._try_exits()
                if self._leaving != _NONE:
                    return True
                self._move(term, 1)
        return False

    def _move(self, term: int, change: int) -> None:
        if term != _NONE:
            self._sweep(term)
            self._use(term, change)

    def _use(self, term: int, change: int) -> float:
        """Count a term's features as used once more or less, and return the price that this moves."""
        price = self._prices[term]
        for place in range(self._first[term], self._first[term + 1]):
            feature = self._features[place]
            self._uses[feature] += change
            if self._uses[feature] == max(0, change):
                price += self._fees[feature]
        return price

    def _find_move(self, has_room: bool) -> None:
        self._profit, self._leaving, self._entering = 0.0, _NONE, _NONE
        if has_room:
            self._try_entries(_NONE, 0.0)
        self._try_exits()

    def _try_exits(self) -> None:
        for term in range(1, self._size):
            if self._is_in[term]:
                points = self._at(term, self._size)
                profit = self._use(term, -1) + points * points / self._at(term, term)
                self._offer(profit, term, _NONE)
                self._try_entries(term, profit)
                self._use(term, 1)

    def _try_entries(self, leaving: int, profit: float) -> None:
        for term in range(1, self._size):
            if not self._is_in[term]:
                variance, slope = self._at(term, term), self._at(term, self._size)
                if leaving != _NONE:
                    factor = self._at(leaving, term) / self._at(leaving, leaving)
                    variance -= factor * self._at(leaving, term)
                    slope -= factor * self._at(leaving, self._size)
                if variance > self._least[term]:
                    gain = slope * slope / variance * (1 - 1000 * _ROUNDING)
                    self._offer(profit + gain - self._use(term, 1), leaving, term)
                    self._use(term, -1)

    def _offer(self, profit: float, leaving: int, entering: int) -> None:
        if profit > self._profit * (1 + _ROUNDING):
            self._profit, self._leaving, self._entering = profit, leaving, entering
