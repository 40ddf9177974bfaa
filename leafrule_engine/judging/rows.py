"""Picking a fold's rows out of whole columns, and summing the errors made on them."""

from array import array
from typing import Any

from example_class import LeafruleError
from leafrule_engine.runtime import native
from leafrule_engine.runtime.buffers import Buffers, Codes, Doubles, Ints, checked


def split(fold_of: Ints, fold: int) -> tuple[Ints, Doubles]:
    """A fold's rows; and for each row of the table, 0 if it is one of them and otherwise 1."""
    buffers, length = Buffers(), len(fold_of)
    inside, outside = array("i", [0]) * length, array("d", [0]) * length
    folds = native.ints(buffers, "folds", fold_of)
    rows, repeats = native.ints(buffers, "rows", inside), native.doubles(buffers, "rest", outside)
    size = 0
    for row in range(length):
        rows[size] = row
        size += folds[row] == fold
        repeats[row] = folds[row] != fold
    return inside[:size], outside


def gather(column: Any, rows: Ints) -> Any:
    """Some rows of a column of codes, or of one of numbers."""
    buffers, length, size = Buffers(), len(column), len(rows)
    picked = array(memoryview(column).format, [0]) * size
    row = native.ints(buffers, "rows", rows)
    for place in range(size):
        if not 0 <= row[place] < length:
            raise LeafruleError(f"there is no row {row[place]}")
    if picked.typecode == "H":
        codes, into = native.codes(buffers, "codes", column), native.codes(buffers, "to", picked)
        for place in range(size):
            into[place] = codes[row[place]]
    else:
        numbers, to = native.doubles(buffers, "all", column), native.doubles(buffers, "to", picked)
        for place in range(size):
            to[place] = numbers[row[place]]
    return picked


def sum_errors(actual: Doubles, predicted: Doubles, weights: Doubles) -> tuple[float, ...]:
    """Weighted sums over the rows with a number: of 1, the error, its size, and its square."""
    buffers, size = Buffers(), len(actual)
    truth = native.doubles(buffers, "actual", actual)
    guess = native.doubles(buffers, "predicted", checked(predicted, "d", size, "the predictions"))
    weight = native.doubles(buffers, "weights", checked(weights, "d", size, "weights"))
    total = net = absolute = squared = 0.0
    for row in range(size):
        if truth[row] == truth[row]:
            error = truth[row] - guess[row]
            total += weight[row]
            net += weight[row] * error
            absolute += weight[row] * abs(error)
            squared += weight[row] * error * error
    return total, net, absolute, squared


def widened(labels: Codes) -> Ints:
    buffers, size = Buffers(), len(labels)
    wide = array("i", [0]) * size
    label, into = native.codes(buffers, "labels", labels), native.ints(buffers, "wide", wide)
    for row in range(size):
        into[row] = label[row]
    return wide


def weigh_class(
    labels: Codes, classes: int, positive: int, weights: Doubles
) -> tuple[Doubles, Doubles]:
    """Each row's weight if it is of one class, or else 0; and its weight if it is of another."""
    buffers, size = Buffers(), len(labels)
    inside, outside = array("d", [0]) * size, array("d", [0]) * size
    label = native.codes(buffers, "labels", labels)
    weight = native.doubles(buffers, "weights", checked(weights, "d", size, "weights"))
    hit, other = native.doubles(buffers, "in", inside), native.doubles(buffers, "out", outside)
    for row in range(size):
        if label[row] == positive:
            hit[row] = weight[row]
        elif label[row] < classes:
            other[row] = weight[row]
    return inside, outside
