"""The tests on offer at a node, as a `Splitter` sees them."""

from collections.abc import Sequence

from decision_tree_class import EPSILON, NO_TEST
from leafrule_engine.growing.limits import AVERAGE_SLACK
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers

_ROUNDING = 1e-10  # Of the node's impurity.


class Candidates:
    """Each attribute's best test. `gain` and `attributes` are as in the course's `Candidates`.

    A cut has the ranks `low` and `high` beside it, and the weight `below` it. A group has its
    values' `bits`, 32 to a word, from the attribute's `first_word` on.
    """

    def __init__(self, names: Sequence[str], words: Sequence[int], needs_gain: bool) -> None:
        self._names, self._count, self._needs_gain = list(names), len(names), needs_gain
        self._buffers = buffers = Buffers()
        self.allowed = native.ints(buffers, "allowed", self._count)
        self.gains = native.doubles(buffers, "gain", self._count)
        self.split_info = native.doubles(buffers, "split_info", self._count)
        self.luck = native.doubles(buffers, "luck", self._count)
        self.many_valued = native.ints(buffers, "many_valued", self._count)
        self.low = native.ints(buffers, "low", self._count)
        self.high = native.ints(buffers, "high", self._count)
        self.below = native.doubles(buffers, "below", self._count)
        self.missing_branch = native.ints(buffers, "missing_branch", self._count)
        self.first_word = native.ints(buffers, "first_word", self._count + 1)
        for attribute in range(self._count):
            self.first_word[attribute + 1] = self.first_word[attribute] + words[attribute]
        self.bits = native.longs(buffers, "bits", self.first_word[self._count])
        self.impurity = 0.0

    def is_offered(self, attribute: int) -> bool:
        return self.allowed[attribute] > 0 and (
            not self._needs_gain or self.gains[attribute] > EPSILON
        )

    @property
    def gain(self) -> dict[str, float]:
        gains = {}
        for attribute in range(self._count):
            if self.is_offered(attribute):
                gains[self._names[attribute]] = self.gains[attribute]
        return gains

    def attributes(self) -> list[str]:
        return list(self.gain)

    def figure(self, name: str, attribute: int) -> float:
        """An item of one of the arrays, for the shown working."""
        return float(self._buffers[name][attribute])

    def _ratio(self, attribute: int) -> float:
        split_info = self.split_info[attribute]
        return self.gains[attribute] / split_info if split_info > 0 else 0.0

    def ratio(self, attribute: int) -> float:
        return self._ratio(range(self._count)[attribute])

    def average_gain(self) -> float:
        """Many-valued attributes are left out. With nothing to average, no gain is enough."""
        total, count = 0.0, 0
        for attribute in range(self._count):
            if self.allowed[attribute] and not self.many_valued[attribute]:
                total, count = total + self.gains[attribute], count + 1
        return total / count if count else native.inf

    def highest_ratio(self) -> str | None:
        """Only a decent gain may compete: a lopsided test has a high ratio even with a tiny gain."""
        winner, best = -1, 0.0 if self._needs_gain else -1.0
        least_gain = self.average_gain() - AVERAGE_SLACK
        for attribute in range(self._count):
            is_decent = self.allowed[attribute] and self.gains[attribute] >= least_gain
            if is_decent and self._ratio(attribute) > best + EPSILON:
                winner, best = attribute, self._ratio(attribute)
        return NO_TEST if winner < 0 else self._names[winner]

    def highest_beyond_luck(self, must_beat_luck: bool) -> str | None:
        """A tie goes to the earlier column."""
        winner, to_beat = -1, -_ROUNDING * self.impurity if must_beat_luck else -native.inf
        for attribute in range(self._count):
            merit = self.gains[attribute] - self.luck[attribute]
            if self.allowed[attribute] and merit > to_beat:
                winner, to_beat = attribute, merit + _ROUNDING * self.impurity
        return NO_TEST if winner < 0 else self._names[winner]
