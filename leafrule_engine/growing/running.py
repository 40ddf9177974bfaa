"""The criteria in the form that a search runs.

Everything here is multiplied by its weight N. With n of each class, that makes sums of one term for
each class, which are quick to keep up while a cut moves:

    N * entropy = N log2(N) - sum(n log2(n))        N * Gini = N - sum(n * n) / N

A number is measured from the node's mean. Its figures are the weight, the sum and, only for a
user's criterion, the sum of squares, which cancels out of a gain in variance.
"""

from math import isfinite
from numbers import Real
from typing import Any

from decision_tree_class import EPSILON, Criterion
from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Doubles, Ints, blank
from leafrule_engine.runtime.threads import PADDING
from leafrule_engine.tree.statistics import Statistics

_BITS_PER_NAT = 1.4426950408889634


class RunningCriterion:
    """One thread's figures for the node in hand. Only those at the `present` places are kept up.

    `whole` is the node's, `known` that of the rows that a test divides, and `left` that of one side.
    The first `weighed` of the present places add up to a set's weight.
    """

    def __init__(self, statistics: Statistics, logs: Any) -> None:
        self._statistics, self._buffers = statistics, Buffers()
        self.width, self.is_number = statistics.width, statistics.classes == 0
        self.is_bounded, self.has_exact_bound = True, True
        room = self.width + PADDING
        self.present = native.ints(self._buffers, "present", room)
        self.whole = native.doubles(self._buffers, "whole", room)
        self.known = native.doubles(self._buffers, "known", room)
        self.left = native.doubles(self._buffers, "left", room)
        self._right = native.doubles(self._buffers, "right", room)
        self._logs, self._log_count = native.doubles(self._buffers, "logs", logs), len(logs)

    def begin(self, node: int, are_weights_whole: bool) -> None:
        figures = native.doubles_from(self._statistics.figures, node * self.width)
        self.weight, self.count = self._statistics.weight[node], 0
        for place in range(self.width):
            self.present[self.count], self.whole[place] = place, figures[place]
            self.count += self.is_number or figures[place] > 0
        self.weighed, self._is_tabled = (
            self.count,
            are_weights_whole and self.weight < self._log_count,
        )
        if self.is_number:
            self.mean, self.whole[1], self.weighed = figures[1], 0.0, 1
            self.count -= self.is_bounded
        self._whole_impurity = self.impurity(self.whole)
        self.mixed = figures[2] if self.is_number else self._whole_impurity
        self._is_whole = False
        self.know_all()

    def know_all(self) -> None:
        """Let a test divide all of the node's rows."""
        if not self._is_whole:
            for index in range(self.count):
                self.known[self.present[index]] = self.whole[self.present[index]]
            self.known_weight, self._before, self._is_whole = (
                self.weight,
                self._whole_impurity,
                True,
            )

    def know_all_but(self, missing: Doubles) -> None:
        for index in range(self.count):
            place = self.present[index]
            self.known[place] = self.whole[place] - missing[place]
        self.known_weight, self._before = self.weight_of(self.known), self.impurity(self.known)
        self._is_whole = False

    def weight_of(self, figures: Doubles) -> float:
        total = 0.0
        for index in range(self.weighed):
            total += figures[self.present[index]]
        return total

    def x_log_x(self, x: float) -> float:
        """Most counts are whole numbers, whose terms were worked out beforehand."""
        if self._is_tabled:
            return self._logs[native.whole(x)]
        if x < self._log_count and x == native.whole(x):
            return self._logs[max(0, native.whole(x))]
        return x * native.log2(x) if x >= EPSILON else 0.0

    def impurity(self, figures: Doubles) -> float:
        return 0.0

    def cut_gain(self, below: float, moved: int) -> float:
        """Of dividing `known` into `left` and the rest.

        `moved` is the one class that has changed since the last call, or -1.
        """
        RunningCriterion._find_right(self)
        return self._before - self.impurity(self.left) - self.impurity(self._right)

    def _find_right(self) -> None:
        for index in range(self.count):
            place = self.present[index]
            self._right[place] = self.known[place] - self.left[place]

    def lines_gain(self, table: Doubles, lines: Ints, count: int, values: int) -> float:
        """Of giving a branch to each of a table's lines. Only those listed have rows."""
        gain = self._before
        for index in range(count):
            gain -= self.impurity(native.doubles_from(table, lines[index] * self.width))
        return gain

    def bound(self, share: float) -> float:
        """For a number or two classes, of which one has this share.

        No cut gains more than this many times the squared error that it saves.
        """
        return 1.0


class RunningVariance(RunningCriterion):
    def impurity(self, figures: Doubles) -> float:
        return -figures[1] * figures[1] / figures[0] if figures[0] > 0 else 0.0


class RunningGini(RunningCriterion):
    def impurity(self, figures: Doubles) -> float:
        total = squares = 0.0
        for index in range(self.count):
            count = figures[self.present[index]]
            total, squares = total + count, squares + count * count
        return total - squares / total if total >= EPSILON else 0.0

    def bound(self, share: float) -> float:
        return 2.0


class RunningPairwise(RunningGini):
    def impurity(self, figures: Doubles) -> float:
        return RunningGini.impurity(self, figures) / 2

    def bound(self, share: float) -> float:
        return 1.0


class RunningEntropy(RunningCriterion):
    def __init__(self, statistics: Statistics, logs: Any) -> None:
        RunningCriterion.__init__(self, statistics, logs)
        self.has_exact_bound, self._terms = False, 0.0

    def impurity(self, figures: Doubles) -> float:
        total = terms = 0.0
        for index in range(self.count):
            count = figures[self.present[index]]
            total, terms = total + count, terms + RunningCriterion.x_log_x(self, count)
        return RunningCriterion.x_log_x(self, total) - terms

    def cut_gain(self, below: float, moved: int) -> float:
        if moved >= 0:
            self._terms -= self._right[moved]
            self._terms += RunningEntropy._both_terms(self, moved)
        else:
            terms = 0.0
            for index in range(self.count):
                terms += RunningEntropy._both_terms(self, self.present[index])
            self._terms = terms
        sides = RunningCriterion.x_log_x(self, below) + RunningCriterion.x_log_x(
            self, self.known_weight - below
        )
        return self._before - (sides - self._terms)

    def _both_terms(self, label: int) -> float:
        """One class's terms on the two sides, which `_right` keeps in this criterion."""
        left = self.left[label]
        self._right[label] = both = RunningCriterion.x_log_x(self, left) + RunningCriterion.x_log_x(
            self, self.known[label] - left
        )
        return both

    def bound(self, share: float) -> float:
        """Entropy's gain never exceeds the chi-squared statistic, in bits."""
        return _BITS_PER_NAT / max(share * (1 - share), EPSILON * EPSILON)


class UsersCriterion(RunningCriterion):
    """Asks a `Criterion` in Python. The first exception is kept in `error`, for the builder."""

    def __init__(self, statistics: Statistics, logs: Any, criterion: Criterion) -> None:
        RunningCriterion.__init__(self, statistics, logs)
        self.is_bounded = self.has_exact_bound = False
        self._criterion = criterion
        self.error: BaseException | None = None

    def impurity(self, figures: Doubles) -> float:
        return self._ask_impurity(figures)

    def cut_gain(self, below: float, moved: int) -> float:
        RunningCriterion._find_right(self)
        return self._ask_of_sides()

    def lines_gain(self, table: Doubles, lines: Ints, count: int, values: int) -> float:
        return self._ask_of_lines(table, values)

    def _ask_impurity(self, figures: Doubles) -> float:
        weight = self.weight_of(figures)
        return weight * self._ask("impurity", self._listed(figures)) if weight >= EPSILON else 0.0

    def _ask_of_sides(self) -> float:
        sides = [self._listed(self.left), self._listed(self._right)]
        return self.known_weight * self._ask("gain", sides)

    def _ask_of_lines(self, table: Doubles, values: int) -> float:
        lines = []
        for line in range(values):
            lines.append(self._listed(native.doubles_from(table, line * self.width)))
        return self.known_weight * self._ask("gain", lines)

    def _listed(self, figures: Doubles) -> list[float]:
        if self.is_number:
            weight, total, mean = figures[0], figures[1], self.mean
            return [weight, total + weight * mean, figures[2] + mean * (2 * total + weight * mean)]
        counts = [0.0] * self.width
        for index in range(self.count):
            count = figures[self.present[index]]
            counts[self.present[index]] = count if count > EPSILON * EPSILON * self.weight else 0.0
        return counts

    def _ask(self, method: str, argument: list[Any]) -> float:
        if self.error is not None:
            return 0.0
        try:
            answer = getattr(self._criterion, method)(argument)
            if isinstance(answer, Real) and isfinite(answer):
                return float(answer)
            name = type(self._criterion).__name__
            raise LeafruleError(f"{name}.{method} must give a finite number, not {answer!r}")
        except BaseException as error:
            self.error = error
            return 0.0


def log_table(count: int) -> Any:
    """x * log2(x) for the whole numbers below `count`."""
    buffers, table = Buffers(), blank("d", count)
    logs = native.doubles(buffers, "logs", table)
    for number in range(1, count):
        logs[number] = number * native.log2(number)
    return table
