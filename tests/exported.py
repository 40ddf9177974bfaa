"""Models and rows on which both exports are held against `predict`."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from attrs import evolve
from made_up import amounts, records

from leafrule import Example, ExampleSet, Kind, learn, read_examples
from leafrule.models.scorecard.lines import Line, StraightEffect
from leafrule.models.scorecard.model import Scorecard
from leafrule.samples import sample_files
from leafrule_engine.conditions import Above, AtMost, Equals, IsMissing, NoneOf
from leafrule_engine.data.attribute import Attribute

HOSTILE = [
    "it's",
    'say "hi"',
    "a\\b",
    "<b>&amp;",
    "two\nlines",
    "select",
    "`cells`",
    "-- ;",
    "é\r.",
    "{0}",
    "e",
    "_text_1",
    "${env:HOME}",
    "*/",
]


def with_holes(rows, seed):
    """Missing values, and ones that training never saw."""
    dice = random.Random(seed)

    def spoilt(value):
        if dice.random() < 0.75:
            return value
        return "never seen" if isinstance(value, str) and dice.random() < 0.5 else None

    return [{name: spoilt(value) for name, value in row.items()} for row in rows]


def learned(algorithm, seed, **options):
    words = random.Random(seed).sample(HOSTILE, len(HOSTILE))
    names = [word for word in words if "$" not in word][:5]  # Spark cannot quote that in a name.
    made = {"rows": 120, "missing": 0.1 * (seed % 2), "names": names, "texts": words[4:]}
    examples = ExampleSet.from_examples(records(seed, **made))
    if algorithm == "number":
        examples, algorithm = amounts(seed, **made), "cart"
    if options.pop("costly", False):
        options["cost"] = {examples.target.values[0]: 3}
    model, rows = learn(examples, algorithm, **options), [dict(row.values) for row in examples]
    assert model.rule_count > 2
    return model, rows[:40] + with_holes(rows, seed)


def ordered(seed):
    dice, grades = random.Random(seed), ["low", "fair", "good", "top"]
    rows = [
        {"grade": dice.choice(grades), "note": dice.choice([1.5, 2.5, None])} for _ in range(90)
    ]
    table = [x | {"y": "ab"[(x["grade"] in grades[2:]) != (x["note"] is None)]} for x in rows]
    model = learn(read_examples(table, ordered={"grade": grades}), "cart")
    assert "grade <= fair" in str(model)
    assert "note is missing" in str(model)
    return model, rows + with_holes(rows, seed)


def card(seed, classes=("no", "yes"), **changes):
    area, town = Attribute("area", Kind.NUMERIC), Attribute("town", values=("N", "P", "S"))
    counts = (3.0, 2.0) if classes else (5.0,)
    parts = [
        {"points": 2.0, "effect": StraightEffect(area, value=14.0, low=7.0, high=30.0, step=2.0)},
        {"points": 10.0, "conditions": (NoneOf(town, ("S",), True), Above(area, 10.0))},
        {"points": -10.0, "conditions": (Equals(town, "P"), AtMost(area, 20.0, True))},
        {"points": 3.0, "conditions": (IsMissing(town),)},
    ]
    model = Scorecard(
        attributes=(area, town),
        target=Attribute("y", Kind.NOMINAL if classes else Kind.NUMERIC, classes),
        start=-10.0,
        lines=tuple(Line(**each, counts=counts, importance=1.0) for each in parts),
        positive=1,
        doubling=10.0,
        counts=counts,
    )
    rows = [{"area": n / 2, "town": town} for n in range(0, 70, 2) for town in "NPS"]
    return evolve(model, **changes), rows + with_holes(rows, seed)


def loans_card(seed):
    with TemporaryDirectory() as folder:
        Path(folder, "loans.csv").write_text(sample_files("loans")["loans.csv"])
        examples = read_examples(Path(folder, "loans.csv"))
    rows = [dict(examples[place].values) for place in range(60)]
    return learn(examples, "scorecard"), rows + with_holes(rows, seed)


def one_leaf(_):
    return learn(read_examples([{"a": "p", "y": "it's"}] * 2)), [{"a": "p"}, {"a": None}]


MODELS = {
    "id3": lambda seed: learned("id3", seed, max_depth=3),
    "c45": lambda seed: learned("c45", seed),
    "c45 with costs": lambda seed: learned("c45", seed, costly=True),
    "c45 with class weights": lambda seed: learned("c45", seed, class_weight="balanced"),
    "compact": lambda seed: learned("compact", seed),
    "compact with class weights": lambda seed: learned("compact", seed, class_weight="balanced"),
    "cart": lambda seed: learned("cart", seed),
    "cart with costs": lambda seed: learned("cart", seed, costly=True),
    "cart for a number": lambda seed: learned("number", seed, unpruned=True, min_leaf=8),
    "cart with order and presence": ordered,
    "scorecard": card,
    "learned scorecard": loans_card,
    "scorecard with costs": lambda seed: card(seed, costs=(1.0, 2.0), positive=0),
    "scorecard for a number": lambda seed: card(seed, classes=()),
    "scorecard without lines": lambda seed: card(seed, lines=()),
    "one leaf": one_leaf,
}


def rankings(model):
    """What --class may be."""
    return [None, *model.target.values[-1:]]


def predicted(model, rows, ranked=None):
    """What an export must give for each row, by `predict`."""
    attributes = model.attributes
    examples = ExampleSet.from_examples(
        [
            Example({x.name: x.decode(x.encode(row.get(x.name))) for x in attributes}, "y", "a")
            for row in rows
        ]
    )
    found, classes = model.predict(examples, distribution=True), model.target.values
    labels = found.labels() if classes else [pytest.approx(x, rel=1e-12) for x in found.value]
    if ranked is None:
        return [(label,) for label in labels]
    chances = found.distribution[classes.index(ranked) :: len(classes)]
    return list(
        zip(labels, (pytest.approx(x, abs=1e-12) for x in chances), found.rule, strict=True)
    )
