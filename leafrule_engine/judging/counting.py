"""Counts of rows by class: for a confusion matrix, and for OneR's rules."""

from array import array
from typing import Any

from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Codes, Doubles, Ints, checked

_BUCKET_ROWS = 6  # In OneR, a range of a number needs this many rows of its own class.


def count_by_class(
    labels: Codes, classes: int, groups: Ints, width: int, weights: Doubles, chosen: Doubles
) -> Doubles:
    """The rows' weights times `chosen`: a line for each class, of `width` groups."""
    buffers, rows, table = Buffers(), len(labels), array("d", [0]) * classes * width
    label = native.codes(buffers, "labels", labels)
    group = native.ints(buffers, "groups", checked(groups, "i", rows, "the predictions"))
    weight = native.doubles(buffers, "weights", checked(weights, "d", rows, "weights"))
    repeats = native.doubles(buffers, "chosen", checked(chosen, "d", rows, "the chosen rows"))
    cells = native.doubles(buffers, "cells", table)
    for row in range(rows):
        if label[row] < classes:
            if not 0 <= group[row] < width:
                raise LeafruleError(f"a prediction of {group[row]} is not from 0 to {width - 1}")
            cells[label[row] * width + group[row]] += weight[row] * repeats[row]
    return table


class OneAttributeRules:
    """OneR's rules for one column at a time. Each row with a class and some weight counts once.

    `by_value` and `by_range` return the number of rules, and the class that they give every row.
    """

    def __init__(self, labels: Codes, weights: Doubles, classes: int) -> None:
        if classes < 1:
            raise LeafruleError("OneR needs a class")
        self._rows, self._classes = len(labels), classes
        self._buffers = buffers = Buffers()
        self._labels = native.codes(buffers, "labels", labels)
        given = checked(weights, "d", self._rows, "weights")
        self._weights = native.doubles(buffers, "weights", given)
        self._bucket = native.ints(buffers, "bucket", self._classes)
        self._tied = native.ints(buffers, "tied", self._classes)  # Of the rows with one value.
        self._training = native.ints(buffers, "training", self._rows)  # Rows, by rising value.

    def by_value(self, column: Codes, values: int) -> tuple[int, Codes]:
        """Each value, and "missing", predicts its commonest class."""
        if values < 0:
            raise LeafruleError(f"a column cannot have {values} values")
        buffers, found = Buffers(), array("H", [0]) * self._rows
        codes = native.codes(buffers, "codes", checked(column, "H", self._rows, "a column"))
        predicted = native.codes(buffers, "predicted", found)
        winners = native.codes(buffers, "winners", values + 1)
        counts = native.ints(buffers, "counts", (values + 1) * self._classes)
        for row in range(self._rows):
            if self._is_training(row):
                counts[min(codes[row], values) * self._classes + self._labels[row]] += 1
        for value in range(values + 1):
            winners[value] = self._commonest(native.ints_from(counts, value * self._classes))
        for row in range(self._rows):
            predicted[row] = winners[min(codes[row], values)]
        return values, found

    def by_range(self, column: Doubles, ranking: Ints, known: int) -> tuple[int, Codes]:
        """Each bucket of neighbouring values predicts its commonest class.

        `ranking` has the `known` rows with a value, by rising value, and then the others.
        """
        buffers, found = Buffers(), array("H", [0]) * self._rows
        values = native.doubles(buffers, "values", checked(column, "d", self._rows, "a column"))
        order = native.ints(buffers, "order", checked(ranking, "i", self._rows, "a ranking"))
        predicted = native.codes(buffers, "predicted", found)
        size = 0
        for place in range(self._rows):
            if not (0 <= order[place] < self._rows and 0 <= known <= self._rows):
                raise LeafruleError("a ranking names a row that the table does not have")
            self._training[size] = order[place]
            size += place < known and self._is_training(order[place])
        label = self._count(order, known, self._rows, self._tied)
        for place in range(known, self._rows):
            predicted[order[place]] = label
        start, answered, ranges, previous = 0, 0, 0, -1
        while start < size:
            start, label = self._fill_bucket(values, start, size)
            ranges, previous = ranges + (label != previous), label
            last, following = self._training[start - 1], self._training[min(start, size - 1)]
            boundary = (values[last] + values[following]) / 2
            while answered < known and (start == size or values[order[answered]] < boundary):
                predicted[order[answered]] = label
                answered += 1
        return ranges, found

    def count_right(self, predicted: Codes) -> int:
        buffers, right = Buffers(), 0
        labels = native.codes(buffers, "labels", checked(predicted, "H", self._rows, "predictions"))
        for row in range(self._rows):
            right += self._weights[row] > 0 and self._labels[row] == labels[row]
        return right

    def _fill_bucket(self, values: Any, start: int, size: int) -> tuple[int, int]:
        """Where the bucket that begins at a training row ends, and its class."""
        rows = self._training
        label = self._count(rows, start, start, self._bucket)
        while start < size:
            end = start + 1
            while end < size and values[rows[end]] == values[rows[start]]:
                end += 1
            differs = self._count(rows, start, end, self._tied) != label
            if differs and self._bucket[label] >= _BUCKET_ROWS:
                break
            for each in range(self._classes):
                self._bucket[each] += self._tied[each]
            start, label = end, self._commonest(self._bucket)
        return start, label

    def _is_training(self, row: int) -> bool:
        is_counted: bool = self._weights[row] > 0 and self._labels[row] < self._classes
        return is_counted

    def _count(self, order: Any, start: int, end: int, counts: Any) -> int:
        """Count some training rows afresh, and return their commonest class."""
        for label in range(self._classes):
            counts[label] = 0
        for place in range(start, end):
            if self._is_training(order[place]):
                counts[self._labels[order[place]]] += 1
        return self._commonest(counts)

    def _commonest(self, counts: Any) -> int:
        """A tie goes to the earliest class."""
        winner = 0
        for label in range(1, self._classes):
            if counts[label] > counts[winner]:
                winner = label
        return winner
