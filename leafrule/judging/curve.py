"""Overfitting and learning curves: the error, and its parts, as a tree's size or its rows vary.

Every held-out figure comes from the same fits: rounds of cross-validation, each dealt afresh. So
each row is predicted once a round. Variance is half the mean squared distance between two rounds'
predictions, and bias is the rest of their squared error, so it includes the table's own noise.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, compress
from operator import ne
from random import Random
from typing import Any, NamedTuple

from attrs import frozen

from example_class import LeafruleError
from leafrule.judging.fits import run_fits
from leafrule.judging.folds import Folds
from leafrule.judging.held_out import predict_rows
from leafrule.judging.sweeps import SWEEPS, Sweep
from leafrule.models.tree.model import DecisionTree
from leafrule_engine.algorithms import ALGORITHMS
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.judging.rows import gather, sum_errors
from leafrule_engine.options import require
from leafrule_engine.predictions import Predictions
from leafrule_engine.runtime.buffers import Doubles, Ints, view

# With more folds, the trees learn from nearly the same rows, and their variance passes for bias.
FOLDS = 2
MOST_ROUNDS, _LEAST_ROUNDS = 10, 2
_MOST_WORK = 2_000_000  # Rounds, times rows, times what a row costs: a few seconds' worth.
_LEAST_SAMPLE = 100
_FRAGMENTS = 4  # A row without a tested value goes down every branch, so their costs multiply.


@frozen
class Point:
    """For classes, squared errors are halved, so that a sure tree's equals its error rate."""

    setting: int
    leaves: int | None  # Of the tree from all the rows, which a sweep of rows does not have.
    training_error: float | None
    validated_error: float
    squared_error: float
    bias: float
    variance: float


@frozen
class Curve:
    sweep: str
    measure: str  # What the errors are: error, weighted error, cost or squared error.
    method: str
    rows: int  # Those that were used.
    points: list[Point]

    @property
    def best(self) -> Point:
        """The least cross-validated error, and among equals the smallest tree."""
        return min(self.points, key=lambda x: (float(f"{x.validated_error:.10g}"), x.leaves or 0))


class _Fit(NamedTuple):
    leaves: int
    predictions: Predictions


def sweep_curve(
    examples: ExampleSet,
    sweep: str,
    values: Sequence[int] | None = None,
    folds: int | None = None,
    rounds: int | None = None,
    sample: int | None = None,
    **options: Any,
) -> Curve:
    """Unless told, a large table gets fewer rounds, and then a sample of its rows."""
    if options["algorithm"] not in ALGORITHMS:
        raise LeafruleError(f"curve varies a tree, so it does not apply to {options['algorithm']}")
    if sweep.replace("-", "_") in options:
        raise LeafruleError(f"--{sweep} is what the curve varies; give its settings with --values")
    require(rounds is None or rounds >= _LEAST_ROUNDS, "rounds", rounds, "2 or more")
    require(sample is None or sample >= 2, "sample", sample, "2 or more")
    seed, affordable = options.get("seed", 1), _MOST_WORK // _row_cost(examples, options)
    rows = min(len(examples), sample or max(_LEAST_SAMPLE, affordable // _LEAST_ROUNDS))
    rounds = rounds or min(MOST_ROUNDS, max(_LEAST_ROUNDS, affordable // rows))
    drawn = f", on a sample of {rows:,} of the {len(examples):,} rows" * (rows < len(examples))
    if drawn:
        examples = examples.take(sorted(Random(seed).sample(range(len(examples)), rows)))
    count = FOLDS if folds is None else folds
    dealt = [Folds.dealt(examples, count, seed + turn) for turn in range(rounds)]
    training = TrainingSet.of(examples, options.get("n_jobs"))
    varied = SWEEPS[sweep](training, options)
    judge = _Judge(training, options.get("class_weight"), training.costs(options.get("cost")))
    points = list(_points(varied, varied.settings(values, dealt), dealt, judge))
    return Curve(sweep, judge.measure, f"{rounds} rounds of {dealt[0].method}{drawn}", rows, points)


def _row_cost(examples: ExampleSet, options: dict[str, Any]) -> int:
    """Roughly, in cells. A test of a many-valued column makes a node for every value."""
    cost = 24 + len(examples.attributes) + len(examples.target.values)
    if options["algorithm"] == "cart":  # Each fit is itself cross-validated.
        return cost * (1 if options.get("unpruned") else 8)
    cost += max((len(each.values) for each in examples.attributes), default=0) // 40
    return round(cost * (1 + _FRAGMENTS * _missing_share(examples)) ** 2)


def _missing_share(examples: ExampleSet) -> float:
    """Of the cells in some evenly spread rows."""
    step = max(1, len(examples) // _LEAST_SAMPLE)
    cells = [
        cell == MISSING if attribute.is_nominal else cell != cell
        for attribute, column in zip(examples.attributes, examples.columns, strict=True)
        for cell in view(column)[::step]
    ]
    return math.fsum(cells) / max(1, len(cells))


def _points(
    sweep: Sweep, settings: list[int], dealt: list[Folds], judge: "_Judge"
) -> Iterator[Point]:
    training, examples = sweep.training, sweep.training.examples
    every_row = array("i", range(len(examples)))

    def fit(job: tuple[int, int] | None, threads: int) -> tuple[Ints, list[_Fit]]:
        def tested(tree: DecisionTree) -> _Fit:
            return _Fit(tree.rule_count, predict_rows(tree, examples, rows, True, threads))

        part, rows = dealt[job[0]].split(training, job[1]) if job else (training, every_row)
        return rows, list(map(tested, sweep.trees(part, settings, threads, str(job))))

    count = dealt[0].count
    jobs = [(turn, fold) for turn in range(len(dealt)) for fold in range(count)]
    whole = [None] * sweep.has_whole_tree
    found = run_fits(fit, [*whole, *jobs], "sweeping", sweep.options.get("n_jobs"))
    own = found.pop(0)[1] if whole else None
    by_round = [found[first : first + count] for first in range(0, len(found), count)]
    places = [_places(_joined([rows for rows, _ in folds])) for folds in by_round]
    for place, setting in enumerate(settings):
        answers = [
            _in_order([fits[place].predictions for _, fits in folds], order)
            for folds, order in zip(by_round, places, strict=True)
        ]
        leaves = own and own[place].leaves
        fitted = own and judge.error(_in_order([own[place].predictions], every_row))
        yield Point(setting, leaves, fitted, *judge.parts(answers))  # type: ignore[arg-type]


class _Answers(NamedTuple):
    """For every row, in the table's order."""

    labels: Sequence[int]  # Empty for a number.
    figures: Doubles  # The numbers; or all the rows' shares of one class after another.


def _joined(parts: Sequence[Any]) -> Any:
    return array(parts[0].typecode, b"".join(parts))


def _places(rows: Ints) -> Ints:
    """Where each of the table's rows stands in a list of them all."""
    return array("i", sorted(range(len(rows)), key=rows.__getitem__))


def _in_order(folds: Sequence[Predictions], places: Ints) -> _Answers:
    if not (classes := len(folds[0].classes)):
        return _Answers((), gather(_joined([each.value for each in folds]), places))
    shares = _joined([each.distribution for each in folds])
    by_class = [gather(shares[label::classes], places) for label in range(classes)]
    return _Answers(gather(_joined([each.label for each in folds]), places), _joined(by_class))


@frozen(eq=False, slots=False)
class _Judge:
    """Weighs the rows as the learner does."""

    training: TrainingSet
    class_weight: Any
    costs: tuple[float, ...]

    @property
    def measure(self) -> str:
        if not self.training.examples.target.is_nominal:
            return "squared error"
        return "weighted " * bool(self.class_weight) + ("cost" if self.costs else "error")

    @cached_property
    def _weights(self) -> Doubles:
        """They add up to 1. A row without a target has none."""
        sample, weights = self.training.sample(self.class_weight), array("d")
        known, total = set(sample.rows), sample.total
        weights.extend(x / total if n in known else 0.0 for n, x in enumerate(sample.weights))
        return weights

    @cached_property
    def _truth(self) -> tuple[Doubles, Doubles]:
        """Perfect figures, and their weights."""
        examples = self.training.examples
        if not examples.target.is_nominal:
            return examples.labels, self._weights
        classes, labels = len(examples.target.values), view(examples.labels)
        shares = array("d", [0.0]) * (classes * len(labels))
        for row, label in enumerate(labels):
            if label < classes:
                shares[label * len(labels) + row] = 1.0
        return shares, array("d", (weight / 2 for weight in self._weights)) * classes

    @cached_property
    def _losses(self) -> Sequence[float]:
        """Of getting each row wrong."""
        pairs = zip(self._weights, view(self.training.examples.labels), strict=True)
        return [x and x * self.costs[label] for x, label in pairs] if self.costs else self._weights

    def _distance(self, one: Doubles, other: Doubles) -> float:
        return sum_errors(one, other, self._truth[1])[3]

    def error(self, answers: _Answers) -> float:
        if not answers.labels:
            return self._distance(self._truth[0], answers.figures)
        is_wrong = map(ne, answers.labels, view(self.training.examples.labels))
        return math.fsum(compress(self._losses, is_wrong))

    def parts(self, rounds: Sequence[_Answers]) -> tuple[float, float, float, float]:
        """The error, the squared error, and its bias and variance."""
        squared = math.fsum(self._distance(self._truth[0], x.figures) for x in rounds) / len(rounds)
        apart = [self._distance(a.figures, b.figures) for a, b in combinations(rounds, 2)]
        variance = min(squared, math.fsum(apart) / len(apart) / 2)
        return (
            math.fsum(map(self.error, rounds)) / len(rounds),
            squared,
            squared - variance,
            variance,
        )
