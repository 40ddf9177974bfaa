"""Adds up a scorecard's points: for rows to be answered, and for the rows that it is fitted to."""

from collections.abc import Sequence
from typing import Any

from example_class import LeafruleError
from leafrule_engine.lists.binning import WORD, BinnedRows
from leafrule_engine.lists.first_match import FlatRules
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles, blank, checked
from leafrule_engine.tree.answering import Answerer
from leafrule_engine.tree.routing import Columns
from leafrule_engine.tree.statistics import Statistics

_MOST_DOUBLINGS = 1000.0  # A double holds no greater odds.
_NO_ATTRIBUTE = -1
_WORD = WORD
_LN_2 = 0.6931471805599453
_FAR = 2.0  # In log odds. Over less, the hessian changes too little to mislead.
_LEAST_CHANCE = 1e-12  # So that a row that is surely wrong has a finite deviance.


def probability_of(total: float, doubling: float) -> float:
    """The odds are even at 0, and double with every `doubling` points."""
    return 1.0 / (1.0 + native.pow(2.0, min(-total / doubling, _MOST_DOUBLINGS)))


def _deviance(chance: float, target: float) -> float:
    return -2 * _LN_2 * native.log2(max(_LEAST_CHANCE, chance if target else 1.0 - chance))


class CardAnswerer(Answerer):
    """`card` is a `Scorecard`, and `rules` has its lines' conditions: none for a straight effect."""

    def __init__(
        self, card: Any, rules: FlatRules, columns: Columns, into: Any, rows: range
    ) -> None:
        Answerer.__init__(self, Statistics(len(into.classes), 1), columns, into, rows)
        if len(into.classes) not in (0, 2):
            raise LeafruleError("a scorecard needs a number or two classes")
        self._rules, self._columns = rules, columns
        self._rules.require(columns)
        self._start, self._doubling, self._cutoff = card.start, card.doubling, card.cutoff
        self._positive = range(2)[card.positive]
        self._points = native.doubles(self._buffers, "points", rules.size)
        self._attribute = native.ints(self._buffers, "attributes", rules.size)
        self._straight = native.doubles(self._buffers, "straight effects", 4 * rules.size)
        for place in range(self._rules.size):
            effect = card.lines[place].effect
            self._points[place], self._attribute[place] = card.lines[place].points, _NO_ATTRIBUTE
            if effect is not None:
                self._attribute[place] = card.places[effect.attribute.name]
                columns.require(self._attribute[place], False)
                self._straight[4 * place], self._straight[4 * place + 1] = effect.low, effect.high
                self._straight[4 * place + 2] = effect.origin
                self._straight[4 * place + 3] = effect.step

    def _points_of(self, line: int, row: int) -> float:
        if self._attribute[line] == _NO_ATTRIBUTE:
            return self._points[line] * self._rules.fits(line, self._columns, row)
        cell = self._columns.numbers[self._attribute[line]][row * self._columns.stride]
        if cell != cell:
            return 0.0
        effect = native.doubles_from(self._straight, 4 * line)
        return self._points[line] * ((min(max(cell, effect[0]), effect[1]) - effect[2]) / effect[3])

    def _work(self) -> None:
        for row in range(self._first, self._last):
            total, most = self._start, 0.0
            for line in range(self._rules.size):
                points = self._points_of(line, row)
                total += points
                if abs(points) > most:
                    most, self._rule[row] = abs(points), line + 1
            if self._outcomes.classes:
                self._decide(row, total)
            else:
                self._figure[row] = total

    def _decide(self, row: int, total: float) -> None:
        share, positive = probability_of(total, self._doubling), self._positive
        self._label[row] = positive if total > self._cutoff else 1 - positive
        self._figure[row] = share if total > self._cutoff else 1.0 - share
        if self._wants_shares:
            self._distribution[2 * row + positive] = share
            self._distribution[2 * row + 1 - positive] = 1.0 - share


class Design:
    """The training rows, and some *terms* whose points are fitted: least squares, or logistic.

    A term is a bitset of rows, on which its value is 1, or a straight effect given as (column, low,
    origin, high), whose value is the number's distance from the origin, as a share of high - low.
    `targets` are numbers or, if `is_logistic`, 0 and 1. `fit` sets each row's `gradient`, its weight
    times its residual, and its `hessian`, its weight times its variance under the model.
    """

    def __init__(self, data: BinnedRows, targets: Doubles, is_logistic: bool) -> None:
        self.data, self.is_logistic, self.size = data, is_logistic, 0
        self._buffers = buffers = Buffers()
        rows = self.data.rows
        self._targets = native.doubles(buffers, "targets", checked(targets, "d", rows, "targets"))
        self._totals = native.doubles(buffers, "totals", rows)
        self.gradient = native.doubles(buffers, "gradient", rows)
        self.hessian = native.doubles(buffers, "hessian", rows)

    def rows_of(self, tests: Sequence[tuple[int, int]]) -> Any:
        """The bitset of the rows that pass every test, which is a feature and a mask of its bins."""
        buffers, words = Buffers(), self.data.words
        found = native.longs(buffers, "found", words)
        for word in range(words):
            found[word] = self.data.every_row[word]
        for feature, mask in tests:
            self._narrow(found, range(self.data.features)[feature], mask)
        return buffers["found"]

    def _narrow(self, rows: Any, feature: int, mask: int) -> None:
        """A row's bits in `up_to` change once, at its own bin, so the ends of runs tell its side."""
        first, words = self.data.first_bin[feature], self.data.words
        count = self.data.first_bin[feature + 1] - first
        mask &= native.bit(count) - 1
        for word in range(words):
            ends, passing = mask ^ (mask >> 1), native.whole(0.0)
            while ends:
                passing ^= self.data.up_to[(first + native.lowest_bit(ends)) * words + word]
                ends &= ends - 1
            rows[word] &= passing

    def load(self, terms: Sequence[Any]) -> None:
        buffers, size, self.size = self._buffers, len(terms), 0
        bitsets: list[Any] = [None] * size
        columns = bitsets.copy()
        self._bounds = native.doubles(buffers, "bounds", 3 * size)
        self._is_straight = native.ints(buffers, "is straight", size)
        for term in range(size):
            self._is_straight[term] = isinstance(terms[term], tuple)
            if self._is_straight[term]:
                columns[term] = checked(terms[term][0], "d", self.data.rows, "a numeric column")
                for place in range(3):
                    self._bounds[3 * term + place] = terms[term][1 + place]
            else:
                bitsets[term] = checked(terms[term], "q", self.data.words, "a bitset")
        self._bitsets = native.longs_table(buffers, "bitsets", bitsets)
        self._columns = native.doubles_table(buffers, "columns", columns)
        self._values = native.doubles(buffers, "values", _WORD)
        self.size = size

    def _read(self, term: int, word: int) -> int:
        """Put a term's values for one word of rows in `_values`, and tell which are not 0."""
        values = self._values
        if not self._is_straight[term]:
            for bit in range(_WORD):
                values[bit] = 1.0
            bits: int = self._bitsets[term][word]
            return bits & self.data.every_row[word]
        column = native.doubles_from(self._columns[term], word * _WORD)
        low, origin = self._bounds[3 * term], self._bounds[3 * term + 1]
        high, bits = self._bounds[3 * term + 2], 0
        scale = 1.0 / (high - low)
        for bit in range(min(_WORD, self.data.rows - word * _WORD)):
            values[bit] = (min(max(column[bit], low), high) - origin) * scale
            has_value = (values[bit] != 0) & (column[bit] == column[bit])
            bits |= native.bit(bit) * has_value
        return bits

    def add(self, term: int, points: float, totals: Doubles) -> None:
        for word in range(self.data.words):
            bits = self._read(term, word)
            while bits:
                bit = native.lowest_bit(bits)
                totals[word * _WORD + bit] += points * self._values[bit]
                bits &= bits - 1

    def fit(self, points: Sequence[float]) -> float:
        """Give the terms these points, and return the deviance: for numbers, the squared error."""
        if len(points) != self.size:
            raise LeafruleError("each term needs its points")
        totals, deviance = self._totals, 0.0
        for row in range(self.data.rows):
            totals[row] = 0.0
        for term in range(self.size):
            self.add(term, points[term], totals)
        for row in range(self.data.rows):
            weight, target = self.data.weights[row], self._targets[row]
            if self.is_logistic:
                chance = probability_of(totals[row], _LN_2)
                deviance += weight * _deviance(chance, target)
                self.hessian[row] = weight * max(_LEAST_CHANCE, chance * (1.0 - chance))
            else:
                chance, self.hessian[row] = totals[row], weight
                deviance += weight * (target - chance) * (target - chance)
            self.gradient[row] = weight * (target - chance)
        return deviance

    def stiffen(self, term: int, points: float) -> None:
        """Raise the hessian of rows that a term has made almost certain, to half of its mean over
        the way back. By the hessian alone, the surest lines would seem to cost nothing to drop.
        """
        term = range(self.size)[term]
        for word in range(self.data.words if self.is_logistic and abs(points) > _FAR else 0):
            bits = self._read(term, word)
            while bits:
                bit = native.lowest_bit(bits)
                row, way = word * _WORD + bit, points * self._values[bit]
                if abs(way) > _FAR:
                    total, target = self._totals[row], self._targets[row]
                    rise = _deviance(probability_of(total - way, _LN_2), target)
                    rise -= _deviance(probability_of(total, _LN_2), target)
                    bend = self.data.weights[row] * rise - 2 * way * self.gradient[row]
                    self.hessian[row] = max(self.hessian[row], bend / (2 * way * way))
                bits &= bits - 1

    def products(self) -> tuple[Any, Any, Any]:
        """Sums over the rows at the last fit: of hessian times two terms' values, as a matrix; of
        gradient times a term's value; and of hessian times the square of value times residual.
        """
        buffers, size = Buffers(), self.size
        gram = native.doubles(buffers, "gram", size * size)
        slopes = native.doubles(buffers, "slopes", size)
        squares = native.doubles(buffers, "squares", size)
        terms = native.ints(buffers, "terms", _WORD * size)  # For each row, those that are not 0.
        values = native.doubles(buffers, "values", _WORD * size)
        counts = native.ints(buffers, "counts", _WORD)
        for word in range(self.data.words):
            self._list_terms(word, terms, values, counts)
            for bit in range(min(_WORD, self.data.rows - word * _WORD)):
                row, end = word * _WORD + bit, bit * size + counts[bit]
                gradient, hessian = self.gradient[row], self.hessian[row]
                square = gradient * gradient / hessian if hessian else 0.0
                for one in range(bit * size, end):
                    slopes[terms[one]] += gradient * values[one]
                    squares[terms[one]] += square * values[one] * values[one]
                    line, weight = (
                        native.doubles_from(gram, terms[one] * size),
                        hessian * values[one],
                    )
                    for other in range(one, end):
                        line[terms[other]] += weight * values[other]
        for one in range(size):
            for other in range(one):
                gram[one * size + other] = gram[other * size + one]
        return buffers["gram"], buffers["slopes"], buffers["squares"]

    def _list_terms(self, word: int, terms: Any, values: Doubles, counts: Any) -> None:
        for bit in range(_WORD):
            counts[bit] = 0
        for term in range(self.size):
            bits = self._read(term, word)
            while bits:
                bit = native.lowest_bit(bits)
                place = bit * self.size + counts[bit]
                terms[place], values[place] = term, self._values[bit]
                counts[bit] += 1
                bits &= bits - 1

    def record(self, term: int, weights: Doubles) -> tuple[Any, float, float]:
        """A term's weight of rows that are not 0, by class; and its sums of values and squares."""
        buffers, sums = Buffers(), blank("d", self.data.classes)
        term, total, squares = range(self.size)[term], 0.0, 0.0
        weight = native.doubles(
            buffers, "weights", checked(weights, "d", self.data.rows, "weights")
        )
        counts = native.doubles(buffers, "counts", sums)
        for word in range(self.data.words):
            bits = self._read(term, word)
            while bits:
                row, value = (
                    word * _WORD + native.lowest_bit(bits),
                    self._values[native.lowest_bit(bits)],
                )
                counts[self.data.labels[row]] += weight[row]
                total, squares = total + weight[row] * value, squares + weight[row] * value * value
                bits &= bits - 1
        return sums, total, squares
