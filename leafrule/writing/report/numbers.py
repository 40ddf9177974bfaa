"""What the report says of a number: its opening, and predicted against actual."""

from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from math import floor
from random import Random

from leafrule.judging.metrics import NumberEvaluation
from leafrule.judging.trials import Trial
from leafrule.wording import amount, percent
from leafrule.writing.report.charts import Axis, Chart
from leafrule.writing.report.layout import Layout, paragraph, side_by_side
from leafrule.writing.scores import figure, fixed

_MOST_DOTS = 2_000
_BARS_PER_TICK = 4


def opening(trial: Trial, result: NumberEvaluation, layout: Layout) -> str:
    usual, share = result.baseline or result, result.r_squared
    first = (
        f"On {amount(result.total)} {layout.rows}, the model's {trial.held_out.target.name} is off "
        f"by {figure(result.mae, 3)} on average, against {figure(usual.mae, 3)} for always "
        "answering with the mean."
    )
    sentences = [first]
    if share is not None:
        explained = percent(share, 0) if share > 0 else "none"
        sentences.append(f"It explains {explained} of the variation between rows.")
    sentences.append(
        f"Nine predictions in ten are within {figure(_within(trial, 0.9), 3)} of the truth."
    )
    tiles = [
        ("Average error (MAE)", figure(result.mae), f"always the mean: {figure(usual.mae)}"),
        ("Root mean squared error", figure(result.rmse), f"always the mean: {figure(usual.rmse)}"),
        ("R squared", fixed(share, 2), f"always the mean: {fixed(usual.r_squared, 2)}; best: 1"),
    ]
    return paragraph(" ".join(sentences), "lead") + layout.tiles(tiles)


def _rows(trial: Trial) -> list[tuple[float, float, float]]:
    """Predicted, actual and weight, of the rows that count."""
    rows = zip(trial.held_out.predicted, trial.held_out.actual, trial.held_out.weights, strict=True)
    return [row for row in rows if row[1] == row[1] and row[2]]


def _within(trial: Trial, share: float) -> float:
    """The size of error that this share of the rows do not exceed."""
    rows = sorted(_rows(trial), key=lambda row: abs(row[0] - row[1]))
    reached = list(accumulate(row[2] for row in rows))
    predicted, actual, _ = rows[bisect_left(reached, share * reached[-1] * (1 - 1e-12))]
    return abs(predicted - actual)


def details(trial: Trial, result: NumberEvaluation, layout: Layout) -> str:
    rows = _rows(trial)
    figures = [_scatter(rows, layout), _errors(rows, result, layout)]
    return f"<h2>The predictions</h2>\n{side_by_side(figures)}"


def _scatter(rows: list[tuple[float, float, float]], layout: Layout) -> str:
    drawn = [row[:2] for row in Random(1).sample(rows, min(len(rows), _MOST_DOTS))]
    ends = min(map(min, drawn)), max(map(max, drawn))
    chart = Chart(
        "Predicted against actual",
        Axis.over("Predicted", *ends, steps=6),
        Axis.over("Actual", *ends, steps=6),
    )
    chart.line([(tick, tick) for tick in chart.x.ticks], "guide")
    chart.dots(drawn, "speck", 2.5)
    some = f", for {len(drawn):,} drawn at random" * (len(drawn) < len(rows))
    caption = f"Each dot is a row{some}. On the dashed line, the prediction is exactly right."
    return layout.figure("Predicted against actual", chart, caption)


def _errors(
    rows: list[tuple[float, float, float]], result: NumberEvaluation, layout: Layout
) -> str:
    reach = 3 * result.rmse or 1.0
    x = Axis.over("Predicted minus actual", -reach, reach, steps=8)
    bars = (len(x.ticks) - 1) * _BARS_PER_TICK
    low, width = x.ticks[0], (x.ticks[-1] - x.ticks[0]) / bars
    shares: dict[int, float] = defaultdict(float)
    for predicted, actual, weight in rows:
        bar = min(max(floor((predicted - actual - low) / width), 0), bars - 1)
        shares[bar] += weight / result.total
    chart = Chart("The errors", x, Axis.of_shares("Rows", min(1.0, max(shares.values()))))
    for bar, share in sorted(shares.items()):
        chart.bar(low + bar * width, low + (bar + 1) * width, share)
    chart.line([(0, 0), (0, 1)], "guide")
    caption = (
        "To the right of the dashed line, the model says too much. The end bars take all beyond."
    )
    return layout.figure("Errors", chart, caption)
