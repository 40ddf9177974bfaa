"""A scorecard as the fields of a saved model, and back. docs/scorecards.md lists them."""

from typing import Any

from leafrule.models import fields as parts
from leafrule.models.fields import expect, finite
from leafrule.models.scorecard.lines import Line, StraightEffect
from leafrule.models.scorecard.model import Scorecard
from leafrule_engine.data.attribute import Attribute


def card_fields(card: Scorecard) -> dict[str, object]:
    if card.target.is_nominal:
        own = {"positive": card.positive, "doubling": card.doubling}
    else:
        own = {"mean": card.target_mean}
    lines = (_line_fields(line, card) for line in card.lines)
    return {"start": card.start, **own, **_count_fields(card.counts), "lines": lines}


def _count_fields(counts: tuple[float, ...]) -> dict[str, object]:
    return {"counts": counts} if len(counts) > 1 else {"rows": counts[0]}


def _line_fields(line: Line, card: Scorecard) -> dict[str, object]:
    found: dict[str, object]
    if effect := line.effect:
        found = {"attribute": card.places[effect.attribute.name], "step": effect.step}
        found |= {"origin": effect.origin, "low": effect.low, "high": effect.high}
    else:
        found = {"conditions": [parts.condition_fields(x, card.places) for x in line.conditions]}
    record = _count_fields(line.counts) | {"importance": line.importance}
    return found | {"points": line.points} | record


def card_from(
    fields: dict[str, Any], attributes: tuple[Attribute, ...], target: Attribute
) -> dict[str, Any]:
    """The arguments of `Scorecard` that are its own."""
    expect(len(target.values) in (0, 2), "a scorecard needs a number or two classes")
    lines = tuple(_line(each, attributes, target) for each in parts.field(fields, "lines", list))
    found = {"start": finite(fields, "start"), "lines": lines, "counts": _counts(fields, target)}
    expect(any(_counts(fields, target)), "the scorecard covers no rows")
    reach = sum(abs(end) for line in lines for end in line.span)
    expect(reach < 1e305, "the points are too large to add")
    if not target.is_nominal:
        return found | {"target_mean": finite(fields, "mean")}
    doubling = finite(fields, "doubling")
    expect(doubling >= 1, "'doubling' must be 1 or more")
    return found | {"positive": parts.place(fields, "positive", 2), "doubling": doubling}


def _counts(fields: dict[str, Any], target: Attribute) -> tuple[float, ...]:
    if target.is_nominal:
        return parts.counts(fields, target)
    expect(finite(fields, "rows") >= 0, "'rows' must be 0 or more")
    return (finite(fields, "rows"),)


def _line(fields: Any, attributes: tuple[Attribute, ...], target: Attribute) -> Line:
    expect(isinstance(fields, dict), "expected an object with 'points'")
    listed = parts.field(fields, "conditions", list) if "conditions" in fields else []
    expect(finite(fields, "importance") >= 0, "'importance' must be 0 or more")
    return Line(
        points=finite(fields, "points"),
        conditions=tuple(parts.condition_from(each, attributes) for each in listed),
        effect=None if listed else _effect(fields, attributes),
        counts=_counts(fields, target),
        importance=finite(fields, "importance"),
    )


def _effect(fields: dict[str, Any], attributes: tuple[Attribute, ...]) -> StraightEffect:
    attribute = attributes[parts.place(fields, "attribute", len(attributes))]
    expect(not attribute.is_nominal, "a straight effect needs a number or a date")
    low, origin, high = (parts.threshold(fields, x, attribute) for x in ("low", "origin", "high"))
    expect(-1e300 < low <= origin <= high < 1e300, "'origin' must lie between finite bounds")
    step = finite(fields, "step")
    expect(step > 0, "'step' must be above 0")
    return StraightEffect(attribute, value=origin, low=low, high=high, step=step)
