"""A scorecard that is written by hand: its answers, its wording and its saved form."""

import json
import pickle

import pytest
from attrs import evolve

from example_class import LeafruleError
from leafrule.models.saving import load, save, to_json
from leafrule.models.scorecard.lines import Line, StraightEffect
from leafrule.models.scorecard.model import Scorecard
from leafrule.reading import read_examples
from leafrule_engine.conditions import Above, NoneOf
from leafrule_engine.data.attribute import Attribute, Kind

AREA = Attribute("area", Kind.NUMERIC)
TOWN = Attribute("town", values=("North", "Park", "South"))
SOLD = Attribute("sold", values=("no", "yes"))
EFFECT = StraightEffect(AREA, value=1400.0, low=700.0, high=3000.0, step=100.0)
RULE = (NoneOf(TOWN, ("South",), True), Above(AREA, 1000.0))
CARD = Scorecard(
    attributes=(AREA, TOWN),
    target=SOLD,
    start=-20.0,
    lines=(
        Line(points=2.0, effect=EFFECT, counts=(70.0, 20.0), importance=9.0),
        Line(points=10.0, conditions=RULE, counts=(30.0, 10.0), importance=5.0),
    ),
    positive=1,
    doubling=10.0,
    counts=(80.0, 20.0),
)
PRICES = evolve(
    CARD,
    target=Attribute("price", Kind.NUMERIC),
    lines=tuple(evolve(line, counts=(sum(line.counts),)) for line in CARD.lines),
    counts=(100.0,),
)
ROWS = "area,town\n1900,Park\n9000,South\n?,North\n1450,Mars\n100,?\n"
TOTALS = [0, 12, -20, -9, -34]


@pytest.fixture
def rows(tmp_path):
    (tmp_path / "rows.csv").write_text(ROWS)
    return read_examples(tmp_path / "rows.csv", model=CARD)


def test_a_total_is_the_start_and_every_line(rows):
    found = PRICES.predict(rows)
    assert list(found.value) == [PRICES.classify(row) for row in rows] == TOTALS
    assert list(found.rule) == [1, 1, 0, 2, 1]


def test_the_odds_double_with_the_points_and_a_tie_goes_to_the_earlier_class(rows):
    found = CARD.predict(rows, distribution=True)
    odds = [2 ** (total / 10) for total in TOTALS]
    assert list(found.distribution[1::2]) == pytest.approx([x / (1 + x) for x in odds])
    assert found.labels() == [CARD.classify(row) for row in rows] == ["no", "yes", "no", "no", "no"]


def test_costs_move_the_decision_and_the_card_says_where(rows):
    card = evolve(CARD, costs=(1.0, 2.0))
    assert card.predict(rows).labels() == ["yes", "yes", "no", "yes", "no"]
    assert "A total above -10 gives sold = yes." in str(card)


def test_the_card_reads_line_by_line():
    assert str(CARD).splitlines()[:3] == [
        "Start at -20",
        "1. FOR EACH 100 of area above 1,400 (from 700 to 3,000) +2  (90 training rows)",
        "2. IF (town not in {South} or missing) AND area > 1000 THEN +10"
        "  (40 training rows, 25.0% yes)",
    ]


def test_reasons_come_largest_first(rows):
    assert list(CARD.explain(rows, CARD.predict(rows)))[3] == (
        "Line 2 gives +10 (town is missing or unseen; area is 1450, which is above 1000), "
        "line 1 gives +1 (area is 1450). "
        "With the start of -20, the total is -9, so sold is no (65.1%)."
    )


@pytest.mark.parametrize("card", [CARD, PRICES])
def test_a_card_survives_saving_and_pickling(card, rows, tmp_path):
    card.predict(rows)
    save(card, tmp_path / "card.json")
    for copy in (load(tmp_path / "card.json"), pickle.loads(pickle.dumps(card))):
        assert (copy.lines, str(copy)) == (card.lines, str(card))


@pytest.mark.parametrize(
    "damage", [{"step": 0}, {"attribute": 1}, {"low": 2000}, {"high": "inf"}, {"points": "many"}]
)
def test_a_damaged_line_is_refused(damage, tmp_path):
    document = json.loads(to_json(CARD))
    document["lines"][0] |= damage
    (tmp_path / "card.json").write_text(json.dumps(document))
    with pytest.raises(LeafruleError, match="damaged"):
        load(tmp_path / "card.json")
