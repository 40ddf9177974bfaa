"""Learning scorecards: planted effects come back, noise does not, and the card is the whole model."""

import csv
import io
import math
import random
import re
from array import array
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from made_up import amounts, records

from example_class import Example, LeafruleError
from leafrule import learn, render
from leafrule.learners import scorecard
from leafrule.models.saving import load, save
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.example_set import ExampleSet

pytestmark = pytest.mark.compiled


def homes(target, rows=2000, seed=1, missing=0.0, weight=lambda row: 1.0):
    dice, made = random.Random(seed), []
    for _ in range(rows):
        row = {
            "age": dice.randint(18, 80),
            "area": dice.randint(500, 3000),
            "town": dice.choice(["North", "Park", "South", "East", "West"]),
            "cars": dice.randint(0, 3),
            "noise": dice.gauss(0, 1),
            "tag": dice.choice("abcdef"),
        }
        label = target(row, dice)
        row = {name: None if dice.random() < missing else value for name, value in row.items()}
        made.append(Example(row, "y", label, weight(row)))
    return ExampleSet.from_examples(made)


def worth(row):
    joint = row["town"] in ("North", "Park") and row["cars"] > 2
    return 60 * row["area"] + 40_000 * (row["age"] > 42) + 30_000 * joint


def price(row, dice):
    return worth(row) + dice.gauss(0, 4000)


def sold(row, dice):
    return "yes" if dice.random() < 1 / (1 + math.exp((190_000 - worth(row)) / 30_000)) else "no"


def card_of(examples, **options):
    return learn(examples, "scorecard", **options)


def test_planted_effects_come_back_in_order_of_importance():
    card = card_of(homes(price))
    straight, age, joint = card.lines
    assert straight.points / straight.effect.step == pytest.approx(60, rel=0.01)
    assert (str(*age.conditions), age.points) == ("age <= 42", pytest.approx(-40_000, rel=0.02))
    town, cars = joint.conditions
    assert (set(town.values), str(cars)) == ({"North", "Park"}, "cars > 2")


def test_effects_that_show_only_together_are_found():
    card = card_of(homes(lambda x, dice: ((x["age"] > 49) ^ (x["cars"] > 1)) + dice.gauss(0, 0.2)))
    assert card.classify({"age": 30, "cars": 3}) == pytest.approx(1, abs=0.1)
    assert card.classify({"age": 70, "cars": 3}) == pytest.approx(0, abs=0.1)


def test_a_rule_without_exceptions_is_kept_and_its_points_stay_small():
    card = card_of(homes(lambda x, dice: "yes" if x["age"] > 75 or dice.random() < 0.1 else "no"))
    (line,) = card.lines
    assert str(*line.conditions) == "age > 75"
    assert line.points in range(20, 100)


@pytest.mark.parametrize(
    "target",
    [
        lambda _, dice: dice.gauss(0, 1),
        lambda _, dice: dice.lognormvariate(0, 2),
        lambda _, dice: dice.choice(["yes", *["no"] * 9]),
    ],
)
def test_noise_seldom_gives_a_line(target):
    assert sum(bool(card_of(homes(target, 500, seed)).lines) for seed in range(20)) <= 1


def test_a_column_of_many_values_is_used_only_if_it_tells():
    dice = random.Random(1)
    effects = [dice.gauss(0, 1) for _ in range(200)]
    codes = [(dice.randrange(200), dice.randrange(200)) for _ in range(3000)]
    rows = [
        Example({"a": f"a{a}", "b": f"b{b}"}, "y", effects[a] + dice.gauss(0, 1)) for a, b in codes
    ]
    card = card_of(ExampleSet.from_examples(rows))
    assert card.tested() == [0]
    errors = [card.classify({"a": f"a{a}"}) - effect for a, effect in enumerate(effects)]
    assert sum(error**2 for error in errors) / 200 < 0.2


def test_probabilities_are_calibrated_in_each_fifth_of_new_rows():
    card, new = card_of(homes(sold, 20_000)), homes(sold, 10_000, seed=2)
    chances = card.predict(new, distribution=True).distribution[card.positive :: 2]
    pairs = sorted(
        zip(chances, (row.label == "yes" for row in new), strict=True), key=lambda x: x[0]
    )
    for first in range(0, len(pairs), 2000):
        said, seen = map(sum, zip(*pairs[first : first + 2000], strict=True))
        assert said / 2000 == pytest.approx(seen / 2000, abs=0.03)
    assert all(line.points % 1 == 0 for line in card.lines)


def by_hand(text, row):
    """Adds up a printed card as a reader would."""

    def number(figure):
        return float(figure.replace(",", ""))

    def holds(condition):
        name, operator, operand = re.match(
            r"\(?(\w+) (<=|>|=|in|not in|is not|is) (.*)", condition
        ).groups()
        if (value := row[name]) is None:
            return condition.endswith("or missing)") or operator == "is"
        operand = operand.removesuffix(" or missing)")
        if operator in ("<=", ">"):
            return (value <= float(operand)) == (operator == "<=")
        return (
            (value in operand.strip("{}").split(", ")) == (operator in ("=", "in", "is not"))
            if "is" not in operator
            else operator == "is not"
        )

    total = number(re.match(r"Start at (\S+)", text)[1])
    for conditions, points in re.findall(r"IF (.*) THEN (\S+)", text):
        total += number(points) * all(map(holds, conditions.split(" AND ")))
    straight = r"FOR EACH (\S+) of (\w+) above (\S+) \(from (\S+) to (\S+)\) (\S+)"
    for step, name, *figures in re.findall(straight, text):
        origin, low, high, points = map(number, figures)
        if row[name] is not None:
            total += (
                points
                * (min(max(row[name], low), high) - origin)
                / number(step.replace("unit", "1"))
            )
    return total


def test_the_printed_card_adds_up_to_the_prediction_with_missing_values():
    card, new = card_of(homes(price, missing=0.1)), homes(price, 300, seed=2, missing=0.2)
    totals = [by_hand(str(card), row.values) for row in new]
    assert list(card.predict(new).value) == pytest.approx(totals)


@pytest.mark.parametrize("target", [price, sold])
def test_a_missing_or_unseen_value_counts_as_the_card_says(target):
    card = card_of(homes(target))
    typical = {each.name: each.decode(each.typical) for each in card.tested_attributes()}
    assert card.points({"town": "Mars"}) == card.points(typical)
    row = {"cars": 3, "age": 20}
    assert card.points(row | {"town": "Mars"}) == card.points(typical | row)


@pytest.mark.parametrize("seed", range(24))
def test_each_line_counts_the_rows_that_its_words_pass(seed, folder):
    shape = {"rows": 20 + seed * 30, "missing": 0.15 * (seed % 2), "weighted": seed % 3 == 0}
    two = [Example(x.values, "y", str(x.label == "a"), x.weight) for x in records(seed, **shape)]
    for examples in (amounts(seed, **shape), ExampleSet.from_examples(two)):
        save(card_of(examples), "card.json")
        for rule in load("card.json").rules():
            tests = rule.conditions
            passing = (
                x for x in examples if all(t.holds(x.values[t.attribute.name]) for t in tests)
            )
            assert rule.rows == pytest.approx(sum(row.weight for row in passing))
            assert 1 <= len(tests) <= 3


def test_dates_have_straight_effects_in_days_and_ordered_values_have_cuts(read):
    dice, sizes, lines = random.Random(1), ["S", "M", "L", "XL"], ["day,size,y"]
    for days in range(1000):
        size = dice.randrange(4)
        y = days / 10 + 20 * (size > 1) + dice.gauss(0, 1)
        lines.append(f"{date(2020, 1, 1) + timedelta(days)},{sizes[size]},{y}")
    text = str(card_of(read("\n".join(lines), ordered={"size": sizes})))
    assert re.search(
        r"FOR EACH 100 days of day after 2021-05-\d\d \(from 2020-01-01 to 2022-09-26\) \+(10|9\.9)",
        text,
    )
    assert re.search("size (<=|>) M THEN", text)


def test_a_count_has_whole_steps_and_bounds():
    def target(row, dice):
        return "yes" if dice.random() < 1 / (1 + math.exp(2.5 - row["cars"])) else "no"

    assert "FOR EACH unit of cars above 1 (from 0 to 3) +1" in str(card_of(homes(target, 4000)))


def test_max_rules_caps_the_lines():
    assert [len(card_of(homes(price), max_rules=most).lines) for most in (1, 2)] == [1, 2]
    with pytest.raises(LeafruleError, match="max-rules"):
        card_of(homes(price, 10), max_rules=0)


def test_weights_apply_but_their_scale_does_not():
    def card(weight):
        return card_of(
            homes(
                lambda x, d: 10.0 * (x["tag"] == "a") * (x["cars"] > 1) + d.gauss(0, 1),
                weight=weight,
            )
        )

    assert not card(lambda row: float(row["tag"] != "a")).lines
    light, heavy = card(lambda _: 0.001), card(lambda _: 1000.0)
    assert (
        [(x.points, x.tests) for x in light.lines]
        == [(x.points, x.tests) for x in heavy.lines]
        != []
    )


def test_a_fold_gives_the_card_of_its_own_rows():
    examples = homes(sold, missing=0.05)
    fold = TrainingSet.of(examples).repeated(array("d", [1.0] * 1500 + [0.0] * 500))
    assert str(card_of(fold)) == str(card_of(homes(sold, 1500, missing=0.05)))


def test_class_weights_multiply_the_odds():
    plain, weighted = card_of(homes(sold)), card_of(homes(sold), class_weight={"yes": 4})
    assert (weighted.lines, weighted.start) == (plain.lines, plain.start + 2 * plain.doubling)


def test_a_large_table_is_searched_on_a_sample_and_fitted_to_all(monkeypatch):
    monkeypatch.setattr(scorecard, "MOST_ROWS", 2000)
    examples = homes(sold, 8000)
    card = card_of(examples, seed=3)
    said = sum(card.predict(examples, distribution=True).distribution[card.positive :: 2])
    assert said == pytest.approx(card.counts[card.positive], rel=0.04)
    assert str(card) == str(card_of(examples, seed=3))


@pytest.mark.parametrize("scale", [1e-90, 1e-7, 1e12, 1e90])
def test_the_units_of_a_table_do_not_matter(scale):
    rows = [Example({"x": x * scale}, "y", (3 * x + 0.5) * scale) for x in range(200)]
    rows.append(Example({"x": math.inf}, "y", 600 * scale))
    card = card_of(ExampleSet.from_examples(rows))
    assert card.classify({"x": 70 * scale}) == pytest.approx(210.5 * scale, rel=0.01)


def test_a_constant_target_is_the_start(ok, write):
    assert (
        ok("learn", write("x,y\n1,0.1\n2,0.1\n3,0.1\n"), "--algorithm", "scorecard")
        == "Start at 0.1\n"
    )


def test_more_classes_are_refused_with_the_alternatives(refused, sample):
    assert "compact, cart or c45" in refused("learn", sample("iris"), "--algorithm", "scorecard")


def test_the_users_text_stays_text_in_every_format():
    name = "=<b>$x^$"
    rows = [Example({name: "ab"[row % 2]}, name + "y", row % 2 + row / 999) for row in range(60)]
    card = card_of(ExampleSet.from_examples(rows))
    start, line = csv.DictReader(io.StringIO(render(card, "csv")))
    assert (float(start["points"]), float(line["points"])) == (card.start, card.lines[0].points)
    assert line["conditions"].startswith("'" + name)
    assert "=&lt;b&gt;$x^$ = " in render(card, "html")
    assert f"1. IF {name} = " in "".join(ElementTree.fromstring(render(card, "svg")).itertext())
    assert render(card, "png").startswith(b"\x89PNG")
