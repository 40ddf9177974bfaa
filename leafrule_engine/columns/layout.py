"""The coded columns as one matrix, and the rows that one tree learns from."""

from collections.abc import Sequence
from typing import Any

from decision_tree_class import EPSILON
from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, blank, checked
from leafrule_engine.runtime.task import Task

_BLOCK = 512  # Rows of the matrix, which stay in the cache while they are filled.
_MISSING = 0xFFFF
_LARGEST = 1e100  # Of a target or a sum of weights, so that squares stay finite.


class CodeMatrix(Task):
    """One line for each row, so that a node reads a row's codes at once.

    Each coded column has a *slot*. A missing value's code is the slot's number of values.
    """

    def __init__(self, rows: int, columns: Sequence[Any], values: Sequence[int]) -> None:
        self._buffers = buffers = Buffers()
        self.rows, self.width = rows, len(columns)
        views = [checked(column, "H", rows, "a nominal column") for column in columns]
        self._columns = native.codes_table(buffers, "columns", views)
        self.values = native.ints(buffers, "values", self.width)
        self._missing = native.ints(buffers, "missing", self.width)
        self._strays = native.ints(buffers, "strays", self.width)
        self.codes = native.codes(buffers, "codes", rows * self.width)
        for slot in range(self.width):
            self.values[slot] = max(0, min(values[slot], _MISSING))
        self.run()

    def _work(self) -> None:
        first, width, codes = 0, self.width, self.codes
        while first < self.rows:
            last = min(first + _BLOCK, self.rows)
            for slot in range(width):
                column, values = self._columns[slot], self.values[slot]
                missing = strays = 0
                for row in range(first, last):
                    missing |= column[row] >= values
                    strays |= (column[row] >= values) & (column[row] != _MISSING)
                for row in range(first, last):
                    codes[row * width + slot] = min(column[row], values)
                self._missing[slot] |= missing
                self._strays[slot] |= strays
            first = last

    def weights_by_code(self, slot: int, sample: "Sample") -> Any:
        """The sum of the rows' weights for each value, and then that of the missing values."""
        if not 0 <= slot < self.width or sample.length != self.rows:
            raise LeafruleError("the sample or the slot is not of this matrix")
        buffers, sums = Buffers(), blank("d", self.values[slot] + 1)
        total = native.doubles(buffers, "sums", sums)
        for row in range(self.rows):
            total[min(self._columns[slot][row], self.values[slot])] += sample.weight[row]
        return sums

    def has_missing(self, slot: int) -> bool:
        return bool(self._buffers["missing"][slot])

    def has_strays(self, slot: int) -> bool:
        """Whether a code stands for no value, and is not the mark of a missing one."""
        return bool(self._buffers["strays"][slot])


class Sample:
    """The rows that one tree learns from: those with a target and some weight.

    A row's weight is its own, times its repeats, times its class's factor. `classes` is 0 where
    the target is a number.
    """

    def __init__(
        self, targets: Any, classes: int, own: Any, repeats: Any, factors: Sequence[float]
    ) -> None:
        self._buffers = buffers = Buffers()
        self.length, self.classes = len(targets), max(0, classes)
        self.row = native.ints(buffers, "rows", self.length)
        self.weight = native.doubles(buffers, "weights", self.length)  # By row.
        self.target = native.doubles(buffers, "targets", self.length)  # By row. NaN is missing.
        self._read_targets(targets)
        for row in range(self.length):
            self.weight[row] = 1.0
        self._multiply(own)
        self._weigh_classes(factors)
        self.lightest = native.inf  # One repeat of the lightest row.
        for row in range(self.length):
            if self.weight[row] > 0 and self.target[row] == self.target[row]:
                self.lightest = min(self.lightest, self.weight[row])
        self._multiply(repeats)
        self._list_rows()

    def _read_targets(self, targets: Any) -> None:
        if self.classes == 0:
            numbers = native.doubles(self._buffers, "given", targets)
            for row in range(self.length):
                self.target[row] = numbers[row]
                if abs(numbers[row]) > _LARGEST:
                    raise LeafruleError(f"the target in row {row + 1} is too large: {numbers[row]}")
            return
        labels = native.codes(self._buffers, "given", checked(targets, "H", self.length, "labels"))
        for row in range(self.length):
            self.target[row] = labels[row] if labels[row] < self.classes else native.nan
            if self.classes <= labels[row] < _MISSING:
                raise LeafruleError(f"row {row + 1} has the code {labels[row]}, which is no class")

    def _multiply(self, given: Any) -> None:
        if given is not None:
            by = native.doubles(self._buffers, "by", checked(given, "d", self.length, "weights"))
            for row in range(self.length):
                if not by[row] >= 0:
                    raise LeafruleError(f"row {row + 1} has the weight {by[row]}, not 0 or more")
                self.weight[row] *= by[row]

    def _weigh_classes(self, factors: Sequence[float]) -> None:
        if factors:
            factor = native.doubles(self._buffers, "factors", self.classes)
            for label in range(self.classes):
                factor[label] = factors[label]
            for row in range(self.length if self.classes else 0):
                if self.target[row] == self.target[row]:
                    self.weight[row] *= factor[native.whole(self.target[row])]

    def _list_rows(self) -> None:
        counts = native.doubles(self._buffers, "counts", self.classes)
        size = members = 0
        total = 0.0
        for row in range(self.length):
            if self.weight[row] > 0:
                members += 1
                if self.target[row] == self.target[row]:
                    self.row[size] = row
                    size, total = size + 1, total + self.weight[row]
                    if self.classes:
                        counts[native.whole(self.target[row])] += self.weight[row]
        self.size, self.members, self.total = size, members, total

    def check(self) -> "Sample":
        if not self.size:
            raise LeafruleError(
                "there is no row with a class and a weight above zero to learn from"
            )
        if not EPSILON <= self.total < _LARGEST:
            raise LeafruleError("the rows' weights must add up to between 0.000001 and 1e100")
        return self

    @property
    def rows(self) -> Any:
        return self._buffers["rows"][: self.size].toreadonly()

    @property
    def weights(self) -> Any:
        """By row; 0 outside the training set, which includes its rows without a class."""
        return self._buffers["weights"].toreadonly()

    @property
    def counts(self) -> Any:
        """By class."""
        return self._buffers["counts"].toreadonly()


def median_place(weights: Any) -> int:
    """The first place at which half of the weight is reached."""
    buffers, count, total = Buffers(), len(weights), 0.0
    weight = native.doubles(buffers, "weights", weights)
    for place in range(count):
        total += weight[place]
    left = total / 2 * (1 - 1e-12)  # So that rounding does not settle an exact half.
    for place in range(count):
        left -= weight[place]
        if left <= 0:
            return place
    return 0
