"""Turns a cut between two ranks into the threshold that people see."""

from leafrule_engine.columns.layout import Sample
from leafrule_engine.columns.ranking import Ranking
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers

_DAY = 86_400_000.0
_DIGITS_PER_BIT = 0.3010299956639812
_EXACT = 9e15  # Up to here, a double holds every whole number.


class Thresholds:
    """For one column. `place` sets `threshold` and `next_value`, the training value above it."""

    def __init__(self, ranking: Ranking, sample: Sample, is_date: bool, is_shortest: bool) -> None:
        self._ranking, self._unit, self._is_shortest = (
            ranking,
            _DAY if is_date else 1.0,
            is_shortest,
        )
        self._buffers, self._has_all = Buffers(), sample.members == sample.length or is_shortest
        if not self._has_all:
            weights = ranking.weights_by_level(sample.weights)
            self._weight = native.doubles(self._buffers, "weights", weights)

    def place(self, low: int, high: int) -> None:
        levels = self._ranking.levels
        if self._is_shortest:
            self.threshold, self.next_value = (
                self._shortest(levels[low], levels[high]),
                levels[high],
            )
            return
        # C4.5's: the largest value in the whole training set that is not above the middle.
        middle, above = (levels[low] + levels[high]) / 2, high
        while above - low > 1:
            half = (low + above) // 2
            low, above = (half, above) if levels[half] <= middle else (low, half)
        while not self._has_all and self._weight[low] == 0:
            low -= 1
        while not self._has_all and self._weight[above] == 0:
            above += 1
        self.threshold, self.next_value = levels[low], levels[above]

    def _shortest(self, low: float, high: float) -> float:
        """The decimal of fewest digits between two values, nearest their middle."""
        unit = self._unit
        middle, width = (low / 2 + high / 2) / unit, (high - low) / unit
        if not 1e-290 < width < 1e290 or abs(middle) > _EXACT * width / 100:
            return low
        if width == 1 and low / unit == native.whole(low / unit):  # "<= 3" reads better than 3.5.
            return low
        first = -native.whole(native.log2(width) * _DIGITS_PER_BIT + 1001) + 1000
        first = first if unit == 1 else max(first, 0)
        for digits in range(first, first + 3):
            scale = native.pow(10.0, abs(digits))
            steps = middle * scale if digits > 0 else middle / scale
            nearest = native.whole(steps + (0.5 if steps > 0 else -0.5)) + 0.0
            rounded = nearest * unit / scale if digits > 0 else nearest * scale * unit
            if low < rounded < high:
                return rounded
        return low
