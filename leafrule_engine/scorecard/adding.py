"""Adds up a scorecard's points for a run of rows."""

from typing import Any

from leafrule_engine.lists.first_match import FlatRules
from leafrule_engine.runtime import native
from leafrule_engine.tree.answering import Answerer
from leafrule_engine.tree.routing import Columns
from leafrule_engine.tree.statistics import Statistics

_MOST_DOUBLINGS = 1000.0  # A double holds no greater odds.
_NO_ATTRIBUTE = -1


def probability_of(total: float, doubling: float) -> float:
    """The odds are even at 0, and double with every `doubling` points."""
    return 1.0 / (1.0 + native.pow(2.0, min(-total / doubling, _MOST_DOUBLINGS)))


class CardAnswerer(Answerer):
    """`card` is a `Scorecard`, and `rules` has its lines' conditions: none for a straight effect."""

    def __init__(
        self, card: Any, rules: FlatRules, columns: Columns, into: Any, rows: range
    ) -> None:
        Answerer.__init__(self, Statistics(len(into.classes), 1), columns, into, rows)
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
