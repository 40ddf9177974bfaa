"""A row's points, largest first: the reasons for a scorecard's answer."""

from collections.abc import Iterator

from leafrule.models.explaining import step_teller
from leafrule.models.scorecard.lines import in_figures
from leafrule.models.scorecard.model import Scorecard
from leafrule.wording import percent
from leafrule_engine.data.attribute import Attribute
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.predictions import Predictions
from leafrule_engine.runtime.buffers import view

_DIGITS = 12  # Those beyond are a double's rounding.


def reasons(card: Scorecard, examples: ExampleSet, predictions: Predictions) -> Iterator[str]:
    """The examples were read for this card."""
    steps_of = step_teller(examples, card.rules())
    names = (attribute.name for attribute in examples.attributes)
    columns = dict(zip(names, map(view, examples.columns), strict=True))
    row = 0

    def cell(attribute: Attribute) -> float:
        return float(columns[attribute.name][row])

    for row in range(len(predictions.rule)):
        points = card.points_of(cell)
        given = sorted(
            filter(points.__getitem__, range(len(points))), key=lambda x: -abs(points[x])
        )
        told = [
            f"line {x + 1} gives {_short(points[x], '+')} ({steps_of(x + 1, row)[0]})"
            for x in given
        ]
        total = _short(card.total(points))
        if predictions.classes:
            label = predictions.classes[predictions.label[row]]
            chance = percent(predictions.probability[row])
            outcome = f"the total is {total}, so {card.target.name} is {label} ({chance})"
        else:
            outcome = f"{card.target.name} is {total}"
        start = in_figures(card.start)
        text = ", ".join(told) or "no line gives points"
        yield f"{text[0].upper()}{text[1:]}. With the start of {start}, {outcome}."


def _short(number: float, sign: str = "") -> str:
    return in_figures(float(f"{number:.{_DIGITS}g}"), sign)
