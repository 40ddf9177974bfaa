"""A scorecard's computation: each line's points, their total, and what that means."""

from leafrule.models.computation import (
    Apply,
    Case,
    Cell,
    Computation,
    Expression,
    Name,
    When,
    apply,
    first_of,
    first_within,
)
from leafrule.models.scorecard.lines import Line
from leafrule.models.scorecard.model import Scorecard
from leafrule_engine.conditions import Above, AtMost, IsMissing

_MOST_DOUBLINGS = 1000.0  # Beyond these, a double overflows, and some databases raise an error.


def computation(card: Scorecard, ranked: int | None) -> Computation:
    found = Computation()
    lines = found.stage(**{f"line_{n}": _points(line) for n, line in enumerate(card.lines, 1)})
    steps = {"total": apply("sum", float(card.start), *lines)}
    sizes = [apply("abs", line) for line in lines]
    if ranked is not None and lines:
        steps["largest"] = apply("greatest", *sizes)
    total = found.stage(**steps)[0]
    if not (classes := card.target.values):
        found.outputs = {"prediction": total}
        return found
    positive = When([Apply(">", (total, card.cutoff))], classes[card.positive])
    found.outputs = {"prediction": Case([positive], classes[1 - card.positive])}
    if ranked is not None:
        chance = _probability(total, float(card.doubling))
        found.outputs["probability"] = (
            chance if ranked == card.positive else apply("-", 1.0, chance)
        )
        numbers = range(len(lines) + 1)  # 0 if no line moved the total.
        found.outputs["rule"] = first_within(0.0, Name("largest"), [0.0, *sizes], numbers)
    return found


def _points(line: Line) -> Expression:
    points = float(line.points)
    if (effect := line.effect) is None:
        return first_of([When(line.conditions, points)], 0.0)
    attribute = effect.attribute
    beyond = [
        When([IsMissing(attribute)], 0.0),
        When([AtMost(attribute, effect.low)], points * effect.steps(effect.low)),
        When([Above(attribute, effect.high)], points * effect.steps(effect.high)),
    ]
    steps = apply("/", apply("-", Cell(attribute), float(effect.origin)), float(effect.step))
    return Case(beyond, apply("product", points, steps))


def _probability(total: Name, doubling: float) -> Expression:
    power = apply("/", total, -doubling)
    ends = [
        When([Apply(">", (power, _MOST_DOUBLINGS))], _MOST_DOUBLINGS),
        When([Apply(">", (-_MOST_DOUBLINGS, power))], -_MOST_DOUBLINGS),
    ]
    return apply("/", 1.0, apply("sum", 1.0, apply("2^", Case(ends, power))))
