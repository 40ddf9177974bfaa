import json
from pathlib import Path

import pytest
from made_up import amounts, table

from leafrule import DecisionTree, cross_validate
from leafrule.judging import curve
from leafrule.judging.sweeps import Depths
from leafrule_engine.columns.training import TrainingSet


@pytest.fixture
def swept(ok):
    return lambda *arguments: json.loads(ok("curve", *arguments, "--json"))


def test_on_homes_variance_rises_with_size_while_bias_falls(swept, sample):
    found = swept(sample("homes"), "--algorithm", "id3", "--values", 1, 8, 64, "--output", "c.png")
    full, middle, small = found["points"]
    assert full["variance"] > middle["variance"] > small["variance"]
    assert full["bias"] < middle["bias"] < small["bias"]
    assert (full["training_error"], found["best"]) == (0, 8)
    assert Path("c.png").read_bytes().startswith(b"\x89PNG")


def test_a_sure_trees_parts_add_up_to_its_error(swept, sample):
    (full,) = swept(sample("iris"), "--algorithm", "id3", "--values", 1)["points"]
    assert full["bias"] + full["variance"] == pytest.approx(full["validated_error"])
    assert full["variance"] > 0


@pytest.mark.parametrize("make", [table, amounts])
def test_the_error_is_cross_validations_own(make):
    examples, options = make(3, rows=90, missing=0.1, weighted=True), {"algorithm": "cart"}
    options["unpruned"] = True
    (point,) = curve.sweep_curve(examples, "min-leaf", [4], 3, 2, **options).points
    rounds = [cross_validate(examples, 3, seed=seed, min_leaf=4, **options) for seed in (1, 2)]
    errors = [1 - each.accuracy if make is table else each.rmse**2 for each in rounds]
    assert point.validated_error == pytest.approx(sum(errors) / 2)


@pytest.mark.parametrize("algorithm", ["id3", "cart", "c45"])
def test_depths_cut_from_one_tree_equal_those_grown_one_by_one(algorithm):
    training = TrainingSet.of(table(5, rows=150, missing=0.1))
    options = {"algorithm": algorithm, "unpruned": True, "cost": {"a": 3}}
    trees = Depths(training, options).trees(training, [0, 1, 3, 40], 1, "")
    grown = [DecisionTree.learn(training, max_depth=depth, **options) for depth in (0, 1, 3, 40)]
    assert [each.rules() for each in trees] == [each.rules() for each in grown]


def test_the_learning_curve_rises_as_in_the_textbook(swept, refused, sample):
    rows = (sample("restaurant-drawn"), "--algorithm", "id3", "--sweep", "rows", "--values")
    one, eighty = swept(*rows, 1, 80, "--output", "c.svg")["points"]
    assert one["validated_error"] == pytest.approx(0.5, abs=0.05)
    assert eighty["validated_error"] < 0.1
    assert "from 1 to 100" in refused("curve", *rows, 101)


@pytest.mark.parametrize(
    ("option", "measure"),
    [(("--class-weight", "balanced"), "weighted error"), (("--cost", "bad=15"), "cost")],
)
def test_the_best_setting_goes_by_the_weighted_error_or_the_cost(swept, sample, option, measure):
    depths = (sample("loans"), "--algorithm", "id3", "--sweep", "max-depth", "--values", 0, 2)
    assert swept(*depths, "--rounds", 2)["best"] == 0
    found = swept(*depths, "--rounds", 2, *option)
    assert (found["best"], found["measure"]) == (2, measure)


def test_a_number_has_squared_errors(ok, sample):
    text = ok("curve", sample("homes"), "--target", "price", "--unpruned", "--values", 1, 8)
    assert "Best: --min-leaf 8, with" in text
    assert "cross-validated squared error" in text


def test_a_sample_is_stated_and_can_be_overruled(run, sample, monkeypatch):
    monkeypatch.setattr(curve, "_MOST_WORK", 8_000)
    command = ("curve", sample("homes"), "--values", 5)
    assert "on a sample of 125 of the 400 rows" in run(*command).out
    assert "--sample 400 takes every row" in run(*command).err
    assert "sample" not in run(*command, "--sample", 400).out


def test_only_a_tree_has_a_curve(refused, sample):
    assert "does not apply to compact" in refused("curve", sample("iris"), "--algorithm", "compact")
