"""OneR, as Weka has it: the one attribute whose values best predict the class. It counts rows."""

from typing import NamedTuple

from leafrule_engine.flat import majority
from leafrule_engine.runtime.buffers import Codes, Doubles, Ints, codes, doubles, ints, view
from leafrule_engine.runtime.switch import Kernel, helper
from leafrule_engine.training import TrainingSet

BUCKET_ROWS = 6  # A range of a number needs this many rows of its own class.


class OneRule(NamedTuple):
    right: float  # Training rows.
    attribute: int
    branches: int
    predicted: Codes  # For every row.


class _Rows(NamedTuple):
    size: int
    classes: int
    labels: Codes
    weights: Doubles  # Above 0 for a training row.
    predicted: Codes


def one_r(training: TrainingSet) -> OneRule:
    examples, sample = training.examples, training.sample()
    size, classes = len(examples), len(sample.counts)
    best = OneRule(-1.0, -1, 1, codes(size, majority(sample.counts, 0, classes)))
    for number, attribute in enumerate(examples.attributes):
        rows = _Rows(size, classes, view(examples.labels), sample.weights, codes(size))
        if attribute.is_nominal:
            branches = len(attribute.values)
            counts = doubles((branches + 1) * classes)
            _by_value.run(rows, training.columns.codes[number], branches, counts)
        else:
            order, known = training.ranking.rows[number], training.ranking.known[number]
            values, counts = training.columns.numbers[number], doubles(classes)
            branches = _by_range.run(rows, values, order, known, counts, counts[:], ints(size))
        if branches and (right := _count_right.run(rows)) > best.right:
            best = OneRule(right, number, branches, rows.predicted)
    return best


@helper
def _is_training(rows: _Rows, row: int) -> bool:
    return rows.weights[row] > 0 and rows.labels[row] < rows.classes


@Kernel
def _count_right(rows: _Rows) -> int:
    right = 0
    for row in range(rows.size):
        right += rows.weights[row] > 0 and rows.labels[row] == rows.predicted[row]
    return right


@Kernel
def _by_value(rows: _Rows, column: Codes, values: int, counts: Doubles) -> None:
    """Each value, and "missing", predicts its commonest class."""
    for row in range(rows.size):
        if _is_training(rows, row):
            counts[min(column[row], values) * rows.classes + rows.labels[row]] += 1
    for row in range(rows.size):
        rows.predicted[row] = majority(
            counts, min(column[row], values) * rows.classes, rows.classes
        )


@helper
def _count_classes(rows: _Rows, order: Ints, start: int, end: int, counts: Doubles) -> int:
    """Count some training rows afresh, and return their commonest class."""
    for label in range(rows.classes):
        counts[label] = 0.0
    for place in range(start, end):
        if _is_training(rows, order[place]):
            counts[rows.labels[order[place]]] += 1
    return majority(counts, 0, rows.classes)


@Kernel
def _by_range(
    rows: _Rows,
    values: Doubles,
    order: Ints,
    known: int,
    bucket: Doubles,
    group: Doubles,
    own: Ints,
) -> int:
    """Each bucket of neighbouring values predicts its commonest class. Returns the ranges."""
    size = 0
    for place in range(known):
        own[size] = order[place]
        size += _is_training(rows, order[place])
    lacking = _count_classes(rows, order, known, rows.size, group)
    for place in range(known, rows.size):
        rows.predicted[order[place]] = lacking
    start, answered, ranges, previous = 0, 0, 0, -1
    while start < size:
        label = _count_classes(rows, own, start, start, bucket)
        while start < size:
            end = start + 1
            while end < size and values[own[end]] == values[own[start]]:
                end += 1
            if (
                _count_classes(rows, own, start, end, group) != label
                and bucket[label] >= BUCKET_ROWS
            ):
                break
            for each in range(rows.classes):
                bucket[each] += group[each]
            start, label = end, majority(bucket, 0, rows.classes)
        ranges, previous = ranges + (label != previous), label
        boundary = (values[own[start - 1]] + values[own[min(start, size - 1)]]) / 2
        while answered < known and (start == size or values[order[answered]] < boundary):
            rows.predicted[order[answered]] = label
            answered += 1
    return ranges
