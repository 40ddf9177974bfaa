"""Overfitting: the errors, and their parts, as a tree is allowed to grow less.

Bias and variance are Kohavi and Wolpert's. Trees learn from bootstrap samples and vote on the rows
that they did not see. For a row, variance is half the chance that two of the trees disagree, and
bias is the rest of their error, so it includes the table's own noise.
"""

import io
import random
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from example_class import LeafruleError
from leafrule.extras import require
from leafrule.judging.evaluation import evaluate, validated
from leafrule.judging.folds import Folds, bootstrap
from leafrule.models.tree.model import DecisionTree
from leafrule.wording import aligned, percent, printable
from leafrule.writing.markup import colour
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.runtime import progress
from leafrule_engine.runtime.buffers import Doubles

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_MOST_VOTED_ROWS = 5_000
_MOST_SETTINGS = 12


@frozen
class Point:
    setting: int
    leaves: int
    training_error: float
    validated_error: float
    bias: float
    variance: float


@frozen
class Curve:
    sweep: str  # min-leaf or max-depth.
    points: list[Point]

    @property
    def best(self) -> Point:
        """The least cross-validated error, and among equals the smallest tree."""
        return min(self.points, key=lambda point: (round(point.validated_error, 12), point.leaves))


def sweep_curve(
    examples: ExampleSet,
    sweep: str,
    values: Sequence[int] | None,
    folds: int,
    rounds: int,
    **options: Any,
) -> Curve:
    option, seed = sweep.replace("-", "_"), options.get("seed", 1)
    if options.get("algorithm") == "compact":
        raise LeafruleError("curve sweeps a tree's size, so it does not apply to a rule list")
    if option in options:
        raise LeafruleError(f"--{sweep} is what the curve varies; give its settings with --values")
    if rounds < 2:
        raise LeafruleError(f"--rounds must be 2 or more, not {rounds}")
    training, dealt = (
        TrainingSet.of(examples, options.get("n_jobs")),
        Folds.dealt(examples, folds, seed),
    )
    settings = sorted(set(values or _settings(training, sweep, options)))
    points = []
    for done, setting in enumerate(settings):
        with progress.step("sweeping", done, len(settings)):
            own: dict[str, Any] = options | {option: setting}
            tree = DecisionTree.learn(training, **own)
            held_out = validated(training, dealt, None, own).evaluation()
            errors = 1 - evaluate(tree, examples).accuracy, held_out.error
            parts = _bias_and_variance(training, rounds, seed, own)
            points.append(Point(setting, tree.rule_count, *errors, *parts))
    return Curve(sweep, points)


def _settings(training: TrainingSet, sweep: str, options: dict[str, Any]) -> list[int]:
    """From 1 to where the tree stops changing, evenly spaced on a logarithmic scale."""
    if sweep == "min-leaf":
        most = max(2, int(sum(training.sample().counts) / 4))
    else:
        grown: dict[str, Any] = options | {"unpruned": True, "confidence": None}
        most = max(1, *(leaf.depth for leaf in DecisionTree.learn(training, **grown).leaves()))
    if most <= _MOST_SETTINGS:
        return list(range(1, most + 1))
    steps = (most ** (step / (_MOST_SETTINGS - 1)) for step in range(_MOST_SETTINGS))
    return [int(float(f"{round(step):.2g}")) for step in steps]


def _bias_and_variance(
    training: TrainingSet, rounds: int, seed: int, options: dict[str, Any]
) -> tuple[float, float]:
    examples = training.examples
    rows = random.Random(seed).sample(range(len(examples)), min(len(examples), _MOST_VOTED_ROWS))
    voted = examples.take([row for row in rows if examples.labels[row] != MISSING])
    rows = [row for row in rows if examples.labels[row] != MISSING]
    votes: list[Counter[int]] = [Counter() for _ in rows]
    for repeats in _bootstraps(training, rounds, seed):
        tree = DecisionTree.learn(
            training.repeated(repeats), weights_are_repeats=examples.weights is None, **options
        )
        for row, tally, label in zip(rows, votes, tree.predict(voted).label, strict=True):
            if not repeats[row]:
                tally[label] += 1
    total = error = variance = 0.0
    weights = array("d", [1.0] * len(rows)) if voted.weights is None else voted.weights
    for tally, actual, weight in zip(votes, voted.labels, weights, strict=True):
        if (trees := tally.total()) > 1:
            agreeing = sum(count * (count - 1) for count in tally.values()) / (trees * (trees - 1))
            total += weight
            error += weight * (1 - tally[actual] / trees)
            variance += weight * (1 - agreeing) / 2
    return (max(0.0, error - variance) / total, variance / total) if total else (0.0, 0.0)


def _bootstraps(training: TrainingSet, rounds: int, seed: int) -> Iterator[Doubles]:
    """Every setting gets the same samples. One that has nothing to learn from is skipped."""
    usable = training.sample()
    for repeats in bootstrap(len(training.examples), rounds, seed):
        if any(repeats[row] for row in usable.rows):
            yield repeats


def curve_lines(curve: Curve) -> list[str]:
    header = (curve.sweep, "leaves", "training error", "cross-validated error", "bias", "variance")
    rows = [
        (
            str(each.setting),
            f"{each.leaves:,}",
            *map(percent, (each.training_error, each.validated_error, each.bias, each.variance)),
        )
        for each in curve.points
    ]
    best = curve.best
    return [
        *aligned([header, *rows], ">"),
        "",
        f"Best: --{curve.sweep} {best.setting}, with {percent(best.validated_error)} cross-validated error.",
        "Bias and variance add up to the error on rows left out of bootstrap samples; bias includes noise.",
    ]


def draw(curve: Curve, title: str, suffix: str) -> bytes:
    figure = require("matplotlib.figure", "plot", "drawing a curve").Figure(
        (13, 4.2), 120, layout="constrained"
    )
    figure.suptitle(printable(title), parse_math=False, fontsize=14)
    panels = (
        (
            "Error",
            "% of rows",
            (("training_error", "training"), ("validated_error", "cross-validated")),
        ),
        ("The error's parts", "% of rows", (("bias", "bias and noise"), ("variance", "variance"))),
        ("Size", "leaves", (("leaves", "leaves"),)),
    )
    settings, line_number = [point.setting for point in curve.points], 0
    for axes, (heading, unit, lines) in zip(figure.subplots(1, 3), panels, strict=True):
        for field, label in lines:
            heights = [
                getattr(point, field) * (1 if unit == "leaves" else 100) for point in curve.points
            ]
            axes.plot(
                settings,
                heights,
                marker="osD^v"[line_number],
                color=colour(line_number),
                label=label,
                clip_on=False,
            )
            line_number += 1
        axes.axvline(
            curve.best.setting, color="#777777", linestyle=":", label=f"best: {curve.best.setting}"
        )
        is_leaf_size = curve.sweep == "min-leaf"
        axes.set_xscale(
            "log" if min(settings) > 0 and max(settings) > 2 * _MOST_SETTINGS else "linear"
        )
        axes.set_xticks(
            settings, map(str, settings), fontsize=9, rotation=45 * (max(settings) > 999)
        )
        axes.set(
            title=heading,
            ylabel=unit,
            xlabel="minimum leaf size" if is_leaf_size else "maximum depth",
        )
        axes.set_ylim(bottom=0)
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(framealpha=1, edgecolor="white")
    picture = io.BytesIO()
    figure.savefig(picture, format=suffix.removeprefix("."))
    return picture.getvalue()
