"""Turns fitted terms into a card's lines, with points that a person can add."""

import math
from collections.abc import Iterator
from itertools import count

from attrs import evolve, frozen

from leafrule.learners.bins import unit_of
from leafrule.learners.scorecard.features import Term
from leafrule.learners.scorecard.fitting import Fit
from leafrule.models.scorecard.lines import Line, StraightEffect
from leafrule_engine.runtime.buffers import Doubles

DOUBLING = 10.0  # Rounding to whole points then moves a line's odds by 3.5% at most.
_STRAIGHT_ERROR = 0.6  # In points: the standard deviation that rounding a straight effect may add.
_NUMBER_ERROR = 0.02  # The same for any line towards a number, as a share of the residuals'.
_FINEST = 1e-4  # And at least this share of the target's.


@frozen
class Scale:
    """A fit's total t is worth `centre + unit * t` on the card."""

    centre: float
    unit: float


def rounded_card(fit: Fit, scale: Scale, weights: Doubles) -> tuple[float, list[Line]]:
    """The start, which is fitted again after the rounding, and the lines by importance.

    `weights` are those by which the fit's rows are counted.
    """
    error = abs(scale.unit) * max(_NUMBER_ERROR * math.sqrt(fit.noise), _FINEST)
    total = sum(fit.design.record(0, weights)[0])
    lines, points = [], fit.points[:1]
    for place, term in enumerate(fit.terms[1:], 1):
        counts, values, squares = fit.design.record(place, weights)
        spread = math.sqrt(max(0.0, squares / total - (values / total) ** 2))
        exact = fit.points[place] * scale.unit
        line, given = _line(fit, term, exact, spread, None if fit.is_logistic else error)
        points.append(given / scale.unit)
        if given and spread:
            lines.append(
                evolve(line, counts=tuple(counts), importance=float(f"{abs(given) * spread:.6g}"))
            )
    fit.take(fit.terms, points)
    fit.settle(only_start=True)
    start = scale.centre + scale.unit * fit.points[0]
    start = round(start) + 0.0 if fit.is_logistic else _to_within(start, error)
    return start, sorted(lines, key=lambda line: -line.importance)


def _line(
    fit: Fit, term: Term, exact: float, spread: float, error: float | None
) -> tuple[Line, float]:
    """The line, and its points for a value of 1. Without an `error`, points are whole."""
    if not term.stretch:
        points = round(exact) + 0.0 if error is None else _to_within(exact, error)
        conditions = tuple(fit.features[feature].condition(mask) for feature, mask in term.tests)
        return Line(points=points, conditions=conditions, counts=(), importance=0.0), points
    place, low, high = term.stretch
    feature, width = fit.features[place], high - low
    unit = unit_of(feature.attribute)
    if error is None:
        for step in _round_numbers(max(width / unit / max(1.0, abs(exact)), feature.is_whole)):
            points = round(exact * step * unit / width) + 0.0
            if abs(points * width / unit / step - exact) * spread <= _STRAIGHT_ERROR:
                break
    else:
        step = float(f"1e{math.floor(math.log10(width / unit / 2))}")
        steps = width / unit / step
        points = _to_within(exact / steps, error / steps / max(2 * spread, _FINEST))
    origin = feature.origin(low, high)
    effect = StraightEffect(feature.attribute, value=origin, low=low, high=high, step=step * unit)
    return Line(
        points=points, effect=effect, counts=(), importance=0.0
    ), points * width / effect.step


def _round_numbers(near: float) -> Iterator[float]:
    """1, 2, 5, 10 and so on, from the power of ten below a number."""
    for power in count(math.floor(math.log10(near))):
        yield from (float(f"{digit}e{power}") for digit in (1, 2, 5))


def _to_within(number: float, error: float) -> float:
    """With as few digits as keep it within the error."""
    return round(number, -math.floor(math.log10(2 * error))) + 0.0 if error else number
