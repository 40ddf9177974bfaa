"""Naive Bayes, for mixed tables: Laplace's counts for values, and a normal curve for numbers.

A missing value is left out, in learning and in predicting.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from leafrule.judging.comparing.contender import Learned
from leafrule.wording import aligned, counted, percent
from leafrule.writing.scores import figure
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING, Attribute, Kind
from leafrule_engine.data.text import as_text

_DAY = 86_400_000  # Milliseconds.


def _priors(training: TrainingSet) -> Any:
    counts = np.asarray(training.sample().counts)
    smoothed = np.where(counts > 0, counts + 1, 0)
    return smoothed / smoothed.sum()


def _tables(training: TrainingSet) -> Iterator[tuple[Attribute, Any, Any]]:
    """Each useful attribute, its column, and by class: each value's share, or mean and deviation."""
    examples, sample = training.examples, training.sample()
    rows, classes = np.asarray(sample.rows), len(examples.target.values)
    labels, weights = (
        np.asarray(examples.labels)[rows].astype(int),
        np.asarray(sample.weights)[rows],
    )
    for attribute, column in zip(
        examples.attributes, map(np.asarray, examples.columns), strict=True
    ):
        cells = column[rows]
        if attribute.is_nominal:
            values = len(attribute.values)
            places = np.minimum(cells, values).astype(int) * classes + labels
            counts = (
                np.bincount(places, weights, (values + 1) * classes).reshape(-1, classes)[:-1] + 1
            )
            yield attribute, column, counts / counts.sum(axis=0)
        elif len(different := np.unique(cells[(known := np.isfinite(cells))])) > 1:
            least = np.ptp(different) / (len(different) - 1) / 6  # As in Weka.
            yield (
                attribute,
                column,
                _normal(cells[known], labels[known], weights[known], classes, least),
            )


def _normal(cells: Any, labels: Any, weights: Any, classes: int, least: float) -> Any:
    """A class that never has this value recorded is treated as an average one."""
    totals = np.bincount(labels, weights, classes)

    def by_class(numbers: Any, otherwise: float) -> Any:
        sums = np.bincount(labels, weights * numbers, classes)
        return np.divide(sums, totals, out=np.full(classes, otherwise), where=totals > 0)

    means = by_class(cells, cells.mean())
    variances = by_class((cells - means[labels]) ** 2, cells.var())
    return np.array([means, np.sqrt(variances + least**2)])


def probabilities(training: TrainingSet, rows: Any) -> Any:
    with np.errstate(all="ignore"):  # A class without rows has no chance, and its log is -inf.
        scores = np.tile(np.log(_priors(training)), (len(rows), 1))
        for attribute, column, table in _tables(training):
            cells = column[rows]
            if attribute.is_nominal:
                known = cells != MISSING
                scores[known] += np.log(table[cells[known]])
            else:
                found = -np.log(table[1]) - ((cells[:, None] - table[0]) / table[1]) ** 2 / 2
                scores += np.where(np.isfinite(found).all(axis=1, keepdims=True), found, 0)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def describe(training: TrainingSet, with_lines: bool) -> Learned:
    examples = training.examples
    per_class = 1 + sum(len(each.values) if each.is_nominal else 2 for each in examples.attributes)
    numbers = counted(per_class * len(examples.target.values), "number")
    return Learned(
        f"each value's odds: {numbers}, no rules", None, _lines(training) if with_lines else ()
    )


def _lines(training: TrainingSet) -> list[str]:
    rows = [["", *training.examples.target.values], ["prior", *map(percent, _priors(training))]]
    for attribute, _, table in _tables(training):
        name = attribute.name
        if attribute.is_nominal:
            pairs = zip(attribute.values, table, strict=True)
            rows += [[f"{name} = {value}", *map(percent, shares)] for value, shares in pairs]
        elif attribute.kind is Kind.DATE:
            rows.append(
                [
                    f"{name}, mean",
                    *(as_text(attribute.decode(round(x, -3))) for x in table[0].tolist()),
                ]
            )
            rows.append([f"{name}, deviation in days", *map(figure, table[1] / _DAY)])
        else:
            rows.append([f"{name}, mean", *map(figure, table[0])])
            rows.append([f"{name}, deviation", *map(figure, table[1])])
    return aligned(rows)
